/* Running the jobs of a study side by side. */
#include "study/job.h"
#include "study/stages.h"

#include <sched.h>
#include <time.h>

enum { MOST_THREADS = 1024, TICK_NS = 100000000 };

static uint64_t job_count(const struct ppl_study_state *study)
{
    return study->config.runs * study->variant_count;
}

/* The first failure stops the study. */
static void note_outcome(struct ppl_study_state *study, ppl_status status, const ppl_error *error)
{
    if (status != PPL_OK && !atomic_exchange(&study->must_stop, true)) {
        study->status = status;
        study->error = *error;
        study->tick++;
    }
}

/* Hands a job the body of the thread's last one, if that spares it reading the world again. */
static void hand_on(ppl_body *used, struct ppl_job *job)
{
    const struct ppl_study_config *const config = &job->study->config;
    if (used && !config->resume && ppl_body_rewind(used, (ppl_seed){config->seed, job->run}))
        job->body = used;
    else
        ppl_body_free(used);
}

/* Takes the body that the last job used, or NULL, and returns its own. */
static ppl_body *do_job(const struct ppl_job *first, uint64_t index, ppl_body *used)
{
    struct ppl_study_state *const study = first->study;
    struct ppl_job job =
        index == 0
            ? *first
            : (struct ppl_job){.study = study,
                               .variant = &study->variants[index % study->variant_count],
                               .run = study->config.first_run + index / study->variant_count};
    job.tick = study->tick;
    hand_on(used, &job);
    ppl_error error = {""};
    if (index > 0)
        note_outcome(study, study->task->open(&job, &error), &error);
    /* A failure is noted before the job ends, which may have to wait for the others to stop. */
    if (!study->must_stop)
        note_outcome(study, study->task->run(&job, &error), &error);
    job.borrows_body = true;
    note_outcome(study, ppl_job_end(&job, true, &error), &error);
    return job.body == study->plan.body ? NULL : job.body;
}

static void *work(void *first)
{
    struct ppl_study_state *const study = ((struct ppl_job *)first)->study;
    ppl_body *body = NULL;
    pthread_mutex_lock(&study->lock);
    while (!study->must_stop && study->jobs_begun < job_count(study)) {
        const uint64_t index = study->jobs_begun++;
        pthread_mutex_unlock(&study->lock);
        body = do_job(first, index, body);
        pthread_mutex_lock(&study->lock);
    }
    study->threads_at_work--;
    pthread_cond_broadcast(&study->changed);
    pthread_mutex_unlock(&study->lock);
    ppl_body_free(body);
    return NULL;
}

static uint32_t thread_count(const struct ppl_study_state *study)
{
    cpu_set_t cores;
    uint32_t count = study->config.threads;
    if (count == 0)
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
    return count < job_count(study) ? count : (uint32_t)job_count(study);
}

/* Keeps time for the jobs, which never look at a clock between ticks. It holds the lock. */
static void supervise(struct ppl_study_state *study)
{
    while (study->threads_at_work > 0) {
        struct timespec due;
        clock_gettime(CLOCK_MONOTONIC, &due);
        due.tv_sec += (due.tv_nsec + TICK_NS) / 1000000000;
        due.tv_nsec = (due.tv_nsec + TICK_NS) % 1000000000;
        while (study->threads_at_work > 0 &&
               pthread_cond_clockwait(&study->changed, &study->lock, CLOCK_MONOTONIC, &due) == 0)
            continue;

        study->tick++;
        if (study->threads_at_work > 0 && ppl_study_is_interrupted(study))
            note_outcome(study, PPL_E_INTERRUPTED, &(ppl_error){"interrupted"});
        if (!study->takes_turns)
            ppl_study_show_progress(study);
    }
}

static void *supervise_from_aside(void *state)
{
    struct ppl_study_state *const study = state;
    pthread_mutex_lock(&study->lock);
    supervise(study);
    pthread_mutex_unlock(&study->lock);
    return NULL;
}

/* The caller's own bodies and callbacks may be tied to its thread, as a window is. */
static bool work_in_turn(struct ppl_study_state *study, struct ppl_job *first)
{
    pthread_t supervisor;
    study->threads_at_work = 1;
    if (pthread_create(&supervisor, NULL, supervise_from_aside, study) != 0)
        return false;
    work(first);
    pthread_join(supervisor, NULL);
    ppl_study_show_progress(study);
    return true;
}

static bool work_side_by_side(struct ppl_study_state *study, struct ppl_job *first)
{
    pthread_t threads[MOST_THREADS];
    const uint32_t wanted = thread_count(study);
    pthread_mutex_lock(&study->lock);
    uint32_t started = 0;
    while (started < wanted && pthread_create(&threads[started], NULL, work, first) == 0)
        started++;
    study->threads_at_work = started;
    supervise(study);
    pthread_mutex_unlock(&study->lock);
    for (uint32_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    return started > 0;
}

ppl_status ppl_study_run_jobs(struct ppl_study_state *study, struct ppl_job *first,
                              ppl_error *error)
{
    const bool has_started = (study->takes_turns ? work_in_turn : work_side_by_side)(study, first);
    if (study->jobs_begun == 0)
        ppl_job_end(first, false, NULL);
    if (!has_started)
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot start a thread");
    return study->status == PPL_OK ? PPL_OK
                                   : PPL_FAIL(error, study->status, "%s", study->error.message);
}
