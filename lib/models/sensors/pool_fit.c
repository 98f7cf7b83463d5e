/*
 * A search over contexts, by their evidence: the log prior, plus the log probability of each row
 * given those before it. Each input has a niche, which keeps the best context that tests it, so
 * that the pool stays varied (as in MAP-Elites, Mouret and Clune 2015). New contexts are those of
 * the niches with one test added, dropped or replaced.
 */
#include "models/sensors/pool_fit.h"

#include <math.h>

/* Random changes tried in a fit. More find a context sooner whose parts each say little. */
enum { PROPOSALS = 64, NICHES = PPL_POOL_CONTEXTS - 1 };

struct search {
    const struct ppl_pool *pool;
    const struct ppl_steps *steps;
    struct ppl_pool_room *room;
    ppl_random *random;
    uint32_t rows;
    struct ppl_inputs inputs; /* those that vary */
    uint8_t niche_of[PPL_MOST_COLUMNS];
    struct ppl_pool_context best, niches[NICHES]; /* one without tests is empty */
};

/* Sets a context's evidence, cells and best alpha. */
static void score(const struct search *search, struct ppl_pool_context *context)
{
    struct ppl_pool_room *const room = search->room;
    ppl_index index = {room->buckets, 2};
    while (index.size < 2 * search->rows)
        index.size *= 2;
    memset(index.buckets, 0, index.size * sizeof *index.buckets);
    memset(context->firsts, 0, sizeof context->firsts);
    context->cells = 0;

    double priors[PPL_POOL_SYMBOLS];
    for (uint32_t s = 0; s <= search->pool->symbols; s++)
        priors[s] = ppl_pool_prior(search->pool, s);
    double logs[PPL_ALPHAS] = {0};
    double above[PPL_ALPHAS] = {1, 1, 1};
    double below[PPL_ALPHAS] = {1, 1, 1};
    for (uint32_t i = 0; i < search->rows; i++) {
        ppl_probe probe = ppl_index_probe(&index, ppl_pool_context_key(context, 0, room->rows[i]));
        if (!ppl_probe_next(&probe)) {
            ppl_index_add(&index, probe.hash, probe.item = context->cells);
            room->cells[probe.item] = (struct ppl_pool_cell){0};
        }
        struct ppl_pool_cell *const cell = room->cells + probe.item;
        const uint32_t s = room->symbols[i];
        const double mean =
            (context->firsts[s] + priors[s]) / (context->firsts[PPL_POOL_SYMBOLS] + 1);
        for (uint32_t a = 0; a < PPL_ALPHAS; a++) {
            above[a] *= cell->counts[s] + PPL_ALPHA[a] * mean;
            below[a] *= cell->counts[PPL_POOL_SYMBOLS] + PPL_ALPHA[a];
        }
        ppl_pool_context_count(context, cell, s);
        /* A logarithm now and then keeps the products in range. */
        for (uint32_t a = 0; (i % 32 == 31 || i + 1 == search->rows) && a < PPL_ALPHAS; a++) {
            logs[a] += log(above[a] / below[a]);
            above[a] = below[a] = 1;
        }
    }
    context->alpha = 0;
    for (uint32_t a = 1; a < PPL_ALPHAS; a++)
        context->alpha = logs[a] > logs[context->alpha] ? a : context->alpha;
    context->evidence = logs[context->alpha] + ppl_pool_context_log_prior(search->pool, context);
}

/* A context takes the niche of the weakest rival that it beats, unless its like is there. */
static void propose(struct search *search, struct ppl_pool_context context)
{
    if (context.size == 0)
        return;
    score(search, &context);
    struct ppl_pool_context *weakest = search->niches + search->niche_of[context.tests[0].column];
    for (uint32_t t = 0; t < context.size; t++) {
        struct ppl_pool_context *const rival =
            search->niches + search->niche_of[context.tests[t].column];
        if (rival->evidence == context.evidence)
            return;
        weakest = rival->evidence < weakest->evidence ? rival : weakest;
    }
    if (context.evidence > weakest->evidence)
        *weakest = context;
    if (context.evidence > search->best.evidence)
        search->best = context;
}

static struct ppl_pool_context with(const struct search *search, struct ppl_pool_context context,
                                    uint32_t column)
{
    struct ppl_test test = {column, ppl_column_is_real(search->steps, column), 0};
    /* Cuts lie at rows, and half of them just below one with a rare outcome. */
    if (test.is_cut) {
        const uint8_t *const symbols = search->room->symbols;
        uint32_t i = ppl_draw_below(search->random, search->rows);
        for (bool seeks = ppl_draw_below(search->random, 2); seeks && i > 0 && !symbols[i];)
            i--;
        const double nudge = ppl_draw_below(search->random, 2) ? 1e-6 : -1e-6;
        test.cut = search->room->rows[i][column] + nudge * ppl_steps_range(search->steps, column);
    }
    bool is_new = context.size < PPL_CONTEXT_TESTS;
    for (uint32_t t = 0; t < context.size; t++)
        is_new &= test.is_cut || context.tests[t].column != column;
    if (is_new)
        context.tests[context.size++] = test;
    return context;
}

static struct ppl_pool_context without(struct ppl_pool_context context, uint32_t t)
{
    context.tests[t] = context.tests[--context.size];
    return context;
}

static void mutate(struct search *search)
{
    const uint32_t inputs = search->inputs.count;
    const uint32_t niche = ppl_draw_below(search->random, inputs < NICHES ? inputs : NICHES);
    struct ppl_pool_context context = search->niches[niche];
    const uint32_t way = ppl_draw_below(search->random, 4);
    if (context.size > 0 && (way < 2 || context.size == PPL_CONTEXT_TESTS))
        context = without(context, ppl_draw_below(search->random, context.size));
    if (way > 0)
        context =
            with(search, context, search->inputs.columns[ppl_draw_below(search->random, inputs)]);
    propose(search, context);
}

/* Tries every context that is one test from the best. */
static void climb(struct search *search)
{
    const struct ppl_pool_context best = search->best;
    for (uint32_t t = 0; t < best.size; t++)
        propose(search, without(best, t));
    for (uint32_t i = 0; i < search->inputs.count && best.size < PPL_CONTEXT_TESTS; i++)
        propose(search, with(search, best, search->inputs.columns[i]));
}

static void keep_varying_inputs(struct search *search)
{
    struct ppl_inputs all;
    ppl_steps_inputs(search->steps, search->pool->output, &all);
    for (uint32_t i = 0; i < all.count; i++) {
        const uint16_t column = all.columns[i];
        const double *const *const rows = search->room->rows;
        uint32_t same = 1;
        while (same < search->rows && rows[same][column] == rows[0][column])
            same++;
        if (same < search->rows) {
            search->niche_of[column] = (uint8_t)(search->inputs.count % NICHES);
            search->inputs.columns[search->inputs.count++] = column;
        }
    }
}

/* Moves the niches to the pool, the best first, while their cells are within its budget. */
static void adopt(struct ppl_pool *pool, struct search *search)
{
    uint32_t cells = 1;
    for (pool->size = 1; pool->size < PPL_POOL_CONTEXTS;) {
        struct ppl_pool_context *best = search->niches;
        for (uint32_t i = 1; i < NICHES; i++)
            best = search->niches[i].evidence > best->evidence ? search->niches + i : best;
        cells += best->cells;
        if (best->size == 0 || cells > ppl_pool_budget(search->rows))
            return;
        pool->contexts[pool->size++] = *best;
        *best = (struct ppl_pool_context){.evidence = -INFINITY};
    }
}

void ppl_pool_fit(struct ppl_pool *pool, const struct ppl_steps *steps, struct ppl_pool_room *room,
                  ppl_random *random)
{
    struct search search = {pool, steps, room, random,
                            .rows =
                                ppl_steps_select(steps, pool->output, pool->action, room->rows)};
    bool varies = false;
    for (uint32_t i = 0; i < search.rows; i++) {
        const double change = room->rows[i][ppl_field_of(pool->output, PPL_CHANGE)];
        room->symbols[i] = (uint8_t)ppl_pool_symbol(pool, (uint32_t)change);
        varies |= room->symbols[i] != room->symbols[0];
    }
    for (uint32_t i = 0; i < NICHES; i++)
        search.niches[i].evidence = -INFINITY;
    score(&search, &search.best);
    pool->contexts[0] = search.best;

    if (varies)
        keep_varying_inputs(&search);
    if (search.inputs.count > 0) {
        for (uint32_t k = 1; k < pool->size; k++)
            propose(&search, pool->contexts[k]);
        climb(&search);
        for (uint32_t i = 0; i < PROPOSALS; i++)
            mutate(&search);
    }
    adopt(pool, &search);
    pool->news = 0;
    ppl_pool_recount(pool, steps);
}
