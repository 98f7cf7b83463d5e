/* ppl-pig: explore a body by predicted information gain, or learn from a recorded log. */
#include "common/help.h"
#include "common/host.h"
#include "pig/horizon.h"
#include "pig/replay.h"

#include <ppl/replay.h>
#include <string.h>

#define ROW(...) OPTION(struct pig_config, __VA_ARGS__)
static const ppl_setting_info pig_options[] = {
    ROW(steps, "steps", "N", NULL, U64, 0, 1e15,
        "actions to take (20 for each state and at least 3200; 1400 on a robot)"),
    ROW(export, "export", "FILE.mdp", NULL, TEXT, 0, 0, "write the model as a Cassandra MDP"),
    ROW(curve, "curve", NULL, NULL, FLAG, 0, 0, "give the learning curve, as a comparison does"),
    ROW(horizon, "horizon", "N", NULL, U32, 1, PPL_MAX_PREDICTION_LENGTH,
        "score predictions 1 to N actions ahead, from the first half on the second"),
    ROW(replay, "replay", "FILE.csv", NULL, TEXT, 0, 0,
        "learn from a recorded log, not a body; - is standard input"),
    {0}};

static void list_choices(void)
{
    puts("\nStrategies:");
    for (uint32_t i = 0; ppl_strategy_at(i); i++)
        print_entry(ppl_strategy_at(i)->name, ppl_strategy_at(i)->summary);
    puts("\nPriors:");
    for (uint32_t i = 0; ppl_prior_at(i); i++)
        print_entry(ppl_prior_at(i)->usage, ppl_prior_at(i)->summary);
}

/* The settings that take a list, each item of which makes a variant. */
static const char *const compared[] = {"strategy", "prior", "memory"};
enum { COMPARED = sizeof compared / sizeof compared[0], MOST_VARIANTS = 1000 };

static size_t variant_count(const struct command_line *line)
{
    size_t count = 1;
    for (size_t i = 0; i < COMPARED; i++)
        if ((count *= list_length(given_value(line, compared[i]))) > MOST_VARIANTS)
            refuse("at most %d combinations can be compared at once", MOST_VARIANTS);
    return count;
}

static struct variant make_variant(const struct command_line *line, size_t index)
{
    struct variant variant = {.type = ppl_explorer_type(),
                              .settings = given_for(line, ppl_explorer_type()->settings)};
    for (size_t i = 0; i < COMPARED; i++) {
        const char *const list = given_value(line, compared[i]);
        const size_t count = list_length(list);
        if (count == 1)
            continue;
        const char *const item = list_item(list, index % count);
        const char *const word = strcmp(compared[i], "memory") == 0 ? "memory:" : "";
        variant.settings = with_setting(variant.settings, compared[i], item);
        variant.name = variant.name ? lasting_text("%s %s%s", variant.name, word, item)
                                    : lasting_text("%s%s", word, item);
        index /= count;
    }
    return variant;
}

int main(int argc, char **argv)
{
    const struct option_group groups[] = {
        {"Running", study_options},
        {"Exploring", pig_options},
        {"The explorer (list several strategies, priors or memories to compare them)",
         ppl_explorer_type()->settings},
        {"Recorded logs, with --replay", ppl_replay_settings()},
        {"Robots", host_options},
        {0}};
    const struct command command = {
        .usage = "ppl-pig [OPTION]...",
        .about =
            "Learn what each action does in a world, choosing the actions that teach the most.\n"
            "With no options, explore a 6x6 maze.",
        .examples = "  ppl-pig --body rooms.map --report rooms.html\n"
                    "  ppl-pig --strategy plan,vi,random --prior learned,crp:0.25 --runs 100\n"
                    "  ppl-pig --body maze:50x50 --save maze.ppl; ppl-pig --resume maze.ppl\n"
                    "  ppl-pig --replay mouse.csv --state node --episode bout",
        .groups = groups,
        .opens_bodies = true,
        .more_help = list_choices};
    const struct command_line line = parse_command_line(&command, argc, argv);

    struct pig_config config = {.has_steps = given_value(&line, "steps") != NULL};
    read_options(&line, pig_options, &config);
    check_replay_options(&line);
    struct study study;
    study_read(&study, &line, "maze", variant_count(&line));
    for (size_t i = 0; i < study.variant_count; i++)
        study.variants[i] = make_variant(&line, i);
    config.curve |= study.variant_count > 1;
    study.run_job = explore;
    study.own = &config;
    study.takes_no_step = config.has_steps && config.steps == 0;

    ppl_error error = {""};
    const ppl_status status =
        config.replay ? replay_study(&study, &error) : study_run(&study, &error);
    if (status == PPL_OK && !study_print_json(&study)) {
        (config.replay ? summarise_replay : summarise)(&study);
        print_horizon(&study);
    }
    return study_finish(&study, status, &error);
}
