/* The explorer's settings, and the parts that they call for. */
#include "agents/explorer/explorer_inside.h"

struct config {
    const char *strategy;
    const char *prior;
    const char *memory;
    bool adapts;
    struct ppl_stage_settings stage;
};

#define FIELD(name) offsetof(struct config, name)

const ppl_setting_info ppl_explorer_settings[] = {
    {"strategy", "NAME", "plan", "how actions are chosen", FIELD(strategy), PPL_SETTING_TEXT, 0, 0},
    {"prior", "NAME", "learned", "what is expected of an action before it is tried", FIELD(prior),
     PPL_SETTING_TEXT, 0, 0},
    {"memory", "auto|N", NULL,
     "past steps to predict from; auto where the body has hidden state, else 0", FIELD(memory),
     PPL_SETTING_TEXT, 0, 0},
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

static ppl_status read_depth(const char *text, uint32_t *depth, ppl_error *error)
{
    uint64_t number = PPL_MEMORY_AUTO;
    if (strcmp(text, "auto") != 0 &&
        ppl_parse_whole("memory", text, 0, PPL_MAX_MEMORY_DEPTH, &number, NULL) != PPL_OK)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "memory: \"%.64s\" is neither auto nor a whole number from 0 to %d", text,
                        PPL_MAX_MEMORY_DEPTH);
    *depth = (uint32_t)number;
    return PPL_OK;
}

static ppl_status add_memory(struct ppl_explorer *explorer, const ppl_body_info *info,
                             const char *setting, ppl_error *error)
{
    const ppl_strategy_info *const strategy = &explorer->strategy->info;
    const bool is_wanted = (info->traits & PPL_BODY_HIDDEN_STATE) && !strategy->is_control;
    uint32_t depth = is_wanted ? PPL_MEMORY_AUTO : 0;
    if (setting)
        PPL_TRY(read_depth(setting, &depth, error));
    if (depth == 0)
        return PPL_OK;
    if (strategy->is_control)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "memory: the strategy %s works only without it",
                        strategy->name);
    struct ppl_situation *const now = &explorer->now;
    return ppl_memory_new(now->model, depth, PPL_MEMORY_BYTES, &now->memory, error);
}

ppl_status ppl_explorer_set_up(struct ppl_explorer *explorer, const ppl_body_info *info,
                               const ppl_setting *settings, ppl_error *error)
{
    struct config config = {.stage = {.then = PPL_NONE, .threshold_bits = -1}};
    PPL_TRY(ppl_settings_read(ppl_explorer_settings, settings, &config, error));
    PPL_TRY(ppl_strategy_named(config.strategy, &explorer->strategy, error));
    PPL_TRY(ppl_stage_start(&explorer->stage, &config.stage, info, error));
    if (explorer->strategy->info.is_control && info->states == 0)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED,
                        "the strategy %s needs a simulation with numbered states", config.strategy);

    struct ppl_situation *const now = &explorer->now;
    PPL_TRY(ppl_model_new(info->states, info->actions, config.prior, &now->model, error));
    now->rows = ppl_counts_rows(now->model->self);
    if (config.adapts)
        PPL_TRY(ppl_model_adapt(now->model, error));
    PPL_TRY(add_memory(explorer, info, config.memory, error));

    const size_t size = explorer->strategy->size;
    explorer->strategy_self = size ? calloc(1, size) : NULL;
    now->scores = calloc(info->actions, sizeof *now->scores);
    return now->scores && (explorer->strategy_self || !size) ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}
