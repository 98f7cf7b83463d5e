/* What the programs offer a body: every driver, a person to prompt, and Ctrl-C. */
#ifndef CLI_HOST_H
#define CLI_HOST_H

#include "common/options.h"

/* The option --unattended, for a command's groups. */
extern const ppl_setting_info host_options[];

/*
 * The host to open the body of spec with, which is NULL for the usual simulation. It lasts as long
 * as the program. Calls catch_interrupts.
 */
const ppl_host *make_host(const struct command_line *line, const char *spec);

#endif
