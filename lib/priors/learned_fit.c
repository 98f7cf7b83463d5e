/*
 * Each level's pseudo-counts are ratios between the kinds times one scale, and both come from
 * running sums. The ratios follow from which kind a new outcome was, among those on offer. The
 * scale follows from the odds of a new outcome against a seen one, by Mantel and Haenszel's
 * estimator. Evidence spills over to the levels on either side.
 *
 * So many constants would be noise in a world that has no structure to find. A few symmetric
 * Dirichlet priors therefore compete with them, and all are blended by their posterior odds.
 */
#include "priors/learned_fit.h"

#include "math/gain.h"

#include <string.h>

enum { FITTED = PPL_PLAIN_PRIORS };

/* Where the fit starts. The ratios and the scale count as less than one observation each. */
static const double PLAIN_ALPHA[PPL_PLAIN_PRIORS] = {0.25, 0.5, 1, 2, 4, 16};
static const double FIRST_BELIEF[PPL_PLAIN_PRIORS + 1] = {0.04, 0.06, 0.65, 0.02, 0.01, 0.01, 0.21};
static const double FIRST_RATIO[PPL_KINDS] = {0.9,  0.12, 0.12, 0.03, 0.15, 0.15, 0.15,
                                              0.15, 0.15, 0.15, 0.15, 0.15, 0.5};
static const double FIRST_SCALE = 0.3;
static const double RATIO_WORTH = 0.75;
static const double SCALE_WORTH = 0.3;

static const double SPILL = 0.35;      /* the weight of evidence from the next level */
static const double RULED_OUT = 1e-12; /* the belief at which the plain priors are dropped */
static const double LEAST = 1e-30;
static const double MOST = 1e6;

void ppl_fit_start(struct ppl_fit *fit, uint32_t outcomes)
{
    memcpy(fit->belief, FIRST_BELIEF, sizeof fit->belief);
    fit->levels = 1;
    ppl_fit_update(fit, outcomes);
}

static double clamp(double x)
{
    return x < LEAST ? LEAST : x > MOST ? MOST : x;
}

static void weigh_beliefs(double *belief, const struct ppl_forecast *before, uint32_t count,
                          double fitted_chance)
{
    double sum = belief[FITTED] = clamp(belief[FITTED] * fitted_chance);
    for (uint32_t i = 0; i < PPL_PLAIN_PRIORS; i++) {
        const double alpha = PLAIN_ALPHA[i];
        const double chance = (count + alpha) / (before->row->tries + alpha * before->outcomes);
        sum += belief[i] = clamp(belief[i] * chance);
    }
    const bool settled = belief[FITTED] > sum * (1 - RULED_OUT);
    for (uint32_t i = 0; i < PPL_PLAIN_PRIORS; i++)
        belief[i] = settled ? 0 : belief[i] / sum;
    belief[FITTED] = settled ? 1 : belief[FITTED] / sum;
}

/* The outcomes that a row had not seen, and the weight of those that it had. */
struct offer {
    uint32_t kind[PPL_MAX_FAVOURITES]; /* of each such favourite */
    uint32_t favourites;
    double far; /* as a share of all outcomes */
    double seen_weight;
};

static void find_offer(const struct ppl_forecast *before, const double *fitted, struct offer *offer)
{
    uint32_t unseen = 0;
    double weight = before->row->tries;
    for (uint32_t i = 0; i < before->favourites; i++) {
        const struct ppl_favourite *const favourite = &before->favourite[i];
        offer->kind[unseen] = favourite->kind;
        unseen += favourite->count == 0;
        weight += (favourite->count > 0) * fitted[favourite->kind];
    }
    const double share = 1.0 / before->outcomes;
    const uint32_t listed = before->row->seen + unseen;
    offer->favourites = unseen;
    offer->far = (before->outcomes - listed) * share;
    offer->seen_weight = weight + (listed - before->favourites) * share * fitted[PPL_FAR];
}

static double weigh_offer(const struct offer *offer, const double *by_kind)
{
    double sum = offer->far * by_kind[PPL_FAR];
    for (uint32_t i = 0; i < offer->favourites; i++)
        sum += by_kind[offer->kind[i]];
    return sum;
}

static void tally_offer(const struct offer *offer, double weight, double *by_kind)
{
    by_kind[PPL_FAR] += offer->far * weight;
    for (uint32_t i = 0; i < offer->favourites; i++)
        by_kind[offer->kind[i]] += weight;
}

void ppl_fit_observe(struct ppl_fit *fit, const struct ppl_forecast *before, uint32_t level,
                     uint32_t kind, uint32_t count)
{
    const double *const fitted = fit->level[level].fitted;
    struct offer offer;
    find_offer(before, fitted, &offer);
    if (fit->belief[FITTED] < 1) {
        const double own = count + fitted[kind] / (kind == PPL_FAR ? before->outcomes : 1);
        weigh_beliefs(fit->belief, before, count,
                      own / (offer.seen_weight + weigh_offer(&offer, fitted)));
    }

    struct ppl_evidence *const evidence = &fit->evidence[level];
    const double weight = 1 / (offer.seen_weight + 1);
    if (count > 0) {
        tally_offer(&offer, weight, evidence->spurned);
    } else {
        evidence->chosen[kind]++;
        evidence->escaped += offer.seen_weight * weight;
        tally_offer(&offer, 1 / weigh_offer(&offer, fit->level[level].ratio), evidence->offered);
    }
    if (level >= fit->levels)
        fit->levels = level + 1;
}

/* Sets sum to own and a share of more. */
static void add_evidence(struct ppl_evidence *sum, const struct ppl_evidence *own,
                         const struct ppl_evidence *more)
{
    for (uint32_t kind = 0; kind < PPL_KINDS; kind++) {
        sum->chosen[kind] = own->chosen[kind] + SPILL * more->chosen[kind];
        sum->offered[kind] = own->offered[kind] + SPILL * more->offered[kind];
        sum->spurned[kind] = own->spurned[kind] + SPILL * more->spurned[kind];
    }
    sum->escaped = own->escaped + SPILL * more->escaped;
}

/* Returns the level's scale, which is in turn the guess for the next level. */
static double fit_level(struct ppl_level *level, const struct ppl_evidence *evidence, double guess)
{
    double spurned = SCALE_WORTH / guess;
    for (uint32_t kind = 0; kind < PPL_KINDS; kind++) {
        level->ratio[kind] = clamp((evidence->chosen[kind] + RATIO_WORTH) /
                                   (evidence->offered[kind] + RATIO_WORTH / FIRST_RATIO[kind]));
        spurned += evidence->spurned[kind] * level->ratio[kind];
    }
    const double scale = (evidence->escaped + SCALE_WORTH) / spurned;
    for (uint32_t kind = 0; kind < PPL_KINDS; kind++)
        level->fitted[kind] = clamp(level->ratio[kind] * scale);
    return clamp(scale);
}

/* Chooses the pseudo-counts that predict as the mixture of the priors would after one try. */
static void blend_level(struct ppl_level *level, const double *belief, uint32_t outcomes)
{
    const double *const fitted = level->fitted;
    const double typical_total = fitted[PPL_FAR] + fitted[PPL_BACK] + fitted[PPL_STAY];
    double own = belief[FITTED] / (1 + typical_total);
    double sum = own;
    double plain = 0;
    for (uint32_t i = 0; i < PPL_PLAIN_PRIORS; i++) {
        const double weight = belief[i] / (1 + PLAIN_ALPHA[i] * outcomes);
        sum += weight;
        plain += weight * PLAIN_ALPHA[i];
    }
    own /= sum;
    plain /= sum;
    for (uint32_t kind = 0; kind < PPL_KINDS; kind++)
        level->pseudo_count[kind] = plain + own * fitted[kind] / (kind == PPL_FAR ? outcomes : 1);
}

static void tabulate_u(struct ppl_level *level)
{
    for (uint32_t kind = 0; kind < PPL_KINDS; kind++)
        level->u[kind] = ppl_gain_u(level->pseudo_count[kind]);
}

void ppl_fit_update(struct ppl_fit *fit, uint32_t outcomes)
{
    struct ppl_evidence from[PPL_LEVELS + 1]; /* each level with those above it */
    from[fit->levels] = (struct ppl_evidence){0};
    for (uint32_t i = fit->levels; i-- > 1;)
        add_evidence(&from[i], &fit->evidence[i], &from[i + 1]);

    struct ppl_evidence up_to = {0};
    double scale = FIRST_SCALE;
    for (uint32_t i = 0; i < fit->levels; i++) {
        struct ppl_evidence all;
        add_evidence(&up_to, &fit->evidence[i], &up_to);
        add_evidence(&all, &up_to, &from[i + 1]);
        scale = fit_level(&fit->level[i], &all, scale);
        blend_level(&fit->level[i], fit->belief, outcomes);
        tabulate_u(&fit->level[i]);
    }
    for (uint32_t i = fit->levels; i < PPL_LEVELS; i++)
        fit->level[i] = fit->level[i - 1];
}

static void transfer_kinds(ppl_archive *archive, double *by_kind, double least, double most)
{
    for (uint32_t kind = 0; kind < PPL_KINDS; kind++)
        ppl_archive_real(archive, &by_kind[kind], least, most);
}

void ppl_fit_transfer(struct ppl_fit *fit, ppl_archive *archive)
{
    for (uint32_t i = 0; i < PPL_LEVELS; i++) {
        struct ppl_level *const level = &fit->level[i];
        transfer_kinds(archive, level->pseudo_count, LEAST * LEAST, 2 * MOST);
        transfer_kinds(archive, level->fitted, LEAST, MOST);
        transfer_kinds(archive, level->ratio, LEAST, MOST);
        if (ppl_archive_is_reading(archive))
            tabulate_u(level);
        struct ppl_evidence *const evidence = &fit->evidence[i];
        transfer_kinds(archive, evidence->chosen, 0, 1e60);
        transfer_kinds(archive, evidence->offered, 0, 1e60);
        transfer_kinds(archive, evidence->spurned, 0, 1e60);
        ppl_archive_real(archive, &evidence->escaped, 0, 1e60);
    }
    for (uint32_t i = 0; i <= PPL_PLAIN_PRIORS; i++)
        ppl_archive_real(archive, &fit->belief[i], i == FITTED ? LEAST / 2 : 0, 1);
    int32_t levels = (int32_t)fit->levels;
    ppl_archive_i32(archive, &levels, 1, PPL_LEVELS);
    if (ppl_archive_is_reading(archive))
        fit->levels = (uint32_t)levels;
}
