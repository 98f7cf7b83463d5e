#include "common/shared_log.h"

#include "common/outputs.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 16 };

static ppl_status cannot_write(const char *path, ppl_status status, ppl_error *error)
{
    return ppl_fail(error, status, "cannot write %s: %s", path, strerror(errno));
}

static bool write_all(int file, const char *bytes, size_t size)
{
    for (ssize_t written = 0; size > 0; bytes += written, size -= (size_t)written)
        if ((written = write(file, bytes, size)) < 0)
            return false;
    return true;
}

/* The step in the last line of a text that ends at newline, if that line is of this run; else 0. */
static uint64_t last_step(const char *text, const char *newline, uint64_t run)
{
    const char *const before = memrchr(text, '\n', (size_t)(newline - text));
    char *comma = NULL;
    const bool is_ours = before && strtoull(before + 1, &comma, 10) == run && *comma == ',';
    return is_ours ? strtoull(comma + 1, NULL, 10) : 0;
}

/* Readies an earlier log for more rows, dropping a last one that a crash cut short. */
static ppl_status continue_file(struct job *job, const char *path, off_t size, const char *header,
                                ppl_error *error)
{
    char block[BLOCK_SIZE];
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return cannot_write(path, PPL_E_ARGUMENT, error);
    const bool matches = pread(file, block, sizeof block, 0) >= (ssize_t)strlen(header) &&
                         memcmp(block, header, strlen(header)) == 0;
    const off_t tail = size > BLOCK_SIZE ? size - BLOCK_SIZE : 0;
    const ssize_t got = matches ? pread(file, block, sizeof block, tail) : 0;
    const char *const newline = got > 0 ? memrchr(block, '\n', (size_t)got) : NULL;
    const bool ready = newline && ftruncate(file, tail + (newline - block) + 1) == 0;
    close(file);
    if (ready && job->is_restored)
        job->logged_steps = last_step(block, newline, ppl_agent_seed(job->agent).run);
    return ready ? PPL_OK
                 : ppl_fail(error, PPL_E_ARGUMENT,
                            "a resumed run adds to its log, but %s is not such a log", path);
}

static ppl_status start_file(struct job *job, ppl_error *error)
{
    const struct study *const study = job->study;
    struct variant *const variant = &study->variants[job->variant];
    const char *const path = variant_path(study, job->variant, study->config.log);

    /* The header depends on the agent and the body alone. */
    ppl_log *sample = NULL;
    TRY(ppl_log_new(-1, job->agent, job->body, job->extra_columns, &sample, error));
    const char *const header = lasting_text("%s", ppl_log_header(sample));
    ppl_log_free(sample);

    struct stat old;
    const bool continues =
        job->resumed && stat(path, &old) == 0 && S_ISREG(old.st_mode) && old.st_size > 0;
    if (continues)
        TRY(continue_file(job, path, old.st_size, header, error));
    else if (study->is_on_robot)
        TRY(set_aside(path, error));

    variant->log_descriptor =
        open(path, O_WRONLY | O_CREAT | O_CLOEXEC | (continues ? O_APPEND : O_TRUNC), 0666);
    variant->log_is_open = variant->log_descriptor >= 0;
    if (!variant->log_is_open ||
        (!continues && !write_all(variant->log_descriptor, header, strlen(header))))
        return cannot_write(path, PPL_E_ARGUMENT, error);
    return PPL_OK;
}

static bool has_turn(const struct job *job)
{
    const struct study *const study = job->study;
    return study->config.first_run + study->variants[job->variant].runs_logged == job->run;
}

ppl_status join_log(struct job *job, ppl_error *error)
{
    struct study *const study = job->study;
    const struct variant *const variant = &study->variants[job->variant];
    pthread_mutex_lock(&study->lock);
    const bool is_next = has_turn(job);
    pthread_mutex_unlock(&study->lock);

    if (is_next && !variant->log_is_open)
        TRY(start_file(job, error));
    if (!is_next && !(job->spool = tmpfile()))
        return cannot_write("a temporary file", PPL_E_SYSTEM, error);
    return ppl_log_new(is_next ? variant->log_descriptor : fileno(job->spool), job->agent,
                       job->body, job->extra_columns, &job->log, error);
}

static ppl_status empty_spool(int spool, int file, ppl_error *error)
{
    char block[BLOCK_SIZE];
    ssize_t got = 0;
    for (off_t done = 0; (got = pread(spool, block, sizeof block, done)) != 0; done += got)
        if (got < 0 || !write_all(file, block, (size_t)got))
            return cannot_write("the log", PPL_E_SYSTEM, error);
    return PPL_OK;
}

ppl_status leave_log(struct job *job, ppl_error *error)
{
    struct study *const study = job->study;
    struct variant *const variant = &study->variants[job->variant];
    pthread_mutex_lock(&study->lock);
    while (!has_turn(job))
        pthread_cond_wait(&study->changed, &study->lock);
    pthread_mutex_unlock(&study->lock);

    ppl_status status = PPL_OK;
    if (job->spool && variant->log_is_open)
        status = empty_spool(fileno(job->spool), variant->log_descriptor, error);
    if (job->spool)
        fclose(job->spool);

    pthread_mutex_lock(&study->lock);
    variant->runs_logged++;
    pthread_cond_broadcast(&study->changed);
    pthread_mutex_unlock(&study->lock);
    return status;
}
