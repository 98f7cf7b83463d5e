/* A frozen model, learned or true, and the forward algorithm that follows a walk with it. */
#ifndef BENCH_MAP_STUDY_FILTER_H
#define BENCH_MAP_STUDY_FILTER_H

#include "harness.h"

#include <ppl/cassandra.h>

struct walk {
    uint32_t steps;
    uint32_t *actions, *seen; /* [steps] */
};

struct score {
    double right;     /* the share of steps whose likeliest observation came true */
    double loss_bits; /* a step */
};

struct filter;

struct filter *filter_of_model(const ppl_model *model);
struct filter *filter_of_file(const char *path);

/*
 * Follows a walk from a belief that is even, scores it from step first on, and frees the filter.
 * It gives up, with a score of 0, once the share that is right must end below least_right.
 */
struct score follow_once(struct filter *filter, const struct walk *walk, uint32_t first,
                         double least_right);

/* Zeroed memory, or the end of the study. */
void *take(size_t count, size_t size);

#endif
