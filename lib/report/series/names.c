/* An explorer's model and names: from its checkpoint where there is one, else from its log. */
#include "report/series/series.h"

#include <inttypes.h>
#include <string.h>

const ppl_model *ppl_series_model(const struct series *series)
{
    return series->lent_model ? series->lent_model : series->exploration->model;
}

const ppl_model *ppl_telling_part(const ppl_model *whole)
{
    const ppl_model *const part = whole ? ppl_model_hidden_part(whole) : NULL;
    return part && (ppl_model_is_hidden(whole) ||
                    ppl_model_states_seen(part) >
                        ppl_model_states_seen(ppl_model_observed_part(whole)))
               ? part
               : NULL;
}

const ppl_model *ppl_series_hidden_part(const struct series *series)
{
    return ppl_telling_part(series->lent_model ? ppl_agent_model(series->agent)
                                               : series->exploration->mixture);
}

/* A robot is never opened, so its checkpoint alone gives no names; but this one's are known. */
static bool is_romads(const struct series *series)
{
    return series->saved && strncmp(series->saved->origin, "romads:", strlen("romads:")) == 0;
}

const char *ppl_series_observation(const struct series *series, uint32_t state,
                                   char room[NAME_SIZE])
{
    const struct exploration *const found = series->exploration;
    const ppl_labels *const words = ppl_model_labels(ppl_series_model(series));
    if (words)
        snprintf(room, NAME_SIZE, "%s", ppl_labels_text(words, state));
    const char *name = series->body && !words ? ppl_body_state_name(series->body, state) : NULL;
    if (name)
        return name;
    if (!words)
        snprintf(room, NAME_SIZE, "%" PRIu32, state);
    const uint32_t logged = ppl_labels_find(found->labels, room);
    if (logged != PPL_NONE && (name = ppl_labels_text(found->names, found->name_of[logged])))
        return name;
    if (is_romads(series))
        snprintf(room, NAME_SIZE, "%u%u%u%u", state >> 3 & 1, state >> 2 & 1, state >> 1 & 1,
                 state & 1);
    return room;
}

/* A hidden state goes by its likeliest observation and its own number, as in 0110#3. */
const char *ppl_series_state(const struct series *series, uint32_t state, char room[NAME_SIZE])
{
    const ppl_model *const model = ppl_series_model(series);
    if (!ppl_model_is_hidden(model))
        return ppl_series_observation(series, state, room);
    const uint32_t likeliest = ppl_model_shows(model, state);
    char seen[NAME_SIZE];
    snprintf(room, NAME_SIZE, "%.200s#%" PRIu32, ppl_series_observation(series, likeliest, seen),
             state);
    return room;
}

const char *ppl_series_action(const struct series *series, uint32_t action, char room[NAME_SIZE])
{
    static const char *const romads[] = {"forward", "right", "left", "about-face"};
    const struct exploration *const found = series->exploration;
    const char *name = series->body ? ppl_body_action_name(series->body, action) : NULL;
    if (name || (name = ppl_labels_text(found->names, found->action_name[action] - 1)))
        return name;
    snprintf(room, NAME_SIZE, "action %" PRIu32, action);
    return is_romads(series) && action < 4 ? romads[action] : room;
}
