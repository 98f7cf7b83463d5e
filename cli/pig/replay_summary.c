/* The results of ppl-pig --replay, for a person. */
#include "pig/replay.h"

#include <math.h>

/* Steps are not quite independent, so a verdict asks for more than the usual two. */
#define CONVINCING_Z 3.0

static const char *mean_text(const struct results *results, const char *name)
{
    return tally_text(results_tally(results, name, 0));
}

static void print_choices(const struct results *results)
{
    if (!(results_mean(results, "choices", 0) > 0)) {
        puts("Choices:              none between options of different predicted gain");
        return;
    }
    const double z = results_mean(results, "agreement_z", 0);
    printf("Choices:              %s between options of different predicted gain\n",
           mean_text(results, "choices"));
    printf("Agreement with PIG:   %.1f%%, against %.1f%% by chance (z = %.1f)\n",
           100 * results_mean(results, "pig_agreement", 0),
           100 * results_mean(results, "chance_agreement", 0), z);
    printf("Predicted gain:       %.3g bits a choice; %.3g at random, %.3g at best\n",
           results_mean(results, "chosen_pig_bits", 0), results_mean(results, "random_pig_bits", 0),
           results_mean(results, "best_pig_bits", 0));
    printf("Greedy for gain:      %s\n", fabs(z) < CONVINCING_Z ? "no different from chance"
                                         : z > 0                ? "more than chance"
                                                                : "less than chance");
}

static void print_variant(const struct results *results)
{
    printf("Steps:                %s\n", mean_text(results, "steps"));
    if (results_mean(results, "skipped_rows", 0) > 0)
        printf("Incomplete rows:      %s\n", mean_text(results, "skipped_rows"));
    printf("States met:           %s\n", mean_text(results, "states_seen"));
    printf("Transitions seen:     %s\n", mean_text(results, "transitions_seen"));
    printf("Surprise:             %s bits a step, over the second half\n",
           mean_text(results, "loss_bits"));
    print_choices(results);

    const double steps = results_mean(results, "steps", 0);
    if (steps >= 100 && results_mean(results, "states_seen", 0) > steps / 2)
        say("most states occur only once; if they are measurements, cut them with --bins");
}

void summarise_replay(const struct study *study)
{
    const struct results *const first = study->results;
    const json_int_t actions = json_integer_value(json_object_get(first->facts, "actions"));
    printf("Recording:            %s, %lld rows, ", results_fact(first, "replay"),
           json_integer_value(json_object_get(first->facts, "rows")));
    if (actions > 1)
        printf("%lld actions\n", actions);
    else
        puts("no choice of action");
    if (first->runs > 1)
        printf("Runs:                 %llu; means with 95%% confidence intervals\n",
               (unsigned long long)first->runs);
    for (size_t i = 0; i < study->variant_count; i++) {
        if (study->variant_count > 1)
            printf("\n%s\n", study->variants[i].name);
        print_variant(&study->results[i]);
    }
}
