/**
 * ppl/situations.h - a long-term memory of the situations that a stream passes through
 *
 * An observation is a category, seen under a cue: which coin was tossed, or where the robot was
 * looking. A situation has one Dirichlet for each cue. The memory keeps a belief over which
 * situation holds, or that it is a new one, and learns which tends to follow which. So a situation
 * that returns is recognised and not learned again.
 *
 * On a plain stream, call ppl_situations_observe and nothing else. Recent observations wait in a
 * short-term memory until it is clear which situation they belong to. One false reading neither
 * makes a situation nor spoils one, and situations that prove the same are merged.
 *
 * If the situation changes only between episodes, and the end of each shows which one held, take
 * the steps yourself: begin, weigh each observation, settle, and learn.
 *
 * Situations are numbered below the capacity, and keep their numbers until they are merged or
 * forgotten. When the memory is full, a new situation replaces the one that held longest ago.
 * Only ppl_situations_new allocates.
 */
#ifndef PPL_SITUATIONS_H
#define PPL_SITUATIONS_H

#include <ppl/archive.h>

/** The highest capacity, and the most that cues x categories x capacity may come to. */
#define PPL_MAX_SITUATIONS 256
#define PPL_MAX_SITUATION_COUNTS 67108864

/** The shape of a memory. All but size and categories may be zero, for the default. */
typedef struct ppl_situations_options {
    size_t size;         /* sizeof(ppl_situations_options), so that fields can be added */
    uint32_t categories; /* at least 1 */
    uint32_t cues;       /* 1 by default */
    uint32_t capacity;   /* the most situations remembered; 16 by default */
    uint32_t window;     /* observations in the short-term memory, 8 to 4096; 64 by default */
    double change;       /* a stream's probability of changing at each step, up to 0.1; 0.01 */
} ppl_situations_options;

typedef struct ppl_situations ppl_situations;

/** Makes an empty memory, which the caller frees. Cost: O(cues x categories x capacity). */
PPL_API ppl_status ppl_situations_new(const ppl_situations_options *options,
                                      ppl_situations **memory, ppl_error *error);

/** Frees a memory. Cost: O(1). */
PPL_API void ppl_situations_free(ppl_situations *memory);

/**
 * Takes the next observation of a stream: revises the belief, and changes to a known or a new
 * situation once the odds are a thousand to one. Cost: O(window x situations), amortised.
 */
PPL_API ppl_status ppl_situations_observe(ppl_situations *memory, uint32_t cue, uint32_t category,
                                          ppl_error *error);

/**
 * Gives each category's probability of coming next under cue, averaged over the belief.
 * Cost: O(situations x categories + window).
 */
PPL_API ppl_status ppl_situations_predict(const ppl_situations *memory, uint32_t cue, double *p,
                                          ppl_error *error);

/** Returns the number of situations that are remembered. Cost: O(1). */
PPL_API uint32_t ppl_situations_count(const ppl_situations *memory);

/** Returns the likeliest situation, or PPL_NONE if that is a new one. Cost: O(situations). */
PPL_API uint32_t ppl_situations_believed(const ppl_situations *memory);

/**
 * Returns the probability that situation holds, or for PPL_NONE that a new one does. It is 0 for a
 * number that is not in use. Cost: O(1).
 */
PPL_API double ppl_situations_belief(const ppl_situations *memory, uint32_t situation);

/**
 * Returns how often category was seen under cue in situation; PPL_NONE adds up all categories.
 * It is 0 if a number is out of range. Cost: O(observations in the short-term memory).
 */
PPL_API double ppl_situations_seen(const ppl_situations *memory, uint32_t situation, uint32_t cue,
                                   uint32_t category);

/**
 * Begins an episode: the belief becomes what has followed in the past, given the last situation
 * and how many episodes it has lasted. Cost: O(situations).
 */
PPL_API void ppl_situations_begin(ppl_situations *memory);

/**
 * Revises the belief by Bayes' rule. The first n situations have these likelihoods, and the rest
 * and a new one have otherwise; each is from 0 to 1e100. If that rules out all, the situation is
 * taken to be new. Cost: O(situations).
 */
PPL_API ppl_status ppl_situations_weigh(ppl_situations *memory, size_t n, const double *likelihoods,
                                        double otherwise, ppl_error *error);

/**
 * Ends an episode in which *situation held. PPL_NONE stands for a new one, and is replaced by its
 * number. Cost: O(situations); O(cues x categories) for a new one.
 */
PPL_API ppl_status ppl_situations_settle(ppl_situations *memory, uint32_t *situation,
                                         ppl_error *error);

/** Counts an observation in a situation's long-term memory. Cost: O(1). */
PPL_API ppl_status ppl_situations_learn(ppl_situations *memory, uint32_t situation, uint32_t cue,
                                        uint32_t category, ppl_error *error);

/**
 * Writes the memory to archive, or reads it into one made with the same options. A memory that
 * failed to load must be freed. Cost: O(situations x (cues x categories + situations)).
 */
PPL_API void ppl_situations_transfer(ppl_situations *memory, ppl_archive *archive);

#endif
