/*
 * An action is worth the best experiment that it begins. One kind tells the best graph from a
 * rival of weight w, by the shortest sequence of d + 1 actions for which they predict different
 * looks, and is worth w^0.7 g^d. The other goes to an untried edge, or in a complete map to the
 * least used. Doubts are settled first, since a beam can hold only so many at once.
 *
 * The best is taken, not the sum, or the robot would hover between experiments and make none.
 */
#include "models/graph/advice.h"

#include "base/hash.h"

#include <math.h>

#define DISCOUNT 0.85
#define RIVAL_POWER 0.7 /* w^0.7 is near the entropy of a small weight w */
#define LEAST_RIVAL 1e-3
#define RIVALS 24.0
#define HALF_TEST 0.5 /* where only one of two graphs knows the edge */
#define FRONTIER                                                                                   \
    0.2               /* an untried edge: more is faster, until doubts pile up and the map is lost \
                       */
#define CAUTION 0.11  /* times that where no rules are known, so that new edges raise most doubt */
#define PATIENCE 30.0 /* the idle steps that double it, since noise raises doubts without end */
#define RETEST 0.1    /* an edge used once, against an untried one */
#define WANDER 30.0   /* steps of that, and then as many at random */
#define DISTANCE 0.12 /* hyperbolic, so that a far frontier still draws the robot */

/* The value of going to try an edge, starting with one action. */
static double explore(ppl_bfs *search, const ppl_graph *graph, uint32_t first, double retest)
{
    double best = 0;
    ppl_bfs_restart(search);
    ppl_bfs_reach(search, 0, NULL); /* stands for here, which may be reached again */
    for (const ppl_visit *visit; (visit = ppl_bfs_next(search));) {
        const double nearness = 1 / (1 + DISTANCE * visit->depth);
        if (nearness <= best)
            break;
        for (uint32_t a = 0; a < graph->shape->actions; a++) {
            if (visit->depth == 0 && a != first)
                continue;
            const ppl_graph_arc arc =
                *ppl_graph_arc_at(graph, visit->node ? visit->node : graph->here, a);
            const double uses = arc.uses;
            const double value = arc.next ? nearness * retest / (uses * uses) : nearness;
            best = value > best ? value : best;
            ppl_bfs_reach(search, arc.next, visit);
        }
    }
    return best;
}

/* Pairs of states are hashed into nodes. One that collides is passed over. */
static void reach_pair(ppl_graph_adviser *adviser, uint32_t x, uint32_t y, const ppl_visit *from)
{
    const uint32_t node = ppl_hash_key(x << 16 | y) / (UINT32_MAX / PPL_GRAPH_PAIRS + 1);
    if (ppl_bfs_reach(&adviser->search, node, from)) {
        adviser->pairs[node][0] = (uint16_t)x;
        adviser->pairs[node][1] = (uint16_t)y;
    }
}

/* How well one action tells two graphs apart, from a state in each. */
static double contrast(const ppl_graph *graph, uint32_t x, const ppl_graph *rival, uint32_t y)
{
    if (x && y)
        return graph->nodes[x].look != rival->nodes[y].look;
    return x || y ? HALF_TEST : 0;
}

/* The value of telling two graphs apart from a state in each, if it is above least. */
static double distinguish(ppl_graph_adviser *adviser, const ppl_graph *graph, uint32_t x,
                          const ppl_graph *rival, uint32_t y, double worth, double least)
{
    ppl_bfs *const search = &adviser->search;
    ppl_bfs_restart(search);
    reach_pair(adviser, x, y, NULL);
    uint32_t depth = 0;
    for (const ppl_visit *visit; (visit = ppl_bfs_next(search));) {
        worth *= visit->depth > depth ? DISCOUNT : 1;
        depth = visit->depth;
        if (worth <= least)
            break;
        const uint16_t *const pair = adviser->pairs[visit->node];
        for (uint32_t a = 0; a < graph->shape->actions; a++) {
            x = ppl_graph_follow(graph, pair[0], a);
            y = ppl_graph_follow(rival, pair[1], a);
            const double value = worth * contrast(graph, x, rival, y);
            least = value > least ? value : least;
            if (x && y && search->count < 4 * graph->states && search->count < 2048)
                reach_pair(adviser, x, y, visit);
        }
    }
    return least;
}

static double frontier_worth(const ppl_graph_rules *rules, uint32_t actions, uint32_t idle)
{
    double unruled = 0;
    for (uint32_t a = 0; a < actions; a++)
        unruled += !rules->inverse[a] && rules->walks[a][0].length == 1;
    return FRONTIER * pow(CAUTION, unruled / actions) * (1 + pow(idle / PATIENCE, 2));
}

void ppl_graph_advise(ppl_graph_adviser *adviser, const ppl_beam *beam, uint32_t idle,
                      double *values)
{
    const ppl_graph *const graph = beam->graphs[0];
    const uint32_t actions = graph->shape->actions;
    const double frontier = frontier_worth(&beam->prior.rules, actions, idle);
    double at_once[PPL_GRAPH_ACTIONS]; /* experiments of one step are all made, so they add up */
    /* Least-used edges fall into a round, which can miss an error for ever. So it wanders too. */
    const double retest = fmod(idle, 2 * WANDER) < WANDER ? RETEST : 0;
    for (uint32_t a = 0; a < actions; a++) {
        values[a] = frontier * explore(&adviser->search, graph, a, retest);
        /* An edge into the wrong state shows only by what follows, so each action does in turn. */
        if (graph->worn > 1 && graph->worn % actions == a)
            values[a] = fmax(values[a], frontier * RETEST / pow(graph->worn - 1, 2));
        at_once[a] = ppl_graph_next(graph, graph->here, a) ? 0 : frontier;
    }
    for (uint32_t i = 1; i < beam->count && i < RIVALS; i++) {
        const ppl_graph *const rival = beam->graphs[i];
        if (rival->weight < LEAST_RIVAL)
            break;
        const double worth = pow(rival->weight / graph->weight, RIVAL_POWER);
        for (uint32_t a = 0; a < actions; a++) {
            const uint32_t x = ppl_graph_follow(graph, graph->here, a);
            const uint32_t y = ppl_graph_follow(rival, rival->here, a);
            const double apart = contrast(graph, x, rival, y);
            at_once[a] += worth * apart;
            if (x && y && apart == 0)
                values[a] = distinguish(adviser, graph, x, rival, y, worth * DISCOUNT, values[a]);
        }
    }
    for (uint32_t a = 0; a < actions; a++)
        values[a] = fmax(values[a], at_once[a]);
}
