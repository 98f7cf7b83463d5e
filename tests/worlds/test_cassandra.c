#include "bodies.h"

#include "base/generator.h"

#include <ppl/cassandra.h>
#include <ppl/conformance.h>

#define MDP "discount: 0.9\nvalues: reward\nstates: a b c\nactions: go stay\n"
#define POMDP MDP "observations: dim lit\n"
#define STILL "T: * identity\nO: * uniform\n"

static ppl_cassandra *read_model(const char *path)
{
    ppl_cassandra *model = NULL;
    assert_ok(ppl_cassandra_read(path, &model, &why));
    return model;
}

static void assert_row(ppl_outcomes row, double a, double b, double c)
{
    assert_int_equal(row.count, (a > 0) + (b > 0) + (c > 0));
    assert_close(probability_in(row, 0), a, 1e-12);
    assert_close(probability_in(row, 1), b, 1e-12);
    assert_close(probability_in(row, 2), c, 1e-12);
}

TEST(published_models_have_their_sizes_and_conform)
{
    static const struct {
        const char *path;
        ppl_cassandra_info info;
    } files[] = {
        {"data/pomdp/tiger.original.pomdp", {2, 3, 2, 0.95}},
        {"data/pomdp/cheese.pomdp", {11, 4, 7, 0.95}},
        {"data/pomdp/4x3.pomdp", {11, 4, 6, 0.95}},
        {"data/pomdp/hallway.original.pomdp", {60, 5, 21, 0.95}},
        {"data/pomdp/hallway2.pomdp", {92, 5, 17, 0.95}},
        {"data/pomdp/loadunload.pomdp", {10, 2, 3, 0.95}},
        {"data/pomdp/shuttle.POMDP", {9, 3, 6, 0.95}},
        {"data/pomdp/parr95.95.pomdp", {7, 3, 6, 0.95}},
        {"data/pomdp/gridworld.mdp", {11, 4, 0, 0.95}},
        {"data/pomdp/test12.mdp", {4, 4, 0, 0.9}},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(files); i++) {
        const ppl_cassandra_info wanted = files[i].info;
        ppl_cassandra *const model = read_model(shared_path(files[i].path));
        const ppl_cassandra_info *const info = ppl_cassandra_describe(model);
        assert_true(info->states == wanted.states && info->actions == wanted.actions);
        assert_true(info->observations == wanted.observations && info->discount == wanted.discount);
        ppl_cassandra_free(model);

        ppl_body *const body = open_body(shared_path(files[i].path), NULL);
        assert_int_equal(ppl_body_describe(body)->states,
                         wanted.observations ? wanted.observations : wanted.states);
        assert_ok(ppl_body_check(body, 2000, (ppl_seed){0}, &why));
        ppl_body_free(body);
    }
}

TEST(every_form_of_start_is_read)
{
    static const struct {
        const char *text;
        double a, b, c;
    } cases[] = {
        {POMDP STILL, 1. / 3, 1. / 3, 1. / 3},
        {POMDP "start: uniform " STILL, 1. / 3, 1. / 3, 1. / 3},
        {POMDP "start: .25 0 75e-2 " STILL, 0.25, 0, 0.75},
        {POMDP "start: 0 1 0 " STILL, 0, 1, 0},
        {POMDP "start: 2 " STILL, 0, 0, 1},
        {POMDP "start: b " STILL, 0, 1, 0},
        {POMDP "start: c a " STILL, 0.5, 0, 0.5},
        {POMDP "start include: a 1 a " STILL, 0.5, 0.5, 0},
        {POMDP "start exclude: b " STILL, 0.5, 0, 0.5},
        {"states: 1 actions: 1 values: cost discount: 1 start: 1 T: 0 1", 1, 0, 0},
        {"states: 1 actions: 1 values: cost discount: 1 start: 0 T: 0 1", 1, 0, 0},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(cases); i++) {
        ppl_cassandra *const model = read_model(scratch_file("start", cases[i].text));
        assert_row(ppl_cassandra_start(model), cases[i].a, cases[i].b, cases[i].c);
        ppl_cassandra_free(model);
    }
}

static ppl_body *open_case(const char *path, uint32_t states, const char *last_name)
{
    ppl_body *const body = open_body(path, NULL);
    assert_int_equal(ppl_body_describe(body)->states, states);
    if (last_name)
        assert_string_equal(ppl_body_state_name(body, states - 1), last_name);
    return body;
}

TEST(names_are_kept_however_they_are_spelt)
{
    ppl_body_free(open_case(CASE("dotted-names.mdp"), 2, "s.2"));
    ppl_body_free(open_case(CASE("numbers-as-names.mdp"), 3, "3"));
    ppl_body *const named = open_case(CASE("named.mdp"), 2, "wet");
    assert_string_equal(ppl_body_action_name(named, 1), "water");
    ppl_body_free(named);

    static const char *const names[][3] = {
        {"1", "2", "3"},       {"2", "0", "1"},           {"-1", "0.5", "end"},
        {"_0_0_", "_1", "_"},  {"(0,0)", "0,1", "[1]"},   {"start", "R", "reset"},
        {"T", "uniform", "O"}, {"\xC3\xA9", "a/b", "1e"},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(names); i++) {
        const char *const *const name = names[i];
        char text[256];
        snprintf(text, sizeof text,
                 "actions: 1\nstates: %s %s %s\nstart include: %s\nT: * identity\n"
                 "T: 0 : %s 0 0 0\nT: 0 : %s : %s 1",
                 name[0], name[1], name[2], name[1], name[1], name[1], name[2]);
        ppl_body *const body = open_case(scratch_file("names", text), 3, name[2]);
        assert_int_equal(reset(body).state, 1);
        assert_int_equal(act(body, 0).state, 2);
        ppl_body_free(body);
    }
}

TEST(what_other_libraries_write_is_the_same_model)
{
    ppl_cassandra *model = read_model(CASE("colon-before-value.pomdp"));
    assert_row(ppl_cassandra_transitions(model, 0, 0), 0, 1, 0);
    assert_row(ppl_cassandra_transitions(model, 1, 0), 1, 0, 0);
    ppl_cassandra_free(model);
    ppl_body_free(open_case(CASE("values-plural.mdp"), 2, NULL));

    const char *const forms[] = {
        MDP "T: * : * : b 1 R: go : a : b -1 R: stay : * : * 0",
        MDP "T: * : * : b : 1.0 R: go : a : b : -1.0e0 R: stay : * : * : -0.0",
        "values: rewards\nstates: 3\nactions: 2\nT : * : * : 1 1\nR : 0 : 0 : 1 : * -1\nR:1:*:*:*0",
        "states: 3 actions: 2 values: costs T:*:*:1 1.0000000000000002 R:0:0:1 1 R:1:*:* 0",
    };
    ppl_body *const plain = open_body(scratch_file("form", forms[0]), NULL);
    for (size_t i = 1; i < PPL_COUNT_OF(forms); i++) {
        ppl_body *const body = open_body(scratch_file("form", forms[i]), NULL);
        assert_true(ppl_body_fingerprint(body) == ppl_body_fingerprint(plain));
        ppl_body_free(body);
    }
    ppl_body_free(plain);
}

TEST(a_sum_may_miss_one_by_the_rounding_of_its_terms)
{
    ppl_cassandra *const model = read_model(CASE("six-decimals.pomdp"));
    assert_close(probability_in(ppl_cassandra_start(model), 59), 1. / 60, 1e-12);
    ppl_cassandra_free(model);
    assert_ok(try_text(MDP "T: * : * 0.333 0.333 0.333"));
    assert_ok(try_text(MDP "T: * : * 0.5 0.5 -1.1e-16"));
    assert_ok(try_text("states: 60 actions: 1 T: * : * : * 0.0167"));
}

TEST(a_later_entry_replaces_an_earlier_one)
{
    ppl_cassandra *const model = read_model(scratch_file(
        "later", POMDP "start exclude: a # \xC3\xA9\n T:go:a:a 0.9 T:* uniform T:stay identity\n"
                       "T:*:b:* 0.5 T:*:b:b 0 T:go:c reset T:stay:c reset T:1:2:b 0 T:1:2:0 0.5\n"
                       "O:* 1 0\n0 1\n.5 .5 O:go:a uniform O:stay:*:dim 0.25 O:stay:*:lit 0.75"));
    assert_row(ppl_cassandra_transitions(model, 0, 0), 1. / 3, 1. / 3, 1. / 3);
    assert_row(ppl_cassandra_transitions(model, 0, 1), 1, 0, 0);
    assert_row(ppl_cassandra_transitions(model, 1, 1), 0.5, 0, 0.5);
    assert_row(ppl_cassandra_transitions(model, 2, 0), 0, 0.5, 0.5);
    assert_row(ppl_cassandra_transitions(model, 2, 1), 0.5, 0, 0.5);
    assert_row(ppl_cassandra_observations(model, 0, 0), 0.5, 0.5, 0);
    assert_row(ppl_cassandra_observations(model, 1, 0), 0, 1, 0);
    assert_row(ppl_cassandra_observations(model, 1, 1), 0.25, 0.75, 0);
    assert_int_equal(ppl_cassandra_transitions(model, 3, 0).count, 0);
    ppl_cassandra_free(model);
}

enum { SIZE = 6, ACTIONS = 2, CELLS = ACTIONS * SIZE * SIZE };

/* Writes one entry with random wildcards, and applies it to plain tables. */
static void write_entry(FILE *file, char letter, ppl_random *random, double *table)
{
    const int bounds[] = {ACTIONS, SIZE, SIZE};
    int index[3];
    fputc(letter, file);
    for (int i = 0; i < 3; i++) {
        index[i] = ppl_draw_below(random, 3) ? (int)ppl_draw_below(random, bounds[i]) : -1;
        fprintf(file, index[i] < 0 ? ":*" : ":%d", index[i]);
    }
    const double value = ppl_draw_below(random, 3) / 16.0;
    fprintf(file, " %g\n", value);
    for (int cell = 0; cell < CELLS; cell++)
        if ((index[0] < 0 || index[0] == cell / SIZE / SIZE) &&
            (index[1] < 0 || index[1] == cell / SIZE % SIZE) &&
            (index[2] < 0 || index[2] == cell % SIZE))
            table[cell] = value;
}

static void write_model(const char *path, ppl_random *random, double *probabilities,
                        double *rewards)
{
    FILE *const file = fopen(path, "w");
    fprintf(file, "discount: 1 values: reward states: %d actions: %d\n", SIZE, ACTIONS);
    for (int i = 0; i < 12; i++) {
        write_entry(file, 'T', random, probabilities);
        write_entry(file, 'R', random, rewards);
    }
    for (size_t row = 0; row < CELLS / SIZE; row++) {
        const uint32_t column = ppl_draw_below(random, SIZE);
        double sum = 0;
        for (size_t i = 0; i < SIZE; i++)
            sum += probabilities[row * SIZE + i];
        probabilities[row * SIZE + column] += 1 - sum;
        fprintf(file, "T:%zu:%zu:%u %g\n", row / SIZE, row % SIZE, column,
                probabilities[row * SIZE + column]);
    }
    fclose(file);
}

TEST(random_wildcards_agree_with_plain_tables)
{
    ppl_random random = ppl_random_start((ppl_seed){0}, PPL_RANDOM_USER);
    const char *const path = scratch_path("random.mdp");
    for (uint64_t trial = 0; trial < 100; trial++) {
        double probabilities[CELLS] = {0};
        double rewards[CELLS] = {0};
        write_model(path, &random, probabilities, rewards);
        ppl_body *const body = open_run(path, NULL, trial);
        for (int cell = 0; cell < CELLS; cell++)
            assert_close(probability_in(outcomes_of(body, cell / SIZE % SIZE, cell / SIZE / SIZE),
                                        cell % SIZE),
                         probabilities[cell], 1e-12);
        for (uint32_t step = 0, from = reset(body).state; step < 200; step++) {
            const ppl_observation seen = act(body, step % 2);
            assert_true(seen.reward == rewards[(step % 2 * SIZE + from) * SIZE + seen.state]);
            from = seen.state;
        }
        assert_ok(ppl_body_check(body, 5000, (ppl_seed){trial, 0}, &why));
        ppl_body_free(body);
    }
}

static double first_reward(const char *text)
{
    ppl_body *const body = open_body(scratch_file("reward", text), NULL);
    reset(body);
    const double reward = act(body, 0).reward;
    ppl_body_free(body);
    return reward;
}

TEST(every_form_of_reward_is_read)
{
#define B_TO_C "start: b T: * : * : c 1\n"
#define SEES_DIM POMDP B_TO_C "O: * : * : dim 1\n"
    assert_true(first_reward(MDP B_TO_C "R: go 1 2 3 4 5 6 7 8 9") == 6);
    assert_true(first_reward(MDP B_TO_C "R: go : b 1 +2 -.3") == -0.3);
    assert_true(first_reward(MDP B_TO_C "R: go : b : c 7 R: * : * : * - 2") == -2);
    assert_true(first_reward(MDP B_TO_C "R: stay : * : * 7") == 0);
    assert_true(first_reward(SEES_DIM "R: go : b 1 2 3 4 5 6") == 5);
    assert_true(first_reward(SEES_DIM "R: go : * : c 1. 2") == 1);
    assert_true(first_reward(SEES_DIM "R: *:*:*:* 3 R: go:b:c:lit 4") == 3);
    assert_true(first_reward("states: 1 actions: 1 values: cost discount: 1 T:0 1 R:0 5") == -5);
}

TEST(a_pomdp_reports_observations_and_hides_its_truth)
{
    ppl_body *const body = open_body(SAMPLE("ring.pomdp"), NULL);
    ppl_outcomes outcomes;
    assert_int_equal(ppl_body_describe(body)->traits, PPL_BODY_HIDDEN_STATE | PPL_BODY_REWARD);
    assert_refused(ppl_body_outcomes(body, 0, 0, &outcomes, &why), PPL_E_UNSUPPORTED, "");
    assert_string_equal(ppl_body_state_name(body, 1), "dim");
    assert_string_equal(ppl_body_action_name(body, 0), "onward");
    int bright = 0;
    for (int i = 0; i < 2000; i++) {
        bright += reset(body).state == 0;
        const ppl_observation seen = play(body, "0100");
        assert_true(seen.state == 1 && seen.reward == 1);
    }
    assert_close(bright, 1900, 0.02);
    ppl_body_free(body);
}

TEST(wildcards_cost_no_memory)
{
    ppl_body *const body = open_body(
        scratch_file("wide", "discount: 1 values: reward states: 100000 actions: 2 start: 5\n"
                             "T: * : * : * 0.000005 T: * : * : 7 0.500005 T: 1 : 5 reset\n"
                             "R: * : * : 7 1"),
        NULL);
    assert_int_equal(outcomes_of(body, 99999, 1).count, 100000);
    assert_int_equal(reset(body).state, 5);
    assert_int_equal(act(body, 1).state, 5);
    double reward = 0;
    for (int i = 0; i < 4000; i++)
        reward += act(body, 0).reward;
    assert_close(reward, 2000, 0.07);
    ppl_body_free(body);
}

TEST(a_text_that_is_given_back_as_it_is_read_loses_no_entry)
{
    enum { STATES = 200000 };
    const char *const path = scratch_file("long", "");
    FILE *const file = fopen(path, "w");
    fprintf(file, "discount: 1 values: reward states: %d actions: 1\n", STATES);
    for (int from = 0; from < STATES; from++)
        fprintf(file, "T: 0 : %d : %d 1.0\n", from, STATES - 1 - from);
    assert_true(ftell(file) > 4 << 20);
    assert_int_equal(fclose(file), 0);

    ppl_cassandra *const model = read_model(path);
    for (uint32_t from = 0; from < STATES; from++)
        assert_int_equal(ppl_cassandra_transitions(model, from, 0).states[0], STATES - 1 - from);
    ppl_cassandra_free(model);
}

TEST(a_bad_model_gets_its_name_line_and_cause)
{
    static const char *const cases[][2] = {
        {"discount: 1\nstates: 2\nT: * uniform", "bad.txt:3: expected 'actions:'"},
        {"# note\nstate: 2\nactions: 2", "bad.txt:2: expected a keyword"},
        {"states: a b\nactoins: 2", "not 'actoins'"},
        {"states: a:1 a:2\nactions: 2", "no name holds a colon"},
        {"states: a b\nactions: go\nstart 0\nT: * uniform", "bad.txt:3: expected ':'"},
        {"states: a, b", "'a,': part names by spaces"},
        {"states: a,b", "'a,b': part names by spaces"},
        {"states: 2 a b", "not both"},
        {"states: 2.0", "a count above 0"},
        {"states: actions: 2", "a count above 0"},
        {"states: a * b", "not '*'"},
        {"states: 1 2 actions: 1 T: 0 : 0 uniform", "'0' is not one of the states, whose names"},
        {"discount: 1.5", "from 0 to 1"},
        {"discount: 0,95", "not '0,95'"},
        {"discount 1", "expected ':'"},
        {"values: prize", "reward or cost"},
        {"states: 0", "a count above 0"},
        {"states: a b a", "'a' is listed twice"},
        {"states: 2\xC2\xA0", "byte 0xC2"},
        {MDP "states: 2", "bad.txt:5: a second 'states:'"},
        {MDP "start: 0.5 0.4 0", "the start sums to 0.9"},
        {MDP "start: 3", "the states are 0 to 2"},
        {MDP "start exclude: a b c", "every state is excluded"},
        {MDP "T: * identity start: a", "expected an entry"},
        {MDP "T: run identity", "'run' is not one of the actions"},
        {MDP "T: go : 0.5", "'0.5' is not one of the states"},
        {MDP "T: go :", "but the file ends"},
        {MDP "T: go : a\n1 0\n\nT: * identity", "bad.txt:6: too few values: 2 of 3"},
        {MDP "T: go : a 1 0 0\n0", "bad.txt:6: too many values"},
        {MDP "T: go : a : a : b : 1", "a probability from 0 to 1, not 'b'"},
        {MDP "T: * : * 0.33 0.33 0.33", "sums to 0.99"},
        {MDP "T: * : * 0.333 0.333 0.332", "sums to 0.998"},
        {MDP "T: * : * 0.333333 0.333333 0.333233", "sums to 0.999899"},
        {"states: 1000 actions: 1 T: * : * : * 0.0009", "sums to 0.9"},
        {MDP "T: go : a : a 1.5", "a probability from 0 to 1, not '1.5'"},
        {MDP "T: go : a : a -0.5", "a probability"},
        {MDP "T: go : a identity", "not 'identity'"},
        {MDP "T: go : a reset", "needs a 'start:'"},
        {MDP "T: go identity", "T: stay : a is never set"},
        {MDP "T: * identity\nT: stay : b : c 0.00002\n\n",
         "bad.txt:6: the row T: stay : b sums to 1.00002"},
        {MDP "O: * uniform", "makes this an MDP"},
        {MDP "R: go : a : a 1e999", "a finite number"},
        {MDP "R: go : a uniform", "not 'uniform'"},
        {POMDP "R: go 1", "expected ':' and a state"},
        {POMDP "T: * identity O: * identity", "not 'identity'"},
        {POMDP "T: * identity", "the row O: go : a is never set"},
    };
    for (size_t i = 0; i < PPL_COUNT_OF(cases); i++)
        assert_refused(try_text(cases[i][0]), PPL_E_FORMAT, cases[i][1]);
    assert_ok(try_text(MDP "T: * identity T: stay : b : c 0.00001"));
}

TEST(a_model_past_a_limit_is_refused)
{
    assert_refused(try_text("states: 99999999999999"), PPL_E_LIMIT, "16777216 states");
    assert_refused(try_text("actions: 1025"), PPL_E_LIMIT, "1024 actions");
    assert_refused(try_text("states: 1000000 actions: 20"), PPL_E_LIMIT, "states times actions");
    char text[8192] = "states: ";
    memset(text + strlen(text), 'n', 300);
    assert_refused(try_text(text), PPL_E_LIMIT, "255 characters");

    int used = sprintf(text, "discount: 1 values: cost states: 100000 actions: 1 T: * identity\n");
    for (int column = 0; column < 250; column++)
        used += sprintf(text + used, "T: * : * : %d 0\n", column);
    assert_refused(try_text(text), PPL_E_LIMIT, "wildcards expand past");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(published_models_have_their_sizes_and_conform),
        cmocka_unit_test(every_form_of_start_is_read),
        cmocka_unit_test(names_are_kept_however_they_are_spelt),
        cmocka_unit_test(what_other_libraries_write_is_the_same_model),
        cmocka_unit_test(a_sum_may_miss_one_by_the_rounding_of_its_terms),
        cmocka_unit_test(a_later_entry_replaces_an_earlier_one),
        cmocka_unit_test(random_wildcards_agree_with_plain_tables),
        cmocka_unit_test(every_form_of_reward_is_read),
        cmocka_unit_test(a_pomdp_reports_observations_and_hides_its_truth),
        cmocka_unit_test(wildcards_cost_no_memory),
        cmocka_unit_test(a_text_that_is_given_back_as_it_is_read_loses_no_entry),
        cmocka_unit_test(a_bad_model_gets_its_name_line_and_cause),
        cmocka_unit_test(a_model_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
