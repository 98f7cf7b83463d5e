#include "pig/horizon.h"

#include <math.h>
#include <ppl/explorer.h>

/* Enough for an accuracy to be known within about 1%, however long the run. */
enum { MOST_PREDICTIONS = 4000 };

struct horizon horizon_for(const struct job *job, uint32_t length, uint64_t steps)
{
    return (struct horizon){.length = length,
                            .halfway = ppl_agent_progress(job->agent)->steps + steps / 2,
                            .spacing = steps / 2 / MOST_PREDICTIONS + 1};
}

ppl_status horizon_score(struct horizon *horizon, struct job *job, const ppl_step *step,
                         ppl_error *error)
{
    const double start = ppl_clock_seconds();
    if (!horizon->accuracy) {
        TRY(ppl_accuracy_new(ppl_explorer_model(job->agent), horizon->length, horizon->spacing,
                             &horizon->accuracy, error));
        TRY(ppl_accuracy_begin(horizon->accuracy, step->after, error));
    } else {
        if (step->progress->episodes != horizon->episode || step->before->state != horizon->state)
            TRY(ppl_accuracy_begin(horizon->accuracy, step->before, error));
        TRY(ppl_accuracy_observe(horizon->accuracy, step->action, step->after, error));
    }
    horizon->episode = step->progress->episodes;
    horizon->state = step->after->state;
    job->untimed_seconds += ppl_clock_seconds() - start;
    return PPL_OK;
}

static ppl_status record(const struct horizon *horizon, struct job *job, ppl_error *error)
{
    double accuracy[PPL_MAX_PREDICTION_LENGTH];
    double loss_bits[PPL_MAX_PREDICTION_LENGTH];
    for (uint32_t i = 0; i < horizon->length; i++) {
        ppl_accuracy_score score = {.accuracy = NAN, .loss_bits = NAN};
        if (horizon->accuracy)
            TRY(ppl_accuracy_at(horizon->accuracy, i + 1, &score, error));
        accuracy[i] = score.accuracy;
        loss_bits[i] = score.loss_bits;
    }
    TRY(job_record_list(job, "accuracy_by_length", horizon->length, accuracy, error));
    return job_record_list(job, "loss_bits_by_length", horizon->length, loss_bits, error);
}

ppl_status horizon_end(struct horizon *horizon, struct job *job, ppl_status status,
                       ppl_error *error)
{
    if (status == PPL_OK && horizon->length)
        status = record(horizon, job, error);
    ppl_accuracy_free(horizon->accuracy);
    return status;
}

void print_horizon(const struct study *study)
{
    for (size_t variant = 0; variant < study->variant_count; variant++) {
        const struct results *const results = &study->results[variant];
        const char *const name = study->variants[variant].name;
        const size_t length = results_width(results, "accuracy_by_length");
        if (length)
            printf("\nPredicting the second half from the first%s%s\n%13s %20s %20s\n",
                   name ? ": " : "", name ? name : "", "actions ahead", "share right", "loss bits");
        for (size_t i = 0; i < length; i++)
            printf("%13zu %20s %20s\n", i + 1,
                   tally_text(results_tally(results, "accuracy_by_length", i)),
                   tally_text(results_tally(results, "loss_bits_by_length", i)));
    }
}
