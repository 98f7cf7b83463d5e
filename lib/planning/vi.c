/*
 * PIG with value iteration (Little and Sommer 2013): before every step, ten sweeps from zero. The
 * control vi-oracle makes them over the true transitions, with the learner's own gains.
 */
#include "base/grow.h"
#include "planning/bellman.h"
#include "planning/strategies.h"

enum { SWEEPS = 10 };

struct vi {
    float *values;        /* [slots] */
    float *next;          /* [slots]: the sweep under way */
    uint32_t first_unmet; /* all states with lower numbers have been met */
};

/* Returns the sum of the next values. Inlined, its loops would run out of registers. */
__attribute__((noinline)) static double sweep(const ppl_decision *now, float *values, float mean,
                                              float *next)
{
    const struct ppl_gain_values v = {values, mean, PPL_VI_DISCOUNT, UINT32_MAX};
    double sum = 0;
    for (uint32_t slot = 0; slot < now->view.slots; slot++) {
        const uint32_t from = now->is_end[slot] ? now->start : slot;
        const double value = ppl_back_up(ppl_gain_q, &v, &now->view, from, NULL).value;
        next[slot] = (float)value;
        sum += value;
    }
    return sum;
}

/* Apart, since a call in the loop above would slow it by a third. */
static double sweep_with_endings(const ppl_decision *now, const struct ppl_gain_values *v,
                                 float *next)
{
    double sum = 0;
    for (uint32_t slot = 0; slot < now->view.slots; slot++)
        sum += next[slot] =
            (float)ppl_back_up_gain(ppl_gain_q, v, now, now->is_end[slot] ? now->start : slot);
    return sum;
}

/* Scores the actions here. A state not met has the gain unmet_bits, and then the mean value. */
static void iterate(const struct vi *vi, const ppl_decision *now, float unmet_bits)
{
    const ppl_view *const view = &now->view;
    struct ppl_gain_values v = {vi->values, 0, PPL_VI_DISCOUNT, UINT32_MAX};
    memset(v.values, 0, view->slots * sizeof *v.values);
    for (int i = 0; i < SWEEPS; i++) {
        float *const next = i % 2 ? vi->values : vi->next;
        const double unmet = (double)view->unmet * (unmet_bits + PPL_VI_DISCOUNT * v.mean);
        const double sum =
            now->endings ? sweep_with_endings(now, &v, next) : sweep(now, v.values, v.mean, next);
        v.mean = (float)((sum + unmet) / (view->slots + view->unmet));
        v.values = next;
    }
    ppl_back_up_gain_here(ppl_gain_q, &v, now);
}

static uint32_t choose(void *self, ppl_decision *now)
{
    /* The states not met are judged by one of them. */
    struct vi *const vi = self;
    if (vi->first_unmet > now->view.slots) /* the model has dropped some */
        vi->first_unmet = 0;
    while (now->view.unmet && ppl_view_slot(&now->view, vi->first_unmet) != PPL_NONE)
        vi->first_unmet++;
    iterate(vi, now, now->view.unmet ? ppl_highest_unmet_pig_bits(&now->view, vi->first_unmet) : 0);
    ppl_add_gain_beyond_rows(now);
    return ppl_pick_best(now);
}

const ppl_strategy_type ppl_vi_strategy = {
    .size = sizeof(ppl_strategy_type),
    .name = "vi",
    .summary = "PIG now and to come, by ten sweeps of value iteration at every step",
    .self_size = sizeof(struct vi),
    .arrays = (const ppl_slot_array[]){PPL_SLOT_ARRAY(struct vi, values, false),
                                       PPL_SLOT_ARRAY(struct vi, next, false),
                                       {0}},
    .choose = choose,
};

/* The true world as a view, in which a state's slot is its number. */
struct oracle {
    struct vi vi;
    ppl_row *rows;
    ppl_edge *edges;
    bool *is_end;
};

static uint32_t choose_by_truth(void *self, ppl_decision *now)
{
    const struct oracle *const oracle = self;
    ppl_decision truth = *now;
    truth.is_end = oracle->is_end;
    truth.endings = NULL;
    truth.start = ppl_model_state_at(now->model, now->start);
    truth.view = (ppl_view){.actions = now->view.actions,
                            .rows = oracle->rows,
                            .edges = oracle->edges,
                            .slots = now->model->info.states,
                            .here = ppl_model_state_at(now->model, now->view.here)};
    ppl_row *row = oracle->rows;
    for (uint32_t state = 0; state < truth.view.slots; state++) {
        const uint32_t slot = ppl_view_slot(&now->view, state);
        oracle->is_end[state] = slot != PPL_NONE && now->is_end[slot];
        for (uint32_t action = 0; action < now->view.actions; action++, row++)
            row->pig_bits = slot == PPL_NONE
                                ? (float)ppl_model_read(now->model, state, action, 0, NULL).pig_bits
                                : ppl_view_row(&now->view, slot, action)->pig_bits;
    }
    iterate(&oracle->vi, &truth, 0);
    return ppl_pick_best(now);
}

static void release(void *self)
{
    const struct oracle *const oracle = self;
    free(oracle->vi.values);
    free(oracle->rows);
    free(oracle->edges);
    free(oracle->is_end);
}

static ppl_status copy_truth(struct oracle *oracle, ppl_body *body, ppl_error *error)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    oracle->rows = calloc(info->states, info->actions * sizeof *oracle->rows);
    oracle->is_end = calloc(info->states, sizeof *oracle->is_end);
    oracle->vi.values = calloc(info->states, 2 * sizeof *oracle->vi.values);
    if (!oracle->rows || !oracle->is_end || !oracle->vi.values)
        return PPL_OUT_OF_MEMORY(error);
    oracle->vi.next = oracle->vi.values + info->states;

    size_t edges = 0;
    size_t capacity = 0;
    for (size_t at = 0; at < (size_t)info->states * info->actions; at++) {
        ppl_outcomes truth;
        PPL_TRY(ppl_body_outcomes(body, (uint32_t)(at / info->actions),
                                  (uint32_t)(at % info->actions), &truth, error));
        PPL_TRY(PPL_GROW(oracle->edges, capacity, edges + truth.count, error));
        ppl_row *const row = oracle->rows + at;
        row->seen = truth.count;
        if (ppl_row_is_wide(row))
            row->wide = (ppl_wide_row){.first = (uint32_t)edges, .scale = 1};
        for (uint32_t i = 0; i < truth.count; i++) {
            const float probability = (float)truth.probabilities[i];
            if (ppl_row_is_wide(row)) {
                oracle->edges[edges++] = (ppl_edge){.slot = truth.states[i], .weight = probability};
            } else {
                row->narrow.slot[i] = truth.states[i];
                row->narrow.probability[i] = probability;
            }
        }
    }
    return PPL_OK;
}

static ppl_status reveal(void *self, ppl_body *body, ppl_error *error)
{
    struct oracle fresh = {0};
    const ppl_status status = copy_truth(&fresh, body, error);
    release(status == PPL_OK ? self : &fresh);
    if (status == PPL_OK)
        *(struct oracle *)self = fresh;
    return status;
}

const ppl_strategy_type ppl_vi_oracle_strategy = {
    .size = sizeof(ppl_strategy_type),
    .name = "vi-oracle",
    .summary = "as vi, planning on the true transitions",
    .is_control = true,
    .self_size = sizeof(struct oracle),
    .choose = choose_by_truth,
    .release = release,
    .reveal = reveal,
};
