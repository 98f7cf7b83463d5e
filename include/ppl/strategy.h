/**
 * ppl/strategy.h - how the explorer chooses, and how to add a way of your own
 *
 * A strategy sees the model's view, and returns an action. List it in a registry, and the
 * explorer's setting strategy can name it. The library's own are tables of the same kind.
 *
 *     static uint32_t choose(void *self, ppl_decision *now)
 *     {
 *         for (uint32_t action = 0; action < now->view.actions; action++)
 *             now->scores[action] = ppl_view_gain_bits(&now->view, action);
 *         return ppl_pick_best(now);
 *     }
 *
 * What a strategy keeps for each state goes in slot arrays. The explorer grows and frees them, and
 * moves their items when a model renumbers its states.
 */
#ifndef PPL_STRATEGY_H
#define PPL_STRATEGY_H

#include <ppl/knowledge.h>
#include <ppl/random.h>
#include <ppl/registry.h>
#include <ppl/view.h>

/** All that a strategy may go by. */
typedef struct ppl_decision {
    const ppl_model *model;
    const bool *is_end;      /* [slots] episodes stop there: every one, or the latest few */
    const ppl_mean *endings; /* [slots][actions] for ppl_mean_ends; NULL while that is 0 for all */
    uint32_t start;     /* the slot where the latest episode began, and so where an end leads */
    ppl_random *random; /* the explorer's stream, which is saved with it */
    double *scores;     /* [actions] for the strategy to fill */
    ppl_view view;      /* of the model; it comes last, since it can grow */
} ppl_decision;

/** Declares an array with an item for each slot, which starts as zeros. A list ends with zeros. */
typedef struct ppl_slot_array {
    size_t offset; /* of its pointer, in the strategy's own data */
    size_t item_size;
    bool per_action; /* it has an item for each slot and action instead */
} ppl_slot_array;

/** A strategy. It needs its size, name and choose; the rest may be left zero. */
struct ppl_strategy_type {
    size_t size; /* sizeof(ppl_strategy_type), so that callbacks can be added */
    const char *name;
    const char *summary;
    bool is_control;              /* is shown the true world, so it needs a simulation */
    bool needs_no_states;         /* works too with a model whose view has no slots */
    size_t self_size;             /* of its own data, which starts as zeros */
    const ppl_slot_array *arrays; /* in that data; at most 16 */

    uint32_t (*choose)(void *self, ppl_decision *now);
    /* A state has been given a slot. It is called for all of them before transfer reads. */
    void (*meet)(void *self, const ppl_decision *now, uint32_t slot);
    /* The model has learned from a step, which led here. */
    void (*learn)(void *self, const ppl_decision *now, uint32_t from, uint32_t action);
    /* Slots have been renumbered, so any that self remembers is wrong. New ones have been met. */
    void (*renumber)(void *self, const ppl_decision *now);
    /* Saves or loads all that it keeps from one step to the next. */
    void (*transfer)(void *self, const ppl_decision *now, ppl_archive *archive);

    /* For memory beside the arrays: makes room for this many slots, and frees it all. */
    ppl_status (*reserve)(void *self, size_t slots, ppl_error *error);
    void (*release)(void *self);

    /* For a control: takes what it needs of the truth, and names a state to jump to. */
    ppl_status (*reveal)(void *self, ppl_body *body, ppl_error *error);
    uint32_t (*destination)(void *self, ppl_decision *now);
};

/** Returns the type at index, among registry's and then the library's, or NULL. Cost: O(types). */
PPL_API const ppl_strategy_type *ppl_registry_strategy_at(const ppl_registry *registry,
                                                          uint32_t index);

/** Returns the action with the highest score. Ties are broken at random. Cost: O(actions). */
PPL_API uint32_t ppl_pick_best(ppl_decision *now);

#endif
