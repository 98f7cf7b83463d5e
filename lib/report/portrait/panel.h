/* The column beside the map in a portrait: what the agent believes, and why it moved as it did. */
#ifndef PPL_REPORT_PORTRAIT_PANEL_H
#define PPL_REPORT_PORTRAIT_PANEL_H

#include "report/portrait/floor_plan.h"

#include <ppl/agent.h>

enum { PANEL_COLUMNS = 30 };

/* What stands for a situation's lamp, on the map and in the panel. */
char ppl_panel_letter(uint32_t situation);

/* Draws from column and row. Trace holds the agent's values; start is the map's cell for 0,0. */
void ppl_panel_draw(canvas *frame, int column, int row, const ppl_agent *agent, const double *trace,
                    map_cell start);

#endif
