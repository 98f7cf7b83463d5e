/* The kernels for any x86-64. */
#include "math/kernels.h"

#if PPL_HAVE_LIBMVEC
#define LANES 2
#define TARGET
#define LOG_SYMBOL "_ZGVbN2v_log"
#define EXP_SYMBOL "_ZGVbN2v_exp"
#include "math/kernel_loops.h"

const ppl_kernels *ppl_kernels_sse2(void)
{
    return &kernels;
}
#endif
