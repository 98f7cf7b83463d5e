/* Models written as Cassandra MDPs, and read back. */
#include "models.h"
#include "support/faults.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char *exported(const ppl_model *model)
{
    const char *const path = scratch_path("model.mdp");
    FILE *const file = fopen(path, "w");
    assert_non_null(file);
    assert_ok(ppl_model_export(model, file, &why));
    assert_int_equal(fclose(file), 0);
    return path;
}

static void check_row(const ppl_model *model, ppl_body *body, uint32_t from, uint32_t action)
{
    const uint32_t states = ppl_body_describe(body)->states;
    double p[MOST_OUTCOMES];
    const double known = full_row(model, from, action, p) > states ? 1 - p[states] : 1;
    ppl_outcomes read;
    assert_ok(ppl_body_outcomes(body, from, action, &read, &why));
    assert_int_equal(read.count, states);
    for (uint32_t i = 0; i < read.count; i++)
        assert_close(read.probabilities[i], p[read.states[i]] / known, 1e-9);
}

static void check_read_back(const ppl_model *model)
{
    ppl_body *const body = open_body(exported(model), NULL, 0);
    const ppl_body_info *const info = ppl_body_describe(body);
    const uint32_t bound = ppl_model_states(model);
    assert_int_equal(info->states, bound ? bound : ppl_model_states_seen(model));
    assert_int_equal(info->actions, ppl_model_actions(model));
    for (uint32_t from = 0; from < info->states; from++)
        for (uint32_t action = 0; action < info->actions; action++)
            check_row(model, body, from, action);
    ppl_body_free(body);
}

TEST(every_prior_is_read_back_as_it_predicts)
{
    const uint32_t stops[] = {0, 8, 600};
    for (const struct subject *subject = SUBJECTS; subject->prior; subject++)
        for (size_t i = 0; i < 3; i++) {
            ppl_model *const model = walked(subject, stops[i]).model;
            check_read_back(model);
            ppl_model_free(model);
        }
    ppl_body *const body = open_body("maze", NULL, 0);
    ppl_model *const told = taught(body, "neighbours", 20);
    check_read_back(told);
    ppl_model_free(told);
    ppl_body_free(body);
}

TEST(the_file_follows_what_was_seen_and_not_the_world)
{
    ppl_body *const world = open_body("maze:400x400", NULL, 0);
    ppl_model *const model = taught(world, "learned", 5000);
    const char *const path = exported(model);
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_true(status.st_size < 1200 * (off_t)ppl_model_states_seen(model));

    ppl_body *const body = open_body(path, NULL, 0);
    assert_int_equal(ppl_body_describe(body)->states, 160000);
    ppl_observation seen;
    assert_ok(ppl_body_reset(body, &seen, &why));
    assert_int_equal(seen.state, ppl_model_state_at(model, 0));

    /* Scoring against it must not visit each of its hundred billion transitions. */
    ppl_model *const novice = taught(world, "crp", 1000);
    double from_file = 0;
    double from_model = 0;
    assert_ok(ppl_model_missing_bits(novice, body, &from_file, &why));
    assert_ok(ppl_model_missing_bits_from(novice, model, &from_model, &why));
    assert_close(from_file, from_model, 1e-8);
    ppl_model_free(novice);
    ppl_body_free(body);
    ppl_model_free(model);
    ppl_body_free(world);
}

TEST(a_label_stays_in_its_comment)
{
    ppl_model *model = NULL;
    assert_ok(ppl_model_new(0, 1, NULL, &model, &why));
    assert_refused(ppl_model_export(model, stdout, &why), PPL_E_ARGUMENT, "no state");
    uint32_t number = 0;
    assert_ok(ppl_model_meet(model, "a\nstates: 9", &number, &why));
    check_read_back(model);

    char text[400] = {0};
    FILE *const file = fmemopen(text, sizeof text - 1, "w");
    assert_ok(ppl_model_export(model, file, &why));
    fclose(file);
    assert_non_null(strstr(text, "# state 0: a\\x0astates: 9\n"));
    ppl_model_free(model);
}

TEST(a_failed_write_is_reported)
{
    ppl_model *const model = walked(SUBJECTS, 100).model;
    FILE *const file = fopen("/dev/full", "w");
    assert_non_null(file);
    assert_refused(ppl_model_export(model, file, &why), PPL_E_SYSTEM, "No space");
    fclose(file);
    ppl_model_free(model);
}

static const char *exported_with_names(const ppl_model *model, ppl_body *body)
{
    const char *const path = scratch_path("named.mdp");
    FILE *const file = fopen(path, "w");
    const ppl_knowledge known = {sizeof known, .model = model, .names = body};
    assert_ok(ppl_knowledge_export(&known, false, file, &why));
    assert_int_equal(fclose(file), 0);
    return path;
}

TEST(names_are_read_back)
{
    ppl_body *const body = open_body(
        scratch_file("plant.mdp",
                     "discount: 0.9\nvalues: reward\nstates: dry wet\nactions: wait water\n"
                     "T: wait identity\nT: water : * : wet 1\n"),
        NULL, 0);
    ppl_model *const model = taught(body, "learned", 20);
    ppl_body *const read = open_body(exported_with_names(model, body), NULL, 0);
    for (uint32_t i = 0; i < 2; i++) {
        assert_string_equal(ppl_body_state_name(read, i), i ? "wet" : "dry");
        assert_string_equal(ppl_body_action_name(read, i), i ? "water" : "wait");
        check_row(model, read, i, i);
    }
    ppl_body_free(read);
    ppl_model_free(model);
    ppl_body_free(body);
}

TEST(only_names_that_any_solver_takes_are_declared)
{
    const char *const labels[] = {"hall-2", "2nd", "reset", "a b", "a:b", "\xc3\xa9"};
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
        ppl_model *model = NULL;
        assert_ok(ppl_model_new(0, 1, NULL, &model, &why));
        assert_ok(ppl_model_meet(model, "porch", &(uint32_t){0}, &why));
        assert_ok(ppl_model_meet(model, labels[i], &(uint32_t){0}, &why));
        ppl_body *const read = open_body(exported_with_names(model, NULL), NULL, 0);
        assert_int_equal(ppl_body_describe(read)->states, 2);
        if (i == 0)
            assert_string_equal(ppl_body_state_name(read, 1), labels[i]);
        else
            assert_null(ppl_body_state_name(read, 1));
        ppl_body_free(read);
        ppl_model_free(model);
    }
}

static ppl_status export_to_nothing(void *model)
{
    FILE *const file = fopen("/dev/null", "w");
    const ppl_status status = ppl_model_export(model, file, &why);
    fclose(file);
    return status;
}

struct flaky {
    int writes, failing;
};

static ssize_t write_flakily(void *cookie, const char *bytes, size_t size)
{
    (void)bytes;
    struct flaky *const flaky = cookie;
    errno = ENOSPC;
    return flaky->writes++ == flaky->failing ? 0 : (ssize_t)size;
}

TEST(every_failed_allocation_or_write_is_reported)
{
    ppl_model *model = NULL;
    uint32_t at = 0;
    assert_ok(ppl_model_new(0, 2, NULL, &model, &why));
    assert_ok(ppl_model_meet(model, "a", &at, &why));
    for (uint32_t i = 0; i < 40; i++)
        assert_ok(ppl_model_observe_label(model, 0, i % 2, (char[]){(char)('a' + i % 21), 0}, &at,
                                          NULL, &why));
    sweep_faults(FAULT_ALLOCATION, export_to_nothing, model);

    /* One write fails and the later ones work, as when memory is short for a moment. */
    struct flaky flaky = {0};
    for (bool has_failed = true; has_failed; flaky.failing++) {
        char buffer[128];
        flaky.writes = 0;
        FILE *const file =
            fopencookie(&flaky, "w", (cookie_io_functions_t){.write = write_flakily});
        setvbuf(file, buffer, _IOFBF, sizeof buffer);
        const ppl_status status = ppl_model_export(model, file, &why);
        has_failed = flaky.writes > flaky.failing;
        assert_int_equal(status, has_failed ? PPL_E_SYSTEM : PPL_OK);
        fclose(file);
    }
    assert_true(flaky.failing > 10);
    ppl_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_prior_is_read_back_as_it_predicts),
        cmocka_unit_test(the_file_follows_what_was_seen_and_not_the_world),
        cmocka_unit_test(a_label_stays_in_its_comment),
        cmocka_unit_test(a_failed_write_is_reported),
        cmocka_unit_test(names_are_read_back),
        cmocka_unit_test(only_names_that_any_solver_takes_are_declared),
        cmocka_unit_test(every_failed_allocation_or_write_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
