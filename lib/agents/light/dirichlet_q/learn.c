/*
 * Algorithm 1 of Verheijden (2017). A step from pose s to s', with a light reading there:
 *
 *     P(a)    is proportional to exp(gain Q(s, a) / sigma(s))
 *     alpha(s') counts the reading, and is softened if that was a high prediction error
 *     Q(s, a) = goal-value, if s' is the goal; otherwise the weighted sum of the light expected
 *               in s', the highest Q(s', .), and the information that the reading gave
 *
 * Each formula is the code behind a call of ppl/dirichlet.h, ppl/softmax.h, ppl/q_table.h or
 * ppl/information.h, without that call's checks.
 */
#include "agents/light/dirichlet_q/seeker.h"
#include "agents/light/trace.h"
#include "base/check.h"
#include "math/alpha.h"
#include "math/draw.h"
#include "math/gain.h"
#include "math/q_rule.h"

#include <ppl/softmax.h>

#define VALID_MOVES(blocked) ((const bool[PPL_SEEKER_MOVES]){!(blocked), true, true})

ppl_status ppl_seeker_begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    ppl_seeker *const seeker = self;
    PPL_TRY(ppl_seeker_number(seeker, seen->pose, &seeker->here, error));
    seeker->blocked = seen->blocked;
    seeker->last.taken = false;
    return PPL_OK;
}

ppl_status ppl_seeker_choose(void *self, uint32_t *action, ppl_error *error)
{
    ppl_seeker *const seeker = self;
    if (seeker->here == PPL_NONE)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun");
    const ppl_seeker_pose *const pose = ppl_seeker_pose_at(seeker, seeker->here);
    /* The division need not wait for sigma, which the last step may only just have stored. */
    *action = (uint32_t)ppl_draw_softmax(&seeker->random, PPL_SEEKER_MOVES, pose->q,
                                         VALID_MOVES(seeker->blocked),
                                         pose->sigma * (1 / seeker->config.gain));
    return PPL_OK;
}

/* Tries the pose that this move reached last time, which saves a fifth of a step's time. */
static ppl_status follow(ppl_seeker *seeker, uint32_t action, ppl_pose reached, ppl_error *error)
{
    const uint32_t from = seeker->here;
    uint32_t to = ppl_seeker_pose_at(seeker, from)->led_to[action];
    const ppl_pose cell = seeker->cells[to / PPL_SEEKER_HEADINGS];
    if (cell.x != reached.x || cell.y != reached.y || to % PPL_SEEKER_HEADINGS != reached.heading) {
        PPL_TRY(ppl_seeker_number(seeker, reached, &to, error));
        ppl_seeker_pose_at(seeker, from)->led_to[action] = to;
    }
    seeker->here = to;
    return PPL_OK;
}

/* KL(before || after) in nats. Tabling its terms for whole counts saves a sixth of a step. */
static double gain_of_reading(const ppl_seeker *seeker, double alpha, double total)
{
    if (total < PPL_SEEKER_TABLED && seeker->config.redistribute == 0)
        return (seeker->gain_terms[(int)total] - seeker->gain_terms[(int)alpha]) * (1 / total);
    return ppl_reverse_gain_nats(alpha, total - alpha);
}

/* Without a discount the error is this one surprise, which can be judged without a logarithm. */
static bool error_is_high(const ppl_seeker *seeker, ppl_seeker_pose *pose, double odds)
{
    const double discount = seeker->config.error_discount;
    if (discount == 0)
        return odds > seeker->threshold_odds;
    pose->error_bits = discount * pose->error_bits + (1 - discount) * log2(odds);
    return pose->error_bits > seeker->config.threshold_bits;
}

/* Learns from a reading in a pose, and returns the parts of the Q-value of having moved there. */
static ppl_q_parts read_light(ppl_seeker *seeker, ppl_seeker_pose *pose,
                              const ppl_observation *seen)
{
    const ppl_seeker_config *const config = &seeker->config;
    const size_t n = seeker->categories;
    double *const alpha = pose->alpha;
    double total = ppl_sum_of(n, alpha);
    const double gain_nats = gain_of_reading(seeker, alpha[seen->light], total);
    seeker->last.odds = total / alpha[seen->light];
    alpha[seen->light]++;
    total++;

    if (error_is_high(seeker, pose, seeker->last.odds)) {
        if (config->divisor > 1)
            ppl_alpha_soften(n, alpha, config->divisor);
        if (config->redistribute > 0)
            ppl_alpha_redistribute(n, alpha, seen->light, config->redistribute);
        total = ppl_sum_of(n, alpha);
    }
    pose->sigma = ppl_alpha_sigma(n, alpha, total, config->variance_scale);
    return ppl_q_weigh(&config->weights, ppl_alpha_weighted_probability(n, alpha, total),
                       ppl_top_of(PPL_SEEKER_MOVES, pose->q, VALID_MOVES(seen->blocked)),
                       gain_nats);
}

ppl_status ppl_seeker_observe(void *self, uint32_t action, const ppl_observation *seen,
                              ppl_error *error)
{
    ppl_seeker *const seeker = self;
    const uint32_t from = seeker->here;
    if (from == PPL_NONE)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun");
    PPL_TRY(follow(seeker, action, seen->pose, error));
    ppl_seeker_pose *const left = ppl_seeker_pose_at(seeker, from);

    ppl_seeker_step *const step = &seeker->last;
    memcpy(step->q_before, left->q, sizeof left->q);
    step->sigma = left->sigma;
    step->blocked = seeker->blocked;
    step->at_goal = seen->episode_end;
    step->taken = true;
    step->parts = read_light(seeker, ppl_seeker_pose_at(seeker, seeker->here), seen);
    step->q = seen->episode_end ? seeker->config.goal_value : ppl_q_total(step->parts);
    left->q[action] = step->q;
    seeker->blocked = seen->blocked;
    return PPL_OK;
}

void ppl_seeker_trace(const void *self, double *values)
{
    const ppl_seeker *const seeker = self;
    const ppl_seeker_step *const step = &seeker->last;
    const size_t surprise = PPL_TRACE_ALPHA + seeker->categories;
    for (size_t i = 0; i <= surprise + 1; i++)
        values[i] = NAN;
    if (!step->taken)
        return;

    values[PPL_TRACE_Q] = step->q;
    if (!step->at_goal) {
        values[PPL_TRACE_Q_LIGHT] = step->parts.utility;
        values[PPL_TRACE_Q_FUTURE] = step->parts.future;
        values[PPL_TRACE_Q_EPISTEMIC] = step->parts.epistemic;
    }
    values[PPL_TRACE_SIGMA] = step->sigma;
    /* A gain of 0 makes the temperature infinite, which the public call would refuse. */
    ppl_softmax_among(PPL_SEEKER_MOVES, step->q_before, VALID_MOVES(step->blocked),
                      fmin(step->sigma / seeker->config.gain, DBL_MAX),
                      values + PPL_TRACE_PROBABILITIES);
    memcpy(values + PPL_TRACE_ALPHA, ppl_seeker_pose_at(seeker, seeker->here)->alpha,
           seeker->categories * sizeof *values);
    values[surprise] = log2(step->odds);
}
