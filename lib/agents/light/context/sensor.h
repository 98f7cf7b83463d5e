/*
 * What the light sensor is expected to read, as learned from readings whose cause is known. With K
 * categories, of which b is the background, each wrong reading has the probability
 *
 *     f = (false readings + NOISE_STRENGTH x NOISE_PRIOR / (K - 1)) / (checked + NOISE_STRENGTH)
 *
 * so that, before anything else is known of a pose,
 *
 *     P(r | no lamp in view) = 1 - (K - 1) f  for r = b,  else f
 *     P(r | a lamp in view)  = f              for r <= b, else (1 - (b + 1) f) / (K - 1 - b)
 *
 * These are the means of Dirichlet priors. All poses with no lamp in view share one Dirichlet.
 * The background is the commonest of their readings; until there are a few, it is a guess.
 */
#ifndef PPL_AGENTS_LIGHT_CONTEXT_SENSOR_H
#define PPL_AGENTS_LIGHT_CONTEXT_SENSOR_H

#include <math.h>
#include <stdint.h>

/* Strengths are in readings: the higher, the slower to learn and the harder to mislead. */
#define PPL_NOISE_PRIOR 0.05
#define PPL_NOISE_STRENGTH 10.0
#define PPL_DARK_STRENGTH 100.0
/* Enough readings with no lamp in view that one false one is outvoted. */
#define PPL_FEW_DARK_READINGS 3

typedef struct ppl_light_sensor {
    uint32_t categories;
    uint32_t background;   /* b: the light of the room */
    double *dark;          /* [categories + 1]: readings with no lamp in view, then their sum */
    double checked;        /* readings that could be told true or false */
    double false_readings; /* among them, for each wrong category, if b were 0 */
    double wrong;          /* f */
    double per_dark;       /* 1 over the total of the Dirichlet for darkness */
} ppl_light_sensor;

/* Works out the last two fields from the counts. */
static inline void ppl_light_sensor_calibrate(ppl_light_sensor *sensor)
{
    const double prior = PPL_NOISE_STRENGTH * PPL_NOISE_PRIOR / (sensor->categories - 1);
    const double excused =
        (sensor->dark[sensor->background] - sensor->dark[0]) / (sensor->categories - 1);
    const double wrong = (fmax(sensor->false_readings - excused, 0) + prior) /
                         (sensor->checked + PPL_NOISE_STRENGTH);
    /* The true reading is always taken to be the likeliest. */
    sensor->wrong = wrong * sensor->categories < 0.9 ? wrong : 0.9 / sensor->categories;
    sensor->per_dark = 1 / (sensor->dark[sensor->categories] + PPL_DARK_STRENGTH);
}

/* The share of readings that are false. */
static inline double ppl_light_sensor_noise(const ppl_light_sensor *sensor)
{
    return sensor->wrong * (sensor->categories - 1);
}

static inline double ppl_dark_alpha(const ppl_light_sensor *sensor, uint32_t light)
{
    const double prior =
        light == sensor->background ? 1 - ppl_light_sensor_noise(sensor) : sensor->wrong;
    return sensor->dark[light] + PPL_DARK_STRENGTH * prior;
}

static inline double ppl_dark_probability(const ppl_light_sensor *sensor, uint32_t light)
{
    return ppl_dark_alpha(sensor, light) * sensor->per_dark;
}

static inline double ppl_lit_probability(const ppl_light_sensor *sensor, uint32_t light)
{
    const uint32_t dim = sensor->background + 1;
    if (dim == sensor->categories) /* the room blinds the sensor */
        return ppl_dark_probability(sensor, light);
    return light < dim ? sensor->wrong : (1 - dim * sensor->wrong) / (sensor->categories - dim);
}

#endif
