#include "report/figures/scenery.h"

enum { MOST_WALLS = 6000, CELL_PIXELS = 26, LEAST_PIXELS = 240, MOST_PIXELS = 480 };

void ppl_box_include(struct box *box, double x, double y, double margin)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        ppl_span_include(&box->x, x + sign * margin);
        ppl_span_include(&box->y, y + sign * margin);
    }
}

bool ppl_box_holds(struct box box, double x, double y)
{
    return x >= box.x.low && x <= box.x.high && y >= box.y.low && y <= box.y.high;
}

/* Empty without a body. The next call to the body, as for a name, spoils it. */
static ppl_scene scene_of(struct figure *figure, const struct series *series)
{
    ppl_scene scene = {0};
    const ppl_status status =
        series->body ? ppl_body_scene(series->body, &scene, NULL) : PPL_E_UNSUPPORTED;
    if (status == PPL_E_MEMORY)
        figure->status = PPL_OUT_OF_MEMORY(figure->error);
    return status == PPL_OK ? scene : (ppl_scene){0};
}

struct box ppl_scenery_box(struct figure *figure, const struct series *series)
{
    const ppl_scene scene = scene_of(figure, series);
    struct box box = {NO_SPAN, NO_SPAN};
    for (size_t i = 0; i < scene.count; i++) {
        ppl_box_include(&box, scene.shapes[i].x1, scene.shapes[i].y1, 0);
        ppl_box_include(&box, scene.shapes[i].x2, scene.shapes[i].y2, 0);
    }
    return box;
}

bool ppl_state_place(const struct series *series, uint32_t state, ppl_place *place)
{
    char room[NAME_SIZE];
    const char *const name = ppl_series_state(series, state, room);
    char *comma = NULL;
    char *end = NULL;
    *place = (ppl_place){(double)strtol(name, &comma, 10), NAN, NAN};
    if (comma == name || *comma != ',')
        return false;
    place->y = (double)strtol(comma + 1, &end, 10);
    for (uint32_t heading = 0; heading < 4 && *end == ','; heading++)
        if (strncmp(end + 1, ppl_heading_text(heading), strlen(ppl_heading_text(heading))) == 0)
            place->heading_degrees = 90.0 * heading;
    return end > comma + 1 && (!*end || *end == '#' || !isnan(place->heading_degrees)) &&
           fabs(place->x) < PPL_MAX_STATES && fabs(place->y) < PPL_MAX_STATES;
}

bool ppl_map_box(struct figure *figure, const struct series *series, struct box *box)
{
    const ppl_model *const model = ppl_series_model(series);
    /* The levels of two sensors, joined by a comma, only look like a cell. */
    const bool has_levels =
        series->sensing || (series->agent && ppl_agent_body_info(series->agent)->sensor_count);
    *box = ppl_scenery_box(figure, series);
    for (uint32_t i = 0; model && i < ppl_model_states_seen(model); i++) {
        ppl_place place;
        if (!ppl_state_place(series, ppl_model_state_at(model, i), &place) ||
            (has_levels && isnan(place.heading_degrees)))
            return false;
        ppl_box_include(box, place.x, place.y, 0.5);
    }
    return model && ppl_model_states_seen(model) > 0;
}

void ppl_scenery_frame(struct figure *figure, struct box box, bool is_map, const char *meaning)
{
    const double width = box.x.high - box.x.low;
    const double height = box.y.high - box.y.low;
    const double longer = fmax(width, height) + 1e-6;
    const double margin = longer / 100;
    const double pixels =
        fmin(fmax(is_map ? CELL_PIXELS * longer : 340, LEAST_PIXELS), MOST_PIXELS);
    const double across = fmax(pixels * (width + 2 * margin) / longer, 8);
    const double down = fmax(pixels * (height + 2 * margin) / longer, 8);
    /* gnuplot's own margins would shrink the map. These leave room for the bar and the legend. */
    const double bar = fmax(down, 160);
    const double whole_width = fmax(across, LEAST_PIXELS) + (meaning ? 160 : 60) + 30 * !is_map;
    const double whole_height = (meaning ? bar + 90 : down + 60) + 30 * !is_map;
    const double left = (fmax(across, LEAST_PIXELS) - across) / 2 + 42 + 30 * !is_map;
    const double top = 1 - 30 / whole_height;
    ppl_plot_frame(figure, (int)whole_width, (int)whole_height, is_map ? "" : "x (m)",
                   is_map ? "" : "y (m)");
    ppl_figure_say(figure,
                   "set margins at screen %.4f, at screen %.4f, at screen %.4f, at screen %.4f\n"
                   "set colorbox user origin %.4f, %.4f size %.4f, %.4f\n",
                   left / whole_width, (left + across) / whole_width, top - down / whole_height,
                   top, (left + across + 12) / whole_width, top - bar / whole_height,
                   12 / whole_width, bar / whole_height);
    ppl_figure_say(
        figure,
        "unset grid\nunset border\nset clip two\nset tics scale 0\n"
        "set cblabel '%s' offset 0.5, 0\nset xrange [%.9g:%.9g]\nset yrange [%.9g:%.9g]\n",
        meaning ? meaning : "", box.x.low - margin, box.x.high + margin, box.y.high + margin,
        box.y.low - margin);
    ppl_figure_say(figure,
                   "set key at screen 0.5, 0.02 center bottom vertical maxrows 1 samplen 1\n");
    /* Both axes count whole cells alike, however short one of them is. */
    const double power = pow(10, floor(log10(longer / 1.7)));
    const double stride = longer < 17 ? 1 : longer < 4 * power ? power / 2 : power;
    if (is_map)
        ppl_figure_say(figure, "set xtics %g\nset ytics %g\n", stride, stride);
}

static bool meets(struct box box, const ppl_shape *shape)
{
    return fmaxf(shape->x1, shape->x2) >= box.x.low && fminf(shape->x1, shape->x2) <= box.x.high &&
           fmaxf(shape->y1, shape->y2) >= box.y.low && fminf(shape->y1, shape->y2) <= box.y.high;
}

void ppl_scenery_add(struct figure *figure, struct box box)
{
    static const struct {
        const char *name, *style;
    } kinds[] = {
        {"wall", "1:2:($3-$1):($4-$2) with vectors nohead lc rgb '#111111' lw thick notitle"},
        {"block", "1:2:1:3:2:4 with boxxyerror fs solid lw 0.5 lc rgb '#BBBBBB' notitle"},
        {"start", "1:2 with points pt 5 ps 0.9 * dot lc rgb '#D55E00' title 'start'"},
        {"lamp", "1:2 with points pt 6 ps 1.6 * dot lw 2.5 lc rgb '#D55E00' title 'lamp'"},
        {"lit lamp", "1:2 with points pt 7 ps 1.6 * dot lc rgb '#D55E00' title 'lit lamp'"}};
    const ppl_scene scene = scene_of(figure, figure->series);
    size_t inside = 0;
    for (size_t i = 0; i < scene.count; i++)
        inside += meets(box, &scene.shapes[i]);
    ppl_figure_say(figure, "scenery = ''\nthick = %g\n", inside < 400 ? 2.5 : 1.0);
    for (ppl_shape_kind kind = 0; kind < PPL_COUNT_OF(kinds); kind++) {
        if (kind < PPL_SHAPE_START && inside > MOST_WALLS)
            continue;
        /* One of several graphs tables its edges alone, and has no legend. */
        const bool is_tabled = figure->drawing.part == PPL_NONE;
        if (kind >= PPL_SHAPE_START && !is_tabled)
            break;
        const int layer = ppl_plot_layer(figure, is_tabled ? kinds[kind].name : NULL);
        size_t count = 0;
        for (size_t i = 0; i < scene.count && count < MOST_WALLS; i++) {
            const ppl_shape *const shape = &scene.shapes[i];
            if (shape->kind == kind && meets(box, shape) && ++count)
                PLOT_ROW(figure, shape->x1, shape->y1, shape->x2, shape->y2);
        }
        ppl_plot_end_layer(figure);
        /* Blocks go underneath. */
        const bool is_under = kind == PPL_SHAPE_BLOCK;
        if (count > 0)
            ppl_figure_say(figure, "scenery = %s\"$d%d using %s, \"%s\n",
                           is_under ? "" : "scenery . ", layer, kinds[kind].style,
                           is_under ? " . scenery" : "");
    }
    if (inside > MOST_WALLS)
        ppl_figure_note(figure, "The walls are too many to draw. ");
    if (figure->series->lacks_body)
        ppl_figure_note(
            figure,
            "Walls are not drawn, as the checkpoint's world, %s, is missing or has changed. ",
            figure->series->saved->origin);
    else if (scene.count == 0)
        ppl_figure_note(figure, "Walls are drawn only from the checkpoint of a simulation. ");
}
