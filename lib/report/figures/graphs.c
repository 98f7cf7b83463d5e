/* A transition graph for each action, trimmed by the two rules of Nilles (2014). */
#include "report/figures/figure.h"

#include <inttypes.h>

enum { MOST_GRAPHS = 16, MOST_NODES = 300, EDGES_A_NODE = 8, SENSORS = 4 };

struct node {
    uint32_t state, tries;
};

struct graph {
    const ppl_model *model;
    uint32_t action;
    size_t count, frequent; /* states drawn, and states that pass the cut */
    struct node nodes[MOST_NODES + 1];
};

static uint32_t tries_of(const ppl_model *model, uint32_t state, uint32_t action)
{
    ppl_model_row row;
    return ppl_model_describe(model, state, action, &row, NULL) == PPL_OK ? row.tries : 0;
}

static uint32_t most_tries(const ppl_model *model)
{
    uint32_t most = 0;
    for (uint32_t i = 0; i < ppl_model_states_seen(model); i++)
        for (uint32_t action = 0; action < ppl_model_actions(model); action++) {
            const uint32_t tries = tries_of(model, ppl_model_state_at(model, i), action);
            most = tries > most ? tries : most;
        }
    return most;
}

/* Keeps the most tried of the states that pass the cut, in falling order. */
static void choose_nodes(struct graph *graph, double cut, size_t room)
{
    for (uint32_t i = 0; i < ppl_model_states_seen(graph->model); i++) {
        const uint32_t state = ppl_model_state_at(graph->model, i);
        const struct node node = {state, tries_of(graph->model, state, graph->action)};
        if (node.tries < cut)
            continue;
        size_t place = graph->count;
        for (; place > 0 && graph->nodes[place - 1].tries < node.tries; place--)
            graph->nodes[place] = graph->nodes[place - 1];
        graph->nodes[place] = node;
        graph->count += graph->count < room;
        graph->frequent++;
    }
}

static bool has_sensors(const struct series *series)
{
    char room[NAME_SIZE];
    return ppl_model_actions(ppl_series_model(series)) == 4 &&
           strcmp(ppl_series_action(series, 3, room), "about-face") == 0;
}

/* A RoMADS state is its four corner sensors from above, front at the top, and then any extras. */
static void draw_node(struct figure *figure, uint32_t state)
{
    char room[NAME_SIZE];
    const bool is_robot = has_sensors(figure->series);
    const char *const name = ppl_series_state(figure->series, state, room);
    ppl_figure_say(figure, "s%" PRIu32 " [", state);
    if (!is_robot || strspn(name, "01") < SENSORS) {
        ppl_figure_say(figure, "label=<");
        ppl_figure_text(figure, *name ? name : " ");
        ppl_figure_say(figure, ">]\n");
        return;
    }
    ppl_figure_say(figure, "shape=plain style=solid label=<<table border='0' cellborder='1' "
                           "cellspacing='0' color='#777777'>");
    for (int i = 0; i < SENSORS; i++)
        ppl_figure_say(figure, "%s<td width='18' height='18' bgcolor='%s'></td>%s",
                       i % 2 ? "" : "<tr>", name[i] == '1' ? "black" : "white",
                       i % 2 ? "</tr>" : "");
    if (name[SENSORS]) {
        ppl_figure_say(figure, "<tr><td colspan='2'>");
        ppl_figure_text(figure, name + SENSORS);
        ppl_figure_say(figure, "</td></tr>");
    }
    ppl_figure_say(figure, "</table>>]\n");
}

static void draw_edge(struct figure *figure, struct node from, uint32_t to, double probability,
                      bool is_labelled)
{
    ppl_figure_say(figure, "s%" PRIu32 " -> s%" PRIu32 " [penwidth=%.2f", from.state, to,
                   5 * probability);
    if (is_labelled)
        ppl_figure_say(figure, " label=\"&#160;%.2f\"", probability);
    ppl_figure_say(figure, "]\n");
    char room[NAME_SIZE];
    ppl_write_text(figure->table, CSV, ppl_series_state(figure->series, from.state, room));
    putc(',', figure->table);
    ppl_write_text(figure->table, CSV, ppl_series_state(figure->series, to, room));
    fprintf(figure->table, ",%.9g,%" PRIu32 "\n", probability, from.tries);
}

static void draw_edges(struct figure *figure, const struct graph *graph)
{
    const struct node *const end = graph->nodes + graph->count;
    size_t room = (size_t)EDGES_A_NODE * MOST_NODES;
    for (const struct node *from = graph->nodes; from < end; from++)
        for (const struct node *to = graph->nodes; to < end && from->tries > 0 && room > 0; to++) {
            double probability = 0;
            ppl_model_probability(graph->model, from->state, graph->action, to->state, &probability,
                                  NULL);
            if (probability < figure->report->config.edge_cut)
                continue;
            draw_edge(figure, *from, to->state, probability, graph->count <= 16);
            if (--room == 0)
                ppl_figure_note(figure, "Further edges are left out. ");
        }
}

static void draw_graph(struct figure *figure, struct graph *graph, uint32_t most)
{
    const struct series *const series = figure->series;
    const struct report_config *const config = &figure->report->config;
    /* The margin keeps a state at exactly the cut from being lost to rounding. */
    choose_nodes(graph, config->state_cut * most * (1 - 1e-12), config->most_states);
    char room[NAME_SIZE];
    figure->drawing.part = graph->action;
    ppl_figure_begin(figure, GRAPHER, "state,next,probability,tries", "%s",
                     ppl_series_action(series, graph->action, room));
    ppl_figure_say(figure, "digraph {\nlabel=< ");
    ppl_figure_text(figure, figure->drawing.title);
    ppl_figure_say(figure,
                   " >\nlabelloc=t fontname=\"sans-serif\" fontsize=14 pad=0.15\n%s\n"
                   "node [fontname=\"sans-serif\" fontsize=11 shape=box style=\"rounded,filled\" "
                   "fillcolor=\"#EEF4F9\" color=\"#777777\" width=0.3 height=0.3 margin=0.08]\n"
                   "edge [fontname=\"sans-serif\" fontsize=10 color=\"#0072B2\" arrowsize=0.6]\n",
                   graph->count > 16 ? "layout=neato overlap=false splines=true sep=\"+10\""
                                     : "nodesep=0.3 ranksep=0.35");
    for (size_t i = 0; i < graph->count; i++)
        draw_node(figure, graph->nodes[i].state);
    draw_edges(figure, graph);
    ppl_figure_say(figure, "}\n");
    ppl_figure_note(figure, "%zu of %" PRIu32 " states pass the cut", graph->frequent,
                    ppl_model_states_seen(graph->model));
    if (graph->count < graph->frequent)
        ppl_figure_note(figure, "; the %zu most tried are drawn", graph->count);
    if (!series->lent_model)
        ppl_figure_note(figure, ". Learned again from %sthe log",
                        series->exploration->is_cut ? "the first million steps of " : "");
    ppl_figure_note(figure, ".");
    ppl_figure_end(figure);
}

const char *ppl_draw_graphs(struct figure *figure)
{
    const ppl_model *const model = ppl_series_model(figure->series);
    const uint32_t most = model ? most_tries(model) : 0;
    if (most == 0)
        return figure->series->steps ? "needs the log, or a model that lists its states"
                                     : "has taken no step";
    for (uint32_t action = 0; action < ppl_model_actions(model); action++) {
        if (action == MOST_GRAPHS)
            return "has more actions than the 16 that are drawn";
        draw_graph(figure, &(struct graph){.model = model, .action = action}, most);
    }
    return NULL;
}
