/*
 * The belief over situations, and how it is carried from one episode to the next. The current one
 * ends with a hazard rate that is learned from past episodes. Known situation j then follows in
 * proportion to 1 + SEEN_WEIGHT x the times that it has, and a new one to NEW_WEIGHT.
 */
#include "situations/store.h"

#include "base/check.h"

#include <inttypes.h>
#include <math.h>

/* Before any change is seen, a new situation counts as half of a known one. */
#define NEW_WEIGHT 0.5
/* A change that has been seen counts as this many known situations. */
#define SEEN_WEIGHT 4.0
/* However regular the past, this share of episodes is expected to be a toss-up. */
#define UNIFORM_SHARE 0.2
/* Keeps beliefs out of the slow subnormal numbers, and lets evidence bring them back. */
#define LEAST_BELIEF 1e-100

double ppl_situations_belief(const ppl_situations *memory, uint32_t situation)
{
    if (situation == PPL_NONE)
        return memory->novelty;
    return situation < memory->slots ? memory->situations[situation].belief : 0;
}

uint32_t ppl_situations_believed(const ppl_situations *memory)
{
    uint32_t believed = PPL_NONE;
    for (uint32_t situation = 0; situation < memory->slots; situation++)
        if (memory->situations[situation].belief > ppl_situations_belief(memory, believed))
            believed = situation;
    return believed;
}

static double share_of(double weight, double sum)
{
    const double share = weight / sum;
    return weight > 0 && share < LEAST_BELIEF ? LEAST_BELIEF : share;
}

void ppl_situations_normalise(ppl_situations *memory)
{
    double sum = memory->novelty;
    for (uint32_t situation = 0; situation < memory->slots; situation++)
        sum += memory->situations[situation].belief;
    if (sum == 0) {
        memory->novelty = 1;
        return;
    }
    for (uint32_t situation = 0; situation < memory->slots; situation++)
        memory->situations[situation].belief = share_of(memory->situations[situation].belief, sum);
    memory->novelty = share_of(memory->novelty, sum);
}

void ppl_situations_expect_change(ppl_situations *memory, double probability)
{
    const double *followed = ppl_situation_followers(memory, memory->current);
    double sum = NEW_WEIGHT;
    for (uint32_t next = 0; next < memory->slots; next++) {
        ppl_situation *situation = &memory->situations[next];
        const bool possible = situation->in_use && next != memory->current;
        situation->belief = possible ? 1 + SEEN_WEIGHT * followed[next] : 0;
        sum += situation->belief;
    }
    for (uint32_t next = 0; next < memory->slots; next++)
        memory->situations[next].belief *= probability / sum;
    memory->novelty = NEW_WEIGHT * (probability / sum);
    memory->situations[memory->current].belief = 1 - probability;
}

static double rate_at_any_age(const ppl_situations *memory)
{
    double episodes = 2;
    double changes = 0.25;
    for (int age = 0; age < PPL_SITUATION_AGES; age++) {
        episodes += memory->episodes[age];
        changes += memory->changes[age];
    }
    return changes / episodes;
}

static double rate_at_this_age(const ppl_situations *memory)
{
    return (memory->changes[memory->age] + 2 * rate_at_any_age(memory)) /
           (memory->episodes[memory->age] + 2);
}

/* Changes may come in a rhythm or at random. Each account counts by how well it has predicted. */
static double hazard(const ppl_situations *memory)
{
    return memory->rhythm * rate_at_this_age(memory) +
           (1 - memory->rhythm) * rate_at_any_age(memory);
}

static void count_episode(ppl_situations *memory, bool changed)
{
    const double by_age = changed ? rate_at_this_age(memory) : 1 - rate_at_this_age(memory);
    const double by_both = changed ? hazard(memory) : 1 - hazard(memory);
    /* Neither account is ever given up. */
    memory->rhythm = fmin(fmax(memory->rhythm * by_age / by_both, 0.05), 0.99);
    memory->episodes[memory->age]++;
    memory->changes[memory->age] += changed;
    memory->age += memory->age < PPL_SITUATION_AGES - 1;
}

void ppl_situations_begin(ppl_situations *memory)
{
    if (memory->current != PPL_NONE)
        ppl_situations_expect_change(memory,
                                     UNIFORM_SHARE / 2 + (1 - UNIFORM_SHARE) * hazard(memory));
}

static bool is_likelihood(double value)
{
    return value >= 0 && value <= 1e100;
}

ppl_status ppl_situations_weigh(ppl_situations *memory, size_t n, const double *likelihoods,
                                double otherwise, ppl_error *error)
{
    bool valid = is_likelihood(otherwise);
    for (size_t i = 0; i < n; i++)
        valid &= is_likelihood(likelihoods[i]);
    if (!valid)
        return PPL_FAIL(error, PPL_E_DOMAIN, "a likelihood must be from 0 to 1e100");

    for (uint32_t situation = 0; situation < memory->slots; situation++)
        memory->situations[situation].belief *= situation < n ? likelihoods[situation] : otherwise;
    memory->novelty *= otherwise;
    ppl_situations_normalise(memory);
    return PPL_OK;
}

ppl_status ppl_situations_settle(ppl_situations *memory, uint32_t *situation, ppl_error *error)
{
    if (*situation != PPL_NONE && !ppl_situation_in_use(memory, *situation))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no situation %" PRIu32, *situation);
    if (memory->current != PPL_NONE) {
        ppl_situations_consolidate(memory, memory->recent_count);
        count_episode(memory, *situation != memory->current);
    }
    ppl_situations_enter(memory, *situation);
    *situation = memory->current;
    return PPL_OK;
}
