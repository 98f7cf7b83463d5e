/*
 * Exporting a part that does not lead. Rewards, starts and ends go by the leader's slots, so they
 * are pooled by the observation that each slot shows, and dealt out again to the part's.
 */
#include "base/check.h"
#include "models/knowledge.h"

#include <stdlib.h>
#include <string.h>

struct ledger {
    const ppl_model *model;
    bool *is_end;
    double *starts;
    ppl_mean *rewards;
};

static bool open_ledger(struct ledger *ledger)
{
    const size_t slots = (size_t)ppl_model_states_seen(ledger->model) + 1;
    ledger->is_end = calloc(slots, sizeof *ledger->is_end);
    ledger->starts = calloc(slots, sizeof *ledger->starts);
    ledger->rewards = calloc(slots * ledger->model->info.actions, sizeof *ledger->rewards);
    return ledger->is_end && ledger->starts && ledger->rewards;
}

static void close_ledger(struct ledger *ledger)
{
    free(ledger->is_end);
    free(ledger->starts);
    free(ledger->rewards);
}

/* The slot, among the observations', of what a model's slot shows; or PPL_NONE. */
static uint32_t pool_of(const ppl_model *observed, const ppl_model *model, uint32_t slot)
{
    return ppl_model_slot(observed, ppl_model_shows(model, ppl_model_state_at(model, slot)));
}

static void pool(const ppl_knowledge *known, const ppl_view *view, struct ledger *pools)
{
    for (uint32_t slot = 0; slot < view->slots; slot++) {
        const uint32_t at = pool_of(pools->model, known->model, slot);
        if (at == PPL_NONE)
            continue;
        pools->is_end[at] |= ppl_knowledge_ends(known, slot);
        pools->starts[at] += known->starts ? known->starts[slot] : 0;
        for (uint32_t action = 0; known->rewards && action < view->actions; action++) {
            const ppl_mean more = known->rewards[(size_t)slot * view->actions + action];
            ppl_mean *const mean = &pools->rewards[(size_t)at * view->actions + action];
            mean->count += more.count;
            if (more.count)
                mean->value +=
                    (more.value - mean->value) * (double)more.count / (double)mean->count;
        }
    }
    /* An observation ends episodes only if every slot that shows it does. */
    for (uint32_t slot = 0; slot < view->slots; slot++) {
        const uint32_t at = pool_of(pools->model, known->model, slot);
        if (at != PPL_NONE)
            pools->is_end[at] &= ppl_knowledge_ends(known, slot);
    }
}

static void deal(const struct ledger *pools, struct ledger *part)
{
    const size_t actions = part->model->info.actions;
    for (uint32_t slot = ppl_model_states_seen(part->model); slot-- > 0;) {
        const uint32_t at = pool_of(pools->model, part->model, slot);
        if (at == PPL_NONE)
            continue;
        part->is_end[slot] = pools->is_end[at];
        part->starts[slot] = pools->starts[at];
        memcpy(part->rewards + slot * actions, pools->rewards + at * actions,
               actions * sizeof *part->rewards);
    }
}

ppl_status ppl_knowledge_export_part(const ppl_knowledge *given, const ppl_model *part,
                                     bool as_pomdp, FILE *file, ppl_error *error)
{
    ppl_knowledge known;
    ppl_view view;
    PPL_TRY(ppl_knowledge_open(given, &known, &view, error));
    if (ppl_model_owner(part) == known.model)
        return ppl_knowledge_export(given, as_pomdp, file, error);

    struct ledger pools = {.model = ppl_model_observed_part(given->model)};
    struct ledger dealt = {.model = part};
    ppl_status status =
        open_ledger(&pools) && open_ledger(&dealt) ? PPL_OK : PPL_OUT_OF_MEMORY(error);
    if (status == PPL_OK) {
        pool(&known, &view, &pools);
        deal(&pools, &dealt);
        known = (ppl_knowledge){sizeof known, part,         known.names,
                                dealt.is_end, dealt.starts, dealt.rewards};
        status = ppl_knowledge_export(&known, as_pomdp, file, error);
    }
    close_ledger(&pools);
    close_ledger(&dealt);
    return status;
}
