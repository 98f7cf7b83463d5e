/* The inside of a transition model, shared by its parts and its priors. */
#ifndef PPL_MODEL_INSIDE_H
#define PPL_MODEL_INSIDE_H

#include "models/counts/counts.h"
#include "models/counts/storage.h"
#include "priors/prior.h"

enum { PPL_U_TABLE = 128 };

struct ppl_slot {
    uint32_t state;
    uint32_t epoch; /* of the model when all of its rows were last cached; 0 if they are stale */
    uint64_t tries; /* summed over its rows */
};

/* The evidence that the outcomes of a row, or of a state, have changed. */
struct ppl_watch {
    float alarm;
    uint32_t last; /* the position of the latest outcome */
};

/* The latest observation, from which its gains can be worked out if anyone asks. */
struct ppl_latest {
    struct ppl_forecast before; /* points to row */
    struct ppl_row row;         /* as it was */
    uint32_t key;               /* of the outcome, as it was */
    uint32_t next;              /* its slot */
    uint32_t position;          /* where the row now has it */
    uint32_t count;             /* as it was */
    double weight;              /* likewise */
    bool softened;
    bool valid;
};

/* u(n + shift) for small whole n, which spares fixed priors their logarithms. */
struct ppl_u_table {
    double shift;
    double u[PPL_U_TABLE];
};

struct ppl_counts {
    struct ppl_rows rows;
    struct ppl_slot *slot;   /* [slots] */
    uint32_t *slot_after;    /* [states] 1 + the slot of each state met; NULL if unbounded */
    ppl_labels *labels;      /* by slot; NULL if bounded */
    struct ppl_watch *watch; /* [slots][actions + 1] if adaptive; the last is the state's */
    uint32_t states;
    uint32_t capacity; /* slots that every array has room for */
    bool adaptive;

    const struct ppl_prior *prior;
    double parameter;
    void *self;     /* the prior's own data */
    void *per_slot; /* [slots] and that for each state */
    struct ppl_u_table count_u;

    /* The epoch moves on when every row's forecast may have changed; a sweep then catches up. */
    uint32_t epoch;
    uint32_t sweep;
    uint32_t sweep_end;
    uint64_t steps;
    struct ppl_latest latest;
};

ppl_status ppl_counts_create(uint32_t states, uint32_t actions, const struct ppl_prior *prior,
                             double parameter, struct ppl_counts **model, ppl_error *error);

/* Makes room for one more state. */
ppl_status ppl_counts_make_room(struct ppl_counts *model, ppl_error *error);

/* Adds a state, for which there is room, with its rows not yet cached. Returns its slot. */
uint32_t ppl_counts_add_slot(struct ppl_counts *model, uint32_t state);

/* Caches all of a state's rows for planners. */
void ppl_counts_cache_state(struct ppl_counts *model, uint32_t slot);

/* Divides a row's counts, during an observation in its state. */
void ppl_counts_soften(struct ppl_counts *model, uint32_t slot, uint32_t action, uint32_t divisor);

/* Weighs an outcome that is yet to be counted, and softens the rows that seem to have changed. */
void ppl_counts_watch(struct ppl_counts *model, const struct ppl_latest *latest);

/* Refuses a state or an action that the model lacks. */
ppl_status ppl_counts_check_row(const struct ppl_counts *model, uint32_t state, uint32_t action,
                                ppl_error *error);

/* Refuses a body whose sizes differ from the model's, or that has no bound. */
ppl_status ppl_counts_check_body(const struct ppl_counts *model, const ppl_body *body,
                                 ppl_error *error);

void ppl_u_table_fill(struct ppl_u_table *table, double shift);

static inline double ppl_u_shifted(const struct ppl_u_table *table, uint32_t n, double shift)
{
    return n < PPL_U_TABLE && shift == table->shift ? table->u[n] : ppl_gain_u(n + shift);
}

static inline struct ppl_watch *ppl_watches_of(const struct ppl_counts *model, uint32_t slot)
{
    return model->watch + (size_t)slot * (model->rows.actions + 1);
}

static inline void ppl_counts_next_epoch(struct ppl_counts *model)
{
    model->epoch = model->epoch % UINT32_MAX + 1;
}

/* Slots are states in an unbounded model, and PPL_NONE is its own key. */
static inline uint32_t ppl_counts_key(const struct ppl_counts *model, uint32_t state)
{
    if (!model->slot_after || state == PPL_NONE)
        return state;
    const uint32_t after = model->slot_after[state];
    return after ? after - 1 : PPL_UNMET + state;
}

static inline uint32_t ppl_counts_state_of(const struct ppl_counts *model, uint32_t key)
{
    if (key < PPL_UNMET)
        return model->slot[key].state;
    return key == PPL_NONE ? PPL_NONE : key - PPL_UNMET;
}

static inline uint32_t ppl_counts_outcome_count(const struct ppl_counts *model)
{
    return model->states ? model->states : model->rows.slots + 1;
}

static inline void ppl_forecast_row(const struct ppl_counts *model, const struct ppl_row *row,
                                    uint32_t slot, uint32_t state, uint32_t action,
                                    struct ppl_forecast *forecast)
{
    forecast->row = row;
    forecast->slot = slot;
    forecast->state = state;
    forecast->action = action;
    forecast->outcomes = ppl_counts_outcome_count(model);
    forecast->steady = false;
    forecast->support = NULL;
    forecast->supported = forecast->awaited = forecast->favourites = 0;
    model->prior->forecast(model, forecast);
}

/* Sets a favourite's key, and finds its position and count in a row. */
static inline void ppl_favourite_locate(struct ppl_favourite *favourite, uint32_t key,
                                        const struct ppl_rows *rows, const struct ppl_row *row)
{
    uint32_t position = 0;
    uint32_t count = 0;
    if (ppl_row_is_wide(row)) {
        position = ppl_wide_position(rows, row, key);
        count = position == PPL_NONE ? 0 : ppl_row_count(rows, row, position);
    } else {
        /* A spare lane that matches has no count, and comes after any true match. */
        position = ppl_narrow_match(row, key) % PPL_ROW_LANES;
        count = row->narrow.count[position] & -(uint32_t)(row->narrow.slot[position] == key);
    }
    favourite->key = key;
    favourite->position = position;
    favourite->count = count;
}

/* Whether a wide row's sums are due to be built afresh, which costs O(1) a step on average. */
static inline bool ppl_row_is_due(const struct ppl_row *row)
{
    return row->wide.steps > row->seen / 2 + 16;
}

#endif
