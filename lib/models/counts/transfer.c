/* Saving and loading a model. The planner's cache is saved too, since it can lag. */
#include "base/transfer.h"
#include "base/check.h"
#include "models/counts/inside.h"

#include <float.h>
#include <string.h>

static const float MOST_PIG_BITS = 1e3F;
static const float MOST_ALARM = 1e30F;
static const float MOST_PROBABILITY = 1.001F; /* allows for rounding */

static void fail_with(ppl_archive *archive, ppl_status status)
{
    ppl_archive_fail(archive, status, ppl_status_message(status));
}

static void require(ppl_archive *archive, bool condition, const char *cause)
{
    if (!condition)
        ppl_archive_fail(archive, PPL_E_FORMAT, cause);
}

/* A float as its 32 bits, since a large model is mostly these. */
static void transfer_bits(ppl_archive *archive, float *value, float most)
{
    uint32_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    ppl_archive_u32(archive, &bits);
    if (!ppl_archive_is_reading(archive))
        return;
    memcpy(value, &bits, sizeof bits);
    require(archive, *value >= 0 && *value <= most, "a number in the model is out of range");
}

static void transfer_kind(struct ppl_counts *model, ppl_archive *archive)
{
    ppl_archive_match(archive, "the model's states", model->states);
    ppl_archive_match(archive, "the model's actions", model->rows.actions);
    const char *name = model->type.name;
    double parameter = model->prior.parameter;
    ppl_archive_text(archive, &name);
    ppl_archive_real(archive, &parameter, 0, DBL_MAX);
    require(archive, strcmp(name, model->type.name) == 0 && parameter == model->prior.parameter,
            "the model was saved under another prior");

    bool adaptive = model->adaptive;
    ppl_archive_bool(archive, &adaptive);
    if (adaptive)
        fail_with(archive, ppl_counts_adapt(model, NULL));
    require(archive, adaptive == model->adaptive, "the model was saved without adapting");
}

static void read_outcome(struct ppl_counts *model, struct ppl_row *row, uint32_t slots,
                         ppl_archive *archive)
{
    uint32_t slot = 0;
    uint32_t count = 0;
    ppl_archive_index(archive, &slot, slots);
    ppl_archive_u32(archive, &count);
    require(archive,
            count > 0 && count <= UINT32_MAX - row->tries &&
                ppl_row_find(&model->rows, row, slot) == PPL_NONE,
            "the counts of a row are damaged");
    fail_with(archive, ppl_rows_reserve_outcome(&model->rows, row, NULL));
    if (!ppl_is_sound(archive))
        return;
    const uint32_t position = ppl_rows_add_outcome(&model->rows, row, slot);
    *ppl_row_counter(&model->rows, row, position) = count;
    row->tries += count;
}

static void transfer_counts(struct ppl_counts *model, struct ppl_row *row, uint32_t slots,
                            ppl_archive *archive)
{
    uint32_t seen = row->seen;
    ppl_archive_count(archive, &seen, slots);
    for (uint32_t i = 0; i < seen && ppl_is_sound(archive); i++) {
        if (ppl_archive_is_reading(archive)) {
            read_outcome(model, row, slots, archive);
            continue;
        }
        uint32_t slot = ppl_row_slot(&model->rows, row, i);
        ppl_archive_index(archive, &slot, slots);
        ppl_archive_u32(archive, ppl_row_counter(&model->rows, row, i));
    }
}

static void transfer_cache(struct ppl_counts *model, struct ppl_row *row, ppl_archive *archive)
{
    transfer_bits(archive, &row->pig_bits, MOST_PIG_BITS);
    transfer_bits(archive, &row->rest, MOST_PROBABILITY);
    if (!ppl_row_is_wide(row)) {
        for (uint32_t i = 0; i < row->seen; i++)
            transfer_bits(archive, &row->narrow.probability[i], MOST_PROBABILITY);
        return;
    }
    ppl_archive_real(archive, &row->wide.offset, -1, FLT_MAX);
    ppl_archive_real(archive, &row->wide.sum_u, 0, row->seen);
    ppl_archive_index(archive, &row->wide.steps, PPL_MAX_STATES);
    require(archive, ppl_row_has_sum(row), "the sums of a row are damaged");
    transfer_bits(archive, &row->wide.scale, 1);
    for (uint32_t i = 0; i < row->seen; i++)
        transfer_bits(archive, &model->rows.edges[row->wide.first + i].weight, FLT_MAX);
}

static void transfer_slot(struct ppl_counts *model, uint32_t slot, uint32_t slots,
                          ppl_archive *archive)
{
    const bool reading = ppl_archive_is_reading(archive);
    uint32_t state = reading ? 0 : model->slot[slot].state;
    if (model->states)
        ppl_archive_index(archive, &state, model->states);
    if (reading) {
        require(archive, !model->states || !model->slot_after[state], "a state was saved twice");
        fail_with(archive, ppl_counts_make_room(model, NULL));
        if (!ppl_is_sound(archive))
            return;
        ppl_counts_add_slot(model, state);
    }
    ppl_archive_u32(archive, &model->slot[slot].epoch);

    for (uint32_t action = 0; action < model->rows.actions && ppl_is_sound(archive); action++) {
        struct ppl_row *const row = ppl_rows_of(&model->rows, slot) + action;
        transfer_counts(model, row, slots, archive);
        transfer_cache(model, row, archive);
        if (reading)
            model->slot[slot].tries += row->tries;
    }
    for (uint32_t i = 0; model->adaptive && i <= model->rows.actions; i++) {
        transfer_bits(archive, &ppl_watches_of(model, slot)[i].alarm, MOST_ALARM);
        ppl_archive_u32(archive, &ppl_watches_of(model, slot)[i].last);
    }
}

void ppl_counts_transfer(void *self, ppl_archive *archive)
{
    struct ppl_counts *const model = self;
    if (ppl_archive_is_reading(archive) && model->rows.slots > 0)
        ppl_archive_fail(archive, PPL_E_ARGUMENT, "only an empty model can be loaded into");
    transfer_kind(model, archive);

    uint32_t slots = model->rows.slots;
    ppl_archive_count(archive, &slots, model->states ? model->states : PPL_MAX_STATES);
    if (model->labels) {
        ppl_labels_transfer(model->labels, archive);
        require(archive, ppl_labels_count(model->labels) == slots, "the labels are damaged");
    }
    for (uint32_t slot = 0; slot < slots && ppl_is_sound(archive); slot++)
        transfer_slot(model, slot, slots, archive);

    ppl_archive_u64(archive, &model->prior.steps);
    ppl_archive_u32(archive, &model->epoch);
    ppl_archive_index(archive, &model->sweep, slots + 1);
    ppl_archive_index(archive, &model->sweep_end, slots + 1);
    require(archive, model->epoch > 0, "the model's epoch is damaged");
    if (model->type.transfer && ppl_is_sound(archive))
        model->type.transfer(&model->prior, archive);
}
