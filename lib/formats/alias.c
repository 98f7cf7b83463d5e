#include "formats/alias.h"

#include "base/grow.h"

ppl_status ppl_alias_add(ppl_alias_table *rows, uint32_t item, double weight, ppl_error *error)
{
    if (rows->entries == PPL_MAX_PROBABILITIES)
        return PPL_FAIL(error, PPL_E_LIMIT, "over the limit of %d probabilities above 0",
                        PPL_MAX_PROBABILITIES);
    PPL_TRY(PPL_GROW(rows->items, rows->item_capacity, rows->entries + 1, error));
    PPL_TRY(PPL_GROW(rows->probabilities, rows->probability_capacity, rows->entries + 1, error));
    rows->items[rows->entries] = item;
    rows->probabilities[rows->entries++] = weight;
    return PPL_OK;
}

ppl_status ppl_alias_end_row(ppl_alias_table *rows, double *sum, ppl_error *error)
{
    PPL_TRY(PPL_GROW(rows->first, rows->first_capacity, rows->count + 2, error));
    rows->first[0] = 0;
    const uint32_t first = rows->first[rows->count];
    rows->first[++rows->count] = rows->entries;

    double total = 0;
    for (uint32_t i = first; i < rows->entries; i++)
        total += rows->probabilities[i];
    for (uint32_t i = first; i < rows->entries; i++)
        rows->probabilities[i] /= total;
    if (sum)
        *sum = total;
    return PPL_OK;
}

/*
 * Every slot must hold a share of 1/count. Those short of it are topped up, in order, from those
 * above it; a giver that falls short is itself topped up from the next giver.
 */
static void fill_slots(ppl_outcomes row, ppl_alias_slot *slots)
{
    const double count = row.count;
    for (uint32_t i = 0; i < row.count; i++)
        slots[i] = (ppl_alias_slot){0, {row.states[i], row.states[i]}};

    uint32_t taker = 0;
    uint32_t drained = PPL_NONE;
    double lack = 0; /* of the giver last drained */
    for (uint32_t giver = 0; giver < row.count; giver++) {
        double share = row.probabilities[giver] * count;
        if (share < 1)
            continue;
        if (drained != PPL_NONE)
            slots[drained].item[1] = row.states[giver];
        for (share -= lack; share >= 1 && taker < row.count; taker++) {
            const double own = row.probabilities[taker] * count;
            if (own >= 1)
                continue;
            slots[taker].keep = (uint32_t)(own * 0x1p32);
            slots[taker].item[1] = row.states[giver];
            share -= 1 - own;
        }
        if (share >= 1)
            return;
        slots[giver].keep = share > 0 ? (uint32_t)(share * 0x1p32) : 0;
        drained = giver;
        lack = 1 - share;
    }
}

ppl_status ppl_alias_seal(ppl_alias_table *rows, ppl_error *error)
{
    rows->slots = malloc((rows->entries + 1) * sizeof *rows->slots);
    if (!rows->slots)
        return PPL_OUT_OF_MEMORY(error);
    for (uint32_t row = 0; row < rows->count; row++)
        fill_slots(ppl_alias_outcomes(rows, row), rows->slots + rows->first[row]);
    return PPL_OK;
}

void ppl_alias_release(ppl_alias_table *rows)
{
    free(rows->first);
    free(rows->items);
    free(rows->probabilities);
    free(rows->slots);
}

uint64_t ppl_alias_hash(const ppl_alias_table *rows, uint64_t hash)
{
    for (uint32_t row = 0; row < rows->count; row++)
        for (uint32_t i = rows->first[row]; i < rows->first[row + 1]; i++)
            hash = ppl_hash_real(hash + ((uint64_t)row << 32 | rows->items[i]),
                                 rows->probabilities[i]);
    return hash;
}
