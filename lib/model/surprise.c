/*
 * Noticing that a row's outcomes have changed, by the Shiryaev-Roberts rule. The alarm sums, over
 * every moment at which the change could have come, how much better a forecaster with almost no
 * memory has done since then than the row's counts. While nothing changes it gains 1 a try on
 * average, so a threshold in proportion to the tries makes false alarms ever rarer.
 */
#include "model/inside.h"

static const double ALARM_PER_TRY = 30;
static const double REPEAT = 0.5;  /* the rival's bet on the latest outcome */
static const double SPREAD = 0.25; /* and on all outcomes alike; the rest follows the counts */

/* The probability that the row gave to the outcome, with all new outcomes counted as one. */
static double chance_of(const struct ppl_latest *latest)
{
    const struct ppl_row *const row = &latest->row;
    if (latest->count > 0)
        return latest->count / (row->tries + 1.0);
    return 1 / (row->tries + 1.0);
}

bool ppl_model_is_surprised(ppl_model *model, const struct ppl_latest *latest)
{
    const struct ppl_row *const row = &latest->row;
    struct ppl_watch *const watch =
        &model->watch[(size_t)latest->before.slot * model->rows.actions + latest->before.action];
    const uint32_t position = latest->count ? latest->position : row->seen;
    const double rival = (position == watch->last ? REPEAT : 0) + SPREAD / (row->seen + 1);
    const double alarm = (watch->alarm + 1) * (rival / chance_of(latest) + (1 - REPEAT - SPREAD));
    const bool surprised = alarm > ALARM_PER_TRY * (row->tries + 10.0);
    watch->last = position;
    watch->alarm = surprised ? 0 : (float)alarm;
    return surprised;
}
