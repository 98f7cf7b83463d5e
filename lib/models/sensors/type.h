#ifndef PPL_SENSORS_TYPE_H
#define PPL_SENSORS_TYPE_H

#include <ppl/model_type.h>

extern const ppl_model_type ppl_sensors_type;

#endif
