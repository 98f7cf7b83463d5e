/* Numbers in fields, with a decimal point or comma. */
#include "base/c_locale.h"
#include "base/check.h"
#include "io/csv_reader.h"

#include <inttypes.h>
#include <math.h>
#include <ppl/settings.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400, EXACT_DIGITS = 15, EXACT_POWER = 22, MOST_DIGITS = 19 };

/* Appends a run of digits to value, which may wrap round, and returns how many there were. */
static size_t read_digits(const char **text, uint64_t *value)
{
    const char *const start = *text;
    for (; **text >= '0' && **text <= '9'; ++*text)
        *value = *value * 10 + (uint64_t)(**text - '0');
    return (size_t)(*text - start);
}

static ppl_csv_kind classify_word(const char *field, const char *unsigned_part, double *value)
{
    *value = NAN;
    if (!*field || ppl_csv_is_named(field, "na") || ppl_csv_is_named(field, "n/a") ||
        ppl_csv_is_named(unsigned_part, "nan") || strcmp(field, "#N/A") == 0)
        return PPL_CSV_MISSING;
    if (!ppl_csv_is_named(unsigned_part, "inf"))
        return PPL_CSV_TEXT;
    *value = *field == '-' ? -INFINITY : INFINITY;
    return PPL_CSV_NUMBER;
}

static double convert_slowly(const char *field, size_t length)
{
    char copy[LONGEST_NUMBER + 1];
    memcpy(copy, field, length + 1);
    char *const comma = strchr(copy, ',');
    if (comma)
        *comma = '.';
    const locale_t host_locale = ppl_enter_c_locale();
    const double value = strtod(copy, NULL);
    ppl_leave_c_locale(host_locale);
    return value;
}

ppl_csv_kind ppl_csv_classify(const char *field, struct ppl_csv_number *number)
{
    static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *const start = field + (*field == '-' || *field == '+');
    const char *at = start;
    uint64_t digits = 0;
    const size_t whole = read_digits(&at, &digits);
    number->mark = '\0';
    if (*at == '.' || *at == ',')
        number->mark = *at++;
    const size_t decimals = read_digits(&at, &digits);
    number->may_be_thousands = decimals == 3 && whole >= 1 && whole <= 3 && *start != '0' && !*at;
    if (whole + decimals == 0)
        return classify_word(field, start, &number->value);

    uint64_t exponent = 0;
    size_t exponent_digits = 0;
    bool shrinks = false;
    if (*at == 'e' || *at == 'E') {
        shrinks = *++at == '-';
        at += *at == '-' || *at == '+';
        exponent_digits = read_digits(&at, &exponent);
        if (exponent_digits == 0)
            return PPL_CSV_TEXT;
    }
    if (*at || at - field > LONGEST_NUMBER)
        return PPL_CSV_TEXT;

    /* Where the digits and the power of ten are both exact, one operation rounds correctly. */
    const bool is_short = whole + decimals <= EXACT_DIGITS && exponent_digits <= 2;
    const int power = is_short ? (shrinks ? -(int)exponent : (int)exponent) - (int)decimals : 0;
    if (is_short && abs(power) <= EXACT_POWER) {
        const double size =
            power < 0 ? (double)digits / powers[-power] : (double)digits * powers[power];
        number->value = *field == '-' ? -size : size;
    } else {
        number->value = convert_slowly(field, (size_t)(at - field));
    }
    return PPL_CSV_NUMBER;
}

static ppl_status refuse(const ppl_csv *csv, uint32_t column, const char *cause, ppl_error *error)
{
    return PPL_FAIL(error, PPL_E_FORMAT, "%s: line %" PRIu64 ", column %" PRIu32 ": \"%.40s\" %s",
                    csv->path, csv->line, column + 1, csv->fields[column], cause);
}

static ppl_status check_column(const ppl_csv *csv, uint32_t column, ppl_error *error)
{
    if (!ppl_csv_label(csv, column))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: no present row has a column %" PRIu64,
                        csv->path, (uint64_t)column + 1);
    return PPL_OK;
}

static bool is_decimal_mark(const ppl_csv *csv, char mark)
{
    if (mark == '.')
        return csv->has_decimal_point || !csv->has_decimal_comma;
    return csv->has_decimal_comma || (csv->delimiter == ';' && !csv->has_decimal_point);
}

ppl_status ppl_csv_real(const ppl_csv *csv, uint32_t column, double *value, ppl_error *error)
{
    struct ppl_csv_number number;
    PPL_TRY(check_column(csv, column, error));
    if (ppl_csv_classify(csv->fields[column], &number) == PPL_CSV_TEXT)
        return refuse(csv, column, "is not a number", error);
    if (number.may_be_thousands && !is_decimal_mark(csv, number.mark))
        return refuse(csv, column,
                      "could be decimals or thousands; save numbers without a thousands separator",
                      error);
    *value = number.value;
    return PPL_OK;
}

ppl_status ppl_csv_whole(const ppl_csv *csv, uint32_t column, uint64_t max, uint64_t *value,
                         ppl_error *error)
{
    PPL_TRY(check_column(csv, column, error));
    const char *end = csv->fields[column];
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
