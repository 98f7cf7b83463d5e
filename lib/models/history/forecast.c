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
    ppl_counts_place(memory->model->self, memory->slot);
    for (uint32_t tree = 0; tree < memory->trees; tree++)
        follow_tree(memory, tree, grow);
}

uint32_t ppl_memory_lane(const ppl_memory *memory, uint32_t action, uint32_t next_slot)
{
    const struct ppl_row *const row = ppl_rows_of(memory->plain, memory->slot) + action;
    for (uint32_t lane = 0; lane < row->seen && lane < PPL_CONTEXT_LANES; lane++)
        if (ppl_row_slot(memory->plain, row, lane) == next_slot)
            return lane;
    return PPL_NONE;
}

double ppl_memory_forecast(const ppl_memory *memory, uint32_t tree, uint32_t action, uint32_t lane,
                           double plain_probability, struct ppl_blend *forecast)
{
    const struct ppl_contexts *const table = &memory->table;
    const struct ppl_tree *const from = memory->tree + tree;
    struct ppl_level *const level = forecast->level;

    /* Downwards, each context's counts refine the prediction of the one before. */
    struct ppl_context_row *row =
        from->length ? ppl_context_row(table, from->path[0], action) : NULL;
    level[0].row = row;
    level[0].own = plain_probability;
    double reach = 1;
    uint32_t depth = 0;
    while (row && row->tries && depth + 1 < from->length) {
        const double deepen = depth == 0 ? memory->trust * row->deepen : row->deepen;
        level[depth].weight = reach * (1 - deepen);
        reach *= deepen;
        depth++;
        row = ppl_context_row(table, from->path[depth], action);
        const double concentration = from->concentration[depth];
        const double inherited = (concentration + row->laneless) * level[depth - 1].own;
        level[depth].row = row;
        level[depth].mass = row->tries + concentration;
        level[depth].own = (ppl_context_count(table, row, lane) + inherited) / level[depth].mass;
    }
    level[depth].weight = reach;
    forecast->levels = depth + 1;

    /* Upwards, each is weighed against all that are longer. */
    level[depth].mixed = level[depth].own;
    while (depth-- > 0) {
        const double deepen = level[depth].row->deepen;
        level[depth].mixed = (1 - deepen) * level[depth].own + deepen * level[depth + 1].mixed;
    }

    const double share = ppl_memory_share(memory, action);
    forecast->share = tree == PPL_TREE_STEPS ? share : 1 - share;
    return forecast->share * level[0].mixed;
}
