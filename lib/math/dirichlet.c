#include "base/check.h"
#include "base/generator.h"
#include "math/alpha.h"
#include "math/gain.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_gamma.h>
#include <ppl/dirichlet.h>
#include <stdlib.h>

/* Within these, no sum overflows, and GSL neither aborts nor draws NaN. */
#define LEAST_ALPHA 1e-300
#define MOST_ALPHA 1e300

struct ppl_dirichlet {
    size_t categories;
    double alpha[]; /* [categories] */
};

static double total_of(const ppl_dirichlet *dirichlet)
{
    return ppl_sum_of(dirichlet->categories, dirichlet->alpha);
}

static double rest_of(const ppl_dirichlet *dirichlet, size_t category)
{
    return ppl_sum_without(dirichlet->categories, dirichlet->alpha, category);
}

static ppl_status check_category(const ppl_dirichlet *dirichlet, size_t category, ppl_error *error)
{
    if (category >= dirichlet->categories)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no category %zu; they are 0 to %zu",
                        category, dirichlet->categories - 1);
    return PPL_OK;
}

ppl_status ppl_dirichlet_new(size_t categories, const double *alpha, ppl_dirichlet **dirichlet,
                             ppl_error *error)
{
    if (categories == 0 || categories > PPL_MAX_DIRICHLET_CATEGORIES)
        return PPL_FAIL(error, categories ? PPL_E_LIMIT : PPL_E_ARGUMENT,
                        "a Dirichlet has 1 to %d categories, not %zu", PPL_MAX_DIRICHLET_CATEGORIES,
                        categories);
    for (size_t i = 0; alpha && i < categories; i++)
        if (!ppl_is_within(alpha[i], LEAST_ALPHA, MOST_ALPHA))
            return PPL_FAIL(error, PPL_E_DOMAIN, "alpha[%zu] must be from 1e-300 to 1e300", i);

    ppl_dirichlet *const made = malloc(sizeof *made + categories * sizeof made->alpha[0]);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    made->categories = categories;
    for (size_t i = 0; i < categories; i++)
        made->alpha[i] = alpha ? alpha[i] : 1;
    *dirichlet = made;
    return PPL_OK;
}

void ppl_dirichlet_free(ppl_dirichlet *dirichlet)
{
    free(dirichlet);
}

size_t ppl_dirichlet_categories(const ppl_dirichlet *dirichlet)
{
    return dirichlet->categories;
}

const double *ppl_dirichlet_alpha(const ppl_dirichlet *dirichlet)
{
    return dirichlet->alpha;
}

ppl_status ppl_dirichlet_observe(ppl_dirichlet *dirichlet, size_t category, ppl_error *error)
{
    PPL_TRY(check_category(dirichlet, category, error));
    dirichlet->alpha[category] += 1;
    return PPL_OK;
}

void ppl_dirichlet_mean(const ppl_dirichlet *dirichlet, double *p)
{
    const double total = total_of(dirichlet);
    for (size_t i = 0; i < dirichlet->categories; i++)
        p[i] = dirichlet->alpha[i] / total;
}

size_t ppl_dirichlet_prediction(const ppl_dirichlet *dirichlet)
{
    return ppl_best_of(dirichlet->categories, dirichlet->alpha);
}

double ppl_dirichlet_weighted_probability(const ppl_dirichlet *dirichlet)
{
    return ppl_alpha_weighted_probability(dirichlet->categories, dirichlet->alpha,
                                          total_of(dirichlet));
}

void ppl_dirichlet_variance(const ppl_dirichlet *dirichlet, double *variance)
{
    const double total = total_of(dirichlet);
    const size_t largest = ppl_dirichlet_prediction(dirichlet);
    for (size_t i = 0; i < dirichlet->categories; i++) {
        const double rest = i == largest ? rest_of(dirichlet, i) : total - dirichlet->alpha[i];
        variance[i] = dirichlet->alpha[i] / total * (rest / total) / (total + 1);
    }
}

ppl_status ppl_dirichlet_scaled_variance(const ppl_dirichlet *dirichlet, double scale,
                                         double *sigma, ppl_error *error)
{
    if (!ppl_is_within(scale, 0, DBL_MAX))
        return PPL_FAIL(error, PPL_E_DOMAIN, "the scale must be finite and not negative");
    *sigma = ppl_alpha_sigma(dirichlet->categories, dirichlet->alpha, total_of(dirichlet), scale);
    return PPL_OK;
}

ppl_status ppl_dirichlet_surprise_bits(const ppl_dirichlet *dirichlet, size_t category,
                                       double *bits, ppl_error *error)
{
    PPL_TRY(check_category(dirichlet, category, error));
    const double alpha = dirichlet->alpha[category];
    const double rest = rest_of(dirichlet, category);
    *bits = PPL_BITS_PER_NAT *
            (rest < alpha ? log1p(rest / alpha) : ppl_log_ratio(alpha + rest, alpha));
    return PPL_OK;
}

/* x ln x - x - ln Gamma(x): what is left of ln Gamma once its large terms are taken out. */
static double stirling_rest(double x)
{
    return 0.5 * log(x / (2 * M_PI)) - log(gsl_sf_gammastar(x));
}

/* A category's term of the log density, arranged so that huge parameters do not cancel. */
static double density_term(double alpha, double total, double p)
{
    if (p == 0 && alpha != 1)
        return alpha > 1 ? -INFINITY : INFINITY;
    const double expected = total * p;
    if (expected < DBL_MIN) {
        const double power = alpha == 1 ? 0 : (alpha - 1) * log(p);
        return stirling_rest(alpha) + alpha * (ppl_log_ratio(total, alpha) + 1) + power;
    }
    return stirling_rest(alpha) - ppl_deviance(alpha, expected, expected - alpha) - log(p);
}

ppl_status ppl_dirichlet_log_density(const ppl_dirichlet *dirichlet, const double *p,
                                     double *log_density, ppl_error *error)
{
    for (size_t i = 0; i < dirichlet->categories; i++)
        if (!ppl_is_within(p[i], 0, 1))
            return PPL_FAIL(error, PPL_E_DOMAIN, "p[%zu] must be from 0 to 1", i);
    if (fabs(ppl_sum_of(dirichlet->categories, p) - 1) > 1e-6)
        return PPL_FAIL(error, PPL_E_DOMAIN, "the chances must add up to 1");

    const double total = total_of(dirichlet);
    double sum = -stirling_rest(total);
    for (size_t i = 0; i < dirichlet->categories; i++)
        sum += density_term(dirichlet->alpha[i], total, p[i]);
    /* Where one zero sends the density to 0 and another to infinity, it is taken as 0. */
    *log_density = isnan(sum) ? -INFINITY : sum;
    return PPL_OK;
}

ppl_status ppl_dirichlet_density(const ppl_dirichlet *dirichlet, const double *p, double *density,
                                 ppl_error *error)
{
    double log_density = 0;
    PPL_TRY(ppl_dirichlet_log_density(dirichlet, p, &log_density, error));
    *density = exp(log_density);
    return PPL_OK;
}

void ppl_dirichlet_sample(const ppl_dirichlet *dirichlet, ppl_random *random, double *p)
{
    const gsl_rng source = ppl_random_as_gsl(random);
    gsl_ran_dirichlet(&source, dirichlet->categories, dirichlet->alpha, p);
}

ppl_status ppl_dirichlet_soften(ppl_dirichlet *dirichlet, double divisor, ppl_error *error)
{
    if (!ppl_is_within(divisor, 1, DBL_MAX))
        return PPL_FAIL(error, PPL_E_DOMAIN, "the divisor must be finite and at least 1");
    ppl_alpha_soften(dirichlet->categories, dirichlet->alpha, divisor);
    return PPL_OK;
}

ppl_status ppl_dirichlet_redistribute(ppl_dirichlet *dirichlet, size_t category, double share,
                                      ppl_error *error)
{
    PPL_TRY(check_category(dirichlet, category, error));
    if (!ppl_is_within(share, 0, 1))
        return PPL_FAIL(error, PPL_E_DOMAIN, "the share must be from 0 to 1");
    ppl_alpha_redistribute(dirichlet->categories, dirichlet->alpha, category, share);
    dirichlet->alpha[category] = fmin(dirichlet->alpha[category], MOST_ALPHA);
    return PPL_OK;
}

void ppl_dirichlet_transfer(ppl_dirichlet *dirichlet, ppl_archive *archive)
{
    ppl_archive_match(archive, "the number of categories", dirichlet->categories);
    for (size_t i = 0; i < dirichlet->categories; i++)
        ppl_archive_real(archive, &dirichlet->alpha[i], LEAST_ALPHA, MOST_ALPHA);
}
