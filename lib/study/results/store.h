/* What the runs of a study measured, kept run by run so that means are added in a fixed order. */
#ifndef PPL_STUDY_RESULTS_STORE_H
#define PPL_STUDY_RESULTS_STORE_H

#include "base/check.h"

#include <jansson.h>
#include <ppl/results.h>

/* Half a gigabyte for one measure. Larger studies are run as shards. */
#define PPL_MOST_VALUES 67108864

struct ppl_measure {
    char *name;
    bool is_list;
    size_t width;   /* 1 unless it is a list */
    double *values; /* [runs][width]; NaN where unknown */
};

struct ppl_variant_results {
    json_t *facts; /* what is the same for every run */
    struct ppl_measure *measures;
    size_t measure_count, measure_capacity;
    double seconds, timed_steps;
    ppl_choices *choices;      /* of all runs of a replay, or NULL */
    const ppl_choice_fit *fit; /* theirs, after the last */
};

struct ppl_results {
    uint64_t first_run, runs;
    bool is_shard;
    size_t variant_count;
    struct ppl_variant_results variants[];
};

/* The caller then sets the runs, before it records any. */
ppl_status ppl_results_new(size_t variant_count, ppl_results **results, ppl_error *error);

/* Keeps one run's values, which lie stride apart. Every run must give a measure as many. */
ppl_status ppl_results_record(ppl_results *results, size_t variant, uint64_t run, const char *name,
                              bool is_list, size_t width, size_t stride, const double *values,
                              ppl_error *error);

/* One position of a measure, over the runs that know it. */
ppl_tally ppl_measure_tally(const struct ppl_measure *measure, uint64_t runs, size_t position);

#endif
