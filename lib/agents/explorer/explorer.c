/* The explorer as an agent. A step makes room first, so that it happens wholly or not at all. */
#include "agents/explorer/explorer_inside.h"

#include <math.h>

static void destroy(void *self)
{
    struct ppl_explorer *const explorer = self;
    if (explorer->strategy_self && explorer->strategy->release)
        explorer->strategy->release(explorer->strategy_self);
    free(explorer->strategy_self);
    ppl_stage_release(&explorer->stage);
    ppl_memory_free(explorer->now.memory);
    ppl_model_free(explorer->now.model);
    free(explorer->now.is_end);
    free(explorer->now.scores);
    free(explorer);
}

static ppl_status create(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error)
{
    struct ppl_explorer *const explorer = calloc(1, sizeof *explorer);
    if (!explorer)
        return PPL_OUT_OF_MEMORY(error);
    explorer->now.random = ppl_random_start(seed, PPL_RANDOM_AGENT);
    explorer->probability = NAN;
    ppl_loss_start(&explorer->loss);

    const ppl_status status = ppl_explorer_set_up(explorer, info, settings, error);
    if (status == PPL_OK)
        *self = explorer;
    else
        destroy(explorer);
    return status;
}

static ppl_status grow(struct ppl_explorer *explorer, size_t slots, ppl_error *error)
{
    if (slots <= explorer->capacity)
        return PPL_OK;
    PPL_TRY(PPL_RESIZE(explorer->now.is_end, slots, error));
    PPL_TRY(ppl_stage_grow(&explorer->stage, &explorer->now, slots, error));
    if (explorer->strategy->grow)
        PPL_TRY(explorer->strategy->grow(explorer->strategy_self, &explorer->now, slots, error));
    explorer->capacity = slots;
    return PPL_OK;
}

static ppl_status reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    struct ppl_explorer *const explorer = self;
    PPL_TRY(ppl_model_reserve(explorer->now.model, states, transitions, error));
    if (explorer->now.memory)
        PPL_TRY(ppl_memory_reserve(explorer->now.memory, error));
    const uint32_t bound = ppl_model_states(explorer->now.model);
    const uint32_t most = bound ? bound : PPL_MAX_STATES;
    return grow(explorer, (size_t)(states < most ? states : most) + 1, error);
}

/* Takes what the next observation could need, apart from the model's share. */
static inline ppl_status make_room(struct ppl_explorer *explorer, ppl_error *error)
{
    if (explorer->known >= explorer->capacity)
        PPL_TRY(grow(explorer, 2 * explorer->capacity + 16, error));
    return explorer->now.memory ? ppl_memory_make_room(explorer->now.memory, error) : PPL_OK;
}

/* Tells every part of the next state that the model has met. */
static void meet(struct ppl_explorer *explorer, bool is_end)
{
    const uint32_t slot = explorer->known++;
    explorer->now.is_end[slot] = is_end;
    ppl_stage_meet(&explorer->stage, &explorer->now, slot);
    if (explorer->strategy->meet)
        explorer->strategy->meet(explorer->strategy_self, &explorer->now, slot);
}

static inline void arrive(struct ppl_explorer *explorer, uint32_t slot, bool ends_episode)
{
    explorer->now.here = slot;
    if (slot == explorer->known)
        meet(explorer, ends_episode);
    else if (!ends_episode)
        explorer->now.is_end[slot] = false;
}

/* Takes up a state that no action led to. */
static ppl_status enter(struct ppl_explorer *explorer, const ppl_observation *seen,
                        ppl_error *error)
{
    uint32_t slot = 0;
    PPL_TRY(make_room(explorer, error));
    PPL_TRY(ppl_counts_enter(explorer->now.model->self, seen, &slot, error));
    if (explorer->now.memory)
        ppl_memory_enter(explorer->now.memory, slot);
    arrive(explorer, slot, false);
    return PPL_OK;
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    struct ppl_explorer *const explorer = self;
    PPL_TRY(enter(explorer, seen, error));
    explorer->now.start = explorer->now.here;
    return PPL_OK;
}

/* The agent's handle sees to this, unless it was loaded from damaged bytes. */
static ppl_status check_begun(const struct ppl_explorer *explorer, ppl_error *error)
{
    return explorer->known ? PPL_OK : PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun");
}

static ppl_status prepare_control(struct ppl_explorer *explorer, ppl_error *error)
{
    if (!explorer->body)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the strategy %s is a control: call ppl_explorer_reveal first",
                        explorer->strategy->info.name);
    if (!explorer->strategy->destination)
        return PPL_OK;

    ppl_observation seen;
    const uint32_t state = explorer->strategy->destination(&explorer->now);
    PPL_TRY(ppl_body_jump(explorer->body, state, &seen, error));
    const ppl_status status = enter(explorer, &seen, error);
    if (status != PPL_OK) {
        const uint32_t here = ppl_model_state_at(explorer->now.model, explorer->now.here);
        (void)ppl_body_jump(explorer->body, here, &seen, NULL);
    }
    return status;
}

static ppl_status choose(void *self, uint32_t *action, ppl_error *error)
{
    struct ppl_explorer *const explorer = self;
    PPL_TRY(check_begun(explorer, error));
    if (explorer->stage.steps_before > 0) {
        bool keeps_exploring = false;
        PPL_TRY(
            ppl_stage_choose(&explorer->stage, &explorer->now, action, &keeps_exploring, error));
        if (!keeps_exploring)
            return PPL_OK;
    }
    if (explorer->strategy->info.is_control)
        PPL_TRY(prepare_control(explorer, error));
    *action = explorer->strategy->choose(explorer->strategy_self, &explorer->now);
    return PPL_OK;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          ppl_error *error)
{
    struct ppl_explorer *const explorer = self;
    struct ppl_situation *const now = &explorer->now;
    PPL_TRY(check_begun(explorer, error));
    PPL_TRY(make_room(explorer, error));

    const uint32_t from = now->here;
    const double predicted_bits = ppl_pig_bits_here(now, action);
    uint32_t next = 0;
    double probability = 0;
    PPL_TRY(ppl_counts_learn(now->model->self, from, action, seen, &next, &probability, error));
    if (now->memory)
        probability = ppl_memory_learn(now->memory, action, next, probability);
    arrive(explorer, next, seen->episode_end);

    if (explorer->strategy->learn)
        explorer->strategy->learn(explorer->strategy_self, now, from, action);
    if (explorer->stage.then != PPL_NONE)
        ppl_stage_learn(&explorer->stage, now, from, action, seen);
    explorer->probability = probability;
    ppl_loss_add(&explorer->loss, probability);
    ppl_stage_add_gain(&explorer->stage, predicted_bits, explorer->known, explorer->loss.steps);
    return PPL_OK;
}

/* Brings the other parts up to a model that has just been read. */
static void catch_up(struct ppl_explorer *explorer, ppl_archive *archive)
{
    const uint32_t slots = explorer->now.rows->slots;
    ppl_archive_fail(archive, grow(explorer, slots, NULL), "out of memory");
    while (ppl_archive_status(archive, NULL) == PPL_OK && explorer->known < slots)
        meet(explorer, false);
}

static void transfer(void *self, ppl_archive *archive)
{
    struct ppl_explorer *const explorer = self;
    struct ppl_situation *const now = &explorer->now;
    ppl_model_transfer(now->model, archive);
    if (ppl_archive_is_reading(archive) && ppl_archive_status(archive, NULL) == PPL_OK)
        catch_up(explorer, archive);
    if (ppl_archive_status(archive, NULL) != PPL_OK)
        return;

    if (now->memory)
        ppl_memory_transfer(now->memory, archive);
    for (uint32_t slot = 0; slot < explorer->known; slot++)
        ppl_archive_bool(archive, &now->is_end[slot]);
    ppl_archive_index(archive, &now->here, explorer->known ? explorer->known : 1);
    ppl_archive_index(archive, &now->start, explorer->known ? explorer->known : 1);
    ppl_archive_bool(archive, &explorer->is_model_told);
    ppl_random_transfer(&now->random, archive);
    ppl_loss_transfer(&explorer->loss, archive);
    ppl_stage_transfer(&explorer->stage, now, archive);
    if (explorer->strategy->transfer)
        explorer->strategy->transfer(explorer->strategy_self, now, archive);
}

static const char *const *trace_names(const void *self)
{
    (void)self;
    static const char *const names[] = {"probability", "predicted_bits", "actual_bits", "stage",
                                        NULL};
    return names;
}

static void trace(const void *self, double *values)
{
    const struct ppl_explorer *const explorer = self;
    const uint64_t first_stage = explorer->stage.steps_before;
    values[0] = explorer->probability;
    ppl_situation_latest_gain(&explorer->now, &values[1], &values[2]);
    values[3] = first_stage > 0 && explorer->loss.steps > first_stage ? 2 : 1;
}

static const char *const *measure_names(const void *self)
{
    (void)self;
    static const char *const names[] = {"states_seen",       "transitions_seen", "loss_bits",
                                        "first_stage_steps", "total_gain_bits",  NULL};
    return names;
}

static void measure(const void *self, double *values)
{
    const struct ppl_explorer *const explorer = self;
    values[0] = ppl_model_states_seen(explorer->now.model);
    values[1] = (double)ppl_model_transitions_seen(explorer->now.model);
    values[2] = ppl_loss_second_half_bits(&explorer->loss);
    values[3] = explorer->stage.steps_before ? (double)explorer->stage.steps_before : NAN;
    values[4] = explorer->stage.earlier_bits + explorer->stage.window_bits;
}

static const ppl_model *model(const void *self)
{
    return ((const struct ppl_explorer *)self)->now.model;
}

static ppl_status reveal(void *self, ppl_body *body, ppl_error *error)
{
    struct ppl_explorer *const explorer = self;
    if (!explorer->is_model_told)
        PPL_TRY(ppl_model_reveal(explorer->now.model, body, error));
    explorer->is_model_told = true;

    const struct ppl_strategy *const strategy = explorer->strategy;
    if (!strategy->info.is_control)
        return PPL_OK;
    const ppl_body_info *const own = &explorer->now.model->info;
    const ppl_body_info *const info = ppl_body_describe(body);
    if (info->states != own->states || info->actions != own->actions)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the explorer is for a body with %u states and %u actions, not %u and %u",
                        own->states, own->actions, info->states, info->actions);
    if (strategy->reveal)
        PPL_TRY(strategy->reveal(explorer->strategy_self, body, error));
    explorer->body = body;
    return PPL_OK;
}

const ppl_agent_type *ppl_explorer_type(void)
{
    static const ppl_agent_type type = {
        .size = sizeof type,
        .name = "explorer",
        .summary = "learns what each action does, by seeking the most information",
        .settings = ppl_explorer_settings,
        .create = create,
        .destroy = destroy,
        .begin = begin,
        .choose = choose,
        .observe = observe,
        .reserve = reserve,
        .transfer = transfer,
        .trace_names = trace_names,
        .trace = trace,
        .measure_names = measure_names,
        .measure = measure,
        .model = model,
        .reveal = reveal,
    };
    return &type;
}
