/*
 * The Bellman backup, of which vi, plan and the second stage are schedules:
 *
 *     V(s) = max over a of Q(s, a)
 *     Q(b, a) = sum over s of b(s) Q(s, a)    for a belief b (QMDP; Littman et al. 1995)
 *
 * The caller names its Q, which the compiler then inlines. That of exploring is
 *
 *     Q(s, a) = PIG(s, a) + discount (sum over t seen of p(t | s, a) V(t) + rest(s, a) mean V)
 */
#ifndef PPL_PLANNING_BELLMAN_H
#define PPL_PLANNING_BELLMAN_H

#include "planning/decision.h"

#include <float.h>

/* The value of an action in a slot, if it does what row says. */
typedef double ppl_q_value(const void *context, const ppl_view *view, const ppl_row *row,
                           uint32_t slot, uint32_t action);

struct ppl_backup {
    double value;    /* V */
    uint32_t action; /* the only one that has it, or PPL_NONE */
};

/* Leaves each action's Q in scores, unless that is NULL. */
__attribute__((always_inline)) static inline struct ppl_backup
ppl_back_up(ppl_q_value *q, const void *context, const ppl_view *view, uint32_t slot,
            double *scores)
{
    const ppl_row *const row = ppl_view_row(view, slot, 0);
    double best = -DBL_MAX;
    double second = -DBL_MAX;
    uint32_t best_action = 0;
    for (uint32_t action = 0; action < view->actions; action++) {
        const double value = q(context, view, row + action, slot, action);
        if (scores)
            scores[action] = value;
        best_action += (action - best_action) & -(uint32_t)(value > best); /* with no branch */
        const double loser = best < value ? best : value;
        second = second > loser ? second : loser;
        best = best > value ? best : value;
    }
    return (struct ppl_backup){best, best > second ? best_action : PPL_NONE};
}

/* Backs up the likeliest slot, but scores the actions under the whole belief. */
__attribute__((always_inline)) static inline struct ppl_backup
ppl_back_up_here(ppl_q_value *q, const void *context, const ppl_view *view, double *scores)
{
    struct ppl_backup backup = ppl_back_up(q, context, view, view->here, scores);
    for (uint32_t action = 0; view->believed && action < view->actions; action++) {
        backup.action = PPL_NONE;
        scores[action] = 0;
        for (const ppl_successor *at = view->belief; at < view->belief + view->believed; at++)
            scores[action] +=
                at->probability *
                q(context, view, ppl_view_row(view, at->slot, action), at->slot, action);
    }
    return backup;
}

/* The context of ppl_gain_q. Single precision is twice as compact, and PIG is no more exact. */
struct ppl_gain_values {
    float *values; /* [slots] */
    float mean;
    float discount;
    uint32_t most_read; /* of a wide row's successors; the others count among its rest */
};

static inline float ppl_expect_wide(const struct ppl_gain_values *v, const ppl_view *view,
                                    const ppl_row *row)
{
    const ppl_edge *const edges = view->edges + row->wide.first;
    const uint32_t read = row->seen < v->most_read ? row->seen : v->most_read;
    float sum = 0;
    for (uint32_t i = 0; i < read; i++)
        sum += edges[i].weight * v->values[edges[i].slot];
    float rest = read == row->seen ? row->rest : 1;
    for (uint32_t i = 0; read < row->seen && i < read; i++)
        rest -= edges[i].weight * row->wide.scale;
    return sum * row->wide.scale + (rest > 0 ? rest * v->mean : 0);
}

__attribute__((always_inline)) static inline double ppl_gain_q(const void *context,
                                                               const ppl_view *view,
                                                               const ppl_row *row, uint32_t slot,
                                                               uint32_t action)
{
    (void)slot, (void)action;
    const struct ppl_gain_values *const v = context;
    const uint32_t *const t = row->narrow.slot;
    const float *const p = row->narrow.probability;
    const float *const values = v->values;
    const float future = __builtin_expect(ppl_row_is_wide(row), 0)
                             ? ppl_expect_wide(v, view, row)
                             : (p[0] * values[t[0]] + p[1] * values[t[1]]) +
                                   (p[2] * values[t[2]] + p[3] * values[t[3]]) +
                                   row->rest * v->mean;
    return row->pig_bits + v->discount * future;
}

/* As ppl_back_up when now has endings; or ppl_back_up_here, if the slot is PPL_NONE. */
struct ppl_backup ppl_back_up_with_endings(ppl_q_value *q, const struct ppl_gain_values *v,
                                           const ppl_decision *now, uint32_t slot);

__attribute__((always_inline)) static inline double
ppl_back_up_gain(ppl_q_value *q, const struct ppl_gain_values *v, const ppl_decision *now,
                 uint32_t slot)
{
    return __builtin_expect(!now->endings, 1) ? ppl_back_up(q, v, &now->view, slot, NULL).value
                                              : ppl_back_up_with_endings(q, v, now, slot).value;
}

__attribute__((always_inline)) static inline struct ppl_backup
ppl_back_up_gain_here(ppl_q_value *q, const struct ppl_gain_values *v, const ppl_decision *now)
{
    return __builtin_expect(!now->endings, 1) ? ppl_back_up_here(q, v, &now->view, now->scores)
                                              : ppl_back_up_with_endings(q, v, now, PPL_NONE);
}

#endif
