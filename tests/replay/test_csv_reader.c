#include "support/faults.h"
#include "support/testing.h"

#include <math.h>
#include <ppl/csv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ppl_status open_text(const char *text, const char *name, ppl_csv_header header,
                            ppl_csv **csv)
{
    const char *const names[] = {name, NULL};
    const ppl_csv_options options = {.size = sizeof options, .header = header, .columns = names};
    return ppl_csv_open(scratch_file("table.csv", text), &options, csv, &why);
}

static ppl_csv *opened(const char *text, const char *name)
{
    ppl_csv *csv = NULL;
    assert_ok(open_text(text, name, PPL_CSV_HEADER_AUTO, &csv));
    return csv;
}

static const char *const *next_row(ppl_csv *csv)
{
    const char *const *fields = NULL;
    assert_ok(ppl_csv_next(csv, &fields, &why));
    return fields;
}

/* The file holds the rows 1.5,left and 2.25,right and -3,left. */
static void assert_same_table(const char *text, const char *name)
{
    static const double numbers[] = {1.5, 2.25, -3};
    ppl_csv *const csv = opened(text, name);
    uint32_t column = 0;
    assert_ok(ppl_csv_find(csv, name, &column, &why));
    for (int pass = 0; pass < 2; pass++) {
        for (int row = 0; row < 3; row++) {
            double value = 0;
            assert_non_null(next_row(csv));
            assert_ok(ppl_csv_real(csv, column, &value, &why));
            assert_close(value, numbers[row], 0);
            assert_string_equal(ppl_csv_label(csv, 1), row == 1 ? "right" : "left");
        }
        assert_null(next_row(csv));
        assert_ok(ppl_csv_rewind(csv, &why));
    }
    ppl_csv_free(csv);
}

TEST(reads_a_table_however_it_was_saved)
{
    static const char *const files[] = {
        "x,turn\n1.5,left\n2.25,right\n-3,left\n",
        "\xEF\xBB\xBFx,turn\r\n1.5,left\r\n2.25,right\r\n-3,left",
        "x,turn\r1.5,left\r2.25,right\r-3,left\r",
        "X;Turn\n1,5;left\n2,25;right\n-3;left\n",
        "x\tturn\n1,5\tleft\n2,25\tright\n-3\tleft\n",
        "\"x\",\"turn\"\n\"1,5\",\" left \"\n\"2,25\",\"right\"\n\"-3\",\"left\"\n",
        " x , turn \n 1.5 , left\n\n  \n2.25,right \n,\n-3,'left\n\n",
        "The \"big\" run, day 2, by me\n\nx,turn\n1.5,left\n2.25,right\n-3,left\n",
        "Day 2;\n;\nx;turn\n1,5;left\n2,25;right\n-3;left\n",
        "sep=;\nx;turn;\n1,5;left;\n2,25;right;\n-3;left;\n",
        "x turn\n  1.5   left\n2.25 right \n-3 \"left\"\n",
        "# made today by me\n# x turn\n1.5e+00 left\n# 7 up\n2.25e+00 right\n-3e+00 left\n",
        "9:00:01.100 -> x,turn\n9:00:01.200 -> 1.5,left\n9:00:02.100 -> 2.25,right\n-3,left\n",
        "[2026-01-02 09:00:01] x turn\n[2026-01-02 09:00:02] 1.5 left\n2.25 right\n-3 left\n",
        "x,turn\n15e-1,left,\nx,turn\n+2.25,right,\n-3.000000000000000000,left,\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        assert_same_table(files[i], "x");
        assert_same_table(files[i], "1");
    }
    assert_same_table("# x,turn\n1.5,left\n2.25,right\n-3,left\n", "x");
    assert_same_table("1.5,left\n2.25,right\n-3,left\n", "1");
    assert_same_table("A title\n1,5;left\n2,25;right\n-3;left\n", "1");
}

TEST(a_header_of_words_above_words_must_show_itself)
{
    ppl_csv *csv = NULL;
    const char *const unclear = "room,turn\nhall,left\nattic,right\n";
    assert_refused(open_text(unclear, "1", PPL_CSV_HEADER_AUTO, &csv), PPL_E_FORMAT,
                   "line 1 could be a header or data");
    assert_ok(open_text(unclear, "1", PPL_CSV_HEADER_NO, &csv));
    assert_string_equal(next_row(csv)[0], "room");
    ppl_csv_free(csv);
    assert_ok(open_text(unclear, "1", PPL_CSV_HEADER_YES, &csv));
    assert_string_equal(ppl_csv_name(csv, 1), "turn");
    ppl_csv_free(csv);

    csv = opened("hall,left\nattic,right\nhall,right\n", "1");
    assert_null(ppl_csv_name(csv, 0));
    ppl_csv_free(csv);
    csv = opened("s,a\nx,l\ny,r\nx,l\ny,r\nx,l\ny,r\nx,l\ny,r\nx,l\ny,r\nx,l\n", "1");
    assert_string_equal(ppl_csv_name(csv, 0), "s");
    ppl_csv_free(csv);
}

TEST(row_names_are_the_first_column)
{
    static const char *const files[] = {
        "\"room\" \"turn\"\n\"1\" \"hall\" \"left\"\n\"2\" \"great hall\" \"\"\n",
        "room\tturn\n1\thall\tleft\n2\tden\tleft\n",
        ",room,turn\n0,hall,left\n1,den,right\n",
        "\"\",\"room\",\"turn\"\n\"one\",\"hall\",\"left\"\n\"two\",\"den\",\"left\"\n",
    };
    for (size_t i = 0; i < 2 * sizeof files / sizeof *files; i++) {
        ppl_csv *const csv = opened(files[i / 2], i % 2 ? "2" : "room");
        assert_string_equal(ppl_csv_name(csv, 1), "room");
        assert_string_equal(next_row(csv)[1], "hall");
        ppl_csv_free(csv);
    }
    ppl_csv *csv = opened("room\nliving room\nliving area\n", "room");
    assert_string_equal(next_row(csv)[0], "living room");
    ppl_csv_free(csv);
    csv = opened("\"x\"\n\"1\" \"hall\"\n\"2\" \"den\"\n", "x");
    assert_string_equal(next_row(csv)[1], "hall");
    ppl_csv_free(csv);
    assert_ok(open_text("0,1\n0,1\n", "1", PPL_CSV_HEADER_YES, &csv));
    assert_non_null(next_row(csv));
    ppl_csv_free(csv);
    assert_refused(open_text("0,1,2\n5,1,0\n", "1", PPL_CSV_HEADER_AUTO, &csv), PPL_E_FORMAT,
                   "could be a header or data");
}

TEST(lines_are_counted_as_an_editor_counts_them)
{
    ppl_csv *const csv = opened("title\r\n\r\na,b\r\n\"1\r\n2\",3\r\n\r\n4\r\n5,6,7\r\n", "a");
    assert_string_equal(next_row(csv)[0], "1\r\n2");
    assert_int_equal(ppl_csv_line(csv), 4);
    assert_string_equal(next_row(csv)[1], "");
    assert_int_equal(ppl_csv_line(csv), 7);
    const char *const *fields = NULL;
    assert_refused(ppl_csv_next(csv, &fields, &why), PPL_E_FORMAT, "line 8 has 3 fields");
    ppl_csv_free(csv);
}

static void assert_row_refused(const char *text, ppl_status status, const char *words)
{
    ppl_csv *csv = NULL;
    const char *const *fields = &text;
    ppl_status result = open_text(text, "a", PPL_CSV_HEADER_AUTO, &csv);
    while (result == PPL_OK && fields)
        result = ppl_csv_next(csv, &fields, &why);
    assert_refused(result, status, words);
    ppl_csv_free(csv);
}

TEST(bad_files_are_refused_with_the_cause)
{
    assert_row_refused("", PPL_E_FORMAT, "no rows");
    assert_row_refused("a,b\n1,2\n3,\"4\n5,6\n", PPL_E_FORMAT, "line 3: a quote is never closed");
    assert_row_refused("a,b\n1,2\n3,4\"\n", PPL_E_FORMAT, "line 3: a stray quote");

    enum { SIZE = 3 * PPL_MAX_CSV_ROW };
    char *const text = memset(test_calloc(SIZE + 1, 1), 'x', SIZE);
    assert_row_refused(text, PPL_E_LIMIT, "line 1: the row is longer than 1 MiB");
    memset(text, ',', 20000);
    text[20001] = '\0';
    assert_row_refused(text, PPL_E_LIMIT, "more than 16384 fields");
    test_free(text);

    ppl_csv *csv = NULL;
    assert_refused(ppl_csv_open(scratch_path("none"), NULL, &csv, &why), PPL_E_ARGUMENT, "none");
    assert_refused(ppl_csv_open("/dev/zero", NULL, &csv, &why), PPL_E_FORMAT, "binary");
}

TEST(columns_are_found_by_name_or_number)
{
    uint32_t column = 0;
    ppl_csv *csv = opened("x,X,Speed,y,y\n1,2,3,4,5\n", "speed");
    assert_int_equal(ppl_csv_columns(csv), 5);
    assert_ok(ppl_csv_find(csv, "X", &column, &why));
    assert_int_equal(column, 1);
    assert_ok(ppl_csv_find(csv, "sPEED", &column, &why));
    assert_int_equal(column, 2);
    assert_refused(ppl_csv_find(csv, "y", &column, &why), PPL_E_FORMAT, "2 columns are called");
    assert_refused(ppl_csv_find(csv, "6", &column, &why), PPL_E_ARGUMENT, "one of x, X, Speed");
    ppl_csv_free(csv);
    csv = opened("1,2\n3,4\n", "x");
    assert_refused(ppl_csv_find(csv, "x", &column, &why), PPL_E_ARGUMENT, "has no header");
    ppl_csv_free(csv);
}

TEST(numbers_are_exact_or_refused)
{
    double real = 0;
    uint64_t whole = 0;
    ppl_csv *csv =
        opened("a,b,c,d,e,f,g,h\n"
               "0.1,1.2345678901234567e-300,NA,-inf,3.0,18446744073709551615,\"1,234\",1e\n",
               "a");
    assert_refused(ppl_csv_real(csv, 0, &real, &why), PPL_E_ARGUMENT, "no present row");
    next_row(csv);
    assert_true(ppl_csv_real(csv, 0, &real, &why) == PPL_OK && real == 0.1);
    assert_true(ppl_csv_real(csv, 1, &real, &why) == PPL_OK && real == 1.2345678901234567e-300);
    assert_true(ppl_csv_real(csv, 2, &real, &why) == PPL_OK && isnan(real));
    assert_true(ppl_csv_real(csv, 3, &real, &why) == PPL_OK && real == -INFINITY);
    assert_true(ppl_csv_whole(csv, 4, 3, &whole, &why) == PPL_OK && whole == 3);
    assert_true(ppl_csv_whole(csv, 5, UINT64_MAX, &whole, &why) == PPL_OK && whole == UINT64_MAX);
    assert_refused(ppl_csv_whole(csv, 5, 9, &whole, &why), PPL_E_FORMAT, "too large");
    assert_refused(ppl_csv_whole(csv, 4, 2, &whole, &why), PPL_E_FORMAT, "is above 2");
    assert_refused(ppl_csv_whole(csv, 0, 9, &whole, &why), PPL_E_FORMAT, "not a whole number");
    assert_refused(ppl_csv_real(csv, 6, &real, &why), PPL_E_FORMAT, "decimals or thousands");
    assert_refused(ppl_csv_real(csv, 7, &real, &why), PPL_E_FORMAT, "line 2, column 8: \"1e\"");
    ppl_csv_free(csv);

    csv = opened("a;b;c\n0,5;1,234;1.234\n", "a");
    next_row(csv);
    assert_true(ppl_csv_real(csv, 1, &real, &why) == PPL_OK && real == 1.234);
    assert_refused(ppl_csv_real(csv, 2, &real, &why), PPL_E_FORMAT, "decimals or thousands");
    ppl_csv_free(csv);
}

TEST(small_numbers_round_as_strtod_does)
{
    const char *const path = scratch_path("small.csv");
    FILE *const file = fopen(path, "w");
    fputs("x,y\n", file);
    for (int row = 0; row < 4000; row++)
        fprintf(file, "%.*e,1\n", row % 17, sin(row) * pow(10, -row % 13));
    fclose(file);
    ppl_csv *csv = NULL;
    assert_ok(ppl_csv_open(path, NULL, &csv, &why));
    for (int row = 0; row < 4000; row++) {
        const double expected = strtod(next_row(csv)[0], NULL);
        double real = 0;
        assert_ok(ppl_csv_real(csv, 0, &real, &why));
        assert_close(real, expected, 0);
    }
    ppl_csv_free(csv);
}

/* Longer than the first read, with quotes and line ends falling on every kind of boundary. */
enum { LONG_ROWS = 150000 };

static const char *long_file(void)
{
    const char *const path = scratch_path("long.csv");
    FILE *const file = fopen(path, "w");
    fputs("n,word,note\r\n", file);
    for (int row = 0; row < LONG_ROWS; row++)
        fprintf(file, row % 7 ? "%d,w,\"x,y\"\r\n" : "%d,w,\"x\r\ny\"\r\n", row);
    fclose(file);
    return path;
}

static ppl_status read_long_file(const char *path, uint32_t columns)
{
    ppl_csv *csv = NULL;
    ppl_status status = ppl_csv_open(path, NULL, &csv, &why);
    if (status == PPL_OK)
        ppl_csv_narrow(csv, columns);
    for (uint64_t row = 0; status == PPL_OK && row <= LONG_ROWS; row++) {
        const char *const *fields = NULL;
        status = ppl_csv_next(csv, &fields, &why);
        if (status == PPL_OK && row < LONG_ROWS) {
            assert_int_equal(strtoul(fields[0], NULL, 10), row);
            assert_int_equal(ppl_csv_line(csv), 2 + row + (row + 6) / 7);
        } else {
            assert_null(fields);
        }
    }
    ppl_csv_free(csv);
    return status;
}

static ppl_status attempt_reading(void *path)
{
    return read_long_file(path, 1);
}

TEST(a_long_file_streams_and_survives_faults)
{
    char path[512];
    snprintf(path, sizeof path, "%s", long_file());
    const uint64_t allocations = calls_made(FAULT_ALLOCATION);
    assert_ok(read_long_file(path, 0));
    assert_between(calls_made(FAULT_ALLOCATION) - allocations, 1, 10);
    sweep_faults(FAULT_ALLOCATION, attempt_reading, path);
    sweep_faults(FAULT_READ, attempt_reading, path);
}

TEST(a_pipe_is_read_twice_only_if_that_was_asked_for)
{
    for (int rewinds = 0; rewinds < 2; rewinds++) {
        int ends[2];
        char path[32];
        assert_int_equal(pipe(ends), 0);
        assert_int_equal(write(ends[1], "a,b\n1,2\n", 8), 8);
        close(ends[1]);
        snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
        const ppl_csv_options options = {.size = sizeof options, .rewinds = rewinds};
        ppl_csv *csv = NULL;
        assert_ok(ppl_csv_open(path, &options, &csv, &why));
        assert_string_equal(next_row(csv)[1], "2");
        assert_int_equal(ppl_csv_rewind(csv, &why), rewinds ? PPL_OK : PPL_E_UNSUPPORTED);
        if (rewinds)
            assert_string_equal(next_row(csv)[0], "1");
        ppl_csv_free(csv);
        close(ends[0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_a_table_however_it_was_saved),
        cmocka_unit_test(a_header_of_words_above_words_must_show_itself),
        cmocka_unit_test(row_names_are_the_first_column),
        cmocka_unit_test(lines_are_counted_as_an_editor_counts_them),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(columns_are_found_by_name_or_number),
        cmocka_unit_test(numbers_are_exact_or_refused),
        cmocka_unit_test(small_numbers_round_as_strtod_does),
        cmocka_unit_test(a_long_file_streams_and_survives_faults),
        cmocka_unit_test(a_pipe_is_read_twice_only_if_that_was_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
