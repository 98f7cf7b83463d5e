/* The body and agent handles and the runner, on a body and an agent that do as they are told. */
#include "support/testing.h"

#include <math.h>
#include <stdio.h>

static struct {
    uint32_t position, stops, resets, destroyed, fail_at;
    bool labelled;
    void (*spoil)(ppl_observation *seen);
    char label[8];
} line;

static ppl_status report(ppl_observation *seen)
{
    snprintf(line.label, sizeof line.label, "p%u", line.position);
    seen->state = line.position;
    seen->label = line.labelled ? line.label : NULL;
    seen->episode_end = line.position == 4;
    if (line.spoil)
        line.spoil(seen);
    return PPL_OK;
}

static ppl_status line_reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)error;
    line.position = 0;
    line.resets++;
    return report(seen);
}

static ppl_status line_act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)self;
    line.position += action;
    if (line.fail_at && line.position == line.fail_at)
        return ppl_fail(error, PPL_E_TIMEOUT, "jammed");
    return report(seen);
}

static ppl_status line_stop(void *self, ppl_error *error)
{
    (void)self, (void)error;
    line.stops++;
    return PPL_OK;
}

static void line_destroy(void *self)
{
    (void)self;
    line.destroyed++;
}

static const ppl_body_type line_type = {.size = sizeof line_type,
                                        .reset = line_reset,
                                        .act = line_act,
                                        .stop = line_stop,
                                        .destroy = line_destroy};

static struct {
    uint32_t action, ends;
    ppl_status learns;
} habit;

static ppl_status habit_create(const ppl_body_info *info, const ppl_setting *settings,
                               ppl_seed seed, void **self, ppl_error *error)
{
    (void)info, (void)seed;
    *self = &habit;
    return ppl_settings_read(NULL, settings, NULL, error);
}

static void habit_destroy(void *self)
{
    (void)self;
}

static ppl_status habit_begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)seen, (void)error;
    return PPL_OK;
}

static ppl_status habit_choose(void *self, uint32_t *action, ppl_error *error)
{
    (void)self, (void)error;
    *action = habit.action;
    return PPL_OK;
}

static ppl_status habit_observe(void *self, uint32_t action, const ppl_observation *seen,
                                ppl_error *error)
{
    (void)self, (void)action, (void)error;
    habit.ends += seen->episode_end;
    return habit.learns;
}

static const ppl_agent_type habit_type = {.size = sizeof habit_type,
                                          .name = "habit",
                                          .create = habit_create,
                                          .destroy = habit_destroy,
                                          .begin = habit_begin,
                                          .choose = habit_choose,
                                          .observe = habit_observe};

static ppl_body *body;
static ppl_agent *agent;

static void start(bool labelled)
{
    ppl_agent_free(agent);
    ppl_body_free(body);
    line = (__typeof__(line)){.labelled = labelled};
    habit = (__typeof__(habit)){.action = 1};
    const ppl_body_info info = {.size = sizeof info, .states = labelled ? 0 : 5, .actions = 2};
    assert_ok(ppl_body_new(&line_type, &info, &line, &body, &why));
    assert_ok(ppl_agent_new(&habit_type, &info, NULL, (ppl_seed){1, 0}, &agent, &why));
}

static ppl_status run(ppl_run_options options)
{
    options.size = sizeof options;
    return ppl_run(agent, body, &options, &why);
}

TEST(limits_count_from_each_call_and_the_body_is_stopped)
{
    start(false);
    const ppl_progress *progress = ppl_agent_progress(agent);
    assert_ok(run((ppl_run_options){.steps = 6}));
    assert_true(progress->steps == 6 && progress->episodes == 2 && progress->episode_steps == 2);
    assert_ok(run((ppl_run_options){.episodes = 2}));
    assert_true(progress->steps == 12 && !progress->in_episode && !ppl_body_latest(body));
    assert_true(line.resets == 3 && line.stops == 2);

    assert_ok(run((ppl_run_options){.episodes = 2, .episode_steps = 3}));
    assert_true(progress->steps == 18 && line.resets == 5);
    habit.action = PPL_NONE;
    assert_ok(run((ppl_run_options){0}));
    assert_true(progress->steps == 18);
}

static void truncate_once(ppl_observation *seen)
{
    seen->is_truncated = line.resets == 1 && line.position == 2;
}

static ppl_status count_cuts(void *user, const ppl_step *step, ppl_error *error)
{
    (void)error;
    *(uint32_t *)user += step->cut_short;
    return PPL_OK;
}

TEST(a_truncation_closes_an_episode_but_is_not_taught_as_an_end)
{
    start(false);
    line.spoil = truncate_once;
    uint32_t cuts = 0;
    assert_ok(run((ppl_run_options){.episodes = 2, .on_step = count_cuts, .user = &cuts}));
    assert_true(ppl_agent_progress(agent)->steps == 6 && line.resets == 2);
    assert_true(cuts == 1 && habit.ends == 1);
}

static ppl_status check_labels(void *user, const ppl_step *step, ppl_error *error)
{
    (void)user;
    assert_int_equal(step->before->label[1] + 1, step->after->label[1]);
    return step->progress->steps < 7 ? PPL_OK : ppl_fail(error, PPL_E_INTERRUPTED, "enough");
}

TEST(a_callback_sees_both_labels_and_can_end_the_run)
{
    start(true);
    assert_refused(run((ppl_run_options){.on_step = check_labels}), PPL_E_INTERRUPTED, "enough");
    assert_true(ppl_agent_progress(agent)->steps == 7 && line.stops == 1);
}

TEST(after_a_failure_the_body_is_stopped_and_the_next_run_resets_it)
{
    start(false);
    line.fail_at = 3;
    assert_refused(run((ppl_run_options){.steps = 9}), PPL_E_TIMEOUT, "jammed");
    assert_true(ppl_agent_progress(agent)->steps == 2 && line.stops > 0);
    assert_refused(ppl_body_act(body, 0, &(ppl_observation){0}, &why), PPL_E_ARGUMENT, "reset");

    habit.learns = PPL_E_MEMORY;
    assert_int_equal(run((ppl_run_options){.steps = 9}), PPL_E_MEMORY);
    habit.learns = PPL_OK;
    assert_ok(run((ppl_run_options){.steps = 1}));
    assert_int_equal(line.resets, 3);
    habit.action = 2;
    assert_refused(run((ppl_run_options){.steps = 1}), PPL_E_ARGUMENT, "no action 2");
}

static ppl_observation nonsense;

static void talk_nonsense(ppl_observation *seen)
{
    *seen = nonsense;
}

TEST(nonsense_never_reaches_the_agent)
{
    const struct {
        ppl_observation seen;
        const char *cause;
    } cases[] = {{{.state = 5}, "state 5"},       {{.light = 1}, "light 1"},
                 {{.reward = NAN}, "reward"},     {{.pose.heading = 4}, "pose"},
                 {{.pose.x = INT32_MIN}, "pose"}, {{.state = 1}, "label"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        start(i == 5);
        assert_ok(run((ppl_run_options){.steps = 1}));
        nonsense = cases[i].seen;
        line.spoil = talk_nonsense;
        assert_refused(run((ppl_run_options){.steps = 1}), PPL_E_PROTOCOL, cases[i].cause);
        assert_refused(ppl_agent_observe(agent, 0, &nonsense, &why), PPL_E_ARGUMENT,
                       cases[i].cause);
        assert_true(ppl_agent_progress(agent)->steps == 1);
    }
}

TEST(a_table_from_an_older_header_lacks_the_later_callbacks)
{
    start(false);
    ppl_body_type older = line_type;
    older.size = offsetof(ppl_body_type, stop);
    ppl_body *old_body = NULL;
    assert_ok(ppl_body_new(&older, ppl_body_describe(body), &line, &old_body, &why));
    assert_ok(
        ppl_run(agent, old_body, &(ppl_run_options){sizeof(ppl_run_options), .steps = 3}, &why));
    ppl_body_free(old_body);
    assert_true(line.stops == 0 && line.destroyed == 0 && line.position == 3);
}

TEST(bad_descriptions_and_calls_out_of_turn_are_refused)
{
    start(false);
    ppl_body *other = NULL;
    ppl_agent *second = NULL;
    ppl_body_info info = {.size = sizeof info, .states = PPL_MAX_STATES + 1, .actions = 2};
    assert_refused(ppl_body_new(&line_type, &info, NULL, &other, &why), PPL_E_LIMIT, "limits");
    assert_int_equal(line.destroyed, 1);
    info.states = 6;
    assert_refused(ppl_body_new(&(ppl_body_type){0}, &info, NULL, &other, &why), PPL_E_ARGUMENT,
                   "size");
    assert_refused(ppl_agent_fits(agent, &info, &why), PPL_E_ARGUMENT, "5 states");
    assert_refused(ppl_agent_new(NULL, &info, NULL, (ppl_seed){0}, &second, &why), PPL_E_ARGUMENT,
                   "type");
    assert_refused(ppl_agent_new(&habit_type, &info, (ppl_setting[]){{"x", "1"}, {NULL, NULL}},
                                 (ppl_seed){0}, &second, &why),
                   PPL_E_ARGUMENT, "does not apply");
    assert_refused(ppl_agent_choose(agent, &(uint32_t){0}, &why), PPL_E_ARGUMENT, "begin");
    assert_refused(ppl_run(agent, body, &(ppl_run_options){.steps = 1}, &why), PPL_E_ARGUMENT,
                   "size");
}

TEST(what_a_body_or_agent_lacks_is_unsupported)
{
    start(false);
    ppl_observation seen;
    assert_refused(ppl_body_jump(body, 0, &seen, &why), PPL_E_UNSUPPORTED, "");
    assert_refused(ppl_body_outcomes(body, 0, 0, &(ppl_outcomes){0}, &why), PPL_E_UNSUPPORTED, "");
    assert_refused(ppl_body_scene(body, &(ppl_scene){0}, &why), PPL_E_UNSUPPORTED, "");
    assert_false(ppl_body_locate(body, &(ppl_place){0}) || ppl_body_can_transfer(body));
    assert_null(ppl_agent_trace_names(agent)[0]);
    assert_ptr_equal(ppl_agent_self(agent, &habit_type), &habit);
    assert_null(ppl_agent_self(agent, ppl_agent_type_at(0)));

    ppl_archive *archive = NULL;
    assert_ok(ppl_archive_new_writer(&archive, &why));
    assert_refused(ppl_agent_save(agent, archive, &why), PPL_E_UNSUPPORTED, "cannot be saved");
    ppl_archive_free(archive);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_count_from_each_call_and_the_body_is_stopped),
        cmocka_unit_test(a_truncation_closes_an_episode_but_is_not_taught_as_an_end),
        cmocka_unit_test(a_callback_sees_both_labels_and_can_end_the_run),
        cmocka_unit_test(after_a_failure_the_body_is_stopped_and_the_next_run_resets_it),
        cmocka_unit_test(nonsense_never_reaches_the_agent),
        cmocka_unit_test(a_table_from_an_older_header_lacks_the_later_callbacks),
        cmocka_unit_test(bad_descriptions_and_calls_out_of_turn_are_refused),
        cmocka_unit_test(what_a_body_or_agent_lacks_is_unsupported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
