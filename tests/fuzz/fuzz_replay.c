/* The CSV reader and the replay on any bytes, read in several ways. */
#include <ppl/explorer.h>
#include <ppl/replay.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void replay_runs(ppl_replay *replay, ppl_choices *choices)
{
    const ppl_setting settings[] = {{"memory", "auto"}, {NULL, NULL}};
    for (int runs = 0; runs < 4; runs++) {
        ppl_agent *agent = NULL;
        ppl_status status = ppl_agent_new(ppl_explorer_type(), ppl_replay_describe(replay),
                                          settings, (ppl_seed){1, 0}, &agent, NULL);
        if (status == PPL_OK)
            status = ppl_replay_note_choices(replay, choices, &"abcd"[runs], agent, 200, NULL);
        if (status == PPL_OK)
            status = ppl_replay_run(replay, agent, NULL, NULL);
        ppl_agent_free(agent);
        if (status != PPL_OK || ppl_replay_next_run(replay, NULL) != PPL_OK)
            return;
    }
}

static void read_names(ppl_replay *replay)
{
    ppl_body *names = NULL;
    if (ppl_replay_open_names(replay, &names, NULL) == PPL_OK) {
        ppl_body_state_name(names, 0);
        ppl_body_action_name(names, 0);
    }
    ppl_body_free(names);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const ppl_setting readings[][4] = {
        {{NULL, NULL}},
        {{"state", "1"}, {"action", "2"}},
        {{"state", "1,2"}, {"bins", "3"}, {"header", "no"}},
        {{"state", "1,2,3"}, {"action", "4"}},
        {{"state", "1,2"}, {"real", "2"}},
        {{"state", "s"}, {"episode", "e"}, {"states", "0"}},
        {{"state", "2"}, {"subject", "1"}, {"reward", "3"}},
        {{"state", "1,2"}, {"next", "3,4"}, {"end", "5"}},
        {{"state", "2"}, {"episode", "1"}, {"interleaved", "yes"}},
    };
    const int file = memfd_create("log", MFD_CLOEXEC);
    if (file < 0 || write(file, bytes, size) != (ssize_t)size)
        abort();
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    for (size_t i = 0; i < sizeof readings / sizeof *readings; i++) {
        ppl_replay *replay = NULL;
        ppl_error error;
        ppl_choices *choices = NULL;
        const ppl_choice_fit *fit = NULL;
        if (ppl_choices_new(NULL, &choices, NULL) != PPL_OK)
            abort();
        if (ppl_replay_open(path, readings[i], NULL, NULL, &replay, &error) == PPL_OK) {
            replay_runs(replay, choices);
            read_names(replay);
        }
        if (ppl_choices_fit(choices, &fit, NULL) == PPL_OK && fit->choices > 0 &&
            !(fit->choice_bits >= 0 && fit->choice_bits <= fit->habit_bits))
            abort();
        ppl_choices_free(choices);
        ppl_replay_free(replay);
    }
    close(file);
    return 0;
}
