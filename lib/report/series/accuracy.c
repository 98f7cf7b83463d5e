/*
 * Accuracy against prediction length. A model learns the first half of a run again, and is scored
 * on a walk made of second halves, with an equal share from each series in the same world. On its
 * own path alone, an explorer that seeks out what it does not know would seem the worse for it.
 */
#include "base/check.h"
#include "report/series/series.h"

#include <stdlib.h>

/* Predictions in the first run, and in each later one. */
enum { FIRST_PREDICTIONS = 2000, LATER_PREDICTIONS = 200 };

struct exam {
    struct series *series;
    const struct report_config *config;
    struct series *const *peers; /* [count], with series among them */
    size_t count;
    ppl_body_info sizes; /* that suit them all */
};

static const struct walk *walk_of(const struct series *series, uint64_t run)
{
    const struct exploration *const found = series->exploration;
    for (const struct walk *walk = found->walks; walk < found->walks + found->walk_count; walk++)
        if (walk->run == run)
            return walk;
    return NULL;
}

/* Scores a peer's share of the walk. */
static ppl_status follow(const struct exam *exam, const struct series *peer, uint64_t run,
                         ppl_accuracy *accuracy, ppl_progress *progress, ppl_error *error)
{
    const struct exploration *const found = peer->exploration;
    const struct walk *const walk = walk_of(peer, run);
    const struct transition *const first = found->transitions + walk->first + walk->count / 2;
    const size_t length = (walk->count - walk->count / 2 + exam->count - 1) / exam->count;
    for (const struct transition *step = first; step < first + length; step++) {
        const ppl_observation before =
            ppl_logged_observation(found, exam->sizes.states, step->state);
        const ppl_observation after = ppl_logged_observation(found, exam->sizes.states, step->next);
        progress->episodes += step == first || step->starts_episode;
        PPL_TRY(ppl_accuracy_step(
            accuracy, &(ppl_step){progress, &before, &after, .action = step->action}, error));
    }
    return PPL_OK;
}

static ppl_status score(const struct exam *exam, uint64_t run, ppl_accuracy *accuracy,
                        ppl_error *error)
{
    struct trend *const trend = &exam->series->trends[ACCURACY_TREND];
    ppl_progress progress = {0};
    for (size_t i = 0; i < exam->count; i++)
        PPL_TRY(follow(exam, exam->peers[i], run, accuracy, &progress, error));
    for (uint32_t length = 1; length <= exam->config->horizon; length++) {
        ppl_accuracy_score scored;
        PPL_TRY(ppl_accuracy_at(accuracy, length, &scored, error));
        PPL_TRY(ppl_trend_add(trend, length, scored.accuracy, error));
    }
    ppl_trend_end_run(trend);
    return PPL_OK;
}

static ppl_status examine_run(const struct exam *exam, struct walk lesson, size_t spacing,
                              ppl_error *error)
{
    ppl_model *model = NULL;
    ppl_accuracy *accuracy = NULL;
    ppl_status status = ppl_relearn(exam->series, exam->config, &exam->sizes,
                                    ppl_series_hidden_part(exam->series), lesson, &model, error);
    const ppl_model *const hidden = status == PPL_OK ? ppl_telling_part(model) : NULL;
    if (status == PPL_OK)
        status = ppl_accuracy_new(hidden ? hidden : model, exam->config->horizon, spacing,
                                  &accuracy, error);
    if (status == PPL_OK)
        status = score(exam, lesson.run, accuracy, error);
    ppl_accuracy_free(accuracy);
    ppl_model_free(model);
    return status;
}

/* The mean length of the peers' first halves of a run; 0 unless each has one. */
static size_t common_half(const struct exam *exam, uint64_t run)
{
    size_t sum = 0;
    for (size_t i = 0; i < exam->count; i++) {
        const struct walk *const walk = walk_of(exam->peers[i], run);
        if (!walk || walk->count < 2)
            return 0;
        sum += walk->count / 2;
    }
    return sum / exam->count;
}

static ppl_status examine(const struct exam *exam, ppl_error *error)
{
    struct exploration *const found = exam->series->exploration;
    const size_t most = ppl_series_hidden_part(exam->series) ? EXAMINED_HIDDEN_STEPS : SIZE_MAX;
    size_t learned = 0;
    for (size_t i = 0; i < found->walk_count && learned < most; i++) {
        struct walk lesson = found->walks[i];
        const size_t half = common_half(exam, lesson.run);
        if (half == 0)
            continue;
        lesson.count = lesson.count / 2 < most ? lesson.count / 2 : most;
        learned += lesson.count;
        const size_t wanted = found->examined_runs++ ? LATER_PREDICTIONS : FIRST_PREDICTIONS;
        PPL_TRY(examine_run(exam, lesson, half / wanted + 1, error));
    }
    return PPL_OK;
}

ppl_status ppl_report_examine(ppl_report *report, ppl_error *error)
{
    struct series **const peers = calloc(report->series_count, sizeof(struct series *));
    if (!peers)
        return PPL_OUT_OF_MEMORY(error);
    struct series *const end = report->series + report->series_count;
    ppl_status status = PPL_OK;
    for (const struct series *world = report->series; world < end; world++) {
        struct exam exam = {.config = &report->config, .peers = peers};
        for (struct series *series = report->series; series < end; series++) {
            if (series->world != world || !series->exploration || !series->exploration->walk_count)
                continue;
            const ppl_body_info own = series->exploration->sizes;
            if (exam.count == 0 || own.states > exam.sizes.states)
                exam.sizes = own;
            peers[exam.count++] = series;
        }
        for (size_t i = 0; i < exam.count && status == PPL_OK; i++) {
            exam.series = peers[i];
            status = examine(&exam, error);
        }
    }
    free(peers);
    return status;
}
