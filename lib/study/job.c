#include "study/job.h"

#include "base/clock.h"
#include "base/grow.h"
#include "io/notes.h"
#include "study/logs/shared.h"
#include "study/opening.h"

#include <math.h>
#include <ppl/file.h>

/* However large the model, saving takes no more than this share of the time. */
#define MOST_TIME_SAVING 0.1

enum { LONGEST_NUMBER = 26 };

ppl_status ppl_numbers_add(struct ppl_numbers *numbers, double value, ppl_error *error)
{
    PPL_TRY(PPL_GROW(numbers->value, numbers->capacity, numbers->count + 1, error));
    numbers->value[numbers->count++] = value;
    return PPL_OK;
}

ppl_status ppl_job_read_history(struct ppl_job *job, ppl_error *error)
{
    const char *text = job->is_new ? NULL : ppl_job_note(job, job->study->task->history_note);
    for (double number = 0; ppl_note_take_number(&text, &number);)
        PPL_TRY(ppl_numbers_add(&job->history, number, error));
    return text && *text ? PPL_FAIL(error, PPL_E_FORMAT, "the checkpoint's notes are damaged")
                         : PPL_OK;
}

static char *print_numbers(const struct ppl_numbers *numbers)
{
    char *const text = calloc(numbers->count + 1, LONGEST_NUMBER);
    const locale_t host_locale = ppl_enter_c_locale();
    for (size_t i = 0, length = 0; text && i < numbers->count; i++)
        length += (size_t)snprintf(text + length, LONGEST_NUMBER, "%s%.17g", i ? " " : "",
                                   numbers->value[i]);
    ppl_leave_c_locale(host_locale);
    return text;
}

ppl_status ppl_job_catch_up(struct ppl_job *job, bool lacks_scores, ppl_error *error)
{
    const struct ppl_study_state *const study = job->study;
    const struct ppl_study_variant *const variant = job->variant;
    const char *const saved_id = job->is_new ? NULL : ppl_job_note(job, "study");
    job->goes_on_alike =
        job->is_restored && !job->is_redirected &&
        (saved_id ? strcmp(saved_id, variant->id) == 0 : !study->plan.body_settings->name);
    job->is_repeatable =
        job->is_new ? ppl_body_can_transfer(job->body) && !study->is_on_robot && !study->plan.agent
                    : job->goes_on_alike && ppl_job_note(job, "repeatable");

    const uint64_t logged =
        variant->log.last_steps ? variant->log.last_steps[job->run - study->config.first_run] : 0;
    const bool wants_whole_log = variant->log.last_steps || (variant->log.descriptor >= 0 &&
                                                             study->config.until != PPL_NOT_GIVEN);
    const bool has_gap = wants_whole_log && logged < job->saved_steps;
    if (job->is_repeatable || job->goes_on_alike)
        job->logged_steps = wants_whole_log ? logged : job->saved_steps;
    else if (logged > job->saved_steps)
        PPL_NOTICE(study,
                   "run %" PRIu64 ": the log already has steps %" PRIu64 " to %" PRIu64
                   ", which the checkpoint missed; they stay, so those numbers will appear twice",
                   job->run, job->saved_steps + 1, logged);

    const bool is_lacking = job->saved_steps > 0 && lacks_scores;
    if (job->is_repeatable && (has_gap || is_lacking))
        return ppl_job_start_over(job, error);
    if (has_gap)
        PPL_NOTICE(study,
                   "run %" PRIu64 ": the log lacks steps %" PRIu64 " to %" PRIu64
                   ", which cannot be repeated",
                   job->run, logged + 1, job->saved_steps);
    if (is_lacking)
        PPL_NOTICE(study, "run %" PRIu64 ": only the steps after %" PRIu64 " can be scored",
                   job->run, job->saved_steps);
    return PPL_OK;
}

/* Path is where it will be kept, or NULL. */
static ppl_status take_checkpoint(const struct ppl_job *job, const char *path,
                                  ppl_checkpoint **taken, ppl_error *error)
{
    const struct ppl_study_state *const study = job->study;
    /* Without its body a learner is as it was, and only the old checkpoint describes that body. */
    if (job->is_idle && !job->variant->replay) {
        size_t size = 0;
        const void *const bytes = ppl_checkpoint_bytes(job->resumed, &size);
        return ppl_checkpoint_load(size, bytes, taken, error);
    }
    /* Taking only some of a study's runs further must not make it forget the others. */
    const bool is_in_place = !job->is_new && ppl_file_is_same(path, PPL_PATH(job->variant, job->run,
                                                                             study->config.resume));
    const char *const before = is_in_place ? ppl_job_note(job, "runs") : NULL;
    const double known = fmax(before ? strtod(before, NULL) : 1,
                              ppl_job_is_first(job) ? (double)study->config.runs : 1);
    char runs[24];
    snprintf(runs, sizeof runs, "%.0f", known);
    char *const history = print_numbers(&job->history);
    ppl_setting own[6] = {{"study", job->variant->id}};
    size_t count = 1;
    if (job->history.count > 0)
        own[count++] = (ppl_setting){study->task->history_note, history};
    if (job->is_repeatable)
        own[count++] = (ppl_setting){"repeatable", "yes"};
    if (job->variant->earlier_ids[0])
        own[count++] = (ppl_setting){"earlier-ids", job->variant->earlier_ids};
    if (known > 1)
        own[count] = (ppl_setting){"runs", runs};

    ppl_setting *notes = NULL;
    ppl_status status =
        history ? ppl_settings_overlay(job->notes, own, &notes, error) : PPL_OUT_OF_MEMORY(error);
    if (status == PPL_OK)
        status = ppl_checkpoint_new(job->agent, job->body, notes, taken, error);
    ppl_settings_free(notes);
    free(history);
    return status;
}

static ppl_status write_checkpoint(const struct ppl_job *job, const char *path, ppl_error *error)
{
    ppl_checkpoint *taken = NULL;
    PPL_TRY(take_checkpoint(job, path, &taken, error));
    size_t size = 0;
    const void *const bytes = ppl_checkpoint_bytes(taken, &size);
    const ppl_status status = ppl_file_replace(path, size, bytes, error);
    ppl_checkpoint_free(taken);
    return status;
}

static ppl_status lend_checkpoint(const struct ppl_job *job, ppl_error *error)
{
    const struct ppl_study_state *const study = job->study;
    ppl_checkpoint *taken = NULL;
    PPL_TRY(take_checkpoint(job, NULL, &taken, error));
    const ppl_status status = study->plan.on_end(
        study->plan.user, (size_t)(job->variant - study->variants), job->run, taken, error);
    ppl_checkpoint_free(taken);
    return status;
}

static ppl_status save(struct ppl_job *job, ppl_error *error)
{
    const struct ppl_study_config *const config = &job->study->config;
    const double start = ppl_monotonic_seconds();
    const ppl_status status =
        write_checkpoint(job, PPL_PATH(job->variant, job->run, config->save), error);
    const double end = ppl_monotonic_seconds();
    job->untimed_seconds += end - start;
    job->save_due = end + fmax(config->save_every, (end - start) / MOST_TIME_SAVING);
    return status;
}

static void tell_progress(struct ppl_job *job, double share)
{
    const int64_t thousandths = (int64_t)(1000 * share);
    pthread_mutex_lock(&job->study->lock);
    job->study->thousandths_done += thousandths - job->thousandths_told;
    pthread_mutex_unlock(&job->study->lock);
    job->thousandths_told = thousandths;
}

/* Shows progress, saves if that is due, and heeds a stop. */
static ppl_status attend(struct ppl_job *job, ppl_error *error)
{
    const struct ppl_study_state *const study = job->study;
    const bool has_ticked = ppl_job_has_ticked(job);
    job->tick = study->tick;
    /* A robot must not make one more move while the next tick is on its way. */
    if (study->must_stop || (study->takes_turns && ppl_study_is_interrupted(study)))
        return PPL_FAIL(error, PPL_E_INTERRUPTED, "interrupted");

    const ppl_progress *const now = ppl_agent_progress(job->agent);
    const ppl_run_options *const limits = job->options;
    tell_progress(job, limits->steps
                           ? (double)(now->steps - job->start.steps) / (double)limits->steps
                           : (double)(now->episodes - job->start.episodes) /
                                 (double)(limits->episodes + 1));
    if (study->takes_turns && has_ticked)
        ppl_study_show_progress(study);
    if (!job->is_saved || job->awaited || ppl_monotonic_seconds() < job->save_due)
        return PPL_OK;
    /* The log first, so that it is never behind the checkpoint. */
    if (job->log)
        PPL_TRY(ppl_log_flush(job->log, error));
    return save(job, error);
}

/* Another build or machine may round differently, and then the run would not be the saved one. */
static ppl_status check_caught_up(struct ppl_job *job, ppl_error *error)
{
    ppl_archive *now = NULL;
    PPL_TRY(ppl_archive_new_writer(&now, error));
    ppl_status status = ppl_agent_save(job->agent, now, error);
    size_t size = 0;
    size_t awaited_size = 0;
    const void *const bytes = ppl_archive_bytes(now, &size);
    const void *const awaited = ppl_archive_bytes(job->awaited, &awaited_size);
    if (status == PPL_OK && (size != awaited_size || memcmp(bytes, awaited, size) != 0))
        status = PPL_FAIL(error, PPL_E_FORMAT,
                          "run %" PRIu64 " was saved by another machine or version, and repeats "
                          "differently here: its log is wrong from step %" PRIu64
                          "; resume it with --steps and a new log",
                          job->run, job->logged_steps + 1);
    ppl_archive_free(now);
    PPL_TRY(status);
    ppl_archive_free(job->awaited);
    job->awaited = NULL;
    return PPL_OK;
}

ppl_status ppl_job_step_slowly(struct ppl_job *job, const ppl_step *step, const double *extra,
                               ppl_error *error)
{
    const struct ppl_study_state *const study = job->study;
    if (step->restarts)
        PPL_NOTICE(study, "the body restarted; going on from a reset");
    if (job->log && step->progress->steps > job->logged_steps)
        PPL_TRY(ppl_log_write(job->log, step, extra, error));
    if (job->awaited && step->progress->steps == job->saved_steps)
        PPL_TRY(check_caught_up(job, error));
    if (study->plan.on_step) {
        job->untimed_seconds -= ppl_monotonic_seconds();
        PPL_TRY(study->plan.on_step(study->plan.user, step, error));
        job->untimed_seconds += ppl_monotonic_seconds();
    }
    return ppl_job_has_ticked(job) || study->is_on_robot ? attend(job, error) : PPL_OK;
}

/* Keeps what was learned after a run that ended with status, and returns the first failure. */
static ppl_status keep_work(struct ppl_job *job, ppl_status status, ppl_error *error)
{
    if (job->log) {
        const ppl_status logged = ppl_log_flush(job->log, status == PPL_OK ? error : NULL);
        status = status == PPL_OK ? logged : status;
    }
    /* A run that is being repeated has less than its checkpoint, as may one that never began. */
    const bool has_nothing = status != PPL_OK && ppl_agent_progress(job->agent)->steps == 0;
    if (!job->is_saved || job->awaited || has_nothing)
        return status;
    if (status == PPL_OK)
        return save(job, error);

    ppl_error cause;
    if (save(job, &cause) != PPL_OK)
        PPL_NOTICE(job->study, "%s", cause.message);
    else if (!job->study->saves_for_report)
        PPL_NOTICE(job->study, "saved %" PRIu64 " steps in %s",
                   ppl_agent_progress(job->agent)->steps,
                   PPL_PATH(job->variant, job->run, job->study->config.save));
    return status;
}

ppl_status ppl_job_run(struct ppl_job *job, const ppl_run_options *options,
                       ppl_status (*take_steps)(struct ppl_job *job, ppl_error *error),
                       ppl_error *error)
{
    struct ppl_study_state *const study = job->study;
    job->options = options;
    job->start = *ppl_agent_progress(job->agent);
    job->is_saved =
        study->config.save && ppl_agent_type_of(job->agent)->transfer &&
        (job->run - study->config.first_run < PPL_REPORTED_CHECKPOINTS || !study->saves_for_report);
    if (job->variant->log.descriptor >= 0)
        PPL_TRY(ppl_shared_log_join(job, error));
    if (study->plan.on_run)
        PPL_TRY(study->plan.on_run(study->plan.user, job->agent, job->body, error));
    job->minds_each_step = job->log || job->awaited || study->plan.on_step || study->is_on_robot;

    const double start = ppl_monotonic_seconds();
    /* A study can be finished from any one checkpoint, so its first is not kept waiting. */
    const bool is_urgent = ppl_job_is_first(job) && job->is_new && !study->saves_for_report;
    job->save_due = start + (is_urgent ? 0 : study->config.save_every);
    job->untimed_seconds = 0;
    ppl_status status = PPL_OK;
    if (take_steps)
        status = take_steps(job, error);
    else if (options->steps || options->episodes)
        status = ppl_run(job->agent, job->body, options, error);
    const double seconds = ppl_monotonic_seconds() - start - job->untimed_seconds;

    struct ppl_variant_results *const results =
        &study->results->variants[job->variant - study->variants];
    pthread_mutex_lock(&study->lock);
    results->seconds += seconds;
    results->timed_steps += (double)(ppl_agent_progress(job->agent)->steps - job->start.steps);
    pthread_mutex_unlock(&study->lock);

    /* Half of a bad recording must not replace a good checkpoint: the file can be read again. */
    const bool is_bad_recording = take_steps && status != PPL_OK && status != PPL_E_INTERRUPTED;
    PPL_TRY(is_bad_recording ? status : keep_work(job, status, error));
    return study->plan.on_end ? lend_checkpoint(job, error) : PPL_OK;
}

ppl_status ppl_job_end(struct ppl_job *job, bool has_begun, ppl_error *error)
{
    ppl_log_free(job->log);
    ppl_accuracy_free(job->accuracy);
    if (job->agent && job->agent != job->study->plan.agent)
        ppl_agent_free(job->agent);
    if (!job->borrows_body)
        ppl_body_free(job->body);
    ppl_checkpoint_free(job->resumed);
    ppl_archive_free(job->awaited);
    free(job->history.value);
    if (!has_begun)
        return PPL_OK;
    tell_progress(job, 1);
    return job->variant->log.descriptor >= 0 ? ppl_shared_log_leave(job, error) : PPL_OK;
}
