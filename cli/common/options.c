#include "common/options.h"

#include "common/help.h"
#include "common/program.h"
#include "common/types.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 256 };

struct known_options {
    struct option rows[MOST_OPTIONS + 1];
    bool may_repeat[MOST_OPTIONS];
    size_t count;
};

static const struct option *find_known(const struct known_options *known, const char *name,
                                       size_t length)
{
    for (const struct option *row = known->rows; row->name; row++)
        if (strncmp(row->name, name, length) == 0 && row->name[length] == '\0')
            return row;
    return NULL;
}

static void add_table(struct known_options *known, const ppl_setting_info *table)
{
    for (; table && table->name && known->count < MOST_OPTIONS; table++) {
        const int value = table->type == PPL_SETTING_FLAG ? optional_argument : required_argument;
        if (find_known(known, table->name, strlen(table->name)))
            continue;
        known->may_repeat[known->count] = table->placeholder && strstr(table->placeholder, " ...");
        known->rows[known->count++] = (struct option){.name = table->name, .has_arg = value};
    }
}

static void gather(struct known_options *known, const struct command *command)
{
    *known = (struct known_options){
        {{.name = "help", .has_arg = optional_argument}, {.name = "version"}}, .count = 2};
    add_table(known, plugin_options);
    for (const struct option_group *group = command->groups; group && group->title; group++)
        add_table(known, group->table);
    for (const ppl_body_kind *const *kind = every_kind(); command->opens_bodies && *kind; kind++)
        add_table(known, (*kind)->settings);
}

static _Noreturn void refuse_option(const struct known_options *known, const char *typed)
{
    enum { LETTERS_ALIKE = 3 };
    const char *choices = "";
    const char *alike = "";
    for (const struct option *row = known->rows; row->name; row++) {
        choices = lasting_text("%s --%s", choices, row->name);
        if (strncmp(row->name, typed + strspn(typed, "-"), LETTERS_ALIKE) == 0)
            alike = lasting_text("%s --%s", alike, row->name);
    }
    if (alike[0])
        refuse("unknown option %s; the nearest are%s, and --help all lists the rest", typed, alike);
    refuse("unknown option %s; the options are%s", typed, choices);
}

/* Acts on the option that getopt_long found in the first of words. */
static ppl_setting take_option(const struct command *command, const struct known_options *known,
                               const ppl_setting *earlier, char *const *words, int outcome)
{
    const char *const typed = words[0];
    /* Only whole names: a later option would break a script that relied on an abbreviation. */
    const bool is_long = strncmp(typed, "--", 2) == 0;
    const struct option *const row =
        is_long ? find_known(known, typed + 2, strcspn(typed + 2, "=")) : NULL;
    if (outcome == 'h' || row == &known->rows[0]) {
        const char *const topic = optarg ? optarg : words[1];
        print_help(command, topic && topic[0] != '-' ? topic : NULL);
        exit(finish(PPL_OK, NULL));
    }
    if (row == &known->rows[1]) {
        printf("%s (libppl) %s\n", program_invocation_short_name, ppl_library_version());
        exit(finish(PPL_OK, NULL));
    }
    if (!row)
        refuse_option(known, typed);
    if (outcome == ':')
        refuse("%s needs a value", typed);
    if (ppl_settings_value(earlier, row->name) && !known->may_repeat[row - known->rows])
        refuse("--%s is given twice, and only one can count", row->name);
    return (ppl_setting){row->name, optarg ? optarg : "yes"};
}

struct command_line parse_command_line(const struct command *command, int argc, char **argv)
{
    struct known_options known;
    gather(&known, command);
    ppl_setting *given = lasting((size_t)argc + 1, sizeof *given);
    struct command_line line = {command, given,
                                .operands = lasting((size_t)argc + 1, sizeof(char *))};

    /* The leading - hands over operands in place, so argv[at] is always the word just read. */
    enum { OPERAND = 1 };
    optind = 0;
    for (int at = 1, outcome; (outcome = getopt_long(argc, argv, "-:h", known.rows, NULL)) != -1;
         at = optind) {
        if (outcome == OPERAND)
            line.operands[line.operand_count++] = optarg;
        else
            given[line.given_count++] =
                take_option(command, &known, line.given, &argv[at], outcome);
    }
    while (optind < argc)
        line.operands[line.operand_count++] = argv[optind++];

    if (line.operand_count > command->most_operands)
        refuse("unexpected \"%s\"; usage: %s", line.operands[command->most_operands],
               command->usage);
    if (line.operand_count < command->least_operands)
        refuse("usage: %s", command->usage);
    return line;
}

const ppl_setting *given_for(const struct command_line *line, const ppl_setting_info *table)
{
    ppl_setting *const chosen = lasting(line->given_count + 1, sizeof *chosen);
    size_t count = 0;
    for (const ppl_setting *setting = line->given; setting->name; setting++)
        if (ppl_settings_find(table, setting->name))
            chosen[count++] = *setting;
    return chosen;
}

const ppl_setting *given_for_body(const struct command_line *line)
{
    ppl_setting *const chosen = lasting(line->given_count + 1, sizeof *chosen);
    size_t count = 0;
    for (const ppl_setting *setting = line->given; setting->name; setting++) {
        const struct option_group *group = line->command->groups;
        while (group && group->title && !ppl_settings_find(group->table, setting->name))
            group++;
        if ((!group || !group->title) && !ppl_settings_find(plugin_options, setting->name))
            chosen[count++] = *setting;
    }
    return chosen;
}

const ppl_setting *overlay(const ppl_setting *base, const ppl_setting *over)
{
    ppl_error error;
    ppl_setting *both = NULL;
    must(ppl_settings_overlay(base, over, &both, &error), &error);
    return *(ppl_setting **)lasting(1, sizeof(ppl_setting *)) = both;
}

const char *given_value(const struct command_line *line, const char *name)
{
    return ppl_settings_value(line->given, name);
}

bool given_flag(const struct command_line *line, const char *name)
{
    bool is_on = false;
    read_options(line, (const ppl_setting_info[]){{.name = name, .type = PPL_SETTING_FLAG}, {0}},
                 &is_on);
    return is_on;
}

void read_options(const struct command_line *line, const ppl_setting_info *table, void *config)
{
    ppl_error error;
    if (ppl_settings_read(table, given_for(line, table), config, &error) != PPL_OK)
        refuse("--%s", error.message);
}

const char *take_item(const char **list)
{
    const char *const item = *list + strspn(*list, " ");
    const size_t length = strcspn(item, ",");
    *list = item[length] ? item + length + 1 : NULL;
    return lasting_text("%.*s", (int)length, item);
}
