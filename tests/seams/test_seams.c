/* A user's models and strategies, through a registry: explored, scored, exported and resumed. */
#include "models.h"
#include "support/faults.h"
#include "support/saving.h"
#include "support/testing.h"

#include "examples/plugins/strategy.c" /* NOLINT(bugprone-suspicious-include) */

#include <math.h>
#include <string.h>

#define SETTINGS(...) ((const ppl_setting[]){__VA_ARGS__, {NULL, NULL}})

/* It notes what each slot emits when it is met, and checks at every choice that this still holds.
 */
struct auditor {
    uint32_t *colour; /* [slots] */
};
static uint64_t renumberings;

static uint32_t colour_of(const ppl_decision *now, uint32_t slot)
{
    uint32_t colour = 0;
    while (ppl_model_emission(now->model, ppl_model_state_at(now->model, slot), colour) < 1)
        colour++;
    return colour;
}

static void note(void *self, const ppl_decision *now, uint32_t slot)
{
    assert_int_equal(((struct auditor *)self)->colour[slot], 0);
    ((struct auditor *)self)->colour[slot] = 1 + colour_of(now, slot);
}

static uint32_t audit(void *self, ppl_decision *now)
{
    for (uint32_t slot = 0; slot < now->view.slots; slot++)
        assert_int_equal(((struct auditor *)self)->colour[slot], 1 + colour_of(now, slot));
    assert_true(now->start < now->view.slots);
    return ppl_random_below(now->random, now->view.actions);
}

static void count_renumbering(void *self, const ppl_decision *now)
{
    (void)self, (void)now;
    renumberings++;
}

static const ppl_strategy_type auditor = {
    .size = sizeof auditor,
    .name = "auditor",
    .self_size = sizeof(struct auditor),
    .arrays = (const ppl_slot_array[]){{0, sizeof(uint32_t), false}, {0}},
    .choose = audit,
    .meet = note,
    .renumber = count_renumbering,
};

static const ppl_model_type hollow_model = {.size = sizeof hollow_model, .name = "hollow"};
static const ppl_strategy_type hollow = {.size = sizeof hollow, .name = "hollow"};

static const ppl_registry registry = {
    .size = sizeof registry,
    .next = &ppl_plugin,
    .strategies = (const ppl_strategy_type *const[]){&auditor, &hollow, NULL},
    .models = (const ppl_model_type *const[]){&steps_model, &stateless_model, &mixture_model,
                                              &hollow_model, NULL},
};

/* Six places in a ring, in three colours. Going on from the fifth is rewarded. */
static ppl_body *open_ring(void)
{
    char text[1024] = "discount: 0.9\nvalues: reward\nstates: 6\nactions: back on\n"
                      "observations: red green blue\nR: on : 4 : * : * 1\n";
    for (int i = 0; i < 6; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "T: back : %d : %d 1\nT: on : %d : %d 1\nO: * : %d : %d 1\n", i, (i + 5) % 6, i,
                 (i + 1) % 6, i, i / 2);
    ppl_body *body = NULL;
    assert_ok(
        ppl_body_open(scratch_file("ring.pomdp", text), NULL, (ppl_seed){0}, NULL, &body, &why));
    return body;
}

struct trip {
    ppl_body *body;
    ppl_agent *agent;
    double reward;
    ppl_accuracy *accuracy;
};

static ppl_status make(struct trip *trip, const ppl_setting *settings)
{
    return ppl_agent_new_with(&registry, ppl_explorer_type(), ppl_body_describe(trip->body),
                              settings, (ppl_seed){0}, &trip->agent, &why);
}

static struct trip set_out(const ppl_setting *settings)
{
    struct trip trip = {.body = open_ring()};
    assert_ok(make(&trip, settings));
    return trip;
}

static ppl_status on_step(void *user, const ppl_step *step, ppl_error *error)
{
    struct trip *const trip = user;
    trip->reward += step->after->reward;
    return trip->accuracy ? ppl_accuracy_step(trip->accuracy, step, error) : PPL_OK;
}

static ppl_status travel(struct trip *trip, uint64_t steps, uint64_t episode_steps)
{
    const ppl_run_options options = {sizeof options, steps, 0, episode_steps, on_step, trip};
    return ppl_run(trip->agent, trip->body, &options, &why);
}

static void end_trip(struct trip trip)
{
    ppl_accuracy_free(trip.accuracy);
    ppl_agent_free(trip.agent);
    ppl_body_free(trip.body);
}

TEST(plan_explores_a_model_of_hidden_states)
{
    struct trip trip = set_out(SETTINGS({"model", "steps"}));
    assert_ok(travel(&trip, 60, 0));
    ppl_view view = {.size = sizeof view};
    ppl_model_view(ppl_agent_model(trip.agent), &view);
    assert_int_equal(view.slots, 12);
    for (uint32_t row = 0; row < 24; row++)
        assert_true(view.rows[row].tries > 0);

    assert_ok(travel(&trip, 900, 0));
    double measures[10];
    ppl_agent_measure(trip.agent, measures);
    assert_string_equal(ppl_agent_measure_names(trip.agent)[9], "slots");
    assert_null(ppl_agent_measure_names(trip.agent)[10]);
    assert_between(measures[2], 0, 0.02);
    assert_close(measures[8], 12, 0);
    assert_close(measures[9], 12, 0);
    assert_null(ppl_explorer_memory(trip.agent));
    assert_null(ppl_model_prior(ppl_explorer_model(trip.agent)));
    end_trip(trip);
}

TEST(slot_arrays_follow_their_states)
{
    const char *const models[] = {"steps", "mixture"};
    for (size_t i = 0; i < 2; i++) {
        struct trip trip = set_out(SETTINGS({"model", models[i]}, {"strategy", "auditor"}));
        renumberings = 0;
        assert_ok(travel(&trip, 1000, 17));
        assert_true(renumberings > 10);
        end_trip(trip);
    }
}

TEST(hidden_states_are_scored_by_a_filter)
{
    const char *const models[] = {"steps", "counts"};
    for (size_t i = 0; i < 2; i++) {
        struct trip trip = set_out(SETTINGS({"model", models[i]}, {"strategy", "random"}));
        assert_ok(travel(&trip, 960, 0));
        assert_ok(ppl_accuracy_new(ppl_agent_model(trip.agent), 3, 1, &trip.accuracy, &why));
        assert_ok(travel(&trip, 1000, 100));
        ppl_accuracy_score score;
        assert_ok(ppl_accuracy_at(trip.accuracy, 3, &score, &why));
        assert_between(score.predictions, 975, 980); /* none crosses a reset */
        assert_between(score.accuracy, i ? 0.3 : 0.98, i ? 0.7 : 1);
        end_trip(trip);
    }
}

TEST(hidden_states_are_exported_as_a_pomdp)
{
    struct trip trip = set_out(SETTINGS({"model", "steps"}));
    assert_ok(travel(&trip, 960, 0));
    const ppl_model *const model = ppl_agent_model(trip.agent);
    assert_refused(ppl_model_missing_bits(model, trip.body, &(double){0}, &why), PPL_E_UNSUPPORTED,
                   "hidden");
    const char *const path = scratch_path("learned.pomdp");
    FILE *const file = fopen(path, "w");
    const ppl_knowledge known = {sizeof known, .model = model, .names = trip.body};
    assert_ok(ppl_knowledge_export(&known, false, file, &why));
    fclose(file);

    ppl_cassandra *read = NULL;
    assert_ok(ppl_cassandra_read(path, &read, &why));
    assert_int_equal(ppl_cassandra_describe(read)->states, 12);
    for (uint32_t from = 0; from < 12; from++) {
        const ppl_outcomes next = ppl_cassandra_transitions(read, from, 1);
        for (uint32_t i = 0; i < next.count; i++) {
            double p = 0;
            assert_ok(ppl_model_probability(model, from, 1, next.states[i], &p, &why));
            assert_close(next.probabilities[i], p, 1e-9);
            assert_true(p > 0.98 || p < 0.01);
        }
        const ppl_outcomes seen = ppl_cassandra_observations(read, from, 0);
        assert_int_equal(seen.count, 1);
        assert_close(ppl_model_emission(model, from, seen.states[0]), 1, 0);
    }
    ppl_cassandra_free(read);

    ppl_body *body = NULL;
    assert_ok(ppl_body_open(path, NULL, (ppl_seed){0}, NULL, &body, &why));
    assert_string_equal(ppl_body_state_name(body, 2), "blue");
    assert_string_equal(ppl_body_action_name(body, 0), "back");
    ppl_body_free(body);
    end_trip(trip);
}

/* Rocking over the rewarded edge earns a half, and takes knowing which blue place this is. */
TEST(the_second_stage_plans_on_the_model_that_the_explorer_has)
{
    const struct {
        const char *model;
        double least, most;
    } cases[] = {{"steps", 0.4, 0.5}, {"counts", 0, 0.34}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct trip trip = set_out(SETTINGS({"model", cases[i].model}, {"then", "reward"}));
        assert_ok(travel(&trip, 500, 0));
        assert_true(ppl_explorer_has_switched(trip.agent, NULL));
        trip.reward = 0;
        assert_ok(travel(&trip, 400, 0));
        assert_between(trip.reward / 400, cases[i].least, cases[i].most);
        end_trip(trip);
    }
    struct trip trip = set_out(SETTINGS({"model", "steps"}, {"goal", "2"}));
    assert_ok(travel(&trip, 1000, 0));
    uint64_t first_stage = 0;
    assert_true(ppl_explorer_has_switched(trip.agent, &first_stage));
    assert_between(ppl_agent_progress(trip.agent)->steps - first_stage, 0, 2);
    end_trip(trip);
}

TEST(any_model_and_strategy_resume_exactly)
{
    const char *const models[] = {"steps", "mixture", "history:2", "counts"};
    const char *const choices[] = {"plan",    "vi",     "greedy", "least-taken",
                                   "counter", "peig-q", "lrta"};
    for (int i = 0; i < 4 * 7; i++) {
        const ppl_setting *const settings =
            SETTINGS({"model", models[i % 4]}, {"strategy", choices[i / 4]}, {"then", "reward"});
        struct trip whole = set_out(settings);
        struct trip broken = set_out(settings);
        for (int leg = 0; leg < 12; leg++) {
            assert_ok(travel(&whole, 3 + 8 * leg, 29));
            assert_ok(travel(&broken, 3 + 8 * leg, 29));
            ppl_archive *const writer = saved(broken.agent);
            size_t size = 0;
            const void *const bytes = ppl_archive_bytes(writer, &size);
            ppl_archive *reader = NULL;
            ppl_agent_free(broken.agent);
            assert_ok(ppl_archive_new_reader(size, bytes, &reader, &why));
            assert_ok(ppl_agent_load_with(&registry, reader, &broken.agent, &why));
            ppl_archive_free(reader);
            ppl_archive_free(writer);
            assert_same_agents(whole.agent, broken.agent);
        }
        end_trip(whole);
        end_trip(broken);
    }
}

TEST(a_model_without_states_is_explored_by_its_gains_or_its_advice)
{
    const char *const models[] = {"stateless", "stateless:advise"};
    const char *const expected[] = {"001010", "111111"};
    for (size_t i = 0; i < 2; i++) {
        const struct trip trip = set_out(SETTINGS({"model", models[i]}));
        assert_ok(ppl_agent_begin(trip.agent, &(ppl_observation){0}, &why));
        for (const char *digit = expected[i]; *digit; digit++) {
            uint32_t action = 0;
            assert_ok(ppl_agent_choose(trip.agent, &action, &why));
            assert_int_equal(action, *digit - '0');
            assert_ok(ppl_agent_observe(trip.agent, action, &(ppl_observation){0}, &why));
        }
        assert_close(ppl_explorer_loss_bits(trip.agent), 2, 1e-12);
        const ppl_model *const model = ppl_agent_model(trip.agent);
        ppl_accuracy *accuracy = NULL;
        assert_refused(ppl_model_export(model, stdout, &why), PPL_E_UNSUPPORTED, "no states");
        assert_refused(ppl_accuracy_new(model, 1, 1, &accuracy, &why), PPL_E_UNSUPPORTED,
                       "no states");
        assert_refused(ppl_model_describe(model, 0, 0, &(ppl_model_row){0}, &why),
                       PPL_E_UNSUPPORTED, "no states");
        end_trip(trip);
    }
}

TEST(predicting_gives_what_learning_then_reports)
{
    const char *const models[] = {"counts", "history", "history:1", "mixture"};
    ppl_body *const body = open_ring();
    for (size_t i = 0; i < 4; i++) {
        const ppl_model_setup setup = {sizeof setup, ppl_body_describe(body), models[i],
                                       .registry = &registry};
        ppl_model *model = NULL;
        ppl_observation seen;
        double foreseen = 0;
        double given = 0;
        assert_ok(ppl_model_open(&setup, &model, &why));
        assert_ok(ppl_body_reset(body, &seen, &why));
        assert_refused(ppl_model_learn(model, 0, &seen, NULL, &why), PPL_E_ARGUMENT, "begun");
        assert_ok(ppl_model_begin(model, &seen, &why));
        assert_refused(ppl_model_learn(model, 2, &seen, NULL, &why), PPL_E_ARGUMENT, "action 2");
        for (uint32_t step = 0; step < 200; step++) {
            const uint32_t action = step * step % 7 % 2;
            assert_ok(ppl_body_act(body, action, &seen, &why));
            assert_ok(ppl_model_predict(model, action, &seen, &foreseen, &why));
            assert_ok(ppl_model_learn(model, action, &seen, &given, &why));
            assert_close(foreseen, given, 1e-9);
        }
        assert_non_null(ppl_model_part(model, "counts"));
        assert_int_equal(ppl_model_observe(model, 0, 0, 0, NULL, &why),
                         i ? PPL_E_UNSUPPORTED : PPL_OK);
        ppl_model_free(model);
    }
    ppl_body_free(body);
}

TEST(what_cannot_work_is_refused)
{
    struct trip trip = {.body = open_ring()};
    assert_refused(make(&trip, SETTINGS({"model", "step"})), PPL_E_ARGUMENT, "steps, stateless");
    assert_refused(make(&trip, SETTINGS({"model", "hollow"})), PPL_E_ARGUMENT, "needs its size");
    assert_refused(make(&trip, SETTINGS({"model", "history:33"})), PPL_E_ARGUMENT, "history");
    assert_refused(make(&trip, SETTINGS({"strategy", "hollow"})), PPL_E_ARGUMENT, "choose");
    assert_refused(make(&trip, SETTINGS({"strategy", "vi:3"})), PPL_E_ARGUMENT, "no argument");
    assert_refused(make(&trip, SETTINGS({"model", "steps"}, {"memory", "1"})), PPL_E_ARGUMENT,
                   "give one");
    assert_refused(make(&trip, SETTINGS({"model", "steps"}, {"strategy", "vi-oracle"})),
                   PPL_E_ARGUMENT, "only without");
    assert_refused(make(&trip, SETTINGS({"model", "stateless"}, {"strategy", "vi"})),
                   PPL_E_UNSUPPORTED, "no states");
    assert_refused(make(&trip, SETTINGS({"model", "stateless"}, {"then", "reward"})),
                   PPL_E_UNSUPPORTED, "no states");
    assert_string_equal(ppl_registry_strategy_at(&registry, 2)->name, "lrta");
    assert_string_equal(ppl_registry_strategy_at(&registry, 3)->name, "plan");
    assert_string_equal(ppl_registry_model_at(&registry, 4)->name, "counts");
    end_trip(trip);
}

static ppl_status explore_and_copy(void *body)
{
    struct trip trip = {.body = body};
    ppl_model *copy = NULL;
    ppl_status status = make(&trip, SETTINGS({"model", "mixture"}, {"then", "reward"}));
    status = status ? status : travel(&trip, 150, 0);
    status = status ? status : ppl_model_copy(ppl_agent_model(trip.agent), &copy, &why);
    status = status ? status : ppl_accuracy_new(copy, 2, 1, &trip.accuracy, &why);
    ppl_model_free(copy);
    trip.body = NULL;
    end_trip(trip);
    return status;
}

TEST(every_failed_allocation_is_reported)
{
    ppl_body *const body = open_ring();
    sweep_faults(FAULT_ALLOCATION, explore_and_copy, body);
    ppl_body_free(body);
}

TEST(the_example_strategy_meets_a_chain_sooner_than_chance)
{
    const char *const choices[] = {"lrta", "random"};
    for (size_t i = 0; i < 2; i++) {
        struct trip trip = {0};
        assert_ok(ppl_body_open("chain:200", NULL, (ppl_seed){0}, NULL, &trip.body, &why));
        assert_ok(make(&trip, SETTINGS({"strategy", choices[i]})));
        assert_ok(travel(&trip, 3000, 0));
        assert_int_equal(ppl_model_states_seen(ppl_agent_model(trip.agent)) == 200, i == 0);
        end_trip(trip);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plan_explores_a_model_of_hidden_states),
        cmocka_unit_test(slot_arrays_follow_their_states),
        cmocka_unit_test(hidden_states_are_scored_by_a_filter),
        cmocka_unit_test(hidden_states_are_exported_as_a_pomdp),
        cmocka_unit_test(the_second_stage_plans_on_the_model_that_the_explorer_has),
        cmocka_unit_test(any_model_and_strategy_resume_exactly),
        cmocka_unit_test(a_model_without_states_is_explored_by_its_gains_or_its_advice),
        cmocka_unit_test(predicting_gives_what_learning_then_reports),
        cmocka_unit_test(what_cannot_work_is_refused),
        cmocka_unit_test(every_failed_allocation_is_reported),
        cmocka_unit_test(the_example_strategy_meets_a_chain_sooner_than_chance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
