/* The explorer as an agent. A step makes room first, so that it happens wholly or not at all. */
#include "agents/explorer/inside.h"

#include <math.h>
#include <stdlib.h>

static void destroy(void *self)
{
    struct ppl_explorer *const explorer = self;
    if (explorer->strategy_self && explorer->strategy.release)
        explorer->strategy.release(explorer->strategy_self);
    ppl_slots_release(explorer);
    ppl_model_free(explorer->model);
    free(explorer->errors);
    free(explorer->strategy_self);
    free(explorer->now.scores);
    free(explorer);
}

static ppl_status create_with(const ppl_registry *registry, const ppl_body_info *info,
                              const ppl_setting *settings, ppl_seed seed, void **self,
                              ppl_error *error)
{
    struct ppl_explorer *const explorer = calloc(1, sizeof *explorer);
    if (!explorer)
        return PPL_OUT_OF_MEMORY(error);
    explorer->random = ppl_random_start(seed, PPL_RANDOM_AGENT);
    explorer->now.random = &explorer->random;
    explorer->probability = explorer->predicted_bits = NAN;
    ppl_loss_start(&explorer->loss);

    const ppl_model_setup setup = {sizeof setup, info, .registry = registry, .seed = seed};
    const ppl_status status = ppl_explorer_set_up(explorer, setup, settings, error);
    if (status == PPL_OK)
        *self = explorer;
    else
        destroy(explorer);
    return status;
}

static ppl_status create(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error)
{
    return create_with(NULL, info, settings, seed, self, error);
}

/* Follows every call that may have moved the model's rows, even one that failed. */
static inline ppl_status look(struct ppl_explorer *explorer, ppl_status status)
{
    ppl_model_update_view(explorer->model, &explorer->now.view);
    return status;
}

static ppl_status reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    struct ppl_explorer *const explorer = self;
    PPL_TRY(look(explorer, ppl_model_reserve(explorer->model, states, transitions, error)));
    const uint32_t bound = ppl_model_is_hidden(explorer->model) ? 0 : explorer->model->info.states;
    const uint32_t most = bound ? bound : PPL_MAX_STATES;
    return ppl_slots_reserve(
        explorer, (size_t)(states < most ? states : most) + explorer->now.view.growth + 1, error);
}

/* Takes what the next observation could need, apart from the model's share. */
static inline ppl_status make_room(struct ppl_explorer *explorer, ppl_error *error)
{
    const size_t most = (size_t)explorer->known + explorer->now.view.growth;
    return most < explorer->capacity ? PPL_OK : ppl_slots_reserve(explorer, 2 * most + 16, error);
}

static inline ppl_status arrive(struct ppl_explorer *explorer, bool ends_episode, ppl_error *error)
{
    const ppl_view *const view = &explorer->now.view;
    if (view->slots != explorer->known || view->former || view->owner != explorer->owner)
        PPL_TRY(ppl_slots_follow(explorer, ends_episode, error));
    if (!ends_episode)
        explorer->is_end[view->here] = false;
    explorer->is_dead_end[view->here] = explorer->is_end[view->here];
    return PPL_OK;
}

/* Takes up a state that no action led to: a new episode's first, or the end of a jump. */
static ppl_status enter(struct ppl_explorer *explorer, const ppl_observation *seen,
                        bool has_stopped, ppl_error *error)
{
    PPL_TRY(make_room(explorer, error));
    explorer->from = explorer->owner ? explorer->now.view.here : PPL_NONE;
    PPL_TRY(look(explorer, explorer->model->type.begin(explorer->model->self, seen, error)));
    PPL_TRY(arrive(explorer, false, error));
    if (explorer->from < explorer->known)
        ppl_dead_ends_leave(explorer, explorer->from, has_stopped);
    return PPL_OK;
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    struct ppl_explorer *const explorer = self;
    const ppl_view *const view = &explorer->now.view;
    PPL_TRY(enter(explorer, seen, true, error));
    explorer->now.start = view->here;
    explorer->starts[view->here] += view->believed == 0;
    for (uint32_t i = 0; i < view->believed; i++)
        explorer->starts[view->belief[i].slot] += view->belief[i].probability;
    explorer->earnings.episode_reward = 0;
    explorer->stage.episode_steps = 0;
    return PPL_OK;
}

/* The agent's handle sees to this, but for damaged bytes or a failure of ppl_slots_follow. */
static ppl_status check_begun(const struct ppl_explorer *explorer, ppl_error *error)
{
    return explorer->owner ? PPL_OK : PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun");
}

static ppl_status prepare_control(struct ppl_explorer *explorer, ppl_error *error)
{
    if (!explorer->body)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "the strategy %s is a control: call ppl_explorer_reveal first",
                        explorer->strategy.name);
    if (!explorer->strategy.destination)
        return PPL_OK;

    ppl_observation seen;
    const uint32_t state = explorer->strategy.destination(explorer->strategy_self, &explorer->now);
    PPL_TRY(ppl_body_jump(explorer->body, state, &seen, error));
    const ppl_status status = enter(explorer, &seen, false, error);
    if (status != PPL_OK) {
        const uint32_t here = ppl_model_state_at(explorer->model, explorer->now.view.here);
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
        PPL_TRY(ppl_stage_choose(&explorer->stage, &explorer->now, explorer->loss.steps, action,
                                 &keeps_exploring, error));
        if (!keeps_exploring)
            return PPL_OK;
    }
    if (explorer->strategy.is_control)
        PPL_TRY(prepare_control(explorer, error));
    *action = explorer->strategy.choose(explorer->strategy_self, &explorer->now);
    return PPL_OK;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          ppl_error *error)
{
    struct ppl_explorer *const explorer = self;
    const ppl_model *const model = explorer->model;
    const ppl_decision *const now = &explorer->now;
    PPL_TRY(check_begun(explorer, error));
    PPL_TRY(make_room(explorer, error));

    explorer->from = now->view.here;
    if (explorer->stage.venture.part && explorer->stage.then != PPL_NONE)
        ppl_venture_expect(&explorer->stage.venture, action);
    if (explorer->stage.objective.observe)
        explorer->stage.left = ppl_stage_state(&explorer->stage);
    const double predicted_bits = ppl_view_gain_bits(&now->view, action);
    double probability = 0;
    PPL_TRY(look(explorer, model->type.observe(model->self, action, seen, &probability, error)));
    PPL_TRY(arrive(explorer, seen->episode_end, error));

    if (explorer->from < explorer->known) {
        explorer->times_stopped[explorer->from] = 0;
        if (explorer->strategy.learn)
            explorer->strategy.learn(explorer->strategy_self, now, explorer->from, action);
    }
    if (explorer->stage.tracks_rewards)
        ppl_earnings_add(&explorer->earnings, seen, explorer->loss.steps + 1);
    if (explorer->stage.then != PPL_NONE || explorer->stage.tracks_rewards) {
        ppl_stage_learn(&explorer->stage, now, explorer->from, action, seen);
        explorer->now.endings = ppl_stage_endings(&explorer->stage);
        if (seen->episode_end && explorer->from < explorer->known &&
            ppl_goes_on(now, explorer->from, action) < 1)
            explorer->times_stopped[now->view.here] = 0; /* The action is to blame. */
    }
    if (explorer->errors)
        ppl_errors_add(explorer->errors, model, explorer->loss.steps, seen->values);
    explorer->probability = probability;
    explorer->predicted_bits = predicted_bits;
    ppl_loss_add(&explorer->loss, probability);
    ppl_stage_add_gain(&explorer->stage, now, predicted_bits, explorer->loss.steps);
    return PPL_OK;
}

static void transfer_place(struct ppl_explorer *explorer, ppl_archive *archive)
{
    const ppl_view *const view = &explorer->now.view;
    ppl_model_transfer_place(explorer->model, archive);
    if (ppl_archive_is_reading(archive))
        look(explorer, PPL_OK);
    ppl_archive_index(archive, &explorer->now.start, view->slots ? view->slots : 1);
    if (ppl_archive_is_reading(archive) && view->owner->type.view && view->here >= view->slots)
        explorer->owner = NULL;
}

/* Format 1 kept only the latest start. */
static void transfer_starts(struct ppl_explorer *explorer, ppl_archive *archive)
{
    if (ppl_archive_version(archive) < 2) {
        explorer->starts[explorer->now.start] = 1;
        return;
    }
    for (uint32_t slot = 0; slot < explorer->known; slot++) {
        bool is_start = explorer->starts[slot] > 0;
        ppl_archive_bool(archive, &is_start);
        if (is_start)
            ppl_archive_real(archive, &explorer->starts[slot], 0, (double)UINT64_MAX);
    }
}

static void transfer(void *self, ppl_archive *archive)
{
    struct ppl_explorer *const explorer = self;
    ppl_decision *const now = &explorer->now;
    ppl_model_transfer(explorer->model, archive);
    if (ppl_archive_is_reading(archive) && ppl_archive_status(archive, NULL) == PPL_OK) {
        look(explorer, PPL_OK);
        ppl_archive_fail(archive, ppl_slots_follow(explorer, false, NULL), "out of memory");
    }
    if (explorer->known != now->view.slots)
        ppl_archive_fail(archive, PPL_E_MEMORY, "a step ran out of memory: begin an episode first");
    if (ppl_archive_status(archive, NULL) != PPL_OK)
        return;

    for (uint32_t slot = 0; slot < explorer->known; slot++)
        ppl_archive_bool(archive, &explorer->is_end[slot]);
    transfer_place(explorer, archive);
    ppl_archive_bool(archive, &explorer->is_model_told);
    ppl_random_transfer(&explorer->random, archive);
    ppl_loss_transfer(&explorer->loss, archive);
    transfer_starts(explorer, archive);
    ppl_dead_ends_transfer(explorer, archive);
    if (explorer->stage.tracks_rewards)
        ppl_earnings_transfer(&explorer->earnings, explorer->loss.steps, archive);
    if (explorer->errors)
        ppl_errors_transfer(explorer->errors, explorer->loss.steps, archive);
    ppl_stage_transfer(&explorer->stage, &now->view, archive);
    now->endings = ppl_stage_endings(&explorer->stage);
    if (explorer->strategy.transfer)
        explorer->strategy.transfer(explorer->strategy_self, now, archive);
}

static const char *const *trace_names(const void *self)
{
    return ((const struct ppl_explorer *)self)->trace_names;
}

static void trace(const void *self, double *values)
{
    const struct ppl_explorer *const explorer = self;
    const uint64_t first_stage = explorer->stage.steps_before;
    values[0] = explorer->probability;
    ppl_model_latest_gain(explorer->model, &values[1], &values[2]);
    values[1] = isnan(values[1]) ? explorer->predicted_bits : values[1];
    values[3] = first_stage > 0 && explorer->loss.steps > first_stage ? 2 : 1;
    for (uint32_t i = 0; explorer->errors && i < explorer->errors->count; i++)
        values[PPL_OWN_TRACES + i] = explorer->errors->of[i].latest;
}

static const char *const *measure_names(const void *self)
{
    return ((const struct ppl_explorer *)self)->measure_names;
}

static void measure(const void *self, double *values)
{
    const struct ppl_explorer *const explorer = self;
    values[0] = ppl_model_states_seen(explorer->stage.observed);
    values[1] = (double)ppl_model_transitions_seen(explorer->stage.observed);
    values[2] = ppl_loss_second_half_bits(&explorer->loss);
    values[3] = explorer->stage.steps_before ? (double)explorer->stage.steps_before : NAN;
    values[4] = explorer->stage.earlier_bits + explorer->stage.window_bits;
    ppl_earnings_second_half(&explorer->earnings,
                             explorer->stage.tracks_rewards ? explorer->loss.steps : 0, &values[5],
                             &values[6]);
    values[7] = explorer->stage.then == PPL_THEN_STATE ? (double)explorer->stage.has_arrived : NAN;
    const ppl_model *const hidden = ppl_model_hidden_part(explorer->model);
    values[8] = hidden ? (double)ppl_model_states_seen(hidden) : NAN;
    if (explorer->model_measures)
        explorer->model->type.measure(explorer->model->self, values + PPL_OWN_MEASURES);
    if (explorer->errors)
        ppl_errors_second_half(explorer->errors, explorer->loss.steps,
                               values + PPL_OWN_MEASURES + explorer->model_measures);
}

static const ppl_model *lend_model(const void *self)
{
    return ((const struct ppl_explorer *)self)->model;
}

static ppl_status reveal(void *self, ppl_body *body, ppl_error *error)
{
    struct ppl_explorer *const explorer = self;
    if (!explorer->is_model_told)
        PPL_TRY(look(explorer, ppl_model_reveal(explorer->model, body, error)));
    explorer->is_model_told = true;
    if (!explorer->strategy.is_control)
        return PPL_OK;

    const ppl_body_info *const info = &explorer->model->info;
    PPL_TRY(ppl_model_check_truth(body, info->states, info->actions, error));
    if (explorer->strategy.reveal)
        PPL_TRY(explorer->strategy.reveal(explorer->strategy_self, body, error));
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
        .model = lend_model,
        .reveal = reveal,
        .create_with = create_with,
    };
    return &type;
}
