/* The graphs behind the table of all models. */
#include "models/graph/type.h"

#include "base/check.h"
#include "models/counts/type.h"
#include "models/graph/inside.h"
#include "models/handle/handle.h"

#include <math.h>
#include <ppl/settings.h>
#include <stdlib.h>

#define SWITCH 1e-3      /* the least share of the graphs, and of the counts, in a prediction */
#define LOSS_STEPS 500.0 /* over which the two are compared */
#define QUIET 150.0      /* steps with nothing learned, after which effort falls as their cube */
#define AMPLE                                                                                      \
    12.0 /* mean uses of an edge, likewise: fewer gives up on maps that are nearly right */
#define LEAST_EFFORT 0.002
#define IDLE_TO_PUSH 20      /* steps without growth: fewer holds up maps that need no pushes */
#define QUIET_TO_FINISH 1200 /* time for each of four actions to be pushed for 128 steps */

enum { DEFAULT_STATES = 2048, MOST_STATES = 8192, STREAM = PPL_RANDOM_USER - 1 };

static void destroy(void *self)
{
    ppl_graph_model *const model = self;
    ppl_graph_search_release(&model->search);
    ppl_bfs_release(&model->outlook.adviser.search);
    ppl_model_free(model->counts);
    free(model->outlook.rows);
    free(model->outlook.slot_looks);
    free(model->outlook.former);
    free(model);
}

static ppl_status furnish(ppl_graph_model *model, const ppl_model_setup *setup, uint32_t capacity,
                          ppl_error *error)
{
    const uint32_t states = setup->info->states, actions = setup->info->actions;
    model->named = states <= PPL_GRAPH_LOOKS ? states : 0;
    for (uint32_t look = 0; look < model->named; look++)
        model->observation[look] = look;
    const uint32_t looks = model->named == 0 ? PPL_GRAPH_LOOKS : states < 2 ? 2 : states;
    ppl_graph_shape shape = ppl_graph_shape_for(actions, looks, capacity);
    shape.met = model->named ? looks : 2;
    model->trust = 0.5;

    ppl_graph_outlook *const outlook = &model->outlook;
    outlook->advice = PPL_NONE;
    outlook->rows = calloc((size_t)capacity * actions, sizeof *outlook->rows);
    outlook->slot_looks = calloc(capacity, sizeof *outlook->slot_looks);
    outlook->former = calloc(capacity, sizeof *outlook->former);
    if (!outlook->rows || !outlook->slot_looks || !outlook->former)
        return PPL_OUT_OF_MEMORY(error);
    const ppl_random random = ppl_random_start(setup->seed, STREAM);
    PPL_TRY(ppl_graph_search_create(&model->search, shape, random, error));
    PPL_TRY(ppl_bfs_reserve(&outlook->adviser.search, PPL_GRAPH_PAIRS, error));
    ppl_model_setup base = *setup;
    base.spec = ppl_counts_type.name;
    return ppl_model_create(&ppl_counts_type, &base, &model->counts, error);
}

bool ppl_graph_takes(const ppl_body_info *info)
{
    return info->actions <= PPL_GRAPH_ACTIONS;
}

static ppl_status create(const ppl_model_setup *setup, const char *argument, void **self,
                         ppl_error *error)
{
    uint64_t capacity = DEFAULT_STATES;
    if (argument)
        PPL_TRY(ppl_parse_whole("graph", argument, 1, MOST_STATES, &capacity, error));
    if (!ppl_graph_takes(setup->info))
        return PPL_FAIL(error, PPL_E_LIMIT, "the model graph takes at most %d actions, not %u",
                        PPL_GRAPH_ACTIONS, setup->info->actions);
    ppl_graph_model *const model = calloc(1, sizeof *model);
    if (!model)
        return PPL_OUT_OF_MEMORY(error);
    const ppl_status status = furnish(model, setup, (uint32_t)capacity, error);
    if (status == PPL_OK)
        *self = model;
    else
        destroy(model);
    return status;
}

/* An observation with no look of its own gets the number after the last that has. */
static uint32_t look_of(const ppl_graph_model *model, uint32_t observation)
{
    uint32_t look = 0;
    while (look < model->named && model->observation[look] != observation)
        look++;
    return look;
}

static double graphs_probability(const ppl_graph_model *model, uint32_t action,
                                 const ppl_observation *seen, double by_counts)
{
    const double *const looks = model->outlook.looks[action];
    const uint32_t look = look_of(model, ppl_model_observation(model->counts, seen));
    const double unnamed = model->named < model->search.shape.met ? looks[model->named] : 0;
    return (look < model->named ? looks[look] : 0) + unnamed * by_counts;
}

static double predict(const void *self, uint32_t action, const ppl_observation *seen)
{
    const ppl_graph_model *const model = self;
    const double by_counts = model->counts->type.predict(model->counts->self, action, seen);
    return model->trust * graphs_probability(model, action, seen, by_counts) +
           (1 - model->trust) * by_counts;
}

static uint32_t one_more(uint32_t count)
{
    return count + (count < UINT32_MAX);
}

/* Search pays while the map changes, and until its edges have had ample use. */
static double effort_of(const ppl_graph_model *model)
{
    const double ample = fmax(AMPLE * model->search.live.graphs[0]->edges, 3 * QUIET);
    const double overdue = fmax(fmax(model->quiet / QUIET, model->age / ample), 1);
    return fmax(1 / (overdue * overdue * overdue), LEAST_EFFORT);
}

static void take_step(ppl_graph_model *model, uint32_t action, const ppl_observation *seen)
{
    ppl_graph_search *const search = &model->search;
    model->latest = ppl_model_observation(model->counts, seen);
    const uint32_t look = look_of(model, model->latest);
    if (look == model->named && look + 1 < search->shape.looks) {
        model->observation[model->named++] = model->latest;
        search->shape.met = model->named + 1;
    }

    const uint32_t left = search->live.graphs[0]->here, edges = search->live.graphs[0]->edges;
    const ppl_graph_step step = {(uint8_t)action, (uint8_t)look};
    ppl_graph_pushes_count(&model->pushes, search->live.graphs[0], step);
    const bool improved = ppl_graph_search_step(search, step, effort_of(model));
    const bool resized = search->live.graphs[0]->edges != edges;
    const bool surprised = action != PPL_GRAPH_BEGIN && model->outlook.looks[action][look] < 0.01 &&
                           !ppl_graph_is_noisy(search->live.prior.noise);
    model->steps++;
    model->idle = resized ? 0 : one_more(model->idle);
    model->age = surprised && model->quiet > 3 * QUIET ? 0 : one_more(model->age);
    model->quiet = (improved || resized || surprised) && ppl_graph_is_promising(model)
                       ? 0
                       : one_more(model->quiet);
    if (model->idle >= IDLE_TO_PUSH && !ppl_graph_is_noisy(search->live.prior.noise))
        ppl_graph_pushes_start(&model->pushes, search->live.graphs[0]);
    ppl_graph_look_ahead(model, left);
}

static ppl_status make_room_to_search(ppl_graph_model *model, ppl_error *error)
{
    return ppl_graph_search_make_room(&model->search, model->quiet < QUIET, error);
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    ppl_graph_model *const model = self;
    PPL_TRY(ppl_graph_search_reserve(&model->search, 0, model->search.live.steps, error));
    PPL_TRY(ppl_model_begin(model->counts, seen, error));
    take_step(model, PPL_GRAPH_BEGIN, seen);
    return PPL_OK;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          double *probability, ppl_error *error)
{
    ppl_graph_model *const model = self;
    double by_counts = 0;
    PPL_TRY(make_room_to_search(model, error));
    PPL_TRY(ppl_model_learn(model->counts, action, seen, &by_counts, error));
    const double by_graphs = graphs_probability(model, action, seen, by_counts);
    *probability = model->trust * by_graphs + (1 - model->trust) * by_counts;
    model->trust = fmin(fmax(model->trust * by_graphs / *probability, SWITCH), 1 - SWITCH);
    model->graph_loss += (-log2(fmax(by_graphs, SWITCH)) - model->graph_loss) / LOSS_STEPS;
    model->counts_loss += (-log2(fmax(by_counts, SWITCH)) - model->counts_loss) / LOSS_STEPS;
    take_step(model, action, seen);
    return PPL_OK;
}

static void gain(const void *self, ppl_gains *gains)
{
    const ppl_graph_outlook *const outlook = &((const ppl_graph_model *)self)->outlook;
    gains->bits = outlook->bits;
    gains->advice = outlook->advice;
}

uint32_t ppl_graph_advice(const void *self)
{
    const ppl_graph_model *const model = self;
    return model->pushes.left || ppl_graph_is_promising(model) ? model->outlook.advice : PPL_NONE;
}

bool ppl_graph_reckons(const void *self)
{
    return ((const ppl_graph_model *)self)->search.reckons;
}

bool ppl_graph_is_busy(const void *self)
{
    const ppl_graph_model *const model = self;
    const bool may_push = ppl_graph_slip(self) == 0 && !ppl_graph_sprawls(model) &&
                          !ppl_graph_pushes_are_over(&model->pushes);
    return may_push || model->search.reckons;
}

bool ppl_graph_is_unfinished(const ppl_model *whole)
{
    const ppl_model *const part = ppl_model_part(whole, ppl_graph_type.name);
    if (!part || part->type.create != create)
        return false;
    const ppl_graph_model *const model = part->self;
    return model->quiet < QUIET_TO_FINISH && ppl_graph_is_busy(model) &&
           ppl_graph_may_hide_corridor(model->search.live.graphs[0]);
}

double ppl_graph_slip(const void *self)
{
    const double noise = ((const ppl_graph_model *)self)->search.live.prior.noise;
    return ppl_graph_is_noisy(noise) ? noise : 0;
}

static void view(const void *self, ppl_view *view)
{
    const ppl_graph_model *const model = self;
    const ppl_graph_outlook *const outlook = &model->outlook;
    const ppl_graph *const best = model->search.live.graphs[0];
    view->rows = outlook->rows;
    view->slots = outlook->slots;
    view->transitions = best->edges;
    view->here = best->here ? best->here - 1 : PPL_NONE;
    view->believed = outlook->believed > 1 ? outlook->believed : 0;
    view->belief = outlook->belief;
    view->growth = model->search.most_states - outlook->slots;
    view->former = outlook->renumbered ? outlook->former : NULL;
}

static double emission(const void *self, uint32_t slot, uint32_t observation)
{
    const ppl_graph_model *const model = self;
    const uint32_t all = ppl_model_observations(model->counts);
    const uint32_t look = model->outlook.slot_looks[slot];
    const uint32_t alike = look < model->named ? 1 : all - model->named;
    const double noise = model->search.live.prior.noise;
    const double astray = ppl_graph_is_noisy(noise) && alike < all ? noise : 0;
    return look_of(model, observation) == look ? (1 - astray) / alike : astray / (all - alike);
}

static const ppl_model *part(const void *self, uint32_t index)
{
    return index == 0 ? ((const ppl_graph_model *)self)->counts : NULL;
}

static ppl_status reserve_counts(ppl_graph_model *model, uint32_t states, uint32_t transitions,
                                 ppl_error *error)
{
    PPL_TRY(
        ppl_model_reserve(model->counts, one_more(one_more(states)), one_more(transitions), error));
    model->room_states = states > model->room_states ? states : model->room_states;
    model->room_transitions =
        transitions > model->room_transitions ? transitions : model->room_transitions;
    return PPL_OK;
}

/* What is seen says nothing of how many states lie behind it, so there must be room for the most.
 */
static ppl_status reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    ppl_graph_model *const model = self;
    PPL_TRY(ppl_graph_search_reserve_all(&model->search, error));
    return reserve_counts(model, states, transitions, error);
}

ppl_status ppl_graph_make_room(void *self, ppl_error *error)
{
    ppl_graph_model *const model = self;
    PPL_TRY(make_room_to_search(model, error));
    ppl_view met = {0};
    model->counts->type.view(model->counts->self, &met);
    if (model->room_states && met.slots <= model->room_states &&
        met.transitions <= model->room_transitions)
        return PPL_OK;
    return reserve_counts(model, 2 * met.slots + 8,
                          (uint32_t)fmin(2 * (double)met.transitions + 64, INT32_MAX), error);
}

static ppl_status reveal(void *self, ppl_body *body, ppl_error *error)
{
    return ppl_model_reveal(((ppl_graph_model *)self)->counts, body, error);
}

const ppl_model_type ppl_graph_type = {
    .size = sizeof ppl_graph_type,
    .name = "graph",
    .summary =
        "a map of a world with little noise whose places look alike; graph:N caps its states",
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .observe = observe,
    .predict = predict,
    .gain = gain,
    .view = view,
    .part = part,
    .emission = emission,
    .reserve = reserve,
    .reveal = reveal,
    .transfer = ppl_graph_transfer,
};
