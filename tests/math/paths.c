#include "paths.h"

#include <ppl/information.h>
#include <ppl/softmax.h>

void on_every_path(void (*check)(const ppl_kernels *path))
{
    const ppl_kernels public_calls = {ppl_entropy_bits, ppl_kl_bits, ppl_pig_bits, ppl_softmax};
    check(&public_calls);
    check(&ppl_kernels_scalar);
#if PPL_HAVE_LIBMVEC
    check(&ppl_kernels_sse2);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        check(&ppl_kernels_avx2);
    if (__builtin_cpu_supports("avx512dq"))
        check(&ppl_kernels_avx512);
#endif
}
