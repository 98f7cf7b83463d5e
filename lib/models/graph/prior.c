/*
 * The target of an untried edge (s, a) is drawn from a decision list. Its entries are the ends of
 * the walks for a, and then s itself; each is taken, if reached, with the probability
 *
 *     q = (hits + k q0) / (tries + k).
 *
 * If none is, a look o is drawn given the look of s and a, and then a state of that look: a new
 * one with weight 1, and an old one with a weight u learned apart for states that a is known to
 * enter and for the rest.
 *
 * A known edge holds with probability 1 - e. With probability e the robot slips, by a like list
 * of where other actions lead. And with probability e, or less if it has been used often, the edge
 * was wrong and is drawn again. Looks are misread and repainted in the same way.
 */
#include "models/graph/prior.h"

#include <math.h>
#include <string.h>

#define LENT_SHARE 0.7      /* how much a lent count weighs: more learns faster, and errs longer */
#define LENT_TRIES 30.0     /* the most that they add up to */
#define LOOK_STRENGTH 4.0   /* k for the look that follows a look */
#define STAY_STRENGTH 30.0  /* k for staying put in one look: less lets small wrong maps thrive */
#define JOIN_DECAY 0.98     /* joins grow likelier as the map fills, so old ones are forgotten */
#define CHANGE 0.01         /* times e, the least probability of redrawing a much used edge */
#define RARE_FAULT_BITS 5.0 /* more makes a split pay sooner, and noise be noticed later */
#define NOISE_FLOOR 0.015   /* fewer faults than this are put down to a wrong map */

/*
 * States are merged more easily than split. So the search leans to new states while it has few,
 * the more so the less their look tells. It leans away from them under noise, which would otherwise
 * be explained by ever more.
 */
#define LEAN_EARLY 1.2
#define LEAN_NOISY 0.75
#define LEAN_LIMIT                                                                                 \
    0.8 /* a new state never rivals a known edge, or a wall would seem a corridor                  \
         */
#define FEW_STATES 64
/*
 * A lost graph joins nothing, and so learns that joins are rare and stays lost. In a large one with
 * many faults, the old states of a look together get at least this weight against a new one. In a
 * sound one, that would close false loops.
 */
#define LEAST_JOIN 0.5
#define LOST_FAULTS 10

/* The odds of a tally. Those of the walks come last, two for each: ending elsewhere, and here. */
enum {
    SLIPPED,
    MISREAD,
    SAME_START,
    JOIN,                                /* [2] by whether the state is taken */
    STAY = JOIN + 2,                     /* [actions] */
    SLIP_TO = STAY + PPL_GRAPH_ACTIONS,  /* [actions] by how far round the other action is */
    WALKS = SLIP_TO + PPL_GRAPH_ACTIONS, /* [actions][walks][2] */
    UNTALLIED = -1
};

/* The contexts of a tally, for each look and action. Large worlds wrap round, and share them. */
enum { STAYED, COULD_STAY, DRAWN, DRAWN_LOOK /* [looks] */ };

typedef struct candidates {
    uint32_t count;
    struct {
        uint32_t state;
        int odds;
        double probability;
    } list[PPL_GRAPH_WALKS + 2];
    double rest; /* the probability that none is taken */
} candidates;

/* The draw among the states of one look that are no candidates. */
typedef struct urn {
    double weight[2], count[2]; /* by whether they are taken */
    double total;
} urn;

ppl_graph_shape ppl_graph_shape_for(uint32_t actions, uint32_t looks, uint32_t capacity)
{
    ppl_graph_shape shape = {.actions = actions, .capacity = capacity, .looks = looks};
    shape.odds = WALKS + actions * (PPL_GRAPH_MINED + actions) * 2;
    shape.contexts = 2;
    while (shape.contexts < looks * actions * (DRAWN_LOOK + looks) &&
           shape.contexts < PPL_GRAPH_CONTEXTS)
        shape.contexts *= 2;
    return shape;
}

size_t ppl_graph_most_moves(const ppl_graph_shape *shape)
{
    return 2 * ((size_t)shape->capacity + 2 * (size_t)(PPL_GRAPH_WALKS + 4));
}

static uint32_t context(const ppl_graph_shape *shape, uint32_t look, uint32_t action, uint32_t what)
{
    return ((look * shape->actions + action) * (DRAWN_LOOK + shape->looks) + what) &
           (shape->contexts - 1);
}

static double estimate(const ppl_graph *graph, const ppl_graph_prior *prior, int odds, double start,
                       double strength)
{
    const ppl_odds own = graph->tally.odds[odds], lent = prior->lent.odds[odds];
    const double share =
        lent.tries * LENT_SHARE > LENT_TRIES ? LENT_TRIES / lent.tries : LENT_SHARE;
    return (own.hits + share * lent.hits + start * strength) /
           (own.tries + share * lent.tries + strength);
}

static double estimate_in_context(const ppl_graph *graph, const ppl_graph_prior *prior,
                                  uint32_t hit, uint32_t try, double start, double strength)
{
    const uint16_t *const own = graph->tally.contexts, *const lent = prior->lent.contexts;
    const double hits = own[hit] + LENT_SHARE / 2 * lent[hit];
    const double tries = own[try] + LENT_SHARE / 2 * lent[try];
    return ((hits < tries ? hits : tries) + start * strength) / (tries + strength);
}

double ppl_graph_look_probability(const ppl_graph *graph, const ppl_graph_prior *prior,
                                  uint32_t from, ppl_graph_step step)
{
    const ppl_graph_shape *const shape = graph->shape;
    const double alike = graph->census[step.look * (shape->actions + 1) + shape->actions];
    const double share = (alike + 2) / (graph->states + 2 * shape->met);
    if (step.action == PPL_GRAPH_BEGIN)
        return share;
    return estimate_in_context(graph, prior,
                               context(shape, from, step.action, DRAWN_LOOK + step.look),
                               context(shape, from, step.action, DRAWN), share, LOOK_STRENGTH);
}

static double rate(const ppl_graph *graph, const ppl_graph_prior *prior, int odds)
{
    const ppl_odds met = graph->tally.odds[odds];
    return prior->noise > 0 ? prior->noise : (met.hits + 0.1) / (met.tries + 10);
}

/* The probability that an edge or a look which has held so many times is wrong. */
static double doubt(double noise, uint32_t times)
{
    return times == 0 ? 0.03 : times == 1 ? noise : noise * CHANGE;
}

static uint32_t known_target(const ppl_graph *graph, uint32_t action)
{
    return action == PPL_GRAPH_BEGIN ? 0 : ppl_graph_next(graph, graph->here, action);
}

static bool is_listed(const candidates *found, uint32_t state)
{
    for (uint32_t i = 0; i < found->count; i++)
        if (found->list[i].state == state)
            return true;
    return false;
}

static void enlist(candidates *found, uint32_t state, int odds, double probability)
{
    found->list[found->count].state = state;
    found->list[found->count].odds = odds;
    found->list[found->count++].probability = found->rest * probability;
    found->rest *= 1 - probability;
}

/* A walk that is blocked on its way says nothing, unless it says that the action is blocked. */
static uint32_t end_of(const ppl_graph *graph, const ppl_graph_walk *walk)
{
    uint32_t state = graph->here;
    bool blocked = false;
    for (uint32_t i = 0; i < walk->length && state; i++) {
        const uint32_t next = ppl_graph_follow(graph, state, walk->letters[i]);
        blocked |= next == state;
        state = next;
    }
    return blocked == (state == graph->here) ? state : 0;
}

static void list_walks(const ppl_graph *graph, const ppl_graph_prior *prior, uint32_t action,
                       candidates *found)
{
    const ppl_graph_shape *const shape = graph->shape;
    const uint32_t here = graph->here, look = graph->nodes[here].look;
    for (uint32_t i = 0; i < prior->rules.count[action]; i++) {
        const ppl_graph_walk *const walk = &prior->rules.walks[action][i];
        const uint32_t end = end_of(graph, walk);
        if (!end || is_listed(found, end))
            continue;
        const int odds =
            WALKS + (int)((action * (PPL_GRAPH_MINED + shape->actions) + i) * 2) + (end == here);
        enlist(found, end, odds, estimate(graph, prior, odds, walk->length > 1 ? 0.5 : 0.12, 1));
    }
    if (is_listed(found, here))
        return;
    const int odds = STAY + (int)action;
    enlist(found, here, odds,
           estimate_in_context(graph, prior, context(shape, look, action, STAYED),
                               context(shape, look, action, COULD_STAY),
                               estimate(graph, prior, odds, 0.1, 2), STAY_STRENGTH));
}

static void list_slips(const ppl_graph *graph, const ppl_graph_prior *prior, uint32_t action,
                       candidates *found)
{
    const uint32_t actions = graph->shape->actions;
    for (uint32_t turn = 1; turn <= actions; turn++) {
        const uint32_t end = turn < actions
                                 ? ppl_graph_follow(graph, graph->here, (action + turn) % actions)
                                 : graph->here;
        const int odds = SLIP_TO + (int)turn - 1;
        if (end && !is_listed(found, end))
            enlist(found, end, odds, estimate(graph, prior, odds, 0.3, 2));
    }
}

static void list_candidates(const ppl_graph *graph, const ppl_graph_prior *prior, uint32_t action,
                            bool slips, candidates *found)
{
    found->count = 0;
    found->rest = 1;
    if (known_target(graph, action))
        enlist(found, known_target(graph, action), UNTALLIED, 0);
    if (action == PPL_GRAPH_BEGIN) {
        if (graph->origin)
            enlist(found, graph->origin, SAME_START, estimate(graph, prior, SAME_START, 0.5, 1));
    } else if (slips) {
        list_slips(graph, prior, action, found);
    } else {
        list_walks(graph, prior, action, found);
    }
}

static ppl_odds faults(const ppl_graph *graph)
{
    const ppl_odds slipped = graph->tally.odds[SLIPPED], misread = graph->tally.odds[MISREAD];
    return (ppl_odds){slipped.hits + misread.hits, slipped.tries + misread.tries + 20};
}

/* Only a beam's prior gives the noise, so the score of a reading is not affected. */
static bool may_be_lost(const ppl_graph *graph, const ppl_graph_prior *prior)
{
    return prior->noise > 0 && graph->states > 2 * FEW_STATES && faults(graph).hits >= LOST_FAULTS;
}

static urn fill_urn(const ppl_graph *graph, const ppl_graph_prior *prior, ppl_graph_step step,
                    const candidates *found)
{
    const uint32_t actions = graph->shape->actions;
    const uint16_t *const census = graph->census + (size_t)step.look * (actions + 1);
    const double taken = step.action == PPL_GRAPH_BEGIN ? 0 : census[step.action];
    urn filled = {.count = {census[actions] - taken, taken}, .total = 1};
    for (uint32_t i = 0; i < found->count; i++)
        if (graph->nodes[found->list[i].state].look == step.look)
            filled.count[ppl_graph_is_taken(graph, found->list[i].state, step.action)]--;
    for (int kind = 0; kind < 2; kind++) {
        filled.weight[kind] = estimate(graph, prior, JOIN + kind, 0.1, 5);
        if (may_be_lost(graph, prior))
            filled.weight[kind] = fmax(filled.weight[kind], LEAST_JOIN / (census[actions] + 1));
        filled.total += filled.weight[kind] * filled.count[kind];
    }
    return filled;
}

/* The probability of seeing a look in an old state. */
static double sighting(const ppl_graph *graph, const ppl_graph_prior *prior, uint32_t look,
                       ppl_graph_move move)
{
    const ppl_graph_node node = graph->nodes[move.state];
    const double noise = rate(graph, prior, MISREAD);
    if (node.look == look)
        return 1 - noise;
    return (move.repaints ? doubt(noise, node.visits) : noise) / (graph->shape->met - 1);
}

/* The probability of keeping to the known edge, of slipping, or of drawing the edge afresh. */
static double manner(const ppl_graph *graph, const ppl_graph_prior *prior, uint32_t action,
                     ppl_graph_move move)
{
    const double noise = rate(graph, prior, SLIPPED);
    const uint32_t known = known_target(graph, action);
    if (move.slips)
        return noise;
    if (!known)
        return 1;
    return move.state == known ? 1 - noise
                               : doubt(noise, ppl_graph_arc_at(graph, graph->here, action)->uses);
}

static void offer(ppl_graph_moves *moves, ppl_graph_move move, double probability)
{
    move.weight *= probability;
    if (move.weight <= moves->cutoff)
        return;
    moves->list[moves->count++] = move;
    if (move.weight > moves->best) {
        moves->best = move.weight;
        moves->cutoff = fmax(moves->cutoff, move.weight * moves->span);
    }
}

static void offer_arrival(const ppl_graph *graph, const ppl_graph_prior *prior, uint32_t look,
                          ppl_graph_move move, double probability, ppl_graph_moves *moves)
{
    offer(moves, move, probability * sighting(graph, prior, look, move));
    move.repaints = true;
    if (graph->nodes[move.state].look != look)
        offer(moves, move, probability * sighting(graph, prior, look, move));
}

/* The factor on a new state, given the probability of its look and of the whole move. */
static double lean(const ppl_graph *graph, const ppl_graph_prior *prior, double look, double move)
{
    if (ppl_graph_is_noisy(prior->noise))
        return LEAN_NOISY;
    const double factor = graph->states <= FEW_STATES ? 1 + LEAN_EARLY * look * look : 1;
    return fmin(factor, LEAN_LIMIT / move);
}

static void offer_draws(const ppl_graph *graph, const ppl_graph_prior *prior, ppl_graph_step step,
                        ppl_graph_move move, ppl_graph_moves *moves)
{
    move.weight *= manner(graph, prior, step.action, move);
    if (move.weight <= moves->cutoff)
        return;
    candidates found;
    list_candidates(graph, prior, step.action, move.slips, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        move.state = (uint16_t)found.list[i].state;
        offer_arrival(graph, prior, step.look, move, found.list[i].probability, moves);
    }

    const urn rest = fill_urn(graph, prior, step, &found);
    const double usual =
        ppl_graph_look_probability(graph, prior, graph->nodes[graph->here].look, step);
    const double fresh = found.rest / rest.total * usual;
    move.weight *= fresh;
    move.state = (uint16_t)(graph->states + 1);
    if (graph->states < graph->shape->capacity)
        offer(moves, move, lean(graph, prior, usual, fresh));
    if (move.weight * fmax(rest.weight[0], rest.weight[1]) <= moves->cutoff)
        return;
    for (move.state = 1; move.state <= graph->states; move.state++)
        if (graph->nodes[move.state].look == step.look && !is_listed(&found, move.state))
            offer(moves, move, rest.weight[ppl_graph_is_taken(graph, move.state, step.action)]);
}

void ppl_graph_branch(const ppl_graph *graph, uint32_t place, const ppl_graph_prior *prior,
                      ppl_graph_step step, ppl_graph_moves *moves)
{
    ppl_graph_move move = {.weight = graph->weight, .parent = (uint16_t)place};
    move.state = (uint16_t)known_target(graph, step.action);
    if (move.state)
        offer_arrival(graph, prior, step.look, move, manner(graph, prior, step.action, move),
                      moves);
    move.state = 0;
    offer_draws(graph, prior, step, move, moves);
    move.slips = true;
    if (step.action != PPL_GRAPH_BEGIN)
        offer_draws(graph, prior, step, move, moves);
}

static void count(uint16_t *counter)
{
    *counter = (uint16_t)(*counter + (*counter < UINT16_MAX));
}

static void record(ppl_graph *graph, int odds, bool hit)
{
    graph->tally.odds[odds].hits += (float)hit;
    graph->tally.odds[odds].tries++;
}

/* Tallies a draw from the urn. The weights are fitted as in Hunter's (2004) MM algorithm. */
static double draw_from_urn(ppl_graph *graph, const ppl_graph_prior *prior, ppl_graph_step step,
                            ppl_graph_move move, const candidates *found)
{
    const bool old = move.state <= graph->states;
    const int taken = old && ppl_graph_is_taken(graph, move.state, step.action);
    if (old && !move.repaints)
        step.look = (uint8_t)graph->nodes[move.state].look;
    const uint32_t from = graph->nodes[graph->here].look;
    const urn rest = fill_urn(graph, prior, step, found);
    const double probability = found->rest * ppl_graph_look_probability(graph, prior, from, step) *
                               (old ? rest.weight[taken] : 1) / rest.total;
    if (step.action == PPL_GRAPH_BEGIN || move.slips)
        return probability;
    for (int kind = 0; kind < 2; kind++) {
        ppl_odds *const join = &graph->tally.odds[JOIN + kind];
        join->hits = (float)(join->hits * JOIN_DECAY + (old && taken == kind));
        join->tries = (float)(join->tries * JOIN_DECAY + rest.count[kind] / rest.total);
    }
    count(&graph->tally.contexts[context(graph->shape, from, step.action, DRAWN)]);
    count(&graph->tally.contexts[context(graph->shape, from, step.action, DRAWN_LOOK + step.look)]);
    return probability;
}

static double draw(ppl_graph *graph, const ppl_graph_prior *prior, ppl_graph_step step,
                   ppl_graph_move move)
{
    const uint32_t from = graph->nodes[graph->here].look;
    candidates found;
    list_candidates(graph, prior, step.action, move.slips, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        const int odds = found.list[i].odds;
        const bool hit = found.list[i].state == move.state;
        if (odds == UNTALLIED)
            continue;
        record(graph, odds, hit);
        if (odds >= STAY && odds < SLIP_TO) {
            count(&graph->tally.contexts[context(graph->shape, from, step.action, COULD_STAY)]);
            if (hit)
                count(&graph->tally.contexts[context(graph->shape, from, step.action, STAYED)]);
        }
        if (hit)
            return found.list[i].probability;
    }
    return draw_from_urn(graph, prior, step, move, &found);
}

double ppl_graph_advance(ppl_graph *graph, const ppl_graph_prior *prior, ppl_graph_step step,
                         ppl_graph_move move)
{
    const uint32_t known = known_target(graph, step.action);
    double probability = manner(graph, prior, step.action, move);
    if (known || move.slips)
        record(graph, SLIPPED, known != move.state);
    if (known == move.state)
        count(&ppl_graph_arc_at(graph, graph->here, step.action)->uses);
    else
        probability *= draw(graph, prior, step, move);

    if (move.state > graph->states) {
        ppl_graph_add(graph, step.look);
    } else {
        probability *= sighting(graph, prior, step.look, move);
        record(graph, MISREAD, graph->nodes[move.state].look != step.look);
    }
    if (move.repaints)
        ppl_graph_repaint(graph, move.state, step.look);
    if (graph->nodes[move.state].look == step.look)
        count(&graph->nodes[move.state].visits);

    if (step.action == PPL_GRAPH_BEGIN)
        graph->origin = move.state;
    else if (known != move.state && !move.slips)
        ppl_graph_link(graph, graph->here, step.action, move.state);
    graph->worn = known == move.state ? ppl_graph_arc_at(graph, graph->here, step.action)->uses : 0;
    graph->here = move.state;
    return probability;
}

void ppl_graph_predict(const ppl_graph *graph, const ppl_graph_prior *prior, uint32_t action,
                       double *looks)
{
    const uint32_t met = graph->shape->met, known = known_target(graph, action);
    const double noise = prior->noise, seen_truly = graph->weight * (1 - noise);
    double anything = graph->weight * noise;
    if (known)
        looks[graph->nodes[known].look] += seen_truly * (1 - noise);

    candidates found;
    list_candidates(graph, prior, action, known != 0, &found);
    const double drawn = seen_truly * (known ? noise : 1);
    for (uint32_t i = 0; i < found.count; i++)
        looks[graph->nodes[found.list[i].state].look] += drawn * found.list[i].probability;
    anything += known ? drawn * found.rest : 0;
    for (ppl_graph_step step = {(uint8_t)action, 0}; step.look < met; step.look++) {
        looks[step.look] += anything / met;
        if (!known)
            looks[step.look] +=
                drawn * found.rest *
                ppl_graph_look_probability(graph, prior, graph->nodes[graph->here].look, step);
    }
}

double ppl_graph_noise(const ppl_graph *graph)
{
    const double noise = faults(graph).hits / faults(graph).tries;
    return noise > NOISE_FLOOR ? fmin(noise, 0.25) : PPL_GRAPH_EXACT;
}

double ppl_graph_rare_fault_bits(const ppl_graph *graph)
{
    const ppl_odds met = faults(graph);
    return RARE_FAULT_BITS * met.hits * fmax(1 - met.hits / met.tries / (NOISE_FLOOR / 2), 0);
}

double ppl_graph_most_hits(uint32_t odds, double tries)
{
    return odds >= JOIN && odds < STAY ? 2 / (1 - JOIN_DECAY) : tries;
}

void ppl_graph_trust_walks(const ppl_graph_shape *shape, ppl_graph_prior *prior)
{
    for (uint32_t i = WALKS; i < shape->odds; i++) {
        ppl_odds *const odds = &prior->lent.odds[i];
        *odds = (ppl_odds){2 * odds->hits > odds->tries ? 100.0F : 0, 100};
    }
}

void ppl_graph_forget_all_but_walks(const ppl_graph_shape *shape, ppl_graph_prior *prior)
{
    memset(prior->lent.odds, 0, WALKS * sizeof *prior->lent.odds);
    memset(prior->lent.contexts, 0, shape->contexts * sizeof *prior->lent.contexts);
}
