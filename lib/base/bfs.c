#include "base/bfs.h"

#include "base/grow.h"

ppl_status ppl_bfs_reserve(ppl_bfs *search, size_t nodes, ppl_error *error)
{
    const size_t old = search->capacity;
    if (nodes <= old)
        return PPL_OK;
    size_t visits_capacity = old;
    PPL_TRY(PPL_GROW(search->visits, visits_capacity, nodes, error));
    PPL_TRY(PPL_GROW(search->stamps, search->capacity, nodes, error));
    memset(search->stamps + old, 0, (search->capacity - old) * sizeof *search->stamps);
    return PPL_OK;
}

void ppl_bfs_release(ppl_bfs *search)
{
    free(search->visits);
    free(search->stamps);
    *search = (ppl_bfs){0};
}

void ppl_bfs_restart(ppl_bfs *search)
{
    search->base += search->count;
    search->count = search->done = 0;
    /* Once in 2^31 visits, long before a stamp could wrap round. */
    if (search->base > UINT32_MAX / 2) {
        memset(search->stamps, 0, search->capacity * sizeof *search->stamps);
        search->base = 0;
    }
}
