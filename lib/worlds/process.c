/* A Cassandra MDP or POMDP as a body. A POMDP reports its observations in place of its states. */
#include "formats/cassandra_inside.h"
#include "worlds/world.h"

struct process {
    ppl_world world;
    ppl_cassandra *model;
    bool is_hidden;
};

static uint32_t observe(struct process *process, uint32_t action)
{
    ppl_world *const world = &process->world;
    if (!process->is_hidden)
        return world->state;
    return ppl_matrix_draw(&process->model->observations, world->state, action, &world->noise);
}

static ppl_status reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct process *const process = self;
    process->world.state = ppl_matrix_draw(&process->model->start, 0, 0, &process->world.noise);
    seen->state = observe(process, 0);
    return PPL_OK;
}

static ppl_status act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct process *const process = self;
    ppl_world *const world = &process->world;
    const uint32_t left = world->state;
    world->state = ppl_matrix_draw(&process->model->transitions, left, action, &world->noise);
    seen->state = observe(process, action);
    seen->reward = ppl_rewards_get(&process->model->rewards,
                                   (ppl_reward_key){{action, left, world->state, seen->state}});
    return PPL_OK;
}

static void outcomes(void *self, uint32_t state, uint32_t action, ppl_outcomes *found)
{
    const struct process *const process = self;
    *found = ppl_cassandra_transitions(process->model, state, action);
}

static double brief_outcomes(void *self, uint32_t state, uint32_t action, ppl_outcomes *found)
{
    const struct process *const process = self;
    return ppl_matrix_exceptions(&process->model->transitions, state, action, found);
}

static const char *state_name(void *self, uint32_t state)
{
    const struct process *const process = self;
    return ppl_cassandra_name(process->model, process->is_hidden ? PPL_OBSERVATIONS : PPL_STATES,
                              state);
}

static const char *action_name(void *self, uint32_t action)
{
    const struct process *const process = self;
    return ppl_cassandra_name(process->model, PPL_ACTIONS, action);
}

static void destroy(void *self)
{
    struct process *const process = self;
    ppl_cassandra_free(process->model);
    ppl_world_destroy(process);
}

static ppl_status build(struct process *process, ppl_text *text, ppl_body_info *info,
                        ppl_error *error)
{
    PPL_TRY(ppl_cassandra_parse(text, &process->model, error));
    const ppl_cassandra *const model = process->model;
    process->is_hidden = model->info.observations > 0;
    process->world.states = model->info.states;
    uint64_t hash = ppl_matrix_hash(&model->start, model->rewards.hash);
    hash = ppl_matrix_hash(&model->transitions, hash);
    process->world.fingerprint = ppl_matrix_hash(&model->observations, hash);

    info->states = process->is_hidden ? model->info.observations : model->info.states;
    info->actions = model->info.actions;
    info->traits = (process->is_hidden ? PPL_BODY_HIDDEN_STATE : 0U) |
                   (model->rewards.count > 0 ? PPL_BODY_REWARD : 0U);
    return PPL_OK;
}

ppl_status ppl_open_process(ppl_text *text, ppl_seed seed, ppl_body **body, ppl_error *error)
{
    struct process *const process = ppl_world_new(sizeof *process, NULL, seed);
    if (!process)
        return PPL_OUT_OF_MEMORY(error);
    ppl_body_info info = {0};
    const ppl_status status = build(process, text, &info, error);
    const ppl_body_type type = {
        .size = sizeof type,
        .reset = reset,
        .act = act,
        .destroy = destroy,
        .state_name = state_name,
        .action_name = action_name,
        .transfer = ppl_world_transfer,
        .outcomes = process->is_hidden ? NULL : outcomes,
        .brief_outcomes = brief_outcomes,
        .jump = process->is_hidden ? NULL : ppl_world_jump,
        .rewind = ppl_world_rewind,
    };
    return ppl_world_finish(status, &type, info, process, body, error);
}
