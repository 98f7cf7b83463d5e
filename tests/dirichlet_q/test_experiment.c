/* The paper's experiment: 45 trials in the corridors, with the lamps switched twice. */
#include "support/testing.h"

#include <math.h>
#include <ppl/dirichlet_q.h>

enum { RUNS = 400, PHASES = 3, FEWEST = 3 };

struct results {
    double excess[PHASES];
    double spread[PHASES];  /* the standard error of excess */
    double optimal_percent; /* of each phase's last three trials */
};

static void add_run(const ppl_setting *world, const ppl_setting *settings, uint64_t run,
                    struct results *results)
{
    static const int trials[PHASES] = {14, 17, 14};
    const ppl_seed seed = {1, run};
    const ppl_run_options one_trial = {
        .size = sizeof one_trial, .episodes = 1, .episode_steps = 10000};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    assert_ok(ppl_body_open("corridors", world, seed, NULL, &body, &why));
    assert_ok(ppl_agent_new(ppl_dirichlet_q_type(), ppl_body_describe(body), settings, seed, &agent,
                            &why));
    for (int phase = 0; phase < PHASES; phase++) {
        double excess = 0;
        for (int left = trials[phase]; left > 0; left--) {
            assert_ok(ppl_run(agent, body, &one_trial, &why));
            const uint64_t steps = ppl_agent_progress(agent)->episode_steps;
            excess += (double)steps - FEWEST;
            if (left <= 3 && steps == FEWEST)
                results->optimal_percent += 100.0 / (3 * PHASES * RUNS);
        }
        results->excess[phase] += excess / RUNS;
        results->spread[phase] += excess * excess / RUNS;
    }
    ppl_agent_free(agent);
    ppl_body_free(body);
}

static struct results run_study(const ppl_setting *world, const ppl_setting *settings)
{
    struct results results = {0};
    for (uint64_t run = 0; run < RUNS; run++)
        add_run(world, settings, run, &results);
    for (int phase = 0; phase < PHASES; phase++)
        results.spread[phase] =
            sqrt((results.spread[phase] - results.excess[phase] * results.excess[phase]) / RUNS);
    return results;
}

/* The figures come from 400 runs of an independent program, so both sides have sampling error. */
static void expect_figures(const char *gain, const char *noise, const char *categories,
                           const double *excess, double optimal_percent)
{
    const ppl_setting world[] = {{"noise", noise}, {"categories", categories}, {NULL, NULL}};
    const ppl_setting settings[] = {{"gain", gain}, {NULL, NULL}};
    const struct results results = run_study(world, settings);
    for (int phase = 0; phase < PHASES; phase++) {
        const double margin = 3 * M_SQRT2 * results.spread[phase];
        assert_between(results.excess[phase], excess[phase] - margin, excess[phase] + margin);
    }
    assert_between(results.optimal_percent, optimal_percent - 3, optimal_percent + 3);
}

TEST(it_matches_the_reference_figures)
{
    expect_figures("1", "0", "3", (const double[]){793, 914, 780}, 6);
    expect_figures("30", "0", "3", (const double[]){139, 193, 235}, 82);
    expect_figures("100", "0", "3", (const double[]){88, 147, 189}, 97);
    expect_figures("100", "0.1", "3", (const double[]){102, 158, 209}, 95);
    expect_figures("100", "0", "7", (const double[]){96, 151, 233}, 98);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_matches_the_reference_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
