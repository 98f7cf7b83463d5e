#include "planning/decision.h"

#include "base/transfer.h"

float ppl_highest_unmet_pig_bits(const ppl_view *view, uint32_t state)
{
    double highest = 0;
    for (uint32_t action = 0; action < view->actions; action++) {
        const double bits = ppl_model_read(view->owner, state, action, 0, NULL).pig_bits;
        highest = bits > highest ? bits : highest;
    }
    return (float)highest;
}

void ppl_add_gain_beyond_rows(ppl_decision *now)
{
    const ppl_gains *const gains = &now->view.gains;
    const double *const expected = gains->value_bits ? gains->value_bits : gains->bits;
    if (!expected)
        return;
    ppl_view rows = now->view;
    rows.gains.bits = NULL;
    for (uint32_t action = 0; action < rows.actions; action++) {
        const double beyond =
            expected[action] - (rows.slots ? ppl_view_gain_bits(&rows, action) : 0);
        now->scores[action] = (rows.slots ? now->scores[action] : 0) + (beyond > 0 ? beyond : 0);
    }
}

uint32_t ppl_pick_best(ppl_decision *now)
{
    const double *const scores = now->scores;
    const uint32_t actions = now->view.actions;
    double highest = scores[0];
    for (uint32_t action = 1; action < actions; action++)
        highest = scores[action] > highest ? scores[action] : highest;

    /* Written without branches, which would be mispredicted at almost every step. */
    uint32_t best = 0;
    uint32_t ties = 0;
    for (uint32_t action = 0; action < actions; action++) {
        const uint32_t is_best = scores[action] >= highest;
        best += is_best * action;
        ties += is_best;
    }
    if (ties <= 1)
        return best;

    uint32_t skipped = ppl_draw_below(now->random, ties);
    best = 0;
    while (!(scores[best] >= highest) || skipped-- > 0)
        best++;
    return best;
}

void ppl_transfer_values(float *values, size_t count, ppl_archive *archive)
{
    for (size_t i = 0; i < count; i++)
        ppl_transfer_float(archive, &values[i], 0, 1e30);
}
