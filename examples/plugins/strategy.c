/*
 * A strategy as a plug-in: min-LRTA* (Koenig and Simmons 1996), which uses no information gain.
 * It learns, for each state, a lower bound on the steps to an untried action, and walks downhill.
 *
 *     ppl-pig --plugin strategy.so --strategy lrta,plan --runs 20
 */
#include <ppl/strategy.h>

struct lrta {
    double *steps; /* [slots] */
};

static uint32_t choose(void *self, ppl_decision *now)
{
    double *const steps = ((struct lrta *)self)->steps;
    const ppl_view *const view = &now->view;
    for (uint32_t action = 0; action < view->actions; action++) {
        const ppl_row *const row = ppl_view_row(view, view->here, action);
        now->scores[action] = 0;
        for (uint32_t i = 0; i < row->seen; i++) {
            const ppl_successor next = ppl_view_successor(view, row, i);
            const uint32_t slot = now->is_end[next.slot] ? now->start : next.slot;
            now->scores[action] -= (1 + steps[slot]) * next.count / row->tries;
        }
    }
    const uint32_t best = ppl_pick_best(now);
    steps[view->here] = -now->scores[best];
    return best;
}

static void transfer(void *self, const ppl_decision *now, ppl_archive *archive)
{
    for (uint32_t slot = 0; slot < now->view.slots; slot++)
        ppl_archive_real(archive, &((struct lrta *)self)->steps[slot], 0, 1e300);
}

static const ppl_slot_array arrays[] = {{offsetof(struct lrta, steps), sizeof(double), false}, {0}};
static const ppl_strategy_type lrta = {
    .size = sizeof lrta,
    .name = "lrta",
    .summary = "the fewest steps to an untried action, by real-time search",
    .self_size = sizeof(struct lrta),
    .arrays = arrays,
    .choose = choose,
    .transfer = transfer,
};
static const ppl_strategy_type *const strategies[] = {&lrta, NULL};
const ppl_registry ppl_plugin = {.size = sizeof ppl_plugin, .strategies = strategies};
