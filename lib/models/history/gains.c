/*
 * The information gain of the context trees.
 *
 * Given that the context of order k is the right one, its row is a Dirichlet with mean p_k (see
 * inside.h) and total N = tries + concentration. With u as in math/gain.h, its gain is
 *
 *     PIG_k = (sum over x of u(N p_k(x)) - u(N)) / (N (N + 1))
 *
 * The numerator, scaled_pig, changes slowly, so it is worked out afresh only now and then. Order 0
 * has the base model's PIG. With w_k the posterior weight of each order in each tree,
 *
 *     gain(a)  = sum over k of w_k PIG_k
 *     value(a) = max(gain(a), PIG_0) + discount sum over k of w_k (later_k + novelty / (tries + 1))
 *
 * where later_k is a running mean of the next step's bonus: the best value less the best PIG_0.
 * The actual gain of a step is the same mean of KL divergences, by the weights after its outcome.
 */
#include "math/gain.h"
#include "models/history/inside.h"

/* Lower than a planner's: these values are sampled, and stale ones must fade within a few steps. */
#define DISCOUNT 0.5

/*
 * What an untried action in a context may reveal of longer histories. It fades as 1/n, slower
 * than PIG, so an agent leaves a loop that the base model mistakes for the way to somewhere.
 */
#define NOVELTY_BITS 0.1F

static float scaled_pig(uint32_t outcomes, const double *mean, double total)
{
    double sum = -ppl_gain_u(total);
    for (uint32_t x = 0; x < outcomes; x++)
        sum += ppl_gain_u(total * mean[x]);
    return sum > 0 ? (float)(sum * PPL_BITS_PER_NAT) : 0;
}

static double pig_bits(double scaled, double total)
{
    return scaled / (total * (total + 1));
}

/* Fills p_0 by lane, with all other outcomes as one more. Returns how many that makes. */
static uint32_t base_mean(const ppl_memory *memory, uint32_t action, double *mean)
{
    const ppl_row *const row = ppl_rows_of(memory->base, memory->slot) + action;
    const uint32_t lanes = row->seen < PPL_CONTEXT_LANES ? row->seen : PPL_CONTEXT_LANES;
    double rest = 1;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        mean[lane] = ppl_row_probability(memory->base, row, lane);
        rest -= mean[lane];
    }
    mean[lanes] = lanes == row->seen ? row->rest : rest;
    return lanes + 1;
}

void ppl_memory_update_gains(ppl_memory *memory, const struct ppl_tree *tree, uint32_t action,
                             uint64_t due)
{
    const struct ppl_contexts *const table = &memory->table;
    double mean[PPL_CONTEXT_LANES + 1];
    const uint32_t outcomes = due ? base_mean(memory, action, mean) : 0;
    for (uint32_t k = 0; k < tree->length; k++) {
        struct ppl_context_row *const row = ppl_context_row(table, tree->path[k], action);
        const double total = row->tries + tree->concentration[k];
        if (k > 0 && due >> k) { /* from p_(k - 1) to p_k */
            const double inherited = tree->concentration[k] + row->laneless;
            for (uint32_t x = 0; x < outcomes; x++)
                mean[x] = (ppl_context_count(table, row, x) + inherited * mean[x]) * (1 / total);
        }
        const bool is_due = due >> k & 1;
        if (is_due && k < memory->depth && (k == 0 || k + 1 < tree->length))
            row->child_scaled_pig = scaled_pig(outcomes, mean, tree->concentration[k + 1]);
        if (is_due && k > 0)
            row->scaled_pig = scaled_pig(outcomes, mean, total);
        if (k > 0)
            row->gain_bits = (float)pig_bits(row->scaled_pig, total);
    }
}

/* The two terms of an action's value: PIG, and later + novelty. */
struct terms {
    double gain, later;
};

/* Those of order k. An untried row has what its parent expects of such a child. */
static struct terms terms_of(const struct ppl_tree *tree, uint32_t k,
                             const struct ppl_context_row *row,
                             const struct ppl_context_row *parent, double base_bits)
{
    if (!parent)
        return (struct terms){base_bits, row->later_bits};
    if (row->tries)
        return (struct terms){row->gain_bits,
                              row->later_bits + NOVELTY_BITS / ((float)row->tries + 1)};
    return (struct terms){pig_bits(parent->child_scaled_pig, tree->concentration[k]),
                          parent->later_bits + NOVELTY_BITS};
}

/* Adds the terms of one tree, whose weight is in_tree, to sum. */
static void add_tree(const struct ppl_contexts *table, const struct ppl_tree *tree, uint32_t action,
                     double base_bits, double in_tree, struct terms *sum)
{
    const struct ppl_context_row *parent = NULL;
    sum->gain += tree->length ? 0 : in_tree * base_bits;
    for (uint32_t k = 0; k < tree->length; k++) {
        const struct ppl_context_row *const row = ppl_context_row(table, tree->path[k], action);
        const struct terms own = terms_of(tree, k, row, parent, base_bits);
        const bool is_leaf = !row->tries || k + 1 == tree->length;
        const double weight = is_leaf ? in_tree : in_tree * (1 - row->split);
        sum->gain += weight * own.gain;
        sum->later += weight * own.later;
        if (is_leaf)
            break;
        in_tree *= row->split;
        parent = row;
    }
}

double ppl_memory_rate_actions(ppl_memory *memory)
{
    const ppl_row *const base = ppl_rows_of(memory->base, memory->slot);
    double best = 0;
    double best_base = 0;
    for (uint32_t action = 0; action < memory->table.actions; action++) {
        const double base_bits = base[action].pig_bits;
        const double share = ppl_memory_share(memory, action);
        struct terms sum = {0, 0};
        for (uint32_t tree = 0; tree < memory->trees; tree++)
            add_tree(&memory->table, memory->tree + tree, action, base_bits,
                     tree == PPL_TREE_STEPS ? share : 1 - share, &sum);
        const double gain = (1 - memory->posterior) * base_bits + memory->posterior * sum.gain;
        /* A planner counts on the base model's gain, and would wait for ever if offered less. */
        const double value =
            (gain > base_bits ? gain : base_bits) + DISCOUNT * memory->posterior * sum.later;
        memory->gains[action] = gain;
        memory->values[action] = value;
        best = value > best ? value : best;
        best_base = base_bits > best_base ? base_bits : best_base;
    }
    return best > best_base ? best - best_base : 0;
}

/* The KL divergence of a Dirichlet's mean after an outcome from its mean before. */
static double actual_bits_of(const struct ppl_order *order)
{
    const double others = order->own < 1 ? 1 - order->own : 0;
    return PPL_BITS_PER_NAT * ppl_gain_nats(order->own * order->mass, others * order->mass);
}

void ppl_memory_latest_gain(const ppl_memory *memory, double *predicted_bits, double *actual_bits)
{
    *predicted_bits = *actual_bits = memory->predicted_bits;
    if (isnan(memory->predicted_bits))
        return;
    double base_bits = 0;
    ppl_model_latest_gain(memory->model, &(double){0}, &base_bits);

    double sum = 0;
    double probability = 0;
    for (const struct ppl_tree *tree = memory->tree; tree < memory->tree + memory->trees; tree++)
        for (uint32_t k = 0; k < tree->latest.orders; k++) {
            const struct ppl_order *const order = tree->latest.order + k;
            const double joint = tree->latest.share * order->weight * order->own;
            sum += joint > 0 ? joint * (k == 0 ? base_bits : actual_bits_of(order)) : 0;
            probability += joint;
        }
    *actual_bits = probability > 0 ? sum / probability : base_bits;
}
