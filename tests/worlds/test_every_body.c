/* What holds for all of the core's bodies alike. */
#include "bodies.h"

#include "base/generator.h"
#include "support/faults.h"

#include <ppl/conformance.h>

static const struct subject {
    const char *spec;
    ppl_setting settings[6];
} subjects[] = {
    {"maze", {{0}}},
    {"maze:1x1", {{0}}},
    {"maze:9x1", {{0}}},
    {"maze:3x3", {{"move-door", "150"}}},
    {"maze:4x3", {{"move-door", "3100"}}},
    {"dense", {{0}}},
    {"dense:1x1", {{0}}},
    {"123", {{0}}},
    {"123:4", {{0}}},
    {"chain:7", {{0}}},
    {"corridors", {{"noise", "0.2"}, {"obstacle-noise", "0.1"}, {"flip", "2,3,5"}}},
    {SAMPLE("rooms.txt"), {{"slip", "0.3"}}},
    {SAMPLE("lake.txt"), {{"robot", "light"}, {"wall", "1,0@3"}, {"flip", "2,4"}}},
    {SAMPLE("yard.map"), {{"slip", "1"}}},
    {SAMPLE("mouse.txt"), {{"robot", "light"}, {"categories", "7"}}},
    {SAMPLE("mouse.txt"), {{"robot", "walls"}, {"slip", "0.1"}, {"noise", "0.1"}}},
    {"maze:3x2", {{"robot", "walls"}}},
    {"room", {{"slip", "0.05"}, {"noise", "0.05"}}},
    {"room:1x3", {{"colours", "0"}}},
    {SAMPLE("machine.mdp"), {{0}}},
    {SAMPLE("ring.pomdp"), {{0}}},
    {"arena", {{0}}},
    {"arena:triangle", {{"extra-turn", "30"}}},
    {"arena:circle", {{"sensors", "8"}}},
    {"arena:trap", {{"position-grid", "3"}}},
    {"arena:" SAMPLE("corner.arena"), {{0}}},
    {NULL, {{0}}},
};

/* Takes random steps, and returns a hash of all that was seen. */
static uint64_t wander(ppl_body *body, uint32_t steps)
{
    ppl_random random = ppl_random_start((ppl_seed){steps, 0}, PPL_RANDOM_USER);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < steps; i++) {
        const uint32_t action = ppl_draw_below(&random, ppl_body_describe(body)->actions);
        const ppl_observation seen = ppl_body_latest(body) ? act(body, action) : reset(body);
        ppl_place place = {0};
        ppl_body_locate(body, &place);
        hash = ppl_scramble(hash + seen.state) + (uint64_t)(2 * seen.light + seen.blocked);
        hash = ppl_scramble(hash) + (uint64_t)(int64_t)(1e15 * (seen.reward + place.x));
    }
    return hash;
}

TEST(every_body_conforms)
{
    for (const struct subject *it = subjects; it->spec; it++)
        for (uint64_t run = 0; run < 3; run++) {
            ppl_body *const body = open_run(it->spec, it->settings, run);
            assert_ok(ppl_body_check(body, run == 0 ? 3000 : 20000, (ppl_seed){2, run}, &why));
            ppl_body_free(body);
        }
}

TEST(a_rewound_body_is_one_opened_anew)
{
    unsigned rewound = 0;
    for (const struct subject *it = subjects; it->spec; it++) {
        ppl_body *const used = open_run(it->spec, it->settings, 0);
        ppl_body *const fresh = open_run(it->spec, it->settings, 1);
        const ppl_setting *settings = NULL;
        ppl_seed seed;
        ppl_body_origin(fresh, &settings, &seed);
        wander(used, 3000);
        if (ppl_body_rewind(used, seed)) {
            rewound++;
            ppl_body_origin(used, &settings, &seed);
            assert_int_equal(seed.run, 1);
            assert_int_equal(wander(used, 2000), wander(fresh, 2000));
        }
        ppl_body_free(used);
        ppl_body_free(fresh);
    }
    assert_int_equal(rewound, 7);
}

TEST(a_loaded_body_goes_on_exactly_alike)
{
    const uint32_t stops[] = {0, 1, 151, 152, 2000};
    for (const struct subject *it = subjects; it->spec; it++)
        for (size_t i = 0; i < PPL_COUNT_OF(stops); i++) {
            ppl_body *const first = open_body(it->spec, it->settings);
            ppl_body *const second = open_body(it->spec, it->settings);
            wander(first, stops[i]);
            assert_ok(copy_state(first, second));
            assert_true(wander(first, 3000) == wander(second, 3000));
            ppl_body_free(first);
            ppl_body_free(second);
        }
}

static void assert_differ(ppl_body *first, ppl_body *second)
{
    assert_refused(copy_state(first, second), PPL_E_FORMAT, "different world");
    ppl_body_free(first);
    ppl_body_free(second);
}

TEST(a_state_is_not_loaded_into_another_world)
{
    const char *const generated[] = {"maze", "dense", "123", "chain", "room"};
    for (size_t i = 0; i < PPL_COUNT_OF(generated); i++)
        assert_differ(open_run(generated[i], NULL, 0), open_run(generated[i], NULL, 1));
    assert_differ(open_body("maze:4x9", NULL), open_body("maze", NULL));
    assert_differ(open_body("maze", SETTINGS({"move-door", "9"})), open_body("maze", NULL));
    assert_differ(open_body("corridors", SETTINGS({"flip", "15"})), open_body("corridors", NULL));
    assert_differ(open_body("corridors", SETTINGS({"noise", "0.1"})), open_body("corridors", NULL));
    assert_differ(open_body("arena:circle", NULL), open_body("arena:trap", NULL));
    assert_differ(open_body("arena", SETTINGS({"turn", "45"})), open_body("arena", NULL));
    assert_differ(open_body(scratch_file("a", "S.\n.#"), NULL),
                  open_body(scratch_file("b", "S.\n#."), NULL));
#define MDP "discount: 1 values: cost states: 2 actions: 1 T: * "
    assert_differ(open_body(scratch_file("c", MDP "uniform"), NULL),
                  open_body(scratch_file("d", MDP "identity"), NULL));
}

TEST(a_damaged_state_is_refused_or_harmless)
{
    for (const struct subject *it = subjects; it->spec; it++) {
        ppl_body *body = open_body(it->spec, it->settings);
        ppl_archive *saved = NULL;
        wander(body, 200);
        assert_ok(ppl_archive_new_writer(&saved, &why));
        ppl_body_transfer(body, saved);
        ppl_body_free(body);
        size_t size = 0;
        const void *const sound = ppl_archive_bytes(saved, &size);
        size_t refused = 0;
        for (size_t at = 0; at < size; at++) {
            uint8_t bytes[256];
            assert_true(size <= sizeof bytes);
            memcpy(bytes, sound, size);
            bytes[at] ^= 0x55;
            ppl_archive *reader = NULL;
            assert_ok(ppl_archive_new_reader(size, bytes, &reader, &why));
            body = open_body(it->spec, it->settings);
            ppl_body_transfer(body, reader);
            if (ppl_archive_status(reader, NULL) == PPL_OK)
                wander(body, 50);
            else
                refused++;
            ppl_archive_free(reader);
            ppl_body_free(body);
        }
        assert_true(refused >= 8); /* the fingerprint, at the least */
        ppl_archive_free(saved);
    }
}

TEST(a_step_allocates_nothing)
{
    for (const struct subject *it = subjects; it->spec; it++) {
        ppl_body *const body = open_body(it->spec, it->settings);
        const uint64_t before = calls_made(FAULT_ALLOCATION);
        uint32_t fewest = 0;
        wander(body, 5000);
        ppl_body_fewest_steps(body, &fewest);
        assert_int_equal(calls_made(FAULT_ALLOCATION), before);
        ppl_body_free(body);
    }
}

static ppl_status open_and_check(void *context)
{
    const struct subject *const subject = context;
    ppl_body *body = NULL;
    PPL_TRY(ppl_body_open(subject->spec, subject->settings, (ppl_seed){0}, NULL, &body, &why));
    const ppl_status status = ppl_body_check(body, 5, (ppl_seed){0}, &why);
    ppl_body_free(body);
    return status;
}

TEST(every_failed_allocation_and_read_is_reported)
{
    for (const struct subject *it = subjects; it->spec; it++) {
        struct subject subject = *it;
        sweep_faults(FAULT_ALLOCATION, open_and_check, &subject);
        if (strchr(it->spec, '/'))
            sweep_faults(FAULT_READ, open_and_check, &subject);
    }
}

static ppl_status open_own(const char *argument, const ppl_setting *settings, ppl_seed seed,
                           const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)settings, (void)seed, (void)body;
    return ppl_fail(error, PPL_E_SYSTEM, "%s got %s", (const char *)host->user, argument);
}

TEST(a_spec_finds_its_kind)
{
    const ppl_body_kind own = {sizeof own, "own", "own:PORT", "", NULL, open_own};
    char user[] = "the driver";
    const ppl_host host = {
        .size = sizeof host, .kinds = (const ppl_body_kind *const[]){&own, NULL}, .user = user};
    ppl_body *body = NULL;
    assert_refused(ppl_body_open("own:a:b", NULL, (ppl_seed){0}, &host, &body, &why), PPL_E_SYSTEM,
                   "the driver got a:b");
    assert_refused(ppl_body_open("mase", NULL, (ppl_seed){0}, &host, &body, &why), PPL_E_ARGUMENT,
                   "own:PORT, corridors");
    assert_refused(try_open("mase", NULL), PPL_E_ARGUMENT, "corridors, maze[:WxH], dense");
    assert_refused(try_open("", NULL), PPL_E_ARGUMENT, "no such file");
    assert_refused(try_open(NULL, NULL), PPL_E_ARGUMENT, "spec");
    assert_string_equal(ppl_body_kind_of("maze:3x3", NULL)->name, "maze");
    assert_string_equal(ppl_body_kind_of("maze.txt", NULL)->name, "");
    assert_string_equal(ppl_body_kind_of("./maze", &host)->name, "");
    for (const ppl_body_kind *const *kind = ppl_body_kinds(); *kind; kind++)
        assert_true((*kind)->usage && (*kind)->summary && (*kind)->settings);
}

TEST(a_bad_spec_is_refused)
{
    const char *const bad[] = {"maze:",     "maze:6",      "maze:0x3", "maze:3x3x3",
                               "maze:-1x2", "dense:4",     "123:3",    "chain:1",
                               "chain:5x",  "corridors:2", "arena:",   "examples"};
    for (size_t i = 0; i < PPL_COUNT_OF(bad); i++)
        assert_refused(try_open(bad[i], NULL), PPL_E_ARGUMENT, "");
    const char *const huge[] = {"maze:4000x4000", "maze:99999x1", "maze:99999999999999999999x2",
                                "dense:5000x4",   "dense:2x2000", "chain:16000000"};
    for (size_t i = 0; i < PPL_COUNT_OF(huge); i++)
        assert_refused(try_open(huge[i], NULL), PPL_E_LIMIT, "limit");
    assert_refused(try_open("dense", SETTINGS({"slip", "0.1"})), PPL_E_ARGUMENT, "slip");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_body_conforms),
        cmocka_unit_test(a_rewound_body_is_one_opened_anew),
        cmocka_unit_test(a_loaded_body_goes_on_exactly_alike),
        cmocka_unit_test(a_state_is_not_loaded_into_another_world),
        cmocka_unit_test(a_damaged_state_is_refused_or_harmless),
        cmocka_unit_test(a_step_allocates_nothing),
        cmocka_unit_test(every_failed_allocation_and_read_is_reported),
        cmocka_unit_test(a_spec_finds_its_kind),
        cmocka_unit_test(a_bad_spec_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
