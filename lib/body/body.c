/* Making a body, driving it and saving it. */
#include "body/handle.h"

#include "base/sized.h"

#include <float.h>
#include <stdlib.h>

ppl_status ppl_body_new(const ppl_body_type *type, const ppl_body_info *info, void *self,
                        ppl_body **body, ppl_error *error)
{
    ppl_body made = {.self = self};
    ppl_copy_sized(&made.type, sizeof made.type, type);
    ppl_copy_sized(&made.info, sizeof made.info, info);

    ppl_status status = ppl_check_body_info(&made.info, error);
    if (status == PPL_OK && !(made.type.reset && made.type.act))
        status = PPL_FAIL(error, PPL_E_ARGUMENT, "a body's type needs its size, reset and act");
    if (status == PPL_OK)
        status = ppl_sensors_keep(&made.info, error);
    ppl_body *const handle = status == PPL_OK ? malloc(sizeof *handle) : NULL;
    if (!handle) {
        if (made.type.destroy)
            made.type.destroy(self);
        PPL_TRY(status);
        ppl_sensors_free(&made.info);
        return PPL_OUT_OF_MEMORY(error);
    }
    *handle = made;
    *body = handle;
    return PPL_OK;
}

void ppl_body_free(ppl_body *body)
{
    if (!body)
        return;
    ppl_body_stop(body, NULL);
    if (body->type.destroy)
        body->type.destroy(body->self);
    ppl_sensors_free(&body->info);
    free(body->origin_spec);
    ppl_settings_free(body->origin_settings);
    free(body);
}

const ppl_body_info *ppl_body_describe(const ppl_body *body)
{
    return &body->info;
}

void *ppl_body_self(const ppl_body *body, const ppl_body_type *type)
{
    return body->type.act == type->act ? body->self : NULL;
}

ppl_status ppl_body_halt(ppl_body *body, ppl_status status, ppl_error *error)
{
    if (status == PPL_OK)
        status =
            ppl_refuse_observation(&body->info, &body->seen[body->newest], PPL_E_PROTOCOL, error);
    body->ready = false;
    ppl_body_stop(body, NULL);
    return status;
}

void ppl_body_keep_label(ppl_body *body)
{
    ppl_observation *const seen = &body->seen[body->newest];
    seen->label = memmove(body->readings[body->newest].label, seen->label, strlen(seen->label) + 1);
}

static ppl_status hand_over(const ppl_body *body, ppl_status status, ppl_observation *seen)
{
    if (status == PPL_OK)
        *seen = body->seen[body->newest];
    return status;
}

ppl_status ppl_body_reset(ppl_body *body, ppl_observation *seen, ppl_error *error)
{
    ppl_observation *const report = ppl_body_open_report(body);
    ppl_status status = body->type.reset(body->self, report, error);
    if (status == PPL_OK && report->episode_end)
        status =
            PPL_FAIL(error, PPL_E_PROTOCOL, "the body's episode ended before its first action");
    return hand_over(body, ppl_body_close_report(body, status, error), seen);
}

ppl_status ppl_body_act(ppl_body *body, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    PPL_TRY(ppl_check_action(&body->info, action, error));
    if (!body->ready)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the body must be reset before it acts");
    return hand_over(body, ppl_body_perform(body, action, error), seen);
}

ppl_status ppl_body_jump(ppl_body *body, uint32_t state, ppl_observation *seen, ppl_error *error)
{
    if (!body->type.jump)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "this body cannot be put into a chosen state");
    if (state >= body->info.states)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no state %u", state);
    body->type.jump(body->self, state, ppl_body_open_report(body));
    return hand_over(body, ppl_body_close_report(body, PPL_OK, error), seen);
}

ppl_status ppl_body_stop(ppl_body *body, ppl_error *error)
{
    return body->type.stop ? body->type.stop(body->self, error) : PPL_OK;
}

bool ppl_body_rewind(ppl_body *body, ppl_seed seed)
{
    if (!body->type.rewind)
        return false;
    body->type.rewind(body->self, seed);
    body->ready = false;
    body->origin_seed = seed;
    return true;
}

const ppl_observation *ppl_body_latest(const ppl_body *body)
{
    return body->ready ? &body->seen[body->newest] : NULL;
}

bool ppl_body_can_transfer(const ppl_body *body)
{
    return body->type.transfer != NULL;
}

/* They go as text, which can say that one is missing. */
static void transfer_values(ppl_body *body, ppl_observation *seen, ppl_archive *archive)
{
    char written[PPL_MAX_SENSORS * PPL_VALUE_TEXT + 1];
    const char *text = ppl_values_format(seen->value_count, seen->values, written);
    ppl_archive_bool(archive, &seen->is_stateless);
    ppl_archive_text(archive, &text);
    if (!ppl_archive_is_reading(archive))
        return;
    ppl_error error = {""};
    double *const values = body->readings[body->newest].values;
    if (ppl_values_parse(&body->info, text, values, &error) != PPL_OK)
        ppl_archive_fail(archive, PPL_E_FORMAT, error.message);
    seen->values = values;
    seen->value_count = body->info.sensor_count;
}

static void transfer_observation(ppl_body *body, ppl_observation *seen, ppl_archive *archive)
{
    if (!body->info.states)
        ppl_archive_text(archive, &seen->label);
    else
        ppl_archive_u32(archive, &seen->state);
    ppl_archive_u32(archive, &seen->light);
    ppl_archive_real(archive, &seen->reward, -DBL_MAX, DBL_MAX);
    ppl_archive_i32(archive, &seen->pose.x, INT32_MIN, INT32_MAX);
    ppl_archive_i32(archive, &seen->pose.y, INT32_MIN, INT32_MAX);
    ppl_archive_u32(archive, &seen->pose.heading);
    ppl_archive_bool(archive, &seen->blocked);
    if (body->info.sensor_count && ppl_archive_version(archive) >= 2)
        transfer_values(body, seen, archive);
}

void ppl_body_transfer(ppl_body *body, ppl_archive *archive)
{
    if (!body->type.transfer) {
        ppl_archive_fail(archive, PPL_E_UNSUPPORTED, "this body's state cannot be saved");
        return;
    }
    ppl_archive_mark_version(archive);
    ppl_archive_match(archive, "the body's states", body->info.states);
    ppl_archive_match(archive, "the body's actions", body->info.actions);
    body->type.transfer(body->self, archive);
    ppl_archive_bool(archive, &body->ready);
    if (!body->ready)
        return;

    if (!ppl_archive_is_reading(archive)) {
        transfer_observation(body, &body->seen[body->newest], archive);
        return;
    }
    ppl_error error = {""};
    transfer_observation(body, ppl_body_open_report(body), archive);
    if (ppl_body_close_report(body, PPL_OK, &error) != PPL_OK)
        ppl_archive_fail(archive, PPL_E_FORMAT, error.message);
}
