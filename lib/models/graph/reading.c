/* From a path to its graph and its bits. */
#include "models/graph/reading.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool ppl_reading_create(ppl_reading *reading, const ppl_graph_shape *shape,
                        const ppl_graph_step *history)
{
    reading->history = history;
    reading->block = calloc(3, ppl_graph_bytes(shape));
    reading->path = calloc(PPL_GRAPH_HISTORY, sizeof *reading->path);
    reading->renumbered = calloc((size_t)shape->capacity + 1, sizeof *reading->renumbered);
    if (!reading->block || !reading->path || !reading->renumbered)
        return false;
    ppl_graphs_lay_out(reading->block, shape, 3);
    reading->majority = &reading->block[0];
    reading->graph = &reading->block[1];
    reading->prior.lent = reading->block[2].tally;
    return true;
}

void ppl_reading_release(ppl_reading *reading)
{
    free(reading->block);
    free(reading->path);
    free(reading->renumbered);
}

void ppl_reading_copy(ppl_reading *to, const ppl_reading *from)
{
    to->steps = from->steps;
    to->prior.rules = from->prior.rules;
    memcpy(to->path, from->path, from->steps * sizeof *to->path);
}

/* Boyer and Moore's majority vote. */
static void cast(uint16_t *leader, uint16_t *lead, uint16_t vote)
{
    if (*lead == 0)
        *leader = vote;
    *lead = (uint16_t)(*leader == vote ? *lead + (*lead < UINT16_MAX) : *lead - 1);
}

void ppl_reading_vote(ppl_reading *reading)
{
    ppl_graph *const majority = reading->majority;
    uint16_t *const renumbered = reading->renumbered;
    memset(renumbered, 0, (majority->shape->capacity + 1) * sizeof *renumbered);
    ppl_graph_clear(majority, reading->prior.rules.inverse);
    for (uint32_t t = 0; t < reading->steps; t++) {
        const ppl_graph_step step = reading->history[t];
        ppl_graph_visit *const visit = &reading->path[t];
        if (!renumbered[visit->state])
            renumbered[visit->state] = (uint16_t)ppl_graph_add(majority, step.look);
        visit->state = renumbered[visit->state];
        ppl_graph_node *const node = &majority->nodes[visit->state];
        cast(&node->look, &node->visits, step.look);
        if (step.action == PPL_GRAPH_BEGIN)
            continue;
        ppl_graph_arc *const arc = ppl_graph_arc_at(majority, visit[-1].state, step.action);
        if (arc->next || !visit->slipped)
            cast(&arc->next, &arc->uses, visit->state);
    }
}

ppl_graph_move ppl_reading_move(const ppl_reading *reading, const ppl_graph *graph, uint32_t t)
{
    const ppl_graph_step step = reading->history[t];
    const uint16_t state = reading->path[t].state;
    ppl_graph_move move = {.state = state};
    move.slips = step.action != PPL_GRAPH_BEGIN &&
                 ppl_graph_next(graph, graph->here, step.action) != state &&
                 ppl_graph_next(reading->majority, graph->here, step.action) != state;
    move.repaints = state <= graph->states && graph->nodes[state].look != step.look &&
                    reading->majority->nodes[state].look == step.look;
    return move;
}

double ppl_reading_score(ppl_reading *reading)
{
    ppl_graph *const graph = reading->graph;
    ppl_graph_clear(graph, reading->prior.rules.inverse);
    reading->bits = reading->prior.rules.bits;
    reading->look_bits = 0;
    reading->troubled = 0;
    double product = 1; /* spares most of the logarithms */
    for (uint32_t t = 0; t < reading->steps; t++) {
        const ppl_graph_step step = reading->history[t];
        const ppl_graph_move move = ppl_reading_move(reading, graph, t);
        const uint32_t known =
            step.action == PPL_GRAPH_BEGIN ? 0 : ppl_graph_next(graph, graph->here, step.action);
        if (known && (known != move.state || graph->nodes[known].look != step.look))
            reading->troubled = graph->here;
        if (move.state > graph->states)
            reading->look_bits -= log2(ppl_graph_look_probability(
                graph, &reading->prior, graph->nodes[graph->here].look, step));
        product *= ppl_graph_advance(graph, &reading->prior, step, move);
        if (product < 1e-100 || t + 1 == reading->steps) {
            reading->bits -= log2(product);
            product = 1;
        }
    }
    reading->bits += ppl_graph_rare_fault_bits(graph);
    return 0.5 * reading->steps + 2.0 * graph->edges;
}
