/* --help, made from the tables that declare the options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "common/command.h"

/* Prints a command's first page or, unless it is NULL, one topic. Exits if there is no such topic.
 */
void print_help(const struct command *command, const char *topic);

/* Prints an entry for each kind of body. */
void list_bodies(void);

/* Prints a term, and its meaning wrapped in a column beside it. */
void print_entry(const char *term, const char *meaning);

#endif
