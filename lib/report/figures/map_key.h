/* The key to a learned map: what is sensed along its trail, and which states look alike. */
#ifndef PPL_REPORT_MAP_KEY_H
#define PPL_REPORT_MAP_KEY_H

#include "report/figures/figure.h"
#include "report/figures/learned_map.h"

#define INK "#1F2328"

enum { KEY_POINTS = 430 }; /* about its width */

const char *ppl_observation_colour(const struct learned_map *map, uint32_t observation);
const char *ppl_action_colour(uint32_t action);

/* Says the key as a table, for a label in DOT. */
void ppl_map_key_say(struct figure *figure, const struct learned_map *map);

#endif
