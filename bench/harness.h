/* Timing and printing for the benchmarks, so that all of them measure and read alike. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <ppl/ppl.h>
#include <stdio.h>

/* Where calls leave the cause that must() prints: must(f(x, &why)). */
extern ppl_error why;

/* Ends the benchmark if status is a failure. */
void must(ppl_status status);

/* An explorer and its body. */
struct trip {
    ppl_body *body;
    ppl_agent *agent;
};

struct trip start_trip(const char *spec, const ppl_setting *of_body, const ppl_setting *of_explorer,
                       ppl_seed seed);
void end_trip(struct trip trip);

double now_ns(void);

/* Does a piece of work count times. */
typedef void work_fn(void *context, uint64_t count);

/* The time for one piece of work: the best of five batches, each of at least 20 ms. */
double best_ns(work_fn *work, void *context);

/* Keeps the compiler from dropping the computation of value. */
void keep(double value);

struct cost {
    double ns;
    double peak_mb;
    double processor_ns; /* summed over its threads */
};

/* The cost of a shell command, such as "ppl-pig --steps 100": the best of repeats. */
struct cost run_command(unsigned repeats, const char *format, ...) PPL_PRINTF(2, 3);

/* The cost of one call of work, made in a process of its own. */
struct cost run_alone(work_fn *work, void *context, uint64_t count);

/* A path in a folder that is removed when the benchmark ends; valid as long as named()'s. */
const char *scratch_path(const char *name);

/* Writes an input of about so many cells, states or rows. */
typedef void write_fn(FILE *file, int size);

/* Has write fill a scratch file, in place of the last, and returns its path. */
const char *written(write_fn *write, int size);

/* Starts a table, and says what its ratios are measured against. */
void heading(const char *title, const char *baseline);

/* One line: what was done, its time, how many times faster than baseline_ns (or 0), a remark. */
void row(const char *what, double ns, double baseline_ns, const char *format, ...) PPL_PRINTF(4, 5);

/* Formats a row's name; valid for 31 more calls. */
const char *named(const char *format, ...) PPL_PRINTF(1, 2);

#endif
