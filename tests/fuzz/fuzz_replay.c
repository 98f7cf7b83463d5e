/* The CSV reader and the replay on any bytes, read in each of five ways. */
#include <ppl/explorer.h>
#include <ppl/replay.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void replay_runs(ppl_replay *replay)
{
    const ppl_setting settings[] = {{"memory", "auto"}, {NULL, NULL}};
    for (int runs = 0; runs < 4; runs++) {
        ppl_agent *agent = NULL;
        ppl_status status = ppl_agent_new(ppl_explorer_type(), ppl_replay_describe(replay),
                                          settings, (ppl_seed){1, 0}, &agent, NULL);
        if (status == PPL_OK)
            status = ppl_replay_run(replay, agent, NULL, NULL);
        ppl_replay_summary summary;
        ppl_replay_summarise(replay, &summary);
        if (status == PPL_OK && summary.choices > ppl_agent_progress(agent)->steps)
            abort();
        ppl_agent_free(agent);
        if (status != PPL_OK || ppl_replay_next_run(replay, NULL) != PPL_OK)
            return;
    }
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
        if (ppl_replay_open(path, readings[i], NULL, NULL, &replay, &error) == PPL_OK)
            replay_runs(replay);
        ppl_replay_free(replay);
    }
    close(file);
    return 0;
}
