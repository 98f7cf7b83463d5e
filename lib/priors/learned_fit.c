#include "priors/learned_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifndef KNOB
#define KNOB(name, value) (value)
#endif
enum { FITTED = PPL_PLAIN_PRIORS };

static const double PLAIN_ALPHA[PPL_PLAIN_PRIORS] = {0.25, 0.5, 1, 2, 4, 16};
static const double FIRST_BELIEF[PPL_PLAIN_PRIORS + 1] = {0.02, 0.04, 0.7, 0.02, 0.01, 0.01, 0.2};
static const double FIRST_RATIO[PPL_KINDS] = {0.5, 0.2, 0.2, 0.05, 0.2, 0.2, 0.2,
                                              0.2, 0.2, 0.2, 0.2,  0.2, 0.5};
static const double RULED_OUT = 1e-12;
static const double LEAST = 1e-30;

void ppl_fit_start(struct ppl_fit *fit, uint32_t outcomes)
{
    memcpy(fit->belief, FIRST_BELIEF, sizeof fit->belief);
    fit->levels = 1;
    ppl_fit_update(fit, outcomes);
}

static void weigh_beliefs(double *belief, const struct ppl_forecast *before, uint32_t count,
                          double fitted_chance)
{
    double sum = belief[FITTED] = fmax(belief[FITTED] * fitted_chance, LEAST);
    for (uint32_t i = 0; i < PPL_PLAIN_PRIORS; i++) {
        const double alpha = PLAIN_ALPHA[i];
        const double chance = (count + alpha) / (before->row->tries + alpha * before->outcomes);
        sum += belief[i] = fmax(belief[i] * chance, LEAST);
    }
    const bool settled = belief[FITTED] > sum * (1 - RULED_OUT);
    for (uint32_t i = 0; i < PPL_PLAIN_PRIORS; i++)
        belief[i] = settled ? 0 : belief[i] / sum;
    belief[FITTED] = settled ? 1 : belief[FITTED] / sum;
}

void ppl_fit_observe(struct ppl_fit *fit, const struct ppl_forecast *before, uint32_t level,
                     uint32_t kind, uint32_t count)
{
    const struct ppl_row *const row = before->row;
    const double *const fitted = fit->fitted[level];
    const double *const ratio = fit->ratio[level];
    const double share = 1.0 / before->outcomes;
    uint32_t unseen_kind[PPL_MAX_FAVOURITES];
    uint32_t unseen = 0;
    double seen_weight = row->tries;
    for (uint32_t i = 0; i < before->favourites; i++) {
        const struct ppl_favourite *const favourite = &before->favourite[i];
        unseen_kind[unseen] = favourite->kind;
        unseen += favourite->count == 0;
        seen_weight += favourite->count ? fitted[favourite->kind] : 0;
    }
    const double far_unseen = (before->outcomes - row->seen - unseen) * share;
    seen_weight += (row->seen + unseen - before->favourites) * share * fitted[PPL_FAR];

    if (fit->belief[FITTED] < 1) {
        double total = seen_weight + far_unseen * fitted[PPL_FAR];
        for (uint32_t i = 0; i < unseen; i++)
            total += fitted[unseen_kind[i]];
        const double own = fitted[kind] * (kind == PPL_FAR ? share : 1);
        weigh_beliefs(fit->belief, before, count, (count + own) / total);
    }

    struct ppl_evidence *const evidence = &fit->evidence[level];
    double *tally = evidence->spurned;
    double weight = 1 / (seen_weight + 1);
    if (count == 0) {
        evidence->chosen[kind]++;
        evidence->escaped[kind] += seen_weight * weight;
        double on_offer = far_unseen * ratio[PPL_FAR];
        for (uint32_t i = 0; i < unseen; i++)
            on_offer += ratio[unseen_kind[i]];
        tally = evidence->offered;
        weight = 1 / on_offer;
    }
    tally[PPL_FAR] += far_unseen * weight;
    for (uint32_t i = 0; i < unseen; i++)
        tally[unseen_kind[i]] += weight;
    if (level >= fit->levels)
        fit->levels = level + 1;
}

static void add_scaled(struct ppl_evidence *sum, const struct ppl_evidence *more, double scale)
{
    for (uint32_t kind = 0; kind < PPL_KINDS; kind++) {
        sum->chosen[kind] += scale * more->chosen[kind];
        sum->offered[kind] += scale * more->offered[kind];
        sum->escaped[kind] += scale * more->escaped[kind];
        sum->spurned[kind] += scale * more->spurned[kind];
    }
}

static double clamp(double x)
{
    return x < LEAST ? LEAST : x > 1e6 ? 1e6 : x;
}

static void fit_level(struct ppl_fit *fit, uint32_t level, const struct ppl_evidence *evidence)
{
    const double KR = KNOB("KR", 1), KS = KNOB("KS", 0.5), KC = KNOB("KC", 4), S0 = KNOB("S0", 1);
    double *const ratio = fit->ratio[level];
    double escaped = KS;
    double spurned = KS / S0;
    for (uint32_t kind = 0; kind < PPL_KINDS; kind++) {
        ratio[kind] = clamp((evidence->chosen[kind] + KR) /
                            (evidence->offered[kind] + KR / FIRST_RATIO[kind]));
        escaped += evidence->escaped[kind];
        spurned += evidence->spurned[kind] * ratio[kind];
    }
    for (uint32_t kind = 0; kind < PPL_KINDS; kind++) {
        const double expected = ratio[kind] * escaped / spurned;
        fit->fitted[level][kind] =
            clamp((evidence->escaped[kind] + KC) / (evidence->spurned[kind] + KC / expected));
    }
}

static void blend_level(struct ppl_fit *fit, uint32_t level, uint32_t outcomes)
{
    const double *const fitted = fit->fitted[level];
    const double own =
        fit->belief[FITTED] / (1 + fitted[PPL_FAR] + fitted[PPL_BACK] + fitted[PPL_STAY]);
    double sum = own;
    double plain = 0;
    for (uint32_t i = 0; i < PPL_PLAIN_PRIORS; i++) {
        const double weight = fit->belief[i] / (1 + PLAIN_ALPHA[i] * outcomes);
        sum += weight;
        plain += weight * PLAIN_ALPHA[i];
    }
    for (uint32_t kind = 0; kind < PPL_KINDS; kind++)
        fit->pseudo_count[level][kind] =
            (plain + own * fitted[kind] / (kind == PPL_FAR ? outcomes : 1)) / sum;
}

void ppl_fit_update(struct ppl_fit *fit, uint32_t outcomes)
{
    const double DOWN = KNOB("DOWN", 0.3), UP = KNOB("UP", 0.3);
    struct ppl_evidence above[PPL_LEVELS];
    above[fit->levels - 1] = (struct ppl_evidence){0};
    for (uint32_t level = fit->levels - 1; level > 0; level--) {
        above[level - 1] = (struct ppl_evidence){0};
        add_scaled(&above[level - 1], &above[level], DOWN);
        add_scaled(&above[level - 1], &fit->evidence[level], DOWN);
    }
    struct ppl_evidence below = {0};
    for (uint32_t level = 0; level < fit->levels; level++) {
        struct ppl_evidence own = fit->evidence[level];
        add_scaled(&own, &below, UP);
        below = own;
        add_scaled(&own, &above[level], 1);
        fit_level(fit, level, &own);
        blend_level(fit, level, outcomes);
    }
    for (uint32_t level = fit->levels; level < PPL_LEVELS; level++) {
        memcpy(fit->ratio[level], fit->ratio[level - 1], sizeof fit->ratio[0]);
        memcpy(fit->fitted[level], fit->fitted[level - 1], sizeof fit->ratio[0]);
        memcpy(fit->pseudo_count[level], fit->pseudo_count[level - 1], sizeof fit->ratio[0]);
    }
}

static void transfer_reals(ppl_archive *archive, double *values, double least)
{
    for (uint32_t kind = 0; kind < PPL_KINDS; kind++)
        ppl_archive_real(archive, &values[kind], least, 1e60);
}

void ppl_fit_transfer(struct ppl_fit *fit, ppl_archive *archive)
{
    for (uint32_t level = 0; level < PPL_LEVELS; level++) {
        transfer_reals(archive, fit->pseudo_count[level], 1e-60);
        transfer_reals(archive, fit->fitted[level], LEAST);
        transfer_reals(archive, fit->ratio[level], LEAST);
        transfer_reals(archive, fit->evidence[level].chosen, 0);
        transfer_reals(archive, fit->evidence[level].offered, 0);
        transfer_reals(archive, fit->evidence[level].escaped, 0);
        transfer_reals(archive, fit->evidence[level].spurned, 0);
    }
    for (uint32_t i = 0; i <= PPL_PLAIN_PRIORS; i++)
        ppl_archive_real(archive, &fit->belief[i], i == FITTED ? 1e-40 : 0, 1);
    int32_t levels = (int32_t)fit->levels;
    ppl_archive_i32(archive, &levels, 1, PPL_LEVELS);
    if (ppl_archive_is_reading(archive))
        fit->levels = (uint32_t)levels;
}
