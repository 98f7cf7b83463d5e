/* --help, made from the tables that declare the options. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "common/command.h"

void print_help(const struct command *command);

/* Prints a term, and its meaning wrapped in a column beside it. */
void print_entry(const char *term, const char *meaning);

#endif
