/* What the programs offer a body: every driver, a person to prompt, and Ctrl-C. */
#ifndef CLI_HOST_H
#define CLI_HOST_H

#include "common/options.h"

/* The option --unattended, for a command's groups. */
extern const ppl_setting_info host_options[];

/* The core's kinds of body, then the drivers'. The list ends with NULL. */
const ppl_body_kind *const *every_kind(void);

/* The host to open bodies with. It lasts as long as the program. Calls catch_interrupts. */
const ppl_host *make_host(const struct command_line *line);

#endif
