#include "report/page.h"

#include "base/c_locale.h"

#include <inttypes.h>
#include <math.h>

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff;\n"
    "  max-width: 1320px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }\n"
    "main, .figures { display: grid; gap: 0 2em;\n"
    "  grid-template-columns: repeat(auto-fit, minmax(min(100%, 460px), 1fr)) }\n"
    "section:has(figure + figure, .wide), .wide { grid-column: 1 / -1 }\n"
    "h2 { font-size: 1.15em; margin: 1.6em 0 0; padding-top: .6em; border-top: 1px solid #ddd }\n"
    "p, figcaption, li { color: #555; margin: .3em 0 }\n"
    "figure { margin: .8em 0; text-align: center } figcaption { font-size: .85em }\n"
    "img { max-width: 100%; max-height: 640px }\n"
    "table { border-collapse: collapse; overflow-wrap: break-word }\n"
    "th, td { text-align: left; padding: .25em 1.5em .25em 0; border-bottom: 1px solid #ddd }\n"
    "</style>\n";

static void write_between(FILE *file, const char *before, const char *text, const char *after)
{
    fputs(before, file);
    ppl_write_text(file, MARKUP, text);
    fputs(after, file);
}

/* As an image, an SVG keeps its ids to itself and can run no script. */
static void embed(FILE *file, struct bytes picture)
{
    fputs(" src='data:image/svg+xml,", file);
    for (const char *at = picture.start; at < picture.start + picture.size; at++)
        if (*at == '\n' || *at == '\t')
            putc(' ', file);
        else if (strchr("%#&'", *at))
            fprintf(file, "%%%02X", (unsigned)*at);
        else
            putc(*at, file);
    fputs("'>\n", file);
}

static void write_figures(FILE *file, const struct gallery *gallery)
{
    const struct figure_kind *section = NULL;
    for (size_t i = 0; i < gallery->count; i++) {
        const struct drawing *const drawing = &gallery->drawings[i];
        const struct figure_kind *const kind = drawing->kind;
        if (drawing->lack)
            continue;
        if (kind != section)
            fprintf(file, "%s<section id=\"%s\"><h2>%s</h2>\n<p>%s</p>\n<div class=\"figures\">\n",
                    section ? "</div></section>\n" : "", kind->name, kind->heading, kind->caption);
        section = kind;
        fputs(drawing->is_wide ? "<figure class=\"wide\">" : "<figure>", file);
        write_between(file, "<img alt=\"", drawing->title, "\"");
        embed(file, drawing->pictures[PPL_REPORT_SVG]);
        write_between(file, "<figcaption>", drawing->note, "</figcaption></figure>\n");
    }
    fputs(section ? "</div></section>\n</main>\n" : "</main>\n", file);
}

static void write_lacks(FILE *file, const struct gallery *gallery)
{
    size_t count = 0;
    for (size_t i = 0; i < gallery->count; i++) {
        const struct drawing *const drawing = &gallery->drawings[i];
        if (!drawing->lack)
            continue;
        write_between(file, count++ ? "<li><b>" : "<h2>Not drawn</h2>\n<ul>\n<li><b>",
                      drawing->kind->heading, ":</b> ");
        write_between(file, "", drawing->series->name, " ");
        write_between(file, "", drawing->lack, ".\n");
    }
    fputs(count ? "</ul>\n" : "", file);
}

static void write_goal(FILE *file, const ppl_agent *agent)
{
    enum { MOST_MEASURES = 256 };
    const char *const *const names = ppl_agent_measure_names(agent);
    size_t count = 0;
    size_t goal = MOST_MEASURES;
    for (; names[count]; count++)
        goal = strcmp(names[count], "goal_reached") == 0 ? count : goal;
    double values[MOST_MEASURES] = {0};
    if (goal >= count || count > MOST_MEASURES)
        return;
    ppl_agent_measure(agent, values);
    if (!isnan(values[goal]))
        fputs(values[goal] > 0 ? "; reached its goal" : "; <strong>missed its goal</strong>", file);
}

static void write_agent(FILE *file, const struct series *series)
{
    if (!series->agent) {
        fputs(series->exploration ? "an explorer" : "a light seeker", file);
        return;
    }
    ppl_write_text(file, MARKUP, ppl_agent_type_of(series->agent)->name);
    for (const ppl_setting *given = ppl_agent_settings(series->agent); given && given->name;
         given++) {
        write_between(file, ", ", given->name, " ");
        write_between(file, "", given->value, "");
    }
    if (series->lent_model)
        write_goal(file, series->agent);
}

static void write_series(FILE *file, const struct series *series)
{
    write_between(file, "<tr><th scope=\"row\">", series->name, "<td>");
    write_agent(file, series);
    write_between(file, "<td>", series->saved ? series->saved->origin : "", "<td>");
    fprintf(file, "%zu<td>%" PRIu64 "<td>", series->run_count, series->steps);
    if (series->run_count > 0)
        fprintf(file, "%" PRIu64, series->shown_run);
    fprintf(file, "<td>%s%s%s\n", series->logs ? "log" : "",
            series->logs && series->checkpoints ? " and " : "",
            series->checkpoints ? "checkpoint" : "");
}

static void write_weight(FILE *file, ppl_weight weight)
{
    fprintf(file, isnan(weight.value) ? "<td>" : "<td>%.3g (%.3g to %.3g)", weight.value,
            weight.low, weight.high);
}

static void write_accounts(FILE *file, const ppl_choice_fit *fit)
{
    fprintf(file,
            "<table>\n<tr><th>Account<th>Held-out bits a choice<th colspan=\"2\">Saved over habit"
            "<th>Weight (95%% interval)\n<tr><td>equal odds<td>%.4f\n<tr><td>habit<td>%.4f\n",
            fit->even_bits, fit->habit_bits);
    for (const ppl_term_fit *term = fit->terms; term < fit->terms + fit->term_count; term++) {
        if (term->is_habit)
            continue;
        const double saved = fit->habit_bits - term->bits;
        write_between(file, term->is_sought ? "<tr><th>habit + " : "<tr><td>habit + ", term->name,
                      "");
        fprintf(file, "<td>%.4f<td>%.4f<td><meter value=\"%.6f\" max=\"%.6f\"></meter>", term->bits,
                saved, saved, fmax(fit->habit_bits - fit->choice_bits, 0.01));
        write_weight(file, term->weight);
    }
    fprintf(file, "\n<tr><td>the best<td>%.4f<td>%.4f\n</table>\n", fit->choice_bits,
            fit->habit_bits - fit->choice_bits);
}

static void write_subjects(FILE *file, const ppl_choice_fit *fit)
{
    fputs("<details><summary>Each subject's weights</summary>\n<table>\n<tr><th>Subject", file);
    for (uint32_t i = 0; i < fit->term_count; i++)
        if (!fit->terms[i].is_habit)
            write_between(file, "<th>", fit->terms[i].name, "");
    for (uint32_t subject = 0; subject < fit->subject_count; subject++) {
        write_between(file, "\n<tr><td>", ppl_labels_text(fit->subjects, subject), "");
        for (uint32_t i = 0; i < fit->term_count; i++)
            if (!fit->terms[i].is_habit)
                write_weight(file, fit->terms[i].by_subject[subject]);
    }
    fputs("\n</table></details>\n", file);
}

static void write_choices(FILE *file, const struct fitted_choices *fitted)
{
    const ppl_choice_fit *const fit = fitted->fit;
    const locale_t host_locale = ppl_enter_c_locale();
    write_between(file, "<section class=\"wide\"><h2>The choices in ", fitted->files, "</h2>\n");
    write_between(file, "<p>", fitted->name, ": ");
    fprintf(file, "%" PRIu64 " choices of %" PRIu32 " subject%s", fit->choices, fit->subject_count,
            fit->subject_count == 1 ? "" : "s");
    if (fit->steps_left_out > 0)
        fprintf(file, ", with %" PRIu64 " steps left out", fit->steps_left_out);
    write_between(file, ". Verdict: <b>", fit->verdict, "</b>.</p>\n");
    if (!fit->has_too_little)
        write_accounts(file, fit);
    if (!fit->has_too_little && fit->subject_count > 1)
        write_subjects(file, fit);
    fputs("</section>\n", file);
    ppl_leave_c_locale(host_locale);
}

static void write_top(FILE *file, const ppl_report *report)
{
    const char *const title = report->config.title ? report->config.title : "libppl report";
    fputs(HEAD, file);
    write_between(file, "<title>", title, "</title>\n");
    write_between(file, "<h1>", title, "</h1>\n");
    fputs("<table>\n<tr><th>Series<th>Agent<th>Body<th>Runs<th>Steps in all<th>Run shown"
          "<th>From\n",
          file);
    for (size_t i = 0; i < report->series_count; i++)
        if (report->series[i].logs || report->series[i].checkpoints)
            write_series(file, &report->series[i]);
    fputs("</table>\n<p>A band is the 95% confidence interval of the mean across runs. Maps, "
          "graphs, values, beliefs and situations are of the run shown.</p>\n<main>\n",
          file);
    for (size_t i = 0; i < report->fit_count; i++)
        write_choices(file, &report->fits[i]);
}

ppl_status ppl_page_print(void *gallery, FILE *file, ppl_error *error)
{
    (void)error;
    write_top(file, ((const struct gallery *)gallery)->report);
    write_figures(file, gallery);
    write_lacks(file, gallery);
    fputs("</html>\n", file);
    return PPL_OK;
}
