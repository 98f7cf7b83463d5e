#include "study/files.h"

#include "base/folder.h"
#include "io/descriptor.h"
#include "study/logs/shared.h"
#include "study/paths.h"

#include <ppl/report.h>
#include <stdlib.h>
#include <time.h>

static ppl_status spare_if_there(ppl_outputs *outputs, const char *role, const char *path,
                                 ppl_error *error)
{
    return access(path, F_OK) == 0 ? ppl_outputs_spare(outputs, role, path, error) : PPL_OK;
}

/* A body may read its spec, what follows the colon, any word of a command, and any setting. */
static ppl_status spare_body(ppl_outputs *outputs, const char *spec, const ppl_setting *settings,
                             ppl_error *error)
{
    for (; spec && settings && settings->name; settings++)
        PPL_TRY(spare_if_there(outputs, "a setting of the body", settings->value, error));
    for (const char *rest = spec; rest;
         rest = strpbrk(rest, ": ='\"<") ? strpbrk(rest, ": ='\"<") + 1 : NULL) {
        char word[PATH_MAX];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(rest, " '\";"), rest);
        PPL_TRY(spare_if_there(outputs, "the body", rest, error));
        PPL_TRY(spare_if_there(outputs, "the body", word, error));
    }
    return PPL_OK;
}

ppl_status ppl_study_spare_inputs(const struct ppl_job *job, ppl_error *error)
{
    const struct ppl_study_state *const study = job->study;
    const ppl_setting *settings = NULL;
    const char *spec = ppl_body_origin(job->body, &settings, &(ppl_seed){0});
    PPL_TRY(spare_body(study->outputs, spec, settings, error));
    if (job->resumed && (spec = ppl_checkpoint_origin(job->resumed, &settings, &(ppl_seed){0})))
        PPL_TRY(spare_body(study->outputs, spec, settings, error));
    for (const char *const *path = study->plan.spared; path && *path; path++)
        PPL_TRY(ppl_outputs_spare(study->outputs, *path, *path, error));
    return ppl_outputs_spare(study->outputs, "--replay", study->config.replay, error);
}

static ppl_provenance contents_of(const struct ppl_study_state *study,
                                  const struct ppl_study_variant *variant, ppl_file_kind kind,
                                  uint64_t run)
{
    /* A recording numbers its runs as it likes. */
    ppl_provenance contents = {.kind = kind,
                               .run = study->config.replay ? UINT64_MAX : run,
                               .is_shard = study->results->is_shard};
    memcpy(contents.study, variant->id, sizeof contents.study);
    return contents;
}

/* Every checkpoint is looked at now, so that no run advances in a study that cannot finish. */
static ppl_status check_saved_run(const struct ppl_study_state *study,
                                  const struct ppl_study_variant *variant, uint64_t run,
                                  const char *path, ppl_error *error)
{
    if (access(path, F_OK) != 0)
        return study->config.until != PPL_NOT_GIVEN
                   ? PPL_OK
                   : PPL_FAIL(
                         error, PPL_E_ARGUMENT,
                         "%s is missing; --until finishes a study in which some runs never started",
                         path);
    ppl_provenance found;
    PPL_TRY(ppl_file_provenance(path, &found, error));
    if (found.kind != PPL_FILE_CHECKPOINT || found.run == UINT64_MAX)
        return PPL_FAIL(error, PPL_E_FORMAT, "%s is damaged, or no checkpoint", path);
    if (found.run != run && !study->config.replay)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s holds run %" PRIu64 ", not run %" PRIu64, path,
                        found.run, run);
    if (strchr(found.study, '-') && strcmp(found.study, variant->id) != 0 &&
        strcmp(found.study, variant->saved_id) != 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s is of another study (%s) than the other runs (%s)", path, found.study,
                        variant->id);
    return PPL_OK;
}

static ppl_status claim(const struct ppl_study_state *study, const char *role, const char *path,
                        const ppl_provenance *contents, ppl_error *error)
{
    return path[0] ? ppl_outputs_claim(study->outputs, role, path, contents, error) : PPL_OK;
}

static ppl_status claim_run(const struct ppl_study_state *study,
                            const struct ppl_study_variant *variant, uint64_t run, ppl_error *error)
{
    char resumed[PATH_MAX];
    char path[PATH_MAX];
    PPL_TRY(ppl_study_path(study, variant, run, study->config.resume, resumed, error));
    PPL_TRY(ppl_study_path(study, variant, run, study->config.save, path, error));
    ppl_provenance contents = contents_of(study, variant, PPL_FILE_CHECKPOINT, run);
    /* Saving over the checkpoint that was resumed is the usual thing. */
    contents.continues = resumed[0] && path[0] && ppl_file_is_same(resumed, path);
    if (resumed[0] && !contents.continues)
        PPL_TRY(ppl_outputs_spare(study->outputs, "--resume", resumed, error));
    PPL_TRY(claim(study, "--save", path, &contents, error));
    if (resumed[0])
        PPL_TRY(check_saved_run(study, variant, run, resumed, error));

    contents = contents_of(study, variant, PPL_FILE_OTHER, run);
    PPL_TRY(ppl_study_path(study, variant, run, study->config.export, path, error));
    return claim(study, "--export", path, contents.is_shard ? &contents : NULL, error);
}

static ppl_status claim_variant(const struct ppl_study_state *study,
                                const struct ppl_study_variant *variant, ppl_error *error)
{
    const struct ppl_study_config *const config = &study->config;
    for (uint64_t i = 0; i < config->runs && (config->save || config->resume || config->export);
         i++)
        PPL_TRY(claim_run(study, variant, config->first_run + i, error));
    char path[PATH_MAX];
    struct stat about;
    PPL_TRY(ppl_study_log_path(study, variant, path, error));
    if (config->report && stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "--report reads the log back, so it must be a file");
    ppl_provenance contents = contents_of(study, variant, PPL_FILE_LOG, config->first_run);
    contents.continues = variant->log.kept_bytes > 0;
    return claim(study, "--log", path, &contents, error);
}

/* A folder that no earlier run has used, such as ppl-pig-20270102-153000. */
static ppl_status make_robots_folder(char folder[PATH_MAX], ppl_error *error)
{
    char date[32];
    const time_t now = time(NULL);
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime_r(&now, &(struct tm){0}));
    const int length = snprintf(folder, PATH_MAX, "%.200s-%s", program_invocation_short_name, date);
    for (unsigned attempt = 2; mkdir(folder, 0777) != 0; attempt++) {
        if (errno != EEXIST)
            return PPL_FAIL(error, PPL_E_ARGUMENT,
                            "a run on a robot is always kept, but %s cannot be made: %s; choose "
                            "places with --save and --log",
                            folder, strerror(errno));
        snprintf(folder + length, PATH_MAX - (size_t)length, "-%u", attempt);
    }
    return PPL_OK;
}

/* A robot's run is always kept, and a report is drawn from a log and a checkpoint. */
static ppl_status add_unasked_files(struct ppl_study_state *study, ppl_error *error)
{
    const struct ppl_study_config *const config = &study->config;
    if ((config->log && config->save) || !(study->is_on_robot || config->report))
        return PPL_OK;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/ppl-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (study->is_on_robot)
        PPL_TRY(make_robots_folder(folder, error));
    else if (!mkdtemp(folder))
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot make %s: %s", folder, strerror(errno));
    memcpy(study->folder, folder, sizeof folder);
    if (!config->log)
        snprintf(study->own_log, sizeof study->own_log, "%s/run.csv", folder);
    if (!config->save)
        snprintf(study->own_save, sizeof study->own_save, "%s/run.ppl", folder);
    return PPL_OK;
}

ppl_status ppl_study_open_files(struct ppl_study_state *study, ppl_error *error)
{
    const struct ppl_study_config *const config = &study->config;
    if (ppl_study_is_given(study, "save-every") && !config->save && !study->is_on_robot)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "--save-every needs --save");
    for (size_t i = 0; i < study->variant_count; i++)
        PPL_TRY(claim_variant(study, &study->variants[i], error));
    PPL_TRY(ppl_outputs_claim(study->outputs, "--report", config->report, NULL, error));
    PPL_TRY(ppl_report_check_page(config->report, error));
    if (config->report)
        PPL_TRY(ppl_report_check_tools(error));

    PPL_TRY(add_unasked_files(study, error));
    PPL_TRY(ppl_outputs_clear(study->outputs, study->plan.notice, study->plan.user, error));
    for (size_t i = 0; i < study->variant_count; i++) {
        struct ppl_study_variant *const variant = &study->variants[i];
        char log[PATH_MAX];
        char save[PATH_MAX];
        PPL_TRY(ppl_study_log_path(study, variant, log, error));
        PPL_TRY(ppl_study_save_path(study, variant, config->first_run, save, error));
        if (study->own_log[0])
            PPL_TRY(claim(study, "the log", log, NULL, error));
        if (log[0])
            PPL_TRY(ppl_open_in_place(log, variant->log.kept_bytes, variant->log.header,
                                      &variant->log.descriptor, error));
        if (study->is_on_robot && variant == study->variants)
            PPL_NOTICE(study, "keeping a checkpoint in %s and a log in %s%s", save, log,
                       study->variant_count * config->runs > 1 ? ", and the other runs' beside them"
                                                               : "");
    }
    return PPL_OK;
}

static ppl_status draw(const struct ppl_study_state *study, ppl_report *report, ppl_error *error)
{
    ppl_report_use_registry(report, study->plan.registry);
    for (size_t i = 0; i < study->variant_count; i++) {
        struct ppl_study_variant *const variant = &study->variants[i];
        const char *const name =
            variant->name ? variant->name : ppl_results_text(study->results, 0, "agent");
        char path[PATH_MAX];
        PPL_TRY(ppl_study_log_path(study, variant, path, error));
        PPL_TRY(ppl_report_add(report, name, path, error));
        PPL_TRY(ppl_study_save_path(study, variant, study->config.first_run, path, error));
        if (ppl_checkpoint_is_at(path))
            PPL_TRY(ppl_report_add(report, name, path, error));
    }
    return ppl_report_write_page(report, study->config.report, error);
}

static ppl_status close_log(const struct ppl_study_state *study, struct ppl_study_variant *variant,
                            bool is_whole, ppl_error *error)
{
    if (variant->log.descriptor >= 0 && close(variant->log.descriptor) != 0)
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot write the log: %s", strerror(errno));
    if (!is_whole || !variant->log.kept_bytes || study->config.until == PPL_NOT_GIVEN ||
        study->is_on_robot || study->config.runs == 1)
        return PPL_OK;
    char path[PATH_MAX];
    PPL_TRY(ppl_study_log_path(study, variant, path, error));
    return ppl_shared_log_sort(path, error);
}

ppl_status ppl_study_close_files(struct ppl_study_state *study, ppl_status status, ppl_error *error)
{
    for (size_t i = 0; i < study->variant_count; i++) {
        struct ppl_study_variant *const variant = &study->variants[i];
        const ppl_status closed =
            close_log(study, variant, status == PPL_OK, status == PPL_OK ? error : NULL);
        status = status == PPL_OK ? closed : status;
    }
    /* The report claims its page for itself. */
    ppl_outputs_free(study->outputs);
    ppl_report *report = NULL;
    if (status == PPL_OK && study->config.report &&
        (status = ppl_report_new(&report, error)) == PPL_OK)
        status = draw(study, report, error);
    ppl_report_free(report);
    if (study->folder[0] && !study->is_on_robot)
        ppl_remove_folder(study->folder);
    return status;
}
