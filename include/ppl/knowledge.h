/**
 * ppl/knowledge.h - all that a learner knows of its world: naming it, predicting and exporting
 *
 * Beside its model, an explorer knows what each action paid, and where episodes start and end.
 * These calls work on any model with a view, and change nothing. ppl/policy.h plans on the same.
 *
 *     ppl_knowledge known = {.size = sizeof known};
 *     ppl_agent_knowledge(agent, &known, &error);
 *     ppl_knowledge_find(&known, "3,4", &from, &error);
 *     ppl_knowledge_predict(&known, from, length, actions, outcomes, &count, &error);
 *
 * For a model of your own, set size and model, and leave the rest zero.
 */
#ifndef PPL_KNOWLEDGE_H
#define PPL_KNOWLEDGE_H

#include <ppl/model.h>

/** Room for the name of any state. */
#define PPL_NAME_SIZE (PPL_MAX_LABEL + 16)

/** The mean of the rewards that one action has given in one state. */
typedef struct ppl_mean {
    double value;
    uint64_t count;
    uint32_t live;    /* tries that led to a state that is no end */
    uint32_t endings; /* those of them that ended the episode anyway, as sticking does at cards */
} ppl_mean;

/** The share of live tries that end the episode. One alone may have been a time limit's doing. */
static inline double ppl_mean_ends(const ppl_mean *mean)
{
    return mean->endings > 1 ? (double)mean->endings / mean->live : 0;
}

/** A model and what goes with it, all borrowed. Any but the model may be NULL. */
typedef struct ppl_knowledge {
    size_t size; /* sizeof(ppl_knowledge), so that fields can be added */
    const ppl_model *model;
    ppl_body *names;         /* only asked what its states and actions are called */
    const bool *is_end;      /* [slots] every arrival there has ended an episode */
    const double *starts;    /* [slots] episodes begun there */
    const ppl_mean *rewards; /* [slots][actions] */
} ppl_knowledge;

/** Holds the arrays of a ppl_knowledge that had to be worked out. */
typedef struct ppl_ledger ppl_ledger;

/** Frees a ledger. Cost: O(1). */
PPL_API void ppl_ledger_free(ppl_ledger *ledger);

/** A state of a model; or, where states are hidden, wherever an observation is made. */
typedef struct ppl_where {
    uint32_t number;
    bool is_observation;
} ppl_where;

/**
 * Reads a state's name, label or number. A hidden state is written as 1,0#3 or #3, and anything
 * else is then an observation. One that was never met is refused. Cost: O(states).
 */
PPL_API ppl_status ppl_knowledge_find(const ppl_knowledge *known, const char *text,
                                      ppl_where *where, ppl_error *error);

/**
 * Writes the text that ppl_knowledge_find reads, and returns it. A hidden state goes by its
 * likeliest observation and its own number. Cost: O(1), or O(observations) if it is hidden.
 */
PPL_API const char *ppl_knowledge_name(const ppl_knowledge *known, ppl_where where,
                                       char text[PPL_NAME_SIZE]);

/**
 * Gives the probability of being in each slot. The hidden states that show an observation are
 * weighed by how often they were left. Cost: O(slots x actions).
 */
PPL_API ppl_status ppl_knowledge_believe(const ppl_knowledge *known, ppl_where where,
                                         double *probabilities, ppl_error *error);

/** Returns the most outcomes that ppl_knowledge_predict can give. Cost: O(1). */
PPL_API uint32_t ppl_knowledge_outcomes(const ppl_knowledge *known);

/**
 * Gives what may be observed after a sequence of actions, likeliest first, and their number in
 * count. Nothing follows the end of the episode. What their probabilities lack of 1 is that
 * of states never met. Cost: O(length x (states + transitions seen)), and a sort.
 */
PPL_API ppl_status ppl_knowledge_predict(const ppl_knowledge *known, ppl_where from, size_t length,
                                         const uint32_t *actions, ppl_model_outcome *outcomes,
                                         uint32_t *count, ppl_error *error);

/**
 * As ppl_model_export, with the rewards, starts and names; a state that ends episodes absorbs, and
 * one more is added for the episodes that end in other states. It is a POMDP if states are hidden,
 * or if as_pomdp, when each state is observed as itself. Names that some solver would refuse go in
 * comments. Cost: O(what was seen + names).
 */
PPL_API ppl_status ppl_knowledge_export(const ppl_knowledge *known, bool as_pomdp, FILE *file,
                                        ppl_error *error);

/**
 * As ppl_knowledge_export, for any part of the model. If another part leads, each state gets the
 * starts, end and any rewards that it lacks from the observation that it shows. Cost: as that.
 */
PPL_API ppl_status ppl_knowledge_export_part(const ppl_knowledge *known, const ppl_model *part,
                                             bool as_pomdp, FILE *file, ppl_error *error);

#endif
