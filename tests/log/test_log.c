#include "support/faults.h"
#include "support/testing.h"

#include <math.h>
#include <ppl/csv.h>
#include <ppl/log.h>

enum { STEPS = 1200 };

static ppl_status write_log(void *own)
{
    const char *const *names = own;
    const ppl_seed seed = {1, 4};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    ppl_log *log = NULL;
    ppl_status status = ppl_body_open(names[0], NULL, seed, NULL, &body, &why);
    if (status == PPL_OK)
        status = ppl_agent_new(ppl_agent_type_named(names[1]), ppl_body_describe(body), NULL, seed,
                               &agent, &why);
    if (status == PPL_OK)
        status = ppl_log_open(scratch_path("log.csv"), agent, body, &log, &why);
    const ppl_run_options options = {sizeof options, STEPS, .on_step = ppl_log_step, .user = log};
    if (status == PPL_OK)
        status = ppl_run(agent, body, &options, &why);
    if (status == PPL_OK)
        status = ppl_log_flush(log, &why);
    ppl_log_free(log);
    ppl_agent_free(agent);
    ppl_body_free(body);
    return status;
}

static double value(const ppl_csv *csv, const char *name)
{
    uint32_t column = 0;
    double number = 0;
    assert_ok(ppl_csv_find(csv, name, &column, &why));
    assert_ok(ppl_csv_real(csv, column, &number, &why));
    return number;
}

static void check_rows(const char *spec, const char *agent, void (*check)(const ppl_csv *csv))
{
    assert_ok(write_log((const char *[]){spec, agent}));
    ppl_csv *csv = NULL;
    const char *const *fields = NULL;
    assert_ok(ppl_csv_open(scratch_path("log.csv"), NULL, &csv, &why));
    for (int step = 1; step <= STEPS; step++) {
        assert_ok(ppl_csv_next(csv, &fields, &why));
        assert_true(fields && value(csv, "step") == step && value(csv, "run") == 4);
        check(csv);
    }
    assert_ok(ppl_csv_next(csv, &fields, &why));
    assert_null(fields);
    ppl_csv_free(csv);
}

static void check_seeker_row(const ppl_csv *csv)
{
    const double turned = value(csv, "next_heading") - value(csv, "heading");
    const double moved =
        fabs(value(csv, "next_x") - value(csv, "x")) + fabs(value(csv, "next_y") - value(csv, "y"));
    assert_close(fmod(turned + 360, 360), ((double[]){0, 270, 90})[(int)value(csv, "action")], 0);
    assert_between(moved, 0, value(csv, "action") == PPL_FORWARD);
    assert_close(value(csv, "optimal"), 3, 0);
    assert_close(value(csv, "p_forward") + value(csv, "p_left") + value(csv, "p_right"), 1, 1e-9);
    if (value(csv, "ended") == 0)
        assert_close(value(csv, "q_light") + value(csv, "q_future") + value(csv, "q_epistemic"),
                     value(csv, "q"), 1e-9);
}

TEST(a_seekers_rows_agree_with_themselves)
{
    check_rows("corridors", "dirichlet-q", check_seeker_row);
    check_rows("corridors", "context", check_seeker_row);
}

static void check_explorer_row(const ppl_csv *csv)
{
    assert_close(value(csv, "next"), 6 * value(csv, "next_y") + value(csv, "next_x"), 0);
    assert_between(value(csv, "probability"), 1e-12, 1);
    assert_between(value(csv, "actual_bits"), 0, 40);
}

TEST(an_explorers_rows_place_each_state)
{
    check_rows("maze", "explorer", check_explorer_row);
}

TEST(every_failed_write_or_allocation_is_reported)
{
    sweep_faults(FAULT_WRITE, write_log, (const char *[]){"maze", "explorer"});
    sweep_faults(FAULT_ALLOCATION, write_log, (const char *[]){"corridors", "dirichlet-q"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seekers_rows_agree_with_themselves),
        cmocka_unit_test(an_explorers_rows_place_each_state),
        cmocka_unit_test(every_failed_write_or_allocation_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
