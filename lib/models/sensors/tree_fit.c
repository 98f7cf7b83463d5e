/*
 * A tree is grown anew from the steps, the leaf with most error first. A leaf's cost in nats is
 *
 *     sum over terms (their choice + log 1/s) + sum over inliers (log s + e^2 / 2 s^2)
 *         + sum over outliers (their rarity + size),
 *
 * so jumps that nothing explains spoil no fit. A weight must be stated as finely as the noise s, or
 * a few rows of noise would earn a leaf whenever some term passed through them by luck. The cut to
 * try is the one whose sides differ most in the mean and spread of their errors, as at a wall. It
 * stays if the two new leaves cost less.
 */
#include "models/sensors/tree_fit.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum {
    BINS = 32,      /* between which cuts are tried; deeper cuts are finer */
    LEAST_ROWS = 6, /* in a leaf, but for one of rows at a stop */
    TRIES = 2,      /* of inputs to cut a leaf by, before one that ignores its outliers */
    PASSES = 3      /* of fitting and then dropping outliers */
};

/* The rows of a leaf, and how well it fits them. */
struct part {
    uint32_t node, first, count;
    double cost;
    double squares; /* of its errors; 0 once it is not to be cut */
};

struct growth {
    struct ppl_model_tree *tree;
    struct ppl_tree_room *room;
    struct ppl_inputs inputs;
    uint32_t target;
    struct part parts[PPL_TREE_LEAVES];
};

static double change_of(const struct growth *growth, const double *row)
{
    return ppl_clip(row[growth->target] / growth->tree->unit, -1e9, 1e9);
}

static void measure_errors(const struct growth *growth, const struct part *part,
                           const struct ppl_leaf *leaf)
{
    const double *const *const rows = growth->room->rows + part->first;
    for (uint32_t i = 0; i < part->count; i++) {
        const double error = change_of(growth, rows[i]) - ppl_leaf_mean(leaf, rows[i]);
        growth->room->is_stopped[i] = ppl_tree_is_stopped(growth->tree, rows[i], error);
        growth->room->errors[i] = growth->room->is_stopped[i] ? 0 : error;
    }
}

/* From the median error, which outliers do not move. */
static double find_bar(struct ppl_tree_room *room, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        room->sorted[i] = fabs(room->errors[i]);
    return ppl_outlier_bar(1.48 * gsl_stats_select(room->sorted, 1, count, count / 2));
}

/* Lists the rows whose errors are within a bar. */
static uint32_t keep_within(const struct growth *growth, const struct part *part, double bar)
{
    struct ppl_tree_room *const room = growth->room;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        if (fabs(room->errors[i]) > bar || room->is_stopped[i])
            continue;
        room->kept[kept] = room->rows[part->first + i];
        room->changes[kept] = change_of(growth, room->kept[kept]);
        kept++;
    }
    return kept;
}

/* Least squares would bend to a wild glitch, and so hide it. The first fit is made without them. */
static uint32_t keep_tame(const struct growth *growth, const struct part *part)
{
    struct ppl_tree_room *const room = growth->room;
    for (uint32_t i = 0; i < part->count; i++) {
        room->errors[i] = change_of(growth, room->rows[part->first + i]);
        room->is_stopped[i] = false;
    }
    return keep_within(growth, part, fmax(find_bar(room, part->count), PPL_JUMP));
}

static void fit_leaf(const struct growth *growth, struct part *part, struct ppl_leaf *leaf)
{
    struct ppl_tree_room *const room = growth->room;
    uint32_t kept = keep_tame(growth, part);
    double bar = INFINITY;
    for (uint32_t pass = 0, fitted = 0; pass < PASSES && kept != fitted && kept > 0; pass++) {
        part->cost =
            ppl_terms_choose(leaf, &growth->inputs, kept, room->kept, room->changes, &room->terms);
        ppl_leaf_clear(leaf);
        for (fitted = 0; fitted < kept; fitted++)
            ppl_leaf_add(leaf, room->kept[fitted], room->changes[fitted]);
        ppl_leaf_solve(leaf);
        measure_errors(growth, part, leaf);
        bar = find_bar(room, part->count);
        kept = keep_within(growth, part, bar);
    }

    uint32_t outliers = 0;
    for (uint32_t i = 0; i < part->count; i++)
        outliers += fabs(room->errors[i]) > bar;
    leaf->fitted = part->count;
    part->squares = 0;
    part->cost += (part->count - outliers) * (log(leaf->variance) + 1) / 2 -
                  leaf->size * fmin(log(leaf->variance), 0) / 2;
    for (uint32_t i = 0; i < part->count; i++) {
        const double square = room->errors[i] * room->errors[i];
        part->squares += square;
        if (fabs(room->errors[i]) > bar)
            part->cost += log((double)part->count / outliers) + 1 + log(1 + square);
    }
}

struct moments {
    double count, sum, squares;
};

static double spread_cost(struct moments m)
{
    const double variance = fmax(m.squares - m.sum * m.sum / m.count, 0) / m.count;
    return m.count / 2 * log(variance + PPL_LEAST_NOISE * PPL_LEAST_NOISE);
}

static void add_moments(struct moments *to, struct moments m, double sign)
{
    *to = (struct moments){to->count + sign * m.count, to->sum + sign * m.sum,
                           to->squares + sign * m.squares};
}

struct cut {
    uint32_t column;
    double at;
    double cost; /* of the errors on its two sides */
};

static struct cut best_cut_of(const struct growth *growth, const struct part *part, uint32_t input)
{
    const uint32_t column = growth->inputs.columns[input];
    const double least = input < growth->inputs.smooth ? LEAST_ROWS : 1;
    const double *const *const rows = growth->room->rows + part->first;
    double low = INFINITY;
    double high = -INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        low = rows[i][column] < low ? rows[i][column] : low;
        high = rows[i][column] > high ? rows[i][column] : high;
    }
    struct cut best = {column, 0, INFINITY};
    if (high - low < 1 / PPL_LARGEST_READING)
        return best;

    /* The odd stretch keeps the edges of bins off round readings, where rounding would decide. */
    const double width = (high - low) * 1.00137 / BINS;
    struct moments bins[BINS] = {0};
    struct moments below = {0};
    struct moments above = {0};
    for (uint32_t i = 0; i < part->count; i++) {
        const double error = growth->room->errors[i];
        add_moments(bins + (int)((rows[i][column] - low) / width),
                    (struct moments){1, error, error * error}, 1);
    }
    for (uint32_t bin = 0; bin < BINS; bin++)
        add_moments(&above, bins[bin], 1);
    for (uint32_t bin = 0; bin + 1 < BINS; bin++) {
        add_moments(&below, bins[bin], 1);
        add_moments(&above, bins[bin], -1);
        if (bins[bin].count == 0 || below.count < least || above.count < least)
            continue;
        const double cost = spread_cost(below) + spread_cost(above);
        if (cost < best.cost)
            best = (struct cut){column, low + (bin + 1) * width, cost};
    }
    return best;
}

/* The best cuts, each of another input. */
static void find_cuts(const struct growth *growth, const struct part *part, struct cut cuts[TRIES])
{
    for (uint32_t i = 0; i < TRIES; i++)
        cuts[i] = (struct cut){.cost = INFINITY};
    /* The stops come first, and so win ties. */
    for (uint32_t input = growth->inputs.count; input-- > 0;) {
        struct cut cut = best_cut_of(growth, part, input);
        for (uint32_t i = 0; i < TRIES; i++) {
            const struct cut held = cuts[i];
            if (cut.cost < held.cost - 1e-6) {
                cuts[i] = cut;
                cut = held;
            }
        }
    }
}

/* Puts the rows that are not above a cut first, and returns their number. */
static uint32_t partition(struct ppl_tree_room *room, const struct part *part, struct cut cut)
{
    const double **const rows = room->rows + part->first;
    uint32_t below = 0;
    uint32_t above = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        if (rows[i][cut.column] > cut.at)
            room->kept[above++] = rows[i];
        else
            rows[below++] = rows[i];
    }
    for (uint32_t i = 0; i < above; i++)
        rows[below + i] = room->kept[i];
    return below;
}

static bool try_cut(struct growth *growth, uint32_t leaf, struct cut cut)
{
    struct ppl_model_tree *const tree = growth->tree;
    const struct part whole = growth->parts[leaf];
    const uint32_t below = partition(growth->room, &whole, cut);
    if (below == 0 || below == whole.count)
        return false;
    const uint32_t node = 2 * tree->leaf_count - 1;
    struct part first = {node, whole.first, .count = below};
    struct part second = {node + 1, whole.first + below, .count = whole.count - below};
    struct ppl_leaf first_leaf;
    fit_leaf(growth, &first, &first_leaf);
    fit_leaf(growth, &second, tree->leaves + tree->leaf_count);
    if (first.cost + second.cost + log(BINS * growth->inputs.count) >= whole.cost)
        return false;

    tree->nodes[whole.node] = (struct ppl_tree_node){node, 0, cut.column, cut.at};
    tree->nodes[node] = (struct ppl_tree_node){.leaf = leaf};
    tree->nodes[node + 1] = (struct ppl_tree_node){.leaf = tree->leaf_count};
    tree->leaves[leaf] = first_leaf;
    growth->parts[leaf] = first;
    growth->parts[tree->leaf_count++] = second;
    return true;
}

/* Cuts the leaf with most error, or gives it up. Tells whether there was one. */
static bool grow(struct growth *growth)
{
    uint32_t worst = 0;
    for (uint32_t leaf = 1; leaf < growth->tree->leaf_count; leaf++)
        worst = growth->parts[leaf].squares > growth->parts[worst].squares ? leaf : worst;
    struct part *const part = growth->parts + worst;
    if (part->squares == 0)
        return false;

    struct ppl_tree_room *const room = growth->room;
    struct cut cuts[TRIES + 1];
    struct cut calm[TRIES];
    measure_errors(growth, part, growth->tree->leaves + worst);
    find_cuts(growth, part, cuts);
    const double bar = find_bar(room, part->count);
    for (uint32_t i = 0; i < part->count; i++)
        room->errors[i] = fabs(room->errors[i]) > bar ? 0 : room->errors[i];
    find_cuts(growth, part, calm);
    cuts[TRIES] = calm[0].at == cuts[0].at ? (struct cut){.cost = INFINITY} : calm[0];
    const bool is_exact = part->squares < part->count * PPL_LEAST_NOISE * PPL_LEAST_NOISE;
    for (uint32_t i = 0; i <= TRIES && !is_exact; i++)
        if (cuts[i].cost < INFINITY && try_cut(growth, worst, cuts[i]))
            return true;
    part->squares = 0;
    return true;
}

/* A leaf still counts the places of the rows that it left out as tried, and jumps in its sd. */
static void add_left_out(const struct growth *growth, const struct part *part,
                         struct ppl_leaf *leaf)
{
    struct ppl_tree_room *const room = growth->room;
    measure_errors(growth, part, leaf);
    const double bar = find_bar(room, part->count);
    const double *const *const rows = room->rows + part->first;
    for (uint32_t i = 0; i < part->count; i++) {
        if (room->is_stopped[i])
            ppl_leaf_learn(leaf, rows[i], ppl_leaf_mean(leaf, rows[i]));
        else if (fabs(room->errors[i]) > bar)
            ppl_leaf_learn(leaf, rows[i], change_of(growth, rows[i]));
    }
}

/* Fits a leaf to the first rows in the room, and cuts it for as long as that pays. */
static void regrow(struct ppl_model_tree *tree, const struct ppl_steps *steps, uint32_t leaf,
                   uint32_t count, struct ppl_tree_room *room)
{
    struct growth growth = {tree, room, .target = ppl_field_of(tree->output, PPL_CHANGE)};
    ppl_steps_inputs(steps, tree->output, &growth.inputs);
    struct part *const part = growth.parts + leaf;
    part->count = count;
    for (uint32_t node = 0; node < 2 * tree->leaf_count - 1; node++)
        part->node = !tree->nodes[node].below && tree->nodes[node].leaf == leaf ? node : part->node;
    fit_leaf(&growth, part, tree->leaves + leaf);
    while (tree->leaf_count < PPL_TREE_LEAVES && grow(&growth))
        continue;
    for (uint32_t i = 0; i < tree->leaf_count; i++)
        if (growth.parts[i].count > 0)
            add_left_out(&growth, growth.parts + i, tree->leaves + i);
}

void ppl_tree_fit_leaf(struct ppl_model_tree *tree, const struct ppl_steps *steps,
                       const double *row, struct ppl_tree_room *room)
{
    const uint32_t leaf = ppl_tree_leaf(tree, row);
    const uint32_t known = ppl_steps_select(steps, tree->output, PPL_NONE, room->rows);
    uint32_t count = 0;
    for (uint32_t i = 0; i < known; i++)
        if (ppl_tree_leaf(tree, room->rows[i]) == leaf)
            room->rows[count++] = room->rows[i];
    if (count > 0)
        regrow(tree, steps, leaf, count, room);
}

void ppl_tree_fit(struct ppl_model_tree *tree, const struct ppl_steps *steps,
                  struct ppl_tree_room *room)
{
    const uint32_t target = ppl_field_of(tree->output, PPL_CHANGE);
    const uint32_t count = ppl_steps_select(steps, tree->output, PPL_NONE, room->rows);
    uint32_t moved = 0;
    for (uint32_t i = 0; i < count; i++)
        if (fabs(room->rows[i][target]) >= 1 / PPL_LARGEST_READING)
            room->sorted[moved++] = fabs(room->rows[i][target]);
    tree->news = 0;
    if (moved == 0)
        return;

    /* A usual change is the upper quartile of those that are not nil, which jumps do not move. */
    tree->unit = gsl_stats_select(room->sorted, 1, moved, moved * 3 / 4);
    tree->leaf_count = 1;
    tree->nodes[0] = (struct ppl_tree_node){0};
    regrow(tree, steps, 0, count, room);
}
