/* What is kept of the sensors in an explorer's log. */
#include "base/list.h"
#include "report/series/series.h"

#include <math.h>
#include <ppl/sensors.h>
#include <stdlib.h>

static uint32_t detail_of(const ppl_sensor *sensor)
{
    return sensor->levels ? sensor->levels : UINT32_MAX;
}

/* Unless told, the first two of those that tell the most apart. With one sensor, both are it. */
static ppl_status choose_axes(struct series *series, const char *list, ppl_error *error)
{
    struct sensing *const found = series->sensing;
    const ppl_body_info info = {.sensor_count = found->columns.count,
                                .sensors = found->columns.sensors};
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint32_t best = axis == 1 && found->axes[0] == 0 && info.sensor_count > 1;
        for (uint32_t i = 0; i < info.sensor_count; i++)
            if ((axis == 0 || i != found->axes[0]) &&
                detail_of(info.sensors + i) > detail_of(info.sensors + best))
                best = i;
        char name[NAME_SIZE];
        found->axes[axis] =
            list ? ppl_sensor_find(&info, ppl_take_item(&list, sizeof name, name)) : best;
        if (found->axes[axis] == PPL_NONE)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "axes: %s has no sensor \"%s\"", series->name,
                            name);
    }
    return list ? PPL_FAIL(error, PPL_E_ARGUMENT, "axes: give two sensors") : PPL_OK;
}

ppl_status ppl_sensing_start(struct series *series, const struct report_config *config,
                             const ppl_csv *csv, ppl_error *error)
{
    struct ppl_sensor_columns columns;
    PPL_TRY(ppl_sensor_columns_find(csv, &columns, error));
    if (!series->sensing && columns.count == 0)
        return PPL_OK;
    if (series->sensing && series->sensing->columns.count != columns.count)
        return PPL_FAIL(error, PPL_E_FORMAT,
                        "%s has other sensors than %s; give them different names",
                        ppl_csv_path(csv), series->first->path);
    if (!series->sensing && !(series->sensing = calloc(1, sizeof *series->sensing)))
        return PPL_OUT_OF_MEMORY(error);

    struct sensing *const found = series->sensing;
    PPL_TRY(ppl_sensor_columns_find(csv, &found->columns, error));
    for (uint32_t i = 0; i < columns.count; i++) {
        char heading[NAME_SIZE];
        snprintf(heading, sizeof heading, PPL_ERROR_TRACE "%s", columns.sensors[i].name);
        if (ppl_csv_find(csv, heading, &found->error_at[i], NULL) != PPL_OK)
            found->error_at[i] = PPL_NONE;
        found->errors[i].is_coarse = found->changes[i].is_coarse = true;
        series->is_measured |= columns.sensors[i].levels == 0;
    }
    return choose_axes(series, config->axes, error);
}

static double drawable(double value)
{
    return fabs(value) < LARGEST_DRAWN ? value : NAN;
}

/* Whenever the room is full, every other visit is dropped, and the later ones come half as often.
 */
static void visit(struct sensing *found, uint64_t step, const double *values)
{
    if (found->rows++ % ((uint64_t)1 << found->thinnings) != 0)
        return;
    found->visits[found->visit_count++] = (struct visit){
        drawable(values[found->axes[0]]), drawable(values[found->axes[1]]), (double)step};
    if (found->visit_count < MOST_VISITS)
        return;
    found->visit_count /= 2;
    found->thinnings++;
    for (size_t i = 0; i < found->visit_count; i++)
        found->visits[i] = found->visits[2 * i];
}

/* A discrete sensor is right or wrong, however its levels are numbered. */
static double size_of(const ppl_sensor *sensor, double difference)
{
    return sensor->levels && fabs(difference) > 0 ? 1 : fabs(difference);
}

ppl_status ppl_sensing_row(struct series *series, const struct rows *rows)
{
    struct sensing *const found = series->sensing;
    double before[PPL_MAX_SENSORS] = {0};
    double after[PPL_MAX_SENSORS] = {0};
    PPL_TRY(ppl_sensor_columns_read(rows->csv, &found->columns, false, before, rows->error));
    PPL_TRY(ppl_sensor_columns_read(rows->csv, &found->columns, true, after, rows->error));
    if (rows->run == series->shown_run)
        visit(found, rows->step, after);
    for (uint32_t i = 0; i < found->columns.count; i++) {
        const ppl_sensor *const sensor = found->columns.sensors + i;
        double error = NAN;
        if (found->error_at[i] == PPL_NONE)
            continue;
        PPL_TRY(ppl_csv_real(rows->csv, found->error_at[i], &error, rows->error));
        PPL_TRY(ppl_trend_add(found->errors + i, rows->step, size_of(sensor, error), rows->error));
        PPL_TRY(ppl_trend_add(found->changes + i, rows->step, size_of(sensor, after[i] - before[i]),
                              rows->error));
    }
    return PPL_OK;
}
