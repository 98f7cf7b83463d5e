/* ev3dev's attributes: short text files, each in the folder of its device. */
#ifndef PPL_EV3_ATTRIBUTE_H
#define PPL_EV3_ATTRIBUTE_H

#include "ev3/brick.h"

enum { EV3_PATH_ROOM = 1024, EV3_TEXT_ROOM = 128 };

#define EV3_BATTERY_FOLDER "power_supply/lego-ev3-battery"

/* The light that stands for a call, as a folder below /sys/class. */
const char *ppl_ev3_call_led(ppl_ev3_call call);

/* Gives the text without its newline. */
ppl_status ppl_ev3_get(const char *folder, const char *name, char text[EV3_TEXT_ROOM],
                       ppl_error *error);
ppl_status ppl_ev3_get_number(const char *folder, const char *name, int32_t *value,
                              ppl_error *error);

ppl_status ppl_ev3_put(const char *folder, const char *name, const char *text, ppl_error *error);
ppl_status ppl_ev3_put_number(const char *folder, const char *name, int32_t value,
                              ppl_error *error);

#endif
