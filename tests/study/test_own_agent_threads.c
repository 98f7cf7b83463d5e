/* A study that is one run of the caller's own agent and body, and one that hands its runs back. */
#include "support/testing.h"

#include <ppl/study.h>
#include <pthread.h>

static ppl_study own_study(const char *spec, const char *agent)
{
    ppl_study study = {.size = sizeof study};
    assert_ok(ppl_body_open(spec, NULL, (ppl_seed){5, 0}, NULL, &study.body, &why));
    assert_ok(ppl_agent_new(ppl_agent_type_named(agent), ppl_body_describe(study.body), NULL,
                            (ppl_seed){5, 0}, &study.agent, &why));
    return study;
}

static void release(ppl_study *study)
{
    ppl_agent_free(study->agent);
    ppl_body_free(study->body);
}

static double measure(ppl_study study, const ppl_setting *settings, const char *name)
{
    ppl_results *results = NULL;
    study.settings = settings;
    assert_ok(ppl_study_run(&study, &results, &why));
    const double mean = ppl_results_tally(results, 0, name, 0).mean;
    ppl_results_free(results);
    return mean;
}

static ppl_status check_thread(void *caller, const ppl_step *step, ppl_error *error)
{
    (void)step;
    return pthread_equal(*(pthread_t *)caller, pthread_self())
               ? PPL_OK
               : ppl_fail(error, PPL_E_SYSTEM, "on another thread");
}

TEST(two_halves_on_the_callers_thread_are_the_usual_run)
{
    ppl_study study = own_study("maze", "explorer");
    pthread_t caller = pthread_self();
    study.user = &caller;
    study.on_step = check_thread;
    const ppl_setting half[] = {{"steps", "500"}, {0}};
    assert_true(measure(study, half, "steps") == 500);
    assert_true(measure(study, half, "missing_bits") ==
                measure((ppl_study){.size = sizeof study},
                        (const ppl_setting[]){{"steps", "1000"}, {"seed", "5"}, {0}},
                        "missing_bits"));
    assert_int_equal(ppl_agent_progress(study.agent)->steps, 1000);

    study.settings = (const ppl_setting[]){{"runs", "2"}, {0}};
    assert_refused(ppl_study_run(&study, &(ppl_results *){NULL}, &why), PPL_E_ARGUMENT, "--runs");
    release(&study);
}

TEST(steps_before_a_study_are_in_none_of_its_trials)
{
    ppl_study study = own_study("corridors", "context");
    study.in_trials = true;
    const char *const path = scratch_path("seeker.ppl");
    assert_ok(ppl_run(study.agent, study.body,
                      &(ppl_run_options){sizeof(ppl_run_options), .episodes = 5}, &why));
    const ppl_setting first[] = {{"trials", "2"}, {"save", path}, {0}};
    assert_true(measure(study, first, "excess_steps") == 0);
    const ppl_setting second[] = {{"trials", "2"}, {"resume", path}, {0}};
    assert_true(measure((ppl_study){sizeof study, .in_trials = true}, second, "excess_steps") == 0);
    release(&study);
}

static ppl_status keep(void *agents, size_t variant, uint64_t run, const ppl_checkpoint *learned,
                       ppl_error *error)
{
    return ppl_checkpoint_load_agent(learned, NULL, (ppl_agent **)agents + 2 * variant + run,
                                     error);
}

TEST(each_run_is_handed_back)
{
    ppl_agent *agents[4] = {0};
    const ppl_variant both = {"explorer", (const ppl_setting[]){{"strategy", "plan,random"}, {0}}};
    const ppl_study study = {sizeof study, NULL, 1, &both, .user = agents, .on_end = keep};
    measure(study, (const ppl_setting[]){{"steps", "50"}, {"runs", "2"}, {0}}, "steps");
    for (int i = 0; i < 4; i++) {
        assert_string_equal(ppl_settings_value(ppl_agent_settings(agents[i]), "strategy"),
                            i < 2 ? "plan" : "random");
        assert_true(ppl_agent_seed(agents[i]).run == i % 2U);
        assert_int_equal(ppl_agent_progress(agents[i])->steps, 50);
        ppl_agent_free(agents[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_halves_on_the_callers_thread_are_the_usual_run),
        cmocka_unit_test(steps_before_a_study_are_in_none_of_its_trials),
        cmocka_unit_test(each_run_is_handed_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
