/* When to push, and for how long. */
#include "models/graph/pushes.h"

#include <math.h>

#define EVEN_EDGES 24.0 /* a graph of so many edges may give half of its steps to pushes */
#define BLANK_SHARE 0.7 /* of the edges keep the look in a corridor; in a coloured room, fewer */

enum { FIRST_PUSH = 8 };

/* Of a step. The more edges a graph has, the more else there is to test. */
static double price(const ppl_graph *graph)
{
    return graph->edges / EVEN_EDGES;
}

void ppl_graph_pushes_count(ppl_graph_pushes *pushes, const ppl_graph *graph, ppl_graph_step step)
{
    if (!pushes->left || step.action != pushes->action) {
        pushes->left = 0;
        pushes->rest -= pushes->rest > 0;
        pushes->credit = fmin(pushes->credit + 1, PPL_GRAPH_MOST_CREDIT);
        return;
    }
    const uint32_t look = graph->nodes[graph->here].look;
    uint16_t *const spent = &pushes->spent[look][step.action];
    *spent = (uint16_t)(*spent + (*spent < PPL_GRAPH_LONGEST_PUSH));
    pushes->left = step.look == look ? pushes->left - 1 : 0;
    pushes->rest = PPL_GRAPH_PUSH_REST;
    pushes->credit = fmax(pushes->credit - price(graph), 0);
}

/* A loop whose inverse leads straight to another look is a wall, and no corridor. */
static bool is_worth_pushing(const ppl_graph *graph, uint32_t state, uint32_t action)
{
    const uint32_t inverse = graph->inverse[action];
    const uint32_t back = inverse ? ppl_graph_next(graph, state, inverse - 1) : 0;
    return ppl_graph_next(graph, state, action) == state &&
           (!back || graph->nodes[back].look == graph->nodes[state].look);
}

bool ppl_graph_may_hide_corridor(const ppl_graph *graph)
{
    uint32_t blank = 0;
    bool has_loop = false;
    for (uint32_t state = 1; state <= graph->states; state++) {
        for (uint32_t a = 0; a < graph->shape->actions; a++) {
            const uint32_t next = ppl_graph_next(graph, state, a);
            blank += next && graph->nodes[next].look == graph->nodes[state].look;
            has_loop |= is_worth_pushing(graph, state, a);
        }
    }
    return has_loop && blank > BLANK_SHARE * graph->edges;
}

void ppl_graph_pushes_start(ppl_graph_pushes *pushes, const ppl_graph *graph)
{
    if (pushes->left || pushes->rest)
        return;
    const uint16_t *const spent = pushes->spent[graph->nodes[graph->here].look];
    double longest = fmin(pushes->credit / price(graph), PPL_GRAPH_LONGEST_PUSH);
    for (uint32_t a = 0; a < graph->shape->actions; a++) {
        const uint32_t length = spent[a] + FIRST_PUSH;
        if (length <= longest && is_worth_pushing(graph, graph->here, a)) {
            pushes->action = a;
            longest = pushes->left = length;
        }
    }
}
