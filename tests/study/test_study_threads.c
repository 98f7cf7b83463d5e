#include "support/faults.h"
#include "support/testing.h"

#include <math.h>
#include <ppl/ppl.h>
#include <ppl/study.h>
#include <stdlib.h>
#include <unistd.h>

/* An agent that takes action 0, counts its steps, and measures its run's number too. */
struct counter {
    uint64_t run, steps;
};

static ppl_status create(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error)
{
    (void)info, (void)settings;
    struct counter *const me = *self = calloc(1, sizeof *me);
    if (!me)
        return ppl_fail(error, PPL_E_MEMORY, "out of memory");
    me->run = seed.run;
    return PPL_OK;
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)seen, (void)error;
    return PPL_OK;
}

static ppl_status choose(void *self, uint32_t *action, ppl_error *error)
{
    (void)self, (void)error;
    *action = 0;
    return PPL_OK;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          ppl_error *error)
{
    (void)action;
    ((struct counter *)self)->steps++;
    return begin(self, seen, error);
}

static void transfer(void *self, ppl_archive *archive)
{
    ppl_archive_u64(archive, &((struct counter *)self)->steps);
}

static const char *const *measure_names(const void *self)
{
    (void)self;
    static const char *const names[] = {"counted", "number", NULL};
    return names;
}

static void measure(const void *self, double *values)
{
    values[0] = (double)((const struct counter *)self)->steps;
    values[1] = (double)((const struct counter *)self)->run;
}

static const ppl_agent_type counter = {.size = sizeof counter,
                                       .name = "tally",
                                       .create = create,
                                       .destroy = free,
                                       .begin = begin,
                                       .choose = choose,
                                       .observe = observe,
                                       .transfer = transfer,
                                       .measure_names = measure_names,
                                       .measure = measure};
static const ppl_agent_type *const agents[] = {&counter, NULL};
static const ppl_registry mine = {.size = sizeof mine, .agents = agents};

static ppl_status run_two(const ppl_setting *settings, const ppl_host *host, ppl_results **results)
{
    static const ppl_variant variants[] = {{"tally", NULL}, {"explorer", NULL}};
    const ppl_study study = {sizeof study, settings, 2, variants, .registry = &mine, .host = host};
    return ppl_study_run(&study, results, &why);
}

TEST(a_users_agent_is_measured_saved_and_resumed)
{
    const char *const save = scratch_path("m.ppl");
    ppl_setting settings[] = {{"runs", "9"},
                              {"threads", "4"},
                              {"until", "50"},
                              {"save", save},
                              {"log", scratch_path("m.csv")},
                              {NULL, save},
                              {0}};
    ppl_results *results = NULL;
    assert_ok(run_two(settings, NULL, &results));
    ppl_results_free(results);
    settings[2].value = "120";
    settings[5].name = "resume";
    assert_ok(run_two(settings, NULL, &results));

    assert_string_equal(ppl_results_text(results, 0, "variant"), "tally");
    assert_true(ppl_results_tally(results, 0, "counted", 0).mean == 120);
    const ppl_tally number = ppl_results_tally(results, 0, "number", 0);
    assert_true(number.count == 9 && number.mean == 4 &&
                fabs(ppl_tally_margin(&number) - 2.105) < 1e-3);
    assert_true(isnan(ppl_results_tally(results, 0, "missing_bits", 0).mean));
    assert_true(ppl_results_tally(results, 1, "missing_bits", 0).mean <
                ppl_results_tally(results, 1, "missing_at_start", 0).mean);
    assert_true(isnan(ppl_results_tally(results, 2, "steps", 0).mean));
    ppl_results_free(results);

    const ppl_setting without_it[] = {{"resume", scratch_path("m.tally.run0.ppl")}, {0}};
    assert_refused(ppl_study_run(&(ppl_study){sizeof(ppl_study), without_it, .variant_count = 0},
                                 &results, &why),
                   PPL_E_FORMAT, "\"tally\", which is unknown");
}

static bool after_some_calls(void *calls_left)
{
    return (*(int *)calls_left)-- <= 0;
}

TEST(the_host_can_stop_a_study_before_it_writes_or_as_it_runs)
{
    const ppl_setting settings[] = {
        {"runs", "3"}, {"steps", "1000000000000"}, {"save", scratch_path("s.ppl")}, {0}};
    for (int calls = 0; calls <= 2; calls += 2) {
        int calls_left = calls;
        const ppl_host host = {
            .size = sizeof host, .user = &calls_left, .interrupted = after_some_calls};
        ppl_results *results = NULL;
        assert_int_equal(run_two(settings, &host, &results), PPL_E_INTERRUPTED);
        assert_null(results);
        assert_int_equal(access(scratch_path("s.tally.run0.ppl"), F_OK) == 0, calls > 0);
    }
}

TEST(the_hosts_registry_serves_if_the_study_has_none)
{
    const ppl_host host = {.size = sizeof host, .registry = &mine};
    const ppl_study study = {sizeof study, NULL, 1, &(ppl_variant){"tally", NULL}, .host = &host};
    ppl_results *results = NULL;
    assert_ok(ppl_study_run(&study, &results, &why));
    assert_string_equal(ppl_results_text(results, 0, "agent"), "tally");
    ppl_results_free(results);
}

static ppl_status attempt_study(void *settings)
{
    ppl_results *results = NULL;
    const ppl_status status = run_two(settings, NULL, &results);
    ppl_results_free(results);
    return status;
}

TEST(setting_up_survives_every_failed_allocation)
{
    const char *const save = scratch_path("f.ppl");
    ppl_setting settings[] = {{"body", "chain:3"}, {"until", "4"},
                              {"save", save},      {"log", scratch_path("f.csv")},
                              {NULL, save},        {0}};
    sweep_faults(FAULT_ALLOCATION, attempt_study, settings);
    settings[4].name = "resume";
    sweep_faults(FAULT_ALLOCATION, attempt_study, settings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_users_agent_is_measured_saved_and_resumed),
        cmocka_unit_test(the_host_can_stop_a_study_before_it_writes_or_as_it_runs),
        cmocka_unit_test(the_hosts_registry_serves_if_the_study_has_none),
        cmocka_unit_test(setting_up_survives_every_failed_allocation)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
