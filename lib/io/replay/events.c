/* From rows to events: which state follows which. No step is made across a row that is skipped. */
#include "io/replay/inside.h"

#include <string.h>

/* The number of a state or an action that goes by one. */
static uint32_t number_in(const struct ppl_column *column, enum ppl_side side)
{
    const uint32_t cell = column->cell[side];
    if (cell == PPL_CELL_MISSING)
        return PPL_NONE;
    return column->bound ? (uint32_t)column->value[side] - column->first
                         : column->records[cell].number;
}

static const char *part_of_label(const struct ppl_column *column, uint32_t cell, char digits[4])
{
    if (column->type != PPL_COLUMN_CUT)
        return ppl_labels_text(column->labels, cell);
    char *first = digits + 3;
    *first = '\0';
    do
        *--first = (char)('0' + cell % 10);
    while (cell /= 10);
    return first;
}

static struct ppl_spot *fresh_spot(struct ppl_replay_place *place)
{
    place->turn = (place->turn + 1) % PPL_COUNT_OF(place->spots);
    return place->spots + place->turn;
}

static ppl_status read_spot(const ppl_replay *replay, enum ppl_side side, struct ppl_spot *spot,
                            ppl_error *error)
{
    spot->row = replay->place.rows;
    spot->action = replay->action ? number_in(replay->action, PPL_BEFORE) : 0;
    spot->state = replay->info.states ? number_in(replay->columns, side) : 0;
    PPL_TRY(ppl_replay_read_values(replay, side, spot->values, error));
    size_t length = 0;
    for (uint32_t i = 0; i < replay->state_count && !replay->info.states && !replay->has_sensors;
         i++) {
        const struct ppl_column *const column = replay->columns + i;
        if (column->cell[side] == PPL_CELL_MISSING) {
            spot->state = replay->sensors.count ? 0 : PPL_NONE; /* its only reading is missing */
            break;
        }
        /* Bars part the columns, so a backslash marks one that belongs to the text. */
        char digits[4];
        for (const char *text = part_of_label(column, column->cell[side], digits); *text; text++) {
            const bool is_marked = replay->state_count > 1 && (*text == '|' || *text == '\\');
            if (length + is_marked >= PPL_MAX_LABEL)
                return PPL_FAIL_AT_LINE(replay, error, PPL_E_LIMIT,
                                        "the state is over %d bytes long", PPL_MAX_LABEL);
            if (is_marked)
                spot->label[length++] = '\\';
            spot->label[length++] = *text;
        }
        if (length <= PPL_MAX_LABEL)
            spot->label[length++] = '|';
    }
    spot->label[length ? length - 1 : 0] = '\0';
    /* A row that is skipped may hold anything there, such as a unit. */
    const bool is_whole = spot->state != PPL_NONE && spot->action != PPL_NONE;
    return ppl_replay_read_number(replay, is_whole ? replay->reward : PPL_NONE, &spot->reward,
                                  error);
}

/* A row holds a state, which is the outcome of its episode's row before. */
static ppl_status follow_on(ppl_replay *replay, const struct ppl_spot *last, ppl_error *error)
{
    struct ppl_replay_place *const place = &replay->place;
    struct ppl_replay_event *const event = &place->event;
    uint32_t episode = PPL_NONE;
    if (replay->parked)
        PPL_TRY(ppl_replay_episode(replay, false, &episode, error));
    struct ppl_spot *const parked = episode == PPL_NONE ? NULL : replay->parked + episode;
    /* A row from further down was parked in an earlier reading. */
    if (parked && parked->row > place->latest_fault && parked->row < place->rows)
        last = memcpy(fresh_spot(place), parked, sizeof *last);

    struct ppl_spot *const here = fresh_spot(place);
    PPL_TRY(read_spot(replay, PPL_BEFORE, here, error));
    event->is_skipped = here->state == PPL_NONE || here->action == PPL_NONE;
    if (!event->is_skipped && !place->ends)
        place->last = here;
    if (parked)
        *parked = place->last ? *here : (struct ppl_spot){0};
    if (here->state == PPL_NONE)
        return PPL_OK;
    event->begins = place->switches || !last;
    event->from = last ? last : here;
    event->to = last ? here : NULL;
    if (!replay->ends.are_sought)
        return PPL_OK;
    if (replay->action && here->action != PPL_NONE) {
        place->final = place->ends && !place->is_truncated && replay->ends.has_state ? here : NULL;
    } else if (place->ends || replay->ends.are_alone) {
        event->ends = true;
        event->is_skipped = false;
    }
    return PPL_OK;
}

/* A row holds a whole step. */
static ppl_status read_step(ppl_replay *replay, const struct ppl_spot *last, ppl_error *error)
{
    struct ppl_replay_place *const place = &replay->place;
    struct ppl_replay_event *const event = &place->event;
    struct ppl_spot *const from = fresh_spot(place);
    struct ppl_spot *const to = fresh_spot(place);
    PPL_TRY(read_spot(replay, PPL_BEFORE, from, error));
    PPL_TRY(read_spot(replay, PPL_AFTER, to, error));
    event->is_skipped =
        from->state == PPL_NONE || from->action == PPL_NONE || to->state == PPL_NONE;
    if (event->is_skipped)
        return PPL_OK;
    event->begins =
        !last || last->state != from->state || strcmp(last->label, from->label) != 0 ||
        memcmp(last->values, from->values, replay->info.sensor_count * sizeof *from->values) != 0;
    event->from = from;
    event->to = place->last = to;
    event->ends = place->ends;
    return PPL_OK;
}

ppl_status ppl_replay_read_event(ppl_replay *replay, ppl_error *error)
{
    struct ppl_replay_place *const place = &replay->place;
    if (place->event.is_pending)
        return PPL_OK;
    if (place->final) {
        struct ppl_spot *const end = fresh_spot(place);
        ppl_replay_end_spot(replay, end);
        place->event = (struct ppl_replay_event){
            .is_pending = true, .ends = true, .from = place->final, .to = end};
        place->final = NULL;
        return PPL_OK;
    }
    PPL_TRY(ppl_replay_read_row(replay, error));
    const struct ppl_spot *const last = place->switches || place->starts_run ? NULL : place->last;
    place->last = NULL;
    place->event = (struct ppl_replay_event){.starts_run = place->starts_run, .is_skipped = true};
    if (place->is_row && !place->fault)
        PPL_TRY(replay->has_next ? read_step(replay, last, error) : follow_on(replay, last, error));
    place->event.is_pending = place->is_row;
    return PPL_OK;
}
