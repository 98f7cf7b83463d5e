/* Laying a graph out on a grid, from nothing but which action leads where. */
#ifndef PPL_REPORT_GRID_H
#define PPL_REPORT_GRID_H

#include "report/figures/learned_map.h"

/* If a grid fits, it sets is_grid and the poses, and leaves only the nodes on it drawn. */
ppl_status ppl_grid_lay_out(struct learned_map *map, ppl_error *error);

#endif
