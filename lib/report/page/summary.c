#include "report/page/summary.h"

#include "report/tools/text.h"

#include <inttypes.h>

enum { MOST_RIVALS = 4 };

/* The results that have a column, and the words around each in a sentence. The first known leads.
 */
static const struct wording {
    const char *heading, *before, *after;
    bool is_count;
    int better; /* the sign of a difference that is for the better; 0 if neither is */
} wordings[] = {
    [GOAL_RESULT] = {"Goal reached", "reached its goal in", "", true, 1},
    [RETURN_RESULT] = {"Return an episode*", "earned a return of", " an episode", false, 1},
    [REWARD_RESULT] = {"Reward a step*", "earned a reward of", " a step", false, 1},
    [WASTED_RESULT] = {"Wasted steps", "wasted", " steps", true, -1},
    [FORESEEN_RESULT] = {"Sensors predicted", "predicted",
                         " sensors at least 20% better than by expecting no change", true, 1},
    [HIDDEN_RESULT] = {"Hidden states", "told apart", " hidden states", true, 0},
    [MISSING_RESULT] = {"Missing information (bits)", "was left with",
                        " bits of missing information", false, -1},
    [TRIALS_RESULT] = {"Trials", .is_count = true},
    [GIVEN_UP_RESULT] = {"Given up", .is_count = true},
    [LOSS_RESULT] = {"Surprise (bits a step)*", "ended with", " bits of surprise a step", false, 0},
    [STATES_RESULT] = {"States met", "met", " states", true, 0},
    [STAGE_RESULT] = {"Steps exploring", "explored for", " steps", true, 0},
    [LENGTH_RESULT] = {"Steps", "took", " steps", true, -1}};

static void print_number(FILE *file, double value, int decimals)
{
    char digits[32];
    if (fabs(value) >= 1e15 || decimals > 6 || decimals < 0) {
        fprintf(file, "%.3g", value);
        return;
    }
    snprintf(digits, sizeof digits, "%.*f", decimals, fabs(value));
    fputs(value < 0 ? "−" : "", file);
    const size_t whole = strcspn(digits, ".");
    for (size_t i = 0; digits[i]; i++)
        fprintf(file, "%s%c", i > 0 && i < whole && (whole - i) % 3 == 0 ? "," : "", digits[i]);
}

/* To three digits, or whole if it is a count that every run agrees on. */
static void print_result(FILE *file, const struct series *series, enum result result,
                         bool has_margin)
{
    const ppl_tally *const tally = &series->results[result];
    if (result == GOAL_RESULT) {
        fprintf(file, "%.0f of %" PRIu64 "%s run%s", tally->mean * (double)tally->count,
                tally->count, tally->count < series->run_count ? " saved" : "",
                tally->count == 1 ? "" : "s");
        return;
    }
    const bool is_whole = tally->mean == 0 || (wordings[result].is_count && tally->squares == 0);
    const int decimals = is_whole ? 0 : (int)fmax(2 - floor(log10(fabs(tally->mean))), 0);
    print_number(file, tally->mean, decimals);
    if (has_margin && tally->squares > 0) {
        fputs(" ± ", file);
        const double margin = ppl_tally_margin(tally);
        if (margin < pow(10, -decimals))
            fprintf(file, "%.1g", margin);
        else
            print_number(file, margin, decimals);
    }
    if (result == FORESEEN_RESULT)
        fprintf(file, " of %" PRIu32, series->sensing->columns.count);
}

/* Reward and light lead only where they were sought. */
static bool can_lead(const struct series *series, enum result result)
{
    if (!series->results[result].count || !wordings[result].before)
        return false;
    if (result == RETURN_RESULT || result == REWARD_RESULT)
        return series->results[STAGE_RESULT].count;
    return result != WASTED_RESULT || !series->exploration;
}

static enum result leading_result(const struct series *series)
{
    enum result result = 0;
    while (result < LENGTH_RESULT && !can_lead(series, result))
        result++;
    return result;
}

/* A seeker whose fewest steps are unknown, as on a robot, is judged by all that it took. */
static bool is_over_trials(const struct series *series, enum result result)
{
    return result == WASTED_RESULT ||
           (result == LENGTH_RESULT && series->results[TRIALS_RESULT].mean > 0);
}

/* The steps, or trials, after which a result was measured. */
static double extent_of(const struct series *series, enum result result)
{
    return series
        ->results[is_over_trials(series, result) ? TRIALS_RESULT
                  : result == MISSING_RESULT     ? SCORED_RESULT
                                                 : LENGTH_RESULT]
        .mean;
}

static bool are_rivals(const struct series *one, const struct series *other)
{
    const enum result result = leading_result(one);
    return one->world == other->world && result == leading_result(other) &&
           (result == GOAL_RESULT || extent_of(one, result) == extent_of(other, result));
}

static void print_claim(FILE *file, const struct series *series, enum result result)
{
    const ppl_tally *const results = series->results;
    const bool has_trials = is_over_trials(series, result);
    if (result != LENGTH_RESULT || has_trials) {
        const double extent = extent_of(series, result);
        fputs("In ", file);
        print_number(file, extent, 0);
        fprintf(file, " %s%s%s, ", has_trials ? "trial" : "step", extent == 1 ? "" : "s",
                !has_trials && results[LENGTH_RESULT].squares > 0 ? " on average" : "");
    }
    ppl_write_markup(file, "<b>", series->name, "</b> ");
    if (result == GOAL_RESULT && results[result].count == 1 && series->run_count == 1) {
        fputs(results[result].mean > 0 ? "reached its goal" : "missed its goal", file);
        return;
    }
    fprintf(file, "%s ", wordings[result].before);
    print_result(file, series, result, false);
    fputs(wordings[result].after, file);
    if (result == MISSING_RESULT && results[AT_START_RESULT].count == results[result].count) {
        fputs(" out of ", file);
        print_number(file, results[AT_START_RESULT].mean, 0);
    }
    if (result == HIDDEN_RESULT && ppl_series_model(series))
        fprintf(file, " behind %" PRIu32 " different observations",
                ppl_model_states_seen(ppl_series_model(series)));
}

/* The best of a series' rivals is the subject. */
static void print_sentence(FILE *file, const struct series *first, const struct series *end)
{
    const enum result result = leading_result(first);
    const struct series *best = first;
    size_t rivals = 0;
    for (const struct series *series = first + 1; series < end; series++)
        if (are_rivals(first, series) && ++rivals &&
            wordings[result].better * (series->results[result].mean - best->results[result].mean) >
                0)
            best = series;
    fputs("<p class=\"result\">", file);
    print_claim(file, best, result);
    size_t told = 0;
    for (const struct series *series = first; series < end && rivals <= MOST_RIVALS; series++) {
        if (series == best || !are_rivals(first, series))
            continue;
        told++;
        fputs(told == 1 ? ", against " : told == rivals ? " and " : ", ", file);
        print_result(file, series, result, false);
        ppl_write_markup(file, " for <b>", series->name, "</b>");
    }
    if (rivals > MOST_RIVALS)
        fprintf(file, "; the table has %zu others", rivals);
    fputs(".</p>\n", file);
}

void ppl_summary_print_sentences(FILE *file, const ppl_report *report)
{
    const struct series *const end = report->series + report->series_count;
    for (const struct series *series = report->series; series < end; series++) {
        const struct series *first = report->series;
        while (!are_rivals(first, series))
            first++;
        if (first == series)
            print_sentence(file, first, end);
    }
}

/* A checkpoint knows its goal by number. */
static const char *value_of(const struct series *series, const ppl_setting *given,
                            char room[NAME_SIZE])
{
    const uint32_t states = series->lent_model ? ppl_model_states(series->lent_model) : 0;
    uint64_t state = 0;
    return states && strcmp(given->name, "goal") == 0 &&
                   ppl_parse_whole("", given->value, 0, states - 1, &state, NULL) == PPL_OK
               ? ppl_series_observation(series, (uint32_t)state, room)
               : given->value;
}

static void print_agent(FILE *file, const struct series *series)
{
    ppl_write_markup(file, "<td>", series->agent ? ppl_agent_type_of(series->agent)->name : "", "");
    for (const ppl_setting *given = series->agent ? ppl_agent_settings(series->agent) : NULL;
         given && given->name; given++) {
        char room[NAME_SIZE];
        ppl_write_markup(file, ", ", given->name, " ");
        ppl_write_markup(file, "", value_of(series, given, room), "");
    }
}

static void print_cell(FILE *file, const struct series *series, enum result result)
{
    const uint64_t runs = series->results[result].count;
    fputs("<td>", file);
    if (runs == 0)
        return;
    print_result(file, series, result, true);
    if (result == MISSING_RESULT &&
        extent_of(series, result) < series->results[LENGTH_RESULT].mean) {
        fputs(" at step ", file);
        print_number(file, extent_of(series, result), 0);
    }
    if (runs < series->run_count && result != GOAL_RESULT && result != FORESEEN_RESULT)
        fprintf(file, " in %" PRIu64 " run%s", runs, runs == 1 ? "" : "s");
}

void ppl_summary_print_table(FILE *file, const ppl_report *report)
{
    const struct series *const end = report->series + report->series_count;
    bool is_shown[RESULTS] = {0};
    bool has_agents = false;
    bool has_bodies = false;
    bool has_runs = false;
    for (const struct series *series = report->series; series < end; series++) {
        has_agents |= series->checkpoints > 0;
        has_bodies |= series->saved && series->saved->origin[0];
        has_runs |= series->run_count > 1;
        for (size_t i = 0; i < RESULTS; i++)
            is_shown[i] |=
                i == GIVEN_UP_RESULT ? series->results[i].mean > 0 : series->results[i].count > 0;
    }
    fputs("<table>\n<tr><th>Series", file);
    for (size_t i = 0; i < PPL_COUNT_OF(wordings); i++)
        if (is_shown[i])
            fprintf(file, "<th>%s", wordings[i].heading);
    fprintf(file, "<th>Runs%s%s", has_bodies ? "<th>Body" : "", has_agents ? "<th>Agent" : "");
    for (const struct series *series = report->series; series < end; series++) {
        ppl_write_markup(file, "\n<tr><th scope=\"row\">", series->name, "");
        for (size_t i = 0; i < PPL_COUNT_OF(wordings); i++)
            if (is_shown[i])
                print_cell(file, series, (enum result)i);
        fprintf(file, "<td>%zu", series->run_count);
        if (series->run_count > 1)
            fprintf(file, " (run %" PRIu64 " shown)", series->shown_run);
        if (has_bodies)
            ppl_write_markup(file, "<td>", series->saved ? series->saved->origin : "", "");
        if (has_agents)
            print_agent(file, series);
    }
    fprintf(
        file, "\n</table>\n<p class=\"note\">%s%s</p>\n",
        is_shown[LOSS_RESULT] || is_shown[REWARD_RESULT] ? "* Over the second half of a run. " : "",
        has_runs
            ? "Numbers and curves are means over runs, with 95% confidence intervals. A "
              "curve ends where half of its runs have ended. Maps and graphs are of the run shown."
            : "");
}
