/* The JSON of shards as one study's results: every run's values are recorded again. */
#include "base/grow.h"
#include "study/results/extent.h"
#include "study/results/json.h"
#include "study/results/store.h"

#include <errno.h>
#include <math.h>
#include <ppl/report.h>
#include <ppl/study.h>

struct shard {
    const char *path;
    json_t *whole;

    /* Of the variant being merged. */
    json_t *object, *per_run;
    uint64_t first_run;
    size_t runs;
};

struct merger {
    struct shard *shards, *end;
    size_t capacity;
    struct ppl_extent extent;
    uint64_t *runs; /* scratch, as is values */
    double *values;
    size_t run_capacity, value_capacity;
    ppl_results *results;
};

/* A file may hold several shards, one after another, as GNU parallel prints them. */
static ppl_status read_shards(struct merger *merger, const char *path, FILE *file, ppl_error *error)
{
    const size_t before = (size_t)(merger->end - merger->shards);
    size_t count = before;
    for (int next = 0; (next = getc(file)) != EOF;) {
        if (next && strchr(" \t\r\n\xEF\xBB\xBF", next)) /* space, or a byte order mark */
            continue;
        ungetc(next, file);
        PPL_TRY(PPL_GROW(merger->shards, merger->capacity, count + 1, error));
        merger->end = merger->shards + count++;
        json_error_t fault;
        json_t *const whole =
            json_loadf(file, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &fault);
        if (!whole)
            return PPL_FAIL(error, PPL_E_FORMAT, "%s is not the output of --json: %s", path,
                            fault.text);
        *merger->end++ = (struct shard){.path = path, .whole = whole};
    }
    if (ferror(file))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: %s", path, strerror(errno));
    return count > before
               ? PPL_OK
               : PPL_FAIL(error, PPL_E_FORMAT, "%s is empty: run that shard again", path);
}

static ppl_status refuse_mixture(const struct shard *one, const struct shard *other,
                                 const char *key, ppl_error *error)
{
    return PPL_FAIL(error, PPL_E_FORMAT, "%s and %s are not of one study: they differ in %s",
                    one->path, other->path, key);
}

static size_t variants_in(const struct shard *shard)
{
    const size_t count = json_array_size(json_object_get(shard->whole, "comparison"));
    return count ? count : 1;
}

static ppl_status select_variant(struct shard *shard, size_t variant, ppl_error *error)
{
    json_t *const listed = json_array_get(json_object_get(shard->whole, "comparison"), variant);
    shard->object = listed ? listed : shard->whole;
    shard->per_run = json_object_get(shard->object, "per_run");
    shard->runs = json_array_size(json_object_get(shard->per_run, "steps"));
    const json_t *const first = json_object_get(shard->object, "first_run");
    shard->first_run = (uint64_t)json_integer_value(first);
    if (shard->runs > 0 && json_is_integer(first) && json_integer_value(first) >= 0)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_FORMAT,
                    "%s does not list its runs: make each shard with --first-run and --json",
                    shard->path);
}

/* What was run: all that is not a measure, its interval, or about the shard. */
static bool is_fact(const struct shard *shard, const char *name)
{
    static const char *const own[] = {"first_run", "runs", "ns_per_step", "per_run"};
    for (size_t i = 0; i < PPL_COUNT_OF(own); i++)
        if (strcmp(name, own[i]) == 0)
            return false;
    const char *const twin = strstr(name, "_ci95");
    const size_t length = twin ? (size_t)(twin - name) : strlen(name);
    return !json_object_getn(shard->per_run, name, length) && !ppl_json_is_family(name, length);
}

static ppl_status take_facts(const struct shard *first, const struct shard *other, json_t *facts,
                             ppl_error *error)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(first->object, name, value)
    {
        if (!is_fact(first, name))
            continue;
        if (!json_equal(value, json_object_get(other->object, name)))
            return refuse_mixture(first, other, name, error);
        if (json_object_set(facts, name, value) != 0)
            return PPL_OUT_OF_MEMORY(error);
    }
    return json_object_size(other->object) == json_object_size(first->object)
               ? PPL_OK
               : refuse_mixture(first, other, "what they measure", error);
}

static json_t *value_of(const struct shard *shard, const char *name, size_t run)
{
    return json_array_get(json_object_get(shard->per_run, name), run);
}

/* An explorer takes all of its steps unless it reached its second stage. */
static ppl_status check_runs(struct merger *merger, ppl_error *error)
{
    const struct shard *first = NULL;
    const json_t *steps = NULL;
    size_t count = 0;
    for (const struct shard *shard = merger->shards; shard < merger->end; shard++) {
        PPL_TRY(PPL_GROW(merger->runs, merger->run_capacity, count + shard->runs, error));
        for (size_t run = 0; run < shard->runs; run++) {
            merger->runs[count++] = shard->first_run + run;
            if (!json_is_null(value_of(shard, "first_stage_steps", run)))
                continue;
            if (first && !json_equal(steps, value_of(shard, "steps", run)))
                return refuse_mixture(first, shard, "steps", error);
            first = shard;
            steps = value_of(shard, "steps", run);
        }
    }
    merger->results->runs = count;
    return ppl_report_check_runs(count, merger->runs, merger->extent.first_run, merger->extent.runs,
                                 error);
}

static double number_in(const json_t *value)
{
    const char *const word = json_string_value(value);
    if (word && strcmp(word + (word[0] == '-'), "inf") == 0)
        return word[0] == '-' ? -INFINITY : INFINITY;
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static ppl_status take_measure(struct merger *merger, size_t variant, const char *name,
                               ppl_error *error)
{
    /* A list of which nothing is known is null, so any run that has one gives the width. */
    const json_t *list = NULL;
    for (const struct shard *shard = merger->shards; shard < merger->end; shard++)
        for (size_t run = 0; run < shard->runs && !list; run++)
            if (json_is_array(value_of(shard, name, run)))
                list = value_of(shard, name, run);
    const size_t width = list ? json_array_size(list) : 1;
    PPL_TRY(PPL_GROW(merger->values, merger->value_capacity, width, error));
    for (const struct shard *shard = merger->shards; shard < merger->end; shard++)
        for (size_t run = 0; run < shard->runs; run++) {
            const json_t *const value = value_of(shard, name, run);
            const bool fits = list ? json_is_array(value) && json_array_size(value) == width
                                   : !isnan(number_in(value));
            if (!fits && !json_is_null(value))
                return refuse_mixture(merger->shards, shard, name, error);
            for (size_t i = 0; i < width; i++)
                merger->values[i] = number_in(list ? json_array_get(value, i) : value);
            PPL_TRY(ppl_results_record(merger->results, variant, shard->first_run + run, name, list,
                                       width, 1, merger->values, error));
        }
    return PPL_OK;
}

static ppl_status merge_variant(struct merger *merger, size_t variant, ppl_error *error)
{
    struct ppl_variant_results *const own = &merger->results->variants[variant];
    for (struct shard *shard = merger->shards; shard < merger->end; shard++) {
        if (variants_in(shard) != merger->results->variant_count)
            return refuse_mixture(merger->shards, shard, "what they compare", error);
        PPL_TRY(select_variant(shard, variant, error));
        PPL_TRY(take_facts(merger->shards, shard, own->facts, error));
        const double steps =
            number_in(json_object_get(shard->object, "steps")) * (double)shard->runs;
        own->timed_steps += steps;
        own->seconds += steps * number_in(json_object_get(shard->object, "ns_per_step")) / 1e9;
    }
    PPL_TRY(check_runs(merger, error));
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach(merger->shards->per_run, name, values)
    {
        PPL_TRY(take_measure(merger, variant, name, error));
    }
    return PPL_OK;
}

static ppl_status merge(struct merger *merger, size_t count, const char *const *paths,
                        const ppl_setting *settings, ppl_error *error)
{
    PPL_TRY(ppl_extent_read(settings, &merger->extent, error));
    for (size_t i = 0; i < count; i++) {
        FILE *const file = fopen(paths[i], "rbe");
        if (!file)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: %s", paths[i], strerror(errno));
        const ppl_status status = read_shards(merger, paths[i], file, error);
        fclose(file);
        PPL_TRY(status);
    }
    if (!merger->shards)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no shard to merge");
    PPL_TRY(ppl_results_new(variants_in(merger->shards), &merger->results, error));
    merger->results->first_run = merger->extent.first_run;
    merger->results->is_shard = ppl_settings_value(settings, "first-run");
    for (size_t variant = 0; variant < merger->results->variant_count; variant++)
        PPL_TRY(merge_variant(merger, variant, error));
    return PPL_OK;
}

ppl_status ppl_study_merge_results(size_t count, const char *const *paths,
                                   const ppl_setting *settings, ppl_results **results,
                                   ppl_error *error)
{
    struct merger merger = {0};
    const ppl_status status = merge(&merger, count, paths, settings, error);
    for (const struct shard *shard = merger.shards; shard != merger.end; shard++)
        json_decref(shard->whole);
    free(merger.shards);
    free(merger.runs);
    free(merger.values);
    if (status == PPL_OK)
        *results = merger.results;
    else
        ppl_results_free(merger.results);
    return status;
}
