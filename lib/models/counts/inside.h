/* The inside of the counts, shared by their parts. */
#ifndef PPL_MODELS_COUNTS_INSIDE_H
#define PPL_MODELS_COUNTS_INSIDE_H

#include "models/counts/rows.h"

#include <ppl/model_type.h>
#include <ppl/prior.h>

enum { PPL_TABLED_COUNTS = 128 };

struct ppl_met_state {
    uint32_t state;
    uint32_t epoch; /* of the model when all of its rows were last cached; 0 if they are stale */
    uint64_t tries; /* summed over its rows */
};

/* The evidence that the outcomes of a row, or of a state, have changed. */
struct ppl_watch {
    float alarm;
    uint32_t last; /* the position of the latest outcome */
};

/* A row's predictive distribution, in O(1) space: see predictive.h. */
struct ppl_predictive {
    const struct ppl_row *counts; /* an empty row if the state has not been met */
    double total;                 /* of the weights */
    uint32_t listed;              /* outcomes that are seen, favourites or in the support */
    ppl_prior_row row;
    ppl_pseudo_counts pseudo;
};

/* The latest observation, from which its gains can be worked out if anyone asks. */
struct ppl_latest {
    struct ppl_predictive before; /* points to row */
    struct ppl_row row;           /* as it was */
    ppl_prior_step step;          /* the outcome, as the prior is told it */
    uint32_t position;            /* of the outcome in the row */
    double weight;                /* of the outcome, as it was */
    bool softened;
    bool valid;
};

struct ppl_counts {
    ppl_prior prior; /* first, so that its accessors can find the rest */
    struct ppl_rows rows;
    struct ppl_met_state *slot; /* [slots] */
    uint32_t *slot_after;       /* [states] 1 + the slot of each state met; NULL if unbounded */
    ppl_labels *labels;         /* by slot; NULL if bounded */
    struct ppl_watch *watch;    /* [slots][actions + 1] if adaptive; the last is the state's */
    uint32_t states;
    uint32_t capacity; /* slots that every array has room for */
    bool adaptive;

    const ppl_prior_type *declared;
    ppl_prior_type type; /* the same, with zeros for what its version lacks */

    /* The epoch moves on when every row's prediction may have changed; a sweep then catches up. */
    uint32_t epoch;
    uint32_t sweep;
    uint32_t sweep_end;
    struct ppl_latest latest;

    /* u(n + tabled_for) from n = 1. With crp's own table it saves a tenth of a step. */
    double u[PPL_TABLED_COUNTS];
    double tabled_for; /* the pseudo-count of a seen outcome, as the prior first gave it */
};

/* Each of these does what ppl/model_type.h or ppl/model.h says of the call of that name. */
ppl_status ppl_counts_create(const ppl_model_setup *setup, const char *argument, void **self,
                             ppl_error *error);
void ppl_counts_destroy(void *self);
ppl_status ppl_counts_observe(void *self, uint32_t action, const ppl_observation *seen,
                              double *probability, ppl_error *error);
ppl_status ppl_counts_reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error);
ppl_status ppl_counts_adapt(struct ppl_counts *model, ppl_error *error);
ppl_status ppl_counts_reveal(void *self, ppl_body *body, ppl_error *error);
void ppl_counts_latest_gain(const void *self, double *predicted_bits, double *actual_bits);
void ppl_counts_transfer(void *self, ppl_archive *archive);

/* Gives the slot of the state seen, by number or by label, meeting it if it is new. */
ppl_status ppl_counts_enter(struct ppl_counts *model, const ppl_observation *seen, uint32_t *slot,
                            ppl_error *error);

/* Makes room for one more state. */
ppl_status ppl_counts_make_room(struct ppl_counts *model, ppl_error *error);

/* Adds a state, for which there is room, with its rows not yet cached. Returns its slot. */
uint32_t ppl_counts_add_slot(struct ppl_counts *model, uint32_t state);

/* Divides a row's counts, during an observation in its state. */
void ppl_counts_soften(struct ppl_counts *model, uint32_t action, uint32_t divisor);

/* Weighs the latest outcome before it is counted, and softens rows that seem to have changed. */
void ppl_counts_watch(struct ppl_counts *model);

static inline struct ppl_watch *ppl_watches_of(const struct ppl_counts *model, uint32_t slot)
{
    return model->watch + (size_t)slot * (model->rows.actions + 1);
}

static inline void ppl_counts_next_epoch(struct ppl_counts *model)
{
    model->epoch = model->epoch % UINT32_MAX + 1;
}

/* PPL_NONE unless the state has been met. In an unbounded model, states are slots. */
static inline uint32_t ppl_counts_slot_of(const struct ppl_counts *model, uint32_t state)
{
    if (state < model->states)
        return model->slot_after[state] - 1;
    return state < model->rows.slots ? state : PPL_NONE;
}

static inline uint32_t ppl_counts_outcome_count(const struct ppl_counts *model)
{
    return model->states ? model->states : model->rows.slots + 1;
}

#endif
