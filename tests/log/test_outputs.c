#include "support/faults.h"
#include "support/testing.h"

#include <ppl/catalog.h>
#include <ppl/file.h>
#include <ppl/log.h>
#include <ppl/outputs.h>
#include <sys/stat.h>

static off_t size_of(const char *name)
{
    struct stat about;
    return stat(scratch_path(name), &about) == 0 ? about.st_size : -1;
}

static ppl_status print_heedlessly(void *user, FILE *file, ppl_error *error)
{
    (void)user, (void)error;
    for (int i = 0; i < 20000; i++)
        fputs("ten bytes\n", file);
    return PPL_OK;
}

static ppl_status attempt_draft(void *context)
{
    const ppl_status status =
        ppl_file_write(scratch_path("export"), print_heedlessly, context, &why);
    assert_int_equal(size_of("export"), status == PPL_OK ? 200000 : 3);
    assert_int_equal(size_of("export.part0"), -1);
    stop_faults();
    assert_ok(ppl_file_replace(scratch_path("export"), 3, "old", &why));
    return status;
}

TEST(a_draft_takes_the_name_only_when_whole)
{
    assert_ok(ppl_file_replace(scratch_path("export"), 3, "old", &why));
    sweep_faults(FAULT_WRITE, attempt_draft, NULL);
}

static ppl_status open_log(uint32_t traits, ppl_agent **agent, ppl_log **log)
{
    const ppl_body_info info = {sizeof info, 2, 2, 0, .traits = traits};
    const ppl_observation seen = {0};
    assert_ok(ppl_agent_new(ppl_agent_type_named("explorer"), &info, NULL, (ppl_seed){1, 0}, agent,
                            &why));
    assert_ok(ppl_agent_begin(*agent, &seen, &why));
    assert_ok(ppl_agent_observe(*agent, 0, &seen, &why));
    const ppl_status status = ppl_log_open(scratch_path("own.csv"), *agent, NULL, log, &why);
    const ppl_step step = {.progress = ppl_agent_progress(*agent), .before = &seen, .after = &seen};
    return status == PPL_OK ? ppl_log_write(*log, &step, NULL, &why) : status;
}

TEST(a_c_programs_log_keeps_the_same_rules)
{
    ppl_agent *agents[4];
    ppl_log *log = NULL;
    ppl_log *other = NULL;
    assert_ok(open_log(PPL_BODY_PHYSICAL, &agents[0], &log));
    assert_refused(open_log(PPL_BODY_PHYSICAL, &agents[1], &other), PPL_E_ARGUMENT, "locked");
    ppl_log_free(log);
    const off_t recorded = size_of("own.csv");
    assert_refused(open_log(0, &agents[2], &other), PPL_E_ARGUMENT, "robot's recording");
    assert_ok(open_log(PPL_BODY_PHYSICAL, &agents[3], &log));
    assert_int_equal(size_of("own.old1.csv"), recorded);
    ppl_log_free(log);
    for (int i = 0; i < 4; i++)
        ppl_agent_free(agents[i]);
}

TEST(a_command_keeps_only_its_program)
{
    static const char *const cases[][2] = {
        {"exec:./body --key secret", "exec:./body"},
        {"exec: A=secret B=secret\tpython3 b.py", "exec:python3"},
        {"exec:A='a secret' ./body", "exec:"},
        {"exec:A=$(echo secret) ./body", "exec:"},
        {"exec:A=a\\ secret ./body", "exec:"},
        {"exec:A=secret;./body", "exec:"},
        {"exec:env A=secret ./body", "exec:env"},
        {"my maze=1.txt", "my maze=1.txt"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[64];
        assert_string_equal(ppl_body_public_spec(cases[i][0], sizeof text, text), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_draft_takes_the_name_only_when_whole),
                                       cmocka_unit_test(a_c_programs_log_keeps_the_same_rules),
                                       cmocka_unit_test(a_command_keeps_only_its_program)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
