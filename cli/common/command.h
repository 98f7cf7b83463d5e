/* What a program or a subcommand takes. Every option is a row of a ppl_setting_info table. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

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

#endif
