/* A control: vi with the true transitions to plan on, while the gains are the learner's own. */
#include "agents/explorer/strategies/strategy.h"

struct edge {
    uint32_t state;
    float probability;
};

/* States go by their numbers, since most have no slot at first. */
struct oracle {
    struct edge *edges;
    size_t *first;   /* [states x actions + 1]: each row's first edge */
    float *pig_bits; /* [states][actions] */
    float *values;   /* [states] */
    float *next;     /* [states]: the sweep under way */
    uint32_t *heir;  /* [states]: whose rows follow on arrival; the start's, for an end */
};

static void read_gains(struct oracle *oracle, const struct ppl_situation *now)
{
    const uint32_t states = ppl_model_states(now->model);
    const uint32_t start = ppl_model_state_at(now->model, now->start);
    for (uint32_t state = 0; state < states; state++) {
        const uint32_t slot = ppl_counts_slot(now->model->self, state);
        oracle->heir[state] = slot != PPL_NONE && now->is_end[slot] ? start : state;
        oracle->values[state] = 0;
        for (uint32_t action = 0; action < now->rows->actions; action++)
            oracle->pig_bits[ppl_row_index(now, state, action)] =
                slot == PPL_NONE ? (float)ppl_counts_unmet_pig_bits(now->model->self, state, action)
                                 : ppl_rows_of(now->rows, slot)[action].pig_bits;
    }
}

static float worth(const struct oracle *oracle, size_t row)
{
    float future = 0;
    for (size_t i = oracle->first[row]; i < oracle->first[row + 1]; i++)
        future += oracle->edges[i].probability * oracle->values[oracle->edges[i].state];
    return oracle->pig_bits[row] + PPL_VI_DISCOUNT * future;
}

static void sweep(struct oracle *oracle, const struct ppl_situation *now)
{
    const uint32_t states = ppl_model_states(now->model);
    float *const next = oracle->next;
    for (uint32_t state = 0; state < states; state++) {
        float best = 0;
        for (uint32_t action = 0; action < now->rows->actions; action++) {
            const float value = worth(oracle, ppl_row_index(now, oracle->heir[state], action));
            best = value > best ? value : best;
        }
        next[state] = best;
    }
    oracle->next = oracle->values;
    oracle->values = next;
}

static uint32_t choose(void *self, struct ppl_situation *now)
{
    read_gains(self, now);
    for (int i = 0; i < PPL_VI_SWEEPS; i++)
        sweep(self, now);
    const uint32_t here = ppl_model_state_at(now->model, now->here);
    for (uint32_t action = 0; action < now->rows->actions; action++)
        now->scores[action] = worth(self, ppl_row_index(now, here, action));
    return ppl_pick_best(now);
}

static void release(void *self)
{
    struct oracle *const oracle = self;
    free(oracle->edges);
    free(oracle->first);
    free(oracle->pig_bits);
    free(oracle->values);
    free(oracle->next);
    free(oracle->heir);
}

static ppl_status copy_truth(struct oracle *oracle, ppl_body *body, ppl_error *error)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    const uint64_t rows = (uint64_t)info->states * info->actions;
    if (rows >= SIZE_MAX)
        return PPL_OUT_OF_MEMORY(error);
    PPL_TRY(PPL_RESIZE(oracle->first, (size_t)rows + 1, error));
    PPL_TRY(PPL_RESIZE(oracle->pig_bits, (size_t)rows, error));
    PPL_TRY(PPL_RESIZE(oracle->values, info->states, error));
    PPL_TRY(PPL_RESIZE(oracle->next, info->states, error));
    PPL_TRY(PPL_RESIZE(oracle->heir, info->states, error));

    size_t count = 0;
    size_t capacity = 0;
    for (size_t row = 0; row < rows; row++) {
        ppl_outcomes truth;
        PPL_TRY(ppl_body_outcomes(body, (uint32_t)(row / info->actions),
                                  (uint32_t)(row % info->actions), &truth, error));
        PPL_TRY(PPL_GROW(oracle->edges, capacity, count + truth.count, error));
        oracle->first[row] = count;
        for (uint32_t i = 0; i < truth.count; i++)
            oracle->edges[count++] = (struct edge){truth.states[i], (float)truth.probabilities[i]};
    }
    oracle->first[rows] = count;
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

const struct ppl_strategy ppl_vi_oracle_strategy = {
    .info = {"vi-oracle", "as vi, planning on the true transitions", true},
    .size = sizeof(struct oracle),
    .choose = choose,
    .release = release,
    .reveal = reveal,
};
