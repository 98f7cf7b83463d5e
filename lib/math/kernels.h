/*
 * The loops over long arrays, in one version for each width of vector. The public calls take the
 * widest that the processor has; tests call each.
 */
#ifndef PPL_MATH_KERNELS_H
#define PPL_MATH_KERNELS_H

#include <ppl/status.h>

#if defined(__x86_64__) && defined(__GLIBC__)
#define PPL_HAVE_LIBMVEC 1
#else
#define PPL_HAVE_LIBMVEC 0
#endif

/* Each does what its public call says, given pointers that are not NULL and n above 0. */
typedef struct ppl_kernels {
    ppl_status (*entropy_bits)(size_t n, const double *p, double *bits);
    ppl_status (*kl_bits)(size_t n, const double *p, const double *q, double *bits);
    ppl_status (*pig_bits)(size_t n, const double *alpha, double *bits);
    ppl_status (*softmax)(size_t n, const double *values, double temperature, double *p);
} ppl_kernels;

const ppl_kernels *ppl_kernels_scalar(void);
#if PPL_HAVE_LIBMVEC
const ppl_kernels *ppl_kernels_sse2(void);
const ppl_kernels *ppl_kernels_avx2(void);
#endif

static inline const ppl_kernels *ppl_kernels_best(void)
{
#if PPL_HAVE_LIBMVEC
    return __builtin_cpu_supports("avx2") ? ppl_kernels_avx2() : ppl_kernels_sse2();
#else
    return ppl_kernels_scalar();
#endif
}

/*
 * Slower forms that neither cancel nor overflow, for the rare checked input on which a kernel's
 * sums have done either.
 */
double ppl_careful_entropy_nats(size_t n, const double *p);
double ppl_careful_kl_nats(size_t n, const double *p, double p_sum, const double *q, double q_sum);
double ppl_careful_pig_nats(size_t n, const double *alpha);

#endif
