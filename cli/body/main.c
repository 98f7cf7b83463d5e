/* ppl-body: working with a body, without a learner. */
#include "body/commands.h"
#include "common/help.h"
#include "common/options.h"
#include "common/program.h"
#include "common/types.h"

#include <string.h>

static int list_command(int argc, char **argv)
{
    static const struct command command = {.usage = "ppl-body list",
                                           .about = "List the kinds of body."};
    parse_command_line(&command, argc, argv);
    list_bodies();
    return finish(PPL_OK, NULL);
}

static const struct subcommand {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} subcommands[] = {
    {"list", list_command, "list the kinds of body"},
    {"check", check_command, "describe a body, and test that it keeps the rules"},
    {"drive", drive_command, "drive a body from the keyboard"},
    {"serve", serve_command, "offer a body to another program, by the line protocol"},
    {"calibrate", calibrate_command, "write an EV3's config file"},
    {"emulate", emulate_command, "be an EV3 brick, in a simulated world"},
    {NULL, NULL, NULL}};

static void list_subcommands(void)
{
    for (const struct subcommand *sub = subcommands; sub->name; sub++)
        print_entry(sub->name, sub->summary);
}

int main(int argc, char **argv)
{
    load_plugins(argc, argv);
    const char *choices = "";
    for (const struct subcommand *sub = subcommands; sub->name; sub++) {
        if (argc > 1 && strcmp(argv[1], sub->name) == 0)
            return sub->run(argc - 1, argv + 1);
        if (argc == 3 && strcmp(argv[1], "--help") == 0 && strcmp(argv[2], sub->name) == 0)
            return sub->run(2, (char *[]){argv[2], argv[1], NULL});
        choices = lasting_text("%s %s", choices, sub->name);
    }

    static const struct option_group groups[] = {
        {"Commands, each with its own --help", .list = list_subcommands}, {0}};
    static const struct command command = {
        .usage = "ppl-body COMMAND [SPEC] [OPTION]...",
        .about = "Work with a robot, a simulation or another program, without a learner.",
        .examples = "  ppl-body drive corridors\n"
                    "  ppl-body check romads:/dev/ttyUSB0\n"
                    "  ppl-body serve maze:8x8 --listen 7700",
        .groups = groups,
        .opens_bodies = true};
    if (argc < 2)
        refuse("usage: %s; the commands are%s", command.usage, choices);
    if (argv[1][0] == '-')
        parse_command_line(&command, argc, argv);
    refuse("unknown command \"%s\"; the commands are%s", argv[1], choices);
}
