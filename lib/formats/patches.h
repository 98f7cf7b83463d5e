/*
 * The T, O or start entries of a Cassandra file, kept as written until the file has been read. A
 * later entry replaces an earlier one, so a row is found by walking back through the entries that
 * match it, as far as one that sets the whole row.
 */
#ifndef PPL_FORMATS_PATCHES_H
#define PPL_FORMATS_PATCHES_H

#include "formats/matrix.h"

/* Any state, action or column. The other two are columns that set a whole row too. */
#define PPL_ANY PPL_NONE
#define PPL_IDENTITY (PPL_NONE - 1)
#define PPL_RESET (PPL_NONE - 2)

typedef struct ppl_patch {
    uint32_t column;
    uint32_t line;
    double value;
    uint32_t previous; /* for the same state and action; patches count from 1, and 0 is none */
} ppl_patch;

typedef struct ppl_patches {
    uint32_t states, actions, width;
    uint32_t *latest; /* [(states + 1) * (actions + 1)] with PPL_ANY first */
    ppl_patch *list;  /* [count] */
    uint32_t count;
    size_t capacity;
} ppl_patches;

/* A row that does not sum to 1. */
typedef struct ppl_bad_row {
    uint32_t state, action;
    uint32_t line; /* of its last entry; 0 if it has none */
    double sum;
} ppl_bad_row;

/* Zeroed patches can be released, as can those that failed to start. */
ppl_status ppl_patches_start(ppl_patches *patches, uint32_t states, uint32_t actions,
                             uint32_t width, ppl_error *error);
void ppl_patches_release(ppl_patches *patches);

ppl_status ppl_patches_add(ppl_patches *patches, uint32_t state, uint32_t action, ppl_patch patch,
                           ppl_error *error);

/*
 * Fills a zeroed matrix, and releases the patches. PPL_RESET copies the one row of start. A row
 * whose sum is 0, or further from 1 than tolerance and its rounding explain, gives PPL_E_FORMAT
 * and is described in bad instead of error.
 */
ppl_status ppl_patches_resolve(ppl_patches *patches, const ppl_matrix *start, double tolerance,
                               ppl_matrix *matrix, ppl_bad_row *bad, ppl_error *error);

#endif
