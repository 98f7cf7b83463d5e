#include "support/faults.h"
#include "support/testing.h"

#include <glob.h>
#include <ppl/checkpoint.h>
#include <ppl/file.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct run {
    ppl_body *body;
    ppl_agent *agent;
};

static struct run start(const char *spec, const char *agent, const ppl_setting *settings)
{
    const ppl_seed seed = {7, 3};
    struct run run = {0};
    assert_ok(ppl_body_open(spec, NULL, seed, NULL, &run.body, &why));
    assert_ok(ppl_agent_new(ppl_agent_type_named(agent), ppl_body_describe(run.body), settings,
                            seed, &run.agent, &why));
    return run;
}

static void advance(struct run run, uint64_t steps)
{
    if (ppl_explorer_model(run.agent))
        assert_ok(ppl_explorer_reveal(run.agent, run.body, &why));
    assert_ok(ppl_run(run.agent, run.body,
                      &(ppl_run_options){sizeof(ppl_run_options), .steps = steps}, &why));
}

static void end(struct run run)
{
    ppl_agent_free(run.agent);
    ppl_body_free(run.body);
}

static ppl_status resume(const char *path, struct run *run)
{
    ppl_checkpoint *checkpoint = NULL;
    *run = (struct run){0};
    ppl_status status = ppl_checkpoint_read(path, &checkpoint, &why);
    if (status == PPL_OK)
        status = ppl_checkpoint_load_agent(checkpoint, NULL, &run->agent, &why);
    if (status == PPL_OK)
        status = ppl_checkpoint_open_body(checkpoint, &run->body, &why);
    ppl_checkpoint_free(checkpoint);
    return status;
}

static void assert_same(struct run one, struct run other)
{
    ppl_checkpoint *taken[2] = {NULL};
    size_t sizes[2];
    assert_ok(ppl_checkpoint_new(one.agent, one.body, NULL, &taken[0], &why));
    assert_ok(ppl_checkpoint_new(other.agent, other.body, NULL, &taken[1], &why));
    const void *first = ppl_checkpoint_bytes(taken[0], &sizes[0]);
    const void *second = ppl_checkpoint_bytes(taken[1], &sizes[1]);
    const bool same = sizes[0] == sizes[1] && memcmp(first, second, sizes[0]) == 0;
    ppl_checkpoint_free(taken[0]);
    ppl_checkpoint_free(taken[1]);
    for (const ppl_setting *setting = ppl_agent_settings(one.agent); !same && setting->name;
         setting++)
        print_error("with %s %s\n", setting->name, setting->value);
    assert_true(same);
}

static void assert_resumes_exactly(const char *spec, const char *agent, const ppl_setting *settings)
{
    const char *path = scratch_path("split.ppl");
    const struct run whole = start(spec, agent, settings);
    struct run split = start(spec, agent, settings);
    advance(whole, 1 + 136 + 263);
    for (int part = 0; part < 3; part++) {
        advance(split, (uint64_t[]){1, 136, 263}[part]);
        assert_ok(ppl_checkpoint_save(path, split.agent, split.body, NULL, &why));
        end(split);
        assert_ok(resume(path, &split));
    }
    assert_same(whole, split);
    end(whole);
    end(split);
}

TEST(every_agent_strategy_prior_and_memory_resumes_exactly)
{
    for (uint32_t i = 0; ppl_agent_type_at(i); i++)
        assert_resumes_exactly("corridors", ppl_agent_type_at(i)->name, NULL);
    for (uint32_t i = 0; ppl_strategy_at(i); i++)
        assert_resumes_exactly(
            "maze:4x3", "explorer",
            (ppl_setting[]){{"strategy", ppl_strategy_at(i)->name}, {NULL, NULL}});
    for (uint32_t i = 0; ppl_prior_at(i); i++)
        assert_resumes_exactly(
            "123", "explorer",
            (ppl_setting[]){{"prior", ppl_prior_at(i)->name}, {"adapt", "yes"}, {NULL, NULL}});
    for (int i = 0; i < 3; i++)
        assert_resumes_exactly(
            "arena:trap", "explorer",
            (ppl_setting[]){{"memory", (const char *[]){"0", "2", "auto"}[i]}, {NULL, NULL}});
}

static ppl_status load(size_t size, const uint8_t *bytes)
{
    ppl_checkpoint *checkpoint = NULL;
    const ppl_status status = ppl_checkpoint_load(size, bytes, &checkpoint, &why);
    ppl_checkpoint_free(checkpoint);
    return status;
}

TEST(any_damage_is_found_and_named)
{
    const struct run run = start("chain:3", "explorer", NULL);
    ppl_checkpoint *checkpoint = NULL;
    assert_ok(ppl_checkpoint_new(run.agent, run.body, (ppl_setting[]){{"a", "b"}, {NULL, NULL}},
                                 &checkpoint, &why));
    assert_string_equal(ppl_checkpoint_notes(checkpoint)->value, "b");
    size_t size = 0;
    const void *sound = ppl_checkpoint_bytes(checkpoint, &size);
    uint8_t *bytes = memcpy(calloc(size + 1, 1), sound, size);

    for (size_t at = 0; at < size; at++) {
        bytes[at] ^= 0x10;
        assert_refused(load(size, bytes), PPL_E_FORMAT, at < 8 ? "not a checkpoint" : "damaged");
        bytes[at] ^= 0x10;
        assert_refused(load(at, bytes), PPL_E_FORMAT, at < 8 ? "not a checkpoint" : "cut short");
    }
    assert_ok(load(size, bytes));
    assert_refused(load(size + 1, bytes), PPL_E_FORMAT, "past its end");
    bytes[8]++;
    assert_refused(load(size, bytes), PPL_E_FORMAT, "newer");
    free(bytes);
    ppl_checkpoint_free(checkpoint);
    end(run);
}

TEST(a_file_that_is_no_checkpoint_is_refused_at_its_start)
{
    ppl_checkpoint *checkpoint = NULL;
    assert_refused(ppl_checkpoint_read("/dev/zero", &checkpoint, &why), PPL_E_FORMAT, "not a");
    assert_refused(ppl_checkpoint_read("tests", &checkpoint, &why), PPL_E_ARGUMENT, "tests: ");
    assert_refused(ppl_checkpoint_read("absent", &checkpoint, &why), PPL_E_ARGUMENT, "absent: ");
    assert_false(ppl_checkpoint_is_at("Makefile") || ppl_checkpoint_is_at("tests"));
}

TEST(a_saved_path_that_is_now_a_pipe_or_another_map_is_not_used)
{
    const char *map = scratch_file("room.txt", "S..\n.#.\n");
    const char *path = scratch_path("room.ppl");
    struct run run = start(map, "explorer", NULL);
    assert_ok(ppl_checkpoint_save(path, run.agent, run.body, NULL, &why));
    assert_true(ppl_checkpoint_is_at(path));
    end(run);

    scratch_file("room.txt", "S#.\n...\n");
    assert_refused(resume(path, &run), PPL_E_FORMAT, "");
    end(run);
    assert_true(unlink(map) == 0 && mkfifo(map, 0600) == 0);
    assert_refused(resume(path, &run), PPL_E_UNSUPPORTED, "room.txt");
    end(run);
}

static ppl_status save_over_the_last(void *own)
{
    const struct run *run = own;
    const char *path = scratch_path("kept.ppl");
    const ppl_status status = ppl_checkpoint_save(path, run->agent, run->body, NULL, &why);
    stop_faults();

    glob_t left;
    struct run loaded;
    assert_int_equal(glob(scratch_path("kept.ppl?*"), 0, NULL, &left), GLOB_NOMATCH);
    assert_ok(resume(path, &loaded));
    assert_same(*run, loaded);
    end(loaded);
    return status;
}

static ppl_status resume_the_last(void *unused)
{
    (void)unused;
    struct run run;
    const ppl_status status = resume(scratch_path("kept.ppl"), &run);
    end(run);
    return status;
}

TEST(no_failed_allocation_read_or_write_loses_a_checkpoint)
{
    for (uint32_t i = 0; ppl_agent_type_at(i); i++) {
        struct run run = start("corridors", ppl_agent_type_at(i)->name, NULL);
        advance(run, 100);
        assert_ok(save_over_the_last(&run));
        sweep_faults(FAULT_ALLOCATION, save_over_the_last, &run);
        sweep_faults(FAULT_WRITE, save_over_the_last, &run);
        sweep_faults(FAULT_ALLOCATION, resume_the_last, NULL);
        sweep_faults(FAULT_READ, resume_the_last, NULL);
        end(run);
    }
}

TEST(replacing_keeps_links_permissions_and_devices)
{
    const char *target = scratch_file("target", "old");
    const char *link = scratch_path("link");
    struct stat about;
    assert_true(chmod(target, 0600) == 0 && symlink(target, link) == 0);
    assert_ok(ppl_file_check(link, &why));
    assert_ok(ppl_file_replace(link, 5, "newer", &why));
    assert_true(lstat(link, &about) == 0 && S_ISLNK(about.st_mode));
    assert_true(stat(target, &about) == 0 && about.st_size == 5 && (about.st_mode & 0777) == 0600);

    assert_ok(ppl_file_check("/dev/null", &why));
    assert_refused(ppl_file_replace("/dev/full", 1, "x", &why), PPL_E_SYSTEM, "No space");
    assert_true(stat("/dev/full", &about) == 0 && S_ISCHR(about.st_mode));
    assert_refused(ppl_file_check(scratch_path("no/folder"), &why), PPL_E_ARGUMENT, "no/folder");
    assert_refused(ppl_file_check("tests", &why), PPL_E_ARGUMENT, "directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_agent_strategy_prior_and_memory_resumes_exactly),
        cmocka_unit_test(any_damage_is_found_and_named),
        cmocka_unit_test(a_file_that_is_no_checkpoint_is_refused_at_its_start),
        cmocka_unit_test(a_saved_path_that_is_now_a_pipe_or_another_map_is_not_used),
        cmocka_unit_test(no_failed_allocation_read_or_write_loses_a_checkpoint),
        cmocka_unit_test(replacing_keeps_links_permissions_and_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
