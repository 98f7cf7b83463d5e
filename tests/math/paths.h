/* The kernel paths that this processor can run, and the public calls as one more. */
#ifndef TESTS_MATH_PATHS_H
#define TESTS_MATH_PATHS_H

#include "math/kernels.h"

/* Runs check on each. */
void on_every_path(void (*check)(const ppl_kernels *path));

/* Defines a test whose body is run once for each path. */
#define PATH_TEST(name)                                                                            \
    static void name##_on(const ppl_kernels *path);                                                \
    TEST(name)                                                                                     \
    {                                                                                              \
        on_every_path(name##_on);                                                                  \
    }                                                                                              \
    static void name##_on(const ppl_kernels *path)

#endif
