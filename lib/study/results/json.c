#include "study/results/json.h"

#include "study/results/store.h"

#include <errno.h>
#include <math.h>
#include <string.h>

json_t *ppl_json_number(double number)
{
    if (!isfinite(number))
        return json_null();
    return number == floor(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

json_t *ppl_json_text(const char *text)
{
    json_t *made = json_string(text);
    char *const plain = made ? NULL : strdup(text);
    for (char *letter = plain; letter && *letter; letter++)
        if ((unsigned char)*letter > 127)
            *letter = '?';
    made = plain ? json_string(plain) : made;
    free(plain);
    return made;
}

json_t *ppl_json_append(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *ppl_json_set(json_t *object, const char *name, json_t *value)
{
    json_t *const key = ppl_json_text(name);
    const bool is_set = json_object_set_new(object, json_string_value(key), value) == 0;
    json_decref(key);
    if (is_set)
        return object;
    json_decref(object);
    return NULL;
}

bool ppl_json_is_family(const char *name, size_t length)
{
    return (length + 1 == strlen(PPL_SENSOR_ERROR) && !strncmp(name, PPL_SENSOR_ERROR, length)) ||
           (length + 1 == strlen(PPL_CUTS) && !strncmp(name, PPL_CUTS, length));
}

/* Sets a measure's value under its name and suffix, or in the object of its family. */
static json_t *set_measure(json_t *object, const char *name, const char *suffix, json_t *value)
{
    const size_t length = strcspn(name, ":");
    const bool is_member = name[length] && ppl_json_is_family(name, length);
    char key[256];
    snprintf(key, sizeof key, "%.*s%s", (int)(is_member ? length : strlen(name)), name, suffix);
    if (is_member) {
        json_t *const family = json_incref(json_object_get(object, key));
        value = ppl_json_set(family ? family : json_object(), name + length + 1, value);
    }
    return ppl_json_set(object, key, value);
}

static json_t *weight_json(ppl_weight weight)
{
    json_t *object = ppl_json_set(json_object(), "weight", ppl_json_number(weight.value));
    object = ppl_json_set(object, "low", ppl_json_number(weight.low));
    return ppl_json_set(object, "high", ppl_json_number(weight.high));
}

static json_t *term_json(const ppl_choice_fit *fit, const ppl_term_fit *term)
{
    json_t *subjects = json_object();
    for (uint32_t i = 0; i < fit->subject_count; i++)
        subjects = ppl_json_set(subjects, ppl_labels_text(fit->subjects, i),
                                weight_json(term->by_subject[i]));
    json_t *object = weight_json(term->weight);
    if (!term->is_habit) {
        object = ppl_json_set(object, "bits", ppl_json_number(term->bits));
        object = ppl_json_set(object, "added_bits", ppl_json_number(fit->habit_bits - term->bits));
        object = ppl_json_set(object, "in_best_account", json_boolean(term->is_in_best));
        object = ppl_json_set(object, "rival_of",
                              term->rival_of ? ppl_json_text(term->rival_of) : json_null());
    }
    return ppl_json_set(object, "subjects", subjects);
}

static json_t *set_choices(json_t *object, const ppl_choice_fit *fit)
{
    json_t *seeks = json_array();
    json_t *terms[] = {json_object(), json_object()}; /* motives and habits */
    for (const ppl_term_fit *term = fit->terms; term < fit->terms + fit->term_count; term++) {
        seeks = term->is_sought ? ppl_json_append(seeks, ppl_json_text(term->name)) : seeks;
        terms[term->is_habit] =
            ppl_json_set(terms[term->is_habit], term->name, term_json(fit, term));
    }
    object = ppl_json_set(object, "choices", ppl_json_number((double)fit->choices));
    object = ppl_json_set(object, "steps_not_fitted", ppl_json_number((double)fit->steps_left_out));
    object = ppl_json_set(object, "even_bits", ppl_json_number(fit->even_bits));
    object = ppl_json_set(object, "habit_bits", ppl_json_number(fit->habit_bits));
    object = ppl_json_set(object, "choice_bits", ppl_json_number(fit->choice_bits));
    object = ppl_json_set(object, "seeks", seeks);
    object = ppl_json_set(object, "verdict", ppl_json_text(fit->verdict));
    return ppl_json_set(ppl_json_set(object, "motives", terms[0]), "habits", terms[1]);
}

/* What to write of a measure: one of these, or else the values of the run with that index. */
#define MEANS UINT64_MAX
#define MARGINS (UINT64_MAX - 1)

/* A list, a single number, or null if nothing is known. */
static json_t *values_json(const struct ppl_measure *measure, uint64_t runs, uint64_t which)
{
    json_t *list = json_array();
    bool is_known = measure->width == 0;
    for (size_t i = 0; i < measure->width; i++) {
        const ppl_tally tally = ppl_measure_tally(measure, which < MARGINS ? 0 : runs, i);
        const double value = which == MEANS     ? tally.mean
                             : which == MARGINS ? ppl_tally_margin(&tally)
                                                : measure->values[which * measure->width + i];
        /* A mean passes over what is unknown but not what is infinite, so runs tell them apart. */
        const bool is_word = which < MARGINS && isinf(value);
        list = ppl_json_append(list, is_word ? json_string(value > 0 ? "inf" : "-inf")
                                             : ppl_json_number(value));
        is_known |= !isnan(value);
    }
    if (!list || (measure->is_list && is_known))
        return list;
    json_t *const single = measure->is_list ? json_null() : json_incref(json_array_get(list, 0));
    json_decref(list);
    return single;
}

static json_t *each_run_json(const struct ppl_variant_results *own, uint64_t runs)
{
    json_t *object = json_object();
    for (size_t i = 0; i < own->measure_count; i++) {
        json_t *list = json_array();
        for (uint64_t run = 0; run < runs; run++)
            list = ppl_json_append(list, values_json(&own->measures[i], runs, run));
        object = ppl_json_set(object, own->measures[i].name, list);
    }
    return object;
}

static json_t *variant_json(const ppl_results *results, size_t variant)
{
    const struct ppl_variant_results *const own = &results->variants[variant];
    json_t *object = json_deep_copy(own->facts);
    if (!results->is_shard)
        json_object_del(object, "study");
    object = ppl_json_set(object, "first_run", json_integer((json_int_t)results->first_run));
    object = ppl_json_set(object, "runs", json_integer((json_int_t)results->runs));
    for (size_t i = 0; i < own->measure_count; i++) {
        const struct ppl_measure *const measure = &own->measures[i];
        object = set_measure(object, measure->name, "", values_json(measure, results->runs, MEANS));
        object = set_measure(object, measure->name, "_ci95",
                             values_json(measure, results->runs, MARGINS));
    }
    object = own->fit ? set_choices(object, own->fit) : object;
    object = ppl_json_set(object, "ns_per_step",
                          ppl_json_number(ppl_results_number(results, variant, "ns_per_step")));
    return results->is_shard ? ppl_json_set(object, "per_run", each_run_json(own, results->runs))
                             : object;
}

static json_t *comparison_json(const ppl_results *results)
{
    json_t *list = json_array();
    for (size_t i = 0; i < results->variant_count; i++)
        list = ppl_json_append(list, variant_json(results, i));
    return ppl_json_set(ppl_json_set(json_object(), "comparison", list), "embodiment_index",
                        ppl_json_number(ppl_results_embodiment(results)));
}

ppl_status ppl_results_write_json(const ppl_results *results, FILE *file, ppl_error *error)
{
    json_t *const whole =
        results->variant_count == 1 ? variant_json(results, 0) : comparison_json(results);
    if (!whole)
        return PPL_OUT_OF_MEMORY(error);
    const bool is_written =
        json_dumpf(whole, file, 0) == 0 && putc('\n', file) != EOF && fflush(file) == 0;
    json_decref(whole);
    return is_written
               ? PPL_OK
               : PPL_FAIL(error, PPL_E_SYSTEM, "cannot write the results: %s", strerror(errno));
}
