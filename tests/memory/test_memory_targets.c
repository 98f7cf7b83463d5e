/* How much of what can be predicted the memory predicts, on published POMDPs. */
#include "support/testing.h"

#include <math.h>
#include <ppl/cassandra.h>
#include <ppl/explorer.h>
#include <stdio.h>
#include <string.h>

enum { MOST_HIDDEN_STATES = 92, SEEDS = 3 };

/* The belief of one who knows the true model. */
struct filter {
    ppl_cassandra *truth;
    double belief[MOST_HIDDEN_STATES];
    double loss_bits; /* summed over steps 10,001 to 20,000 */
};

static double chance_of(ppl_outcomes outcomes, uint32_t state)
{
    for (uint32_t i = 0; i < outcomes.count; i++)
        if (outcomes.states[i] == state)
            return outcomes.probabilities[i];
    return 0;
}

static ppl_status filter_step(void *user, const ppl_step *step, ppl_error *error)
{
    (void)error;
    struct filter *const filter = user;
    const uint32_t states = ppl_cassandra_describe(filter->truth)->states;
    double joint[MOST_HIDDEN_STATES] = {0};
    for (uint32_t from = 0; from < states; from++) {
        const ppl_outcomes row = ppl_cassandra_transitions(filter->truth, from, step->action);
        for (uint32_t i = 0; i < row.count; i++)
            joint[row.states[i]] += filter->belief[from] * row.probabilities[i];
    }
    double probability = 0;
    for (uint32_t to = 0; to < states; to++) {
        joint[to] *= chance_of(ppl_cassandra_observations(filter->truth, to, step->action),
                               step->after->state);
        probability += joint[to];
    }
    for (uint32_t to = 0; to < states; to++)
        filter->belief[to] = joint[to] / probability;
    if (step->progress->steps > 10000)
        filter->loss_bits -= log2(probability);
    return PPL_OK;
}

static const char *path_of(const char *file)
{
    char relative[64];
    snprintf(relative, sizeof relative, "data/pomdp/%s", file);
    return shared_path(relative);
}

/* The loss over the second half of so many random actions. */
static double loss_bits(const char *file, const char *memory, uint64_t steps, uint64_t run,
                        struct filter *filter)
{
    const ppl_seed seed = {1, run};
    const ppl_setting settings[] = {{"strategy", "random"}, {"memory", memory}, {NULL, NULL}};
    const ppl_run_options options = {.size = sizeof options,
                                     .steps = steps,
                                     .on_step = filter ? filter_step : NULL,
                                     .user = filter};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    assert_ok(ppl_body_open(path_of(file), NULL, seed, NULL, &body, &why));
    assert_ok(
        ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), settings, seed, &agent, &why));
    assert_ok(ppl_run(agent, body, &options, &why));
    const double bits = ppl_explorer_loss_bits(agent);
    ppl_agent_free(agent);
    ppl_body_free(body);
    return bits;
}

/* The least share of the gap that a run closes, and the mean. */
struct closed {
    double least, mean;
};

static struct closed gap_closed(const char *file, const char *memory)
{
    struct closed all = {1, 0};
    for (uint64_t run = 0; run < SEEDS; run++) {
        struct filter filter = {0};
        assert_ok(ppl_cassandra_read(path_of(file), &filter.truth, &why));
        for (uint32_t i = 0; i < MOST_HIDDEN_STATES; i++)
            filter.belief[i] = 1;
        const double without = loss_bits(file, "0", 20000, run, &filter);
        const double with = loss_bits(file, memory, 20000, run, NULL);
        const double ideal = filter.loss_bits / 10000;
        const double closed = (without - with) / (without - ideal);
        print_message("%s: %.3f bits without memory, %.3f with %s, %.3f ideally: %.1f%% closed\n",
                      file, without, with, memory, ideal, 100 * closed);
        assert_between(closed, 0, 1.01);
        all = (struct closed){fmin(all.least, closed), all.mean + closed / SEEDS};
        ppl_cassandra_free(filter.truth);
    }
    return all;
}

TEST(closes_95_percent_of_the_gap_on_loadunload)
{
    assert_between(gap_closed("loadunload.pomdp", "history").least, 0.95, 1);
}

TEST(closes_70_percent_of_the_gap_on_cheese)
{
    assert_between(gap_closed("cheese.pomdp", "history").least, 0.70, 1);
}

TEST(closes_40_percent_of_the_gap_on_4x3)
{
    assert_between(gap_closed("4x3.pomdp", "history").least, 0.40, 1);
}

TEST(hidden_states_close_most_of_what_the_trees_leave)
{
    assert_between(gap_closed("4x3.pomdp", "auto").least, 0.85, 1);
    assert_between(gap_closed("hallway.original.pomdp", "auto").mean, 0.75, 1);
    assert_between(gap_closed("hallway2.pomdp", "auto").least, 0.75, 1);
}

static void assert_never_much_worse(const char *memory, const char *simpler, uint64_t long_runs,
                                    uint64_t short_runs)
{
    static const char *const files[] = {
        "4x3.pomdp",      "cheese.pomdp",         "gridworld.mdp",   "hallway.original.pomdp",
        "hallway2.pomdp", "loadunload.pomdp",     "parr95.95.pomdp", "shuttle.POMDP",
        "test12.mdp",     "tiger.original.pomdp",
    };
    double worst = -1;
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        for (uint64_t run = 0; run < long_runs + short_runs; run++) {
            const uint64_t steps = run < long_runs ? 20000 : 1400;
            const double without = loss_bits(files[i], simpler, steps, run, NULL);
            const double with = loss_bits(files[i], memory, steps, run, NULL);
            worst = fmax(worst, (with - without) / fmax(0.02 * without, 0.01));
        }
    }
    print_message("the worst run uses %.0f%% of the allowance of 2%% or 0.01 bits\n", 100 * worst);
    assert_between(worst, -1, 1);
}

TEST(is_never_much_worse_than_no_memory)
{
    assert_never_much_worse("history", "0", SEEDS, 20);
}

TEST(the_mixture_is_never_much_worse_than_the_trees)
{
    assert_never_much_worse("auto", "history", 1, 3);
}

static ppl_status count_step(void *counts, const ppl_step *step, ppl_error *error)
{
    (void)error;
    ((uint32_t *)counts)[step->after->state] += step->progress->steps > 1000;
    return PPL_OK;
}

/* The model alone confuses the three corridors, and would go round in one of them. */
TEST(planning_with_memory_keeps_visiting_the_whole_cheese_maze)
{
    for (uint64_t run = 0; run < 10; run++) {
        uint32_t counts[7] = {0};
        const ppl_seed seed = {1, run};
        const ppl_run_options options = {
            .size = sizeof options, .steps = 5000, .on_step = count_step, .user = counts};
        ppl_body *body = NULL;
        ppl_agent *agent = NULL;
        assert_ok(ppl_body_open(path_of("cheese.pomdp"), NULL, seed, NULL, &body, &why));
        assert_ok(
            ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), NULL, seed, &agent, &why));
        assert_non_null(ppl_explorer_memory(agent));
        assert_ok(ppl_run(agent, body, &options, &why));
        for (size_t observation = 0; observation < 7; observation++)
            assert_between(counts[observation], 5, 4000);
        ppl_agent_free(agent);
        ppl_body_free(body);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closes_95_percent_of_the_gap_on_loadunload),
        cmocka_unit_test(closes_70_percent_of_the_gap_on_cheese),
        cmocka_unit_test(closes_40_percent_of_the_gap_on_4x3),
        cmocka_unit_test(hidden_states_close_most_of_what_the_trees_leave),
        cmocka_unit_test(is_never_much_worse_than_no_memory),
        cmocka_unit_test(the_mixture_is_never_much_worse_than_the_trees),
        cmocka_unit_test(planning_with_memory_keeps_visiting_the_whole_cheese_maze),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
