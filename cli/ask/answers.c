#include "ask/answers.h"

#include "ask/json.h"
#include "common/program.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { OUTCOMES_SHOWN = 10 };
#define LEAST_SHOWN 0.00005

static const char *name_of(const struct question *asked, ppl_where where)
{
    char name[PPL_NAME_SIZE];
    ppl_knowledge_name(&asked->known, where, name);
    return asked->json ? text_json(name) : as_text(name);
}

static const char *state_name(const struct question *asked, uint32_t state)
{
    return name_of(asked, (ppl_where){state, false});
}

const char *action_name(const struct question *asked, uint32_t action)
{
    const char *name = ppl_body_action_name(asked->known.names, action);
    name = name ? name : lasting_text("%" PRIu32, action);
    return asked->json ? text_json(name) : as_text(name);
}

/* One fact of a description: a key and its value, or a line. */
static void tell(const struct question *asked, const char *key, const char *text, double number)
{
    if (asked->json)
        printf(", %s: %s", text_json(key), text ? text_json(text) : number_json(number));
    else if (text || !isnan(number))
        printf("%-21s %s\n", as_text(key),
               text ? as_text(text)
                    : lasting_text(number == floor(number) ? "%.0f" : "%.4g", number));
}

static void tell_model(const struct question *asked)
{
    const ppl_knowledge *const known = &asked->known;
    ppl_view view = {.size = sizeof view};
    ppl_model_view(known->model, &view);
    double untried = 0;
    double ends = 0;
    for (uint32_t slot = 0; slot < view.slots; slot++) {
        const bool is_end = known->is_end && known->is_end[slot];
        ends += is_end;
        for (uint32_t action = 0; !is_end && action < view.actions; action++)
            untried += ppl_view_row(&view, slot, action)->tries == 0;
    }
    tell(asked, "model", ppl_model_type_of(view.owner)->name, NAN);
    tell(asked, "untried_actions", NULL, view.slots ? untried : NAN);
    tell(asked, "end_states", NULL, ends);
    tell(asked, "last_state",
         view.here < view.slots
             ? ppl_knowledge_name(known,
                                  (ppl_where){ppl_model_state_at(known->model, view.here), false},
                                  (char[PPL_NAME_SIZE]){""})
             : NULL,
         NAN);
}

static void tell_sensors(const struct question *asked, const ppl_body_info *info)
{
    printf(asked->json ? ", \"sensors\": [" : "sensors               ");
    for (uint32_t i = 0; i < info->sensor_count; i++) {
        const char *const text = ppl_sensor_format(info->sensors + i, (char[PPL_SENSOR_TEXT]){""});
        printf("%s%s", i ? ", " : "", asked->json ? text_json(text) : as_text(text));
    }
    putchar(asked->json ? ']' : '\n');
}

ppl_status describe(const struct question *asked, ppl_error *error)
{
    (void)error;
    const ppl_agent *const agent = asked->agent;
    const ppl_body_info *const info = ppl_agent_body_info(agent);
    const char *const type = ppl_agent_type_of(agent)->name;
    printf(asked->json ? "{\"agent\": %s" : "agent                 %s\n",
           asked->json ? text_json(type) : as_text(type));
    for (const ppl_setting *given = ppl_agent_settings(agent); given && given->name; given++)
        tell(asked, lasting_text("setting_%s", given->name), given->value, NAN);
    tell(asked, "body", asked->origin, NAN);
    tell(asked, "states", NULL, info->states ? (double)info->states : NAN);
    tell(asked, "actions", NULL, info->actions);
    printf(asked->json ? ", \"action_names\": [" : "action_names          ");
    for (uint32_t action = 0; action < info->actions; action++)
        printf("%s%s", action ? ", " : "", action_name(asked, action));
    putchar(asked->json ? ']' : '\n');
    if (info->sensor_count)
        tell_sensors(asked, info);
    tell(asked, "steps", NULL, (double)ppl_agent_progress(agent)->steps);
    tell(asked, "episodes", NULL, (double)ppl_agent_progress(agent)->episodes);

    const char *const *const names = ppl_agent_measure_names(agent);
    size_t count = 0;
    while (names[count])
        count++;
    double *const values = lasting(count + 1, sizeof *values);
    ppl_agent_measure(agent, values);
    for (size_t i = 0; i < count; i++)
        tell(asked, names[i], NULL, values[i]);
    if (asked->known.model)
        tell_model(asked);
    printf("%s", asked->json ? "}\n" : "");
    return PPL_OK;
}

static void print_outcomes(const struct question *asked, const ppl_model_outcome *outcomes,
                           uint32_t count)
{
    double rest = 1;
    printf("%s", asked->json ? "{\"outcomes\": [" : "probability  state\n");
    for (uint32_t i = 0; i < count; i++) {
        const double probability = outcomes[i].probability;
        if (!asked->json && (i == OUTCOMES_SHOWN || (i > 0 && probability < LEAST_SHOWN)))
            break;
        const char *const name = name_of(asked, (ppl_where){outcomes[i].state, true});
        if (asked->json)
            printf("%s{\"state\": %s, \"probability\": %s}", i ? ", " : "", name,
                   number_json(probability));
        else
            printf("%11.4f  %s\n", probability, name);
        rest -= probability;
    }
    if (asked->json)
        printf("], \"never_met\": %s}\n", number_json(rest > 1e-12 ? rest : 0));
    else if (rest >= LEAST_SHOWN)
        printf("%11.4f  (all others)\n", rest);
}

ppl_status predict(const struct question *asked, ppl_error *error)
{
    const ppl_knowledge *const known = &asked->known;
    ppl_where from;
    uint32_t count = 0;
    TRY(ppl_knowledge_find(known, asked->from, &from, error));
    ppl_model_outcome *const outcomes = lasting(ppl_knowledge_outcomes(known), sizeof *outcomes);
    TRY(ppl_knowledge_predict(known, from, asked->length, asked->actions, outcomes, &count, error));
    print_outcomes(asked, outcomes, count);
    return PPL_OK;
}

static ppl_status solve(const struct question *asked, ppl_policy **solved, ppl_error *error)
{
    if (!asked->to && !asked->known.rewards)
        return ppl_fail(error, PPL_E_ARGUMENT, "its body has no reward: give a goal with --to");
    if (!asked->to)
        return ppl_policy_for_reward(&asked->known, solved, error);
    ppl_where goal;
    TRY(ppl_knowledge_find(&asked->known, asked->to, &goal, error));
    return ppl_policy_for_goal(&asked->known, goal, solved, error);
}

static void print_route_json(const struct question *asked, const ppl_route *way)
{
    printf("{\"actions\": [");
    for (uint32_t i = 0; i < way->length; i++)
        printf("%s%" PRIu32, i ? ", " : "", way->actions[i]);
    printf("], \"states\": [");
    for (uint32_t i = 0; i <= way->length; i++)
        printf("%s%s", i ? ", " : "", state_name(asked, way->states[i]));
    printf("], \"expected_steps\": %s, \"probability\": %s}\n", number_json(way->expected_steps),
           number_json(way->probability));
}

/* A line for each stretch of one action. */
static void print_route(const struct question *asked, const ppl_route *way)
{
    printf("From %s: %.6g steps expected, arriving with probability %.4g\n",
           state_name(asked, way->states[0]), way->expected_steps, way->probability);
    for (uint32_t i = 0, first = 0; i < way->length; i++) {
        if (i + 1 < way->length && way->actions[i + 1] == way->actions[i])
            continue;
        printf("%6" PRIu32 " x %-12s to %s\n", i + 1 - first, action_name(asked, way->actions[i]),
               state_name(asked, way->states[i + 1]));
        first = i + 1;
    }
}

ppl_status route(const struct question *asked, ppl_error *error)
{
    ppl_where from;
    ppl_policy *solved = NULL;
    ppl_route way;
    TRY(ppl_knowledge_find(&asked->known, asked->from, &from, error));
    TRY(solve(asked, &solved, error));
    const ppl_status status = ppl_policy_route(solved, from, &way, error);
    if (status == PPL_OK)
        (asked->json ? print_route_json : print_route)(asked, &way);
    ppl_policy_free(solved);
    return status;
}

void print_advice(const struct question *asked, const char *state, ppl_advice advice, bool is_first)
{
    if (is_first && asked->json)
        printf("{\"policy\": [");
    else if (is_first)
        printf("%-16s %-12s %14s%s\n", "state", "action", asked->to ? "expected steps" : "value",
               asked->to ? "  probability" : "");
    if (asked->json)
        printf("%s{\"state\": %s, \"action\": %" PRIu32 ", \"value\": %s, \"probability\": %s}",
               is_first ? "" : ", ", state, advice.action, number_json(advice.value),
               number_json(advice.probability));
    else
        printf("%-16s %-12s %14.6g%s\n", state, action_name(asked, advice.action),
               asked->to ? -advice.value : advice.value,
               asked->to ? lasting_text("%13.4f", advice.probability) : "");
}

ppl_status policy(const struct question *asked, ppl_error *error)
{
    const ppl_model *const model = asked->known.model;
    ppl_policy *solved = NULL;
    TRY(solve(asked, &solved, error));
    const uint32_t states = ppl_model_states(model) && !ppl_model_is_hidden(model)
                                ? ppl_model_states(model)
                                : ppl_model_states_seen(model);
    uint32_t advised = 0;
    for (uint32_t state = 0; state < states; state++) {
        const ppl_advice advice = ppl_policy_advise(solved, state);
        if (advice.action != PPL_NONE)
            print_advice(asked, state_name(asked, state), advice, advised++ == 0);
    }
    ppl_policy_free(solved);
    return end_policy(asked, advised, error);
}

ppl_status end_policy(const struct question *asked, uint32_t advised, ppl_error *error)
{
    if (advised == 0)
        return ppl_fail(error, PPL_E_DOMAIN, "the learner knows no way to %.80s from elsewhere",
                        asked->to ? asked->to : "a reward");
    printf("%s", asked->json ? "]}\n" : "");
    return PPL_OK;
}
