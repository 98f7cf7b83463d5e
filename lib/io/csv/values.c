/* What a field holds: a label, a number however it is spelt, or nothing. */
#include "base/c_locale.h"
#include "base/check.h"
#include "io/csv/inside.h"

#include <inttypes.h>
#include <math.h>
#include <ppl/settings.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NUMBER = 400,
    MOST_DIGITS = 19, /* that cannot overflow 64 bits */
    MOST_PLACES = 22, /* for which a power of ten is exact */
};

bool ppl_csv_is_among(const char *text, const char *const *words)
{
    while (*words && (**words != *text || strcmp(*words, text) != 0))
        words++;
    return *words != NULL;
}

static int as_in_a_name(char letter)
{
    return letter == ' ' || letter == '-' ? '_' : ppl_csv_lower(letter);
}

bool ppl_csv_is_named(const char *field, const char *name)
{
    if ((*field == '#' || *field == '%') && *name != *field) /* a header written as a comment */
        field += 1 + strspn(field + 1, " ");
    for (; *field && as_in_a_name(*field) == as_in_a_name(*name); field++)
        name++;
    return !*field && !*name;
}

/* Appends a run of digits to value, which may wrap round, and returns how many there were. */
static size_t read_digits(const char **text, uint64_t *value)
{
    const char *const start = *text;
    for (; **text >= '0' && **text <= '9'; ++*text)
        *value = *value * 10 + (uint64_t)(**text - '0');
    return (size_t)(*text - start);
}

static struct ppl_csv_value classify_slowly(const char *field, char mark)
{
    /* "none", "-" and "." are left out, being as often labels. */
    // clang-format off
    static const char *const missing[] = {
        "", "NA", "na", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NaT", "None", "null", "Null", "NULL",
        "\\N", "?", "--", "[]", "missing", "<missing>", "undefined", "<undefined>", NULL};
    // clang-format on
    if (ppl_csv_is_among(field, missing))
        return (struct ppl_csv_value){.kind = PPL_CSV_MISSING, .number = NAN};
    const struct ppl_csv_value text = {.kind = PPL_CSV_TEXT, .number = NAN};
    const size_t length = strspn(field, "0123456789+-.,eEinfaINFA");
    if (field[length] || length > LONGEST_NUMBER)
        return text;

    char copy[LONGEST_NUMBER + 1];
    char *end = NULL;
    memcpy(copy, field, length + 1);
    if (mark)
        *strchr(copy, mark) = '.';
    const locale_t host_locale = ppl_enter_c_locale();
    const double number = strtod(copy, &end);
    ppl_leave_c_locale(host_locale);
    return *end ? text
                : (struct ppl_csv_value){isnan(number) ? PPL_CSV_MISSING : PPL_CSV_NUMBER, number,
                                         mark, false};
}

static bool is_decimal_mark(const ppl_csv *csv, char mark)
{
    if (mark == '.')
        return csv->has_decimal_point || !csv->has_decimal_comma;
    return csv->has_decimal_comma || (csv->delimiter == ';' && !csv->has_decimal_point);
}

struct ppl_csv_value ppl_csv_classify(const ppl_csv *csv, const char *field)
{
    const char *const start = field + (*field == '-' || *field == '+');
    const char *at = start;
    uint64_t digits = 0;
    const size_t whole = read_digits(&at, &digits);
    const char mark = (char)(*at == '.' || *at == ',' ? *at++ : 0);
    const size_t decimals = read_digits(&at, &digits);
    uint64_t shift = 0; /* A log is full of small gains, such as 1.5e-05. */
    if (*at == 'e' && at[1] == '-' && at[2] == '0' && at[3] > '0' && at[3] <= '9') {
        shift = (uint64_t)(at[3] - '0');
        at += 4;
    }
    if (*at || whole + decimals == 0 || whole + decimals > MOST_DIGITS || digits >> 53 ||
        decimals + shift > MOST_PLACES)
        return classify_slowly(field, mark);

    /* The digits and the power of ten are both exact, so one division rounds correctly. */
    double power = *field == '-' ? -1 : 1;
    for (size_t i = 0; i < decimals + shift; i++)
        power *= 10;
    const bool is_grouped = !shift && decimals == 3 && whole >= 1 && whole <= 3 && *start != '0';
    return (struct ppl_csv_value){PPL_CSV_NUMBER, (double)digits / power, mark,
                                  is_grouped && (csv->sampling || !is_decimal_mark(csv, mark))};
}

const char *ppl_csv_label(const ppl_csv *csv, uint32_t column)
{
    if (csv->extent == 0 || column >= csv->columns)
        return NULL;
    const char *const field = csv->fields[column];
    return field + (field[0] == '\'' && field[1] != '\0');
}

const char *ppl_csv_plain(ppl_csv *csv, uint32_t column)
{
    const char *const label = ppl_csv_label(csv, column);
    if (column >= csv->width || (column < 64 && csv->absent >> column & 1))
        return NULL;
    if (!label || label[strspn(label, "0123456789")] == '\0')
        return label;
    /* Past 15 digits two names could round to one, and "1,10" in quotes may be a pair. */
    const struct ppl_csv_value value = ppl_csv_classify(csv, csv->fields[column]);
    if (!(fabs(value.number) < 1e15) || value.may_be_thousands || value.mark == csv->delimiter)
        return label;
    const locale_t host_locale = ppl_enter_c_locale();
    snprintf(csv->spelling, sizeof csv->spelling, "%.15g", value.number + 0.0); /* never -0 */
    ppl_leave_c_locale(host_locale);
    return csv->spelling;
}

static ppl_status refuse(const ppl_csv *csv, uint32_t column, const char *cause, ppl_error *error)
{
    return PPL_FAIL(error, PPL_E_FORMAT, "%s: line %" PRIu64 ", column %" PRIu32 ": \"%.40s\" %s",
                    csv->path, csv->line, column + 1, csv->fields[column], cause);
}

ppl_status ppl_csv_real(const ppl_csv *csv, uint32_t column, double *value, ppl_error *error)
{
    if (!ppl_csv_label(csv, column))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: no present row has a column %" PRIu64,
                        csv->path, (uint64_t)column + 1);
    const struct ppl_csv_value found = ppl_csv_classify(csv, csv->fields[column]);
    if (found.kind == PPL_CSV_TEXT)
        return refuse(csv, column, "is not a number", error);
    if (found.may_be_thousands)
        return refuse(csv, column,
                      "could be decimals or thousands; save numbers without a thousands separator",
                      error);
    *value = found.number;
    return PPL_OK;
}

ppl_status ppl_csv_whole(const ppl_csv *csv, uint32_t column, uint64_t max, uint64_t *value,
                         ppl_error *error)
{
    const char *end = ppl_csv_label(csv, column) ? csv->fields[column] : "";
    uint64_t number = 0;
    const size_t digits = read_digits(&end, &number);
    if (digits == 0 || *end) {
        /* A spreadsheet may have made it 3.0 or 1E+06. */
        double real = 0;
        PPL_TRY(ppl_csv_real(csv, column, &real, error));
        if (!(real >= 0 && real <= 0x1p53 && real == floor(real)))
            return refuse(csv, column, "is not a whole number", error);
        number = (uint64_t)real;
    } else if (digits > MOST_DIGITS &&
               ppl_parse_whole("", csv->fields[column], 0, max, &number, NULL) != PPL_OK) {
        return refuse(csv, column, "is too large", error);
    }
    if (number > max) {
        char cause[64];
        snprintf(cause, sizeof cause, "is above %" PRIu64, max);
        return refuse(csv, column, cause, error);
    }
    *value = number;
    return PPL_OK;
}
