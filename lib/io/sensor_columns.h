/*
 * Where a log keeps its sensors: each one's value before a step is under sensor:NAME:KIND, as
 * ppl_sensor_format writes those, and the value after it is in the next column, under next:NAME.
 */
#ifndef PPL_IO_SENSOR_COLUMNS_H
#define PPL_IO_SENSOR_COLUMNS_H

#include "base/check.h"

#include <ppl/body.h>
#include <ppl/csv.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define PPL_SENSOR_HEADING "sensor:"
#define PPL_NEXT_HEADING "next:"

struct ppl_sensor_columns {
    uint32_t count;
    uint32_t at[PPL_MAX_SENSORS]; /* of the value before a step */
    ppl_sensor sensors[PPL_MAX_SENSORS];
    char names[PPL_MAX_SENSORS][PPL_MAX_SENSOR_NAME + 1];
};

static inline bool ppl_heading_starts(const ppl_csv *csv, uint32_t at, const char *start)
{
    return ppl_csv_name(csv, at) && strncasecmp(ppl_csv_name(csv, at), start, strlen(start)) == 0;
}

static inline ppl_status ppl_sensor_columns_find(const ppl_csv *csv,
                                                 struct ppl_sensor_columns *found, ppl_error *error)
{
    found->count = 0;
    for (uint32_t at = 0; ppl_csv_name(csv, at); at++) {
        if (!ppl_heading_starts(csv, at, PPL_SENSOR_HEADING))
            continue;
        const uint32_t i = found->count++;
        ppl_error cause = {"it needs the column " PPL_NEXT_HEADING "NAME after it"};
        if (i == PPL_MAX_SENSORS)
            return PPL_FAIL(error, PPL_E_LIMIT, "%s: a log has at most %d sensors",
                            ppl_csv_path(csv), PPL_MAX_SENSORS);
        if (!ppl_heading_starts(csv, at + 1, PPL_NEXT_HEADING) ||
            ppl_sensor_parse(ppl_csv_name(csv, at) + strlen(PPL_SENSOR_HEADING), found->sensors + i,
                             found->names[i], &cause) != PPL_OK)
            return PPL_FAIL(error, PPL_E_FORMAT, "%s: column %u: %s", ppl_csv_path(csv), at + 1,
                            cause.message);
        found->at[i] = at;
    }
    return PPL_OK;
}

/* Reads the present row's values from before its step, or after it. */
static inline ppl_status ppl_sensor_columns_read(const ppl_csv *csv,
                                                 const struct ppl_sensor_columns *columns,
                                                 bool is_after, double *values, ppl_error *error)
{
    for (uint32_t i = 0; i < columns->count; i++) {
        ppl_error cause = {""};
        PPL_TRY(ppl_csv_real(csv, columns->at[i] + is_after, values + i, error));
        if (ppl_sensor_check(columns->sensors + i, values[i], &cause) != PPL_OK)
            return PPL_FAIL(error, PPL_E_FORMAT, "%s: line %llu: %s", ppl_csv_path(csv),
                            (unsigned long long)ppl_csv_line(csv), cause.message);
    }
    return PPL_OK;
}

#endif
