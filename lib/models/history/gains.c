/*
 * The information gain of a memory.
 *
 * Given that a context is the right one, its row is a Dirichlet around its parent's prediction,
 * and has that Dirichlet's gains. The memory's gains are their means over the contexts.
 */
#include "math/gain.h"
#include "models/history/inside.h"

/* Lower than a planner's: these values are sampled, and stale ones must fade within a few steps. */
#define DISCOUNT 0.5

/*
 * What an untried action in a context may reveal of longer histories. It fades as 1/n, slower
 * than PIG, so an agent leaves a loop that the model alone mistakes for the way to somewhere.
 */
#define NOVELTY_BITS 0.1F

/* PIG times total x (total + 1), for the Dirichlet with this mean and total. */
static float excess_bits(uint32_t lanes, const double *mean, double total)
{
    double sum = -ppl_gain_u(total);
    for (uint32_t lane = 0; lane < lanes; lane++)
        sum += ppl_gain_u(total * mean[lane]);
    return sum > 0 ? (float)(sum * PPL_BITS_PER_NAT) : 0;
}

static double pig_bits(double excess, double total)
{
    return excess / (total * (total + 1));
}

/* The model's prediction by lane, and then that of all other outcomes as one. */
static uint32_t read_plain(const ppl_memory *memory, uint32_t action, double *mean)
{
    const struct ppl_row *const row = ppl_rows_of(memory->plain, memory->slot) + action;
    const uint32_t lanes = row->seen < PPL_CONTEXT_LANES ? row->seen : PPL_CONTEXT_LANES;
    double rest = 1;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        mean[lane] = ppl_row_probability(memory->plain, row, lane);
        rest -= mean[lane];
    }
    mean[lanes] = lanes == row->seen ? row->rest : rest;
    return lanes + 1;
}

static void recompute(ppl_memory *memory, const struct ppl_tree *tree, uint32_t action,
                      uint64_t due)
{
    const struct ppl_contexts *const table = &memory->table;
    double mean[PPL_CONTEXT_LANES + 1];
    const uint32_t lanes = read_plain(memory, action, mean);
    for (uint32_t depth = 0; due >> depth; depth++) {
        struct ppl_context_row *const row = ppl_context_row(table, tree->path[depth], action);
        const double total = row->tries + tree->concentration[depth];
        if (depth > 0) {
            const double inherited = tree->concentration[depth] + row->laneless;
            const double scale = 1 / total;
            for (uint32_t lane = 0; lane < lanes; lane++)
                mean[lane] = (ppl_context_count(table, row, lane) + inherited * mean[lane]) * scale;
        }
        if (!(due >> depth & 1))
            continue;
        if (depth > 0)
            row->excess = excess_bits(lanes, mean, total);
        if (depth < memory->depth && (depth == 0 || depth + 1 < tree->length))
            row->fresh_excess = excess_bits(lanes, mean, tree->concentration[depth + 1]);
    }
}

void ppl_memory_update_gains(ppl_memory *memory, uint32_t tree, uint32_t action, uint64_t due)
{
    const struct ppl_tree *const of = memory->tree + tree;
    if (due)
        recompute(memory, of, action, due);
    for (uint32_t depth = 1; depth < of->length; depth++) {
        struct ppl_context_row *const row =
            ppl_context_row(&memory->table, of->path[depth], action);
        row->gain_bits = (float)pig_bits(row->excess, row->tries + of->concentration[depth]);
    }
}

/* Adds one tree's part of an action's gain and of what follows it. Rows are its path's first. */
static void appraise_tree(const struct ppl_tree *tree, struct ppl_context_row *const *rows,
                          uint32_t action, double plain_bits, double reach, double *gain,
                          double *future)
{
    double own_gain = plain_bits;
    double own_future = 0;
    for (uint32_t depth = 0; depth < tree->length; depth++) {
        const struct ppl_context_row *const row = rows[depth] + action;
        if (depth == 0) {
            own_future = row->future_bits;
        } else if (row->tries) {
            own_gain = row->gain_bits;
            own_future = row->future_bits + NOVELTY_BITS / ((float)row->tries + 1);
        } else {
            const struct ppl_context_row *const parent = rows[depth - 1] + action;
            own_gain = pig_bits(parent->fresh_excess, tree->concentration[depth]);
            own_future = parent->future_bits + NOVELTY_BITS;
        }
        if (!row->tries || depth + 1 == tree->length)
            break;
        const double weight = reach * (1 - row->deepen);
        *gain += weight * own_gain;
        *future += weight * own_future;
        reach *= row->deepen;
    }
    *gain += reach * own_gain;
    *future += reach * own_future;
}

double ppl_memory_appraise(ppl_memory *memory)
{
    struct ppl_context_row *rows[PPL_TREES][PPL_LEVELS];
    for (uint32_t tree = 0; tree < PPL_TREES; tree++)
        for (uint32_t depth = 0; depth < memory->tree[tree].length; depth++)
            rows[tree][depth] = ppl_context_row(&memory->table, memory->tree[tree].path[depth], 0);

    const struct ppl_row *const plain = ppl_rows_of(memory->plain, memory->slot);
    double best = 0;
    double best_plain = 0;
    for (uint32_t action = 0; action < memory->table.actions; action++) {
        const double plain_bits = plain[action].pig_bits;
        const double share = ppl_memory_share(memory, action);
        double gain = 0;
        double future = 0;
        for (uint32_t tree = 0; tree < PPL_TREES; tree++)
            appraise_tree(memory->tree + tree, rows[tree], action, plain_bits,
                          tree == PPL_TREE_STEPS ? share : 1 - share, &gain, &future);
        gain = (1 - memory->trust) * plain_bits + memory->trust * gain;
        /* A planner counts on the model's gain, and would wait for ever if offered less. */
        const double value =
            (gain > plain_bits ? gain : plain_bits) + DISCOUNT * memory->trust * future;
        memory->gains[action] = gain;
        memory->values[action] = value;
        best = value > best ? value : best;
        best_plain = plain_bits > best_plain ? plain_bits : best_plain;
    }
    return best > best_plain ? best - best_plain : 0;
}

void ppl_memory_latest_gain(const ppl_memory *memory, double *predicted_bits, double *actual_bits)
{
    *predicted_bits = *actual_bits = memory->predicted_bits;
    if (isnan(memory->predicted_bits))
        return;
    double unused = 0;
    double plain_bits = 0;
    ppl_model_latest_gain(memory->model, &unused, &plain_bits);

    /* Each context counts by its weight once the outcome is known. */
    double sum = 0;
    double probability = 0;
    for (uint32_t tree = 0; tree < memory->trees; tree++) {
        const struct ppl_blend *const latest = &memory->tree[tree].latest;
        for (uint32_t depth = 0; depth < latest->levels; depth++) {
            const struct ppl_level *const level = latest->level + depth;
            const double part = latest->share * level->weight * level->own;
            if (part <= 0)
                continue;
            const double rest = level->own < 1 ? 1 - level->own : 0;
            const double bits = depth == 0
                                    ? plain_bits
                                    : PPL_BITS_PER_NAT * ppl_gain_nats(level->own * level->mass,
                                                                       rest * level->mass);
            sum += part * bits;
            probability += part;
        }
    }
    *actual_bits = probability > 0 ? sum / probability : plain_bits;
}
