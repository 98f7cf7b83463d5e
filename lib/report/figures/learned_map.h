/* Hidden states as a graph of likeliest steps, and a stretch of the run followed across it. */
#ifndef PPL_REPORT_LEARNED_MAP_H
#define PPL_REPORT_LEARNED_MAP_H

#include <ppl/model.h>

/* An action's likeliest successor. */
struct map_arc {
    uint32_t from, to, action;
    double probability, count;
};

/* Y grows downwards, and a heading is in quarter turns to the right. */
struct grid_pose {
    int x, y, heading;
};

struct map_node {
    struct grid_pose pose;
    uint32_t shows;              /* its likeliest observation */
    uint32_t first_arc, end_arc; /* those that leave it */
    bool is_drawn;
};

enum { TRAIL_NODES = 7, MOST_LOOKS_COLOURED = 15 };

struct learned_map {
    struct map_node *nodes;
    struct map_arc *arcs;
    uint32_t node_count, arc_count;
    bool is_grid, has_headings;

    /* The observations that get a colour, and how many drawn nodes show each. */
    struct look {
        uint32_t observation, nodes;
    } looks[MOST_LOOKS_COLOURED];
    uint32_t look_count;
    bool has_other_looks;

    bool has_trail;
    const struct map_arc *trail[TRAIL_NODES - 1];
};

/* Fills a map of zeros from a model. The caller frees its nodes and arcs, even after a failure. */
ppl_status ppl_learned_map_read(struct learned_map *map, const ppl_model *model, ppl_error *error);

/* Fills the looks, once it is settled which nodes are drawn. Among too many, shared ones go first.
 */
void ppl_learned_map_sort_looks(struct learned_map *map);

/*
 * Takes TRAIL_NODES observations, and the actions between them, as the trail if they fit just one
 * way across the drawn nodes, and that never comes back to one.
 */
bool ppl_learned_map_follow(struct learned_map *map, const uint32_t *seen, const uint32_t *actions);

#endif
