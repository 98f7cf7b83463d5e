/* What can be plugged into a brick, under each of its names. */
#ifndef PPL_EV3_DEVICES_H
#define PPL_EV3_DEVICES_H

#include "ev3/brick.h"

/* Returns words for people, or NULL for an empty port. */
const char *ppl_ev3_device_name(uint8_t type);

/* Returns the firmware's number for one of ev3dev's drivers. */
uint8_t ppl_ev3_driver_type(const char *driver);

/* Returns "1" to "4", then "A" to "D". */
const char *ppl_ev3_port_name(size_t port);

#endif
