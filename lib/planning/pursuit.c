/*
 * With f(t) the share of an action's tries that led to t, and p(t) its predicted probability:
 *
 *     reward          Q = r + discount sum f(t) V(t)
 *     goal            Q = discount sum f(t) (g(t) + (1 - g(t)) V(t)),   g(t) = P(goal is seen in t)
 *     predictability  Q = max p(t) (1 + discount V(t))
 *
 * The last is the discounted number of steps for which a guess of the likeliest outcomes is right.
 *
 * Where states are hidden, actions are scored under the belief (QMDP). That counts on knowing the
 * state from the next step on, and so may put off a gamble for ever. Once stalled, some steps
 * therefore act for any one of the states believed possible, which puts the promise to the test.
 */
#include "planning/pursuit.h"

#include "planning/bellman.h"

#include <math.h>
#include <string.h>

enum { MOST_SWEEPS = 1000, ROTATED_PER_STEP = 8 };

#define DISCOUNT 0.99
/* The share of stalled steps that do so. More would be lost on unlikely states. */
#define DRAWN 0.3
/* A row of hidden states is read in full if it leaves more than this unlisted. */
#define MOST_UNLISTED 0.02F
/* A value has settled when a sweep changes it by less than this share. */
#define TOLERANCE 1e-4

struct task {
    struct ppl_aim aim;
    double *values;
    bool is_hidden;
    uint32_t goal_slot; /* unless states are hidden */
};

static inline double goal_probability(const struct task *task, const ppl_view *view, uint32_t slot)
{
    if (task->goal_slot != PPL_NONE)
        return slot == task->goal_slot;
    return ppl_model_emission(view->owner, slot, task->aim.goal);
}

static inline double arrival_value(const struct task *task, const ppl_view *view, uint32_t slot,
                                   double ends)
{
    const double g = task->aim.reward ? 0 : goal_probability(task, view, slot);
    return g + (1 - g) * (1 - ends) * task->values[slot];
}

/* The mean value of arriving. Counts of hidden states are rounded, so it goes by probabilities. */
static double expect_hidden(const struct task *task, const ppl_view *view, const ppl_row *row,
                            uint32_t slot, uint32_t action)
{
    const ppl_model *const owner = view->owner;
    const bool reads_all = row->rest > MOST_UNLISTED && owner->type.find;
    double sum = 0;
    double total = 0;
    for (uint32_t i = 0; i < (reads_all ? view->slots : row->seen); i++) {
        const double p = reads_all ? owner->type.find(owner->self, slot, action, i).probability
                                   : ppl_view_successor(view, row, i).probability;
        const uint32_t next = reads_all ? i : ppl_view_successor(view, row, i).slot;
        const double ends = owner->type.ending ? owner->type.ending(owner->self, next, action) : 0;
        sum += p * arrival_value(task, view, next, ends);
        total += p;
    }
    return total > 0 ? sum / total : 0;
}

/* The same over the outcomes that a row has had. */
static inline double expect(const struct task *task, const ppl_view *view, const ppl_row *row,
                            uint32_t slot, uint32_t action, double ends)
{
    if (task->is_hidden)
        return expect_hidden(task, view, row, slot, action) * (task->aim.reward ? 1 - ends : 1);
    double sum = 0;
    for (uint32_t i = 0; i < row->seen; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        sum += next.count * arrival_value(task, view, next.slot, ends);
    }
    return sum / row->tries;
}

__attribute__((always_inline)) static inline double q_value(const void *context,
                                                            const ppl_view *view,
                                                            const ppl_row *row, uint32_t slot,
                                                            uint32_t action)
{
    const struct task *const task = context;
    const struct ppl_aim *const aim = &task->aim;
    const double *const values = task->values;
    const double ends =
        aim->means ? ppl_mean_ends(&aim->means[ppl_row_index(view, slot, action)]) : 0;
    if (aim->reward) /* An action never tried is taken to lead nowhere. */
        return aim->reward(aim->context, view, slot, action) +
               DISCOUNT * (row->tries ? expect(task, view, row, slot, action, ends) : values[slot]);
    if (aim->goal != PPL_NONE)
        return row->tries ? DISCOUNT * expect(task, view, row, slot, action, ends) : 0;
    double q = 0;
    for (uint32_t i = 0; i < row->seen; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        const double right = next.probability * (1 + DISCOUNT * values[next.slot]);
        q = right > q ? right : q;
    }
    return q;
}

static ppl_status back_up(const struct task *task, ppl_decision *now, uint32_t slot,
                          ppl_error *error)
{
    /* A goal can still be reached in the next episode. */
    if (now->is_end && now->is_end[slot]) {
        task->values[slot] = task->aim.goal != PPL_NONE ? task->values[now->start] : 0;
        return PPL_OK;
    }
    const struct ppl_backup backup =
        slot == now->view.here ? ppl_back_up_here(q_value, task, &now->view, now->scores)
                               : ppl_back_up(q_value, task, &now->view, slot, now->scores);
    for (uint32_t action = 0; action < now->view.actions; action++)
        if (!isfinite(now->scores[action]))
            return PPL_FAIL(error, PPL_E_DOMAIN, "the worth of action %u in state %u is not finite",
                            action, ppl_model_state_at(now->model, slot));
    task->values[slot] = backup.value;
    return PPL_OK;
}

/* Sweeps in alternate directions, which carries a value far along a path in each. */
static ppl_status solve(const struct task *task, ppl_decision *now, ppl_error *error)
{
    const uint32_t slots = now->view.slots;
    memset(task->values, 0, slots * sizeof *task->values);
    bool is_moving = true;
    for (int sweep = 0; is_moving && sweep < MOST_SWEEPS; sweep++) {
        is_moving = false;
        for (uint32_t i = 0; i < slots; i++) {
            const uint32_t slot = sweep % 2 ? i : slots - 1 - i;
            const double before = task->values[slot];
            PPL_TRY(back_up(task, now, slot, error));
            is_moving |= fabs(task->values[slot] - before) > TOLERANCE * fabs(before);
        }
    }
    return PPL_OK;
}

/* A model such as the context trees predicts better from here than the rows that it borrows. */
static void look_ahead(const struct task *task, ppl_decision *now)
{
    enum { PARTS = 1 << 16 }; /* of a probability, as counts */
    const ppl_view *const view = &now->view;
    for (uint32_t action = 0; action < view->actions; action++) {
        ppl_row row = *ppl_view_row(view, view->here, action);
        if (ppl_row_is_wide(&row))
            continue;
        row.tries = 0;
        for (uint32_t i = 0; i < row.seen; i++) {
            const ppl_observation seen = ppl_view_observation(view, row.narrow.slot[i]);
            double probability = row.narrow.probability[i];
            (void)ppl_model_predict(now->model, action, &seen, &probability, NULL);
            row.narrow.probability[i] = (float)probability;
            row.narrow.count[i] = (uint32_t)(probability * PARTS);
            row.tries += row.narrow.count[i];
        }
        now->scores[action] = q_value(task, view, &row, view->here, action);
    }
}

ppl_status ppl_pursuit_score(struct ppl_pursuit *pursuit, struct ppl_aim aim, ppl_decision *now,
                             ppl_error *error)
{
    const bool is_hidden = ppl_model_is_hidden(now->model);
    const struct task task = {
        aim, pursuit->values, is_hidden,
        is_hidden || aim.goal == PPL_NONE ? PPL_NONE : ppl_model_slot(now->model, aim.goal)};
    if (!pursuit->is_solved) {
        PPL_TRY(solve(&task, now, error));
        pursuit->cursor = 0;
    }
    pursuit->is_solved = true;
    for (int i = 0; i < ROTATED_PER_STEP; i++) {
        pursuit->cursor = (pursuit->cursor ? pursuit->cursor : now->view.slots) - 1;
        PPL_TRY(back_up(&task, now, pursuit->cursor, error));
    }
    PPL_TRY(back_up(&task, now, now->view.here, error));
    if (!is_hidden && now->view.owner != now->model)
        look_ahead(&task, now);
    const ppl_view *const view = &now->view;
    if (aim.is_stalled && view->believed > 1 && ppl_random_uniform(now->random) < DRAWN)
        ppl_back_up(q_value, &task, view,
                    view->belief[ppl_draw_below(now->random, view->believed)].slot, now->scores);
    return PPL_OK;
}

void ppl_pursuit_transfer(struct ppl_pursuit *pursuit, uint32_t slots, ppl_archive *archive)
{
    ppl_archive_bool(archive, &pursuit->is_solved);
    ppl_archive_index(archive, &pursuit->cursor, slots + 1);
    for (uint32_t slot = 0; pursuit->is_solved && slot < slots; slot++)
        ppl_archive_real(archive, &pursuit->values[slot], -DBL_MAX, DBL_MAX);
}
