/* Teaching an explorer the events of a file. */
#include "base/check.h"
#include "base/sized.h"
#include "io/cells.h"
#include "io/replay/inside.h"

#include <ppl/explorer.h>

static ppl_observation observation_of(const ppl_replay *replay, const struct ppl_spot *spot)
{
    const bool has_values = replay->has_sensors || replay->sensors.count > 0;
    return (ppl_observation){.state = spot->state,
                             .label =
                                 replay->info.states || replay->has_sensors ? NULL : spot->label,
                             .values = spot->values,
                             .value_count = has_values ? replay->info.sensor_count : 0};
}

/* Reads on, and tells whether there is an event of the present run. */
static ppl_status find_event(ppl_replay *replay, bool *found, ppl_error *error)
{
    struct ppl_replay_event *const event = &replay->place.event;
    PPL_TRY(ppl_replay_read_event(replay, error));
    *found = event->is_pending && !(event->starts_run && replay->has_started);
    if (*found) {
        event->starts_run = false;
        replay->has_started = true;
    }
    return PPL_OK;
}

/* A state as the file spells it, which is the same in any file. Measurements have no name. */
static const char *name_of(const ppl_replay *replay, const struct ppl_spot *spot,
                           char digits[PPL_NUMBER_CELL])
{
    if (!replay->info.states)
        return spot->label;
    ppl_put_whole(digits, (uint64_t)spot->state + replay->columns->first)[-1] = '\0';
    return digits;
}

static ppl_status observe(const ppl_replay *replay, ppl_agent *agent, const ppl_observation *after,
                          ppl_error *error)
{
    const struct ppl_replay_event *const event = &replay->place.event;
    if (!replay->choices)
        return ppl_agent_observe(agent, event->from->action, after, error);
    char digits[2][PPL_NUMBER_CELL];
    const ppl_recorded_step step = {name_of(replay, event->from, digits[0]),
                                    name_of(replay, event->to, digits[1]), event->from->action,
                                    after};
    return ppl_choices_observe(replay->choices, agent, &step, error);
}

ppl_status ppl_replay_note_choices(ppl_replay *replay, ppl_choices *choices, const char *subject,
                                   const ppl_agent *agent, uint64_t most_steps, ppl_error *error)
{
    ppl_labels *names = NULL;
    if (replay->action)
        PPL_TRY(ppl_labels_new(&names, error));
    ppl_status status = names ? ppl_replay_list_actions(replay, names, error) : PPL_OK;
    if (status == PPL_OK)
        status = ppl_choices_begin(choices, subject, agent, names, most_steps, error);
    ppl_labels_free(names);
    replay->choices = status == PPL_OK ? choices : replay->choices;
    return status;
}

/* The event stays pending until the agent has learned it. */
static ppl_status teach(ppl_replay *replay, ppl_agent *agent, const ppl_run_options *options,
                        ppl_error *error)
{
    struct ppl_replay_event *const event = &replay->place.event;
    if (event->begins || (event->to && !ppl_agent_progress(agent)->in_episode)) {
        const ppl_observation start = observation_of(replay, event->from);
        PPL_TRY(ppl_agent_begin(agent, &start, error));
        event->begins = false;
    }
    if (!event->to) {
        replay->skipped += event->is_skipped;
        event->is_pending = false;
        return PPL_OK;
    }

    const ppl_observation before = observation_of(replay, event->from);
    ppl_observation after = observation_of(replay, event->to);
    PPL_TRY(ppl_replay_read_extras(replay, &after, error));
    PPL_TRY(observe(replay, agent, &after, error));
    replay->skipped += event->is_skipped;
    event->is_pending = false;

    const ppl_step step = {.progress = ppl_agent_progress(agent),
                           .before = &before,
                           .after = &after,
                           .action = event->from->action};
    return options->on_step ? options->on_step(options->user, &step, error) : PPL_OK;
}

ppl_status ppl_replay_run(ppl_replay *replay, ppl_agent *agent, const ppl_run_options *options,
                          ppl_error *error)
{
    ppl_run_options known;
    ppl_copy_sized(&known, sizeof known, options);
    const ppl_body_info *const info = ppl_agent_body_info(agent);
    if (!ppl_explorer_model(agent) || info->states != replay->info.states ||
        info->actions != replay->info.actions || (replay->has_sensors && !info->sensor_count))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a replay needs an explorer of its own sizes");

    const ppl_progress *const progress = ppl_agent_progress(agent);
    const uint64_t first_step = progress->steps;
    while (!known.steps || progress->steps - first_step < known.steps) {
        bool found = false;
        PPL_TRY(find_event(replay, &found, error));
        if (!found)
            break;
        PPL_TRY(teach(replay, agent, &known, error));
    }
    return PPL_OK;
}

ppl_status ppl_replay_next_run(ppl_replay *replay, ppl_error *error)
{
    struct ppl_replay_event *const event = &replay->place.event;
    for (;; event->is_pending = false) {
        bool found = false;
        PPL_TRY(find_event(replay, &found, error));
        if (!found)
            break;
    }
    if (!event->is_pending)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: no run is left", ppl_csv_path(replay->csv));
    replay->has_started = false;
    replay->run_number = replay->place.run;
    replay->skipped = 0;
    replay->choices = NULL;
    return PPL_OK;
}
