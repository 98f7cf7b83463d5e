#include "formats/rewards.h"

#include "base/check.h"
#include "formats/chances.h"

#include <stdlib.h>
#include <string.h>

static inline uint64_t hash_key(const ppl_reward_key *key)
{
    const uint64_t first = (uint64_t)key->index[0] << 32 | key->index[1];
    const uint64_t second = (uint64_t)key->index[2] << 32 | key->index[3];
    return ppl_scramble(first * 0x9E3779B97F4A7C15U + second);
}

/* The slot that holds key, or the empty one where it belongs. */
static inline ppl_reward *find(const ppl_rewards *rewards, const ppl_reward_key *key)
{
    for (uint64_t i = hash_key(key);; i++) {
        ppl_reward *const slot = &rewards->slots[i & (rewards->size - 1)];
        if (slot->order == 0 || memcmp(&slot->key, key, sizeof *key) == 0)
            return slot;
    }
}

static ppl_status grow(ppl_rewards *rewards, ppl_error *error)
{
    if (rewards->count == PPL_MAX_REWARDS)
        return PPL_FAIL(error, PPL_E_LIMIT, "over the limit of %d rewards", PPL_MAX_REWARDS);
    ppl_reward *const old = rewards->slots;
    const uint32_t old_size = rewards->size;
    const uint32_t size = old_size ? 2 * old_size : 128;
    ppl_reward *const slots = calloc(size, sizeof *slots);
    if (!slots)
        return PPL_OUT_OF_MEMORY(error);
    rewards->slots = slots;
    rewards->size = size;
    for (uint32_t i = 0; i < old_size; i++)
        if (old[i].order > 0)
            *find(rewards, &old[i].key) = old[i];
    free(old);
    return PPL_OK;
}

static void note_pattern(ppl_rewards *rewards, ppl_reward_key key)
{
    for (int i = 0; i < PPL_REWARD_INDICES; i++)
        key.index[i] = key.index[i] == PPL_NONE ? PPL_NONE : 0;
    for (uint32_t i = 0; i < rewards->pattern_count; i++)
        if (memcmp(&rewards->patterns[i], &key, sizeof key) == 0)
            return;
    rewards->patterns[rewards->pattern_count++] = key;
}

ppl_status ppl_rewards_set(ppl_rewards *rewards, ppl_reward_key key, double value, ppl_error *error)
{
    if (2 * rewards->count == rewards->size)
        PPL_TRY(grow(rewards, error));
    ppl_reward *const slot = find(rewards, &key);
    rewards->count += slot->order == 0;
    *slot = (ppl_reward){key, value, ++rewards->order};
    rewards->hash = ppl_hash_real(rewards->hash + hash_key(&key), value);
    note_pattern(rewards, key);
    return PPL_OK;
}

double ppl_rewards_get(const ppl_rewards *rewards, ppl_reward_key key)
{
    uint32_t latest = 0;
    double value = 0;
    for (uint32_t pattern = 0; pattern < rewards->pattern_count; pattern++) {
        ppl_reward_key wild;
        for (int i = 0; i < PPL_REWARD_INDICES; i++)
            wild.index[i] = key.index[i] | rewards->patterns[pattern].index[i];
        const ppl_reward *const slot = find(rewards, &wild);
        if (slot->order > latest) {
            latest = slot->order;
            value = slot->value;
        }
    }
    return value;
}

void ppl_rewards_release(ppl_rewards *rewards)
{
    free(rewards->slots);
}
