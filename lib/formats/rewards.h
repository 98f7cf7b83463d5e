/*
 * The R entries of a Cassandra file. Wildcards are never expanded: a look-up tries each pattern of
 * wildcards that the file uses, and takes the latest entry that matches.
 */
#ifndef PPL_FORMATS_REWARDS_H
#define PPL_FORMATS_REWARDS_H

#include "base/index.h"

#define PPL_MAX_REWARDS 4194304
enum { PPL_REWARD_INDICES = 4 };

/* The action, the state left, the state reached and the observation. PPL_NONE is a wildcard. */
typedef struct ppl_reward_key {
    uint32_t index[PPL_REWARD_INDICES];
} ppl_reward_key;

typedef struct ppl_reward {
    ppl_reward_key key;
    double value;
    uint32_t order; /* from 1 */
} ppl_reward;

/* Zero is an empty table. */
typedef struct ppl_rewards {
    ppl_reward *list; /* [count] */
    size_t capacity;
    ppl_index index;
    uint32_t count, order, pattern_count;
    ppl_reward_key patterns[1 << PPL_REWARD_INDICES]; /* each index 0 or PPL_NONE */
    uint64_t hash;
} ppl_rewards;

ppl_status ppl_rewards_set(ppl_rewards *rewards, ppl_reward_key key, double value,
                           ppl_error *error);
double ppl_rewards_get(const ppl_rewards *rewards, ppl_reward_key key);
void ppl_rewards_release(ppl_rewards *rewards);

#endif
