/* Opening a replay: its settings, and the columns that they name. */
#include "io/replay_inside.h"

#include "base/check.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct config {
    const char *state, *action, *episode, *next;
    uint32_t bins, header;
    uint32_t states, actions; /* PPL_NONE unless given */
};

#define FIELD(name) offsetof(struct config, name)

static const ppl_setting_info table[] = {
    {"state", "COL[,COL...]", NULL, "the state's columns, by name or by number from 1",
     FIELD(state), PPL_SETTING_TEXT, 0, 0},
    {"action", "COL", NULL, "the action taken in that state; without it, the move is the choice",
     FIELD(action), PPL_SETTING_TEXT, 0, 0},
    {"episode", "COL", NULL, "a name that the rows of one episode share", FIELD(episode),
     PPL_SETTING_TEXT, 0, 0},
    {"next", "COL", NULL, "the outcome, if a row holds its own", FIELD(next), PPL_SETTING_TEXT, 0,
     0},
    {"bins", "K", NULL, "cut each real-valued column of the state into K equally filled levels",
     FIELD(bins), PPL_SETTING_U32, 1, PPL_REPLAY_MAX_BINS},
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

/* Parts a list in place, and trims its items. */
static ppl_status split(char *list, const char **names, uint32_t *count, ppl_error *error)
{
    for (char *name = NULL; (name = strsep(&list, ","));) {
        name += strspn(name, " ");
        for (size_t length = strlen(name); length > 0 && name[length - 1] == ' ';)
            name[--length] = '\0';
        if (!*name || *count == PPL_REPLAY_MAX_COLUMNS)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "state: give from 1 to %d columns, none empty",
                            PPL_REPLAY_MAX_COLUMNS);
        names[(*count)++] = name;
    }
    return PPL_OK;
}

static ppl_status find(const ppl_replay *replay, const char *name, uint32_t *column,
                       ppl_error *error)
{
    *column = PPL_NONE;
    return name ? ppl_csv_find(replay->csv, name, column, error) : PPL_OK;
}

static uint32_t column_called(const ppl_replay *replay, const char *name)
{
    uint32_t column = 0;
    return ppl_csv_find(replay->csv, name, &column, NULL) == PPL_OK ? column : PPL_NONE;
}

/* Fills in what a log of our own says for itself. */
static void adopt_own_columns(ppl_replay *replay, const struct config *config)
{
    enum { RUN, STEP, STATE, ACTION, NEXT };
    static const char *const names[] = {"run", "step", "state", "action", "next"};
    uint32_t column[PPL_COUNT_OF(names)];
    for (size_t i = 0; i < PPL_COUNT_OF(names); i++) {
        column[i] = column_called(replay, names[i]);
        if (column[i] == PPL_NONE)
            return;
    }
    if (replay->state_count != 1 || replay->state->column != column[STATE])
        return;

    replay->is_own_log = true;
    if (!config->state && !config->action)
        replay->action = column[ACTION];
    if (!config->next)
        replay->next = column[NEXT];
    if (!config->episode)
        replay->episode = column_called(replay, "episode");
    if (replay->episode == PPL_NONE)
        replay->episode = column_called(replay, "trial");
    /* Runs that are named as the episodes all teach one learner. */
    if (replay->episode == column[RUN])
        return;
    replay->run = column[RUN];
    /* Other programs use the same five names, but may count steps from 0, or in each episode. */
    if (column_called(replay, "predicted_bits") != PPL_NONE ||
        column_called(replay, "q_epistemic") != PPL_NONE)
        replay->step = column[STEP];
}

static ppl_status find_columns(ppl_replay *replay, const char *path, const struct config *config,
                               char *state_list, ppl_error *error)
{
    const char *names[PPL_REPLAY_MAX_COLUMNS + 4] = {NULL};
    PPL_TRY(split(state_list, names, &replay->state_count, error));
    const char *const others[] = {config->action, config->episode, config->next};
    for (size_t i = 0, count = replay->state_count; i < PPL_COUNT_OF(others); i++)
        if (others[i])
            names[count++] = others[i];
    const ppl_csv_options options = {.size = sizeof options,
                                     .header = (ppl_csv_header)config->header,
                                     .columns = names,
                                     .rewinds = true};
    PPL_TRY(ppl_csv_open(path, &options, &replay->csv, error));

    replay->state = calloc(replay->state_count + 1, sizeof *replay->state);
    if (!replay->state)
        return PPL_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < replay->state_count; i++)
        PPL_TRY(find(replay, names[i], &replay->state[i].column, error));
    PPL_TRY(find(replay, config->action, &replay->action, error));
    PPL_TRY(find(replay, config->episode, &replay->episode, error));
    PPL_TRY(find(replay, config->next, &replay->next, error));
    replay->run = replay->step = PPL_NONE;
    adopt_own_columns(replay, config);

    if (!config->state && !replay->is_own_log)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: say which columns hold the state", path);
    if (replay->next != PPL_NONE && replay->state_count > 1)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "next: the state must then be a single column");
    return PPL_OK;
}

/* Takes the sizes of a learner that exists already, which the settings cannot change. */
static ppl_status adopt_sizes(ppl_replay *replay, const ppl_body_info *sizes,
                              const ppl_setting *notes, struct config *config, ppl_error *error)
{
    if (sizes->actions < 1 || sizes->actions > PPL_MAX_ACTIONS || sizes->states > PPL_MAX_STATES ||
        (config->states != PPL_NONE && config->states != sizes->states) ||
        (config->actions != PPL_NONE && config->actions != sizes->actions))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the learner has other sizes: %" PRIu32 " states and %" PRIu32 " actions",
                        sizes->states, sizes->actions);
    config->states = sizes->states;
    config->actions = replay->info.actions = sizes->actions;
    PPL_TRY(ppl_replay_read_notes(replay, notes, error));

    uint32_t levels = 0;
    for (uint32_t i = 0; i < replay->state_count; i++)
        if (replay->state[i].is_cut && replay->state[i].cut_count >= levels)
            levels = replay->state[i].cut_count + 1;
    if (config->bins && (levels == 0 || config->bins < levels))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "bins: the learner's states were not cut so");
    config->bins = 0;
    return PPL_OK;
}

static ppl_status prepare(ppl_replay *replay, const struct config *config, ppl_error *error)
{
    const bool has_actions = replay->action != PPL_NONE;
    const bool needs_labels = replay->state_count > 1 || config->bins;
    const bool has_states = config->states != PPL_NONE;
    if (needs_labels && has_states && config->states > 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "numbered states need a single column, and no bins");
    if (!has_actions && config->actions != PPL_NONE && config->actions > 1)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "say which column holds the %" PRIu32 " actions",
                        config->actions);

    replay->info.size = sizeof replay->info;
    replay->info.states = has_states ? config->states : 0;
    replay->info.actions = config->actions == PPL_NONE ? 1 : config->actions;
    const struct ppl_replay_plan plan = {
        .bins = config->bins,
        .knows_states = has_states || needs_labels,
        .knows_actions = !has_actions || config->actions != PPL_NONE,
    };
    PPL_TRY(ppl_replay_survey(replay, plan, error));
    if (!has_actions)
        PPL_TRY(ppl_replay_find_moves(replay, error));
    return ppl_replay_write_notes(replay, error);
}

ppl_status ppl_replay_open(const char *path, const ppl_setting *settings,
                           const ppl_body_info *sizes, const ppl_setting *notes,
                           ppl_replay **replay, ppl_error *error)
{
    struct config config = {.states = PPL_NONE, .actions = PPL_NONE};
    PPL_TRY(ppl_settings_read(table, settings, &config, error));
    ppl_replay *const made = calloc(1, sizeof *made);
    char *const state_list = strdup(config.state ? config.state : "state");
    ppl_status status = made && state_list ? find_columns(made, path, &config, state_list, error)
                                           : PPL_OUT_OF_MEMORY(error);
    free(state_list);
    if (status == PPL_OK && sizes)
        status = adopt_sizes(made, sizes, notes, &config, error);
    if (status == PPL_OK)
        status = prepare(made, &config, error);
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
    for (uint32_t i = 0; replay->state && i < replay->state_count; i++)
        free(replay->state[i].sample);
    free(replay->state);
    ppl_csv_free(replay->csv);
    ppl_labels_free(replay->action_names);
    ppl_settings_free(replay->notes);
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
    return replay->action_names ? ppl_labels_text(replay->action_names, action) : NULL;
}

const ppl_setting *ppl_replay_notes(const ppl_replay *replay)
{
    return replay->notes;
}

const char *ppl_replay_notice(const ppl_replay *replay, uint32_t index)
{
    return replay->notices ? ppl_labels_text(replay->notices, index) : NULL;
}
