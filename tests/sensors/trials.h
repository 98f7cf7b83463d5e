/* An explorer in one of the worlds, and the measures of what it has learned. Any failure aborts. */
#ifndef TESTS_SENSORS_TRIALS_H
#define TESTS_SENSORS_TRIALS_H

#include "worlds.h"

struct trial {
    struct world *world;
    ppl_body *body;
    ppl_agent *agent;
    uint32_t hold;      /* if not 0, random actions are taken instead, each held for this long */
    uint32_t action;    /* the latest */
    uint32_t steps;     /* so far */
    uint32_t first_top; /* the step that first reached the world's own end, or 0 */
    double reward;      /* so far */
};

struct trial start_trial(struct design design, uint64_t seed, const ppl_setting *settings);
void end_trial(struct trial *trial);

/* Tells whether it took them all: the explorer may finish first. */
bool take_steps(struct trial *trial, uint32_t steps);

/* Turns the explorer to reward for some steps. Its reward, goals and falls are counted afresh. */
void pursue_reward(struct trial *trial, uint32_t steps);

/* States to test on: evenly over all values, or from paths of random, held and swinging actions. */
enum spread { WHOLE_SPACE, ALONG_PATHS };

/* The rms error over the rms change, of the worst sensor and the mean one. The car's leaves out
 * walls. */
struct errors {
    double worst, mean;
};

struct errors held_out_errors(const struct trial *trial, enum spread spread);

/* Over Taxi's 2,400 transitions and 300 starts. */
struct taxi_score {
    double right;    /* the share */
    uint32_t missed; /* pickups and deliveries predicted wrongly */
    bool is_optimal; /* from every start; tested only if the others are met */
};

struct taxi_score score_taxi(const struct trial *trial);

/* Explores until 99% is right, none missed and the policy optimal. Returns the steps, up to most.
 */
uint32_t solve_taxi(struct trial *trial, uint32_t most);

/* Bits a step over steps 1,401 to 1,900 of random actions in arena:trap, with one setting. */
double arena_loss(const char *model, const char *name, const char *value, uint64_t seed);

#endif
