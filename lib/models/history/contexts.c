/* Storing contexts and their counts. */
#include "models/history/contexts.h"

#include "base/grow.h"

#include <stdlib.h>
#include <string.h>

/* Keeps every table within reach of a 32-bit machine, so that a cap means the same on all. */
#define MOST_BYTES ((uint64_t)1 << 31)

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t context_bytes(uint32_t actions)
{
    return sizeof(struct ppl_context) + (uint64_t)actions * sizeof(struct ppl_context_row);
}

/* So many contexts, with their rows and an index that is at most half full. */
static uint64_t bytes_for(uint32_t actions, uint64_t contexts)
{
    uint64_t buckets = contexts ? 16 : 0;
    while (buckets < 2 * contexts)
        buckets *= 2;
    return contexts * context_bytes(actions) + buckets * sizeof(ppl_bucket);
}

/* Contexts get about three quarters, by a rule that checkpoints hold us to. Counts get the rest. */
void ppl_contexts_start(struct ppl_contexts *table, uint32_t actions, uint64_t max_bytes)
{
    const uint64_t bytes = least(max_bytes, MOST_BYTES);
    uint64_t limit = bytes / 4 * 3 / (context_bytes(actions) + 12);
    while (bytes_for(actions, limit) > bytes)
        limit--;
    *table = (struct ppl_contexts){.actions = actions, .limit = (uint32_t)limit};
    table->most_counts = (uint32_t)(bytes / 4 / sizeof *table->counts);
    table->counts_limit = (uint32_t)least(table->most_counts, (bytes - bytes_for(actions, limit)) /
                                                                  sizeof *table->counts);
}

void ppl_contexts_release(struct ppl_contexts *table)
{
    free(table->context);
    free(table->rows);
    ppl_index_release(&table->index);
    free(table->counts);
}

uint64_t ppl_contexts_bytes(const struct ppl_contexts *table)
{
    return bytes_for(table->actions, table->capacity) +
           (uint64_t)table->counts_capacity * sizeof *table->counts;
}

/* The capacity to grow to, or 0 if the present one will do. */
static uint32_t next_capacity(uint32_t capacity, uint64_t needed, uint32_t limit)
{
    if (needed <= capacity || capacity == limit)
        return 0;
    const uint64_t doubled = 2 * (uint64_t)capacity;
    return (uint32_t)least(needed > doubled ? needed : doubled, limit);
}

ppl_status ppl_contexts_make_room(struct ppl_contexts *table, uint64_t contexts, uint64_t counts,
                                  ppl_error *error)
{
    uint32_t capacity = next_capacity(table->capacity, table->count + contexts, table->limit);
    if (capacity) {
        PPL_TRY(PPL_RESIZE(table->context, capacity, error));
        PPL_TRY(PPL_RESIZE(table->rows, (size_t)capacity * table->actions, error));
        PPL_TRY(ppl_index_reserve(&table->index, capacity, error));
        table->capacity = capacity;
    }

    capacity =
        next_capacity(table->counts_capacity, table->counts_used + counts, table->counts_limit);
    if (capacity) {
        PPL_TRY(PPL_RESIZE(table->counts, capacity, error));
        table->counts_capacity = capacity;
    }
    return PPL_OK;
}

uint32_t ppl_contexts_add(struct ppl_contexts *table, uint32_t parent, struct ppl_past past)
{
    if (table->count == table->limit)
        return PPL_NONE;
    const uint32_t at = table->count++;
    table->context[at] = (struct ppl_context){.parent = parent, .past = past};
    memset(ppl_context_row(table, at, 0), 0, table->actions * sizeof *table->rows);
    ppl_index_add(&table->index, ppl_context_hash(parent, past), at);
    return at;
}

/* Moves a row's counts to a block that has a lane. Widths double, so at most half is wasted. */
static void widen(struct ppl_contexts *table, struct ppl_context_row *row, uint32_t lane)
{
    uint16_t width = 4;
    while (width <= lane)
        width *= 2;
    if (width > table->counts_limit - table->counts_used)
        return;
    uint16_t *const block = table->counts + table->counts_used;
    for (uint32_t i = 0; i < width; i++)
        block[i] = (uint16_t)ppl_context_count(table, row, i);
    row->first = table->counts_used;
    row->width = width;
    table->counts_used += width;
}

static void halve(struct ppl_contexts *table, struct ppl_context_row *row)
{
    row->laneless -= row->laneless / 2;
    row->tries = row->laneless;
    for (uint32_t lane = 0; lane < row->width; lane++) {
        uint16_t *const count = table->counts + row->first + lane;
        *count -= *count / 2;
        row->tries += *count;
    }
}

uint32_t ppl_contexts_count(struct ppl_contexts *table, struct ppl_context_row *row, uint32_t lane)
{
    if (lane >= row->width && lane < PPL_CONTEXT_LANES)
        widen(table, row, lane);
    uint16_t *const count = lane < row->width ? table->counts + row->first + lane : &row->laneless;
    if (*count == UINT16_MAX)
        halve(table, row);
    ++*count;
    row->tries++;
    return lane < row->width ? *count : 0;
}
