/* The HTML page: a table of the series, the figures kind by kind, and what could not be drawn. */
#include "base/check.h"
#include "report/figure.h"
#include "report/files.h"

#include <inttypes.h>
#include <ppl/file.h>
#include <stdlib.h>
#include <string.h>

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

struct page {
    FILE *file, *lacks;
    char heading[NAME_SIZE];
    const char *caption;
    bool is_in_section;
};

static void write_between(FILE *file, const char *before, const char *text, const char *after)
{
    fputs(before, file);
    ppl_write_text(file, MARKUP, text);
    fputs(after, file);
}

static void end_section(struct page *page)
{
    if (page->is_in_section)
        fputs("</div></section>\n", page->file);
    page->is_in_section = false;
}

static void begin_kind(void *user, const char *heading, const char *caption)
{
    struct page *const page = user;
    end_section(page);
    snprintf(page->heading, NAME_SIZE, "%s", heading);
    page->caption = caption;
}

static void lack(void *user, const struct series *series, const char *reason)
{
    const struct page *const page = user;
    fprintf(page->lacks, "<li><b>%s:</b> ", page->heading);
    write_between(page->lacks, "", series->name, " ");
    write_between(page->lacks, "", reason, ".\n");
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

static ppl_status take(void *user, const struct figure *figure, struct bytes picture,
                       ppl_error *error)
{
    (void)error;
    struct page *const page = user;
    if (!page->is_in_section)
        fprintf(page->file, "<section id=\"%s\"><h2>%s</h2>\n<p>%s</p>\n<div class=\"figures\">\n",
                figure->kind, page->heading, page->caption);
    page->is_in_section = true;
    fputs(figure->is_wide ? "<figure class=\"wide\">" : "<figure>", page->file);
    write_between(page->file, "<img alt=\"", figure->title, "\"");
    embed(page->file, picture);
    write_between(page->file, "<figcaption>", figure->note, "</figcaption></figure>\n");
    return PPL_OK;
}

static void write_agent(FILE *file, const struct series *series)
{
    if (!series->agent) {
        fputs(series->search ? "a light seeker" : "an explorer", file);
        return;
    }
    fputs(ppl_agent_type_of(series->agent)->name, file);
    for (const ppl_setting *given = ppl_agent_settings(series->agent); given && given->name;
         given++) {
        write_between(file, ", ", given->name, " ");
        write_between(file, "", given->value, "");
    }
}

static void write_series(FILE *file, const struct series *series)
{
    write_between(file, "<tr><th scope=\"row\">", series->name, "<td>");
    write_agent(file, series);
    write_between(file, "<td>", series->origin, "<td>");
    fprintf(file, "%zu<td>%" PRIu64 "<td>", series->run_count, series->steps);
    if (series->run_count > 0)
        fprintf(file, "%" PRIu64, series->shown_run);
    fprintf(file, "<td>%s%s%s\n", series->logs ? "log" : "",
            series->logs && series->checkpoints ? " and " : "",
            series->checkpoints ? "checkpoint" : "");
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
}

static ppl_status compose(ppl_report *report, struct page *page, const struct bytes *lacks,
                          ppl_error *error)
{
    write_top(page->file, report);
    const struct gallery gallery = {PPL_REPORT_SVG, take, begin_kind, lack, page};
    PPL_TRY(ppl_draw_all(report, &gallery, error));
    end_section(page);
    fputs("</main>\n", page->file);
    if (fflush(page->lacks) != 0 || ferror(page->lacks))
        return PPL_OUT_OF_MEMORY(error);
    if (lacks->size > 0)
        fprintf(page->file, "<h2>Not drawn</h2>\n<ul>\n%s</ul>\n", lacks->start);
    fputs("</html>\n", page->file);
    return fflush(page->file) != 0 || ferror(page->file) ? PPL_OUT_OF_MEMORY(error) : PPL_OK;
}

ppl_status ppl_report_write_page(ppl_report *report, const char *path, ppl_error *error)
{
    PPL_TRY(ppl_report_may_write(report, path, error));
    PPL_TRY(ppl_report_read(report, error));
    struct bytes whole = {0};
    struct bytes lacks = {0};
    struct page page = {.file = open_memstream(&whole.start, &whole.size),
                        .lacks = open_memstream(&lacks.start, &lacks.size)};
    ppl_status status =
        page.file && page.lacks ? compose(report, &page, &lacks, error) : PPL_OUT_OF_MEMORY(error);
    if (status == PPL_OK)
        status = ppl_file_replace(path, whole.size, whole.start, error);
    if (page.file)
        fclose(page.file);
    if (page.lacks)
        fclose(page.lacks);
    free(whole.start);
    free(lacks.start);
    return status;
}
