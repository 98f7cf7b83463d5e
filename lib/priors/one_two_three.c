/*
 * The exact posterior for 1-2-3 worlds (Little and Sommer, 2013). Action number a - 1 leads with
 * equal probability to a targets, among which is state 0 with probability 1 - 0.75^a.
 *
 * Other worlds must not give it an infinite loss, or trap an explorer. So a row with all of its
 * targets keeps a trace of doubt, and once any row shows what a 1-2-3 world cannot, all of them
 * fall back on a Chinese restaurant process.
 */
#include "priors/crp.h"
#include "priors/types.h"

#include <math.h>

enum { ABSORBING = 0 };

/* The pseudo-count of a target, so large that no count makes a difference. */
static const double CERTAIN = 0x1p90;
static const double DOUBT = 1e-9; /* too little to show in a 1-2-3 world, yet a finite loss */
static const double FALLBACK_THETA = 0.5; /* between what mazes and dense worlds would like */
static const double INCREDIBLE_NATS = 30; /* less would refute sooner, and at times falsely */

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

/* The pseudo-counts beside those of the targets. */
struct doubts {
    double absorbing;
    double other;
};

static struct doubts doubts_of(uint32_t states, uint32_t targets, uint32_t seen, bool absorbed)
{
    const struct posterior p = posterior(states, targets, seen, absorbed);
    const double total = CERTAIN / p.target;
    return (struct doubts){absorbed ? CERTAIN : p.absorbing * total, p.other * total};
}

enum { TABLED = 4 }; /* actions; the table saves a fifth of a step */
struct one_two_three {
    bool refuted;
    struct doubts doubts[TABLED][TABLED + 1][2]; /* [action][seen][absorbed] */
};

static ppl_status start(ppl_prior *prior, ppl_error *error)
{
    (void)error;
    struct one_two_three *const self = prior->data;
    for (uint32_t action = 0; action < TABLED && action < prior->states; action++)
        for (uint32_t seen = 0; seen <= action + 1; seen++)
            for (uint32_t absorbed = 0; absorbed <= 1; absorbed++)
                self->doubts[action][seen][absorbed] =
                    doubts_of(prior->states, action + 1, seen, absorbed);
    return PPL_OK;
}

/* A row refutes the prior by having too many targets, or too few after many tries. */
static bool learn(ppl_prior *prior, const ppl_prior_step *step)
{
    struct one_two_three *const self = prior->data;
    const uint32_t targets = step->before->action + 1;
    const uint32_t seen = step->before->seen + (step->count == 0);
    if (self->refuted || seen == targets)
        return false;
    self->refuted = seen > targets || step->tries * log((double)targets / seen) > INCREDIBLE_NATS;
    return self->refuted;
}

static void transfer(ppl_prior *prior, ppl_archive *archive)
{
    ppl_archive_bool(archive, &((struct one_two_three *)prior->data)->refuted);
}

/* The absorbing state, or none once the prior is refuted. */
static uint32_t favourites(const ppl_prior *prior, const ppl_prior_row *row, ppl_favourite *to)
{
    const struct one_two_three *const self = prior->data;
    to[0].state = ABSORBING;
    /* The last test is for damaged checkpoints: learn finds such a row at once. */
    return self->refuted || prior->actions > prior->states || row->seen > row->action + 1 ? 0 : 1;
}

static void pseudo_counts(const ppl_prior *prior, const ppl_prior_row *row, ppl_pseudo_counts *to)
{
    if (row->favourites == 0) {
        ppl_crp_pseudo_counts(row, FALLBACK_THETA, to);
        return;
    }
    const bool absorbed = row->favourite[0].count > 0;
    const struct one_two_three *const self = prior->data;
    const struct doubts doubts =
        row->action < TABLED ? self->doubts[row->action][row->seen][absorbed]
                             : doubts_of(prior->states, row->action + 1, row->seen, absorbed);
    to->seen = CERTAIN;
    to->unseen = doubts.other;
    to->favourite[0] = doubts.absorbing;
}

static double term(double after, double before)
{
    return after > 0 ? after * log(after / before) : 0;
}

/* The gain from a new target whose probability was p. */
static double gain_nats(struct posterior before, struct posterior after, uint32_t seen, double p)
{
    return seen * term(after.target, before.target) + term(after.target, p) +
           term(after.absorbing, before.absorbing) + after.others * term(after.other, before.other);
}

static double pig_nats(const ppl_prior *prior, const ppl_prior_row *row,
                       const ppl_pseudo_counts *pseudo, double seen_u)
{
    (void)pseudo;
    if (row->favourites == 0)
        return ppl_crp_nats(prior, row, FALLBACK_THETA, seen_u);
    const uint32_t states = prior->states;
    const uint32_t targets = row->action + 1;
    const uint32_t seen = row->seen;
    if (seen == targets) /* The doubt, which fades with tries, keeps an explorer moving. */
        return seen < states ? DOUBT / row->tries : 0;

    const bool absorbed = row->favourite[0].count > 0;
    const struct posterior now = posterior(states, targets, seen, absorbed);
    double nats = 0;
    if (!absorbed)
        nats += now.absorbing *
                gain_nats(now, posterior(states, targets, seen + 1, true), seen, now.absorbing);
    if (now.others)
        nats += now.others * now.other *
                gain_nats(now, posterior(states, targets, seen + 1, absorbed), seen, now.other);
    return nats;
}

const ppl_prior_type ppl_prior_123 = {
    .size = sizeof(ppl_prior_type),
    .name = "123",
    .usage = "123",
    .summary = "the exact posterior for 1-2-3 worlds",
    .unmet_states_alike = true,
    .needs_bound = true,
    .tells_actions_apart = true,
    .data_size = sizeof(struct one_two_three),
    .favourites = favourites,
    .pseudo_counts = pseudo_counts,
    .pig_nats = pig_nats,
    .start = start,
    .learn = learn,
    .transfer = transfer,
};
