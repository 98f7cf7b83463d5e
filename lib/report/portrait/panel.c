#include "report/portrait/panel.h"

#include <math.h>
#include <ppl/context_agent.h>
#include <string.h>

enum { LABEL_COLUMNS = 12, BAR_COLUMNS = 12, MOST_BARS = 7 };

typedef struct panel {
    canvas *frame;
    int column, row;
    const char *const *names;
    const double *trace;
} panel;

char ppl_panel_letter(uint32_t situation)
{
    return "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[situation % 26];
}

/* The traced value called name, followed by the later ones; NULL if the agent has none. */
static const double *traced(const panel *at, const char *name)
{
    for (size_t i = 0; at->names[i]; i++)
        if (strcmp(at->names[i], name) == 0)
            return isnan(at->trace[i]) ? NULL : &at->trace[i];
    return NULL;
}

static void heading(panel *at, const char *text)
{
    ppl_canvas_print(at->frame, at->column, at->row++, INK_PLAIN, "%s", text);
}

static void bar(panel *at, const char *label, double share)
{
    ppl_canvas_print(at->frame, at->column + 1, at->row, INK_PLAIN, "%.*s", LABEL_COLUMNS - 1,
                     label);
    for (int i = 0; i < BAR_COLUMNS; i++) {
        const bool filled = i + 0.5 < share * BAR_COLUMNS;
        ppl_canvas_put(at->frame, at->column + LABEL_COLUMNS + i, at->row,
                       filled ? INK_BELIEF : INK_FAINT, filled ? '=' : '.');
    }
    ppl_canvas_print(at->frame, at->column + LABEL_COLUMNS + BAR_COLUMNS, at->row++, INK_PLAIN,
                     "%4.0f%%", 100 * share);
}

static void draw_situations(panel *at, const ppl_agent *agent, map_cell start)
{
    const ppl_situations *memory = ppl_context_agent_situations(agent);
    if (!memory)
        return;
    heading(at, "Belief: which lamp is lit");
    const bool few = ppl_situations_count(memory) <= MOST_BARS;
    int32_t x = 0;
    int32_t y = 0;
    for (uint32_t i = 0; ppl_context_agent_lamp(agent, i, &x, &y); i++) {
        char label[32];
        snprintf(label, sizeof label, "%c %d,%d", ppl_panel_letter(i), start.x + x, start.y + y);
        if (few || ppl_situations_belief(memory, i) * MOST_BARS >= 1)
            bar(at, label, ppl_situations_belief(memory, i));
    }
    bar(at, "a new one", ppl_situations_belief(memory, PPL_NONE));
    at->row++;
}

/* Many categories share bars. */
static void draw_dirichlet(panel *at, uint32_t categories)
{
    const double *alpha = traced(at, "alpha_1");
    if (!alpha)
        return;
    heading(at, "Belief: the light here");
    double total = 0;
    for (uint32_t i = 0; i < categories; i++)
        total += alpha[i];
    const uint32_t each = (categories + MOST_BARS - 1) / MOST_BARS;
    for (uint32_t first = 0; first < categories; first += each) {
        double sum = 0;
        for (uint32_t i = first; i < first + each && i < categories; i++)
            sum += alpha[i];
        char label[32];
        snprintf(label, sizeof label, each == 1 ? "light %u" : "from %u", (unsigned)first);
        bar(at, label, sum / total);
    }
    at->row++;
}

static void draw_choice(panel *at)
{
    static const char *const AIMS[] = {"Going to a known lamp", "Looking for a short cut",
                                       "Searching for a new lamp", "Trying the walls again"};
    static const char *const MOVES[] = {"forward", "left", "right"};
    const double *aim = traced(at, "aim");
    const double *chances = traced(at, "p_forward");
    if (aim) {
        heading(at, AIMS[(int)*aim]);
    } else if (chances) {
        heading(at, "Chance of each move");
        for (int move = PPL_FORWARD; move <= PPL_RIGHT; move++)
            bar(at, MOVES[move], chances[move]);
    }

    static const char *const NUMBERS[] = {"q",           "q_light", "q_future",
                                          "q_epistemic", "sigma_t", "surprise_bits"};
    for (size_t i = 0; i < sizeof NUMBERS / sizeof *NUMBERS; i++, at->row++) {
        const double *value = traced(at, NUMBERS[i]);
        if (value)
            ppl_canvas_print(at->frame, at->column + 1, at->row, INK_FAINT, "%-20s%8.3f",
                             NUMBERS[i], *value);
    }
}

void ppl_panel_draw(canvas *frame, int column, int row, const ppl_agent *agent, const double *trace,
                    map_cell start)
{
    panel at = {frame, column, row, ppl_agent_trace_names(agent), trace};
    draw_situations(&at, agent, start);
    draw_dirichlet(&at, ppl_agent_body_info(agent)->categories);
    draw_choice(&at);
}
