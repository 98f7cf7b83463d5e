/* The generated worlds that are a plain table of transitions: dense, 1-2-3 and chain. */
#include "worlds/world.h"

#include <gsl/gsl_sort_double.h>
#include <stdlib.h>

struct table {
    ppl_world world;
    uint32_t actions;
    ppl_alias_table rows; /* [states * actions] */
};

/* Adds the rows of one state. */
typedef ppl_status draw_state(struct table *table, uint32_t state, ppl_random *random,
                              ppl_error *error);

static ppl_status act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct table *const table = self;
    ppl_world *const world = &table->world;
    const uint32_t row = world->state * table->actions + action;
    seen->state = world->state = ppl_alias_draw(&table->rows, row, &world->noise);
    return PPL_OK;
}

static void outcomes(void *self, uint32_t state, uint32_t action, ppl_outcomes *found)
{
    const struct table *const table = self;
    *found = ppl_alias_outcomes(&table->rows, state * table->actions + action);
}

static void destroy(void *self)
{
    struct table *const table = self;
    ppl_alias_release(&table->rows);
    ppl_world_destroy(table);
}

static const ppl_body_type table_type = {
    .size = sizeof table_type,
    .reset = ppl_world_reset,
    .act = act,
    .destroy = destroy,
    .transfer = ppl_world_transfer,
    .outcomes = outcomes,
    .jump = ppl_world_jump,
};

/* What tells one of these worlds from another. */
struct recipe {
    uint32_t states, actions;
    uint32_t start;
    double entries; /* for each state */
    draw_state *draw;
};

static ppl_status fill(struct table *table, const struct recipe *recipe, ppl_seed seed,
                       ppl_error *error)
{
    ppl_random random = ppl_random_start(seed, PPL_RANDOM_WORLD);
    table->world.states = recipe->states;
    table->world.start = recipe->start;
    table->actions = recipe->actions;
    for (uint32_t state = 0; state < recipe->states; state++)
        PPL_TRY(recipe->draw(table, state, &random, error));
    table->world.fingerprint = ppl_alias_hash(&table->rows, recipe->actions);
    return ppl_alias_seal(&table->rows, error);
}

static ppl_status open_table(const struct recipe *recipe, const ppl_setting *settings,
                             ppl_seed seed, ppl_body **body, ppl_error *error)
{
    char nothing = 0;
    PPL_TRY(ppl_settings_read(ppl_no_settings, settings, &nothing, error));
    if (recipe->actions > PPL_MAX_ACTIONS || recipe->states * recipe->entries > PPL_MAX_ENTRIES)
        return PPL_FAIL(error, PPL_E_LIMIT,
                        "the world is over the limit of %d transitions or of %d actions",
                        PPL_MAX_ENTRIES, PPL_MAX_ACTIONS);
    struct table *const table = ppl_world_new(sizeof *table, NULL, seed);
    if (!table)
        return PPL_OUT_OF_MEMORY(error);
    const ppl_body_info info = {.states = recipe->states, .actions = recipe->actions};
    return ppl_world_finish(fill(table, recipe, seed, error), &table_type, info, table, body,
                            error);
}

static ppl_status parse_states(const char *usage, const char *argument, uint32_t fewest,
                               uint32_t *states, ppl_error *error)
{
    uint64_t value = *states;
    if (argument)
        PPL_TRY(ppl_parse_whole(usage, argument, fewest, PPL_MAX_STATES, &value, error));
    *states = (uint32_t)value;
    return PPL_OK;
}

/* The gaps between sorted uniform draws are Dirichlet(1), exactly and on every machine. */
static ppl_status draw_dense(struct table *table, uint32_t state, ppl_random *random,
                             ppl_error *error)
{
    (void)state;
    const uint32_t states = table->world.states;
    double *const cuts = calloc(states + 1, sizeof *cuts);
    if (!cuts)
        return PPL_OUT_OF_MEMORY(error);
    cuts[states] = 1;

    ppl_status status = PPL_OK;
    for (uint32_t action = 0; action < table->actions && status == PPL_OK; action++) {
        for (uint32_t i = 1; i < states; i++)
            cuts[i] = ppl_draw_uniform(random);
        gsl_sort(cuts, 1, states);
        for (uint32_t next = 0; next < states && status == PPL_OK; next++)
            if (cuts[next + 1] > cuts[next])
                status = ppl_alias_add(&table->rows, next, cuts[next + 1] - cuts[next], error);
        if (status == PPL_OK)
            status = ppl_alias_end_row(&table->rows, NULL, error);
    }
    free(cuts);
    return status;
}

static ppl_status open_dense(const char *argument, const ppl_setting *settings, ppl_seed seed,
                             const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)host;
    struct recipe recipe = {.states = 10, .actions = 4, .draw = draw_dense};
    PPL_TRY(ppl_parse_sizes("dense:NxM", argument, &recipe.states, &recipe.actions, error));
    recipe.entries = (double)recipe.states * recipe.actions;
    return open_table(&recipe, settings, seed, body, error);
}

/* State 0 absorbs by being a target far more often. Its own rows are drawn like any other's. */
static ppl_status draw_123(struct table *table, uint32_t state, ppl_random *random,
                           ppl_error *error)
{
    (void)state;
    double miss = 1;
    for (uint32_t count = 1; count <= table->actions; count++) {
        miss *= 0.75;
        uint32_t targets[3] = {0};
        for (uint32_t i = ppl_draw_uniform(random) < miss ? 0 : 1; i < count;) {
            const uint32_t target = 1 + ppl_draw_below(random, table->world.states - 1);
            if (target != targets[0] && target != targets[1])
                targets[i++] = target;
        }
        for (uint32_t i = 0; i < count; i++)
            PPL_TRY(ppl_alias_add(&table->rows, targets[i], 1, error));
        PPL_TRY(ppl_alias_end_row(&table->rows, NULL, error));
    }
    return PPL_OK;
}

static ppl_status open_123(const char *argument, const ppl_setting *settings, ppl_seed seed,
                           const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)host;
    struct recipe recipe = {.states = 20, .actions = 3, .start = 1, .entries = 6, .draw = draw_123};
    PPL_TRY(parse_states("123:N", argument, 4, &recipe.states, error));
    return open_table(&recipe, settings, seed, body, error);
}

static ppl_status draw_chain(struct table *table, uint32_t state, ppl_random *random,
                             ppl_error *error)
{
    const uint32_t sides[2] = {state - (state > 0), state + (state + 1 < table->world.states)};
    const uint32_t swap = ppl_draw_below(random, 2);
    for (uint32_t action = 0; action < 2; action++) {
        PPL_TRY(ppl_alias_add(&table->rows, sides[action ^ swap], 1, error));
        PPL_TRY(ppl_alias_end_row(&table->rows, NULL, error));
    }
    return PPL_OK;
}

static ppl_status open_chain(const char *argument, const ppl_setting *settings, ppl_seed seed,
                             const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)host;
    struct recipe recipe = {.states = 50, .actions = 2, .entries = 2, .draw = draw_chain};
    PPL_TRY(parse_states("chain:N", argument, 2, &recipe.states, error));
    return open_table(&recipe, settings, seed, body, error);
}

const ppl_body_kind ppl_dense_kind = {
    .size = sizeof ppl_dense_kind,
    .name = "dense",
    .usage = "dense[:NxM]",
    .summary = "N states and M actions (10x4), each of which can lead anywhere",
    .settings = ppl_no_settings,
    .open = open_dense,
};

const ppl_body_kind ppl_123_kind = {
    .size = sizeof ppl_123_kind,
    .name = "123",
    .usage = "123[:N]",
    .summary = "N states (20), and three actions that have one, two and three outcomes",
    .settings = ppl_no_settings,
    .open = open_123,
};

const ppl_body_kind ppl_chain_kind = {
    .size = sizeof ppl_chain_kind,
    .name = "chain",
    .usage = "chain[:N]",
    .summary = "N states (50) in a line, with left and right shuffled in each",
    .settings = ppl_no_settings,
    .open = open_chain,
};
