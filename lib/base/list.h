/* Lists with commas, as settings give them. */
#ifndef PPL_BASE_LIST_H
#define PPL_BASE_LIST_H

#include <stdio.h>
#include <string.h>

enum { PPL_ITEM_SIZE = 256 };

/* Copies the next item, cut to fit, and moves past it. After the last, the list is NULL. */
static inline const char *ppl_take_item(const char **list, char item[PPL_ITEM_SIZE])
{
    const char *const start = *list ? *list : "";
    const size_t length = strcspn(start, ",");
    snprintf(item, PPL_ITEM_SIZE, "%.*s", (int)length, start);
    *list = start[length] ? start + length + 1 : NULL;
    return item;
}

#endif
