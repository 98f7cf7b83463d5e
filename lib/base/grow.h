/* Arrays that grow. */
#ifndef PPL_BASE_GROW_H
#define PPL_BASE_GROW_H

#include "base/check.h"

#include <stdlib.h>
#include <string.h>

/*
 * Gives the array whose pointer is at address room for just count items. New room is not cleared.
 * On failure, or if that is no room at all, the array is as it was.
 */
static inline ppl_status ppl_resize_array(void *address, size_t item_size, size_t count,
                                          ppl_error *error)
{
    if (count == 0 || item_size == 0)
        return PPL_OK;
    void *items = NULL;
    memcpy(&items, address, sizeof items);
    items = count <= SIZE_MAX / 2 / item_size ? realloc(items, count * item_size) : NULL;
    if (!items)
        return PPL_OUT_OF_MEMORY(error);
    memcpy(address, &items, sizeof items);
    return PPL_OK;
}

#define PPL_RESIZE(array, count, error) ppl_resize_array(&(array), sizeof *(array), count, error)

/* The same for at least needed items, by doubling. */
static inline ppl_status ppl_grow_array(void *address, size_t item_size, size_t *capacity,
                                        size_t needed, ppl_error *error)
{
    if (needed <= *capacity)
        return PPL_OK;
    const size_t doubled = *capacity < 4 ? 8 : 2 * *capacity;
    const size_t wanted = needed > doubled ? needed : doubled;
    PPL_TRY(ppl_resize_array(address, item_size, wanted, error));
    *capacity = wanted;
    return PPL_OK;
}

#define PPL_GROW(array, capacity, needed, error)                                                   \
    ppl_grow_array(&(array), sizeof *(array), &(capacity), needed, error)

#endif
