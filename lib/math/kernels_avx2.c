/* The kernels for an x86-64 with AVX2 and FMA. */
#include "math/kernels.h"

#if PPL_HAVE_LIBMVEC
#define KERNELS ppl_kernels_avx2
#define LANES 4
#define TARGET __attribute__((target("avx2,fma")))
#define LOG_SYMBOL "_ZGVdN4v_log2"
#define EXP_SYMBOL "_ZGVdN4v_exp"
#include "math/kernel_loops.h"
#endif
