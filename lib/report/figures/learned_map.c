#include "report/figures/learned_map.h"

#include "base/check.h"

#include <ppl/model_type.h>
#include <stdlib.h>
#include <string.h>

/* A successor less likely than this is one of several, as after the end of an episode. */
#define LEAST_PROBABILITY 0.3

static void find_arcs(struct learned_map *map, const ppl_view *view, uint32_t from)
{
    for (uint32_t action = 0; action < view->actions; action++) {
        const ppl_row *const row = ppl_view_row(view, from, action);
        ppl_successor best = {0};
        for (uint32_t i = 0; i < row->seen; i++)
            if (ppl_view_successor(view, row, i).probability > best.probability)
                best = ppl_view_successor(view, row, i);
        if (best.probability < LEAST_PROBABILITY || best.count == 0)
            continue;
        map->nodes[from].is_drawn = map->nodes[best.slot].is_drawn = true;
        if (best.slot != from)
            map->arcs[map->arc_count++] =
                (struct map_arc){from, best.slot, action, best.probability, best.count};
    }
}

ppl_status ppl_learned_map_read(struct learned_map *map, const ppl_model *model, ppl_error *error)
{
    ppl_view view = {.size = sizeof view};
    ppl_model_view(model, &view);
    map->nodes = calloc(view.slots + 1, sizeof *map->nodes);
    map->arcs = calloc((size_t)view.slots * view.actions + 1, sizeof *map->arcs);
    if (!map->nodes || !map->arcs)
        return PPL_OUT_OF_MEMORY(error);
    map->node_count = view.slots;
    for (uint32_t node = 0; node < view.slots; node++) {
        map->nodes[node].shows = ppl_model_shows(view.owner, node);
        map->nodes[node].first_arc = map->arc_count;
        find_arcs(map, &view, node);
        map->nodes[node].end_arc = map->arc_count;
    }
    return PPL_OK;
}

/* Gives the lowest observation from least on that a drawn node shows, and returns how many do. */
static uint32_t count_next(const struct learned_map *map, uint32_t least, uint32_t *shown)
{
    uint32_t count = 0;
    *shown = PPL_NONE;
    for (const struct map_node *node = map->nodes; node < map->nodes + map->node_count; node++) {
        if (!node->is_drawn || node->shows < least || node->shows > *shown)
            continue;
        count = node->shows == *shown ? count + 1 : 1;
        *shown = node->shows;
    }
    return count;
}

void ppl_learned_map_sort_looks(struct learned_map *map)
{
    for (uint32_t fewest = 1; fewest <= 2 && (fewest == 1 || map->has_other_looks); fewest++) {
        map->look_count = 0;
        struct look look = {0};
        for (uint32_t least = 0; (look.nodes = count_next(map, least, &look.observation));
             least = look.observation + 1)
            if (look.nodes >= fewest && map->look_count < MOST_LOOKS_COLOURED)
                map->looks[map->look_count++] = look;
            else
                map->has_other_looks = true;
    }
}

static const struct map_arc *arc_from(const struct learned_map *map, uint32_t node, uint32_t action)
{
    for (uint32_t i = map->nodes[node].first_arc; i < map->nodes[node].end_arc; i++)
        if (map->arcs[i].action == action)
            return &map->arcs[i];
    return NULL;
}

static bool fits_from(const struct learned_map *map, uint32_t node, const uint32_t *seen,
                      const uint32_t *actions, const struct map_arc **trail)
{
    for (size_t i = 0; map->nodes[node].is_drawn && map->nodes[node].shows == seen[i]; i++) {
        if (i + 1 == TRAIL_NODES)
            return true;
        if (!(trail[i] = arc_from(map, node, actions[i])))
            return false;
        node = trail[i]->to;
    }
    return false;
}

bool ppl_learned_map_follow(struct learned_map *map, const uint32_t *seen, const uint32_t *actions)
{
    uint32_t fits = 0;
    for (uint32_t node = 0; node < map->node_count && fits < 2; node++) {
        const struct map_arc *trail[TRAIL_NODES - 1];
        if (fits_from(map, node, seen, actions, trail) && ++fits)
            memcpy(map->trail, trail, sizeof trail);
    }
    map->has_trail = fits == 1;
    for (size_t i = 0; map->has_trail && i + 1 < TRAIL_NODES; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            map->has_trail &= map->trail[i]->to != map->trail[earlier]->from;
    return map->has_trail;
}
