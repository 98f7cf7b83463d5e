/* From rows to events: which state follows which, in what episode and run. */
#include "base/check.h"
#include "io/csv_reader.h"
#include "io/replay_inside.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

ppl_status ppl_replay_fail(const ppl_replay *replay, ppl_status status, const char *cause,
                           ppl_error *error)
{
    return PPL_FAIL(error, status, "%s: line %" PRIu64 ": %s", ppl_csv_path(replay->csv),
                    ppl_csv_line(replay->csv), cause);
}

ppl_status ppl_replay_rewind(ppl_replay *replay, ppl_error *error)
{
    memset(&replay->place, 0, sizeof replay->place);
    return ppl_csv_rewind(replay->csv, error);
}

static ppl_status read_run(ppl_replay *replay, bool *starts_run, ppl_error *error)
{
    const uint64_t before = replay->place.run;
    PPL_TRY(ppl_csv_whole(replay->csv, replay->run, UINT64_MAX, &replay->place.run, error));
    *starts_run |= replay->place.run != before;
    if (replay->step == PPL_NONE)
        return PPL_OK;

    /* A robot resumed after a crash repeats some step numbers, so only the first starts a run. */
    uint64_t step = 0;
    PPL_TRY(ppl_csv_whole(replay->csv, replay->step, UINT64_MAX, &step, error));
    *starts_run |= step == 1;
    if (step > 1 && replay->place.run < before && replay->place.run >= replay->run_number)
        return ppl_replay_fail(replay, PPL_E_FORMAT,
                               "a resumed run goes on after others; put each run's rows together "
                               "with ppl-report --merge",
                               error);
    return PPL_OK;
}

ppl_status ppl_replay_read_row(ppl_replay *replay, bool *found, bool *starts_run, ppl_error *error)
{
    struct ppl_replay_place *const place = &replay->place;
    const char *const *fields = NULL;
    PPL_TRY(ppl_csv_next(replay->csv, &fields, error));
    *found = fields != NULL;
    *starts_run = place->rows == 0;
    if (fields && replay->run != PPL_NONE)
        PPL_TRY(read_run(replay, starts_run, error));
    place->rows += *found;
    return PPL_OK;
}

const char *ppl_replay_label(const ppl_replay *replay, uint32_t column)
{
    const char *const label = ppl_csv_label(replay->csv, column);
    if (!label || replay->is_own_log)
        return label;
    /* With its apostrophe, the field is a label whatever it spells. */
    const char *const field = replay->csv->fields[column];
    if (field[0] != 'N' && field[0] != 'n' && field[0] != '#')
        return label;
    static const char *const marks[] = {"NA", "NaN", "nan", "N/A", "n/a", "#N/A"};
    for (size_t i = 0; i < PPL_COUNT_OF(marks); i++)
        if (strcmp(field, marks[i]) == 0)
            return "";
    return label;
}

static ppl_status read_number(const ppl_replay *replay, uint32_t column, uint32_t bound,
                              uint32_t *number, ppl_error *error)
{
    uint64_t value = PPL_NONE;
    if (*ppl_replay_label(replay, column))
        PPL_TRY(ppl_csv_whole(replay->csv, column, bound - 1, &value, error));
    *number = (uint32_t)value;
    return PPL_OK;
}

/* Gives a column's part of the label, which is empty if it is missing. */
static ppl_status read_part(const ppl_replay *replay, const struct ppl_state_column *part,
                            uint32_t column, char digits[4], const char **text, ppl_error *error)
{
    if (!part->is_cut) {
        *text = ppl_replay_label(replay, column);
        return PPL_OK;
    }
    double value = 0;
    PPL_TRY(ppl_csv_real(replay->csv, column, &value, error));
    char *first = digits + 3;
    *first = '\0';
    if (!isnan(value)) {
        uint32_t level = ppl_replay_level(part, value);
        do
            *--first = (char)('0' + level % 10);
        while (level /= 10);
    }
    *text = first;
    return PPL_OK;
}

/* Reads the state from its own columns, or else from the single one given. */
static ppl_status read_state(const ppl_replay *replay, uint32_t other_column, struct ppl_spot *spot,
                             ppl_error *error)
{
    const uint32_t first_column = other_column == PPL_NONE ? replay->state->column : other_column;
    spot->label[0] = '\0';
    if (replay->info.states)
        return read_number(replay, first_column, replay->info.states, &spot->state, error);

    spot->state = 0;
    size_t length = 0;
    for (uint32_t i = 0; i < replay->state_count; i++) {
        char digits[4];
        const char *text = NULL;
        const struct ppl_state_column *const part = replay->state + i;
        PPL_TRY(read_part(replay, part, i ? part->column : first_column, digits, &text, error));
        if (!*text)
            spot->state = PPL_NONE;
        /* Bars part the columns, so a backslash marks one that belongs to the text. */
        for (; *text; text++) {
            const bool is_marked = replay->state_count > 1 && (*text == '|' || *text == '\\');
            if (length + is_marked >= PPL_MAX_LABEL)
                return ppl_replay_fail(replay, PPL_E_LIMIT, "the state is over 255 bytes long",
                                       error);
            if (is_marked)
                spot->label[length++] = '\\';
            spot->label[length++] = *text;
        }
        if (length <= PPL_MAX_LABEL)
            spot->label[length++] = '|';
    }
    spot->label[length - 1] = '\0';
    return PPL_OK;
}

static ppl_status read_action(const ppl_replay *replay, uint32_t *action, ppl_error *error)
{
    *action = 0;
    if (replay->action == PPL_NONE)
        return PPL_OK;
    if (!replay->action_names)
        return read_number(replay, replay->action, replay->info.actions, action, error);
    *action = ppl_labels_find(replay->action_names, ppl_replay_label(replay, replay->action));
    return PPL_OK;
}

/* The hash of the row's episode, never 0. An empty field goes on with the episode above it. */
static uint64_t read_episode(const ppl_replay *replay)
{
    const char *name = ppl_replay_label(replay, replay->episode);
    if (!name || !*name)
        return replay->place.episode;
    uint64_t hash = 0xCBF29CE484222325U;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 0x100000001B3U;
    return hash ? hash : 1;
}

static struct ppl_spot *fresh_spot(struct ppl_replay_place *place)
{
    place->turn = (place->turn + 1) % PPL_COUNT_OF(place->spots);
    return place->spots + place->turn;
}

/* Sets the episode just left aside, and takes up the one named if it was set aside before. */
static void switch_episode(struct ppl_replay_place *place, uint64_t episode)
{
    const struct ppl_spot *const left = place->last;
    place->last = NULL;
    for (size_t i = 0; i < PPL_REPLAY_PARKED && i < place->parked_count; i++) {
        if (place->parked_episode[i] == episode) {
            place->parked_episode[i] = 0;
            place->last = memcpy(fresh_spot(place), place->parked + i, sizeof *place->last);
            break;
        }
    }
    if (left) {
        const size_t i = (size_t)(place->parked_count++ % PPL_REPLAY_PARKED);
        place->parked_episode[i] = place->episode;
        place->parked[i] = *left;
    }
}

/* A row holds a state, which is the outcome of the row before. */
static ppl_status follow_on(ppl_replay *replay, uint64_t episode, ppl_error *error)
{
    struct ppl_replay_place *const place = &replay->place;
    struct ppl_replay_event *const event = &place->event;
    const bool switches = episode != place->episode;
    if (switches)
        switch_episode(place, episode);

    const struct ppl_spot *const last = place->last;
    place->last = NULL;
    struct ppl_spot *const here = fresh_spot(place);
    PPL_TRY(read_state(replay, PPL_NONE, here, error));
    PPL_TRY(read_action(replay, &here->action, error));
    event->is_skipped = here->state == PPL_NONE || here->action == PPL_NONE;
    if (here->state == PPL_NONE)
        return PPL_OK;
    event->begins = switches || !last;
    event->from = last ? last : here;
    event->to = last ? here : NULL;
    place->last = event->is_skipped ? NULL : here;
    return PPL_OK;
}

/* A row holds a whole step. */
static ppl_status read_step(ppl_replay *replay, uint64_t episode, ppl_error *error)
{
    struct ppl_replay_place *const place = &replay->place;
    struct ppl_replay_event *const event = &place->event;
    const struct ppl_spot *const last = place->last;
    place->last = NULL;
    struct ppl_spot *const from = fresh_spot(place);
    struct ppl_spot *const to = fresh_spot(place);
    PPL_TRY(read_state(replay, PPL_NONE, from, error));
    PPL_TRY(read_action(replay, &from->action, error));
    PPL_TRY(read_state(replay, replay->next, to, error));
    event->is_skipped =
        from->state == PPL_NONE || from->action == PPL_NONE || to->state == PPL_NONE;
    if (event->is_skipped)
        return PPL_OK;
    event->begins = !last || event->starts_run || episode != place->episode ||
                    last->state != from->state || strcmp(last->label, from->label) != 0;
    event->from = from;
    event->to = place->last = to;
    return PPL_OK;
}

ppl_status ppl_replay_read_event(ppl_replay *replay, ppl_error *error)
{
    struct ppl_replay_event *const event = &replay->place.event;
    if (event->is_pending)
        return PPL_OK;
    *event = (struct ppl_replay_event){0};
    bool found = false;
    PPL_TRY(ppl_replay_read_row(replay, &found, &event->starts_run, error));
    if (!found)
        return PPL_OK;
    const uint64_t episode = read_episode(replay);
    const ppl_status status = replay->next == PPL_NONE ? follow_on(replay, episode, error)
                                                       : read_step(replay, episode, error);
    replay->place.episode = episode;
    event->is_pending = status == PPL_OK;
    return status;
}
