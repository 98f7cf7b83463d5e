/* Opening a CSV file, finding its columns and reading its rows. */
#include "io/csv/inside.h"

#include "base/check.h"
#include "base/sized.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <ppl/settings.h>
#include <stdlib.h>
#include <unistd.h>

static ppl_status start(ppl_csv *csv, const char *path, const ppl_csv_options *options,
                        ppl_error *error)
{
    csv->path = strdup(path);
    csv->buffer = malloc(PPL_CSV_SAMPLE_BYTES + 1);
    csv->text = malloc(PPL_CSV_SAMPLE_BYTES);
    csv->fields = malloc(PPL_CSV_MAX_COLUMNS * sizeof *csv->fields);
    if (!csv->path || !csv->buffer || !csv->text || !csv->fields)
        return PPL_OUT_OF_MEMORY(error);
    csv->file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (csv->file < 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "cannot read %s: %s", path, strerror(errno));
    if (options->rewinds && lseek(csv->file, 0, SEEK_CUR) < 0) {
        csv->copy = tmpfile();
        if (!csv->copy)
            return PPL_FAIL(error, PPL_E_SYSTEM, "%s: cannot keep a copy to read twice: %s", path,
                            strerror(errno));
    }
    PPL_TRY(ppl_csv_fill(csv, PPL_CSV_SAMPLE_BYTES, error));
    if (memchr(csv->buffer, 0, csv->size < 1024 ? csv->size : 1024))
        return PPL_FAIL(error, PPL_E_FORMAT,
                        "%s: the file is binary or UTF-16; save it as CSV in UTF-8", path);
    return ppl_csv_find_layout(csv, options, error);
}

ppl_status ppl_csv_open(const char *path, const ppl_csv_options *options, ppl_csv **csv,
                        ppl_error *error)
{
    ppl_csv_options known;
    ppl_copy_sized(&known, sizeof known, options);
    if (!path || known.header > PPL_CSV_HEADER_NO)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a CSV reader needs a path and a valid header");
    ppl_csv *const made = calloc(1, sizeof *made);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    made->file = -1;
    const ppl_status status = start(made, path, &known, error);
    if (status == PPL_OK)
        *csv = made;
    else
        ppl_csv_free(made);
    return status;
}

void ppl_csv_free(ppl_csv *csv)
{
    if (!csv)
        return;
    if (csv->file >= 0)
        close(csv->file);
    if (csv->copy)
        fclose(csv->copy);
    csv_free(&csv->parser);
    free(csv->path);
    free(csv->buffer);
    free(csv->text);
    free(csv->fields);
    free(csv->names);
    free(csv);
}

uint32_t ppl_csv_columns(const ppl_csv *csv)
{
    return csv->columns;
}

const char *ppl_csv_name(const ppl_csv *csv, uint32_t column)
{
    return csv->names && column < csv->columns ? csv->names[column] : NULL;
}

void ppl_csv_narrow(ppl_csv *csv, uint32_t columns)
{
    csv->needed = columns < csv->columns ? columns : 0;
}

const char *ppl_csv_path(const ppl_csv *csv)
{
    return csv->path;
}

uint64_t ppl_csv_line(const ppl_csv *csv)
{
    return csv->line;
}

uint64_t ppl_csv_offset(const ppl_csv *csv)
{
    return csv->passed + csv->at;
}

static ppl_status refuse_name(const ppl_csv *csv, const char *name, ppl_error *error)
{
    if (!csv->names)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s: no column \"%.40s\": the file has no header, so give a number from 1 "
                        "to %" PRIu32,
                        csv->path, name, csv->columns);
    ppl_fail(error, PPL_E_ARGUMENT,
             "%s: no column \"%.40s\": give a number from 1 to %" PRIu32 " or one of ", csv->path,
             name, csv->columns);
    for (uint32_t column = 0; error && column < csv->columns; column++)
        ppl_fail(error, PPL_OK, "%s%s%.40s", error->message, column ? ", " : "",
                 csv->names[column]);
    return PPL_E_ARGUMENT;
}

/* Counts the columns of a name, and gives the last. */
static uint32_t count_named(const ppl_csv *csv, const char *name, bool exactly, uint32_t *column)
{
    uint32_t count = 0;
    for (uint32_t at = 0; csv->names && at < csv->columns; at++) {
        if (exactly ? strcmp(csv->names[at], name) == 0 : ppl_csv_is_named(csv->names[at], name)) {
            *column = at;
            count++;
        }
    }
    return count;
}

ppl_status ppl_csv_find(const ppl_csv *csv, const char *name, uint32_t *column, ppl_error *error)
{
    uint64_t number = 0;
    if (ppl_parse_whole("", name, 1, csv->columns, &number, NULL) == PPL_OK) {
        *column = (uint32_t)number - 1;
        return PPL_OK;
    }
    uint32_t found = 0;
    uint32_t count = count_named(csv, name, true, &found);
    if (count == 0)
        count = count_named(csv, name, false, &found);
    /* Whoever means pandas' column 0 would go on to mean its column 1, which is not ours. */
    if (count == 0 || strcmp(name, "0") == 0)
        return refuse_name(csv, name, error);
    if (count > 1)
        return PPL_FAIL(error, PPL_E_FORMAT,
                        "%s: %" PRIu32 " columns are called \"%.40s\"; give one by its number",
                        csv->path, count, name);
    *column = found;
    return PPL_OK;
}

/* Files that were joined end to end repeat their header, and perhaps its byte order mark. */
static bool repeats_header(const ppl_csv *csv)
{
    if (!csv->names)
        return false;
    for (uint32_t column = 0; column < csv->columns; column++) {
        const char *field = csv->fields[column];
        if (column == 0 && field[0] == '\xEF' && field[1] == '\xBB' && field[2] == '\xBF')
            field += 3;
        if (*field != *csv->names[column] || strcmp(field, csv->names[column]) != 0)
            return false;
    }
    return ppl_csv_classify(csv, *csv->names).kind != PPL_CSV_NUMBER; /* else it may be data */
}

ppl_status ppl_csv_next(ppl_csv *csv, const char *const **fields, ppl_error *error)
{
    *fields = NULL;
    bool is_comment = false;
    do {
        PPL_TRY(ppl_csv_read_record(csv, error));
        if (csv->extent == 0)
            return PPL_OK;
        is_comment = csv->is_comment && csv->delimiter == ' ';
        if (csv->extent > csv->columns && !is_comment)
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "%s: line %" PRIu64 " has %" PRIu32
                            " fields, but the table has %" PRIu32 " columns%s",
                            csv->path, csv->line, csv->extent, csv->columns,
                            csv->delimiter == ',' ? "; a field with a comma needs quotes" : "");
        for (uint32_t column = csv->width; column < csv->columns; column++)
            csv->fields[column] = "";
    } while (is_comment || repeats_header(csv));
    *fields = csv->fields;
    return PPL_OK;
}

bool ppl_csv_is_cut_short(const ppl_csv *csv)
{
    return csv->lacks_line_end && csv->width < csv->usual_width;
}

ppl_status ppl_csv_rewind(ppl_csv *csv, ppl_error *error)
{
    while (csv->copy && !csv->at_end) {
        csv->at = csv->size;
        PPL_TRY(ppl_csv_fill(csv, PPL_CSV_SAMPLE_BYTES, error));
    }
    if (csv->copy) {
        if (dup3(fileno(csv->copy), csv->file, O_CLOEXEC) < 0)
            return PPL_FAIL(error, PPL_E_SYSTEM, "%s: %s", csv->path, strerror(errno));
        fclose(csv->copy);
        csv->copy = NULL;
    }
    if (lseek(csv->file, (off_t)csv->first_byte, SEEK_SET) < 0)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "%s: a pipe cannot be read twice", csv->path);
    ppl_csv_restart(csv, 0, csv->lines_before);
    csv->passed = csv->first_byte;
    csv->buffer[csv->size = 0] = '\0';
    csv->at_end = false;
    return PPL_OK;
}
