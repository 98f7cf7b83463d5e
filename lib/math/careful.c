/* Entropy, KL and PIG where the plain sums cancel: one outcome has nearly all the weight, or two
 * distributions are nearly the same. */
#include "base/check.h"
#include "math/array.h"
#include "math/gain.h"
#include "math/kernels.h"

ppl_status ppl_checked_sum(size_t n, const double *x, double *sum)
{
    for (size_t i = 0; i < n; i++)
        if (x[i] < 0)
            return PPL_E_DOMAIN;
    *sum = ppl_sum_of(n, x);
    return isfinite(*sum) && *sum > 0 ? PPL_OK : PPL_E_DOMAIN;
}

ppl_status ppl_careful_entropy_bits(size_t n, const double *p, double *bits)
{
    double total = 0;
    PPL_TRY(ppl_checked_sum(n, p, &total));
    const size_t largest = ppl_best_of(n, p);
    const double rest = ppl_sum_without(n, p, largest);
    double nats = p[largest] / total * log1p(rest / p[largest]);
    for (size_t i = 0; i < n; i++)
        if (i != largest && p[i] > 0)
            nats += p[i] / total * ppl_log_ratio(total, p[i]);
    *bits = PPL_BITS_PER_NAT * nats;
    return PPL_OK;
}

/* A sum that is 1 but for rounding is left alone: dividing by it would only add more. */
static double divisor_for(double sum)
{
    return fabs(sum - 1) < 1e-12 ? 1 : sum;
}

static double kl_nats(size_t n, const double *p, double p_sum, const double *q, double q_sum)
{
    const double p_divisor = divisor_for(p_sum);
    const double q_divisor = divisor_for(q_sum);
    double nats = 0;
    for (size_t i = 0; i < n; i++) {
        if (p[i] > 0 && q[i] == 0)
            return INFINITY;
        const double truth = p[i] / p_divisor;
        const double model = q[i] / q_divisor;
        if (truth > 0 && model < DBL_MIN)
            nats += truth * (log(truth) - log(q[i]) + log(q_divisor) - 1) + model;
        else
            nats += ppl_deviance(truth, model, model - truth);
    }
    return nats;
}

ppl_status ppl_careful_kl_bits(size_t n, const double *p, const double *q, double *bits)
{
    double p_sum = 0;
    double q_sum = 0;
    PPL_TRY(ppl_checked_sum(n, p, &p_sum));
    PPL_TRY(ppl_checked_sum(n, q, &q_sum));
    *bits = PPL_BITS_PER_NAT * kl_nats(n, p, p_sum, q, q_sum);
    return PPL_OK;
}

static double slope_of_u(double x)
{
    const double log_step = x < 1 ? -log(x / (x + 1)) : log1p(1 / x);
    return 2 * ((x + 0.5) * log_step - 1);
}

ppl_status ppl_careful_pig_bits(size_t n, const double *alpha, double *bits)
{
    double total = 0;
    PPL_TRY(ppl_checked_sum(n, alpha, &total));
    const size_t at = ppl_best_of(n, alpha);
    const double largest = alpha[at];
    const double rest = ppl_sum_without(n, alpha, at);
    double rest_u = 0;
    for (size_t i = 0; i < n; i++)
        rest_u += i == at ? 0 : ppl_gain_u(alpha[i]);

    /* Over a short span, the rise of u is its slope in the middle times the span. */
    const double rise = rest < 1e-4 * fmin(largest, 1) ? rest * slope_of_u(largest + rest / 2)
                                                       : ppl_gain_u(total) - ppl_gain_u(largest);
    *bits = PPL_BITS_PER_NAT * ppl_pig_nats_given(rest_u, rise, total);
    return PPL_OK;
}
