/*
 * States are imagined breadth first, with the noisy sensors left out of what tells them apart.
 * Information is gained only once, so the route for it leads to the step of most gain x
 * discount^depth. That to a goal is the shortest. That for reward follows value iteration on the
 * graph,
 *
 *     V(s) = max_a reward(s, a) + discount V(next(s, a)),    V = 0 once the episode has ended.
 */
#include "models/sensors/search.h"

#include <math.h>
#include <stdlib.h>

/* Lower takes small gains on the way, and higher makes for the large ones. */
#define GAIN_DISCOUNT 0.9
#define REWARD_DISCOUNT 0.99
/* No step is taken to gain more, which ends a search early. */
#define MOST_BITS 2.0

enum { SWEEPS = 256 };

struct ppl_search_room *ppl_search_new(uint32_t sensors)
{
    return malloc(sizeof(struct ppl_search_room) + sizeof(double) * PPL_SEARCH_NODES * 2 * sensors);
}

/* Returns the node that starts a row, or a new one like node; PPL_NONE if there is no room. */
static uint32_t reach(struct ppl_search_room *search, const struct ppl_dynamics *dynamics,
                      const double *row, struct ppl_search_node node)
{
    const uint32_t sensors = dynamics->steps.sensors;
    node.key = ppl_row_key(
        search->precedents ? ppl_precedents_mask(search->precedents) : ppl_telling(dynamics), row);
    ppl_index index = {search->buckets, 2 * PPL_SEARCH_NODES};
    const uint32_t hash = (uint32_t)ppl_scramble(node.key);
    for (ppl_probe probe = ppl_index_probe(&index, hash); ppl_probe_next(&probe);)
        if (search->nodes[probe.item].key == node.key)
            return probe.item;
    if (search->count == PPL_SEARCH_NODES)
        return PPL_NONE;

    double *const start = search->starts + (size_t)search->count * 2 * sensors;
    for (uint32_t sensor = 0; sensor < sensors; sensor++) {
        start[sensor] = row[ppl_field_of(sensor, PPL_VALUE)];
        start[sensors + sensor] = row[ppl_field_of(sensor, PPL_LAST_CHANGE)];
    }
    ppl_index_add(&index, hash, search->count);
    search->nodes[search->count] = node;
    return search->count++;
}

static void restore(const struct ppl_search_room *search, uint32_t sensors, uint32_t node,
                    double *row)
{
    const double *const start = search->starts + (size_t)node * 2 * sensors;
    row[PPL_LAST_ACTION] = search->nodes[node].action;
    for (uint32_t sensor = 0; sensor < sensors; sensor++) {
        row[ppl_field_of(sensor, PPL_VALUE)] = start[sensor];
        row[ppl_field_of(sensor, PPL_LAST_CHANGE)] = start[sensors + sensor];
    }
}

/* The step that a route is to end with. */
struct target {
    uint32_t node, action;
    double worth;
};

static void expand(struct ppl_search_room *search, const struct ppl_dynamics *dynamics,
                   const ppl_quest *quest, double *row, struct target *best)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    const uint32_t node = search->expanded++;
    const double discount = search->nodes[node].discount;
    for (uint32_t action = 0; action < steps->actions; action++) {
        double worth = 0;
        restore(search, steps->sensors, node, row);
        if (!search->precedents)
            ppl_imagine(dynamics, action, row, quest->seeks == PPL_SEEKS_GAIN ? &worth : NULL);
        else if (!ppl_precedents_plan(search->precedents, action, row, NULL))
            continue;
        ppl_row_move_on(steps, row);
        const bool ends = ppl_row_ends(steps, row);
        if (quest->seeks == PPL_SEEKS_GAIN && ends)
            worth += ppl_restart_bits(dynamics);
        if (quest->seeks == PPL_SEEKS_GOAL)
            worth = ppl_goal_distance(steps, quest->goal, row) <= 1 ? MOST_BITS : 0;
        if (worth * discount > best->worth)
            *best = (struct target){node, action, worth * discount};

        const struct ppl_search_node next = {0, node, action, discount * GAIN_DISCOUNT, 0};
        const uint32_t to = ends ? PPL_NONE : reach(search, dynamics, row, next);
        search->edges[node * steps->actions + action] = (struct ppl_search_edge){
            to == PPL_NONE && !ends ? node : to, ppl_row_reward(steps, row)};
    }
}

static struct target best_edge(const struct ppl_search_room *search, uint32_t actions,
                               uint32_t node)
{
    struct target best = {node, 0, -INFINITY};
    for (uint32_t action = 0; action < actions; action++) {
        const struct ppl_search_edge *const edge = search->edges + (size_t)node * actions + action;
        const double later = edge->to == PPL_NONE ? 0 : search->nodes[edge->to].value;
        if (edge->reward + REWARD_DISCOUNT * later > best.worth)
            best = (struct target){node, action, edge->reward + REWARD_DISCOUNT * later};
    }
    return best;
}

/* A state that was not expanded is taken to go on earning what the step to it did. */
static size_t follow_reward(struct ppl_search_room *search, uint32_t actions, size_t capacity,
                            uint32_t *route)
{
    for (struct ppl_search_node *node = search->nodes + 1; node < search->nodes + search->count;
         node++)
        node->value =
            search->edges[node->parent * actions + node->action].reward / (1 - REWARD_DISCOUNT);
    bool has_moved = true;
    for (uint32_t sweep = 0; sweep < SWEEPS && has_moved; sweep++) {
        has_moved = false;
        for (uint32_t node = search->expanded; node-- > 0;) {
            const double value = best_edge(search, actions, node).worth;
            has_moved |= fabs(value - search->nodes[node].value) > 1e-6 * fabs(value);
            search->nodes[node].value = value;
        }
    }
    size_t length = 0;
    for (uint32_t node = 0; node < search->expanded && length < capacity; length++) {
        route[length] = best_edge(search, actions, node).action;
        node = search->edges[node * actions + route[length]].to;
    }
    return length;
}

static size_t trace_back(const struct ppl_search_room *search, struct target target,
                         size_t capacity, uint32_t *route)
{
    size_t length = 1;
    for (uint32_t node = target.node; node != 0; node = search->nodes[node].parent)
        length++;
    for (size_t at = length; at-- > 0;) {
        if (at < capacity)
            route[at] = target.action;
        target.action = search->nodes[target.node].action;
        target.node = search->nodes[target.node].parent;
    }
    return length;
}

size_t ppl_search_route(struct ppl_search_room *search, const struct ppl_dynamics *dynamics,
                        const struct ppl_precedents *precedents, const double *start,
                        const ppl_quest *quest, size_t capacity, uint32_t *actions)
{
    const struct ppl_steps *const steps = &dynamics->steps;
    double row[PPL_MOST_COLUMNS];
    memcpy(row, start, steps->width * sizeof *row);
    memset(search->buckets, 0, sizeof search->buckets);
    search->count = search->expanded = 0;
    search->precedents = precedents;
    reach(search, dynamics, row,
          (struct ppl_search_node){.action = (uint32_t)row[PPL_LAST_ACTION], .discount = 1});

    const uint32_t edges = quest->seeks == PPL_SEEKS_GAIN ? PPL_GAIN_EDGES : PPL_SEARCH_EDGES;
    struct target best = {0};
    while (search->expanded < search->count && search->expanded < edges / steps->actions &&
           best.worth < MOST_BITS * search->nodes[search->expanded].discount)
        expand(search, dynamics, quest, row, &best);
    if (quest->seeks == PPL_SEEKS_REWARD)
        return follow_reward(search, steps->actions, capacity, actions);
    return best.worth > 0 ? trace_back(search, best, capacity, actions) : 0;
}
