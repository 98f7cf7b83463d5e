/* Keeping the slot arrays, the strategy's and the explorer's own, in step with the model's slots.
 */
#include "agents/explorer/inside.h"
#include "base/grow.h"
#include "base/pages.h"

static char *items_of(const struct ppl_array *array)
{
    char *items = NULL;
    memcpy(&items, array->address, sizeof items);
    return items;
}

/* Has the system map their pages now, and not during a step. */
ppl_status ppl_slots_reserve(struct ppl_explorer *explorer, size_t slots, ppl_error *error)
{
    if (slots <= explorer->capacity)
        return PPL_OK;
    size_t largest = 1;
    for (const struct ppl_array *array = explorer->arrays; array->address; array++) {
        PPL_TRY(ppl_resize_array(array->address, array->slot_size, slots, error));
        explorer->now.is_end = explorer->is_dead_end;
        explorer->now.endings = ppl_stage_endings(&explorer->stage);
        ppl_touch_pages(items_of(array), slots * array->slot_size);
        largest = array->slot_size > largest ? array->slot_size : largest;
    }
    PPL_TRY(ppl_resize_array(&explorer->scratch, largest, slots, error));
    PPL_TRY(ppl_bfs_reserve(&explorer->stage.search, slots, error));
    double **const values = &explorer->stage.venture.pursuit.values;
    if (explorer->stage.venture.part)
        PPL_TRY(ppl_grow_array(values, sizeof **values, &(size_t){0}, slots, error));
    if (explorer->strategy.reserve)
        PPL_TRY(explorer->strategy.reserve(explorer->strategy_self, slots, error));
    explorer->capacity = slots;
    return PPL_OK;
}

void ppl_slots_release(struct ppl_explorer *explorer)
{
    for (const struct ppl_array *array = explorer->arrays; array->address; array++)
        free(items_of(array));
    free(explorer->scratch);
    free(explorer->stage.venture.pursuit.values);
    ppl_bfs_release(&explorer->stage.search);
}

static void meet(struct ppl_explorer *explorer, uint32_t slot, bool ends_episode)
{
    for (const struct ppl_array *array = explorer->arrays; array->address; array++)
        memset(items_of(array) + slot * array->slot_size, 0, array->slot_size);
    explorer->is_dead_end[slot] = explorer->is_end[slot] =
        ends_episode && slot == explorer->now.view.here;
    if (explorer->strategy.meet)
        explorer->strategy.meet(explorer->strategy_self, &explorer->now, slot);
}

/* Moves what is kept of each slot to its new number. Without former, every slot is new. */
static void renumber(struct ppl_explorer *explorer, const uint32_t *former, bool ends_episode)
{
    ppl_decision *const now = &explorer->now;
    for (const struct ppl_array *array = explorer->arrays; former && array->address; array++) {
        const size_t size = array->slot_size;
        memcpy(explorer->scratch, items_of(array), explorer->known * size);
        for (uint32_t slot = 0; slot < now->view.slots; slot++)
            if (former[slot] < explorer->known)
                memcpy(items_of(array) + slot * size, explorer->scratch + former[slot] * size,
                       size);
    }

    const uint32_t start = now->start;
    const uint32_t from = explorer->from;
    now->start = now->view.here;
    explorer->from = PPL_NONE;
    for (uint32_t slot = 0; slot < now->view.slots; slot++) {
        if (!former || former[slot] >= explorer->known) {
            meet(explorer, slot, ends_episode);
            continue;
        }
        now->start = former[slot] == start ? slot : now->start;
        explorer->from = former[slot] == from ? slot : explorer->from;
    }
    explorer->stage.pursuit.cursor = 0;
    explorer->stage.pursuit.is_solved &= former != NULL;
    if (explorer->strategy.renumber && now->view.slots)
        explorer->strategy.renumber(explorer->strategy_self, now);
}

/* A value with no count is one that was itself handed over, and weighs as one step. */
static void pool(ppl_mean *means, const ppl_mean *more, uint32_t actions)
{
    for (uint32_t action = 0; action < actions; action++) {
        const uint64_t count = more[action].count ? more[action].count : more[action].value != 0;
        means[action].count += count;
        const double share = count ? (double)count / (double)means[action].count : 0;
        means[action].value = share * more[action].value + (1 - share) * means[action].value;
    }
}

/*
 * An action whose reward was forgotten would seem to pay nothing, and never be tried again. So a
 * new leader's slots start from the old one's means under the same observation. They get no count,
 * so that the first reward replaces each.
 */
static void hand_over(struct ppl_explorer *explorer, const ppl_model *old_owner, bool ends_episode)
{
    const ppl_view *const view = &explorer->now.view;
    ppl_mean *const rewards = explorer->stage.rewards;
    ppl_mean *const paid = (void *)explorer->scratch;
    memcpy(paid, rewards, ppl_row_index(view, explorer->known, 0) * sizeof *paid);
    renumber(explorer, NULL, ends_episode);

    ppl_view old;
    ppl_model_fill_view(old_owner, &old);
    for (uint32_t i = 0; i < old.slots; i++) {
        const uint32_t was = old.former ? old.former[i] : i;
        const uint32_t shown = ppl_model_shows(old_owner, ppl_model_state_at(old_owner, i));
        for (uint32_t slot = 0; was < explorer->known && slot < view->slots; slot++)
            if (ppl_model_emission(view->owner, ppl_model_state_at(view->owner, slot), shown) > 0.5)
                pool(rewards + ppl_row_index(view, slot, 0), paid + ppl_row_index(view, was, 0),
                     view->actions);
    }
    for (size_t row = ppl_row_index(view, view->slots, 0); row-- > 0;)
        rewards[row].count = 0;
}

ppl_status ppl_slots_follow(struct ppl_explorer *explorer, bool ends_episode, ppl_error *error)
{
    const ppl_view *const view = &explorer->now.view;
    const ppl_model *const old_owner = explorer->owner;
    const bool is_same_owner = view->owner == old_owner;
    const bool has_only_grown = is_same_owner && !view->former && view->slots >= explorer->known;
    explorer->owner = NULL; /* until all is in step again */
    PPL_TRY(ppl_slots_reserve(
        explorer, (size_t)view->slots + (view->growth ? view->growth : !view->slots), error));
    if (has_only_grown || explorer->known == 0)
        for (uint32_t slot = explorer->known; slot < view->slots; slot++)
            meet(explorer, slot, ends_episode);
    else if (!is_same_owner && old_owner && explorer->stage.tracks_rewards)
        hand_over(explorer, old_owner, ends_episode);
    else
        renumber(explorer, is_same_owner ? view->former : NULL, ends_episode);
    explorer->known = view->slots;
    explorer->owner = view->owner;
    return PPL_OK;
}
