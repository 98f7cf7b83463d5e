#include "study/logs/shared.h"

#include "io/descriptor.h"
#include "io/provenance.h"
#include "study/logs/pieces.h"

static ppl_status new_log(const struct ppl_job *job, int descriptor, ppl_log **log,
                          ppl_error *error)
{
    return ppl_log_new_in(job->variant->log.names_study ? job->variant->id : NULL, descriptor,
                          job->agent, job->body, job->study->task->extra_columns, log, error);
}

/* The header depends on the agent and the body alone. */
static ppl_status make_header(const struct ppl_job *job, bool names_study, ppl_error *error)
{
    struct ppl_shared_log *const log = &job->variant->log;
    ppl_log *sample = NULL;
    log->names_study = names_study;
    PPL_TRY(new_log(job, -1, &sample, error));
    free(log->header);
    log->header = strdup(ppl_log_header(sample));
    ppl_log_free(sample);
    return log->header ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

/* A log of 0.1.0 names no study. It can only be that of a checkpoint as old, in the same state. */
static bool may_be_its_own(const struct ppl_job *job, const struct ppl_pieces *old)
{
    const ppl_observation *const seen = job->is_restored ? ppl_body_latest(job->body) : NULL;
    return job->resumed && !ppl_settings_value(ppl_checkpoint_notes(job->resumed), "repeatable") &&
           !(seen && !seen->label && old->state_found && old->state_found != seen->state + 1ULL);
}

static ppl_status take_over(const struct ppl_job *job, const char *path, struct ppl_pieces *old,
                            ppl_error *error)
{
    const struct ppl_study_config *const config = &job->study->config;
    struct ppl_study_variant *const variant = job->variant;
    ppl_status status = ppl_pieces_read(old, path, error);
    const char *const study = status == PPL_OK && old->count > 0 ? old->piece->study : "";
    /* A learner that moves from a simulation to a robot starts a recording of its own. */
    if (ppl_is_robots(variant->id) && study[0] && !ppl_is_robots(study))
        return PPL_OK;
    if (status == PPL_OK && strcmp(old->header, variant->log.header) != 0)
        PPL_TRY(make_header(job, false, error));
    if (status == PPL_E_FORMAT ||
        (status == PPL_OK && strcmp(old->header, variant->log.header) != 0))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "a resumed run adds to its log, but %s is not such a log%s%s", path,
                        status ? ": " : "", status ? error->message : "");
    PPL_TRY(status);

    if (!(variant->log.last_steps = calloc((size_t)config->runs, sizeof(uint64_t))))
        return PPL_OUT_OF_MEMORY(error);
    ppl_pieces_sort(old);
    bool has_our_runs = old->count == 0;
    for (size_t i = 0; i < old->count; i++) {
        const struct ppl_piece *const piece = &old->piece[i];
        const bool is_last = i + 1 == old->count || piece[1].run != piece->run;
        const bool is_ours = piece->study[0] ? strcmp(piece->study, variant->id) == 0 ||
                                                   strstr(variant->earlier_ids, piece->study)
                                             : may_be_its_own(job, old);
        if (is_last && !is_ours)
            return PPL_FAIL(
                error, PPL_E_ARGUMENT,
                "%s is the log of another study (%s), so this one (%s) cannot add to it", path,
                piece->study[0] ? piece->study : "unnamed", variant->id);
        const uint64_t index = piece->run - config->first_run;
        has_our_runs |= index < config->runs;
        if (index < config->runs && piece->last_step > variant->log.last_steps[index])
            variant->log.last_steps[index] = piece->last_step;
    }
    variant->log.kept_bytes = old->whole_size;
    return has_our_runs
               ? PPL_OK
               : PPL_FAIL(error, PPL_E_ARGUMENT,
                          "%s is the log of another shard: it holds no step of run %" PRIu64, path,
                          config->first_run);
}

ppl_status ppl_shared_log_plan(const struct ppl_job *job, ppl_error *error)
{
    PPL_TRY(make_header(job, true, error));
    const char *const path = PPL_LOG_PATH(job->variant);
    struct stat about;
    const bool goes_on = job->resumed || job->saved_steps > 0;
    if (!path || !goes_on || stat(path, &about) != 0 || !S_ISREG(about.st_mode) ||
        about.st_size == 0)
        return PPL_OK;
    struct ppl_pieces old = {.sought_run = job->run, .sought_step = job->saved_steps};
    const ppl_status status = take_over(job, path, &old, error);
    ppl_pieces_release(&old);
    return status;
}

static bool has_turn(const struct ppl_job *job)
{
    return job->study->config.first_run + job->variant->log.runs_done == job->run;
}

ppl_status ppl_shared_log_join(struct ppl_job *job, ppl_error *error)
{
    pthread_mutex_lock(&job->study->lock);
    const bool is_next = has_turn(job);
    pthread_mutex_unlock(&job->study->lock);
    if (!is_next && !(job->spool = tmpfile()))
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot write a temporary file: %s", strerror(errno));
    PPL_TRY(new_log(job, is_next ? job->variant->log.descriptor : fileno(job->spool), &job->log,
                    error));
    if (job->variant->recording_count > 1 &&
        strcmp(ppl_log_header(job->log), job->variant->log.header) != 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "run %" PRIu64 " needs other columns in the log than the first file does; "
                        "do the files hold the same kind of states?",
                        job->run);
    return PPL_OK;
}

static ppl_status empty_spool(int spool, int file, ppl_error *error)
{
    char block[1 << 16];
    ssize_t got = 0;
    for (off_t done = 0; (got = pread(spool, block, sizeof block, done)) != 0; done += got)
        if (got < 0 || !ppl_write_all(file, (size_t)got, block))
            return PPL_FAIL(error, PPL_E_SYSTEM, "cannot write the log: %s", strerror(errno));
    return PPL_OK;
}

ppl_status ppl_shared_log_leave(struct ppl_job *job, ppl_error *error)
{
    struct ppl_study_state *const study = job->study;
    pthread_mutex_lock(&study->lock);
    while (!has_turn(job))
        pthread_cond_wait(&study->changed, &study->lock);
    pthread_mutex_unlock(&study->lock);

    ppl_status status = PPL_OK;
    if (job->spool) {
        status = empty_spool(fileno(job->spool), job->variant->log.descriptor, error);
        fclose(job->spool);
    }

    pthread_mutex_lock(&study->lock);
    job->variant->log.runs_done++;
    pthread_cond_broadcast(&study->changed);
    pthread_mutex_unlock(&study->lock);
    return status;
}

ppl_status ppl_shared_log_close(const struct ppl_study_variant *variant, ppl_status status,
                                ppl_error *error)
{
    const struct ppl_study_state *const study = variant->study;
    if (variant->log.descriptor >= 0 && close(variant->log.descriptor) != 0 && status == PPL_OK)
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot write the log: %s", strerror(errno));
    if (status != PPL_OK || !variant->log.kept_bytes || study->config.until == PPL_NOT_GIVEN ||
        study->is_on_robot || study->config.runs == 1)
        return status;

    /* As in an unbroken study, each run's rows must be together. */
    const char *const path = PPL_LOG_PATH(variant);
    struct ppl_pieces pieces = {0};
    status = ppl_pieces_read(&pieces, path, error);
    if (status == PPL_OK && ppl_pieces_sort(&pieces))
        status = ppl_pieces_write(&pieces, path, error);
    ppl_pieces_release(&pieces);
    return status;
}
