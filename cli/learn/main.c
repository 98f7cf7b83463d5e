/* ppl-learn: find a light, trial after trial, while the lit lamp changes. */
#include "common/host.h"
#include "common/study.h"
#include "common/types.h"
#include "learn/summary.h"
#include "learn/watch.h"

static const ppl_setting_info watch_options[] = {{"watch", NULL, NULL,
                                                  "show the map, the robot and its belief, live", 0,
                                                  PPL_SETTING_FLAG, 0, 0},
                                                 {0}};

static ppl_status watch_run(void *user, const ppl_agent *agent, ppl_body *body, ppl_error *error)
{
    watch **const view = user;
    watch_close(*view);
    *view = NULL;
    return watch_open(agent, body, view, error);
}

static ppl_status show_step(void *user, const ppl_step *step, ppl_error *error)
{
    return watch_step(*(watch **)user, step, error);
}

int main(int argc, char **argv)
{
    load_plugins(argc, argv);
    const ppl_agent_type *const *const agents = offered_agents("context,dirichlet-q");
    const struct option_group groups[] = {{"Running", ppl_study_settings(true)},
                                          {"Comparing", result_options},
                                          {"Watching", watch_options},
                                          {"Robots", host_options},
                                          {0}};
    const struct command command = {
        .usage = "ppl-learn [OPTION]...",
        .about = "Find a light, trial after trial, while the lit lamp changes.\n"
                 "With no options, run the two-corridor experiment.",
        .examples = "  ppl-learn --watch\n"
                    "  ppl-learn --agent context,dirichlet-q --noise 0.1 --runs 1000\n"
                    "  ppl-learn --body maze.txt --lamp 7,7 --lamp 15,0 --report maze.html\n"
                    "  ppl-learn --body ev3:usb --config robot.conf",
        .groups = with_agents(groups, agents),
        .opens_bodies = true};
    const struct command_line line = parse_command_line(&command, argc, argv);

    watch *view = NULL;
    const bool is_watched = given_flag(&line, "watch");
    const ppl_study study = {.in_trials = true,
                             .user = &view,
                             .on_run = is_watched ? watch_run : NULL,
                             .on_step = is_watched ? show_step : NULL};
    const int status = conduct(&line, agents, study, summarise_trials);
    watch_close(view);
    return status;
}
