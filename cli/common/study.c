#include "common/study.h"

#include "common/host.h"
#include "common/job.h"
#include "common/outputs.h"
#include "common/program.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ROW(...) OPTION(struct study_config, __VA_ARGS__)
const ppl_setting_info study_options[] = {
    ROW(body, "body", "SPEC", NULL, TEXT, 0, 0, "what to act through: one of the bodies below"),
    ROW(seed, "seed", "N", "1", U64, 0, 0x1p64, "draws the worlds and every random choice"),
    ROW(runs, "runs", "N", "1", U64, 1, 1e7, "independent runs to average"),
    ROW(first_run, "first-run", "K", "0", U64, 0, 1e15,
        "the number of the first run, to split a study into shards"),
    ROW(threads, "threads", "N", NULL, U32, 1, 1024, "runs at a time (one for each core)"),
    ROW(log, "log", "FILE.csv", NULL, TEXT, 0, 0, "write a row for every step"),
    ROW(save, "save", "FILE", NULL, TEXT, 0, 0, "keep a checkpoint, however the run ends"),
    ROW(save_every, "save-every", "SECONDS", "5", REAL, 0, 1e9, "the time between checkpoints"),
    ROW(resume, "resume", "FILE", NULL, TEXT, 0, 0, "go on from a checkpoint"),
    ROW(report, "report", "FILE.html", NULL, TEXT, 0, 0, "draw the results on one page"),
    ROW(json, "json", NULL, NULL, FLAG, 0, 0, "print the results as one JSON object"),
    {0}};

enum { MOST_THREADS = 1024, BAR_WIDTH = 40, TICK_NS = 100000000, TICKS_BEFORE_BAR = 3 };

void study_read(struct study *study, const struct command_line *line, const char *default_body,
                size_t variant_count)
{
    *study = (struct study){.line = line,
                            .host = make_host(line),
                            .body_settings = given_for_body(line),
                            .variants = lasting(variant_count, sizeof *study->variants),
                            .results = lasting(variant_count, sizeof *study->results),
                            .variant_count = variant_count,
                            .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
                            .changed = PTHREAD_COND_INITIALIZER};
    read_options(line, study_options, &study->config);
    study->body_spec = study->config.body ? study->config.body : default_body;
    for (size_t i = 0; i < variant_count; i++)
        study->results[i] = (struct results){.facts = json_object(),
                                             .first_run = study->config.first_run,
                                             .runs = study->config.runs};
    refuse_clashing_paths(line);
}

static void note_failure(struct study *study, ppl_status status, const ppl_error *error)
{
    pthread_mutex_lock(&study->lock);
    if (!atomic_exchange(&study->failed, true)) {
        study->status = status;
        study->error = *error;
    }
    study->tick++;
    pthread_mutex_unlock(&study->lock);
}

static uint64_t job_count(const struct study *study)
{
    return study->config.runs * study->variant_count;
}

static bool take_job(struct study *study, uint64_t *index)
{
    pthread_mutex_lock(&study->lock);
    *index = study->jobs_begun++;
    pthread_mutex_unlock(&study->lock);
    return *index < job_count(study);
}

static void *work(void *shared)
{
    struct study *const study = shared;
    for (uint64_t index = 0; !study->failed && take_job(study, &index);) {
        ppl_error error = {""};
        struct job job;
        job_begin(&job, study, (size_t)(index % study->variant_count),
                  study->config.first_run + index / study->variant_count);
        const ppl_status status = was_interrupted()
                                      ? ppl_fail(&error, PPL_E_INTERRUPTED, "interrupted")
                                      : study->run_job(&job, &error);
        /* Before the job ends, which may have to wait for the others to stop. */
        if (status != PPL_OK)
            note_failure(study, status, &error);
        const ppl_status ended = job_end(&job, &error);
        if (ended != PPL_OK)
            note_failure(study, ended, &error);
    }
    pthread_mutex_lock(&study->lock);
    study->threads_at_work--;
    pthread_cond_broadcast(&study->changed);
    pthread_mutex_unlock(&study->lock);
    return NULL;
}

static uint32_t thread_count(const struct study *study)
{
    /* A robot, a port or a command may be the only one of its kind. */
    const ppl_body_kind *const kind = ppl_body_kind_of(study->body_spec, study->host);
    if (study->owns_terminal || kind != ppl_body_kind_of(study->body_spec, NULL))
        return 1;
    cpu_set_t cores;
    uint32_t count = study->config.threads;
    if (count == 0)
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
    return count < job_count(study) ? count : (uint32_t)job_count(study);
}

static void draw_bar(int thousandths)
{
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)(thousandths * BAR_WIDTH / 1000));
    fprintf(stderr, "\r[%-*s] %3d%%", BAR_WIDTH, bar, thousandths / 10);
}

/* Keeps time for the jobs, which never look at a clock between ticks, and shows their progress. */
static void supervise(struct study *study)
{
    const bool shows_bar = isatty(STDERR_FILENO) && !study->owns_terminal;
    int drawn = -1;
    while (study->threads_at_work > 0) {
        struct timespec due;
        clock_gettime(CLOCK_MONOTONIC, &due);
        due.tv_sec += (due.tv_nsec + TICK_NS) / 1000000000;
        due.tv_nsec = (due.tv_nsec + TICK_NS) % 1000000000;
        while (study->threads_at_work > 0 &&
               pthread_cond_clockwait(&study->changed, &study->lock, CLOCK_MONOTONIC, &due) == 0)
            continue;

        const int done = (int)(study->thousandths_done / (int64_t)job_count(study));
        if (++study->tick > TICKS_BEFORE_BAR && shows_bar && done != drawn)
            draw_bar(drawn = done);
    }
    if (drawn >= 0)
        fputs("\r\033[K", stderr);
}

ppl_status study_run(struct study *study, ppl_error *error)
{
    for (size_t i = 0; i < study->variant_count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            if (strcmp(study->variants[earlier].name, study->variants[i].name) == 0)
                return ppl_fail(error, PPL_E_ARGUMENT, "\"%s\" is listed twice",
                                study->variants[i].name);
    TRY(prepare_outputs(study, error));

    pthread_t threads[MOST_THREADS];
    const uint32_t wanted = thread_count(study);
    uint32_t started = 0;
    pthread_mutex_lock(&study->lock);
    while (started < wanted && pthread_create(&threads[started], NULL, work, study) == 0)
        started++;
    study->threads_at_work = started;
    supervise(study);
    pthread_mutex_unlock(&study->lock);
    for (uint32_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);

    if (started == 0)
        return ppl_fail(error, PPL_E_SYSTEM, "cannot start a thread");
    *error = study->error;
    TRY(study->status);
    return finish_outputs(study, error);
}

bool study_print_json(const struct study *study)
{
    if (study->config.json)
        print_results_json(study->variant_count, study->results,
                           given_value(study->line, "first-run") != NULL);
    return study->config.json;
}

int study_finish(struct study *study, ppl_status status, const ppl_error *error)
{
    remove_scratch(study);
    for (size_t i = 0; i < study->variant_count; i++)
        json_decref(study->results[i].facts);
    return finish(status, error);
}
