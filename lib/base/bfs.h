/*
 * Breadth-first search over nodes numbered from 0. The caller owns the loop and the edges, so it
 * may stop at any visit, and go on later. Starting again costs O(1).
 *
 *     ppl_bfs_restart(&search);
 *     ppl_bfs_reach(&search, start, NULL);
 *     for (const ppl_visit *visit; (visit = ppl_bfs_next(&search));)
 *         for (each successor of visit->node)
 *             ppl_bfs_reach(&search, successor, visit);
 */
#ifndef PPL_BASE_BFS_H
#define PPL_BASE_BFS_H

#include <ppl/status.h>

typedef struct ppl_visit {
    uint32_t node;
    uint32_t parent; /* the place in visits from which it was reached; a root's is its own */
    uint32_t depth;
} ppl_visit;

/* Zero is a search with no room. Callers may read visits and count, and read or set done. */
typedef struct ppl_bfs {
    ppl_visit *visits; /* [count] nearest first */
    uint32_t count;
    uint32_t done;    /* the visits that ppl_bfs_next has given */
    uint32_t *stamps; /* [capacity] by node: base + 1 + its place in visits, if above base */
    uint32_t base;    /* the visits of all earlier searches */
    size_t capacity;
} ppl_bfs;

/* Makes room for that many nodes, and keeps any search under way. Nothing else allocates. */
ppl_status ppl_bfs_reserve(ppl_bfs *search, size_t nodes, ppl_error *error);
void ppl_bfs_release(ppl_bfs *search);

/* Forgets every visit. */
void ppl_bfs_restart(ppl_bfs *search);

/* A node's visit, or NULL if it has not been reached. */
static inline const ppl_visit *ppl_bfs_find(const ppl_bfs *search, uint32_t node)
{
    const uint32_t stamp = search->stamps[node];
    return stamp > search->base ? &search->visits[stamp - search->base - 1] : NULL;
}

/* Reaches a node from a visit, or as a root from NULL. Returns false if it was reached before. */
static inline bool ppl_bfs_reach(ppl_bfs *search, uint32_t node, const ppl_visit *from)
{
    if (search->stamps[node] > search->base)
        return false;
    const uint32_t place = search->count++;
    search->stamps[node] = search->base + 1 + place;
    search->visits[place] =
        from ? (ppl_visit){node, (uint32_t)(from - search->visits), from->depth + 1}
             : (ppl_visit){node, place, 0};
    return true;
}

/* The nearest visit not yet given, or NULL. It stays in place until more room is reserved. */
static inline const ppl_visit *ppl_bfs_next(ppl_bfs *search)
{
    return search->done < search->count ? &search->visits[search->done++] : NULL;
}

#endif
