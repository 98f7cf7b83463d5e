/* The first reading of a file: its runs, its actions, and what its states are. */
#include "base/check.h"
#include "io/replay_inside.h"

#include <stdlib.h>
#include <string.h>

struct survey {
    struct ppl_replay_plan plan;
    ppl_random *random;
    uint8_t *is_met; /* [PPL_MAX_STATES / 8] a bit for each number; NULL once a state is none */
    uint32_t states_met, state_bound;
};

/* The number that text is, if it is written as 7 or 7.0 and is below bound; or PPL_NONE. */
static uint32_t plain_number(const char *text, uint32_t bound)
{
    if (text[0] < '0' || text[0] > '9' || (text[0] == '0' && text[1] >= '0' && text[1] <= '9'))
        return PPL_NONE;
    uint32_t number = 0;
    for (; *text >= '0' && *text <= '9' && number < bound; text++)
        number = number * 10 + (uint32_t)(*text - '0');
    if (*text == '.' || *text == ',')
        text += 1 + strspn(text + 1, "0");
    return *text || number >= bound ? PPL_NONE : number;
}

static void note_state(struct survey *survey, const char *label)
{
    if (!survey->is_met || !label || !*label)
        return;
    const uint32_t state = plain_number(label, PPL_MAX_STATES);
    if (state == PPL_NONE) {
        free(survey->is_met);
        survey->is_met = NULL;
        return;
    }
    const uint8_t bit = (uint8_t)(1U << state % 8);
    survey->states_met += !(survey->is_met[state / 8] & bit);
    survey->is_met[state / 8] |= bit;
    if (state >= survey->state_bound)
        survey->state_bound = state + 1;
}

static ppl_status note_action(ppl_replay *replay, const struct survey *survey, ppl_error *error)
{
    const char *const name = ppl_replay_label(replay, replay->action);
    if (!replay->action_names || !name || !*name ||
        ppl_labels_find(replay->action_names, name) != PPL_NONE)
        return PPL_OK;
    if (survey->plan.knows_actions) {
        ppl_error cause;
        ppl_fail(&cause, PPL_E_FORMAT, "the learner has no action \"%.40s\"", name);
        return ppl_replay_fail(replay, PPL_E_FORMAT, cause.message, error);
    }
    if (ppl_labels_count(replay->action_names) == PPL_MAX_ACTIONS)
        return ppl_replay_fail(replay, PPL_E_LIMIT,
                               "more than 1024 distinct actions; is this the right column?", error);
    ppl_error cause;
    uint32_t action = 0;
    const ppl_status status = ppl_labels_add(replay->action_names, name, &action, &cause);
    return status == PPL_OK ? PPL_OK : ppl_replay_fail(replay, status, cause.message, error);
}

static ppl_status read_all(ppl_replay *replay, struct survey *survey, ppl_error *error)
{
    for (;;) {
        bool found = false;
        bool starts_run = false;
        PPL_TRY(ppl_replay_read_row(replay, &found, &starts_run, error));
        if (!found)
            break;
        if (replay->rows++ == 0)
            replay->run_number = replay->place.run;
        replay->runs += starts_run;
        note_state(survey, ppl_replay_label(replay, replay->state->column));
        note_state(survey, ppl_replay_label(replay, replay->next));
        PPL_TRY(note_action(replay, survey, error));
        if (survey->plan.bins)
            PPL_TRY(ppl_replay_sample(replay, survey->random, error));
    }
    if (replay->rows == 0)
        return PPL_FAIL(error, PPL_E_FORMAT, "%s: the file has a header but no rows",
                        ppl_csv_path(replay->csv));
    return PPL_OK;
}

/* Actions keep their numbers if those leave no gap, which would look like an action never tried. */
static ppl_status settle_actions(ppl_replay *replay, ppl_error *error)
{
    const uint32_t count = ppl_labels_count(replay->action_names);
    if (count == 0)
        return PPL_FAIL(error, PPL_E_FORMAT, "%s: the action column is empty",
                        ppl_csv_path(replay->csv));
    uint32_t highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t number =
            plain_number(ppl_labels_text(replay->action_names, i), PPL_MAX_ACTIONS);
        highest = number > highest ? number : highest;
    }
    replay->info.actions = count;
    if (highest != PPL_NONE && (highest < count || replay->is_own_log)) {
        replay->info.actions = highest + 1;
        ppl_labels_free(replay->action_names);
        replay->action_names = NULL;
    }
    return PPL_OK;
}

static ppl_status conduct(ppl_replay *replay, struct survey *survey, ppl_error *error)
{
    const struct ppl_replay_plan plan = survey->plan;
    if (!plan.knows_actions)
        PPL_TRY(ppl_labels_new(&replay->action_names, error));
    if (!plan.knows_states && !(survey->is_met = calloc(PPL_MAX_STATES / 8, 1)))
        return PPL_OUT_OF_MEMORY(error);
    PPL_TRY(ppl_random_new((ppl_seed){0, 0}, PPL_RANDOM_USER, &survey->random, error));
    PPL_TRY(read_all(replay, survey, error));

    if (plan.bins)
        ppl_replay_find_cuts(replay, plan.bins);
    /* Numbers with wide gaps are names, not a count of states. */
    if (survey->is_met && (replay->is_own_log || 2 * survey->states_met >= survey->state_bound))
        replay->info.states = survey->state_bound;
    return plan.knows_actions ? PPL_OK : settle_actions(replay, error);
}

/* How many columns hold what the survey reads. PPL_NONE plus 1 is 0. */
static uint32_t columns_surveyed(const ppl_replay *replay)
{
    const uint32_t others[] = {replay->action, replay->next, replay->run, replay->step};
    uint32_t columns = 0;
    for (size_t i = 0; i < PPL_COUNT_OF(others); i++)
        columns = others[i] + 1 > columns ? others[i] + 1 : columns;
    for (uint32_t i = 0; i < replay->state_count; i++)
        columns = replay->state[i].column < columns ? columns : replay->state[i].column + 1;
    return columns;
}

ppl_status ppl_replay_survey(ppl_replay *replay, struct ppl_replay_plan plan, ppl_error *error)
{
    struct survey survey = {.plan = plan};
    const uint32_t columns = columns_surveyed(replay);
    ppl_csv_narrow(replay->csv, columns);
    const ppl_status status = conduct(replay, &survey, error);
    /* Any file but our own is then read in full, to catch rows whose fields have shifted. */
    const uint32_t with_episode = replay->episode + 1 > columns ? replay->episode + 1 : columns;
    ppl_csv_narrow(replay->csv, replay->is_own_log ? with_episode : 0);
    ppl_random_free(survey.random);
    free(survey.is_met);
    return status == PPL_OK ? ppl_replay_rewind(replay, error) : status;
}
