/* The kernels for an x86-64 with AVX2. */
#include "math/kernels.h"

#if PPL_HAVE_LIBMVEC
#define LANES 4
#define TARGET __attribute__((target("avx2")))
#define LOG_SYMBOL "_ZGVdN4v_log"
#define EXP_SYMBOL "_ZGVdN4v_exp"
#include "math/kernel_loops.h"

const ppl_kernels *ppl_kernels_avx2(void)
{
    return &kernels;
}
#endif
