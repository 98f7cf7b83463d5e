/* Opening a replay, for a new learner or one that has learned before. */
#include "base/sized.h"
#include "io/replay/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A heading that will not do for a sensor's name gives way to the column's number. */
static void entitle(const ppl_replay *replay, struct ppl_column *column, const char *heading)
{
    if (*column->at == 0)
        heading += strspn(heading, "#% "); /* a header written as a comment */
    bool will_do = heading[strspn(heading, "0123456789")] &&
                   strlen(heading) < sizeof column->title && !strpbrk(heading, "\t\r\n");
    for (const struct ppl_column *other = replay->columns; other < column; other++)
        will_do &= strcmp(other->title, heading) != 0;
    if (will_do)
        stpcpy(column->title, heading);
    else
        snprintf(column->title, sizeof column->title, "%" PRIu32, *column->at + 1);
}

static ppl_status make_column(ppl_replay *replay, uint32_t at, uint32_t next_at, ppl_error *error)
{
    struct ppl_column *const column = replay->columns + replay->column_count++;
    *column = (struct ppl_column){.at = {at, next_at}};
    const char *const heading = ppl_csv_name(replay->csv, at);
    entitle(replay, column, heading ? heading : "");
    if (heading && *heading)
        snprintf(column->name, sizeof column->name, "\"%.40s\"", heading);
    else
        snprintf(column->name, sizeof column->name, "%" PRIu32, at + 1);
    PPL_TRY(ppl_labels_new(&column->labels, error));
    PPL_TRY(ppl_labels_new(&column->keys, error));
    return ppl_labels_new(&column->spellings, error);
}

static ppl_status make_columns(ppl_replay *replay, const struct reading_plan *plan,
                               ppl_error *error)
{
    replay->state_count = plan->count[STATES];
    replay->has_next = plan->count[NEXTS] > 0;
    replay->columns = calloc(replay->state_count + 1, sizeof *replay->columns);
    if (!replay->columns)
        return PPL_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < replay->state_count; i++) {
        const uint32_t at = plan->at[STATES][i];
        PPL_TRY(make_column(replay, at, replay->has_next ? plan->at[NEXTS][i] : PPL_NONE, error));
        if (plays(plan, CUTS, at))
            replay->columns[i].type = PPL_COLUMN_CUT;
        if (plays(plan, REALS, at))
            replay->columns[i].type = PPL_COLUMN_REAL;
    }
    if (plan->count[ACTIONS]) {
        replay->action = replay->columns + replay->state_count;
        PPL_TRY(make_column(replay, *plan->at[ACTIONS], PPL_NONE, error));
    }
    for (enum role role = EPISODES; role <= TRUNCATIONS; role++)
        for (uint32_t i = 0; i < plan->count[role]; i++)
            replay->markers[replay->marker_count++] = (struct ppl_marker){
                .at = plan->at[role][i], .ends = role >= ENDS, .truncates = role == TRUNCATIONS};
    PPL_TRY(ppl_labels_new(&replay->episodes, error));
    PPL_TRY(ppl_labels_new(&replay->subjects, error));
    return ppl_labels_new(&replay->action_names, error);
}

/* How many of the file's columns hold all those of the roles up to one, and at least so many. */
static uint32_t width_for(const struct reading_plan *plan, enum role last, uint32_t width)
{
    for (enum role role = STATES; role <= last; role++)
        for (uint32_t i = 0; i < plan->count[role]; i++)
            width = MAX(width, plan->at[role][i] + 1);
    return width;
}

/* Takes the sizes of a learner that exists already, which the settings cannot change. */
static ppl_status adopt_sizes(const ppl_replay *replay, const ppl_body_info *sizes,
                              struct reading_plan *plan, ppl_error *error)
{
    if (sizes->actions < 1 || sizes->actions > PPL_MAX_ACTIONS || sizes->states > PPL_MAX_STATES ||
        (plan->states != PPL_NONE && plan->states != sizes->states) ||
        (plan->actions != PPL_NONE && plan->actions != sizes->actions) ||
        (sizes->states && replay->state_count > 1))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the learner has other sizes: %" PRIu32 " states and %" PRIu32 " actions",
                        sizes->states, sizes->actions);
    if (!replay->action && sizes->actions > 1)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "say which column holds the %" PRIu32 " actions",
                        sizes->actions);
    plan->states = sizes->states;
    plan->actions = sizes->actions;
    return PPL_OK;
}

static ppl_status check_noted_cuts(const ppl_replay *replay, uint32_t bins, ppl_error *error)
{
    uint32_t levels = 0;
    for (uint32_t i = 0; i < replay->state_count; i++)
        if (replay->columns[i].type == PPL_COLUMN_CUT && replay->columns[i].cut_count >= levels)
            levels = replay->columns[i].cut_count + 1;
    if (bins && (levels == 0 || bins < levels))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "bins: the learner's states were not cut so");
    return PPL_OK;
}

static ppl_status prepare(ppl_replay *replay, const ppl_replay *earlier, struct reading_plan *plan,
                          const ppl_body_info *sizes, const ppl_setting *notes, ppl_error *error)
{
    replay->is_exact = plan->exact_labels || replay->is_own_log;
    replay->is_interleaved = plan->interleaved;
    replay->guesses_cuts = !replay->is_resumed && !plan->count[CUTS];
    replay->has_sensors = plan->count[REALS] > 0;
    replay->guesses_reals = !replay->is_resumed && !replay->is_exact && !replay->has_sensors &&
                            !plan->bins && plan->states == PPL_NONE;
    if (replay->is_own_log)
        PPL_TRY(ppl_sensor_columns_find(replay->csv, &replay->sensors, error));
    /* A lone field is a remark, even where the state is all that is read. */
    replay->least_width = MIN(width_for(plan, NEXTS, 2), replay->csv->usual_width);
    PPL_TRY(make_columns(replay, plan, error));
    replay->ends.are_sought =
        replay->reward != PPL_NONE && !replay->has_next && replay->marker_count > 0;
    if (sizes)
        PPL_TRY(adopt_sizes(replay, sizes, plan, error));
    replay->info = (ppl_body_info){
        .size = sizeof replay->info,
        .states = replay->state_count > 1 || plan->bins ? 0 : plan->states,
        .actions = replay->action ? plan->actions : 1,
        .sensor_count = replay->sensors.count,
        .sensors = replay->sensors.sensors,
    };
    if (replay->info.states != PPL_NONE)
        replay->columns->bound = replay->info.states;
    if (replay->action && plan->actions != PPL_NONE)
        replay->action->bound = plan->actions;
    if (sizes) {
        PPL_TRY(ppl_replay_read_notes(replay, notes, error));
        PPL_TRY(check_noted_cuts(replay, plan->bins, error));
        PPL_TRY(ppl_replay_adopt_sensors(replay, sizes, error));
    }

    /* Any file but our own is surveyed in full, to catch rows whose fields have shifted. */
    uint32_t counters = MAX(replay->run + 1, replay->step + 1); /* PPL_NONE plus 1 is 0 */
    if (replay->sensors.count)
        counters = replay->least_width = replay->sensors.at[replay->sensors.count - 1] + 2;
    counters = MAX(counters, replay->subject + 1);
    ppl_csv_narrow(replay->csv, replay->is_own_log ? width_for(plan, NEXTS, counters) : 0);
    PPL_TRY(ppl_replay_survey(replay, replay->is_own_log ? NULL : earlier, sizes ? 0 : plan->bins,
                              error));
    return ppl_replay_find_extras(replay, width_for(plan, TRUNCATIONS, MAX(counters, 2)), error);
}

/* Messages call the file by its path, unless it is given another name. */
static ppl_status open_replay(const ppl_replay *earlier, const char *path, const char *name,
                              const ppl_setting *settings, const ppl_body_info *sizes,
                              const ppl_setting *notes, ppl_replay **replay, ppl_error *error)
{
    ppl_replay *const made = calloc(1, sizeof *made);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    made->is_resumed = sizes;
    ppl_body_info known;
    ppl_copy_sized(&known, sizeof known, sizes);

    struct reading_plan plan;
    ppl_status status = ppl_replay_plan(made, path, settings, sizes ? notes : NULL, &plan, error);
    if (status == PPL_OK && name) {
        free(made->csv->path);
        status = (made->csv->path = strdup(name)) ? PPL_OK : PPL_OUT_OF_MEMORY(error);
    }
    if (status == PPL_OK)
        status = prepare(made, earlier, &plan, sizes ? &known : NULL, notes, error);
    if (status == PPL_OK)
        status = ppl_replay_write_notes(made, plan.in_force, error);
    if (status == PPL_OK)
        *replay = made;
    else
        ppl_replay_free(made);
    return status;
}

ppl_status ppl_replay_open(const char *path, const ppl_setting *settings,
                           const ppl_body_info *sizes, const ppl_setting *notes,
                           ppl_replay **replay, ppl_error *error)
{
    return open_replay(NULL, path, NULL, settings, sizes, notes, replay, error);
}

ppl_status ppl_replay_open_after(const ppl_replay *earlier, const char *path,
                                 const ppl_setting *settings, ppl_replay **replay, ppl_error *error)
{
    return open_replay(earlier, path, NULL, settings, NULL, NULL, replay, error);
}

ppl_status ppl_replay_match(const ppl_replay *last, const ppl_setting *settings,
                            ppl_replay **replay, ppl_error *error)
{
    ppl_replay *const own = *replay;
    if (own->info.states == last->info.states && own->info.actions == last->info.actions &&
        own->columns->first == last->columns->first)
        return PPL_OK;
    /* A pipe is spent, but its reader holds a copy. */
    char held[32];
    snprintf(held, sizeof held, "/dev/fd/%d", own->csv->file);
    PPL_TRY(open_replay(last, held, own->csv->path, settings, NULL, NULL, replay, error));
    ppl_replay_free(own);
    return PPL_OK;
}

void ppl_replay_free(ppl_replay *replay)
{
    if (!replay)
        return;
    for (uint32_t i = 0; i < replay->column_count; i++) {
        struct ppl_column *const column = replay->columns + i;
        ppl_labels_free(column->labels);
        ppl_labels_free(column->keys);
        ppl_labels_free(column->spellings);
        free(column->records);
        free(column->meanings);
        free(column->sample);
    }
    free(replay->columns);
    ppl_csv_free(replay->csv);
    ppl_labels_free(replay->action_names);
    ppl_settings_free(replay->notes);
    ppl_labels_free(replay->episodes);
    ppl_labels_free(replay->extras.names);
    free(replay->extras.name_of);
    free(replay->parked);
    free(replay->ends.lines);
    ppl_labels_free(replay->subjects);
    free(replay);
}

const ppl_body_info *ppl_replay_describe(const ppl_replay *replay)
{
    return &replay->info;
}

const char *ppl_replay_action_name(const ppl_replay *replay, uint32_t action)
{
    return ppl_labels_text(replay->action_names, action);
}

const char *ppl_replay_cuts(const ppl_replay *replay, uint32_t index, uint32_t *count,
                            const double **cuts)
{
    for (uint32_t i = 0; i < replay->state_count; i++) {
        const struct ppl_column *const column = replay->columns + i;
        if (column->type == PPL_COLUMN_CUT && index-- == 0) {
            *count = column->cut_count;
            *cuts = column->cuts;
            return column->title;
        }
    }
    return NULL;
}

uint64_t ppl_replay_fingerprint(const ppl_replay *replay)
{
    return replay->fingerprint;
}

const ppl_setting *ppl_replay_notes(const ppl_replay *replay)
{
    return replay->notes;
}

const char *ppl_replay_notice(const ppl_replay *replay, uint32_t index)
{
    return index < replay->notice_count ? replay->notices[index].message : NULL;
}

const char *ppl_replay_subject(const ppl_replay *replay)
{
    return replay->subject == PPL_NONE
               ? NULL
               : ppl_labels_text(replay->subjects, (uint32_t)replay->run_number);
}

void ppl_replay_summarise(const ppl_replay *replay, ppl_replay_summary *summary)
{
    *summary = (ppl_replay_summary){
        replay->rows, replay->runs, replay->run_number, replay->skipped, 0, NAN, NAN, NAN, NAN,
        NAN,          NAN};
}
