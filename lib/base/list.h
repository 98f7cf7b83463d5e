/* Lists with commas, as settings give them. */
#ifndef PPL_BASE_LIST_H
#define PPL_BASE_LIST_H

#include <stdio.h>
#include <string.h>

/* Copies the next item, or nothing if it is too long, and moves on: to NULL after the last. */
static inline const char *ppl_take_item(const char **list, size_t size, char *item)
{
    const char *const start = *list ? *list : "";
    const size_t length = strcspn(start, ",");
    snprintf(item, size, "%.*s", length < size ? (int)length : 0, start);
    *list = start[length] ? start + length + 1 : NULL;
    return item;
}

#endif
