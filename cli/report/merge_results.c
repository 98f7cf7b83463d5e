/* The JSON of shards as one study's: every run's values are recorded again, and printed as ever. */
#include "common/program.h"
#include "common/results.h"
#include "report/shards.h"

#include <errno.h>
#include <math.h>
#include <ppl/report.h>
#include <string.h>

/* One variant's results in one shard. */
struct part {
    const char *path;
    json_t *object, *per_run;
    uint64_t first_run;
    size_t runs;
};

/* A file may hold several shards, one after another, as GNU parallel prints them. */
static void read_shards(const char *path, json_t *shards, json_t *paths)
{
    FILE *const file = fopen(path, "rbe");
    if (!file)
        refuse("%s: %s", path, strerror(errno));
    const size_t before = json_array_size(shards);
    for (int next = 0; (next = getc(file)) != EOF;) {
        if (next && strchr(" \t\r\n\xEF\xBB\xBF", next)) /* space, or a byte order mark */
            continue;
        ungetc(next, file);
        json_error_t fault;
        json_t *const shard =
            json_loadf(file, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &fault);
        if (!shard)
            refuse("%s is not the output of --json: %s", path, fault.text);
        json_array_append_new(shards, shard);
        json_array_append_new(paths, text_json(path));
    }
    if (json_array_size(shards) == before)
        refuse("%s is empty: run that shard again", path);
    fclose(file);
}

static size_t variants_in(const json_t *shard)
{
    const size_t count = json_array_size(json_object_get(shard, "comparison"));
    return count ? count : 1;
}

static struct part part_of(json_t *shard, const char *path, size_t variant)
{
    json_t *const listed = json_array_get(json_object_get(shard, "comparison"), variant);
    json_t *const object = listed ? listed : shard;
    const json_t *const first = json_object_get(object, "first_run");
    json_t *const per_run = json_object_get(object, "per_run");
    const size_t runs = json_array_size(json_object_get(per_run, "steps"));
    if (runs == 0 || !json_is_integer(first) || json_integer_value(first) < 0)
        refuse("%s does not list its runs: make each shard with --first-run and --json", path);
    return (struct part){path, object, per_run, (uint64_t)json_integer_value(first), runs};
}

static _Noreturn void refuse_mixture(const struct part *one, const struct part *other,
                                     const char *key)
{
    refuse("%s and %s are not of one study: they differ in %s", one->path, other->path, key);
}

/* What was run: all that is not a measure, its interval, or about the shard. */
static json_t *facts_of(const struct part *part)
{
    json_t *const facts = json_copy(part->object);
    static const char *const own[] = {"first_run", "runs", "ns_per_step", "per_run"};
    for (size_t i = 0; i < sizeof own / sizeof own[0]; i++)
        json_object_del(facts, own[i]);
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach(part->per_run, name, values)
    {
        json_object_del(facts, name);
        json_object_del(facts, lasting_text("%s_ci95", name));
    }
    return facts;
}

static void check_alike(const struct part *first, json_t *facts, const struct part *other)
{
    json_t *const others = facts_of(other);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(facts, name, value)
    {
        if (!json_equal(value, json_object_get(others, name)))
            refuse_mixture(first, other, name);
    }
    if (json_object_size(others) != json_object_size(facts) ||
        json_object_size(other->per_run) != json_object_size(first->per_run))
        refuse_mixture(first, other, "what they measure");
    json_decref(others);
}

static json_t *value_of(const struct part *part, const char *name, size_t run)
{
    return json_array_get(json_object_get(part->per_run, name), run);
}

/* An explorer takes all of --steps unless it reached its second stage. */
static void check_steps(const struct part *parts, size_t count)
{
    const struct part *first = NULL;
    const json_t *steps = NULL;
    for (const struct part *part = parts; part < parts + count; part++)
        for (size_t run = 0; run < part->runs; run++) {
            if (!json_is_null(value_of(part, "first_stage_steps", run)))
                continue;
            if (first && !json_equal(steps, value_of(part, "steps", run)))
                refuse_mixture(first, part, "steps");
            first = part;
            steps = value_of(part, "steps", run);
        }
}

static double number_in(const json_t *value)
{
    const char *const word = json_string_value(value);
    if (word && strcmp(word + (word[0] == '-'), "inf") == 0)
        return word[0] == '-' ? -INFINITY : INFINITY;
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static void record_measure(struct results *results, const struct part *parts, size_t count,
                           const char *name)
{
    /* A list of which nothing is known is null, so any run that has one gives the width. */
    const json_t *list = NULL;
    for (const struct part *part = parts; part < parts + count; part++)
        for (size_t run = 0; run < part->runs && !list; run++)
            if (json_is_array(value_of(part, name, run)))
                list = value_of(part, name, run);
    const size_t width = list ? json_array_size(list) : 1;
    double *const values = lasting(width + 1, sizeof *values);
    ppl_error error = {""};
    for (const struct part *part = parts; part < parts + count; part++)
        for (size_t run = 0; run < part->runs; run++) {
            const json_t *const value = value_of(part, name, run);
            const bool fits = list ? json_is_array(value) && json_array_size(value) == width
                                   : !isnan(number_in(value));
            if (!fits && !json_is_null(value))
                refuse_mixture(parts, part, name);
            for (size_t i = 0; i < width; i++)
                values[i] = number_in(list ? json_array_get(value, i) : value);
            must(results_record(results, part->first_run + run, name, list, width, values, &error),
                 &error);
        }
}

static size_t check_runs(const struct part *parts, size_t count, struct whole_study study)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += parts[i].runs;
    uint64_t *const runs = lasting(total, sizeof *runs);
    for (size_t i = 0, at = 0; i < count; i++)
        for (size_t run = 0; run < parts[i].runs; run++)
            runs[at++] = parts[i].first_run + run;
    ppl_error error = {""};
    must(ppl_report_check_runs(total, runs, study.first_run, study.runs, &error), &error);
    return total;
}

static struct results merge_variant(const struct part *parts, size_t count,
                                    struct whole_study study)
{
    struct results results = {.facts = facts_of(parts), .first_run = study.first_run};
    for (const struct part *part = parts; part < parts + count; part++) {
        check_alike(parts, results.facts, part);
        const double steps = number_in(json_object_get(part->object, "steps")) * (double)part->runs;
        results.timed_steps += steps;
        results.seconds += steps * number_in(json_object_get(part->object, "ns_per_step")) / 1e9;
    }
    check_steps(parts, count);
    results.runs = check_runs(parts, count, study);
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach(parts->per_run, name, values)
    {
        record_measure(&results, parts, count, name);
    }
    return results;
}

void merge_results(const struct command_line *line, struct whole_study study)
{
    json_t *const shards = json_array();
    json_t *const paths = json_array();
    for (int i = 0; i < line->operand_count; i++)
        read_shards(line->operands[i], shards, paths);
    const size_t count = json_array_size(shards);
    const size_t variants = variants_in(json_array_get(shards, 0));
    struct part *const parts = lasting(count, sizeof *parts);
    struct results *const merged = lasting(variants, sizeof *merged);
    for (size_t variant = 0; variant < variants; variant++) {
        for (size_t i = 0; i < count; i++) {
            json_t *const shard = json_array_get(shards, i);
            parts[i] = part_of(shard, json_string_value(json_array_get(paths, i)), variant);
            if (variants_in(shard) != variants)
                refuse_mixture(parts, &parts[i], "what they compare");
        }
        merged[variant] = merge_variant(parts, count, study);
    }
    print_results_json(variants, merged, given_value(line, "first-run") != NULL);
    for (size_t variant = 0; variant < variants; variant++)
        json_decref(merged[variant].facts);
    json_decref(shards);
    json_decref(paths);
}
