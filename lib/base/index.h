/*
 * A hash index: it finds items, which their owner numbers and stores, by the hashes of their keys.
 * Open addressing with linear probing (Knuth, TAOCP 6.4, algorithm L), at most half full.
 *
 *     for (ppl_probe probe = ppl_index_probe(&index, hash); ppl_probe_next(&probe);)
 *         if (keys[probe.item] == key)
 *             return probe.item;
 */
#ifndef PPL_BASE_INDEX_H
#define PPL_BASE_INDEX_H

#include <ppl/status.h>

typedef struct ppl_bucket {
    uint32_t hash;
    uint32_t item_after; /* the item plus one; 0 in an empty bucket */
} ppl_bucket;

/*
 * Zero is an empty index. An owner of many small ones may instead lend each some zeroed buckets,
 * more than it will have items, and then neither reserves nor releases it.
 */
typedef struct ppl_index {
    ppl_bucket *buckets; /* [size] */
    uint32_t size;       /* a power of two, or 0 */
} ppl_index;

/* A walk over the items that have one hash. */
typedef struct ppl_probe {
    ppl_index index;
    uint32_t hash, at;
    uint32_t item; /* the latest found */
} ppl_probe;

ppl_status ppl_index_grow(ppl_index *index, uint32_t items, ppl_error *error);

/* Frees the buckets and leaves the index empty. */
void ppl_index_release(ppl_index *index);

/* Makes room for that many items in all. On failure the index is as it was. */
static inline ppl_status ppl_index_reserve(ppl_index *index, uint32_t items, ppl_error *error)
{
    return items <= index->size / 2 ? PPL_OK : ppl_index_grow(index, items, error);
}

static inline ppl_probe ppl_index_probe(const ppl_index *index, uint32_t hash)
{
    return (ppl_probe){*index, hash, (uint32_t)((uint64_t)hash * index->size >> 32), PPL_NONE};
}

/* Moves to the next item with the probe's hash, if there is one. Its key may still differ. */
static inline bool ppl_probe_next(ppl_probe *probe)
{
    while (probe->index.size > 0) {
        const ppl_bucket bucket = probe->index.buckets[probe->at];
        if (bucket.item_after == 0)
            break;
        probe->at = (probe->at + 1) & (probe->index.size - 1);
        probe->item = bucket.item_after - 1;
        if (bucket.hash == probe->hash)
            return true;
    }
    return false;
}

/* Adds an item, in room already made. */
static inline void ppl_index_add(ppl_index *index, uint32_t hash, uint32_t item)
{
    uint32_t at = ppl_index_probe(index, hash).at;
    while (index->buckets[at].item_after != 0)
        at = (at + 1) & (index->size - 1);
    index->buckets[at] = (ppl_bucket){hash, item + 1};
}

#endif
