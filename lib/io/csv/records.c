/* Bytes to records. libcsv is fed a line at a time, so that each record's line is known. */
#include "base/check.h"
#include "io/csv/inside.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* Small enough to stay in the processor's cache. */
enum { CHUNK_BYTES = 65536 };

ppl_status ppl_csv_fill(ppl_csv *csv, size_t wanted, ppl_error *error)
{
    const size_t kept = csv->size - csv->at;
    memmove(csv->buffer, csv->buffer + csv->at, kept);
    csv->passed += csv->at;
    csv->at = 0;
    csv->buffer[csv->size = kept] = '\0';
    while (csv->size < kept + wanted && !csv->at_end) {
        char *const end = csv->buffer + csv->size;
        const ssize_t got = read(csv->file, end, kept + wanted - csv->size);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return PPL_FAIL(error, errno == EISDIR ? PPL_E_ARGUMENT : PPL_E_SYSTEM, "%s: %s",
                            csv->path, strerror(errno));
        csv->at_end = got == 0;
        csv->size += (size_t)got;
        end[got] = '\0';
        if (csv->copy &&
            (fwrite(end, 1, (size_t)got, csv->copy) < (size_t)got || fflush(csv->copy)))
            return PPL_FAIL(error, PPL_E_SYSTEM, "%s: cannot keep a copy to read twice: %s",
                            csv->path, strerror(errno));
    }
    return PPL_OK;
}

void ppl_csv_restart(ppl_csv *csv, size_t at, uint64_t lines)
{
    csv_free(&csv->parser);
    csv_init(&csv->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_EMPTY_IS_NULL);
    csv_set_delim(&csv->parser, (unsigned char)csv->delimiter);
    csv_set_blk_size(&csv->parser, CHUNK_BYTES);
    csv->at = at;
    csv->lines = lines;
    csv->width = csv->extent = 0;
}

static void take_field(void *bytes, size_t length, void *self)
{
    ppl_csv *const csv = self;
    /* A run of spaces parts two fields only once. */
    if (!bytes && csv->delimiter == ' ')
        return;
    /* libcsv trims only outside quotes, but a spreadsheet quotes a field for its spaces. */
    const char *from = bytes ? bytes : "";
    for (; length > 0 && *from == ' '; length--)
        from++;
    while (length > 0 && from[length - 1] == ' ')
        length--;

    char *const field = memcpy(csv->text + csv->text_size, from, length);
    field[length] = '\0';
    csv->text_size += length + 1;
    if (csv->width < PPL_CSV_MAX_COLUMNS)
        csv->fields[csv->width] = field;
    if (!bytes && csv->width < 64)
        csv->absent |= (uint64_t)1 << csv->width;
    csv->width++;
    if (length > 0)
        csv->extent = csv->width;
}

static void end_record(int terminator, void *self)
{
    (void)terminator;
    ((ppl_csv *)self)->complete = true;
}

static ppl_status refuse(ppl_csv *csv, ppl_status status, const char *cause, ppl_error *error)
{
    const bool no_memory = csv_error(&csv->parser) == CSV_ENOMEM;
    ppl_csv_restart(csv, csv->at, csv->lines);
    if (no_memory)
        return PPL_OUT_OF_MEMORY(error);
    return PPL_FAIL(error, status, "%s: line %" PRIu64 ": %s", csv->path, csv->line, cause);
}

/*
 * Measures what stands before a record's fields: a serial monitor's "10:00:01.100 -> " or
 * "[10:00:01] ", and the mark of a comment, which spaces would part off as a field of its own.
 */
static size_t margin_of(ppl_csv *csv, const char *line)
{
    size_t margin = csv->sampling || csv->has_stamps ? strspn(line, "[0123456789:.-/ T") : 0;
    const bool is_stamp = margin > 0 && memchr(line, ':', margin) &&
                          line[margin] == (*line == '[' ? ']' : '>') && line[margin + 1] == ' ';
    csv->has_stamps |= is_stamp;
    margin = is_stamp ? margin + 2 : 0;
    csv->is_comment = (line[margin] == '#' || line[margin] == '%') && line[margin + 1] == ' ';
    return margin + (csv->is_comment && csv->delimiter == ' ');
}

/* How much of a line holds the columns needed: all of it, if that part could pass for another. */
static size_t needed_part(const ppl_csv *csv, const char *line, size_t length)
{
    if (!csv->needed || csv->delimiter == ' ' || *line == csv->delimiter || *line == ' ' ||
        *line == '\xEF' || (csv->names && *line == **csv->names))
        return length;
    size_t part = 0;
    for (uint32_t left = csv->needed; left > 0; part++) {
        if (part == length || line[part] == '"' ||
            (line[part] == csv->delimiter && line[part + 1] == line[part]))
            return length;
        left -= line[part] == csv->delimiter;
    }
    bool is_open = false;
    const char *const end = line + length;
    for (const char *at = line + part; (at = memchr(at, '"', (size_t)(end - at))); at++)
        is_open = !is_open;
    return is_open ? length : part;
}

/* Parses the next line, whose length is given without its end. Taken counts the record's bytes. */
static ppl_status feed(ppl_csv *csv, size_t length, size_t *taken, ppl_error *error)
{
    const char *const line = csv->buffer + csv->at;
    const char *const end = line + length;
    const bool is_first = *taken == 0;
    const size_t ending = csv->at + length == csv->size ? 0 : strncmp(end, "\r\n", 2) == 0 ? 2 : 1;
    csv->at += length + ending;
    csv->lines++;
    csv->lacks_line_end = is_first && ending == 0 && csv->at_end;
    if (ending && *end == '\0')
        return refuse(csv, PPL_E_FORMAT, "a zero byte; save the file as CSV in UTF-8", error);
    if (*taken + length > PPL_MAX_CSV_ROW)
        return refuse(csv, PPL_E_LIMIT, "the row is longer than 1 MiB, or a quote is not closed",
                      error);

    const char *const start = is_first ? line + margin_of(csv, line) : line;
    if (is_first && *start <= ' ' && start + strspn(start, " \t") == end)
        return PPL_OK;
    *taken += length + ending;
    const size_t whole = (size_t)(end - start) + ending;
    const size_t part = is_first && ending ? needed_part(csv, start, whole) : whole;
    if (csv_parse(&csv->parser, start, part, take_field, end_record, csv) != part ||
        (part < whole && csv_parse(&csv->parser, "\n", 1, take_field, end_record, csv) != 1))
        return refuse(csv, PPL_E_FORMAT,
                      "a stray quote; quote the whole field and double the quotes in it", error);
    return PPL_OK;
}

static ppl_status read_any_record(ppl_csv *csv, ppl_error *error)
{
    csv->text_size = csv->width = csv->extent = 0;
    csv->absent = 0;
    csv->complete = false;
    for (size_t taken = 0; !csv->complete;) {
        if (taken == 0)
            csv->line = csv->lines + 1;
        if (csv->at == csv->size && csv->at_end)
            return csv_fini(&csv->parser, take_field, end_record, csv) == 0
                       ? PPL_OK
                       : refuse(csv, PPL_E_FORMAT, "a quote is never closed", error);
        /* A line is whole once a byte follows its end, which may be the LF of a CRLF. */
        const size_t length = strcspn(csv->buffer + csv->at, "\r\n");
        if (csv->at + length + 1 < csv->size || csv->at_end || length > PPL_MAX_CSV_ROW) {
            PPL_TRY(feed(csv, length, &taken, error));
        } else if (csv->sampling) {
            csv->extent = 0;
            break;
        } else {
            PPL_TRY(ppl_csv_fill(csv, CHUNK_BYTES, error));
        }
    }
    return PPL_OK;
}

ppl_status ppl_csv_read_record(ppl_csv *csv, ppl_error *error)
{
    do
        PPL_TRY(read_any_record(csv, error));
    while (csv->complete && csv->extent == 0);
    if (csv->extent > PPL_CSV_MAX_COLUMNS)
        return refuse(csv, PPL_E_LIMIT, "the row has more than 16384 fields", error);
    if (csv->width > PPL_CSV_MAX_COLUMNS)
        csv->width = PPL_CSV_MAX_COLUMNS;
    return PPL_OK;
}
