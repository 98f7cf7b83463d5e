/* Working out, from the first rows, what parts the fields, and where header and data start. */
#include "base/check.h"
#include "base/hash.h"
#include "io/csv/inside.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_ROWS = 200, COMPARED_COLUMNS = 16, ROWS_THAT_SHOW_A_HABIT = 10 };

/* A record in brief. */
struct sketch {
    size_t start; /* in the buffer */
    uint64_t lines_before, line;
    uint32_t width, extent, filled;
    uint32_t names;                  /* how many of those sought it holds */
    uint64_t numbers, texts;         /* a bit for each of the first columns */
    uint32_t hash[COMPARED_COLUMNS]; /* 0 for an empty field */
    bool is_comment;
    bool counts_columns; /* 0,1,2 and so on, as pandas heads columns that have no names */
};

/* The start of the file as one delimiter parts it. */
struct reading {
    char delimiter;
    bool has_decimal_comma, has_decimal_point;
    uint32_t rows;
    uint32_t width, agreeing; /* the commonest width, and the rows that have it */
    uint32_t extent;          /* the commonest */
    bool fills_width;         /* so it is not made by a delimiter at the end of each row */
    uint32_t named;           /* the row that does best as the header */
    struct sketch row[SAMPLE_ROWS];
};

static bool is_column_number(const char *name)
{
    return name[strspn(name, "0123456789")] == '\0';
}

static uint32_t count_names(const ppl_csv *csv, const char *const *sought)
{
    uint32_t found = 0;
    for (; sought && *sought; sought++) {
        uint32_t column = is_column_number(*sought) ? csv->extent : 0;
        while (column < csv->extent && !ppl_csv_is_named(csv->fields[column], *sought))
            column++;
        found += column < csv->extent;
    }
    return found;
}

static void sketch_record(const ppl_csv *csv, struct reading *reading, struct sketch *row)
{
    row->line = csv->line;
    row->width = csv->width;
    row->extent = csv->extent;
    row->counts_columns = csv->extent > 1 && csv->delimiter != ' ';
    for (uint32_t column = 0; column < csv->extent; column++) {
        const char *const field = csv->fields[column];
        const struct ppl_csv_value value = ppl_csv_classify(csv, field);
        const uint64_t bit = column < 64 ? (uint64_t)1 << column : 0;
        row->filled += *field != '\0';
        row->numbers |= value.kind == PPL_CSV_NUMBER ? bit : 0;
        row->texts |= value.kind == PPL_CSV_TEXT ? bit : 0;
        row->counts_columns &= value.number == column && !value.mark;
        reading->has_decimal_comma |= value.mark == ',' && !value.may_be_thousands;
        reading->has_decimal_point |= value.mark == '.' && !value.may_be_thousands;
        if (column < COMPARED_COLUMNS && *field)
            row->hash[column] = (uint32_t)ppl_hash_text(0, field);
    }
    row->is_comment = csv->is_comment || (csv->fields[0][0] == '#' && !row->numbers);
}

/* Whether a field comes again further down. */
static bool recurs(const struct reading *reading, uint32_t at, uint32_t column)
{
    const uint32_t hash = reading->row[at].hash[column];
    while (++at < reading->rows)
        if (hash && reading->row[at].hash[column] == hash)
            return true;
    return false;
}

/* Whether the rows below one start with names of their own, as R and pandas write them. */
static bool has_row_names(const struct reading *reading, uint32_t header)
{
    for (uint32_t at = header + 1; at < reading->rows; at++)
        if (!reading->row[at].hash[0] || recurs(reading, at, 0))
            return false;
    return header + 1 < reading->rows;
}

/* R's header has no field at all above the row names. */
static bool lacks_corner(const struct reading *reading, uint32_t header)
{
    return reading->row[header].width + 1 == reading->width && reading->fills_width &&
           has_row_names(reading, header);
}

/* How well a row would do as the header: first by the names sought, then by its width. */
static uint32_t merit_as_header(const struct reading *reading, uint32_t at)
{
    const struct sketch *const row = reading->row + at;
    const bool is_as_wide = row->width >= reading->extent && row->extent <= reading->width;
    return row->names ? 2 * row->names + (is_as_wide || lacks_corner(reading, at)) : 0;
}

/* Ties go to later rows, since titles come first. */
static void find_commonest(struct reading *reading)
{
    uint32_t most_extents = 0;
    for (uint32_t i = 0; i < reading->rows; i++) {
        const struct sketch *const row = reading->row + i;
        uint32_t widths = 0;
        uint32_t extents = 0;
        for (uint32_t j = 0; j <= i; j++) {
            widths += reading->row[j].width == row->width;
            extents += reading->row[j].extent == row->extent;
        }
        if (widths >= reading->agreeing) {
            reading->agreeing = widths;
            reading->width = row->width;
        }
        if (extents >= most_extents) {
            most_extents = extents;
            reading->extent = row->extent;
        }
    }
    for (uint32_t i = 0; i < reading->rows; i++)
        reading->fills_width |= reading->row[i].extent == reading->width;
}

/* Lines that do not parse are passed over: they may be a title, or need another delimiter. */
static ppl_status sample(ppl_csv *csv, char delimiter, const ppl_csv_options *options,
                         struct reading *reading, ppl_error *error)
{
    memset(reading, 0, sizeof *reading);
    reading->delimiter = csv->delimiter = delimiter;
    ppl_csv_restart(csv, csv->first_byte, 0);
    for (uint32_t tries = 0; tries < SAMPLE_ROWS; tries++) {
        struct sketch *const row = reading->row + reading->rows;
        row->start = csv->at;
        row->lines_before = csv->lines;
        const ppl_status status = ppl_csv_read_record(csv, error);
        if (status == PPL_E_FORMAT)
            continue;
        PPL_TRY(status);
        if (csv->extent == 0)
            break;
        sketch_record(csv, reading, row);
        row->names = options->header == PPL_CSV_HEADER_NO ? 0 : count_names(csv, options->columns);
        reading->rows++;
    }
    find_commonest(reading);
    for (uint32_t at = 1; at < reading->rows; at++)
        if (merit_as_header(reading, at) > merit_as_header(reading, reading->named))
            reading->named = at;
    return PPL_OK;
}

/* How well a delimiter explains the file: first by the names sought, then by even rows. */
static double merit(const struct reading *reading)
{
    double score = reading->width > 1 ? reading->agreeing : 0;
    /* Commas also turn up in numbers and titles, so they must do clearly better. */
    if (reading->delimiter == ',')
        score *= 0.9;
    return merit_as_header(reading, reading->named) * (SAMPLE_ROWS + 1.0) + score;
}

static bool is_title(const struct reading *reading, const struct sketch *row)
{
    if (!row->texts)
        return false;
    return row->is_comment || row->extent < reading->extent || row->extent > reading->width ||
           (row->filled == 1 && reading->extent > 1 && row->texts == 1);
}

/* The columns that hold numbers, judged by the later rows. */
static uint64_t numeric_columns(const struct reading *reading)
{
    uint64_t columns = 0;
    for (uint32_t column = 0; column < 64; column++) {
        uint32_t numbers = 0;
        uint32_t texts = 0;
        for (uint32_t i = reading->rows / 2; i < reading->rows; i++) {
            numbers += (reading->row[i].numbers >> column & 1) != 0;
            texts += (reading->row[i].texts >> column & 1) != 0;
        }
        columns |= (uint64_t)(numbers > texts) << column;
    }
    return columns;
}

/* In how many columns a row's field comes again further down. */
static uint32_t count_recurring(const struct reading *reading, uint32_t at)
{
    uint32_t recurring = 0;
    for (uint32_t column = 0; column < COMPARED_COLUMNS; column++)
        recurring += recurs(reading, at, column);
    return recurring;
}

/* Gives the table's first row, and whether that is a header: AUTO where nothing shows it. */
static ppl_csv_header find_start(const struct reading *reading, uint32_t *start)
{
    const struct sketch *const row = reading->row;
    uint32_t at = 0;
    while (at < reading->rows && is_title(reading, row + at))
        at++;
    *start = at = at < reading->rows ? at : 0;

    const uint64_t numeric = numeric_columns(reading);
    if (!row[at].hash[0] && row[at].filled + 1 == reading->extent && has_row_names(reading, at))
        return PPL_CSV_HEADER_YES;
    /* Two numbers are too likely to be 0,1 by chance for that to be refused. */
    if (row[at].counts_columns && (row[at].extent > 2 || numeric != 3))
        return PPL_CSV_HEADER_AUTO;
    if (!numeric) {
        if (count_recurring(reading, at) > 0)
            return PPL_CSV_HEADER_NO;
        const bool stands_out =
            reading->rows - at > ROWS_THAT_SHOW_A_HABIT && count_recurring(reading, at + 1) >= 2;
        return stands_out ? PPL_CSV_HEADER_YES : PPL_CSV_HEADER_AUTO;
    }

    /* Of the rows with words above the numbers, the last is the header. */
    for (; at < reading->rows && (row[at].texts & numeric) && !(row[at].numbers & numeric); at++)
        if (!is_title(reading, row + at))
            *start = at;
    if (at < reading->rows && (row[at].texts & numeric) && at == *start)
        return PPL_CSV_HEADER_AUTO;
    return at > *start ? PPL_CSV_HEADER_YES : PPL_CSV_HEADER_NO;
}

static ppl_status read_header(ppl_csv *csv, bool adds_corner, ppl_error *error)
{
    PPL_TRY(ppl_csv_read_record(csv, error));
    csv->columns = csv->width + adds_corner;
    if (csv->columns > PPL_CSV_MAX_COLUMNS)
        return PPL_FAIL(error, PPL_E_LIMIT, "%s: the table has more than 16384 columns", csv->path);
    csv->names = malloc(csv->columns * sizeof *csv->names + csv->text_size);
    if (!csv->names)
        return PPL_OUT_OF_MEMORY(error);
    char *const text = memcpy(csv->names + csv->columns, csv->text, csv->text_size);
    if (adds_corner && csv->delimiter != ' ')
        csv->doubt = "the header is one field short, so each row is taken to start with its name";
    csv->names[0] = strchr(text, '\0');
    for (uint32_t column = 0; column < csv->width; column++)
        csv->names[column + adds_corner] = text + (csv->fields[column] - csv->text);
    return PPL_OK;
}

/* Words alone above two or more columns of numbers, such as m and s under a header. */
static bool holds_units(const struct reading *reading, uint32_t at)
{
    const uint64_t numeric = numeric_columns(reading);
    return at < reading->rows && (numeric & (numeric - 1)) && !reading->row[at].numbers &&
           (reading->row[at].texts & numeric);
}

static bool seeks_names(const ppl_csv_options *options)
{
    for (const char *const *name = options->columns; name && *name; name++)
        if (!is_column_number(*name))
            return true;
    return false;
}

static ppl_status adopt(ppl_csv *csv, const struct reading *reading, const ppl_csv_options *options,
                        ppl_error *error)
{
    csv->delimiter = reading->delimiter;
    csv->has_decimal_comma = reading->has_decimal_comma;
    csv->has_decimal_point = reading->has_decimal_point;
    if (reading->rows == 0) {
        ppl_csv_restart(csv, csv->first_byte, 0);
        PPL_TRY(ppl_csv_read_record(csv, error));
        return PPL_FAIL(error, PPL_E_FORMAT, "%s: the file has no rows", csv->path);
    }

    uint32_t start = reading->named;
    ppl_csv_header header =
        reading->row[start].names ? PPL_CSV_HEADER_YES : find_start(reading, &start);
    /* R's header is narrower than its table, so it was taken for a title. */
    if (header == PPL_CSV_HEADER_NO && start > 0 && reading->extent > 2 &&
        lacks_corner(reading, start - 1)) {
        header = PPL_CSV_HEADER_YES;
        start--;
    }
    if (options->header != PPL_CSV_HEADER_AUTO)
        header = options->header;
    const struct sketch *const first = reading->row + start;
    if (header == PPL_CSV_HEADER_AUTO && !seeks_names(options))
        return PPL_FAIL(error, PPL_E_FORMAT,
                        "%s: line %" PRIu64 " could be a header or data; give the columns by name, "
                        "or set --header to yes or no",
                        csv->path, first->line);

    ppl_csv_restart(csv, first->start, first->lines_before);
    csv->columns = first->width > reading->width ? first->width : reading->width;
    if (header != PPL_CSV_HEADER_NO)
        PPL_TRY(read_header(csv, lacks_corner(reading, start), error));
    if (header != PPL_CSV_HEADER_NO && holds_units(reading, start + 1))
        PPL_TRY(ppl_csv_read_record(csv, error));
    if (!csv->names && first->counts_columns && options->header == PPL_CSV_HEADER_AUTO)
        csv->doubt = "the first row, 0,1, is read as data; give --header yes if pandas wrote it";
    if (!csv->names && first->texts && csv->delimiter == ' ')
        csv->doubt = "spaces are taken to part the columns; a label with a space needs quotes";
    /* One row below the header cannot show what is usual. */
    const bool is_ragged = reading->rows > start + 2 && reading->width < csv->columns;
    csv->usual_width = is_ragged ? reading->width : csv->columns;
    csv->extent = 0;
    csv->first_byte = csv->at;
    csv->lines_before = csv->lines;
    return PPL_OK;
}

ppl_status ppl_csv_find_layout(ppl_csv *csv, const ppl_csv_options *options, ppl_error *error)
{
    struct reading *const readings = malloc(2 * sizeof *readings);
    if (!readings)
        return PPL_OUT_OF_MEMORY(error);
    csv->first_byte = strncmp(csv->buffer, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    csv->sampling = true;

    struct reading *best = readings;
    ppl_status status = sample(csv, '\t', options, best, error);
    for (const char *delimiter = ";, "; *delimiter && status == PPL_OK; delimiter++) {
        /* Labels hold spaces, so those part the fields only where nothing else does. */
        if (*delimiter == ' ' &&
            (best->width > 1 || (best->rows > 1 && best->row[best->named].names)))
            break;
        struct reading *const other = best == readings ? readings + 1 : readings;
        status = sample(csv, *delimiter, options, other, error);
        if (merit(other) > merit(best) || best->rows == 0)
            best = other;
    }
    if (status == PPL_OK)
        status = adopt(csv, best, options, error);
    csv->sampling = false;
    free(readings);
    return status;
}
