/*
 * An objective of your own. A night watch learns a maze out of curiosity, and once little is left
 * to learn it patrols, always making for the rooms that it has not seen for longest.
 */
#include <ppl/ppl.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROOMS = 36, SHIFT_STEPS = 20000 };

struct watch {
    uint64_t now;
    uint64_t last_seen[ROOMS];
    double neglect; /* steps since each room was seen, summed over rooms and steps */
};

static ppl_error error;

static void check(ppl_status status)
{
    if (status != PPL_OK) {
        fprintf(stderr, "objective: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* The explorer plans the way to whatever this values. */
static double worth(void *user, const ppl_model *model, uint32_t state, uint32_t action)
{
    (void)model;
    (void)action;
    const struct watch *const watch = user;
    return (double)(watch->now - watch->last_seen[state]);
}

static void observe(void *user, uint32_t state, uint32_t action, uint32_t next,
                    const ppl_observation *seen)
{
    (void)state;
    (void)action;
    (void)seen;
    struct watch *const watch = user;
    watch->last_seen[next] = ++watch->now;
    for (int room = 0; room < ROOMS; room++)
        watch->neglect += (double)(watch->now - watch->last_seen[room]);
}

/* Returns for how long a room has gone unseen, on average, in the second of two shifts. */
static double keep_watch(const ppl_setting *settings)
{
    const ppl_objective patrol = {.size = sizeof patrol, .worth = worth, .observe = observe};
    const ppl_run_options shift = {.size = sizeof shift, .steps = SHIFT_STEPS};
    const ppl_seed seed = {.study = 1};
    struct watch watch = {0};
    ppl_body *maze = NULL;
    ppl_agent *agent = NULL;
    check(ppl_body_open("maze:6x6", NULL, seed, NULL, &maze, &error));
    check(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(maze), settings, seed, &agent,
                        &error));
    check(ppl_explorer_set_objective(agent, &patrol, &watch, &error));

    check(ppl_run(agent, maze, &shift, &error));
    watch.neglect = 0;
    check(ppl_run(agent, maze, &shift, &error));

    uint64_t steps = 0;
    if (ppl_explorer_has_switched(agent, &steps))
        printf("The patrol began after %llu steps.\n", (unsigned long long)steps);
    ppl_agent_free(agent);
    ppl_body_free(maze);
    return watch.neglect / ROOMS / SHIFT_STEPS;
}

int main(void)
{
    /* No gain is below a threshold of 0, so the second watch never stops exploring. */
    const ppl_setting patrolling[] = {{"gain-threshold", "0.01"}, {NULL, NULL}};
    const ppl_setting exploring[] = {{"gain-threshold", "0"}, {NULL, NULL}};
    const double on_patrol = keep_watch(patrolling);
    const double otherwise = keep_watch(exploring);
    printf("A room was last seen %.0f steps ago on patrol, and %.0f without.\n", on_patrol,
           otherwise);
    return on_patrol < otherwise ? EXIT_SUCCESS : EXIT_FAILURE;
}
