/* A model of any type, open to the library so that a step checks nothing twice. */
#ifndef PPL_MODELS_HANDLE_H
#define PPL_MODELS_HANDLE_H

#include <ppl/model_type.h>

struct ppl_model {
    ppl_model_type type;
    void *self;
    const ppl_model_type *declared; /* the caller's table, which identifies the type */
    ppl_body_info info;
    ppl_model_setup setup;
    char text[]; /* the setup's spec and prior */
};

ppl_status ppl_model_create(const ppl_model_type *type, const ppl_model_setup *setup,
                            ppl_model **model, ppl_error *error);

/* The model, or the part of it, whose states and rows stand for it. */
static inline const ppl_model *ppl_model_owner(const ppl_model *model)
{
    const ppl_model *part = NULL;
    while (!model->type.view && model->type.part && (part = model->type.part(model->self, 0)))
        model = part;
    return model;
}

/* Raises a view's growth to what it would take for any other part to become part 0. */
void ppl_model_allow_for_parts(const ppl_model *model, ppl_view *view);

static inline ppl_view ppl_blank_view(const ppl_model *owner)
{
    return (ppl_view){sizeof(ppl_view), owner, owner->info.actions, .gains.advice = PPL_NONE};
}

/* Brings up to date a view of this model. */
static inline void ppl_model_update_view(const ppl_model *model, ppl_view *view)
{
    const ppl_model *const owner = ppl_model_owner(model);
    /* Clearing all of it at every step would cost up to a tenth of one. */
    if (view->owner != owner)
        *view = ppl_blank_view(owner);
    view->believed = 0;
    view->former = NULL;
    if (owner->type.view)
        owner->type.view(owner->self, view);
    if (model->type.gain) {
        view->gains = (ppl_gains){.advice = PPL_NONE};
        model->type.gain(model->self, &view->gains);
    }
    for (; model != owner; model = model->type.part(model->self, 0))
        ppl_model_allow_for_parts(model, view);
}

static inline void ppl_model_fill_view(const ppl_model *model, ppl_view *view)
{
    *view = ppl_blank_view(model);
    ppl_model_update_view(model, view);
}

/* A real-valued sensor that the model predicts, and so cannot list its states; or NULL. */
static inline const ppl_sensor *ppl_model_real_sensor(const ppl_model *model)
{
    for (uint32_t i = 0; i < model->info.sensor_count; i++)
        if (!model->info.sensors[i].levels && ppl_model_part(model, "sensors"))
            return &model->info.sensors[i];
    return NULL;
}

/* The slot of a state that is in range. */
static inline uint32_t ppl_view_slot(const ppl_view *view, uint32_t state)
{
    if (view->owner->type.slot_of)
        return view->owner->type.slot_of(view->owner->self, state);
    return state < view->slots ? state : PPL_NONE;
}

/* Whether a model has learned rewards along with its states, so that objectives need it. */
static inline bool ppl_knows_rewards(const ppl_model *model)
{
    return model->type.reward && !__builtin_isnan(model->type.reward(model->self, 0, 0));
}

/* Whether a part has clearly more states than a leader whose states are the observations. */
static inline bool ppl_sees_deeper(const ppl_model *part, const ppl_model *leader)
{
    return !ppl_model_is_hidden(leader) &&
           ppl_model_states_seen(part) > 1.125 * ppl_model_states_seen(leader);
}

/* What is observed in a slot that is not hidden. */
ppl_observation ppl_view_observation(const ppl_view *view, uint32_t slot);

/* Saves where the body is, for a model such as the counts that leaves this to its owner. */
void ppl_model_transfer_place(ppl_model *model, ppl_archive *archive);

/* Refuses an action, or an observation, that the model's body could not have. */
ppl_status ppl_model_check_step(const ppl_model *model, uint32_t action,
                                const ppl_observation *seen, ppl_error *error);

/* Refuses a model that cannot list its states. */
ppl_status ppl_model_check_view(const ppl_model *model, ppl_error *error);

/* Refuses a body whose true outcomes are unknown, or that has other sizes than these. */
ppl_status ppl_model_check_truth(const ppl_body *body, uint32_t states, uint32_t actions,
                                 ppl_error *error);

/* Refuses a state that is not below states, or an action that the model lacks. */
ppl_status ppl_model_check_row(const ppl_model *model, uint32_t states, uint32_t state,
                               uint32_t action, ppl_error *error);

/* How many states have rows. Where states have no bound, PPL_NONE is one more outcome. */
uint32_t ppl_model_row_states(const ppl_model *model);

/* How many observations have numbers, and the number of one: PPL_NONE for a label not met. */
uint32_t ppl_model_observations(const ppl_model *model);
uint32_t ppl_model_observation(const ppl_model *model, const ppl_observation *seen);

/* The callback describe, or the same read from the view. Arguments are not checked. */
ppl_model_row ppl_model_read(const ppl_model *model, uint32_t state, uint32_t action,
                             size_t capacity, ppl_model_outcome *outcomes);

/* A row with all that it lists, in room that grows. It starts as zeros; free outcomes after. */
struct ppl_listing {
    ppl_model_row row;
    ppl_model_outcome *outcomes; /* [row.listed] */
    size_t capacity;
};

ppl_status ppl_model_list(const ppl_model *model, uint32_t state, uint32_t action,
                          struct ppl_listing *listing, ppl_error *error);

/* Makes the row that given that its outcome is one of so many states, and none yet to be met. */
void ppl_listing_close_world(struct ppl_listing *listing, uint32_t states);

#endif
