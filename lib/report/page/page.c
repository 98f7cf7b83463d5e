#include "report/page/page.h"

#include "base/c_locale.h"
#include "report/page/choices.h"
#include "report/page/summary.h"

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff;\n"
    "  max-width: 1320px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.6em; margin: 0 0 .5em }\n"
    "h2 { font-size: 1.15em; margin: 1.6em 0 0; padding-top: .6em; border-top: 1px solid #ddd }\n"
    "p, figcaption, li, summary { color: #555; margin: .3em 0 }\n"
    ".result { font-size: 1.2em; color: #222 } .note, figcaption { font-size: .85em }\n"
    "main { display: grid; grid-auto-flow: dense; gap: 0 2em; margin-bottom: 2em;\n"
    "  grid-template-columns: repeat(auto-fit, minmax(min(100%, 480px), 1fr)) }\n"
    "section:has(figure + figure, .wide), .wide { grid-column: 1 / -1 }\n"
    ".figures { display: flex; flex-wrap: wrap; justify-content: center; gap: 0 .5em }\n"
    "figure { margin: .6em 0; min-width: 200px; max-width: 100%; text-align: center }\n"
    "figcaption { width: 0; min-width: 100% } img { max-width: 100% } hr { width: 100%; border: 0; "
    "margin: 0 }\n"
    "table { display: block; overflow-x: auto; margin-top: 1em; font-size: .9em;\n"
    "  border-collapse: collapse; overflow-wrap: normal } td, th[scope] { white-space: nowrap }\n"
    "th, td { text-align: left; padding: .25em 1.4em .25em 0; border-bottom: 1px solid #ddd }\n"
    "</style>\n";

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

/* A note that all the figures of a kind have is said once, with the kind's caption. */
static bool share_a_note(const struct drawing *first, const struct drawing *end)
{
    for (const struct drawing *at = first; at < end && at->kind == first->kind; at++)
        if (!at->lack && strcmp(at->note, first->note) != 0)
            return false;
    return true;
}

/* A series with several figures of a kind has rows of its own, and does not repeat a note. */
static void write_figure(FILE *file, const struct drawing *drawing, const struct drawing *before,
                         bool is_noted)
{
    const bool follows = before && drawing->series && before->series == drawing->series;
    const bool repeats = follows && strcmp(before->note, drawing->note) == 0;
    if (before && !follows && before->part != PPL_NONE && before->part > 0)
        fputs("<hr>", file);
    fprintf(file, "<figure%s><img alt=\"%s", drawing->is_wide ? " class=\"wide\"" : "",
            drawing->kind->heading);
    ppl_write_markup(file, ". ", drawing->title, "\"");
    embed(file, drawing->pictures[PPL_REPORT_SVG]);
    ppl_write_markup(file, "<figcaption>", is_noted || repeats ? "" : drawing->note,
                     "</figcaption></figure>\n");
}

static void write_figures(FILE *file, const struct gallery *gallery)
{
    const struct drawing *const end = gallery->drawings + gallery->count;
    const struct figure_kind *section = NULL;
    bool is_noted = false;
    for (const struct drawing *drawing = gallery->drawings; drawing < end; drawing++) {
        const struct figure_kind *const kind = drawing->kind;
        if (drawing->lack)
            continue;
        const bool opens = !section || kind != section;
        if (opens) {
            fprintf(file, "%s<section id=\"%s\"><h2>%s</h2>\n<p>%s",
                    section ? "</div></section>\n" : "", kind->name, kind->heading, kind->caption);
            is_noted = share_a_note(drawing, end);
            ppl_write_markup(file, " ", is_noted ? drawing->note : "",
                             "</p>\n<div class=\"figures\">\n");
        }
        write_figure(file, drawing, opens ? NULL : drawing - 1, is_noted);
        section = kind;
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
        ppl_write_markup(
            file, count++ ? "<li><b>" : "<details><summary>Not drawn</summary>\n<ul>\n<li><b>",
            drawing->kind->heading, ":</b> ");
        ppl_write_markup(file, "", drawing->series->name, " ");
        ppl_write_markup(file, "", drawing->lack, ".\n");
    }
    fputs(count ? "</ul></details>\n" : "", file);
}

static void write_top(FILE *file, const ppl_report *report)
{
    const char *const title = report->config.title ? report->config.title : "libppl report";
    fputs(HEAD, file);
    ppl_write_markup(file, "<title>", title, "</title>\n");
    ppl_write_markup(file, "<h1>", title, "</h1>\n");
    for (size_t i = 0; i < report->fit_count; i++)
        ppl_choices_print_verdict(file, &report->fits[i], report->fit_count > 1);
    ppl_summary_print_sentences(file, report);
    ppl_summary_print_table(file, report);
    fputs("<main>\n", file);
    for (size_t i = 0; i < report->fit_count; i++)
        ppl_choices_print_tables(file, &report->fits[i], report->fit_count > 1);
}

ppl_status ppl_page_print(void *gallery, FILE *file, ppl_error *error)
{
    (void)error;
    const locale_t host_locale = ppl_enter_c_locale();
    write_top(file, ((const struct gallery *)gallery)->report);
    ppl_leave_c_locale(host_locale);
    write_figures(file, gallery);
    write_lacks(file, gallery);
    fputs("</html>\n", file);
    return PPL_OK;
}
