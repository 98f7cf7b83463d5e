/*
 * Forward selection by orthogonal least squares (Chen, Billings and Luo 1989). The candidates are
 * the inputs, their pairs, and each chosen term times an input. The one that removes most of the
 * residual is taken while it pays for itself, over n rows with squared residuals S:
 *
 *     n/2 log(S before / S after) > 1/2 log n + degree log(inputs).
 */
#include "models/sensors/terms.h"

#include <math.h>
#include <string.h>

/* Rows come from paths, and so are far from independent. Each term needs this many. */
enum { ROWS_PER_TERM = 3 };
/* A candidate is passed over once the chosen terms hold all but this part of it. */
#define LEAST_NEW 1e-6

/* Most of a fit is here. In eight sums it is several times as fast as GSL's own BLAS. */
static double dot(size_t count, const double *x, const double *y)
{
    enum { LANES = 8 };
    double sums[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += x[i + lane] * y[i + lane];
    double sum = 0;
    for (; i < count; i++)
        sum += x[i] * y[i];
    return sum + ((sums[0] + sums[1]) + (sums[2] + sums[3])) +
           ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

static void multiply(uint32_t count, const double *x, const double *y, double *product)
{
    for (uint32_t i = 0; i < count; i++)
        product[i] = x[i] * y[i];
}

/* Takes from x its part along a unit vector, and returns that part's length. */
static double project_out(uint32_t count, const double *unit, double *x)
{
    const double along = dot(count, unit, x);
    for (uint32_t i = 0; i < count; i++)
        x[i] -= along * unit[i];
    return along;
}

/* Copies the sample's changes, and the inputs that vary in it. */
static void sample(struct ppl_terms_room *room, const struct ppl_inputs *inputs, uint32_t count,
                   const double *const *rows, const double *changes)
{
    const double *chosen[PPL_SAMPLE_ROWS];
    room->rows = count < PPL_SAMPLE_ROWS ? count : PPL_SAMPLE_ROWS;
    for (uint32_t i = 0; i < room->rows; i++) {
        chosen[i] = rows[i * count / room->rows];
        room->residual[i] = changes[i * count / room->rows];
    }
    room->inputs = 0;
    for (uint32_t input = 0; input < inputs->smooth; input++) {
        double *const x = room->columns[room->inputs];
        double low = INFINITY;
        double high = -INFINITY;
        for (uint32_t i = 0; i < room->rows; i++) {
            x[i] = chosen[i][inputs->columns[input]];
            low = x[i] < low ? x[i] : low;
            high = x[i] > high ? x[i] : high;
        }
        if (high - low < 1 / PPL_LARGEST_READING)
            continue;
        const struct ppl_factor factor = {inputs->columns[input], (low + high) / 2,
                                          2 / (high - low)};
        for (uint32_t i = 0; i < room->rows; i++)
            x[i] = (x[i] - factor.centre) * factor.scale;
        room->factors[room->inputs++] = factor;
    }
}

/* Takes account of a vector of the basis, along which the residual has just lost a length. */
static void update(const struct ppl_terms_room *room, struct ppl_stem *stem, const double *unit,
                   double lost)
{
    double weighted[PPL_SAMPLE_ROWS];
    multiply(room->rows, stem->values, unit, weighted);
    for (uint32_t input = stem->first; input < room->inputs; input++) {
        const double along = dot(room->rows, weighted, room->columns[input]);
        stem->squares[input] -= along * along;
        stem->overlap[input] -= along * lost;
    }
}

static void add_stem(struct ppl_terms_room *room, struct ppl_term term, const double *values,
                     uint32_t first)
{
    struct ppl_stem *const stem = room->stems + room->stem_count++;
    stem->term = term;
    stem->first = first;
    memcpy(stem->values, values, room->rows * sizeof *values);
    for (uint32_t input = first; input < room->inputs; input++) {
        double product[PPL_SAMPLE_ROWS];
        multiply(room->rows, values, room->columns[input], product);
        stem->whole[input] = stem->squares[input] = dot(room->rows, product, product);
        stem->overlap[input] = dot(room->rows, product, room->residual);
    }
    for (uint32_t t = 0; t < room->chosen; t++)
        update(room, stem, room->basis[t], 0);
}

static void take(struct ppl_terms_room *room, const double *values)
{
    double *const unit = memcpy(room->basis[room->chosen], values, room->rows * sizeof *values);
    for (uint32_t t = 0; t < room->chosen; t++)
        project_out(room->rows, room->basis[t], unit);
    const double inverse = 1 / sqrt(dot(room->rows, unit, unit));
    for (uint32_t i = 0; i < room->rows; i++)
        unit[i] *= inverse;
    const double lost = project_out(room->rows, unit, room->residual);
    for (uint32_t s = 0; s < room->stem_count; s++)
        update(room, room->stems + s, unit, lost);
    room->chosen++;
}

struct candidate {
    const struct ppl_stem *stem; /* NULL if none pays */
    uint32_t input;
    double cost;
};

static struct candidate best_candidate(const struct ppl_terms_room *room)
{
    const double rows = room->rows;
    const double least = rows * PPL_LEAST_NOISE * PPL_LEAST_NOISE;
    const double before = dot(room->rows, room->residual, room->residual);
    struct candidate best = {0};
    double most = 0;
    for (const struct ppl_stem *stem = room->stems; stem < room->stems + room->stem_count; stem++) {
        uint32_t input = PPL_NONE;
        double removed = 0;
        for (uint32_t i = stem->first; i < room->inputs; i++) {
            const double own = stem->overlap[i] * stem->overlap[i] / stem->squares[i];
            /* The margin lets the first of equals win, whatever the rounding. */
            if (stem->squares[i] > LEAST_NEW * stem->whole[i] && own > removed * (1 + 1e-6)) {
                removed = own;
                input = i;
            }
        }
        const double cost = log(rows) / 2 + (stem->term.degree + 1) * log(room->inputs + 1);
        const double gain =
            (rows - room->chosen) / 2 * log((before + least) / (fmax(before - removed, 0) + least));
        if (gain - cost > most * (1 + 1e-6)) {
            most = gain - cost;
            best = (struct candidate){stem, input, cost};
        }
    }
    return best;
}

double ppl_terms_choose(struct ppl_leaf *leaf, const struct ppl_inputs *inputs, uint32_t count,
                        const double *const *rows, const double *changes,
                        struct ppl_terms_room *room)
{
    sample(room, inputs, count, rows, changes);
    double values[PPL_SAMPLE_ROWS];
    for (uint32_t i = 0; i < room->rows; i++)
        values[i] = 1;
    room->chosen = room->stem_count = 0;
    leaf->terms[0] = (struct ppl_term){0};
    take(room, values);
    add_stem(room, leaf->terms[0], values, 0);
    const bool has_pairs = room->inputs <= PPL_PAIRED_INPUTS;
    for (uint32_t i = 0; has_pairs && i < room->inputs; i++)
        add_stem(room, (struct ppl_term){1, {room->factors[i]}}, room->columns[i], i);

    double cost = log(count) / 2;
    while (room->chosen < PPL_LEAF_TERMS && room->chosen * ROWS_PER_TERM <= room->rows) {
        const struct candidate best = best_candidate(room);
        if (!best.stem)
            break;
        struct ppl_term *const term = leaf->terms + room->chosen;
        *term = best.stem->term;
        term->factors[term->degree++] = room->factors[best.input];
        multiply(room->rows, best.stem->values, room->columns[best.input], values);
        take(room, values);
        if (term->degree < PPL_TERM_DEGREE && (term->degree > 1 || !has_pairs))
            add_stem(room, *term, values, 0);
        cost += best.cost;
    }
    leaf->size = room->chosen;
    return cost;
}
