/* Bytes to records. libcsv is fed a line at a time, so that each record's line is known. */
#include "base/check.h"
#include "io/csv_reader.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* Small enough to stay in the processor's cache. */
enum { CHUNK_BYTES = 65536 };

enum { SHORT_FIELD = 32 };

ppl_status ppl_csv_fill(ppl_csv *csv, size_t wanted, ppl_error *error)
{
    csv->passed += csv->size;
    csv->at = csv->size = 0;
    csv->buffer[0] = '\0';
    while (csv->size < wanted && !csv->at_end) {
        const ssize_t got = read(csv->file, csv->buffer + csv->size, wanted - csv->size);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return PPL_FAIL(error, errno == EISDIR ? PPL_E_ARGUMENT : PPL_E_SYSTEM, "%s: %s",
                            csv->path, strerror(errno));
        csv->at_end = got == 0;
        csv->size += (size_t)got;
        csv->buffer[csv->size] = '\0';
    }
    if (csv->copy &&
        (fwrite(csv->buffer, 1, csv->size, csv->copy) != csv->size || fflush(csv->copy)))
        return PPL_FAIL(error, PPL_E_SYSTEM, "%s: cannot keep a copy to read twice: %s", csv->path,
                        strerror(errno));
    return PPL_OK;
}

static void reset_parser(ppl_csv *csv)
{
    csv_free(&csv->parser);
    csv_init(&csv->parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&csv->parser, csv->delimiter);
    csv_set_blk_size(&csv->parser, CHUNK_BYTES);
}

void ppl_csv_restart(ppl_csv *csv, size_t at, uint64_t lines)
{
    reset_parser(csv);
    csv->at = at;
    csv->lines = lines;
    csv->after_cr = at > 0 && csv->buffer[at - 1] == '\r';
}

static void take_field(void *bytes, size_t length, void *self)
{
    ppl_csv *const csv = self;
    const char *from = bytes;
    /* libcsv trims only outside quotes, but a spreadsheet quotes a field for its spaces. */
    for (; length > 0 && *from == ' '; length--)
        from++;
    while (length > 0 && from[length - 1] == ' ')
        length--;

    char *const field = csv->text + csv->text_size;
    /* A copy of fixed size is much faster, and both buffers have room for it. */
    if (from && from == bytes && length <= SHORT_FIELD)
        memcpy(field, from, SHORT_FIELD);
    else if (from)
        memcpy(field, from, length);
    field[length] = '\0';
    csv->text_size += length + 1;
    if (csv->width < PPL_CSV_MAX_COLUMNS)
        csv->fields[csv->width] = field;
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
    reset_parser(csv);
    csv->width = csv->extent = 0;
    if (no_memory)
        return PPL_OUT_OF_MEMORY(error);
    return PPL_FAIL(error, status, "%s: line %" PRIu64 ": %s", csv->path, csv->line, cause);
}

/* How much of a whole line holds the columns needed: all of it, if quotes leave any doubt. */
static size_t needed_part(const ppl_csv *csv, const char *line, size_t length)
{
    size_t part = 0;
    for (uint32_t left = csv->needed; left > 0; part++) {
        if (part == length || line[part] == '"')
            return length;
        left -= (unsigned char)line[part] == csv->delimiter;
    }
    bool is_open = false;
    const char *const end = line + length;
    for (const char *at = line + part; (at = memchr(at, '"', (size_t)(end - at))); at++)
        is_open = !is_open;
    return is_open ? length : part;
}

/* Parses up to the end of a line or of the buffer. Taken counts the record's bytes. */
static ppl_status feed(ppl_csv *csv, size_t *taken, ppl_error *error)
{
    const char *const start = csv->buffer + csv->at;
    size_t length = strcspn(start, "\r\n");
    const bool ends = csv->at + length < csv->size;
    const char last = start[length];
    csv->lines += last == '\r' || (last == '\n' && (length > 0 || !csv->after_cr));
    csv->after_cr = last == '\r';
    length += ends;
    csv->at += length;

    if (ends && last == '\0')
        return refuse(csv, PPL_E_FORMAT, "a zero byte; save the file as CSV in UTF-8", error);
    if (*taken == 0 && *start <= ' ' && strspn(start, " \t\r\n") >= length && ends)
        return PPL_OK;
    const size_t part =
        csv->needed && ends && *taken == 0 ? needed_part(csv, start, length) : length;
    *taken += length;
    if (*taken - ends > PPL_MAX_CSV_ROW)
        return refuse(csv, PPL_E_LIMIT, "the row is longer than 1 MiB, or a quote is not closed",
                      error);
    if (csv_parse(&csv->parser, start, part, take_field, end_record, csv) != part ||
        (part < length && csv_parse(&csv->parser, "\n", 1, take_field, end_record, csv) != 1))
        return refuse(csv, PPL_E_FORMAT,
                      "a stray quote; quote the whole field and double the quotes in it", error);
    return PPL_OK;
}

static ppl_status read_any_record(ppl_csv *csv, ppl_error *error)
{
    csv->text_size = csv->width = csv->extent = 0;
    csv->complete = false;
    size_t taken = 0;
    while (!csv->complete) {
        if (taken == 0)
            csv->line = csv->lines + 1;
        if (csv->at < csv->size) {
            PPL_TRY(feed(csv, &taken, error));
        } else if (csv->at_end) {
            if (csv_fini(&csv->parser, take_field, end_record, csv) != 0)
                return refuse(csv, PPL_E_FORMAT, "a quote is never closed", error);
            break;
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
