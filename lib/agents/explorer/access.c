/* The public calls that reach into an explorer. */
#include "agents/explorer/inside.h"
#include "agents/handle.h"
#include "base/sized.h"
#include "models/history/type.h"
#include "models/ledger.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A strategy's table holds its description, in the same order. */
_Static_assert(offsetof(ppl_strategy_type, is_control) - offsetof(ppl_strategy_type, name) ==
                   offsetof(ppl_strategy_info, is_control),
               "");

const ppl_strategy_info *ppl_strategy_at(uint32_t index)
{
    const ppl_strategy_type *const type = ppl_registry_strategy_at(NULL, index);
    return type ? (const void *)((const char *)type + offsetof(ppl_strategy_type, name)) : NULL;
}

static struct ppl_explorer *explorer_in(const ppl_agent *agent)
{
    return ppl_agent_self(agent, ppl_explorer_type());
}

static ppl_status find_explorer(const ppl_agent *agent, struct ppl_explorer **explorer,
                                ppl_error *error)
{
    *explorer = explorer_in(agent);
    if (*explorer)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_ARGUMENT, "the agent is a %s, not an explorer",
                    ppl_agent_type_of(agent)->name);
}

ppl_status ppl_explorer_reveal(ppl_agent *agent, ppl_body *body, ppl_error *error)
{
    struct ppl_explorer *explorer = NULL;
    PPL_TRY(find_explorer(agent, &explorer, error));
    return ppl_agent_reveal(agent, body, error);
}

ppl_status ppl_explorer_set_objective(ppl_agent *agent, const ppl_objective *objective, void *user,
                                      ppl_error *error)
{
    struct ppl_explorer *explorer = NULL;
    PPL_TRY(find_explorer(agent, &explorer, error));
    ppl_objective known;
    ppl_copy_sized(&known, sizeof known, objective);
    if (!known.worth == !known.choose)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "an objective needs its size, and either worth or choose");
    if (known.worth)
        PPL_TRY(ppl_model_check_view(explorer->model, error));

    /* Values that were loaded are kept, so that a resumed run goes on exactly. */
    struct ppl_stage *const stage = &explorer->stage;
    stage->pursuit.is_solved &= stage->then != PPL_THEN_USER;
    stage->then = PPL_THEN_USER;
    stage->objective = known;
    stage->user = user;
    return PPL_OK;
}

ppl_status ppl_explorer_number_goal(ppl_body *body, const ppl_setting *settings,
                                    ppl_setting **numbered, ppl_error *error)
{
    const char *const goal = ppl_settings_value(settings, "goal");
    const ppl_body_info *const info = ppl_body_describe(body);
    char number[16] = "";
    uint32_t state = 0;
    const ppl_status status =
        goal && info->states ? ppl_body_find_state(body, goal, &state, error) : PPL_E_UNSUPPORTED;
    if (status == PPL_OK)
        snprintf(number, sizeof number, "%" PRIu32, state);
    else if (goal && info->states && !info->sensor_count) /* else it may be their values */
        return PPL_FAIL(error, status, "goal: %s", error ? error->message : "");
    const ppl_setting over[] = {{"goal", number}, {NULL, NULL}};
    return ppl_settings_overlay(settings, number[0] ? over : NULL, numbered, error);
}

static bool is_errand(const ppl_setting *setting)
{
    return strcmp(setting->name, "then") == 0 || strcmp(setting->name, "goal") == 0;
}

ppl_status ppl_explorer_redirect(ppl_agent *agent, const ppl_setting *settings, ppl_error *error)
{
    struct ppl_explorer *explorer = NULL;
    PPL_TRY(find_explorer(agent, &explorer, error));
    if (!settings || !settings->name)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "an errand needs then or goal");
    for (const ppl_setting *setting = settings; setting->name; setting++)
        if (!is_errand(setting))
            return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: only then and goal can change",
                            setting->name);

    ppl_setting *all = NULL;
    PPL_TRY(ppl_settings_overlay(agent->settings, settings, &all, error));
    ppl_setting *kept = all;
    for (const ppl_setting *setting = all; setting->name; setting++)
        if (!is_errand(setting) || ppl_settings_value(settings, setting->name))
            *kept++ = *setting;
    *kept = (ppl_setting){NULL, NULL};

    const ppl_status status = ppl_explorer_restage(explorer, all, error);
    ppl_settings_free(status == PPL_OK ? agent->settings : all);
    agent->settings = status == PPL_OK ? all : agent->settings;
    return status;
}

const ppl_model *ppl_explorer_model(const ppl_agent *agent)
{
    const struct ppl_explorer *const explorer = explorer_in(agent);
    return explorer ? explorer->stage.observed : NULL;
}

const ppl_memory *ppl_explorer_memory(const ppl_agent *agent)
{
    const struct ppl_explorer *const explorer = explorer_in(agent);
    const ppl_model *const trees =
        explorer ? ppl_model_part(explorer->model, ppl_history_type.name) : NULL;
    return trees && trees->declared == &ppl_history_type ? trees->self : NULL;
}

double ppl_explorer_loss_bits(const ppl_agent *agent)
{
    const struct ppl_explorer *const explorer = explorer_in(agent);
    return explorer ? ppl_loss_second_half_bits(&explorer->loss) : NAN;
}

double ppl_explorer_total_gain_bits(const ppl_agent *agent)
{
    const struct ppl_explorer *const explorer = explorer_in(agent);
    return explorer ? explorer->stage.earlier_bits + explorer->stage.window_bits : NAN;
}

ppl_status ppl_explorer_pig_bits(const ppl_agent *agent, double *bits, double *best_bits,
                                 ppl_error *error)
{
    struct ppl_explorer *explorer = NULL;
    PPL_TRY(find_explorer(agent, &explorer, error));
    if (!explorer->owner)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun");

    *best_bits = 0;
    for (uint32_t action = 0; action < explorer->now.view.actions; action++) {
        const double gain = ppl_view_gain_bits(&explorer->now.view, action);
        *best_bits = gain > *best_bits ? gain : *best_bits;
        if (bits)
            bits[action] = gain;
    }
    return PPL_OK;
}

bool ppl_explorer_has_switched(const ppl_agent *agent, uint64_t *steps)
{
    const struct ppl_explorer *const explorer = explorer_in(agent);
    if (!explorer || explorer->stage.steps_before == 0)
        return false;
    if (steps)
        *steps = explorer->stage.steps_before;
    return true;
}

ppl_status ppl_agent_knowledge(const ppl_agent *agent, ppl_knowledge *known, ppl_error *error)
{
    const struct ppl_explorer *const explorer = explorer_in(agent);
    const bool is_in_step = explorer && explorer->known == explorer->now.view.slots;
    known->model = ppl_agent_model(agent);
    known->is_end = is_in_step ? explorer->is_end : NULL;
    known->starts = is_in_step ? explorer->starts : NULL;
    known->rewards = is_in_step ? explorer->stage.rewards : NULL;
    if (!known->model)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "the agent %s keeps no model of its world",
                        ppl_agent_type_of(agent)->name);
    return PPL_OK;
}

ppl_status ppl_agent_plan_knowledge(const ppl_agent *agent, bool for_reward, ppl_knowledge *known,
                                    ppl_ledger **ledger, ppl_error *error)
{
    const struct ppl_explorer *const explorer = explorer_in(agent);
    *ledger = NULL;
    PPL_TRY(ppl_agent_knowledge(agent, known, error));
    if (!explorer || !ppl_venture_serves(&explorer->stage.venture, &explorer->now, for_reward))
        return PPL_OK;

    ppl_ledger *const dealt = malloc(sizeof *dealt);
    ppl_knowledge own;
    const ppl_status status =
        dealt ? ppl_ledger_open(known, explorer->stage.venture.part, dealt, &own, error)
              : PPL_OUT_OF_MEMORY(error);
    if (status != PPL_OK) {
        ppl_ledger_free(dealt);
        return status;
    }
    known->model = own.model;
    known->is_end = own.is_end;
    known->starts = own.starts;
    known->rewards = known->rewards ? own.rewards : NULL;
    *ledger = dealt;
    return PPL_OK;
}
