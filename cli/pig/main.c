/* ppl-pig: explore a body by predicted information gain, or learn from a recorded log. */
#include "common/help.h"
#include "common/host.h"
#include "common/study.h"
#include "common/types.h"
#include "pig/summary.h"

#include <ppl/model_type.h>
#include <ppl/replay.h>
#include <ppl/strategy.h>

static void list_strategies(void)
{
    const ppl_strategy_type *strategy = NULL;
    for (uint32_t i = 0; (strategy = ppl_registry_strategy_at(plugin_types(), i)); i++)
        print_entry(strategy->name, strategy->summary ? strategy->summary : "");
}

static void list_models(void)
{
    const ppl_model_type *model = NULL;
    for (uint32_t i = 0; (model = ppl_registry_model_at(plugin_types(), i)); i++)
        print_entry(model->name, model->summary ? model->summary : "");
}

static void list_priors(void)
{
    const ppl_prior_type *prior = NULL;
    for (uint32_t i = 0; (prior = ppl_registry_prior_at(plugin_types(), i)); i++)
        print_entry(prior->usage ? prior->usage : prior->name, prior->summary);
}

int main(int argc, char **argv)
{
    load_plugins(argc, argv);
    const ppl_agent_type *const *const agents = offered_agents("explorer");
    const struct option_group groups[] = {
        {"Running", ppl_study_settings(false), .topic = "running",
         .summary = "runs, files, resuming and comparing"},
        {"Comparing (lists of strategies, priors, models or memories are compared too)",
         result_options, .topic = "running"},
        {"Robots", host_options, .topic = "running"},
        {"Recorded logs, with --replay", ppl_replay_settings(), .topic = "replay",
         .summary = "the columns of a recorded log"},
        {"Strategies", .topic = "strategies", .summary = "the choices for --strategy",
         .list = list_strategies},
        {"Models", .topic = "models", .summary = "the choices for --model", .list = list_models},
        {"Priors", .topic = "priors", .summary = "the choices for --prior", .list = list_priors},
        {0}};
    static const char *const common[] = {"body",   "steps",  "strategy", "prior", "goal",
                                         "runs",   "seed",   "replay",   "log",   "save",
                                         "resume", "report", "json",     NULL};
    const struct command command = {
        .usage = "ppl-pig [--body SPEC] [OPTION]...",
        .about = "Learn what each action does in a world, choosing those that teach the most.\n"
                 "With no options, explore a 6x6 maze.",
        .examples = "  ppl-pig --body rooms.map --report rooms.html\n"
                    "  ppl-pig --strategy plan,vi,random --prior learned,crp:0.25 --runs 100\n"
                    "  ppl-pig --body maze:50x50 --save maze.ppl; ppl-pig --resume maze.ppl\n"
                    "  ppl-pig --replay mice.csv --state node --subject mouse",
        .groups = with_agents(groups, agents),
        .opens_bodies = true,
        .common = common};
    const struct command_line line = parse_command_line(&command, argc, argv);
    return conduct(&line, agents, (ppl_study){0},
                   given_value(&line, "replay") ? summarise_replay : summarise_exploring);
}
