/* The inside of a CSV reader: records, the layout of the table, and values. */
#ifndef PPL_IO_CSV_INSIDE_H
#define PPL_IO_CSV_INSIDE_H

#include <csv.h>
#include <ppl/csv.h>

enum {
    PPL_CSV_MAX_COLUMNS = 16384,
    PPL_CSV_SAMPLE_BYTES = 2 * PPL_MAX_CSV_ROW, /* read at first, to work out the layout */
};

struct ppl_csv {
    char *path;
    int file;
    FILE *copy; /* of what a pipe has given, if it must be read again */

    /* Bytes read, with a terminator after the last. */
    char *buffer; /* [PPL_CSV_SAMPLE_BYTES + 1] */
    size_t at, size;
    uint64_t passed; /* bytes of the file before the buffer */
    bool at_end;     /* the file has no more */
    bool sampling;   /* the buffer holds the start of the file, and must keep it */
    uint64_t lines;  /* read so far */

    /* The present record. */
    struct csv_parser parser;
    char *text; /* [PPL_CSV_SAMPLE_BYTES] its fields, each with a terminator */
    size_t text_size;
    const char **fields; /* [PPL_CSV_MAX_COLUMNS] */
    uint32_t width;      /* fields, of which some may not have fitted */
    uint32_t extent;     /* up to the last that is not empty */
    uint64_t absent;     /* a bit for each of the first fields that has not even quotes */
    bool complete, is_comment, lacks_line_end;
    uint64_t line;
    char spelling[32]; /* the latest number that ppl_csv_plain wrote */

    /* The layout. */
    char delimiter;
    uint32_t columns, usual_width;
    uint32_t needed; /* columns, or 0 for all */
    char **names;    /* [columns], in one block with their text; NULL without a header */
    size_t first_byte;
    uint64_t lines_before;
    bool has_stamps, has_decimal_comma, has_decimal_point; /* beyond doubt, in the sample */
    const char *doubt; /* a guess about the layout that the user should hear of, or NULL */
};

/* What a field holds. */
struct ppl_csv_value {
    enum { PPL_CSV_MISSING, PPL_CSV_TEXT, PPL_CSV_NUMBER } kind;
    double number;         /* NaN for the other kinds */
    char mark;             /* its decimal point or comma, or 0 */
    bool may_be_thousands; /* such as 1,234, unless the file shows that mark to be decimal */
};

/* records.c */
/* Reads up to wanted bytes more, and drops from the buffer what has been parsed. */
ppl_status ppl_csv_fill(ppl_csv *csv, size_t wanted, ppl_error *error);
/* Goes to a record's first byte in the buffer, after so many lines. */
void ppl_csv_restart(ppl_csv *csv, size_t at, uint64_t lines);
/* Reads the next record that is not empty. At the end, its extent is 0. */
ppl_status ppl_csv_read_record(ppl_csv *csv, ppl_error *error);

/* values.c */
struct ppl_csv_value ppl_csv_classify(const ppl_csv *csv, const char *field);
/* Tells whether text is among the words of a list that ends with NULL. */
bool ppl_csv_is_among(const char *text, const char *const *words);
/* Tells whether a field is this name, but for letter case and what parts its words. */
bool ppl_csv_is_named(const char *field, const char *name);

/* Not tolower, which follows the host's locale. */
static inline char ppl_csv_lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* layout.c: works out the layout from the buffer, and goes to the first row. */
ppl_status ppl_csv_find_layout(ppl_csv *csv, const ppl_csv_options *options, ppl_error *error);

#endif
