/* Checking that shards hold each run of a study once. */
#include "base/check.h"

#include <inttypes.h>
#include <ppl/report.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_RANGES = 6 };

struct ranges {
    const char *fault;
    uint64_t count; /* of ranges, those past the most that are kept included */
    uint64_t first[MOST_RANGES], last[MOST_RANGES];
    uint64_t latest;
};

static void note(struct ranges *ranges, uint64_t first, uint64_t last)
{
    if (ranges->count == 0 || first > ranges->latest + 1)
        if (ranges->count++ < MOST_RANGES)
            ranges->first[ranges->count - 1] = first;
    if (ranges->count <= MOST_RANGES)
        ranges->last[ranges->count - 1] = last;
    ranges->latest = last;
}

static void tell(const struct ranges *ranges, ppl_error *text)
{
    for (size_t i = 0; i < ranges->count && i < MOST_RANGES; i++) {
        if (i == 0)
            ppl_fail(text, PPL_OK, "%s%s%s:", text->message, text->message[0] ? "; " : "",
                     ranges->fault);
        ppl_fail(text, PPL_OK, "%s%s %" PRIu64, text->message, i ? "," : "", ranges->first[i]);
        if (ranges->last[i] > ranges->first[i])
            ppl_fail(text, PPL_OK, "%s-%" PRIu64, text->message, ranges->last[i]);
    }
    if (ranges->count > MOST_RANGES)
        ppl_fail(text, PPL_OK, "%s and more, up to %" PRIu64, text->message, ranges->latest);
}

static int by_number(const void *one, const void *other)
{
    const uint64_t *const a = one;
    const uint64_t *const b = other;
    return (*a > *b) - (*a < *b);
}

ppl_status ppl_report_check_runs(size_t count, uint64_t *runs, uint64_t first_run,
                                 uint64_t expected, ppl_error *error)
{
    struct ranges missing = {.fault = "missing runs"};
    struct ranges doubled = {.fault = "doubled runs"};
    struct ranges outside = {.fault = "runs outside the study"};
    if (count > 0)
        qsort(runs, count, sizeof *runs, by_number);
    uint64_t due = first_run;
    for (size_t i = 0; i < count; i++) {
        if (runs[i] < first_run || (expected && runs[i] - first_run >= expected)) {
            note(&outside, runs[i], runs[i]);
            continue;
        }
        if (runs[i] < due)
            note(&doubled, runs[i], runs[i]);
        else if (runs[i] > due)
            note(&missing, due, runs[i] - 1);
        due = runs[i] + 1;
    }
    if (due - first_run < expected)
        note(&missing, due, first_run + expected - 1);

    ppl_error text = {""};
    tell(&missing, &text);
    tell(&doubled, &text);
    tell(&outside, &text);
    return text.message[0] ? PPL_FAIL(error, PPL_E_FORMAT, "%s", text.message) : PPL_OK;
}
