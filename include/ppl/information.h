/**
 * ppl/information.h - entropy, divergence and information gain on plain arrays
 *
 * Every array holds n numbers that are finite and not negative, with a finite sum above 0;
 * anything else is refused with PPL_E_DOMAIN. A NULL pointer, an n of 0 or an outcome out of
 * range is refused with PPL_E_ARGUMENT. A distribution is divided by its sum, so it may be given
 * as counts, and 0 log 0 is 0.
 *
 * Results are good to a relative 1e-9 for tiny and huge numbers alike. These calls use the
 * processor's vector instructions, so the last digits can differ between machines.
 */
#ifndef PPL_INFORMATION_H
#define PPL_INFORMATION_H

#include <ppl/status.h>

/** Gives the entropy of the distribution p. Cost: O(n). */
PPL_API ppl_status ppl_entropy_bits(size_t n, const double *p, double *bits);

/**
 * Gives the Kullback-Leibler divergence KL(p || q): the information missing from a model q of the
 * truth p. It is infinite if q rules out something that p allows. Cost: O(n).
 */
PPL_API ppl_status ppl_kl_bits(size_t n, const double *p, const double *q, double *bits);

/**
 * Gives the predicted information gain (PIG) of one more observation under a Dirichlet with
 * parameters alpha: the mean of ppl_gain_bits over the outcomes that it predicts. Cost: O(n).
 */
PPL_API ppl_status ppl_pig_bits(size_t n, const double *alpha, double *bits);

/**
 * Gives the actual gain of seeing outcome: KL(after || before), between the Dirichlet's means
 * after and before it is counted. It is infinite if alpha ruled the outcome out. Cost: O(n).
 */
PPL_API ppl_status ppl_gain_bits(size_t n, const double *alpha, size_t outcome, double *bits);

/** As ppl_gain_bits in the other direction, KL(before || after). Cost: O(n). */
PPL_API ppl_status ppl_reverse_gain_bits(size_t n, const double *alpha, size_t outcome,
                                         double *bits);

#endif
