/**
 * ppl/softmax.h - turning values into probabilities, and drawing by them
 *
 * The probability of item i is proportional to exp(values[i] / temperature). Nothing overflows at
 * any temperature, and a probability under about 1e-307 becomes 0.
 *
 * Values must be finite, and a temperature finite and above 0; anything else is refused with
 * PPL_E_DOMAIN. Where a call takes valid, only the items that it marks can be chosen and only
 * their values matter; NULL marks all. Having no item to choose is PPL_E_ARGUMENT.
 */
#ifndef PPL_SOFTMAX_H
#define PPL_SOFTMAX_H

#include <ppl/dirichlet.h>

/**
 * Gives the n probabilities in p, which may be the same array as values. It uses the processor's
 * vector instructions, so the last digits can differ between machines. Cost: O(n).
 */
PPL_API ppl_status ppl_softmax(size_t n, const double *values, double temperature, double *p);

/** As ppl_softmax, with 0 for items that are not valid. Draws follow these. Cost: O(n). */
PPL_API ppl_status ppl_softmax_among(size_t n, const double *values, const bool *valid,
                                     double temperature, double *p);

/** Draws a valid item. The draw does not depend on vector instructions. Cost: O(n). */
PPL_API ppl_status ppl_softmax_draw(ppl_random *random, size_t n, const double *values,
                                    const bool *valid, double temperature, size_t *choice);

/**
 * Draws a valid item the more greedily the surer belief is: at a temperature of sigma / gain,
 * where sigma is belief's scaled total variance. Scale and gain are finite and not negative.
 * Cost: O(n + categories).
 */
PPL_API ppl_status ppl_softmax_draw_by_variance(ppl_random *random, size_t n, const double *values,
                                                const bool *valid, const ppl_dirichlet *belief,
                                                double scale, double gain, size_t *choice);

#endif
