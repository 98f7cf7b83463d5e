#include "models/hidden/outlook.h"

#include "math/gain.h"
#include "models/hidden/quads.h"

#include <string.h>

/* Rows list no less likely successor, and gains weigh no less likely state. */
#define LEAST_LISTED 0.01F

static size_t symbol_stride(const struct ppl_hmm *hmm)
{
    return ((size_t)hmm->symbols + 3) / 4 * 4;
}

float *ppl_outlook_symbols(const struct ppl_outlook *outlook, const struct ppl_hmm *hmm,
                           uint32_t state, uint32_t action)
{
    return outlook->symbols + ((size_t)state * hmm->actions + action) * symbol_stride(hmm);
}

static float entropy_of(const float *p, size_t stride)
{
    ppl_quad sum = {0};
    PPL_EACH_QUAD (o, stride)
        sum -= PPL_QUAD(p, o) * ppl_quad_log(PPL_QUAD(p, o));
    return ppl_quad_sum(sum);
}

/* Keeps the likeliest successors in the lanes, in falling order. */
static void list(ppl_row *row, uint32_t slot, float probability)
{
    ppl_narrow_row *const lanes = &row->narrow;
    if (probability <= lanes->probability[PPL_ROW_LANES - 1])
        return;
    row->seen += row->seen < PPL_ROW_LANES;
    uint32_t at = row->seen - 1;
    for (; at > 0 && lanes->probability[at - 1] < probability; at--) {
        lanes->slot[at] = lanes->slot[at - 1];
        lanes->probability[at] = lanes->probability[at - 1];
    }
    lanes->slot[at] = slot;
    lanes->probability[at] = probability;
}

static void survey_row(struct ppl_outlook *outlook, const struct ppl_hmm *hmm, uint32_t state,
                       uint32_t action, const float *emission_nats)
{
    const size_t at = (size_t)state * hmm->actions + action;
    const float *const counts = hmm->counts + ppl_hmm_transitions(hmm, state, action);
    const float *const p = hmm->probabilities + ppl_hmm_transitions(hmm, state, action);
    ppl_quad tries = {0};
    ppl_quad arriving_nats = {0};
    PPL_EACH_QUAD (j, hmm->states) {
        tries += PPL_QUAD(counts, j);
        arriving_nats += PPL_QUAD(p, j) * PPL_QUAD(emission_nats, j);
    }
    const double total = ppl_quad_sum(tries) + 1;

    /* Any row may have been tried, as no state is certain. */
    ppl_row row = {.tries = ppl_whole_count(fmax(total - 1, 1))};
    double sum_u = 0;
    double faint = 1; /* the probability of the successors too unlikely to list */
    uint32_t faint_states = hmm->states;
    for (uint32_t j = 0; j < hmm->states; j++) {
        if (p[j] < LEAST_LISTED)
            continue;
        list(&row, j, p[j]);
        sum_u += ppl_gain_u(p[j] * total);
        faint -= p[j];
        faint_states--;
    }
    if (faint_states)
        sum_u += faint_states * ppl_gain_u(faint * total / faint_states);
    row.pig_bits =
        (float)((ppl_pig_nats(sum_u, total) + ppl_quad_sum(arriving_nats)) * PPL_BITS_PER_NAT);
    /* Counts that were rounded up to more than the tries would make values grow without end. */
    uint64_t listed = 0;
    for (uint32_t k = 0; k < row.seen; k++)
        listed += row.narrow.count[k] = ppl_whole_count(counts[row.narrow.slot[k]]);
    row.tries = ppl_whole_count(fmax(row.tries, (double)listed));
    row.rest = fmaxf(0, 1 - ppl_quad_sum(PPL_QUAD(row.narrow.probability, 0)));
    outlook->rows[at] = row;
    outlook->transitions += row.seen;

    float *const symbols = ppl_outlook_symbols(outlook, hmm, state, action);
    memset(symbols, 0, symbol_stride(hmm) * sizeof *symbols);
    for (uint32_t symbol = 0; symbol < hmm->symbols; symbol++) {
        const float *const emission = hmm->probabilities + ppl_hmm_emissions(hmm, symbol);
        ppl_quad sum = {0};
        PPL_EACH_QUAD (j, hmm->states)
            sum += PPL_QUAD(p, j) * PPL_QUAD(emission, j);
        symbols[symbol] = ppl_quad_sum(sum);
    }
    outlook->entropy[at] = entropy_of(symbols, symbol_stride(hmm));
}

void ppl_outlook_survey(struct ppl_outlook *outlook, const struct ppl_hmm *hmm)
{
    float emission_nats[PPL_HMM_STATES] = {0};
    ppl_hmm_visits(hmm, outlook->visits);
    for (uint32_t j = 0; j < hmm->states; j++) {
        const double total = outlook->visits[j] + 1;
        double sum_u = 0;
        for (uint32_t symbol = 0; symbol < hmm->symbols; symbol++)
            sum_u += ppl_gain_u(hmm->probabilities[ppl_hmm_emissions(hmm, symbol) + j] * total);
        emission_nats[j] = (float)ppl_pig_nats(sum_u, total);
    }
    outlook->transitions = 0;
    for (uint32_t state = 0; state < hmm->states; state++)
        for (uint32_t action = 0; action < hmm->actions; action++)
            survey_row(outlook, hmm, state, action, emission_nats);
}

static void believe(struct ppl_outlook *outlook, const struct ppl_state_belief *belief)
{
    uint32_t best = 0;
    for (uint32_t k = 1; k < belief->count; k++)
        if (belief->probability[k] > belief->probability[best])
            best = k;
    outlook->here = belief->state[best];
    outlook->believed = 0;
    float total = 0;
    for (uint32_t k = 0; k < belief->count; k++) {
        const float p = belief->probability[k];
        if (p >= LEAST_LISTED * belief->probability[best]) {
            outlook->belief[outlook->believed++] = (ppl_successor){belief->state[k], 0, p};
            total += p;
        }
    }
    for (uint32_t k = 0; k < outlook->believed; k++)
        outlook->belief[k].probability /= total;
}

void ppl_outlook_locate(struct ppl_outlook *outlook, const struct ppl_hmm *hmm,
                        const struct ppl_state_belief *belief)
{
    const size_t stride = symbol_stride(hmm);
    believe(outlook, belief);
    for (uint32_t action = 0; action < hmm->actions; action++) {
        float symbols[PPL_HMM_SYMBOLS];
        float model_bits = 0;
        float noise_nats = 0;
        memset(symbols, 0, stride * sizeof *symbols);
        for (uint32_t k = 0; k < outlook->believed; k++) {
            const size_t at = (size_t)outlook->belief[k].slot * hmm->actions + action;
            const float p = outlook->belief[k].probability;
            model_bits += p * outlook->rows[at].pig_bits;
            noise_nats += p * outlook->entropy[at];
            PPL_EACH_QUAD (o, stride)
                PPL_SET_QUAD(symbols, o) += p * PPL_QUAD(outlook->symbols + at * stride, o);
        }
        const double place_bits =
            fmax(entropy_of(symbols, stride) - noise_nats, 0) * PPL_BITS_PER_NAT;
        outlook->bits[action] = model_bits;
        outlook->value_bits[action] = model_bits * (1 + place_bits);
    }
}

/* The gain of counting an outcome of probability p, in a Dirichlet of that many counts. */
static double gain_nats(double p, double counts)
{
    return ppl_gain_nats(p * (counts + 1), fmax(1 - p, 1e-9) * (counts + 1));
}

double ppl_outlook_try(struct ppl_outlook *outlook, const struct ppl_hmm *hmm, uint32_t action,
                       uint32_t symbol, const struct ppl_state_belief *after)
{
    const float *const emission = hmm->probabilities + ppl_hmm_emissions(hmm, symbol);
    double nats = 0;
    double weight = 0;
    for (uint32_t k = 0; k < outlook->believed; k++) {
        const ppl_successor from = outlook->belief[k];
        const float *const p = hmm->probabilities + ppl_hmm_transitions(hmm, from.slot, action);
        ppl_row *const row = outlook->rows + (size_t)from.slot * hmm->actions + action;
        for (uint32_t i = 0; i < after->count; i++) {
            const uint32_t j = after->state[i];
            const double path = (double)from.probability * p[j] * emission[j];
            if (path < LEAST_LISTED * weight || after->probability[i] < LEAST_LISTED)
                continue;
            weight += path;
            nats +=
                path * (gain_nats(p[j], row->tries) + gain_nats(emission[j], outlook->visits[j]));
        }
        /* PIG falls as the square of the tries. */
        const float fall = 1 - from.probability / ((float)row->tries + 1 + from.probability);
        row->pig_bits *= fall * fall;
    }
    return weight > 0 ? nats / weight * PPL_BITS_PER_NAT : 0;
}
