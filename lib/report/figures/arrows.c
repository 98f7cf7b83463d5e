#include "report/figures/arrows.h"

#include <inttypes.h>

/* Of a map that is more cells across than the first, only a square of the second is legible. */
enum { MOST_CELLS_ACROSS = 32, WINDOW_CELLS = 16, MOST_OUTCOMES = 256, WIDTHS = 5 };

/* In cells: how far a heading moves a state from the centre, and opposite arrows from each other.
 */
#define HEADING_REACH 0.27
#define LANE 0.08

void ppl_table_edge(struct figure *figure, uint32_t from, uint32_t to, double probability,
                    uint32_t tries)
{
    char room[NAME_SIZE];
    ppl_write_text(figure->table, CSV, ppl_series_state(figure->series, from, room));
    putc(',', figure->table);
    ppl_write_text(figure->table, CSV, ppl_series_state(figure->series, to, room));
    fprintf(figure->table, ",%.9g,%" PRIu32 "\n", probability, tries);
}

static ppl_place place_of(const struct series *series, uint32_t state)
{
    ppl_place place;
    if (!ppl_state_place(series, state, &place))
        return (ppl_place){NAN, NAN, NAN};
    if (!isnan(place.heading_degrees)) {
        place.x += HEADING_REACH * sin(place.heading_degrees * M_PI / 180);
        place.y -= HEADING_REACH * cos(place.heading_degrees * M_PI / 180);
    }
    return place;
}

static struct span window_around(struct span whole, double centre)
{
    const double start = round(centre) - 0.5 - WINDOW_CELLS / 2.0;
    const double low = fmax(fmin(start, whole.high - WINDOW_CELLS), whole.low);
    return (struct span){low, fmin(low + WINDOW_CELLS, whole.high)};
}

/* A row is where the arrow starts, how far it goes, its style, and else the size of a dot. */
static void add_arrow(struct figure *figure, ppl_place from, ppl_place to, double probability)
{
    const double length = hypot(to.x - from.x, to.y - from.y);
    const bool has_headings = !isnan(from.heading_degrees);
    if (length == 0) {
        ppl_figure_say(figure, "%.3f %.3f NaN NaN 1 %.3f\n", from.x, from.y,
                       (has_headings ? 0.1 : 0.17) * sqrt(probability));
        return;
    }
    const double east = (to.x - from.x) / length;
    const double south = (to.y - from.y) / length;
    const double gap = has_headings ? 0.06 : 0.19;
    const double lane = has_headings && length < 0.9 ? 0 : LANE;
    const int style = (int)fmax(ceil(WIDTHS * probability), 1) + (length > 1.5 ? WIDTHS : 0);
    ppl_figure_say(figure, "%.3f %.3f %.3f %.3f %d NaN\n", from.x + gap * east - lane * south,
                   from.y + gap * south + lane * east, (length - 2 * gap) * east,
                   (length - 2 * gap) * south, style);
}

static void add_row(struct figure *figure, struct box box, uint32_t state, uint32_t action,
                    double least_tries)
{
    const ppl_model *const model = ppl_series_model(figure->series);
    const ppl_place from = place_of(figure->series, state);
    ppl_model_row row;
    ppl_model_outcome outcomes[MOST_OUTCOMES];
    if (!ppl_box_holds(box, from.x, from.y) ||
        ppl_model_describe(model, state, action, &row, NULL) != PPL_OK ||
        row.tries < fmax(least_tries, 1) ||
        ppl_model_outcomes(model, state, action, MOST_OUTCOMES, outcomes, NULL) != PPL_OK)
        return;
    for (uint32_t i = 0; i < row.seen && i < MOST_OUTCOMES; i++) {
        if (outcomes[i].probability < figure->report->config.edge_cut)
            continue;
        add_arrow(figure, from, place_of(figure->series, outcomes[i].state),
                  outcomes[i].probability);
        ppl_table_edge(figure, state, outcomes[i].state, outcomes[i].probability, row.tries);
    }
}

void ppl_draw_arrows(struct figure *figure, struct box box, uint32_t action, double least_tries)
{
    const ppl_model *const model = ppl_series_model(figure->series);
    ppl_figure_note(figure, "A dot is the chance of staying, and an orange arrow a jump. ");
    const ppl_place start = place_of(figure->series, ppl_model_state_at(model, 0));
    if (!isnan(start.heading_degrees))
        ppl_figure_note(figure, "A state lies at the side of its cell that it faces. ");
    if (fmax(box.x.high - box.x.low, box.y.high - box.y.low) > MOST_CELLS_ACROSS) {
        box = (struct box){window_around(box.x, start.x), window_around(box.y, start.y)};
        ppl_figure_note(figure, "Only the cells around the start are drawn. ");
    }
    ppl_scenery_frame(figure, box, true, NULL);
    /* gnuplot refuses to plot a block with no rows. */
    ppl_figure_say(figure, "$arrows << END\nNaN NaN NaN NaN 1 NaN\n");
    for (uint32_t i = 0; i < ppl_model_states_seen(model); i++)
        add_row(figure, box, ppl_model_state_at(model, i), action, least_tries);
    ppl_plot_end_layer(figure);
    ppl_scenery_add(figure, box);
    ppl_figure_say(
        figure,
        "do for [i=0:%d] { set style arrow i + 1 head filled size first 0.17, 24 fixed "
        "lw 0.6 + 0.5 * (i %% %d) lc rgb (i < %d ? '#0072B2' : '#E69F00') }\n"
        "plot @scenery $arrows using 1:2:3:4:5 with vectors arrowstyle variable notitle, "
        "$arrows using 1:($6 > 0 ? $2 : NaN):6 with circles fs solid noborder lt 1 notitle\n",
        2 * WIDTHS - 1, WIDTHS, WIDTHS);
}
