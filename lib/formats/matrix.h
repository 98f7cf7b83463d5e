/*
 * A distribution for each state and action, stored as a background probability that most columns
 * share and a list of exceptions. Equal rows are stored once. So a file of wildcards takes memory
 * in proportion to its lines, not to the square of its states.
 */
#ifndef PPL_FORMATS_MATRIX_H
#define PPL_FORMATS_MATRIX_H

#include "formats/alias.h"

/* A row lists its exceptions in rising order, then this item with the mass of all the rest. */
#define PPL_BACKGROUND PPL_NONE

typedef struct ppl_matrix {
    uint32_t states, actions, width;
    uint32_t *row_of; /* [states * actions] */
    ppl_alias_table rows;

    /* Where a row with a background is written out in full; NULL if no row has one. */
    uint32_t *columns;     /* [width] */
    double *probabilities; /* [width] */
} ppl_matrix;

/* Prepares for the calls below, once all rows are there. */
ppl_status ppl_matrix_seal(ppl_matrix *matrix, ppl_error *error);
void ppl_matrix_release(ppl_matrix *matrix);
uint64_t ppl_matrix_hash(const ppl_matrix *matrix, uint64_t hash);

/* Valid until the next call. There are none for a state or action out of range. */
ppl_outcomes ppl_matrix_outcomes(ppl_matrix *matrix, uint32_t state, uint32_t action);

/* Gives only the exceptions of a row, and returns the probability of each other column. */
double ppl_matrix_exceptions(const ppl_matrix *matrix, uint32_t state, uint32_t action,
                             ppl_outcomes *row);

/* Draws evenly among the columns that are not exceptions in a row. */
uint32_t ppl_matrix_draw_background(const ppl_matrix *matrix, uint32_t row, ppl_random *random);

static inline uint32_t ppl_matrix_draw(const ppl_matrix *matrix, uint32_t state, uint32_t action,
                                       ppl_random *random)
{
    const uint32_t row = matrix->row_of[state * matrix->actions + action];
    const uint32_t column = ppl_alias_draw(&matrix->rows, row, random);
    return column != PPL_BACKGROUND ? column : ppl_matrix_draw_background(matrix, row, random);
}

#endif
