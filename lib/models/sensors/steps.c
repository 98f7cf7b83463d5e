#include "models/sensors/steps.h"

#include "base/grow.h"
#include "base/hash.h"

#include <math.h>

/* A grid cuts the real ranges into about this many places in all. */
enum { PLACES = 512, MOST_PARTS = 16 };

void ppl_steps_start(struct ppl_steps *steps, const ppl_body_info *info, bool recalls)
{
    steps->sensors = info->sensor_count;
    steps->outputs = info->sensor_count + (info->traits & PPL_BODY_REWARD ? 2 : 1);
    steps->actions = info->actions;
    steps->width = ppl_field_of(steps->outputs, PPL_VALUE);
    steps->recalls = recalls;
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++)
        steps->levels[sensor] = info->sensors[sensor].levels;
    steps->levels[steps->sensors] = 2;
}

static void offer(struct ppl_inputs *inputs, uint32_t column)
{
    inputs->columns[inputs->count++] = (uint16_t)column;
}

/* Discrete outputs have a predictor for each action, so only real ones take it as an input. */
void ppl_steps_inputs(const struct ppl_steps *steps, uint32_t output, struct ppl_inputs *inputs)
{
    const bool is_real = steps->levels[output] == 0;
    inputs->count = 0;
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++)
        offer(inputs, ppl_field_of(sensor, PPL_VALUE));
    if (is_real)
        offer(inputs, PPL_ACTION);
    for (uint32_t a = 0; is_real && steps->actions > 2 && a < steps->actions; a++)
        if (a < PPL_FLAGGED_ACTIONS)
            offer(inputs, PPL_ACTION_FLAGS + a);
    for (uint32_t before = 0; (!is_real || output > steps->sensors) && before < output; before++) {
        offer(inputs, ppl_field_of(before, PPL_NEXT));
        offer(inputs, ppl_field_of(before, PPL_CHANGE));
    }
    if (steps->recalls)
        offer(inputs, PPL_LAST_ACTION);
    for (uint32_t sensor = 0; steps->recalls && sensor < steps->sensors; sensor++)
        offer(inputs, ppl_field_of(sensor, PPL_LAST_CHANGE));
    inputs->smooth = inputs->count;
    for (uint32_t sensor = 0; is_real && sensor < steps->sensors; sensor++)
        if (sensor != output && (steps->lowest[sensor].is_stop || steps->highest[sensor].is_stop))
            offer(inputs, ppl_field_of(sensor, PPL_STOP));
}

uint32_t ppl_steps_select(const struct ppl_steps *steps, uint32_t output, uint32_t action,
                          const double **rows)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < steps->count; i++) {
        const double *const row = ppl_steps_row(steps, i);
        if ((action == PPL_NONE || row[PPL_ACTION] == action) && ppl_row_knows(row, output))
            rows[count++] = row;
    }
    return count;
}

void ppl_row_begin(const struct ppl_steps *steps, const double *values, double *row)
{
    memset(row, 0, steps->width * sizeof *row);
    row[PPL_LAST_ACTION] = steps->actions;
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++)
        row[ppl_field_of(sensor, PPL_VALUE)] =
            ppl_clip(values[sensor], -PPL_LARGEST_READING, PPL_LARGEST_READING);
}

void ppl_row_act(const struct ppl_steps *steps, uint32_t action, double *row)
{
    row[PPL_ACTION] = action;
    for (uint32_t a = 0; a < steps->actions && a < PPL_FLAGGED_ACTIONS; a++)
        row[PPL_ACTION_FLAGS + a] = a == action;
}

void ppl_row_arrive(const struct ppl_steps *steps, uint32_t output, double next, double *row)
{
    double *const field = row + ppl_field_of(output, PPL_VALUE);
    field[PPL_NEXT] = ppl_clip(next, -PPL_LARGEST_READING, PPL_LARGEST_READING);
    field[PPL_CHANGE] = field[PPL_NEXT] - field[PPL_VALUE];
    field[PPL_CHANGE] += field[PPL_CHANGE] < 0 ? steps->levels[output] : 0;
}

uint64_t ppl_row_key(uint64_t mask, const double *row)
{
    uint64_t key = 0;
    for (; mask; mask &= mask - 1)
        key =
            ppl_hash_real(key, row[ppl_field_of((uint32_t)__builtin_ctzll(mask), PPL_VALUE)] + 0.0);
    return key;
}

void ppl_row_mark_stops(const struct ppl_steps *steps, double *row)
{
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
        double next = row[ppl_field_of(sensor, PPL_NEXT)];
        const double side = ppl_steps_stop(steps, sensor, &next);
        row[ppl_field_of(sensor, PPL_STOP)] =
            next == row[ppl_field_of(sensor, PPL_NEXT)] ? side : 0;
    }
}

void ppl_row_move_on(const struct ppl_steps *steps, double *row)
{
    row[PPL_LAST_ACTION] = row[PPL_ACTION];
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
        double *const field = row + ppl_field_of(sensor, PPL_VALUE);
        field[PPL_VALUE] = field[PPL_NEXT];
        field[PPL_LAST_CHANGE] = field[PPL_CHANGE];
    }
}

ppl_status ppl_steps_reserve(struct ppl_steps *steps, uint32_t count, ppl_error *error)
{
    return ppl_grow_array(&steps->rows, steps->width * sizeof *steps->rows, &steps->capacity,
                          count < PPL_MOST_STEPS ? count : PPL_MOST_STEPS, error);
}

static void note_arrival(struct ppl_extreme *extreme, double beyond, double change)
{
    if (beyond > 0 || (beyond == 0 && extreme->change == 0))
        *extreme = (struct ppl_extreme){change, false};
    else if (beyond == 0 && change != 0 && change != extreme->change)
        extreme->is_stop = true;
}

static void widen(struct ppl_steps *steps, uint32_t column, const double *row)
{
    if (steps->count == 0 || row[column] < steps->low[column])
        steps->low[column] = row[column];
    if (steps->count == 0 || row[column] > steps->high[column])
        steps->high[column] = row[column];
}

/* One glitch or guess beyond a wall would hide its stop, and one far out would spoil the scale. */
static void note_output(struct ppl_steps *steps, uint32_t output, const double *row)
{
    const uint32_t next = ppl_field_of(output, PPL_NEXT);
    const double known = row[ppl_field_of(output, PPL_IS_KNOWN)];
    const bool is_reading = output < steps->sensors && steps->levels[output] == 0;
    const bool is_trusted = !is_reading || known == 1 || steps->count == 0;
    if (is_trusted || (row[next] >= steps->low[next] && row[next] <= steps->high[next])) {
        const double change =
            is_reading && ppl_row_knows(row, output) ? row[ppl_field_of(output, PPL_CHANGE)] : 0;
        note_arrival(steps->lowest + output, steps->count ? steps->low[next] - row[next] : 1,
                     change);
        note_arrival(steps->highest + output, steps->count ? row[next] - steps->high[next] : 1,
                     change);
    }
    for (enum ppl_field field = 0; field < PPL_FIELDS; field++)
        if (is_trusted || (field != PPL_VALUE && field != PPL_NEXT))
            widen(steps, ppl_field_of(output, field), row);
}

void ppl_steps_add(struct ppl_steps *steps, const double *row)
{
    for (uint32_t column = 0; column < PPL_FIRST_FIELD; column++)
        widen(steps, column, row);
    for (uint32_t output = 0; output < steps->outputs; output++)
        note_output(steps, output, row);
    memmove(ppl_steps_row(steps, steps->count++), row, steps->width * sizeof *row);
}

void ppl_steps_measure(struct ppl_steps *steps)
{
    const uint32_t count = steps->count;
    for (steps->count = 0; steps->count < count;)
        ppl_steps_add(steps, ppl_steps_row(steps, steps->count));
}

double ppl_rows_distance(const struct ppl_steps *steps, uint64_t mask, enum ppl_field field,
                         const double *one, const double *other)
{
    double distance = 0;
    for (; mask; mask &= mask - 1) {
        const uint32_t sensor = (uint32_t)__builtin_ctzll(mask);
        const uint32_t column = ppl_field_of(sensor, field);
        const double gap = fabs(one[column] - other[column]);
        const double range = steps->levels[sensor] ? 0 : ppl_steps_range(steps, column);
        distance += gap < range ? gap / range : gap > 0;
    }
    return distance;
}

void ppl_steps_backfill(struct ppl_steps *steps, uint32_t sensor, double value)
{
    for (uint32_t i = 0; i < steps->count; i++) {
        double *const row = ppl_steps_row(steps, i);
        row[ppl_field_of(sensor, PPL_VALUE)] = value;
        ppl_row_arrive(steps, sensor, value, row);
    }
    ppl_steps_measure(steps);
}

struct ppl_grid ppl_steps_grid(const struct ppl_steps *steps, uint64_t mask)
{
    uint32_t reals = 0;
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++)
        reals += mask >> sensor & 1 && steps->levels[sensor] == 0;
    return (struct ppl_grid){mask,
                             ppl_clip(round(pow(PLACES, 1.0 / fmax(reals, 1))), 2, MOST_PARTS)};
}

uint32_t ppl_steps_place(const struct ppl_steps *steps, struct ppl_grid grid, const double *row)
{
    uint64_t hash = 0;
    for (uint64_t rest = grid.mask; rest; rest &= rest - 1) {
        const uint32_t sensor = (uint32_t)__builtin_ctzll(rest);
        const uint32_t column = ppl_field_of(sensor, PPL_VALUE);
        const double share = (row[column] - steps->low[column]) / ppl_steps_range(steps, column);
        /* The odd stretch keeps the edges off round readings, and the extremes inside. */
        const double part = steps->levels[sensor]
                                ? row[column]
                                : (ppl_clip(share, -1, 2) * 0.9973 + 1.0011) * grid.parts;
        hash = (hash ^ hash >> 29 ^ (uint32_t)part) * PPL_HASH_GOLDEN + 1;
    }
    return (uint32_t)(ppl_scramble(hash) % PPL_PLACES);
}

/* Rows are chosen by where they start, never by what followed, so no prediction is biased. */
void ppl_steps_thin(struct ppl_steps *steps, uint64_t mask)
{
    const struct ppl_grid grid = ppl_steps_grid(steps, mask);
    uint16_t crowd[PPL_PLACES] = {0};
    uint16_t newer[PPL_MOST_STEPS];      /* how many later rows share each one's place */
    uint16_t rows[PPL_MOST_STEPS] = {0}; /* how many rows have that number */
    const uint32_t count = steps->count;
    for (uint32_t i = count; i-- > 0;) {
        const double *const row = ppl_steps_row(steps, i);
        const uint32_t place = ppl_steps_place(steps, grid, row) + (uint32_t)row[PPL_ACTION];
        newer[i] = mask ? crowd[place % PPL_PLACES]++ : 0;
        rows[newer[i]]++;
    }

    uint32_t bar = count - 1;
    uint32_t owed = count / 4;
    for (; owed > rows[bar]; bar--)
        owed -= rows[bar];
    steps->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (newer[i] == bar && owed > 0)
            owed--;
        else if (newer[i] <= bar)
            ppl_steps_add(steps, ppl_steps_row(steps, i));
    }
}

/* A whole number below levels, or any reading if that is 0. */
static void transfer_number(double *number, uint32_t levels, ppl_archive *archive)
{
    if (levels == 0) {
        ppl_archive_real(archive, number, -2 * PPL_LARGEST_READING, 2 * PPL_LARGEST_READING);
        return;
    }
    uint32_t whole = (uint32_t)*number;
    ppl_archive_index(archive, &whole, levels);
    *number = whole;
}

void ppl_row_transfer(const struct ppl_steps *steps, double *row, ppl_archive *archive)
{
    transfer_number(row + PPL_LAST_ACTION, steps->actions + 1, archive);
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
        transfer_number(row + ppl_field_of(sensor, PPL_VALUE), steps->levels[sensor], archive);
        if (steps->recalls)
            transfer_number(row + ppl_field_of(sensor, PPL_LAST_CHANGE), steps->levels[sensor],
                            archive);
    }
}

static void transfer_step(const struct ppl_steps *steps, double *row, ppl_archive *archive)
{
    ppl_row_transfer(steps, row, archive);
    transfer_number(row + PPL_ACTION, steps->actions, archive);
    ppl_row_act(steps, (uint32_t)row[PPL_ACTION], row);
    for (uint32_t output = 0; output < steps->outputs; output++) {
        transfer_number(row + ppl_field_of(output, PPL_IS_KNOWN), PPL_GLITCH + 1, archive);
        transfer_number(row + ppl_field_of(output, PPL_NEXT), steps->levels[output], archive);
        ppl_row_arrive(steps, output, row[ppl_field_of(output, PPL_NEXT)], row);
    }
}

void ppl_steps_transfer(struct ppl_steps *steps, ppl_archive *archive)
{
    const bool is_reading = ppl_archive_is_reading(archive);
    uint32_t count = steps->count;
    ppl_archive_count(archive, &count, PPL_MOST_STEPS);
    ppl_archive_fail(archive, ppl_steps_reserve(steps, count, NULL), "out of memory");
    for (uint32_t i = 0; i < count && ppl_archive_status(archive, NULL) == PPL_OK; i++) {
        double row[PPL_MOST_COLUMNS] = {0};
        if (!is_reading)
            memcpy(row, ppl_steps_row(steps, i), steps->width * sizeof *row);
        transfer_step(steps, row, archive);
        if (is_reading)
            ppl_steps_add(steps, row);
    }
}
