/*
 * For the terms X and changes y of its rows, a leaf keeps the triangular R with
 *
 *     R'R = [X y]'[X y] + ridge I,    R = [A b; 0 r].
 *
 * The weights solve A w = b, the residuals' squares sum to r^2, and the leverage of terms x is
 * |A^-T x|^2. A row is added by Givens rotations, so nothing is factored and no GSL call can fail.
 */
#include "models/sensors/leaf.h"

#include <gsl/gsl_cblas.h>
#include <math.h>
#include <string.h>

/* The root of the ridge: small enough to bias no fit that has data. */
#define RIDGE 1e-3
/* An outlier is this many sd out, and this part of a usual change: less is only a poor fit. */
#define OUTLIER_SDS 6
#define LEAST_OUTLIER 0.1
/* Terms and changes are clipped to this, so that R stays finite however far out a reading is. */
#define LARGEST 1e9

enum { STRIDE = PPL_LEAF_TERMS + 1 };

static void evaluate(const struct ppl_leaf *leaf, const double *row, double *x)
{
    for (uint32_t t = 0; t < leaf->size; t++)
        x[t] = ppl_clip(ppl_term_value(leaf->terms + t, row), -LARGEST, LARGEST);
}

void ppl_leaf_clear(struct ppl_leaf *leaf)
{
    memset(leaf->root, 0, sizeof leaf->root);
    for (uint32_t t = 0; t <= leaf->size; t++)
        leaf->root[t][t] = RIDGE;
    leaf->count = leaf->jumps = 0;
}

void ppl_leaf_add(struct ppl_leaf *leaf, const double *row, double change)
{
    double x[STRIDE];
    evaluate(leaf, row, x);
    x[leaf->size] = ppl_clip(change, -LARGEST, LARGEST);
    for (uint32_t t = 0; t <= leaf->size; t++) {
        double *const r = &leaf->root[t][t];
        const double inverse = 1 / sqrt(*r * *r + x[t] * x[t]);
        cblas_drot((int)(leaf->size + 1 - t), r, 1, x + t, 1, *r * inverse, x[t] * inverse);
    }
    leaf->count++;
}

void ppl_leaf_solve(struct ppl_leaf *leaf)
{
    const uint32_t size = leaf->size;
    for (uint32_t t = 0; t < size; t++)
        leaf->weights[t] = leaf->root[t][size];
    cblas_dtrsv(CblasRowMajor, CblasUpper, CblasNoTrans, CblasNonUnit, (int)size, leaf->root[0],
                STRIDE, leaf->weights, 1);
    const double squares = leaf->root[size][size] * leaf->root[size][size];
    const double spare = leaf->count - size;
    leaf->variance = (spare >= 1 ? squares / spare : 1) + PPL_LEAST_NOISE * PPL_LEAST_NOISE;
}

double ppl_leaf_mean(const struct ppl_leaf *leaf, const double *row)
{
    double mean = 0;
    for (uint32_t t = 0; t < leaf->size; t++)
        mean += leaf->weights[t] * ppl_term_value(leaf->terms + t, row);
    return ppl_clip(mean, -LARGEST, LARGEST);
}

double ppl_leaf_leverage(const struct ppl_leaf *leaf, const double *row)
{
    double x[STRIDE];
    evaluate(leaf, row, x);
    cblas_dtrsv(CblasRowMajor, CblasUpper, CblasTrans, CblasNonUnit, (int)leaf->size, leaf->root[0],
                STRIDE, x, 1);
    return ppl_clip(cblas_ddot((int)leaf->size, x, 1, x, 1), 0, LARGEST);
}

double ppl_outlier_bar(double sd)
{
    return fmax(OUTLIER_SDS * sd, LEAST_OUTLIER);
}

bool ppl_leaf_learn(struct ppl_leaf *leaf, const double *row, double change)
{
    const double mean = ppl_leaf_mean(leaf, row);
    const double sd = sqrt(leaf->variance * (1 + ppl_leaf_leverage(leaf, row)));
    const double residual = ppl_clip(change - mean, -LARGEST, LARGEST);
    const bool is_outlier = fabs(residual) > ppl_outlier_bar(sd);
    ppl_leaf_add(leaf, row, is_outlier ? mean + copysign(sd, residual) : change);
    leaf->jumps += is_outlier ? residual * residual : 0;
    ppl_leaf_solve(leaf);
    return is_outlier;
}

void ppl_leaf_transfer(struct ppl_leaf *leaf, uint32_t width, ppl_archive *archive)
{
    uint32_t others = leaf->size ? leaf->size - 1 : 0;
    ppl_archive_index(archive, &others, PPL_LEAF_TERMS);
    leaf->size = others + 1;
    for (struct ppl_term *term = leaf->terms + 1; term < leaf->terms + leaf->size; term++) {
        ppl_archive_index(archive, &term->degree, PPL_TERM_DEGREE + 1);
        for (struct ppl_factor *f = term->factors; f < term->factors + term->degree; f++) {
            ppl_archive_index(archive, &f->column, width);
            ppl_archive_real(archive, &f->centre, -INFINITY, INFINITY);
            ppl_archive_real(archive, &f->scale, 0, INFINITY);
        }
    }
    ppl_archive_real(archive, &leaf->count, 0, 1e18);
    ppl_archive_real(archive, &leaf->fitted, 0, PPL_MOST_STEPS);
    ppl_archive_real(archive, &leaf->jumps, 0, 1e50);
    for (uint32_t i = 0; i <= leaf->size; i++)
        for (uint32_t j = i; j <= leaf->size; j++)
            ppl_archive_real(archive, &leaf->root[i][j], i == j ? RIDGE / 2 : -1e30, 1e30);
    if (ppl_archive_is_reading(archive) && ppl_archive_status(archive, NULL) == PPL_OK)
        ppl_leaf_solve(leaf);
}
