/* Odometers up to 16 m out, and any gyro and echo: the EV3's course must stay a distribution. */
#include "ev3/course.h"

#include "ev3/frame.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { READING = 12 };
    const ppl_ev3_config config = ppl_ev3_default_config();
    ppl_ev3_course course = {0};
    ppl_ev3_course_begin(&course, size % 2);
    ppl_ev3_course_place(&course, &config);
    for (const uint8_t *at = bytes; size >= READING; at += READING, size -= READING) {
        const int32_t odometers[] = {(int16_t)ppl_ev3_load(at, 2),
                                     (int16_t)ppl_ev3_load(at + 2, 2)};
        ppl_ev3_reckon(&course, &config, odometers);
        ppl_ev3_fix_by_gyro(&course, ppl_ev3_decode_float(at + 4));
        ppl_ev3_fix_by_wall(&course, &config, 10 * ppl_ev3_decode_float(at + 8));
        for (ppl_ev3_unknown unknown = 0; unknown < EV3_UNKNOWNS; unknown++)
            if (!isfinite(course.mean[unknown]) || !isfinite(ppl_ev3_doubt(&course, unknown)))
                abort();
    }
    return 0;
}
