/* cmocka, and the assertions and helpers that all tests share. Tests run from the top folder. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <ppl/ppl.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Where the assertions below expect a call to leave its cause: assert_ok(f(x, &why)). */
extern ppl_error why;

#define assert_ok(call) check_status(call, PPL_OK, "", __FILE__, __LINE__)
/* The call fails with status, and its cause holds words. */
#define assert_refused(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
#define assert_close(actual, expected, relative)                                                   \
    check_close(actual, expected, relative, __FILE__, __LINE__)
#define assert_between(actual, low, high) check_between(actual, low, high, __FILE__, __LINE__)

void check_status(ppl_status actual, ppl_status expected, const char *words, const char *file,
                  int line);
void check_close(double actual, double expected, double relative, const char *file, int line);
void check_between(double actual, double low, double high, const char *file, int line);

/* Skips the test, and tells tests/run why. */
#define skip_because(reason) (print_message("[  BECAUSE ] %s\n", reason), skip())

/* The path of a file in ../shared, valid until the next call. Skips the test if it is absent. */
const char *shared_path(const char *relative);

/* A path in a folder that is removed when the program ends. It stays valid until then. */
const char *scratch_path(const char *name);

/* Writes text to scratch_path(name), and returns that path. */
const char *scratch_file(const char *name, const char *text);

#endif
