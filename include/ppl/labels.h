/**
 * ppl/labels.h - numbers for words, in the order met
 *
 * A label table gives each distinct string the next number from 0. Models use one for states
 * that are known by label, and readers for the names in a file.
 */
#ifndef PPL_LABELS_H
#define PPL_LABELS_H

#include <ppl/archive.h>

/** The most bytes in a label, without its terminator. */
#define PPL_MAX_LABEL 255

typedef struct ppl_labels ppl_labels;

/** Makes an empty table, which the caller frees. Cost: O(1). */
PPL_API ppl_status ppl_labels_new(ppl_labels **labels, ppl_error *error);

/** Frees a table. Cost: O(1). */
PPL_API void ppl_labels_free(ppl_labels *labels);

/**
 * Takes memory now for count labels in all, with text_size bytes between them, terminators
 * included. Cost: O(count).
 */
PPL_API ppl_status ppl_labels_reserve(ppl_labels *labels, uint32_t count, size_t text_size,
                                      ppl_error *error);

/** Gives the number of label, adding a copy if it is new. Cost: O(length), amortised. */
PPL_API ppl_status ppl_labels_add(ppl_labels *labels, const char *label, uint32_t *number,
                                  ppl_error *error);

/** Returns the number of label, or PPL_NONE. Cost: O(length). */
PPL_API uint32_t ppl_labels_find(const ppl_labels *labels, const char *label);

/** Returns the label of number, borrowed until one is added, or NULL. Cost: O(1). */
PPL_API const char *ppl_labels_text(const ppl_labels *labels, uint32_t number);

/** Returns how many labels the table holds. Cost: O(1). */
PPL_API uint32_t ppl_labels_count(const ppl_labels *labels);

/** Writes the table to archive, or reads into an empty table. Cost: O(total length). */
PPL_API void ppl_labels_transfer(ppl_labels *labels, ppl_archive *archive);

#endif
