/**
 * ppl/choices.h - what recorded subjects seek, by fitting and comparing accounts of their choices
 *
 * An account gives each option of a step a probability in proportion to exp(sum of weight x term).
 * Habit is one account; the others add motives to it: novelty, recency, surprise, pig,
 * planned_pig, reward, and any that a registry lists. Each is scored on choices that it was not
 * fitted to.
 *
 *     ppl_choices_new(NULL, &choices, &error);
 *     ppl_choices_begin(choices, "mouse 1", agent, NULL, 50000, &error);
 *     ppl_choices_observe(choices, agent, &step, &error);
 *     ppl_choices_fit(choices, &fit, &error);
 *     puts(fit->verdict);
 *
 * For a file, ppl_replay_note_choices makes the second and third calls.
 */
#ifndef PPL_CHOICES_H
#define PPL_CHOICES_H

#include <ppl/agent.h>
#include <ppl/model.h>
#include <ppl/registry.h>

/** The most terms that a registry may add. */
#define PPL_MAX_USER_TERMS 8

/** One option of a step, as the subject knew it before choosing. */
typedef struct ppl_option {
    const char *subject;
    uint64_t step; /* the subject's, from 1 */
    const char *state;
    const char *name;       /* of the action; for a move, of the state that it leads to */
    const ppl_model *model; /* what the subject has learned so far */
    uint32_t action;        /* in that model */
} ppl_option;

/** A term of your own, to list in a registry. It needs its size, name and value. */
struct ppl_choice_term {
    size_t size; /* sizeof(ppl_choice_term), so that callbacks can be added */
    const char *name;
    bool is_habit;    /* it is in every account, and is not tested as a motive */
    size_t self_size; /* of its own data, which starts as zeros for each subject */

    /* A finite number. Only its differences between the options of a step matter. */
    double (*value)(const void *self, const ppl_option *option);
    /* Is told of every option taken, once the model has learned from it. */
    void (*learn)(void *self, const ppl_option *taken, const char *next);
};

/** A recorded step. States go by name, so that subjects need not number them alike. */
typedef struct ppl_recorded_step {
    const char *state, *next;
    uint32_t action;
    const ppl_observation *after;
} ppl_recorded_step;

/** A weight in log odds for each unit of its term, and its 95% interval. NaN if unknown. */
typedef struct ppl_weight {
    double value, low, high;
} ppl_weight;

/** What the choices say of one term. */
typedef struct ppl_term_fit {
    const char *name;
    bool is_habit;
    bool is_sought;
    bool is_in_best;              /* of the accounts */
    const char *rival_of;         /* a sought motive that it cannot be told from, or NULL */
    double bits;                  /* held out, of habit with this term */
    ppl_weight weight;            /* the group's, beside habit and whatever is sought */
    const ppl_weight *by_subject; /* [subject_count] */
} ppl_term_fit;

/** The comparison. Bits are means over the choices, and NaN if there are none. */
typedef struct ppl_choice_fit {
    uint64_t choices;        /* steps that had several options */
    uint64_t options;        /* of all those */
    uint64_t steps_left_out; /* past a subject's limit, or from a state of too many moves */
    uint32_t subject_count;
    const ppl_labels *subjects;
    uint32_t term_count; /* those that ever differ between options */
    const ppl_term_fit *terms;
    double even_bits, habit_bits, choice_bits; /* of equal odds, habit, and the best account */
    bool has_too_little;                       /* data for any verdict */
    const char *verdict;                       /* in words */
} ppl_choice_fit;

/** An option with all that was fitted to it. */
typedef struct ppl_fitted_option {
    ppl_option option; /* without its model */
    bool is_chosen;
    double probability;  /* held out, under the best account */
    const double *terms; /* [term_count] */
} ppl_fitted_option;

typedef struct ppl_choices ppl_choices;

/**
 * Makes an empty record of a group's choices, which the caller frees. The registry may be NULL.
 * Cost: O(terms).
 */
PPL_API ppl_status ppl_choices_new(const ppl_registry *registry, ppl_choices **choices,
                                   ppl_error *error);

/** Frees a record, with its fit. Cost: O(1). */
PPL_API void ppl_choices_free(ppl_choices *choices);

/**
 * Starts a subject, whose steps will teach an explorer of its own. Actions names that explorer's
 * actions, or is empty if they go by number. With NULL there are no actions: the options in a
 * state are then the moves that any subject makes from it, if there are at most 64. Only the first
 * most_steps are kept, in about 160 bytes for each option. Cost: O(actions).
 */
PPL_API ppl_status ppl_choices_begin(ppl_choices *choices, const char *subject,
                                     const ppl_agent *agent, const ppl_labels *actions,
                                     uint64_t most_steps, ppl_error *error);

/**
 * Does ppl_agent_observe for the present subject's explorer, and keeps the step. After a failure
 * neither has it. Cost: O(actions x terms), and at most 256 Bellman backups.
 */
PPL_API ppl_status ppl_choices_observe(ppl_choices *choices, ppl_agent *agent,
                                       const ppl_recorded_step *step, ppl_error *error);

/**
 * Fits and compares the accounts, and lends the result for the record's life. No more can be added
 * afterwards. Cost: O(options x terms^2) for each account.
 */
PPL_API ppl_status ppl_choices_fit(ppl_choices *choices, const ppl_choice_fit **fit,
                                   ppl_error *error);

/** Calls visit for each option of a fitted record, in order. Cost: O(options x terms). */
PPL_API void ppl_choices_visit(const ppl_choices *choices,
                               void (*visit)(void *user, const ppl_fitted_option *option),
                               void *user);

#endif
