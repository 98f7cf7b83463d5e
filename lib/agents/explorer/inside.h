/* The explorer's parts: a model, a strategy, and a second stage with its objective. */
#ifndef PPL_EXPLORER_INSIDE_H
#define PPL_EXPLORER_INSIDE_H

#include "agents/explorer/earnings.h"
#include "agents/explorer/errors.h"
#include "agents/explorer/stage.h"

enum {
    PPL_OWN_TRACES = 4,
    PPL_OWN_MEASURES = 9,
    PPL_MODEL_MEASURES = 16,
    PPL_OWN_ARRAYS = 6,
    PPL_STRATEGY_ARRAYS = 16
};

/* Fewer would shut out places that are only risky. */
enum { PPL_STOPS_TO_DEAD_END = 8 };

struct ppl_array {
    void *address; /* of its pointer; NULL ends a list */
    size_t slot_size;
};

struct ppl_explorer {
    ppl_decision now;
    ppl_model *model;
    ppl_random random;
    ppl_strategy_type strategy;
    void *strategy_self;
    ppl_body *body;     /* only a control is given it */
    bool is_model_told; /* of the layout, which it then keeps, even when saved */

    const ppl_model *owner; /* of the slots; NULL until an episode has begun */
    uint32_t known;         /* slots that every part has been told of */
    uint32_t from;          /* the slot that the latest step left, or PPL_NONE if it is gone */
    size_t capacity;        /* slots that every array has room for */
    bool *is_end;           /* [slots] every arrival there has ended an episode */
    bool *is_dead_end;      /* [slots] the same, or times_stopped is full: the strategy's is_end */
    uint8_t *times_stopped; /* [slots] episodes that stopped there, since one went on from it */
    double *starts;         /* [slots] episodes begun in each, by belief where it is hidden */
    char *scratch;          /* as large as the largest array */
    double probability;     /* of the latest outcome; NaN if there is none */
    double predicted_bits;  /* likewise */

    struct ppl_stage stage;
    struct ppl_array arrays[PPL_OWN_ARRAYS + PPL_STRATEGY_ARRAYS + 1];
    const char *trace_names[PPL_OWN_TRACES + PPL_MAX_SENSORS + 1];
    const char *measure_names[PPL_OWN_MEASURES + PPL_MODEL_MEASURES + PPL_MAX_SENSORS + 1];
    uint32_t model_measures;
    struct ppl_errors *errors; /* NULL without a model of sensors */
    struct ppl_loss loss;
    struct ppl_earnings earnings;
};

extern const ppl_setting_info ppl_explorer_settings[];

/* Builds the parts of an explorer of zeros that its settings call for. */
ppl_status ppl_explorer_set_up(struct ppl_explorer *explorer, ppl_model_setup setup,
                               const ppl_setting *settings, ppl_error *error);

/* Starts the second stage that a whole list of settings calls for. The list must outlive it. */
ppl_status ppl_explorer_restage(struct ppl_explorer *explorer, const ppl_setting *settings,
                                ppl_error *error);

ppl_status ppl_slots_reserve(struct ppl_explorer *explorer, size_t slots, ppl_error *error);
void ppl_slots_release(struct ppl_explorer *explorer);

/*
 * Tells every part of the slots that the model has added, merged or dropped. It can fail only if
 * the model outran its growth, and then the episode must begin again.
 */
ppl_status ppl_slots_follow(struct ppl_explorer *explorer, bool ends_episode, ppl_error *error);

/* Notes that a slot was left with no action: as its episode stopped, or by a jump. */
void ppl_dead_ends_leave(struct ppl_explorer *explorer, uint32_t slot, bool has_stopped);

/* Comes after is_end and the present slot, from which reading restores is_dead_end. */
void ppl_dead_ends_transfer(struct ppl_explorer *explorer, ppl_archive *archive);

#endif
