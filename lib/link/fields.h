/* The key=value fields of replies, written and read. Reading cuts its text up in place. */
#ifndef PPL_LINK_FIELDS_H
#define PPL_LINK_FIELDS_H

#include "link/lines.h"

/* What a body answers to hello. */
struct greeting {
    ppl_body_info info;
    bool state_names, action_names;      /* can be asked for */
    ppl_sensor sensors[PPL_MAX_SENSORS]; /* what info points to, once read */
    char names[PPL_MAX_SENSORS][PPL_MAX_SENSOR_NAME + 1];
};

/* Gives the next field, with its value unescaped, or returns false at the end of the line. */
bool ppl_take_field(char **at, const char **key, const char **value);

/* Adds " key=word", escaped and cut to PPL_MAX_LABEL. Returns false if there is no room. */
bool ppl_put_word(struct outgoing *line, const char *key, const char *word);

ppl_status ppl_put_greeting(struct outgoing *line, const struct greeting *greeting,
                            ppl_error *error);
ppl_status ppl_take_greeting(char *text, struct greeting *greeting, ppl_error *error);

void ppl_put_observation(struct outgoing *line, const ppl_body_info *info,
                         const ppl_observation *seen);
/* A label in seen points into text, and its values are put in values[sensor_count]. */
ppl_status ppl_parse_observation(char *text, const ppl_body_info *info, ppl_observation *seen,
                                 double *values, ppl_error *error);

#endif
