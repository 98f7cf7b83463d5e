/* What the targets for worlds share: any body that opens must pass the conformance suite. */
#ifndef TESTS_FUZZ_WORLDS_H
#define TESTS_FUZZ_WORLDS_H

#include <ppl/catalog.h>
#include <ppl/conformance.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static inline void open_and_check(const char *spec, const ppl_setting *settings)
{
    ppl_body *body = NULL;
    ppl_error error = {""};
    if (ppl_body_open(spec, settings, (ppl_seed){0}, NULL, &body, &error) != PPL_OK) {
        if (!error.message[0])
            abort();
        return;
    }
    if (ppl_body_check(body, 20, (ppl_seed){0}, &error) != PPL_OK) {
        fprintf(stderr, "%s\n", error.message);
        abort();
    }
    ppl_body_free(body);
}

/* Opens the bytes as a file that lives in memory, whose path follows prefix in the spec. */
static inline void open_bytes(const char *prefix, const uint8_t *bytes, size_t size,
                              const ppl_setting *settings)
{
    char spec[64];
    const int file = memfd_create("world", 0);
    if (file < 0 || write(file, bytes, size) != (ssize_t)size)
        abort();
    snprintf(spec, sizeof spec, "%s/proc/self/fd/%d", prefix, file);
    open_and_check(spec, settings);
    close(file);
}

/* Tells whether a whole number has so many digits that a valid world could take long to build. */
static inline bool has_long_number(const uint8_t *bytes, size_t size, size_t most_digits)
{
    for (size_t i = 0, digits = 0; i < size; i++) {
        digits = bytes[i] >= '0' && bytes[i] <= '9' ? digits + 1 : 0;
        /* Ten digits and more are past every limit, so they are refused at once. */
        const bool ends = i + 1 == size || bytes[i + 1] < '0' || bytes[i + 1] > '9';
        if (ends && digits > most_digits && digits < 10 && (i < digits || bytes[i - digits] != '.'))
            return true;
    }
    return false;
}

#endif
