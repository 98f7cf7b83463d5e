/* The config file: how a robot is built, and what its light sensor reads. */
#ifndef PPL_EV3_CONFIG_H
#define PPL_EV3_CONFIG_H

#include <ppl/ev3.h>

enum { EV3_MAX_THRESHOLDS = 16, EV3_MAX_CONFIG_BYTES = 65536, EV3_MAX_COMMENT_BYTES = 2048 };

/* The parts of the robot that have a port. */
enum { EV3_ROLE_LEFT, EV3_ROLE_RIGHT, EV3_ROLE_DISTANCE, EV3_ROLE_LIGHT, EV3_ROLES };

typedef struct ppl_ev3_config {
    uint32_t ports[EV3_ROLES]; /* from 1; 0 asks the driver to find it */
    bool reversed;             /* the motors run backwards to drive forwards */
    double wheel_mm, track_mm, cell_mm, clearance_mm;
    double sensor_mm, veer_degrees;
    bool measured; /* calibration has found the sizes */
    bool keeps_to_walls;
    double placing_mm, placing_degrees;
    uint32_t speed_percent;
    uint32_t sample_gap_ms;

    /* Falling. A reading of thresholds[d] or more puts the lamp within d cells. */
    double thresholds[EV3_MAX_THRESHOLDS];
    uint32_t threshold_count;
    double room_percent; /* when those were measured, or 0 if that is not known */
    uint32_t lamps;
    bool lamps_at_walls;
    bool calibrated;            /* the thresholds are not just the defaults */
    const char *threshold_text; /* only while a setting is being read */

    char comments[EV3_MAX_COMMENT_BYTES + 2]; /* the user's own; more than the most, if cut */
} ppl_ev3_config;

ppl_ev3_config ppl_ev3_default_config(void);

/* Sets one key, as a line of the file would. */
ppl_status ppl_ev3_config_set(ppl_ev3_config *config, const char *key, const char *value,
                              ppl_error *error);

/* Applies the size bytes of text, which it cuts up; a 0 follows them. Messages start with name. */
ppl_status ppl_ev3_config_parse(ppl_ev3_config *config, const char *name, size_t size, char *text,
                                ppl_error *error);

ppl_status ppl_ev3_config_read(ppl_ev3_config *config, const char *path, ppl_error *error);

/* Gives the text of a file that reads as this config. */
ppl_status ppl_ev3_config_print(const ppl_ev3_config *config, char text[PPL_EV3_CONFIG_BYTES],
                                ppl_error *error);

#endif
