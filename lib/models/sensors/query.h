/* What the questions of ppl/sensors.h share. */
#ifndef PPL_SENSORS_QUERY_H
#define PPL_SENSORS_QUERY_H

#include "models/sensors/precedents.h"

/*
 * Checks a question's model, values and goal, and fills the start of a row from the values. It also
 * gathers precedents, which the caller frees.
 */
ppl_status ppl_query_start(const ppl_model *model, const double *values, const double *goal,
                           double *row, struct ppl_precedents **precedents, ppl_error *error);

/* What ppl_sensors_expect gave just before the latest step; NULL unless the model is of sensors. */
const double *ppl_sensors_foreseen(const ppl_model *model);

static inline void ppl_row_values(const struct ppl_steps *steps, const double *row, double *values)
{
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++)
        values[sensor] = row[ppl_field_of(sensor, PPL_VALUE)];
}

#endif
