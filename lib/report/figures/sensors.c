/* A body's sensors: their errors, what depends on what, and which readings have been met. */
#include "report/figures/curves.h"

#include <math.h>
#include <ppl/sensors.h>

enum { CELL = 46, MOST_NUMBERED = 12 };

const char *ppl_draw_errors(struct figure *figure)
{
    const struct sensing *const found = figure->series->sensing;
    const char *lack = "needs the model of sensors (--model sensors), and some readings";
    for (uint32_t i = 0; found && i < found->columns.count; i++) {
        const ppl_sensor *const sensor = found->columns.sensors + i;
        if (found->errors[i].count == 0)
            continue;
        lack = NULL;
        figure->drawing.part = i;
        char subject[NAME_SIZE];
        snprintf(subject, sizeof subject, "sensor %s", sensor->name);
        ppl_figure_begin(figure, PLOTTER, "layer,step," STATISTICS, subject);
        struct curves curves = ppl_curves_start(
            figure, "steps", sensor->levels ? "share of wrong guesses" : "mean error",
            sensor->levels ? LINEAR : LOGARITHMIC);
        curves.has_log_x = true;
        ppl_curves_add(figure, &curves, "the model", found->errors + i, 0);
        ppl_curves_add(figure, &curves, "expecting no change", found->changes + i, 1);
        ppl_curves_plot(figure, &curves);
    }
    return lack;
}

static void name_tics(struct figure *figure, const char *axis, const ppl_body_info *info)
{
    ppl_figure_say(figure, "set %stics scale 0 (", axis);
    for (uint32_t i = 0; i < info->sensor_count; i++) {
        ppl_figure_text(figure, info->sensors[i].name);
        ppl_figure_say(figure, " %u%s", i, i + 1 < info->sensor_count ? ", " : ")\n");
    }
}

/* A row of the CSV is a sensor, and its column on is the position of the one that it may need. */
const char *ppl_draw_dependence(struct figure *figure)
{
    const struct series *const series = figure->series;
    if (!series->agent || series->saved->first_run != series->shown_run)
        return "needs the checkpoint (--save)";
    const ppl_model *const model = ppl_agent_model(series->agent);
    if (!model || !ppl_model_part(model, "sensors"))
        return "needs the model of sensors (--model sensors)";

    const ppl_body_info *const info = ppl_agent_body_info(series->agent);
    const int count = (int)info->sensor_count;
    const int side = count <= MOST_NUMBERED ? CELL * (count < 5 ? 5 : count) : 400 + 11 * count;
    ppl_figure_begin(figure, PLOTTER, "sensor,position,on,dependence", NULL);
    figure->drawing.is_wide = count > MOST_NUMBERED;
    ppl_plot_frame(figure, side + 260, side + 140, "depends on the reading of", "the change in");
    name_tics(figure, "x", info);
    name_tics(figure, "y", info);
    for (uint32_t sensor = 0; sensor < info->sensor_count; sensor++) {
        ppl_plot_layer(figure, info->sensors[sensor].name);
        for (uint32_t on = 0; on < info->sensor_count; on++)
            PLOT_ROW(figure, sensor, on, ppl_sensors_dependence(model, sensor, on));
        ppl_plot_end_layer(figure);
    }
    ppl_figure_say(figure,
                   "unset border\nunset grid\nunset key\nset size ratio -1\n"
                   "set xtics rotate by 45 right offset 0, 0\nset xlabel offset 0, -0.5\nset "
                   "cbrange [0:1]\nset cblabel 'dependence'\n"
                   "set palette defined (0 '#F2F2F2', 1 '#0072B2')\n"
                   "set xrange [-0.5:%d.5]\nset yrange [%d.5:-0.5]\nplot ",
                   count - 1, count - 1);
    for (int i = 0; i < count; i++)
        ppl_figure_say(figure,
                       "$d%d using 2:1:(0.48):(0.48):3 with boxxyerror lc palette fs solid, ", i);
    for (int i = 0; i < count && count <= MOST_NUMBERED; i++)
        ppl_figure_say(figure,
                       "$d%d using 2:1:($3 < 0.005 ? '' : sprintf('%%.2f', $3)):($3 > 0.6 ? "
                       "0xFFFFFF : 0) with labels tc rgb variable, ",
                       i);
    ppl_figure_say(figure, "\n");
    ppl_figure_end(figure);
    return NULL;
}

/* The axis spans all that the sensor should read, so that what was never met shows as a gap. */
static void set_axis(struct figure *figure, const char *axis, const ppl_sensor *sensor)
{
    ppl_figure_say(figure, "set %slabel 'sensor ' . ", axis);
    ppl_figure_text(figure, sensor->name);
    ppl_figure_say(figure, "\n%sspread = %g\n", axis, sensor->levels ? 0.7 : 0);
    if (sensor->levels)
        ppl_figure_say(figure, "set %srange [-0.5:%u.5]\nset %stics %u\n", axis, sensor->levels - 1,
                       axis, sensor->levels / 12 + 1);
    else if (sensor->low < sensor->high)
        ppl_figure_say(figure, "set %srange [*<%.17e:%.17e<*]\n", axis, sensor->low, sensor->high);
}

const char *ppl_draw_readings(struct figure *figure)
{
    const struct sensing *const found = figure->series->sensing;
    size_t whole = 0;
    for (size_t i = 0; found && i < found->visit_count; i++)
        whole += !isnan(found->visits[i].x) && !isnan(found->visits[i].y);
    if (whole == 0)
        return "has no step with both readings";
    const ppl_sensor *const x = found->columns.sensors + found->axes[0];
    const ppl_sensor *const y = found->columns.sensors + found->axes[1];
    ppl_figure_begin(figure, PLOTTER, "layer,x,y,step", NULL);
    ppl_plot_frame(figure, PLOT_WIDTH, 440, "steps", "");
    ppl_plot_layer(figure, "reading");
    for (const struct visit *at = found->visits; at < found->visits + found->visit_count; at++)
        PLOT_ROW(figure, x == y ? at->step : at->x, at->y, at->step);
    ppl_plot_end_layer(figure);
    ppl_figure_say(figure, "xspread = 0\n");
    if (x != y)
        set_axis(figure, "x", x);
    set_axis(figure, "y", y);
    ppl_figure_say(
        figure, "set cblabel 'step'\nset cbrange [0:*]\n"
                "plot $d0 using ($1 + xspread * (rand(0) - 0.5)):($2 + yspread * (rand(0) - 0.5))"
                ":3 with points pt 7 ps 0.35 * dot palette notitle\n");
    if (found->thinnings)
        ppl_figure_note(figure, "One step in %.0f. ", exp2(found->thinnings));
    if (x->levels || y->levels)
        ppl_figure_note(figure, "Steps at one level are spread out to be seen.");
    ppl_figure_end(figure);
    return NULL;
}
