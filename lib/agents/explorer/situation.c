#include "agents/explorer/situation.h"

#include "base/pages.h"

ppl_status ppl_resize_array(void *address, size_t item_size, size_t count, ppl_error *error)
{
    size_t capacity = 0;
    PPL_TRY(ppl_grow_array(address, item_size, &capacity, count, error));
    void *items = NULL;
    memcpy(&items, address, sizeof items);
    ppl_touch_pages(items, capacity * item_size);
    return PPL_OK;
}

float ppl_highest_unmet_pig_bits(const struct ppl_situation *now, uint32_t state)
{
    double highest = 0;
    for (uint32_t action = 0; action < now->rows->actions; action++) {
        const double bits = ppl_counts_unmet_pig_bits(now->model->self, state, action);
        highest = bits > highest ? bits : highest;
    }
    return (float)highest;
}

uint32_t ppl_situation_states(const struct ppl_situation *now)
{
    const uint32_t bound = ppl_model_states(now->model);
    return bound ? bound : now->rows->slots + 1;
}

void ppl_score_by_memory(struct ppl_situation *now)
{
    const double *const values = ppl_memory_values(now->memory);
    const struct ppl_row *const row = ppl_rows_of(now->rows, now->here);
    for (uint32_t action = 0; action < now->rows->actions; action++) {
        const double beyond = values[action] - row[action].pig_bits;
        now->scores[action] += beyond > 0 ? beyond : 0;
    }
}

uint32_t ppl_pick_best(struct ppl_situation *now)
{
    const double *const scores = now->scores;
    const uint32_t actions = now->rows->actions;
    double highest = scores[0];
    for (uint32_t action = 1; action < actions; action++)
        highest = scores[action] > highest ? scores[action] : highest;

    /* Written without branches, which would be mispredicted at almost every step. */
    uint32_t best = 0;
    uint32_t ties = 0;
    for (uint32_t action = 0; action < actions; action++) {
        const uint32_t is_best = scores[action] >= highest;
        best += is_best * action;
        ties += is_best;
    }
    if (ties <= 1)
        return best;

    uint32_t skipped = ppl_draw_below(&now->random, ties);
    best = 0;
    while (!(scores[best] >= highest) || skipped-- > 0)
        best++;
    return best;
}

void ppl_situation_latest_gain(const struct ppl_situation *now, double *predicted_bits,
                               double *actual_bits)
{
    if (now->memory)
        ppl_memory_latest_gain(now->memory, predicted_bits, actual_bits);
    else
        ppl_model_latest_gain(now->model, predicted_bits, actual_bits);
}

void ppl_transfer_values(float *values, size_t count, ppl_archive *archive)
{
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        ppl_archive_real(archive, &value, 0, 1e30);
        if (ppl_archive_is_reading(archive))
            values[i] = (float)value;
    }
}
