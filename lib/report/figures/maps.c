/* The figures that are drawn on a map or in an arena. */
#include "report/figures/figure.h"

#include <math.h>

enum { MOST_WALLS = 6000, MOST_SQUARES_ACROSS = 64, MOST_ARROWED_CELLS = 900 };

#define HEADER(measure) "layer,x,y,x2,y2," measure

struct box {
    double left, top, right, bottom;
};

/* Values on cells. Large maps are drawn in squares of several cells, with the mean of each. */
struct heat {
    struct box box;
    double side;
    ppl_tally squares[MOST_SQUARES_ACROSS][MOST_SQUARES_ACROSS];
};

static const struct box NO_BOX = {INFINITY, INFINITY, -INFINITY, -INFINITY};

static void include(struct box *box, double x, double y, double margin)
{
    *box = (struct box){fmin(box->left, x - margin), fmin(box->top, y - margin),
                        fmax(box->right, x + margin), fmax(box->bottom, y + margin)};
}

/* The scene of the series' body, which is empty without one, and the box around it. */
static ppl_scene scene_of(struct figure *figure, struct box *box)
{
    ppl_scene scene = {0};
    ppl_body *const body = figure->series->body;
    const ppl_status status = body ? ppl_body_scene(body, &scene, NULL) : PPL_E_UNSUPPORTED;
    if (status == PPL_E_MEMORY)
        figure->status = PPL_OUT_OF_MEMORY(figure->error);
    if (status != PPL_OK)
        scene = (ppl_scene){0};
    *box = NO_BOX;
    for (size_t i = 0; i < scene.count; i++) {
        include(box, scene.shapes[i].x1, scene.shapes[i].y1, 0);
        include(box, scene.shapes[i].x2, scene.shapes[i].y2, 0);
    }
    return scene;
}

static void frame_map(struct figure *figure, struct box box, bool is_map)
{
    const double width = box.right - box.left;
    const double height = box.bottom - box.top;
    const double margin = fmax(width, height) / 100 + 1e-6;
    const double tall = fmin(fmax(440 * (height + margin) / (width + margin), 160), 440);
    ppl_plot_frame(figure, PLOT_WIDTH, 130 + (int)tall, is_map ? "x (cells)" : "x (m)",
                   is_map ? "y (cells)" : "y (m)");
    ppl_figure_say(figure,
                   "unset grid\nunset border\nset cblabel offset 1, 0\nset size ratio -1\nset "
                   "xrange [%.9g:%.9g]\n"
                   "set yrange [%.9g:%.9g]\n",
                   box.left - margin, box.right + margin, box.bottom + margin, box.top - margin);
    if (is_map && fmax(width, height) <= 16)
        ppl_figure_say(figure, "set xtics 1\nset ytics 1\n");
}

/* Adds the layers of a scene, and the macro @scenery that plots them. */
static void add_scenery(struct figure *figure, const ppl_scene *scene)
{
    static const struct {
        const char *name, *style;
    } kinds[] = {
        {"wall", "1:2:($3-$1):($4-$2) with vectors nohead lc rgb '#111111' lw thick notitle"},
        {"block", "1:2:1:3:2:4 with boxxyerror fs solid noborder lc rgb '#BBBBBB' notitle"},
        {"start", "1:2 with points pt 5 ps 1.1 * dot lc rgb '#D55E00' title 'start'"},
        {"lamp", "1:2 with points pt 6 ps 1.6 * dot lw 2.5 lc rgb '#D55E00' title 'lamp'"},
        {"lit lamp", "1:2 with points pt 7 ps 1.6 * dot lc rgb '#D55E00' title 'lit lamp'"}};
    ppl_figure_say(figure, "scenery = ''\nthick = %g\n", scene->count < 400 ? 3.0 : 1.0);
    for (ppl_shape_kind kind = 0; kind < PPL_COUNT_OF(kinds); kind++) {
        if (kind < PPL_SHAPE_START && scene->count > MOST_WALLS)
            continue;
        const int layer = ppl_plot_layer(figure, kinds[kind].name);
        size_t count = 0;
        for (size_t i = 0; i < scene->count && count < MOST_WALLS; i++) {
            const ppl_shape *const shape = &scene->shapes[i];
            if (shape->kind == kind && ++count)
                PLOT_ROW(figure, shape->x1, shape->y1, shape->x2, shape->y2);
        }
        ppl_plot_end_layer(figure);
        if (count > 0)
            ppl_figure_say(figure, "scenery = scenery . \"$d%d using %s, \"\n", layer,
                           kinds[kind].style);
    }
    if (scene->count > MOST_WALLS)
        ppl_figure_note(figure, "The walls are too many to draw. ");
    if (scene->count == 0)
        ppl_figure_note(figure, "Walls need the checkpoint (--save) of a simulation, and its map "
                                "file where the checkpoint names it. ");
}

static struct heat *heat_over(struct figure *figure, struct box box)
{
    struct heat *const heat = calloc(1, sizeof *heat);
    if (!heat) {
        figure->status = PPL_OUT_OF_MEMORY(figure->error);
        return NULL;
    }
    heat->box = box;
    heat->side = ceil(fmax(box.right - box.left, box.bottom - box.top) / MOST_SQUARES_ACROSS);
    return heat;
}

static void warm(struct heat *heat, double x, double y, double value)
{
    const double column = (x - heat->box.left) / heat->side;
    const double row = (y - heat->box.top) / heat->side;
    if (column >= 0 && column < MOST_SQUARES_ACROSS && row >= 0 && row < MOST_SQUARES_ACROSS)
        ppl_tally_add(&heat->squares[(int)row][(int)column], value);
}

#define HEAT_PLOT "plot $d0 using 1:2:1:3:2:4:5 with boxxyerror fs solid lc palette notitle, "

/* Adds the heat as the first layer, and frees it. Light colours keep walls and arrows clear. */
static void add_heat(struct figure *figure, struct heat *heat, const char *meaning)
{
    double highest = 0;
    ppl_plot_layer(figure, "cell");
    for (int row = 0; heat && row < MOST_SQUARES_ACROSS; row++)
        for (int column = 0; column < MOST_SQUARES_ACROSS; column++) {
            const double x = heat->box.left + column * heat->side;
            const double y = heat->box.top + row * heat->side;
            const ppl_tally *const square = &heat->squares[row][column];
            highest = fmax(highest, square->mean);
            if (square->count > 0)
                PLOT_ROW(figure, x, y, fmin(x + heat->side, heat->box.right),
                         fmin(y + heat->side, heat->box.bottom), square->mean);
        }
    ppl_plot_end_layer(figure);
    ppl_figure_say(figure,
                   "set palette defined (0 '#FFFFD9', 1 '#C7E9B4', 2 '#7FCDBB', 3 '#41B6C4', "
                   "4 '#2A93C9')\nset cbrange [0:%g]\nset format cb '%%g'\nset cblabel '%s'\n",
                   highest > 0 ? highest : 1, meaning);
    if (heat && heat->side > 1)
        ppl_figure_note(figure, "A square is the mean of %g by %g cells. ", heat->side, heat->side);
    free(heat);
}

/* On a map a state's name starts with its cell. */
static bool cell_of(const struct series *series, uint32_t state, double *x, double *y)
{
    char room[NAME_SIZE];
    const char *const name = ppl_series_state(series, state, room);
    char *comma = NULL;
    char *end = NULL;
    *x = (double)strtol(name, &comma, 10);
    if (comma == name || *comma != ',')
        return false;
    *y = (double)strtol(comma + 1, &end, 10);
    return end > comma + 1 && fabs(*x) < PPL_MAX_STATES && fabs(*y) < PPL_MAX_STATES;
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

const char *ppl_draw_unknown(struct figure *figure)
{
    const struct series *const series = figure->series;
    const ppl_model *const model = ppl_series_model(series);
    struct box box;
    const ppl_scene scene = scene_of(figure, &box);
    const bool is_map =
        series->body ? scene.is_map
                     : series->exploration->path.count > 0 && !series->exploration->leaves_cells;
    const uint32_t states = !model || !is_map            ? 0
                            : ppl_model_is_hidden(model) ? ppl_model_states_seen(model)
                                                         : ppl_model_states(model);
    double x = 0;
    double y = 0;
    for (uint32_t state = 0; state < states && !scene.count; state++)
        if (cell_of(series, state, &x, &y))
            include(&box, x, y, 0.5);
    if (states == 0 || !(box.right > box.left))
        return "is not on a map";
    ppl_figure_begin(figure, PLOTTER, HEADER("pig_bits"), "what is still unknown");
    frame_map(figure, box, true);
    struct heat *const heat = heat_over(figure, box);
    /* Names are asked for only after the scene, which the next call to the body may spoil. */
    for (uint32_t state = 0; heat && state < states; state++)
        if (cell_of(series, state, &x, &y))
            warm(heat, x, y, unknown_bits(model, state));
    add_heat(figure, heat, "gain predicted from trying each action (bits)");
    const ppl_scene fresh = scene_of(figure, &box);
    add_scenery(figure, &fresh);
    if (!series->lent_model && series->exploration->is_cut)
        ppl_figure_note(figure, "After the first %d steps.", RELEARNED_STEPS);
    ppl_figure_say(figure, HEAT_PLOT "@scenery\n");
    ppl_figure_end(figure);
    return NULL;
}

const char *ppl_draw_path(struct figure *figure)
{
    const struct exploration *const found = figure->series->exploration;
    const struct track *const path = &found->path;
    if (path->count == 0 || !found->leaves_cells)
        return "is not in a simulated arena";
    ppl_figure_begin(figure, PLOTTER, HEADER("step"), "the robot’s path");
    struct box box;
    const ppl_scene scene = scene_of(figure, &box);
    for (size_t i = 0; i < path->count; i++)
        include(&box, path->points[i][0], path->points[i][1], 0);
    frame_map(figure, box, false);
    ppl_plot_layer(figure, "path");
    for (size_t i = 0; i < path->count; i++)
        PLOT_ROW(figure, path->points[i][0], path->points[i][1], NAN, NAN, (double)i + 1);
    ppl_plot_end_layer(figure);
    add_scenery(figure, &scene);
    if (path->is_cut)
        ppl_figure_note(figure, "The first %d steps.", MOST_TRACK_POINTS);
    ppl_figure_say(figure,
                   "set cblabel 'time (steps)'\nset cbrange [0:%zu]\n"
                   "plot $d0 using 1:2:5 with lines lw 1.2 lc palette notitle, @scenery\n",
                   path->count);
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

const char *ppl_draw_visits(struct figure *figure)
{
    const struct seeking *const seeking = figure->series->seeking;
    const uint32_t cells = ppl_labels_count(seeking->cell_keys);
    if (cells == 0)
        return "has no places in its log";
    ppl_figure_begin(figure, PLOTTER, HEADER("value"), "visits and policy");
    struct box box;
    const ppl_scene scene = scene_of(figure, &box);
    for (uint32_t i = 0; i < cells; i++)
        include(&box, seeking->cells[i].x, seeking->cells[i].y, 0.5);
    frame_map(figure, box, true);
    struct heat *const heat = heat_over(figure, box);
    for (uint32_t i = 0; heat && i < cells; i++)
        warm(heat, seeking->cells[i].x, seeking->cells[i].y, seeking->cells[i].visits);
    add_heat(figure, heat, "time in the cell (steps)");
    add_policy(figure, seeking, cells);
    add_scenery(figure, &scene);
    ppl_figure_say(figure,
                   HEAT_PLOT "@scenery $d1 using 1:2:($3-$1):($4-$2) with vectors filled head "
                             "size first 0.12, 25 lw 1.5 lc rgb '#111111' notitle%s\n",
                   figure->series->body ? ""
                                        : ", $d2 using 1:2 with points pt 6 ps 1.6 * dot lw 2.5 "
                                          "lc rgb '#D55E00' title 'lamp'");
    ppl_figure_end(figure);
    return NULL;
}
