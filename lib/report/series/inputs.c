/* What a log or a checkpoint holds, as far as that decides its series and its figures. */
#include "base/check.h"
#include "report/series/series.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

ppl_status ppl_input_load(const char *path, const ppl_registry *registry,
                          ppl_checkpoint **checkpoint, ppl_agent **agent, ppl_error *error)
{
    ppl_error cause = {""};
    PPL_TRY(ppl_checkpoint_read(path, checkpoint, error));
    const ppl_status status = ppl_checkpoint_load_agent_with(*checkpoint, registry, agent, &cause);
    if (status != PPL_E_FORMAT)
        return status == PPL_OK ? PPL_OK : PPL_FAIL(error, status, "%s", cause.message);
    /* The checksum was right, so the fault is hardly the file's. */
    return PPL_FAIL(error, status, "%s: %s (types of your own need --plugin or a registry)", path,
                    cause.message);
}

static ppl_status identify_log(struct input *input, ppl_error *error)
{
    struct rows rows;
    ppl_status status = ppl_rows_open(&rows, input->path, error);
    if (status == PPL_OK) {
        const uint32_t *const at = rows.layout.at;
        const bool has_row = ppl_rows_next(&rows);
        const char *const study = has_row ? ppl_rows_text(&rows, STUDY) : NULL;
        snprintf(input->study, sizeof input->study, "%s", study ? study : "");
        input->first_run = has_row ? rows.run : UNSET;
        input->layout = rows.layout;
        input->has_light = at[TRIAL] != PPL_NONE;
        input->has_model = at[PROBABILITY] != PPL_NONE || at[PREDICTED_BITS] != PPL_NONE ||
                           at[MISSING_BITS] != PPL_NONE;
        status = rows.status;
    }
    ppl_csv_free(rows.csv);
    return status;
}

static ppl_status identify_checkpoint(struct input *input, const ppl_registry *registry,
                                      char origin[PATH_MAX], ppl_error *error)
{
    ppl_checkpoint *checkpoint = NULL;
    ppl_agent *agent = NULL;
    const ppl_status status = ppl_input_load(input->path, registry, &checkpoint, &agent, error);
    if (status == PPL_OK) {
        const char *const study = ppl_settings_value(ppl_checkpoint_notes(checkpoint), "study");
        const ppl_setting *settings = NULL;
        ppl_seed seed = {0};
        const char *const spec = ppl_checkpoint_origin(checkpoint, &settings, &seed);
        size_t used = (size_t)snprintf(input->setting, NAME_SIZE, "%" PRIu64, seed.study);
        for (; settings && settings->name && used < NAME_SIZE; settings++)
            used += (size_t)snprintf(input->setting + used, NAME_SIZE - used, " %s=%s",
                                     settings->name, settings->value);
        snprintf(input->study, sizeof input->study, "%s", study ? study : "");
        ppl_body_public_spec(spec ? spec : "", PATH_MAX, origin);
        input->first_run = ppl_agent_seed(agent).run;
        input->steps = ppl_agent_progress(agent)->steps;
        input->has_light = ppl_agent_body_info(agent)->categories > 0;
        input->has_model = ppl_agent_model(agent);
    }
    ppl_agent_free(agent);
    ppl_checkpoint_free(checkpoint);
    return status;
}

ppl_status ppl_input_identify(struct input *input, const ppl_registry *registry, ppl_error *error)
{
    char origin[PATH_MAX] = "";
    input->is_log = !ppl_checkpoint_is_at(input->path);
    PPL_TRY(input->is_log ? identify_log(input, error)
                          : identify_checkpoint(input, registry, origin, error));
    return (input->origin = strdup(origin)) ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}
