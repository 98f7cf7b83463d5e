#include "study/pool.h"

#include "study/job.h"

#include <sched.h>
#include <time.h>

enum { MOST_THREADS = 1024, TICK_NS = 100000000 };

static uint64_t job_count(const struct ppl_study_state *study)
{
    return study->config.runs * study->variant_count;
}

/* Call it under the lock. */
static void stop(struct ppl_study_state *study, ppl_status status, const ppl_error *error)
{
    if (!atomic_exchange(&study->must_stop, true)) {
        study->status = status;
        study->error = *error;
    }
    study->tick++;
}

static void note_outcome(struct ppl_study_state *study, ppl_status status, const ppl_error *error)
{
    pthread_mutex_lock(&study->lock);
    if (status != PPL_OK)
        stop(study, status, error);
    pthread_mutex_unlock(&study->lock);
}

static bool take_job(struct ppl_study_state *study, uint64_t *index)
{
    pthread_mutex_lock(&study->lock);
    const bool has_one = !study->must_stop && study->jobs_begun < job_count(study);
    *index = has_one ? study->jobs_begun++ : 0;
    pthread_mutex_unlock(&study->lock);
    return has_one;
}

static void *work(void *shared)
{
    const struct ppl_job *const first = shared;
    struct ppl_study_state *const study = first->study;
    for (uint64_t index = 0; take_job(study, &index);) {
        ppl_error error = {""};
        struct ppl_job job =
            index == 0
                ? *first
                : (struct ppl_job){.study = study,
                                   .variant = &study->variants[index % study->variant_count],
                                   .run = study->config.first_run + index / study->variant_count};
        job.tick = study->tick;
        ppl_status status = index == 0 ? PPL_OK : study->task->open(&job, &error);
        if (status == PPL_OK)
            status = study->must_stop ? PPL_E_INTERRUPTED : study->task->run(&job, &error);
        /* Before the job ends, which may have to wait for the others to stop. */
        note_outcome(study, status, &error);
        note_outcome(study, ppl_job_end(&job, true, &error), &error);
    }
    pthread_mutex_lock(&study->lock);
    study->threads_at_work--;
    pthread_cond_broadcast(&study->changed);
    pthread_mutex_unlock(&study->lock);
    return NULL;
}

static uint32_t thread_count(const struct ppl_study_state *study)
{
    cpu_set_t cores;
    uint32_t count = study->takes_turns ? 1 : study->config.threads;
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
            stop(study, PPL_E_INTERRUPTED, &(ppl_error){"interrupted"});
        if (study->plan.progress)
            study->plan.progress(study->plan.user,
                                 (double)study->thousandths_done / 1000 / (double)job_count(study));
    }
}

ppl_status ppl_study_run_jobs(struct ppl_study_state *study, struct ppl_job *first,
                              ppl_error *error)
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

    if (study->jobs_begun == 0)
        ppl_job_end(first, false, NULL);
    if (started == 0)
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot start a thread");
    return study->status == PPL_OK ? PPL_OK
                                   : PPL_FAIL(error, study->status, "%s", study->error.message);
}
