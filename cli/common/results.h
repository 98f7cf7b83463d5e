/* What the runs of a study measured, kept run by run so that means are added in a fixed order. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include <jansson.h>
#include <ppl/ppl.h>

/* Half a gigabyte for one measure. Larger studies are run as shards. */
#define MOST_VALUES 67108864

enum { MOST_MEASURES = 16 };

struct measure {
    const char *name;
    bool is_list;
    size_t width;       /* 1 unless it is a list */
    double *values;     /* [runs][width]; NaN where unknown */
    ppl_tally *tallies; /* [width + 1], filled when first asked for; the last says so */
};

struct results {
    json_t *facts; /* what is the same for every run */
    uint64_t first_run, runs;
    struct measure measures[MOST_MEASURES];
    size_t measure_count;
    double seconds, timed_steps;
};

/* Keeps what one run measured. Every run must give a measure the same width. */
ppl_status results_record(struct results *results, uint64_t run, const char *name, bool is_list,
                          size_t width, const double *values, ppl_error *error);

/* The width of a measure; 0 if no run recorded it. */
size_t results_width(const struct results *results, const char *name);

/* One position of a measure, over the runs that know it. Its mean is NaN if none does. */
ppl_tally results_tally(const struct results *results, const char *name, size_t position);

double results_mean(const struct results *results, const char *name, size_t position);

/* A fact that is text; empty if there is none. */
const char *results_fact(const struct results *results, const char *name);

double results_ns_per_step(const struct results *results);

/* The embodiment index, if the variants include the two strategies that define it; else NaN. */
double results_embodiment(size_t count, const struct results *variants);

/* Prints one variant, or a comparison of several, as JSON. A shard lists each run, for merging. */
void print_results_json(size_t count, const struct results *variants, bool is_shard);

/* A number for JSON: whole if it is, and null unless it is finite. */
json_t *number_json(double number);

/* Text for JSON, with question marks for bytes above ASCII if it is not UTF-8. */
json_t *text_json(const char *text);

/* A mean for a person, with its interval if it has one: "38.2 +/- 0.4". */
const char *tally_text(ppl_tally tally);

#endif
