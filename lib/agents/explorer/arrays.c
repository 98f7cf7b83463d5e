#include "agents/explorer/arrays.h"

#include "base/grow.h"
#include "base/pages.h"

static char *items_of(const struct ppl_arrays *arrays, uint32_t i)
{
    char *items = NULL;
    memcpy(&items, arrays->array[i].address, sizeof items);
    return items;
}

ppl_status ppl_arrays_add(struct ppl_arrays *arrays, const ppl_slot_array *list, void *owner,
                          uint32_t actions, ppl_error *error)
{
    for (; list && list->item_size; list++) {
        if (arrays->count == PPL_MOST_ARRAYS)
            return PPL_FAIL(error, PPL_E_LIMIT, "a strategy has at most 16 slot arrays");
        arrays->array[arrays->count].address = (char *)owner + list->offset;
        arrays->array[arrays->count++].slot_size =
            list->item_size * (list->per_action ? actions : 1);
    }
    return PPL_OK;
}

/* Has the system map their pages now, and not during a step. */
ppl_status ppl_arrays_reserve(struct ppl_arrays *arrays, size_t slots, ppl_error *error)
{
    size_t largest = 1;
    for (uint32_t i = 0; i < arrays->count; i++) {
        const size_t size = arrays->array[i].slot_size;
        PPL_TRY(ppl_grow_array(arrays->array[i].address, size, &(size_t){0}, slots, error));
        ppl_touch_pages(items_of(arrays, i), slots * size);
        largest = size > largest ? size : largest;
    }
    PPL_TRY(ppl_grow_array(&arrays->scratch, largest, &(size_t){0}, slots, error));
    arrays->capacity = slots;
    return PPL_OK;
}

void ppl_arrays_release(struct ppl_arrays *arrays)
{
    for (uint32_t i = 0; i < arrays->count; i++)
        free(items_of(arrays, i));
    free(arrays->scratch);
}

void ppl_arrays_renumber(struct ppl_arrays *arrays, uint32_t slots, const uint32_t *former,
                         uint32_t known)
{
    for (uint32_t i = 0; i < arrays->count; i++) {
        const size_t size = arrays->array[i].slot_size;
        char *const items = items_of(arrays, i);
        memcpy(arrays->scratch, items, known * size);
        for (uint32_t slot = 0; slot < slots; slot++)
            if (former[slot] < known)
                memcpy(items + slot * size, arrays->scratch + former[slot] * size, size);
    }
}

void ppl_arrays_clear(struct ppl_arrays *arrays, uint32_t slot)
{
    for (uint32_t i = 0; i < arrays->count; i++)
        memset(items_of(arrays, i) + slot * arrays->array[i].slot_size, 0,
               arrays->array[i].slot_size);
}
