/* What a file says beyond its steps: rewards, the ends of episodes, and names. */
#include "body/idle.h"
#include "io/provenance.h"
#include "io/replay/inside.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Takes the present row's name for an action, or for a state counted after those, if it is new. */
static ppl_status read_name(ppl_replay *replay, enum ppl_extra extra, uint32_t item,
                            uint32_t *unnamed, ppl_error *error)
{
    struct ppl_extras *const extras = &replay->extras;
    if (extras->at[extra] >= replay->csv->width || extras->name_of[item])
        return PPL_OK;
    const char *const name = ppl_csv_label(replay->csv, extras->at[extra]);
    uint32_t number = 0;
    if (!name || !*name || strlen(name) > PPL_MAX_LABEL)
        return PPL_OK;
    PPL_TRY(ppl_labels_add(extras->names, name, &number, error));
    extras->name_of[item] = number + 1;
    --*unnamed;
    return PPL_OK;
}

/* Reads on until all are named, which is soon in a world that was explored. */
static ppl_status read_names(ppl_replay *replay, uint32_t unnamed, ppl_error *error)
{
    const uint32_t actions = replay->info.actions;
    struct ppl_replay_event *const event = &replay->place.event;
    if (!(replay->extras.name_of = calloc((size_t)actions + replay->info.states, sizeof(uint32_t))))
        return PPL_OUT_OF_MEMORY(error);
    PPL_TRY(ppl_labels_new(&replay->extras.names, error));
    ppl_csv_narrow(replay->csv, 0);
    do {
        event->is_pending = false;
        PPL_TRY(ppl_replay_read_event(replay, error));
        if (!event->to)
            continue;
        PPL_TRY(read_name(replay, PPL_ACTION_NAME, event->from->action, &unnamed, error));
        PPL_TRY(read_name(replay, PPL_STATE_NAME, actions + event->from->state, &unnamed, error));
        PPL_TRY(read_name(replay, PPL_NEXT_NAME, actions + event->to->state, &unnamed, error));
    } while (event->is_pending && unnamed > 0);
    return ppl_replay_rewind(replay, error);
}

ppl_status ppl_replay_find_extras(ppl_replay *replay, uint32_t width, ppl_error *error)
{
    static const char *const HEADINGS[PPL_EXTRAS] = {"reward", "ended", "state_name", "next_name",
                                                     "action_name"};
    uint32_t *const at = replay->extras.at;
    /* Another program's file may start with the same columns, and mean other things by these. */
    const bool is_explorers =
        replay->is_own_log && ppl_replay_column_called(replay, "predicted_bits") != PPL_NONE;
    for (size_t i = 0; i < PPL_EXTRAS; i++)
        at[i] = is_explorers ? ppl_replay_column_called(replay, HEADINGS[i]) : PPL_NONE;
    if (!replay->info.states)
        at[PPL_STATE_NAME] = at[PPL_NEXT_NAME] = PPL_NONE;
    if (!replay->action || *replay->action->at != ppl_replay_column_called(replay, "action"))
        at[PPL_ACTION_NAME] = PPL_NONE;
    if (replay->reward != PPL_NONE)
        at[PPL_REWARD] = replay->reward;
    const bool has_ends =
        at[PPL_ENDED] != PPL_NONE ||
        (replay->reward != PPL_NONE && !replay->is_own_log && replay->marker_count > 0);
    replay->info.traits |=
        (at[PPL_REWARD] != PPL_NONE ? PPL_BODY_REWARD : 0U) | (has_ends ? PPL_BODY_EPISODES : 0U);

    const uint32_t unnamed = (at[PPL_STATE_NAME] != PPL_NONE ? replay->info.states : 0) +
                             (at[PPL_ACTION_NAME] != PPL_NONE ? replay->info.actions : 0);
    if (unnamed > 0)
        PPL_TRY(read_names(replay, unnamed, error));
    /* PPL_NONE plus 1 is 0. */
    ppl_csv_narrow(replay->csv, MAX(width, MAX(at[PPL_REWARD] + 1, at[PPL_ENDED] + 1)));
    return PPL_OK;
}

ppl_status ppl_replay_read_extras(const ppl_replay *replay, ppl_observation *after,
                                  ppl_error *error)
{
    double ended = 0;
    PPL_TRY(ppl_replay_read_number(replay, replay->extras.at[PPL_ENDED], &ended, error));
    after->episode_end = ended != 0 || replay->place.event.ends;
    after->is_truncated =
        ended == PPL_LOG_TRUNCATED || (replay->place.event.ends && replay->place.is_truncated);
    if (replay->reward == PPL_NONE)
        return ppl_replay_read_number(replay, replay->extras.at[PPL_REWARD], &after->reward, error);
    /* A row's reward is for its action, or where it has none for arriving. */
    after->reward = (replay->action ? replay->place.event.from : replay->place.event.to)->reward;
    return PPL_OK;
}

static const char *logged_name(const ppl_replay *replay, uint32_t item)
{
    const struct ppl_extras *const extras = &replay->extras;
    return extras->name_of ? ppl_labels_text(extras->names, extras->name_of[item] - 1) : NULL;
}

static const char *state_name(void *self, uint32_t state)
{
    ppl_replay *const replay = self;
    if (!replay->columns->first)
        return logged_name(replay, replay->info.actions + state);
    if (replay->ends.has_state && state + 1 == replay->info.states)
        return PPL_END_LABEL;
    snprintf(replay->state_name, sizeof replay->state_name, "%" PRIu32, state + 1);
    return replay->state_name;
}

static const char *action_name(void *self, uint32_t action)
{
    const ppl_replay *const replay = self;
    const char *const name = ppl_labels_text(replay->action_names, action);
    return name ? name : logged_name(replay, action);
}

ppl_status ppl_replay_list_actions(ppl_replay *replay, ppl_labels *names, ppl_error *error)
{
    for (uint32_t action = 0, place = 0; action < replay->info.actions; action++) {
        char number[16];
        snprintf(number, sizeof number, "%" PRIu32, action);
        const char *const name = action_name(replay, action);
        PPL_TRY(ppl_labels_add(names, name ? name : number, &place, error));
        if (place != action)
            break; /* From a name that is taken on, they go by number. */
    }
    return PPL_OK;
}

ppl_status ppl_replay_open_names(ppl_replay *replay, ppl_body **body, ppl_error *error)
{
    const ppl_body_type type = {.state_name = state_name, .action_name = action_name};
    return ppl_body_new_idle(type, replay->info, replay, body, error);
}
