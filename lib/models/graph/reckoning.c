/*
 * Along a corridor, or across a plain floor, nothing that is seen tells one place from the next. A
 * beam prefers a loop there, and by the time that proves wrong no small edit can mend it.
 *
 * So this tries every way of giving the actions different motions on a grid. A state is then a
 * pose, and episodes all start in one. A gait is refuted as soon as one pose shows two looks, which
 * in other worlds takes a few steps.
 */
#include "models/graph/reckoning.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

/*
 * A false gait can add states for ever and not be refuted: past a wall that is not seen, or where
 * it never leads back. So beyond these few, states must be vouched for by looks and by loops.
 */
enum { FREE_STATES = 32, STATES_A_SIGHTED = 2, STATES_A_LOOP = 4 };

#define MOTION_BITS 3.0

/* How a gait fares. */
typedef struct account {
    uint32_t steps; /* that it explains */
    uint32_t states;
} account;

typedef struct trial {
    ppl_reckoner *reckoner;
    const ppl_reading *reading;
    uint32_t actions;
    uint64_t followed[PPL_GRAPH_ACTIONS][PPL_GRAPH_LOOKS]; /* a bit for each look that came next */
    uint64_t moving[PPL_GRAPH_ACTIONS]; /* a bit for each look under which the action must move */
    ppl_gait gait;
    account best; /* of the reckoner's gait */
} trial;

bool ppl_reckoner_create(ppl_reckoner *reckoner, uint32_t most_states)
{
    reckoner->most_states = most_states;
    reckoner->poses = calloc((size_t)most_states + 1, sizeof *reckoner->poses);
    reckoner->table = calloc(4 * (size_t)most_states, sizeof *reckoner->table);
    reckoner->tried = calloc((size_t)most_states + 1, sizeof *reckoner->tried);
    return reckoner->tried && reckoner->poses && reckoner->table;
}

void ppl_reckoner_release(ppl_reckoner *reckoner)
{
    free(reckoner->poses);
    free(reckoner->tried);
    free(reckoner->table);
}

/* Where the state of a pose is kept, or would be. */
static uint16_t *state_at(const ppl_reckoner *reckoner, ppl_grid_pose pose)
{
    const uint64_t key = ppl_grid_pose_key(pose), slots = 4 * (uint64_t)reckoner->most_states;
    uint64_t slot = ppl_hash_key(key) * slots >> 32;
    while (reckoner->table[slot] &&
           ppl_grid_pose_key(reckoner->poses[reckoner->table[slot]]) != key)
        slot = (slot + 1) % slots;
    return &reckoner->table[slot];
}

/* Follows the history by the trial's gait, and writes the path, as far as the two agree. */
static account reckon(const trial *run)
{
    ppl_reckoner *const reckoner = run->reckoner;
    const ppl_reading *const reading = run->reading;
    uint32_t t = 0, states = 0, here = 0;
    uint32_t sighted = 0; /* the states when the look last changed */
    uint32_t loops = 0;   /* the edges that led to some other state met before */
    for (ppl_grid_pose pose = {0}; t < reading->steps; t++) {
        const ppl_graph_step step = reading->history[t];
        const bool begins = step.action == PPL_GRAPH_BEGIN;
        pose = begins ? (ppl_grid_pose){0} : ppl_gait_take(&run->gait, pose, step.action);
        pose.look = step.look;
        uint16_t *const state = state_at(reckoner, pose);
        const bool is_new = !*state;
        if (is_new && states < reckoner->most_states) {
            *state = (uint16_t)++states;
            reckoner->poses[states] = pose;
            reckoner->tried[states] = 0;
        }
        if (!*state || reckoner->poses[*state].look != step.look)
            break;
        if (!begins) {
            sighted = step.look != reading->history[t - 1].look ? states : sighted;
            loops += !is_new && *state != here && !(reckoner->tried[here] >> step.action & 1);
            reckoner->tried[here] |= (uint16_t)(1U << step.action);
        }
        here = *state;
        reading->path[t] = (ppl_graph_visit){.state = *state};
    }
    /* The latest goes first, so that each is still found. */
    for (uint32_t state = states; state > 0; state--)
        *state_at(reckoner, reckoner->poses[state]) = 0;
    /* Such a gait counts as one step short, so that a wall or a lap can still improve on it. */
    const bool runs_away =
        t == reading->steps && (states > FREE_STATES + STATES_A_SIGHTED * sighted ||
                                states > FREE_STATES + STATES_A_LOOP * loops);
    return (account){t - runs_away, states};
}

/* The cells from the start to the farthest pose on one side, of the gait last reckoned. */
static int reach(const trial *run, account fared, uint32_t side)
{
    int most = 0;
    for (uint32_t state = 1; state <= fared.states; state++) {
        const int along = ppl_grid_pose_along(run->reckoner->poses[state], side);
        most = along > most ? along : most;
    }
    return most;
}

/* Takes the trial's gait if it explains more steps than the best, or as many with fewer states. */
static bool offer(trial *run, account fared)
{
    if (fared.steps < run->best.steps ||
        (fared.steps == run->best.steps && fared.states >= run->best.states))
        return false;
    run->reckoner->gait = run->gait;
    run->best = fared;
    return true;
}

/* Moves one unseen wall to the nearest place that explains the most steps, if that is more. */
static account move_wall(trial *run, uint32_t side, account best)
{
    uint16_t *const wall = &run->gait.walls[side], kept = *wall;
    for (*wall = 0; best.steps < run->reading->steps; ++*wall) {
        const account fared = reckon(run);
        const bool is_met = reach(run, fared, side) == *wall;
        if (fared.steps > best.steps) {
            best = fared;
            kept = is_met ? *wall : PPL_NO_WALL;
        }
        if (!is_met)
            break;
    }
    *wall = kept;
    return best;
}

static account place_walls(trial *run, account best)
{
    for (uint32_t before = 0; before < best.steps && best.steps < run->reading->steps;) {
        before = best.steps;
        for (uint32_t side = 0; side < PPL_SIDES; side++)
            best = move_wall(run, side, best);
    }
    return best;
}

/* A move is open where it is known to move, and wherever the opposite move has led. */
static void find_openings(trial *run)
{
    ppl_gait *const gait = &run->gait;
    memcpy(gait->open, run->moving, sizeof gait->open);
    for (uint32_t a = 0; a < run->actions; a++)
        for (uint32_t back = 0; back < run->actions; back++) {
            if (!ppl_motions_are_opposite(gait->motions[a], gait->motions[back]))
                continue;
            for (uint32_t look = 0; look < PPL_GRAPH_LOOKS; look++)
                gait->open[back] |= run->moving[a] >> look & 1 ? run->followed[a][look] : 0;
        }
}

static void try_gait(trial *run, uint32_t used)
{
    find_openings(run);
    for (uint32_t side = 0; side < PPL_SIDES; side++)
        run->gait.walls[side] = PPL_NO_WALL;
    account fared = reckon(run);
    /* Only on a line, since each wall takes a reading for every place that it could be in. */
    if (used == (1U << PPL_MOVE_AHEAD | 1U << PPL_MOVE_BACK))
        fared = place_walls(run, fared);
    offer(run, fared);
}

/* A move that has never changed a look may still go along it, as along the edge of a plain room. */
static bool open_another(trial *run)
{
    for (uint32_t a = 0; a < run->actions; a++)
        for (uint32_t look = 0; look < PPL_GRAPH_LOOKS; look++) {
            const uint64_t bit = UINT64_C(1) << look;
            run->gait = run->reckoner->gait;
            if (!run->followed[a][look] || run->gait.motions[a] >= PPL_STAND ||
                run->gait.open[a] & bit)
                continue;
            run->moving[a] |= bit;
            find_openings(run);
            const account fared = reckon(run);
            if (fared.steps > run->best.steps)
                return offer(run, fared);
            run->moving[a] &= ~bit;
        }
    return false;
}

/* A ring or a torus never refutes a flat grid, which unrolls it. Two laps are needed to tell. */
static void wrap(trial *run, uint32_t axis)
{
    run->gait = run->reckoner->gait;
    const account flat = reckon(run);
    const int cells = reach(run, flat, axis) + 1 + reach(run, flat, axis + 2);
    for (int lap = 2; 2 * lap <= cells; lap++) {
        run->gait.laps[axis] = (uint16_t)lap;
        if (offer(run, reckon(run)))
            return;
    }
}

/* Of motions that are each other's rotations or mirror images, only one set need be tried. */
static bool is_redundant(uint32_t motion, uint32_t used)
{
    const bool has_side = used & (1U << PPL_MOVE_RIGHT | 1U << PPL_TURN_RIGHT);
    if (motion > PPL_MOVE_AHEAD && motion < PPL_STAND && !(used & 1U << PPL_MOVE_AHEAD))
        return true;
    return (motion == PPL_MOVE_LEFT || motion == PPL_TURN_LEFT) && !has_side;
}

/* An action that has changed no look does nothing, or leads away from the one end that shows. */
static bool suits(uint32_t motion, bool has_changed)
{
    return motion == PPL_MOVE_AHEAD || motion == PPL_MOVE_BACK ||
           has_changed == (motion != PPL_STAND);
}

/* Tries all motions but those used for the actions from one on. */
// NOLINTNEXTLINE(misc-no-recursion): depth is at most the number of actions
static void try_motions(trial *run, uint32_t action, uint32_t used)
{
    if (action == run->actions) {
        try_gait(run, used);
        return;
    }
    for (uint32_t motion = 0; motion <= PPL_TURN_LEFT; motion++) {
        if (!suits(motion, run->moving[action]) || (used >> motion & 1) ||
            is_redundant(motion, used))
            continue;
        run->gait.motions[action] = (uint8_t)motion;
        try_motions(run, action + 1, motion == PPL_STAND ? used : used | 1U << motion);
    }
}

uint32_t ppl_reckoner_fit(ppl_reckoner *reckoner, ppl_reading *reading)
{
    trial run = {.reckoner = reckoner, .reading = reading};
    run.actions = reading->graph->shape->actions;
    for (uint32_t t = 1; t < reading->steps; t++) {
        const ppl_graph_step step = reading->history[t];
        const uint32_t from = reading->history[t - 1].look;
        if (step.action == PPL_GRAPH_BEGIN)
            continue;
        run.followed[step.action][from] |= UINT64_C(1) << step.look;
        run.moving[step.action] |= (uint64_t)(step.look != from) << from;
    }
    try_motions(&run, 0, 0);
    if (run.best.steps == 0)
        return 0;
    while (run.best.steps < reading->steps && open_another(&run))
        continue;
    wrap(&run, 0);
    wrap(&run, 1);
    if (run.best.steps < reading->steps)
        return 0;
    run.gait = reckoner->gait;
    return reckon(&run).states;
}

/* States are numbered in the order met, so each is reached from one that has its pose already. */
static void find_poses(ppl_reckoner *reckoner, const ppl_graph *graph)
{
    ppl_grid_pose *const poses = reckoner->poses;
    memset(poses, 0, (graph->states + 1) * sizeof *poses);
    for (uint32_t state = 1; state <= graph->states; state++) {
        poses[state].look = (uint8_t)graph->nodes[state].look;
        for (uint32_t a = 0; a < graph->shape->actions; a++) {
            const uint32_t next = ppl_graph_next(graph, state, a);
            if (next > state)
                poses[next] = ppl_gait_take(&reckoner->gait, poses[state], a);
        }
    }
}

static uint32_t follow_untried(ppl_reckoner *reckoner, const ppl_graph *graph, uint32_t action)
{
    find_poses(reckoner, graph);
    const ppl_grid_pose pose = ppl_gait_take(&reckoner->gait, reckoner->poses[graph->here], action);
    uint32_t state = 1;
    while (state <= graph->states &&
           ppl_grid_pose_key(reckoner->poses[state]) != ppl_grid_pose_key(pose))
        state++;
    return state;
}

uint32_t ppl_reckoner_follow(ppl_reckoner *reckoner, const ppl_graph *graph, ppl_graph_step step)
{
    uint32_t state =
        step.action == PPL_GRAPH_BEGIN ? 1 : ppl_graph_next(graph, graph->here, step.action);
    if (!state)
        state = follow_untried(reckoner, graph, step.action);
    if (state > graph->states)
        return state <= graph->shape->capacity ? state : 0;
    return graph->nodes[state].look == step.look ? state : 0;
}

double ppl_reckoned_bits(const ppl_reading *reading)
{
    const ppl_graph *const graph = reading->graph;
    const uint32_t actions = graph->shape->actions;
    /* A bit says whether each action is blocked under each look. */
    uint32_t looks = 0;
    for (uint32_t look = 0; look < graph->shape->met; look++)
        looks += graph->census[look * (actions + 1) + actions] > 0;
    return actions * (MOTION_BITS + looks) + reading->look_bits;
}
