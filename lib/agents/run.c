#include <ppl/run.h>

#include "agents/handle.h"
#include "base/sized.h"
#include "body/handle.h"

static ppl_status begin_episode(ppl_agent *agent, ppl_body *body, ppl_error *error)
{
    ppl_observation seen;
    ppl_agent_abandon(agent);
    PPL_TRY(ppl_body_reset(body, &seen, error));
    return ppl_agent_begin(agent, &seen, error);
}

static uint64_t or_endless(uint64_t limit)
{
    return limit ? limit : UINT64_MAX;
}

static ppl_status choose_or_ask(ppl_agent *agent, ppl_body *body, uint32_t *action,
                                ppl_error *error)
{
    const ppl_status status = ppl_agent_decide(agent, action, error);
    if (__builtin_expect(status != PPL_E_UNREACHABLE, 1) || !body->type.ask_for_help)
        return status;
    const ppl_error cause = error ? *error : (ppl_error){"the goal cannot be reached"};
    ppl_body_halt(body, status, NULL);
    const ppl_status answer = body->type.ask_for_help(body->self, cause.message, error);
    return answer == PPL_OK ? status : answer;
}

/* Chooses an action and performs it, unless the agent has finished. */
static ppl_status attempt(ppl_agent *agent, ppl_body *body, ppl_step *step, ppl_error *error)
{
    if (!body->ready || !agent->progress.in_episode)
        PPL_TRY(begin_episode(agent, body, error));
    PPL_TRY(choose_or_ask(agent, body, &step->action, error));
    step->before = &body->seen[body->newest];
    return step->action == PPL_NONE ? PPL_OK : ppl_body_perform(body, step->action, error);
}

/* A body that has restarted is not ready, so the next attempt begins with a reset. */
static ppl_status move(ppl_agent *agent, ppl_body *body, ppl_step *step, ppl_error *error)
{
    for (step->restarts = 0; step->restarts < PPL_MAX_RESTARTS; step->restarts++) {
        const ppl_status status = attempt(agent, body, step, error);
        if (status != PPL_E_RESTARTED)
            return status;
    }
    return PPL_FAIL(error, PPL_E_RESTARTED,
                    "the body restarted %d times in a row; is its battery low?", PPL_MAX_RESTARTS);
}

static ppl_status take_steps(ppl_agent *agent, ppl_body *body, const ppl_run_options *options,
                             ppl_error *error)
{
    uint64_t steps_left = or_endless(options->steps);
    uint64_t episodes_left = or_endless(options->episodes);
    const uint64_t longest_episode = or_endless(options->episode_steps);
    ppl_step step = {.progress = &agent->progress};

    for (; steps_left > 0 && episodes_left > 0; steps_left--) {
        PPL_TRY(move(agent, body, &step, error));
        if (step.action == PPL_NONE)
            break;
        step.after = &body->seen[body->newest];

        /* An agent that misses a step no longer knows where the body is. */
        const ppl_status learned = ppl_agent_learn(agent, step.action, step.after, error);
        if (learned != PPL_OK) {
            ppl_agent_abandon(agent);
            return learned;
        }

        step.cut_short = body->ready ? agent->progress.episode_steps >= longest_episode
                                     : step.after->is_truncated;
        if (step.cut_short)
            ppl_agent_abandon(agent);
        episodes_left -= !agent->progress.in_episode;
        if (options->on_step)
            PPL_TRY(options->on_step(options->user, &step, error));
    }
    return PPL_OK;
}

ppl_status ppl_run(ppl_agent *agent, ppl_body *body, const ppl_run_options *options,
                   ppl_error *error)
{
    ppl_run_options known;
    ppl_copy_sized(&known, sizeof known, options);
    if (!options || options->size == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a run's options need their size");
    PPL_TRY(ppl_agent_fits(agent, &body->info, error));

    const ppl_status status = take_steps(agent, body, &known, error);
    const ppl_status stopped = ppl_body_stop(body, status == PPL_OK ? error : NULL);
    return status == PPL_OK ? stopped : status;
}
