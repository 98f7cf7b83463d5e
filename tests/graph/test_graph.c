/* The model graph, through the table of all models: what it learns, predicts, saves and refuses. */
#include "support/faults.h"
#include "support/saving.h"
#include "support/testing.h"

#include "base/generator.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 100, ACTIONS = 4 };

/* A deterministic world, but for a chance that it shows a look at random. */
struct world {
    uint32_t states, looks, next[MOST][ACTIONS], look[MOST], here;
    double noise;
    bool labelled;
    char label[16];
    ppl_random random;
};

static struct world room(uint32_t width, uint32_t height, uint32_t looks, uint64_t seed)
{
    struct world world = {width * height, looks,
                          .random = ppl_random_start((ppl_seed){seed, 0}, 0)};
    for (uint32_t s = 0; s < world.states; s++) {
        world.look[s] = ppl_draw_below(&world.random, looks);
        world.next[s][0] = s >= width ? s - width : s;
        world.next[s][1] = s % width + 1 < width ? s + 1 : s;
        world.next[s][2] = s + width < world.states ? s + width : s;
        world.next[s][3] = s % width > 0 ? s - 1 : s;
    }
    return world;
}

/* Action 0 goes round a ring, so that every state can be reached. The rest lead anywhere. */
static struct world tangle(uint32_t states, uint64_t seed)
{
    struct world world = room(states, 1, 4, seed);
    for (uint32_t s = 0; s < states; s++)
        for (uint32_t a = 0; a < ACTIONS; a++)
            world.next[s][a] = a ? ppl_draw_below(&world.random, states) : (s + 1) % states;
    return world;
}

static ppl_observation showing(struct world *world, uint32_t look)
{
    snprintf(world->label, sizeof world->label, "look %u", look);
    return world->labelled ? (ppl_observation){.label = world->label}
                           : (ppl_observation){.state = look};
}

static ppl_observation sense(struct world *world)
{
    const bool astray = ppl_draw_uniform(&world->random) < world->noise;
    return showing(world, astray ? ppl_draw_below(&world->random, world->looks)
                                 : world->look[world->here]);
}

static ppl_status open_model(const struct world *world, const char *spec, ppl_model **model)
{
    const ppl_body_info info = {
        .size = sizeof info, .states = world->labelled ? 0 : world->looks, .actions = ACTIONS};
    const ppl_model_setup setup = {.size = sizeof setup, .info = &info, .spec = spec};
    return ppl_model_open(&setup, model, &why);
}

static ppl_model *set_out(struct world *world, const char *spec)
{
    ppl_model *model = NULL;
    assert_ok(open_model(world, spec, &model));
    const ppl_observation seen = sense(world);
    assert_ok(ppl_model_begin(model, &seen, &why));
    return model;
}

static ppl_view view_of(const ppl_model *model)
{
    ppl_view view = {.size = sizeof view};
    ppl_model_view(model, &view);
    return view;
}

/* Takes the model's advice, or random actions. Returns the mean loss in bits. */
static double travel(struct world *world, ppl_model *model, int steps, bool advised)
{
    double bits = 0;
    for (int step = 0; step < steps; step++) {
        const uint32_t action =
            advised ? view_of(model).gains.advice : ppl_draw_below(&world->random, ACTIONS);
        world->here = world->next[world->here][action];
        const ppl_observation seen = sense(world);
        double predicted = 0, probability = 0;
        assert_ok(ppl_model_predict(model, action, &seen, &predicted, &why));
        assert_ok(ppl_model_learn(model, action, &seen, &probability, &why));
        assert_close(probability, predicted, 1e-12);
        bits -= log2(probability);
    }
    return bits / steps;
}

/* The view, followed from where it says the robot is, shows the true look all along a long walk. */
static void assert_exact(struct world world, const ppl_model *model)
{
    const ppl_view view = view_of(model);
    assert_in_range(view.slots, world.states - 2, world.states + 2);
    uint32_t slot = view.here;
    for (int step = 0; step < 10000; step++) {
        const uint32_t action = ppl_draw_below(&world.random, ACTIONS);
        const ppl_row *const row = ppl_view_row(&view, slot, action);
        assert_int_equal(row->seen, 1);
        slot = ppl_view_successor(&view, row, 0).slot;
        world.here = world.next[world.here][action];
        const ppl_observation seen = showing(&world, world.look[world.here]);
        uint32_t number = seen.state;
        if (world.labelled)
            number = ppl_labels_find(ppl_model_labels(model), seen.label);
        assert_between(ppl_model_emission(model, slot, number), 0.8, 1);
    }
}

TEST(advice_maps_a_room_and_a_world_with_no_regularities)
{
    struct world worlds[] = {room(8, 6, 4, 1), room(5, 4, 3, 2), tangle(15, 3)};
    worlds[1].labelled = true;
    for (size_t i = 0; i < 3; i++) {
        ppl_model *const model = set_out(&worlds[i], "graph");
        travel(&worlds[i], model, 800, true);
        assert_exact(worlds[i], model);
        assert_between(travel(&worlds[i], model, 200, false), 0, 0.01);
        assert_between(view_of(model).gains.bits[0], 0, 0.01);
        ppl_model_free(model);
    }
}

TEST(it_learns_from_actions_that_it_did_not_choose)
{
    struct world world = room(5, 4, 4, 4);
    ppl_model *const model = set_out(&world, "graph");
    travel(&world, model, 1000, false);
    assert_exact(world, model);
    ppl_model_free(model);
}

TEST(it_sees_through_a_little_noise)
{
    struct world world = room(5, 4, 4, 5);
    world.noise = 0.07;
    ppl_model *const model = set_out(&world, "graph");
    travel(&world, model, 1000, true);
    world.noise = 0;
    travel(&world, model, 20, false);
    assert_exact(world, model);
    ppl_model_free(model);
}

TEST(it_mends_its_map_when_the_world_changes)
{
    struct world world = room(4, 4, 4, 6);
    ppl_model *const model = set_out(&world, "graph");
    travel(&world, model, 400, true);
    world.next[5][1] = 15;
    travel(&world, model, 800, true);
    assert_between(travel(&world, model, 500, false), 0, 0.05);
    ppl_model_free(model);
}

/* The old steps contradict the new, so that not every run recovers soon. */
TEST(it_wakes_when_a_long_settled_map_fails)
{
    int mended = 0;
    for (uint64_t seed = 4; seed < 7; seed++) {
        struct world world = room(4, 4, 4, seed);
        ppl_model *const model = set_out(&world, "graph");
        travel(&world, model, 6000, true);
        world.next[5][1] = 15;
        travel(&world, model, 1000, true);
        mended += travel(&world, model, 500, false) < 0.05;
        ppl_model_free(model);
    }
    assert_in_range(mended, 2, 3);
}

TEST(its_map_stops_growing_where_it_predicts_nothing)
{
    struct world world = room(1, 1, 5, 15);
    world.noise = 1;
    ppl_model *const model = set_out(&world, "graph");
    travel(&world, model, 4000, true);
    assert_in_range(view_of(model).slots, 1, 1000);
    ppl_model_free(model);
}

TEST(it_learns_where_episodes_start)
{
    struct world world = room(4, 4, 3, 7);
    ppl_model *const model = set_out(&world, "graph");
    for (int episode = 0; episode < 30; episode++) {
        travel(&world, model, 25, true);
        world.here = 0;
        const ppl_observation seen = sense(&world);
        assert_ok(ppl_model_begin(model, &seen, &why));
    }
    assert_exact(world, model);
    ppl_model_free(model);
}

TEST(predictions_are_proper_even_where_it_cannot_cope)
{
    /* Pure noise; more looks than it tells apart; and more states than it may have. */
    struct world worlds[] = {room(1, 1, 5, 8), room(10, 10, 100, 9), room(6, 6, 4, 10)};
    worlds[0].noise = 1;
    worlds[1].noise = 0.3;
    for (size_t i = 0; i < 3; i++) {
        ppl_model *const model = set_out(&worlds[i], i == 2 ? "graph:3" : "graph:100");
        for (int round = 0; round < 30; round++) {
            travel(&worlds[i], model, 10, false);
            double sum = 0, emitted = 0;
            for (uint32_t look = 0; look < worlds[i].looks; look++) {
                const ppl_observation seen = {.state = look};
                double probability = 0;
                assert_ok(ppl_model_predict(model, 1, &seen, &probability, &why));
                assert_true(probability > 0);
                sum += probability;
                emitted += ppl_model_emission(model, view_of(model).here, look);
            }
            assert_close(sum, 1, 1e-9);
            assert_close(emitted, 1, 1e-9);
            const ppl_observation seen = sense(&worlds[i]);
            assert_ok(ppl_model_begin(model, &seen, &why));
        }
        assert_in_range(view_of(model).slots, 1, i == 2 ? 3 : 100);
        ppl_model_free(model);
    }
}

TEST(learning_goes_on_when_the_history_is_full)
{
    struct world world = room(3, 2, 3, 11);
    ppl_model *const model = set_out(&world, "graph:40");
    travel(&world, model, 66000, false);
    world.look[2] = (world.look[2] + 1) % 3;
    ppl_model *copy = NULL;
    assert_ok(ppl_model_copy(model, &copy, &why));
    travel(&world, copy, 500, false);
    assert_between(travel(&world, copy, 500, false), 0, 0.05);
    ppl_model_free(copy);
    ppl_model_free(model);
}

TEST(a_copy_goes_on_exactly)
{
    for (int labelled = 0; labelled < 2; labelled++) {
        struct world world = room(6, 5, 4, 12);
        world.labelled = labelled;
        world.noise = labelled ? 0 : 0.05;
        ppl_model *const model = set_out(&world, "graph");
        for (int round = 0; round < 8; round++) {
            ppl_model *copy = NULL;
            assert_ok(ppl_model_copy(model, &copy, &why));
            if (round % 2 == 0)
                assert_ok(ppl_model_reserve(copy, 4, 64, &why));
            struct world twin = world;
            assert_close(travel(&twin, copy, 37, true), travel(&world, model, 37, true), 0);
            assert_same_models(model, copy);
            ppl_model_free(copy);
        }
        ppl_model_free(model);
    }
}

TEST(damaged_bytes_are_refused_or_harmless)
{
    struct world world = room(3, 2, 3, 13);
    ppl_model *const model = set_out(&world, "graph:12");
    travel(&world, model, 700, true);
    ppl_archive *const sound = saved_model(model);
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(sound, &size);
    unsigned char *const damaged = malloc(size);
    int refused = 0;
    for (int trial = 0; trial < 200; trial++) {
        memcpy(damaged, bytes, size);
        damaged[ppl_draw_below(&world.random, (uint32_t)size)] ^= 1U << trial % 8;
        ppl_model *loaded = NULL;
        assert_ok(open_model(&world, "graph:12", &loaded));
        if (load_model(loaded, size, damaged) == PPL_OK)
            assert_true(isfinite(travel(&world, loaded, 2, true)));
        else
            refused++;
        ppl_model_free(loaded);
    }
    assert_in_range(refused, 20, 199);
    free(damaged);
    ppl_archive_free(sound);
    ppl_model_free(model);
}

static ppl_status try_a_life(void *context)
{
    struct world world = *(const struct world *)context;
    ppl_model *model = NULL;
    ppl_status status = open_model(&world, "graph", &model);
    /* Noise makes a state of most steps, so that the first room for them is outgrown. */
    for (uint32_t step = 0; step < 80 && status == PPL_OK; step++) {
        world.here = world.next[world.here][step % 3];
        const ppl_observation seen = sense(&world);
        const uint32_t slots = view_of(model).slots;
        status = step ? ppl_model_learn(model, step % 3, &seen, NULL, &why)
                      : ppl_model_begin(model, &seen, &why);
        assert_true(status == PPL_OK || view_of(model).slots == slots);
    }
    ppl_model_free(model);
    return status;
}

TEST(running_out_of_memory_loses_nothing)
{
    struct world world = room(3, 3, 6, 14);
    world.labelled = true;
    world.noise = 1;
    sweep_faults(FAULT_ALLOCATION, try_a_life, &world);
}

TEST(its_limits_are_named)
{
    ppl_model *model = NULL;
    const ppl_body_info info = {.size = sizeof info, .states = 4, .actions = 17};
    ppl_model_setup setup = {.size = sizeof setup, .info = &info, .spec = "graph"};
    assert_refused(ppl_model_open(&setup, &model, &why), PPL_E_LIMIT, "at most 16 actions");
    setup.spec = "graph:0";
    assert_refused(ppl_model_open(&setup, &model, &why), PPL_E_ARGUMENT, "8192");
}

TEST(plan_maps_the_room_of_the_cscg_paper)
{
    ppl_body *body = NULL;
    ppl_agent *agent = NULL, *resumed = NULL;
    assert_ok(ppl_body_open(shared_path("data/aliased/cscg-room.pomdp"), NULL, (ppl_seed){0}, NULL,
                            &body, &why));
    assert_ok(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body),
                            (const ppl_setting[]){{"model", "graph"}, {NULL, NULL}}, (ppl_seed){0},
                            &agent, &why));
    const ppl_run_options options = {.size = sizeof options, .steps = 1000};
    assert_ok(ppl_run(agent, body, &options, &why));
    const ppl_view view = view_of(ppl_agent_model(agent));
    assert_in_range(view.slots, 48, 50);
    assert_in_range(view.transitions, 48 * 4, 50 * 4);

    ppl_archive *const archive = saved(agent);
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(archive, &size);
    assert_ok(load_agent(size, bytes, &resumed));
    assert_same_agents(agent, resumed);
    ppl_archive_free(archive);
    ppl_agent_free(resumed);
    ppl_agent_free(agent);
    ppl_body_free(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advice_maps_a_room_and_a_world_with_no_regularities),
        cmocka_unit_test(it_learns_from_actions_that_it_did_not_choose),
        cmocka_unit_test(it_sees_through_a_little_noise),
        cmocka_unit_test(it_mends_its_map_when_the_world_changes),
        cmocka_unit_test(it_wakes_when_a_long_settled_map_fails),
        cmocka_unit_test(its_map_stops_growing_where_it_predicts_nothing),
        cmocka_unit_test(it_learns_where_episodes_start),
        cmocka_unit_test(predictions_are_proper_even_where_it_cannot_cope),
        cmocka_unit_test(learning_goes_on_when_the_history_is_full),
        cmocka_unit_test(a_copy_goes_on_exactly),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
        cmocka_unit_test(running_out_of_memory_loses_nothing),
        cmocka_unit_test(its_limits_are_named),
        cmocka_unit_test(plan_maps_the_room_of_the_cscg_paper),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
