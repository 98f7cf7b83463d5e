/* Sensors and their values as text, for the line protocol, logs and command lines. */
#include "base/c_locale.h"
#include "base/check.h"
#include "body/values.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static ppl_status parse_range(const char *text, const char *dots, ppl_sensor *sensor,
                              ppl_error *error)
{
    char low[PPL_SENSOR_TEXT];
    if (snprintf(low, sizeof low, "%.*s", (int)(dots - text), text) < (int)sizeof low &&
        ppl_parse_real("", low, -DBL_MAX, DBL_MAX, &sensor->low, NULL) == PPL_OK &&
        ppl_parse_real("", dots + 2, sensor->low, DBL_MAX, &sensor->high, NULL) == PPL_OK)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_ARGUMENT,
                    "the range of the sensor \"%s\" needs two finite numbers, the lower first; "
                    "without one, say %s:real",
                    sensor->name, sensor->name);
}

/* The kind follows the last colon, so a name may hold others. */
ppl_status ppl_sensor_parse(const char *text, ppl_sensor *sensor, char *name, ppl_error *error)
{
    const char *const colon = strrchr(text, ':');
    const char *const kind = colon ? colon + 1 : "";
    const char *const dots = strstr(kind, "..");
    const bool is_discrete = *kind && !kind[strspn(kind, "0123456789")];
    if (!colon || !(is_discrete || dots || strcasecmp(kind, "real") == 0))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the sensor \"%.80s\" should be NAME:LEVELS, NAME:LOW..HIGH or NAME:real",
                        text);
    if (colon == text || colon - text > PPL_MAX_SENSOR_NAME)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a sensor's name has 1 to %d bytes",
                        PPL_MAX_SENSOR_NAME);
    snprintf(name, PPL_MAX_SENSOR_NAME + 1, "%.*s", (int)(colon - text), text);

    uint64_t levels = 0;
    if (is_discrete)
        PPL_TRY(ppl_parse_whole(name, kind, 1, PPL_MAX_LEVELS, &levels, error));
    *sensor = (ppl_sensor){.name = name, .levels = (uint32_t)levels};
    return dots ? parse_range(kind, dots, sensor, error) : PPL_OK;
}

const char *ppl_sensor_format(const ppl_sensor *sensor, char *text)
{
    char low[PPL_VALUE_TEXT + 1];
    char high[PPL_VALUE_TEXT + 1];
    if (sensor->levels)
        snprintf(text, PPL_SENSOR_TEXT, "%s:%u", sensor->name, sensor->levels);
    else if (sensor->low < sensor->high)
        snprintf(text, PPL_SENSOR_TEXT, "%s:%s..%s", sensor->name,
                 ppl_values_format(1, &sensor->low, low),
                 ppl_values_format(1, &sensor->high, high));
    else
        snprintf(text, PPL_SENSOR_TEXT, "%s:real", sensor->name);
    return text;
}

/* Reads the length bytes at text. Blanks alone, and any spelling of NaN, are a missing reading. */
static ppl_status parse_value(const ppl_sensor *sensor, const char *text, size_t length,
                              double *value, ppl_error *error)
{
    *value = NAN;
    if (strspn(text, " ") == length)
        return PPL_OK;
    char *end = NULL;
    const locale_t locale = ppl_enter_c_locale();
    *value = strtod(text, &end);
    ppl_leave_c_locale(locale);
    if (end + strspn(end, " ") != text + length)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the sensor \"%s\" needs a number, not \"%.*s\"",
                        sensor->name, length < 40 ? (int)length : 40, text);
    return ppl_sensor_check(sensor, *value, error);
}

ppl_status ppl_values_parse(const ppl_body_info *info, const char *text, double *values,
                            ppl_error *error)
{
    uint32_t count = 1;
    for (const char *at = text; *at; at++)
        count += *at == ',';
    PPL_TRY(ppl_values_check_count(info, count, PPL_E_ARGUMENT, error));
    for (uint32_t i = 0; i < count; i++) {
        const size_t length = strcspn(text, ",");
        PPL_TRY(parse_value(&info->sensors[i], text, length, &values[i], error));
        text += length + 1;
    }
    return PPL_OK;
}

const char *ppl_values_format(uint32_t count, const double *values, char *text)
{
    const locale_t locale = ppl_enter_c_locale();
    char *end = text;
    for (uint32_t i = 0; i < count; i++) {
        int length = 0;
        for (int digits = 15; digits <= 17 && !isnan(values[i]); digits++) {
            length = snprintf(end, PPL_VALUE_TEXT, "%.*g", digits, values[i]);
            if (strtod(end, NULL) == values[i])
                break;
        }
        end += length;
        *end++ = ',';
    }
    end[count > 0 ? -1 : 0] = '\0';
    ppl_leave_c_locale(locale);
    return text;
}
