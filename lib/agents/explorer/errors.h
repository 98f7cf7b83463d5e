/*
 * How far each sensor's reading was from what the model of sensors expected: in the latest step,
 * and over the second half of the run. Squares are summed between the steps that the loss marks,
 * since a running total would lose small late errors in the rounding of large early ones.
 */
#ifndef PPL_EXPLORER_ERRORS_H
#define PPL_EXPLORER_ERRORS_H

#include "agents/explorer/loss.h"

#include <ppl/sensors.h>

struct ppl_errors {
    const ppl_sensor *sensors;
    uint32_t count;
    struct ppl_sensor_errors {
        char trace_name[sizeof PPL_ERROR_TRACE + PPL_MAX_SENSOR_NAME];
        char measure_name[sizeof PPL_SENSOR_ERROR + PPL_MAX_SENSOR_NAME];
        double latest; /* NaN if there was no reading */
        double squares[PPL_LOSS_MARKS];
        uint32_t readings[PPL_LOSS_MARKS];
    } of[];
};

/* Gives NULL unless the model, which must outlive the result, is of sensors. Free it with free. */
ppl_status ppl_errors_new(const ppl_model *model, struct ppl_errors **errors, ppl_error *error);

/* Scores the step that follows so many, which the model has just learned. */
void ppl_errors_add(struct ppl_errors *errors, const ppl_model *model, uint64_t steps,
                    const double *values);

/* Gives the root mean square error of each real-valued sensor in turn. */
void ppl_errors_second_half(const struct ppl_errors *errors, uint64_t steps, double *roots);

void ppl_errors_transfer(struct ppl_errors *errors, uint64_t steps, ppl_archive *archive);

#endif
