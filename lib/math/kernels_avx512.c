/* The kernels for an x86-64 with AVX-512. */
#include "math/kernels.h"

#if PPL_HAVE_LIBMVEC
#include <immintrin.h>

#define KERNELS ppl_kernels_avx512
#define LANES 8
#define TARGET __attribute__((target("avx512f,avx512dq,fma")))
#define LOG_SYMBOL "_ZGVeN8v_log2"
#define EXP_SYMBOL "_ZGVeN8v_exp"
#include "math/kernel_loops.h"
#endif
