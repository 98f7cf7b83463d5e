/* The heap that each agent holds after its paper's experiment. `make footprint` runs it on ARM. */
#include <malloc.h>
#include <ppl/ppl.h>
#include <stdio.h>

static size_t heap_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static bool measure(const char *title, const ppl_agent_type *type, const ppl_setting *settings,
                    const char *spec, const ppl_run_options *options)
{
    const ppl_seed seed = {1, 0};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    ppl_error error;
    bool failed = ppl_body_open(spec, NULL, seed, NULL, &body, &error);
    const size_t before = heap_bytes();
    failed = failed ||
             ppl_agent_new(type, ppl_body_describe(body), settings, seed, &agent, &error) ||
             ppl_run(agent, body, options, &error);
    const size_t held = heap_bytes() - before;
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%-44s %7.1f kB of heap\n", title, (double)held / 1e3);
    ppl_agent_free(agent);
    ppl_body_free(body);
    return !failed;
}

int main(void)
{
    const ppl_run_options trials = {.size = sizeof trials, .episodes = 45};
    const ppl_run_options steps = {.size = sizeof steps, .steps = 1400};
    const ppl_setting nilles[] = {
        {"strategy", "greedy"}, {"prior", "dirichlet:1"}, {"memory", "0"}, {NULL, NULL}};
    const char *const arena = "arena:rectangle";
    return !(
        measure("dirichlet-q, 45 trials", ppl_dirichlet_q_type(), NULL, "corridors", &trials) &&
        measure("context, 45 trials", ppl_context_agent_type(), NULL, "corridors", &trials) &&
        measure("the paper's explorer, 1,400 actions", ppl_explorer_type(), nilles, arena,
                &steps) &&
        measure("the default explorer, 1,400 actions", ppl_explorer_type(), NULL, arena, &steps));
}
