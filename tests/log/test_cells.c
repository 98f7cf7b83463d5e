#include "support/testing.h"

#include "base/generator.h"
#include "io/cells.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static char cell[PPL_TEXT_CELL];

static const char *ended(char *end)
{
    assert_int_equal(end[-1], ',');
    end[-1] = '\0';
    return cell;
}

TEST(whole_numbers_are_as_printf_writes_them)
{
    ppl_random random = ppl_random_start((ppl_seed){1, 0}, 0);
    for (int i = 0; i < 20000; i++) {
        const uint64_t number = i < 1100 ? (uint64_t)i : ppl_draw_bits(&random) >> i % 64;
        char expected[32];
        snprintf(expected, sizeof expected, "%" PRIu64, number);
        assert_string_equal(ended(ppl_put_whole(cell, number)), expected);
    }
}

TEST(round_reals_are_as_printf_writes_them)
{
    const double digits[] = {1, -1, 2.5, 9.99999999999, 9.9999999999999, 1.00000000001, 1.2345};
    for (int power = -40; power < 20; power++)
        for (size_t i = 0; i < sizeof digits / sizeof digits[0]; i++) {
            const double number = digits[i] * pow(10, power);
            char expected[32];
            snprintf(expected, sizeof expected, "%.12g", number);
            assert_string_equal(ended(ppl_put_real(cell, number)), expected);
        }
    assert_string_equal(ended(ppl_put_real(cell, NAN)), "");
    assert_string_equal(ended(ppl_put_real(cell, -INFINITY)), "-inf");
    assert_string_equal(ended(ppl_put_real(cell, -0.0)), "0");
}

TEST(any_real_reads_back_to_twelve_digits)
{
    ppl_random random = ppl_random_start((ppl_seed){2, 0}, 0);
    for (int i = 0; i < 50000; i++) {
        const double number = pow(10, 50 * ppl_draw_uniform(&random) - 36);
        assert_close(strtod(ended(ppl_put_real(cell, number)), NULL), number, 5.01e-12);
    }
}

TEST(labels_stay_text)
{
    const char *const cases[][2] = {
        {"room", "room"},  {"12", "12"},          {"-3", "-3"},       {"0", "0"},
        {"0010", "'0010"}, {"1e5", "'1e5"},       {"=1+1", "'=1+1"},  {"@x", "'@x"},
        {"-x", "'-x"},     {"'x", "''x"},         {"3,4", "\"3,4\""}, {"a\"b", "\"a\"\"b\""},
        {"", "\"\""},      {"+a;b", "\"'+a;b\""}, {"a ", "\"a \""},   {NULL, ""}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        assert_string_equal(ended(ppl_put_text(cell, cases[i][0])), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_numbers_are_as_printf_writes_them),
        cmocka_unit_test(round_reals_are_as_printf_writes_them),
        cmocka_unit_test(any_real_reads_back_to_twelve_digits),
        cmocka_unit_test(labels_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
