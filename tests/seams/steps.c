#include "models.h"

#include <stdlib.h>
#include <string.h>

enum { COLOURS = 3, ACTIONS = 2, CAUSES = COLOURS * ACTIONS + 1, KEYS = COLOURS * CAUSES };

/* A key is the observation times CAUSES, plus what led to it; the last cause is a reset. */
struct steps {
    bool exists[KEYS];
    uint32_t count[KEYS][ACTIONS][COLOURS];
    uint32_t key, steps;
    bool is_lost; /* only the observation of key is known */

    uint32_t slots, believed, slot_of[KEYS], key_at[KEYS], former[KEYS];
    bool is_renumbered;
    ppl_row rows[KEYS][ACTIONS];
    ppl_successor belief[KEYS];
};

static uint32_t key_after(uint32_t key, uint32_t action, uint32_t colour)
{
    return colour * CAUSES + key / CAUSES * ACTIONS + action;
}

static void fill_row(struct steps *model, uint32_t slot, uint32_t action)
{
    const uint32_t key = model->key_at[slot];
    ppl_row *const row = memset(&model->rows[slot][action], 0, sizeof *row);
    for (uint32_t colour = 0; colour < COLOURS; colour++) {
        const uint32_t next = key_after(key, action, colour);
        if (!model->exists[next] || !model->count[key][action][colour])
            continue;
        row->narrow.slot[row->seen] = model->slot_of[next];
        row->tries += row->narrow.count[row->seen++] = model->count[key][action][colour];
    }
    const float total = (float)row->tries + 0.1F;
    for (uint32_t i = 0; i < row->seen; i++)
        row->narrow.probability[i] = (float)row->narrow.count[i] / total;
    row->rest = 0.1F / total;
    row->pig_bits = row->rest / (total + 1);
}

static void lay_out(struct steps *model)
{
    const uint32_t before = model->slots;
    model->slots = model->believed = 0;
    model->is_renumbered = false;
    for (uint32_t key = 0; key < KEYS; key++) {
        const uint32_t former = model->slot_of[key];
        const uint32_t slot = model->slot_of[key] = model->exists[key] ? model->slots++ : PPL_NONE;
        model->is_renumbered |= former < before && former != slot;
        if (slot == PPL_NONE)
            continue;
        model->key_at[slot] = key;
        model->former[slot] = former < before ? former : PPL_NONE;
        if (model->is_lost ? key / CAUSES == model->key / CAUSES : key == model->key)
            model->belief[model->believed++].slot = slot;
    }
    for (uint32_t i = 0; i < model->believed; i++)
        model->belief[i].probability = 1 / (float)model->believed;
    for (uint32_t row = 0; row < model->slots * ACTIONS; row++)
        fill_row(model, row / ACTIONS, row % ACTIONS);
}

static ppl_status create(const ppl_model_setup *setup, const char *argument, void **self,
                         ppl_error *error)
{
    if (argument || setup->info->states != COLOURS || setup->info->actions != ACTIONS)
        return ppl_fail(error, PPL_E_ARGUMENT, "steps is for three colours and two actions");
    *self = calloc(1, sizeof(struct steps));
    return *self ? PPL_OK : ppl_fail(error, PPL_E_MEMORY, "out of memory");
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct steps *const model = self;
    model->key = seen->state * CAUSES;
    while (!model->exists[model->key] && (model->key + 1) % CAUSES)
        model->key++;
    model->exists[model->key] = model->is_lost = true;
    lay_out(model);
    return PPL_OK;
}

static double predict(const void *self, uint32_t action, const ppl_observation *seen)
{
    const struct steps *const model = self;
    double sum = 0;
    for (uint32_t i = 0; i < model->believed; i++) {
        const uint32_t *const count = model->count[model->key_at[model->belief[i].slot]][action];
        sum += (count[seen->state] + 0.1 / COLOURS) / (count[0] + count[1] + count[2] + 0.1);
    }
    return sum / model->believed;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          double *probability, ppl_error *error)
{
    (void)error;
    struct steps *const model = self;
    *probability = predict(model, action, seen);
    model->count[model->key][action][seen->state] += model->believed == 1;
    if (model->key % CAUSES == CAUSES - 1)
        model->exists[model->key] = false;
    if (++model->steps % FORGETTING_PERIOD == 0)
        model->exists[model->key_at[model->steps % model->slots]] = false;
    model->key = key_after(model->key, action, seen->state);
    model->exists[model->key] = true;
    model->is_lost = false;
    lay_out(model);
    return PPL_OK;
}

static void view(const void *self, ppl_view *view)
{
    const struct steps *const model = self;
    view->rows = model->rows[0];
    view->slots = model->slots;
    view->here = model->slots ? model->slot_of[model->key] : PPL_NONE;
    view->believed = model->believed;
    view->belief = model->belief;
    view->former = model->is_renumbered ? model->former : NULL;
}

static double emission(const void *self, uint32_t slot, uint32_t observation)
{
    return ((const struct steps *)self)->key_at[slot] / CAUSES == observation;
}

static void transfer(void *self, ppl_archive *archive)
{
    struct steps *const model = self;
    for (uint32_t key = 0; key < KEYS; key++) {
        ppl_archive_bool(archive, &model->exists[key]);
        for (uint32_t i = 0; i < ACTIONS * COLOURS; i++)
            ppl_archive_u32(archive, &model->count[key][i / COLOURS][i % COLOURS]);
    }
    ppl_archive_index(archive, &model->key, KEYS);
    ppl_archive_u32(archive, &model->steps);
    ppl_archive_bool(archive, &model->is_lost);
    if (ppl_archive_is_reading(archive))
        lay_out(model);
}

static void measure(const void *self, double *values)
{
    values[0] = ((const struct steps *)self)->slots;
}

const ppl_model_type steps_model = {
    .size = sizeof steps_model,
    .name = "steps",
    .create = create,
    .destroy = free,
    .begin = begin,
    .observe = observe,
    .predict = predict,
    .view = view,
    .emission = emission,
    .transfer = transfer,
    .measure_names = (const char *const[]){"slots", NULL},
    .measure = measure,
};
