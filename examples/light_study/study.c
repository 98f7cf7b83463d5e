/*
 * Runs the two-corridor experiment of Verheijden (2017) for the library's agents and two baselines,
 * and prints the excess steps as a Markdown table. The one argument is the number of runs.
 */
#include "baselines.h"

#include <ppl/catalog.h>
#include <ppl/context_agent.h>
#include <ppl/dirichlet_q.h>
#include <ppl/run.h>
#include <ppl/statistics.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 45, FIRST_FLIP = 15, SECOND_FLIP = 32, PHASES = 3, MOST_STEPS = 10000 };

typedef struct entrant {
    const ppl_agent_type *type;
    ppl_setting settings[3];
    const char *categories; /* NULL for the usual 3 */
} entrant;

typedef struct condition {
    const char *noise;
    unsigned flips_in_4; /* the chance of a flip before each trial; 0 for the paper's schedule */
} condition;

static const condition CONDITIONS[] = {{"0", 0}, {"0.1", 0}, {"0.1", 4}, {"0.1", 2}};

static ppl_error error;

static void check(ppl_status status)
{
    if (status != PPL_OK) {
        fprintf(stderr, "study: %s\n", error.message);
        exit(status == PPL_E_ARGUMENT ? 2 : 1);
    }
}

static ppl_body *open_corridors(const entrant *who, condition how, ppl_seed seed)
{
    char flips[4 * TRIALS] = ",15,32";
    ppl_random *random = NULL;
    check(ppl_random_new(seed, PPL_RANDOM_USER, &random, &error));
    for (int trial = 2, length = 0; trial <= TRIALS; trial++)
        if (ppl_random_below(random, 4) < how.flips_in_4)
            length += sprintf(flips + length, ",%d", trial);
    ppl_random_free(random);

    const ppl_setting settings[] = {{"flip", flips + 1},
                                    {"noise", how.noise},
                                    {"categories", who->categories ? who->categories : "3"},
                                    {NULL, NULL}};
    ppl_body *body = NULL;
    check(ppl_body_open("corridors", settings, seed, NULL, &body, &error));
    return body;
}

/* Adds one run's excess steps to a tally for each phase, and to one more for their sum. */
static void run_once(const entrant *who, condition how, ppl_seed seed, ppl_tally *tallies)
{
    ppl_body *body = open_corridors(who, how, seed);
    ppl_agent *agent = NULL;
    check(ppl_agent_new(who->type, ppl_body_describe(body), who->settings, seed, &agent, &error));

    const ppl_run_options one = {.size = sizeof one, .episodes = 1, .episode_steps = MOST_STEPS};
    double excess[PHASES + 1] = {0};
    for (int trial = 1; trial <= TRIALS; trial++) {
        uint32_t fewest = 0;
        check(ppl_run(agent, body, &one, &error));
        ppl_body_fewest_steps(body, &fewest);
        const double wasted = (double)ppl_agent_progress(agent)->episode_steps - fewest;
        excess[(trial >= FIRST_FLIP) + (trial >= SECOND_FLIP)] += wasted;
        excess[PHASES] += wasted;
    }
    for (int i = 0; i <= PHASES; i++)
        ppl_tally_add(&tallies[i], excess[i]);
    ppl_agent_free(agent);
    ppl_body_free(body);
}

static void print_row(const entrant *who, uint64_t runs)
{
    printf("| `%s", who->type->name);
    for (const ppl_setting *setting = who->settings; setting->name; setting++)
        printf(" --%s %s", setting->name, setting->value);
    if (who->categories)
        printf(" --categories %s", who->categories);
    printf("` |");

    for (size_t i = 0; i < sizeof CONDITIONS / sizeof *CONDITIONS; i++) {
        ppl_tally tallies[PHASES + 1] = {{0}};
        for (uint64_t run = 0; run < runs; run++)
            run_once(who, CONDITIONS[i], (ppl_seed){1, run}, tallies);
        for (int phase = i == 0 ? 0 : PHASES; phase <= PHASES; phase++)
            printf(" %.1f ± %.1f |", tallies[phase].mean, ppl_tally_margin(&tallies[phase]));
    }
    printf("\n");
    fflush(stdout);
}

int main(int argc, char **argv)
{
    const ppl_agent_type *paper = ppl_dirichlet_q_type();
    const entrant entrants[] = {
        {.type = ppl_context_agent_type()},
        {ppl_context_agent_type(), {{"situations", "1"}}, NULL},
        {.type = ppl_context_agent_type(), .categories = "7"},
        {.type = paper},
        {.type = paper, .categories = "7"},
        {paper, {{"redistribute", "0.5"}}, NULL},
        {paper, {{"redistribute", "1"}}, NULL},
        {paper, {{"divisor", "1"}}, NULL},
        {paper, {{"divisor", "4"}}, NULL},
        {paper, {{"threshold", "1.7"}}, NULL},
        {paper, {{"threshold", "3"}}, NULL},
        {paper, {{"error-discount", "0.5"}}, NULL},
        {paper, {{"epistemic-weight", "0"}}, NULL},
        {paper, {{"gain", "1"}}, NULL},
        {paper, {{"gain", "300"}}, NULL},
        {.type = &epsilon_greedy_type},
        {&epsilon_greedy_type, {{"epsilon", "0.1"}}, NULL},
        {&epsilon_greedy_type, {{"sees-light", "yes"}}, NULL},
        {.type = &dyna_q_plus_type},
        {&dyna_q_plus_type, {{"bonus", "0"}}, NULL},
        {&dyna_q_plus_type, {{"bonus", "0.1"}}, NULL},
        {&dyna_q_plus_type, {{"sees-light", "yes"}}, NULL},
    };
    uint64_t runs = 1000;
    if (argc > 1)
        check(ppl_parse_whole("the number of runs", argv[1], 2, 1000000, &runs, &error));

    printf(
        "Excess steps in %d trials: the mean of %llu runs, with its 95%% confidence interval.\n\n",
        TRIALS, (unsigned long long)runs);
    puts("| Agent | Trials 1-14 | 15-31 | 32-45 | All | Noise 0.1 | Noise, flips every trial | "
         "Noise, random flips |");
    puts("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < sizeof entrants / sizeof *entrants; i++)
        print_row(&entrants[i], runs);
    return EXIT_SUCCESS;
}
