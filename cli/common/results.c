#include "common/results.h"

#include "common/program.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static size_t find_measure(const struct results *results, const char *name)
{
    size_t index = 0;
    while (index < results->measure_count && strcmp(results->measures[index].name, name) != 0)
        index++;
    return index;
}

ppl_status results_record(struct results *results, uint64_t run, const char *name, bool is_list,
                          size_t width, const double *values, ppl_error *error)
{
    const size_t index = find_measure(results, name);
    if (index == MOST_MEASURES || width > MOST_VALUES / results->runs)
        return ppl_fail(error, PPL_E_LIMIT, "%s: too many values to hold; make fewer runs at once",
                        name);
    struct measure *const measure = &results->measures[index];
    if (index == results->measure_count) {
        const size_t count = (size_t)results->runs * width;
        *measure = (struct measure){name, is_list, width, lasting(count, sizeof(double)),
                                    lasting(width + 1, sizeof(ppl_tally))};
        results->measure_count++;
    }
    if (measure->width != width)
        return ppl_fail(error, PPL_E_ARGUMENT, "%s: one run has %zu values and another %zu", name,
                        measure->width, width);
    if (width > 0)
        memcpy(measure->values + (run - results->first_run) * width, values,
               width * sizeof *values);
    return PPL_OK;
}

size_t results_width(const struct results *results, const char *name)
{
    const size_t index = find_measure(results, name);
    return index < results->measure_count ? results->measures[index].width : 0;
}

/* All positions in one pass, which is many times faster than a pass for each. */
static void tally_runs(const struct measure *measure, uint64_t runs)
{
    const double *value = measure->values;
    for (uint64_t run = 0; run < runs; run++)
        for (size_t position = 0; position < measure->width; position++, value++)
            if (!isnan(*value))
                ppl_tally_add(&measure->tallies[position], *value);
    measure->tallies[measure->width].count = runs;
}

ppl_tally results_tally(const struct results *results, const char *name, size_t position)
{
    if (position >= results_width(results, name))
        return (ppl_tally){.mean = NAN};
    const struct measure *const measure = &results->measures[find_measure(results, name)];
    if (measure->tallies[measure->width].count == 0)
        tally_runs(measure, results->runs);
    return measure->tallies[position].count ? measure->tallies[position] : (ppl_tally){.mean = NAN};
}

double results_ns_per_step(const struct results *results)
{
    return results->seconds * 1e9 / results->timed_steps;
}

double results_mean(const struct results *results, const char *name, size_t position)
{
    return results_tally(results, name, position).mean;
}

const char *results_fact(const struct results *results, const char *name)
{
    const char *const fact = json_string_value(json_object_get(results->facts, name));
    return fact ? fact : "";
}

static bool has_fact(const struct results *results, const char *name, const char *value)
{
    return strcmp(results_fact(results, name), value) == 0;
}

double results_embodiment(size_t count, const struct results *variants)
{
    for (const struct results *oracle = variants; oracle < variants + count; oracle++)
        for (const struct results *bound = variants; bound < variants + count; bound++)
            if (has_fact(oracle, "strategy", "vi-oracle") &&
                has_fact(bound, "strategy", "unembodied") &&
                has_fact(bound, "prior", results_fact(oracle, "prior")))
                return ppl_embodiment_index(results_mean(oracle, "curve_area", 0),
                                            results_mean(bound, "curve_area", 0));
    return NAN;
}

json_t *number_json(double number)
{
    if (!isfinite(number))
        return json_null();
    return number == floor(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

json_t *text_json(const char *text)
{
    json_t *const valid = json_string(text);
    if (valid)
        return valid;
    char *const plain = lasting_text("%s", text);
    for (char *letter = plain; *letter; letter++)
        if ((unsigned char)*letter > 127)
            *letter = '?';
    return json_string(plain);
}

/* A mean passes over what is unknown but not over what is infinite, so a shard tells them apart. */
static json_t *run_value_json(double number)
{
    return isinf(number) ? json_string(number > 0 ? "inf" : "-inf") : number_json(number);
}

/* A measure's values as JSON: a list, a single number, or null if nothing is known. */
static json_t *values_json(const struct measure *measure, const double *values,
                           json_t *(*to_json)(double))
{
    if (!measure->is_list)
        return to_json(values[0]);
    json_t *const list = json_array();
    bool known = measure->width == 0;
    for (size_t i = 0; i < measure->width; i++) {
        json_array_append_new(list, to_json(values[i]));
        known |= !isnan(values[i]);
    }
    if (known)
        return list;
    json_decref(list);
    return json_null();
}

static void add_means(json_t *object, const struct results *results, const struct measure *measure)
{
    double *const means = lasting(measure->width + 1, sizeof *means);
    double *const margins = lasting(measure->width + 1, sizeof *margins);
    for (size_t i = 0; i < measure->width; i++) {
        const ppl_tally tally = results_tally(results, measure->name, i);
        means[i] = tally.mean;
        margins[i] = ppl_tally_margin(&tally);
    }
    json_object_set_new(object, measure->name, values_json(measure, means, number_json));
    json_object_set_new(object, lasting_text("%s_ci95", measure->name),
                        values_json(measure, margins, number_json));
}

static json_t *each_run_json(const struct results *results)
{
    json_t *const object = json_object();
    for (size_t i = 0; i < results->measure_count; i++) {
        const struct measure *const measure = &results->measures[i];
        json_t *const runs = json_array();
        for (size_t run = 0; run < results->runs; run++)
            json_array_append_new(
                runs, values_json(measure, measure->values + run * measure->width, run_value_json));
        json_object_set_new(object, measure->name, runs);
    }
    return object;
}

static json_t *variant_json(const struct results *results, bool is_shard)
{
    json_t *const object = json_copy(results->facts);
    json_object_set_new(object, "first_run", json_integer((json_int_t)results->first_run));
    json_object_set_new(object, "runs", json_integer((json_int_t)results->runs));
    for (size_t i = 0; i < results->measure_count; i++)
        add_means(object, results, &results->measures[i]);
    json_object_set_new(object, "ns_per_step", number_json(results_ns_per_step(results)));
    if (is_shard)
        json_object_set_new(object, "per_run", each_run_json(results));
    return object;
}

void print_results_json(size_t count, const struct results *variants, bool is_shard)
{
    json_t *const list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, variant_json(&variants[i], is_shard));
    json_t *const whole = count == 1 ? json_incref(json_array_get(list, 0))
                                     : json_pack("{sOso}", "comparison", list, "embodiment_index",
                                                 number_json(results_embodiment(count, variants)));
    json_dumpf(whole, stdout, 0);
    putchar('\n');
    json_decref(whole);
    json_decref(list);
}

const char *tally_text(ppl_tally tally)
{
    const double size = fabs(tally.mean);
    const double margin = ppl_tally_margin(&tally);
    if (isnan(tally.mean))
        return "unknown";
    if (!(margin > 0))
        return lasting_text(size >= 1000 ? "%.0f" : "%.4g", tally.mean);
    const int decimals = (int)fmin(fmax(1 - floor(log10(margin)), 0), 9);
    return lasting_text("%.*f +/- %.*f", decimals, tally.mean, decimals, margin);
}
