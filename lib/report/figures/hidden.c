/* The hidden states that were learned, as one map: on a grid if one fits, and else freely. */
#include "report/figures/figure.h"
#include "report/figures/grid.h"

#include <inttypes.h>

enum { MOST_FREE_NODES = 300, MOST_GRID_NODES = 4096, CELL_POINTS = 48, LEGEND_ACROSS = 6 };

/* A successor less likely than this is one of several, as after the end of an episode. */
#define LEAST_PROBABILITY 0.3

/* Okabe and Ito's, and then paler ones, all light enough for black text. */
static const char *const COLOURS[] = {
    "#E69F00", "#56B4E9", "#2FB58E", "#F0E442", "#CC79A7", "#E8743B", "#4F8FD0", "#AAAAAA",
    "#F7D9A0", "#C5E5F7", "#B0E3D3", "#E9C7DA", "#B39DDB", "#BCBD52", "#C49C94", "#FFFFFF"};
static const char *const ACTION_COLOURS[] = {"#0072B2", "#D55E00", "#009E73",
                                             "#CC79A7", "#E69F00", "#555555"};

static const char *colour_of(uint32_t observation)
{
    return COLOURS[observation % PPL_COUNT_OF(COLOURS)];
}

static const char *action_colour(uint32_t action)
{
    return ACTION_COLOURS[action % PPL_COUNT_OF(ACTION_COLOURS)];
}

static void find_arcs(struct learned_map *map, const ppl_view *view)
{
    for (uint32_t from = 0; from < view->slots; from++)
        map->nodes[from].shows = ppl_model_shows(view->owner, from);
    for (uint32_t from = 0; from < view->slots; from++)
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

static void add_to_legend(struct figure *figure, uint32_t place, const char *colour,
                          const char *mark, const char *name)
{
    ppl_figure_say(figure, "%s<td align='left'><font color='%s'>%s</font> ",
                   place % LEGEND_ACROSS ? "" : "</tr><tr>", colour, mark);
    ppl_figure_text(figure, name);
    ppl_figure_say(figure, "</td>");
}

static void draw_title(struct figure *figure, const struct learned_map *map, const ppl_model *model)
{
    char room[NAME_SIZE];
    ppl_figure_say(figure, "label=<<table border='0'><tr><td colspan='%d'> ", LEGEND_ACROSS);
    ppl_figure_text(figure, figure->drawing.title);
    ppl_figure_say(figure, "</td>");
    for (uint32_t count = 0, least = 0; count < PPL_COUNT_OF(COLOURS); count++) {
        uint32_t shown = PPL_NONE;
        for (const struct map_node *node = map->nodes; node < map->nodes + map->node_count; node++)
            if (node->is_drawn && node->shows >= least && node->shows < shown)
                shown = node->shows;
        if (shown == PPL_NONE)
            break;
        add_to_legend(figure, count, colour_of(shown), "&#9632;",
                      ppl_series_observation(figure->series, shown, room));
        least = shown + 1;
    }
    for (uint32_t action = 0;
         !map->is_grid && action < ppl_model_actions(model) && action < LEGEND_ACROSS; action++)
        add_to_legend(figure, action, action_colour(action), "&#8594;",
                      ppl_series_action(figure->series, action, room));
    ppl_figure_say(figure, "</tr></table>>\n");
}

/* A heading moves a node to that side of its cell, and each earlier node there moves it a little.
 */
static void place_node(struct figure *figure, const struct learned_map *map, uint32_t node)
{
    static const int SIDE[][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    const struct grid_pose pose = map->nodes[node].pose;
    double shift = 0;
    for (uint32_t i = 0; i < node; i++)
        if (map->nodes[i].is_drawn && memcmp(&map->nodes[i].pose, &pose, sizeof pose) == 0)
            shift += 0.12;
    const double reach = map->has_headings ? 0.195 : 0;
    ppl_figure_say(figure, " pos=\"%.1f,%.1f\"",
                   CELL_POINTS * (pose.x + reach * SIDE[pose.heading][0] + shift),
                   -CELL_POINTS * (pose.y + reach * SIDE[pose.heading][1] + shift));
}

static uint32_t draw_nodes(struct figure *figure, const struct learned_map *map)
{
    uint32_t drawn = 0;
    for (uint32_t node = 0; node < map->node_count; node++) {
        if (!map->nodes[node].is_drawn)
            continue;
        const uint32_t shown = map->nodes[node].shows;
        const struct grid_pose pose = map->nodes[node].pose;
        char room[NAME_SIZE];
        ppl_figure_say(figure, "%" PRIu32 " [fillcolor=\"%s\"", node, colour_of(shown));
        fprintf(figure->table, "%" PRIu32 ",", node);
        ppl_write_text(figure->table, CSV, ppl_series_observation(figure->series, shown, room));
        if (map->is_grid) {
            place_node(figure, map, node);
            fprintf(figure->table, ",%d,%d,%d\n", pose.x, pose.y, 90 * pose.heading);
        } else {
            fputs(",,,\n", figure->table);
        }
        ppl_figure_say(figure, "]\n");
        drawn++;
    }
    return drawn;
}

static void draw_arcs(struct figure *figure, const struct learned_map *map)
{
    for (const struct map_arc *arc = map->arcs; arc < map->arcs + map->arc_count; arc++) {
        if (!map->nodes[arc->from].is_drawn)
            continue;
        const struct grid_pose from = map->nodes[arc->from].pose;
        const struct grid_pose to = map->nodes[arc->to].pose;
        ppl_figure_say(figure, "%" PRIu32 " -> %" PRIu32, arc->from, arc->to);
        if (!map->is_grid)
            ppl_figure_say(figure, " [color=\"%s\" penwidth=%.2f]", action_colour(arc->action),
                           2 * arc->probability);
        else if (abs(to.x - from.x) + abs(to.y - from.y) > 1)
            ppl_figure_say(figure, " [style=dashed penwidth=1 dir=forward]");
        ppl_figure_say(figure, "\n");
    }
}

static void draw_map(struct figure *figure, const struct learned_map *map, const ppl_model *model)
{
    ppl_figure_begin(figure, GRAPHER, "state,observation,x,y,heading", "%" PRIu32 " hidden states",
                     map->node_count);
    ppl_figure_say(figure, "digraph {\nlabelloc=t fontname=\"sans-serif\" fontsize=13 pad=0.15 "
                           "outputorder=edgesfirst size=\"12,12\"\n"
                           "node [fontname=\"sans-serif\" fontsize=9 style=filled fixedsize=true "
                           "color=\"#555555\" shape=square width=0.42]\nedge [arrowsize=0.6]\n");
    draw_title(figure, map, model);
    ppl_figure_say(figure, map->is_grid
                               ? "layout=nop edge [dir=none color=\"#777777\" penwidth=2]\n"
                               : "layout=neato overlap=false splines=true edge [len=1.3]\n");
    if (map->has_headings)
        ppl_figure_say(figure,
                       "node [shape=diamond width=0.26 height=0.26 label=\"\" penwidth=0.5]\n");
    const uint32_t drawn = draw_nodes(figure, map);
    draw_arcs(figure, map);
    ppl_figure_say(figure, "}\n");
    ppl_figure_note(figure, !map->is_grid       ? "They fit no grid."
                            : map->has_headings ? "They fit a grid, with a state for each heading."
                                                : "They fit a grid.");
    if (drawn < map->node_count)
        ppl_figure_note(figure, " %" PRIu32 " with no clear link to the rest are left out.",
                        map->node_count - drawn);
    if (!figure->series->lent_model)
        ppl_figure_note(figure, " Learned again from the log, up to step %d.", MAPPED_STEPS);
    ppl_figure_end(figure);
}

const char *ppl_draw_hidden_states(struct figure *figure)
{
    const struct series *const series = figure->series;
    const ppl_model *const whole =
        series->lent_model ? ppl_agent_model(series->agent) : series->exploration->mixture;
    const ppl_model *const model = whole ? ppl_model_hidden_part(whole) : NULL;
    /* A part that does not lead is worth seeing once it has told some places apart. */
    if (!model || !(ppl_model_is_hidden(whole) ||
                    ppl_model_states_seen(model) > ppl_model_states_seen(ppl_series_model(series))))
        return "has found no hidden states";
    ppl_view view = {.size = sizeof view};
    ppl_model_view(model, &view);
    if (view.slots > MOST_GRID_NODES)
        return "has more than the 4,096 hidden states that are drawn";

    struct learned_map map = {calloc(view.slots + 1, sizeof *map.nodes),
                              calloc((size_t)view.slots * view.actions + 1, sizeof *map.arcs),
                              .node_count = view.slots};
    if (map.nodes && map.arcs) {
        find_arcs(&map, &view);
        figure->status = figure->status ? figure->status : ppl_grid_lay_out(&map, figure->error);
    } else {
        figure->status = PPL_OUT_OF_MEMORY(figure->error);
    }
    const bool fits = map.is_grid || view.slots <= MOST_FREE_NODES;
    if (fits && figure->status == PPL_OK)
        draw_map(figure, &map, model);
    free(map.nodes);
    free(map.arcs);
    return fits ? NULL : "has hidden states that fit no grid, and more than the 300 that are drawn";
}
