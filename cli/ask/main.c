/* ppl-ask: question a saved learner. */
#include "ask/sensors.h"
#include "common/help.h"
#include "common/options.h"
#include "common/program.h"
#include "common/types.h"

#include <ppl/checkpoint.h>
#include <string.h>

#define ROW(...) OPTION(struct question, __VA_ARGS__)
static const ppl_setting_info options[] = {
    ROW(from, "from", "STATE", NULL, TEXT, 0, 0, "where to start, by name or number"),
    ROW(to, "to", "STATE", NULL, TEXT, 0, 0, "the goal"),
    ROW(action_list, "actions", "A[,A...]", NULL, TEXT, 0, 0,
        "the actions taken, by name or number"),
    ROW(json, "json", NULL, NULL, FLAG, 0, 0, "answer with one JSON object"),
    {0}};

/* Each lists the options that it needs, and those that it takes. */
static const struct kind {
    const char *name, *needs, *takes, *summary;
    answer_fn *by_states, *by_readings;
} KINDS[] = {
    {"describe", "", "", "what it is, and what it has learned (the default)", describe, NULL},
    {"predict", "from actions", "from actions", "where --actions lead, --from a state", predict,
     predict_readings},
    {"route", "from to", "from to", "the best way --from a state --to another", route,
     route_by_readings},
    {"policy", "", "to", "what to do in each state, for reward or to get --to a state", policy,
     policy_by_readings},
    {0}};

static void list_questions(void)
{
    for (const struct kind *kind = KINDS; kind->name; kind++)
        print_entry(kind->name, kind->summary);
}

static const struct kind *kind_asked(const struct command_line *line)
{
    const struct kind *kind = KINDS;
    while (line->operand_count > 1 && kind->name && strcmp(kind->name, line->operands[1]) != 0)
        kind++;
    if (!kind->name)
        refuse("no question \"%s\": after the file, give predict, route or policy",
               line->operands[1]);
    for (const ppl_setting_info *option = options; option->placeholder; option++) {
        const bool is_given = given_value(line, option->name);
        if (!is_given && strstr(kind->needs, option->name))
            refuse("%s needs --%s %s", kind->name, option->name, option->placeholder);
        if (is_given && !strstr(kind->takes, option->name))
            refuse("--%s does not go with the question %s", option->name, kind->name);
    }
    return kind;
}

static ppl_status load(const ppl_checkpoint *saved, struct question *asked, ppl_error *error)
{
    TRY(ppl_checkpoint_load_agent_with(saved, plugin_types(), &asked->agent, error));
    asked->origin = ppl_checkpoint_origin(saved, &(const ppl_setting *){NULL}, &(ppl_seed){0});
    return ppl_checkpoint_open_names(saved, asked->agent, &asked->known.names, error);
}

static ppl_status read_actions(struct question *asked, ppl_error *error)
{
    const char *list = asked->action_list;
    asked->length = list != NULL;
    for (const char *letter = list; letter && *letter; letter++)
        asked->length += *letter == ',';
    asked->actions = lasting(asked->length + 1, sizeof *asked->actions);
    for (size_t i = 0; i < asked->length; i++)
        TRY(ppl_body_find_action(asked->known.names, take_item(&list), asked->actions + i, error));
    return PPL_OK;
}

int main(int argc, char **argv)
{
    load_plugins(argc, argv);
    const struct option_group groups[] = {
        {"Questions", .list = list_questions}, {"Options", .table = options}, {0}};
    const struct command command = {
        .usage = "ppl-ask FILE.ppl [QUESTION] [OPTION]...",
        .about = "Question a saved learner. It needs no body, and changes nothing.",
        .examples = "  ppl-ask maze.ppl predict --from 0,0 --actions east,east\n"
                    "  ppl-ask maze.ppl route --from 0,0 --to 5,5\n"
                    "  ppl-ask lake.ppl policy --json",
        .groups = groups,
        .least_operands = 1,
        .most_operands = 2};
    const struct command_line line = parse_command_line(&command, argc, argv);
    const struct kind *const kind = kind_asked(&line);
    struct question asked = {.known.size = sizeof asked.known};
    read_options(&line, options, &asked);

    ppl_error error = {""};
    ppl_checkpoint *saved = NULL;
    must(ppl_checkpoint_read(line.operands[0], &saved, &error), &error);
    ppl_ledger *ledger = NULL;
    const bool for_reward = kind->by_states == policy && !asked.to;
    ppl_status status = load(saved, &asked, &error);
    if (status != PPL_OK)
        ppl_fail(&error, status, "%s: %s", line.operands[0], error.message);
    else
        status = ppl_agent_plan_knowledge(asked.agent, for_reward, &asked.known, &ledger, &error);
    if (status == PPL_OK)
        status = read_actions(&asked, &error);
    /* An agent that has no model can still say what it is. */
    if (status == PPL_OK || (asked.known.names && kind->by_states == describe))
        status = answer(&asked, kind->by_states, kind->by_readings, &error);
    ppl_ledger_free(ledger);
    ppl_body_free(asked.known.names);
    ppl_agent_free(asked.agent);
    ppl_checkpoint_free(saved);
    return finish(status, &error);
}
