/* What each action does to each output: all the predictors, and the steps that they learn from. */
#ifndef PPL_SENSORS_DYNAMICS_H
#define PPL_SENSORS_DYNAMICS_H

#include "models/sensors/novelty.h"
#include "models/sensors/pool_fit.h"
#include "models/sensors/tree_fit.h"

#include <ppl/model_type.h>

#define PPL_MOST_DOUBT 0.7

/* Purposes of random streams. */
enum { PPL_RANDOM_SENSORS = PPL_RANDOM_USER - 8, PPL_RANDOM_PLANS };

struct ppl_output {
    struct ppl_model_tree *tree; /* if it is real */
    struct ppl_pool *pools;      /* [actions] if it is discrete */
    bool has_read, is_guess;     /* ever; and whether its present value stands in for a reading */
    /* Of late: how far a reading lay from a draw of its predictor, and from an earlier reading. */
    double error, spread;
    /* Of late: the errors of a real one's tree alone, and of that with the nearby steps. */
    double tree_error, joint_error;
    bool has_scale, was_glitch;  /* to tell glitches by; and whether its latest reading was one */
    double glitch, glitch_share; /* that reading; and their share of late */
};

struct ppl_dynamics {
    struct ppl_steps steps;
    struct ppl_output outputs[PPL_MOST_OUTPUTS];
    struct ppl_novelty novelty;
    uint64_t all, discrete, noise; /* masks of sensors; noise is what nothing predicts */
    bool adapts;
    ppl_random random;
    union {
        struct ppl_pool_room pool;
        struct ppl_tree_room tree;
    } * room;

    uint64_t doubtful; /* the mask of sensors whose present value is a guess, or has just jumped */
    double doubt;      /* of late, the share of steps that had any */
    double here[PPL_MOST_COLUMNS];    /* the start of the next step */
    double foreseen[PPL_MAX_SENSORS]; /* the readings expected of the latest step; not saved */
    uint32_t episodes, episode_steps, longest_episode;
};

static inline bool ppl_is_noise(const struct ppl_dynamics *dynamics, uint32_t output)
{
    return output < dynamics->steps.sensors && dynamics->noise >> output & 1;
}

/* The mask of the sensors that are not noise. */
static inline uint64_t ppl_telling(const struct ppl_dynamics *dynamics)
{
    return dynamics->all & ~dynamics->noise;
}

/* Whether the present readings are trusted. Doubtful ones are, once nearly all steps have some. */
static inline bool ppl_readings_are_sound(const struct ppl_dynamics *dynamics)
{
    return !(dynamics->doubtful & ~dynamics->noise) || dynamics->doubt > PPL_MOST_DOUBT;
}

/* Of an imagined row. */
static inline bool ppl_row_ends(const struct ppl_steps *steps, const double *row)
{
    return row[ppl_field_of(steps->sensors, PPL_NEXT)] != 0;
}

static inline double ppl_row_reward(const struct ppl_steps *steps, const double *row)
{
    return steps->outputs > steps->sensors + 1 ? row[ppl_field_of(steps->sensors + 1, PPL_NEXT)]
                                               : 0;
}

/* Fills zeros. It needs releasing even if this fails. */
ppl_status ppl_dynamics_start(struct ppl_dynamics *dynamics, const ppl_model_setup *setup,
                              bool recalls, ppl_error *error);
void ppl_dynamics_release(struct ppl_dynamics *dynamics);

/* Takes all the memory that learning from an action can need. */
ppl_status ppl_dynamics_reserve(struct ppl_dynamics *dynamics, uint32_t action, ppl_error *error);

/* The same for all the steps that it will ever learn from. */
ppl_status ppl_dynamics_reserve_all(struct ppl_dynamics *dynamics, ppl_error *error);

/* Notes which of the readings that here was set from are missing. */
void ppl_dynamics_note_readings(struct ppl_dynamics *dynamics, const double *values);

/* These follow any change to the steps but adding one, and any change to the noise. */
void ppl_dynamics_recount(struct ppl_dynamics *dynamics);
void ppl_dynamics_recount_novelty(struct ppl_dynamics *dynamics);

void ppl_dynamics_transfer(struct ppl_dynamics *dynamics, ppl_archive *archive);

#endif
