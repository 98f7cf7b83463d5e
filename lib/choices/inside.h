/*
 * The inside of the choice model. Each file calls only those above it:
 *
 *     prospects   the discounted gain and reward that follow an option
 *     terms       the terms that come from the subject's explorer
 *     moves       options for a log that has no actions
 *     places      the terms that depend on where an option leads
 *     habit       how often such options were taken, by others and by the subject before
 *     logit       fitting one account
 *     compare     fitting them all, and the verdict
 *     choices     the handle
 */
#ifndef PPL_CHOICES_INSIDE_H
#define PPL_CHOICES_INSIDE_H

#include "base/grow.h"

#include <ppl/choices.h>
#include <ppl/view.h>

/* The contexts in which options are counted. Each is finer than the one that it backs off to. */
enum ppl_habit_context {
    PPL_AFTER_ACTION, /* the last action, wherever it was taken */
    PPL_AFTER_TURN,   /* the kind of the last step */
    PPL_AFTER_TURNS,  /* the kinds of the last three, and the distance from the start */
    PPL_AFTER_STATE,  /* the last state, and then the last two, three and four */
    PPL_HABIT_CONTEXTS = PPL_AFTER_STATE + 4,
    PPL_OWN_CONTEXTS = PPL_AFTER_STATE + 2 /* one subject has too few steps for the rest */
};

enum ppl_term_number {
    PPL_TERM_BACK,
    PPL_TERM_STAY,
    PPL_TERM_REPEAT,
    PPL_TERM_AGAIN,
    PPL_TERM_CLOSED,
    PPL_TERM_UNPROVEN, /* this and the next three make up for what the record cannot show */
    PPL_TERM_SELDOM_BACK,
    PPL_TERM_SELDOM_INWARD,
    PPL_TERM_EARLY_INWARD,
    PPL_TERM_OTHERS,
    PPL_TERM_OWN = PPL_TERM_OTHERS + PPL_HABIT_CONTEXTS,
    PPL_TERM_OWN_SLOW = PPL_TERM_OWN + PPL_OWN_CONTEXTS,
    PPL_TERM_NOVELTY, /* the first motive */
    PPL_TERM_RECENCY,
    PPL_TERM_SURPRISE,
    PPL_TERM_PIG,
    PPL_TERM_PLANNED_PIG,
    PPL_TERM_REWARD,
    PPL_TERM_USER,
    PPL_MOST_TERMS = PPL_TERM_USER + PPL_MAX_USER_TERMS
};

enum { PPL_MOST_MOVES = 64, PPL_MOST_FOLDS = 32 };

/* A set of terms, a bit for each. */
typedef uint64_t ppl_term_set;
_Static_assert(PPL_MOST_TERMS <= 64, "a bit for each term");

enum ppl_turn { PPL_TURN_OUTWARD, PPL_TURN_INWARD, PPL_TURN_BACK, PPL_TURN_STAY, PPL_TURN_KINDS };

struct ppl_kept_option {
    uint32_t name; /* among the actions, or for a move among the states */
    enum ppl_turn turn;
    float terms[PPL_MOST_TERMS];
};

struct ppl_kept_choice {
    uint32_t subject, step, state;
    uint32_t first, count, chosen; /* options; the last counts from the first */
    uint32_t fold;
    bool is_well_known; /* the group met its state often enough to have shown every option */
    bool is_early;      /* not so without the later steps of this subject */
    uint64_t contexts[PPL_HABIT_CONTEXTS]; /* hashes */
};

/* Steps are kept for the end of the record, when it is known where all options lead. */
struct ppl_kept_step {
    uint32_t subject, from, option, to;
    uint32_t choice; /* or PPL_NONE */
    bool begins;     /* an episode */
    double reward;
};

enum ppl_prospect { PPL_PROSPECT_GAIN, PPL_PROSPECT_REWARD, PPL_PROSPECTS };

/* What the subject has met in one slot of its model. */
struct ppl_haunt {
    uint32_t last_action; /* plus 1, or 0 */
    uint32_t closed;      /* how many of the last actions are no options here */
    double values[PPL_PROSPECTS];
};

struct ppl_attempts {
    uint32_t count;
    double mean_surprise_bits, mean_reward;
};

/* The present subject. */
struct ppl_subject {
    uint32_t number, actions;
    uint64_t steps, most_steps;
    struct ppl_haunt *haunts;      /* [slots] */
    struct ppl_attempts *attempts; /* [slots][actions] */
    size_t slots;
    uint32_t start, cursor; /* slots; the cursor is the last backed up */
    bool is_rewarded;
    double mean_values[PPL_PROSPECTS];
    void *selves[PPL_MAX_USER_TERMS];
};

struct ppl_choices {
    const ppl_registry *registry;
    ppl_choice_term user_terms[PPL_MAX_USER_TERMS];
    uint32_t term_count;
    ppl_labels *subjects, *states, *actions;
    uint32_t action_names[PPL_MAX_ACTIONS]; /* of the present subject's, among actions */
    struct ppl_subject subject;

    bool has_moves;
    ppl_setting *settings; /* of the explorers, if it has */

    struct ppl_kept_step *steps;
    size_t step_count, step_capacity;
    struct ppl_kept_choice *kept;
    size_t count, capacity;
    struct ppl_kept_option *options;
    size_t option_count, option_capacity;

    /* From fitting. */
    bool is_closed;
    uint32_t folds;
    double scales[PPL_MOST_TERMS]; /* each term's spread within a choice; 0 if it has none */
    double held_out[PPL_MOST_FOLDS][PPL_MOST_TERMS]; /* the best account's weights */
    ppl_choice_fit fit;
    ppl_term_fit terms[PPL_MOST_TERMS];
    ppl_weight *weights; /* [terms][subjects] */
    char verdict[1024];
};

/* prospects.c */
void ppl_prospects_update(struct ppl_subject *subject, const ppl_view *view);
/* The discounted value of where an action leads from a slot. */
double ppl_prospect_after(const struct ppl_subject *subject, const ppl_view *view, uint32_t slot,
                          uint32_t action, enum ppl_prospect prospect);

/* terms.c */
const char *ppl_term_name(const ppl_choices *choices, uint32_t term);
bool ppl_term_is_habit(const ppl_choices *choices, uint32_t term);
void ppl_subject_release(struct ppl_subject *subject);
ppl_status ppl_subject_start(ppl_choices *choices, uint32_t number, uint32_t actions,
                             uint64_t most_steps, ppl_error *error);

/* A step with its options, which are the explorer's first actions. */
struct ppl_offer {
    struct ppl_kept_step *step;
    uint32_t count, chosen;
    const uint32_t *names; /* [count] */
    const ppl_observation *after;
};

/* Keeps the options with their terms as the step's choice, and teaches the explorer the step. */
ppl_status ppl_subject_step(ppl_choices *choices, ppl_agent *agent, const struct ppl_offer *offer,
                            ppl_error *error);

/* moves.c: turns the kept moves into choices. */
ppl_status ppl_moves_offer(ppl_choices *choices, ppl_error *error);

/* places.c: fills those terms, and the contexts of habit. */
ppl_status ppl_places_describe(ppl_choices *choices, ppl_error *error);

/* habit.c: fills the terms that are frequencies. */
ppl_status ppl_habit_count(ppl_choices *choices, ppl_error *error);

/* logit.c */
struct ppl_account {
    ppl_term_set terms;
    double weights[PPL_MOST_TERMS]; /* 0 for those not in it */
    double errors[PPL_MOST_TERMS];  /* standard errors, if the choices are independent */
    double nats;                    /* of the choices fitted, with the penalty on the weights */

    /* From holding out. */
    double bits;
    double held_out[PPL_MOST_FOLDS][PPL_MOST_TERMS]; /* the weights without each fold */
};

/* Gives each option of a choice its probability, and returns -log of the chosen one's. */
double ppl_logit_predict(const ppl_choices *choices, const struct ppl_kept_choice *choice,
                         const double *weights, double *probabilities);
/* Fits the account's terms to all choices, from the weights that it has, and scores it held out. */
ppl_status ppl_logit_fit(const ppl_choices *choices, struct ppl_account *account, ppl_error *error);
/* Refits it to the choices from first to end. Those of habit are drawn to the weights it has. */
void ppl_logit_refit(const ppl_choices *choices, size_t first, size_t end,
                     struct ppl_account *account);

/* compare.c */
ppl_status ppl_accounts_compare(ppl_choices *choices, ppl_error *error);

#endif
