/* When the first stage ends, and what is done in the second. */
#ifndef PPL_EXPLORER_STAGE_H
#define PPL_EXPLORER_STAGE_H

#include "planning/frontier.h"
#include "planning/venture.h"

#include <ppl/explorer.h>

/* The values of the setting "then", in its order, and one more for a user's objective. */
enum ppl_then {
    PPL_THEN_STOP,
    PPL_THEN_REWARD,
    PPL_THEN_STATE,
    PPL_THEN_PREDICTABLE,
    PPL_THEN_USER
};

/* The stage's settings. One that was not given is PPL_NONE, negative or NULL. */
struct ppl_stage_settings {
    uint32_t then;
    double threshold_bits;
    const char *goal;
};

struct ppl_stage {
    uint32_t then; /* PPL_NONE if exploring never ends */
    double threshold_bits;
    ppl_observation goal;
    bool has_quest; /* the model plans for the objective itself */
    double goal_values[PPL_MAX_SENSORS];
    ppl_objective objective;
    void *user;
    const ppl_model *observed; /* all that the objective sees, whichever part leads */
    uint32_t left;             /* its state before the latest step, if the objective observes */

    /* Gain is judged over windows of steps, so that a journey between finds does not end it. */
    double earlier_bits; /* of all past windows */
    double window_bits;
    uint32_t window_steps;
    uint64_t steps_before; /* 0 during the first stage */
    ppl_bfs search;        /* for an untried action, which puts the second stage off */

    struct ppl_pursuit pursuit;
    struct ppl_venture venture;
    double usual_reward; /* of late */
    uint32_t waited;     /* steps since a better one, or since setting out for the goal */
    uint32_t spell;      /* steps left of following the plan, or else of the whim */
    uint32_t whim;       /* one more than an action that is being repeated, or 0 */
    uint32_t solved_for; /* the value of then */
    uint64_t episode_steps, longest_episode;
    bool has_arrived;
    bool tracks_rewards;      /* if the body has any */
    bool has_endings;         /* some action is known to end episodes in a state that is no end */
    struct ppl_mean *rewards; /* [slots][actions] */
};

static inline const ppl_mean *ppl_stage_endings(const struct ppl_stage *stage)
{
    return stage->has_endings ? stage->rewards : NULL;
}

/* A window is as many steps as there are states met, and at least this many. */
enum { PPL_STAGE_WINDOW = 100 };

/* Fills a stage of zeros from its settings, or refuses them. The goal must outlive it. */
ppl_status ppl_stage_start(struct ppl_stage *stage, const struct ppl_stage_settings *settings,
                           const ppl_body_info *info, ppl_error *error);

/* Leaves the objective to a model that plans for itself, if the goal can be read as values. */
ppl_status ppl_stage_find_quest(struct ppl_stage *stage, const ppl_model *model, ppl_error *error);

void ppl_stage_close_window(struct ppl_stage *stage, const ppl_decision *now, uint64_t steps);

/* Adds the predicted gain of the latest of steps. */
static inline void ppl_stage_add_gain(struct ppl_stage *stage, const ppl_decision *now, double bits,
                                      uint64_t steps)
{
    const uint32_t slots = now->view.slots;
    stage->window_bits += bits;
    if (++stage->window_steps >= (slots > PPL_STAGE_WINDOW ? slots : PPL_STAGE_WINDOW))
        ppl_stage_close_window(stage, now, steps);
}

/* The present state, as the objective numbers states. */
uint32_t ppl_stage_state(const struct ppl_stage *stage);

/* Tells the objective of a step that led here. From is PPL_NONE if that slot is gone. */
void ppl_stage_learn(struct ppl_stage *stage, const ppl_decision *now, uint32_t from,
                     uint32_t action, const ppl_observation *seen);

/* Chooses for the objective. If that has no way forward yet, exploring goes on instead. */
ppl_status ppl_stage_choose(struct ppl_stage *stage, ppl_decision *now, uint64_t steps,
                            uint32_t *action, bool *keeps_exploring, ppl_error *error);

void ppl_stage_transfer(struct ppl_stage *stage, const ppl_view *view, ppl_archive *archive);

#endif
