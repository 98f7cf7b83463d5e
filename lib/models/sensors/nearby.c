/*
 * Gaussian process regression (Rasmussen and Williams 2006, algorithm 2.1) on the nearest steps. It
 * follows smooth dynamics in several sensors far more closely than a tree, but is too slow to plan
 * with. For the kernel K = exp(-distance^2 / 2) + nugget I = L L', z = L^-1 (y - mean y), and the
 * row's own column l = L^-1 k,
 *
 *     change = mean y + l'z,    variance = (1 + nugget - l'l) z'z / n.
 *
 * Each sensor takes the nugget of most evidence, which is least n/2 log z'z + log det L.
 */
#include "models/sensors/nearby.h"

#include "base/check.h"

#include <gsl/gsl_cblas.h>
#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

/* Time grows with the cube of the neighbours, and the error falls with about their number. */
enum { NEIGHBOURS = 64, LEAST_NEIGHBOURS = 16, SIDE = NEIGHBOURS + 1 };

/* The kernel's lengths, in ranges of a sensor and of the actions, whose effects are often linear.
 */
#define SENSOR_LENGTH 0.8
#define ACTION_LENGTH 3.0
/* Both lie far above rounding, so K is positive definite and GSL cannot fail to factor it. */
static const double NUGGETS[] = {1e-8, 1e-4};

struct metric {
    uint32_t count;
    uint32_t columns[PPL_MAX_SENSORS + 1];
    double scales[PPL_MAX_SENSORS + 1];
};

/* The rows, nearest first, and after them the row that is asked about. */
struct neighbours {
    uint32_t count;
    const double *rows[SIDE];
    double squares[SIDE];
};

static void add_axis(struct metric *metric, const struct ppl_steps *steps, uint32_t column,
                     double length)
{
    const double range = ppl_steps_range(steps, column);
    metric->columns[metric->count] = column;
    metric->scales[metric->count++] = range > 1 / PPL_LARGEST_READING ? 1 / (length * range) : 0;
}

static double squared_distance(const struct metric *metric, const double *one, const double *other)
{
    double sum = 0;
    for (uint32_t i = 0; i < metric->count; i++) {
        const double gap =
            (one[metric->columns[i]] - other[metric->columns[i]]) * metric->scales[i];
        sum += gap * gap;
    }
    return sum;
}

/* A step that met other stops followed other laws, and one with a gap or a leap is no example. */
static bool is_alike(const struct ppl_steps *steps, uint64_t mask, const double *step,
                     const double *row)
{
    for (; mask; mask &= mask - 1) {
        const uint32_t sensor = (uint32_t)__builtin_ctzll(mask);
        double next = step[ppl_field_of(sensor, PPL_NEXT)];
        if (step[ppl_field_of(sensor, PPL_IS_KNOWN)] != 1 ||
            ppl_steps_stop(steps, sensor, &next) != row[ppl_field_of(sensor, PPL_STOP)])
            return false;
    }
    return true;
}

static void gather(const struct ppl_steps *steps, uint64_t mask, const struct metric *metric,
                   const double *row, struct neighbours *near)
{
    near->count = 0;
    for (uint32_t i = steps->count; i-- > 0;) {
        const double *const step = ppl_steps_row(steps, i);
        const double square = squared_distance(metric, step, row);
        if ((near->count == NEIGHBOURS && square >= near->squares[NEIGHBOURS - 1]) ||
            !is_alike(steps, mask, step, row))
            continue;
        near->count += near->count < NEIGHBOURS;
        uint32_t at = near->count - 1;
        for (; at > 0 && near->squares[at - 1] > square; at--) {
            near->squares[at] = near->squares[at - 1];
            near->rows[at] = near->rows[at - 1];
        }
        near->squares[at] = square;
        near->rows[at] = step;
    }
    near->rows[near->count] = row;
}

/* Returns the cost of the neighbours' changes in nats, but for log det L. */
static double regress(const struct neighbours *near, const double *factor, uint32_t sensor,
                      struct ppl_estimate *estimate)
{
    const int n = (int)near->count;
    const uint32_t column = ppl_field_of(sensor, PPL_CHANGE);
    double z[NEIGHBOURS];
    double mean = 0;
    for (int i = 0; i < n; i++)
        mean += near->rows[i][column] / n;
    for (int i = 0; i < n; i++)
        z[i] = near->rows[i][column] - mean;
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, n, factor, SIDE, z, 1);
    const double *const own = factor + (size_t)n * SIDE;
    const double squares = cblas_ddot(n, z, 1, z, 1);
    *estimate =
        (struct ppl_estimate){mean + cblas_ddot(n, own, 1, z, 1), own[n] * own[n] * squares / n};
    return n * log(squares) / 2;
}

void ppl_nearby_estimate(const struct ppl_steps *steps, uint64_t mask, const double *row,
                         struct ppl_estimate *estimates)
{
    struct metric metric = {0};
    double costs[PPL_MAX_SENSORS];
    add_axis(&metric, steps, PPL_ACTION, ACTION_LENGTH);
    for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
        costs[sensor] = INFINITY;
        estimates[sensor] = (struct ppl_estimate){0, INFINITY};
        if (mask >> sensor & 1)
            add_axis(&metric, steps, ppl_field_of(sensor, PPL_VALUE), SENSOR_LENGTH);
    }
    struct neighbours near;
    if (mask)
        gather(steps, mask, &metric, row, &near);
    if (!mask || near.count < LEAST_NEIGHBOURS)
        return;

    double kernel[SIDE * SIDE];
    for (uint32_t i = 0; i <= near.count; i++)
        for (uint32_t j = 0; j < i; j++)
            kernel[i * SIDE + j] = exp(-squared_distance(&metric, near.rows[i], near.rows[j]) / 2);
    for (size_t k = 0; k < PPL_COUNT_OF(NUGGETS); k++) {
        double factor[SIDE * SIDE];
        for (size_t i = 0; i <= near.count; i++) {
            memcpy(factor + i * SIDE, kernel + i * SIDE, i * sizeof *factor);
            factor[i * SIDE + i] = 1 + NUGGETS[k];
        }
        gsl_matrix_view view =
            gsl_matrix_view_array_with_tda(factor, near.count + 1, near.count + 1, SIDE);
        gsl_linalg_cholesky_decomp1(&view.matrix);
        double log_determinant = 0;
        for (uint32_t i = 0; i < near.count; i++)
            log_determinant += log(factor[i * SIDE + i]);
        for (uint32_t sensor = 0; sensor < steps->sensors; sensor++) {
            struct ppl_estimate estimate;
            const bool is_wanted = mask >> sensor & 1 && steps->levels[sensor] == 0;
            const double cost =
                is_wanted ? log_determinant + regress(&near, factor, sensor, &estimate) : INFINITY;
            if (cost < costs[sensor]) {
                costs[sensor] = cost;
                estimates[sensor] = estimate;
            }
        }
    }
}
