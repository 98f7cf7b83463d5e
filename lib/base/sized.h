/* Structs that start with their own size, so that they can grow without breaking old callers. */
#ifndef PPL_BASE_SIZED_H
#define PPL_BASE_SIZED_H

#include <string.h>

/* Copies as much as both sides know of. Fields that the caller's version lacks become zero. */
static inline void ppl_copy_sized(void *ours, size_t our_size, const void *theirs)
{
    size_t their_size = 0;
    if (theirs)
        memcpy(&their_size, theirs, sizeof their_size);
    memset(ours, 0, our_size);
    if (theirs)
        memcpy(ours, theirs, their_size < our_size ? their_size : our_size);
    memcpy(ours, &our_size, sizeof our_size);
}

#endif
