/* Bodies with sensors, most from their published equations, with Gymnasium's constants. */
#ifndef TESTS_SENSORS_WORLDS_H
#define TESTS_SENSORS_WORLDS_H

#include <ppl/ppl.h>

enum kind { CAR, PENDULUM, ACROBOT, TAXI, CHAIN, CLIFF, POND, LEDGE };

struct design {
    enum kind kind;
    uint32_t links;        /* of a chain of pendulums, each with two sensors */
    uint32_t noisy;        /* further sensors of pure noise */
    uint32_t noise_levels; /* theirs; 0 if they are real */
    double unit, offset;   /* of the first sensor, if unit is not 0 */
    double wobble;         /* the sd of a walker's stride, as a part of it */
    double missing;        /* the chance of each reading */
    double glitches;       /* the chance that the first sensor jumps for one reading */
    double spikes, spike;  /* the chance that each reading is replaced, and by what */
};

struct world {
    struct design design;
    uint32_t own; /* sensors that are not noise */
    double state[PPL_MAX_SENSORS];
    double values[PPL_MAX_SENSORS];
    uint32_t steps, goals; /* of this episode; and episodes that ended before their limit */
    uint32_t falls;        /* those of them that ended in a pit */
    ppl_random *random;
};

/* The body owns the world. */
ppl_body *open_world(struct design design, ppl_seed seed, struct world **world);

/* Moves the state, and tells whether that ends the episode. */
bool world_step(struct world *world, uint32_t action, double *reward);

/* Fills values from the state, with no missing readings or glitches. */
void world_read(struct world *world);

/* Where Taxi's four stands are: the row, then the column. */
extern const double TAXI_STANDS[4][2];

#endif
