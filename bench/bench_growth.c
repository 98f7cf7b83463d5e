/* Each feature of the programs at one size and at ten times that, to show what outgrows its job. */
#include "harness.h"

/* In a command, N is 1 and then 10. Later ones read the files that earlier ones wrote. */
static const struct {
    const char *what, *command;
} JOBS[] = {
    {"a maze of 2,500 rooms, saved", "ppl-pig --body maze:$((50 * N))x50 --save maze$N.ppl"},
    {"  exported", "ppl-pig --resume maze$N.ppl --steps 0 --export maze$N.mdp"},
    {"  that file as a body", "ppl-pig --body maze$N.mdp"},
    {"  five other strategies", "ppl-pig --body maze:$((50 * N))x50 "
                                "--strategy random,greedy,least-taken,counter,peig-q"},
    {"  four other priors",
     "ppl-pig --body maze:$((50 * N))x50 --prior crp,eb-crp,dirichlet,neighbours"},
    {"  with memory", "ppl-pig --body maze:$((50 * N))x50 --memory 2,history"},
    {"  adapting", "ppl-pig --body maze:$((50 * N))x50 --adapt"},
    {"  its report", "ppl-pig --body maze:$((50 * N))x50 --report maze$N.html"},
    {"a slippery floor of 5,000 cells, saved",
     "ppl-pig --body floor$N.txt --slip 0.1 --save floor$N.ppl"},
    {"  a prediction", "ppl-ask floor$N.ppl predict --from 0,0 --actions 0,1,2,3,0,1,2,3,0,1"},
    {"  a route", "ppl-ask floor$N.ppl route --from 0,0 --to 99,$((50 * N - 1))"},
    {"  a policy", "ppl-ask floor$N.ppl policy --to 25,25"},
    {"a chain of 5,000 states", "ppl-pig --body chain:$((5000 * N))"},
    {"a 1-2-3 world of 2,000 states", "ppl-pig --body 123:$((2000 * N)) --prior 123"},
    {"a dense world of 100 states, 4 actions",
     "ppl-pig --body dense:100x$((4 * N)) --steps $((40000 * N))"},
    {"hidden states in a room of 24 cells", "ppl-pig --body room:$((4 * N))x6"},
    {"an arena, 1,400 steps", "ppl-pig --body arena:rectangle --steps $((1400 * N))"},
    {"  by its sensors alone",
     "ppl-pig --body arena:rectangle --steps $((1400 * N)) --model sensors"},
    {"a log of 50,000 steps", "ppl-pig --steps $((50000 * N)) --log steps$N.csv"},
    {"  replayed", "ppl-pig --replay steps$N.csv --choices 0"},
    {"  a tenth of its choices fitted", "ppl-pig --replay steps$N.csv --choices $((5000 * N))"},
    {"a study of 100 runs", "ppl-pig --runs $((100 * N))"},
    {"both seekers, 20,000 trials",
     "ppl-learn --agent context,dirichlet-q --noise 0.1 --trials $((20000 * N))"},
};

static struct cost run_at(unsigned scale, const char *command)
{
    return run_command(scale == 1 ? 3 : 1, "cd %s; N=%u; exec %s", scratch_path(""), scale,
                       command);
}

int main(void)
{
    for (unsigned scale = 1; scale <= 10; scale *= 10)
        run_at(scale, "yes $(printf %0100d 0 | tr 0 .) | head -$((50 * N)) >floor$N.txt");
    heading("Ten times the job that is named, in processor time", "doing that job ten times");
    for (size_t i = 0; i < sizeof JOBS / sizeof *JOBS; i++) {
        const struct cost small = run_at(1, JOBS[i].command);
        const struct cost large = run_at(10, JOBS[i].command);
        row(JOBS[i].what, large.processor_ns, 10 * small.processor_ns,
            "%.0f MB; as named, %.0f ms and %.0f MB", large.peak_mb, small.processor_ns / 1e6,
            small.peak_mb);
    }
    return 0;
}
