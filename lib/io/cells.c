#include "io/cells.h"

#include "base/c_locale.h"

#include <csv.h>
#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { DIGITS = 12 };

/* Eight decimal digits as the values of a word's bytes, the first digit lowest. */
static inline uint64_t spread_digits(uint32_t number)
{
    const uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007FU;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000FU;
    return tens | (twos - 10 * tens) << 8;
}

static inline void store_digits(char *to, uint64_t digits)
{
    const uint64_t letters = htole64(digits | 0x3030303030303030U);
    memcpy(to, &letters, sizeof letters);
}

/* A number below 10^8, without leading zeros. */
static inline char *put_short(char *end, uint32_t number)
{
    if (number < 10) {
        *end = (char)('0' + number);
        return end + 1;
    }
    const uint64_t digits = spread_digits(number);
    const int zeros = __builtin_ctzll(digits) / 8;
    store_digits(end, digits >> 8 * zeros);
    return end + 8 - zeros;
}

static char *put_eight(char *end, uint64_t number)
{
    store_digits(end, spread_digits((uint32_t)(number % 100000000)));
    return end + 8;
}

static char *end_cell(char *end)
{
    *end = ',';
    return end + 1;
}

char *ppl_put_digits(char *end, uint64_t number)
{
    const uint64_t upper = number / 100000000;
    if (upper == 0)
        return end_cell(put_short(end, (uint32_t)number));
    end = upper < 100000000 ? put_short(end, (uint32_t)upper)
                            : put_eight(put_short(end, (uint32_t)(upper / 100000000)), upper);
    return end_cell(put_eight(end, number));
}

/* Twelve digits without their trailing zeros. */
static inline char *put_significant(char *end, uint64_t digits)
{
    const uint64_t first = spread_digits((uint32_t)(digits / 100000000)) >> 32;
    const uint64_t rest = spread_digits((uint32_t)(digits % 100000000));
    store_digits(end, first);
    store_digits(end + 4, rest);
    return end + (rest ? DIGITS - __builtin_clzll(rest) / 8 : 8 - __builtin_clzll(first) / 8);
}

/* The twelve leading digits of a size from 1e-33 to 1e11, and its power of ten. */
static inline uint64_t leading_digits(double size, int *power)
{
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                  1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
                                  1e20, 1e21, 1e22, 1e23, 1e24, 1e25, 1e26, 1e27, 1e28, 1e29,
                                  1e30, 1e31, 1e32, 1e33, 1e34, 1e35, 1e36, 1e37, 1e38, 1e39,
                                  1e40, 1e41, 1e42, 1e43, 1e44, 1e45};
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    /* log10(2) is 78913 / 2^18; the offset keeps the product positive. This may be one low. */
    *power = (((int)(bits >> 52) - 1023) * 78913 + (64 << 18)) / (1 << 18) - 64;
    *power += size * tens[DIGITS - 1 - *power] >= 1e12 - 0.5;
    return (uint64_t)llrint(size * tens[DIGITS - 1 - *power]);
}

static char *put_size(char *end, double size)
{
    int power = 0;
    const uint64_t digits = leading_digits(size, &power);
    if (power < 0 && power >= -4) {
        memcpy(end, "0.000000", 8); // NOLINT(bugprone-not-null-terminated-result): part of a row
        return put_significant(end + 1 - power, digits);
    }

    /* Write the digits one place late, and move those before the point back. */
    const int whole = power < 0 ? 1 : power + 1;
    char *last = put_significant(end + 1, digits);
    for (int i = 0; i < whole; i++)
        end[i] = end[i + 1];
    end[whole] = '.';
    if (last <= end + whole + 1)
        last = end + whole;
    if (power >= 0)
        return last;
    const char exponent[] = {'e', '-', (char)('0' - power / 10), (char)('0' - power % 10)};
    memcpy(last, exponent, sizeof exponent);
    return last + sizeof exponent;
}

char *ppl_put_real(char *end, double number)
{
    if (isnan(number))
        return end_cell(end);
    if (number < 0)
        *end++ = '-';
    const double size = fabs(number);
    if (size < 1e8 && size == (double)(int32_t)size)
        return end_cell(put_short(end, (uint32_t)(int32_t)size));
    if (size >= 1e-33 && size < 1e11)
        return end_cell(put_size(end, size));

    const locale_t host_locale = ppl_enter_c_locale();
    end += snprintf(end, PPL_NUMBER_CELL - 2, "%.12g", size);
    ppl_leave_c_locale(host_locale);
    return end_cell(end);
}

/* Whether a spreadsheet would run text as a formula, or read it as a number and respell it. */
static bool needs_apostrophe(const char *text)
{
    const char *const digits = text + (text[0] == '-');
    const size_t count = strspn(digits, "0123456789");
    if (count > 0 && digits[count] == '\0')
        return count > 15 || (digits[0] == '0' && text[1]);
    const bool looks_real =
        text[strspn(text, "0123456789.eE+-")] == '\0' && strpbrk(text, "0123456789");
    return looks_real || (text[0] && strchr("=+-@'\t\r\n ", text[0]));
}

char *ppl_put_text(char *end, const char *text)
{
    if (!text)
        return end_cell(end);
    char marked[PPL_MAX_LABEL + 1] = {'\''};
    const size_t mark = needs_apostrophe(text);
    const size_t length = strnlen(text, PPL_MAX_LABEL);
    if (length == 0 || text[length - 1] == ' ' || strpbrk(text, ",;\"\t\r\n")) {
        memcpy(marked + mark, text, length);
        return end_cell(end + csv_write(end, PPL_TEXT_CELL - 1, marked, mark + length));
    }
    *end = '\'';
    return end_cell(mempcpy(end + mark, text, length));
}
