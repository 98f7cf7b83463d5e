/*
 * Dead reckoning with unknown actions. Each action is supposed to be a step in one of four
 * directions, or a turn. That gives each node a pose, along a spanning tree of the best-attested
 * arcs. Of all such suppositions the one kept has the highest
 *
 *     fit = (share of the arcs that agree with the poses) x (distinct poses / nodes)
 */
#include "report/figures/grid.h"

#include "base/check.h"

#include <stdlib.h>

enum { MOTIONS = 7, MOST_ACTIONS = 5 }; /* every one of MOTIONS ^ actions is tried */

/* Below this a grid misleads. A map that is half learned has places twice, and may lie near it. */
#define LEAST_FIT 0.6

/* Turns are believed only among so many cells: any ring of four would pass for the headings of one.
 */
enum { LEAST_CELLS = 3 };

/* Of a grid's mirror images the first wins, so this order suits the usual orders of actions. */
static const struct grid_pose MOTION[MOTIONS] = {{0, -1, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0},
                                                 {0, 0, 3},  {0, 0, 1}, {0, 0, 2}};

struct branch {
    const struct map_arc *arc;
    bool is_backward;
};

struct reckoning {
    struct learned_map *map;
    struct branch *tree; /* [placed - 1], each from a node that is already placed */
    struct grid_pose *sorted;
    uint32_t root, placed;
    uint32_t actions, action[MOST_ACTIONS]; /* those that have arcs */
};

static struct grid_pose moved(struct grid_pose pose, struct grid_pose motion, int sign)
{
    for (int i = 0; i < pose.heading; i++)
        motion = (struct grid_pose){-motion.y, motion.x, motion.heading};
    return (struct grid_pose){pose.x + sign * motion.x, pose.y + sign * motion.y,
                              (pose.heading + 4 + sign * motion.heading) % 4};
}

static int compare_poses(const void *one, const void *other)
{
    const struct grid_pose *const a = one;
    const struct grid_pose *const b = other;
    return a->x != b->x ? a->x - b->x : a->y != b->y ? a->y - b->y : a->heading - b->heading;
}

static uint32_t rank_of(const struct reckoning *self, uint32_t action)
{
    uint32_t rank = 0;
    while (rank < self->actions && self->action[rank] != action)
        rank++;
    return rank;
}

static bool list_actions(struct reckoning *self)
{
    /* From the lowest up, whatever the order of the arcs. */
    for (uint32_t above = 0;; above = self->action[self->actions++] + 1) {
        uint32_t lowest = UINT32_MAX;
        for (uint32_t i = 0; i < self->map->arc_count; i++)
            if (self->map->arcs[i].action >= above && self->map->arcs[i].action < lowest)
                lowest = self->map->arcs[i].action;
        if (lowest == UINT32_MAX || self->actions == MOST_ACTIONS)
            return lowest == UINT32_MAX;
        self->action[self->actions] = lowest;
    }
}

/* Prim's algorithm, from the best-attested arc of all. */
static void grow_tree(struct reckoning *self, bool *is_placed)
{
    const struct map_arc *const end = self->map->arcs + self->map->arc_count;
    for (;; self->placed++) {
        const struct map_arc *best = NULL;
        for (const struct map_arc *arc = self->map->arcs; arc < end; arc++)
            if ((self->placed == 0 || is_placed[arc->from] != is_placed[arc->to]) &&
                (!best || arc->count * arc->probability > best->count * best->probability))
                best = arc;
        if (!best)
            return;
        if (self->placed == 0) {
            self->root = best->from;
        } else {
            self->tree[self->placed - 1] = (struct branch){best, is_placed[best->to]};
            is_placed[best->to] = true;
        }
        is_placed[best->from] = true;
    }
}

/* Sets the poses by a supposition, whose digits are the motions. Returns its fit, or 0 if lower. */
static double reckon(struct reckoning *self, uint32_t supposition, double to_beat)
{
    struct grid_pose motion[MOST_ACTIONS + 1] = {{0}};
    for (uint32_t rank = self->actions; rank-- > 0; supposition /= MOTIONS)
        motion[rank] = MOTION[supposition % MOTIONS];
    struct map_node *const nodes = self->map->nodes;
    self->sorted[0] = nodes[self->root].pose = (struct grid_pose){0};
    for (uint32_t i = 1; i < self->placed; i++) {
        const struct map_arc *const arc = self->tree[i - 1].arc;
        const bool back = self->tree[i - 1].is_backward;
        self->sorted[i] = nodes[back ? arc->from : arc->to].pose =
            moved(nodes[back ? arc->to : arc->from].pose, motion[rank_of(self, arc->action)],
                  back ? -1 : 1);
    }

    double agreeing = 0;
    for (uint32_t i = 0; i < self->map->arc_count; i++) {
        const struct map_arc *const arc = self->map->arcs + i;
        const struct grid_pose end =
            moved(nodes[arc->from].pose, motion[rank_of(self, arc->action)], 1);
        agreeing += compare_poses(&end, &nodes[arc->to].pose) == 0;
    }
    agreeing /= self->map->arc_count;
    if (agreeing <= to_beat)
        return 0;
    qsort(self->sorted, self->placed, sizeof *self->sorted, compare_poses);
    double distinct = 1;
    double cells = 1;
    for (const struct grid_pose *at = self->sorted + 1; at < self->sorted + self->placed; at++) {
        distinct += compare_poses(at - 1, at) != 0;
        cells += at[-1].x != at->x || at[-1].y != at->y;
    }
    const bool has_turns = distinct > cells;
    return has_turns && cells < LEAST_CELLS ? 0 : agreeing * distinct / self->placed;
}

static void fit_grid(struct reckoning *self, bool *is_placed)
{
    struct learned_map *const map = self->map;
    grow_tree(self, is_placed);
    uint32_t suppositions = 1;
    for (uint32_t rank = 0; rank < self->actions; rank++)
        suppositions *= MOTIONS;
    uint32_t best = 0;
    double best_fit = LEAST_FIT;
    for (uint32_t supposition = 0; supposition < suppositions; supposition++) {
        const double fit = reckon(self, supposition, best_fit);
        if (fit > best_fit) {
            best_fit = fit;
            best = supposition;
            map->is_grid = true;
        }
    }
    reckon(self, best, 1);
    for (uint32_t i = 0; map->is_grid && i < map->node_count; i++) {
        map->nodes[i].is_drawn = is_placed[i];
        map->has_headings |= map->nodes[i].pose.heading != 0;
    }
}

ppl_status ppl_grid_lay_out(struct learned_map *map, ppl_error *error)
{
    struct reckoning self = {.map = map};
    if (map->arc_count == 0 || !list_actions(&self))
        return PPL_OK;
    self.tree = calloc(map->node_count, sizeof *self.tree);
    self.sorted = calloc(map->node_count, sizeof *self.sorted);
    bool *const is_placed = calloc(map->node_count, sizeof *is_placed);
    const bool has_room = self.tree && self.sorted && is_placed;
    if (has_room)
        fit_grid(&self, is_placed);
    free(self.tree);
    free(self.sorted);
    free(is_placed);
    return has_room ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}
