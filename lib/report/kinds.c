/* The kinds of figure, in the order of the page. A new one is a drawing function and a row. */
#include "base/c_locale.h"
#include "base/check.h"
#include "report/figure.h"

struct kind {
    const char *name;
    bool is_of_seekers, needs_log;
    const struct comparison *comparison; /* for all series at once, or else */
    draw_fn *draw;                       /* for each */
    const char *heading, *caption;
};

static const struct kind kinds[] = {
    {"missing", false, true, &ppl_compare_missing, NULL, "Missing information against the truth",
     "How far the model is from the true world, summed over every state and action."},
    {"change", false, true, &ppl_compare_change, NULL, NULL,
     "How much the model still changes. It needs no truth, so it shows when a robot has learned "
     "what it can."},
    {"loss", false, true, &ppl_compare_loss, NULL, "Surprise at each outcome",
     "The mean of −log2 of the probability that the explorer gave to what happened next."},
    {"accuracy", false, true, &ppl_compare_accuracy, NULL, "Accuracy against prediction length",
     "How often the model of the first half of a run names the state after several actions of the "
     "second half."},
    {"unknown", false, false, NULL, ppl_draw_unknown, "What is still unknown",
     "The information that one more try of each action is predicted to gain, cell by cell."},
    {"path", false, true, NULL, ppl_draw_path, "The robot’s path",
     "Where the robot truly was, which it cannot sense itself."},
    {"gain-by-probability", false, true, NULL, ppl_draw_gain_by_probability,
     "Predicted against actual gain, by the outcome’s probability",
     "Each point is a step. Unlikely outcomes teach more than predicted, and likely ones less."},
    {"gain-by-action", false, true, NULL, ppl_draw_gain_by_action,
     "Predicted against actual gain, by action", "The same steps, by the action taken."},
    {"graph", false, false, NULL, ppl_draw_graphs, "Transition graphs",
     "One for each action, without rarely tried states or unlikely edges. An edge is as wide as it "
     "is likely. A RoMADS state is its four sensors from above, front at the top, black on tape."},
    {"steps", true, false, &ppl_compare_steps, NULL, "Steps per trial",
     "The actions taken to reach the light. A flip shows as a trial that ends in another cell."},
    {"visits", true, true, NULL, ppl_draw_visits, "Visits and policy",
     "An arrow is as long as the latest probability of going forward when facing that way."},
    {"value", true, true, NULL, ppl_draw_value, "A Q-value and its three parts",
     "The value of one move in one pose, each time that it was made."},
    {"chances", true, true, NULL, ppl_draw_chances, "Action probabilities against experience",
     "How the choice in one pose settles, up to as many visits as half of the runs made."},
    {"beliefs", true, true, NULL, ppl_draw_beliefs, "Beliefs about the light",
     "The Dirichlet density over the chances of the readings in one pose. A corner of a triangle "
     "is certainty of one reading; with other than three readings, each has a curve."},
    {"situation", true, true, NULL, ppl_draw_situation, "The believed situation",
     "Which of the situations that it remembers the agent takes to be the present one."},
};

static bool applies(const struct kind *kind, const struct series *series)
{
    return kind->is_of_seekers ? series->search != NULL : series->exploration != NULL;
}

static void draw_kind(struct figure *figure, const struct kind *kind)
{
    const ppl_report *const report = figure->report;
    const struct gallery *const gallery = figure->gallery;
    char heading[NAME_SIZE];
    if (kind->heading)
        snprintf(heading, sizeof heading, "%s", kind->heading);
    else
        snprintf(heading, sizeof heading, "Missing information between models %u actions apart",
                 report->config.apart);
    if (gallery->begin_kind)
        gallery->begin_kind(gallery->user, heading, kind->caption);
    figure->kind = kind->name;
    figure->series = NULL;
    figure->part = PPL_NONE;
    if (kind->comparison)
        ppl_draw_comparison(figure, kind->comparison, heading);
    for (size_t i = 0; kind->draw && i < report->series_count && figure->status == PPL_OK; i++) {
        figure->series = &report->series[i];
        if (!applies(kind, figure->series))
            continue;
        const char *const lack =
            kind->needs_log && !figure->series->logs ? NEEDS_LOG : kind->draw(figure);
        if (lack && gallery->lack)
            gallery->lack(gallery->user, figure->series, lack);
    }
}

ppl_status ppl_draw_all(ppl_report *report, const struct gallery *gallery, ppl_error *error)
{
    struct figure figure = {.report = report, .gallery = gallery, .error = error};
    const locale_t host_locale = ppl_enter_c_locale();
    for (size_t i = 0; i < PPL_COUNT_OF(kinds) && figure.status == PPL_OK; i++)
        draw_kind(&figure, &kinds[i]);
    ppl_leave_c_locale(host_locale);
    return figure.status;
}
