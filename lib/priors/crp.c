/*
 * The Chinese restaurant process. After n tries an outcome seen c times has the probability
 * c / (n + theta), and the U unseen ones share theta / (n + theta) equally. That is no Dirichlet
 * distribution, since a new outcome leaves its share to the others, so the PIG has its own form.
 */
#include "priors/crp.h"

#include "math/gain.h"
#include "priors/types.h"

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

/* PIG, given theta as it is, as it will be after a repeat, and after a new outcome. */
static double moving_theta_nats(const ppl_prior *prior, const ppl_prior_row *row, double seen_u,
                                double theta, double after_repeat, double after_new)
{
    const double tries = row->tries;
    const uint32_t unseen = row->outcomes - row->seen;
    if (unseen == 0)
        return ppl_pig_nats(seen_u, tries);

    const double after = tries + 1 + after_repeat;
    const double rescaled = after_repeat == theta ? 0 : after_repeat * log(after_repeat / theta);
    double sum = tries * log1p((theta - 1 - after_repeat) / after) +
                 (tries * rescaled + seen_u + tries) / after;

    /* The states yet to be met are one outcome, which keeps its share when one of them comes. */
    const uint32_t named = prior->states ? unseen : unseen - 1;
    if (named > 0)
        sum += theta / unseen * named *
               new_outcome_nats(tries, unseen, theta, 0, unseen > 1 ? after_new : 0);
    if (!prior->states)
        sum +=
            theta / unseen *
            new_outcome_nats(tries, unseen, theta, after_new / unseen, after_new * named / unseen);
    return sum / (tries + theta);
}

void ppl_crp_pseudo_counts(const ppl_prior_row *row, double theta, ppl_pseudo_counts *to)
{
    to->seen = 0;
    to->unseen = row->seen < row->outcomes ? theta / (row->outcomes - row->seen) : 0;
}

double ppl_crp_nats(const ppl_prior *prior, const ppl_prior_row *row, double theta, double seen_u)
{
    return moving_theta_nats(prior, row, seen_u, theta, theta, theta);
}

/*
 * With a bound on the states, and two or more unseen, the PIG is a Dirichlet's in which they add
 * theta (ln(U / theta) - theta ln(1 - 1/U) - 1) to the sum of u. Tables spare a step the
 * logarithms and a division.
 */
enum { TABLED = 16 };
struct tables {
    double unseen[TABLED];   /* the pseudo-count, by the outcomes seen */
    double unseen_u[TABLED]; /* likewise */
    double total_u[TABLED];  /* by the tries */
};

static ppl_status start(ppl_prior *prior, ppl_error *error)
{
    (void)error;
    struct tables *const self = prior->data;
    const double theta = prior->parameter;
    for (uint32_t i = 0; i < TABLED; i++) {
        const double unseen = fmax(2, (double)prior->states - i);
        self->unseen[i] = theta / unseen;
        self->unseen_u[i] = theta * (log(unseen / theta) - theta * log1p(-1 / unseen) - 1);
        self->total_u[i] = ppl_gain_u(i + theta);
    }
    return PPL_OK;
}

static void fixed_counts(const ppl_prior *prior, const ppl_prior_row *row, ppl_pseudo_counts *to)
{
    const struct tables *const self = prior->data;
    to->steady = row->seen + 1 < prior->states;
    if (to->steady && row->seen < TABLED)
        to->unseen = self->unseen[row->seen];
    else
        ppl_crp_pseudo_counts(row, prior->parameter, to);
}

static double fixed_nats(const ppl_prior *prior, const ppl_prior_row *row,
                         const ppl_pseudo_counts *pseudo, double seen_u)
{
    const struct tables *const self = prior->data;
    if (!pseudo->steady || row->seen >= TABLED)
        return ppl_crp_nats(prior, row, prior->parameter, seen_u);
    const double total = row->tries + prior->parameter;
    const double total_u = row->tries < TABLED ? self->total_u[row->tries] : ppl_gain_u(total);
    return ppl_pig_nats_given(seen_u + self->unseen_u[row->seen], total_u, total);
}

const ppl_prior_type ppl_prior_crp = {
    .size = sizeof(ppl_prior_type),
    .name = "crp",
    .usage = "crp[:THETA]",
    .summary = "Chinese restaurant process: outcomes not yet seen share THETA (0.25)",
    .unmet_states_alike = true,
    .parameter = 0.25,
    .data_size = sizeof(struct tables),
    .pseudo_counts = fixed_counts,
    .pig_nats = fixed_nats,
    .start = start,
};

/*
 * The empirical Bayes theta of Mobin, Arnemann and Sommer (2014): the outcomes seen over the n-th
 * harmonic number, as they approximate it. Any theta predicts alike in an untried row.
 */
static double theta_of(double seen, double n)
{
    return seen > 0 ? seen / (log(n) + 0.5772 + 1 / (2 * n) - 1 / (12 * n * n)) : 1;
}

static void empirical_counts(const ppl_prior *prior, const ppl_prior_row *row,
                             ppl_pseudo_counts *to)
{
    (void)prior;
    ppl_crp_pseudo_counts(row, theta_of(row->seen, row->tries), to);
}

static double empirical_nats(const ppl_prior *prior, const ppl_prior_row *row,
                             const ppl_pseudo_counts *pseudo, double seen_u)
{
    const double theta = pseudo->unseen * (row->outcomes - row->seen);
    const double each = theta_of(1, row->tries + 1.0);
    return moving_theta_nats(prior, row, seen_u, theta, row->tries ? row->seen * each : 1,
                             (row->seen + 1) * each);
}

const ppl_prior_type ppl_prior_eb_crp = {
    .size = sizeof(ppl_prior_type),
    .name = "eb-crp",
    .usage = "eb-crp",
    .summary = "as crp, with THETA estimated for each row from its outcomes",
    .unmet_states_alike = true,
    .pseudo_counts = empirical_counts,
    .pig_nats = empirical_nats,
};
