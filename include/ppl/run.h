/**
 * ppl/run.h - the loop of choosing, acting and observing, in one call
 *
 * The runner holds no state of its own. Running 100 steps twice is the same as running 200.
 */
#ifndef PPL_RUN_H
#define PPL_RUN_H

#include <ppl/agent.h>

/** A body that restarts this many times without completing a step ends its run. */
#define PPL_MAX_RESTARTS 5

/** One step, once the agent has learned from it. */
typedef struct ppl_step {
    const ppl_progress *progress;
    const ppl_observation *before;
    const ppl_observation *after;
    uint32_t action;
    bool cut_short;    /* the episode ends here only by episode_steps, or the body truncated it */
    uint32_t restarts; /* of the body, since the step before */
} ppl_step;

/** When a run ends, and who watches it. A limit of 0 is no limit. */
typedef struct ppl_run_options {
    size_t size;            /* sizeof(ppl_run_options), so that fields can be added */
    uint64_t steps;         /* to take in this call */
    uint64_t episodes;      /* to end in this call */
    uint64_t episode_steps; /* after which an episode is given up */

    /* Called after every step. Any status but PPL_OK ends the run, and is returned. */
    ppl_status (*on_step)(void *user, const ppl_step *step, ppl_error *error);
    void *user;
} ppl_run_options;

/**
 * Runs agent on body until a limit is reached, the agent finishes or something fails, resetting
 * the body whenever an episode must begin. A body that gives PPL_E_RESTARTED loses that step, and
 * its episode is begun again; neither counts towards a limit. However the run ends, the body has
 * been told to stop.
 * Cost: that of the steps; the runner allocates nothing.
 */
PPL_API ppl_status ppl_run(ppl_agent *agent, ppl_body *body, const ppl_run_options *options,
                           ppl_error *error);

#endif
