/* Rolling a set distance with moves that end by the clock, and dead reckoning from the odometers.
 */
#ifndef PPL_EV3_WHEELS_H
#define PPL_EV3_WHEELS_H

#include "ev3/rig.h"

#define EV3_LOST "the EV3 has lost its place: it was pushed, or a motor was unplugged"

/* Where the odometers put the robot. */
typedef struct ppl_ev3_course {
    double east_mm, south_mm;
    double radians; /* clockwise from north */
    int32_t odometers[EV3_WHEELS];
} ppl_ev3_course;

void ppl_ev3_reckon(const ppl_ev3_rig *rig, ppl_ev3_course *course, const int32_t *odometers);

/* Turns on the spot, the short way, to face so many radians from north. */
ppl_status ppl_ev3_face(ppl_ev3_rig *rig, ppl_ev3_course *course, double radians, ppl_error *error);

/* What a roll forward met. Unless the way was clear, it has stopped short. */
typedef enum ppl_ev3_way { EV3_WAY_CLEAR, EV3_WAY_DOUBTFUL, EV3_WAY_BLOCKED } ppl_ev3_way;

/* Rolls straight on, or back if mm is negative. Watches the way ahead unless way is NULL. */
ppl_status ppl_ev3_roll(ppl_ev3_rig *rig, ppl_ev3_course *course, double mm, ppl_ev3_way *way,
                        ppl_error *error);

#endif
