/* The files of a study: claimed before its first step, and finished after its last. */
#include "base/folder.h"
#include "base/hash.h"
#include "io/descriptor.h"
#include "study/logs/shared.h"
#include "study/stages.h"

#include <ppl/report.h>
#include <time.h>

#define WORD_BREAKS " \t\n'\";|&<>()"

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
    for (const char *rest = spec; rest && *rest; rest++) {
        if (rest != spec && !strchr(":=" WORD_BREAKS, rest[-1]))
            continue;
        char word[PATH_MAX];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(rest, WORD_BREAKS), rest);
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
    for (size_t i = 0; i < job->variant->recording_count; i++)
        PPL_TRY(
            ppl_outputs_spare(study->outputs, "--replay", job->variant->recordings[i].path, error));
    return PPL_OK;
}

uint64_t ppl_study_stamp(const struct ppl_study_variant *variant)
{
    const struct ppl_study_config *const config = &variant->study->config;
    const char *const paths[] = {PPL_LOG_PATH(variant),
                                 PPL_PATH(variant, variant->saved_run, config->save)};
    uint64_t stamp = 0;
    struct stat file;
    for (size_t i = 0; i < PPL_COUNT_OF(paths) && variant->saved_run != PPL_NOT_GIVEN; i++)
        if (paths[i] && stat(paths[i], &file) == 0 && S_ISREG(file.st_mode))
            stamp = ppl_hash_add(stamp + (uint64_t)file.st_size, (uint64_t)file.st_mtim.tv_nsec);
    return stamp;
}

/* Every checkpoint is looked at now, so that no run advances in a study that cannot finish. */
static ppl_status check_saved_run(const struct ppl_study_variant *variant, uint64_t run,
                                  const char *path, ppl_error *error)
{
    const struct ppl_study_config *const config = &variant->study->config;
    const bool is_missing = access(path, F_OK) != 0;
    if (is_missing && config->until != PPL_NOT_GIVEN)
        return PPL_OK;
    if (is_missing)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s is missing; --until finishes a study in which some runs never started",
                        path);
    ppl_provenance found;
    PPL_TRY(ppl_file_provenance(path, &found, error));
    if (found.kind != PPL_FILE_CHECKPOINT || found.run == UINT64_MAX)
        return PPL_FAIL(error, PPL_E_FORMAT, "%s is damaged, or no checkpoint", path);
    if (found.run != run && !config->replay)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s holds run %" PRIu64 ", not run %" PRIu64, path,
                        found.run, run);
    if (strchr(found.study, '-') && strcmp(found.study, variant->id) != 0 &&
        !strstr(variant->earlier_ids, found.study))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s is of another study (%s) than the other runs (%s)", path, found.study,
                        variant->id);
    return PPL_OK;
}

/* Claims one of the files that an option names, for a run, or in the case of a log for them all. */
static ppl_status claim(const struct ppl_study_variant *variant, uint64_t run, const char *option,
                        const char *base, ppl_provenance contents, ppl_error *error)
{
    const struct ppl_study_state *const study = variant->study;
    const char *const path =
        PPL_PATH(variant, contents.kind == PPL_FILE_LOG ? PPL_NOT_GIVEN : run, base);
    if (path && strcmp(path, base) != 0 &&
        (ppl_is_stream(base) || ppl_file_is_same(base, "/dev/stdout")))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s writes several files here, so it cannot name the stream %s", option,
                        base);
    contents.is_shard = study->results->is_shard;
    /* A recording numbers its runs as it likes. */
    contents.run = study->config.replay ? UINT64_MAX : run;
    memcpy(contents.study, variant->id, sizeof contents.study);
    return ppl_outputs_claim(study->outputs, option, path, &contents, error);
}

static ppl_status claim_run(const struct ppl_study_variant *variant, uint64_t run, ppl_error *error)
{
    const struct ppl_study_config *const config = &variant->study->config;
    const char *const resumed = PPL_PATH(variant, run, config->resume);
    /* Saving over the checkpoint that was resumed is the usual thing. */
    const ppl_provenance saved = {
        PPL_FILE_CHECKPOINT,
        .continues = ppl_file_is_same(resumed, PPL_PATH(variant, run, config->save))};
    if (!saved.continues)
        PPL_TRY(ppl_outputs_spare(variant->study->outputs, "--resume", resumed, error));
    PPL_TRY(claim(variant, run, "--save", config->save, saved, error));
    if (resumed && !ppl_is_stream(resumed))
        PPL_TRY(check_saved_run(variant, run, resumed, error));
    return claim(variant, run, "--export", config->export,
                 (ppl_provenance){.kind = PPL_FILE_EXPORT}, error);
}

static ppl_status claim_variant(const struct ppl_study_variant *variant, ppl_error *error)
{
    const struct ppl_study_config *const config = &variant->study->config;
    for (uint64_t i = 0; i < config->runs && (config->save || config->resume || config->export);
         i++)
        PPL_TRY(claim_run(variant, config->first_run + i, error));
    if (config->report && ppl_is_stream(config->log))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "--report reads the log back, so it must be a file");
    const ppl_provenance log = {PPL_FILE_LOG, .continues = variant->log.kept_bytes > 0};
    PPL_TRY(claim(variant, config->first_run, "--log", config->log, log, error));
    PPL_TRY(claim(variant, PPL_NOT_GIVEN, "--choice-log", config->choice_log,
                  (ppl_provenance){.kind = PPL_FILE_OTHER}, error));
    /* A robot may answer only once the run that had it has ended, and saved. */
    if (ppl_study_stamp(variant) != variant->stamp)
        return PPL_FAIL(
            error, PPL_E_ARGUMENT,
            "another run wrote to the files of %s while this one started: resume it again",
            config->resume);
    return PPL_OK;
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
    struct ppl_study_config *const config = &study->config;
    if ((config->log && config->save) || !(study->is_on_robot || config->report))
        return PPL_OK;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.2000s/ppl-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    if (study->is_on_robot)
        PPL_TRY(make_robots_folder(folder, error));
    else if (!mkdtemp(folder))
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot make %s: %s", folder, strerror(errno));
    memcpy(study->folder, folder, sizeof folder);
    snprintf(study->own_log, sizeof study->own_log, "%s/run.csv", folder);
    snprintf(study->own_save, sizeof study->own_save, "%s/run.ppl", folder);
    study->saves_for_report = !config->save && !study->is_on_robot;
    config->log = config->log ? config->log : study->own_log;
    config->save = config->save ? config->save : study->own_save;
    return PPL_OK;
}

ppl_status ppl_study_open_files(struct ppl_study_state *study, ppl_error *error)
{
    const struct ppl_study_config *const config = &study->config;
    if (ppl_study_is_given(study, "save-every") && !config->save && !study->is_on_robot)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "--save-every needs --save");
    for (size_t i = 0; i < study->variant_count; i++)
        PPL_TRY(claim_variant(&study->variants[i], error));
    PPL_TRY(ppl_outputs_claim(study->outputs, "--report", config->report, NULL, error));
    PPL_TRY(ppl_report_check_page(config->report, error));
    if (config->report)
        PPL_TRY(ppl_report_check_tools(error));

    PPL_TRY(add_unasked_files(study, error));
    PPL_TRY(ppl_outputs_clear(study->outputs, study->plan.notice, study->plan.user, error));
    for (size_t i = 0; i < study->variant_count && config->log; i++) {
        struct ppl_shared_log *const log = &study->variants[i].log;
        PPL_TRY(ppl_open_in_place(PPL_LOG_PATH(&study->variants[i]), log->kept_bytes, log->header,
                                  &log->descriptor, error));
    }
    if (study->is_on_robot)
        PPL_NOTICE(study, "keeping a checkpoint in %s and a log in %s%s",
                   PPL_PATH(study->variants, config->first_run, config->save),
                   PPL_LOG_PATH(study->variants),
                   study->variant_count * config->runs > 1 ? ", and the other runs' beside them"
                                                           : "");
    return PPL_OK;
}

static ppl_status draw(const struct ppl_study_state *study, ppl_report *report, ppl_error *error)
{
    ppl_report_use_registry(report, study->host.registry);
    for (size_t i = 0; i < study->variant_count; i++) {
        struct ppl_study_variant *const variant = &study->variants[i];
        const char *const name =
            variant->name ? variant->name : ppl_results_text(study->results, 0, "agent");
        PPL_TRY(ppl_report_add(report, name, PPL_LOG_PATH(variant), error));
        for (uint64_t run = 0; run < study->config.runs && run < PPL_REPORTED_CHECKPOINTS; run++) {
            const char *const saved =
                PPL_PATH(variant, study->config.first_run + run, study->config.save);
            if (ppl_checkpoint_is_at(saved))
                PPL_TRY(ppl_report_add(report, name, saved, error));
        }
        const ppl_choice_fit *const fit = ppl_results_choices(study->results, i);
        if (fit)
            PPL_TRY(ppl_report_add_choices(
                report, name, ppl_results_text(study->results, i, "replay"), fit, error));
    }
    return ppl_report_write_page(report, study->config.report, error);
}

ppl_status ppl_study_close_files(struct ppl_study_state *study, ppl_status status, ppl_error *error)
{
    for (size_t i = 0; i < study->variant_count; i++)
        status = ppl_shared_log_close(&study->variants[i], status, error);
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
