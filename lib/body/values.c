#include "body/values.h"

#include "base/check.h"
#include "base/hash.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_name(const char *name)
{
    const size_t length = name ? strnlen(name, PPL_MAX_SENSOR_NAME + 1) : 0;
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)name[i] < ' ')
            return false;
    return length > 0 && length <= PPL_MAX_SENSOR_NAME;
}

static ppl_status check_sensor(const ppl_body_info *info, uint32_t index, ppl_error *error)
{
    const ppl_sensor *const sensor = &info->sensors[index];
    if (!is_name(sensor->name))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "sensor %u needs a name of 1 to %d bytes, with no control characters",
                        index + 1, PPL_MAX_SENSOR_NAME);
    if (ppl_sensor_find(info, sensor->name) != index)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "two sensors are named \"%s\"", sensor->name);
    if (sensor->levels > PPL_MAX_LEVELS)
        return PPL_FAIL(error, PPL_E_LIMIT,
                        "the sensor \"%s\" has %u levels, and the limit is %d; make it real-valued",
                        sensor->name, sensor->levels, PPL_MAX_LEVELS);
    if (!(sensor->low <= sensor->high && isfinite(sensor->high - sensor->low)))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the range of the sensor \"%s\" must be finite, and run from low to high",
                        sensor->name);
    return PPL_OK;
}

ppl_status ppl_sensors_keep(ppl_body_info *info, ppl_error *error)
{
    const ppl_body_info given = *info;
    const uint32_t count = given.sensor_count;
    info->sensors = NULL;
    if (count == 0) {
        /* A program whose ppl_body_info ends here may copy this one, and hand the copy back. */
        info->size = PPL_SENSORLESS_SIZE;
        return PPL_OK;
    }
    if (count > PPL_MAX_SENSORS)
        return PPL_FAIL(error, PPL_E_LIMIT, "the body has %u sensors; the limit is %d", count,
                        PPL_MAX_SENSORS);
    if (!given.sensors)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the body's %u sensors are not described", count);
    for (uint32_t i = 0; i < count; i++)
        PPL_TRY(check_sensor(&given, i, error));

    ppl_sensor *const kept = malloc(count * (sizeof *kept + PPL_MAX_SENSOR_NAME + 1));
    if (!kept)
        return PPL_OUT_OF_MEMORY(error);
    char *name = (char *)(kept + count);
    for (uint32_t i = 0; i < count; i++) {
        kept[i] = given.sensors[i];
        kept[i].name = name;
        name = stpcpy(name, given.sensors[i].name) + 1;
    }
    info->sensors = kept;
    return PPL_OK;
}

void ppl_sensors_free(const ppl_body_info *info)
{
    free((void *)(uintptr_t)info->sensors); /* NOLINT(performance-no-int-to-ptr) */
}

void ppl_sensors_transfer(ppl_body_info *info, ppl_sensor *room, ppl_archive *archive)
{
    if (ppl_archive_version(archive) < 2)
        return;
    ppl_archive_count(archive, &info->sensor_count, PPL_MAX_SENSORS);
    for (uint32_t i = 0; i < info->sensor_count; i++) {
        room[i] = info->sensors ? info->sensors[i] : (ppl_sensor){0};
        ppl_archive_text(archive, &room[i].name);
        ppl_archive_u32(archive, &room[i].levels);
        ppl_archive_real(archive, &room[i].low, -DBL_MAX, DBL_MAX);
        ppl_archive_real(archive, &room[i].high, -DBL_MAX, DBL_MAX);
    }
    info->sensors = room;
}

uint32_t ppl_sensor_find(const ppl_body_info *info, const char *name)
{
    for (uint32_t i = 0; i < info->sensor_count; i++)
        if (strcmp(info->sensors[i].name, name) == 0)
            return i;
    return PPL_NONE;
}

ppl_status ppl_sensors_match(const ppl_body_info *learner, const ppl_body_info *body,
                             ppl_error *error)
{
    if (learner->sensor_count != body->sensor_count)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the learner is for a body with %u sensors, but this one has %u",
                        learner->sensor_count, body->sensor_count);
    for (uint32_t i = 0; i < body->sensor_count; i++) {
        const ppl_sensor *const ours = &learner->sensors[i];
        const ppl_sensor *const theirs = &body->sensors[i];
        if (strcmp(ours->name, theirs->name) != 0)
            return PPL_FAIL(error, PPL_E_ARGUMENT,
                            "the learner's sensor %u is \"%s\", but this body's is \"%s\"", i + 1,
                            ours->name, theirs->name);
        if (ours->levels != theirs->levels)
            return PPL_FAIL(error, PPL_E_ARGUMENT,
                            "the learner's sensor \"%s\" has %u levels, but this body's has %u (0 "
                            "is real-valued)",
                            ours->name, ours->levels, theirs->levels);
    }
    return PPL_OK;
}

ppl_status ppl_values_check_count(const ppl_body_info *info, uint32_t count, ppl_status blame,
                                  ppl_error *error)
{
    if (count == info->sensor_count)
        return PPL_OK;
    return PPL_FAIL(error, blame, "the body has %u sensor%s, but %u value%s given",
                    info->sensor_count, info->sensor_count == 1 ? "" : "s", count,
                    count == 1 ? " was" : "s were");
}

static ppl_status check_value(const ppl_sensor *sensor, double value, ppl_status blame,
                              ppl_error *error)
{
    if (isinf(value))
        return PPL_FAIL(error, blame,
                        "the sensor \"%s\" cannot read infinity; give no value for a reading that "
                        "is missing",
                        sensor->name);
    if (sensor->levels == 0 || isnan(value) ||
        (value >= 0 && value < sensor->levels && value == (uint32_t)value))
        return PPL_OK;
    return PPL_FAIL(error, blame, "the sensor \"%s\" cannot read %.12g: its levels are 0 to %u",
                    sensor->name, value, sensor->levels - 1);
}

ppl_status ppl_sensor_check(const ppl_sensor *sensor, double value, ppl_error *error)
{
    return check_value(sensor, value, PPL_E_ARGUMENT, error);
}

/* A state that is too long to spell out is known by its hash. */
static const char *make_label(const ppl_body_info *info, struct ppl_readings *room)
{
    char text[PPL_MAX_SENSORS * sizeof "65535"];
    char *end = text;
    for (uint32_t i = 0; i < info->sensor_count; i++) {
        if (info->sensors[i].levels == 0)
            *end++ = '*';
        else if (!isnan(room->values[i]))
            end += snprintf(end, sizeof "65535", "%hu", (uint16_t)room->values[i]);
        *end++ = i + 1 < info->sensor_count ? ',' : '\0';
    }
    if (end - text <= (ptrdiff_t)sizeof room->label)
        return memcpy(room->label, text, (size_t)(end - text));
    snprintf(room->label, sizeof room->label, "#%016" PRIx64, ppl_hash_text(0, text));
    return room->label;
}

ppl_status ppl_values_take(const ppl_body_info *info, ppl_observation *seen,
                           struct ppl_readings *room, ppl_status blame, ppl_error *error)
{
    const uint32_t count = seen->values ? seen->value_count : 0;
    const bool has_state = info->states || (seen->label && !seen->is_stateless);
    if (count > 0 || !has_state)
        PPL_TRY(ppl_values_check_count(info, count, blame, error));
    for (uint32_t i = 0; i < info->sensor_count; i++) {
        room->values[i] = count > 0 ? seen->values[i] : NAN;
        PPL_TRY(check_value(&info->sensors[i], room->values[i], blame, error));
    }
    seen->values = room->values;
    seen->value_count = info->sensor_count;
    seen->is_stateless = !has_state;
    if (!has_state)
        seen->label = make_label(info, room);
    return PPL_OK;
}
