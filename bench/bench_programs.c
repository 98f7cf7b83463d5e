/* ppl-pig and ppl-learn as users run them: whole commands, with their peak memory. */
#include "harness.h"

#include <stdio.h>
#include <sys/stat.h>

static void time_start(const char *command, double baseline_ns)
{
    const struct cost cost = run_command(30, "exec %s", command);
    row(command, cost.ns, baseline_ns, "%.1f MB", cost.peak_mb);
}

static void time_cores(const char *command)
{
    const struct cost one = run_command(3, "exec %s --threads 1", command);
    const struct cost two = run_command(3, "exec %s --threads 2", command);
    row(command, two.ns, one.ns, "%.1f MB", two.peak_mb);
}

/* Runs a command with and without an option that names a file, and gives the rate of its lines. */
static void time_output(const char *command, const char *option)
{
    const char *const path = scratch_path("output");
    const struct cost bare = run_command(3, "exec %s", command);
    const struct cost cost =
        run_command(3, "rm -f %s; exec %s --%s %s", path, command, option, path);
    struct stat file = {0};
    stat(path, &file);
    row(named("%s --%s", command, option), cost.ns, bare.ns, "%.1f MB; wrote %.1f MB", cost.peak_mb,
        (double)file.st_size / 1e6);
}

/* The hub leads to any of its leaves, and each leaf leads back. */
static void write_hub(FILE *file, int leaves)
{
    fprintf(file, "discount: 0.95\nvalues: reward\nstates: %d\nactions: 1\nstart: 0\n", leaves + 1);
    for (int leaf = 1; leaf <= leaves; leaf++)
        fprintf(file, "T: 0 : 0 : %d %.12g\nT: 0 : %d : 0 1\n", leaf, 1.0 / leaves, leaf);
}

static void time_horizon(int leaves)
{
    const char *const hub = written(write_hub, leaves);
    const struct cost cost = run_command(3, "exec ppl-pig --body %s --horizon 5", hub);
    row(named("a hub with %d leaves", leaves), cost.ns,
        run_command(3, "exec ppl-pig --body %s", hub).ns, "%.1f MB", cost.peak_mb);
}

static void time_runs_of_a_file(void)
{
    enum { RUNS = 20 };
    const char *const path = scratch_path("maze.mdp");
    run_command(1, "exec ppl-pig --body maze:100x100 --export %s", path);
    const char *const command = named("ppl-pig --body %s --steps 20000 --threads 1", path);
    const struct cost cost = run_command(3, "exec %s --runs %d", command, RUNS);
    row(named("%d runs of 20,000 steps in 10,000 states", RUNS), cost.ns,
        RUNS * run_command(3, "exec %s", command).ns, "%.1f MB", cost.peak_mb);
}

int main(void)
{
    heading("From start to finish, with one action or trial", "a program that does nothing");
    const double nothing = run_command(30, "exec env true").ns;
    time_start("ppl-pig --steps 1", nothing);
    time_start("ppl-pig --steps 1 --body arena:trap", nothing);
    time_start("ppl-learn --trials 1", nothing);

    heading("--runs on two threads", "one thread");
    time_cores("ppl-pig --runs 800");
    time_cores("ppl-pig --runs 12 --body maze:70x50");
    time_cores("ppl-learn --runs 8000 --noise 0.1");
    time_cores("ppl-learn --runs 20000 --agent dirichlet-q");

    heading("--runs in a world from a file", "a command for each run");
    time_runs_of_a_file();

    heading("--horizon 5", "the same command without");
    time_horizon(2000);
    time_horizon(20000);

    heading("Writing files", "the same command without");
    time_output("ppl-pig --steps 1000000", "log");
    time_output("ppl-learn --trials 333333", "log");
    time_output("ppl-pig --body maze:200x200", "save");
    time_output("ppl-pig --body maze:200x200", "export");
    return 0;
}
