/*
 * A leaf gives a change's mean, its noise s^2 and the leverage h of the row. One more try gains
 *
 *     1/2 log2(1 + h s^2 / (s^2 + resolution^2)) bits,
 *
 * which is PIG for a Gaussian, but for errors too small to matter. Real errors are not Gaussian:
 * most may be nil and a few huge. So the density is a mixture over a ladder of widths,
 *
 *     p(e) = sum_r P(r | the rung before) Normal(e; 0, 9^(r - middle) s^2 (1 + h)),
 *
 * whose last rung is a Cauchy as wide as a usual change. P is learned by online EM.
 */
#include "models/sensors/tree.h"

#include <math.h>

/* In usual changes. A finer one explores for longer what is already known well. */
#define RESOLUTION 0.02
/* A prediction may leave the range of the changes seen by this part of it. */
#define OVERSHOOT 0.25
/* What a step leaves of the ladder's counts. */
#define KEPT 0.995

/* A leaf is fitted again when it has grown this much, and all when the news are a part of the rows.
 */
#define LEAF_GROWTH 1.5
enum { FIT_GROWTH = 4, OUTLIER_NEWS = 8, MIDDLE_RUNG = 6 };

void ppl_tree_start(struct ppl_model_tree *tree, uint32_t output)
{
    tree->output = output;
    tree->rung = MIDDLE_RUNG;
    for (uint32_t before = 0; before <= PPL_RUNGS; before++)
        for (uint32_t rung = 0; rung < PPL_RUNGS; rung++)
            tree->ladder[before][rung] = rung == MIDDLE_RUNG ? 1 : 0.1;
}

double ppl_tree_expect(const struct ppl_model_tree *tree, const struct ppl_steps *steps,
                       const double *row, double *bits)
{
    if (tree->leaf_count == 0)
        return 0;
    const struct ppl_leaf *const leaf = tree->leaves + ppl_tree_leaf(tree, row);
    if (bits)
        *bits += log2(1 + ppl_leaf_leverage(leaf, row) * leaf->variance /
                              (leaf->variance + RESOLUTION * RESOLUTION)) /
                 2;
    const uint32_t column = ppl_field_of(tree->output, PPL_CHANGE);
    const double margin = OVERSHOOT * ppl_steps_range(steps, column);
    return ppl_clip(tree->unit * ppl_leaf_mean(leaf, row), steps->low[column] - margin,
                    steps->high[column] + margin);
}

double ppl_tree_variance(const struct ppl_model_tree *tree, const double *row, bool with_jumps)
{
    if (tree->leaf_count == 0)
        return 0;
    const struct ppl_leaf *const leaf = tree->leaves + ppl_tree_leaf(tree, row);
    return tree->unit * tree->unit *
           (leaf->variance * (1 + ppl_leaf_leverage(leaf, row)) +
            (with_jumps ? leaf->jumps / (leaf->count + 1) : 0));
}

/* Gives each rung's part of the density, in usual changes, and returns their sum. */
static double weigh_rungs(const struct ppl_model_tree *tree, double miss, double variance,
                          double *parts)
{
    const double error = ppl_clip(fabs(miss) / tree->unit, 0, 1e50);
    double sd = ppl_clip(sqrt(variance) / tree->unit, PPL_LEAST_NOISE, 1e50) * pow(3, -MIDDLE_RUNG);
    double counts = 0;
    double sum = 0;
    for (uint32_t rung = 0; rung < PPL_RUNGS; rung++) {
        const double width = fmax(sd, PPL_LEAST_NOISE / 10);
        parts[rung] = rung + 1 < PPL_RUNGS
                          ? exp(-error * error / (2 * width * width)) / (width * sqrt(2 * M_PI))
                          : 1 / (M_PI * (1 + error * error));
        counts += tree->ladder[tree->rung][rung];
        sd *= 3;
    }
    for (uint32_t rung = 0; rung < PPL_RUNGS; rung++)
        sum += parts[rung] *= tree->ladder[tree->rung][rung] / counts;
    return sum;
}

/* A sensor that has never changed has no scale to give a density in, so it counts as 1. */
double ppl_tree_density(const struct ppl_model_tree *tree, double miss, double variance)
{
    double parts[PPL_RUNGS];
    return tree->leaf_count ? weigh_rungs(tree, miss, variance, parts) / tree->unit : 1;
}

void ppl_tree_calibrate(struct ppl_model_tree *tree, double miss, double variance)
{
    if (isnan(miss))
        tree->rung = PPL_RUNGS;
    if (isnan(miss) || tree->leaf_count == 0)
        return;
    double parts[PPL_RUNGS];
    const double sum = weigh_rungs(tree, miss, variance, parts);
    double *const counts = tree->ladder[tree->rung];
    tree->rung = 0;
    for (uint32_t rung = 0; rung < PPL_RUNGS; rung++) {
        counts[rung] = fmax(KEPT * counts[rung] + parts[rung] / sum, 0.01);
        tree->rung = parts[rung] > parts[tree->rung] ? rung : tree->rung;
    }
}

bool ppl_tree_is_leap(const struct ppl_model_tree *tree, const double *row)
{
    if (tree->leaf_count == 0)
        return false;
    const double change = row[ppl_field_of(tree->output, PPL_CHANGE)] / tree->unit;
    const double error = change - ppl_leaf_mean(tree->leaves + ppl_tree_leaf(tree, row), row);
    const double sd = sqrt(ppl_tree_variance(tree, row, false)) / tree->unit;
    return error * change > 0 && fabs(error) > fmin(ppl_outlier_bar(sd), PPL_JUMP);
}

enum ppl_due ppl_tree_learn(struct ppl_model_tree *tree, const struct ppl_steps *steps,
                            const double *row)
{
    double change = row[ppl_field_of(tree->output, PPL_CHANGE)];
    if (tree->leaf_count == 0)
        return change != 0 ? PPL_DUE_ALL : PPL_DUE_NOTHING;

    struct ppl_leaf *const leaf = tree->leaves + ppl_tree_leaf(tree, row);
    const double mean = ppl_leaf_mean(leaf, row);
    change /= tree->unit;
    const bool is_outlier =
        ppl_leaf_learn(leaf, row, ppl_tree_is_stopped(tree, row, change - mean) ? mean : change);
    tree->news += is_outlier ? OUTLIER_NEWS : 1;
    if (tree->news * FIT_GROWTH >= steps->count)
        return PPL_DUE_ALL;
    return leaf->count >= LEAF_GROWTH * leaf->fitted ? PPL_DUE_LEAF : PPL_DUE_NOTHING;
}

void ppl_tree_transfer(struct ppl_model_tree *tree, uint32_t width, ppl_archive *archive)
{
    ppl_archive_index(archive, &tree->rung, PPL_RUNGS + 1);
    ppl_archive_index(archive, &tree->leaf_count, PPL_TREE_LEAVES + 1);
    if (tree->leaf_count == 0)
        return;
    ppl_archive_index(archive, &tree->news, 2 * PPL_MOST_STEPS);
    ppl_archive_real(archive, &tree->unit, 1 / PPL_LARGEST_READING, 4 * PPL_LARGEST_READING);
    for (uint32_t before = 0; before <= PPL_RUNGS; before++)
        for (uint32_t rung = 0; rung < PPL_RUNGS; rung++)
            ppl_archive_real(archive, &tree->ladder[before][rung], 0.01, 1e6);

    const uint32_t nodes = 2 * tree->leaf_count - 1;
    for (uint32_t i = 0; i < nodes; i++) {
        struct ppl_tree_node *const node = tree->nodes + i;
        ppl_archive_index(archive, &node->below, nodes > 1 ? nodes - 1 : 1);
        ppl_archive_index(archive, &node->leaf, tree->leaf_count);
        ppl_archive_index(archive, &node->column, width);
        ppl_archive_real(archive, &node->cut, -INFINITY, INFINITY);
        if (node->below != 0 && node->below <= i)
            ppl_archive_fail(archive, PPL_E_FORMAT, "a sensor's tree has a loop");
    }
    for (uint32_t i = 0; i < tree->leaf_count; i++)
        ppl_leaf_transfer(tree->leaves + i, width, archive);
}
