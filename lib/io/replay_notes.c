/* How a file was read, as notes for a checkpoint: the names of actions and the cuts of columns. */
#include "base/c_locale.h"
#include "base/check.h"
#include "io/replay_inside.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ACTION "replay-action"
#define COLUMN "replay-column" /* one for each column of the state: "cut" or "kept" */
#define CUT "replay-cut"       /* of the column before */

enum { NUMBER_SIZE = 32 };

static ppl_status read_cut(struct ppl_state_column *part, const char *text, ppl_error *error)
{
    if (!part || part->cut_count == PPL_COUNT_OF(part->cuts))
        return PPL_FAIL(error, PPL_E_FORMAT, "the notes of the earlier replay are damaged");
    double *const cut = part->cuts + part->cut_count++;
    *cut = INFINITY;
    return strcmp(text, "inf") == 0 ? PPL_OK
                                    : ppl_parse_real(CUT, text, -INFINITY, INFINITY, cut, error);
}

static ppl_status read_action(ppl_replay *replay, const char *name, ppl_error *error)
{
    uint32_t action = 0;
    if (!replay->action_names)
        PPL_TRY(ppl_labels_new(&replay->action_names, error));
    PPL_TRY(ppl_labels_add(replay->action_names, name, &action, error));
    if (action >= replay->info.actions)
        return PPL_FAIL(error, PPL_E_FORMAT, "the notes name more actions than the learner has");
    return PPL_OK;
}

ppl_status ppl_replay_read_notes(ppl_replay *replay, const ppl_setting *notes, ppl_error *error)
{
    size_t columns = 0;
    struct ppl_state_column *part = NULL;
    for (; notes && notes->name; notes++) {
        if (strcmp(notes->name, ACTION) == 0) {
            PPL_TRY(read_action(replay, notes->value, error));
        } else if (strcmp(notes->name, COLUMN) == 0) {
            if (columns++ < replay->state_count) {
                part = replay->state + columns - 1;
                part->is_cut = strcmp(notes->value, "cut") == 0;
            }
        } else if (strcmp(notes->name, CUT) == 0 && columns <= replay->state_count) {
            PPL_TRY(read_cut(part, notes->value, error));
        }
    }
    if (columns && columns != replay->state_count)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "state: the learner's states have %zu columns",
                        columns);
    return PPL_OK;
}

static void list_notes(const ppl_replay *replay, ppl_setting *note, char (*number)[NUMBER_SIZE])
{
    for (uint32_t action = 0; ppl_replay_action_name(replay, action); action++)
        *note++ = (ppl_setting){ACTION, ppl_replay_action_name(replay, action)};
    const locale_t host_locale = ppl_enter_c_locale();
    for (uint32_t i = 0; i < replay->state_count; i++) {
        const struct ppl_state_column *const part = replay->state + i;
        *note++ = (ppl_setting){COLUMN, part->is_cut ? "cut" : "kept"};
        for (uint32_t cut = 0; cut < part->cut_count; cut++, number++) {
            snprintf(*number, sizeof *number, "%.17g", part->cuts[cut]);
            *note++ = (ppl_setting){CUT, *number};
        }
    }
    ppl_leave_c_locale(host_locale);
}

ppl_status ppl_replay_write_notes(ppl_replay *replay, ppl_error *error)
{
    size_t most = (size_t)replay->info.actions + replay->state_count + 1;
    for (uint32_t i = 0; i < replay->state_count; i++)
        most += replay->state[i].cut_count;
    ppl_setting *const notes = calloc(most, sizeof *notes + NUMBER_SIZE);
    if (!notes)
        return PPL_OUT_OF_MEMORY(error);
    list_notes(replay, notes, (void *)(notes + most));
    const ppl_status status = ppl_settings_copy(notes, &replay->notes, error);
    free(notes);
    return status;
}
