#include "formats/matrix.h"

#include "base/check.h"

#include <stdlib.h>

static bool has_background(ppl_outcomes row)
{
    return row.states[row.count - 1] == PPL_BACKGROUND;
}

ppl_status ppl_matrix_seal(ppl_matrix *matrix, ppl_error *error)
{
    PPL_TRY(ppl_alias_seal(&matrix->rows, error));
    for (uint32_t row = 0; row < matrix->rows.count; row++) {
        if (!has_background(ppl_alias_outcomes(&matrix->rows, row)))
            continue;
        matrix->columns = malloc(matrix->width * sizeof *matrix->columns);
        matrix->probabilities = malloc(matrix->width * sizeof *matrix->probabilities);
        return matrix->columns && matrix->probabilities ? PPL_OK : PPL_OUT_OF_MEMORY(error);
    }
    return PPL_OK;
}

void ppl_matrix_release(ppl_matrix *matrix)
{
    free(matrix->row_of);
    ppl_alias_release(&matrix->rows);
    free(matrix->columns);
    free(matrix->probabilities);
}

uint64_t ppl_matrix_hash(const ppl_matrix *matrix, uint64_t hash)
{
    for (uint32_t i = 0; i < matrix->states * matrix->actions; i++)
        hash = ppl_hash_add(hash, matrix->row_of[i]);
    return ppl_alias_hash(&matrix->rows, ppl_hash_add(hash, matrix->width));
}

double ppl_matrix_exceptions(const ppl_matrix *matrix, uint32_t state, uint32_t action,
                             ppl_outcomes *row)
{
    *row = ppl_alias_outcomes(&matrix->rows, matrix->row_of[state * matrix->actions + action]);
    if (!has_background(*row))
        return 0;
    row->count--;
    return row->probabilities[row->count] / (matrix->width - row->count);
}

ppl_outcomes ppl_matrix_outcomes(ppl_matrix *matrix, uint32_t state, uint32_t action)
{
    if (state >= matrix->states || action >= matrix->actions)
        return (ppl_outcomes){0};
    ppl_outcomes row;
    const double background = ppl_matrix_exceptions(matrix, state, action, &row);
    if (background == 0)
        return row;

    uint32_t count = 0;
    for (uint32_t column = 0, i = 0; column < matrix->width; column++) {
        matrix->columns[count] = column;
        matrix->probabilities[count] =
            row.states[i] == column ? row.probabilities[i++] : background;
        count += matrix->probabilities[count] > 0;
    }
    return (ppl_outcomes){count, matrix->columns, matrix->probabilities};
}

uint32_t ppl_matrix_draw_background(const ppl_matrix *matrix, uint32_t row, ppl_random *random)
{
    const ppl_outcomes listed = ppl_alias_outcomes(&matrix->rows, row);
    const uint32_t rank = ppl_draw_below(random, matrix->width - (listed.count - 1));
    /* Exception i has states[i] - i background columns before it. */
    uint32_t passed = 0;
    for (uint32_t ahead = listed.count - 1; passed < ahead;) {
        const uint32_t middle = passed + (ahead - passed) / 2;
        if (listed.states[middle] - middle <= rank)
            passed = middle + 1;
        else
            ahead = middle;
    }
    return rank + passed;
}
