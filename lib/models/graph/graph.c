/* Making and changing a graph, with its census and hash kept in step. */
#include "models/graph/graph.h"

#include "base/hash.h"

#include <stddef.h>

static size_t census_length(const ppl_graph_shape *shape)
{
    return (size_t)shape->looks * (shape->actions + 1);
}

static size_t array_bytes(const ppl_graph_shape *shape)
{
    const size_t states = (size_t)shape->capacity + 1;
    const size_t used = shape->odds * sizeof(ppl_odds) +
                        (shape->contexts + census_length(shape)) * sizeof(uint16_t) +
                        states * (sizeof(ppl_graph_node) + shape->actions * sizeof(ppl_graph_arc));
    return (used + 7) / 8 * 8;
}

size_t ppl_graph_bytes(const ppl_graph_shape *shape)
{
    return sizeof(ppl_graph) + array_bytes(shape);
}

void ppl_graphs_lay_out(ppl_graph *graphs, const ppl_graph_shape *shape, size_t count)
{
    const size_t states = (size_t)shape->capacity + 1, each = array_bytes(shape);
    for (size_t i = 0; i < count; i++) {
        ppl_graph *const graph = &graphs[i];
        graph->shape = shape;
        graph->tally.odds = (void *)((char *)(graphs + count) + i * each);
        graph->tally.contexts = (void *)(graph->tally.odds + shape->odds);
        graph->census = graph->tally.contexts + shape->contexts;
        graph->nodes = (void *)(graph->census + census_length(shape));
        graph->arcs = (void *)(graph->nodes + states);
    }
}

/* The tally, the census and the nodes lie side by side. */
static size_t bytes_to_last_node(const ppl_graph *graph)
{
    return (size_t)((char *)(graph->nodes + graph->states + 1) - (char *)graph->tally.odds);
}

void ppl_graph_clear(ppl_graph *graph, const uint8_t *inverse)
{
    graph->weight = 1;
    graph->hash = 0;
    graph->states = graph->edges = graph->here = graph->origin = graph->worn = graph->trail = 0;
    memcpy(graph->inverse, inverse, sizeof graph->inverse);
    memset(graph->tally.odds, 0, bytes_to_last_node(graph));
    memset(graph->arcs, 0, graph->shape->actions * sizeof *graph->arcs);
}

void ppl_graph_copy(ppl_graph *to, const ppl_graph *from)
{
    const size_t plain = offsetof(ppl_graph, weight);
    memcpy((char *)to + plain, (const char *)from + plain, sizeof *to - plain);
    memcpy(to->tally.odds, from->tally.odds, bytes_to_last_node(from));
    memcpy(to->arcs, from->arcs, sizeof *to->arcs * (from->states + 1) * from->shape->actions);
}

void ppl_graph_copy_tally(const ppl_graph_shape *shape, ppl_graph_tally to, ppl_graph_tally from)
{
    memcpy(to.odds, from.odds, shape->odds * sizeof *to.odds);
    memcpy(to.contexts, from.contexts, shape->contexts * sizeof *to.contexts);
}

/* Facts are hashed one by one and joined by exclusive or, so each can be taken out again. */
static uint64_t fact(uint32_t state, uint32_t action, uint32_t value)
{
    return ppl_scramble((uint64_t)state << 32 | action << 16 | value);
}

/* Enters a state in the census and the hash, or with -1 takes it out. */
static void enrol(ppl_graph *graph, uint32_t state, int change)
{
    const uint32_t actions = graph->shape->actions, look = graph->nodes[state].look;
    uint16_t *const census = graph->census + (size_t)look * (actions + 1);
    for (uint32_t a = 0; a <= actions; a++)
        if (a == actions || ppl_graph_is_taken(graph, state, a))
            census[a] = (uint16_t)(census[a] + change);
    graph->hash ^= fact(state, PPL_GRAPH_BEGIN, look);
}

uint32_t ppl_graph_add(ppl_graph *graph, uint32_t look)
{
    const uint32_t state = ++graph->states;
    graph->nodes[state] = (ppl_graph_node){(uint16_t)look, 0};
    memset(ppl_graph_arc_at(graph, state, 0), 0, graph->shape->actions * sizeof *graph->arcs);
    enrol(graph, state, 1);
    return state;
}

void ppl_graph_repaint(ppl_graph *graph, uint32_t state, uint32_t look)
{
    enrol(graph, state, -1);
    graph->nodes[state] = (ppl_graph_node){(uint16_t)look, 0};
    enrol(graph, state, 1);
}

static void set_back(ppl_graph *graph, uint32_t state, uint32_t action, uint32_t back)
{
    enrol(graph, state, -1);
    ppl_graph_arc_at(graph, state, action)->back = (uint16_t)back;
    enrol(graph, state, 1);
}

void ppl_graph_link(ppl_graph *graph, uint32_t state, uint32_t action, uint32_t next)
{
    ppl_graph_arc *const arc = ppl_graph_arc_at(graph, state, action);
    if (arc->next) {
        graph->hash ^= fact(state, action, arc->next);
        if (ppl_graph_arc_at(graph, arc->next, action)->back == state)
            set_back(graph, arc->next, action, 0);
    } else {
        graph->edges++;
    }
    enrol(graph, state, -1);
    arc->next = (uint16_t)next;
    arc->uses = 1;
    enrol(graph, state, 1);
    graph->hash ^= fact(state, action, next);
    if (next != state)
        set_back(graph, next, action, state);
}

void ppl_graph_recount(ppl_graph *graph)
{
    graph->hash = graph->edges = 0;
    memset(graph->census, 0, census_length(graph->shape) * sizeof *graph->census);
    for (uint32_t state = 1; state <= graph->states; state++) {
        enrol(graph, state, 1);
        for (uint32_t a = 0; a < graph->shape->actions; a++) {
            const uint32_t next = ppl_graph_next(graph, state, a);
            graph->hash ^= next ? fact(state, a, next) : 0;
            graph->edges += next != 0;
        }
    }
}
