/* The state of the dirichlet-q agent, shared by its learning, its trace and its table of calls. */
#ifndef PPL_AGENTS_DIRICHLET_Q_SEEKER_H
#define PPL_AGENTS_DIRICHLET_Q_SEEKER_H

#include "agents/pose_index.h"
#include "base/generator.h"

#include <ppl/q_table.h>

enum { PPL_SEEKER_MOVES = 3, PPL_SEEKER_HEADINGS = 4, PPL_SEEKER_TABLED = 128 };

typedef struct ppl_seeker_config {
    ppl_q_parts weights;
    double goal_value;
    double initial_value;
    double gain;
    double variance_scale;
    double threshold_bits;
    double error_discount;
    double divisor;
    double redistribute;
} ppl_seeker_config;

/* What is known of one pose. */
typedef struct ppl_seeker_pose {
    double q[PPL_SEEKER_MOVES];
    double sigma;                      /* the scaled total variance of alpha */
    double error_bits;                 /* the discounted mean of the surprises here */
    uint32_t led_to[PPL_SEEKER_MOVES]; /* the pose that each move reached last; only a guess */
    double alpha[];                    /* [categories] */
} ppl_seeker_pose;

/* What the trace needs of the latest step, and cannot read from the poses afterwards. */
typedef struct ppl_seeker_step {
    double q_before[PPL_SEEKER_MOVES];
    double sigma;
    double q;
    ppl_q_parts parts;
    double odds; /* 1 over the chance that the reading was given */
    bool blocked;
    bool at_goal;
    bool taken; /* since the episode began */
} ppl_seeker_step;

typedef struct ppl_seeker {
    ppl_seeker_config config;
    uint32_t categories;
    size_t pose_doubles; /* the size of a pose */
    double threshold_odds;
    double per_gain;                      /* 1 / gain */
    double gain_terms[PPL_SEEKER_TABLED]; /* x ln(1 + 1/x) - 1 for whole x */

    ppl_random random;
    ppl_pose_index index;
    double *poses; /* [index.count][headings][pose_doubles] */
    size_t capacity;
    uint32_t here; /* slot x headings + heading; PPL_NONE before the first episode */
    bool blocked;
    ppl_seeker_step last;

    const char **trace_names;
} ppl_seeker;

static inline ppl_seeker_pose *ppl_seeker_pose_at(const ppl_seeker *seeker, uint32_t pose)
{
    return (ppl_seeker_pose *)(seeker->poses + pose * seeker->pose_doubles);
}

/* The moves that are valid, in the form that math/choice.h takes. */
#define PPL_SEEKER_VALID(blocked) ((const bool[PPL_SEEKER_MOVES]){!(blocked), true, true})

/* The callbacks of ppl_agent_type, from learn.c. */
ppl_status ppl_seeker_reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error);
ppl_status ppl_seeker_begin(void *self, const ppl_observation *seen, ppl_error *error);
ppl_status ppl_seeker_choose(void *self, uint32_t *action, ppl_error *error);
ppl_status ppl_seeker_observe(void *self, uint32_t action, const ppl_observation *seen,
                              ppl_error *error);
void ppl_seeker_transfer(void *self, ppl_archive *archive);

/* From trace.c. */
void ppl_seeker_trace(const void *self, double *values);

#endif
