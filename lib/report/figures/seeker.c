/* A light seeker's values, choices and situations over time. */
#include "report/figures/curves.h"

static const char *const MOVE_NAMES[MOVES] = {"forward", "left", "right"};

static void mark_flips(struct figure *figure, struct curves *curves)
{
    const struct seeking *const seeking = figure->series->seeking;
    ppl_curves_mark(figure, curves, "flip", "lamps flipped", seeking->flip_steps,
                    seeking->flip_count);
}

const char *ppl_draw_value(struct figure *figure)
{
    static const char *const parts[Q_PARTS] = {"Q-value", "light", "future", "epistemic"};
    const struct seeking *const seeking = figure->series->seeking;
    uint32_t move = figure->report->config.action;
    if (move == PPL_NONE)
        for (uint32_t i = move = 0; i < MOVES; i++)
            move = seeking->taken[i] > seeking->taken[move] ? i : move;
    const struct trend *const values = &figure->series->trends[FIRST_VALUE_TREND + move * Q_PARTS];
    if (values->count == 0)
        return "has no value for that move in that pose";
    char subject[NAME_SIZE];
    ppl_figure_begin(figure, PLOTTER, "part,step," STATISTICS,
                     ppl_pose_text(MOVE_NAMES[move], seeking->shown_pose, subject));
    struct curves curves = ppl_curves_start(figure, "steps", "value (goal = 1)", LINEAR);
    for (int part = 0; part < Q_PARTS; part++)
        ppl_curves_add(figure, &curves, parts[part], &values[part], part);
    mark_flips(figure, &curves);
    ppl_curves_plot(figure, &curves);
    return NULL;
}

const char *ppl_draw_chances(struct figure *figure)
{
    const struct trend *const choices = &figure->series->trends[FIRST_CHOICE_TREND];
    if (choices->count == 0)
        return "made no choice in that pose";
    char subject[NAME_SIZE];
    ppl_figure_begin(figure, PLOTTER, "move,visit," STATISTICS,
                     ppl_pose_text("choices", figure->series->seeking->shown_pose, subject));
    struct curves curves =
        ppl_curves_start(figure, "visits to the pose", "probability of the move", SHARES);
    for (int move = 0; move < MOVES; move++)
        ppl_curves_add(figure, &curves, MOVE_NAMES[move], &choices[move], move);
    ppl_curves_plot(figure, &curves);
    return NULL;
}

const char *ppl_draw_situation(struct figure *figure)
{
    const struct track *const track = &figure->series->seeking->situations;
    double highest = 0;
    for (size_t i = 0; i < track->count; i++)
        highest = fmax(highest, track->points[i][1]);
    if (highest == 0)
        return "believes in no situations; the agent context does";
    ppl_figure_begin(figure, PLOTTER, "layer,step,situation", NULL);
    struct curves curves = ppl_curves_start(figure, "steps", "situation believed in", LINEAR);
    const double *const last = track->points[track->count - 1];
    const double end = track->is_cut ? last[0] : (double)figure->series->shown_steps;
    ppl_plot_layer(figure, "believed");
    for (size_t i = 0; i < track->count; i++)
        PLOT_ROW(figure, track->points[i][0], track->points[i][1] - 1);
    PLOT_ROW(figure, end, last[1] - 1);
    ppl_plot_end_layer(figure);
    mark_flips(figure, &curves);
    if (track->is_cut)
        ppl_figure_note(figure, "The first %d changes.", MOST_TRACK_POINTS);
    ppl_figure_say(figure,
                   "set xrange [0:%.9g]\nset yrange [-1.3:%.9g]\nset ytics %.9g\n"
                   "set ytics add ('new' -1)\n"
                   "plot $d0 using 1:2 with steps lt 1 lw 2 notitle, @lines\n",
                   end + 1, highest - 0.7, ceil(highest / 16));
    ppl_figure_end(figure);
    return NULL;
}
