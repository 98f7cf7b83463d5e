/* Heat, paths and policies, on a map or in an arena. */
#include "report/figures/axes.h"
#include "report/figures/scenery.h"

enum { MOST_SQUARES_ACROSS = 96, MOST_ARROWED_CELLS = 900 };

#define HEADER(measure) "layer,x,y,x2,y2," measure

/* Values on cells. Large maps are drawn in squares of several cells, with the mean of each. */
struct heat {
    struct box box;
    double side;
    ppl_tally squares[MOST_SQUARES_ACROSS][MOST_SQUARES_ACROSS];
};

static struct heat *heat_over(struct figure *figure, struct box box)
{
    struct heat *const heat = calloc(1, sizeof *heat);
    if (!heat) {
        figure->status = PPL_OUT_OF_MEMORY(figure->error);
        return NULL;
    }
    heat->box = box;
    heat->side = ceil(fmax(box.x.high - box.x.low, box.y.high - box.y.low) / MOST_SQUARES_ACROSS);
    return heat;
}

static void warm(struct heat *heat, double x, double y, double value)
{
    const double column = (x - heat->box.x.low) / heat->side;
    const double row = (y - heat->box.y.low) / heat->side;
    if (column >= 0 && column < MOST_SQUARES_ACROSS && row >= 0 && row < MOST_SQUARES_ACROSS)
        ppl_tally_add(&heat->squares[(int)row][(int)column], value);
}

/* Frees the heat, which may be NULL. */
static struct span take_span(struct heat *heat)
{
    struct span span = NO_SPAN;
    for (int row = 0; heat && row < MOST_SQUARES_ACROSS; row++)
        for (int column = 0; column < MOST_SQUARES_ACROSS; column++)
            ppl_span_include(&span, heat->squares[row][column].mean);
    free(heat);
    return span;
}

#define HEAT_PLOT "plot $d0 using 1:2:1:3:2:4:5 with boxxyerror fs solid lc palette notitle, "

/* Sets up a plot with the heat as its first layer. Light colours keep walls and arrows clear. */
static void add_heat(struct figure *figure, const struct heat *heat, span_fn *span_of,
                     const char *meaning)
{
    const struct box box = heat->box;
    ppl_scenery_frame(figure, box, true, meaning);
    ppl_plot_layer(figure, "cell");
    for (int row = 0; row < MOST_SQUARES_ACROSS; row++)
        for (int column = 0; column < MOST_SQUARES_ACROSS; column++) {
            const double x = box.x.low + column * heat->side;
            const double y = box.y.low + row * heat->side;
            const ppl_tally *const square = &heat->squares[row][column];
            if (square->count > 0)
                PLOT_ROW(figure, x, y, fmin(x + heat->side, box.x.high),
                         fmin(y + heat->side, box.y.high), square->mean);
        }
    ppl_plot_end_layer(figure);
    const double highest = ppl_shared_span(figure, span_of).high;
    ppl_figure_say(figure,
                   "set palette defined (0 '#FFFFD9', 1 '#C7E9B4', 2 '#7FCDBB', 3 '#41B6C4', "
                   "4 '#2A93C9')\nset cbrange [0:%g]\nset format cb '%%g'\n",
                   highest > 0 ? highest : 1);
    if (heat->side > 1)
        ppl_figure_note(figure, "A square is the mean of %g by %g cells. ", heat->side, heat->side);
}

static double unknown_bits(const ppl_model *model, uint32_t state)
{
    double bits = 0;
    ppl_model_row row;
    for (uint32_t action = 0; ppl_model_describe(model, state, action, &row, NULL) == PPL_OK;
         action++)
        bits += row.pig_bits;
    return bits;
}

/* NULL if the series is not on a map. Only a body can name the states that were never met. */
static struct heat *heat_of_unknown(struct figure *figure, const struct series *series)
{
    struct box box;
    if (!ppl_map_box(figure, series, &box))
        return NULL;
    const ppl_model *const model = ppl_series_model(series);
    const bool names_all = series->body && ppl_model_states(model) && !ppl_model_is_hidden(model);
    const uint32_t count = names_all ? ppl_model_states(model) : ppl_model_states_seen(model);
    struct heat *const heat = heat_over(figure, box);
    for (uint32_t i = 0; heat && i < count; i++) {
        const uint32_t state = names_all ? i : ppl_model_state_at(model, i);
        ppl_place place;
        if (ppl_state_place(series, state, &place))
            warm(heat, place.x, place.y, unknown_bits(model, state));
    }
    return heat;
}

static struct span span_of_unknown(struct figure *figure, const struct series *series)
{
    return take_span(heat_of_unknown(figure, series));
}

const char *ppl_draw_unknown(struct figure *figure)
{
    const struct series *const series = figure->series;
    struct heat *const heat = heat_of_unknown(figure, series);
    if (!heat)
        return "has states that are not cells of a map";
    ppl_figure_begin(figure, PLOTTER, HEADER("pig_bits"), NULL);
    add_heat(figure, heat, span_of_unknown, "predicted gain (bits)");
    ppl_scenery_add(figure, heat->box);
    if (!series->body)
        ppl_figure_note(figure, "White cells were never reached. ");
    if (!series->lent_model && series->exploration->is_cut)
        ppl_figure_note(figure, "After the first %d steps.", RELEARNED_STEPS);
    ppl_figure_say(figure, HEAT_PLOT "@scenery\n");
    ppl_figure_end(figure);
    free(heat);
    return NULL;
}

const char *ppl_draw_path(struct figure *figure)
{
    const struct exploration *const found = figure->series->exploration;
    const struct track *const path = &found->path;
    if (path->count == 0 || !(found->leaves_cells || (found->has_route && !path->is_cut)))
        return "is neither in a simulated arena, nor on a short errand across a map";
    ppl_figure_begin(figure, PLOTTER, HEADER("step"), found->has_route ? "after exploring" : NULL);
    struct box box = ppl_scenery_box(figure, figure->series);
    for (size_t i = 0; i < path->count; i++)
        ppl_box_include(&box, path->points[i][0], path->points[i][1], found->has_route ? 0.5 : 0);
    ppl_scenery_frame(figure, box, found->has_route, "step");
    ppl_plot_layer(figure, "path");
    for (size_t i = 0; i < path->count; i++)
        PLOT_ROW(figure, path->points[i][0], path->points[i][1], NAN, NAN,
                 (double)i + !found->has_route);
    ppl_plot_end_layer(figure);
    ppl_scenery_add(figure, box);
    if (path->is_cut)
        ppl_figure_note(figure, "The first %d steps.", MOST_TRACK_POINTS);
    ppl_figure_say(
        figure,
        "set cbrange [0:%zu]\n%splot @scenery $d0 using 1:2:5 with lines lw %g lc palette "
        "notitle, $d0 every ::%zu using 1:2 with points pt 7 ps 1.2 * dot lc rgb '#111111' "
        "title 'end'\n",
        path->count - found->has_route + (path->count == 1),
        path->count < 8 ? "set cbtics 1\n" : "", found->has_route ? 4 : 1.2, path->count - 1);
    ppl_figure_end(figure);
    return NULL;
}

static void add_policy(struct figure *figure, const struct seeking *seeking, uint32_t cells)
{
    static const double east[] = {0, 1, 0, -1};
    ppl_plot_layer(figure, "forward");
    for (uint32_t i = 0; i < cells && cells <= MOST_ARROWED_CELLS; i++)
        for (int heading = 0; heading < 4; heading++) {
            const struct visited_cell *const cell = &seeking->cells[i];
            const double reach = 0.44 * cell->forward[heading];
            if (reach > 0.04)
                PLOT_ROW(figure, cell->x, cell->y, cell->x + reach * east[heading],
                         cell->y + reach * east[(heading + 3) % 4], cell->forward[heading]);
        }
    ppl_plot_end_layer(figure);
    if (cells > MOST_ARROWED_CELLS)
        ppl_figure_note(figure, "The cells are too many for arrows. ");
    ppl_plot_layer(figure, "end of a trial");
    for (uint32_t i = 0; i < cells && !figure->series->body; i++)
        if (seeking->cells[i].ends_trials)
            PLOT_ROW(figure, seeking->cells[i].x, seeking->cells[i].y);
    ppl_plot_end_layer(figure);
}

/* NULL if the series has visited no cell. */
static struct heat *heat_of_visits(struct figure *figure, const struct series *series)
{
    const struct visited_cell *const cells = series->seeking->cells;
    const uint32_t count = ppl_labels_count(series->seeking->cell_keys);
    struct box box = ppl_scenery_box(figure, series);
    for (uint32_t i = 0; i < count; i++)
        ppl_box_include(&box, cells[i].x, cells[i].y, 0.5);
    struct heat *const heat = count ? heat_over(figure, box) : NULL;
    for (uint32_t i = 0; heat && i < count; i++)
        warm(heat, cells[i].x, cells[i].y, cells[i].visits);
    return heat;
}

static struct span span_of_visits(struct figure *figure, const struct series *series)
{
    return take_span(heat_of_visits(figure, series));
}

const char *ppl_draw_visits(struct figure *figure)
{
    const struct seeking *const seeking = figure->series->seeking;
    struct heat *const heat = heat_of_visits(figure, figure->series);
    if (!heat)
        return "has no places in its log";
    ppl_figure_begin(figure, PLOTTER, HEADER("value"), NULL);
    add_heat(figure, heat, span_of_visits, "steps in the cell");
    add_policy(figure, seeking, ppl_labels_count(seeking->cell_keys));
    ppl_scenery_add(figure, heat->box);
    free(heat);
    ppl_figure_say(figure,
                   HEAT_PLOT "@scenery $d1 using 1:2:($3-$1):($4-$2) with vectors filled head "
                             "size first 0.12, 25 lw 1.5 lc rgb '#111111' notitle%s\n",
                   figure->series->body ? ""
                                        : ", $d2 using 1:2 with points pt 6 ps 1.6 * dot lw 2.5 "
                                          "lc rgb '#D55E00' title 'lamp'");
    ppl_figure_end(figure);
    return NULL;
}
