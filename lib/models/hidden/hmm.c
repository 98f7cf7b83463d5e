/* The tables of a hidden Markov model: estimating, scoring and reshaping them. */
#include "models/hidden/hmm.h"

#include "base/generator.h"
#include "models/hidden/quads.h"

#include <string.h>

static void estimate_row(struct ppl_hmm *hmm, size_t row, const float *prior)
{
    const size_t stride = ppl_hmm_stride(hmm);
    const float *const counts = hmm->counts + row;
    ppl_quad total = {0};
    PPL_EACH_QUAD (j, stride)
        total += PPL_QUAD(counts, j);
    const float scale = 1 / (ppl_quad_sum(total) + 1);
    PPL_EACH_QUAD (j, stride)
        PPL_SET_QUAD(hmm->probabilities + row, j) =
            (PPL_QUAD(counts, j) + PPL_QUAD(prior, j)) * scale;
}

/* m(j | i) is in proportion to 1 / states, plus about 1 for each action that has led there. */
static void estimate_transitions(struct ppl_hmm *hmm, uint32_t state, const float *even)
{
    const size_t stride = ppl_hmm_stride(hmm);
    float prior[PPL_HMM_STATES];
    ppl_quad total = {0};
    PPL_EACH_QUAD (j, stride) {
        ppl_quad weight = PPL_QUAD(even, j);
        for (uint32_t action = 0; action < hmm->actions; action++) {
            const ppl_quad n = PPL_QUAD(hmm->counts + ppl_hmm_transitions(hmm, state, action), j);
            weight += n * n / (n * n + 1);
        }
        total += PPL_SET_QUAD(prior, j) = weight;
    }
    const float scale = 1 / ppl_quad_sum(total);
    PPL_EACH_QUAD (j, stride)
        PPL_SET_QUAD(prior, j) *= scale;
    for (uint32_t action = 0; action < hmm->actions; action++)
        estimate_row(hmm, ppl_hmm_transitions(hmm, state, action), prior);
}

void ppl_hmm_estimate(struct ppl_hmm *hmm)
{
    /* Counts that fade away would slow the processor as subnormal numbers. */
    PPL_EACH_QUAD (k, ppl_hmm_size(hmm)) {
        const ppl_quad n = PPL_QUAD(hmm->counts, k);
        PPL_SET_QUAD(hmm->counts, k) = (ppl_quad)((ppl_quad_bits)n & (n > 1e-9F));
    }

    float even[PPL_HMM_STATES] = {0};
    for (uint32_t j = 0; j < hmm->states; j++)
        even[j] = 1 / (float)hmm->states;
    for (uint32_t state = 0; state < hmm->states; state++)
        estimate_transitions(hmm, state, even);
    estimate_row(hmm, ppl_hmm_transitions(hmm, 0, hmm->actions), even);

    float visits[PPL_HMM_STATES];
    ppl_hmm_visits(hmm, visits);
    for (uint32_t symbol = 0; symbol < hmm->symbols; symbol++) {
        const size_t row = ppl_hmm_emissions(hmm, symbol);
        PPL_EACH_QUAD (j, hmm->states)
            PPL_SET_QUAD(hmm->probabilities + row, j) =
                (PPL_QUAD(hmm->counts + row, j) + 1 / (float)hmm->symbols) /
                (PPL_QUAD(visits, j) + 1);
    }
}

void ppl_hmm_add_symbol(struct ppl_hmm *hmm)
{
    memset(hmm->counts + ppl_hmm_size(hmm), 0, ppl_hmm_stride(hmm) * sizeof(float));
    hmm->symbols++;
    ppl_hmm_estimate(hmm);
}

double ppl_hmm_visits(const struct ppl_hmm *hmm, float *visits)
{
    double total = 0;
    PPL_EACH_QUAD (j, hmm->states) {
        ppl_quad sum = {0};
        for (uint32_t symbol = 0; symbol < hmm->symbols; symbol++)
            sum += PPL_QUAD(hmm->counts + ppl_hmm_emissions(hmm, symbol), j);
        PPL_SET_QUAD(visits, j) = sum;
        total += ppl_quad_sum(sum);
    }
    return total;
}

/*
 * Leaving a step out of its own count n lowers its probability by (n + prior) / (n - 1 + prior).
 * That comes to one nat for a large count, as Akaike has it, and to several for a single step.
 */
double ppl_hmm_optimism(const struct ppl_hmm *hmm, float *of_state)
{
    const size_t stride = ppl_hmm_stride(hmm);
    const size_t start = ppl_hmm_transitions(hmm, 0, hmm->actions);
    double total = 0;
    memset(of_state, 0, stride * sizeof *of_state);
    for (size_t row = 0; row < ppl_hmm_size(hmm); row += stride) {
        const float prior = 1 / (float)(row <= start ? hmm->states : hmm->symbols);
        ppl_quad sum = {0};
        PPL_EACH_QUAD (j, stride) {
            const ppl_quad n = PPL_QUAD(hmm->counts + row, j);
            const ppl_quad others = (ppl_quad)((ppl_quad_bits)(n - 1) & (n > 1));
            const ppl_quad nats = n * ppl_quad_log((n + prior) / (others + prior));
            PPL_SET_QUAD(of_state, j) += nats;
            sum += nats;
        }
        if (row < start)
            of_state[row / stride % hmm->states] += ppl_quad_sum(sum);
        total += ppl_quad_sum(sum);
    }
    return total;
}

static float jitter(ppl_random *random)
{
    return (float)(2 * ppl_draw_uniform(random));
}

void ppl_hmm_split(struct ppl_hmm *hmm, const struct ppl_hmm *from, uint32_t states,
                   const uint32_t *parent, float scale, float crossing, ppl_random *random)
{
    float copies[PPL_HMM_STATES] = {0};
    for (uint32_t j = 0; j < states; j++)
        copies[parent[j]]++;
    hmm->states = states;
    hmm->symbols = from->symbols;
    memset(hmm->counts, 0, ppl_hmm_size(hmm) * sizeof(float));

    for (uint32_t action = 0; action <= hmm->actions; action++) {
        for (uint32_t i = 0; i < (action < hmm->actions ? states : 1); i++) {
            const float *const source = from->counts + ppl_hmm_transitions(from, parent[i], action);
            float *const row = hmm->counts + ppl_hmm_transitions(hmm, i, action);
            for (uint32_t j = 0; j < states; j++) {
                const bool crosses = (i < from->states) != (j < from->states);
                const float share = action == hmm->actions || copies[parent[j]] == 1
                                        ? 1 / copies[parent[j]]
                                    : crosses ? crossing
                                              : 1 - crossing;
                row[j] = source[parent[j]] * scale / copies[parent[i]] * share * jitter(random);
            }
        }
    }
    for (uint32_t symbol = 0; symbol < hmm->symbols; symbol++) {
        const float *const source = from->counts + ppl_hmm_emissions(from, symbol);
        float *const row = hmm->counts + ppl_hmm_emissions(hmm, symbol);
        for (uint32_t j = 0; j < states; j++)
            row[j] = source[parent[j]] * scale / copies[parent[j]] * jitter(random);
    }
    ppl_hmm_estimate(hmm);
}

static void add_row(float *sum, const float *row, uint32_t states, const uint32_t *into)
{
    for (uint32_t j = 0; j < states; j++)
        sum[into[j]] += row[j];
}

void ppl_hmm_merge(struct ppl_hmm *hmm, const float *counts, uint32_t states, const uint32_t *into)
{
    const struct ppl_hmm old = *hmm;
    hmm->states = states;
    memset(hmm->counts, 0, ppl_hmm_size(hmm) * sizeof(float));
    for (uint32_t action = 0; action <= old.actions; action++)
        for (uint32_t i = 0; i < (action < old.actions ? old.states : 1); i++)
            add_row(hmm->counts + ppl_hmm_transitions(hmm, into[i], action),
                    counts + ppl_hmm_transitions(&old, i, action), old.states, into);
    for (uint32_t symbol = 0; symbol < old.symbols; symbol++)
        add_row(hmm->counts + ppl_hmm_emissions(hmm, symbol),
                counts + ppl_hmm_emissions(&old, symbol), old.states, into);
    ppl_hmm_estimate(hmm);
}
