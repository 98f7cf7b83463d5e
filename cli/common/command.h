/* What a program or a subcommand takes. Every option is a row of a ppl_setting_info table. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <ppl/ppl.h>

/* A row whose value goes to field of the struct owner. */
#define OPTION(owner, field, name, placeholder, fallback, type, min, max, help)                    \
    {                                                                                              \
        name, placeholder, fallback, help, offsetof(owner, field), PPL_SETTING_##type, min, max    \
    }

/* One heading of --help. */
struct option_group {
    const char *title;
    const ppl_setting_info *table; /* its options, or NULL */
    const char *topic;             /* if set, only --help TOPIC and --help all show the group */
    const char *summary;           /* of the topic, in the first of its groups */
    void (*list)(void);            /* may be NULL; prints entries that are not options */
};

struct command {
    const char *usage;                 /* such as "ppl-body check SPEC [OPTION]..." */
    const char *about;                 /* a few lines for the top of --help */
    const char *examples;              /* and for its end */
    const struct option_group *groups; /* ends with a NULL title */
    bool opens_bodies;                 /* takes the settings of every kind of body too */
    int least_operands, most_operands;
    const char *const *common; /* the topics' options that plain --help shows; ends with NULL */
};

#endif
