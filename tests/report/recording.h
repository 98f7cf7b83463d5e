/* Making a report's inputs. */
#ifndef TESTS_REPORT_RECORDING_H
#define TESTS_REPORT_RECORDING_H

#include "support/testing.h"

#include <ppl/checkpoint.h>
#include <ppl/log.h>

/* Runs an agent in a body, and keeps its log and its checkpoint. It frees both. */
static inline void record_agent(ppl_agent *agent, ppl_body *body, uint64_t steps,
                                const char *log_path, const char *checkpoint_path,
                                const ppl_setting *notes)
{
    ppl_log *log = NULL;
    assert_ok(ppl_log_open(log_path, agent, body, &log, &why));
    const ppl_run_options options = {
        .size = sizeof options, .steps = steps, .on_step = ppl_log_step, .user = log};
    assert_ok(ppl_run(agent, body, &options, &why));
    assert_ok(ppl_checkpoint_save(checkpoint_path, agent, body, notes, &why));
    ppl_log_free(log);
    ppl_agent_free(agent);
    ppl_body_free(body);
}

static inline void record(const char *spec, const ppl_agent_type *type, uint64_t steps,
                          const char *log_path, const char *checkpoint_path)
{
    const ppl_seed seed = {1, 0};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    assert_ok(ppl_body_open(spec, NULL, seed, NULL, &body, &why));
    assert_ok(ppl_agent_new(type, ppl_body_describe(body), NULL, seed, &agent, &why));
    record_agent(agent, body, steps, log_path, checkpoint_path, NULL);
}

#endif
