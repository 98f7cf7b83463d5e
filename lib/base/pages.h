/* Mapping reserved memory ahead of its use. */
#ifndef PPL_BASE_PAGES_H
#define PPL_BASE_PAGES_H

#include <stddef.h>

/* Rewrites a byte of each page, so that the system maps it now and not during a step. */
static inline void ppl_touch_pages(void *memory, size_t size)
{
    enum { SMALLEST_PAGE = 4096 };
    volatile unsigned char *const bytes = memory;
    for (size_t at = 0; at < size; at += SMALLEST_PAGE)
        bytes[at] = bytes[at];
    if (size > 0)
        bytes[size - 1] = bytes[size - 1];
}

#define PPL_TOUCH(array, count) ppl_touch_pages(array, (count) * sizeof *(array))

#endif
