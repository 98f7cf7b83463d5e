/* Reading the name or number of a state or an action. */
#include "base/check.h"

#include <ppl/body.h>
#include <stdio.h>
#include <string.h>

static bool is_number(const char *name)
{
    return name && ppl_parse_whole("", name, 0, UINT32_MAX, &(uint64_t){0}, NULL) == PPL_OK;
}

static bool find(ppl_body *body, const char *name_of(ppl_body *, uint32_t), uint32_t count,
                 const char *text, uint32_t *found)
{
    for (*found = 0; *found < count; ++*found) {
        const char *const name = name_of(body, *found);
        if (name && strcmp(name, text) == 0)
            return true;
    }
    uint64_t number = 0;
    if (ppl_parse_whole("", text, 0, count - 1, &number, NULL) != PPL_OK)
        return false;
    *found = (uint32_t)number;
    /* Where the names are numbers too, only those can be meant. */
    const char *const name = name_of(body, *found);
    return !name || ppl_parse_whole("", name, 0, UINT32_MAX, &number, NULL) != PPL_OK ||
           number == *found;
}

/* Whether text is X,Y. */
static bool is_cell(const char *text)
{
    int end = 0;
    return text && sscanf(text, "%*[0-9],%*[0-9]%n", &end) == 0 && end > 0 && !text[end];
}

static bool is_wall(ppl_body *body, const char *text)
{
    ppl_scene scene;
    return is_cell(text) && is_cell(ppl_body_state_name(body, 0)) &&
           !(ppl_body_describe(body)->traits & PPL_BODY_HIDDEN_STATE) &&
           ppl_body_scene(body, &scene, NULL) == PPL_OK && scene.is_map;
}

ppl_status ppl_body_find_state(ppl_body *body, const char *text, uint32_t *state, ppl_error *error)
{
    const uint32_t states = ppl_body_describe(body)->states;
    if (states == 0)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "this body's states have no numbers");
    if (find(body, ppl_body_state_name, states, text, state))
        return PPL_OK;
    if (is_wall(body, text))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%.64s is a wall, or lies outside the open part of the map", text);
    const char *example = NULL;
    for (uint32_t i = 0; i < states && !example; i++)
        example = ppl_body_state_name(body, i);
    if (is_number(example))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "no state \"%.64s\" is known: give a name such as %s", text, example);
    return PPL_FAIL(error, PPL_E_ARGUMENT,
                    "no state \"%.64s\" is known: give a number below %u%s%.64s", text, states,
                    example ? ", or a name such as " : "", example ? example : "");
}

ppl_status ppl_body_find_action(ppl_body *body, const char *text, uint32_t *action,
                                ppl_error *error)
{
    const uint32_t actions = ppl_body_describe(body)->actions;
    if (find(body, ppl_body_action_name, actions, text, action))
        return PPL_OK;
    const char *const example = ppl_body_action_name(body, 0);
    if (is_number(example))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no action \"%.64s\": give a name such as %s", text,
                        example);
    return PPL_FAIL(error, PPL_E_ARGUMENT, "no action \"%.64s\": give a number below %u%s%.64s",
                    text, actions, example ? ", or a name such as " : "", example ? example : "");
}
