/* The public calls of a memory, which check their arguments. */
#include "base/check.h"
#include "base/pages.h"
#include "models/history/inside.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_CONCENTRATION 2.0

ppl_status ppl_memory_new(ppl_model *model, uint32_t depth, uint64_t max_bytes, ppl_memory **memory,
                          ppl_error *error)
{
    if (!model || !memory)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a memory needs a model");
    PPL_TRY(ppl_counts_check_type(model, error));
    const bool automatic = depth == PPL_MEMORY_AUTO;
    if (!automatic && (depth < 1 || depth > PPL_MAX_MEMORY_DEPTH))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "memory must be auto or from 1 to %d, not %" PRIu32,
                        PPL_MAX_MEMORY_DEPTH, depth);

    const uint32_t actions = ppl_model_actions(model);
    ppl_memory *const made = calloc(1, sizeof *made + 2 * sizeof(double) * actions);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    made->model = model;
    made->base = &((struct ppl_counts *)model->self)->rows;
    made->depth = automatic ? PPL_MAX_MEMORY_DEPTH : depth;
    made->trees = automatic ? PPL_TREES : 1;
    made->weighs_depths = automatic;
    made->posterior = automatic ? 0.5 : 1;
    made->slot = PPL_NONE;
    made->predicted_bits = NAN;
    made->values = made->gains + actions;
    ppl_contexts_start(&made->table, actions, max_bytes);
    for (uint32_t tree = 0; tree < PPL_TREES; tree++)
        for (uint32_t order = 0; order < PPL_ORDERS; order++)
            made->tree[tree].concentration[order] = FIRST_CONCENTRATION;
    *memory = made;
    return PPL_OK;
}

void ppl_memory_free(ppl_memory *memory)
{
    if (memory)
        ppl_contexts_release(&memory->table);
    free(memory);
}

ppl_status ppl_memory_reserve(ppl_memory *memory, ppl_error *error)
{
    struct ppl_contexts *const table = &memory->table;
    PPL_TRY(ppl_contexts_make_room(table, table->limit, table->counts_limit, error));
    PPL_TOUCH(table->context, table->capacity);
    PPL_TOUCH(table->rows, (size_t)table->capacity * table->actions);
    PPL_TOUCH(table->counts, table->counts_capacity);
    return PPL_OK;
}

ppl_status ppl_memory_probability(const ppl_memory *memory, uint32_t action, uint32_t next,
                                  double *probability, ppl_error *error)
{
    const ppl_model *const model = memory->model;
    double base = 0;
    PPL_TRY(ppl_memory_check_begun(memory, error));
    PPL_TRY(ppl_model_probability(model, ppl_model_state_at(model, memory->slot), action, next,
                                  &base, error));

    const uint32_t lane =
        next == PPL_NONE ? PPL_NONE
                         : ppl_memory_lane(memory, action, ppl_counts_slot_of(model->self, next));
    struct ppl_mixture mixture;
    double trees = 0;
    for (uint32_t tree = 0; tree < memory->trees; tree++)
        trees += ppl_memory_predict(memory, tree, action, lane, base, &mixture);
    *probability = ppl_memory_mix(memory, base, trees);
    return PPL_OK;
}

ppl_status ppl_memory_pig_bits(const ppl_memory *memory, double *bits, ppl_error *error)
{
    PPL_TRY(ppl_memory_check_begun(memory, error));
    memcpy(bits, memory->gains, memory->table.actions * sizeof *bits);
    return PPL_OK;
}

ppl_status ppl_memory_value_bits(const ppl_memory *memory, double *bits, ppl_error *error)
{
    PPL_TRY(ppl_memory_check_begun(memory, error));
    memcpy(bits, memory->values, memory->table.actions * sizeof *bits);
    return PPL_OK;
}

void ppl_memory_measure(const ppl_memory *memory, ppl_memory_usage *usage)
{
    const struct ppl_contexts *const table = &memory->table;
    *usage = (ppl_memory_usage){
        .contexts = table->count,
        .bytes = ppl_contexts_bytes(table),
        .depth = memory->mean_depth,
        .full = table->count == table->limit,
    };
}
