/* The results of ppl-pig, for a person. */
#include "pig/pig.h"

#include <math.h>

enum { CURVE_COLUMNS = 6 };

static void print_one(const struct results *results)
{
    const json_t *const states = json_object_get(results->facts, "states");
    const ppl_tally missing = results_tally(results, "missing_bits", 0);
    const ppl_tally switched = results_tally(results, "first_stage_steps", 0);
    const double start = results_mean(results, "missing_at_start", 0);
    printf("Explorer:             strategy %s, prior %s%s\n", results_fact(results, "strategy"),
           results_fact(results, "prior"),
           json_is_true(json_object_get(results->facts, "has_memory")) ? ", with memory" : "");
    printf("Steps:                %s\n", tally_text(results_tally(results, "steps", 0)));
    printf("States met:           %s", tally_text(results_tally(results, "states_seen", 0)));
    if (json_is_integer(states))
        printf(" of %lld", json_integer_value(states));
    printf("\nTransitions seen:     %s\n",
           tally_text(results_tally(results, "transitions_seen", 0)));
    if (missing.count)
        printf("Missing information:  %s bits, from %s at the start\n", tally_text(missing),
               tally_text((ppl_tally){.mean = start}));
    if (missing.count && start > 0 && isfinite(start) && missing.mean <= start)
        printf("Learned:              %.1f%% of what was missing\n",
               floor(1000 * (1 - missing.mean / start)) / 10);
    if (results->timed_steps == 0)
        return;
    printf("Surprise:             %s bits a step, over the second half\n",
           tally_text(results_tally(results, "loss_bits", 0)));
    if (switched.count)
        printf("Second stage:         after %s steps\n", tally_text(switched));
    printf("Speed:                %.0f ns a step\n", results_ns_per_step(results));
}

static void print_table(const struct study *study)
{
    printf("\n%-28s %20s %20s %18s %9s\n", "", "missing bits", "loss bits", "states met",
           "ns/step");
    for (size_t i = 0; i < study->variant_count; i++) {
        const struct results *const results = &study->results[i];
        printf("%-28s %20s %20s %18s %9.0f\n", study->variants[i].name,
               tally_text(results_tally(results, "missing_bits", 0)),
               tally_text(results_tally(results, "loss_bits", 0)),
               tally_text(results_tally(results, "states_seen", 0)), results_ns_per_step(results));
    }
    const double index = results_embodiment(study->variant_count, study->results);
    if (!isnan(index))
        printf("\nEmbodiment index: %.3f\n", index);
}

/* One line of the curves' table: some points of a measure, from the first to the last. */
static void print_points(const char *name, const struct results *results, const char *measure)
{
    const size_t points = results_width(results, measure);
    const size_t columns = points < CURVE_COLUMNS ? points : CURVE_COLUMNS;
    printf("%-28s", name);
    for (size_t column = 0; column < columns; column++) {
        const size_t point = column ? column * (points - 1) / (columns - 1) : 0;
        printf(" %15s", tally_text(results_tally(results, measure, point)));
    }
    putchar('\n');
}

void summarise(const struct study *study)
{
    const struct results *const first = study->results;
    printf("World:                %s, %lld actions\n", results_fact(first, "body"),
           json_integer_value(json_object_get(first->facts, "actions")));
    if (first->runs > 1)
        printf("Runs:                 %llu; means with 95%% confidence intervals\n",
               (unsigned long long)first->runs);
    if (study->variant_count == 1)
        print_one(first);
    else
        print_table(study);

    if (isnan(results_mean(first, "curve_bits", 0)))
        return;
    putchar('\n');
    print_points("Missing bits after steps:", first, "curve_steps");
    for (size_t i = 0; i < study->variant_count; i++)
        print_points(study->variants[i].name ? study->variants[i].name : "", &study->results[i],
                     "curve_bits");
}
