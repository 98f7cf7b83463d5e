/*
 * Scoring predictions of each length against steps that the model has not learned from. They start
 * from the state seen or, where states are hidden, from a belief kept by the forward algorithm.
 */
#include "base/check.h"
#include "models/handle/handle.h"
#include "prediction/spread.h"

#include <math.h>
#include <ppl/run.h>
#include <stdlib.h>
#include <string.h>

/* No more states than this can have a probability above its reciprocal. */
enum { MOST_FOLLOWED = 256 };

#define TIE 1e-9
/* The chance that a belief about hidden states is wrong, and anything may be seen. */
#define LOST 1e-3

/* The place of one prediction, and the totals of one length. */
struct entry {
    struct ppl_spread spread;
    uint32_t length; /* actions that the prediction has been carried through */
    bool is_open;
    ppl_accuracy_score sums;
};

struct ppl_accuracy {
    ppl_model *model;
    bool is_hidden;
    struct ppl_spreader spreader;
    struct ppl_spread belief;   /* its points head one block, which holds those of all spreads */
    struct ppl_spread observed; /* what a spread over hidden states predicts */
    uint32_t observations;      /* with one for all labels not met */
    uint32_t latest;            /* observation; PPL_NONE before the first episode */
    uint64_t spacing, steps, episode;
    uint32_t max_length;
    struct entry entry[];
};

/* The rows of context trees hold no memory, so hidden states beside them predict further ahead. */
static const ppl_model *seer(const ppl_model *model)
{
    const ppl_model *const hidden = ppl_model_hidden_part(model);
    return hidden && ppl_sees_deeper(hidden, model) ? hidden : model;
}

static ppl_status equip(ppl_accuracy *accuracy, const ppl_model *model, ppl_error *error)
{
    PPL_TRY(ppl_model_check_view(model, error));
    model = seer(model);
    PPL_TRY(ppl_model_copy(ppl_model_owner(model), &accuracy->model, error));
    const uint32_t outcomes = ppl_prediction_outcomes(model);
    if (outcomes == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the model has no states yet");
    accuracy->is_hidden = ppl_model_is_hidden(model);
    accuracy->observations = ppl_model_observations(model) + !model->info.states;
    const uint32_t followed =
        accuracy->is_hidden || outcomes < MOST_FOLLOWED ? outcomes : MOST_FOLLOWED;
    PPL_TRY(ppl_spreader_start(&accuracy->spreader, accuracy->model,
                               followed < outcomes ? 1.0 / followed : 0, error));

    struct ppl_mass *const points = calloc(followed, (accuracy->max_length + 1) * sizeof *points);
    accuracy->belief.points = points;
    accuracy->observed.points =
        calloc(accuracy->is_hidden ? accuracy->observations : 1, sizeof *points);
    if (!points || !accuracy->observed.points)
        return PPL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < accuracy->max_length; i++)
        accuracy->entry[i].spread.points = points + (i + 1) * followed;
    return PPL_OK;
}

ppl_status ppl_accuracy_new(const ppl_model *model, uint32_t max_length, uint64_t spacing,
                            ppl_accuracy **accuracy, ppl_error *error)
{
    if (max_length < 1 || max_length > PPL_MAX_PREDICTION_LENGTH || spacing < 1)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "predictions need a length from 1 to %d and a spacing of at least 1",
                        PPL_MAX_PREDICTION_LENGTH);
    ppl_accuracy *const made = calloc(1, sizeof *made + max_length * sizeof *made->entry);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    made->max_length = max_length;
    made->spacing = spacing;
    made->latest = PPL_NONE;
    const ppl_status status = equip(made, model, error);
    if (status == PPL_OK)
        *accuracy = made;
    else
        ppl_accuracy_free(made);
    return status;
}

void ppl_accuracy_free(ppl_accuracy *accuracy)
{
    if (!accuracy)
        return;
    ppl_spreader_release(&accuracy->spreader);
    ppl_model_free(accuracy->model);
    free(accuracy->belief.points);
    free(accuracy->observed.points);
    free(accuracy);
}

static uint32_t number_of(const ppl_accuracy *accuracy, const ppl_observation *seen)
{
    const uint32_t number = ppl_model_observation(accuracy->model, seen);
    return number == PPL_NONE ? accuracy->observations - 1 : number;
}

/* Bayes' rule for the latest observation. If the belief rules that out, it stays as it was. */
static bool condition(ppl_accuracy *accuracy)
{
    struct ppl_spread *const belief = &accuracy->belief;
    double total = 0;
    for (struct ppl_mass *at = belief->points; at < belief->points + belief->count; at++)
        total += at->probability * ppl_model_emission(accuracy->model, at->state, accuracy->latest);
    for (struct ppl_mass *at = belief->points; total > 0 && at < belief->points + belief->count;
         at++)
        at->probability *= ppl_model_emission(accuracy->model, at->state, accuracy->latest) / total;
    return total > 0;
}

/* The belief that the latest observation alone gives. */
static void locate(ppl_accuracy *accuracy)
{
    struct ppl_spread *const belief = &accuracy->belief;
    belief->count = accuracy->is_hidden ? accuracy->spreader.outcomes : 1;
    for (uint32_t i = 0; i < belief->count; i++)
        belief->points[i] =
            (struct ppl_mass){1.0 / belief->count, accuracy->is_hidden ? i : accuracy->latest};
    if (accuracy->is_hidden)
        condition(accuracy);
}

ppl_status ppl_accuracy_begin(ppl_accuracy *accuracy, const ppl_observation *seen, ppl_error *error)
{
    PPL_TRY(ppl_model_check_step(accuracy->model, 0, seen, error));
    accuracy->latest = number_of(accuracy, seen);
    locate(accuracy);
    for (uint32_t i = 0; i < accuracy->max_length; i++)
        accuracy->entry[i].is_open = false;
    return PPL_OK;
}

/* A label not met gets what the others leave. */
static const struct ppl_spread *emit(ppl_accuracy *accuracy, const struct ppl_spread *states)
{
    struct ppl_spread *const observed = &accuracy->observed;
    double left = 1;
    for (uint32_t seen = 0; seen < accuracy->observations; seen++) {
        double sum = 0;
        for (const struct ppl_mass *at = states->points; at < states->points + states->count; at++)
            sum += at->probability * ppl_model_emission(accuracy->model, at->state, seen);
        const bool is_unmet = seen == ppl_model_observations(accuracy->model);
        observed->points[seen] =
            (struct ppl_mass){(1 - LOST) * (is_unmet ? fmax(left, 0) : sum), seen};
        left -= sum;
    }
    observed->count = accuracy->observations;
    observed->remainder = LOST;
    return observed;
}

static void add_score(const struct ppl_spread *spread, uint32_t outcomes, uint32_t truth,
                      ppl_accuracy_score *sums)
{
    double best = 0;
    double given = 0;
    for (uint32_t i = 0; i < spread->count; i++) {
        best = fmax(best, spread->points[i].probability);
        if (spread->points[i].state == truth)
            given = spread->points[i].probability;
    }
    uint32_t ties = spread->count ? 0 : outcomes;
    for (uint32_t i = 0; i < spread->count; i++)
        ties += spread->points[i].probability >= best * (1 - TIE);

    const double probability = given + spread->remainder / outcomes;
    sums->predictions++;
    sums->accuracy += given >= best * (1 - TIE) ? 1.0 / ties : 0;
    sums->probability += probability;
    sums->loss_bits -= log2(fmin(probability, 1));
}

ppl_status ppl_accuracy_observe(ppl_accuracy *accuracy, uint32_t action,
                                const ppl_observation *seen, ppl_error *error)
{
    if (accuracy->latest == PPL_NONE)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun");
    PPL_TRY(ppl_model_check_step(accuracy->model, action, seen, error));
    accuracy->latest = number_of(accuracy, seen);

    struct ppl_spread *const belief = &accuracy->belief;
    if (accuracy->steps % accuracy->spacing == 0) {
        struct entry *const entry = accuracy->entry + accuracy->steps % accuracy->max_length;
        memcpy(entry->spread.points, belief->points, belief->count * sizeof *belief->points);
        *entry = (struct entry){{entry->spread.points, belief->count, 0}, 0, true, entry->sums};
    }
    for (uint32_t i = 0; i < accuracy->max_length; i++) {
        struct entry *const entry = accuracy->entry + i;
        if (!entry->is_open)
            continue;
        ppl_spread_through(&accuracy->spreader, action, &entry->spread);
        add_score(accuracy->is_hidden ? emit(accuracy, &entry->spread) : &entry->spread,
                  accuracy->observations, accuracy->latest, &accuracy->entry[entry->length].sums);
        entry->is_open = ++entry->length < accuracy->max_length;
    }
    accuracy->steps++;
    if (accuracy->is_hidden)
        ppl_spread_through(&accuracy->spreader, action, belief);
    if (!accuracy->is_hidden || !condition(accuracy))
        locate(accuracy);
    return PPL_OK;
}

ppl_status ppl_accuracy_step(ppl_accuracy *accuracy, const ppl_step *step, ppl_error *error)
{
    PPL_TRY(ppl_model_check_step(accuracy->model, 0, step->before, error));
    if (step->progress->episodes != accuracy->episode ||
        number_of(accuracy, step->before) != accuracy->latest)
        PPL_TRY(ppl_accuracy_begin(accuracy, step->before, error));
    accuracy->episode = step->progress->episodes;
    return ppl_accuracy_observe(accuracy, step->action, step->after, error);
}

ppl_status ppl_accuracy_at(const ppl_accuracy *accuracy, uint32_t length, ppl_accuracy_score *score,
                           ppl_error *error)
{
    if (length < 1 || length > accuracy->max_length)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the length must be from 1 to %u",
                        accuracy->max_length);
    *score = accuracy->entry[length - 1].sums;
    const double count = score->predictions ? (double)score->predictions : NAN;
    score->accuracy /= count;
    score->probability /= count;
    score->loss_bits /= count;
    return PPL_OK;
}
