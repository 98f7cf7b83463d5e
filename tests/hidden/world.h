/* A small noisy room whose cells look alike, and models to follow it. */
#ifndef TESTS_HIDDEN_WORLD_H
#define TESTS_HIDDEN_WORLD_H

#include "base/generator.h"
#include "support/saving.h"
#include "support/testing.h"

enum { WIDTH = 4, HEIGHT = 3, CELLS = WIDTH * HEIGHT, COLOURS = 3, MOVES = 4 };

struct room {
    ppl_random random;
    double noise; /* of staying put, and of a colour drawn at random */
    uint32_t colour[CELLS];
    uint32_t cell;
    double belief[CELLS]; /* of one who knows all this but the cell */
    double true_bits;     /* that one's summed loss */
};

struct room room_of(uint64_t seed, double noise);

/* Takes a random action, and returns it. The colour seen is given by number and by label. */
uint32_t room_step(struct room *room, ppl_observation *seen);

/* Observations is 0 for labels. */
ppl_model *model_of(const char *spec, uint32_t observations, uint32_t actions);

/* A model of the room, which has begun. */
ppl_model *room_model(const char *spec, uint32_t observations);

/* Returns the model's mean loss in bits, and leaves the true filter's in true_bits. */
double follow(ppl_model *model, struct room *room, uint32_t steps);

#endif
