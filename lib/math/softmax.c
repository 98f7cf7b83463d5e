/* The one softmax is in kernel_loops.h. These calls check for it, and for the draw. */
#include "base/check.h"
#include "math/draw.h"
#include "math/kernels.h"

#include <ppl/softmax.h>

static ppl_status check_values(size_t n, const double *values, const bool *valid)
{
    if (!values || !ppl_any_valid(n, valid))
        return PPL_E_ARGUMENT;
    for (size_t i = 0; i < n; i++)
        if ((!valid || valid[i]) && !isfinite(values[i]))
            return PPL_E_DOMAIN;
    return PPL_OK;
}

ppl_status ppl_softmax(size_t n, const double *values, double temperature, double *p)
{
    if (!n || !values || !p)
        return PPL_E_ARGUMENT;
    return ppl_is_temperature(temperature) ? ppl_kernels_best(n)->softmax(n, values, temperature, p)
                                           : PPL_E_DOMAIN;
}

ppl_status ppl_softmax_among(size_t n, const double *values, const bool *valid, double temperature,
                             double *p)
{
    PPL_TRY(p ? check_values(n, values, valid) : PPL_E_ARGUMENT);
    if (!ppl_is_temperature(temperature))
        return PPL_E_DOMAIN;
    /* The valid values are packed to the front of p, and their probabilities spread out again. */
    size_t packed = 0;
    for (size_t i = 0; i < n; i++)
        if (!valid || valid[i])
            p[packed++] = values[i];
    PPL_TRY(ppl_softmax(packed, p, temperature, p));
    for (size_t i = n; i-- > 0;)
        p[i] = !valid || valid[i] ? p[--packed] : 0;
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
