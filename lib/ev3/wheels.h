/* Turning and rolling by set amounts, with moves that end by the clock. */
#ifndef PPL_EV3_WHEELS_H
#define PPL_EV3_WHEELS_H

#include "ev3/course.h"
#include "ev3/rig.h"

#define EV3_LOST "the EV3 has lost its place: "
#define EV3_PUSHED EV3_LOST "it was pushed, or a motor was unplugged"

/* Turns on the spot, the short way, to face so many radians from north, give or take within. */
ppl_status ppl_ev3_face(ppl_ev3_rig *rig, ppl_ev3_course *course, double radians, double within,
                        ppl_error *error);

/* What a roll forward met. Unless the way was clear, it has stopped short. */
typedef enum ppl_ev3_way { EV3_WAY_CLEAR, EV3_WAY_DOUBTFUL, EV3_WAY_BLOCKED } ppl_ev3_way;

/* Rolls straight on, or back if mm is negative. Watches the way ahead unless way is NULL. */
ppl_status ppl_ev3_roll(ppl_ev3_rig *rig, ppl_ev3_course *course, double mm, ppl_ev3_way *way,
                        ppl_error *error);

#endif
