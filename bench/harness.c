#include "harness.h"

#include "../lib/base/folder.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

ppl_error why;

void must(ppl_status status)
{
    if (status == PPL_OK)
        return;
    fprintf(stderr, "benchmark failed: %s: %s\n", ppl_status_message(status), why.message);
    exit(1);
}

struct trip start_trip(const char *spec, const ppl_setting *of_body, const ppl_setting *of_explorer,
                       ppl_seed seed)
{
    struct trip trip;
    must(ppl_body_open(spec, of_body, seed, NULL, &trip.body, &why));
    must(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(trip.body), of_explorer, seed,
                       &trip.agent, &why));
    return trip;
}

void end_trip(struct trip trip)
{
    ppl_agent_free(trip.agent);
    ppl_body_free(trip.body);
}

double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double batch_ns(work_fn *work, void *context, uint64_t count)
{
    const double start = now_ns();
    work(context, count);
    return now_ns() - start;
}

double best_ns(work_fn *work, void *context)
{
    uint64_t count = 1;
    double best = 0;
    while ((best = batch_ns(work, context, count)) < 20e6)
        count *= 2;
    for (int batch = 1; batch < 5; batch++)
        best = fmin(best, batch_ns(work, context, count));
    return best / (double)count;
}

void keep(double value)
{
    __asm__ volatile("" : : "g"(value));
}

struct cost run_alone(work_fn *work, void *context, uint64_t count)
{
    fflush(stdout);
    const double start = now_ns();
    const pid_t child = fork();
    if (child == 0) {
        work(context, count);
        fflush(stdout);
        _exit(0);
    }
    int status = 0;
    struct rusage usage = {0};
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
        must(ppl_fail(&why, PPL_E_SYSTEM, "a child process ended with status %d", status));
    struct timeval busy;
    timeradd(&usage.ru_utime, &usage.ru_stime, &busy);
    return (struct cost){now_ns() - start, (double)usage.ru_maxrss / 1024,
                         (double)busy.tv_sec * 1e9 + (double)busy.tv_usec * 1e3};
}

static void become_command(void *command, uint64_t count)
{
    (void)count;
    if (freopen("/dev/null", "w", stdout))
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

struct cost run_command(unsigned repeats, const char *format, ...)
{
    char command[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);

    struct cost best = {.ns = INFINITY};
    while (repeats-- > 0) {
        const struct cost cost = run_alone(become_command, command, 1);
        if (cost.ns < best.ns)
            best = cost;
    }
    return best;
}

static char scratch_folder[] = "/tmp/ppl-bench-XXXXXX";

static void remove_scratch(void)
{
    ppl_remove_folder(scratch_folder);
}

const char *scratch_path(const char *name)
{
    static bool made;
    if (!made) {
        if (!mkdtemp(scratch_folder))
            must(ppl_fail(&why, PPL_E_SYSTEM, "cannot make %s", scratch_folder));
        atexit(remove_scratch);
        made = true;
    }
    return named("%s/%s", scratch_folder, name);
}

const char *written(write_fn *write, int size)
{
    const char *const path = scratch_path("input");
    FILE *const file = fopen(path, "w");
    if (file)
        write(file, size);
    if (!file || fclose(file) != 0)
        must(ppl_fail(&why, PPL_E_SYSTEM, "cannot write %s", path));
    return path;
}

void heading(const char *title, const char *baseline)
{
    printf("\n%s\n  (ratio: how many times faster than %s)\n", title, baseline);
}

void row(const char *what, double ns, double baseline_ns, const char *format, ...)
{
    static const char *const units[] = {"ns", "us", "ms", "s "};
    size_t unit = 0;
    while (unit < 3 && ns >= 2 * pow(1000, (double)unit + 1))
        unit++;
    printf("  %-48s %8.1f %s", what, ns / pow(1000, (double)unit), units[unit]);
    if (baseline_ns > 0)
        printf(" %9.2fx  ", baseline_ns / ns);
    else
        printf("%13s", "");

    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    fflush(stdout);
}

const char *named(const char *format, ...)
{
    static char names[32][256];
    static unsigned next;
    char *const name = names[next++ % 32];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof names[0], format, arguments);
    va_end(arguments);
    return name;
}
