/* Answers from a model of sensors, whose states are their values joined by commas. */
#ifndef CLI_SENSORS_H
#define CLI_SENSORS_H

#include "ask/answers.h"

/* These are asked where a sensor is real-valued. */
ppl_status predict_readings(const struct question *asked, ppl_error *error);
ppl_status route_by_readings(const struct question *asked, ppl_error *error);
ppl_status policy_by_readings(const struct question *asked, ppl_error *error);

typedef ppl_status answer_fn(const struct question *asked, ppl_error *error);

/*
 * Answers by_states, from a table of imagined steps if the learner's sensors are all discrete; or
 * by_readings, if one of them is real-valued.
 */
ppl_status answer(const struct question *asked, answer_fn *by_states, answer_fn *by_readings,
                  ppl_error *error);

#endif
