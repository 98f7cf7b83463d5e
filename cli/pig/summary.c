#include "pig/summary.h"

#include "common/program.h"
#include "common/study.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { INDENT = 22, CURVE_COLUMNS = 6 };

static double mean(const ppl_results *results, size_t variant, const char *name)
{
    return ppl_results_tally(results, variant, name, 0).mean;
}

static const char *fact(const ppl_results *results, size_t variant, const char *name)
{
    return as_text(ppl_results_text(results, variant, name));
}

/* Prints a measure between a heading and some words, unless it is unknown. */
static void print_line(const ppl_results *results, size_t variant, const char *heading,
                       const char *name, const char *words)
{
    if (!isnan(mean(results, variant, name)))
        printf("%-*s%s%s\n", INDENT, heading, mean_text(results, variant, name, 0), words);
}

/* Prints a line for each of a family of measures. Lists are the same in every run. */
static void print_family(const ppl_results *results, size_t variant, const char *heading,
                         const char *family, bool is_list)
{
    const char *name = NULL;
    for (size_t i = 0; (name = ppl_results_measure_at(results, variant, i)); i++) {
        if (strncmp(name, family, strlen(family)) != 0)
            continue;
        printf("%-*s%s:", INDENT, heading, as_text(name + strlen(family)));
        for (size_t at = 0; is_list && at < ppl_results_width(results, variant, name); at++)
            printf(" %g", ppl_results_tally(results, variant, name, at).mean);
        puts(is_list ? "" : lasting_text(" %s", mean_text(results, variant, name, 0)));
        heading = "";
    }
}

/* A goal is reached or missed, in each run. */
static const char *goal_text(const ppl_results *results, size_t variant)
{
    const ppl_tally tally = ppl_results_tally(results, variant, "goal_reached", 0);
    if (isnan(tally.mean) || tally.count == 1)
        return isnan(tally.mean) ? "" : tally.mean > 0 ? "reached" : "NOT reached";
    const double missed = round((1 - tally.mean) * (double)tally.count);
    return missed > 0
               ? lasting_text("NOT reached in %.0f of %.0f runs", missed, (double)tally.count)
               : "reached in every run";
}

static void print_learning(const ppl_results *results, size_t variant)
{
    const double states = ppl_results_number(results, variant, "states");
    print_line(results, variant, "Steps:", "steps", "");
    if (mean(results, variant, "states_seen") != 0) {
        print_line(results, variant, "States met:", "states_seen",
                   isnan(states) ? "" : lasting_text(" of %.0f", states));
        print_line(results, variant, "Transitions seen:", "transitions_seen", "");
    }
    print_line(results, variant, "Hidden states:", "hidden_states", "");
    print_line(results, variant, "Surprise:", "loss_bits", " bits a step, over the second half");
    print_line(results, variant, "Reward:", "reward_per_step", " a step, over the second half");
    print_line(results, variant, "Return:", "return_per_episode", " an episode, likewise");
    print_family(results, variant, "Sensor error (RMS):", PPL_SENSOR_ERROR, false);
}

static void print_one(const ppl_results *results)
{
    const double missing = mean(results, 0, "missing_bits");
    const double start = mean(results, 0, "missing_at_start");
    if (fact(results, 0, "strategy")[0])
        printf("Explorer:             strategy %s, prior %s%s\n", fact(results, 0, "strategy"),
               fact(results, 0, "prior"),
               ppl_results_number(results, 0, "has_memory") > 0 ? ", with memory" : "");
    else
        printf("Agent:                %s\n", fact(results, 0, "agent"));
    print_learning(results, 0);
    print_line(results, 0, "Missing information:", "missing_bits",
               isnan(start) ? " bits"
                            : lasting_text(start >= 1000 ? " bits, from %.0f at the start"
                                                         : " bits, from %.4g at the start",
                                           start));
    if (start > 0 && isfinite(start) && missing <= start)
        printf("Learned:              %.1f%% of what was missing\n",
               floor(1000 * (1 - missing / start)) / 10);
    print_line(results, 0, "Second stage after:", "first_stage_steps", " steps");
    if (goal_text(results, 0)[0])
        printf("Goal:                 %s%s\n", goal_text(results, 0),
               isnan(mean(results, 0, "first_stage_steps"))
                   ? "; it was still exploring, so give it more --steps"
                   : "");
    if (isfinite(ppl_results_number(results, 0, "ns_per_step")))
        printf("Speed:                %.0f ns a step\n",
               ppl_results_number(results, 0, "ns_per_step"));
}

/* A second table, if the body has rewards or any variant has a goal. */
static void print_outcomes(const ppl_results *results)
{
    bool has_any = false;
    for (size_t i = 0; i < ppl_results_variants(results); i++)
        has_any |= !isnan(mean(results, i, "reward_per_step")) || goal_text(results, i)[0];
    if (has_any)
        printf("\n%-28s %20s %20s   %s\n", "", "reward a step", "return an episode", "goal");
    for (size_t i = 0; has_any && i < ppl_results_variants(results); i++)
        printf("%-28s %20s %20s   %s\n", fact(results, i, "variant"),
               mean_text(results, i, "reward_per_step", 0),
               mean_text(results, i, "return_per_episode", 0),
               goal_text(results, i)[0] ? goal_text(results, i) : "none");
}

static void print_table(const ppl_results *results)
{
    printf("\n%-28s %20s %20s %18s %9s\n", "", "missing bits", "loss bits", "states met",
           "ns/step");
    for (size_t i = 0; i < ppl_results_variants(results); i++)
        printf("%-28s %20s %20s %18s %9.0f\n", fact(results, i, "variant"),
               mean_text(results, i, "missing_bits", 0), mean_text(results, i, "loss_bits", 0),
               mean_text(results, i, "states_seen", 0),
               ppl_results_number(results, i, "ns_per_step"));
    for (size_t i = 0; i < ppl_results_variants(results); i++)
        print_family(results, i, lasting_text("RMS error, %s: ", fact(results, i, "variant")),
                     PPL_SENSOR_ERROR, false);
    print_outcomes(results);
    if (!isnan(ppl_results_embodiment(results)))
        printf("\nEmbodiment index: %.3f\n", ppl_results_embodiment(results));
}

/* One line of the curves' table: some points of a measure, from the first to the last. */
static void print_points(const ppl_results *results, size_t variant, const char *heading,
                         const char *name)
{
    const size_t points = ppl_results_width(results, variant, name);
    const size_t columns = points < CURVE_COLUMNS ? points : CURVE_COLUMNS;
    printf("%-28s", heading);
    for (size_t column = 0; column < columns; column++)
        printf(" %15s", mean_text(results, variant, name,
                                  column ? column * (points - 1) / (columns - 1) : 0));
    putchar('\n');
}

static void print_horizon(const ppl_results *results, size_t variant)
{
    const char *const name = fact(results, variant, "variant");
    const size_t length = ppl_results_width(results, variant, "accuracy_by_length");
    if (length)
        printf("\nPredicting the second half from the first%s%s\n%13s %20s %20s\n",
               name[0] ? ": " : "", name, "actions ahead", "share right", "loss bits");
    for (size_t i = 0; i < length; i++)
        printf("%13zu %20s %20s\n", i + 1, mean_text(results, variant, "accuracy_by_length", i),
               mean_text(results, variant, "loss_bits_by_length", i));
}

void summarise_exploring(const ppl_results *results)
{
    const size_t count = ppl_results_variants(results);
    printf("World:                %s, %.0f actions\n", fact(results, 0, "body"),
           ppl_results_number(results, 0, "actions"));
    print_runs(results, INDENT);
    (count == 1 ? print_one : print_table)(results);
    if (!isnan(mean(results, 0, "curve_bits"))) {
        putchar('\n');
        print_points(results, 0, "Missing bits after steps:", "curve_steps");
        for (size_t i = 0; i < count; i++)
            print_points(results, i, fact(results, i, "variant"), "curve_bits");
    }
    for (size_t i = 0; i < count; i++)
        print_horizon(results, i);
}

static void print_motive(const ppl_choice_fit *fit, const ppl_term_fit *term)
{
    uint32_t above = 0;
    uint32_t below = 0;
    for (uint32_t i = 0; i < fit->subject_count; i++) {
        above += term->by_subject[i].low > 0;
        below += term->by_subject[i].high < 0;
    }
    const ppl_weight weight = term->weight;
    printf("  habit + %-12s%9.4f %8.4f   %-*s", as_text(term->name), term->bits,
           fit->habit_bits - term->bits, fit->subject_count > 1 ? 30 : 0,
           lasting_text("%.3g (%.3g to %.3g)", weight.value, weight.low, weight.high));
    puts(fit->subject_count > 1 ? lasting_text(" %u, %u", above, below) : "");
}

static void print_choices(const ppl_choice_fit *fit)
{
    printf("Choices:              %" PRIu64 "%s\n", fit->choices,
           fit->subject_count > 1 ? lasting_text(" of %u subjects", fit->subject_count) : "");
    if (fit->steps_left_out > 0)
        printf("Not fitted:           %" PRIu64 " steps, past --choices or with over 64 moves\n",
               fit->steps_left_out);
    if (!fit->has_too_little) {
        printf("%-*s%9s %8s   %s%s\n", INDENT, "Account, held out:", "bits", "saved",
               "weight (95% interval)",
               fit->subject_count > 1 ? "          subjects above 0, below" : "");
        printf("  %-20s%9.4f\n  %-20s%9.4f\n", "equal odds", fit->even_bits, "habit",
               fit->habit_bits);
        for (uint32_t i = 0; i < fit->term_count; i++)
            if (!fit->terms[i].is_habit)
                print_motive(fit, &fit->terms[i]);
        printf("  %-20s%9.4f %8.4f\n", "the best", fit->choice_bits,
               fit->habit_bits - fit->choice_bits);
    }
    printf("Verdict:              %s\n", as_text(fit->verdict));
}

void summarise_replay(const ppl_results *results)
{
    const double actions = ppl_results_number(results, 0, "actions");
    printf("Recording:            %s, %.0f rows, %s\n", fact(results, 0, "replay"),
           ppl_results_number(results, 0, "rows"),
           actions > 1 ? lasting_text("%.0f actions", actions) : "no choice of action");
    print_family(results, 0, "Cut at:", PPL_CUTS, true);
    print_runs(results, INDENT);
    for (size_t i = 0; i < ppl_results_variants(results); i++) {
        if (ppl_results_variants(results) > 1)
            printf("\n%s\n", fact(results, i, "variant"));
        print_learning(results, i);
        if (mean(results, i, "skipped_rows") > 0)
            print_line(results, i, "Incomplete rows:", "skipped_rows", "");
        if (ppl_results_choices(results, i))
            print_choices(ppl_results_choices(results, i));
        print_horizon(results, i);
    }
}
