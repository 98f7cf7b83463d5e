/* The Bellman backup where an action may end the episode, and so lead to the start. */
#include "planning/bellman.h"

struct backup {
    ppl_q_value *q; /* if the episode goes on */
    const struct ppl_gain_values *v;
    const ppl_decision *now;
};

static double q_value(const void *context, const ppl_view *view, const ppl_row *row, uint32_t slot,
                      uint32_t action)
{
    const struct backup *const b = context;
    const double goes_on = ppl_goes_on(b->now, slot, action);
    const double if_ended = row->pig_bits + b->v->discount * b->v->values[b->now->start];
    return goes_on * b->q(b->v, view, row, slot, action) + (1 - goes_on) * if_ended;
}

struct ppl_backup ppl_back_up_with_endings(ppl_q_value *q, const struct ppl_gain_values *v,
                                           const ppl_decision *now, uint32_t slot)
{
    const struct backup backup = {q, v, now};
    return slot == PPL_NONE ? ppl_back_up_here(q_value, &backup, &now->view, now->scores)
                            : ppl_back_up(q_value, &backup, &now->view, slot, NULL);
}
