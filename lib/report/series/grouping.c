/* Which inputs belong together, and what each series is called. */
#include "base/check.h"
#include "io/provenance.h"
#include "report/series/series.h"

#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

static int compare(uint64_t one, uint64_t other)
{
    return (one > other) - (one < other);
}

/* Logs come before checkpoints, and early runs before late ones. */
static int by_run(const void *one, const void *other)
{
    const struct input *const a = one;
    const struct input *const b = other;
    if (a->is_log != b->is_log)
        return a->is_log ? -1 : 1;
    return a->first_run != b->first_run ? compare(a->first_run, b->first_run)
                                        : compare(a->order, b->order);
}

/* The start of the one number in which two texts differ, in the first; else NULL. */
static const char *differing_number(const char *one, const char *other)
{
    size_t same = 0;
    while (one[same] && one[same] == other[same])
        same++;
    while (same > 0 && strchr(DIGITS, one[same - 1]))
        same--;
    const size_t length = strspn(one + same, DIGITS);
    const size_t other_length = strspn(other + same, DIGITS);
    return length && other_length && strcmp(one + same + length, other + same + other_length) == 0
               ? one + same
               : NULL;
}

static bool may_be_shards(const struct input *one, const struct input *other)
{
    return !one->name[0] && !other->name[0] && one->is_log == other->is_log &&
           one->has_light == other->has_light && one->has_model == other->has_model &&
           ppl_is_same_study(one->study, other->study) && one->first_run != other->first_run &&
           memcmp(&one->layout, &other->layout, sizeof one->layout) == 0;
}

/* Whether the logs are shards whatever their names: alike, and each starting at another run. */
static bool are_all_shards(const ppl_report *report)
{
    for (size_t i = 1; i < report->input_count && report->inputs[i].is_log; i++)
        if (!may_be_shards(&report->inputs[i - 1], &report->inputs[i]))
            return false;
    return true;
}

/* Names shards without their number: both s.3.vi and s.4.vi give s.vi. */
static void name_shards(struct series *series, const char *number)
{
    const char *const name = basename(series->first->stem);
    if (number < name)
        return;
    const char *rest = number + strspn(number, DIGITS);
    if (number > name && strchr("._-", number[-1]))
        number--;
    else if (number == name)
        rest += strspn(rest, "._-");
    snprintf(series->name, NAME_SIZE, "%.*s%s", (int)(number - name), name,
             number == name && !*rest ? "study" : rest);
}

static size_t series_for(ppl_report *report, const struct input *input, bool all_shards)
{
    for (const struct input *placed = report->inputs; placed < input; placed++)
        if (strcmp(placed->name, input->name) == 0 &&
            (input->name[0] || strcmp(placed->stem, input->stem) == 0))
            return placed->series;
    for (size_t i = 0; i < report->series_count; i++) {
        const struct input *const first = report->series[i].first;
        const char *const number = differing_number(first->stem, input->stem);
        if (!may_be_shards(first, input) || !(number || (all_shards && input->is_log)))
            continue;
        if (number)
            name_shards(&report->series[i], number);
        return i;
    }
    struct series *const made = &report->series[report->series_count];
    made->first = input;
    snprintf(made->name, NAME_SIZE, "%s", input->name[0] ? input->name : basename(input->stem));
    return report->series_count++;
}

/* Files of one stem in several folders are told apart by their whole paths. */
static void tell_apart(ppl_report *report)
{
    struct series *const end = report->series + report->series_count;
    for (struct series *one = report->series; one < end; one++) {
        char name[NAME_SIZE];
        memcpy(name, one->name, NAME_SIZE);
        for (struct series *other = one + 1; other < end; other++)
            if (strcmp(other->name, name) == 0) {
                if (!one->first->name[0])
                    snprintf(one->name, NAME_SIZE, "%s", one->first->stem);
                if (!other->first->name[0])
                    snprintf(other->name, NAME_SIZE, "%s", other->first->stem);
            }
    }
}

ppl_status ppl_report_group(ppl_report *report, ppl_error *error)
{
    if (report->input_count == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the report has no log or checkpoint to draw");
    if (!(report->series = calloc(report->input_count, sizeof *report->series)))
        return PPL_OUT_OF_MEMORY(error);
    qsort(report->inputs, report->input_count, sizeof *report->inputs, by_run);
    const bool all_shards = are_all_shards(report);
    report->series_count = 0;
    for (size_t i = 0; i < report->input_count; i++) {
        struct input *const input = &report->inputs[i];
        input->series = series_for(report, input, all_shards);
        const struct input *const first = report->series[input->series].first;
        if (first->has_light != input->has_light)
            return PPL_FAIL(error, PPL_E_ARGUMENT,
                            "%s and %s have one name, but only one is of a light seeker",
                            first->path, input->path);
    }
    tell_apart(report);
    return PPL_OK;
}
