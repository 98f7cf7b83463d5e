/* Laying a graph out on a grid, from nothing but which action leads where. */
#ifndef PPL_REPORT_GRID_H
#define PPL_REPORT_GRID_H

#include <ppl/status.h>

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
    uint32_t shows; /* its likeliest observation */
    bool is_drawn;
};

struct learned_map {
    struct map_node *nodes;
    struct map_arc *arcs;
    uint32_t node_count, arc_count;
    bool is_grid, has_headings;
};

/* If a grid fits, it sets is_grid and the poses, and leaves only the nodes on it drawn. */
ppl_status ppl_grid_lay_out(struct learned_map *map, ppl_error *error);

#endif
