/*
 * Four floats at a time, through the vector extension that gcc and clang share. Sums are taken in
 * one fixed order, so a machine without vector instructions gets the same bits.
 */
#ifndef PPL_MODELS_HIDDEN_QUADS_H
#define PPL_MODELS_HIDDEN_QUADS_H

#include <stdint.h>

typedef float ppl_quad __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t ppl_quad_bits __attribute__((vector_size(16)));

#define PPL_EACH_QUAD(j, n) for (size_t j = 0; (j) < (n); (j) += 4)
#define PPL_QUAD(array, j) (*(const ppl_quad *)((array) + (j)))
#define PPL_SET_QUAD(array, j) (*(ppl_quad *)((array) + (j)))

static inline float ppl_quad_sum(ppl_quad x)
{
    return (x[0] + x[2]) + (x[1] + x[3]);
}

/*
 * ln |x| to within 0.004, and far closer near 1. With x = 2^e m and m between the roots of 1/2 and
 * 2, it is e ln 2 + 2 (m - 1) / (m + 1).
 */
static inline ppl_quad ppl_quad_log(ppl_quad x)
{
    const int32_t root_half = 0x3f3504f3;
    const ppl_quad_bits shifted = ((ppl_quad_bits)x & INT32_MAX) - root_half;
    const ppl_quad m = (ppl_quad)((shifted & 0x7fffff) + root_half);
    return __builtin_convertvector(shifted >> 23, ppl_quad) * 0.69314718F + 2 * (m - 1) / (m + 1);
}

#endif
