/* Passing failures upward. */
#ifndef PPL_BASE_CHECK_H
#define PPL_BASE_CHECK_H

#include <ppl/status.h>

/* Returns from the calling function if call fails. Use it only while nothing needs freeing. */
#define PPL_TRY(call)                                                                              \
    do {                                                                                           \
        const ppl_status tried = (call);                                                           \
        if (__builtin_expect(tried != PPL_OK, 0))                                                  \
            return tried;                                                                          \
    } while (0)

/* ppl_fail with its result in plain sight, so compilers and analysers know that it failed. */
#define PPL_FAIL(error, status, ...) (ppl_fail(error, status, __VA_ARGS__), (ppl_status)(status))

#define PPL_OUT_OF_MEMORY(error) PPL_FAIL(error, PPL_E_MEMORY, "out of memory")

#define PPL_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
