/*
 * A pool gives a change some probability either because it comes by chance, or because the pool has
 * yet to find where it comes. A plan that takes the second for the first tries for ever to pick up
 * a key where there is none. Chance shows when the same action, from the same readings, has had two
 * outcomes. Until then a plan takes the change that it saw there, or else the likeliest.
 */
#include "models/sensors/precedents.h"

#include "models/sensors/expect.h"

#include <math.h>
#include <stdlib.h>

/*
 * Where readings seldom repeat, a change also counts as chance once it has been seen this often,
 * and once more for each repeat that had the same outcome.
 */
enum { LEAST_PROOF = 8 };

struct ppl_precedents *ppl_precedents_new(const struct ppl_dynamics *dynamics)
{
    const size_t pools = (size_t)dynamics->steps.actions * (dynamics->steps.sensors + 1);
    struct ppl_precedents *const made = malloc(sizeof *made + pools * sizeof *made->proofs);
    if (!made)
        return NULL;
    made->dynamics = dynamics;
    made->index = (ppl_index){made->buckets, 2 * PPL_MOST_STEPS};
    return made;
}

uint64_t ppl_precedents_mask(const struct ppl_precedents *precedents)
{
    return precedents->are_alone ? precedents->dynamics->all : ppl_telling(precedents->dynamics);
}

static size_t pool_at(const struct ppl_steps *steps, const double *row, uint32_t output)
{
    return (size_t)row[PPL_ACTION] * (steps->sensors + 1) + output;
}

/* The latest remembered row with a row's readings and action, or PPL_NONE. */
static uint32_t find(const struct ppl_precedents *precedents, const double *row, uint32_t *hash)
{
    const struct ppl_steps *const steps = &precedents->dynamics->steps;
    const uint64_t mask = ppl_precedents_mask(precedents);
    *hash = (uint32_t)ppl_scramble(ppl_row_key(mask, row) + (uint32_t)row[PPL_ACTION]);
    for (ppl_probe probe = ppl_index_probe(&precedents->index, *hash); ppl_probe_next(&probe);) {
        const double *const other = ppl_steps_row(steps, probe.item);
        if (other[PPL_ACTION] == row[PPL_ACTION] &&
            ppl_rows_distance(steps, mask, PPL_VALUE, row, other) == 0)
            return probe.item;
    }
    return PPL_NONE;
}

/* A step cut off by a time limit is none, as nobody knows whether it would have ended anyway. */
static bool is_whole(const struct ppl_precedents *precedents, const double *row)
{
    for (uint64_t rest = ppl_precedents_mask(precedents); rest; rest &= rest - 1)
        if (!ppl_row_knows(row, (uint32_t)__builtin_ctzll(rest)))
            return false;
    return ppl_row_knows(row, precedents->dynamics->steps.sensors);
}

static void compare(struct ppl_precedents *precedents, const double *row, const double *latest)
{
    const struct ppl_steps *const steps = &precedents->dynamics->steps;
    for (uint32_t output = 0; output <= steps->sensors; output++) {
        uint16_t *const proof = precedents->proofs + pool_at(steps, row, output);
        const uint32_t change = ppl_field_of(output, PPL_CHANGE);
        *proof = *proof > 0 && row[change] == latest[change] ? *proof + 1 : 0;
    }
}

void ppl_precedents_gather(struct ppl_precedents *precedents, bool are_alone)
{
    const struct ppl_steps *const steps = &precedents->dynamics->steps;
    precedents->are_alone = are_alone;
    memset(precedents->buckets, 0, sizeof precedents->buckets);
    for (uint32_t i = 0; i < steps->actions * (steps->sensors + 1); i++)
        precedents->proofs[i] = LEAST_PROOF;

    for (uint32_t i = steps->count; i-- > 0;) {
        const double *const row = ppl_steps_row(steps, i);
        if (!is_whole(precedents, row))
            continue;
        uint32_t hash = 0;
        const uint32_t latest = find(precedents, row, &hash);
        if (latest == PPL_NONE) {
            ppl_index_add(&precedents->index, hash, i);
            precedents->alike[i] = 1;
            precedents->next[i] = (uint16_t)i;
            continue;
        }
        compare(precedents, row, ppl_steps_row(steps, latest));
        precedents->alike[latest]++;
        precedents->next[i] = precedents->next[latest];
        precedents->next[latest] = (uint16_t)i;
    }
}

/* Gives a row its action, and returns a step like it: any, or the latest; NULL if there is none. */
static const double *recall(const struct ppl_precedents *precedents, uint32_t action, double *row,
                            ppl_random *random)
{
    const struct ppl_steps *const steps = &precedents->dynamics->steps;
    ppl_row_act(steps, action, row);
    uint32_t at = find(precedents, row, &(uint32_t){0});
    if (at == PPL_NONE)
        return NULL;
    for (uint32_t on = random ? ppl_draw_below(random, precedents->alike[at]) : 0; on > 0; on--)
        at = precedents->next[at];
    return ppl_steps_row(steps, at);
}

static bool repeat(const struct ppl_precedents *precedents, uint32_t action, double *row,
                   ppl_random *random)
{
    const struct ppl_steps *const steps = &precedents->dynamics->steps;
    const double *const precedent = recall(precedents, action, row, random);
    for (uint32_t output = 0; precedent && output < steps->outputs; output++)
        ppl_row_arrive(steps, output, precedent[ppl_field_of(output, PPL_NEXT)], row);
    return precedent != NULL;
}

bool ppl_precedents_plan(const struct ppl_precedents *precedents, uint32_t action, double *row,
                         ppl_random *random)
{
    if (precedents->are_alone)
        return repeat(precedents, action, row, random);
    const struct ppl_dynamics *const dynamics = precedents->dynamics;
    const struct ppl_steps *const steps = &dynamics->steps;
    const double *const precedent = recall(precedents, action, row, NULL);
    ppl_dynamics_expect_real(dynamics, row, NULL);
    for (uint32_t output = 0; output <= steps->sensors; output++) {
        if (dynamics->outputs[output].tree)
            continue;
        const struct ppl_pool *const pool = dynamics->outputs[output].pools + action;
        const uint32_t proof = precedents->proofs[pool_at(steps, row, output)];
        const double change = precedent && proof > 0 && !ppl_is_noise(dynamics, output)
                                  ? precedent[ppl_field_of(output, PPL_CHANGE)]
                              : random ? ppl_pool_draw_proven(pool, row, proof, random)
                                       : ppl_pool_expect(pool, row, NULL);
        ppl_row_change(steps, output, change, row);
    }
    ppl_imagine_reward(dynamics, row);
    return true;
}

void ppl_precedents_draw(const struct ppl_precedents *precedents, uint32_t action, double *row,
                         ppl_random *random)
{
    if (!precedents->are_alone || !repeat(precedents, action, row, random))
        ppl_imagine_any(precedents->dynamics, action, row, random);
}
