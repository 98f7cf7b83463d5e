/*
 * The loops over long arrays, in one version for each width of vector. The public calls take the
 * widest that the processor has; tests call each.
 */
#ifndef PPL_MATH_KERNELS_H
#define PPL_MATH_KERNELS_H

#include <ppl/status.h>

/* libmvec has had log2 since glibc 2.35. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 235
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

extern const ppl_kernels ppl_kernels_scalar;
#if PPL_HAVE_LIBMVEC
extern const ppl_kernels ppl_kernels_sse2;
extern const ppl_kernels ppl_kernels_avx2;
extern const ppl_kernels ppl_kernels_avx512;
#endif

/* The fastest for n numbers. The widest vectors lose on fewer than fill two of them. */
static inline const ppl_kernels *ppl_kernels_best(size_t n)
{
#if PPL_HAVE_LIBMVEC
    if (n >= 16 && __builtin_cpu_supports("avx512dq"))
        return &ppl_kernels_avx512;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? &ppl_kernels_avx2
                                                                           : &ppl_kernels_sse2;
#else
    (void)n;
    return &ppl_kernels_scalar;
#endif
}

/*
 * A softmax's (value - top) / temperature, for a number or a vector. Above a temperature of 1 all
 * three are halved, since the difference could overflow where the quotient does not.
 */
#define PPL_SOFTMAX_EXPONENT(value, top, temperature)                                              \
    ((temperature) > 1 ? ((value) / 2 - (top) / 2) / ((temperature) / 2)                           \
                       : ((value) - (top)) / (temperature))

/* Gives the sum of an array, or PPL_E_DOMAIN if it is not fit to be a distribution. */
ppl_status ppl_checked_sum(size_t n, const double *x, double *sum);

/* Slower forms that check their input, and neither cancel nor overflow. */
ppl_status ppl_careful_entropy_bits(size_t n, const double *p, double *bits);
ppl_status ppl_careful_kl_bits(size_t n, const double *p, const double *q, double *bits);
ppl_status ppl_careful_pig_bits(size_t n, const double *alpha, double *bits);

#endif
