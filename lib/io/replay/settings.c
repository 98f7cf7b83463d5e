#include "io/replay/settings.h"

#include <stdlib.h>
#include <string.h>

#define FIELD(name) offsetof(struct reading_plan, name)

static const ppl_setting_info table[] = {
    {"state", "COL[,COL...]", NULL, "the state's columns, by name or by number from 1",
     FIELD(lists[STATES]), PPL_SETTING_TEXT, 0, 0},
    {"action", "COL", NULL, "the action taken in that state; without it, the move is the choice",
     FIELD(lists[ACTIONS]), PPL_SETTING_TEXT, 0, 0},
    {"next", "COL[,COL...]", NULL, "the outcome, if a row holds its own", FIELD(lists[NEXTS]),
     PPL_SETTING_TEXT, 0, 0},
    {"episode", "COL[,COL...]", NULL, "what stays the same in the consecutive rows of an episode",
     FIELD(lists[EPISODES]), PPL_SETTING_TEXT, 0, 0},
    {"end", "COL[,COL...]", NULL, "a flag that is true or 1 in an episode's last row",
     FIELD(lists[ENDS]), PPL_SETTING_TEXT, 0, 0},
    {"truncated", "COL[,COL...]", NULL, "the same, where it was only cut off, as by a time limit",
     FIELD(lists[TRUNCATIONS]), PPL_SETTING_TEXT, 0, 0},
    {"subject", "COL", NULL, "whose rows these are; each subject teaches a learner of its own",
     FIELD(lists[SUBJECTS]), PPL_SETTING_TEXT, 0, 0},
    {"reward", "COL", NULL, "what the row's action earned; without actions, what arriving did",
     FIELD(lists[REWARDS]), PPL_SETTING_TEXT, 0, 0},
    {"cut", "COL[,COL...]", NULL, "the columns that --bins cuts, if not all that hold numbers",
     FIELD(lists[CUTS]), PPL_SETTING_TEXT, 0, 0},
    {"real", "COL[,COL...]", NULL, "the state's real-valued sensors, if not those that look so",
     FIELD(lists[REALS]), PPL_SETTING_TEXT, 0, 0},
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

/* Lists the settings in force: those given, and for the rest those of the earlier replay. */
static ppl_status merge(const ppl_setting *given, const ppl_setting *notes, bool is_resumed,
                        ppl_setting *merged, ppl_error *error)
{
    static const char *const fixed[] = {"bins", "cut", "real", "exact-labels", NULL};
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

/* The names in the lists, each role's in turn. */
struct column_names {
    char *text[ROLES];
    uint32_t count[ROLES];
    const char *items[ROLES * PPL_REPLAY_MAX_COLUMNS + 1];
};

/* Parts each list, and trims its items. An empty list is none. */
static ppl_status split(const struct reading_plan *plan, struct column_names *names,
                        ppl_error *error)
{
    const char **item = names->items;
    for (enum role role = STATES; role < ROLES; role++) {
        const char *const list = plan->lists[role];
        if (role != STATES && (!list || !*list))
            continue;
        char *rest = names->text[role] = strdup(list ? list : "state");
        if (!rest)
            return PPL_OUT_OF_MEMORY(error);
        const char *const parting = strchr(table[role].placeholder, ',') ? "," : "";
        for (char *name = NULL; (name = strsep(&rest, parting));) {
            name += strspn(name, " ");
            for (size_t length = strlen(name); length > 0 && name[length - 1] == ' ';)
                name[--length] = '\0';
            if (!*name || names->count[role]++ == PPL_REPLAY_MAX_COLUMNS)
                return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: give from 1 to %d columns, none empty",
                                table[role].name, PPL_REPLAY_MAX_COLUMNS);
            *item++ = name;
        }
    }
    return PPL_OK;
}

static ppl_status find_columns(ppl_replay *replay, const char *path, struct reading_plan *plan,
                               struct column_names *names, ppl_error *error)
{
    PPL_TRY(split(plan, names, error));
    const ppl_csv_options options = {.size = sizeof options,
                                     .header = (ppl_csv_header)plan->header,
                                     .columns = names->items,
                                     .rewinds = true};
    PPL_TRY(ppl_csv_open(path, &options, &replay->csv, error));
    const char *const *name = names->items;
    for (enum role role = STATES; role < ROLES; role++) {
        for (; plan->count[role] < names->count[role]; name++) {
            uint32_t at = 0;
            PPL_TRY(ppl_csv_find(replay->csv, *name, &at, error));
            const bool is_flag = role == ENDS || role == TRUNCATIONS;
            if (plays(plan, role, at) || (is_flag && plays(plan, EPISODES, at)))
                return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: column %.40s is given twice",
                                table[role].name, *name);
            if (role >= CUTS && !plays(plan, STATES, at))
                return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: column %.40s is not in the state",
                                table[role].name, *name);
            plan->at[role][plan->count[role]++] = at;
        }
    }
    return PPL_OK;
}

static void fill_role(const ppl_replay *replay, struct reading_plan *plan, enum role role,
                      const char *name)
{
    if (!plan->count[role] &&
        (plan->at[role][0] = ppl_replay_column_called(replay, name)) != PPL_NONE)
        plan->count[role] = 1;
}

/* Fills in what a log of our own says for itself. */
static void adopt_own_columns(ppl_replay *replay, struct reading_plan *plan)
{
    static const char *const names[] = {"run", "step", "action", "next"};
    replay->run = replay->step = PPL_NONE;
    replay->subject = plan->count[SUBJECTS] ? *plan->at[SUBJECTS] : PPL_NONE;
    replay->reward = plan->count[REWARDS] ? *plan->at[REWARDS] : PPL_NONE;
    replay->is_own_log = plan->count[STATES] == 1 && !plan->count[REALS] &&
                         *plan->at[STATES] == ppl_replay_column_called(replay, "state");
    for (size_t i = 0; i < PPL_COUNT_OF(names); i++)
        replay->is_own_log &= ppl_replay_column_called(replay, names[i]) != PPL_NONE;
    if (!replay->is_own_log)
        return;

    if (!plan->lists[STATES])
        fill_role(replay, plan, ACTIONS, "action");
    fill_role(replay, plan, NEXTS, "next");
    fill_role(replay, plan, EPISODES, "episode");
    fill_role(replay, plan, EPISODES, "trial");
    /* Runs that are named as the episodes all teach one learner. */
    if (plan->count[SUBJECTS] || plays(plan, EPISODES, ppl_replay_column_called(replay, "run")))
        return;
    replay->run = ppl_replay_column_called(replay, "run");
    /* Other programs use the same five names, but may count steps from 0, or in each episode. */
    if (ppl_replay_column_called(replay, "predicted_bits") != PPL_NONE ||
        ppl_replay_column_called(replay, "q_epistemic") != PPL_NONE)
        replay->step = ppl_replay_column_called(replay, "step");
}

/* Returns why some settings contradict each other, or have no effect; or NULL. */
static const char *objection_to(const struct reading_plan *plan)
{
    const uint32_t *const count = plan->count;
    if (count[NEXTS] && count[NEXTS] != count[STATES])
        return "--next needs a column for each of the state's";
    if (count[NEXTS] && memcmp(plan->at[NEXTS], plan->at[STATES], sizeof *plan->at) == 0)
        return "--next names the state itself";
    if (plan->interleaved && !count[EPISODES])
        return "--interleaved needs --episode";
    if (plan->interleaved && count[NEXTS])
        return "--interleaved has no effect where each row holds its own outcome";
    if (count[SUBJECTS] &&
        (plays(plan, STATES, *plan->at[SUBJECTS]) || plays(plan, ACTIONS, *plan->at[SUBJECTS])))
        return "--subject names a column of the state or the action";
    if (count[CUTS] && !plan->bins)
        return "--cut needs --bins";
    if (count[REALS] && (plan->bins || plan->states != PPL_NONE))
        return "--real goes with neither --bins nor --states";
    if ((count[STATES] > 1 || plan->bins) && plan->states != PPL_NONE && plan->states > 0)
        return "numbered states need a single column, and no bins";
    if (!count[ACTIONS] && plan->actions != PPL_NONE)
        return "--actions needs --action";
    return NULL;
}

ppl_status ppl_replay_plan(ppl_replay *replay, const char *path, const ppl_setting *settings,
                           const ppl_setting *notes, struct reading_plan *plan, ppl_error *error)
{
    _Static_assert(PPL_COUNT_OF(table) <= PPL_COUNT_OF(plan->in_force), "room for each setting");
    *plan = (struct reading_plan){.states = PPL_NONE, .actions = PPL_NONE};
    PPL_TRY(ppl_settings_read(table, settings, plan, error));
    PPL_TRY(merge(settings, notes, replay->is_resumed, plan->in_force, error));
    PPL_TRY(ppl_settings_read(table, plan->in_force, plan, error));

    struct column_names names = {0};
    const ppl_status status = find_columns(replay, path, plan, &names, error);
    for (enum role role = STATES; role < ROLES; role++)
        free(names.text[role]);
    PPL_TRY(status);
    adopt_own_columns(replay, plan);
    if (!plan->lists[STATES] && !replay->is_own_log)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: say which columns hold the state", path);
    const char *const objection = objection_to(plan);
    return objection ? PPL_FAIL(error, PPL_E_ARGUMENT, "%s", objection) : PPL_OK;
}
