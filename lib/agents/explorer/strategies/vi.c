/*
 * PIG with value iteration (Little and Sommer 2013): before every step, ten sweeps from zero over
 * the learned model. An outcome that a row has not seen is worth the mean of all states.
 */
#include "agents/explorer/strategies/strategy.h"

struct vi {
    float *values;        /* [slots] */
    float *next;          /* [slots]: the sweep under way */
    uint32_t first_unmet; /* all states with lower numbers have been met */
};

static inline float worth(const struct ppl_rows *rows, const struct ppl_row *row,
                          const float *values, float mean)
{
    return row->pig_bits + PPL_VI_DISCOUNT * (ppl_row_expect(rows, row, values) + row->rest * mean);
}

/* Returns the sum of the new values. */
static double sweep(struct vi *vi, const struct ppl_situation *now, float mean)
{
    const struct ppl_rows rows = *now->rows;
    float *const values = vi->values;
    float *const next = vi->next;
    double sum = 0;
    for (uint32_t slot = 0; slot < rows.slots; slot++) {
        const struct ppl_row *const row = ppl_rows_of(&rows, now->is_end[slot] ? now->start : slot);
        float best = 0;
        for (uint32_t action = 0; action < rows.actions; action++) {
            const float value = worth(&rows, &row[action], values, mean);
            best = value > best ? value : best;
        }
        next[slot] = best;
        sum += best;
    }
    vi->values = next;
    vi->next = values;
    return sum;
}

/* The best PIG of the states not met, judged by one of them. */
static float unmet_pig_bits(const struct ppl_situation *now, uint32_t *unmet)
{
    const uint32_t states = ppl_situation_states(now);
    while (*unmet < states && ppl_counts_slot(now->model->self, *unmet) != PPL_NONE)
        ++*unmet;
    return *unmet < states ? ppl_highest_unmet_pig_bits(now, *unmet) : 0;
}

static uint32_t choose(void *self, struct ppl_situation *now)
{
    struct vi *const vi = self;
    const uint32_t states = ppl_situation_states(now);
    const double unmet_states = states - now->rows->slots;
    const float unmet_bits = unmet_pig_bits(now, &vi->first_unmet);
    float mean = 0;
    memset(vi->values, 0, now->rows->slots * sizeof *vi->values);
    for (int i = 0; i < PPL_VI_SWEEPS; i++) {
        const float unmet_value = unmet_bits + PPL_VI_DISCOUNT * mean;
        mean = (float)((sweep(vi, now, mean) + unmet_states * unmet_value) / states);
    }

    const struct ppl_row *const row = ppl_rows_of(now->rows, now->here);
    for (uint32_t action = 0; action < now->rows->actions; action++)
        now->scores[action] = worth(now->rows, &row[action], vi->values, mean);
    if (now->memory)
        ppl_score_by_memory(now);
    return ppl_pick_best(now);
}

static ppl_status grow(void *self, const struct ppl_situation *now, size_t slots, ppl_error *error)
{
    (void)now;
    struct vi *const vi = self;
    PPL_TRY(PPL_RESIZE(vi->values, slots, error));
    return PPL_RESIZE(vi->next, slots, error);
}

static void release(void *self)
{
    struct vi *const vi = self;
    free(vi->values);
    free(vi->next);
}

const struct ppl_strategy ppl_vi_strategy = {
    .info = {"vi", "PIG now and to come, by ten sweeps of value iteration at every step", false},
    .size = sizeof(struct vi),
    .choose = choose,
    .grow = grow,
    .release = release,
};
