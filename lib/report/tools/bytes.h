/* Text that is gathered in memory. */
#ifndef PPL_REPORT_BYTES_H
#define PPL_REPORT_BYTES_H

#include "base/grow.h"

#include <stdio.h>

struct bytes {
    char *start;
    size_t size, capacity;
};

static inline ssize_t ppl_bytes_append(void *cookie, const char *more, size_t size)
{
    struct bytes *const bytes = cookie;
    if (PPL_GROW(bytes->start, bytes->capacity, bytes->size + size, NULL) != PPL_OK)
        return 0;
    memcpy(bytes->start + bytes->size, more, size);
    bytes->size += size;
    return (ssize_t)size;
}

/* A stream onto bytes. Unlike that of open_memstream, it shows a lack of memory in ferror. */
static inline FILE *ppl_bytes_open(struct bytes *bytes)
{
    return fopencookie(bytes, "w", (cookie_io_functions_t){.write = ppl_bytes_append});
}

#endif
