/* Logs and checkpoints through the library. */
#include "harness.h"

#include <ppl/checkpoint.h>
#include <ppl/log.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct run {
    ppl_body *body;
    ppl_agent *agent;
    ppl_run_options options;
    FILE *file;
    ppl_checkpoint *checkpoint;
};

static struct run start(const char *spec, const char *agent)
{
    const ppl_seed seed = {11, 0};
    struct run run = {.options.size = sizeof run.options};
    must(ppl_body_open(spec, NULL, seed, NULL, &run.body, &why));
    /* The model of sensors would hide the cost of keeping under its own. */
    const ppl_body_info *const info = ppl_body_describe(run.body);
    const ppl_setting table[] = {{"memory", "history"}, {NULL, NULL}};
    must(ppl_agent_new(ppl_agent_type_named(agent), info, info->sensor_count ? table : NULL, seed,
                       &run.agent, &why));
    return run;
}

static void end(struct run *run)
{
    ppl_checkpoint_free(run->checkpoint);
    ppl_agent_free(run->agent);
    ppl_body_free(run->body);
}

static void take_steps(void *context, uint64_t count)
{
    struct run *const run = context;
    run->options.steps = count;
    must(ppl_run(run->agent, run->body, &run->options, &why));
}

/* The baseline: only the five leading columns and the trace, by fprintf. */
static ppl_status print_row(void *context, const ppl_step *step, ppl_error *error)
{
    (void)error;
    const struct run *const run = context;
    double trace[64];
    ppl_agent_trace(run->agent, trace);
    fprintf(run->file, "0,%llu,%u,%u,%u", (unsigned long long)step->progress->steps,
            step->before->state, step->action, step->after->state);
    for (size_t i = 0; ppl_agent_trace_names(run->agent)[i]; i++)
        fprintf(run->file, ",%.12g", trace[i]);
    fputc('\n', run->file);
    return PPL_OK;
}

static void time_log(const char *spec, const char *agent)
{
    struct run run = start(spec, agent);
    const double bare = best_ns(take_steps, &run);

    if (!(run.file = fopen(scratch_path("plain.csv"), "w")))
        must(PPL_E_SYSTEM);
    run.options.on_step = print_row;
    run.options.user = &run;
    const double plain = best_ns(take_steps, &run);
    fclose(run.file);

    ppl_log *log = NULL;
    must(ppl_log_open(scratch_path("log.csv"), run.agent, run.body, &log, &why));
    run.options.on_step = ppl_log_step;
    run.options.user = log;
    const double logged = best_ns(take_steps, &run);
    ppl_log_free(log);
    row(named("%s on %s", agent, spec), logged, plain,
        "%.1f million rows a second; the step alone is %.0f ns", 1e3 / logged, bare);
    end(&run);
}

static void save(void *context, uint64_t count)
{
    struct run *const run = context;
    while (count-- > 0) {
        ppl_checkpoint_free(run->checkpoint);
        must(ppl_checkpoint_new(run->agent, run->body, NULL, &run->checkpoint, &why));
    }
}

static void load(void *context, uint64_t count)
{
    const struct run *const run = context;
    size_t size = 0;
    const void *const bytes = ppl_checkpoint_bytes(run->checkpoint, &size);
    while (count-- > 0) {
        struct run loaded = {0};
        must(ppl_checkpoint_load(size, bytes, &loaded.checkpoint, &why));
        must(ppl_checkpoint_load_agent(loaded.checkpoint, NULL, &loaded.agent, &why));
        end(&loaded);
    }
}

static void time_checkpoint(const char *spec, const char *agent, uint64_t steps)
{
    struct run run = start(spec, agent);
    const double started = now_ns();
    take_steps(&run, steps);
    const double learning = now_ns() - started;

    const double saving = best_ns(save, &run);
    size_t size = 0;
    ppl_checkpoint_bytes(run.checkpoint, &size);
    row(named("save %s on %s", agent, spec), saving, learning, "%.1f kB", (double)size / 1e3);
    const double loading = best_ns(load, &run);
    row("load it", loading, learning, "%.0f MB a second", 1e3 * (double)size / loading);
    end(&run);
}

int main(void)
{
    heading("A step with its row in the log", "the step with fprintf of fewer columns");
    time_log("maze", "explorer");
    time_log("maze:90x70", "explorer");
    time_log("arena:circle", "explorer");
    time_log("corridors", "dirichlet-q");
    time_log("corridors", "context");

    heading("Checkpoints in memory", "learning the same again");
    time_checkpoint("maze", "explorer", 3200);
    time_checkpoint("maze:100x100", "explorer", 200000);
    time_checkpoint("maze:316x316", "explorer", 2000000);
    time_checkpoint("arena:trap", "explorer", 100000);
    time_checkpoint("corridors", "dirichlet-q", 560);
    time_checkpoint("corridors", "context", 140);
    return 0;
}
