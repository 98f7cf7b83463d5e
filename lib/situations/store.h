/* What a memory of situations holds. Counts are doubles, which are exact up to 2^53. */
#ifndef PPL_SITUATIONS_STORE_H
#define PPL_SITUATIONS_STORE_H

#include <ppl/situations.h>

/* The probability of a change is learned apart for situations 1 to 7 episodes old, and older. */
enum { PPL_SITUATION_AGES = 8 };

/* Every Dirichlet starts with this in each category: Jeffreys' prior. */
#define PPL_SITUATION_PRIOR 0.5
/* Every situation allows for this share of false readings, which bounds what one can prove. */
#define PPL_SITUATION_FALSE_SHARE 0.01

typedef struct ppl_situation {
    bool in_use;
    uint64_t held_at; /* the clock when it last came to hold */
    double belief;
    double total; /* observations in the long-term memory */
} ppl_situation;

/* An observation in the short-term memory, and how many others there are like it. */
typedef struct ppl_recent {
    uint32_t cue, category;
    uint32_t cue_before, same_before;
    uint32_t cue_after, same_after;
    double odds; /* 1 over its probability if the current situation never ended */
} ppl_recent;

struct ppl_situations {
    ppl_situations_options options;
    double false_probability; /* each category's part of the false share */
    uint32_t count;           /* situations in use */
    uint32_t slots;           /* their numbers are all below this */
    uint32_t current;
    uint64_t clock; /* changes so far */
    double novelty; /* the belief in a new situation */

    ppl_situation *situations; /* [capacity] */
    double *counts;            /* [capacity][cues][categories + 1], each row's sum last */
    double *followed;          /* [capacity][capacity]: changes from one to another */

    uint32_t age;  /* of the current situation, from 0 to PPL_SITUATION_AGES - 1 */
    double rhythm; /* the belief that the probability of a change depends on that age */
    double episodes[PPL_SITUATION_AGES];
    double changes[PPL_SITUATION_AGES];

    ppl_recent *recent; /* [window], oldest first; they count towards the current situation */
    uint32_t recent_count;
    uint32_t new_since; /* the one with which a new situation most likely began */
};

static inline size_t ppl_situation_width(const ppl_situations *memory)
{
    return (size_t)memory->options.cues * (memory->options.categories + 1);
}

static inline double *ppl_situation_row(const ppl_situations *memory, uint32_t situation,
                                        uint32_t cue)
{
    return memory->counts + situation * ppl_situation_width(memory) +
           (size_t)cue * (memory->options.categories + 1);
}

static inline double *ppl_situation_followers(const ppl_situations *memory, uint32_t situation)
{
    return memory->followed + (size_t)situation * memory->options.capacity;
}

static inline bool ppl_situation_in_use(const ppl_situations *memory, uint32_t situation)
{
    return situation < memory->slots && memory->situations[situation].in_use;
}

/* store.c */
ppl_status ppl_situations_check(const ppl_situations *memory, uint32_t cue, uint32_t category,
                                ppl_error *error);
void ppl_situations_add(ppl_situations *memory, uint32_t situation, uint32_t cue, uint32_t category,
                        double times);
void ppl_situations_forget(ppl_situations *memory, uint32_t situation);
/* Makes situation, or for PPL_NONE a new one, the current one, and certain. */
void ppl_situations_enter(ppl_situations *memory, uint32_t situation);
/* Adds an observation to the short-term memory, which must have room. */
void ppl_situations_remember(ppl_situations *memory, uint32_t cue, uint32_t category);
/* Moves the oldest n of the short-term memory into the current situation's long-term one. */
void ppl_situations_consolidate(ppl_situations *memory, uint32_t n);

/* belief.c: sets the belief to what follows the current situation, if it ends this likely. */
void ppl_situations_expect_change(ppl_situations *memory, double probability);
void ppl_situations_normalise(ppl_situations *memory);

/* merge.c: merges the current situation with one that has proved the same, if there is one. */
void ppl_situations_merge_current(ppl_situations *memory);

#endif
