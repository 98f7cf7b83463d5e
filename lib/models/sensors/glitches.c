/*
 * A reading is wild if it lies far from its prediction and far outside all that the sensor has
 * read. It is then a glitch, unless it shows itself to be real: by moving on from the wild one
 * before, by coming often, or by coming again in the same place. A glitch is taken as missing, so
 * no prediction starts from it and it widens no range.
 *
 * "Far" needs a scale. A sensor's first readings are therefore all believed, and sifted later.
 */
#include "models/sensors/glitches.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

/* A wild reading leaves the range by this part of it, so each false alarm widens it as much. */
#define MARGIN 0.25
/* What a reading leaves of the share of glitches, and the share that eight in a row pass. */
#define KEPT 0.97
#define MOST_GLITCHES 0.2

/* A sensor has a scale once it has changed so often, to readings other than its two extremes. */
enum { SCALE_CHANGES = 12 };
/* By chance, far fewer than one glitch in so many is believed. */
enum { GLITCHES_PER_FLUKE = 8 };

struct span {
    double low, high;
};

static double beyond(struct span span, double reading)
{
    return fmax(span.low - reading, reading - span.high);
}

static bool is_far(struct span span, double unit, double reading)
{
    return beyond(span, reading) > fmax(PPL_JUMP * unit, MARGIN * (span.high - span.low));
}

static struct span span_of(const struct ppl_steps *steps, uint32_t sensor)
{
    const uint32_t value = ppl_field_of(sensor, PPL_VALUE);
    const uint32_t next = ppl_field_of(sensor, PPL_NEXT);
    return (struct span){fmin(steps->low[value], steps->low[next]),
                         fmax(steps->high[value], steps->high[next])};
}

/* Whether the sensor was also wild after both of the remembered steps that were most like a row. */
static bool recurs(const struct ppl_dynamics *dynamics, uint32_t sensor, const double *row)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    struct {
        double distance;
        bool was_wild;
    } nearest[2] = {{INFINITY, false}, {INFINITY, false}};
    for (uint32_t i = 0; i < steps->count; i++) {
        const double *const other = ppl_steps_row(steps, i);
        const double known = other[ppl_field_of(sensor, PPL_IS_KNOWN)];
        if (known == 0 || other[PPL_ACTION] != row[PPL_ACTION])
            continue;
        const double distance =
            ppl_rows_distance(steps, ppl_telling(dynamics), PPL_VALUE, row, other);
        const int farther = nearest[1].distance > nearest[0].distance;
        if (distance <= nearest[farther].distance) {
            nearest[farther].distance = distance;
            nearest[farther].was_wild =
                known == PPL_GLITCH ||
                is_far(span_of(steps, sensor), dynamics->outputs[sensor].tree->unit,
                       other[ppl_field_of(sensor, PPL_NEXT)]);
        }
    }
    return nearest[0].was_wild && nearest[1].was_wild;
}

static bool is_glitch(const struct ppl_dynamics *dynamics, uint32_t sensor, double reading,
                      const double *expected)
{
    const struct ppl_output *const output = dynamics->outputs + sensor;
    if (!output->has_scale || output->glitch_share > MOST_GLITCHES)
        return false;
    const struct span span = span_of(&dynamics->steps, sensor);
    const double unit = output->tree->unit;
    if (!is_far(span, unit, reading) ||
        (expected && fabs(reading - expected[ppl_field_of(sensor, PPL_NEXT)]) <= PPL_JUMP * unit))
        return false;
    /* A faulty sensor repeats its code exactly. */
    if (output->was_glitch)
        return reading == output->glitch ||
               fabs(reading - output->glitch) > beyond(span, output->glitch) / 2;
    return !expected || !recurs(dynamics, sensor, expected);
}

void ppl_glitches_screen(const struct ppl_dynamics *dynamics, const double *readings,
                         const double *expected, double *taken)
{
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++)
        taken[sensor] =
            is_glitch(dynamics, sensor, readings[sensor], expected) ? NAN : readings[sensor];
}

bool ppl_reading_is_proven(const struct ppl_dynamics *dynamics, uint32_t sensor, double reading)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const struct ppl_output *const output = dynamics->outputs + sensor;
    const struct span span = span_of(steps, sensor);
    if (!output->has_scale || !is_far(span, output->tree->unit, reading))
        return false;
    uint32_t believed = 0;
    uint32_t glitches = 0;
    for (uint32_t i = 0; i < steps->count; i++) {
        const double *const field = ppl_steps_row(steps, i) + ppl_field_of(sensor, PPL_VALUE);
        believed += field[PPL_IS_KNOWN] == PPL_LEAP &&
                    fabs(field[PPL_NEXT] - reading) <= beyond(span, reading) / 2;
        glitches += field[PPL_IS_KNOWN] == PPL_GLITCH;
    }
    return believed * GLITCHES_PER_FLUKE > glitches;
}

void ppl_glitches_note(struct ppl_dynamics *dynamics, const double *readings, const double *taken)
{
    for (uint32_t sensor = 0; sensor < dynamics->steps.sensors; sensor++) {
        struct ppl_output *const output = dynamics->outputs + sensor;
        if (isnan(readings[sensor]))
            continue;
        output->was_glitch = isnan(taken[sensor]);
        output->glitch = output->was_glitch ? readings[sensor] : 0;
        output->glitch_share = KEPT * output->glitch_share + (output->was_glitch ? 1 - KEPT : 0);
    }
}

static bool has_moved_enough(const struct ppl_steps *steps, uint32_t sensor)
{
    const uint32_t next = ppl_field_of(sensor, PPL_NEXT);
    struct span all = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < steps->count; i++) {
        const double reading = ppl_steps_row(steps, i)[next];
        all = (struct span){reading < all.low ? reading : all.low,
                            reading > all.high ? reading : all.high};
    }
    uint32_t changes = 0;
    for (uint32_t i = 0; i < steps->count; i++) {
        const double *const field = ppl_steps_row(steps, i) + ppl_field_of(sensor, PPL_VALUE);
        changes +=
            field[PPL_CHANGE] != 0 && field[PPL_NEXT] > all.low && field[PPL_NEXT] < all.high;
    }
    return changes >= SCALE_CHANGES;
}

/* Grows from the middle half of the readings, for as long as the next one is not far. */
static struct span find_bulk(const struct ppl_steps *steps, uint32_t sensor, double *sorted,
                             double *unit)
{
    uint32_t moved = 0;
    for (uint32_t i = 0; i < steps->count; i++) {
        sorted[moved] = fabs(ppl_steps_row(steps, i)[ppl_field_of(sensor, PPL_CHANGE)]);
        moved += sorted[moved] > 0;
    }
    /* Each glitch makes two huge changes, which among so few may be more than a quarter. */
    gsl_sort(sorted, 1, moved);
    *unit = sorted[moved / 2];

    for (uint32_t i = 0; i < steps->count; i++)
        sorted[i] = ppl_steps_row(steps, i)[ppl_field_of(sensor, PPL_NEXT)];
    gsl_sort(sorted, 1, steps->count);
    uint32_t low = steps->count / 4;
    uint32_t high = steps->count - 1 - low;
    for (;;) {
        const struct span bulk = {sorted[low], sorted[high]};
        if (low > 0 && !is_far(bulk, *unit, sorted[low - 1]))
            low--;
        else if (high + 1 < steps->count && !is_far(bulk, *unit, sorted[high + 1]))
            high++;
        else
            return bulk;
    }
}

/* Takes a reading that is far from the bulk out of a row, and tells whether it had one. */
static bool sift(const struct ppl_steps *steps, uint32_t sensor, struct span bulk, double unit,
                 double *row)
{
    double *const field = row + ppl_field_of(sensor, PPL_VALUE);
    const bool starts_wild = is_far(bulk, unit, field[PPL_VALUE]);
    const bool ends_wild = is_far(bulk, unit, field[PPL_NEXT]);
    if (is_far(bulk, unit, field[PPL_VALUE] - field[PPL_LAST_CHANGE]) || starts_wild)
        field[PPL_LAST_CHANGE] = 0;
    if (!starts_wild && !ends_wild)
        return false;
    field[PPL_VALUE] = ppl_clip(field[starts_wild ? PPL_NEXT : PPL_VALUE], bulk.low, bulk.high);
    field[PPL_IS_KNOWN] = 0;
    ppl_row_arrive(steps, sensor, field[PPL_VALUE], row);
    for (uint32_t output = 0; starts_wild && output < steps->outputs; output++)
        row[ppl_field_of(output, PPL_IS_KNOWN)] = 0;
    return true;
}

bool ppl_glitches_review(struct ppl_dynamics *dynamics)
{
    struct ppl_steps *const steps = &dynamics->steps;
    bool has_any = false;
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
        struct ppl_output *const output = dynamics->outputs + sensor;
        if (!output->tree || output->has_scale || !has_moved_enough(steps, sensor))
            continue;
        double unit = 0;
        const struct span bulk = find_bulk(steps, sensor, dynamics->room->tree.sorted, &unit);
        output->has_scale = !is_far(bulk, unit, dynamics->here[ppl_field_of(sensor, PPL_VALUE)]);
        for (uint32_t i = 0; output->has_scale && i < steps->count; i++) {
            if (!sift(steps, sensor, bulk, unit, ppl_steps_row(steps, i)))
                continue;
            output->error = output->spread = output->tree_error = output->joint_error = 0;
            has_any = true;
        }
    }
    if (has_any) {
        ppl_steps_measure(steps);
        ppl_dynamics_recount(dynamics);
    }
    return has_any;
}
