/*
 * The reading's edges are laid down in the order met. Before each, every short walk from its
 * state is tried. Walks are then chosen greedily, each by the bits that it saves on the edges that
 * no earlier one explains. A walk that ends where an action does makes a closed loop with it, and
 * so gives a rule for every other action on that loop.
 */
#include "models/graph/walks.h"

#include <math.h>
#include <string.h>

#define LEAST_SAVING 4.0 /* bits: less finds rules sooner, and more false ones */
#define LEAST_RATE 0.4

enum { SAMPLES = 128 };

/* Walks are numbered in bijective base 2 * actions, so that shorter ones come first. */
static ppl_graph_walk spell(uint32_t word, uint32_t letters)
{
    ppl_graph_walk walk = {0};
    for (uint32_t rest = word; rest; rest = (rest - 1) / letters)
        walk.length++;
    for (uint32_t i = walk.length; i-- > 0; word = (word - 1) / letters)
        walk.letters[i] = (uint8_t)((word - 1) % letters);
    return walk;
}

/* How many words are tried. Even lengths add little to the odd one below, at many times the cost.
 */
static uint32_t count_words(uint32_t actions)
{
    const uint32_t longest = actions <= 3 ? 5 : actions <= 10 ? 3 : 2;
    uint32_t last = 0;
    for (uint32_t length = 0; length < longest; length++)
        last = (last + 1) * 2 * actions;
    return last + 1;
}

static void find_inverses(const ppl_graph *majority, ppl_graph_rules *rules)
{
    for (uint32_t a = 0; a < majority->shape->actions; a++) {
        double best = 0.6;
        for (uint32_t b = 0; b < majority->shape->actions; b++) {
            double undone = 0, tried = 2;
            for (uint32_t state = 1; state <= majority->states; state++) {
                const uint32_t next = ppl_graph_next(majority, state, b);
                const uint32_t then = next == state ? 0 : ppl_graph_next(majority, next, a);
                tried += then != 0;
                undone += then == state;
            }
            if (undone / tried > best) {
                best = undone / tried;
                rules->inverse[a] = (uint8_t)(b + 1);
            }
        }
    }
}

/* Tries every walk from start that never turns straight back. Returns how many there were. */
static uint32_t try_walks(const ppl_graph *graph, uint32_t start, uint32_t goal, uint32_t sample,
                          ppl_walk_record *records)
{
    const uint32_t letters = 2 * graph->shape->actions, words = count_words(graph->shape->actions);
    struct stop {
        uint32_t word, state, before;
        bool blocked;
    } pending[PPL_GRAPH_WALK * 2 * PPL_GRAPH_ACTIONS] = {{.state = start}};
    const uint64_t bit = UINT64_C(1) << sample % 64;
    uint32_t tried = 0;
    for (uint32_t depth = 1; depth > 0;) {
        const struct stop from = pending[--depth];
        for (uint32_t letter = 0; letter < letters; letter++, tried++) {
            const uint32_t state = ppl_graph_follow(graph, from.state, letter);
            if (!state || (state == from.before && state != from.state))
                continue;
            const struct stop to = {from.word * letters + letter + 1, state, from.state,
                                    from.blocked || state == from.state};
            if (to.blocked == (state == start)) {
                records[to.word].ends[sample / 64] |= bit;
                records[to.word].agrees[sample / 64] |= state == goal ? bit : 0;
            }
            if (to.word * letters + letters < words)
                pending[depth++] = to;
        }
    }
    return tried;
}

static double sample_edges(ppl_reading *reading, uint32_t action, ppl_walk_record *records)
{
    const ppl_graph *const majority = reading->majority;
    ppl_graph *const graph = reading->graph;
    uint32_t edges = 0, met = 0, samples = 0;
    for (uint32_t state = 1; state <= majority->states; state++)
        edges += ppl_graph_next(majority, state, action) != 0;
    memset(records, 0, count_words(graph->shape->actions) * sizeof *records);
    ppl_graph_clear(graph, reading->prior.rules.inverse);
    double work = 0.1 * reading->steps;
    for (uint32_t t = 0; t < reading->steps; t++) {
        const uint32_t taken = reading->history[t].action, to = reading->path[t].state;
        if (to > graph->states)
            ppl_graph_add(graph, 0);
        if (taken == PPL_GRAPH_BEGIN)
            continue;
        const uint32_t from = reading->path[t - 1].state;
        if (ppl_graph_next(graph, from, taken) || ppl_graph_next(majority, from, taken) != to)
            continue;
        if (taken == action && met++ * SAMPLES >= samples * edges && samples < SAMPLES)
            work += 0.05 * try_walks(graph, from, to, samples++, records);
        ppl_graph_link(graph, from, taken, to);
    }
    return work;
}

static int count_open(const uint64_t *bits, const uint64_t *open)
{
    return __builtin_popcountll(bits[0] & open[0]) + __builtin_popcountll(bits[1] & open[1]);
}

static void choose_walks(const ppl_graph *graph, const ppl_walk_record *records, uint32_t action,
                         ppl_graph_rules *rules)
{
    const uint32_t actions = graph->shape->actions, words = count_words(actions);
    const double letter_bits = log2(actions), states = fmax(graph->states, 8);
    uint64_t open[2] = {UINT64_MAX, UINT64_MAX};
    while (rules->count[action] < PPL_GRAPH_MINED) {
        double best = 0;
        uint32_t chosen = 0;
        for (uint32_t word = 1; word < words; word++) {
            const int hits = count_open(records[word].agrees, open);
            if (hits < 2)
                continue;
            const int tries = count_open(records[word].ends, open);
            const double rate = (hits + 0.5) / (tries + 1);
            if (rate < LEAST_RATE)
                continue;
            const double saving = hits * log2(rate * states) + (tries - hits) * log2(1 - rate) -
                                  spell(word, 2 * actions).length * letter_bits;
            /* A decision list does best with its surest entries first. */
            if (saving >= LEAST_SAVING && saving * rate * rate > best) {
                best = saving * rate * rate;
                chosen = word;
            }
        }
        if (!chosen)
            return;
        const ppl_graph_walk walk = spell(chosen, 2 * actions);
        rules->walks[action][rules->count[action]++] = walk;
        rules->bits += walk.length > 1 ? walk.length * letter_bits : 0;
        open[0] &= ~records[chosen].agrees[0];
        open[1] &= ~records[chosen].agrees[1];
    }
}

/* Going against an action's edge is written as its inverse, where it has one. */
static uint8_t plainly(const ppl_graph_rules *rules, uint32_t actions, uint32_t letter)
{
    const uint32_t inverse = letter < actions ? 0 : rules->inverse[letter - actions];
    return (uint8_t)(inverse ? inverse - 1 : letter);
}

static void add_if_new(ppl_graph_rules *rules, uint32_t actions, uint32_t action,
                       ppl_graph_walk walk, uint32_t limit)
{
    for (uint32_t i = 0; i < rules->count[action]; i++) {
        const ppl_graph_walk *const old = &rules->walks[action][i];
        bool same = old->length == walk.length;
        for (uint32_t j = 0; same && j < walk.length; j++)
            same = plainly(rules, actions, old->letters[j]) ==
                   plainly(rules, actions, walk.letters[j]);
        if (same)
            return;
    }
    if (rules->count[action] < limit)
        rules->walks[action][rules->count[action]++] = walk;
}

/* Each side of a loop, taken either way, ends where the way round by the other sides does. */
static void add_rotations(ppl_graph_rules *rules, uint32_t actions, uint32_t action,
                          ppl_graph_walk walk)
{
    const uint32_t sides = walk.length + 1U, letters = 2 * actions;
    uint32_t loop[PPL_GRAPH_WALK + 1];
    for (uint32_t i = 0; i < walk.length; i++)
        loop[i] = walk.letters[i];
    loop[walk.length] = action + actions;
    for (uint32_t side = 0; side < sides; side++) {
        ppl_graph_walk onward = {.length = walk.length}, backward = onward;
        for (uint32_t i = 0; i < walk.length; i++) {
            const uint32_t letter = loop[(side + 1 + i) % sides];
            onward.letters[i] = plainly(rules, actions, letter);
            backward.letters[walk.length - 1 - i] =
                plainly(rules, actions, (letter + actions) % letters);
        }
        const uint32_t along = plainly(rules, actions, loop[side]);
        const uint32_t against = plainly(rules, actions, (loop[side] + actions) % letters);
        if (along < actions)
            add_if_new(rules, actions, along, backward, PPL_GRAPH_MINED);
        if (against < actions)
            add_if_new(rules, actions, against, onward, PPL_GRAPH_MINED);
    }
}

void ppl_graph_add_plain_rules(ppl_graph_rules *rules, uint32_t actions)
{
    for (uint32_t a = 0; a < actions; a++)
        for (uint32_t b = 0; b < actions; b++)
            add_if_new(rules, actions, a, (ppl_graph_walk){1, {(uint8_t)(actions + b)}},
                       PPL_GRAPH_MINED + actions);
}

double ppl_graph_mine(ppl_reading *reading, ppl_walk_record *records)
{
    const uint32_t actions = reading->graph->shape->actions;
    ppl_graph_rules *const rules = &reading->prior.rules;
    memset(rules, 0, sizeof *rules);
    find_inverses(reading->majority, rules);
    double work = 0;
    for (uint32_t a = 0; a < actions; a++) {
        work += sample_edges(reading, a, records);
        choose_walks(reading->graph, records, a, rules);
        work += 0.1 * count_words(actions) * (1 + rules->count[a]);
    }
    const ppl_graph_rules mined = *rules;
    for (uint32_t a = 0; a < actions; a++)
        for (uint32_t i = 0; i < mined.count[a]; i++)
            if (mined.walks[a][i].length > 1)
                add_rotations(rules, actions, a, mined.walks[a][i]);
    ppl_graph_add_plain_rules(rules, actions);
    return work;
}
