/**
 * ppl/csv.h - reading a CSV file row by row, as people and spreadsheets save it
 *
 * The reader works out from the start of the file whether commas, semicolons, tabs or spaces part
 * the fields, where the table starts, and whether it has a header or row names. It passes over a
 * byte order mark, a title above the table, a serial monitor's time stamps, empty rows, and spaces
 * round a field. Its memory does not grow with the file. Every message names the file and, where
 * there is one, the line.
 *
 *     ppl_csv_open("run.csv", NULL, &csv, &error);
 *     ppl_csv_find(csv, "actual_bits", &column, &error);
 *     while (ppl_csv_next(csv, &fields, &error) == PPL_OK && fields)
 *         ppl_csv_real(csv, column, &bits, &error);
 *
 * This header belongs to the library ppl-io.
 */
#ifndef PPL_CSV_H
#define PPL_CSV_H

#include <ppl/status.h>

/** The most bytes in a row. */
#define PPL_MAX_CSV_ROW 1048576

/** Whether the table's first row names its columns. */
typedef enum ppl_csv_header {
    PPL_CSV_HEADER_AUTO,
    PPL_CSV_HEADER_YES,
    PPL_CSV_HEADER_NO
} ppl_csv_header;

/** What the caller knows of a file. All but size may be zero. */
typedef struct ppl_csv_options {
    size_t size; /* sizeof(ppl_csv_options), so that fields can be added */
    ppl_csv_header header;
    /* Columns that will be sought, ending with NULL. A row that has their names is the header. */
    const char *const *columns;
    bool rewinds; /* what a pipe gives is kept in a temporary file, for ppl_csv_rewind */
} ppl_csv_options;

typedef struct ppl_csv ppl_csv;

/**
 * Opens a file, or a pipe, for a reader that the caller frees. Options may be NULL. A layout that
 * is ambiguous is PPL_E_FORMAT. Cost: O(1).
 */
PPL_API ppl_status ppl_csv_open(const char *path, const ppl_csv_options *options, ppl_csv **csv,
                                ppl_error *error);

/** Closes the file and frees the reader. Cost: O(1). */
PPL_API void ppl_csv_free(ppl_csv *csv);

/** Returns the number of columns. Cost: O(1). */
PPL_API uint32_t ppl_csv_columns(const ppl_csv *csv);

/** Returns the name of a column, counted from 0, borrowed; NULL if it has none. Cost: O(1). */
PPL_API const char *ppl_csv_name(const ppl_csv *csv, uint32_t column);

/**
 * Gives the column, counted from 0, that a name in any letter case or a number from 1 stands for.
 * Spaces, hyphens and underscores match each other. A refusal lists the columns. Cost: O(columns).
 */
PPL_API ppl_status ppl_csv_find(const ppl_csv *csv, const char *name, uint32_t *column,
                                ppl_error *error);

/**
 * Says that only the first columns are needed from here on, which is faster. The others may then
 * be given as empty, and go unchecked. With 0, all are read again. Cost: O(1).
 */
PPL_API void ppl_csv_narrow(ppl_csv *csv, uint32_t columns);

/**
 * Reads the next row that is not empty, and gives a field for each column, borrowed until the
 * next row is read; at the end it gives NULL. Fields that a short row lacks are empty, and a row
 * with too many is refused. A repeat of the header is passed over. Cost: O(length).
 */
PPL_API ppl_status ppl_csv_next(ppl_csv *csv, const char *const **fields, ppl_error *error);

/**
 * Returns a field of the present row as a label, without the apostrophe that keeps a spreadsheet
 * from evaluating it. It is borrowed as the fields are; NULL for no such column. Cost: O(1).
 */
PPL_API const char *ppl_csv_label(const ppl_csv *csv, uint32_t column);

/**
 * As ppl_csv_label, but a number has one spelling: 1.0 and 1e+00 give 1. Bare digits such as 007,
 * and a field with an apostrophe, stay as they are. It is NULL for an empty field without quotes,
 * and borrowed until the next such call, or row. Cost: O(length).
 */
PPL_API const char *ppl_csv_plain(ppl_csv *csv, uint32_t column);

/**
 * Tells whether the file ends in the middle of the row just read, or refused: it has no line end,
 * and fewer fields than is usual. Cost: O(1).
 */
PPL_API bool ppl_csv_is_cut_short(const ppl_csv *csv);

/**
 * Reads a field of the present row as a number, with a decimal point or comma. A missing value,
 * such as an empty field, NA or null, gives NaN, and inf gives infinity. One such as 1,234 is
 * refused unless the file shows which mark is its decimal one. Cost: O(length).
 */
PPL_API ppl_status ppl_csv_real(const ppl_csv *csv, uint32_t column, double *value,
                                ppl_error *error);

/** Reads a field of the present row as a whole number from 0 to max. Cost: O(length). */
PPL_API ppl_status ppl_csv_whole(const ppl_csv *csv, uint32_t column, uint64_t max, uint64_t *value,
                                 ppl_error *error);

/** Returns the path that was opened, borrowed. Cost: O(1). */
PPL_API const char *ppl_csv_path(const ppl_csv *csv);

/** Returns the line, counted from 1, on which the present row starts. Cost: O(1). */
PPL_API uint64_t ppl_csv_line(const ppl_csv *csv);

/** Returns how many bytes of the file end with the present row, or the header. Cost: O(1). */
PPL_API uint64_t ppl_csv_offset(const ppl_csv *csv);

/**
 * Goes back to before the first row. A pipe needs the option rewinds, and is first read to its
 * end. Cost: O(1) for a file.
 */
PPL_API ppl_status ppl_csv_rewind(ppl_csv *csv, ppl_error *error);

#endif
