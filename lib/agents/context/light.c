/*
 * What the light says about the situation. Light travels in straight lines, so situations differ
 * only at poses that face one of their lamps. There each has Dirichlets of its own; everywhere
 * else they share one for darkness, which is also what measures the sensor's noise.
 */
#include "agents/context/finder.h"

#include <math.h>

/* The priors are worth this many readings. That of the noise expects 1 in 20 to be false. */
#define NOISE_STRENGTH 10.0
#define NOISE_EXPECTED 0.05
#define DARK_STRENGTH 100.0
#define VIEW_STRENGTH 2.0
/* Any working sensor sees a lamp from this near, so darkness there is noise. */
#define PLAIN_SIGHT 2

/* A lead is followed while it is this strong, and fades at each step that is not along it. */
#define LEAD_WORTH 2.0
#define LEAD_MOST 1e6
#define LEAD_FADING 0.8

void ppl_finder_calibrate(ppl_finder *finder)
{
    const double prior = NOISE_STRENGTH * NOISE_EXPECTED / (finder->categories - 1);
    const double chance = (finder->false_readings + prior) / (finder->checked + NOISE_STRENGTH);
    /* The true reading is always taken to be the likeliest. */
    finder->false_chance = chance * finder->categories < 0.9 ? chance : 0.9 / finder->categories;
    finder->dark_share = 1 / (finder->dark[finder->categories] + DARK_STRENGTH);
}

double ppl_finder_light_noise(const ppl_finder *finder)
{
    return finder->false_chance * (finder->categories - 1);
}

static double dark_alpha(const ppl_finder *finder, uint32_t light)
{
    const double expected = light == 0 ? 1 - ppl_finder_light_noise(finder) : finder->false_chance;
    return finder->dark[light] + DARK_STRENGTH * expected;
}

static double dark_chance(const ppl_finder *finder, uint32_t light)
{
    return dark_alpha(finder, light) * finder->dark_share;
}

/* What any lamp is expected to look like: lit, unless noise replaces the reading. */
static double lit_chance(const ppl_finder *finder, uint32_t light)
{
    return light == 0 ? finder->false_chance
                      : (1 - finder->false_chance) / (finder->categories - 1);
}

static double view_alpha(const ppl_finder *finder, uint32_t situation, uint32_t view,
                         uint32_t light)
{
    return ppl_situations_seen(finder->memory, situation, view, light) +
           VIEW_STRENGTH * (light == PPL_NONE ? 1 : lit_chance(finder, light));
}

/* The cue under which a lamp is seen from pose, or PPL_NONE if no open line is known to it. */
static uint32_t view_of(const ppl_finder *finder, const ppl_lamp *lamp, ppl_pose pose)
{
    const uint32_t distance = ppl_cells_ahead(pose, lamp->cell);
    if (distance == PPL_NONE)
        return PPL_NONE;
    uint32_t at = ppl_sketch_number(&finder->sketch, pose);
    if (lamp->version == finder->sketch.version) {
        if (lamp->steps[at] != distance)
            return PPL_NONE;
    } else {
        for (uint32_t i = 0; i < distance; i++, at = ppl_sketch_ahead(&finder->sketch, at))
            if (ppl_sketch_edge(&finder->sketch, at) >= 0)
                return PPL_NONE;
    }
    return pose.heading * PPL_VIEW_DISTANCES +
           (distance < PPL_VIEW_DISTANCES ? distance : PPL_VIEW_DISTANCES - 1);
}

void ppl_finder_dirichlet(const ppl_finder *finder, uint32_t situation, ppl_pose pose,
                          double *alpha)
{
    const uint32_t view =
        situation == PPL_NONE ? PPL_NONE : view_of(finder, &finder->lamps[situation], pose);
    for (uint32_t light = 0; light < finder->categories; light++)
        alpha[light] = view == PPL_NONE ? dark_alpha(finder, light)
                                        : view_alpha(finder, situation, view, light);
}

/* The chance that a new lamp lies along any one line. */
static double line_share(const ppl_finder *finder)
{
    return 2.0 / (finder->sketch.visited + 7);
}

double ppl_finder_lead_odds(const ppl_finder *finder)
{
    return line_share(finder) * (finder->lead_ratio - 1);
}

static bool lamp_could_be_ahead(const ppl_finder *finder)
{
    const ppl_sketch *sketch = &finder->sketch;
    for (uint32_t at = finder->here; ppl_sketch_edge(sketch, at) < 0;) {
        at = ppl_sketch_ahead(sketch, at);
        if (ppl_sketch_looks(sketch, at) != PPL_LOOKS_ENTERED)
            return true;
    }
    return false;
}

/* Light from that way is no news, even through edges that are not known yet. */
static bool faces_target(const ppl_finder *finder)
{
    return finder->target != PPL_NONE &&
           ppl_cells_ahead(finder->pose, finder->lamps[finder->target].cell) != PPL_NONE;
}

/* Revises the lead, and returns by what factor that favours a new lamp. */
static double follow_lead(ppl_finder *finder, uint32_t light)
{
    const double before = finder->lead_ratio;
    if (before == 1 && light == 0)
        return 1;
    const double odds_before = ppl_finder_lead_odds(finder);
    const double ratio = lit_chance(finder, light) / dark_chance(finder, light);
    const bool along = before > 1 && finder->lead.heading == finder->pose.heading &&
                       ppl_cells_ahead(finder->lead, finder->pose) <= 1;

    double after = before * LEAD_FADING;
    if (along) {
        after = lamp_could_be_ahead(finder) ? fmin(before * ratio, LEAD_MOST) : 1;
        finder->lead = finder->pose;
    } else if (light > 0 && ratio >= after && !faces_target(finder) &&
               lamp_could_be_ahead(finder)) {
        after = fmin(ratio, LEAD_MOST);
        finder->lead = finder->pose;
    }
    finder->lead_ratio = after >= LEAD_WORTH ? after : 1;
    return (1 + ppl_finder_lead_odds(finder)) / (1 + odds_before);
}

static void weigh_reading(ppl_finder *finder, uint32_t light, bool at_lit_lamp)
{
    const double dark = dark_chance(finder, light);
    bool telling = false;
    finder->chance = dark;
    for (uint32_t i = 0; i < finder->lamp_count; i++) {
        const uint32_t view = view_of(finder, &finder->lamps[i], finder->pose);
        finder->likelihoods[i] = dark;
        if (view == PPL_NONE)
            continue;
        /* Noise can give any reading, even one that this view has never had. */
        const double mean =
            view_alpha(finder, i, view, light) / view_alpha(finder, i, view, PPL_NONE);
        const double chance = mean > finder->false_chance ? mean : finder->false_chance;
        finder->chance += ppl_situations_belief(finder->memory, i) * (chance - dark);
        /* Had this lamp been lit, entering its cell would have ended the trial. */
        finder->likelihoods[i] = view % PPL_VIEW_DISTANCES == 0 ? 0 : chance;
        telling = true;
    }
    const double factor = follow_lead(finder, light);
    if (at_lit_lamp || (!telling && factor == 1))
        return;
    ppl_situations_weigh(finder->memory, finder->lamp_count, finder->likelihoods, dark * factor,
                         NULL);
    finder->undecided |= telling || finder->target == PPL_NONE ||
                         ppl_situations_belief(finder->memory, PPL_NONE) > 0.5;
}

static void count_darkness(ppl_finder *finder, uint32_t light)
{
    finder->dark[light]++;
    finder->dark[finder->categories]++;
    finder->checked++;
    if (light > 0)
        finder->false_readings += 1.0 / (finder->categories - 1);
}

static void count_view(ppl_finder *finder, uint32_t situation, uint32_t view, uint32_t light)
{
    ppl_situations_learn(finder->memory, situation, view, light, NULL);
    if (view % PPL_VIEW_DISTANCES <= PLAIN_SIGHT) {
        finder->checked++;
        finder->false_readings += light == 0;
    }
}

/* The trial has ended, so the situation is certain, and its last readings can be learned from. */
static void consolidate(ppl_finder *finder)
{
    const ppl_pose cell = {finder->pose.x, finder->pose.y, PPL_NORTH};
    uint32_t situation = PPL_NONE;
    for (uint32_t i = 0; i < finder->lamp_count; i++)
        if (ppl_cells_ahead(cell, finder->lamps[i].cell) == 0)
            situation = i;
    const bool is_new = situation == PPL_NONE;
    ppl_situations_settle(finder->memory, &situation, NULL);
    finder->lamp_count = ppl_situations_count(finder->memory);

    ppl_lamp *lamp = &finder->lamps[situation];
    if (is_new)
        *lamp = (ppl_lamp){.cell = cell, .steps = lamp->steps, .capacity = lamp->capacity};
    for (uint64_t i = 0; i < finder->reading_count && i < PPL_READINGS_KEPT; i++) {
        const ppl_reading *reading = &finder->readings[i];
        const uint32_t view = view_of(finder, lamp, reading->pose);
        if (view != PPL_NONE)
            count_view(finder, situation, view, reading->light);
        else if (ppl_cells_ahead(reading->pose, cell) == PPL_NONE)
            count_darkness(finder, reading->light);
    }
    ppl_finder_calibrate(finder);
    finder->unfinished = false;
}

void ppl_finder_sense_light(ppl_finder *finder, uint32_t light, bool at_lit_lamp)
{
    weigh_reading(finder, light, at_lit_lamp);
    if (!at_lit_lamp && ppl_sketch_edge(&finder->sketch, finder->here) > 0) {
        count_darkness(finder, light);
        ppl_finder_calibrate(finder);
    } else {
        finder->readings[finder->reading_count++ % PPL_READINGS_KEPT] =
            (ppl_reading){finder->pose, light};
    }

    if (at_lit_lamp)
        consolidate(finder);
    else if (finder->target == PPL_NONE && lit_chance(finder, light) < dark_chance(finder, light))
        ppl_finder_note_darkness(finder);
}
