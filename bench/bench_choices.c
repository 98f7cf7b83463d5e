/*
 * The choice model: its time on the mice, and its verdicts on walkers whose motives are known.
 * WALKS=N sets how many walks of each kind are made.
 */
#include "../tests/choices/walkers.h"
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MICE "../shared/data/logs/mice-first-night.csv"

/* The mice again under other names, as a larger group. */
static void bench_mice(unsigned copies)
{
    const char *const path = scratch_path("mice.csv");
    run_command(1,
                "(head -1 " MICE "; for i in $(seq %u); do sed \"1d; s/^/$i/\" " MICE "; done) >%s",
                copies, path);
    const char *const command = named("ppl-pig --replay %s --state node --subject mouse", path);
    const struct cost fitting = run_command(3, "%s --choices 1000000", command);
    row(named("%u mice", 19 * copies), fitting.ns, run_command(3, "%s --choices 0", command).ns,
        "%.0f MB", fitting.peak_mb);
}

static void bench_walks(struct walk walk, uint32_t count)
{
    static const char *const grounds[GROUNDS] = {"tree", "grid", "slippery grid"};
    static const char *const gaits[GAITS] = {"even",    "onward", "tastes",
                                             "novelty", "greedy", "plan"};
    struct score score = {0};
    const double start = now_ns();
    must(score_walks(walk, count, &score, &why));
    row(named("%s, %s, %s", gaits[walk.gait], grounds[walk.ground],
              walk.shows_actions ? "actions" : "moves"),
        (now_ns() - start) / count, 0, "right in %u of %u%s", score.right, count,
        MOTIVES[walk.gait] ? named(", weight covered in %u", score.covered) : "");
}

int main(void)
{
    if (access(MICE, R_OK) == 0) {
        heading("Fitting the mice's choices", "only learning from them");
        for (unsigned copies = 1; copies <= 16; copies *= 4)
            bench_mice(copies);
    }
    const char *const given = getenv("WALKS");
    uint64_t count = 0;
    must(ppl_parse_whole("WALKS", given ? given : "10", 1, 100000, &count, &why));
    heading("Walking 3,500 steps, and fitting them", "nothing");
    for (enum gait gait = 0; gait < GAITS; gait++)
        for (enum ground ground = 0; ground < GROUNDS; ground++) {
            if (ground != SLIPPERY)
                bench_walks((struct walk){ground, gait, false, 1, 3500, 2001}, (uint32_t)count);
            bench_walks((struct walk){ground, gait, true, 1, 3500, 2001}, (uint32_t)count);
        }
    return 0;
}
