/**
 * ppl/dirichlet.h - a belief about the probabilities of some categories
 *
 * A Dirichlet hyperprior has one parameter for each category, which counts how often it was seen
 * on top of a prior. With two categories it is a Beta distribution. It resists change once the
 * counts are large; softening and redistributing make it open again.
 *
 * Arrays passed to these calls have one number for each category.
 */
#ifndef PPL_DIRICHLET_H
#define PPL_DIRICHLET_H

#include <ppl/random.h>

/** The most categories that a Dirichlet may have. */
#define PPL_MAX_DIRICHLET_CATEGORIES 16777216

typedef struct ppl_dirichlet ppl_dirichlet;

/**
 * Makes a Dirichlet, which the caller frees, from a copy of alpha: each from 1e-300 to 1e300.
 * NULL gives the flat prior, 1 for each. Cost: O(categories).
 */
PPL_API ppl_status ppl_dirichlet_new(size_t categories, const double *alpha,
                                     ppl_dirichlet **dirichlet, ppl_error *error);

/** Frees a Dirichlet. Cost: O(1). */
PPL_API void ppl_dirichlet_free(ppl_dirichlet *dirichlet);

/** Returns the number of categories. Cost: O(1). */
PPL_API size_t ppl_dirichlet_categories(const ppl_dirichlet *dirichlet);

/** Returns the parameters, borrowed for the Dirichlet's life and always current. Cost: O(1). */
PPL_API const double *ppl_dirichlet_alpha(const ppl_dirichlet *dirichlet);

/** Counts one observation of a category. Cost: O(1). */
PPL_API ppl_status ppl_dirichlet_observe(ppl_dirichlet *dirichlet, size_t category,
                                         ppl_error *error);

/** Gives the mean, which is each category's probability of coming next. Cost: O(categories). */
PPL_API void ppl_dirichlet_mean(const ppl_dirichlet *dirichlet, double *p);

/** Returns the likeliest category; the first, if several tie. Cost: O(categories). */
PPL_API size_t ppl_dirichlet_prediction(const ppl_dirichlet *dirichlet);

/**
 * Returns the average weighted probability of K ordered categories: the sum of p[i] (i + 1) / K,
 * divided by K. It is highest, 1 / K, when the last category is certain. Cost: O(categories).
 */
PPL_API double ppl_dirichlet_weighted_probability(const ppl_dirichlet *dirichlet);

/** Gives the variance of each category's probability. Cost: O(categories). */
PPL_API void ppl_dirichlet_variance(const ppl_dirichlet *dirichlet, double *variance);

/**
 * Gives 1 + scale x the sum of the variances, which falls towards 1 with experience. The scale is
 * finite and not negative; 100 is usual. Cost: O(categories).
 */
PPL_API ppl_status ppl_dirichlet_scaled_variance(const ppl_dirichlet *dirichlet, double scale,
                                                 double *sigma, ppl_error *error);

/** Gives the prediction error of a category, -log2 of its probability. Cost: O(categories). */
PPL_API ppl_status ppl_dirichlet_surprise_bits(const ppl_dirichlet *dirichlet, size_t category,
                                               double *bits, ppl_error *error);

/**
 * Gives the density at the probabilities p, which add up to 1 within 1e-6. On the edge, where a
 * probability is 0, the density can be 0 or infinite. Cost: O(categories).
 */
PPL_API ppl_status ppl_dirichlet_density(const ppl_dirichlet *dirichlet, const double *p,
                                         double *density, ppl_error *error);

/** Gives the density's natural logarithm, which does not overflow. Cost: O(categories). */
PPL_API ppl_status ppl_dirichlet_log_density(const ppl_dirichlet *dirichlet, const double *p,
                                             double *log_density, ppl_error *error);

/** Draws probabilities p. Parameters far below 1 can give exact zeros. Cost: O(categories). */
PPL_API void ppl_dirichlet_sample(const ppl_dirichlet *dirichlet, ppl_random *random, double *p);

/**
 * Divides each parameter by divisor, 1 or more, and rounds it up: the mean stays about where it
 * was and the variance grows. Cost: O(categories).
 */
PPL_API ppl_status ppl_dirichlet_soften(ppl_dirichlet *dirichlet, double divisor, ppl_error *error);

/**
 * Moves a share, from 0 to 1, of what every other parameter holds above 1 to that of category.
 * The sum stays the same, and the category becomes less surprising. Cost: O(categories).
 */
PPL_API ppl_status ppl_dirichlet_redistribute(ppl_dirichlet *dirichlet, size_t category,
                                              double share, ppl_error *error);

/**
 * Writes the parameters to archive, or reads them into a Dirichlet with as many categories.
 * Cost: O(categories).
 */
PPL_API void ppl_dirichlet_transfer(ppl_dirichlet *dirichlet, ppl_archive *archive);

#endif
