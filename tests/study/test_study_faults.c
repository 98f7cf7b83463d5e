/* Each allocation, read and write of a whole study fails in turn, on whichever thread it is made.
 */
#include "support/faults.h"
#include "support/testing.h"

#include <glob.h>
#include <ppl/checkpoint.h>
#include <ppl/study.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SETTINGS(...) ((const ppl_setting[]){__VA_ARGS__, {NULL, NULL}})

/* Whatever failed, each checkpoint is whole and no draft is left. It empties the folder. */
static void check_outputs(void)
{
    glob_t found;
    const bool has_any = glob(scratch_path("out/*"), 0, NULL, &found) == 0;
    for (size_t i = 0; has_any && i < found.gl_pathc; i++) {
        const char *const path = found.gl_pathv[i];
        ppl_checkpoint *checkpoint = NULL;
        if (strcmp(strrchr(path, '.'), ".ppl") == 0)
            assert_ok(ppl_checkpoint_read(path, &checkpoint, &why));
        else if (!strstr(".csv .pomdp", strrchr(path, '.')))
            fail_msg("%s was left", path);
        ppl_checkpoint_free(checkpoint);
        assert_int_equal(unlink(path), 0);
    }
    globfree(&found);
}

static ppl_status run_study(void *study)
{
    ppl_results *results = NULL;
    const ppl_status status = ppl_study_run(study, &results, &why);
    stop_faults();
    assert_true(status == PPL_OK ? results != NULL : why.message[0] != '\0');
    ppl_results_free(results);
    check_outputs();
    return status;
}

static void sweep_study(const ppl_setting *settings, const ppl_setting *of_body,
                        const ppl_setting *of_agent, enum fault kind)
{
    ppl_study study = {sizeof study, settings, 1, &(ppl_variant){"explorer", of_agent},
                       .body_settings = of_body};
    mkdir(scratch_path("out"), 0700);
    share_faults(true);
    sweep_faults(kind, run_study, &study);
    share_faults(false);
}

TEST(runs_with_hidden_states_report_every_fault)
{
    const ppl_setting *const settings =
        SETTINGS({"body", "room:2x2"}, {"runs", "2"}, {"threads", "1"}, {"until", "12"},
                 {"horizon", "2"}, {"curve", "yes"}, {"log", scratch_path("out/steps.csv")},
                 {"save", scratch_path("out/run.ppl")}, {"export", scratch_path("out/map.pomdp")});
    const ppl_setting of_agent[] = {{"model", "hidden"}, {NULL, NULL}};
    sweep_study(settings, NULL, of_agent, FAULT_ALLOCATION);
    sweep_study(settings, NULL, of_agent, FAULT_WRITE);
}

TEST(replays_of_subjects_and_sensors_report_every_fault)
{
    const char *const path = scratch_file("mice.csv", "mouse,x,door,move,pay\n"
                                                      "a,0.51,open,go,0\na,0.93,shut,go,1\n"
                                                      "a,1.47,shut,wait,0\nb,0.22,open,wait,0\n"
                                                      "b,0.25,open,go,0\nb,0.71,shut,go,1\n");
    const ppl_setting *const settings = SETTINGS(
        {"replay", path}, {"log", scratch_path("out/steps.csv")},
        {"save", scratch_path("out/run.ppl")}, {"choice-log", scratch_path("out/choices.csv")});
    const ppl_setting readings[][6] = {
        {{"subject", "mouse"}, {"state", "x,door"}, {"action", "move"}, {"reward", "pay"}},
        {{"subject", "mouse"}, {"state", "door"}, {"reward", "pay"}}};
    for (size_t i = 0; i < 2; i++)
        for (enum fault kind = 0; kind < FAULT_KINDS; kind++)
            sweep_study(settings, readings[i], NULL, kind);
}

TEST(so_do_replays_of_our_own_logs)
{
    sweep_study(SETTINGS({"replay", "tests/fuzz/seeds/replay/own-names.csv"},
                         {"export", scratch_path("out/model.pomdp")}),
                NULL, (const ppl_setting[]){{"model", "hidden"}, {NULL, NULL}}, FAULT_ALLOCATION);
}

struct shards {
    const char *results[2], *logs[2];
};

static ppl_status merge(void *context)
{
    const struct shards *const shards = context;
    ppl_results *results = NULL;
    ppl_status status = ppl_study_merge_results(2, shards->results, NULL, &results, &why);
    if (status == PPL_OK)
        status = ppl_study_merge_logs(2, shards->logs, NULL, scratch_path("out/all.csv"), NULL,
                                      NULL, &why);
    stop_faults();
    assert_int_equal(access(scratch_path("out/all.csv"), F_OK) == 0, status == PPL_OK);
    ppl_results_free(results);
    check_outputs();
    return status;
}

TEST(a_merge_is_whole_or_absent)
{
    struct shards shards = {{scratch_path("0.json"), scratch_path("1.json")},
                            {scratch_path("0.csv"), scratch_path("1.csv")}};
    for (size_t i = 0; i < 2; i++) {
        const ppl_study study = {sizeof study,
                                 .settings = SETTINGS({"body", "chain:3"}, {"steps", "5"},
                                                      {"first-run", i ? "1" : "0"},
                                                      {"log", shards.logs[i]})};
        ppl_results *results = NULL;
        FILE *const file = fopen(shards.results[i], "w");
        assert_ok(ppl_study_run(&study, &results, &why));
        assert_ok(ppl_results_write_json(results, file, &why));
        assert_int_equal(fclose(file), 0);
        ppl_results_free(results);
    }
    mkdir(scratch_path("out"), 0700);
    sweep_faults(FAULT_ALLOCATION, merge, &shards);
    sweep_faults(FAULT_READ, merge, &shards);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_with_hidden_states_report_every_fault),
        cmocka_unit_test(replays_of_subjects_and_sensors_report_every_fault),
        cmocka_unit_test(so_do_replays_of_our_own_logs),
        cmocka_unit_test(a_merge_is_whole_or_absent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
