/*
 * What a subject could expect from planning on what it knows, with r a row's PIG or mean reward:
 *
 *     V(s) = max over the options a of r(s, a) + discount (sum of p(t | s, a) V(t) + rest mean V)
 *
 * The values are kept from step to step, and swept in rotation until they settle.
 */
#include "choices/inside.h"

#include <math.h>

#define DISCOUNT 0.92 /* that of the strategy plan */
/* A sweep that moves no value by this share is the last. Less is more exact, and slower. */
#define SETTLED 0.002
enum { MOST_BACKUPS = 256, MOST_SUCCESSORS = 16 };

double ppl_prospect_after(const struct ppl_subject *subject, const ppl_view *view, uint32_t slot,
                          uint32_t action, enum ppl_prospect prospect)
{
    const ppl_row *const row = ppl_view_row(view, slot, action);
    double sum = 0;
    double rest = 1;
    for (uint32_t i = 0; i < row->seen && i < MOST_SUCCESSORS; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        sum += next.probability * subject->haunts[next.slot].values[prospect];
        rest -= next.probability;
    }
    return DISCOUNT * (sum + rest * subject->mean_values[prospect]);
}

static double back_up(const struct ppl_subject *subject, const ppl_view *view, uint32_t slot,
                      enum ppl_prospect prospect)
{
    double best = -INFINITY;
    bool is_end = slot != view->here;
    for (uint32_t action = 0; action + subject->haunts[slot].closed < view->actions; action++) {
        const ppl_row *const row = ppl_view_row(view, slot, action);
        const double now =
            prospect == PPL_PROSPECT_GAIN
                ? row->pig_bits
                : subject->attempts[(size_t)slot * view->actions + action].mean_reward;
        const double value = now + ppl_prospect_after(subject, view, slot, action, prospect);
        best = value > best ? value : best;
        is_end &= row->tries == 0;
    }
    /* A state that was left without acting ends episodes, and so leads to the start. */
    return is_end ? subject->haunts[subject->start].values[prospect] : best;
}

/* Returns whether a value of the slot moved. */
static bool refresh(struct ppl_subject *subject, const ppl_view *view, uint32_t slot)
{
    bool has_moved = false;
    for (enum ppl_prospect prospect = 0; prospect < 1U + subject->is_rewarded; prospect++) {
        double *const value = &subject->haunts[slot].values[prospect];
        const double change = back_up(subject, view, slot, prospect) - *value;
        has_moved |= fabs(change) > SETTLED * fabs(*value);
        *value += change;
        subject->mean_values[prospect] += change / view->slots;
    }
    return has_moved;
}

void ppl_prospects_update(struct ppl_subject *subject, const ppl_view *view)
{
    refresh(subject, view, view->here);
    for (uint32_t done = 0, calm = 0; done < MOST_BACKUPS && calm < view->slots; done++) {
        subject->cursor = subject->cursor + 1 < view->slots ? subject->cursor + 1 : 0;
        calm = refresh(subject, view, subject->cursor) ? 0 : calm + 1;
        if (subject->cursor > 0)
            continue;
        /* New slots have diluted the running means. */
        for (enum ppl_prospect prospect = 0; prospect < PPL_PROSPECTS; prospect++) {
            subject->mean_values[prospect] = 0;
            for (uint32_t slot = 0; slot < view->slots; slot++)
                subject->mean_values[prospect] +=
                    subject->haunts[slot].values[prospect] / view->slots;
        }
    }
}
