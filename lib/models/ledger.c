/*
 * The knowledge of any part of a model. Rewards, starts and ends go by the leader's slots, so they
 * are pooled by the observation that each slot shows, and dealt out again to the part's. They start
 * afresh with each leader, so rewards are taken instead from a part that has learned them itself.
 */
#include "models/ledger.h"

#include "base/check.h"

#include <stdlib.h>

static bool make_room(struct ppl_ledger *ledger)
{
    const size_t slots = (size_t)ppl_model_states_seen(ledger->model) + 1;
    ledger->is_end = calloc(slots, sizeof *ledger->is_end);
    ledger->starts = calloc(slots, sizeof *ledger->starts);
    ledger->rewards = calloc(slots * ledger->model->info.actions, sizeof *ledger->rewards);
    return ledger->is_end && ledger->starts && ledger->rewards;
}

void ppl_ledger_close(struct ppl_ledger *ledger)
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

static void pool_ends(const ppl_knowledge *known, struct ppl_ledger *pools)
{
    const uint32_t slots = ppl_model_states_seen(known->model);
    for (uint32_t slot = 0; slot < slots; slot++) {
        const uint32_t at = pool_of(pools->model, known->model, slot);
        if (at == PPL_NONE)
            continue;
        pools->is_end[at] |= ppl_knowledge_ends(known, slot);
        pools->starts[at] += known->starts ? known->starts[slot] : 0;
    }
    /* An observation ends episodes only if every slot that shows it does. */
    for (uint32_t slot = 0; slot < slots; slot++) {
        const uint32_t at = pool_of(pools->model, known->model, slot);
        if (at != PPL_NONE)
            pools->is_end[at] &= ppl_knowledge_ends(known, slot);
    }
}

/* What an action paid in a slot of the leader, or of a part that knows its own rewards. */
static ppl_mean reward_in(const ppl_knowledge *known, const ppl_model *model, uint32_t slot,
                          uint32_t action)
{
    if (ppl_knows_rewards(model))
        return (ppl_mean){.value = model->type.reward(model->self, slot, action),
                          .count = ppl_model_read(model, slot, action, 0, NULL).tries};
    return known->rewards && model == known->model
               ? known->rewards[(size_t)slot * model->info.actions + action]
               : (ppl_mean){0};
}

static void pool_rewards(const ppl_knowledge *known, const ppl_model *source,
                         struct ppl_ledger *pools)
{
    const uint32_t actions = source->info.actions;
    for (uint32_t slot = ppl_model_states_seen(source); slot-- > 0;) {
        const uint32_t at = pool_of(pools->model, source, slot);
        for (uint32_t action = 0; at != PPL_NONE && action < actions; action++) {
            const ppl_mean more = reward_in(known, source, slot, action);
            ppl_mean *const mean = &pools->rewards[(size_t)at * actions + action];
            if (more.live <= UINT32_MAX - mean->live) {
                mean->live += more.live;
                mean->endings += more.endings;
            }
            mean->count += more.count;
            if (more.count)
                mean->value +=
                    (more.value - mean->value) * (double)more.count / (double)mean->count;
        }
    }
}

/* What the part has of its own goes before what was pooled. */
static void deal(const ppl_knowledge *known, const struct ppl_ledger *pools,
                 struct ppl_ledger *part)
{
    const uint32_t actions = part->model->info.actions;
    for (uint32_t slot = ppl_model_states_seen(part->model); slot-- > 0;) {
        const uint32_t at = pool_of(pools->model, part->model, slot);
        if (at == PPL_NONE)
            continue;
        part->is_end[slot] = pools->is_end[at];
        part->starts[slot] = pools->starts[at];
        for (uint32_t action = 0; action < actions; action++) {
            const ppl_mean own = reward_in(known, part->model, slot, action);
            part->rewards[(size_t)slot * actions + action] =
                own.count ? own : pools->rewards[(size_t)at * actions + action];
        }
    }
}

ppl_status ppl_ledger_open(const ppl_knowledge *given, const ppl_model *part,
                           struct ppl_ledger *dealt, ppl_knowledge *known, ppl_error *error)
{
    ppl_view view;
    *dealt = (struct ppl_ledger){.model = ppl_model_owner(part)};
    PPL_TRY(ppl_knowledge_open(given, known, &view, error));
    const ppl_model *const hidden = ppl_model_part(given->model, "hidden");
    const bool is_paid = hidden && ppl_knows_rewards(hidden);
    const bool leads = dealt->model == known->model;
    if (leads && !is_paid)
        return PPL_OK;

    struct ppl_ledger pools = {.model = ppl_model_observed_part(given->model)};
    const bool has_room = make_room(&pools) && make_room(dealt);
    if (has_room) {
        pool_ends(known, &pools);
        pool_rewards(known, is_paid ? hidden : known->model, &pools);
        deal(known, &pools, dealt);
        known->model = dealt->model;
        known->is_end = leads ? known->is_end : dealt->is_end;
        known->starts = leads ? known->starts : dealt->starts;
        known->rewards = dealt->rewards;
    }
    ppl_ledger_close(&pools);
    return has_room ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}
