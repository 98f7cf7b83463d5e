/* The kinds of figure, in the order of the page. A new one is a drawing function and a row. */
#include "report/figures/kinds.h"

#include "base/c_locale.h"

static const struct figure_kind kinds[] = {
    {"map", TABULAR, ppl_draw_hidden_states, 0, true, "The learned map",
     "Hidden states, coloured by what is observed in each, and linked by where each action most "
     "likely leads. Their places are worked out from those links alone; a dashed one does not "
     "fit."},
    {"missing", TABULAR, NULL, MISSING_TREND, false, "Missing information against the truth",
     "How far the model is from the true world, summed over every state and action."},
    {"steps", SEEKERS, NULL, STEPS_TREND, false, "Steps per trial",
     "The actions taken to reach the light, which moves when the lamps are flipped."},
    {"reward", EXPLORERS, NULL, REWARD_TREND, false, "Reward per step",
     "The mean over a stretch of steps. Exploring does not seek it; a second stage may."},
    {"return", EXPLORERS, NULL, RETURN_TREND, false, "Return per episode",
     "The sum of an episode’s rewards, at the step with which it ended."},
    {"path", TABULAR, ppl_draw_path, 0, false, "The true path", "Where the body really was."},
    {"accuracy", TABULAR, NULL, ACCURACY_TREND, false, "Accuracy against prediction length",
     "How often a model of a run’s first half names what is seen some steps later, in a walk that "
     "it has not learned from."},
    {"loss", EXPLORERS, NULL, LOSS_TREND, false, "Surprise at each outcome",
     "The mean of −log₂ of the probability given to what happened next. Seeking out the unknown "
     "raises it, so a lower curve need not be a better learner."},
    {"change", TABULAR, NULL, CHANGE_TREND, false, "How much the model still changes",
     "The information that an earlier model lacks of a later one. It needs no truth, and falls "
     "when nothing new is being met."},
    {"unknown", TABULAR, ppl_draw_unknown, 0, true, "What is still unknown",
     "The information that one more try of each action is predicted to gain, cell by cell."},
    {"sensor-error", SENSING, ppl_draw_errors, 0, false, "Each sensor’s error",
     "How far a reading was from the one expected, on average. A sensor whose error stays at that "
     "of expecting no change is not yet understood, or is noise."},
    {"dependence", SENSING, ppl_draw_dependence, 0, true, "What depends on what",
     "How much each sensor’s change depends on each reading before it, besides the action."},
    {"readings", SENSING, ppl_draw_readings, 0, false, "The readings that were met",
     "Two sensors, which --axes chooses. Where there are no readings, predictions are guesses."},
    {"graph", TABULAR, ppl_draw_graphs, 0, true, "Where each action leads",
     "An arrow is as wide as it is likely. Unlikely ones, and untried actions, are left out."},
    {"visits", SEEKERS, ppl_draw_visits, 0, false, "Visits and policy",
     "An arrow is as long as the latest probability of going forward when facing that way."},
    {"value", SEEKERS, ppl_draw_value, 0, false, "A Q-value and its three parts",
     "The value of one move in one pose, each time that it was made."},
    {"chances", SEEKERS, ppl_draw_chances, 0, false, "Action probabilities against experience",
     "How the choice in one pose settles."},
    {"beliefs", SEEKERS, ppl_draw_beliefs, 0, false, "Beliefs about the light",
     "The Dirichlet density over the chances of the readings in one pose. A corner of a triangle "
     "is certainty of one reading; with other than three readings, each has a curve."},
    {"situation", SEEKERS, ppl_draw_situation, 0, false, "The believed situation",
     "Which of the situations that it remembers the agent takes to be the present one."},
    {"gain-by-probability", TABULAR, ppl_draw_gain_by_probability, 0, false,
     "Predicted against actual gain",
     "Up to 1,500 random steps. Those above the line taught more than was predicted, as unlikely "
     "outcomes do."},
    {"gain-by-action", EXPLORERS, ppl_draw_gain_by_action, 0, false, "Gains by action",
     "Steps above the line taught more than was predicted."},
    {"trace", ALL_AGENTS, NULL, FIRST_TRACE_TREND, false, "What else the agents traced",
     "Each column of an agent’s own that no figure above knows, by its name."},
};

static void draw_kind(struct figure *figure, const struct figure_kind *kind)
{
    const ppl_report *const report = figure->report;
    figure->drawing = (struct drawing){.kind = kind, .part = PPL_NONE};
    figure->series = NULL;
    const uint32_t compared =
        kind->compared == FIRST_TRACE_TREND ? ppl_labels_count(report->traces) : !kind->draw;
    for (uint32_t i = 0; i < compared; i++)
        ppl_draw_comparison(figure, kind->compared + i);
    for (size_t i = 0; kind->draw && i < report->series_count; i++) {
        figure->series = &report->series[i];
        const char *const lack =
            ppl_figure_suits(figure, figure->series) ? kind->draw(figure) : NULL;
        if (lack)
            ppl_figure_lack(figure, figure->series, lack);
    }
}

ppl_status ppl_gallery_fill(struct gallery *gallery, ppl_error *error)
{
    struct figure figure = {.report = gallery->report, .gallery = gallery, .error = error};
    figure.script = ppl_bytes_open(&figure.drawing.script);
    figure.table = ppl_bytes_open(&figure.drawing.table);
    if (!figure.script || !figure.table)
        figure.status = PPL_OUT_OF_MEMORY(error);
    const locale_t host_locale = ppl_enter_c_locale();
    for (size_t i = 0; i < PPL_COUNT_OF(kinds) && figure.status == PPL_OK; i++)
        draw_kind(&figure, &kinds[i]);
    ppl_leave_c_locale(host_locale);
    if (figure.script)
        fclose(figure.script);
    if (figure.table)
        fclose(figure.table);
    return figure.status;
}

void ppl_gallery_clear(struct gallery *gallery)
{
    for (size_t i = 0; i < gallery->count; i++) {
        free(gallery->drawings[i].script.start);
        free(gallery->drawings[i].table.start);
        for (size_t format = 0; format <= PPL_REPORT_PDF; format++)
            free(gallery->drawings[i].pictures[format].start);
    }
    free(gallery->drawings);
}
