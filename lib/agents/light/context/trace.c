/* The numbers that explain a step, worked out only when they are asked for. */
#include "agents/light/context/finder.h"

#include "agents/light/trace.h"
#include "math/alpha.h"

#include <gsl/gsl_math.h>

/* These only put the plan on the scales of dirichlet-q, and decide nothing. */
#define DISCOUNT 0.95
#define VARIANCE_SCALE 100

/* The columns after the alphas. */
enum { SURPRISE, SITUATION, BELIEF, SITUATIONS, AIM, LIGHT_NOISE, COLUMNS };

const char **ppl_finder_trace_names(uint32_t categories)
{
    const char *const own[] = {"belief", "situations", "aim", "light_noise", NULL};
    return ppl_light_trace_names(categories, own);
}

/* The first of the steps is not discounted. */
static double discount_after(uint32_t steps)
{
    return gsl_pow_uint(DISCOUNT, steps) / DISCOUNT;
}

static void trace_choice(const ppl_finder_choice *choice, double *values)
{
    const double lamp = choice->lit * discount_after(choice->to_lamp);
    const double look = choice->at_stake * discount_after(choice->to_look);
    values[PPL_TRACE_Q] = lamp + look;
    values[PPL_TRACE_Q_LIGHT] = choice->to_lamp == 1 ? lamp : 0;
    values[PPL_TRACE_Q_FUTURE] = choice->to_lamp == 1 ? 0 : lamp;
    values[PPL_TRACE_Q_EPISTEMIC] = look;
    for (uint32_t move = PPL_FORWARD; move <= PPL_RIGHT; move++)
        values[PPL_TRACE_PROBABILITIES + move] = move == choice->move;
}

void ppl_finder_trace(const void *self, double *values)
{
    const ppl_finder *finder = self;
    const uint32_t categories = finder->sensor.categories;
    double *alpha = values + PPL_TRACE_ALPHA;
    double *rest = alpha + categories;
    for (double *value = values; value < rest + COLUMNS; value++)
        *value = NAN;
    if (ppl_occupancy_area(&finder->map) == 0)
        return;

    if (finder->taken.move != PPL_NONE) {
        trace_choice(&finder->taken, values);
        rest[AIM] = finder->taken.aim;
    }
    const uint32_t believed = ppl_situations_believed(finder->situations);
    ppl_finder_dirichlet(finder, believed, finder->previous, alpha);
    values[PPL_TRACE_SIGMA] =
        ppl_alpha_sigma(categories, alpha, ppl_sum_of(categories, alpha), VARIANCE_SCALE);
    ppl_finder_dirichlet(finder, believed, finder->pose, alpha);
    rest[SURPRISE] = log2(1 / finder->predicted);
    if (believed != PPL_NONE)
        rest[SITUATION] = believed;
    rest[BELIEF] = ppl_situations_belief(finder->situations, believed);
    rest[SITUATIONS] = finder->lamp_count;
    rest[LIGHT_NOISE] = ppl_light_sensor_noise(&finder->sensor);
}
