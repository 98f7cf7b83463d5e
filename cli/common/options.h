/* The command line: every option is a row of a ppl_setting_info table, and --help is made of them.
 */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <ppl/ppl.h>

/* A row whose value goes to field of the struct owner. */
#define OPTION(owner, field, name, placeholder, fallback, type, min, max, help)                    \
    {                                                                                              \
        name, placeholder, fallback, help, offsetof(owner, field), PPL_SETTING_##type, min, max    \
    }

struct option_group {
    const char *title;
    const ppl_setting_info *table;
};

struct command {
    const char *usage;                 /* such as "ppl-body check SPEC [OPTION]..." */
    const char *about;                 /* a few lines for the top of --help */
    const char *examples;              /* and for its end */
    const struct option_group *groups; /* ends with a NULL title */
    bool opens_bodies;                 /* takes the settings of every kind of body too */
    int least_operands, most_operands;
    void (*more_help)(void); /* may be NULL; printed before the examples */
};

/* What was typed. It lasts as long as the program. */
struct command_line {
    const struct command *command;
    const ppl_setting *given; /* every option in order; a flag has the value "yes" */
    char **operands;
    int operand_count;
};

/* Parses argv[1] onwards. Exits after --help or --version, and with status 2 on a mistake. */
struct command_line parse_command_line(const struct command *command, int argc, char **argv);

/* Fills config from the options given and the defaults of table. Exits on a bad value. */
void read_options(const struct command_line *line, const ppl_setting_info *table, void *config);

/* The value last given for an option, or NULL. */
const char *given_value(const struct command_line *line, const char *name);

/* The options given that table declares. */
const ppl_setting *given_for(const struct command_line *line, const ppl_setting_info *table);

/* The options given that are in none of the command's groups, and so are meant for the body. */
const ppl_setting *given_for_body(const struct command_line *line);

size_t setting_count(const ppl_setting *settings);

/* The value last given for name in a list, or NULL. */
const char *setting_value(const ppl_setting *settings, const char *name);

/* A list like settings, with name set to value instead of any value that it had. */
const ppl_setting *with_setting(const ppl_setting *settings, const char *name, const char *value);

/* The items of a list with commas. NULL counts as one. */
size_t list_length(const char *list);
const char *list_item(const char *list, size_t index);

#endif
