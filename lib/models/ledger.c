/*
 * The knowledge of any part of a model. Rewards, starts and ends go by the leader's slots, so they
 * are pooled by the observation that each slot shows, and dealt out again to the part's. They start
 * afresh with each leader, so rewards and ends are taken instead from a part that has learned them
 * itself.
 */
#include "models/ledger.h"

#include "base/check.h"

#include <math.h>
#include <stdlib.h>

/* A hidden state is an end if this share of its arrivals were, as a few are always misplaced. */
#define LEAST_ENDING 0.99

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

void ppl_ledger_free(ppl_ledger *ledger)
{
    if (ledger)
        ppl_ledger_close(ledger);
    free(ledger);
}

/* The slot, among the observations', of what a model's slot shows; or PPL_NONE. */
static uint32_t pool_of(const ppl_model *observed, const ppl_model *model, uint32_t slot)
{
    return ppl_model_slot(observed, ppl_model_shows(model, ppl_model_state_at(model, slot)));
}

/* Whether a slot of the leader, or of a part that knows its own ends, is one. */
static bool is_end_in(const ppl_knowledge *known, const ppl_model *model, uint32_t slot)
{
    return model->type.ending ? model->type.ending(model->self, slot, PPL_NONE) >= LEAST_ENDING
                              : ppl_knowledge_ends(known, slot);
}

static void pool_ends(const ppl_knowledge *known, struct ppl_ledger *pools)
{
    const uint32_t slots = ppl_model_states_seen(known->model);
    for (uint32_t slot = 0; slot < slots; slot++) {
        const uint32_t at = pool_of(pools->model, known->model, slot);
        if (at == PPL_NONE)
            continue;
        pools->is_end[at] |= is_end_in(known, known->model, slot);
        pools->starts[at] += known->starts ? known->starts[slot] : 0;
    }
    /* An observation ends episodes only if every slot that shows it does. */
    for (uint32_t slot = 0; slot < slots; slot++) {
        const uint32_t at = pool_of(pools->model, known->model, slot);
        if (at != PPL_NONE)
            pools->is_end[at] &= is_end_in(known, known->model, slot);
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

/* Where the part knows its own ends: the tries that led to none of the ledger's, and ended anyway.
 */
static ppl_mean with_endings(ppl_mean mean, const struct ppl_ledger *part, uint32_t slot,
                             uint32_t action)
{
    const ppl_model *const model = part->model;
    if (!model->type.ending || !model->type.find)
        return mean;
    double live = 0;
    double endings = 0;
    for (uint32_t next = ppl_model_states_seen(model); next-- > 0;) {
        const uint32_t count =
            part->is_end[next] ? 0 : model->type.find(model->self, slot, action, next).count;
        live += count;
        endings += count * model->type.ending(model->self, next, action);
    }
    mean.live = (uint32_t)fmin(live, UINT32_MAX);
    mean.endings = (uint32_t)fmin(round(endings), mean.live);
    return mean;
}

static void deal_ends(const struct ppl_ledger *pools, struct ppl_ledger *part)
{
    for (uint32_t slot = ppl_model_states_seen(part->model); slot-- > 0;) {
        const uint32_t at = pool_of(pools->model, part->model, slot);
        part->is_end[slot] = at != PPL_NONE && pools->is_end[at];
        part->starts[slot] = at != PPL_NONE ? pools->starts[at] : 0;
    }
}

static void pool_rewards(const ppl_knowledge *known, const struct ppl_ledger *paid,
                         struct ppl_ledger *pools)
{
    const ppl_model *const source = paid->model;
    const uint32_t actions = source->info.actions;
    for (uint32_t slot = ppl_model_states_seen(source); slot-- > 0;) {
        const uint32_t at = pool_of(pools->model, source, slot);
        for (uint32_t action = 0; at != PPL_NONE && action < actions; action++) {
            const ppl_mean more =
                with_endings(reward_in(known, source, slot, action), paid, slot, action);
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
    deal_ends(pools, part);
    for (uint32_t slot = ppl_model_states_seen(part->model); slot-- > 0;)
        if (part->model->type.ending || part->model == known->model)
            part->is_end[slot] = is_end_in(known, part->model, slot);
    for (uint32_t slot = ppl_model_states_seen(part->model); slot-- > 0;) {
        const uint32_t at = pool_of(pools->model, part->model, slot);
        if (at == PPL_NONE)
            continue;
        for (uint32_t action = 0; action < actions; action++) {
            const ppl_mean own = reward_in(known, part->model, slot, action);
            part->rewards[(size_t)slot * actions + action] =
                with_endings(own.count ? own : pools->rewards[(size_t)at * actions + action], part,
                             slot, action);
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
    if (leads && !is_paid && !dealt->model->type.ending)
        return PPL_OK;

    struct ppl_ledger pools = {.model = ppl_model_observed_part(given->model)};
    struct ppl_ledger paid = {.model = is_paid ? hidden : known->model};
    const bool has_room = make_room(&pools) && make_room(&paid) && make_room(dealt);
    if (has_room) {
        pool_ends(known, &pools);
        deal_ends(&pools, &paid);
        pool_rewards(known, &paid, &pools);
        deal(known, &pools, dealt);
        known->model = dealt->model;
        known->is_end = dealt->is_end;
        known->starts = leads ? known->starts : dealt->starts;
        known->rewards = dealt->rewards;
    }
    ppl_ledger_close(&paid);
    ppl_ledger_close(&pools);
    return has_room ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}
