/* The slot arrays of a strategy, or of the explorer itself. */
#ifndef PPL_EXPLORER_ARRAYS_H
#define PPL_EXPLORER_ARRAYS_H

#include <ppl/strategy.h>

/* Beside a strategy's: is_end, the pursuit's values and the rewards. */
enum { PPL_MOST_ARRAYS = 16 + 3 };

/* It starts as zeros. */
struct ppl_arrays {
    struct {
        void *address; /* of its pointer */
        size_t slot_size;
    } array[PPL_MOST_ARRAYS];
    uint32_t count;
    size_t capacity; /* slots that each has room for */
    char *scratch;   /* as large as the largest */
};

/* Takes charge of those in a list, which may be NULL, whose pointers are in owner. */
ppl_status ppl_arrays_add(struct ppl_arrays *arrays, const ppl_slot_array *list, void *owner,
                          uint32_t actions, ppl_error *error);
ppl_status ppl_arrays_reserve(struct ppl_arrays *arrays, size_t slots, ppl_error *error);
void ppl_arrays_release(struct ppl_arrays *arrays);

/* Gives each slot the items of its former one, and leaves the new ones to be cleared. */
void ppl_arrays_renumber(struct ppl_arrays *arrays, uint32_t slots, const uint32_t *former,
                         uint32_t known);
void ppl_arrays_clear(struct ppl_arrays *arrays, uint32_t slot);

#endif
