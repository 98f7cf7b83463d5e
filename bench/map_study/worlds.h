/* Worlds that are written as files, so that their truth can be read too. */
#ifndef BENCH_MAP_STUDY_WORLDS_H
#define BENCH_MAP_STUDY_WORLDS_H

#include "harness.h"

/* Writes the world that seed draws, and returns its path, which is valid as long as named()'s. */
typedef const char *world_fn(ppl_seed seed);

/* 50 states in 4 colours, whose 4 actions lead anywhere. */
world_fn random_graph;

/* As room --slip 0.05 --noise 0.05. */
world_fn noisy_room;

#endif
