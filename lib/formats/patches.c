#include "formats/patches.h"

#include "base/grow.h"

#include <gsl/gsl_sort_uint.h>
#include <math.h>

/* PPL_ANY wraps round to 0. */
static size_t bucket(const ppl_patches *patches, uint32_t state, uint32_t action)
{
    return (size_t)(uint32_t)(state + 1) * (patches->actions + 1) + (uint32_t)(action + 1);
}

ppl_status ppl_patches_start(ppl_patches *patches, uint32_t states, uint32_t actions,
                             uint32_t width, ppl_error *error)
{
    *patches = (ppl_patches){.states = states, .actions = actions, .width = width};
    patches->latest = calloc((size_t)(states + 1) * (actions + 1), sizeof *patches->latest);
    return patches->latest ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

void ppl_patches_release(ppl_patches *patches)
{
    free(patches->latest);
    free(patches->list);
    *patches = (ppl_patches){0};
}

ppl_status ppl_patches_add(ppl_patches *patches, uint32_t state, uint32_t action, ppl_patch patch,
                           ppl_error *error)
{
    if (patches->count == PPL_MAX_PROBABILITIES)
        return PPL_FAIL(error, PPL_E_LIMIT, "over the limit of %d probabilities",
                        PPL_MAX_PROBABILITIES);
    PPL_TRY(PPL_GROW(patches->list, patches->capacity, patches->count + 1, error));
    uint32_t *const latest = &patches->latest[bucket(patches, state, action)];
    patch.previous = *latest;
    patches->list[patches->count++] = patch;
    *latest = patches->count;
    return PPL_OK;
}

/* The patches that match one row: four chains, each from the latest back. */
struct walk {
    const ppl_patch *list;
    uint32_t chains[4];
};

static struct walk walk_row(const ppl_patches *patches, uint32_t state, uint32_t action)
{
    const uint32_t *const latest = patches->latest;
    return (struct walk){
        patches->list,
        {latest[bucket(patches, state, action)], latest[bucket(patches, state, PPL_ANY)],
         latest[bucket(patches, PPL_ANY, action)], latest[bucket(patches, PPL_ANY, PPL_ANY)]}};
}

/* Before the first patch, the whole row is 0. */
static ppl_patch walk_back(struct walk *walk)
{
    uint32_t *latest = &walk->chains[0];
    for (size_t i = 1; i < PPL_COUNT_OF(walk->chains); i++)
        latest = walk->chains[i] > *latest ? &walk->chains[i] : latest;
    if (*latest == 0)
        return (ppl_patch){.column = PPL_ANY};
    const ppl_patch patch = walk->list[*latest - 1];
    *latest = patch.previous;
    return patch;
}

struct resolver {
    const ppl_patches *patches;
    const ppl_matrix *start;
    double tolerance;
    ppl_matrix *matrix;
    ppl_bad_row *bad;

    bool only_counting;
    uint32_t expanded; /* entries visited */
    uint32_t rows;     /* distinct ones so far */

    /* The exceptions in the row at hand. */
    uint32_t count;
    unsigned *columns; /* [width] */
    double *values;    /* [width] by column */
    bool *is_set;      /* [width] by column */
};

static void set_once(struct resolver *self, uint32_t column, double value)
{
    self->expanded++;
    if (self->only_counting || self->is_set[column])
        return;
    self->is_set[column] = true;
    self->values[column] = value;
    self->columns[self->count++] = column;
}

/* Applies a patch that sets a whole row, and returns the background. */
static double set_whole(struct resolver *self, uint32_t state, ppl_patch patch)
{
    if (patch.column == PPL_ANY)
        return patch.value;
    if (patch.column == PPL_IDENTITY) {
        set_once(self, state, 1);
        return 0;
    }
    const ppl_outcomes start = ppl_alias_outcomes(&self->start->rows, 0);
    for (uint32_t i = 0; i < start.count; i++) {
        if (start.states[i] == PPL_BACKGROUND)
            return start.probabilities[i] / (self->start->width - i);
        set_once(self, start.states[i], start.probabilities[i]);
    }
    return 0;
}

/* What rounding may have moved a value by. One of under three decimals is taken as exact. */
static double rounding_of(double value)
{
    double unit = 0.01;
    while (unit > 1e-9 && fabs(remainder(value, unit)) > 1e-13)
        unit /= 10;
    return unit < 0.005 ? unit / 2 : 0;
}

/* A sum may miss 1 by the tolerance and by the rounding of its terms, up to a hundredth. */
static bool sums_to_one(const struct resolver *self, double sum, double background)
{
    const double excess = fabs(sum - 1) - self->tolerance;
    if (excess <= 0)
        return sum > 0;
    double rounding = rounding_of(background) * (self->patches->width - self->count);
    for (uint32_t i = 0; i < self->count; i++)
        rounding += rounding_of(self->values[self->columns[i]]);
    return excess <= fmin(rounding, 0.01);
}

static ppl_status store_row(struct resolver *self, double background, ppl_error *error)
{
    ppl_alias_table *const rows = &self->matrix->rows;
    const double rest = background * (self->patches->width - self->count);
    gsl_sort_uint(self->columns, 1, self->count);
    for (uint32_t i = 0; i < self->count; i++) {
        const uint32_t column = self->columns[i];
        self->is_set[column] = false;
        if (self->values[column] > 0 || rest > 0)
            PPL_TRY(ppl_alias_add(rows, column, self->values[column], error));
    }
    if (rest > 0)
        PPL_TRY(ppl_alias_add(rows, PPL_BACKGROUND, rest, error));
    PPL_TRY(ppl_alias_end_row(rows, &self->bad->sum, error));
    return sums_to_one(self, self->bad->sum, background) ? PPL_OK : PPL_E_FORMAT;
}

/* Rows that several states share: one for each action's wildcards, and one for a plain reset. */
struct shared {
    uint32_t of_action[PPL_MAX_ACTIONS];
    uint32_t of_reset;
};

static ppl_status resolve_row(struct resolver *self, struct shared *shared, uint32_t state,
                              uint32_t action, ppl_error *error)
{
    struct walk walk = walk_row(self->patches, state, action);
    uint32_t *share = walk.chains[0] || walk.chains[1] ? NULL : &shared->of_action[action];
    ppl_patch patch = walk_back(&walk);
    if (patch.column == PPL_RESET)
        share = &shared->of_reset;
    uint32_t *const row = &self->matrix->row_of[state * self->patches->actions + action];
    if (share && *share != PPL_NONE) {
        *row = *share;
        return PPL_OK;
    }

    *self->bad = (ppl_bad_row){state, action, patch.line, 0};
    self->count = 0;
    for (; patch.column < PPL_RESET; patch = walk_back(&walk))
        set_once(self, patch.column, patch.value);
    const double background = set_whole(self, state, patch);
    if (self->expanded > PPL_MAX_PROBABILITIES)
        return PPL_FAIL(error, PPL_E_LIMIT, "wildcards expand past the limit of %d probabilities",
                        PPL_MAX_PROBABILITIES);
    *row = self->rows++;
    if (share && patch.column != PPL_IDENTITY)
        *share = *row;
    return self->only_counting ? PPL_OK : store_row(self, background, error);
}

static ppl_status resolve_rows(struct resolver *self, bool only_counting, ppl_error *error)
{
    struct shared shared;
    memset(&shared, 0xFF, sizeof shared); /* PPL_NONE */
    self->only_counting = only_counting;
    self->expanded = self->rows = 0;
    for (uint32_t state = 0; state < self->patches->states; state++)
        for (uint32_t action = 0; action < self->patches->actions; action++)
            PPL_TRY(resolve_row(self, &shared, state, action, error));
    return PPL_OK;
}

ppl_status ppl_patches_resolve(ppl_patches *patches, const ppl_matrix *start, double tolerance,
                               ppl_matrix *matrix, ppl_bad_row *bad, ppl_error *error)
{
    *matrix = (ppl_matrix){
        .states = patches->states,
        .actions = patches->actions,
        .width = patches->width,
        .row_of = calloc((size_t)patches->states * patches->actions, sizeof *matrix->row_of),
    };
    struct resolver self = {
        .patches = patches,
        .start = start,
        .tolerance = tolerance,
        .matrix = matrix,
        .bad = bad,
        .columns = calloc(patches->width, sizeof *self.columns),
        .values = calloc(patches->width, sizeof *self.values),
        .is_set = calloc(patches->width, sizeof *self.is_set),
    };
    /* Counting first refuses a file past the limit before it has cost time or memory. */
    const bool has_room = self.columns && self.values && self.is_set && matrix->row_of;
    ppl_status status = has_room ? resolve_rows(&self, true, error) : PPL_OUT_OF_MEMORY(error);
    if (status == PPL_OK)
        status = resolve_rows(&self, false, error);
    free(self.columns);
    free(self.values);
    free(self.is_set);
    ppl_patches_release(patches);
    return status == PPL_OK ? ppl_matrix_seal(matrix, error) : status;
}
