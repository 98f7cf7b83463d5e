/**
 * ppl/view.h - a model's states and their successors, laid out for planners to read inline
 *
 * A model lends a view of what it knows now. Its states lie in slots, numbered from 0, and each
 * slot has a row for each action. The states may be the body's observations, or hidden ones that
 * the model has inferred. A view holds until the model next changes, so fetch it once a step.
 *
 *     ppl_view view = {.size = sizeof view};
 *     ppl_model_view(model, &view);
 *     const ppl_row *row = ppl_view_row(&view, view.here, action);
 *     for (uint32_t i = 0; i < row->seen; i++)
 *         sum += ppl_view_successor(&view, row, i).probability;
 *
 * Rows are a cache for planning, in single precision, and may lag behind what the model predicts.
 */
#ifndef PPL_VIEW_H
#define PPL_VIEW_H

#include <ppl/model.h>

/** A row with more successors than this is wide, and keeps them among the view's edges. */
#define PPL_ROW_LANES 4

/** The successors of a narrow row. A spare lane holds zeros, or any slot with zeros beside it. */
typedef struct ppl_narrow_row {
    uint32_t slot[PPL_ROW_LANES];
    float probability[PPL_ROW_LANES];
    uint32_t count[PPL_ROW_LANES];
} ppl_narrow_row;

/** Where a wide row's successors lie. Planners read first and scale; the rest is the model's. */
typedef struct ppl_wide_row {
    double offset, sum_u;
    uint32_t first; /* among the edges */
    uint32_t mask, steps;
    float scale;
} ppl_wide_row;

/** One successor of a wide row. */
typedef struct ppl_edge {
    uint32_t slot;
    uint32_t count;
    float weight;    /* times the row's scale, its probability */
    uint32_t former; /* the model's own */
} ppl_edge;

/** What one action does in one state. It fills a cache line, and zeros are a valid row. */
typedef struct ppl_row {
    float pig_bits; /* the information that one more try is predicted to gain */
    float rest;     /* the probability of all successors that it does not list */
    uint32_t tries; /* the sum of its counts, which may be rounded; 0 if it is untried */
    uint32_t seen;  /* successors listed */
    __extension__ union {
        ppl_narrow_row narrow;
        ppl_wide_row wide;
    };
} ppl_row;

/** A slot with its probability, and in a row with its count. */
typedef struct ppl_successor {
    uint32_t slot;
    uint32_t count;
    float probability;
} ppl_successor;

/** What each action would teach from here, given all that the model knows of its place. */
typedef struct ppl_gains {
    const double *bits;       /* [actions] of the next step; NULL if the rows say it all */
    const double *value_bits; /* [actions] with any later gain that the rows miss; NULL if none */
    uint32_t advice;          /* an action that plan is to take, or PPL_NONE */
    uint32_t steps_kept;      /* that the bits rest on, in a model that forgets; else 0 */
} ppl_gains;

/** A model as it stands. One that cannot list its states has no slots, and gives only gains. */
typedef struct ppl_view {
    size_t size;            /* sizeof(ppl_view), so that fields can be added */
    const ppl_model *owner; /* the model, or the part of it, whose states these are */
    uint32_t actions;
    ppl_gains gains;

    const ppl_row *rows;   /* [slots][actions] */
    const ppl_edge *edges; /* of the wide rows */
    uint32_t slots;
    uint32_t unmet;       /* further states that it believes in, which have no slot yet */
    uint64_t transitions; /* successors listed in all rows */

    uint32_t here;               /* the likeliest slot; PPL_NONE before an episode has begun */
    uint32_t believed;           /* 0 if here is certain */
    const ppl_successor *belief; /* [believed] where it may be; the probabilities sum to 1 */

    /* A step may add slots at the end. For any other change, such as a merge, it gives former. */
    uint32_t growth;        /* the most slots that the next step can add, if more than 1 */
    const uint32_t *former; /* [slots] each one's number before the latest step, or PPL_NONE */
} ppl_view;

/** Fills a view whose size is set. Cost: O(1). */
PPL_API void ppl_model_view(const ppl_model *model, ppl_view *view);

/** Returns the slot of a state, or PPL_NONE: the inverse of ppl_model_state_at. Cost: O(1). */
PPL_API uint32_t ppl_model_slot(const ppl_model *model, uint32_t state);

/** The row of an action in a slot. The rows of a slot lie side by side. */
static inline const ppl_row *ppl_view_row(const ppl_view *view, uint32_t slot, uint32_t action)
{
    return view->rows + (size_t)slot * view->actions + action;
}

/** Whether a row's successors lie among the edges. */
static inline bool ppl_row_is_wide(const ppl_row *row)
{
    return row->seen > PPL_ROW_LANES;
}

/** The successor at a position below row->seen. */
static inline ppl_successor ppl_view_successor(const ppl_view *view, const ppl_row *row, uint32_t i)
{
    if (ppl_row_is_wide(row)) {
        const ppl_edge *const edge = view->edges + row->wide.first + i;
        const ppl_successor wide = {edge->slot, edge->count, edge->weight * row->wide.scale};
        return wide;
    }
    const ppl_successor narrow = {row->narrow.slot[i], row->narrow.count[i],
                                  row->narrow.probability[i]};
    return narrow;
}

/** The information that an action is predicted to gain from here. */
static inline double ppl_view_gain_bits(const ppl_view *view, uint32_t action)
{
    if (view->gains.bits)
        return view->gains.bits[action];
    if (view->believed == 0)
        return ppl_view_row(view, view->here, action)->pig_bits;
    double bits = 0;
    for (uint32_t i = 0; i < view->believed; i++)
        bits += view->belief[i].probability *
                ppl_view_row(view, view->belief[i].slot, action)->pig_bits;
    return bits;
}

#endif
