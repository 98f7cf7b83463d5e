/* The body handle, open to the runner so that a step copies nothing. */
#ifndef PPL_BODY_HANDLE_H
#define PPL_BODY_HANDLE_H

#include "body/checks.h"
#include "body/values.h"

enum { PPL_BODY_HISTORY = 4 };

struct ppl_body {
    ppl_body_type type;
    ppl_body_info info;
    void *self;
    bool ready;      /* reset, and since then neither failed nor at an episode's end */
    uint32_t newest; /* a ring keeps the last few observations, and their readings, alive */
    _Alignas(max_align_t) ppl_observation seen[PPL_BODY_HISTORY];
    uint64_t fingerprint;
    char *origin_spec; /* how it was opened, if by a spec */
    ppl_setting *origin_settings;
    ppl_seed origin_seed;
    struct ppl_readings readings[PPL_BODY_HISTORY];
};

/* Stops the body after a failure, or a bad observation, and returns the status to report. */
ppl_status ppl_body_halt(ppl_body *body, ppl_status status, ppl_error *error);

/* Records how *body was opened. On failure it frees the body and clears the pointer. */
ppl_status ppl_body_keep_origin(ppl_body **body, const char *spec, const ppl_setting *settings,
                                ppl_seed seed, ppl_error *error);

void ppl_body_keep_label(ppl_body *body);

/* Returns a cleared observation for a callback to fill. */
static inline ppl_observation *ppl_body_open_report(ppl_body *body)
{
    body->newest = (body->newest + 1) % PPL_BODY_HISTORY;
    body->seen[body->newest] = (ppl_observation){0};
    return &body->seen[body->newest];
}

/* Checks what the callback returned and filled in. */
static inline ppl_status ppl_body_close_report(ppl_body *body, ppl_status status, ppl_error *error)
{
    ppl_observation *const seen = &body->seen[body->newest];
    if (!body->info.sensor_count)
        seen->value_count = 0; /* whatever it has to spare, or passes on from another body */
    else if (status == PPL_OK)
        status = ppl_values_take(&body->info, seen, &body->readings[body->newest], PPL_E_PROTOCOL,
                                 error);
    if (status != PPL_OK || !ppl_observation_is_valid(&body->info, seen))
        return ppl_body_halt(body, status, error);
    if (!body->info.states)
        ppl_body_keep_label(body);
    seen->episode_end |= seen->is_truncated;
    body->ready = !seen->episode_end;
    return PPL_OK;
}

/* Performs a valid action on a body that is ready. The result is body->seen[body->newest]. */
static inline ppl_status ppl_body_perform(ppl_body *body, uint32_t action, ppl_error *error)
{
    ppl_observation *const seen = ppl_body_open_report(body);
    return ppl_body_close_report(body, body->type.act(body->self, action, seen, error), error);
}

#endif
