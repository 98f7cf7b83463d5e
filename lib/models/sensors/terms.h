/* Choosing the terms of a leaf. */
#ifndef PPL_SENSORS_TERMS_H
#define PPL_SENSORS_TERMS_H

#include "models/sensors/leaf.h"

/* Terms are chosen on a sample of the rows. Up to a number of inputs, all their pairs are tried. */
enum { PPL_SAMPLE_ROWS = 384, PPL_PAIRED_INPUTS = 20 };

/* A term that may be multiplied by an input, with what is known of each such product. */
struct ppl_stem {
    struct ppl_term term;
    uint32_t first; /* input that it is tried with */
    double values[PPL_SAMPLE_ROWS];
    double whole[PPL_MOST_COLUMNS];   /* the product's sum of squares */
    double squares[PPL_MOST_COLUMNS]; /* the same of its part that the chosen terms miss */
    double overlap[PPL_MOST_COLUMNS]; /* its dot product with the residual */
};

/* Room for the choice, which keeps nothing in it. */
struct ppl_terms_room {
    uint32_t rows, inputs, stem_count, chosen;
    struct ppl_factor factors[PPL_MOST_COLUMNS];
    double columns[PPL_MOST_COLUMNS][PPL_SAMPLE_ROWS];
    double basis[PPL_LEAF_TERMS][PPL_SAMPLE_ROWS]; /* orthonormal, over the chosen terms */
    double residual[PPL_SAMPLE_ROWS];
    struct ppl_stem stems[1 + PPL_PAIRED_INPUTS + PPL_LEAF_TERMS];
};

/* Sets a leaf's terms from rows, at least one, and their changes. Returns the terms' cost in nats.
 */
double ppl_terms_choose(struct ppl_leaf *leaf, const struct ppl_inputs *inputs, uint32_t count,
                        const double *const *rows, const double *changes,
                        struct ppl_terms_room *room);

#endif
