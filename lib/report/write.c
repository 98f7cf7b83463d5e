/* Writing a page and figures. All is drawn, and every file claimed, before the first is written. */
#include "report/figures/kinds.h"
#include "report/page/page.h"

#include <errno.h>
#include <limits.h>
#include <ppl/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SLUG_SIZE = 100 };

struct writing {
    const char *page, *folder; /* either may be NULL */
    ppl_report_format format;
    ppl_outputs *outputs;
    struct gallery gallery;
};

/* A name made safe for any folder and shell. */
static const char *slug_of(const char *name, char slug[SLUG_SIZE])
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    snprintf(slug, SLUG_SIZE, "%.*s", SLUG_SIZE - 1, name);
    for (char *at = slug; *(at += strspn(at, safe));)
        *at = '_';
    return slug;
}

static const char *subject_at(const ppl_report *report, bool is_trace, uint32_t position)
{
    return is_trace ? ppl_labels_text(report->traces, position) : report->series[position].name;
}

/* As graph.maze.2: the kind, the series or trace, its position if two would be alike, the part. */
static void name_file(const ppl_report *report, const struct drawing *drawing, char name[NAME_SIZE])
{
    int length = snprintf(name, NAME_SIZE, "%s", drawing->kind->name);
    if (!drawing->series && !drawing->trace)
        return;
    const uint32_t position = drawing->trace ? ppl_labels_find(report->traces, drawing->trace)
                                             : (uint32_t)(drawing->series - report->series);
    char slug[SLUG_SIZE];
    char other[SLUG_SIZE];
    length +=
        sprintf(name + length, ".%s", slug_of(subject_at(report, drawing->trace, position), slug));
    uint32_t first = 0;
    while (strcasecmp(slug_of(subject_at(report, drawing->trace, first), other), slug) != 0)
        first++;
    if (first < position)
        length += sprintf(name + length, "+%u", position);
    if (drawing->part != PPL_NONE)
        sprintf(name + length, ".%u", drawing->part);
}

/* Claims each figure's picture and table, or else writes them. */
static ppl_status put_figures(const struct writing *writing, bool only_claims, ppl_error *error)
{
    static const char *const extensions[] = {"svg", "png", "pdf"};
    for (size_t i = 0; writing->folder && i < 2 * writing->gallery.count; i++) {
        const struct drawing *const drawing = &writing->gallery.drawings[i / 2];
        if (drawing->lack)
            continue;
        const struct bytes bytes = i % 2 ? drawing->pictures[writing->format] : drawing->table;
        char name[NAME_SIZE];
        char path[PATH_MAX];
        name_file(writing->gallery.report, drawing, name);
        if (snprintf(path, sizeof path, "%s/%s.%s", writing->folder, name,
                     i % 2 ? extensions[writing->format] : "csv") >= PATH_MAX)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "the path of the figures' folder is too long");
        PPL_TRY(only_claims ? ppl_outputs_claim(writing->outputs, "a figure", path, NULL, error)
                            : ppl_file_replace(path, bytes.size, bytes.start, error));
    }
    return PPL_OK;
}

/* A forgotten name, as in --output *.csv, must not cost the first file of the list. */
ppl_status ppl_report_check_page(const char *path, ppl_error *error)
{
    struct stat about;
    const char *const dot = path ? strrchr(path, '.') : NULL;
    if (!path || (dot && strncasecmp(dot, ".htm", 4) == 0) || stat(path, &about) != 0 ||
        !about.st_size)
        return PPL_OK;
    FILE *const file = fopen(path, "rbe");
    const bool is_markup = file && getc(file) == '<';
    if (file)
        fclose(file);
    return is_markup ? PPL_OK
                     : PPL_FAIL(error, PPL_E_ARGUMENT,
                                "the page would write over %s, which is no page", path);
}

/* A world's file is its spec, or what follows the colon. */
static ppl_status spare(ppl_outputs *outputs, const struct input *input, ppl_error *error)
{
    const char *const colon = strchr(input->origin, ':');
    const char *const world = colon && access(input->origin, F_OK) != 0 ? colon + 1 : input->origin;
    if (access(world, F_OK) == 0)
        PPL_TRY(ppl_outputs_spare(outputs, "the world of a checkpoint", world, error));
    return ppl_outputs_spare(outputs, "an input", input->path, error);
}

static ppl_status make_pictures(const struct writing *writing, ppl_report_format format,
                                ppl_error *error)
{
    for (size_t i = 0; i < writing->gallery.count; i++) {
        struct drawing *const drawing = &writing->gallery.drawings[i];
        struct bytes *const picture = &drawing->pictures[format];
        if (!drawing->lack && !picture->start)
            PPL_TRY(ppl_tool_run(drawing->tool, format, drawing->script, picture, error));
    }
    return PPL_OK;
}

static ppl_status carry_out(ppl_report *report, struct writing *writing, ppl_error *error)
{
    PPL_TRY(ppl_outputs_new(&writing->outputs, error));
    for (size_t i = 0; i < report->input_count; i++)
        PPL_TRY(spare(writing->outputs, &report->inputs[i], error));
    PPL_TRY(ppl_outputs_claim(writing->outputs, "the page", writing->page, NULL, error));
    PPL_TRY(ppl_report_check_page(writing->page, error));
    PPL_TRY(ppl_report_read(report, error));
    PPL_TRY(ppl_gallery_fill(&writing->gallery, error));
    PPL_TRY(put_figures(writing, true, error));
    if (writing->page)
        PPL_TRY(make_pictures(writing, PPL_REPORT_SVG, error));
    if (writing->folder)
        PPL_TRY(make_pictures(writing, writing->format, error));
    PPL_TRY(put_figures(writing, false, error));
    return writing->page ? ppl_file_write(writing->page, ppl_page_print, &writing->gallery, error)
                         : PPL_OK;
}

ppl_status ppl_report_write(ppl_report *report, const char *page, const char *folder,
                            ppl_report_format format, ppl_error *error)
{
    if ((unsigned)format > PPL_REPORT_PDF)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the format must be SVG, PNG or PDF");
    const bool makes_folder = folder && mkdir(folder, 0777) == 0;
    if (folder && !makes_folder && errno != EEXIST)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "cannot make %s: %s", folder, strerror(errno));
    struct writing writing = {page, folder, format, .gallery.report = report};
    const ppl_status status = carry_out(report, &writing, error);
    ppl_gallery_clear(&writing.gallery);
    ppl_outputs_free(writing.outputs);
    if (status != PPL_OK && makes_folder)
        rmdir(folder);
    return status;
}

ppl_status ppl_report_write_page(ppl_report *report, const char *path, ppl_error *error)
{
    return ppl_report_write(report, path, NULL, PPL_REPORT_SVG, error);
}

ppl_status ppl_report_write_figures(ppl_report *report, const char *folder,
                                    ppl_report_format format, ppl_error *error)
{
    return ppl_report_write(report, NULL, folder, format, error);
}
