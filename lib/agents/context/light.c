/*
 * What the light says about the situation. Light travels in straight lines, so situations differ
 * only at poses that face one of their lamps. There each has Dirichlets of its own; everywhere
 * else they share one for darkness, which is also what measures the sensor's noise.
 */
#include "agents/context/scout.h"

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

/* The chance that noise gives any one wrong reading. It is never so high as to hide the truth. */
static double false_chance(const ppl_scout *scout)
{
    const double prior = NOISE_STRENGTH * NOISE_EXPECTED / (scout->categories - 1);
    const double chance = (scout->false_readings + prior) / (scout->checked + NOISE_STRENGTH);
    return chance * scout->categories < 0.9 ? chance : 0.9 / scout->categories;
}

double ppl_scout_light_noise(const ppl_scout *scout)
{
    return false_chance(scout) * (scout->categories - 1);
}

static double dark_alpha(const ppl_scout *scout, uint32_t light)
{
    const double expected = light == 0 ? 1 - ppl_scout_light_noise(scout) : false_chance(scout);
    return scout->dark[light] + DARK_STRENGTH * expected;
}

static double dark_chance(const ppl_scout *scout, uint32_t light)
{
    return dark_alpha(scout, light) / (scout->dark[scout->categories] + DARK_STRENGTH);
}

/* What any lamp is expected to look like: lit, unless noise replaces the reading. */
static double lit_chance(const ppl_scout *scout, uint32_t light)
{
    return light == 0 ? false_chance(scout) : (1 - false_chance(scout)) / (scout->categories - 1);
}

static double view_alpha(const ppl_scout *scout, uint32_t situation, uint32_t view, uint32_t light)
{
    return ppl_situations_seen(scout->memory, situation, view, light) +
           VIEW_STRENGTH * (light == PPL_NONE ? 1 : lit_chance(scout, light));
}

/* The cue under which a lamp is seen from pose, or PPL_NONE if no open line is known to it. */
static uint32_t view_of(const ppl_scout *scout, const ppl_lamp *lamp, ppl_pose pose)
{
    const uint32_t distance = ppl_cells_ahead(pose, lamp->cell);
    if (distance == PPL_NONE)
        return PPL_NONE;
    uint32_t at = ppl_sketch_number(&scout->sketch, pose);
    if (lamp->version == scout->sketch.version) {
        if (lamp->steps[at] != distance)
            return PPL_NONE;
    } else {
        for (uint32_t i = 0; i < distance; i++, at = ppl_sketch_ahead(&scout->sketch, at))
            if (ppl_sketch_edge(&scout->sketch, at) >= 0)
                return PPL_NONE;
    }
    return pose.heading * PPL_VIEW_DISTANCES +
           (distance < PPL_VIEW_DISTANCES ? distance : PPL_VIEW_DISTANCES - 1);
}

void ppl_scout_dirichlet(const ppl_scout *scout, uint32_t situation, ppl_pose pose, double *alpha)
{
    const uint32_t view =
        situation == PPL_NONE ? PPL_NONE : view_of(scout, &scout->lamps[situation], pose);
    for (uint32_t light = 0; light < scout->categories; light++)
        alpha[light] =
            view == PPL_NONE ? dark_alpha(scout, light) : view_alpha(scout, situation, view, light);
}

/* The chance that a new lamp lies along any one line. */
static double line_share(const ppl_scout *scout)
{
    return 2.0 / (scout->sketch.visited + 7);
}

double ppl_scout_lead_odds(const ppl_scout *scout)
{
    return line_share(scout) * (scout->lead_ratio - 1);
}

static bool lamp_could_be_ahead(const ppl_scout *scout)
{
    const ppl_sketch *sketch = &scout->sketch;
    for (uint32_t at = scout->here; ppl_sketch_edge(sketch, at) < 0;) {
        at = ppl_sketch_ahead(sketch, at);
        if (ppl_sketch_looks(sketch, at) != PPL_LOOKS_ENTERED)
            return true;
    }
    return false;
}

/* Revises the lead, and returns by what factor that favours a new lamp. */
static double follow_lead(ppl_scout *scout, uint32_t light)
{
    const double before = scout->lead_ratio;
    if (before == 1 && light == 0)
        return 1;
    const double odds_before = ppl_scout_lead_odds(scout);
    const double ratio = lit_chance(scout, light) / dark_chance(scout, light);
    const bool along = before > 1 && scout->lead.heading == scout->pose.heading &&
                       ppl_cells_ahead(scout->lead, scout->pose) <= 1;

    double after = before * LEAD_FADING;
    if (along) {
        after = lamp_could_be_ahead(scout) ? fmin(before * ratio, LEAD_MOST) : 1;
        scout->lead = scout->pose;
    } else if (light > 0 && ratio >= after && lamp_could_be_ahead(scout)) {
        after = fmin(ratio, LEAD_MOST);
        scout->lead = scout->pose;
    }
    scout->lead_ratio = after >= LEAD_WORTH ? after : 1;
    return (1 + ppl_scout_lead_odds(scout)) / (1 + odds_before);
}

static void weigh_reading(ppl_scout *scout, uint32_t light, bool at_lit_lamp)
{
    const double dark = dark_chance(scout, light);
    bool telling = false;
    scout->chance = dark;
    for (uint32_t i = 0; i < scout->lamp_count; i++) {
        const uint32_t view = view_of(scout, &scout->lamps[i], scout->pose);
        scout->likelihoods[i] = dark;
        if (view == PPL_NONE)
            continue;
        /* Noise can give any reading, even one that this view has never had. */
        const double chance =
            fmax(view_alpha(scout, i, view, light) / view_alpha(scout, i, view, PPL_NONE),
                 false_chance(scout));
        scout->chance += ppl_situations_belief(scout->memory, i) * (chance - dark);
        /* Had this lamp been lit, entering its cell would have ended the trial. */
        scout->likelihoods[i] = view % PPL_VIEW_DISTANCES == 0 ? 0 : chance;
        telling = true;
    }
    const double factor = follow_lead(scout, light);
    if (at_lit_lamp || (!telling && factor == 1))
        return;
    ppl_situations_weigh(scout->memory, scout->lamp_count, scout->likelihoods, dark * factor, NULL);
    scout->undecided |= telling || scout->target == PPL_NONE ||
                        ppl_situations_belief(scout->memory, PPL_NONE) > 0.5;
}

static void count_darkness(ppl_scout *scout, uint32_t light)
{
    scout->dark[light]++;
    scout->dark[scout->categories]++;
    scout->checked++;
    if (light > 0)
        scout->false_readings += 1.0 / (scout->categories - 1);
}

static void count_view(ppl_scout *scout, uint32_t situation, uint32_t view, uint32_t light)
{
    ppl_situations_learn(scout->memory, situation, view, light, NULL);
    if (view % PPL_VIEW_DISTANCES <= PLAIN_SIGHT) {
        scout->checked++;
        scout->false_readings += light == 0;
    }
}

/* The trial has ended, so the situation is certain, and its last readings can be learned from. */
static void consolidate(ppl_scout *scout)
{
    const ppl_pose cell = {scout->pose.x, scout->pose.y, PPL_NORTH};
    uint32_t situation = PPL_NONE;
    for (uint32_t i = 0; i < scout->lamp_count; i++)
        if (ppl_cells_ahead(cell, scout->lamps[i].cell) == 0)
            situation = i;
    const bool is_new = situation == PPL_NONE;
    ppl_situations_settle(scout->memory, &situation, NULL);
    scout->lamp_count = ppl_situations_count(scout->memory);

    ppl_lamp *lamp = &scout->lamps[situation];
    if (is_new)
        *lamp = (ppl_lamp){.cell = cell, .steps = lamp->steps, .capacity = lamp->capacity};
    for (uint64_t i = 0; i < scout->reading_count && i < PPL_READINGS_KEPT; i++) {
        const ppl_reading *reading = &scout->readings[i];
        const uint32_t view = view_of(scout, lamp, reading->pose);
        if (view != PPL_NONE)
            count_view(scout, situation, view, reading->light);
        else if (ppl_cells_ahead(reading->pose, cell) == PPL_NONE)
            count_darkness(scout, reading->light);
    }
    scout->unfinished = false;
}

void ppl_scout_sense_light(ppl_scout *scout, uint32_t light, bool at_lit_lamp)
{
    weigh_reading(scout, light, at_lit_lamp);
    if (!at_lit_lamp && ppl_sketch_edge(&scout->sketch, scout->here) > 0)
        count_darkness(scout, light);
    else
        scout->readings[scout->reading_count++ % PPL_READINGS_KEPT] =
            (ppl_reading){scout->pose, light};

    if (at_lit_lamp)
        consolidate(scout);
    else if (scout->target == PPL_NONE && lit_chance(scout, light) < dark_chance(scout, light))
        ppl_scout_note_darkness(scout);
}
