#include "worlds.h"

enum { ACTIONS = 4, COLOURS = 4, GRAPH_STATES = 50, WIDTH = 8, HEIGHT = 6 };

#define SLIP 0.05
#define NOISE 0.05

typedef void row_fn(FILE *file, ppl_random *random, uint32_t state, uint32_t action);

static const char *write_world(ppl_seed seed, uint32_t states, double noise, row_fn *write_row)
{
    const char *const path = scratch_path("world.pomdp");
    ppl_random *random = NULL;
    must(ppl_random_new(seed, PPL_RANDOM_USER + 1, &random, &why));
    FILE *const file = fopen(path, "w");
    must(file ? PPL_OK : ppl_fail(&why, PPL_E_SYSTEM, "cannot write %s", path));
    fprintf(file, "discount: 0.95\nvalues: reward\nstates: %u\nactions: %d\nobservations: %d\n",
            states, ACTIONS, COLOURS);
    for (uint32_t state = 0; state < states; state++) {
        fprintf(file, "O: * : %u : * %.9f\n", state, noise / (COLOURS - 1));
        fprintf(file, "O: * : %u : %u %.9f\n", state, ppl_random_below(random, COLOURS), 1 - noise);
        for (uint32_t action = 0; action < ACTIONS; action++)
            write_row(file, random, state, action);
    }
    ppl_random_free(random);
    must(fclose(file) == 0 ? PPL_OK : ppl_fail(&why, PPL_E_SYSTEM, "cannot write %s", path));
    return path;
}

static void lead_anywhere(FILE *file, ppl_random *random, uint32_t state, uint32_t action)
{
    fprintf(file, "T: %u : %u : %u 1\n", action, state, ppl_random_below(random, GRAPH_STATES));
}

const char *random_graph(ppl_seed seed)
{
    return write_world(seed, GRAPH_STATES, 0, lead_anywhere);
}

static uint32_t neighbour(uint32_t cell, uint32_t heading)
{
    const uint32_t x = cell % WIDTH;
    const uint32_t y = cell / WIDTH;
    const uint32_t next[] = {y > 0 ? cell - WIDTH : cell, x + 1 < WIDTH ? cell + 1 : cell,
                             y + 1 < HEIGHT ? cell + WIDTH : cell, x > 0 ? cell - 1 : cell};
    return next[heading % ACTIONS];
}

static void slip_sideways(FILE *file, ppl_random *random, uint32_t state, uint32_t action)
{
    (void)random;
    double row[WIDTH * HEIGHT] = {0};
    row[neighbour(state, action)] += 1 - SLIP;
    row[neighbour(state, action + 1)] += SLIP / 2;
    row[neighbour(state, action + 3)] += SLIP / 2;
    for (uint32_t next = 0; next < WIDTH * HEIGHT; next++)
        if (row[next] > 0)
            fprintf(file, "T: %u : %u : %u %.9f\n", action, state, next, row[next]);
}

const char *noisy_room(ppl_seed seed)
{
    return write_world(seed, WIDTH * HEIGHT, NOISE, slip_sideways);
}
