/* Sensors' descriptions and values, as the handles of bodies, agents and models keep them. */
#ifndef PPL_BODY_VALUES_H
#define PPL_BODY_VALUES_H

#include <ppl/archive.h>
#include <ppl/body.h>

/* The part of a description that comes before its sensors. */
#define PPL_SENSORLESS_SIZE offsetof(ppl_body_info, sensor_count)

/* Room for all that an observation points to. */
struct ppl_readings {
    char label[PPL_MAX_LABEL + 1];
    double values[PPL_MAX_SENSORS];
};

/* Checks info's sensors, and points it at a copy of them, which ppl_sensors_free frees. */
ppl_status ppl_sensors_keep(ppl_body_info *info, ppl_error *error);
void ppl_sensors_free(const ppl_body_info *info);

/* Saves or loads info's sensors, through room[PPL_MAX_SENSORS], at which info then points. */
void ppl_sensors_transfer(ppl_body_info *info, ppl_sensor *room, ppl_archive *archive);

/* Refuses a body whose sensors differ from a learner's in number, name or levels. */
ppl_status ppl_sensors_match(const ppl_body_info *learner, const ppl_body_info *body,
                             ppl_error *error);

ppl_status ppl_values_check_count(const ppl_body_info *info, uint32_t count, ppl_status blame,
                                  ppl_error *error);

/*
 * For a body with sensors: checks the values in seen, copies them to room, and gives seen its
 * label there if it needs one. Fails with blame.
 */
ppl_status ppl_values_take(const ppl_body_info *info, ppl_observation *seen,
                           struct ppl_readings *room, ppl_status blame, ppl_error *error);

/* A caller's observation, as ppl_values_take leaves it. */
struct ppl_taken {
    ppl_observation seen;
    struct ppl_readings room;
};

/* If the body has sensors, checks a caller's observation and points *seen at its copy in taken. */
static inline ppl_status ppl_values_admit(const ppl_body_info *info, const ppl_observation **seen,
                                          struct ppl_taken *taken, ppl_error *error)
{
    if (info->sensor_count == 0)
        return PPL_OK;
    taken->seen = **seen;
    *seen = &taken->seen;
    return ppl_values_take(info, &taken->seen, &taken->room, PPL_E_ARGUMENT, error);
}

#endif
