#include "models/counts/rows.h"

#include "base/grow.h"
#include "base/hash.h"
#include "math/gain.h"

_Static_assert(sizeof(struct ppl_row) == PPL_CACHE_LINE, "a row is one cache line");

/* A block doubles when full, so a row's blocks, old and new, hold under 4 edges an outcome. */
enum { FIRST_BLOCK = 2 * PPL_ROW_LANES, EDGES_PER_OUTCOME = 4 };

void ppl_rows_free_arrays(struct ppl_rows *rows)
{
    free(rows->memory);
    free(rows->edges);
    free(rows->buckets);
}

/* By realloc, which moves a large array without holding two copies, as aligned_alloc would. */
ppl_status ppl_rows_reserve_slots(struct ppl_rows *rows, size_t slots, ppl_error *error)
{
    const size_t state_size = rows->actions * sizeof(struct ppl_row);
    if (slots > SIZE_MAX / 2 / state_size)
        return PPL_OUT_OF_MEMORY(error);

    const size_t old_gap = rows->memory ? (size_t)((char *)rows->row - (char *)rows->memory) : 0;
    char *const memory = realloc(rows->memory, slots * state_size + PPL_CACHE_LINE);
    if (!memory)
        return PPL_OUT_OF_MEMORY(error);
    const size_t gap = -(uintptr_t)memory % PPL_CACHE_LINE;
    if (gap != old_gap)
        memmove(memory + gap, memory + old_gap, rows->slots * state_size);
    rows->memory = memory;
    rows->row = (void *)(memory + gap);
    return PPL_OK;
}

static ppl_status grow_edges(struct ppl_rows *rows, uint64_t edges, ppl_error *error)
{
    if (edges > UINT32_MAX)
        return PPL_FAIL(error, PPL_E_LIMIT, "a model holds at most a billion transitions");
    PPL_TRY(PPL_GROW(rows->edges, rows->edge_capacity, (size_t)edges, error));
    return PPL_GROW(rows->buckets, rows->bucket_capacity, 2 * (size_t)edges, error);
}

ppl_status ppl_rows_reserve_edges(struct ppl_rows *rows, uint32_t transitions, ppl_error *error)
{
    return grow_edges(rows, (uint64_t)transitions * EDGES_PER_OUTCOME, error);
}

/* The size of the block that a row needs for one more outcome, or 0 if it has room. */
static uint32_t next_block(const struct ppl_row *row)
{
    if (!ppl_row_is_wide(row))
        return row->seen == PPL_ROW_LANES ? FIRST_BLOCK : 0;
    return row->seen > row->wide.mask ? 2 * row->seen : 0;
}

ppl_status ppl_rows_reserve_outcome(struct ppl_rows *rows, const struct ppl_row *row,
                                    ppl_error *error)
{
    return grow_edges(rows, (uint64_t)rows->edge_count + next_block(row), error);
}

void ppl_rows_add_slot(struct ppl_rows *rows)
{
    const uint32_t slot = rows->slots++;
    struct ppl_row *const row = ppl_rows_of(rows, slot);
    for (uint32_t action = 0; action < rows->actions; action++)
        row[action] = (struct ppl_row){.rest = 1, .narrow.slot = {slot, slot, slot, slot}};
}

static ppl_index index_of(const struct ppl_rows *rows, const struct ppl_row *row)
{
    return (ppl_index){rows->buckets + 2 * (size_t)row->wide.first, 2 * (row->wide.mask + 1)};
}

static void place(struct ppl_rows *rows, const struct ppl_row *row, uint32_t position,
                  struct ppl_edge edge)
{
    ppl_index index = index_of(rows, row);
    ppl_index_add(&index, ppl_hash_key(edge.slot), position);
    rows->edges[row->wide.first + position] = edge;
}

static void move_to_block(struct ppl_rows *rows, struct ppl_row *row, uint32_t size)
{
    const struct ppl_row old = *row;
    if (!ppl_row_is_wide(&old)) {
        row->wide.offset = row->wide.sum_u = 0;
        row->wide.steps = PPL_NONE;
    }
    row->wide.first = (uint32_t)rows->edge_count;
    row->wide.mask = size - 1;
    rows->edge_count += size;
    const ppl_index index = index_of(rows, row);
    memset(index.buckets, 0, index.size * sizeof *index.buckets);
    for (uint32_t i = 0; i < old.seen; i++)
        place(rows, row, i,
              ppl_row_is_wide(&old)
                  ? rows->edges[old.wide.first + i]
                  : (struct ppl_edge){.slot = old.narrow.slot[i], .count = old.narrow.count[i]});
}

uint32_t ppl_rows_add_outcome(struct ppl_rows *rows, struct ppl_row *row, uint32_t slot)
{
    const uint32_t size = next_block(row);
    if (size)
        move_to_block(rows, row, size);
    const uint32_t position = row->seen++;
    if (ppl_row_is_wide(row))
        place(rows, row, position, (struct ppl_edge){.slot = slot});
    else
        row->narrow.slot[position] = slot;
    rows->transitions++;
    return position;
}

void ppl_wide_count(struct ppl_rows *rows, struct ppl_row *row, uint32_t position)
{
    const uint32_t count = ++rows->edges[row->wide.first + position].count;
    if (!ppl_row_has_sum(row))
        return;
    const double offset = row->wide.offset;
    row->wide.sum_u +=
        ppl_gain_u(count + offset) - (count > 1 ? ppl_gain_u(count - 1 + offset) : 0);
    row->wide.steps++;
    rows->edges[row->wide.first + position].weight = (float)(count + offset);
}

void ppl_rows_soften(struct ppl_rows *rows, struct ppl_row *row, uint32_t divisor)
{
    row->tries = 0;
    for (uint32_t i = 0; i < row->seen; i++) {
        uint32_t *const count = ppl_row_counter(rows, row, i);
        if (ppl_row_is_wide(row))
            rows->edges[row->wide.first + i].former = *count;
        *count = (*count - 1) / divisor + 1;
        row->tries += *count;
    }
    if (ppl_row_is_wide(row))
        row->wide.steps = PPL_NONE;
}

double ppl_wide_sum_u(const struct ppl_rows *rows, const struct ppl_row *row, double offset)
{
    if (ppl_row_has_sum(row) && row->wide.offset == offset)
        return row->wide.sum_u;
    double sum = 0;
    for (uint32_t i = 0; i < row->seen; i++)
        sum += ppl_gain_u(rows->edges[row->wide.first + i].count + offset);
    return sum;
}

void ppl_wide_rebuild(struct ppl_rows *rows, struct ppl_row *row, double offset)
{
    if (ppl_row_has_sum(row) && row->wide.offset == offset)
        return;
    row->wide.sum_u = ppl_wide_sum_u(rows, row, offset);
    row->wide.offset = offset;
    row->wide.steps = 0;
    struct ppl_edge *const edges = rows->edges + row->wide.first;
    for (uint32_t i = 0; i < row->seen; i++)
        edges[i].weight = (float)(edges[i].count + offset);
}

uint32_t ppl_wide_find(const struct ppl_rows *rows, const struct ppl_row *row, uint32_t slot)
{
    const ppl_index index = index_of(rows, row);
    for (ppl_probe probe = ppl_index_probe(&index, ppl_hash_key(slot)); ppl_probe_next(&probe);)
        if (rows->edges[row->wide.first + probe.item].slot == slot)
            return probe.item;
    return PPL_NONE;
}
