/* The kernels for any x86-64. */
#include "math/kernels.h"

#if PPL_HAVE_LIBMVEC
#define KERNELS ppl_kernels_sse2
#define LANES 2
#define TARGET
#define LOG_SYMBOL "_ZGVbN2v_log2"
#define EXP_SYMBOL "_ZGVbN2v_exp"
#include "math/kernel_loops.h"
#endif
