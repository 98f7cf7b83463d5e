/* The results of ppl-learn, for a person. */
#include "learn/learn.h"

#include <math.h>

enum { TRIALS_A_LINE = 10, MOST_TRIALS_SHOWN = 200 };

static void print_trials(const struct results *results)
{
    const size_t count = results_width(results, "steps_per_trial");
    printf("Steps per trial:");
    for (size_t trial = 0; trial < count && trial < MOST_TRIALS_SHOWN; trial++) {
        if (trial % TRIALS_A_LINE == 0)
            printf("\n  %3zu to %-3zu", trial + 1,
                   count - trial < TRIALS_A_LINE ? count : trial + TRIALS_A_LINE);
        printf(" %6.*f", results->runs > 1, results_mean(results, "steps_per_trial", trial));
    }
    puts(count > MOST_TRIALS_SHOWN ? "\n  (--json gives the rest)" : "");
}

static void print_one(const struct results *results)
{
    const size_t last = results_width(results, "steps_per_trial") - 1;
    const ppl_tally excess = results_tally(results, "excess_steps", 0);
    const ppl_tally given_up = results_tally(results, "trials_given_up", 0);
    printf("\nAgent:          %s\n", results_fact(results, "agent"));
    print_trials(results);
    printf("First trial:    %s steps\n", tally_text(results_tally(results, "steps_per_trial", 0)));
    printf("Last trial:     %s steps", tally_text(results_tally(results, "steps_per_trial", last)));
    if (excess.count)
        printf(", where %s would do\nExcess steps:   %s in all",
               tally_text(results_tally(results, "optimal_per_trial", last)), tally_text(excess));
    putchar('\n');
    if (given_up.mean > 0)
        printf("Given up:       %s trials reached --max-steps without finding the light\n",
               tally_text(given_up));
    printf("Speed:          %.0f ns a step\n", results_ns_per_step(results));
}

void summarise(const struct study *study)
{
    printf("World:          %s\n", results_fact(study->results, "body"));
    if (study->config.runs > 1)
        printf("Runs:           %llu; means with 95%% confidence intervals\n",
               (unsigned long long)study->config.runs);
    for (size_t i = 0; i < study->variant_count; i++)
        print_one(&study->results[i]);
}
