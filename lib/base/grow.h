/* Arrays that grow. */
#ifndef PPL_BASE_GROW_H
#define PPL_BASE_GROW_H

#include "base/check.h"

#include <stdlib.h>
#include <string.h>

/*
 * Makes room for needed items in the array whose pointer is at address. New room is not cleared.
 * On failure the array is as it was.
 */
static inline ppl_status ppl_grow_array(void *address, size_t item_size, size_t *capacity,
                                        size_t needed, ppl_error *error)
{
    if (needed <= *capacity)
        return PPL_OK;
    if (needed > SIZE_MAX / 2 / item_size)
        return PPL_OUT_OF_MEMORY(error);

    const size_t doubled = *capacity < 4 ? 8 : 2 * *capacity;
    const size_t wanted = needed > doubled ? needed : doubled;
    void *items = NULL;
    memcpy(&items, address, sizeof items);
    items = realloc(items, wanted * item_size);
    if (!items)
        return PPL_OUT_OF_MEMORY(error);
    memcpy(address, &items, sizeof items);
    *capacity = wanted;
    return PPL_OK;
}

#define PPL_GROW(array, capacity, needed, error)                                                   \
    ppl_grow_array(&(array), sizeof *(array), &(capacity), needed, error)

#endif
