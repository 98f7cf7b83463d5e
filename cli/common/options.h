/* Reading the command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "common/command.h"

/* What was typed. It lasts as long as the program. */
struct command_line {
    const struct command *command;
    const ppl_setting *given; /* every option in order; a flag has the value "yes" */
    size_t given_count;
    const char **operands;
    int operand_count;
};

/* Parses argv[1] onwards. Exits after --help or --version, and with status 2 on a mistake. */
struct command_line parse_command_line(const struct command *command, int argc, char **argv);

/* Fills config from the options given and the defaults of table. Exits on a bad value. */
void read_options(const struct command_line *line, const ppl_setting_info *table, void *config);

/* The value given for an option, or NULL. */
const char *given_value(const struct command_line *line, const char *name);

/* Whether a flag is on. Exits on a bad value. */
bool given_flag(const struct command_line *line, const char *name);

/* The options given that table declares. */
const ppl_setting *given_for(const struct command_line *line, const ppl_setting_info *table);

/* The options given that are in none of the command's groups, and so are meant for the body. */
const ppl_setting *given_for_body(const struct command_line *line);

/* As ppl_settings_overlay, for a list that lasts as long as the program. */
const ppl_setting *overlay(const ppl_setting *base, const ppl_setting *over);

/* Takes the first item off a list with commas, which is NULL after its last. */
const char *take_item(const char **list);

#endif
