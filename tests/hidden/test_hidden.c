/* The model named hidden: what it learns, its limits, and saving it. */
#include "hidden/world.h"
#include "models/handle/handle.h"
#include "models/hidden/hidden.h"
#include "support/faults.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct ppl_search *search_of(const ppl_model *model)
{
    return &((const struct ppl_hidden *)model->self)->search;
}

TEST(it_finds_the_cells_of_a_noisy_room)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        struct room room = room_of(seed, 0.05);
        ppl_model *const model = room_model("hidden", COLOURS);
        follow(model, &room, 4000);
        const double bits = follow(model, &room, 2000);
        assert_between(bits - room.true_bits, 0, 0.06);
        assert_in_range(ppl_model_states_seen(model), CELLS - 1, CELLS + 1);
        ppl_model_free(model);
    }
}

TEST(it_finds_no_states_in_noise_and_soon_rests)
{
    struct room room = room_of(1, 1);
    ppl_model *const model = room_model("hidden", COLOURS);
    follow(model, &room, 3000);
    uint32_t busy = 0;
    for (uint32_t t = 0; t < 5000; t++) {
        follow(model, &room, 1);
        busy += search_of(model)->stage != PPL_RESTING;
    }
    assert_in_range(busy, 1, 500);
    assert_in_range(ppl_model_states_seen(model), 1, 3);
    assert_between(follow(model, &room, 2000) - log2(COLOURS), -0.005, 0.005);
    ppl_model_free(model);
}

TEST(past_its_window_it_gives_up_a_room_that_is_gone)
{
    struct room first = room_of(1, 0.05);
    struct room second = room_of(2, 0.05);
    ppl_model *const model = room_model("hidden", COLOURS);
    follow(model, &first, 3000);
    assert_true(follow(model, &second, 200) > second.true_bits + 0.5);
    follow(model, &second, 2 * PPL_WINDOW_STEPS);
    const double bits = follow(model, &second, 3000);
    assert_between(bits - second.true_bits, -0.01, 0.02);
    assert_in_range(ppl_model_states_seen(model), CELLS, CELLS + 2);

    ppl_model *copy = NULL;
    assert_ok(ppl_model_copy(model, &copy, &why));
    first = second;
    assert_true(follow(model, &first, 300) == follow(copy, &second, 300));
    ppl_model_free(copy);
    ppl_model_free(model);
}

TEST(the_start_of_an_episode_tells_it_where_it_is)
{
    /* Every episode shows 0, 0, 0, 1, and is cut short at random. */
    ppl_random random = ppl_random_start((ppl_seed){1, 0}, PPL_RANDOM_WORLD);
    ppl_model *const model = model_of("hidden", 2, 1);
    double least = 1;
    for (uint32_t episode = 0; episode < 1000; episode++) {
        assert_ok(ppl_model_begin(model, &(ppl_observation){0}, &why));
        for (uint32_t t = 1, length = 1 + ppl_draw_below(&random, 3); t <= length; t++) {
            double p = 0;
            assert_ok(ppl_model_learn(model, 0, &(ppl_observation){.state = t == 3}, &p, &why));
            least = episode < 900 ? 1 : fmin(least, p);
        }
    }
    assert_between(least, 0.97, 1);
    ppl_model_free(model);
}

static void assert_sound_view(const ppl_model *model, uint32_t slots_before)
{
    ppl_view view = {.size = sizeof view};
    ppl_model_view(model, &view);
    double total = 0;
    for (uint32_t k = 0; k < view.believed; k++) {
        assert_true(view.belief[k].slot < view.slots);
        total += view.belief[k].probability;
    }
    assert_close(total, 1, 1e-5);
    assert_true(view.former || view.slots == slots_before);
    for (uint32_t slot = 0; view.former && slot < view.slots; slot++)
        assert_true(view.former[slot] < slots_before);
    for (uint32_t action = 0; action < view.actions; action++) {
        const ppl_row *const row = ppl_view_row(&view, view.here, action);
        total = row->rest;
        for (uint32_t i = 0; i < row->seen; i++)
            total += ppl_view_successor(&view, row, i).probability;
        assert_close(total, 1, 1e-5);
        assert_between(view.gains.bits[action], 0, view.gains.value_bits[action]);
    }
}

TEST(predictions_sum_to_one_and_a_step_allocates_nothing)
{
    enum { BOUND = COLOURS + 4 };
    struct room room = room_of(4, 0.05);
    ppl_model *const model = room_model("hidden", BOUND);
    const uint64_t allocations = calls_made(FAULT_ALLOCATION);
    double predicted_bits = 0;
    double actual_bits = 0;
    for (uint32_t t = 0; t < 1500; t++) {
        ppl_observation seen;
        const uint32_t action = room_step(&room, &seen);
        const uint32_t slots = ppl_model_states_seen(model);
        double p[BOUND];
        double total = 0;
        for (uint32_t o = 0; o < BOUND; o++) {
            assert_ok(
                ppl_model_predict(model, action, &(ppl_observation){.state = o}, p + o, &why));
            total += p[o];
        }
        assert_close(total, 1, 1e-5);
        assert_ok(ppl_model_learn(model, action, &seen, &total, &why));
        assert_true(total == p[seen.state]);
        assert_sound_view(model, slots);
        ppl_model_latest_gain(model, p, p + 1);
        predicted_bits += p[0];
        actual_bits += p[1];
    }
    assert_between(actual_bits / predicted_bits, 0.6, 1.5);
    assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
    ppl_model_free(model);
}

TEST(labels_are_learned_as_numbers_are)
{
    struct room rooms[] = {room_of(1, 0.05), room_of(1, 0.05)};
    ppl_model *const models[] = {room_model("hidden", 0), room_model("hidden", COLOURS + 1)};
    follow(models[0], &rooms[0], 100);
    follow(models[1], &rooms[1], 100);
    assert_true(follow(models[0], &rooms[0], 1000) == follow(models[1], &rooms[1], 1000));
    assert_int_equal(ppl_labels_count(ppl_model_labels(models[0])), COLOURS);
    ppl_model_free(models[0]);
    ppl_model_free(models[1]);
}

TEST(past_its_symbols_it_claims_no_more_than_it_knows)
{
    enum { MANY = 2 * PPL_HMM_SYMBOLS };
    for (uint32_t bound = 0; bound <= MANY; bound += MANY) {
        ppl_model *const model = model_of("hidden", bound, 2);
        char label[16] = "0";
        ppl_observation seen = {.label = label};
        assert_ok(ppl_model_begin(model, &seen, &why));
        const uint64_t allocations = calls_made(FAULT_ALLOCATION);
        for (seen.state = 1; seen.state < MANY; seen.state++) {
            snprintf(label, sizeof label, "%u", seen.state);
            assert_ok(ppl_model_learn(model, 0, &seen, NULL, &why));
        }
        assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
        double total = 0;
        for (seen.state = 0; seen.state < MANY; seen.state++) {
            double p = 0;
            snprintf(label, sizeof label, "%u", seen.state);
            assert_ok(ppl_model_predict(model, 0, &seen, &p, &why));
            total += p;
        }
        assert_between(total, 0.99, 1.001);
        ppl_model *copy = NULL;
        assert_ok(ppl_model_copy(model, &copy, &why));
        assert_same_models(model, copy);
        ppl_model_free(copy);
        ppl_model_free(model);
    }
}

TEST(at_its_cap_it_goes_on_learning_in_the_states_that_it_has)
{
    struct room room = room_of(1, 0.05);
    ppl_model *const model = room_model("hidden", COLOURS);
    ((struct ppl_hidden *)model->self)->search.most_states = 8;
    const double early = follow(model, &room, 1000);
    assert_true(follow(model, &room, 3000) < early - 0.1);
    assert_in_range(ppl_model_states_seen(model), 6, 8);
    ppl_model_free(model);
}

TEST(the_most_actions_and_observations_leave_room_for_few_states)
{
    struct room room = room_of(1, 0.05);
    ppl_model *const model = model_of("hidden", PPL_MAX_STATES, PPL_MAX_ACTIONS);
    assert_int_equal(search_of(model)->most_states, 4);
    assert_ok(ppl_model_begin(model, &(ppl_observation){0}, &why));
    follow(model, &room, 100);
    assert_between(follow(model, &room, 200), 0.5, 1.8);
    ppl_model_free(model);
}

TEST(a_copy_made_at_any_stage_goes_on_exactly)
{
    struct room rooms[] = {room_of(2, 0.05), room_of(2, 0.05)};
    ppl_model *const model = room_model("hidden", 0);
    ppl_model *resumed = room_model("hidden", 0);
    uint32_t stages = 0;
    for (uint32_t round = 0; round < 120; round++) {
        ppl_model *copy = NULL;
        stages |= 1U << search_of(resumed)->stage;
        assert_ok(ppl_model_copy(resumed, &copy, &why));
        ppl_model_free(resumed);
        resumed = copy;
        ppl_view views[] = {{.size = sizeof(ppl_view)}, {.size = sizeof(ppl_view)}};
        ppl_model_view(model, &views[0]);
        ppl_model_view(resumed, &views[1]);
        assert_memory_equal(views[0].rows, views[1].rows, sizeof(ppl_row) * views[0].slots * MOVES);
        assert_memory_equal(views[0].gains.value_bits, views[1].gains.value_bits,
                            MOVES * sizeof(double));
        assert_true(follow(model, &rooms[0], 11) == follow(resumed, &rooms[1], 11));
    }
    assert_int_equal(stages, (2U << PPL_JUDGING) - 1);
    assert_same_models(model, resumed);
    ppl_model_free(model);
    ppl_model_free(resumed);
}

TEST(damaged_bytes_are_refused_or_harmless)
{
    struct room room = room_of(3, 0.05);
    ppl_model *const model = room_model("hidden", COLOURS);
    follow(model, &room, 200);
    while (search_of(model)->stage != PPL_PRUNING)
        follow(model, &room, 1);
    ppl_archive *const archive = saved_model(model);
    size_t size = 0;
    const void *const sound = ppl_archive_bytes(archive, &size);
    unsigned char *const bytes = malloc(size);
    uint32_t refused = 0;
    for (uint32_t round = 0; round < 300; round++) {
        memcpy(bytes, sound, size);
        bytes[ppl_draw_below(&room.random, size)] ^= 1 + ppl_draw_below(&room.random, 255);
        ppl_model *const loaded = model_of("hidden", COLOURS, MOVES);
        if (load_model(loaded, size, bytes) == PPL_OK)
            assert_between(follow(loaded, &room, 8), 0, 100);
        else
            refused++;
        ppl_model_free(loaded);
    }
    assert_in_range(refused, 10, 290);
    free(bytes);
    ppl_archive_free(archive);
    ppl_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_finds_the_cells_of_a_noisy_room),
        cmocka_unit_test(it_finds_no_states_in_noise_and_soon_rests),
        cmocka_unit_test(past_its_window_it_gives_up_a_room_that_is_gone),
        cmocka_unit_test(the_start_of_an_episode_tells_it_where_it_is),
        cmocka_unit_test(predictions_sum_to_one_and_a_step_allocates_nothing),
        cmocka_unit_test(labels_are_learned_as_numbers_are),
        cmocka_unit_test(past_its_symbols_it_claims_no_more_than_it_knows),
        cmocka_unit_test(at_its_cap_it_goes_on_learning_in_the_states_that_it_has),
        cmocka_unit_test(the_most_actions_and_observations_leave_room_for_few_states),
        cmocka_unit_test(a_copy_made_at_any_stage_goes_on_exactly),
        cmocka_unit_test(damaged_bytes_are_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
