/*
 * Revisions take turns by the work that each has had. One begins with a proposal, reads on until it
 * has caught up with the robot, and is then judged by the bits of its reading.
 */
#include "models/graph/search.h"

#include "base/check.h"

#include <math.h>
#include <stdlib.h>

/* Work is counted in moves, and never by the clock, so that a run can be repeated. */
#define WORK_A_MEMORY                                                                              \
    10.0                 /* a step's work for each step of history: more saves actions, not time */
#define WORK_A_STEP 12e3 /* the most, so that a step's cost does not grow with the run */
#define WORK_A_READING 2e5 /* graphs times steps: a long reading has a narrower beam */
#define SHARE_ALL 0.7      /* of the work, where each of the other revisions has 1 */
#define SHARE_END 0.5

#define WIDE_SPAN 1e-7
#define NARROW_SPAN 1e-5 /* with NARROW, the beam that mends a suggested graph */
#define NARROW 16.0
#define MARGIN_BITS 1.0 /* a change of reading loses the live beam's rivals, so it must pay */
#define LAG 30.0 /* steps then read afresh: more finds more rivals, which take actions to test */
#define MINE_EVERY 1.05 /* times the history's length */

/* A reading teaches a prior that favours it. These shares of revisions depart from that prior. */
#define NOISE_TRIALS 0.35 /* by assuming TRIAL_NOISE in a world that has seemed exact */
#define TRUST_TRIALS 0.7
#define FORGET_TRIALS 0.5
#define TRIAL_NOISE 0.04

enum { FIRST_REVISION = 20, LEAST_WIDTH = 4, FIRST_STATES = 96, SPARE_STATES = 32, STRIDE = 1024 };

/* Moves the beams into new blocks of so many bytes, with a capacity of so many states. */
static ppl_status rehouse(ppl_graph_search *search, uint32_t states, size_t bytes, ppl_error *error)
{
    ppl_graph *live = calloc(1, bytes), *second = calloc(1, bytes);
    const bool taken = live && second;
    if (taken) {
        search->shape.capacity = states;
        live = ppl_beam_move(&search->live, &search->shape, live);
        second = ppl_beam_move(&search->second, &search->shape, second);
    }
    free(live);
    free(second);
    return taken ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

ppl_status ppl_graph_search_reserve(ppl_graph_search *search, uint32_t states, uint32_t steps,
                                    ppl_error *error)
{
    ppl_graph_shape shape = search->shape;
    shape.capacity = search->most_states;
    if (steps >= search->horizon) {
        steps = (steps / STRIDE + 1) * STRIDE;
        PPL_TRY(ppl_beam_reserve(&search->live, &shape, steps + STRIDE, error));
        PPL_TRY(ppl_beam_reserve(&search->second, &shape, steps + STRIDE, error));
        search->horizon = steps;
    }
    shape.capacity = states < search->most_states ? states : search->most_states;
    if (shape.capacity <= search->shape.capacity)
        return PPL_OK;
    if (!search->vacant)
        return rehouse(search, shape.capacity, ppl_beam_bytes(&shape), error);
    search->shape = shape;
    search->vacant = ppl_beam_move(&search->live, &search->shape, search->vacant);
    search->vacant = ppl_beam_move(&search->second, &search->shape, search->vacant);
    return PPL_OK;
}

ppl_status ppl_graph_search_reserve_all(ppl_graph_search *search, ppl_error *error)
{
    if (search->vacant)
        return PPL_OK;
    size_t bytes = ppl_beam_bytes(&search->shape);
    for (ppl_graph_shape shape = search->shape; shape.capacity++ < search->most_states;)
        bytes = ppl_beam_bytes(&shape) > bytes ? ppl_beam_bytes(&shape) : bytes;
    PPL_TRY(ppl_graph_search_reserve(search, 0, PPL_GRAPH_HISTORY + 1, error));
    PPL_TRY(rehouse(search, search->shape.capacity, bytes, error));
    search->vacant = malloc(bytes);
    return search->vacant ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

ppl_status ppl_graph_search_make_room(ppl_graph_search *search, bool may_grow, ppl_error *error)
{
    const uint32_t states = search->wanted ? search->wanted : search->live.graphs[0]->states;
    const bool cramped =
        (may_grow || search->wanted) && states + states / 4 + SPARE_STATES > search->shape.capacity;
    return ppl_graph_search_reserve(search, cramped ? 2 * states + SPARE_STATES : 0,
                                    search->live.steps + 1, error);
}

ppl_status ppl_graph_search_create(ppl_graph_search *search, ppl_graph_shape shape,
                                   ppl_random random, ppl_error *error)
{
    search->shape = shape;
    search->most_states = shape.capacity;
    search->revision = PPL_REVISE_NOTHING;
    search->editor.random = random;
    search->editor.scratch = calloc(ppl_graph_editor_length(&shape), sizeof(uint32_t));
    search->history = calloc(PPL_GRAPH_HISTORY, sizeof *search->history);
    search->records = calloc(PPL_GRAPH_WORDS, sizeof *search->records);
    if (!search->editor.scratch || !search->history || !search->records ||
        !ppl_reckoner_create(&search->reckoner, shape.capacity) ||
        !ppl_reading_create(&search->held, &search->shape, search->history) ||
        !ppl_reading_create(&search->rival, &search->shape, search->history) ||
        !ppl_reading_create(&search->spare, &search->shape, search->history))
        return PPL_OUT_OF_MEMORY(error);
    /* The beams are nearly all of the memory, so only they start small. */
    search->shape.capacity = 0;
    PPL_TRY(ppl_graph_search_reserve(search, FIRST_STATES, 0, error));
    ppl_graph_add_plain_rules(&search->held.prior.rules, shape.actions);
    search->live.prior.rules = search->held.prior.rules;
    search->live.prior.noise = PPL_GRAPH_EXACT;
    search->live.span = WIDE_SPAN;
    search->live.width = LEAST_WIDTH;
    ppl_beam_restart(&search->live);
    return PPL_OK;
}

void ppl_graph_search_release(ppl_graph_search *search)
{
    ppl_beam_release(&search->live);
    ppl_beam_release(&search->second);
    ppl_reading_release(&search->held);
    ppl_reading_release(&search->rival);
    ppl_reading_release(&search->spare);
    ppl_reckoner_release(&search->reckoner);
    free(search->vacant);
    free(search->editor.scratch);
    free(search->history);
    free(search->records);
}

static bool chance(ppl_graph_search *search, double probability)
{
    return ppl_draw_uniform(&search->editor.random) < probability;
}

/* Gives a beam the prior that the held reading has taught, and that reading's first steps. */
static void restart(ppl_graph_search *search, ppl_beam *beam, uint32_t steps)
{
    const ppl_reading *const held = &search->held;
    beam->prior.rules = held->prior.rules;
    beam->prior.noise = ppl_graph_noise(held->graph);
    beam->span = WIDE_SPAN;
    ppl_graph_copy_tally(&search->shape, beam->prior.lent, held->graph->tally);
    const ppl_graph *const graph = ppl_beam_restart(beam);
    for (uint32_t t = 0; t < steps; t++)
        ppl_beam_force(beam, search->history[t], ppl_reading_move(held, graph, t));
    search->editor.work += 0.5 * steps;
}

static void read_on(ppl_graph_search *search, ppl_beam *beam)
{
    search->editor.work += ppl_beam_read(beam, search->history[beam->steps]);
}

static void take_reading(ppl_graph_search *search, const ppl_beam *beam, ppl_reading *reading,
                         bool mine)
{
    reading->steps = beam->steps;
    ppl_beam_trace(beam, reading->path);
    ppl_reading_vote(reading);
    if (mine)
        search->editor.work += ppl_graph_mine(reading, search->records);
    search->editor.work += ppl_reading_score(reading);
}

static bool suits(const ppl_beam *beam, const ppl_reading *reading)
{
    return ppl_graph_is_noisy(beam->prior.noise) ==
           ppl_graph_is_noisy(ppl_graph_noise(reading->graph));
}

/* Whether the reading has found rules that the beam lacks. */
static bool lags_behind(const ppl_beam *beam, const ppl_reading *reading)
{
    const ppl_graph_rules *const old = &beam->prior.rules, *const now = &reading->prior.rules;
    for (uint32_t a = 0; a < reading->graph->shape->actions; a++)
        if ((now->inverse[a] && !old->inverse[a]) || now->count[a] > old->count[a])
            return true;
    return false;
}

static bool is_due(uint32_t steps, uint32_t done_at)
{
    return steps > done_at * MINE_EVERY + 5;
}

static void hold_live_reading(ppl_graph_search *search, bool mine)
{
    take_reading(search, &search->live, &search->held, mine);
    if (search->reckons)
        search->held.bits = ppl_reckoned_bits(&search->held);
}

static void hold_rival(ppl_graph_search *search)
{
    const ppl_reading beaten = search->held;
    search->held = search->rival;
    search->rival = beaten;
}

/* Hands the live beam to dead reckoning, if that reads the history best. Tells if it saved bits. */
static bool try_reckoning(ppl_graph_search *search)
{
    ppl_reading *const rival = &search->rival;
    const uint32_t steps = rival->steps = search->live.steps;
    const uint32_t states = ppl_reckoner_fit(&search->reckoner, rival);
    /* A gait that seldom leads back to a pose has had little chance to be refuted. */
    const bool fits = states && (search->reckons || states <= steps / 2);
    search->wanted = fits && states > search->shape.capacity ? states : 0;
    search->reckoned_at = steps;
    if (!fits || search->wanted) {
        search->reckons = false;
        return false;
    }

    hold_live_reading(search, false);
    const double bits = search->held.bits;
    rival->prior.rules = search->held.prior.rules;
    ppl_reading_vote(rival);
    search->editor.work += ppl_reading_score(rival);
    /* A reading that must blame noise yields to one that explains every step. */
    const bool is_better = search->held.troubled || ppl_reckoned_bits(rival) < bits - MARGIN_BITS;
    search->reckons |= is_better;
    if (search->reckons) {
        hold_rival(search);
        restart(search, &search->live, steps);
    }
    return is_better;
}

/* Keeps the better of the two beams' readings. Returns whether that saved bits. */
static bool judge(ppl_graph_search *search)
{
    ppl_reading *const held = &search->held, *const rival = &search->rival;
    const uint32_t steps = search->live.steps;
    const bool due = is_due(steps, search->mined_at);
    search->mined_at = due ? steps : search->mined_at;
    hold_live_reading(search, due);
    const double bits = held->bits;
    bool stale = due && ppl_graph_simplify(&search->editor, held, &search->spare);
    search->reckons &= !stale;

    if (search->revision != PPL_REVISE_NOTHING) {
        const bool afresh = search->revision <= PPL_REVISE_END;
        rival->prior.rules = held->prior.rules;
        take_reading(search, &search->second, rival, afresh);
        const bool simplified = (afresh || rival->bits < held->bits - MARGIN_BITS) &&
                                ppl_graph_simplify(&search->editor, rival, &search->spare);
        const bool whole = afresh && !simplified && suits(&search->second, rival);
        /* A whole new beam wins a tie, since its prior is newer and its rivals are too. */
        const double margin = whole && search->revision == PPL_REVISE_ALL ? -1e-6 : MARGIN_BITS;
        if (rival->bits < held->bits - margin && !(search->reckons && rival->troubled)) {
            hold_rival(search);
            search->reckons = false;
            stale = !whole;
            if (whole) {
                const ppl_beam old = search->live;
                search->live = search->second;
                search->second = old;
                search->live.width = old.width;
                search->live.steady = false;
            }
        }
    }
    if (stale || !suits(&search->live, held) || lags_behind(&search->live, held)) {
        const uint32_t lag = search->reckons ? 0 : (uint32_t)LAG;
        restart(search, &search->live, steps > lag ? steps - lag : 0);
        while (search->live.steps < steps)
            read_on(search, &search->live);
        search->live.steady = false;
    }
    return held->bits < bits - MARGIN_BITS;
}

/* Sets the second beam going. Returns false if the revision has nothing to work on. */
static bool propose(ppl_graph_search *search, ppl_revision revision)
{
    ppl_beam *const beam = &search->second;
    const ppl_reading *const held = &search->held;
    if ((revision == PPL_REVISE_SPLIT && !ppl_graph_split(&search->editor, held, &search->rival)) ||
        (revision == PPL_REVISE_MERGE && !ppl_graph_merge(&search->editor, held, &search->rival)))
        return false;

    const double back = revision == PPL_REVISE_END ? ppl_draw_uniform(&search->editor.random) : 1;
    const uint32_t unread = (uint32_t)ceil(held->steps * back * back);
    restart(search, beam, held->steps - unread);
    const double widest = revision >= PPL_REVISE_PART ? 0 : WORK_A_READING / (unread + 1);
    beam->width = (uint32_t)fmin(fmax(widest, NARROW), ppl_beam_room(&search->shape));
    if (revision <= PPL_REVISE_PART) {
        if (!ppl_graph_is_noisy(beam->prior.noise) && chance(search, NOISE_TRIALS))
            beam->prior.noise = TRIAL_NOISE;
        if (chance(search, TRUST_TRIALS))
            ppl_graph_trust_walks(&search->shape, &beam->prior);
        if (revision == PPL_REVISE_ALL && chance(search, FORGET_TRIALS))
            ppl_graph_forget_all_but_walks(&search->shape, &beam->prior);
    }
    if (revision >= PPL_REVISE_PART) {
        const bool partly = revision == PPL_REVISE_PART;
        ppl_graph_suggest(&search->editor, partly ? held : &search->rival, partly, beam->graphs[0]);
        beam->span = NARROW_SPAN;
        beam->prior.noise = fmax(beam->prior.noise, PPL_GRAPH_MENDING);
    }
    return true;
}

static void pay(ppl_graph_search *search)
{
    const uint32_t revision = search->revision;
    const double share = revision == PPL_REVISE_ALL   ? SHARE_ALL
                         : revision == PPL_REVISE_END ? SHARE_END
                                                      : 1;
    if (revision != PPL_REVISE_NOTHING)
        search->spent[revision] += search->editor.work / share;
    search->credit -= search->editor.work;
    search->editor.work = 0;
}

/* Starts the revision that has had least of its share. One that cannot start misses a turn. */
static void start_next(ppl_graph_search *search)
{
    uint32_t tried = 0;
    do {
        search->revision = PPL_REVISE_ALL;
        for (uint32_t i = 0; i < PPL_REVISE_NOTHING; i++)
            if (!(tried >> i & 1) && search->spent[i] < search->spent[search->revision])
                search->revision = i;
        tried |= 1U << search->revision;
        search->spent[search->revision] += 10.0 * search->held.steps;
    } while (!propose(search, (ppl_revision)search->revision));
}

/* Reads a step into the live beam. One that refutes the reckoning calls for a new gait at once. */
static void follow(ppl_graph_search *search, ppl_graph_step step)
{
    ppl_beam *const live = &search->live;
    const uint32_t state = search->reckons && live->steps < PPL_GRAPH_HISTORY
                               ? ppl_reckoner_follow(&search->reckoner, live->graphs[0], step)
                               : 0;
    if (state) {
        ppl_beam_force(live, step, (ppl_graph_move){.state = (uint16_t)state});
        live->steady = true;
        return;
    }
    search->reckoned_at = search->reckons ? 0 : search->reckoned_at;
    search->reckons = false;
    ppl_beam_read(live, step);
}

bool ppl_graph_search_step(ppl_graph_search *search, ppl_graph_step step, double effort)
{
    ppl_beam *const live = &search->live;
    const bool remembered = live->steps < PPL_GRAPH_HISTORY;
    if (remembered)
        search->history[live->steps] = step;
    const double width = fmax(effort * PPL_GRAPH_WIDTH, LEAST_WIDTH);
    live->width = (uint32_t)fmin(width, ppl_beam_room(&search->shape));
    follow(search, step);
    if (!remembered || live->steps < FIRST_REVISION)
        return false;

    bool improved = false;
    if (search->wanted || is_due(live->steps, search->reckoned_at)) {
        improved = try_reckoning(search);
        pay(search);
    }
    search->credit += effort * fmin(WORK_A_MEMORY * live->steps, WORK_A_STEP);
    for (; search->credit > 0; pay(search)) {
        if (search->revision != PPL_REVISE_NOTHING && search->second.steps < live->steps) {
            read_on(search, &search->second);
        } else {
            improved |= judge(search);
            pay(search);
            start_next(search);
        }
    }
    return improved;
}
