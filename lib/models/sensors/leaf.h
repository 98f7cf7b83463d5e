/* Bayesian linear regression on a few products of inputs, in square-root form. */
#ifndef PPL_SENSORS_LEAF_H
#define PPL_SENSORS_LEAF_H

#include "models/sensors/steps.h"

enum { PPL_LEAF_TERMS = 16, PPL_TERM_DEGREE = 4 };

/* Changes are in units of a usual one. No noise is taken to be less than this. */
#define PPL_LEAST_NOISE 1e-3

/* An input, scaled to about -1 to 1 over the rows of the fit. */
struct ppl_factor {
    uint32_t column;
    double centre, scale;
};

struct ppl_term {
    uint32_t degree;
    struct ppl_factor factors[PPL_TERM_DEGREE];
};

struct ppl_leaf {
    uint32_t size; /* the first term is the constant 1 */
    struct ppl_term terms[PPL_LEAF_TERMS];
    double count, fitted; /* its rows, and how many its terms were chosen from */
    double jumps;         /* the sum of squares of what was clipped from outliers */
    double root[PPL_LEAF_TERMS + 1][PPL_LEAF_TERMS + 1]; /* R, upper triangular */

    /* Set by ppl_leaf_solve. */
    double weights[PPL_LEAF_TERMS];
    double variance;
};

static inline double ppl_term_value(const struct ppl_term *term, const double *row)
{
    double value = 1;
    for (const struct ppl_factor *f = term->factors; f < term->factors + term->degree; f++)
        value *= (row[f->column] - f->centre) * f->scale;
    return value;
}

/* Forgets all rows, and keeps the terms. */
void ppl_leaf_clear(struct ppl_leaf *leaf);

void ppl_leaf_add(struct ppl_leaf *leaf, const double *row, double change);
void ppl_leaf_solve(struct ppl_leaf *leaf);

/* Adds a row to a solved leaf, with its residual clipped. Tells whether it was an outlier. */
bool ppl_leaf_learn(struct ppl_leaf *leaf, const double *row, double change);

double ppl_leaf_mean(const struct ppl_leaf *leaf, const double *row);

/* The variance of the mean at a row, over that of the noise. */
double ppl_leaf_leverage(const struct ppl_leaf *leaf, const double *row);

/* The residual beyond which a row is an outlier, given the sd of the others. */
double ppl_outlier_bar(double sd);

void ppl_leaf_transfer(struct ppl_leaf *leaf, uint32_t width, ppl_archive *archive);

#endif
