/* A seeker's Dirichlet over the light readings in one pose, at chosen trials. */
#include "report/figures/figure.h"

#include <inttypes.h>
#include <math.h>

enum { CURVE_POINTS = 200, GRID = 120, PANEL = 300, MOST_MARGINALS = 16 };

#define TRIANGLE_HEIGHT 0.8660254037844386

/* NULL if the parameters are no Dirichlet's, or after a failure. */
static ppl_dirichlet *dirichlet_of(struct figure *figure, size_t count, const double *alpha)
{
    ppl_dirichlet *dirichlet = NULL;
    if (ppl_dirichlet_new(count, alpha, &dirichlet, NULL) == PPL_E_MEMORY)
        figure->status = PPL_OUT_OF_MEMORY(figure->error);
    return dirichlet;
}

static double log_density(const ppl_dirichlet *dirichlet, const double *p)
{
    double result = NAN;
    return dirichlet && ppl_dirichlet_log_density(dirichlet, p, &result, NULL) == PPL_OK ? result
                                                                                         : NAN;
}

/* The first category's corner is at the left, the second's at the right, the third's on top. */
static double log_density_at(const ppl_dirichlet *dirichlet, int index, double *x, double *y)
{
    const int row = index / GRID;
    *x = (index % GRID + 0.5) / GRID;
    *y = (row + 0.5) / GRID * TRIANGLE_HEIGHT;
    const double third = *y / TRIANGLE_HEIGHT;
    const double p[] = {1 - *x - third / 2, *x - third / 2, third};
    return p[0] > 0 && p[1] > 0 ? log_density(dirichlet, p) : NAN;
}

static void plot_triangle(struct figure *figure, const struct snapshot *snapshot, const char *label)
{
    ppl_dirichlet *const dirichlet = dirichlet_of(figure, 3, snapshot->alpha);
    double x = 0;
    double y = 0;
    double peak = -INFINITY;
    for (int i = 0; i < GRID * GRID; i++)
        peak = fmax(peak, log_density_at(dirichlet, i, &x, &y));
    const int layer = ppl_plot_layer(figure, label);
    for (int i = 0; i < GRID * GRID; i++) {
        const double logarithm = log_density_at(dirichlet, i, &x, &y);
        PLOT_ROW(figure, x, y, exp(logarithm), exp(logarithm - peak));
    }
    ppl_plot_end_layer(figure);
    ppl_dirichlet_free(dirichlet);
    ppl_figure_say(figure,
                   "set title \"%s\\nα = %.3g, %.3g, %.3g\"\n"
                   "plot $d%d using 1:2:(shade($4)) with image notitle\n",
                   label, snapshot->alpha[0], snapshot->alpha[1], snapshot->alpha[2], layer);
}

/* Below 1, a parameter piles the density onto an edge, where a linear scale would show nothing. */
static bool has_spike(const struct seeking *seeking)
{
    for (size_t i = 0; i < seeking->snapshot_count; i++)
        for (size_t category = 0; category < 3; category++)
            if (seeking->snapshots[i].alpha[category] < 1)
                return true;
    return false;
}

static void set_up_triangles(struct figure *figure)
{
    ppl_figure_say(figure, "%s",
                   has_spike(figure->series->seeking)
                       ? "shade(share) = share < 1e-4 ? -4 : log10(share)\nset cbrange [-4:0]\n"
                         "set cbtics ('0.0001' -4, '0.01' -2, '1' 0)\n"
                       : "shade(share) = share\nset cbrange [0:1]\nset cbtics 0.5\n");
    ppl_figure_say(
        figure,
        "unset border\nunset xtics\nunset ytics\nunset grid\nunset key\nset size ratio -1\n"
        "set xrange [-0.05:1.05]\nset yrange [-0.12:0.98]\n"
        "set colorbox horizontal user origin 0.38, 0.12 size 0.24, 0.025\n"
        "set cbtics offset 0, 0.5\nset cblabel 'density (share of the peak)' offset 0, 0.7\n"
        "set label 'dark' at 0, -0.07 left\nset label 'bright' at 0.5, 0.93 center\n"
        "set label 'dim' at 1, -0.07 right\n"
        "set object polygon from 0,0 to 1,0 to 0.5,%g to 0,0 front fs empty border rgb '#333333' "
        "lw 2\n",
        TRIANGLE_HEIGHT);
}

/* A category's own chance has a Beta distribution; with two categories, one curve says all. */
static void plot_marginals(struct figure *figure, const struct snapshot *snapshot,
                           const char *label)
{
    const uint32_t categories = figure->series->seeking->categories;
    const uint32_t first = categories == 2;
    const uint32_t stride = (categories + MOST_MARGINALS - 1) / MOST_MARGINALS;
    double total = 0;
    for (uint32_t i = 0; i < categories; i++)
        total += snapshot->alpha[i];
    int layer = figure->layers;
    for (uint32_t i = first; i < categories; i += stride) {
        const double alpha[] = {snapshot->alpha[i], total - snapshot->alpha[i]};
        ppl_dirichlet *const beta = dirichlet_of(figure, 2, alpha);
        ppl_plot_layer(figure, label);
        for (int point = 0; point < CURVE_POINTS; point++) {
            const double p = (point + 0.5) / CURVE_POINTS;
            PLOT_ROW(figure, i, p, exp(log_density(beta, (double[]){p, 1 - p})));
        }
        ppl_plot_end_layer(figure);
        ppl_dirichlet_free(beta);
    }
    ppl_figure_say(figure, "set title '%s'\nplot ", label);
    for (uint32_t i = first, line = 0; i < categories; i += stride, line++)
        ppl_figure_say(figure, "$d%d using 2:3 with lines lt %u dt %u lw 2 title 'reading %u', ",
                       layer++, line + 1, line / 8 + 1, i);
    ppl_figure_say(figure, "\n");
}

const char *ppl_draw_beliefs(struct figure *figure)
{
    const struct seeking *const seeking = figure->series->seeking;
    const int count = (int)seeking->snapshot_count;
    if (count == 0 || seeking->categories < 2)
        return "had no belief about that pose in those trials";
    const bool is_triangle = seeking->categories == 3;
    char pose[NAME_SIZE];
    ppl_figure_begin(figure, PLOTTER,
                     is_triangle ? "trial,x,y,density,share_of_peak"
                                 : "trial,reading,chance,density",
                     ppl_pose_text("the light", seeking->belief_pose, pose));
    const int across = count < 4 ? count : 4;
    const int down = (count + 3) / 4;
    figure->drawing.is_wide = across > 2;
    ppl_plot_frame(figure, PANEL * (across < 2 ? 2 : across), 100 + PANEL * down,
                   is_triangle ? "" : "chance of the reading", is_triangle ? "" : "density");
    if (is_triangle)
        set_up_triangles(figure);
    else
        ppl_figure_say(figure, "set xrange [0:1]\nset xtics 0.5\nset yrange [0:*]\n"
                               "set key inside top center samplen 1\n");
    ppl_figure_say(figure,
                   "set multiplot layout %d, %d margins 0.07, 0.98, %g, %g spacing 0.06, "
                   "0.16 title ",
                   down, across, 0.19 / down, 1 - 0.21 / down);
    ppl_figure_text(figure, figure->drawing.title);
    ppl_figure_say(figure, "\n");
    for (int i = 0; i < count; i++) {
        char label[48];
        snprintf(label, sizeof label, "after trial %" PRIu64, seeking->snapshots[i].trial);
        (is_triangle ? plot_triangle : plot_marginals)(figure, &seeking->snapshots[i], label);
        ppl_figure_say(figure, "unset colorbox\nunset key\nunset ylabel\n");
    }
    ppl_figure_say(figure, "unset multiplot\n");
    if (seeking->categories > MOST_MARGINALS)
        ppl_figure_note(figure, "Only some of the %u readings are drawn.", seeking->categories);
    ppl_figure_end(figure);
    return NULL;
}
