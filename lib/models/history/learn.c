/* Learning from a step: weights, concentrations, counts and the history itself. */
#include "models/history/inside.h"

/* How fast a concentration climbs the gradient of the log likelihood. */
#define FITTING_RATE 0.03

/* A visit earns a context its weight as credit, and a little more: a cue may lie further back. */
#define DOUBT_FACTOR 4
#define LEAST_DOUBT 0.004
#define MOST_DOUBT 0.02

/* A context with less weight than this makes do with the gain that it inherited. */
#define WEIGHT_THAT_MATTERS 0.02

#define FUTURE_RATE 0.5F

static double clamp(double value, double low, double high)
{
    return value > low ? (value < high ? value : high) : low;
}

/* Bayes' rule for a weight whose side gave an outcome part of its probability. */
static float reweigh(double part, double probability)
{
    return (float)clamp(part / probability, PPL_WEIGHT_FLOOR, 1 - PPL_WEIGHT_FLOOR);
}

static void fit(const ppl_memory *memory, struct ppl_tree *tree)
{
    const struct ppl_order *const order = tree->latest.order;
    for (uint32_t depth = 1; depth < tree->latest.orders && order[depth].row->tries; depth++) {
        const struct ppl_order *const here = order + depth;
        const struct ppl_order *const parent = here - 1;
        if (memory->weighs_depths)
            parent->row->split = reweigh(parent->row->split * here->mixed, parent->mixed);
        const double concentration = tree->concentration[depth];
        const double slope = concentration * (parent->own - here->own) / (here->mass * here->own);
        tree->concentration[depth] = clamp(concentration * (1 + FITTING_RATE * slope),
                                           PPL_MIN_CONCENTRATION, PPL_MAX_CONCENTRATION);
    }
}

/* A row's first try. It starts from what its parent, if it has one, expected of it. */
static void open_row(const ppl_memory *memory, struct ppl_context_row *row,
                     const struct ppl_context_row *parent)
{
    row->split = memory->weighs_depths ? 0.5F : 1;
    if (parent) {
        row->scaled_pig = row->child_scaled_pig = parent->child_scaled_pig;
        row->later_bits = parent->later_bits;
    } else {
        row->share = 0.5F;
    }
}

/* Counts an outcome in every context of the path. Returns the orders whose gain is now stale. */
static uint64_t count(ppl_memory *memory, struct ppl_tree *tree, uint32_t action, uint32_t lane)
{
    struct ppl_contexts *const table = &memory->table;
    const struct ppl_row *const base = ppl_rows_of(memory->base, memory->slot) + action;
    const struct ppl_context_row *parent = NULL;
    double in_tree = tree->latest.share;
    const double posterior = clamp(memory->posterior, MOST_DOUBT, 1);
    double least = LEAST_DOUBT;
    uint64_t due = 0;
    for (uint32_t depth = 0; depth < tree->length; depth++) {
        struct ppl_context_row *const row = ppl_context_row(table, tree->path[depth], action);
        if (!row->tries)
            open_row(memory, row, parent);

        uint32_t times = 0;
        bool varies = base->seen > 1;
        if (parent) {
            times = ppl_contexts_count(table, row, lane);
            varies = times < row->tries;
        } else {
            times = lane == PPL_NONE ? 0 : ppl_row_count(memory->base, base, lane);
            row->tries += row->tries < UINT32_MAX;
        }

        /* Where one outcome always follows, a longer history has nothing to explain. */
        float *const credit = &table->context[tree->path[depth]].credit;
        if (varies && *credit < PPL_CREDIT_TO_GROW)
            *credit +=
                (float)(posterior * in_tree + clamp(DOUBT_FACTOR * in_tree, least, MOST_DOUBT));
        /* Each further step without weight needs more visits, or paths would keep lengthening. */
        least *= DOUBT_FACTOR * in_tree < LEAST_DOUBT ? 0.25 : 1;
        const bool doubled = times == 1 || (row->tries & (row->tries - 1)) == 0;
        if (doubled && (in_tree > WEIGHT_THAT_MATTERS || !parent))
            due |= (uint64_t)1 << depth;
        in_tree *= row->split;
        parent = row;
    }
    return due;
}

static void remember(const ppl_memory *memory, struct ppl_tree *tree, uint32_t action)
{
    tree->newest = (tree->newest - 1) % PPL_MAX_MEMORY_DEPTH;
    tree->history[tree->newest] = (struct ppl_past){memory->slot, action};
    tree->known += tree->known < memory->depth;
}

/* Tells the rows just used what history turned out to offer after them. */
static void look_back(ppl_memory *memory, float bonus_bits)
{
    double depth_used = 0;
    for (uint32_t tree = 0; tree < memory->trees; tree++) {
        const struct ppl_mixture *const latest = &memory->tree[tree].latest;
        for (uint32_t depth = 0; depth < latest->orders && latest->order[depth].row; depth++) {
            float *const future = &latest->order[depth].row->later_bits;
            *future += FUTURE_RATE * (bonus_bits - *future);
            if (*future < 1e-30F) /* subnormal numbers are slow */
                *future = 0;
            depth_used += latest->share * latest->order[depth].weight * depth;
        }
    }
    memory->steps++;
    memory->mean_depth += (depth_used - memory->mean_depth) / (double)memory->steps;
}

static ppl_status make_room(ppl_memory *memory, ppl_error *error)
{
    const uint64_t contexts = (uint64_t)memory->trees * (memory->depth + 1);
    return ppl_contexts_make_room(&memory->table, contexts, contexts * PPL_CONTEXT_LANES, error);
}

ppl_status ppl_memory_begin(ppl_memory *memory, const ppl_observation *seen, ppl_error *error)
{
    PPL_TRY(ppl_model_check_step(memory->model, 0, seen, error));
    PPL_TRY(make_room(memory, error));
    PPL_TRY(ppl_counts_enter(memory->model->self, seen, &memory->slot, error));
    for (uint32_t tree = 0; tree < memory->trees; tree++)
        memory->tree[tree].known = 0;
    ppl_memory_follow(memory, true);
    ppl_memory_rate_actions(memory);
    return PPL_OK;
}

/* Follows the counts, which gave the outcome base_probability. Returns the trees' own. */
static double learn(ppl_memory *memory, uint32_t action, uint32_t next_slot,
                    double base_probability)
{
    const uint32_t lane = ppl_memory_lane(memory, action, next_slot);
    double trees = 0;
    for (uint32_t tree = 0; tree < memory->trees; tree++)
        trees += ppl_memory_predict(memory, tree, action, lane, base_probability,
                                    &memory->tree[tree].latest);
    const double probability = ppl_memory_mix(memory, base_probability, trees);
    memory->predicted_bits = memory->gains[action];

    /* An outcome that the model rules out says nothing of which depth is best. */
    const bool is_evidence = base_probability > 0;
    for (uint32_t number = 0; number < memory->trees; number++) {
        struct ppl_tree *const tree = memory->tree + number;
        if (is_evidence)
            fit(memory, tree);
        ppl_memory_update_gains(memory, tree, action, count(memory, tree, action, lane));
        if (number == PPL_TREE_STEPS || next_slot != memory->slot)
            remember(memory, tree, action);
    }
    const struct ppl_mixture *const first = &memory->tree[PPL_TREE_STEPS].latest;
    if (memory->weighs_depths && first->order[0].row && is_evidence) {
        first->order[0].row->share = reweigh(first->share * first->order[0].mixed, trees);
        memory->posterior = reweigh(memory->posterior * trees, probability);
    }

    memory->slot = next_slot;
    ppl_memory_follow(memory, true);
    look_back(memory, (float)ppl_memory_rate_actions(memory));
    return probability;
}

ppl_status ppl_memory_observe(ppl_memory *memory, uint32_t action, const ppl_observation *seen,
                              double *probability, ppl_error *error)
{
    double base = 0;
    PPL_TRY(ppl_memory_check_begun(memory, error));
    PPL_TRY(ppl_model_check_step(memory->model, action, seen, error));
    PPL_TRY(make_room(memory, error));
    memory->base->here = memory->slot; /* Another memory may share the counts. */
    PPL_TRY(ppl_counts_observe(memory->model->self, action, seen, &base, error));
    const double given = learn(memory, action, memory->base->here, base);
    if (probability)
        *probability = given;
    return PPL_OK;
}
