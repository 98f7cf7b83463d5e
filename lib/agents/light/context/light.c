/*
 * A Bayes filter over the situation: which known lamp is lit, or a new one. After a reading r,
 *
 *     belief(i)   is multiplied by  P(r | i),
 *     belief(new) is multiplied by  P(r | dark) x (1 + odds after) / (1 + odds before).
 *
 * Light travels in straight lines, so P(r | i) = P(r | dark) unless the pose has a view of lamp i.
 * Then it is the mean of that view's Dirichlet, counts(i, view, r) + VIEW_STRENGTH x P(r | lit).
 * P(r | dark) and P(r | lit) are in sensor.h.
 *
 * A new lamp could be anywhere, so only one line is tracked, that of the latest sighting of light:
 *
 *     ratio = product of P(r | lit) / P(r | dark) over the readings along that line
 *     odds  = P(a new lamp is on a given line) x (ratio - 1)
 *
 * Readings are counted once their cause is certain: at once when facing a wall, and otherwise
 * when the trial's end shows which lamp was lit.
 */
#include "agents/light/context/finder.h"

#include <math.h>

/* In readings. It is low, so that a few trials teach what each view looks like. */
#define VIEW_STRENGTH 2.0
/* Any working sensor sees a lamp from this many cells, so darkness there is noise. */
#define PLAIN_SIGHT 2

/* Of the sensor's range. A higher share would overlook more lamps that are in view at the start. */
#define FAINT_SHARE 0.25

/* A sighting is dropped below this ratio. A lower one would chase more false readings. */
#define LEAST_RATIO 2.0
/* What is left of the ratio after a step off the line, so that a robot does not come back far. */
#define RATIO_DECAY 0.8

/* The cue under which a lamp is seen from pose, or PPL_NONE if no open line is known to it. */
static uint32_t view_of(const ppl_finder *finder, const ppl_known_lamp *lamp, ppl_pose pose)
{
    const ppl_occupancy *map = &finder->map;
    const uint32_t distance = ppl_cells_ahead(pose, lamp->cell);
    if (distance == PPL_NONE)
        return PPL_NONE;
    uint32_t at = ppl_occupancy_number(map, pose);
    if (lamp->version == map->version) {
        if (lamp->steps[at] != distance)
            return PPL_NONE;
    } else {
        for (uint32_t i = 0; i < distance; i++, at = ppl_occupancy_ahead(map, at))
            if (ppl_occupancy_edge(map, at) >= 0)
                return PPL_NONE;
    }
    return pose.heading * PPL_VIEW_DISTANCES +
           (distance < PPL_VIEW_DISTANCES ? distance : PPL_VIEW_DISTANCES - 1);
}

/* A parameter of a view's Dirichlet, or for PPL_NONE their total. */
static double view_alpha(const ppl_finder *finder, uint32_t lamp, uint32_t view, uint32_t light)
{
    return ppl_situations_seen(finder->situations, lamp, view, light) +
           VIEW_STRENGTH * (light == PPL_NONE ? 1 : ppl_lit_probability(&finder->sensor, light));
}

void ppl_finder_dirichlet(const ppl_finder *finder, uint32_t lamp, ppl_pose pose, double *alpha)
{
    const uint32_t view = lamp == PPL_NONE ? PPL_NONE : view_of(finder, &finder->lamps[lamp], pose);
    for (uint32_t light = 0; light < finder->sensor.categories; light++)
        alpha[light] = view == PPL_NONE ? ppl_dark_alpha(&finder->sensor, light)
                                        : view_alpha(finder, lamp, view, light);
}

/* A line is taken to hold two cells, among those visited and seven more. */
double ppl_finder_sighting_odds(const ppl_finder *finder)
{
    return 2.0 / (finder->map.visited + 7) * (finder->sighting.ratio - 1);
}

/* Entering the lit lamp's cell ends a trial, so it is in none that was entered. */
static bool lamp_could_be_ahead(const ppl_finder *finder)
{
    const ppl_occupancy *map = &finder->map;
    for (uint32_t at = finder->here; ppl_occupancy_edge(map, at) < 0;) {
        at = ppl_occupancy_ahead(map, at);
        if (ppl_occupancy_looks(map, at) != PPL_LOOKS_ENTERED)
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

/* Extends, replaces or decays the sighting, and returns (1 + odds after) / (1 + odds before). */
static double track_sighting(ppl_finder *finder, uint32_t light)
{
    ppl_sighting *sighting = &finder->sighting;
    if (sighting->ratio == 1 && light <= finder->sensor.background)
        return 1;
    const double odds_before = ppl_finder_sighting_odds(finder);
    const double reading =
        ppl_lit_probability(&finder->sensor, light) / ppl_dark_probability(&finder->sensor, light);
    const bool along = sighting->ratio > 1 && sighting->pose.heading == finder->pose.heading &&
                       ppl_cells_ahead(sighting->pose, finder->pose) <= 1;

    double ratio = sighting->ratio * RATIO_DECAY;
    if (along) {
        ratio = lamp_could_be_ahead(finder) ? sighting->ratio * reading : 1;
        sighting->pose = finder->pose;
    } else if (light > finder->sensor.background && reading >= ratio && !faces_target(finder) &&
               lamp_could_be_ahead(finder)) {
        ratio = reading;
        sighting->pose = finder->pose;
    }
    sighting->ratio = ratio >= LEAST_RATIO ? fmin(ratio, PPL_TOP_SIGHTING_RATIO) : 1;
    return (1 + ppl_finder_sighting_odds(finder)) / (1 + odds_before);
}

/* Fills in each P(r | i), and their mean under the belief. Tells whether any lamp is in view. */
static bool predict(ppl_finder *finder, uint32_t light, double dark)
{
    bool in_view = false;
    finder->predicted = dark;
    for (uint32_t i = 0; i < finder->lamp_count; i++) {
        const uint32_t view = view_of(finder, &finder->lamps[i], finder->pose);
        finder->likelihoods[i] = dark;
        if (view == PPL_NONE)
            continue;
        /* Noise can give any reading, even one that this view has never had. */
        const double mean =
            view_alpha(finder, i, view, light) / view_alpha(finder, i, view, PPL_NONE);
        const double lit = mean > finder->sensor.wrong ? mean : finder->sensor.wrong;
        finder->predicted += ppl_situations_belief(finder->situations, i) * (lit - dark);
        /* Had this lamp been lit, entering its cell would have ended the trial. */
        finder->likelihoods[i] = view % PPL_VIEW_DISTANCES == 0 ? 0 : lit;
        in_view = true;
    }
    return in_view;
}

static void update_belief(ppl_finder *finder, uint32_t light, bool at_lit_lamp)
{
    const double dark = ppl_dark_probability(&finder->sensor, light);
    const bool in_view = predict(finder, light, dark);
    const double factor = track_sighting(finder, light);
    if (at_lit_lamp || (!in_view && factor == 1))
        return;
    ppl_situations_weigh(finder->situations, finder->lamp_count, finder->likelihoods, dark * factor,
                         NULL);
    finder->undecided |= in_view || finder->target == PPL_NONE ||
                         ppl_situations_belief(finder->situations, PPL_NONE) > 0.5;
}

static void count_darkness(ppl_light_sensor *sensor, uint32_t light)
{
    sensor->dark[light]++;
    sensor->dark[sensor->categories]++;
    sensor->checked++;
    if (light > 0)
        sensor->false_readings += 1.0 / (sensor->categories - 1);
    if (sensor->dark[sensor->categories] >= PPL_FEW_DARK_READINGS &&
        sensor->dark[light] > sensor->dark[sensor->background])
        sensor->background = light;
}

/* Until darkness has been counted, a faint first reading stands for it, or any darker one since. */
static void guess_background(ppl_finder *finder, uint32_t light)
{
    ppl_light_sensor *sensor = &finder->sensor;
    const bool is_first = sensor->checked == 0 && finder->reading_count == 0;
    if (is_first ? light < FAINT_SHARE * sensor->categories
                 : light < sensor->background &&
                       sensor->dark[sensor->categories] < PPL_FEW_DARK_READINGS) {
        sensor->background = light;
        ppl_light_sensor_calibrate(sensor);
    }
}

static void count_view(ppl_finder *finder, uint32_t lamp, uint32_t view, uint32_t light)
{
    ppl_situations_learn(finder->situations, lamp, view, light, NULL);
    if (view % PPL_VIEW_DISTANCES <= PLAIN_SIGHT) {
        finder->sensor.checked++;
        finder->sensor.false_readings += light <= finder->sensor.background;
    }
}

/* The trial has ended in this cell, so its lamp is the lit one. Counts the readings that waited. */
static void learn_from_trial(ppl_finder *finder)
{
    const ppl_pose cell = {finder->pose.x, finder->pose.y, PPL_NORTH};
    uint32_t lit = PPL_NONE;
    for (uint32_t i = 0; i < finder->lamp_count; i++)
        if (ppl_cells_ahead(cell, finder->lamps[i].cell) == 0)
            lit = i;
    const bool is_new = lit == PPL_NONE;
    ppl_situations_settle(finder->situations, &lit, NULL);
    finder->lamp_count = ppl_situations_count(finder->situations);

    ppl_known_lamp *lamp = &finder->lamps[lit];
    if (is_new)
        *lamp = (ppl_known_lamp){.cell = cell, .steps = lamp->steps, .capacity = lamp->capacity};
    for (uint64_t i = 0; i < finder->reading_count && i < PPL_READINGS_KEPT; i++) {
        const ppl_light_reading *reading = &finder->readings[i];
        const uint32_t view = view_of(finder, lamp, reading->pose);
        if (view != PPL_NONE)
            count_view(finder, lit, view, reading->light);
        else if (ppl_cells_ahead(reading->pose, cell) == PPL_NONE)
            count_darkness(&finder->sensor, reading->light);
    }
    ppl_light_sensor_calibrate(&finder->sensor);
}

void ppl_finder_sense_light(ppl_finder *finder, uint32_t light, bool at_lit_lamp)
{
    guess_background(finder, light);
    update_belief(finder, light, at_lit_lamp);
    if (!at_lit_lamp && ppl_occupancy_edge(&finder->map, finder->here) > 0) {
        count_darkness(&finder->sensor, light);
        ppl_light_sensor_calibrate(&finder->sensor);
        return;
    }
    finder->readings[finder->reading_count++ % PPL_READINGS_KEPT] =
        (ppl_light_reading){finder->pose, light};
    if (at_lit_lamp)
        learn_from_trial(finder);
}
