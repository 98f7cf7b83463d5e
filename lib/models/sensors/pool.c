/*
 * A context sorts steps into cells by a few inputs. In a cell with counts c, of sum n, a change s
 * has
 *
 *     p_k(s) = (c_s + alpha m_s) / (n + alpha),    m_s = (t_s + prior_s) / (sum t + 1),
 *
 * where t_s counts the context's cells that have seen s. The contexts are joined in two ways:
 *
 *     average  p(s) = sum_k P(k | rows) p_k(s),              right where one context is the truth;
 *     product  p(s) ~ p_0(s) prod_k (p_k(s) / p_0(s))^w_k,   better where many each know a little.
 *
 * The w_k are learned by gradient ascent. A prediction mixes the two by their recent record. Plans
 * use the average, whose gain is near H(p) - sum_k P(k | rows) H(p_k) (n + alpha) / (n + alpha +
 * 1).
 */
#include "models/sensors/pool.h"

#include "base/grow.h"

#include <math.h>

/* The step of the gradient: faster follows fewer rows, and is noisier. */
#define RATE 0.01
/* The trust that each way keeps, so that it can come back. */
#define LEAST_TRUST 0.003
/* A context with less of the posterior than this is not worth its time in a plan. */
#define LEAST_SHARE 0.003
/* An unseen change with lower odds against the likeliest is mere doubt. Less lets plans bet on it.
 */
#define LEAST_ODDS 0.5
/* A fit is due when the news are this part of the rows. One that a certain context missed is big.
 */
enum { FIT_GROWTH = 5, SURPRISE_NEWS = 48 };
#define SURPRISE 0.1

typedef double distribution[PPL_POOL_SYMBOLS];

/* The symbols, and one for the other changes if there are any. */
static uint32_t outcomes_of(const struct ppl_pool *pool)
{
    return pool->symbols + (pool->symbols < pool->levels);
}

uint32_t ppl_pool_symbol(const struct ppl_pool *pool, uint32_t change)
{
    uint32_t symbol = 0;
    while (symbol < pool->symbols && pool->changes[symbol] != change)
        symbol++;
    return symbol;
}

/* Half goes to no change. */
double ppl_pool_prior(const struct ppl_pool *pool, uint32_t symbol)
{
    if (symbol == 0)
        return pool->levels > 1 ? 0.5 : 1;
    return 0.5 * (symbol < pool->symbols ? 1 : pool->levels - pool->symbols) / (pool->levels - 1);
}

/* Each test costs half of what naming its input would, since many contexts are all but alike. */
double ppl_pool_context_log_prior(const struct ppl_pool *pool,
                                  const struct ppl_pool_context *context)
{
    double cost = 0;
    for (uint32_t i = 0; i < context->size; i++)
        cost += 0.5 * log(pool->inputs) + (context->tests[i].is_cut ? 3 : 0);
    return -cost;
}

void ppl_pool_start(struct ppl_pool *pool, const struct ppl_steps *steps, uint32_t output,
                    uint32_t action)
{
    struct ppl_inputs inputs;
    ppl_steps_inputs(steps, output, &inputs);
    *pool = (struct ppl_pool){output,       action,       steps->levels[output],
                              inputs.count, .trust = 0.5, .symbols = 1};
}

void ppl_pool_release(struct ppl_pool *pool)
{
    ppl_index_release(&pool->index);
    free(pool->cells);
    free(pool->contexts);
}

static ppl_status reserve_cells(struct ppl_pool *pool, uint32_t cells, ppl_error *error)
{
    PPL_TRY(PPL_GROW(pool->contexts, pool->context_capacity, PPL_POOL_CONTEXTS, error));
    PPL_TRY(PPL_GROW(pool->cells, pool->cell_capacity, cells, error));
    return ppl_index_reserve(&pool->index, cells, error);
}

ppl_status ppl_pool_reserve(struct ppl_pool *pool, ppl_error *error)
{
    const uint32_t grown = pool->cell_count + PPL_POOL_CONTEXTS;
    const uint32_t fitted = ppl_pool_budget(pool->rows + 1);
    return reserve_cells(pool, grown > fitted ? grown : fitted, error);
}

/* A fit keeps to its budget, and each row until the next may add a cell in every context. */
ppl_status ppl_pool_reserve_all(struct ppl_pool *pool, ppl_error *error)
{
    const uint32_t between_fits = PPL_MOST_STEPS / (FIT_GROWTH - 1) + 2;
    return reserve_cells(
        pool, ppl_pool_budget(PPL_MOST_STEPS + 1) + between_fits * PPL_POOL_CONTEXTS, error);
}

static struct ppl_pool_cell *find(const struct ppl_pool *pool, uint32_t k, const double *row)
{
    ppl_probe probe =
        ppl_index_probe(&pool->index, ppl_pool_context_key(pool->contexts + k, k, row));
    return ppl_probe_next(&probe) ? pool->cells + probe.item : NULL;
}

/* Gives p_k, and returns n + alpha. */
static double predict_in(const struct ppl_pool *pool, uint32_t k, const struct ppl_pool_cell *cell,
                         distribution p)
{
    static const struct ppl_pool_cell EMPTY;
    const struct ppl_pool_context *const context = pool->contexts + k;
    const uint16_t *const counts = (cell ? cell : &EMPTY)->counts;
    const double alpha = PPL_ALPHA[context->alpha];
    const double sum = counts[PPL_POOL_SYMBOLS] + alpha;
    const double share = alpha / (context->firsts[PPL_POOL_SYMBOLS] + 1);
    for (uint32_t s = 0; s < outcomes_of(pool); s++)
        p[s] = (counts[s] + share * (context->firsts[s] + ppl_pool_prior(pool, s))) / sum;
    return sum;
}

static double entropy_bits(const struct ppl_pool *pool, const distribution p)
{
    double bits = 0;
    for (uint32_t s = 0; s < outcomes_of(pool); s++)
        bits -= p[s] * log2(p[s]);
    return bits;
}

static void average(const struct ppl_pool *pool, const double *row, distribution p, double *bits)
{
    double noise_bits = 0;
    for (uint32_t s = 0; s < outcomes_of(pool); s++)
        p[s] = pool->leading ? 0 : ppl_pool_prior(pool, s);
    for (uint32_t i = 0; i < pool->leading; i++) {
        distribution own;
        const uint32_t k = pool->leaders[i];
        const double sum = predict_in(pool, k, find(pool, k, row), own);
        for (uint32_t s = 0; s < outcomes_of(pool); s++)
            p[s] += pool->shares[i] * own[s];
        if (bits)
            noise_bits += pool->shares[i] * entropy_bits(pool, own) * sum / (sum + 1);
    }
    if (bits)
        *bits += fmax(entropy_bits(pool, p) - noise_bits, 0);
}

/* What each context makes of a row, and their product. */
struct opinions {
    struct ppl_pool_cell *cells[PPL_POOL_CONTEXTS];
    distribution logs[PPL_POOL_CONTEXTS];
    distribution product;
};

static void consult(const struct ppl_pool *pool, const double *row, struct opinions *opinions)
{
    const uint32_t outcomes = outcomes_of(pool);
    distribution sum = {0};
    for (uint32_t k = 0; k < pool->size; k++) {
        double *const own = opinions->logs[k];
        opinions->cells[k] = find(pool, k, row);
        predict_in(pool, k, opinions->cells[k], own);
        for (uint32_t s = 0; s < outcomes; s++) {
            own[s] = logf((float)own[s]);
            if (k == 0)
                sum[s] = own[s];
            else if (opinions->cells[k])
                sum[s] += pool->contexts[k].weight * (own[s] - opinions->logs[0][s]);
        }
    }
    double total = 0;
    for (uint32_t s = 0; s < outcomes; s++)
        total += opinions->product[s] = exp(ppl_clip(sum[s], -60, 60));
    for (uint32_t s = 0; s < outcomes; s++)
        opinions->product[s] /= total;
}

static void predict(const struct ppl_pool *pool, const double *row, distribution p)
{
    struct opinions opinions;
    average(pool, row, p, NULL);
    consult(pool, row, &opinions);
    for (uint32_t s = 0; pool->size > 1 && s < outcomes_of(pool); s++)
        p[s] += pool->trust * (opinions.product[s] - p[s]);
}

uint32_t ppl_pool_expect(const struct ppl_pool *pool, const double *row, double *bits)
{
    if (pool->symbols == 1 && !bits)
        return pool->changes[0];
    distribution p = {0};
    average(pool, row, p, bits);
    uint32_t best = 0;
    for (uint32_t s = 1; s < pool->symbols; s++)
        best = p[s] > p[best] ? s : best;
    return pool->changes[best];
}

static uint32_t change_in(const struct ppl_pool *pool, const double *row)
{
    return (uint32_t)row[ppl_field_of(pool->output, PPL_CHANGE)];
}

/* The first context has no tests, so its one cell counts all the rows. */
uint32_t ppl_pool_times(const struct ppl_pool *pool, const double *row)
{
    const struct ppl_pool_cell *const cell = pool->size ? find(pool, 0, row) : NULL;
    return cell ? cell->counts[ppl_pool_symbol(pool, change_in(pool, row))] : 0;
}

double ppl_pool_probability(const struct ppl_pool *pool, const double *row)
{
    distribution p = {0};
    predict(pool, row, p);
    const uint32_t symbol = ppl_pool_symbol(pool, change_in(pool, row));
    return p[symbol] / (symbol < pool->symbols ? 1 : pool->levels - pool->symbols);
}

static uint32_t draw_from(const struct ppl_pool *pool, const distribution p, double total,
                          ppl_random *random)
{
    double left = total * ppl_draw_uniform(random);
    for (uint32_t s = 0; s < pool->symbols; s++) {
        left -= p[s];
        if (left < 0 || s + 1 == pool->levels)
            return pool->changes[s];
    }
    uint32_t change = ppl_draw_below(random, pool->levels);
    while (ppl_pool_symbol(pool, change) < pool->symbols)
        change = ppl_draw_below(random, pool->levels);
    return change;
}

uint32_t ppl_pool_draw(const struct ppl_pool *pool, const double *row, ppl_random *random)
{
    distribution p = {0};
    predict(pool, row, p);
    return draw_from(pool, p, 1, random);
}

/* Rows are alike if the leading context cannot tell them apart. */
uint32_t ppl_pool_draw_proven(const struct ppl_pool *pool, const double *row, uint32_t proof,
                              ppl_random *random)
{
    distribution p = {0};
    predict(pool, row, p);
    const struct ppl_pool_cell *const cell = pool->leading ? find(pool, *pool->leaders, row) : NULL;
    const uint32_t likeliest = ppl_pool_symbol(pool, ppl_pool_expect(pool, row, NULL));
    double total = 0;
    for (uint32_t s = 0; s < outcomes_of(pool); s++) {
        const uint32_t seen = cell ? cell->counts[s] : 0;
        if (s != likeliest && (seen < proof || (seen == 0 && p[s] < LEAST_ODDS * p[likeliest])))
            p[s] = 0;
        total += p[s];
    }
    return draw_from(pool, p, total, random);
}

static void rank(struct ppl_pool *pool)
{
    const struct ppl_pool_context *const contexts = pool->contexts;
    uint64_t taken = 0;
    double total = 0;
    for (pool->leading = 0; pool->leading < PPL_POOL_LEADERS && pool->leading < pool->size;) {
        uint32_t best = PPL_NONE;
        for (uint32_t k = 0; k < pool->size; k++)
            if (!(taken >> k & 1) &&
                (best == PPL_NONE || contexts[k].evidence > contexts[best].evidence))
                best = k;
        taken |= UINT64_C(1) << best;
        pool->leaders[pool->leading] = best;
        const double share = exp(contexts[best].evidence - contexts[pool->leaders[0]].evidence);
        if (share < LEAST_SHARE)
            break;
        total += pool->shares[pool->leading++] = share;
    }
    for (uint32_t i = 0; i < pool->leading; i++)
        pool->shares[i] /= total;
}

/* Returns the chance that the product gave the row's change. */
static double count(struct ppl_pool *pool, const double *row)
{
    struct opinions opinions = {0};
    consult(pool, row, &opinions);
    const uint32_t symbol = ppl_pool_symbol(pool, change_in(pool, row));
    const bool is_new = symbol == pool->symbols && symbol + 1 < PPL_POOL_SYMBOLS;
    for (uint32_t k = 0; k < pool->size; k++) {
        struct ppl_pool_context *const context = pool->contexts + k;
        struct ppl_pool_cell *cell = opinions.cells[k];
        context->evidence += opinions.logs[k][symbol];
        for (uint32_t s = 0; cell && s < outcomes_of(pool); s++)
            context->weight += RATE * ((s == symbol) - opinions.product[s]) *
                               (opinions.logs[k][s] - opinions.logs[0][s]);
        /* There is always room, unless a damaged checkpoint understated the cells. */
        if (!cell && pool->cell_count < pool->cell_capacity &&
            pool->cell_count < pool->index.size / 2) {
            ppl_index_add(&pool->index, ppl_pool_context_key(context, k, row), pool->cell_count);
            cell = memset(pool->cells + pool->cell_count++, 0, sizeof *cell);
        }
        if (cell)
            ppl_pool_context_count(context, cell, symbol);
    }
    if (is_new)
        pool->changes[pool->symbols++] = change_in(pool, row);
    pool->rows++;
    return opinions.product[symbol];
}

static void forget(struct ppl_pool *pool)
{
    for (uint32_t k = 0; k < pool->size; k++) {
        struct ppl_pool_context *const context = pool->contexts + k;
        context->evidence = ppl_pool_context_log_prior(pool, context);
        context->weight = 1.0 / pool->size;
        context->cells = 0;
        memset(context->firsts, 0, sizeof context->firsts);
    }
    memset(pool->index.buckets, 0, pool->index.size * sizeof *pool->index.buckets);
    pool->cell_count = pool->rows = 0;
    pool->symbols = 1;
}

bool ppl_pool_learn(struct ppl_pool *pool, const double *row)
{
    if (pool->size == 0) {
        pool->contexts[pool->size++] = (struct ppl_pool_context){.alpha = 1};
        forget(pool);
        rank(pool);
    }
    distribution p = {0};
    average(pool, row, p, NULL);
    const double by_average = p[ppl_pool_symbol(pool, change_in(pool, row))];
    const bool was_certain = pool->contexts[pool->leaders[0]].alpha == 0 || pool->size == 1;
    const double by_product = pool->trust * count(pool, row);
    rank(pool);

    const double trust = by_product / (by_product + (1 - pool->trust) * by_average);
    pool->trust = ppl_clip(trust, LEAST_TRUST, 1 - LEAST_TRUST);
    pool->news += was_certain && by_average < SURPRISE ? SURPRISE_NEWS : 1;
    return pool->news * FIT_GROWTH >= pool->rows;
}

void ppl_pool_recount(struct ppl_pool *pool, const struct ppl_steps *steps)
{
    if (pool->size == 0)
        return;
    const double *rows[PPL_MOST_STEPS];
    const uint32_t known = ppl_steps_select(steps, pool->output, pool->action, rows);
    forget(pool);
    for (uint32_t i = 0; i < known; i++)
        count(pool, rows[i]);
    rank(pool);
}

double ppl_pool_dependence(const struct ppl_pool *pool, uint32_t on)
{
    double share = 0;
    for (uint32_t i = 0; i < pool->leading; i++) {
        const struct ppl_pool_context *const context = pool->contexts + pool->leaders[i];
        bool looks = false;
        for (uint32_t t = 0; t < context->size; t++)
            looks |= ppl_column_output(context->tests[t].column) == on;
        share += looks ? pool->shares[i] : 0;
    }
    return share;
}

static void transfer_context(struct ppl_pool_context *context, const struct ppl_steps *steps,
                             ppl_archive *archive)
{
    ppl_archive_index(archive, &context->alpha, PPL_ALPHAS);
    ppl_archive_index(archive, &context->size, PPL_CONTEXT_TESTS + 1);
    for (struct ppl_test *test = context->tests; test < context->tests + context->size; test++) {
        ppl_archive_index(archive, &test->column, steps->width);
        test->is_cut = ppl_column_is_real(steps, test->column);
        if (test->is_cut)
            ppl_archive_real(archive, &test->cut, -INFINITY, INFINITY);
    }
}

void ppl_pool_transfer(struct ppl_pool *pool, const struct ppl_steps *steps, ppl_archive *archive)
{
    const bool is_reading = ppl_archive_is_reading(archive);
    uint32_t size = pool->size;
    uint32_t cells = pool->cell_count;
    ppl_archive_index(archive, &size, PPL_POOL_CONTEXTS + 1);
    if (size == 0)
        return;
    ppl_archive_index(archive, &cells, PPL_POOL_CONTEXTS * steps->count + 1);
    ppl_archive_index(archive, &pool->news, 2 * PPL_MOST_STEPS);
    ppl_archive_real(archive, &pool->trust, LEAST_TRUST, 1 - LEAST_TRUST);
    if (is_reading)
        ppl_archive_fail(archive, reserve_cells(pool, cells + 1, NULL), "out of memory");
    if (ppl_archive_status(archive, NULL) != PPL_OK)
        return;

    if (is_reading)
        memset(pool->contexts, 0, size * sizeof *pool->contexts);
    pool->size = size;
    for (uint32_t k = 0; k < size; k++)
        transfer_context(pool->contexts + k, steps, archive);
    if (is_reading)
        ppl_pool_recount(pool, steps);
}
