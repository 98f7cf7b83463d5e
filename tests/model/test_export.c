/* Models written as Cassandra MDPs, and read back. */
#include "models.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_prior_is_read_back_as_it_predicts),
        cmocka_unit_test(the_file_follows_what_was_seen_and_not_the_world),
        cmocka_unit_test(a_label_stays_in_its_comment),
        cmocka_unit_test(a_failed_write_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
