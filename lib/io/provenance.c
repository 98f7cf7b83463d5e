/* Whose a file is: the identifier of a study, and where logs, checkpoints and exports keep it. */
#include "io/provenance.h"

#include "base/check.h"
#include "base/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <ppl/catalog.h>
#include <ppl/checkpoint.h>
#include <ppl/csv.h>
#include <ppl/outputs.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

/* Settings count by name, so their order matters only where one repeats; defaults do not count. */
static uint64_t add_settings(uint64_t sum, const ppl_setting_info *table,
                             const ppl_setting *settings)
{
    uint64_t total = 0;
    for (const ppl_setting *setting = settings; setting && setting->name; setting++) {
        const ppl_setting_info *const info = ppl_settings_find(table, setting->name);
        if (info && info->fallback && strcmp(info->fallback, setting->value) == 0)
            continue;
        uint64_t own = ppl_hash_text(0, setting->name);
        for (const ppl_setting *same = setting; same->name; same++)
            own = strcmp(same->name, setting->name) == 0 ? ppl_hash_text(own, same->value) : own;
        total += own;
    }
    return ppl_scramble(sum + total);
}

/*
 * A world from a file counts by what it holds, since its name differs from machine to machine. One
 * that was opened by no spec counts by its description.
 */
static uint64_t hash_world(const ppl_body *body)
{
    const ppl_setting *settings = NULL;
    const char *const spec = ppl_body_origin(body, &settings, &(ppl_seed){0});
    const ppl_body_info *const info = ppl_body_describe(body);
    if (!spec)
        return ppl_scramble(ppl_hash_add(ppl_hash_add(info->states, info->actions), info->traits));
    const ppl_body_kind *const kind = ppl_body_kind_of(spec, NULL);
    const char *const colon = strchr(spec, ':');
    const bool is_file = !kind->name[0] || (colon && access(colon + 1, F_OK) == 0);
    const uint64_t fingerprint = is_file ? ppl_body_fingerprint(body) : 0;
    return add_settings(fingerprint ? fingerprint : ppl_hash_text(0, spec), kind->settings,
                        settings);
}

const char *ppl_study_id(const ppl_agent *agent, const ppl_body *body, const ppl_setting *more,
                         char id[PPL_STUDY_ID_SIZE])
{
    const ppl_agent_type *const type = ppl_agent_type_of(agent);
    const ppl_body_info *const info = body ? ppl_body_describe(body) : ppl_agent_body_info(agent);
    const bool is_robot = info->traits & PPL_BODY_PHYSICAL;
    const uint64_t sum = add_settings(
        add_settings(ppl_hash_text(0, type->name), type->settings, ppl_agent_settings(agent)), NULL,
        more);
    char world[16] = "";
    if (body && !is_robot)
        snprintf(world, sizeof world, "%08" PRIx32 "-", (uint32_t)hash_world(body));
    const int length = snprintf(id, PPL_STUDY_ID_SIZE, "%s-%" PRIu64 "-%s%08" PRIx32,
                                is_robot ? PPL_ROBOT_STUDY
                                : body   ? PPL_SIMULATED_STUDY
                                         : PPL_BODILESS_STUDY,
                                ppl_agent_seed(agent).study, world, (uint32_t)sum);
    uint32_t recording = 0;
    if (is_robot && getrandom(&recording, sizeof recording, 0) > 0)
        snprintf(id + length, PPL_STUDY_ID_SIZE - (size_t)length, ".%08" PRIx32, recording);
    return id;
}

static ppl_status read_checkpoint(const char *path, ppl_provenance *found, ppl_error *error)
{
    ppl_checkpoint *checkpoint = NULL;
    PPL_TRY(ppl_checkpoint_read(path, &checkpoint, error));
    ppl_body_info info;
    ppl_seed seed;
    const ppl_status status = ppl_checkpoint_describe(checkpoint, &info, &seed, error);
    const char *study = ppl_settings_value(ppl_checkpoint_notes(checkpoint), "study");
    if (!study && status == PPL_OK && info.traits & PPL_BODY_PHYSICAL)
        study = PPL_ROBOT_STUDY;
    snprintf(found->study, sizeof found->study, "%s", study ? study : "");
    found->run = status == PPL_OK ? seed.run : UINT64_MAX;
    ppl_checkpoint_free(checkpoint);
    return status;
}

static ppl_status read_first_row(ppl_csv *csv, ppl_provenance *found, ppl_error *error)
{
    uint32_t study = 0;
    const char *const *fields = NULL;
    PPL_TRY(ppl_csv_find(csv, "study", &study, error));
    PPL_TRY(ppl_csv_next(csv, &fields, error));
    /* A header alone is nothing to keep, so it counts as the least of files. */
    snprintf(found->study, sizeof found->study, "%s", fields ? fields[study] : PPL_SIMULATED_STUDY);
    return fields ? ppl_csv_whole(csv, 0, UINT64_MAX, &found->run, error) : PPL_OK;
}

static ppl_status read_log(const char *path, ppl_provenance *found, ppl_error *error)
{
    ppl_csv *csv = NULL;
    const ppl_csv_options options = {.size = sizeof options, .header = PPL_CSV_HEADER_YES};
    PPL_TRY(ppl_csv_open(path, &options, &csv, error));
    const ppl_status status = read_first_row(csv, found, error);
    ppl_csv_free(csv);
    return status;
}

ppl_status ppl_file_provenance(const char *path, ppl_provenance *found, ppl_error *error)
{
    *found = (ppl_provenance){.run = UINT64_MAX};
    char start[128] = "";
    FILE *const file = fopen(path, "rbe");
    if (!file)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "cannot read %s: %s", path, strerror(errno));
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);

    ppl_status status = PPL_OK;
    if (ppl_checkpoint_is_at(path)) {
        found->kind = PPL_FILE_CHECKPOINT;
        status = read_checkpoint(path, found, error);
    } else if (strstr(start, PPL_LOG_START) == start + strspn(start, "\xEF\xBB\xBF")) {
        found->kind = PPL_FILE_LOG;
        status = read_log(path, found, error);
    } else if (strstr(start, PPL_SHARD_COMMENT) == start) {
        found->kind = PPL_FILE_EXPORT;
        const char *const study = start + strlen(PPL_SHARD_COMMENT);
        const char *const run = study + strcspn(study, ",");
        snprintf(found->study, sizeof found->study, "%.*s", (int)(run - study), study);
        found->run = strtoull(run + strcspn(run, "0123456789"), NULL, 10);
    } else if (start[0] == '#' && strstr(start, " learned by libppl ")) {
        found->kind = PPL_FILE_EXPORT;
    }
    /* What is damaged, or from before studies had identifiers, is of unknown origin. */
    return status == PPL_E_MEMORY || status == PPL_E_SYSTEM ? status : PPL_OK;
}
