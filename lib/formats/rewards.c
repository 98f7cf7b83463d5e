#include "formats/rewards.h"

#include "base/grow.h"
#include "base/hash.h"

static inline uint64_t hash_key(const ppl_reward_key *key)
{
    const uint64_t first = (uint64_t)key->index[0] << 32 | key->index[1];
    const uint64_t second = (uint64_t)key->index[2] << 32 | key->index[3];
    return ppl_scramble(first * PPL_HASH_GOLDEN + second);
}

static inline ppl_reward *find(const ppl_rewards *rewards, const ppl_reward_key *key)
{
    for (ppl_probe probe = ppl_index_probe(&rewards->index, (uint32_t)hash_key(key));
         ppl_probe_next(&probe);)
        if (memcmp(&rewards->list[probe.item].key, key, sizeof *key) == 0)
            return &rewards->list[probe.item];
    return NULL;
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
    ppl_reward *entry = find(rewards, &key);
    if (!entry) {
        if (rewards->count == PPL_MAX_REWARDS)
            return PPL_FAIL(error, PPL_E_LIMIT, "over the limit of %d rewards", PPL_MAX_REWARDS);
        PPL_TRY(PPL_GROW(rewards->list, rewards->capacity, rewards->count + 1, error));
        PPL_TRY(ppl_index_reserve(&rewards->index, rewards->count + 1, error));
        ppl_index_add(&rewards->index, (uint32_t)hash_key(&key), rewards->count);
        entry = &rewards->list[rewards->count++];
    }
    *entry = (ppl_reward){key, value, ++rewards->order};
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
        const ppl_reward *const entry = find(rewards, &wild);
        if (entry && entry->order > latest) {
            latest = entry->order;
            value = entry->value;
        }
    }
    return value;
}

void ppl_rewards_release(ppl_rewards *rewards)
{
    free(rewards->list);
    ppl_index_release(&rewards->index);
}
