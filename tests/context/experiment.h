/* Running the context agent in a simulated light world, trial by trial. */
#ifndef TESTS_CONTEXT_EXPERIMENT_H
#define TESTS_CONTEXT_EXPERIMENT_H

#include "support/testing.h"

#include <ppl/context_agent.h>
#include <ppl/map.h>

enum { MOST_TRIALS = 100 };

typedef struct experiment {
    ppl_body *body;
    ppl_agent *agent;
    unsigned trials;
    uint32_t steps[MOST_TRIALS + 1];  /* by trial, from 1 */
    uint32_t fewest[MOST_TRIALS + 1]; /* likewise */
    double excess;
} experiment;

/* Settings are words such as "robot=light lamp=1,2", given as for printf. */
ppl_body *open_world(const char *spec, unsigned run, const char *format, ...) PPL_PRINTF(3, 4);

/* Takes over the body, and makes an agent for it with these settings. */
experiment start_experiment(ppl_body *body, const ppl_setting *settings, unsigned run);
/* Runs that many more trials, none of which may go on for ever. */
ppl_status run_trials(experiment *e, unsigned trials);
void end_experiment(experiment *e);

/* Fills cells with those that can be reached from the map's start, which comes first. */
size_t reachable_cells(const char *path, ppl_cell *cells, size_t room);

#endif
