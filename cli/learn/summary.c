#include "learn/summary.h"

#include "common/program.h"
#include "common/study.h"

enum { INDENT = 16, TRIALS_A_LINE = 10, MOST_TRIALS_SHOWN = 200 };

static void print_variant(const ppl_results *results, size_t variant)
{
    const size_t count = ppl_results_width(results, variant, "steps_per_trial");
    const char *const name =
        ppl_results_text(results, variant, ppl_results_variants(results) > 1 ? "variant" : "agent");
    printf("\nAgent:          %s\nSteps per trial:", as_text(name));
    for (size_t trial = 0; trial < count && trial < MOST_TRIALS_SHOWN; trial++) {
        if (trial % TRIALS_A_LINE == 0)
            printf("\n  %3zu to %-3zu", trial + 1,
                   count - trial < TRIALS_A_LINE ? count : trial + TRIALS_A_LINE);
        printf(" %6.*f", ppl_results_runs(results) > 1,
               ppl_results_tally(results, variant, "steps_per_trial", trial).mean);
    }
    puts(count > MOST_TRIALS_SHOWN ? "\n  (--json gives the rest)" : "");
    printf("First trial:    %s steps\n", mean_text(results, variant, "steps_per_trial", 0));
    printf("Last trial:     %s steps", mean_text(results, variant, "steps_per_trial", count - 1));
    if (ppl_results_tally(results, variant, "excess_steps", 0).count)
        printf(", where %s would do\nExcess steps:   %s in all",
               mean_text(results, variant, "optimal_per_trial", count - 1),
               mean_text(results, variant, "excess_steps", 0));
    putchar('\n');
    if (ppl_results_tally(results, variant, "trials_given_up", 0).mean > 0)
        printf("Given up:       %s trials reached --max-steps without finding the light\n",
               mean_text(results, variant, "trials_given_up", 0));
    printf("Speed:          %.0f ns a step\n", ppl_results_number(results, variant, "ns_per_step"));
}

void summarise_trials(const ppl_results *results)
{
    printf("World:          %s\n", as_text(ppl_results_text(results, 0, "body")));
    print_runs(results, INDENT);
    for (size_t i = 0; i < ppl_results_variants(results); i++)
        print_variant(results, i);
}
