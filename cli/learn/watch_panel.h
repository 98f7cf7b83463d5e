/* The column beside the map in --watch: what the agent believes, and why it moved as it did. */
#ifndef CLI_LEARN_WATCH_PANEL_H
#define CLI_LEARN_WATCH_PANEL_H

#include "learn/watch_map.h"

#include <ppl/agent.h>

enum { PANEL_COLUMNS = 30 };

/* What stands for a situation's lamp, on the map and in the panel. */
char panel_letter(uint32_t situation);

/* Draws from column and row. Trace holds the agent's values; start is the map's cell for 0,0. */
void panel_draw(canvas *frame, int column, int row, const ppl_agent *agent, const double *trace,
                map_cell start);

#endif
