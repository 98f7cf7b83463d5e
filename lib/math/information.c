#include "base/check.h"
#include "math/array.h"
#include "math/gain.h"
#include "math/kernels.h"

#include <ppl/information.h>

ppl_status ppl_entropy_bits(size_t n, const double *p, double *bits)
{
    return n && p && bits ? ppl_kernels_best(n)->entropy_bits(n, p, bits) : PPL_E_ARGUMENT;
}

ppl_status ppl_kl_bits(size_t n, const double *p, const double *q, double *bits)
{
    return n && p && q && bits ? ppl_kernels_best(n)->kl_bits(n, p, q, bits) : PPL_E_ARGUMENT;
}

ppl_status ppl_pig_bits(size_t n, const double *alpha, double *bits)
{
    return n && alpha && bits ? ppl_kernels_best(n)->pig_bits(n, alpha, bits) : PPL_E_ARGUMENT;
}

static ppl_status gain_bits(double (*gain_nats)(double alpha, double rest), size_t n,
                            const double *alpha, size_t outcome, double *bits)
{
    if (outcome >= n || !alpha || !bits)
        return PPL_E_ARGUMENT;
    double total = 0;
    PPL_TRY(ppl_checked_sum(n, alpha, &total));
    const double rest = ppl_sum_without(n, alpha, outcome);
    *bits = PPL_BITS_PER_NAT * gain_nats(alpha[outcome], rest);
    return PPL_OK;
}

ppl_status ppl_gain_bits(size_t n, const double *alpha, size_t outcome, double *bits)
{
    return gain_bits(ppl_gain_nats, n, alpha, outcome, bits);
}

ppl_status ppl_reverse_gain_bits(size_t n, const double *alpha, size_t outcome, double *bits)
{
    return gain_bits(ppl_reverse_gain_nats, n, alpha, outcome, bits);
}
