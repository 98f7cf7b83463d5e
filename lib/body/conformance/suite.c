/* The order of the checks, and those that move a simulation about: jumps, saving and loading. */
#include "base/hash.h"
#include "body/conformance/checks.h"

#include <ppl/conformance.h>

enum { JUMPS = 64, REPLAYED_STEPS = 200 };

static ppl_status check_jumps(ppl_body *body, ppl_random *random, ppl_error *error)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    for (int i = 0; i < JUMPS && info->states > 0; i++) {
        const uint32_t state = ppl_draw_below(random, info->states);
        const uint32_t action = ppl_draw_below(random, info->actions);
        ppl_outcomes outcomes;
        if (ppl_body_outcomes(body, state, action, &outcomes, NULL) == PPL_OK)
            PPL_TRY(ppl_check_outcomes(body, state, action, outcomes, error));

        ppl_observation seen;
        ppl_error cause = {""};
        const ppl_status status = ppl_body_jump(body, state, &seen, &cause);
        if (status != PPL_OK && status != PPL_E_UNSUPPORTED)
            return PPL_FAIL(error, status, "%s", cause.message);
        if (status == PPL_OK && seen.state != state)
            return PPL_BREACH(error, "a jump to state %u arrived in %u", state, seen.state);
    }
    return PPL_OK;
}

static uint64_t hash_observation(uint64_t hash, const ppl_observation *seen)
{
    const uint32_t fields[] = {
        seen->state,        seen->light,   (uint32_t)seen->pose.x, (uint32_t)seen->pose.y,
        seen->pose.heading, seen->blocked, seen->episode_end};
    for (size_t i = 0; i < PPL_COUNT_OF(fields); i++)
        hash = ppl_hash_add(hash, fields[i]);
    for (uint32_t i = 0; i < seen->value_count; i++)
        hash = ppl_hash_real(hash, seen->values[i]);
    return ppl_hash_real(ppl_hash_text(hash, seen->label ? seen->label : ""), seen->reward);
}

/* Takes the stream by value, so that a second call repeats the actions. */
static ppl_status hash_future(ppl_body *body, ppl_random random, uint64_t *hash, ppl_error *error)
{
    for (int i = 0; i < REPLAYED_STEPS; i++) {
        ppl_observation seen;
        if (ppl_body_latest(body))
            PPL_TRY(ppl_body_act(body, ppl_check_draw_action(body, &random), &seen, error));
        else
            PPL_TRY(ppl_body_reset(body, &seen, error));
        *hash = hash_observation(*hash, &seen);
    }
    return PPL_OK;
}

static ppl_status load(ppl_body *body, const ppl_archive *saved, ppl_error *error)
{
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(saved, &size);
    ppl_archive *reader = NULL;
    PPL_TRY(ppl_archive_new_reader(size, bytes, &reader, error));
    ppl_body_transfer(body, reader);
    ppl_archive_bytes(reader, &size);
    if (size > 0)
        ppl_archive_fail(reader, PPL_E_FORMAT, "it read less than it wrote");
    ppl_error cause = {""};
    const ppl_status status = ppl_archive_status(reader, &cause);
    ppl_archive_free(reader);
    if (status == PPL_OK)
        return PPL_OK;
    return PPL_FAIL(error, status == PPL_E_FORMAT ? PPL_E_PROTOCOL : status,
                    "the body cannot load what it saved: %s", cause.message);
}

static ppl_status replay(ppl_body *body, ppl_archive *saved, ppl_random random, ppl_error *error)
{
    uint64_t first = 0;
    uint64_t second = 0;
    ppl_body_transfer(body, saved);
    PPL_TRY(ppl_archive_status(saved, error));
    PPL_TRY(hash_future(body, random, &first, error));
    PPL_TRY(load(body, saved, error));
    PPL_TRY(hash_future(body, random, &second, error));
    if (first != second)
        return PPL_BREACH(error, "after loading, the same actions had other results: transfer "
                                 "leaves out something that changes");
    return PPL_OK;
}

static ppl_status check_transfer(ppl_body *body, ppl_random random, ppl_error *error)
{
    ppl_archive *saved = NULL;
    PPL_TRY(ppl_archive_new_writer(&saved, error));
    const ppl_status status = replay(body, saved, random, error);
    ppl_archive_free(saved);
    return status;
}

static ppl_status check_all(ppl_body *body, uint64_t steps, ppl_random random, ppl_error *error)
{
    PPL_TRY(ppl_check_names(body, error));
    PPL_TRY(ppl_check_walk(body, steps, &random, error));
    PPL_TRY(ppl_check_scene(body, error));
    if (ppl_body_can_transfer(body))
        PPL_TRY(check_transfer(body, random, error));
    return check_jumps(body, &random, error);
}

ppl_status ppl_body_check(ppl_body *body, uint64_t steps, ppl_seed seed, ppl_error *error)
{
    if (!body)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no body to check");
    const ppl_status status =
        check_all(body, steps, ppl_random_start(seed, PPL_RANDOM_AGENT), error);
    const ppl_status stopped = ppl_body_stop(body, status == PPL_OK ? error : NULL);
    return status == PPL_OK ? stopped : status;
}
