/* ppl-learn: find a light, trial after trial, while the lit lamp changes. */
#include "common/host.h"
#include "common/study.h"
#include "common/types.h"
#include "learn/summary.h"
#include "learn/watch.h"

static const ppl_setting_info watch_options[] = {
    {"watch", .help = "show the map, the robot and its belief, live", .type = PPL_SETTING_FLAG},
    {0}};

int main(int argc, char **argv)
{
    load_plugins(argc, argv);
    const ppl_agent_type *const *const agents = offered_agents("context,dirichlet-q");
    const struct option_group groups[] = {{"Running", ppl_study_settings(true), .topic = "running",
                                           .summary = "runs, files, resuming and comparing"},
                                          {"Comparing", result_options, .topic = "running"},
                                          {"Watching", watch_options, .topic = "running"},
                                          {"Robots", host_options, .topic = "running"},
                                          {0}};
    static const char *const common[] = {"body",  "agent",  "trials", "lamp", "flip",
                                         "noise", "watch",  "runs",   "seed", "log",
                                         "save",  "report", "json",   NULL};
    const struct command command = {
        .usage = "ppl-learn [--body SPEC] [OPTION]...",
        .about = "Find a light, trial after trial, while the lit lamp changes.\n"
                 "With no options, run the two-corridor experiment.",
        .examples = "  ppl-learn --watch\n"
                    "  ppl-learn --agent context,dirichlet-q --noise 0.1 --runs 1000\n"
                    "  ppl-learn --body maze.txt --lamp 7,7 --lamp 15,0 --report maze.html\n"
                    "  ppl-learn --body ev3:usb --config robot.conf",
        .groups = with_agents(groups, agents),
        .opens_bodies = true,
        .common = common};
    const struct command_line line = parse_command_line(&command, argc, argv);

    ppl_study study = {.in_trials = true};
    if (given_flag(&line, "watch"))
        watch_study(&study);
    return conduct(&line, agents, study, summarise_trials);
}
