#include "base/check.h"
#include "math/draw.h"
#include "math/kernels.h"

#include <ppl/softmax.h>

static ppl_status check_values(size_t n, const double *values, const bool *valid)
{
    if (!values || ppl_first_valid(n, valid) == n)
        return PPL_E_ARGUMENT;
    for (size_t i = 0; i < n; i++)
        if ((!valid || valid[i]) && !isfinite(values[i]))
            return PPL_E_DOMAIN;
    return PPL_OK;
}

/*
 * Two calls of exp take less time than setting up a vector. Measuring from the first value saves
 * the third call and the search for the highest. Returns false if that could overflow.
 */
static bool softmax_of_few(size_t n, const double *values, double temperature, double *p)
{
    const double second = (values[1] - values[0]) / temperature;
    const double last = (values[n - 1] - values[0]) / temperature;
    if (!(fabs(second) < 300 && fabs(last) < 300))
        return false;
    const double weights[] = {exp(second), n == 3 ? exp(last) : 0};
    p[0] = 1 / (1 + weights[0] + weights[1]);
    p[1] = p[0] * weights[0];
    if (n == 3)
        p[2] = p[0] * weights[1];
    return true;
}

ppl_status ppl_softmax(size_t n, const double *values, double temperature, double *p)
{
    if (!n || !values || !p)
        return PPL_E_ARGUMENT;
    if (!ppl_is_temperature(temperature))
        return PPL_E_DOMAIN;
    if ((n == 2 || n == 3) && softmax_of_few(n, values, temperature, p))
        return PPL_OK;
    return ppl_kernels_best()->softmax(n, values, temperature, p);
}

ppl_status ppl_softmax_among(size_t n, const double *values, const bool *valid, double temperature,
                             double *p)
{
    PPL_TRY(p ? check_values(n, values, valid) : PPL_E_ARGUMENT);
    if (!ppl_is_temperature(temperature))
        return PPL_E_DOMAIN;
    ppl_softmax_chances(n, values, valid, temperature, p);
    return PPL_OK;
}

ppl_status ppl_softmax_draw(ppl_random *random, size_t n, const double *values, const bool *valid,
                            double temperature, size_t *choice)
{
    PPL_TRY(random && choice ? check_values(n, values, valid) : PPL_E_ARGUMENT);
    if (!ppl_is_temperature(temperature))
        return PPL_E_DOMAIN;
    *choice = ppl_draw_softmax(random, n, values, valid, temperature);
    return PPL_OK;
}

ppl_status ppl_softmax_draw_by_variance(ppl_random *random, size_t n, const double *values,
                                        const bool *valid, const ppl_dirichlet *belief,
                                        double scale, double gain, size_t *choice)
{
    PPL_TRY(random && belief && choice ? check_values(n, values, valid) : PPL_E_ARGUMENT);
    if (gain < 0 || !isfinite(gain))
        return PPL_E_DOMAIN;
    double sigma = 1;
    PPL_TRY(ppl_dirichlet_scaled_variance(belief, scale, &sigma, NULL));
    *choice = ppl_draw_softmax(random, n, values, valid, sigma / fabs(gain));
    return PPL_OK;
}
