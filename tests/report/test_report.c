#include "report/recording.h"
#include "report/series/series.h"
#include "support/faults.h"

#include <math.h>
#include <stdlib.h>

static ppl_status read_inputs(void *context)
{
    const char *const *paths = context;
    ppl_report *report = NULL;
    ppl_status status = ppl_report_new(&report, &why);
    for (; status == PPL_OK && *paths; paths++)
        status = ppl_report_add(report, NULL, *paths, &why);
    if (status == PPL_OK)
        status = ppl_report_read(report, &why);
    ppl_report_free(report);
    return status;
}

TEST(reading_survives_failed_allocations)
{
    const char *paths[] = {scratch_path("m.csv"), scratch_path("m.ppl"), scratch_path("s.csv"),
                           scratch_path("s.ppl"), NULL};
    record("chain:3", ppl_explorer_type(), 60, paths[0], paths[1]);
    record("corridors", ppl_context_agent_type(), 20, paths[2], paths[3]);
    sweep_faults(FAULT_ALLOCATION, read_inputs, paths);
}

TEST(so_does_reading_sensors_and_hidden_states)
{
    const char *paths[] = {scratch_path("n.csv"), scratch_path("n.ppl"), NULL};
    for (int i = 0; i < 2; i++) {
        const ppl_setting settings[] = {{"model", i ? "hidden" : "sensors"}, {NULL, NULL}};
        ppl_body *body = NULL;
        ppl_agent *agent = NULL;
        assert_ok(ppl_body_open("arena:trap", NULL, (ppl_seed){0}, NULL, &body, &why));
        assert_ok(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), settings,
                                (ppl_seed){0}, &agent, &why));
        record_agent(agent, body, 10, paths[0], paths[1], NULL);
        sweep_faults(FAULT_ALLOCATION, read_inputs, paths);
    }
}

TEST(the_change_is_that_between_the_models_themselves)
{
    const char *const log = scratch_path("a.csv");
    const char *const saved[] = {scratch_path("early.ppl"), scratch_path("a.ppl")};
    ppl_agent *agents[2];
    for (int i = 0; i < 2; i++) {
        ppl_checkpoint *checkpoint = NULL;
        record("maze", ppl_explorer_type(), 100 + 50 * i, log, saved[i]);
        assert_ok(ppl_checkpoint_read(saved[i], &checkpoint, &why));
        assert_ok(ppl_checkpoint_load_agent(checkpoint, NULL, &agents[i], &why));
        ppl_checkpoint_free(checkpoint);
    }
    double bits = 0;
    assert_ok(ppl_model_missing_bits_from(ppl_explorer_model(agents[0]),
                                          ppl_explorer_model(agents[1]), &bits, &why));
    ppl_report *report = NULL;
    assert_ok(ppl_report_new(&report, &why));
    assert_refused(ppl_report_write_page(report, scratch_path("p.html"), &why), PPL_E_ARGUMENT,
                   "no log or checkpoint");
    assert_ok(ppl_report_add(report, "a", log, &why));
    assert_ok(ppl_report_add(report, "a", saved[1], &why));
    assert_ok(ppl_report_read(report, &why));
    assert_close(report->series->trends[CHANGE_TREND].points[150].y.mean, bits, 1e-9);
    ppl_report_free(report);
    ppl_agent_free(agents[0]);
    ppl_agent_free(agents[1]);
}

TEST(a_long_trend_stays_small_and_true)
{
    struct trend trend = {0};
    for (int run = 0; run < 2; run++) {
        for (uint64_t x = 1; x <= 1000000; x++)
            assert_ok(ppl_trend_add(&trend, x, 3.0 * x + 2 * run, &why));
        ppl_trend_end_run(&trend);
    }
    assert_in_range(trend.count, 256, 2000);
    for (size_t i = 1; i < trend.count; i++) {
        assert_int_equal(trend.points[i].y.count, 2);
        assert_close(trend.points[i].y.mean, 3 * trend.points[i].x.mean + 1, 1e-12);
    }
    free(trend.points);
}

TEST(a_late_mean_is_that_of_the_second_half)
{
    static struct late_mean late;
    const uint64_t lengths[] = {1, 7, 4096, 1 << 20, 10};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        for (uint64_t step = 1; step <= lengths[i]; step++)
            ppl_late_mean_add(&late, (double)step);
        const uint64_t first = lengths[i] / 2 + 1;
        assert_close(ppl_late_mean_take(&late), (double)(first + lengths[i]) / 2, 1e-12);
    }
}

TEST(many_faults_in_the_runs_are_summed_up)
{
    uint64_t runs[] = {18, 0, 2, 4, 6, 8, 10, 12, 14, 16};
    assert_refused(ppl_report_check_runs(10, runs, 0, 0, &why), PPL_E_FORMAT,
                   "missing runs: 1, 3, 5, 7, 9, 11 and more, up to 17");
    assert_refused(ppl_report_check_runs(0, runs, 5, 2, &why), PPL_E_FORMAT, "missing runs: 5-6");
    assert_ok(ppl_report_check_runs(2, (uint64_t[]){6, 5}, 5, 2, &why));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_survives_failed_allocations),
        cmocka_unit_test(so_does_reading_sensors_and_hidden_states),
        cmocka_unit_test(the_change_is_that_between_the_models_themselves),
        cmocka_unit_test(a_long_trend_stays_small_and_true),
        cmocka_unit_test(a_late_mean_is_that_of_the_second_half),
        cmocka_unit_test(many_faults_in_the_runs_are_summed_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
