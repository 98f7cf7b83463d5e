/*
 * Empirical Bayes for the learned prior, from running sums. At each level an outcome of kind k has
 * the pseudo-count s r_k, a scale times a ratio. The N far states share one such pseudo-count.
 * For the row of a step, as it was beforehand, let
 *
 *     n_k  be its unseen outcomes of kind k, where a far state counts as 1 / N,
 *     R    = sum over k of n_k r_k,
 *     S    be the counts and pseudo-counts of its seen outcomes, added up.
 *
 * Ratios. A new outcome is of kind k with probability n_k r_k / R, which is Luce's choice model.
 * Its minorise-maximise update, under a gamma prior of strength a about the guess g_k, is
 *
 *     r_k = (W_k + a) / (E_k + a / g_k),    W_k = the new outcomes of kind k,
 *                                           E_k = sum over new outcomes of n_k / R.
 *
 * Scale. The odds of a new outcome against a repeat are s R to S. Mantel and Haenszel's estimator
 * of such a common odds ratio, with a prior of strength b about the guess h, is
 *
 *     s = (C + b) / (sum over k of D_k r_k + b / h),    C   = sum over new outcomes of S / (S + 1),
 *                                                       D_k = sum over repeats of n_k / (S + 1).
 *
 * Pooling. The sums of a level that is d levels away count as well, times POOLING^d.
 *
 * Model averaging. So many constants would be noise in a world that has no structure to find. A few
 * symmetric Dirichlet priors therefore compete with the fit. After one try, a model m with
 * pseudo-counts alpha_m that add up to A_m predicts (count + alpha_m) / (1 + A_m). Their mixture
 * predicts as one Dirichlet does whose pseudo-counts are the mean of alpha_m with the weights
 * belief_m / (1 + A_m), and those are the ones used.
 */
#include "priors/learned_fit.h"

#include "math/gain.h"

/* These span sparse rows to nearly uniform ones. Each costs a division a step until ruled out. */
static const double SYMMETRIC_ALPHA[PPL_SYMMETRIC_PRIORS] = {0.25, 0.5, 1, 2, 4, 16};
enum { FITTED = PPL_SYMMETRIC_PRIORS, MODELS };

/* The guesses g and h decide only a world's first few outcomes. Just the ratios of g matter. */
static const double RATIO_GUESS[PPL_KINDS] = {
    0.9,  0.12, 0.12, 0.03, /* all far states together; back, stay, hub */
    0.15, 0.15, 0.15, 0.15, /* where another action has led, place is not presumed to matter */
    0.15, 0.15, 0.15, 0.15, /* nor where two have */
    0.5,                    /* novel states */
};
static const double SCALE_GUESS = 0.3; /* at level 0; each level's scale is the next one's guess */

/* a and b, in observations. More would steady the first fits, and cling to a bad guess. */
static const double RATIO_STRENGTH = 0.75;
static const double SCALE_STRENGTH = 0.3;

/* More would fill thin levels sooner, and blur how a row's prospects change with its level. */
static const double POOLING = 0.35;

/* Below this belief the symmetric priors are dropped for good, which saves their divisions. */
static const double RULED_OUT = 1e-12;

/* Bounds that keep every product finite and above 0, and that a checkpoint must keep to. */
static const double LEAST = 1e-30;
static const double MOST = 1e6;
static const double MOST_SUM = 1e60;

static double clamp(double x)
{
    return x < LEAST ? LEAST : x > MOST ? MOST : x;
}

void ppl_fit_start(struct ppl_fit *fit, uint32_t outcomes)
{
    for (uint32_t m = 0; m < MODELS; m++)
        fit->belief[m] = 1.0 / MODELS;
    fit->levels = 1;
    ppl_fit_update(fit, outcomes);
}

/* Bayes' rule over the models, given the probability that the fit had for the outcome. */
static void update_beliefs(double *belief, const ppl_prior_row *row, uint32_t count, double fitted)
{
    double sum = belief[FITTED] = clamp(belief[FITTED] * fitted);
    for (uint32_t m = 0; m < PPL_SYMMETRIC_PRIORS; m++) {
        const double alpha = SYMMETRIC_ALPHA[m];
        const double likelihood = (count + alpha) / (row->tries + alpha * row->outcomes);
        sum += belief[m] = clamp(belief[m] * likelihood);
    }
    const bool settled = belief[FITTED] > sum * (1 - RULED_OUT);
    for (uint32_t m = 0; m < MODELS; m++)
        belief[m] = settled ? m == FITTED : belief[m] / sum;
}

/* The n_k of a row, as a list, since most are 0. */
struct unseen {
    uint32_t kind[PPL_MAX_FAVOURITES]; /* of each unseen favourite */
    uint32_t favourites;
    double far;
};

/* Lists the unseen outcomes of a row, and returns S. */
static double split_row(const ppl_prior_row *row, const double *fitted, struct unseen *unseen)
{
    uint32_t favourites = 0;
    uint32_t far_seen = row->seen;
    double seen = row->tries;
    for (uint32_t i = 0; i < row->favourites; i++) {
        const uint32_t kind = unseen->kind[favourites] = ppl_kind_of(&row->favourite[i]);
        const bool is_seen = row->favourite[i].count > 0;
        const bool is_near_and_seen = is_seen & (kind != PPL_FAR);
        favourites += !is_seen;
        far_seen -= is_near_and_seen;
        seen += is_near_and_seen * fitted[kind];
    }
    const double share = 1.0 / row->outcomes;
    unseen->favourites = favourites;
    unseen->far = (row->outcomes - row->seen - favourites) * share;
    return seen + far_seen * share * fitted[PPL_FAR];
}

/* The sum over k of n_k x_k. */
static double dot(const struct unseen *n, const double *x)
{
    double sum = n->far * x[PPL_FAR];
    for (uint32_t i = 0; i < n->favourites; i++)
        sum += x[n->kind[i]];
    return sum;
}

/* Adds n_k times weight to each x_k. */
static void add_to(double *x, const struct unseen *n, double weight)
{
    x[PPL_FAR] += n->far * weight;
    for (uint32_t i = 0; i < n->favourites; i++)
        x[n->kind[i]] += weight;
}

void ppl_fit_observe(struct ppl_fit *fit, const ppl_prior_row *before, uint32_t level,
                     uint32_t kind, uint32_t count)
{
    const double *const fitted = fit->level[level].fitted;
    struct unseen n;
    const double seen = split_row(before, fitted, &n);
    if (fit->belief[FITTED] < 1) {
        const double own = count + fitted[kind] / (kind == PPL_FAR ? before->outcomes : 1);
        update_beliefs(fit->belief, before, count, own / (seen + dot(&n, fitted)));
    }

    struct ppl_fit_sums *const sums = &fit->sums[level];
    if (count > 0) {
        add_to(sums->repeats, &n, 1 / (seen + 1));
    } else {
        sums->wins[kind]++;
        add_to(sums->exposure, &n, 1 / dot(&n, fit->level[level].ratio));
        sums->novelties += seen / (seen + 1);
    }
    if (level >= fit->levels)
        fit->levels = level + 1;
}

/* Sets to = own + POOLING x more. */
static void pool(struct ppl_fit_sums *to, const struct ppl_fit_sums *own,
                 const struct ppl_fit_sums *more)
{
    for (uint32_t k = 0; k < PPL_KINDS; k++) {
        to->wins[k] = own->wins[k] + POOLING * more->wins[k];
        to->exposure[k] = own->exposure[k] + POOLING * more->exposure[k];
        to->repeats[k] = own->repeats[k] + POOLING * more->repeats[k];
    }
    to->novelties = own->novelties + POOLING * more->novelties;
}

/* Sets the ratios and the fitted pseudo-counts, and returns the scale. */
static double estimate(struct ppl_fit_level *level, const struct ppl_fit_sums *sums, double guess)
{
    double repeats = SCALE_STRENGTH / guess;
    for (uint32_t k = 0; k < PPL_KINDS; k++) {
        level->ratio[k] = clamp((sums->wins[k] + RATIO_STRENGTH) /
                                (sums->exposure[k] + RATIO_STRENGTH / RATIO_GUESS[k]));
        repeats += sums->repeats[k] * level->ratio[k];
    }
    const double scale = (sums->novelties + SCALE_STRENGTH) / repeats;
    for (uint32_t k = 0; k < PPL_KINDS; k++)
        level->fitted[k] = clamp(level->ratio[k] * scale);
    return clamp(scale);
}

/* The fit's total differs from row to row, so that of a state with one way in stands for all. */
static void average_models(struct ppl_fit_level *level, const double *belief, uint32_t outcomes)
{
    const double *const fitted = level->fitted;
    const double own = belief[FITTED] / (1 + fitted[PPL_FAR] + fitted[PPL_BACK] + fitted[PPL_STAY]);
    double sum = own;
    double symmetric = 0;
    for (uint32_t m = 0; m < PPL_SYMMETRIC_PRIORS; m++) {
        const double weight = belief[m] / (1 + SYMMETRIC_ALPHA[m] * outcomes);
        sum += weight;
        symmetric += weight * SYMMETRIC_ALPHA[m];
    }
    for (uint32_t k = 0; k < PPL_KINDS; k++)
        level->pseudo_count[k] =
            (symmetric + own * fitted[k] / (k == PPL_FAR ? outcomes : 1)) / sum;
}

static void tabulate_u(struct ppl_fit_level *level)
{
    for (uint32_t k = 0; k < PPL_KINDS; k++)
        level->u[k] = ppl_gain_u(level->pseudo_count[k]);
}

void ppl_fit_update(struct ppl_fit *fit, uint32_t outcomes)
{
    struct ppl_fit_sums above[PPL_FIT_LEVELS + 1]; /* each level pooled with those above it */
    above[fit->levels] = (struct ppl_fit_sums){0};
    for (uint32_t i = fit->levels; i-- > 1;)
        pool(&above[i], &fit->sums[i], &above[i + 1]);

    struct ppl_fit_sums below = {0}; /* level i pooled with those below it */
    double scale = SCALE_GUESS;
    for (uint32_t i = 0; i < fit->levels; i++) {
        struct ppl_fit_sums all;
        pool(&below, &fit->sums[i], &below);
        pool(&all, &below, &above[i + 1]);
        scale = estimate(&fit->level[i], &all, scale);
        average_models(&fit->level[i], fit->belief, outcomes);
        tabulate_u(&fit->level[i]);
    }
    for (uint32_t i = fit->levels; i < PPL_FIT_LEVELS; i++)
        fit->level[i] = fit->level[i - 1];
}

static void transfer_kinds(ppl_archive *archive, double *by_kind, double least, double most)
{
    for (uint32_t k = 0; k < PPL_KINDS; k++)
        ppl_archive_real(archive, &by_kind[k], least, most);
}

void ppl_fit_transfer(struct ppl_fit *fit, ppl_archive *archive)
{
    for (uint32_t i = 0; i < PPL_FIT_LEVELS; i++) {
        transfer_kinds(archive, fit->level[i].pseudo_count, LEAST * LEAST, 2 * MOST);
        transfer_kinds(archive, fit->level[i].fitted, LEAST, MOST);
        transfer_kinds(archive, fit->level[i].ratio, LEAST, MOST);
        transfer_kinds(archive, fit->sums[i].wins, 0, MOST_SUM);
        transfer_kinds(archive, fit->sums[i].exposure, 0, MOST_SUM);
        transfer_kinds(archive, fit->sums[i].repeats, 0, MOST_SUM);
        ppl_archive_real(archive, &fit->sums[i].novelties, 0, MOST_SUM);
        if (ppl_archive_is_reading(archive))
            tabulate_u(&fit->level[i]);
    }
    for (uint32_t m = 0; m < MODELS; m++)
        ppl_archive_real(archive, &fit->belief[m], m == FITTED ? LEAST / 2 : 0, 1);
    int32_t levels = (int32_t)fit->levels;
    ppl_archive_i32(archive, &levels, 1, PPL_FIT_LEVELS);
    if (ppl_archive_is_reading(archive))
        fit->levels = (uint32_t)levels;
}
