/* Saving and loading a memory. The same lines do both, and a load checks all that it reads. */
#include "base/transfer.h"
#include "models/history/inside.h"

/* Far above any gain, and far enough below FLT_MAX that sums of them stay finite. */
#define MOST_BITS 1e30

static void transfer_short(ppl_archive *archive, uint16_t *field, uint32_t max)
{
    uint32_t value = ppl_archive_is_reading(archive) ? 0 : *field;
    ppl_archive_index(archive, &value, max + 1);
    if (ppl_archive_is_reading(archive))
        *field = (uint16_t)value;
}

static void transfer_past(ppl_archive *archive, struct ppl_past *past)
{
    ppl_archive_index(archive, &past->slot, PPL_MAX_STATES);
    ppl_archive_index(archive, &past->action, PPL_MAX_ACTIONS);
}

/* A load lays the counts out afresh from *placed, so no two rows can share any. */
static void transfer_counts(struct ppl_contexts *table, struct ppl_context_row *row,
                            uint32_t *placed, ppl_archive *archive)
{
    transfer_short(archive, &row->laneless, UINT16_MAX);
    transfer_short(archive, &row->width, PPL_CONTEXT_LANES);
    if (ppl_archive_is_reading(archive))
        row->first = *placed;
    *placed += row->width;
    if (*placed > table->counts_used) {
        ppl_archive_fail(archive, PPL_E_FORMAT, "the memory has more counts than it declares");
        return;
    }
    uint32_t sum = row->laneless;
    for (uint32_t lane = 0; lane < row->width; lane++) {
        transfer_short(archive, table->counts + row->first + lane, UINT16_MAX);
        sum += table->counts[row->first + lane];
    }
    if (sum != row->tries)
        ppl_archive_fail(archive, PPL_E_FORMAT, "the memory's counts do not add up");
}

static void transfer_context(struct ppl_contexts *table, uint32_t at, uint32_t *placed,
                             ppl_archive *archive)
{
    const bool reading = ppl_archive_is_reading(archive);
    struct ppl_context context = reading ? (struct ppl_context){0} : table->context[at];
    uint32_t after_parent = context.parent == PPL_NONE ? 0 : context.parent + 1;
    ppl_archive_index(archive, &after_parent, at + 1);
    transfer_past(archive, &context.past);
    const bool is_root = after_parent == 0;
    const uint32_t parent = is_root ? PPL_NONE : after_parent - 1;
    if (reading && ppl_context_find(table, parent, context.past) != PPL_NONE)
        ppl_archive_fail(archive, PPL_E_FORMAT, "the memory holds a history twice");
    if (!ppl_is_sound(archive))
        return;
    if (reading)
        ppl_contexts_add(table, parent, context.past);
    ppl_transfer_float(archive, &table->context[at].credit, 0, 2 * PPL_CREDIT_TO_GROW);

    for (uint32_t action = 0; action < table->actions && ppl_is_sound(archive); action++) {
        struct ppl_context_row *const row = ppl_context_row(table, at, action);
        ppl_archive_u32(archive, &row->tries);
        if (!row->tries)
            continue;
        ppl_transfer_float(archive, &row->split, 0, 1);
        ppl_transfer_float(archive, &row->child_scaled_pig, 0, MOST_BITS);
        ppl_transfer_float(archive, &row->later_bits, 0, MOST_BITS);
        if (is_root) {
            ppl_transfer_float(archive, &row->share, 0, 1);
        } else {
            ppl_transfer_float(archive, &row->scaled_pig, 0, MOST_BITS);
            ppl_transfer_float(archive, &row->gain_bits, 0, MOST_BITS);
            transfer_counts(table, row, placed, archive);
        }
    }
}

void ppl_contexts_transfer(struct ppl_contexts *table, ppl_archive *archive)
{
    uint32_t count = table->count;
    uint32_t counts_used = table->counts_used;
    ppl_archive_match(archive, "the memory's cap on contexts", table->limit);
    ppl_archive_count(archive, &count, table->limit);
    ppl_archive_index(archive, &counts_used, table->most_counts + 1);
    if (ppl_archive_is_reading(archive) && ppl_is_sound(archive)) {
        table->counts_limit = counts_used > table->counts_limit ? counts_used : table->counts_limit;
        const ppl_status status = ppl_contexts_make_room(table, count, counts_used, NULL);
        ppl_archive_fail(archive, status, "out of memory");
        table->counts_used = counts_used;
    }
    uint32_t placed = 0;
    for (uint32_t at = 0; at < count && ppl_is_sound(archive); at++)
        transfer_context(table, at, &placed, archive);
}

static void transfer_tree(struct ppl_tree *tree, uint32_t depth, ppl_archive *archive)
{
    ppl_archive_index(archive, &tree->known, depth + 1);
    for (uint32_t age = 0; age < tree->known; age++)
        transfer_past(archive, tree->history + (tree->newest + age) % PPL_MAX_MEMORY_DEPTH);
    for (uint32_t order = 1; order <= depth; order++)
        ppl_archive_real(archive, tree->concentration + order, PPL_MIN_CONCENTRATION,
                         PPL_MAX_CONCENTRATION);
}

void ppl_memory_transfer(ppl_memory *memory, ppl_archive *archive)
{
    const bool reading = ppl_archive_is_reading(archive);
    if (reading && memory->slot != PPL_NONE)
        ppl_archive_fail(archive, PPL_E_ARGUMENT, "only an empty memory can be loaded");
    ppl_archive_match(archive, "the memory's depth",
                      memory->weighs_depths ? PPL_MEMORY_AUTO : memory->depth);
    ppl_contexts_transfer(&memory->table, archive);
    for (uint32_t tree = 0; tree < memory->trees; tree++)
        transfer_tree(memory->tree + tree, memory->depth, archive);
    ppl_archive_real(archive, &memory->posterior, 0, 1);
    ppl_archive_u64(archive, &memory->steps);
    ppl_archive_real(archive, &memory->mean_depth, 0, PPL_ORDERS);

    bool begun = memory->slot != PPL_NONE;
    ppl_archive_bool(archive, &begun);
    if (!begun)
        return;
    ppl_archive_index(archive, &memory->slot, memory->base->slots);
    for (uint32_t action = 0; action < memory->table.actions; action++) {
        ppl_archive_real(archive, memory->gains + action, 0, MOST_BITS);
        ppl_archive_real(archive, memory->values + action, 0, MOST_BITS);
    }
    if (reading && ppl_is_sound(archive))
        ppl_memory_follow(memory, false);
}
