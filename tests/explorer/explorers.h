/* What the tests of the explorer share. */
#ifndef TESTS_EXPLORERS_H
#define TESTS_EXPLORERS_H

#include "support/testing.h"

/* A list of settings, as in SETTINGS({"prior", "crp:0.25"}). */
#define SETTINGS(...) ((const ppl_setting[]){__VA_ARGS__, {NULL, NULL}})

enum { PROBABILITY, PREDICTED_BITS, ACTUAL_BITS, STAGE, TRACED };

struct trip {
    ppl_body *body;
    ppl_agent *agent;
};

/*
 * The spec "ring" is a body of the tests' own, with no bound on its states: RING_ROOMS rooms
 * labelled "room 0" and so on, and the actions back and on. Entering the last is rewarded.
 *
 * So is "ledge", which has episodes: from state 0 the actions back and on lead along a line, whose
 * last state is rewarded and ends the episode. The third action falls into the pit, another end.
 *
 * On "ladder" the actions are down, up and leap, which gains two rungs but ends the episode there.
 * An episode is truncated after LADDER_STEPS, far below the top.
 */
enum { RING_ROOMS = 12, LEDGE_GOAL = 8, LEDGE_PIT, LEDGE_STATES, LADDER_STEPS = 12 };
ppl_body *open_world(const char *spec, const ppl_setting *settings, uint64_t run);

/* Makes an explorer for a body, which the trip then owns. */
struct trip set_out_in(ppl_body *body, const ppl_setting *settings, uint64_t run);
struct trip set_out(const char *spec, const ppl_setting *settings, uint64_t run);
void end_trip(struct trip trip);

/* Takes steps, or fewer if the agent finishes. */
void travel(struct trip trip, uint64_t steps);

uint64_t steps_taken(struct trip trip);
uint32_t states_seen(struct trip trip);
double missing_bits(struct trip trip);

/* The missing information after some steps, over runs in new worlds. */
ppl_tally study(const char *spec, const char *prior, const char *strategy, uint64_t steps,
                uint64_t runs);

#endif
