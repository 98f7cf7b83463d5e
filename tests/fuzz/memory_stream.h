/* A stream that reads given bytes and writes to memory. */
#ifndef TESTS_FUZZ_MEMORY_STREAM_H
#define TESTS_FUZZ_MEMORY_STREAM_H

#include <ppl/link.h>

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static inline ppl_stream *memory_stream(const uint8_t *bytes, size_t count)
{
    const int input = memfd_create("input", 0);
    ppl_stream *stream = NULL;
    if ((count && pwrite(input, bytes, count, 0) != (ssize_t)count) ||
        ppl_stream_adopt(input, memfd_create("output", 0), "memory", NULL, &stream, NULL))
        abort();
    return stream;
}

#endif
