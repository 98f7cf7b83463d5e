/* Scoring predictions of each length against steps that the model has not learned from. */
#include "base/check.h"
#include "prediction/spread.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* No more states than this can have a probability above its reciprocal. */
enum { MOST_FOLLOWED = 256 };

#define TIE 1e-9

/* The place of one prediction, and the totals of one length. */
struct entry {
    struct ppl_spread spread;
    uint32_t length; /* actions that the prediction has been carried through */
    bool is_open;
    ppl_accuracy_score sums;
};

struct ppl_accuracy {
    ppl_model *model;
    struct ppl_spreader spreader;
    struct ppl_chance *chances; /* [max_length][MOST_FOLLOWED] */
    uint64_t spacing, steps;
    uint32_t max_length;
    uint32_t here; /* PPL_NONE before the first episode */
    struct entry entry[];
};

static ppl_status equip(ppl_accuracy *accuracy, const ppl_model *model, ppl_error *error)
{
    PPL_TRY(ppl_model_copy(model, &accuracy->model, error));
    const double least = ppl_prediction_outcomes(model) > MOST_FOLLOWED ? 1.0 / MOST_FOLLOWED : 0;
    PPL_TRY(ppl_spreader_start(&accuracy->spreader, accuracy->model, least, error));
    accuracy->chances = calloc(accuracy->max_length, MOST_FOLLOWED * sizeof *accuracy->chances);
    if (!accuracy->chances)
        return PPL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < accuracy->max_length; i++)
        accuracy->entry[i].spread.chances = accuracy->chances + i * MOST_FOLLOWED;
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
    made->here = PPL_NONE;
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
    free(accuracy->chances);
    free(accuracy);
}

static ppl_status find_outcome(const ppl_accuracy *accuracy, const ppl_observation *seen,
                               uint32_t *outcome, ppl_error *error)
{
    const ppl_labels *const labels = ppl_model_labels(accuracy->model);
    if (labels ? !seen->label : seen->state >= accuracy->spreader.outcomes)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the observation is not a state of the model");
    const uint32_t state = labels ? ppl_labels_find(labels, seen->label) : seen->state;
    *outcome = state == PPL_NONE ? accuracy->spreader.unmet : state;
    return PPL_OK;
}

ppl_status ppl_accuracy_begin(ppl_accuracy *accuracy, const ppl_observation *seen, ppl_error *error)
{
    PPL_TRY(find_outcome(accuracy, seen, &accuracy->here, error));
    for (uint32_t i = 0; i < accuracy->max_length; i++)
        accuracy->entry[i].is_open = false;
    return PPL_OK;
}

static void add_score(const struct ppl_spread *spread, uint32_t outcomes, uint32_t truth,
                      ppl_accuracy_score *sums)
{
    double best = 0;
    double given = 0;
    for (uint32_t i = 0; i < spread->count; i++) {
        best = fmax(best, spread->chances[i].probability);
        if (spread->chances[i].state == truth)
            given = spread->chances[i].probability;
    }
    uint32_t ties = spread->count ? 0 : outcomes;
    for (uint32_t i = 0; i < spread->count; i++)
        ties += spread->chances[i].probability >= best * (1 - TIE);

    const double probability = given + spread->remainder / outcomes;
    sums->predictions++;
    sums->accuracy += given >= best * (1 - TIE) ? 1.0 / ties : 0;
    sums->probability += probability;
    sums->loss_bits -= log2(fmin(probability, 1));
}

ppl_status ppl_accuracy_observe(ppl_accuracy *accuracy, uint32_t action,
                                const ppl_observation *seen, ppl_error *error)
{
    if (accuracy->here == PPL_NONE)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun");
    if (action >= ppl_model_actions(accuracy->model))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the model has no action %" PRIu32, action);
    uint32_t next = 0;
    PPL_TRY(find_outcome(accuracy, seen, &next, error));

    if (accuracy->steps % accuracy->spacing == 0) {
        struct entry *const entry = accuracy->entry + accuracy->steps % accuracy->max_length;
        entry->spread.chances[0] = (struct ppl_chance){1, accuracy->here};
        entry->spread.count = 1;
        entry->spread.remainder = 0;
        entry->length = 0;
        entry->is_open = true;
    }
    for (uint32_t i = 0; i < accuracy->max_length; i++) {
        struct entry *const entry = accuracy->entry + i;
        if (!entry->is_open)
            continue;
        ppl_spread_through(&accuracy->spreader, action, &entry->spread);
        add_score(&entry->spread, accuracy->spreader.outcomes, next,
                  &accuracy->entry[entry->length].sums);
        entry->is_open = ++entry->length < accuracy->max_length;
    }
    accuracy->steps++;
    accuracy->here = next;
    return PPL_OK;
}

ppl_status ppl_accuracy_at(const ppl_accuracy *accuracy, uint32_t length, ppl_accuracy_score *score,
                           ppl_error *error)
{
    if (length < 1 || length > accuracy->max_length)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the length must be from 1 to %" PRIu32,
                        accuracy->max_length);
    *score = accuracy->entry[length - 1].sums;
    const double count = score->predictions ? (double)score->predictions : NAN;
    score->accuracy /= count;
    score->probability /= count;
    score->loss_bits /= count;
    return PPL_OK;
}
