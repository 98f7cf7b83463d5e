/* The body that check, drive and serve work on: opening it, and putting its reports into words. */
#ifndef CLI_BODY_SUBJECT_H
#define CLI_BODY_SUBJECT_H

#include "common/options.h"

/* The option --seed, for a command's groups. */
extern const ppl_setting_info subject_options[];

/* All that it takes to open the body. */
struct subject {
    const char *spec;
    const ppl_setting *settings;
    ppl_seed seed;
    const ppl_host *host;
};

/* The spec is the first operand. The result lasts as long as the program. */
const struct subject *read_subject(const struct command_line *line);

ppl_status open_subject(const struct subject *subject, ppl_body **body, ppl_error *error);

/* Prints an action's name, or its number if it has none. */
void print_action(ppl_body *body, uint32_t action);

/* Prints all that the body reported, and ends the line. */
void print_observation(ppl_body *body, const ppl_observation *seen);

#endif
