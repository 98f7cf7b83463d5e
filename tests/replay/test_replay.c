#include "support/faults.h"
#include "support/testing.h"

#include <math.h>
#include <ppl/explorer.h>
#include <ppl/replay.h>
#include <stdio.h>
#include <string.h>

#define SETTINGS(...) ((const ppl_setting[]){__VA_ARGS__, {NULL, NULL}})
#define BY_NAME                                                                                    \
    {"state", "s"},                                                                                \
    {                                                                                              \
        "action", "a"                                                                              \
    }

/* A replay with its explorer, and the steps that it made, as "state>action>next ". */
struct trial {
    ppl_replay *replay;
    ppl_agent *agent;
    ppl_replay_summary summary;
    char steps[512];
};

static ppl_status note_step(void *user, const ppl_step *step, ppl_error *error)
{
    (void)error;
    struct trial *const trial = user;
    const size_t used = strlen(trial->steps);
    const size_t room = sizeof trial->steps - used;
    if (step->before->label)
        snprintf(trial->steps + used, room, "%s>%u>%s ", step->before->label, step->action,
                 step->after->label);
    else
        snprintf(trial->steps + used, room, "%u>%u>%u ", step->before->state, step->action,
                 step->after->state);
    return PPL_OK;
}

static ppl_status go_on(struct trial *trial, uint64_t steps)
{
    const ppl_run_options options = {
        .size = sizeof options, .steps = steps, .on_step = note_step, .user = trial};
    const ppl_status status = ppl_replay_run(trial->replay, trial->agent, &options, &why);
    ppl_replay_summarise(trial->replay, &trial->summary);
    return status;
}

static ppl_status start(struct trial *trial, const char *path, const ppl_setting *settings)
{
    *trial = (struct trial){0};
    const ppl_status status = ppl_replay_open(path, settings, NULL, NULL, &trial->replay, &why);
    return status != PPL_OK ? status
                            : ppl_agent_new(ppl_explorer_type(), ppl_replay_describe(trial->replay),
                                            NULL, (ppl_seed){1, 0}, &trial->agent, &why);
}

static ppl_status play(struct trial *trial, const char *text, const ppl_setting *settings)
{
    const ppl_status status = start(trial, scratch_file("log.csv", text), settings);
    return status == PPL_OK ? go_on(trial, 0) : status;
}

static void end(struct trial *trial)
{
    ppl_replay_free(trial->replay);
    ppl_agent_free(trial->agent);
}

static void assert_steps(const char *text, const ppl_setting *settings, const char *steps)
{
    struct trial trial;
    assert_ok(play(&trial, text, settings));
    assert_string_equal(trial.steps, steps);
    end(&trial);
}

/* Some notice has these words; with NULL, there is no notice. */
static void assert_told(const char *text, const ppl_setting *settings, const char *words)
{
    struct trial trial;
    assert_ok(play(&trial, text, settings));
    const char *notice = ppl_replay_notice(trial.replay, 0);
    for (uint32_t i = 1; words && notice && !strstr(notice, words); i++)
        notice = ppl_replay_notice(trial.replay, i);
    if (!notice != !words)
        fail_msg("expected \"%s\", and was told \"%s\"", words ? words : "", notice ? notice : "");
    end(&trial);
}

static void assert_bad(const char *text, const ppl_setting *settings, ppl_status status,
                       const char *words)
{
    struct trial trial;
    assert_refused(play(&trial, text, settings), status, words);
    end(&trial);
}

TEST(the_next_row_of_the_same_episode_holds_the_outcome)
{
    const ppl_setting *const settings = SETTINGS(BY_NAME, {"episode", "e"});
    assert_steps("e,s,a\n1,x,up\n1,y,down\n1,x,up\n2,z,up\n,x,\n", settings, "x>0>y y>1>x z>0>x ");
    assert_steps("e,s,a\n1,x,0\n1.0,y,0\n2,z,0\n1,x,0\n1,z,0\n", settings, "x>0>y x>0>z ");
    assert_steps("p,e,s,a\n1,1,x,0\n1,1,y,0\n2,1,z,0\n,,x,0\n",
                 SETTINGS(BY_NAME, {"episode", "p,e"}), "x>0>y z>0>x ");
}

TEST(interleaved_episodes_take_a_setting_which_the_message_names)
{
    const ppl_setting *const plain = SETTINGS(BY_NAME, {"episode", "e"});
    const ppl_setting *const woven = SETTINGS(BY_NAME, {"episode", "e"}, {"interleaved", "yes"});
    const char *const log = "e,s,a\nA,p,0\nB,x,1\nA,q,1\nB,y,0\nB,z,0\nA,r,0\n";
    assert_steps(log, woven, "p>0>q x>1>y y>0>z q>1>r ");
    assert_steps(log, plain, "y>0>z ");
    assert_told(log, plain, "--interleaved");
    assert_bad("e,s,a\nA,p,0\nB,x,1\nA,p,1\nB,x,0\n", plain, PPL_E_FORMAT, "--interleaved");
    assert_bad("e,s,a\n0,p,0\n1,x,1\n0,p,1\n1,x,0\n", plain, PPL_E_FORMAT, "--interleaved");
    assert_told("e,s,a\n1,p,0\n1,p,0\n2,p,0\n2,p,0\n1,p,0\n1,p,0\n2,p,0\n2,p,0\n", plain, NULL);

    /* A damaged row may have been any episode's. Without actions the file is read once more. */
    assert_steps("e,s,a\nA,p,0\nB,x,0\nB\nA,q,0\nB,y,0\nA,r,0\n", woven, "q>0>r ");
    assert_steps(log, SETTINGS({"state", "s"}, {"episode", "e"}, {"interleaved", "yes"}),
                 "p>0>q x>0>y y>0>z q>0>r ");
}

TEST(a_flag_ends_an_episode)
{
    const char *const log = "s,a,e,cut\nx,0,0,\ny,0,1.0,\nz,0,0,\nx,0,0,TRUE\ny,0,0,\nz,0,1,\n";
    assert_steps(log, SETTINGS(BY_NAME, {"end", "e,cut"}), "x>0>y z>0>x y>0>z ");
    assert_bad(log, SETTINGS(BY_NAME, {"episode", "e"}), PPL_E_FORMAT, "give it as --end");
    assert_bad(log, SETTINGS(BY_NAME, {"end", "s"}), PPL_E_FORMAT, "line 2: \"x\" is no flag");
    assert_bad("s,a,first\nx,0,true\ny,0,false\nx,0,true\n",
               SETTINGS(BY_NAME, {"episode", "first"}), PPL_E_FORMAT, "last row");
    assert_steps("s,a,e\nx,0,no\ny,0,no\nz,0,yes\nx,0,yes\n", SETTINGS(BY_NAME, {"episode", "e"}),
                 "x>0>y z>0>x ");
}

TEST(what_is_not_of_the_table_is_never_a_state_or_an_action)
{
    static const char *const strays[] = {"Motor warm", "ERR,7",   "2,ERR",
                                         "#DIV/0!,1",  "Total,9", "1"};
    const ppl_setting *const settings = SETTINGS(BY_NAME);
    char text[128];
    for (size_t i = 0; i < sizeof strays / sizeof *strays; i++) {
        snprintf(text, sizeof text, "s,a\n0,0\n1,1\n%s\n0,1\n1,0\n", strays[i]);
        assert_steps(text, settings, "0>0>1 0>1>1 ");
        assert_told(text, settings, "1 row is skipped: line 4");
    }
    static const char *const footers[] = {"Motor warm\n", "Total:,\n", "12,up\n", "Motor warm,\n",
                                          "#REF!,up\n",   "x,u",       "\"x\""};
    for (size_t i = 0; i < sizeof footers / sizeof *footers; i++) {
        snprintf(text, sizeof text, "s,a\nx,up\ny,up\nx,up\n%s", footers[i]);
        assert_steps(text, settings, "x>0>y y>0>x ");
        assert_told(text, settings, "1 row is skipped: line 5");
    }
    assert_steps("s,a\nERR,1\n0,0\n1,0\n0,0\n", settings, "0>0>1 1>0>0 ");
    assert_steps("s,a\nx,up\ny,down", settings, "x>0>y ");
    assert_steps("n,s,a\n1,0,0\n2,1,0\n3,1,0\nSum,2,0\nMean,0.7,0\n", settings, "0>0>1 1>0>1 ");
    assert_steps("s,a,t\nthe end,up,1\nx,,2\nx,up,3\nthe end,,\n", settings,
                 "the end>0>x x>0>the end ");
    assert_steps("s,a\nmean,0\nkind,0\nmean,0\n", settings, "mean>0>kind kind>0>mean ");

    const char *const mixed = "s,a\n0,0\ngoal,0\n0,0\nGoal,None\n";
    assert_bad(mixed, settings, PPL_E_FORMAT, "--exact-labels");
    assert_steps(mixed, SETTINGS(BY_NAME, {"exact-labels", "yes"}), "0>0>goal goal>0>0 0>0>Goal ");
}

TEST(a_word_that_stands_alone_is_told)
{
    char text[256] = "s,a\nx,up.\n";
    for (size_t row = 0; row < 20; row++)
        memcpy(text + 10 + 5 * row, "x,up\n", sizeof "x,up\n");
    assert_told(text, SETTINGS(BY_NAME), "\"up.\" in column \"a\" is taken for a label");
    assert_told("s,a\nx,-\n", SETTINGS(BY_NAME), "may stand for a missing value");
}

/* Rows of a time, a measurement, a stamp and three columns of six values. */
static const char *wandering(void)
{
    static char text[16384];
    size_t used = (size_t)sprintf(text, "ms,volts,stamp,x,y,z\n");
    for (int row = 0; row < 216; row++)
        used += (size_t)sprintf(text + used, "%d,0.%d1,10:%02d:00 on,%d,%d,%d\n", 50 * row,
                                row * 37 % 211, row / 4, row % 6, row / 6 % 6, row * 7 / 36 % 6);
    return text;
}

TEST(states_that_hardly_repeat_are_told_with_the_cause)
{
    assert_told(wandering(), SETTINGS({"state", "x,y"}), NULL);
    assert_told(wandering(), SETTINGS({"state", "volts"}, {"bins", "4"}), NULL);
    assert_told(wandering(), SETTINGS({"state", "x,volts"}), "read as sensors");
    assert_told(wandering(), SETTINGS({"state", "x,volts"}, {"states", "0"}),
                "\"volts\" has 211 values; if they");
    assert_told(wandering(), SETTINGS({"state", "x,ms"}), "\"ms\" only rises");
    assert_told(wandering(), SETTINGS({"state", "ms"}, {"bins", "4"}), "\"ms\" only rises");
    assert_told(wandering(), SETTINGS({"state", "x,y,z"}), "between them");
    assert_bad(wandering(), SETTINGS({"state", "stamp"}), PPL_E_FORMAT, "holds time stamps");
}

TEST(a_setting_without_effect_is_refused)
{
    const struct {
        const ppl_setting *settings;
        const char *cause;
    } cases[] = {
        {SETTINGS(BY_NAME, {"bins", "2"}), "no column of numbers"},
        {SETTINGS(BY_NAME, {"cut", "s"}), "--cut needs --bins"},
        {SETTINGS(BY_NAME, {"cut", "e"}, {"bins", "2"}), "not in the state"},
        {SETTINGS(BY_NAME, {"interleaved", "yes"}), "needs --episode"},
        {SETTINGS(BY_NAME, {"interleaved", "yes"}, {"episode", "e"}, {"next", "n"}), "no effect"},
        {SETTINGS(BY_NAME, {"next", "s"}), "the state itself"},
        {SETTINGS(BY_NAME, {"next", "n,e"}), "a column for each"},
        {SETTINGS(BY_NAME, {"episode", "e"}, {"end", "4"}), "given twice"},
        {SETTINGS({"state", "s,1"}), "given twice"},
        {SETTINGS({"state", "s"}, {"actions", "1"}), "needs --action"},
        {SETTINGS({"state", "s,a"}, {"states", "9"}), "a single column"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_bad("s,a,n,e\nx,0,y,0\ny,1,x,0\n", cases[i].settings, PPL_E_ARGUMENT,
                   cases[i].cause);
}

TEST(no_step_is_made_up_across_a_gap)
{
    struct trial trial;
    assert_ok(play(&trial, "s,a\nx,0\n,0\ny,0\nz,\nx,0\ny,0\n", SETTINGS(BY_NAME)));
    assert_string_equal(trial.steps, "y>0>z x>0>y ");
    assert_int_equal(trial.summary.skipped, 2);
    end(&trial);
}

TEST(the_marks_of_r_and_pandas_are_missing_values)
{
    struct trial trial;
    assert_ok(play(&trial, "s,a\n0,0\n1,NA\nNaN,1\n1,1\n0,#N/A\n", SETTINGS(BY_NAME)));
    assert_string_equal(trial.steps, "0>0>1 1>1>0 ");
    assert_int_equal(trial.summary.skipped, 3);
    assert_int_equal(ppl_replay_describe(trial.replay)->states, 2);
    assert_int_equal(ppl_replay_describe(trial.replay)->actions, 2);
    end(&trial);
    assert_steps("s,a\nnone,up\n'NA,up\n<NA>,up\n", SETTINGS(BY_NAME), "none>0>NA ");
    assert_steps("run,step,state,action,next\n0,1,NA,0,na\n0,2,'1.0,0,1\n", NULL,
                 "NA>0>na 1.0>0>1 ");
    assert_steps("run,step,state,action,next\n0,1,L,0,\"\"\n0,2,,0,l\n0,3,\"\",0,l\n", NULL,
                 "L>0> >0>l ");
}

TEST(a_spreadsheet_error_in_the_first_row_is_no_comment)
{
    assert_bad("#DIV/0!,1\n0.5,0\n1.5,1\n2.5,0\n", SETTINGS({"state", "1"}, {"bins", "2"}),
               PPL_E_FORMAT, "line 1");
}

TEST(a_log_of_our_own_may_be_reordered_or_repeat_its_step_numbers)
{
    assert_steps("next,action,state,step,run\n1,0,0,1,0\n0,1,2,2,0\n", NULL, "0>0>1 2>1>0 ");
    assert_steps("run,step,state,action,next,predicted_bits\n"
                 "0,1,0,0,1,1\n0,2,1,0,2,1\n0,2,0,0,2,1\n0,1,2,0,2,1\n",
                 NULL, "0>0>1 1>0>2 0>0>2 ");
}

TEST(another_programs_log_may_count_steps_in_each_episode)
{
    assert_steps("run,episode,step,state,action,next\n0,1,0,0,0,1\n0,1,1,1,0,2\n0,2,0,0,0,2\n",
                 NULL, "0>0>1 1>0>2 0>0>2 ");
}

TEST(numbers_keep_their_meaning_unless_they_are_names)
{
    struct trial trial;
    assert_ok(play(&trial, "s,a\n2,1\n0,0\n1,1\n", SETTINGS(BY_NAME)));
    assert_string_equal(trial.steps, "2>1>0 0>0>1 ");
    assert_int_equal(ppl_replay_describe(trial.replay)->states, 3);
    assert_null(ppl_replay_action_name(trial.replay, 0));
    end(&trial);

    assert_ok(play(&trial, "s,a\n1001,7\n2002,3\n", SETTINGS(BY_NAME)));
    assert_int_equal(ppl_replay_describe(trial.replay)->states, 0);
    assert_int_equal(ppl_replay_describe(trial.replay)->actions, 2);
    assert_string_equal(ppl_replay_action_name(trial.replay, 1), "3");
    end(&trial);

    assert_steps("s,a\n-,m\n1.0,1.0\n0.0,0.0\n", SETTINGS(BY_NAME), "1>1>0 ");
    assert_steps("s,a\n01,0\n1,0\n'=1+1,0\n", SETTINGS(BY_NAME), "01>0>01 01>0>=1+1 ");
    assert_steps("s,a\n1.000000000000000056e-01,0\n-0.0,0\n.10,0\n", SETTINGS(BY_NAME),
                 "0.1>0>0 0>0>0.1 ");
    assert_steps("s,a\n\"1,10\",0\n\"1,1\",0\n\"1,-1\",0\n", SETTINGS(BY_NAME),
                 "1,10>0>1,1 1,1>0>1,-1 ");
    assert_steps("s,a\n12345678901234567,0\n12345678901234568,0\n", SETTINGS(BY_NAME),
                 "12345678901234567>0>12345678901234568 ");
    assert_steps("s,a\n2,2\n1,1\n2,1\n", SETTINGS(BY_NAME), "1>1>0 0>0>1 ");
    assert_steps("s,a\n2,1\n1,1\n", SETTINGS(BY_NAME, {"states", "3"}, {"actions", "2"}), "2>1>1 ");
    assert_steps("s,t\na|b,c\na,b|c\n", SETTINGS({"state", "s, t"}), "a\\|b|c>0>a|b\\|c ");
}

TEST(bins_hold_equally_many_rows)
{
    const ppl_setting *const two = SETTINGS({"state", "s,room"}, {"bins", "2"}, {"cut", "s"});
    assert_steps("s,room\n0.1,7\n0.2,8\n900.5,9\n0.3,7\nNA,7\n", two,
                 "0|7>0>0|8 0|8>0>1|9 1|9>0>1|7 ");
    const ppl_setting *const three = SETTINGS({"state", "s"}, {"bins", "3"});
    assert_steps("s\n9\n9\n1\n9\n9\n9\n", three, "1>0>1 1>0>0 0>0>1 1>0>1 1>0>1 ");
    assert_bad("s,room\n0.1,7\nfar,7\n0.3,7\n", two, PPL_E_FORMAT, "line 3 has a cell");
    assert_steps("s\n9\n9\n1\n9\n5\n9\n9\n", three, "2>0>2 2>0>0 0>0>2 2>0>1 1>0>2 2>0>2 ");
    assert_steps("s,t,n,u\n1,x,8,y\n8,y,2,x\n",
                 SETTINGS({"state", "s,t"}, {"next", "n,u"}, {"bins", "2"}),
                 "0|x>0>1|y 1|y>0>0|x ");
}

TEST(the_cuts_of_a_long_file_are_not_those_of_its_start)
{
    FILE *const file = fopen(scratch_path("ramp.csv"), "w");
    for (int row = 0; row < 200000; row++)
        fprintf(file, "%d.5,0\n", row);
    fclose(file);
    struct trial trial;
    assert_ok(start(&trial, scratch_path("ramp.csv"),
                    SETTINGS({"state", "1"}, {"action", "2"}, {"bins", "2"})));
    assert_ok(ppl_replay_run(trial.replay, trial.agent, NULL, &why));
    uint32_t low = 0;
    assert_ok(ppl_model_count(ppl_explorer_model(trial.agent), 0, 0, 0, &low, &why));
    assert_close(low, 100000, 0.02);
    end(&trial);
}

TEST(a_log_of_our_own_is_split_into_its_runs)
{
    struct trial trial;
    const char *const log = "run,step,state,action,next,episode\n"
                            "4,1,0,2,1,1\n4,2,1,0,5,1\n4,3,5,0,1,2\n5,1,1,0,0,1\n6,1,0,0,0,1\n";
    assert_ok(play(&trial, log, NULL));
    assert_string_equal(trial.steps, "0>2>1 1>0>5 5>0>1 ");
    assert_int_equal(ppl_agent_progress(trial.agent)->episodes, 2);
    assert_true(trial.summary.runs == 3 && trial.summary.run == 4);
    assert_ok(ppl_replay_next_run(trial.replay, &why));
    assert_ok(ppl_replay_next_run(trial.replay, &why));
    assert_ok(go_on(&trial, 0));
    assert_string_equal(trial.steps, "0>2>1 1>0>5 5>0>1 0>0>0 ");
    assert_int_equal(trial.summary.run, 6);
    assert_refused(ppl_replay_next_run(trial.replay, &why), PPL_E_ARGUMENT, "no run is left");
    end(&trial);
    assert_steps(log, SETTINGS({"episode", "run"}), "0>2>1 1>0>5 5>0>1 1>0>0 0>0>0 ");
}

/* Teaches the learner of an earlier trial another file. Its steps are left in the trial. */
static ppl_status resume(struct trial *trial, const ppl_setting *notes, const char *text,
                         const ppl_setting *settings)
{
    ppl_replay *replay = NULL;
    const ppl_status status =
        ppl_replay_open(scratch_file("more.csv", text), settings, ppl_agent_body_info(trial->agent),
                        notes ? notes : ppl_replay_notes(trial->replay), &replay, &why);
    if (status != PPL_OK)
        return status;
    ppl_replay_free(trial->replay);
    *trial = (struct trial){.replay = replay, .agent = trial->agent};
    return go_on(trial, 0);
}

TEST(a_second_file_is_read_as_the_first_was)
{
    struct trial trial;
    assert_ok(play(&trial, "e,s,t,a\n1,0.5,Hall,up\n1,1.5,Den,down\n",
                   SETTINGS({"state", "s,t"}, {"action", "a"}, {"episode", "e"}, {"bins", "2"})));
    const char *const more = "a,t,s,e\nDown,den,7.5,1\nup,hall,1.25,1\nup,hall,1,2\n";
    for (int again = 0; again < 2; again++) {
        assert_ok(resume(&trial, NULL, more, again ? SETTINGS({"state", "3,2"}) : NULL));
        assert_string_equal(trial.steps, "1|Den>1>0|Hall ");
    }
    const struct {
        const ppl_setting *settings;
        const char *cause;
    } changes[] = {
        {SETTINGS({"state", "t,s"}), "taught column s where column 2 (t)"},
        {SETTINGS({"state", "s"}), "have 2 columns"},
        {SETTINGS({"action", "e"}), "what its actions mean"},
        {SETTINGS({"action", ""}), "holds the 2 actions"},
        {SETTINGS({"bins", "3"}), "cannot change"},
        {SETTINGS({"cut", "s"}), "cannot change"},
        {SETTINGS({"exact-labels", "yes"}), "cannot change"},
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        assert_refused(resume(&trial, NULL, more, changes[i].settings), PPL_E_ARGUMENT,
                       changes[i].cause);
    assert_refused(resume(&trial, NULL, "a,s,t,e\nup,1,den,1\n", NULL), PPL_E_ARGUMENT, "column s");
    assert_refused(resume(&trial, NULL, "a,t,s,e\nup,den,1,1\njump,den,1,1\n", NULL), PPL_E_FORMAT,
                   "line 3: the learner has no action \"jump\"");
    end(&trial);

    assert_ok(play(&trial, "1 1 5\n2 2 5\n3 1 5\n", SETTINGS({"state", "1"}, {"action", "2"})));
    assert_ok(resume(&trial, NULL, "3 2\n2 2\n", NULL));
    assert_string_equal(trial.steps, "2>1>1 ");
    assert_refused(resume(&trial, NULL, "3 2\n0 2\n", NULL), PPL_E_FORMAT, "from 1 to 3");
    assert_refused(resume(&trial, NULL, "2 1\n", SETTINGS({"state", "2"}, {"action", "1"})),
                   PPL_E_ARGUMENT, "taught column 1");
    end(&trial);
}

TEST(the_first_notes_had_no_settings_and_kept_each_spelling)
{
    const ppl_setting *const notes =
        SETTINGS({"replay-action", "1.0e+00"}, {"replay-action", "None"}, {"replay-column", "cut"},
                 {"replay-cut", "1.5"}, {"replay-column", "kept"});
    const ppl_setting *const settings = SETTINGS({"state", "s,t"}, {"action", "a"}, {"bins", "2"});
    const char *const more = "s,t,a\n1,2.0,None\n2,Den,1.0e+00\n2,den,None\n";
    struct trial trial;
    assert_ok(play(&trial, "s,a\nx,0\ny,1\n", SETTINGS(BY_NAME)));
    assert_refused(resume(&trial, SETTINGS({"trials", "1"}), more, settings), PPL_E_ARGUMENT,
                   "not cut so");
    for (int again = 0; again < 2; again++) {
        assert_ok(resume(&trial, again ? NULL : notes, more, again ? NULL : settings));
        assert_string_equal(trial.steps, "0|2.0>1>1|Den 1|Den>0>1|den ");
    }
    end(&trial);
}

TEST(mistakes_are_refused_with_the_cause)
{
    assert_bad("s,a\n", SETTINGS(BY_NAME), PPL_E_FORMAT, "no rows");
    assert_bad("s,a\n1,\n2,\n", SETTINGS(BY_NAME), PPL_E_FORMAT, "action column is empty");
    assert_bad("state,a\n1,1\n", NULL, PPL_E_ARGUMENT, "which columns hold the state");
    assert_bad("s,a\n1,1\n", SETTINGS({"state", "s,"}), PPL_E_ARGUMENT, "none empty");
    assert_bad("s,a\n1,1\n", SETTINGS({"state", "q"}), PPL_E_ARGUMENT, "one of s, a");
    assert_bad("s,a\n1,1\n5,0\n", SETTINGS(BY_NAME, {"states", "5"}), PPL_E_FORMAT, "from 0 to 4");
    assert_bad("s,a,t\n1,1,1\n1,5,0,7\n", SETTINGS(BY_NAME), PPL_E_FORMAT, "line 3 has 4 fields");

    static char text[16384] = "s,a\n";
    memset(text + 4, 'x', 256);
    text[260] = ',';
    assert_bad(text, SETTINGS({"state", "s"}), PPL_E_LIMIT, "line 2: the state is over 255");
    for (int row = 0, used = 4; row <= PPL_MAX_ACTIONS; row++)
        used += snprintf(text + used, sizeof text - used, "0,a%d\n", row);
    assert_bad(text, SETTINGS(BY_NAME), PPL_E_LIMIT, "line 1026: more than 1024");
}

static ppl_status attempt_replay(void *settings)
{
    struct trial trial;
    const char *const path = scratch_path("faults.csv");
    ppl_status status = start(&trial, path, *(const ppl_setting **)settings);
    if (status == PPL_OK) {
        status = go_on(&trial, 1);
        status = status == PPL_OK ? go_on(&trial, 0) : status;
        stop_faults();
        assert_ok(go_on(&trial, 0));
        assert_string_equal(trial.steps, "0>0>1 1>0>0 0>0>1 ");
    }
    end(&trial);
    return status;
}

TEST(no_step_is_lost_to_a_fault)
{
    scratch_file("faults.csv", "s,a\n0.5,go\n2.5,go\n1.5,go\n3.5,go\n");
    const ppl_setting *settings[] = {
        SETTINGS(BY_NAME, {"bins", "2"}),
        SETTINGS({"state", "s"}, {"bins", "2"}, {"episode", "a"}, {"interleaved", "yes"})};
    for (size_t i = 0; i < 2; i++) {
        sweep_faults(FAULT_ALLOCATION, attempt_replay, settings + i);
        sweep_faults(FAULT_READ, attempt_replay, settings + i);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_next_row_of_the_same_episode_holds_the_outcome),
        cmocka_unit_test(interleaved_episodes_take_a_setting_which_the_message_names),
        cmocka_unit_test(a_flag_ends_an_episode),
        cmocka_unit_test(what_is_not_of_the_table_is_never_a_state_or_an_action),
        cmocka_unit_test(a_word_that_stands_alone_is_told),
        cmocka_unit_test(states_that_hardly_repeat_are_told_with_the_cause),
        cmocka_unit_test(a_setting_without_effect_is_refused),
        cmocka_unit_test(no_step_is_made_up_across_a_gap),
        cmocka_unit_test(the_marks_of_r_and_pandas_are_missing_values),
        cmocka_unit_test(a_spreadsheet_error_in_the_first_row_is_no_comment),
        cmocka_unit_test(a_log_of_our_own_may_be_reordered_or_repeat_its_step_numbers),
        cmocka_unit_test(another_programs_log_may_count_steps_in_each_episode),
        cmocka_unit_test(numbers_keep_their_meaning_unless_they_are_names),
        cmocka_unit_test(bins_hold_equally_many_rows),
        cmocka_unit_test(the_cuts_of_a_long_file_are_not_those_of_its_start),
        cmocka_unit_test(a_log_of_our_own_is_split_into_its_runs),
        cmocka_unit_test(a_second_file_is_read_as_the_first_was),
        cmocka_unit_test(the_first_notes_had_no_settings_and_kept_each_spelling),
        cmocka_unit_test(mistakes_are_refused_with_the_cause),
        cmocka_unit_test(no_step_is_lost_to_a_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
