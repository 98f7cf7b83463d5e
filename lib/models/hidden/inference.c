#include "models/hidden/inference.h"

#include "models/hidden/quads.h"

#include <math.h>
#include <string.h>

/* A less likely state is dropped. More would be faster, but slower to find a new transition. */
#define LEAST_BELIEF 0.001F
/* The steps before a batch in which the filter finds its place. */
#define WARM_UP 24
/* Merging two states that are both less likely than this is taken to lose nothing at that step. */
#define LEAST_TO_MATTER 0.02F

void ppl_hmm_predict(const struct ppl_hmm *hmm, const struct ppl_state_belief *belief,
                     uint32_t action, float *predicted)
{
    const size_t stride = ppl_hmm_stride(hmm);
    const float *const rows = hmm->probabilities + ppl_hmm_transitions(hmm, 0, action);
    const size_t spacing = action < hmm->actions ? stride : 0;
    memset(predicted, 0, stride * sizeof *predicted);
    for (uint32_t k = 0; k < belief->count; k++) {
        const float *const row = rows + belief->state[k] * spacing;
        const float weight = belief->probability[k];
        PPL_EACH_QUAD (j, stride)
            PPL_SET_QUAD(predicted, j) += weight * PPL_QUAD(row, j);
    }
}

float ppl_hmm_condition(const struct ppl_hmm *hmm, const float *predicted, uint32_t symbol,
                        float least, struct ppl_state_belief *belief)
{
    const uint32_t states = hmm->states;
    const float *const emission = hmm->probabilities + ppl_hmm_emissions(hmm, symbol);
    float joint[PPL_HMM_STATES];
    ppl_quad sum = {0};
    PPL_EACH_QUAD (j, states)
        sum += PPL_SET_QUAD(joint, j) = PPL_QUAD(predicted, j) * PPL_QUAD(emission, j);
    const float probability = ppl_quad_sum(sum);

    /* No branch, as none could be foreseen. */
    uint32_t count = 0;
    for (uint32_t j = 0; j < states; j++) {
        belief->state[count] = (uint8_t)j;
        count += joint[j] >= least * probability;
    }
    float kept = 0;
    for (uint32_t k = 0; k < count; k++)
        kept += joint[belief->state[k]];
    for (uint32_t k = 0; k < count; k++)
        belief->probability[k] = joint[belief->state[k]] / kept;
    belief->count = count;
    return probability;
}

static uint64_t work_of_rows(const struct ppl_hmm *hmm, uint32_t rows)
{
    return rows * (ppl_hmm_stride(hmm) / 4 + 4);
}

static float filter(struct ppl_trellis *trellis, uint64_t t, const struct ppl_state_belief *before,
                    float *predicted, struct ppl_state_belief *after)
{
    const struct ppl_window *const window = trellis->window;
    trellis->work += work_of_rows(trellis->hmm, before->count + 8);
    ppl_hmm_predict(trellis->hmm, before, window->action[t % PPL_WINDOW_STEPS], predicted);
    return ppl_hmm_condition(trellis->hmm, predicted, window->symbol[t % PPL_WINDOW_STEPS],
                             LEAST_BELIEF, after);
}

double ppl_trellis_forward(struct ppl_trellis *trellis, const struct ppl_hmm *hmm, uint64_t first,
                           uint64_t end)
{
    trellis->hmm = hmm;
    trellis->first = first;
    trellis->length = (uint32_t)(end - first);

    struct ppl_state_belief *const belief = trellis->belief;
    belief->count = hmm->states;
    for (uint32_t i = 0; i < hmm->states; i++) {
        belief->state[i] = (uint8_t)i;
        belief->probability[i] = 1 / (float)hmm->states;
    }
    const uint64_t oldest = ppl_window_oldest(trellis->window);
    for (uint64_t t = first > oldest + WARM_UP ? first - WARM_UP : oldest; t < first; t++)
        filter(trellis, t, belief, trellis->predicted[0], belief);

    double loss = 0;
    double product = 1; /* of the probabilities that loss does not hold yet */
    for (uint32_t k = 0; k < trellis->length; k++) {
        product *= filter(trellis, first + k, belief + k, trellis->predicted[k], belief + k + 1);
        if (product < 1e-200) {
            loss -= log(product);
            product = 1;
        }
    }
    return loss - log(product);
}

/*
 * Turns the likelihood of the steps after k, from each state, into that of the steps from k's
 * symbol on. It is scaled so that its product with the prediction is the posterior.
 */
static void weigh(const struct ppl_trellis *trellis, uint32_t k, const float *later, float *ahead)
{
    const struct ppl_hmm *const hmm = trellis->hmm;
    const uint32_t symbol = trellis->window->symbol[(trellis->first + k) % PPL_WINDOW_STEPS];
    const float *const emission = hmm->probabilities + ppl_hmm_emissions(hmm, symbol);
    const size_t stride = ppl_hmm_stride(hmm);
    ppl_quad sum = {0};
    PPL_EACH_QUAD (j, stride) {
        PPL_SET_QUAD(ahead, j) = PPL_QUAD(later, j) * PPL_QUAD(emission, j);
        sum += PPL_QUAD(ahead, j) * PPL_QUAD(trellis->predicted[k], j);
    }
    const float scale = 1 / ppl_quad_sum(sum);
    PPL_EACH_QUAD (j, stride)
        PPL_SET_QUAD(ahead, j) *= scale;
}

void ppl_trellis_count(struct ppl_trellis *trellis, float weight, float *counts)
{
    const struct ppl_hmm hmm = *trellis->hmm;
    const size_t stride = ppl_hmm_stride(&hmm);
    float later[PPL_HMM_STATES] = {0};
    float ahead[PPL_HMM_STATES];
    for (uint32_t j = 0; j < hmm.states; j++)
        later[j] = 1;

    for (uint32_t k = trellis->length; k-- > 0;) {
        const size_t at = (trellis->first + k) % PPL_WINDOW_STEPS;
        const uint32_t action = trellis->window->action[at];
        float *const emitted = counts + ppl_hmm_emissions(&hmm, trellis->window->symbol[at]);
        weigh(trellis, k, later, ahead);
        PPL_EACH_QUAD (j, stride) {
            PPL_SET_QUAD(emitted, j) +=
                weight * PPL_QUAD(ahead, j) * PPL_QUAD(trellis->predicted[k], j);
            PPL_SET_QUAD(later, j) = (ppl_quad){0};
        }
        const struct ppl_state_belief *const before = trellis->belief + k;
        for (uint32_t i = 0; i < before->count; i++) {
            const size_t row = ppl_hmm_transitions(&hmm, before->state[i], action);
            const float share = weight * before->probability[i];
            ppl_quad sum = {0};
            PPL_EACH_QUAD (j, stride) {
                const ppl_quad path = PPL_QUAD(hmm.probabilities + row, j) * PPL_QUAD(ahead, j);
                PPL_SET_QUAD(counts + row, j) += share * path;
                sum += path;
            }
            later[before->state[i]] = ppl_quad_sum(sum);
        }
        trellis->work += work_of_rows(&hmm, 2 * before->count + 4);
    }
}

/*
 * Petrov, Barrett, Thibaux and Klein (2006). If i and j were one state at a single step, which went
 * on as each in proportion to its visits n, the likelihood would be multiplied by
 *
 *     1 + (ahead_j - ahead_i) (n_j predicted_i - n_i predicted_j) / (n_i + n_j).
 */
static uint32_t add_merge_losses(const struct ppl_hmm *hmm, const float *visits,
                                 const float *predicted, const float *ahead, float *losses)
{
    const size_t stride = ppl_hmm_stride(hmm);
    float share[PPL_HMM_STATES] = {0}; /* a pair of which both matter is met twice */
    PPL_EACH_QUAD (j, stride) {
        const ppl_quad before = PPL_QUAD(predicted, j);
        const ppl_quad_bits matters =
            (before > LEAST_TO_MATTER) | (before * PPL_QUAD(ahead, j) > LEAST_TO_MATTER);
        PPL_SET_QUAD(share, j) = 1 + 0.5F * __builtin_convertvector(matters, ppl_quad);
    }
    uint32_t rows = 0;
    for (uint32_t i = 0; i < hmm->states; i++) {
        if (share[i] == 1)
            continue;
        rows++;
        PPL_EACH_QUAD (j, stride) {
            const ppl_quad n = PPL_QUAD(visits, j);
            const ppl_quad moved =
                (n * predicted[i] - visits[i] * PPL_QUAD(predicted, j)) / (n + visits[i]);
            /* The millionth keeps a factor that has cancelled away from 0. */
            const ppl_quad factor = 1.000001F + (PPL_QUAD(ahead, j) - ahead[i]) * moved;
            PPL_SET_QUAD(losses + i * stride, j) -= PPL_QUAD(share, j) * ppl_quad_log(factor);
        }
    }
    return rows;
}

void ppl_trellis_merge_losses(struct ppl_trellis *trellis, float *losses)
{
    const struct ppl_hmm *const hmm = trellis->hmm;
    const size_t stride = ppl_hmm_stride(hmm);
    float visits[PPL_HMM_STATES];
    float later[PPL_HMM_STATES] = {0};
    float ahead[PPL_HMM_STATES];
    ppl_hmm_visits(hmm, visits);
    for (uint32_t j = 0; j < stride; j++) {
        visits[j] += 0.5F;
        later[j] = j < hmm->states ? 1 : 0;
    }

    for (uint32_t k = trellis->length; k-- > 0;) {
        const uint32_t action = trellis->window->action[(trellis->first + k) % PPL_WINDOW_STEPS];
        weigh(trellis, k, later, ahead);
        const uint32_t rows = add_merge_losses(hmm, visits, trellis->predicted[k], ahead, losses);
        /* Every state, believed or not, as any may be merged with one that is. */
        for (uint32_t i = 0; i < hmm->states; i++) {
            const float *const row = hmm->probabilities + ppl_hmm_transitions(hmm, i, action);
            ppl_quad sum = {0};
            PPL_EACH_QUAD (j, stride)
                sum += PPL_QUAD(row, j) * PPL_QUAD(ahead, j);
            later[i] = ppl_quad_sum(sum);
        }
        trellis->work += work_of_rows(hmm, hmm->states + 6 * rows);
    }
}
