/*
 * The exact posterior for 1-2-3 worlds (Little and Sommer, 2013). Action number a - 1 leads with
 * equal chances to a targets, among which is state 0 with probability 1 - 0.75^a.
 *
 * Other worlds must not give it an infinite loss, or trap an explorer. So a row with all of its
 * targets keeps a trace of doubt, and once any row shows what a 1-2-3 world cannot, all of them
 * fall back on a Chinese restaurant process.
 */
#include "priors/restaurant.h"

enum { ABSORBING = 0 };

/* The pseudo-count of a target, so large that no count makes a difference. */
static const double CERTAIN = 0x1p90;
static const double DOUBT = 1e-9;
static const double FALLBACK_THETA = 0.5;
static const double INCREDIBLE_NATS = 30;

struct verdict {
    bool refuted;
};

/* The probabilities in a row that has shown some of its targets. */
struct posterior {
    double target;    /* each one seen */
    double absorbing; /* 0 if it is among them */
    double other;     /* each of the others */
    uint32_t others;
};

static struct posterior posterior(uint32_t states, uint32_t targets, uint32_t seen, bool absorbed)
{
    const double a = targets;
    struct posterior p = {.others = states - seen - !absorbed};
    const double left = seen < targets ? 1 - seen / a : seen < states ? DOUBT : 0;
    p.target = seen ? (1 - left) / seen : 1 / a;
    if (!absorbed && (p.others == 0 || seen == targets)) {
        p.absorbing = left / (p.others + 1);
    } else if (!absorbed) {
        const double q = pow(0.75, a);
        p.absorbing = (1 - q) / (1 - q + q * a / (a - seen)) / a;
        /* In the long rows of other worlds, q rounds away and would leave the rest nothing. */
        p.absorbing = fmin(p.absorbing, left * (1 - DOUBT));
    }
    p.other = p.others ? (left - p.absorbing) / p.others : 0;
    return p;
}

static bool is_refuted(const struct ppl_counts *model, const struct ppl_forecast *forecast)
{
    const struct verdict *const verdict = model->self;
    /* The last test is for damaged checkpoints: learn finds such a row at once. */
    return verdict->refuted || model->rows.actions > model->states ||
           forecast->row->seen > forecast->action + 1;
}

/* A row refutes the prior by having too many targets, or too few after many tries. */
static void learn(struct ppl_counts *model, const struct ppl_latest *latest)
{
    struct verdict *const verdict = model->self;
    const uint32_t targets = latest->before.action + 1;
    const struct ppl_row *const row = ppl_rows_of(&model->rows, latest->before.slot) + targets - 1;
    if (verdict->refuted || row->seen == targets)
        return;
    if (row->seen > targets || row->tries * log((double)targets / row->seen) > INCREDIBLE_NATS) {
        verdict->refuted = true;
        ppl_counts_next_epoch(model);
    }
}

static void transfer(struct ppl_counts *model, ppl_archive *archive)
{
    ppl_archive_bool(archive, &((struct verdict *)model->self)->refuted);
}

static void forecast(const struct ppl_counts *model, struct ppl_forecast *forecast)
{
    if (is_refuted(model, forecast)) {
        ppl_restaurant_forecast(forecast, FALLBACK_THETA);
        return;
    }
    struct ppl_favourite *const absorbing = &forecast->favourite[forecast->favourites++];
    ppl_favourite_locate(absorbing, ppl_counts_key(model, ABSORBING), &model->rows, forecast->row);
    const struct posterior p = posterior(forecast->outcomes, forecast->action + 1,
                                         forecast->row->seen, absorbing->count > 0);
    forecast->total = CERTAIN / p.target;
    forecast->offset = CERTAIN;
    forecast->unseen = p.other * forecast->total;
    absorbing->pseudo_count = absorbing->count ? CERTAIN : p.absorbing * forecast->total;
}

static double term(double after, double before)
{
    return after > 0 ? after * log(after / before) : 0;
}

/* The gain from a new target whose probability was chance. */
static double gain_nats(struct posterior before, struct posterior after, uint32_t seen,
                        double chance)
{
    return seen * term(after.target, before.target) + term(after.target, chance) +
           term(after.absorbing, before.absorbing) + after.others * term(after.other, before.other);
}

static double pig_nats(const struct ppl_counts *model, const struct ppl_forecast *forecast)
{
    if (forecast->favourites == 0) /* It was made after the prior was refuted. */
        return ppl_restaurant_nats(model, forecast, FALLBACK_THETA, FALLBACK_THETA, FALLBACK_THETA);
    const uint32_t states = forecast->outcomes;
    const uint32_t targets = forecast->action + 1;
    const uint32_t seen = forecast->row->seen;
    if (seen == targets) /* The doubt, which fades with tries, keeps an explorer moving. */
        return seen < states ? DOUBT / forecast->row->tries : 0;

    const bool absorbed = forecast->favourite[0].count > 0;
    const struct posterior now = posterior(states, targets, seen, absorbed);
    double nats = 0;
    if (!absorbed)
        nats += now.absorbing *
                gain_nats(now, posterior(states, targets, seen + 1, true), seen, now.absorbing);
    if (now.others)
        nats += now.others * now.other *
                gain_nats(now, posterior(states, targets, seen + 1, absorbed), seen, now.other);
    return fmax(nats, 0);
}

const struct ppl_prior ppl_prior_123 = {
    .info = {"123", "123", "the exact posterior for 1-2-3 worlds", false},
    .needs_bound = true,
    .tells_actions_apart = true,
    .size = sizeof(struct verdict),
    .forecast = forecast,
    .pig_nats = pig_nats,
    .learn = learn,
    .transfer = transfer,
};
