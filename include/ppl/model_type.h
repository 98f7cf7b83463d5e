/**
 * ppl/model_type.h - models of any type, your own among them
 *
 * A model follows a body step by step: it predicts the next observation, learns from it, and says
 * what each action would teach. The library's are counts, which ppl_model_new makes;
 * history[:DEPTH], the context trees of ppl/memory.h; hidden, a hidden Markov model; graph, an
 * exact map; and mixture, which weighs the last three. List your own in a registry, and the
 * explorer's setting model can name it. It is then planned on, scored, exported and saved alike.
 *
 *     const ppl_model_setup setup = {.size = sizeof setup, .info = info, .spec = "history"};
 *     ppl_model_open(&setup, &model, &error);
 *     ppl_model_begin(model, &seen, &error);
 *     ppl_model_learn(model, action, &seen, &probability, &error);
 *
 * The calls of ppl/model.h that read rows by state work on any model with a view. Where its states
 * are hidden they are its slots, and ppl_model_emission says what is observed in each. Calls that
 * make no sense for a model give PPL_E_UNSUPPORTED.
 */
#ifndef PPL_MODEL_TYPE_H
#define PPL_MODEL_TYPE_H

#include <ppl/random.h>
#include <ppl/registry.h>
#include <ppl/view.h>

/** What a model is made from. A model of parts passes it on to them, with another spec. */
typedef struct ppl_model_setup {
    size_t size;                  /* sizeof(ppl_model_setup), so that fields can be added */
    const ppl_body_info *info;    /* of the body that it is to follow */
    const char *spec;             /* NAME or NAME:ARGUMENT; NULL is counts */
    const char *prior;            /* as for ppl_model_new */
    const ppl_registry *registry; /* NULL, or one that outlives the model and its copies */
    ppl_seed seed;
    bool adapts; /* the world may change */
} ppl_model_setup;

/** What a model that plans for itself is asked for: information, reward, or readings. */
typedef struct ppl_quest {
    enum { PPL_SEEKS_GAIN, PPL_SEEKS_REWARD, PPL_SEEKS_GOAL } seeks;
    const double *goal; /* [sensors], in which NaN is any reading */
} ppl_quest;

/** The advice of a model that is at its goal. */
#define PPL_ARRIVED (PPL_NONE - 1)

/**
 * The callbacks of a model. It needs those down to predict, and one of gain, view and part; the
 * rest may be NULL. Arguments have been checked. A callback that fails leaves the model as it was.
 * Where a number stands for an observation it is the body's state, or the number of its label.
 */
struct ppl_model_type {
    size_t size; /* sizeof(ppl_model_type), so that callbacks can be added */
    const char *name;
    const char *summary;

    /* Setup outlives the model. Argument is what follows the colon in its spec, or NULL. */
    ppl_status (*create)(const ppl_model_setup *setup, const char *argument, void **self,
                         ppl_error *error);
    void (*destroy)(void *self);
    /* An episode starts, or the body was moved by something other than an action. */
    ppl_status (*begin)(void *self, const ppl_observation *seen, ppl_error *error);
    /* Learns from a step, and gives the probability that seen had beforehand. */
    ppl_status (*observe)(void *self, uint32_t action, const ppl_observation *seen,
                          double *probability, ppl_error *error);
    /* Returns the probability that observe would give, and learns nothing. */
    double (*predict)(const void *self, uint32_t action, const ppl_observation *seen);

    /* These two follow every step, so they only lend what begin and observe have worked out. */
    void (*gain)(const void *self, ppl_gains *gains);
    /*
     * Fills the fields from rows on. Believed and former start as zeros, and the others as zeros
     * or as it last gave them. Once begun, it has a slot or more.
     */
    void (*view)(const void *self, ppl_view *view);
    /*
     * Lends the models that it is made of, best first, and NULL past the last. Without a view of
     * its own, its states and rows are those of part 0, which may be another from step to step.
     */
    const ppl_model *(*part)(const void *self, uint32_t index);

    /* For hidden states: the probability of an observation on arriving in a slot. */
    double (*emission)(const void *self, uint32_t slot, uint32_t observation);
    /* Where the body has no bound: the labels of the observations met, if no part has them. */
    const ppl_labels *(*labels)(const void *self);
    /* Where states are observations and slots are numbered otherwise: both ways between them. */
    uint32_t (*state_at)(const void *self, uint32_t slot);
    uint32_t (*slot_of)(const void *self, uint32_t state);
    /*
     * Exact rows by state, for exports, scores and predictions, which otherwise read the view. Give
     * both or neither. PPL_NONE is any state not met. Outcomes is as for ppl_model_outcomes,
     * and the row needs its pig_bits only if capacity is 0.
     */
    void (*describe)(const void *self, uint32_t state, uint32_t action, ppl_model_row *row,
                     size_t capacity, ppl_model_outcome *outcomes);
    ppl_model_outcome (*find)(const void *self, uint32_t state, uint32_t action, uint32_t next);

    /* Each of these does what the call ppl_model_NAME says. A model of parts passes them on. */
    void (*latest_gain)(const void *self, double *predicted_bits,
                        double *actual_bits /* or NULL */);
    ppl_status (*reserve)(void *self, uint32_t states, uint32_t transitions, ppl_error *error);
    ppl_status (*reveal)(void *self, ppl_body *body, ppl_error *error);
    /* Saves all that changes, its view too, or loads it into a model just created alike. */
    void (*transfer)(void *self, ppl_archive *archive);

    /* Numbers that the explorer adds to its own measures: at most 16 names, and then NULL. */
    const char *const *measure_names;
    void (*measure)(const void *self, double *values);

    /* Plans without a view: returns an action, or PPL_NONE to leave that to the view's planners. */
    uint32_t (*advise)(void *self, const ppl_quest *quest);

    /* Where rewards are evidence of the state: an action's mean in a slot; NaN until one is paid.
     */
    double (*reward)(const void *self, uint32_t slot, uint32_t action);
    /* For hidden states: the share of arrivals in a slot by action, or by any if that is PPL_NONE,
     * that end the episode. */
    double (*ending)(const void *self, uint32_t slot, uint32_t action);
};

/** Returns the type at index, among registry's and then the library's, or NULL. Cost: O(types). */
PPL_API const ppl_model_type *ppl_registry_model_at(const ppl_registry *registry, uint32_t index);

/** Makes an empty model of the type that setup names, which the caller frees. Cost: O(types). */
PPL_API ppl_status ppl_model_open(const ppl_model_setup *setup, ppl_model **model,
                                  ppl_error *error);

/** Returns the type that the model was made with. Cost: O(1). */
PPL_API const ppl_model_type *ppl_model_type_of(const ppl_model *model);

/** Returns the model, or the first of its parts, whose type has this name; or NULL. Cost: O(parts).
 */
PPL_API const ppl_model *ppl_model_part(const ppl_model *model, const char *name);

/**
 * Returns what the model has learned of each observation and action, whichever part leads: its
 * counts, or the model itself if it has none. Cost: O(parts).
 */
PPL_API const ppl_model *ppl_model_observed_part(const ppl_model *model);

/**
 * Returns the model, or the best of its parts, whose states are hidden; or NULL. A step may make
 * another part the best. Cost: O(parts).
 */
PPL_API const ppl_model *ppl_model_hidden_part(const ppl_model *model);

/**
 * Starts an episode from what the body reported. The counts alone do not save where they are, so
 * begin them again after loading or copying. Cost: the model's.
 */
PPL_API ppl_status ppl_model_begin(ppl_model *model, const ppl_observation *seen, ppl_error *error);

/**
 * Learns what followed an action, and moves on. Gives the probability that it had beforehand,
 * unless that pointer is NULL. Cost: the model's.
 */
PPL_API ppl_status ppl_model_learn(ppl_model *model, uint32_t action, const ppl_observation *seen,
                                   double *probability, ppl_error *error);

/** Gives the probability that action leads from here to seen. Cost: the model's. */
PPL_API ppl_status ppl_model_predict(const ppl_model *model, uint32_t action,
                                     const ppl_observation *seen, double *probability,
                                     ppl_error *error);

/** Tells whether the model's states are its own, and not the body's observations. Cost: O(1). */
PPL_API bool ppl_model_is_hidden(const ppl_model *model);

/**
 * Returns the probability of an observation on arriving in a state: 1 or 0, unless states are
 * hidden. It is 0 if either is out of range. Cost: the model's.
 */
PPL_API double ppl_model_emission(const ppl_model *model, uint32_t state, uint32_t observation);

/** Returns a state's likeliest observation. Cost: O(1), or O(observations) if it is hidden. */
PPL_API uint32_t ppl_model_shows(const ppl_model *model, uint32_t state);

#endif
