/*
 * Options for a log without actions. The moves that the group makes from a state stand for that
 * state's actions, and each subject's steps teach them to a fresh explorer.
 */
#include "choices/inside.h"

#include <ppl/explorer.h>

/* The distinct moves from a state. */
struct exits {
    uint32_t count; /* one over PPL_MOST_MOVES if there are more */
    uint32_t *to;
    size_t capacity;
};

static uint32_t position_of(const struct exits *exits, uint32_t to)
{
    uint32_t position = 0;
    while (position < exits->count && exits->to[position] != to)
        position++;
    return position;
}

/* Gives the most options that any state has. */
static ppl_status find_exits(const ppl_choices *choices, struct exits *all, uint32_t *most,
                             ppl_error *error)
{
    for (size_t i = 0; i < choices->step_count; i++) {
        const struct ppl_kept_step *const move = choices->steps + i;
        struct exits *const exits = all + move->from;
        if (exits->count > PPL_MOST_MOVES || position_of(exits, move->to) < exits->count)
            continue;
        PPL_TRY(PPL_GROW(exits->to, exits->capacity, (size_t)exits->count + 1, error));
        exits->to[exits->count++] = move->to;
    }
    for (uint32_t state = 0; state < ppl_labels_count(choices->states); state++)
        if (all[state].count > *most && all[state].count <= PPL_MOST_MOVES)
            *most = all[state].count;
    return PPL_OK;
}

static ppl_status offer_subject(ppl_choices *choices, const struct exits *all, size_t first,
                                size_t end, ppl_agent *agent, ppl_error *error)
{
    PPL_TRY(ppl_subject_start(choices, choices->steps[first].subject,
                              ppl_agent_body_info(agent)->actions, end - first, error));
    bool has_gap = true;
    for (size_t i = first; i < end; i++) {
        struct ppl_kept_step *const move = choices->steps + i;
        const struct exits *const exits = all + move->from;
        const bool begins = has_gap || move->begins;
        has_gap = exits->count > PPL_MOST_MOVES;
        choices->fit.steps_left_out += has_gap;
        if (has_gap)
            continue;
        if (begins)
            PPL_TRY(ppl_agent_begin(agent, &(ppl_observation){.state = move->from}, error));
        const ppl_observation after = {.state = move->to, .reward = move->reward};
        const struct ppl_offer offer = {move, exits->count, position_of(exits, move->to), exits->to,
                                        &after};
        PPL_TRY(ppl_subject_step(choices, agent, &offer, error));
    }
    return PPL_OK;
}

static ppl_status offer_all(ppl_choices *choices, struct exits *all, ppl_error *error)
{
    ppl_body_info info = {.size = sizeof info, .states = ppl_labels_count(choices->states)};
    PPL_TRY(find_exits(choices, all, &info.actions, error));
    for (size_t first = 0, end = 0; info.actions > 1 && first < choices->step_count; first = end) {
        while (end < choices->step_count &&
               choices->steps[end].subject == choices->steps[first].subject)
            end++;
        ppl_agent *agent = NULL;
        PPL_TRY(ppl_agent_new_with(choices->registry, ppl_explorer_type(), &info, choices->settings,
                                   (ppl_seed){1, 0}, &agent, error));
        const ppl_status status = offer_subject(choices, all, first, end, agent, error);
        ppl_agent_free(agent);
        PPL_TRY(status);
    }
    return PPL_OK;
}

ppl_status ppl_moves_offer(ppl_choices *choices, ppl_error *error)
{
    const uint32_t states = ppl_labels_count(choices->states);
    struct exits *const all = calloc((size_t)states + 1, sizeof *all);
    if (!all)
        return PPL_OUT_OF_MEMORY(error);
    const ppl_status status = offer_all(choices, all, error);
    for (uint32_t state = 0; state < states; state++)
        free(all[state].to);
    free(all);
    return status;
}
