/* Bodies that describe sensors, and what the handles do with their values. */
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const ppl_sensor SENSORS[] = {
    {"door", 3, 0, 0}, {"x", 0, -1.2, 0.6}, {"light", 0, 0, 0}, {"bumper", 2, 0, 0}};
static const ppl_body_info INFO = {sizeof INFO, .actions = 2, .sensor_count = 4,
                                   .sensors = SENSORS};

struct meter {
    uint32_t count;
    double values[PPL_MAX_SENSORS];
};

static ppl_status read_meter(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    const struct meter *const meter = self;
    *seen = (ppl_observation){.values = meter->values, .value_count = meter->count};
    return PPL_OK;
}

static ppl_status act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)action;
    return read_meter(self, seen, error);
}

static const ppl_body_type METER = {sizeof METER, .reset = read_meter, .act = act};

TEST(a_body_keeps_copies_and_is_given_a_label)
{
    char name[] = "door";
    ppl_sensor sensors[4];
    memcpy(sensors, SENSORS, sizeof sensors);
    sensors[0].name = name;
    ppl_body_info info = INFO;
    info.sensors = sensors;
    struct meter meter = {4, {2, 7.5, NAN, NAN}};
    ppl_body *body = NULL;
    assert_ok(ppl_body_new(&METER, &info, &meter, &body, &why));
    name[0] = 'm';
    assert_int_equal(ppl_sensor_find(ppl_body_describe(body), "door"), 0);
    assert_int_equal(ppl_sensor_find(ppl_body_describe(body), "moor"), PPL_NONE);

    ppl_observation first;
    ppl_observation second;
    assert_ok(ppl_body_reset(body, &first, &why));
    meter = (struct meter){4, {0, 1, 2, 1}};
    assert_ok(ppl_body_act(body, 0, &second, &why));
    assert_true(first.values[1] == 7.5 && isnan(first.values[2]));
    assert_string_equal(first.label, "2,*,*,");
    assert_string_equal(second.label, "0,*,*,1");
    ppl_body_free(body);
}

TEST(many_sensors_still_tell_states_apart)
{
    char names[PPL_MAX_SENSORS + 1][16];
    ppl_sensor sensors[PPL_MAX_SENSORS + 1];
    struct meter meter = {.count = PPL_MAX_SENSORS};
    for (int i = 0; i <= PPL_MAX_SENSORS; i++) {
        snprintf(names[i], sizeof names[i], "s%d", i);
        sensors[i] = (ppl_sensor){.name = names[i], .levels = PPL_MAX_LEVELS};
        meter.values[i % PPL_MAX_SENSORS] = PPL_MAX_LEVELS - 1;
    }
    ppl_body_info info = {sizeof info, .actions = 1, .sensor_count = 65, .sensors = sensors};
    ppl_body *body = NULL;
    assert_refused(ppl_body_new(&METER, &info, &meter, &body, &why), PPL_E_LIMIT, "65 sensors");
    info.sensor_count--;
    assert_ok(ppl_body_new(&METER, &info, &meter, &body, &why));
    ppl_observation first;
    ppl_observation second;
    assert_ok(ppl_body_reset(body, &first, &why));
    meter.values[PPL_MAX_SENSORS - 1]--;
    assert_ok(ppl_body_act(body, 0, &second, &why));
    assert_string_not_equal(first.label, second.label);
    ppl_body_free(body);
}

TEST(a_bad_description_is_refused)
{
    const struct {
        ppl_sensor second;
        const char *words;
    } cases[] = {{{NULL, 2, 0, 0}, "sensor 2 needs a name"},
                 {{"a\nb", 2, 0, 0}, "sensor 2 needs a name"},
                 {{"door", 2, 0, 0}, "two sensors are named \"door\""},
                 {{"x", 0, 1, 0}, "low to high"},
                 {{"x", 0, 0, INFINITY}, "finite"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const ppl_sensor sensors[] = {SENSORS[0], cases[i].second};
        const ppl_body_info info = {sizeof info, .actions = 1, .sensor_count = 2,
                                    .sensors = sensors};
        ppl_body *body = NULL;
        assert_refused(ppl_body_new(&METER, &info, NULL, &body, &why), PPL_E_ARGUMENT,
                       cases[i].words);
    }
}

TEST(a_bad_value_is_refused_and_teaches_nothing)
{
    const struct {
        struct meter meter;
        const char *words;
    } cases[] = {{{3, {0}}, "4 sensors, but 3 values"},
                 {{0, {0}}, "4 sensors, but 0 values"},
                 {{4, {0, -INFINITY}}, "\"x\" cannot read infinity"},
                 {{4, {3}}, "\"door\" cannot read 3: its levels are 0 to 2"},
                 {{4, {0.5}}, "\"door\" cannot read 0.5"},
                 {{4, {-1}}, "\"door\" cannot read -1"}};
    struct meter meter = {.count = 4};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    ppl_observation seen;
    assert_ok(ppl_body_new(&METER, &INFO, &meter, &body, &why));
    assert_ok(ppl_agent_new(ppl_explorer_type(), &INFO, NULL, (ppl_seed){1, 0}, &agent, &why));
    assert_ok(read_meter(&meter, &seen, &why));
    assert_ok(ppl_agent_begin(agent, &seen, &why));
    assert_ok(ppl_agent_observe(agent, 0, &seen, &why));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        meter = cases[i].meter;
        assert_refused(ppl_body_reset(body, &seen, &why), PPL_E_PROTOCOL, cases[i].words);
        assert_ok(read_meter(&meter, &seen, &why));
        assert_refused(ppl_agent_observe(agent, 0, &seen, &why), PPL_E_ARGUMENT, cases[i].words);
        assert_int_equal(ppl_agent_progress(agent)->steps, 1);
    }

    ppl_body_info other = INFO;
    other.sensor_count = 3;
    assert_refused(ppl_agent_fits(agent, &other, &why), PPL_E_ARGUMENT, "this one has 3");
    ppl_agent_free(agent);
    ppl_body_free(body);
}

static void transfer(void *self, ppl_archive *archive)
{
    (void)self;
    (void)archive;
}

TEST(sensors_and_the_latest_values_are_saved)
{
    const ppl_body_type type = {sizeof type, .reset = read_meter, .act = act, .transfer = transfer};
    struct meter meter = {4, {2, 0.1 + 0.2, NAN, 1}};
    ppl_body *bodies[2] = {NULL};
    ppl_agent *agents[2] = {NULL};
    ppl_archive *writer = NULL;
    ppl_archive *reader = NULL;
    ppl_observation seen;
    for (int i = 0; i < 2; i++)
        assert_ok(ppl_body_new(&type, &INFO, &meter, &bodies[i], &why));
    assert_ok(ppl_agent_new(ppl_explorer_type(), &INFO, NULL, (ppl_seed){1, 0}, agents, &why));
    assert_ok(ppl_body_reset(bodies[0], &seen, &why));
    assert_ok(ppl_archive_new_writer(&writer, &why));
    ppl_body_transfer(bodies[0], writer);
    assert_ok(ppl_agent_save(agents[0], writer, &why));
    size_t size = 0;
    const void *const bytes = ppl_archive_bytes(writer, &size);
    assert_ok(ppl_archive_new_reader(size, bytes, &reader, &why));
    ppl_body_transfer(bodies[1], reader);
    assert_ok(ppl_agent_load(reader, NULL, &agents[1], &why));
    ppl_archive_free(reader);
    ppl_archive_free(writer);

    const ppl_observation *const latest = ppl_body_latest(bodies[1]);
    assert_true(latest->values[1] == 0.1 + 0.2 && isnan(latest->values[2]) && latest->is_stateless);
    const ppl_sensor *const sensors = ppl_agent_body_info(agents[1])->sensors;
    assert_string_equal(sensors[3].name, "bumper");
    assert_true(sensors[0].levels == 3 && sensors[1].low == -1.2 && sensors[1].high == 0.6);
    for (int i = 0; i < 2; i++) {
        ppl_agent_free(agents[i]);
        ppl_body_free(bodies[i]);
    }
}

TEST(values_survive_as_text)
{
    const double values[] = {2, 0.1 + 0.2, -2.2250738585072014e-308, NAN};
    char text[4 * PPL_VALUE_TEXT + 1];
    double read[4];
    assert_string_equal(ppl_values_format(4, values, text),
                        "2,0.30000000000000004,-2.2250738585072014e-308,");
    assert_ok(ppl_values_parse(&INFO, text, read, &why));
    assert_memory_equal(read, values, 3 * sizeof *values);
    assert_true(isnan(read[3]));
    assert_refused(ppl_values_parse(&INFO, "1,2cm,3,0", read, &why), PPL_E_ARGUMENT,
                   "\"x\" needs a number, not \"2cm\"");
    assert_refused(ppl_values_parse(&INFO, "1,2,5,3,0", read, &why), PPL_E_ARGUMENT, "5 values");
    assert_refused(ppl_values_parse(&INFO, "1,1e999,3,0", read, &why), PPL_E_ARGUMENT, "infinity");
}

TEST(the_arena_reports_the_parts_of_its_state)
{
    const ppl_setting settings[] = {{"sensors", "6"}, {"position-grid", "3"}, {0}};
    ppl_body *body = NULL;
    ppl_observation seen;
    assert_ok(ppl_body_open("arena:trap", settings, (ppl_seed){1, 0}, NULL, &body, &why));
    assert_int_equal(ppl_sensor_find(ppl_body_describe(body), "row"), 7);
    assert_ok(ppl_body_reset(body, &seen, &why));
    for (uint32_t step = 0; step < 300; step++) {
        assert_ok(ppl_body_act(body, step % 7 == 0, &seen, &why));
        double joint = seen.values[7] * 3 + seen.values[6];
        for (int i = 0; i < 6; i++)
            joint = 2 * joint + seen.values[i];
        assert_int_equal(joint, seen.state);
    }
    ppl_body_free(body);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_keeps_copies_and_is_given_a_label),
        cmocka_unit_test(many_sensors_still_tell_states_apart),
        cmocka_unit_test(a_bad_description_is_refused),
        cmocka_unit_test(a_bad_value_is_refused_and_teaches_nothing),
        cmocka_unit_test(sensors_and_the_latest_values_are_saved),
        cmocka_unit_test(values_survive_as_text),
        cmocka_unit_test(the_arena_reports_the_parts_of_its_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
