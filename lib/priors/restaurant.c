#include "priors/restaurant.h"

/*
 * The gain from an outcome that the row has not seen. It comes to weigh 1 + kept, the other unseen
 * ones share left, and each weighed theta / unseen before.
 */
static double new_outcome_nats(double tries, double unseen, double theta, double kept, double left)
{
    const double after = tries + 1 + kept + left;
    const double each = theta / unseen;
    const double others = left > 0 ? left * log(left / ((unseen - 1) * each)) : 0;
    return log1p((theta - 1 - kept - left) / after) +
           ((1 + kept) * log((1 + kept) / each) + others) / after;
}

double ppl_restaurant_nats(const struct ppl_counts *model, const struct ppl_forecast *forecast,
                           double theta, double after_seen, double after_new)
{
    const double tries = forecast->row->tries;
    const uint32_t unseen = forecast->outcomes - forecast->row->seen;
    const double sum_u = ppl_forecast_seen_u(model, forecast);
    if (unseen == 0)
        return ppl_pig_nats(sum_u, tries);

    const double after = tries + 1 + after_seen;
    const double rescaled = after_seen == theta ? 0 : after_seen * log(after_seen / theta);
    double sum = tries * log1p((theta - 1 - after_seen) / after) +
                 (tries * rescaled + sum_u + tries) / after;

    /* The states yet to be met are one outcome, which keeps its share when one of them comes. */
    const uint32_t named = model->states ? unseen : unseen - 1;
    if (named > 0)
        sum += forecast->unseen * named *
               new_outcome_nats(tries, unseen, theta, 0, unseen > 1 ? after_new : 0);
    if (!model->states)
        sum += forecast->unseen * new_outcome_nats(tries, unseen, theta, after_new / unseen,
                                                   after_new * named / unseen);
    return sum > 0 ? sum / forecast->total : 0;
}
