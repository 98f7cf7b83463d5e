/**
 * ppl/results.h - what a study measured, by name
 *
 * This is part of the optional library ppl-study. For each variant there are facts, which say what
 * was run, and measures, of which each run gives one number or a list. Both go by their keys in
 * the programs' JSON, and an agent's own measures by the names that it gives them.
 *
 *     ppl_tally bits = ppl_results_tally(results, 0, "missing_bits", 0);
 *     printf("%g +/- %g\n", bits.mean, ppl_tally_margin(&bits));
 *
 * A variant or a name that the results lack gives "", 0 or NaN.
 */
#ifndef PPL_RESULTS_H
#define PPL_RESULTS_H

#include <ppl/choices.h>
#include <ppl/sensors.h>
#include <ppl/statistics.h>
#include <stdio.h>

/** What starts the name of a column's cuts. In JSON they are one object, as are sensors' errors. */
#define PPL_CUTS "cuts:"

typedef struct ppl_results ppl_results;

/** Frees results. Cost: O(measures). */
PPL_API void ppl_results_free(ppl_results *results);

/** Returns the number of variants. Cost: O(1). */
PPL_API size_t ppl_results_variants(const ppl_results *results);

/** Returns the number of runs of each variant. Cost: O(1). */
PPL_API uint64_t ppl_results_runs(const ppl_results *results);

/**
 * Returns a fact that is text, borrowed. In a comparison the fact called variant names what sets
 * each apart. Cost: O(1).
 */
PPL_API const char *ppl_results_text(const ppl_results *results, size_t variant, const char *name);

/** Returns a fact that is a number or a truth value, or ns_per_step. Cost: O(1). */
PPL_API double ppl_results_number(const ppl_results *results, size_t variant, const char *name);

/** Returns the name of the measure at index, borrowed, or NULL past the last. Cost: O(1). */
PPL_API const char *ppl_results_measure_at(const ppl_results *results, size_t variant,
                                           size_t index);

/** Returns how many numbers each run gives a measure. Cost: O(measures). */
PPL_API size_t ppl_results_width(const ppl_results *results, size_t variant, const char *name);

/** Returns one position of a measure, over the runs that know it. Cost: O(measures + runs). */
PPL_API ppl_tally ppl_results_tally(const ppl_results *results, size_t variant, const char *name,
                                    size_t position);

/** Returns the fit of a replay's choices, borrowed; NULL if there is none. Cost: O(1). */
PPL_API const ppl_choice_fit *ppl_results_choices(const ppl_results *results, size_t variant);

/** Returns ppl_embodiment_index, if its two strategies were compared. Cost: O(variants^2). */
PPL_API double ppl_results_embodiment(const ppl_results *results);

/**
 * Writes the results to file as one line of JSON. Those of a shard list every run, for merging.
 * Cost: O(size).
 */
PPL_API ppl_status ppl_results_write_json(const ppl_results *results, FILE *file, ppl_error *error);

#endif
