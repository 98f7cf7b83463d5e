/* What an explorer shows a program stays about observations, while hidden states lead. */
#include "base/generator.h"
#include "hidden/outing.h"
#include "support/testing.h"

#include <math.h>
#include <ppl/cassandra.h>
#include <ppl/model_type.h>

enum { COLOURS = 4, MOVES = 4, LIKED = 2, MOST_STATES = 256 };

static void run(uint64_t steps, ppl_status (*on_step)(void *, const ppl_step *, ppl_error *),
                void *user)
{
    const ppl_run_options options = {sizeof options, steps, .on_step = on_step, .user = user};
    assert_ok(ppl_run(agent, body, &options, &why));
}

static void set_out(const char *noise)
{
    const ppl_seed seed = {3, 0};
    const ppl_setting room[] = {{"noise", noise}, {NULL, NULL}};
    go_home(NULL);
    assert_ok(ppl_body_open("room:4x3", room, seed, NULL, &body, &why));
    assert_ok(
        ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), NULL, seed, &agent, &why));
}

static ppl_status count_step(void *counts, const ppl_step *step, ppl_error *error)
{
    return ppl_model_observe(counts, step->before->state, step->action, step->after->state, NULL,
                             error);
}

TEST(the_explorers_model_is_the_counts_of_the_observations)
{
    ppl_model *counts = NULL;
    assert_ok(ppl_model_new(COLOURS, MOVES, NULL, &counts, &why));
    set_out("0");
    const ppl_model *const lent = ppl_explorer_model(agent);
    run(2000, count_step, counts);
    assert_true(ppl_model_is_hidden(ppl_agent_model(agent)));
    assert_ptr_equal(ppl_explorer_model(agent), lent);
    assert_non_null(ppl_explorer_memory(agent));
    assert_int_equal(ppl_model_transitions_seen(lent), ppl_model_transitions_seen(counts));
    double bits = 1;
    assert_ok(ppl_model_missing_bits_from(lent, counts, &bits, &why));
    assert_between(bits, 0, 1e-9);
    ppl_model_free(counts);
}

struct watcher {
    uint32_t latest;
    uint64_t steps, liked, calls;
};

static void check_state(struct watcher *watcher, const ppl_model *model, uint32_t state)
{
    assert_ptr_equal(model, ppl_explorer_model(agent));
    assert_in_range(state, 0, COLOURS - 1);
    watcher->calls++;
}

static double like_one_colour(void *watcher, const ppl_model *model, uint32_t state,
                              uint32_t action)
{
    (void)action;
    check_state(watcher, model, state);
    return state == LIKED;
}

static ppl_status turn_by_colour(void *user, const ppl_model *model, uint32_t state,
                                 uint32_t *action, ppl_error *error)
{
    (void)error;
    struct watcher *const watcher = user;
    check_state(watcher, model, state);
    assert_int_equal(state, watcher->latest);
    *action = (uint32_t)(state + watcher->steps) % MOVES;
    return PPL_OK;
}

static void watch(void *user, uint32_t state, uint32_t action, uint32_t next,
                  const ppl_observation *seen)
{
    (void)action;
    struct watcher *const watcher = user;
    assert_true(watcher->steps++ == 0 || state == watcher->latest);
    assert_int_equal(next, seen->state);
    watcher->latest = next;
    watcher->liked += next == LIKED;
}

TEST(an_objective_is_given_observations)
{
    const ppl_objective objectives[] = {
        {sizeof(ppl_objective), .choose = turn_by_colour, .observe = watch},
        {sizeof(ppl_objective), .worth = like_one_colour, .observe = watch},
    };
    for (size_t i = 0; i < 2; i++) {
        struct watcher watcher = {0};
        set_out("0");
        assert_ok(ppl_explorer_set_objective(agent, objectives + i, &watcher, &why));
        while (!ppl_explorer_has_switched(agent, NULL) && watcher.steps < 50000)
            run(100, NULL, NULL);
        watcher.liked = 0;
        run(100, NULL, NULL);
        assert_true(ppl_model_is_hidden(ppl_agent_model(agent)));
        assert_true(watcher.calls >= 100);
        /* At worst it steps off that colour and back. */
        assert_true(!objectives[i].worth || watcher.liked >= 45);
    }
}

/* The forward algorithm on a file as it is read back, which shares nothing with the learner. */
static double filter_step(ppl_cassandra *file, double *belief, uint32_t action, uint32_t seen)
{
    const uint32_t states = ppl_cassandra_describe(file)->states;
    double moved[MOST_STATES] = {0};
    for (uint32_t from = 0; from < states; from++) {
        const ppl_outcomes row = ppl_cassandra_transitions(file, from, action);
        for (uint32_t i = 0; i < row.count; i++)
            moved[row.states[i]] += belief[from] * row.probabilities[i];
    }
    double total = 0;
    for (uint32_t to = 0; to < states; to++) {
        const ppl_outcomes shown = ppl_cassandra_observations(file, to, action);
        belief[to] = 0;
        for (uint32_t i = 0; i < shown.count; i++)
            belief[to] += shown.states[i] == seen ? moved[to] * shown.probabilities[i] : 0;
        total += belief[to];
    }
    for (uint32_t to = 0; to < states; to++)
        belief[to] /= total;
    return total;
}

static double exported_loss_bits(void)
{
    enum { SETTLING = 100, SCORED = 2000 };
    const char *const path = scratch_path("room.pomdp");
    FILE *const out = fopen(path, "w");
    assert_ok(ppl_model_export(ppl_model_hidden_part(ppl_agent_model(agent)), out, &why));
    fclose(out);

    ppl_cassandra *file = NULL;
    assert_ok(ppl_cassandra_read(path, &file, &why));
    const ppl_cassandra_info *const info = ppl_cassandra_describe(file);
    assert_int_equal(info->observations, COLOURS);
    assert_in_range(info->states, 1, MOST_STATES);
    double belief[MOST_STATES] = {0};
    for (uint32_t i = 0; i < info->states; i++)
        belief[i] = 1;
    ppl_random random = ppl_random_start((ppl_seed){9, 0}, PPL_RANDOM_USER);
    double bits = 0;
    for (uint32_t t = 0; t < SETTLING + SCORED; t++) {
        const uint32_t action = ppl_random_below(&random, MOVES);
        ppl_observation seen;
        assert_ok(ppl_body_act(body, action, &seen, &why));
        const double probability = filter_step(file, belief, action, seen.state);
        bits -= t < SETTLING ? 0 : log2(probability);
    }
    ppl_cassandra_free(file);
    return bits / SCORED;
}

TEST(an_exported_pomdp_predicts_a_fresh_walk)
{
    set_out("0");
    run(3000, NULL, NULL);
    assert_between(exported_loss_bits(), 0, 0.05);

    /* A false colour in twenty costs 0.37 bits. */
    set_out("0.05");
    run(5000, NULL, NULL);
    assert_between(exported_loss_bits(), 0.3, 0.45);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_explorers_model_is_the_counts_of_the_observations),
        cmocka_unit_test(an_objective_is_given_observations),
        cmocka_unit_test(an_exported_pomdp_predicts_a_fresh_walk),
    };
    return cmocka_run_group_tests(tests, NULL, go_home);
}
