/*
 * Saving and loading. Whatever is used as an index is checked, so that damaged bytes give at worst
 * a wrong map. A writer leaves its fields untouched, so that threads may share what they save.
 */
#include "models/graph/inside.h"

#include "models/handle/handle.h"

#include <string.h>

#define LARGE 1e30

static bool whole(const ppl_archive *archive)
{
    return ppl_archive_status(archive, NULL) == PPL_OK;
}

static void require(ppl_archive *archive, bool sound)
{
    if (!sound)
        ppl_archive_fail(archive, PPL_E_FORMAT, "the model's graphs do not fit together");
}

/* Writes value, or returns the one read. */
static uint32_t number(ppl_archive *archive, uint32_t value, uint32_t min, uint32_t max)
{
    int32_t moved = ppl_archive_is_reading(archive) ? (int32_t)min : (int32_t)value;
    ppl_archive_i32(archive, &moved, (int32_t)min, (int32_t)max);
    return (uint32_t)moved;
}

static void transfer_u8(ppl_archive *archive, uint8_t *field, uint32_t min, uint32_t max)
{
    const uint32_t value = number(archive, *field, min, max);
    if (ppl_archive_is_reading(archive))
        *field = (uint8_t)value;
}

static void transfer_u16(ppl_archive *archive, uint16_t *field, uint32_t min, uint32_t max)
{
    const uint32_t value = number(archive, *field, min, max);
    if (ppl_archive_is_reading(archive))
        *field = (uint16_t)value;
}

static void transfer_u32(ppl_archive *archive, uint32_t *field, uint32_t min, uint32_t max)
{
    const uint32_t value = number(archive, *field, min, max);
    if (ppl_archive_is_reading(archive))
        *field = value;
}

/* Most of a tally is 0, so such runs are saved as lengths. Tells whether an item follows. */
static bool skip_zeros(ppl_archive *archive, void *items, size_t size, uint32_t count, uint32_t *at)
{
    static const ppl_odds zero;
    char *const bytes = items;
    const bool reading = ppl_archive_is_reading(archive);
    const uint32_t first = *at;
    while (!reading && *at < count && memcmp(bytes + *at * size, &zero, size) == 0)
        ++*at;
    *at = first + number(archive, *at - first, 0, count - first);
    if (reading)
        memset(bytes + first * size, 0, (*at - first) * size);
    return *at < count;
}

static void transfer_tally(ppl_archive *archive, const ppl_graph_shape *shape,
                           ppl_graph_tally tally)
{
    for (uint32_t i = 0; skip_zeros(archive, tally.odds, sizeof(ppl_odds), shape->odds, &i); i++) {
        double tries = tally.odds[i].tries, hits = tally.odds[i].hits;
        ppl_archive_real(archive, &tries, 0, 1e8);
        ppl_archive_real(archive, &hits, 0, ppl_graph_most_hits(i, tries));
        if (ppl_archive_is_reading(archive))
            tally.odds[i] = (ppl_odds){(float)hits, (float)tries};
    }
    uint16_t *const contexts = tally.contexts;
    for (uint32_t i = 0; skip_zeros(archive, contexts, sizeof *contexts, shape->contexts, &i); i++)
        transfer_u16(archive, &contexts[i], 0, UINT16_MAX);
}

static void transfer_rules(ppl_archive *archive, uint32_t actions, ppl_graph_rules *rules)
{
    ppl_archive_real(archive, &rules->bits, 0, LARGE);
    for (uint32_t a = 0; a < actions; a++) {
        transfer_u8(archive, &rules->inverse[a], 0, actions);
        transfer_u8(archive, &rules->count[a], 1, PPL_GRAPH_MINED + actions);
        for (uint32_t i = 0; i < rules->count[a]; i++) {
            ppl_graph_walk *const walk = &rules->walks[a][i];
            transfer_u8(archive, &walk->length, 1, PPL_GRAPH_WALK);
            for (uint32_t j = 0; j < walk->length; j++)
                transfer_u8(archive, &walk->letters[j], 0, 2 * actions - 1);
        }
    }
}

static void transfer_graph(ppl_archive *archive, const ppl_beam *beam, ppl_graph *graph)
{
    const ppl_graph_shape *const shape = graph->shape;
    const bool reading = ppl_archive_is_reading(archive);
    const uint32_t begun = beam->steps > 0;
    if (reading)
        ppl_graph_clear(graph, beam->prior.rules.inverse);
    ppl_archive_real(archive, &graph->weight, 1e-9, PPL_GRAPH_WIDTH);
    transfer_u32(archive, &graph->states, begun, shape->capacity);
    transfer_u32(archive, &graph->here, begun, graph->states);
    transfer_u32(archive, &graph->origin, 0, graph->states);
    transfer_u32(archive, &graph->worn, 0, UINT16_MAX);
    transfer_u32(archive, &graph->trail, 0, beam->links - 1);
    transfer_tally(archive, shape, graph->tally);
    for (uint32_t state = 1; state <= graph->states; state++) {
        transfer_u16(archive, &graph->nodes[state].look, 0, shape->met - 1);
        transfer_u16(archive, &graph->nodes[state].visits, 0, UINT16_MAX);
        for (uint32_t a = 0; a < shape->actions; a++) {
            ppl_graph_arc *const arc = ppl_graph_arc_at(graph, state, a);
            transfer_u16(archive, &arc->next, 0, graph->states);
            transfer_u16(archive, &arc->back, 0, graph->states);
            transfer_u16(archive, &arc->uses, 0, UINT16_MAX);
        }
    }
    if (reading)
        ppl_graph_recount(graph);
}

/* Every graph's path must have a visit for each step. */
static void check_paths(ppl_archive *archive, const ppl_beam *beam)
{
    uint32_t *const length = beam->renumbered;
    length[0] = 0;
    for (uint32_t link = 1; link < beam->links; link++)
        length[link] = length[beam->trail[link].earlier] + 1;
    for (uint32_t i = 0; i < beam->count; i++)
        require(archive, length[beam->graphs[i]->trail] == beam->steps);
}

static void transfer_beam(ppl_archive *archive, const ppl_graph_shape *shape, ppl_beam *beam,
                          uint32_t most_steps)
{
    transfer_rules(archive, shape->actions, &beam->prior.rules);
    transfer_tally(archive, shape, beam->prior.lent);
    ppl_archive_real(archive, &beam->prior.noise, PPL_GRAPH_EXACT, 0.25);
    ppl_archive_real(archive, &beam->span, 1e-8, 0.5);
    transfer_u32(archive, &beam->width, 1, ppl_beam_room(shape));
    transfer_u32(archive, &beam->steps, 0, most_steps);
    transfer_u32(archive, &beam->count, 1, ppl_beam_room(shape));
    const uint32_t most_links = ppl_beam_most_links(beam->steps);
    transfer_u32(archive, &beam->sweep_at, 1, most_links - PPL_GRAPH_WIDTH);
    transfer_u32(archive, &beam->links, 1, most_links);
    for (uint32_t link = 1; link < beam->links && whole(archive); link++) {
        transfer_u32(archive, &beam->trail[link].earlier, 0, link - 1);
        transfer_u16(archive, &beam->trail[link].visit.state, 1, shape->capacity);
        ppl_archive_bool(archive, &beam->trail[link].visit.slipped);
    }
    for (uint32_t i = 0; i < beam->count && whole(archive); i++)
        transfer_graph(archive, beam, beam->graphs[i]);
    if (ppl_archive_is_reading(archive) && whole(archive))
        check_paths(archive, beam);
}

static void transfer_reckoning(ppl_archive *archive, ppl_graph_search *search)
{
    ppl_archive_bool(archive, &search->reckons);
    transfer_u32(archive, &search->reckoned_at, 0, search->live.steps);
    transfer_u32(archive, &search->wanted, 0, search->most_states);
    require(archive, !search->reckons || search->live.count == 1);
    for (uint32_t a = 0; search->reckons && a < search->shape.actions; a++) {
        transfer_u8(archive, &search->reckoner.gait.motions[a], 0, PPL_TURN_LEFT);
        ppl_archive_u64(archive, &search->reckoner.gait.open[a]);
    }
    for (uint32_t side = 0; search->reckons && side < PPL_SIDES; side++)
        transfer_u16(archive, &search->reckoner.gait.walls[side], 0, PPL_NO_WALL);
    for (uint32_t axis = 0; search->reckons && axis < 2; axis++)
        transfer_u16(archive, &search->reckoner.gait.laps[axis], 0, search->most_states);
}

static void transfer_pushes(ppl_archive *archive, const ppl_graph_shape *shape,
                            ppl_graph_pushes *pushes)
{
    for (uint32_t look = 0; look < shape->met; look++)
        for (uint32_t a = 0; a < shape->actions; a++)
            transfer_u16(archive, &pushes->spent[look][a], 0, PPL_GRAPH_LONGEST_PUSH);
    transfer_u32(archive, &pushes->action, 0, shape->actions - 1);
    transfer_u32(archive, &pushes->left, 0, PPL_GRAPH_LONGEST_PUSH);
    transfer_u32(archive, &pushes->rest, 0, PPL_GRAPH_PUSH_REST);
    ppl_archive_real(archive, &pushes->credit, 0, PPL_GRAPH_MOST_CREDIT);
}

static void transfer_search(ppl_archive *archive, ppl_graph_search *search)
{
    const ppl_graph_shape *const shape = &search->shape;
    const uint32_t states = number(archive, shape->capacity, shape->capacity, search->most_states);
    const uint32_t steps = number(archive, search->live.steps, 0, PPL_GRAPH_HISTORY);
    ppl_error error;
    if (ppl_archive_is_reading(archive) &&
        ppl_graph_search_reserve(search, states, steps, &error) != PPL_OK)
        ppl_archive_fail(archive, PPL_E_MEMORY, error.message);
    transfer_beam(archive, shape, &search->live, steps);
    for (uint32_t t = 0; t < search->live.steps && whole(archive); t++) {
        ppl_graph_step *const step = &search->history[t];
        transfer_u8(archive, &step->action, t ? 0 : PPL_GRAPH_BEGIN, PPL_GRAPH_BEGIN);
        transfer_u8(archive, &step->look, 0, shape->met - 1);
        require(archive, step->action < shape->actions || step->action == PPL_GRAPH_BEGIN);
    }
    transfer_u32(archive, &search->revision, 0, PPL_REVISE_NOTHING);
    if (search->revision != PPL_REVISE_NOTHING && whole(archive))
        transfer_beam(archive, shape, &search->second, search->live.steps);
    transfer_rules(archive, shape->actions, &search->held.prior.rules);
    transfer_u32(archive, &search->mined_at, 0, PPL_GRAPH_HISTORY);
    ppl_archive_real(archive, &search->credit, -LARGE, 0);
    for (uint32_t i = 0; i < PPL_REVISE_NOTHING; i++)
        ppl_archive_real(archive, &search->spent[i], 0, LARGE);
    ppl_random_transfer(&search->editor.random, archive);
    transfer_reckoning(archive, search);
}

static void transfer_looks(ppl_archive *archive, ppl_graph_model *model)
{
    ppl_graph_shape *const shape = &model->search.shape;
    const uint32_t states = model->counts->info.states;
    if (states > 0 && states <= PPL_GRAPH_LOOKS)
        return;
    transfer_u32(archive, &model->named, 0, shape->looks - 1);
    for (uint32_t look = 0; look < model->named; look++)
        ppl_archive_index(archive, &model->observation[look],
                          ppl_model_observations(model->counts));
    if (ppl_archive_is_reading(archive) && model->named > 0)
        shape->met = model->named + 1;
}

/* The counts do not save where they are. */
static void resume(ppl_archive *archive, ppl_graph_model *model)
{
    ppl_view view = {.size = sizeof view};
    ppl_model_view(model->counts, &view);
    const uint32_t slot = ppl_view_slot(&view, model->latest);
    require(archive, slot < view.slots);
    if (!whole(archive))
        return;
    const ppl_observation seen = ppl_view_observation(&view, slot);
    ppl_error error;
    const ppl_status status = ppl_model_begin(model->counts, &seen, &error);
    if (status == PPL_OK)
        ppl_graph_look_ahead(model, 0);
    else
        ppl_archive_fail(archive, status, error.message);
}

void ppl_graph_transfer(void *self, ppl_archive *archive)
{
    ppl_graph_model *const model = self;
    ppl_archive_match(archive, "the most states", model->search.most_states);
    ppl_model_transfer(model->counts, archive);
    if (!whole(archive))
        return;
    transfer_looks(archive, model);
    transfer_search(archive, &model->search);
    ppl_archive_u64(archive, &model->steps);
    ppl_archive_real(archive, &model->trust, 1e-6, 1 - 1e-6);
    ppl_archive_real(archive, &model->graph_loss, -1, 100);
    ppl_archive_real(archive, &model->counts_loss, -1, 100);
    ppl_archive_u32(archive, &model->idle);
    ppl_archive_u32(archive, &model->quiet);
    ppl_archive_u32(archive, &model->age);
    transfer_pushes(archive, &model->search.shape, &model->pushes);
    if (model->search.live.steps == 0)
        return;
    ppl_archive_index(archive, &model->latest, ppl_model_observations(model->counts));
    if (ppl_archive_is_reading(archive) && whole(archive))
        resume(archive, model);
}
