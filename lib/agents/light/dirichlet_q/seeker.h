/* The state of the dirichlet-q agent. */
#ifndef PPL_AGENTS_LIGHT_DIRICHLET_Q_SEEKER_H
#define PPL_AGENTS_LIGHT_DIRICHLET_Q_SEEKER_H

#include "base/generator.h"
#include "base/index.h"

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
    double odds; /* 1 over the probability that the reading was given */
    bool blocked;
    bool at_goal;
    bool taken; /* since the episode began */
} ppl_seeker_step;

typedef struct ppl_seeker {
    ppl_seeker_config config;
    uint32_t categories;
    double threshold_odds;                /* 2 to the power of the threshold */
    double gain_terms[PPL_SEEKER_TABLED]; /* ppl_reverse_gain_term of each */
    const char **trace_names;
    ppl_random random;

    /* Cells are numbered as they are met, and a pose is its cell x headings + its heading. */
    uint32_t cell_count;
    ppl_pose *cells; /* [cell_count], facing north */
    ppl_index index; /* of cells */
    char *poses;     /* [cell_count][headings] of pose_size bytes */
    size_t pose_size, cells_capacity, poses_capacity;

    uint32_t here; /* PPL_NONE before the first episode */
    bool blocked;  /* the obstacle sensor reports at every step, so this stands for a map */
    ppl_seeker_step last;
} ppl_seeker;

static inline ppl_seeker_pose *ppl_seeker_pose_at(const ppl_seeker *seeker, uint32_t pose)
{
    return (ppl_seeker_pose *)(seeker->poses + pose * seeker->pose_size);
}

/* poses.c: the first gives the number of a pose, and adds its cell if that is new. */
ppl_status ppl_seeker_number(ppl_seeker *seeker, ppl_pose pose, uint32_t *number, ppl_error *error);
ppl_status ppl_seeker_reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error);
void ppl_seeker_transfer(void *self, ppl_archive *archive);

/* learn.c */
ppl_status ppl_seeker_begin(void *self, const ppl_observation *seen, ppl_error *error);
ppl_status ppl_seeker_choose(void *self, uint32_t *action, ppl_error *error);
ppl_status ppl_seeker_observe(void *self, uint32_t action, const ppl_observation *seen,
                              ppl_error *error);
void ppl_seeker_trace(const void *self, double *values);

#endif
