/* Each figure as a file of its own. */
#include "report/files.h"

#include "base/check.h"
#include "report/figure.h"

#include <errno.h>
#include <limits.h>
#include <ppl/file.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_SLUG = 100 };

ppl_status ppl_report_may_write(const ppl_report *report, const char *path, ppl_error *error)
{
    struct stat output;
    struct stat input;
    const bool exists = stat(path, &output) == 0;
    for (size_t i = 0; exists && i < report->input_count; i++)
        if (stat(report->inputs[i].path, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "%s is an input, and is not written over", path);
    return ppl_file_check(path, error);
}

/* A name that is safe in any folder and shell. */
static const char *slug_of(const struct series *series, char slug[LONGEST_SLUG])
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    snprintf(slug, LONGEST_SLUG, "%.*s", LONGEST_SLUG - 1, series->name);
    for (char *at = slug; *(at += strspn(at, safe));)
        *at = '_';
    return slug;
}

/* As graph.maze.2: the kind, the series, its position if two would be alike, and the part. */
static void name_file(const struct figure *figure, char name[NAME_SIZE])
{
    int length = snprintf(name, NAME_SIZE, "%s", figure->kind);
    if (!figure->series)
        return;
    char slug[LONGEST_SLUG];
    char other[LONGEST_SLUG];
    length += sprintf(name + length, ".%s", slug_of(figure->series, slug));
    const struct series *earlier = figure->report->series;
    while (strcasecmp(slug_of(earlier, other), slug) != 0)
        earlier++;
    if (earlier < figure->series)
        length += sprintf(name + length, "+%td", figure->series - figure->report->series);
    if (figure->part != PPL_NONE)
        sprintf(name + length, ".%u", figure->part);
}

static ppl_status write_file(const struct figure *figure, const char *folder, const char *extension,
                             struct bytes bytes, ppl_error *error)
{
    char name[NAME_SIZE];
    char path[PATH_MAX];
    name_file(figure, name);
    if (snprintf(path, sizeof path, "%s/%s.%s", folder, name, extension) >= PATH_MAX)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the path of the figures' folder is too long");
    PPL_TRY(ppl_report_may_write(figure->report, path, error));
    return ppl_file_replace(path, bytes.size, bytes.start, error);
}

static ppl_status take(void *user, const struct figure *figure, struct bytes picture,
                       ppl_error *error)
{
    static const char *const extensions[] = {"svg", "png", "pdf"};
    const char *const *const folder = user;
    PPL_TRY(write_file(figure, *folder, "csv", figure->table_bytes, error));
    return write_file(figure, *folder, extensions[figure->gallery->format], picture, error);
}

ppl_status ppl_report_write_figures(ppl_report *report, const char *folder,
                                    ppl_report_format format, ppl_error *error)
{
    if ((unsigned)format > PPL_REPORT_PDF)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the format must be SVG, PNG or PDF");
    PPL_TRY(ppl_report_read(report, error));
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "cannot make %s: %s", folder, strerror(errno));
    const struct gallery gallery = {.format = format, .take = take, .user = &folder};
    return ppl_draw_all(report, &gallery, error);
}
