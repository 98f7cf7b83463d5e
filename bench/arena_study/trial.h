/* One run of one learner in one arena, and all that is measured of it. */
#ifndef BENCH_ARENA_STUDY_TRIAL_H
#define BENCH_ARENA_STUDY_TRIAL_H

#include "harness.h"

#include <ppl/model.h>

enum measure {
    FORWARD_STATES, /* that pass the 10% cut under that action */
    RIGHT_STATES,
    CHANGE_AT_700, /* bits between the model and the one of 50 actions before */
    CHANGE_AT_1400,
    GAIN_RATIO, /* predicted gain over actual gain */
    STATES_MET,
    TRAP_ENTRIES,
    TRAP_PERCENT, /* of the steps */
    ROW_BITS,     /* missing from the mean row, against the reference */
    TEST_BITS,    /* the loss over random actions that follow */
    MEASURES
};

struct setup {
    const char *title;
    const char *arena;
    ppl_setting senses[3];
    const char *prior;
    const char *memory;
    const char *pig; /* the strategy that is set against random */
};

/* Counts a long random walk, which stands in for the true model that an arena does not have. */
ppl_model *learn_reference(const struct setup *setup);

void run_trial(const struct setup *setup, const char *strategy, const ppl_model *reference,
               uint64_t run, double measures[MEASURES]);

#endif
