/*
 * Building JSON. As in Jansson, each call takes over the values that it is given, and NULL stands
 * for a shortage of memory, which passes up to the outermost value.
 */
#ifndef PPL_STUDY_RESULTS_JSON_H
#define PPL_STUDY_RESULTS_JSON_H

#include <jansson.h>
#include <stdbool.h>

/* Whole if it is, and null unless it is finite. */
json_t *ppl_json_number(double number);

/* With question marks for the bytes above ASCII, if it is not UTF-8. */
json_t *ppl_json_text(const char *text);

/* Whether the first length bytes of name are those of a family of measures. */
bool ppl_json_is_family(const char *name, size_t length);

/* These return their first argument. */
json_t *ppl_json_append(json_t *array, json_t *value);
json_t *ppl_json_set(json_t *object, const char *name, json_t *value);

#endif
