/* The predictor of one discrete output under one action: a pool of small contexts. */
#ifndef PPL_SENSORS_POOL_H
#define PPL_SENSORS_POOL_H

#include "base/hash.h"
#include "base/index.h"
#include "models/sensors/steps.h"

enum {
    PPL_POOL_CONTEXTS = 33,
    PPL_CONTEXT_TESTS = 4,
    PPL_POOL_LEADERS = 4,
    PPL_POOL_SYMBOLS = 12, /* changes told apart, with one that stands for all the rest */
    PPL_ALPHAS = 3
};

/* The concentrations that a context may have: for worlds that are certain, noisy and vague. */
static const double PPL_ALPHA[PPL_ALPHAS] = {0.02, 0.7, 6};

/* A look at one input: at its level if it is discrete, else at which side of a cut it lies. */
struct ppl_test {
    uint32_t column;
    bool is_cut;
    double cut;
};

struct ppl_pool_context {
    uint32_t size;
    struct ppl_test tests[PPL_CONTEXT_TESTS];
    uint32_t alpha;
    double evidence; /* its log prior, and the log likelihood of the rows */
    double weight;   /* in the product of contexts */
    uint32_t cells;
    uint16_t firsts[PPL_POOL_SYMBOLS + 1]; /* cells that have each symbol, and their sum */
};

/* What followed one outcome of a context's tests: each symbol's count, and their sum. */
struct ppl_pool_cell {
    uint16_t counts[PPL_POOL_SYMBOLS + 1];
};

/* All that lies above rows is saved. The rest follows from that and the steps. */
struct ppl_pool {
    uint32_t output, action, levels, inputs;
    uint32_t size; /* the first context has no tests */
    struct ppl_pool_context *contexts;
    uint32_t news; /* since it was fitted: rows, with more for each surprise */
    double trust;  /* in the product, against the average */

    uint32_t rows;
    uint32_t symbols;
    uint32_t changes[PPL_POOL_SYMBOLS]; /* that each symbol stands for */
    uint32_t leading;
    uint32_t leaders[PPL_POOL_LEADERS]; /* the contexts of most evidence */
    double shares[PPL_POOL_LEADERS];    /* their posterior */
    ppl_index index;
    struct ppl_pool_cell *cells;
    uint32_t cell_count;
    size_t cell_capacity, context_capacity;
};

/* The most cells that a fit leaves in use. */
static inline uint32_t ppl_pool_budget(uint32_t rows)
{
    return 8 * rows + 64;
}

static inline uint32_t ppl_pool_context_key(const struct ppl_pool_context *context, uint32_t number,
                                            const double *row)
{
    uint64_t key = (number + 1) * PPL_HASH_GOLDEN;
    for (const struct ppl_test *test = context->tests; test < context->tests + context->size;
         test++)
        key = (key ^ key >> 29 ^
               (uint32_t)(test->is_cut ? row[test->column] > test->cut
                                       : (int32_t)row[test->column])) *
              PPL_HASH_GOLDEN;
    return (uint32_t)(key >> 32);
}

/* The symbol of a change, which is pool->symbols if it has none yet. */
uint32_t ppl_pool_symbol(const struct ppl_pool *pool, uint32_t change);

/* How many of its rows had the change that this one has. */
uint32_t ppl_pool_times(const struct ppl_pool *pool, const double *row);

/* The chance of a symbol before any row. */
double ppl_pool_prior(const struct ppl_pool *pool, uint32_t symbol);

double ppl_pool_context_log_prior(const struct ppl_pool *pool,
                                  const struct ppl_pool_context *context);

/* Counts a symbol in a cell of a context. */
static inline void ppl_pool_context_count(struct ppl_pool_context *context,
                                          struct ppl_pool_cell *cell, uint32_t symbol)
{
    const bool is_first = cell->counts[symbol]++ == 0;
    context->cells += cell->counts[PPL_POOL_SYMBOLS]++ == 0;
    context->firsts[symbol] += is_first;
    context->firsts[PPL_POOL_SYMBOLS] += is_first;
}

void ppl_pool_start(struct ppl_pool *pool, const struct ppl_steps *steps, uint32_t output,
                    uint32_t action);
void ppl_pool_release(struct ppl_pool *pool);

/* Takes all that learning one more row, and then a fit, can need. */
ppl_status ppl_pool_reserve(struct ppl_pool *pool, ppl_error *error);

/* Takes all that it can ever need. */
ppl_status ppl_pool_reserve_all(struct ppl_pool *pool, ppl_error *error);

/* The likeliest change from a row. It adds the expected gain to bits, unless that is NULL. */
uint32_t ppl_pool_expect(const struct ppl_pool *pool, const double *row, double *bits);

double ppl_pool_probability(const struct ppl_pool *pool, const double *row);

uint32_t ppl_pool_draw(const struct ppl_pool *pool, const double *row, ppl_random *random);

/*
 * Draws among the likeliest change and those that have followed rows like this at least proof
 * times. With a proof of 0, it leaves out only those that are both unseen and unlikely.
 */
uint32_t ppl_pool_draw_proven(const struct ppl_pool *pool, const double *row, uint32_t proof,
                              ppl_random *random);

/* Learns the change in a row, and tells whether a fit is due. */
bool ppl_pool_learn(struct ppl_pool *pool, const double *row);

/* Learns the steps afresh, in the contexts that it has. */
void ppl_pool_recount(struct ppl_pool *pool, const struct ppl_steps *steps);

/* The share of its evidence for any context that rests on an output's columns. */
double ppl_pool_dependence(const struct ppl_pool *pool, uint32_t on);

/* Whether a column of a pool's inputs is tested by a cut. */
static inline bool ppl_column_is_real(const struct ppl_steps *steps, uint32_t column)
{
    return column >= PPL_FIRST_FIELD && steps->levels[ppl_column_output(column)] == 0;
}

void ppl_pool_transfer(struct ppl_pool *pool, const struct ppl_steps *steps, ppl_archive *archive);

#endif
