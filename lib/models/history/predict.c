/* Predicting an outcome from the contexts of the present history. */
#include "models/history/inside.h"

static void follow_tree(ppl_memory *memory, uint32_t number, bool grow)
{
    struct ppl_contexts *const table = &memory->table;
    struct ppl_tree *const tree = memory->tree + number;
    struct ppl_past past = {memory->slot, number};
    uint32_t parent = PPL_NONE;
    uint32_t length = 0;
    for (;;) {
        uint32_t context = ppl_context_find(table, parent, past);
        if (context == PPL_NONE && grow)
            context = ppl_contexts_add(table, parent, past);
        if (context == PPL_NONE)
            break;
        tree->path[length++] = parent = context;
        if (length > tree->known ||
            (memory->weighs_depths && table->context[context].credit < PPL_CREDIT_TO_GROW))
            break;
        past = tree->history[(tree->newest + length - 1) % PPL_MAX_MEMORY_DEPTH];
    }
    tree->length = length;
}

void ppl_memory_follow(ppl_memory *memory, bool grow)
{
    memory->base->here = memory->slot;
    for (uint32_t tree = 0; tree < memory->trees; tree++)
        follow_tree(memory, tree, grow);
}

uint32_t ppl_memory_lane(const ppl_memory *memory, uint32_t action, uint32_t next_slot)
{
    const struct ppl_row *const row = ppl_rows_of(memory->base, memory->slot) + action;
    const uint32_t position = ppl_row_find(memory->base, row, next_slot);
    return position < PPL_CONTEXT_LANES ? position : PPL_NONE;
}

double ppl_memory_predict(const ppl_memory *memory, uint32_t tree, uint32_t action, uint32_t lane,
                          double base_probability, struct ppl_mixture *mixture)
{
    const struct ppl_contexts *const table = &memory->table;
    const struct ppl_tree *const from = memory->tree + tree;
    struct ppl_order *const order = mixture->order;

    /* Downwards, each context's counts refine the prediction of the one before. */
    struct ppl_context_row *row =
        from->length ? ppl_context_row(table, from->path[0], action) : NULL;
    order[0].row = row;
    order[0].own = base_probability;
    double in_tree = 1;
    uint32_t depth = 0;
    while (row && row->tries && depth + 1 < from->length) {
        const double split = depth == 0 ? memory->posterior * row->split : row->split;
        order[depth].weight = in_tree * (1 - split);
        in_tree *= split;
        depth++;
        row = ppl_context_row(table, from->path[depth], action);
        const double concentration = from->concentration[depth];
        const double inherited = (concentration + row->laneless) * order[depth - 1].own;
        order[depth].row = row;
        order[depth].mass = row->tries + concentration;
        order[depth].own = (ppl_context_count(table, row, lane) + inherited) / order[depth].mass;
    }
    order[depth].weight = in_tree;
    mixture->orders = depth + 1;

    /* Upwards, each is weighed against all that are longer. */
    order[depth].mixed = order[depth].own;
    while (depth-- > 0) {
        const double split = order[depth].row->split;
        order[depth].mixed = (1 - split) * order[depth].own + split * order[depth + 1].mixed;
    }

    const double share = ppl_memory_share(memory, action);
    mixture->share = tree == PPL_TREE_STEPS ? share : 1 - share;
    return mixture->share * order[0].mixed;
}
