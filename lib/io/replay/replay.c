/* Opening a replay: its settings, and the columns that they name. */
#include "io/replay/inside.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The settings that name columns. They come first in the table. */
enum role { STATE, ACTION, NEXT, EPISODE, END, CUT, ROLES };

struct config {
    const char *lists[ROLES];
    bool interleaved, exact_labels;
    uint32_t bins, header;
    uint32_t states, actions; /* PPL_NONE unless given */
};

#define FIELD(name) offsetof(struct config, name)

static const ppl_setting_info table[] = {
    {"state", "COL[,COL...]", NULL, "the state's columns, by name or by number from 1",
     FIELD(lists[STATE]), PPL_SETTING_TEXT, 0, 0},
    {"action", "COL", NULL, "the action taken in that state; without it, the move is the choice",
     FIELD(lists[ACTION]), PPL_SETTING_TEXT, 0, 0},
    {"next", "COL[,COL...]", NULL, "the outcome, if a row holds its own", FIELD(lists[NEXT]),
     PPL_SETTING_TEXT, 0, 0},
    {"episode", "COL[,COL...]", NULL, "what stays the same in the consecutive rows of an episode",
     FIELD(lists[EPISODE]), PPL_SETTING_TEXT, 0, 0},
    {"end", "COL[,COL...]", NULL, "a flag that is true or 1 in an episode's last row",
     FIELD(lists[END]), PPL_SETTING_TEXT, 0, 0},
    {"cut", "COL[,COL...]", NULL, "the columns that --bins cuts, if not all that hold numbers",
     FIELD(lists[CUT]), PPL_SETTING_TEXT, 0, 0},
    {"bins", "K", NULL, "cut the state's columns of numbers into K equally filled levels",
     FIELD(bins), PPL_SETTING_U32, 1, PPL_REPLAY_MAX_BINS},
    {"interleaved", NULL, NULL, "an episode goes on when its name comes back", FIELD(interleaved),
     PPL_SETTING_FLAG, 0, 0},
    {"exact-labels", NULL, NULL, "take each cell as it is written, whatever its type or case",
     FIELD(exact_labels), PPL_SETTING_FLAG, 0, 0},
    {"header", "auto|yes|no", "auto", "whether the first row names the columns", FIELD(header),
     PPL_SETTING_CHOICE, 0, 0},
    {"states", "N", NULL, "the states are numbers below N; with 0, they are labels", FIELD(states),
     PPL_SETTING_U32, 0, PPL_MAX_STATES},
    {"actions", "N", NULL, "the actions are numbers below N", FIELD(actions), PPL_SETTING_U32, 1,
     PPL_MAX_ACTIONS},
    {0},
};

const ppl_setting_info *ppl_replay_settings(void)
{
    return table;
}

/* The columns that the settings name. */
struct cast {
    char *text[ROLES];
    const char *names[ROLES * PPL_REPLAY_MAX_COLUMNS + 1]; /* each role's in turn */
    uint32_t count[ROLES];
    uint32_t at[ROLES][PPL_REPLAY_MAX_COLUMNS];
};

/* Lists the settings in force: those given, and for the rest those of the earlier replay. */
static ppl_status merge(const ppl_setting *given, const ppl_setting *notes, bool is_resumed,
                        ppl_setting *merged, ppl_error *error)
{
    static const char *const fixed[] = {"bins", "cut", "exact-labels", NULL};
    const bool has_settings = ppl_replay_noted(notes, "exact-labels");
    for (const ppl_setting_info *row = table; row->name; row++) {
        const char *const value = ppl_settings_value(given, row->name);
        const char *noted = ppl_replay_noted(notes, row->name);
        /* Where no note says otherwise, the learner has its labels as they were written. */
        if (is_resumed && !has_settings && row->offset == FIELD(exact_labels))
            noted = "yes";
        if (value && (noted ? strcmp(value, noted) != 0 : has_settings) &&
            ppl_csv_is_among(row->name, fixed))
            return PPL_FAIL(error, PPL_E_ARGUMENT,
                            "%s: the learner was taught with %s, which cannot change", row->name,
                            noted ? noted : "none");
        if (value || noted)
            *merged++ = (ppl_setting){row->name, value ? value : noted};
    }
    return PPL_OK;
}

/* Parts each list, and trims its items. An empty list is none. */
static ppl_status split(const struct config *config, struct cast *cast, ppl_error *error)
{
    const char **names = cast->names;
    for (enum role role = STATE; role < ROLES; role++) {
        const char *const list =
            config->lists[role] || role > STATE ? config->lists[role] : "state";
        if (!list || (!*list && role > STATE))
            continue;
        char *rest = cast->text[role] = strdup(list);
        if (!rest)
            return PPL_OUT_OF_MEMORY(error);
        for (char *name = NULL; (name = strsep(&rest, role == ACTION ? "" : ","));) {
            name += strspn(name, " ");
            for (size_t length = strlen(name); length > 0 && name[length - 1] == ' ';)
                name[--length] = '\0';
            if (!*name || cast->count[role]++ == PPL_REPLAY_MAX_COLUMNS)
                return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: give from 1 to %d columns, none empty",
                                table[role].name, PPL_REPLAY_MAX_COLUMNS);
            *names++ = name;
        }
    }
    return PPL_OK;
}

static bool plays(const struct cast *cast, enum role role, uint32_t count, uint32_t column)
{
    while (count > 0 && cast->at[role][count - 1] != column)
        count--;
    return count > 0;
}

static ppl_status find_columns(const ppl_csv *csv, struct cast *cast, ppl_error *error)
{
    const char *const *name = cast->names;
    for (enum role role = STATE; role < ROLES; role++) {
        for (uint32_t i = 0; i < cast->count[role]; i++, name++) {
            uint32_t *const at = cast->at[role] + i;
            PPL_TRY(ppl_csv_find(csv, *name, at, error));
            if (plays(cast, role, i, *at) ||
                (role == END && plays(cast, EPISODE, cast->count[EPISODE], *at)))
                return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: column %.40s is given twice",
                                table[role].name, *name);
            if (role == CUT && !plays(cast, STATE, cast->count[STATE], *at))
                return PPL_FAIL(error, PPL_E_ARGUMENT, "cut: column %.40s is not in the state",
                                *name);
        }
    }
    return PPL_OK;
}

static uint32_t column_called(const ppl_replay *replay, const char *name)
{
    uint32_t column = 0;
    return ppl_csv_find(replay->csv, name, &column, NULL) == PPL_OK ? column : PPL_NONE;
}

static void fill_role(const ppl_replay *replay, struct cast *cast, enum role role, const char *name)
{
    if (!cast->count[role] && (cast->at[role][0] = column_called(replay, name)) != PPL_NONE)
        cast->count[role] = 1;
}

/* Fills in what a log of our own says for itself. */
static void adopt_own_columns(ppl_replay *replay, const struct config *config, struct cast *cast)
{
    static const char *const names[] = {"run", "step", "action", "next"};
    replay->run = replay->step = PPL_NONE;
    replay->is_own_log =
        cast->count[STATE] == 1 && *cast->at[STATE] == column_called(replay, "state");
    for (size_t i = 0; i < PPL_COUNT_OF(names); i++)
        replay->is_own_log &= column_called(replay, names[i]) != PPL_NONE;
    if (!replay->is_own_log)
        return;

    if (!config->lists[STATE])
        fill_role(replay, cast, ACTION, "action");
    fill_role(replay, cast, NEXT, "next");
    fill_role(replay, cast, EPISODE, "episode");
    fill_role(replay, cast, EPISODE, "trial");
    /* Runs that are named as the episodes all teach one learner. */
    if (plays(cast, EPISODE, cast->count[EPISODE], column_called(replay, "run")))
        return;
    replay->run = column_called(replay, "run");
    /* Other programs use the same five names, but may count steps from 0, or in each episode. */
    if (column_called(replay, "predicted_bits") != PPL_NONE ||
        column_called(replay, "q_epistemic") != PPL_NONE)
        replay->step = column_called(replay, "step");
}

/* Returns why some settings contradict each other, or have no effect; or NULL. */
static const char *objection_to(const struct config *config, const struct cast *cast)
{
    const uint32_t *const count = cast->count;
    if (count[NEXT] && count[NEXT] != count[STATE])
        return "--next needs a column for each of the state's";
    if (count[NEXT] && memcmp(cast->at[NEXT], cast->at[STATE], sizeof *cast->at) == 0)
        return "--next names the state itself";
    if (config->interleaved && !count[EPISODE])
        return "--interleaved needs --episode";
    if (config->interleaved && count[NEXT])
        return "--interleaved has no effect where each row holds its own outcome";
    if (count[CUT] && !config->bins)
        return "--cut needs --bins";
    if ((count[STATE] > 1 || config->bins) && config->states != PPL_NONE && config->states > 0)
        return "numbered states need a single column, and no bins";
    if (!count[ACTION] && config->actions != PPL_NONE)
        return "--actions needs --action";
    return NULL;
}

static ppl_status make_column(ppl_replay *replay, uint32_t at, uint32_t next_at, ppl_error *error)
{
    struct ppl_column *const column = replay->columns + replay->column_count++;
    *column = (struct ppl_column){.at = {at, next_at}};
    const char *const heading = ppl_csv_name(replay->csv, at);
    if (heading && *heading)
        snprintf(column->name, sizeof column->name, "\"%.40s\"", heading);
    else
        snprintf(column->name, sizeof column->name, "%" PRIu32, at + 1);
    PPL_TRY(ppl_labels_new(&column->labels, error));
    PPL_TRY(ppl_labels_new(&column->keys, error));
    return ppl_labels_new(&column->spellings, error);
}

static ppl_status make_columns(ppl_replay *replay, const struct cast *cast, ppl_error *error)
{
    replay->state_count = cast->count[STATE];
    replay->has_next = cast->count[NEXT] > 0;
    replay->columns = calloc(replay->state_count + 1, sizeof *replay->columns);
    if (!replay->columns)
        return PPL_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < replay->state_count; i++) {
        const uint32_t at = cast->at[STATE][i];
        PPL_TRY(make_column(replay, at, replay->has_next ? cast->at[NEXT][i] : PPL_NONE, error));
        if (plays(cast, CUT, cast->count[CUT], at))
            replay->columns[i].type = PPL_COLUMN_CUT;
    }
    if (cast->count[ACTION]) {
        replay->action = replay->columns + replay->state_count;
        PPL_TRY(make_column(replay, *cast->at[ACTION], PPL_NONE, error));
    }
    for (enum role role = EPISODE; role <= END; role++)
        for (uint32_t i = 0; i < cast->count[role]; i++)
            replay->markers[replay->marker_count++] =
                (struct ppl_marker){.at = cast->at[role][i], .ends = role == END};
    PPL_TRY(ppl_labels_new(&replay->episodes, error));
    return ppl_labels_new(&replay->action_names, error);
}

/* How many of the file's columns hold all those of the roles up to one, and at least so many. */
static uint32_t width_for(const struct cast *cast, enum role last, uint32_t width)
{
    for (enum role role = STATE; role <= last; role++)
        for (uint32_t i = 0; i < cast->count[role]; i++)
            width = cast->at[role][i] < width ? width : cast->at[role][i] + 1;
    return width;
}

/* Takes the sizes of a learner that exists already, which the settings cannot change. */
static ppl_status adopt_sizes(const ppl_replay *replay, const ppl_body_info *sizes,
                              struct config *config, ppl_error *error)
{
    if (sizes->actions < 1 || sizes->actions > PPL_MAX_ACTIONS || sizes->states > PPL_MAX_STATES ||
        (config->states != PPL_NONE && config->states != sizes->states) ||
        (config->actions != PPL_NONE && config->actions != sizes->actions) ||
        (sizes->states && replay->state_count > 1))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the learner has other sizes: %" PRIu32 " states and %" PRIu32 " actions",
                        sizes->states, sizes->actions);
    if (!replay->action && sizes->actions > 1)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "say which column holds the %" PRIu32 " actions",
                        sizes->actions);
    config->states = sizes->states;
    config->actions = sizes->actions;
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

static ppl_status set_up(ppl_replay *replay, const char *path, struct config *config,
                         struct cast *cast, ppl_error *error)
{
    PPL_TRY(split(config, cast, error));
    const ppl_csv_options options = {.size = sizeof options,
                                     .header = (ppl_csv_header)config->header,
                                     .columns = cast->names,
                                     .rewinds = true};
    PPL_TRY(ppl_csv_open(path, &options, &replay->csv, error));
    PPL_TRY(find_columns(replay->csv, cast, error));
    adopt_own_columns(replay, config, cast);
    if (!config->lists[STATE] && !replay->is_own_log)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: say which columns hold the state", path);
    if (objection_to(config, cast))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s", objection_to(config, cast));

    replay->is_exact = config->exact_labels || replay->is_own_log;
    replay->is_interleaved = config->interleaved;
    replay->guesses_cuts = !replay->is_resumed && !cast->count[CUT];
    /* A lone field is a remark, even where the state is all that is read. */
    const uint32_t width = width_for(cast, NEXT, 2);
    replay->least_width = width < replay->csv->usual_width ? width : replay->csv->usual_width;
    return make_columns(replay, cast, error);
}

static ppl_status prepare(ppl_replay *replay, struct config *config, const struct cast *cast,
                          const ppl_body_info *sizes, const ppl_setting *notes, ppl_error *error)
{
    if (sizes)
        PPL_TRY(adopt_sizes(replay, sizes, config, error));
    replay->info = (ppl_body_info){
        .size = sizeof replay->info,
        .states = replay->state_count > 1 || config->bins ? 0 : config->states,
        .actions = replay->action ? config->actions : 1,
    };
    if (replay->info.states != PPL_NONE)
        replay->columns->bound = replay->info.states;
    if (replay->action && config->actions != PPL_NONE)
        replay->action->bound = config->actions;
    if (sizes) {
        PPL_TRY(ppl_replay_read_notes(replay, notes, error));
        PPL_TRY(check_noted_cuts(replay, config->bins, error));
    }

    /* Any file but our own is surveyed in full, to catch rows whose fields have shifted. */
    const uint32_t counters =
        replay->run + 1 > replay->step + 1 ? replay->run + 1 : replay->step + 1;
    const uint32_t needed = width_for(cast, END, counters); /* PPL_NONE plus 1 is 0 */
    ppl_csv_narrow(replay->csv, replay->is_own_log ? needed : 0);
    PPL_TRY(ppl_replay_survey(replay, sizes ? 0 : config->bins, error));
    ppl_csv_narrow(replay->csv, needed);
    return replay->action ? PPL_OK : ppl_replay_find_moves(replay, error);
}

ppl_status ppl_replay_open(const char *path, const ppl_setting *settings,
                           const ppl_body_info *sizes, const ppl_setting *notes,
                           ppl_replay **replay, ppl_error *error)
{
    struct config config = {.states = PPL_NONE, .actions = PPL_NONE};
    ppl_setting merged[PPL_COUNT_OF(table)] = {{0}};
    PPL_TRY(ppl_settings_read(table, settings, &config, error));
    PPL_TRY(merge(settings, sizes ? notes : NULL, sizes, merged, error));
    PPL_TRY(ppl_settings_read(table, merged, &config, error));
    ppl_replay *const made = calloc(1, sizeof *made);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    made->is_resumed = sizes;

    struct cast cast = {0};
    ppl_status status = set_up(made, path, &config, &cast, error);
    if (status == PPL_OK)
        status = prepare(made, &config, &cast, sizes, notes, error);
    if (status == PPL_OK)
        status = ppl_replay_write_notes(made, merged, error);
    for (enum role role = STATE; role < ROLES; role++)
        free(cast.text[role]);
    if (status == PPL_OK)
        *replay = made;
    else
        ppl_replay_free(made);
    return status;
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
    free(replay->parked);
    ppl_labels_free(replay->moves.labels);
    free(replay->moves.exits);
    free(replay->moves.records);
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

const ppl_setting *ppl_replay_notes(const ppl_replay *replay)
{
    return replay->notes;
}

const char *ppl_replay_notice(const ppl_replay *replay, uint32_t index)
{
    return index < replay->notice_count ? replay->notices[index].message : NULL;
}
