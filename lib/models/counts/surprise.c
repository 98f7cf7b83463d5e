/*
 * Noticing that the world has changed, by the Shiryaev-Roberts rule. An alarm sums, over every
 * moment at which the change could have come, how much better a rival with almost no memory has
 * predicted since then. While nothing changes it gains at most 1 a try on average, so a threshold
 * that grows with the tries makes false alarms ever rarer.
 *
 * Each row has an alarm. So has each state, since what changes one action tends to change all.
 */
#include "models/counts/predictive.h"

enum { SETTLING_TRIES = 4 }; /* before which a row has nothing to be surprised at */

/* The rival bets on a row's latest outcome, on all outcomes alike, and for the rest as we do. */
static const double REPEAT = 0.55;
static const double SPREAD = 0.35;
static const double MOST_ODDS = 100; /* so that one freak outcome is not enough */
static const double FADE = 0.8;      /* so that mild luck does not add up */
static const float LEAST_THRESHOLD = 40;
static const float LONG_RECORD = 60;  /* in tries; after it, a true change is plain to see */
static const float SUSPICION = 0.25F; /* as a share of the threshold */

/* How much better the rival did. All outcomes that the row does not list count as one. */
static double rival_odds(const struct ppl_latest *latest, bool repeated)
{
    const struct ppl_predictive *const before = &latest->before;
    const ppl_prior_step *const step = &latest->step;
    const uint32_t unlisted = before->row.outcomes - before->listed;
    const bool listed = step->count || step->favourite || ppl_supports(&before->pseudo, step->next);
    /* A prior that is slow to believe its counts is not a world that has changed. */
    const double ours = fmax(latest->weight / before->total * (listed ? 1 : unlisted),
                             step->count / (before->row.tries + 1.0));
    const double rival = (repeated ? REPEAT : 0) + SPREAD / (before->listed + (unlisted > 0));
    return fmin(rival / ours, MOST_ODDS) + (1 - REPEAT - SPREAD);
}

static float threshold_of(const struct ppl_counts *model, uint32_t slot)
{
    const float tries = (float)model->slot[slot].tries;
    return LEAST_THRESHOLD + tries / 2 * (1 + tries / LONG_RECORD);
}

static bool rings(struct ppl_watch *watch, double odds, float threshold)
{
    watch->alarm = (float)((watch->alarm * FADE + 1) * odds);
    return watch->alarm > threshold;
}

/* A door has two sides: where a changed state led is likely to have changed too. */
static void suspect(struct ppl_counts *model, uint32_t slot)
{
    struct ppl_watch *const watch = ppl_watches_of(model, slot) + model->rows.actions;
    watch->alarm = fmaxf(watch->alarm, SUSPICION * threshold_of(model, slot));
}

void ppl_counts_soften(struct ppl_counts *model, uint32_t action, uint32_t divisor)
{
    const uint32_t slot = model->latest.before.row.index;
    struct ppl_row *const row = ppl_rows_of(&model->rows, slot) + action;
    model->slot[slot].tries -= row->tries;
    ppl_rows_soften(&model->rows, row, divisor);
    model->slot[slot].tries += row->tries;
    model->slot[slot].epoch = 0;
    model->latest.softened |= action == model->latest.before.row.action;
}

/* Leaves a count of 1 on each outcome that a row has seen. */
static void start_afresh(struct ppl_counts *model, uint32_t slot, uint32_t action)
{
    const struct ppl_row *const row = ppl_rows_of(&model->rows, slot) + action;
    for (uint32_t i = 0; i < row->seen; i++)
        suspect(model, ppl_row_slot(&model->rows, row, i));
    ppl_counts_soften(model, action, UINT32_MAX);
    ppl_watches_of(model, slot)[action].alarm = 0;
}

void ppl_counts_watch(struct ppl_counts *model)
{
    const struct ppl_latest *const latest = &model->latest;
    const uint32_t slot = latest->before.row.index;
    const uint32_t actions = model->rows.actions;
    struct ppl_watch *const of_state = ppl_watches_of(model, slot) + actions;
    struct ppl_watch *const of_row = ppl_watches_of(model, slot) + latest->before.row.action;
    const bool repeated = latest->step.count > 0 && latest->position == of_row->last;
    of_row->last = latest->step.count > 0 ? latest->position : latest->row.seen;
    if (latest->row.tries < SETTLING_TRIES)
        return;

    const double odds = rival_odds(latest, repeated);
    /* Among many outcomes, rare ones that repeat by luck are common. */
    const uint32_t caution = ppl_row_is_wide(&latest->row) ? latest->row.seen : 1;
    const float threshold = threshold_of(model, slot) * (float)caution;
    if (rings(of_state, odds, threshold)) {
        for (uint32_t action = 0; action < actions; action++)
            start_afresh(model, slot, action);
        suspect(model, model->rows.here);
        of_state->alarm = 0;
    } else if (rings(of_row, odds, threshold)) {
        start_afresh(model, slot, latest->before.row.action);
    }
}
