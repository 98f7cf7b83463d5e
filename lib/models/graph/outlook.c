/* Predictions, gains and rows, from the live beam. */
#include "models/graph/inside.h"

#include "base/hash.h"

#include <math.h>

#define PROMISING 0.85 /* the graphs' loss against the counts', for the search to go on */
#define TOO_NOISY 0.15
#define GRACE 500.0 /* over the steps so far, how much those two are relaxed */
#define EVEN                                                                                       \
    70.0 /* steps; a map that will succeed draws level with the counts in a few times this */

enum { PREDICTORS = 32 }; /* the graphs that predict: the rest add time, and little weight */

/*
 * A graph and a place in it fix the next look, but for noise. So the rest of the look's entropy is
 * information about them.
 */
static void predict(const ppl_beam *beam, uint32_t action, double *looks, double *bits)
{
    const uint32_t met = beam->graphs[0]->shape->met;
    memset(looks, 0, met * sizeof *looks);
    for (uint32_t i = 0; i < beam->count && i < PREDICTORS; i++)
        ppl_graph_predict(beam->graphs[i], &beam->prior, action, looks);
    double sum = 0, entropy = 0;
    for (uint32_t look = 0; look < met; look++)
        sum += looks[look];
    for (uint32_t look = 0; look < met; look++) {
        looks[look] /= sum;
        entropy -= looks[look] * log2(looks[look]);
    }
    const double astray = 2 * beam->prior.noise * (met - 1) / met;
    *bits = fmax(entropy + astray * log2(astray / (met - 1)) + (1 - astray) * log2(1 - astray), 0);
}

bool ppl_graph_sprawls(const ppl_graph_model *model)
{
    return model->search.live.graphs[0]->edges > ((double)model->steps + 1) / 4;
}

bool ppl_graph_is_promising(const ppl_graph_model *model)
{
    if (model->search.reckons)
        return true;
    const double steps = (double)model->steps + 1, grace = GRACE / steps;
    /* A compact map may lose for a while, since its experiments seek out its own errors. */
    const bool sprawls = ppl_graph_sprawls(model);
    const double bar = fmin(PROMISING + grace, sprawls ? 1 + pow(EVEN / steps, 2) : INFINITY);
    return model->graph_loss <= bar * model->counts_loss &&
           model->search.live.prior.noise < TOO_NOISY + grace / 4;
}

/* Ties are broken by a hash of the step and the random stream, which a load can work out again. */
static uint32_t best_action(const ppl_graph_model *model)
{
    const uint64_t key = ppl_hash_add(model->search.editor.random.word[0], model->steps);
    uint32_t best = 0;
    double most = -1;
    for (uint32_t a = 0; a < model->search.shape.actions; a++) {
        const double luck = (double)(ppl_scramble(ppl_hash_add(key, a)) >> 44) * 1e-12;
        const double value = (model->outlook.values[a] + 1e-30) * (1 + luck);
        if (value > most) {
            most = value;
            best = a;
        }
    }
    return best;
}

static void show_state(ppl_graph_outlook *outlook, const ppl_beam *beam, uint32_t state)
{
    const ppl_graph *const graph = beam->graphs[0];
    const float slip = ppl_graph_is_noisy(beam->prior.noise) ? (float)beam->prior.noise : 0;
    const uint32_t slot = state - 1, actions = graph->shape->actions;
    const uint16_t look = graph->nodes[state].look;
    const bool same = slot < outlook->slots && outlook->slot_looks[slot] == look;
    outlook->renumbered |= slot < outlook->slots && !same;
    outlook->slot_looks[slot] = look;
    outlook->former[slot] = same ? slot : PPL_NONE;
    for (uint32_t a = 0; a < actions; a++) {
        const ppl_graph_arc arc = *ppl_graph_arc_at(graph, state, a);
        ppl_row *const row = &outlook->rows[slot * actions + a];
        /* For strategies that read rows, a rough gain: a bit, falling as PIG does. */
        const float tries = (float)arc.uses + 1;
        *row = (ppl_row){.pig_bits = 1 / (tries * tries), .rest = 1};
        if (!arc.next)
            continue;
        row->rest = slip;
        row->tries = arc.uses;
        row->seen = 1;
        row->narrow = (ppl_narrow_row){{arc.next - 1U}, {1 - slip}, {arc.uses}};
    }
}

static void show_rows(ppl_graph_outlook *outlook, const ppl_beam *beam, uint32_t left)
{
    const ppl_graph *const graph = beam->graphs[0];
    outlook->renumbered = graph->states < outlook->slots;
    if (left && beam->steady && graph->here <= outlook->slots &&
        outlook->slot_looks[graph->here - 1] == graph->nodes[graph->here].look)
        show_state(outlook, beam, left);
    else
        for (uint32_t state = 1; state <= graph->states; state++)
            show_state(outlook, beam, state);
    outlook->slots = graph->states;
}

/* Graphs that differ from the best only in the robot's place make up the belief. */
static void show_belief(ppl_graph_outlook *outlook, const ppl_beam *beam)
{
    const ppl_graph *const best = beam->graphs[0];
    double sum = 0;
    outlook->believed = 0;
    for (uint32_t i = 0; i < beam->count; i++) {
        const ppl_graph *const graph = beam->graphs[i];
        if (graph->hash != best->hash || graph->states != best->states)
            continue;
        outlook->belief[outlook->believed++] =
            (ppl_successor){.slot = graph->here - 1, .probability = (float)graph->weight};
        sum += graph->weight;
    }
    for (uint32_t i = 0; i < outlook->believed; i++)
        outlook->belief[i].probability /= (float)sum;
}

void ppl_graph_look_ahead(ppl_graph_model *model, uint32_t left)
{
    ppl_graph_outlook *const outlook = &model->outlook;
    const ppl_beam *const beam = &model->search.live;
    for (uint32_t a = 0; a < model->search.shape.actions; a++)
        predict(beam, a, outlook->looks[a], &outlook->bits[a]);
    /* A map that predicts nothing is no guide, and could lead the robot round in circles. */
    if (ppl_graph_is_promising(model))
        ppl_graph_advise(&outlook->adviser, beam, model->idle, outlook->values);
    else
        memset(outlook->values, 0, sizeof outlook->values);
    outlook->advice = model->pushes.left ? model->pushes.action : best_action(model);
    show_rows(outlook, beam, left);
    show_belief(outlook, beam);
}
