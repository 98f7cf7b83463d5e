#include "study/results/store.h"

#include "base/grow.h"

#include <math.h>

ppl_status ppl_results_new(size_t variant_count, ppl_results **results, ppl_error *error)
{
    ppl_results *const made = calloc(1, sizeof *made + variant_count * sizeof *made->variants);
    while (made && made->variant_count < variant_count)
        if (!(made->variants[made->variant_count++].facts = json_object())) {
            ppl_results_free(made);
            return PPL_OUT_OF_MEMORY(error);
        }
    *results = made;
    return made ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

void ppl_results_free(ppl_results *results)
{
    for (size_t i = 0; results && i < results->variant_count; i++) {
        const struct ppl_variant_results *const own = &results->variants[i];
        for (size_t j = 0; j < own->measure_count; j++) {
            free(own->measures[j].name);
            free(own->measures[j].values);
        }
        free(own->measures);
        json_decref(own->facts);
        ppl_choices_free(own->choices);
    }
    free(results);
}

static struct ppl_measure *find_measure(const ppl_results *results, size_t variant,
                                        const char *name)
{
    for (size_t i = 0; ppl_results_measure_at(results, variant, i); i++)
        if (strcmp(results->variants[variant].measures[i].name, name) == 0)
            return &results->variants[variant].measures[i];
    return NULL;
}

ppl_status ppl_results_record(ppl_results *results, size_t variant, uint64_t run, const char *name,
                              bool is_list, size_t width, size_t stride, const double *values,
                              ppl_error *error)
{
    if (width > PPL_MOST_VALUES / results->runs)
        return PPL_FAIL(error, PPL_E_LIMIT, "%s: too many values to hold; make fewer runs at once",
                        name);
    struct ppl_variant_results *const own = &results->variants[variant];
    struct ppl_measure *measure = find_measure(results, variant, name);
    if (!measure) {
        PPL_TRY(PPL_GROW(own->measures, own->measure_capacity, own->measure_count + 1, error));
        const struct ppl_measure added = {
            strdup(name), is_list, width,
            calloc((size_t)results->runs * width + 1, sizeof(double))};
        if (!added.name || !added.values) {
            free(added.name), free(added.values);
            return PPL_OUT_OF_MEMORY(error);
        }
        *(measure = &own->measures[own->measure_count++]) = added;
    }
    if (measure->width != width)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: one run has %zu values and another %zu", name,
                        measure->width, width);
    for (size_t i = 0; i < width; i++)
        measure->values[(run - results->first_run) * width + i] = values[i * stride];
    return PPL_OK;
}

ppl_tally ppl_measure_tally(const struct ppl_measure *measure, uint64_t runs, size_t position)
{
    ppl_tally tally = {0};
    for (uint64_t run = 0; measure && position < measure->width && run < runs; run++)
        if (!isnan(measure->values[run * measure->width + position]))
            ppl_tally_add(&tally, measure->values[run * measure->width + position]);
    return tally.count ? tally : (ppl_tally){.mean = NAN};
}

size_t ppl_results_variants(const ppl_results *results)
{
    return results->variant_count;
}

uint64_t ppl_results_runs(const ppl_results *results)
{
    return results->runs;
}

static const json_t *find_fact(const ppl_results *results, size_t variant, const char *name)
{
    return variant < results->variant_count
               ? json_object_get(results->variants[variant].facts, name)
               : NULL;
}

const char *ppl_results_text(const ppl_results *results, size_t variant, const char *name)
{
    const char *const text = json_string_value(find_fact(results, variant, name));
    return text ? text : "";
}

double ppl_results_number(const ppl_results *results, size_t variant, const char *name)
{
    if (variant < results->variant_count && strcmp(name, "ns_per_step") == 0)
        return results->variants[variant].seconds * 1e9 / results->variants[variant].timed_steps;
    const json_t *const fact = find_fact(results, variant, name);
    return json_is_number(fact)    ? json_number_value(fact)
           : json_is_boolean(fact) ? (double)json_is_true(fact)
                                   : NAN;
}

const char *ppl_results_measure_at(const ppl_results *results, size_t variant, size_t index)
{
    const bool exists =
        variant < results->variant_count && index < results->variants[variant].measure_count;
    return exists ? results->variants[variant].measures[index].name : NULL;
}

size_t ppl_results_width(const ppl_results *results, size_t variant, const char *name)
{
    const struct ppl_measure *const measure = find_measure(results, variant, name);
    return measure ? measure->width : 0;
}

ppl_tally ppl_results_tally(const ppl_results *results, size_t variant, const char *name,
                            size_t position)
{
    return ppl_measure_tally(find_measure(results, variant, name), results->runs, position);
}

static bool has_fact(const ppl_results *results, size_t variant, const char *name,
                     const char *value)
{
    return strcmp(ppl_results_text(results, variant, name), value) == 0;
}

double ppl_results_embodiment(const ppl_results *results)
{
    for (size_t oracle = 0; oracle < results->variant_count; oracle++)
        for (size_t bound = 0; bound < results->variant_count; bound++)
            if (has_fact(results, oracle, "strategy", "vi-oracle") &&
                has_fact(results, bound, "strategy", "unembodied") &&
                has_fact(results, bound, "prior", ppl_results_text(results, oracle, "prior")))
                return ppl_embodiment_index(
                    ppl_results_tally(results, oracle, "curve_area", 0).mean,
                    ppl_results_tally(results, bound, "curve_area", 0).mean);
    return NAN;
}

const ppl_choice_fit *ppl_results_choices(const ppl_results *results, size_t variant)
{
    return variant < results->variant_count ? results->variants[variant].fit : NULL;
}
