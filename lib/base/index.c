#include "base/index.h"

#include "base/check.h"
#include "base/pages.h"

#include <stdlib.h>

ppl_status ppl_index_grow(ppl_index *index, uint32_t items, ppl_error *error)
{
    if (items > UINT32_MAX / 4)
        return PPL_OUT_OF_MEMORY(error);
    ppl_index grown = {.size = 16};
    while (grown.size / 2 < items)
        grown.size *= 2;
    grown.buckets = calloc(grown.size, sizeof *grown.buckets);
    if (!grown.buckets)
        return PPL_OUT_OF_MEMORY(error);
    PPL_TOUCH(grown.buckets, grown.size);

    for (uint32_t at = 0; at < index->size; at++)
        if (index->buckets[at].item_after != 0)
            ppl_index_add(&grown, index->buckets[at].hash, index->buckets[at].item_after - 1);
    free(index->buckets);
    *index = grown;
    return PPL_OK;
}

void ppl_index_release(ppl_index *index)
{
    free(index->buckets);
    *index = (ppl_index){0};
}
