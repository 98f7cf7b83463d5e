/* A transition graph for each action, which the two rules of Nilles (2014) can trim. */
#include "report/figures/arrows.h"

#include <inttypes.h>

enum { MOST_GRAPHS = 16, MOST_NODES = 300, MOST_AVOIDED_NODES = 40, EDGES_A_NODE = 8, SENSORS = 4 };

/* The paper's cut suits its robot. Elsewhere one favoured action would hide most of the states. */
#define ROMADS_STATE_CUT 0.1

/* Up to these, a graph is drawn in ranks, with its probabilities. */
enum { MOST_RANKED_NODES = 16, MOST_RANKED_EDGES = 28 };

struct node {
    uint32_t state, tries;
};

struct graph {
    const ppl_model *model;
    uint32_t action;
    size_t count;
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
                   0.3 + 3 * probability);
    if (is_labelled)
        ppl_figure_say(figure, " label=\"&#160;%.2f\"", probability);
    ppl_figure_say(figure, "]\n");
    ppl_table_edge(figure, from.state, to, probability, from.tries);
}

static double probability_of(const struct graph *graph, const struct node *from,
                             const struct node *to)
{
    double probability = 0;
    ppl_model_probability(graph->model, from->state, graph->action, to->state, &probability, NULL);
    return probability;
}

static bool is_simple(const struct graph *graph, double edge_cut)
{
    const struct node *const end = graph->nodes + graph->count;
    size_t edges = 0;
    for (const struct node *from = graph->nodes; from < end; from++)
        for (const struct node *to = graph->nodes; to < end && from->tries > 0; to++)
            edges += probability_of(graph, from, to) >= edge_cut;
    return graph->count <= MOST_RANKED_NODES && edges <= MOST_RANKED_EDGES;
}

static void draw_edges(struct figure *figure, const struct graph *graph, bool is_labelled)
{
    const struct node *const end = graph->nodes + graph->count;
    size_t room = (size_t)EDGES_A_NODE * MOST_NODES;
    for (const struct node *from = graph->nodes; from < end; from++)
        for (const struct node *to = graph->nodes; to < end && from->tries > 0 && room > 0; to++) {
            const double probability = probability_of(graph, from, to);
            if (probability < figure->report->config.edge_cut)
                continue;
            draw_edge(figure, *from, to->state, probability, is_labelled);
            if (--room == 0)
                ppl_figure_note(figure, "Further edges are left out. ");
        }
}

static void draw_freely(struct figure *figure, struct graph *graph, double least_tries)
{
    choose_nodes(graph, least_tries, figure->report->config.most_states);
    const bool is_ranked = is_simple(graph, figure->report->config.edge_cut);
    ppl_figure_say(figure, "digraph {\nlabel=< ");
    ppl_figure_text(figure, figure->drawing.title);
    ppl_figure_say(
        figure,
        " >\nlabelloc=t fontname=\"sans-serif\" fontsize=11 pad=0.25\n%s\n"
        "node [fontname=\"sans-serif\" fontsize=11 shape=box style=\"rounded,filled\" "
        "fillcolor=\"#EEF4F9\" color=\"#777777\" width=0.3 height=0.3 margin=0.08]\n"
        "edge [fontname=\"sans-serif\" fontsize=10 color=\"#0072B2\" arrowsize=0.6 len=%g]\n",
        !is_ranked ? "layout=neato overlap=false sep=\"+10\" size=\"6.6,6.6\""
                   : "nodesep=0.3 ranksep=0.35",
        graph->count <= MOST_RANKED_NODES ? 2.0 : 1.0);
    for (size_t i = 0; i < graph->count; i++)
        draw_node(figure, graph->nodes[i].state);
    draw_edges(figure, graph, is_ranked);
    /* Bending edges around the nodes takes far longer than all else, once there are many. */
    ppl_figure_say(figure, "splines=%s\n}\n",
                   graph->count <= MOST_AVOIDED_NODES ? "true" : "false");
    const uint32_t states = ppl_model_states_seen(graph->model);
    if (has_sensors(figure->series))
        ppl_figure_note(figure, "A state is the four corner sensors from above, front at the top, "
                                "black on tape. ");
    else if (!ppl_model_is_hidden(graph->model) && ppl_series_hidden_part(figure->series))
        ppl_figure_note(figure, "These are observations, not the hidden states behind them. ");
    if (graph->count < states)
        ppl_figure_note(figure, "The %zu most tried of %" PRIu32 " states. ", graph->count, states);
}

const char *ppl_draw_graphs(struct figure *figure)
{
    const ppl_model *const model = ppl_series_model(figure->series);
    const uint32_t most = model ? most_tries(model) : 0;
    if (most == 0)
        return figure->series->steps ? "needs the log, or a model that lists its states"
                                     : "has taken no step";
    const struct series *const series = figure->series;
    const double given = figure->report->config.state_cut;
    const double cut = !isnan(given) ? given : has_sensors(series) ? ROMADS_STATE_CUT : 0;
    /* The margin keeps a state at exactly the cut from being lost to rounding. */
    const double least_tries = cut * most * (1 - 1e-12);
    struct box box;
    const bool is_on_map = !ppl_model_is_hidden(model) && ppl_map_box(figure, series, &box);
    for (uint32_t action = 0; action < ppl_model_actions(model); action++) {
        if (action == MOST_GRAPHS)
            return "has more actions than the 16 that are drawn";
        char room[NAME_SIZE];
        figure->drawing.part = action;
        ppl_figure_begin(figure, is_on_map ? PLOTTER : GRAPHER, GRAPH_HEADER,
                         ppl_model_actions(model) > 1 ? ppl_series_action(series, action, room)
                                                      : NULL);
        if (is_on_map)
            ppl_draw_arrows(figure, box, action, least_tries);
        else
            draw_freely(figure, &(struct graph){.model = model, .action = action}, least_tries);
        if (!series->lent_model)
            ppl_figure_note(figure, "Learned again from %sthe log.",
                            series->exploration->is_cut ? "the first million steps of " : "");
        ppl_figure_end(figure);
    }
    return NULL;
}
