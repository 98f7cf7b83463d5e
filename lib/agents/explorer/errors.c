#include "agents/explorer/errors.h"

#include "base/check.h"
#include "models/handle/handle.h"
#include "models/sensors/query.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

ppl_status ppl_errors_new(const ppl_model *model, struct ppl_errors **errors, ppl_error *error)
{
    *errors = NULL;
    if (!ppl_sensors_foreseen(model))
        return PPL_OK;
    const ppl_body_info *const info = &model->info;
    struct ppl_errors *const made = calloc(1, sizeof *made + info->sensor_count * sizeof *made->of);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    *made = (struct ppl_errors){info->sensors, info->sensor_count};
    for (uint32_t i = 0; i < made->count; i++) {
        struct ppl_sensor_errors *const own = made->of + i;
        const char *const name = info->sensors[i].name;
        snprintf(own->trace_name, sizeof own->trace_name, PPL_ERROR_TRACE "%s", name);
        snprintf(own->measure_name, sizeof own->measure_name, PPL_SENSOR_ERROR "%s", name);
        own->latest = NAN;
    }
    *errors = made;
    return PPL_OK;
}

void ppl_errors_add(struct ppl_errors *errors, const ppl_model *model, uint64_t steps,
                    const double *values)
{
    const double *const expected = ppl_sensors_foreseen(model);
    const struct ppl_mark mark = ppl_mark_before(steps);
    const uint32_t at = mark.ordinal % PPL_LOSS_MARKS;
    for (uint32_t i = 0; i < errors->count; i++) {
        struct ppl_sensor_errors *const own = errors->of + i;
        if (mark.step == steps)
            own->squares[at] = own->readings[at] = 0;
        own->latest = values[i] - expected[i];
        if (!isnan(own->latest)) {
            own->squares[at] += own->latest * own->latest;
            own->readings[at]++;
        }
    }
}

/* The ordinal after that of the last interval that holds a step. */
static uint32_t end_of(uint64_t steps)
{
    return steps ? ppl_mark_before(steps - 1).ordinal + 1 : 0;
}

void ppl_errors_second_half(const struct ppl_errors *errors, uint64_t steps, double *roots)
{
    for (uint32_t i = 0; i < errors->count; i++) {
        double squares = 0;
        double readings = 0;
        for (uint32_t at = ppl_mark_before(steps / 2).ordinal; at < end_of(steps); at++) {
            squares += errors->of[i].squares[at % PPL_LOSS_MARKS];
            readings += errors->of[i].readings[at % PPL_LOSS_MARKS];
        }
        if (errors->sensors[i].levels == 0)
            *roots++ = readings > 0 ? sqrt(squares / readings) : NAN;
    }
}

void ppl_errors_transfer(struct ppl_errors *errors, uint64_t steps, ppl_archive *archive)
{
    for (uint32_t i = 0; i < errors->count; i++) {
        if (errors->sensors[i].levels > 0)
            continue;
        for (uint32_t at = ppl_mark_before(steps / 2).ordinal; at < end_of(steps); at++) {
            ppl_archive_real(archive, &errors->of[i].squares[at % PPL_LOSS_MARKS], 0, INFINITY);
            ppl_archive_u32(archive, &errors->of[i].readings[at % PPL_LOSS_MARKS]);
        }
    }
}
