/* The hidden states that were learned, as one map: on a grid if one fits, and else freely. */
#include "report/figures/grid.h"
#include "report/figures/map_key.h"

#include <inttypes.h>

enum { MOST_FREE_NODES = 300, MOST_GRID_NODES = 4096, CELL_POINTS = 50, MOST_TRIED_TRAILS = 2000 };

static uint32_t observation_of(const struct series *series, uint32_t logged)
{
    const ppl_labels *const labels = ppl_model_labels(ppl_series_model(series));
    const ppl_observation seen = ppl_logged_observation(series->exploration, !labels, logged);
    return labels ? ppl_labels_find(labels, seen.label) : seen.state;
}

/* The trail is the latest stretch of the run that the map can place. */
static void find_trail(const struct series *series, struct learned_map *map)
{
    const struct walk walk = series->exploration->shown_walk;
    for (size_t back = TRAIL_NODES - 1; back <= walk.count && back < MOST_TRIED_TRAILS; back++) {
        const struct transition *const steps =
            series->exploration->transitions + walk.first + walk.count - back;
        uint32_t seen[TRAIL_NODES] = {observation_of(series, steps->state)};
        uint32_t actions[TRAIL_NODES - 1];
        bool is_unbroken = true;
        for (size_t i = 0; i + 1 < TRAIL_NODES; i++) {
            actions[i] = steps[i].action;
            seen[i + 1] = observation_of(series, steps[i].next);
            is_unbroken &= i == 0 || !steps[i].starts_episode;
        }
        if (is_unbroken && ppl_learned_map_follow(map, seen, actions))
            return;
    }
}

static bool is_on_trail(const struct learned_map *map, uint32_t node)
{
    for (size_t i = 0; map->has_trail && i + 1 < TRAIL_NODES; i++)
        if (map->trail[i]->from == node || map->trail[i]->to == node)
            return true;
    return false;
}

static uint32_t earlier_on_spot(const struct learned_map *map, uint32_t node)
{
    uint32_t count = 0;
    for (const struct map_node *at = map->nodes; at < map->nodes + node; at++)
        count += at->is_drawn && memcmp(&at->pose, &map->nodes[node].pose, sizeof at->pose) == 0;
    return count;
}

/* A heading moves a node to that side of its cell, and each earlier one there a little more. */
static void place_node(struct figure *figure, const struct learned_map *map, uint32_t node)
{
    static const int SIDE[][2] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    const struct grid_pose pose = map->nodes[node].pose;
    const double shift = 0.16 * earlier_on_spot(map, node);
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
        ppl_figure_say(figure, "%" PRIu32 " [fillcolor=\"%s\"%s", node,
                       ppl_observation_colour(map, shown),
                       is_on_trail(map, node) ? " penwidth=2.2 color=\"" INK "\"" : "");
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

/* The graph is strict, so two nodes keep their first link, which may be the trail's. */
static void draw_links(struct figure *figure, const struct learned_map *map)
{
    for (size_t i = 0; map->has_trail && i + 1 < TRAIL_NODES; i++)
        ppl_figure_say(figure,
                       "%" PRIu32 " -- %" PRIu32 " [dir=forward color=\"" INK "\" penwidth=2.2]\n",
                       map->trail[i]->from, map->trail[i]->to);
    for (const struct map_arc *arc = map->arcs; arc < map->arcs + map->arc_count; arc++) {
        const struct grid_pose from = map->nodes[arc->from].pose;
        const struct grid_pose to = map->nodes[arc->to].pose;
        const int length = abs(to.x - from.x) + abs(to.y - from.y);
        if (map->nodes[arc->from].is_drawn && length > 0)
            ppl_figure_say(figure, "%" PRIu32 " -- %" PRIu32 "%s\n", arc->from, arc->to,
                           length > 1 ? " [style=dashed penwidth=1 color=\"#777777\"]" : "");
    }
}

/* The key stands to the left of the grid, and the title above it. */
static void draw_on_grid(struct figure *figure, const struct learned_map *map, uint32_t drawn)
{
    struct span x = NO_SPAN;
    struct span y = NO_SPAN;
    for (const struct map_node *node = map->nodes; node < map->nodes + map->node_count; node++) {
        ppl_span_include(&x, node->is_drawn ? CELL_POINTS * (double)node->pose.x : NAN);
        ppl_span_include(&y, node->is_drawn ? -CELL_POINTS * (double)node->pose.y : NAN);
    }
    draw_links(figure, map);
    bool has_overlaps = false;
    for (uint32_t node = 0; node < map->node_count && !has_overlaps; node++)
        has_overlaps = map->nodes[node].is_drawn && earlier_on_spot(map, node) > 0;
    ppl_figure_say(figure,
                   "layout=nop\nnode [shape=plain style=solid fixedsize=false fontsize=14]\n"
                   "heading [pos=\"%.1f,%.1f\" label=<<b>%" PRIu32 " %s told apart</b>>]\n"
                   "key [pos=\"%.1f,%.1f\" label=<",
                   (x.low + x.high) / 2, y.high + 0.8 * CELL_POINTS, drawn,
                   has_overlaps        ? "states"
                   : map->has_headings ? "poses"
                                       : "places",
                   x.low - KEY_POINTS / 2.0 - 1.3 * CELL_POINTS,
                   (y.low + y.high) / 2 + 0.3 * CELL_POINTS);
    ppl_map_key_say(figure, map);
    ppl_figure_say(figure, ">]\n");
    if (map->has_headings)
        ppl_figure_note(figure, "A cell has a state for each heading. ");
    if (has_overlaps)
        ppl_figure_note(figure, "States that overlap may be one place, learned twice. ");
}

static void draw_freely(struct figure *figure, const struct learned_map *map)
{
    for (const struct map_arc *arc = map->arcs; arc < map->arcs + map->arc_count; arc++)
        ppl_figure_say(figure, "%" PRIu32 " -> %" PRIu32 " [color=\"%s\" penwidth=%.2f len=1.3]\n",
                       arc->from, arc->to, ppl_action_colour(arc->action), 2 * arc->probability);
    ppl_figure_say(figure, "layout=neato overlap=false splines=true\nlabelloc=b label=<");
    ppl_map_key_say(figure, map);
    ppl_figure_say(figure, ">\n");
    ppl_figure_note(figure, "The states fit no grid. ");
}

static void draw_map(struct figure *figure, const struct learned_map *map)
{
    ppl_figure_begin(figure, GRAPHER, "state,observation,x,y,heading", NULL);
    figure->drawing.is_wide = map->is_grid;
    ppl_figure_say(figure,
                   "%s {\nfontname=\"sans-serif\" fontsize=14 pad=0.3 outputorder=edgesfirst "
                   "size=\"13,9\"\nnode [fontname=\"sans-serif\" fontsize=11 fontcolor=\"" INK "\" "
                   "fixedsize=true color=white penwidth=0.5 %s]\n"
                   "edge [arrowsize=0.55 color=\"#C9CED4\" penwidth=5]\n",
                   map->is_grid ? "strict graph" : "digraph",
                   map->has_headings
                       ? "style=filled shape=diamond width=0.27 height=0.27 label=\"\""
                       : "style=\"rounded,filled\" shape=square width=0.46");
    const uint32_t drawn = draw_nodes(figure, map);
    if (map->is_grid)
        draw_on_grid(figure, map, drawn);
    else
        draw_freely(figure, map);
    ppl_figure_say(figure, "}\n");
    if (drawn < map->node_count)
        ppl_figure_note(figure, "States with no clear link to the rest are left out: %" PRIu32 ". ",
                        map->node_count - drawn);
    if (!figure->series->lent_model)
        ppl_figure_note(figure, "Learned again from the log%s.",
                        figure->series->shown_steps > MAPPED_STEPS ? "’s first 50,000 steps" : "");
    ppl_figure_end(figure);
}

const char *ppl_draw_hidden_states(struct figure *figure)
{
    const ppl_model *const model = ppl_series_hidden_part(figure->series);
    if (!model)
        return "has found no hidden states";
    if (ppl_model_states_seen(model) > MOST_GRID_NODES)
        return "has more than the 4,096 hidden states that are drawn";
    struct learned_map map = {0};
    if (figure->status == PPL_OK)
        figure->status = ppl_learned_map_read(&map, model, figure->error);
    if (figure->status == PPL_OK)
        figure->status = ppl_grid_lay_out(&map, figure->error);
    const bool fits = map.is_grid || map.node_count <= MOST_FREE_NODES;
    ppl_learned_map_sort_looks(&map);
    if (map.is_grid && !map.has_headings)
        find_trail(figure->series, &map);
    if (fits && figure->status == PPL_OK)
        draw_map(figure, &map);
    free(map.nodes);
    free(map.arcs);
    return fits ? NULL : "has hidden states that fit no grid, and more than the 300 that are drawn";
}
