/* The explorer's settings, and the parts that they call for. */
#include "agents/explorer/inside.h"
#include "planning/strategies.h"

#include <stdlib.h>
#include <string.h>

struct config {
    const char *strategy;
    const char *prior;
    const char *model;
    const char *memory;
    bool adapts;
    struct ppl_stage_settings stage;
};

#define FIELD(name) offsetof(struct config, name)

const ppl_setting_info ppl_explorer_settings[] = {
    {"strategy", "NAME", "plan", "how actions are chosen", FIELD(strategy), PPL_SETTING_TEXT, 0, 0},
    {"prior", "NAME", "learned", "what is expected of an action before it is tried", FIELD(prior),
     PPL_SETTING_TEXT, 0, 0},
    {"model", "NAME", NULL, "what learns and predicts; chosen by memory unless given", FIELD(model),
     PPL_SETTING_TEXT, 0, 0},
    {"memory", "auto|history|N", NULL,
     "past steps to predict from, and with auto hidden states too; auto where the body has hidden "
     "state, else 0",
     FIELD(memory), PPL_SETTING_TEXT, 0, 0},
    {"adapt", NULL, NULL, "relearn whatever turns surprising, for a world that changes",
     FIELD(adapts), PPL_SETTING_FLAG, 0, 0},
    {"then", "stop|reward|state|predictable", NULL, "what to do once little is being learned",
     FIELD(stage.then), PPL_SETTING_CHOICE, 0, 0},
    {"gain-threshold", "BITS", NULL,
     "the gain per action that counts as little, 0.01 unless given; alone, it means then stop",
     FIELD(stage.threshold_bits), PPL_SETTING_REAL, 0, 1e6},
    {"goal", "STATE", NULL, "the state to go to once little is being learned", FIELD(stage.goal),
     PPL_SETTING_TEXT, 0, 0},
    {0},
};

enum { SPEC_SIZE = 16 };

/* The model that the setting memory stands for. */
static ppl_status read_memory(const char *text, char spec[SPEC_SIZE], ppl_error *error)
{
    uint64_t depth = 0;
    if (strcmp(text, "auto") == 0)
        snprintf(spec, SPEC_SIZE, "mixture");
    else if (strcmp(text, "history") == 0)
        snprintf(spec, SPEC_SIZE, "history");
    else if (ppl_parse_whole("memory", text, 0, PPL_MAX_MEMORY_DEPTH, &depth, NULL) == PPL_OK)
        snprintf(spec, SPEC_SIZE, depth ? "history:%u" : "counts", (unsigned)depth);
    else
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "memory: \"%.64s\" is not auto, history or a whole number from 0 to %d",
                        text, PPL_MAX_MEMORY_DEPTH);
    return PPL_OK;
}

static ppl_status make_model(struct ppl_explorer *explorer, ppl_model_setup setup,
                             const struct config *config, ppl_error *error)
{
    const ppl_strategy_type *const strategy = &explorer->strategy;
    const bool wants_memory = (setup.info->traits & PPL_BODY_HIDDEN_STATE) && !strategy->is_control;
    char spec[SPEC_SIZE];
    if (config->model && config->memory)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "model and memory both choose the model: give one");
    PPL_TRY(read_memory(config->memory ? config->memory
                        : wants_memory ? "auto"
                                       : "0",
                        spec, error));
    char of_sensors[2 * SPEC_SIZE];
    snprintf(of_sensors, sizeof of_sensors, "sensors:%s", spec);
    /* On a body that numbers its states too, a memory other than auto asks for their table alone.
     */
    const bool wants_table =
        strategy->is_control || (config->memory && strcmp(config->memory, "auto") != 0);
    const bool wants_sensors = setup.info->sensor_count > 0 && !(setup.info->states && wants_table);
    setup.spec = config->model ? config->model : wants_sensors ? of_sensors : spec;
    setup.prior = config->prior;
    setup.adapts = config->adapts;
    PPL_TRY(ppl_model_open(&setup, &explorer->model, error));

    const ppl_model *const model = explorer->now.model = explorer->model;
    explorer->stage.observed = ppl_model_observed_part(model);
    ppl_model_fill_view(model, &explorer->now.view);
    explorer->stage.venture.part = ppl_venture_part(model);
    if (strategy->is_control && (!model->type.view || model->type.emission))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the strategy %s works only without memory or hidden states",
                        strategy->name);
    struct ppl_stage *const stage = &explorer->stage;
    PPL_TRY(ppl_stage_find_quest(stage, model, error));
    const bool plans = stage->then != PPL_NONE && stage->then != PPL_THEN_STOP && !stage->has_quest;
    return plans || !strategy->needs_no_states ? ppl_model_check_view(model, error) : PPL_OK;
}

static ppl_status name_measures(struct ppl_explorer *explorer, ppl_error *error)
{
    static const char *const OWN[PPL_OWN_MEASURES] = {
        "states_seen",        "transitions_seen", "loss_bits",
        "first_stage_steps",  "total_gain_bits",  "reward_per_step",
        "return_per_episode", "goal_reached",     "hidden_states"};
    memcpy(explorer->measure_names, OWN, sizeof OWN);
    const ppl_model_type *const type = &explorer->model->type;
    for (size_t i = 0; type->measure && type->measure_names && type->measure_names[i]; i++) {
        if (i == PPL_MODEL_MEASURES)
            return PPL_FAIL(error, PPL_E_LIMIT, "a model has at most %d measures",
                            PPL_MODEL_MEASURES);
        explorer->measure_names[PPL_OWN_MEASURES + i] = type->measure_names[i];
        explorer->model_measures++;
    }

    static const char *const TRACES[PPL_OWN_TRACES] = {"probability", "predicted_bits",
                                                       "actual_bits", "stage"};
    memcpy(explorer->trace_names, TRACES, sizeof TRACES);
    PPL_TRY(ppl_errors_new(explorer->model, &explorer->errors, error));
    const struct ppl_errors *const errors = explorer->errors;
    const char **measure = explorer->measure_names + PPL_OWN_MEASURES + explorer->model_measures;
    for (uint32_t i = 0; errors && i < errors->count; i++) {
        explorer->trace_names[PPL_OWN_TRACES + i] = errors->of[i].trace_name;
        if (errors->sensors[i].levels == 0)
            *measure++ = errors->of[i].measure_name;
    }
    return PPL_OK;
}

static ppl_status make_arrays(struct ppl_explorer *explorer, uint32_t actions, ppl_error *error)
{
    char *const self = explorer->strategy_self = calloc(1, explorer->strategy.self_size + 1);
    explorer->now.scores = calloc(actions, sizeof *explorer->now.scores);
    if (!self || !explorer->now.scores)
        return PPL_OUT_OF_MEMORY(error);

    struct ppl_stage *const stage = &explorer->stage;
    struct ppl_array *array = explorer->arrays;
    *array++ = (struct ppl_array){&explorer->is_end, sizeof *explorer->is_end};
    *array++ = (struct ppl_array){&explorer->is_dead_end, sizeof *explorer->is_dead_end};
    *array++ = (struct ppl_array){&explorer->times_stopped, sizeof *explorer->times_stopped};
    *array++ = (struct ppl_array){&explorer->starts, sizeof *explorer->starts};
    *array++ = (struct ppl_array){&stage->pursuit.values, sizeof *stage->pursuit.values};
    if (stage->tracks_rewards)
        *array++ = (struct ppl_array){&stage->rewards, actions * sizeof *stage->rewards};
    const ppl_slot_array *const list = explorer->strategy.arrays;
    for (size_t i = 0; list && list[i].item_size; i++) {
        if (i == PPL_STRATEGY_ARRAYS)
            return PPL_FAIL(error, PPL_E_LIMIT, "a strategy has at most %zu slot arrays", i);
        *array++ = (struct ppl_array){self + list[i].offset,
                                      list[i].item_size * (list[i].per_action ? actions : 1)};
    }
    return PPL_OK;
}

ppl_status ppl_explorer_set_up(struct ppl_explorer *explorer, ppl_model_setup setup,
                               const ppl_setting *settings, ppl_error *error)
{
    struct config config = {.stage = {.then = PPL_NONE, .threshold_bits = -1}};
    PPL_TRY(ppl_settings_read(ppl_explorer_settings, settings, &config, error));
    PPL_TRY(ppl_strategy_named(setup.registry, config.strategy, &explorer->strategy, error));
    PPL_TRY(ppl_stage_start(&explorer->stage, &config.stage, setup.info, error));
    if (explorer->strategy.is_control && setup.info->states == 0)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED,
                        "the strategy %s needs a simulation with numbered states", config.strategy);
    PPL_TRY(make_model(explorer, setup, &config, error));
    PPL_TRY(name_measures(explorer, error));
    return make_arrays(explorer, setup.info->actions, error);
}

ppl_status ppl_explorer_restage(struct ppl_explorer *explorer, const ppl_setting *settings,
                                ppl_error *error)
{
    struct config config = {.stage = {.then = PPL_NONE, .threshold_bits = -1}};
    struct ppl_stage stage = explorer->stage;
    PPL_TRY(ppl_settings_read(ppl_explorer_settings, settings, &config, error));
    PPL_TRY(ppl_stage_start(&stage, &config.stage, &explorer->model->info, error));
    PPL_TRY(ppl_stage_find_quest(&stage, explorer->model, error));
    if (stage.then != PPL_THEN_STOP && !stage.has_quest)
        PPL_TRY(ppl_model_check_view(explorer->model, error));
    stage.steps_before = stage.steps_before ? stage.steps_before : explorer->loss.steps;
    stage.has_arrived = stage.pursuit.is_solved = stage.venture.pursuit.is_solved = false;
    stage.waited = 0;
    stage.objective = (ppl_objective){0};
    explorer->stage = stage;
    return PPL_OK;
}
