/* Making a memory, and adding situations and observations to it. */
#include "situations/store.h"

#include "base/check.h"
#include "base/sized.h"

#include <inttypes.h>
#include <stdlib.h>

static ppl_status complete(ppl_situations_options *options, ppl_error *error)
{
    options->cues = options->cues ? options->cues : 1;
    options->capacity = options->capacity ? options->capacity : 16;
    options->window = options->window ? options->window : 64;
    options->change = options->change != 0 ? options->change : 0.01;

    if (options->categories == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a memory of situations needs a category or more");
    if (options->window < 8 || options->window > 4096)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the window must be from 8 to 4096 observations");
    if (!(options->change > 0 && options->change <= 0.1))
        return PPL_FAIL(error, PPL_E_DOMAIN, "the chance of a change must be from 0 to 0.1");
    if (options->capacity > PPL_MAX_SITUATIONS)
        return PPL_FAIL(error, PPL_E_LIMIT, "the capacity must be at most %d situations",
                        PPL_MAX_SITUATIONS);
    if ((uint64_t)options->cues * options->categories >
        PPL_MAX_SITUATION_COUNTS / options->capacity)
        return PPL_FAIL(error, PPL_E_LIMIT, "cues x categories x capacity must be at most %d",
                        PPL_MAX_SITUATION_COUNTS);
    return PPL_OK;
}

ppl_status ppl_situations_new(const ppl_situations_options *options, ppl_situations **memory,
                              ppl_error *error)
{
    ppl_situations_options shape;
    ppl_copy_sized(&shape, sizeof shape, options);
    PPL_TRY(complete(&shape, error));

    ppl_situations *made = malloc(sizeof *made);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    *made = (ppl_situations){.options = shape, .current = PPL_NONE, .novelty = 1, .rhythm = 0.5};
    made->false_probability = PPL_SITUATION_FALSE_SHARE / shape.categories;
    made->situations = calloc(shape.capacity, sizeof *made->situations);
    made->counts = calloc(shape.capacity * ppl_situation_width(made), sizeof *made->counts);
    made->followed = calloc((size_t)shape.capacity * shape.capacity, sizeof *made->followed);
    made->recent = calloc(shape.window, sizeof *made->recent);
    if (!made->situations || !made->counts || !made->followed || !made->recent) {
        ppl_situations_free(made);
        return PPL_OUT_OF_MEMORY(error);
    }
    *memory = made;
    return PPL_OK;
}

void ppl_situations_free(ppl_situations *memory)
{
    if (!memory)
        return;
    free(memory->situations);
    free(memory->counts);
    free(memory->followed);
    free(memory->recent);
    free(memory);
}

uint32_t ppl_situations_count(const ppl_situations *memory)
{
    return memory->count;
}

ppl_status ppl_situations_check(const ppl_situations *memory, uint32_t cue, uint32_t category,
                                ppl_error *error)
{
    if (cue >= memory->options.cues)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "cue %" PRIu32 " is not from 0 to %" PRIu32, cue,
                        memory->options.cues - 1);
    if (category >= memory->options.categories)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "category %" PRIu32 " is not from 0 to %" PRIu32,
                        category, memory->options.categories - 1);
    return PPL_OK;
}

void ppl_situations_add(ppl_situations *memory, uint32_t situation, uint32_t cue, uint32_t category,
                        double times)
{
    double *row = ppl_situation_row(memory, situation, cue);
    row[category] += times;
    row[memory->options.categories] += times;
    memory->situations[situation].total += times;
}

ppl_status ppl_situations_learn(ppl_situations *memory, uint32_t situation, uint32_t cue,
                                uint32_t category, ppl_error *error)
{
    if (!ppl_situation_in_use(memory, situation))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no situation %" PRIu32, situation);
    PPL_TRY(ppl_situations_check(memory, cue, category, error));
    ppl_situations_add(memory, situation, cue, category, 1);
    return PPL_OK;
}

double ppl_situations_seen(const ppl_situations *memory, uint32_t situation, uint32_t cue,
                           uint32_t category)
{
    const bool all = category == PPL_NONE;
    if (situation >= memory->slots || cue >= memory->options.cues ||
        (!all && category >= memory->options.categories))
        return 0;
    double seen =
        ppl_situation_row(memory, situation, cue)[all ? memory->options.categories : category];
    for (uint32_t i = 0; i < memory->recent_count && situation == memory->current; i++)
        seen += memory->recent[i].cue == cue && (all || memory->recent[i].category == category);
    return seen;
}

void ppl_situations_forget(ppl_situations *memory, uint32_t situation)
{
    memset(ppl_situation_row(memory, situation, 0), 0,
           ppl_situation_width(memory) * sizeof *memory->counts);
    for (uint32_t other = 0; other < memory->slots; other++) {
        ppl_situation_followers(memory, situation)[other] = 0;
        ppl_situation_followers(memory, other)[situation] = 0;
    }
    memory->situations[situation] = (ppl_situation){0};
    memory->count--;
    if (memory->current == situation)
        memory->current = PPL_NONE;
}

/* Takes a free number, or else that of the situation that held longest ago. */
static uint32_t make_situation(ppl_situations *memory)
{
    uint32_t chosen = 0;
    if (memory->count < memory->options.capacity) {
        while (memory->situations[chosen].in_use)
            chosen++;
    } else {
        for (uint32_t other = 1; other < memory->slots; other++)
            if (memory->situations[other].held_at < memory->situations[chosen].held_at)
                chosen = other;
        ppl_situations_forget(memory, chosen);
    }
    memory->situations[chosen].in_use = true;
    memory->count++;
    memory->slots += chosen == memory->slots;
    return chosen;
}

void ppl_situations_enter(ppl_situations *memory, uint32_t situation)
{
    if (situation == PPL_NONE)
        situation = make_situation(memory);
    if (situation != memory->current) {
        if (memory->current != PPL_NONE)
            ppl_situation_followers(memory, memory->current)[situation]++;
        memory->current = situation;
        memory->situations[situation].held_at = ++memory->clock;
        memory->age = 0;
    }
    for (uint32_t other = 0; other < memory->slots; other++)
        memory->situations[other].belief = other == situation;
    memory->novelty = 0;
}

void ppl_situations_remember(ppl_situations *memory, uint32_t cue, uint32_t category)
{
    ppl_recent newest = {.cue = cue, .category = category};
    for (uint32_t i = 0; i < memory->recent_count; i++) {
        ppl_recent *older = &memory->recent[i];
        const bool same_cue = older->cue == cue;
        const bool same = same_cue & (older->category == category);
        older->cue_after += same_cue;
        older->same_after += same;
        newest.cue_before += same_cue;
        newest.same_before += same;
    }
    memory->recent[memory->recent_count++] = newest;
}

void ppl_situations_consolidate(ppl_situations *memory, uint32_t n)
{
    const uint32_t count = memory->recent_count;
    memory->recent_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ppl_recent seen = memory->recent[i];
        if (i < n)
            ppl_situations_add(memory, memory->current, seen.cue, seen.category, 1);
        else
            ppl_situations_remember(memory, seen.cue, seen.category);
    }
}
