/*
 * Merging two states merges their successors in turn, and is judged by how many agree, as in
 * Lang, Pearlmutter and Price's (1998) evidence-driven state merging.
 */
#include "models/graph/edits.h"

#include <math.h>
#include <string.h>

#define WRONG_EDGE 0.15    /* the probability that an edge used once is wrong */
#define SIMPLIFY_WORK 60e3 /* the most for one call, so that no step is held up */
#define SPLIT_EARLIER                                                                              \
    0.4             /* the probability of copying one more state, in case the error is older */
#define FIRM_USES 3 /* an edge used more often than this is suggested firmly */

enum { SHORTLIST = 3, LONGEST_SPLIT = 8, MERGE_DRAWS = 12 };

/* Classes of merged states, with the successors of each, and a log to undo them by. */
typedef struct folding {
    const ppl_reading *reading;
    uint32_t *parent; /* [states + 1] */
    uint32_t *next;   /* [states + 1][actions] */
    uint32_t *queue;  /* pairs of states to merge */
    uint32_t *log;    /* pairs of a place in parent or next, and what it held */
    uint32_t logged;
    double work;
} folding;

static size_t table_length(const ppl_graph_shape *shape)
{
    return ((size_t)shape->capacity + 1) * (shape->actions + 1);
}

size_t ppl_graph_editor_length(const ppl_graph_shape *shape)
{
    return 5 * table_length(shape);
}

static folding start_folding(const ppl_graph_editor *editor, const ppl_reading *reading)
{
    const ppl_graph *const graph = reading->graph;
    const size_t length = table_length(graph->shape);
    uint32_t *const room = editor->scratch;
    const folding fold = {.reading = reading,
                          .parent = room,
                          .next = room + graph->states + 1,
                          .queue = room + length,
                          .log = room + 3 * length};
    for (uint32_t state = 0; state <= graph->states; state++)
        fold.parent[state] = state;
    for (uint32_t i = 0; i < (graph->states + 1) * graph->shape->actions; i++)
        fold.next[i] = graph->arcs[i].next;
    return fold;
}

static uint32_t class_of(const folding *fold, uint32_t state)
{
    while (fold->parent[state] != state)
        state = fold->parent[state];
    return state;
}

static void change(folding *fold, uint32_t *place, uint32_t value)
{
    fold->log[fold->logged++] = (uint32_t)(place - fold->parent);
    fold->log[fold->logged++] = *place;
    *place = value;
}

static void undo(folding *fold)
{
    for (; fold->logged; fold->logged -= 2)
        fold->parent[fold->log[fold->logged - 2]] = fold->log[fold->logged - 1];
}

/* How much likelier what follows two states is if they are one, given that edges may be wrong. */
// NOLINTNEXTLINE(misc-no-recursion): depth is at most 2
static double likeness(folding *fold, uint32_t x, uint32_t y, int depth)
{
    const ppl_graph *const graph = fold->reading->graph;
    double ratio = 1;
    for (uint32_t a = 0; a < graph->shape->actions; a++) {
        const ppl_graph_arc p = *ppl_graph_arc_at(graph, x, a), q = *ppl_graph_arc_at(graph, y, a);
        if (!p.next || !q.next)
            continue;
        const ppl_graph_step step = {(uint8_t)a, (uint8_t)graph->nodes[p.next].look};
        double agreement = 0;
        if (p.next == q.next) {
            agreement = fmin(graph->states, 30);
        } else if (graph->nodes[q.next].look == step.look) {
            const bool goes_on = depth > 0 && (p.next != x || q.next != y);
            agreement = (goes_on ? likeness(fold, p.next, q.next, depth - 1) : 1) /
                        ppl_graph_look_probability(graph, &fold->reading->prior,
                                                   graph->nodes[x].look, step);
        }
        const double wrong = WRONG_EDGE / (p.uses < q.uses ? p.uses : q.uses);
        ratio *= wrong + (1 - wrong) * agreement;
    }
    fold->work += 0.05 * graph->shape->actions;
    return ratio;
}

static int likeness_depth(const ppl_graph *graph)
{
    return graph->shape->actions <= 6 ? 2 : 1;
}

/*
 * Merges two states and what follows them, and returns how many pairs agreed. At a conflict it
 * returns 0, or if lenient leaves that pair apart.
 */
static uint32_t fold_pair(folding *fold, uint32_t first, uint32_t second, bool lenient)
{
    const ppl_graph *const graph = fold->reading->graph;
    const uint32_t actions = graph->shape->actions;
    uint32_t queued = 0, agreed = 0;
    fold->queue[queued++] = first;
    fold->queue[queued++] = second;
    for (uint32_t done = 0; done < queued; done += 2) {
        const uint32_t x = class_of(fold, fold->queue[done]);
        const uint32_t y = class_of(fold, fold->queue[done + 1]);
        const bool conflict = graph->nodes[x].look != graph->nodes[y].look;
        fold->work += 0.1;
        if (conflict && !lenient)
            return 0;
        agreed += !conflict;
        if (x == y || conflict ||
            (lenient && done > 0 && likeness(fold, x, y, likeness_depth(graph)) < 0.5))
            continue;
        const uint32_t kept = graph->nodes[x].visits >= graph->nodes[y].visits ? x : y;
        const uint32_t lost = x + y - kept;
        change(fold, &fold->parent[lost], kept);
        for (uint32_t a = 0; a < actions; a++) {
            uint32_t *const next = &fold->next[kept * actions + a];
            const uint32_t other = fold->next[lost * actions + a];
            if (other && *next) {
                fold->queue[queued++] = *next;
                fold->queue[queued++] = other;
            } else if (other) {
                change(fold, next, other);
            }
        }
    }
    return agreed;
}

static void write_folded(folding *fold, ppl_reading *to)
{
    ppl_reading_copy(to, fold->reading);
    for (uint32_t t = 0; t < to->steps; t++)
        to->path[t].state = (uint16_t)class_of(fold, to->path[t].state);
    undo(fold);
    ppl_reading_vote(to);
    fold->work += ppl_reading_score(to);
}

bool ppl_graph_merge(ppl_graph_editor *editor, const ppl_reading *from, ppl_reading *to)
{
    const ppl_graph *const graph = from->graph;
    folding fold = start_folding(editor, from);
    double best = 1;
    uint32_t first = 0, second = 0;
    for (uint32_t draws = 1 + ppl_draw_below(&editor->random, MERGE_DRAWS); draws > 0; draws--) {
        const uint32_t y = 1 + ppl_draw_below(&editor->random, graph->states);
        for (uint32_t x = 1; x <= graph->states; x++) {
            if (x == y || graph->nodes[x].look != graph->nodes[y].look)
                continue;
            /* Chance has a say, so that a pair which fails is not tried for ever. */
            const double luck = ppl_draw_uniform(&editor->random);
            const double ratio = likeness(&fold, x, y, likeness_depth(graph)) * luck * luck;
            if (ratio > best) {
                best = ratio;
                first = x;
                second = y;
            }
        }
    }
    if (first) {
        fold_pair(&fold, first, second, true);
        write_folded(&fold, to);
    }
    editor->work += fold.work;
    return first != 0;
}

/* Tries the few merges that most pairs agree on, and makes the first that saves bits. */
static bool simplify_once(ppl_graph_editor *editor, ppl_reading *reading, ppl_reading *spare)
{
    const ppl_graph *const graph = reading->graph;
    folding fold = start_folding(editor, reading);
    struct {
        uint32_t agreed, x, y;
    } best[SHORTLIST + 1] = {{0}};
    const uint32_t start = ppl_draw_below(&editor->random, graph->states);
    for (uint32_t i = 0; i < graph->states && fold.work < SIMPLIFY_WORK; i++) {
        const uint32_t x = 1 + (start + i) % graph->states;
        for (uint32_t y = x + 1; y <= graph->states && fold.work < SIMPLIFY_WORK; y++) {
            if (graph->nodes[x].look != graph->nodes[y].look)
                continue;
            const uint32_t agreed = fold_pair(&fold, x, y, false);
            undo(&fold);
            uint32_t place = SHORTLIST;
            for (; place > 0 && best[place - 1].agreed < agreed; place--)
                best[place] = best[place - 1];
            best[place].agreed = agreed;
            best[place].x = x;
            best[place].y = y;
        }
    }
    bool saved = false;
    for (uint32_t i = 0; i < SHORTLIST && best[i].agreed >= 3 && !saved; i++) {
        fold_pair(&fold, best[i].x, best[i].y, false);
        write_folded(&fold, spare);
        saved = spare->bits < reading->bits;
    }
    editor->work += fold.work;
    return saved;
}

bool ppl_graph_simplify(ppl_graph_editor *editor, ppl_reading *reading, ppl_reading *spare)
{
    const double limit = editor->work + SIMPLIFY_WORK;
    bool changed = false;
    while (editor->work < limit && simplify_once(editor, reading, spare)) {
        const ppl_reading held = *reading;
        *reading = *spare;
        *spare = held;
        changed = true;
    }
    return changed;
}

/* Draws two steps at which one edge led to different states or looks. Returns false if there are
 * none. */
static bool draw_conflict(ppl_graph_editor *editor, const ppl_reading *reading, uint32_t *times)
{
    const uint32_t actions = reading->graph->shape->actions;
    uint32_t *const latest = editor->scratch, conflicts = 0;
    memset(latest, 0, sizeof *latest * (reading->graph->states + 1) * actions);
    for (uint32_t t = 1; t < reading->steps; t++) {
        if (reading->history[t].action == PPL_GRAPH_BEGIN)
            continue;
        uint32_t *const before =
            &latest[reading->path[t - 1].state * actions + reading->history[t].action];
        if (*before &&
            (reading->path[*before].state != reading->path[t].state ||
             reading->history[*before].look != reading->history[t].look) &&
            ppl_draw_below(&editor->random, ++conflicts) == 0) {
            const uint32_t side = ppl_draw_below(&editor->random, 2);
            times[side] = t;
            times[1 - side] = *before;
        }
        *before = t;
    }
    return conflicts > 0;
}

/* Whether two steps, neither the first, left the same state by the same action. */
static bool same_edge(const ppl_reading *reading, uint32_t t, uint32_t u)
{
    return reading->history[t].action == reading->history[u].action &&
           reading->path[t - 1].state == reading->path[u - 1].state;
}

bool ppl_graph_split(ppl_graph_editor *editor, const ppl_reading *from, ppl_reading *to)
{
    uint32_t times[2] = {0};
    if (!draw_conflict(editor, from, times))
        return false;
    /* The two paths ran together for some states, of which one path needs copies. */
    const uint32_t t = times[0], u = times[1], states = from->graph->states;
    uint32_t shared = 1;
    while (shared < LONGEST_SPLIT && shared < t && shared < u &&
           same_edge(from, t - shared, u - shared))
        shared++;
    while (ppl_draw_uniform(&editor->random) < SPLIT_EARLIER)
        shared++;
    if (shared >= t || states + shared > from->graph->shape->capacity)
        return false;

    ppl_reading_copy(to, from);
    const uint32_t entry = t - shared;
    for (uint32_t v = 1; v < from->steps; v++)
        for (uint32_t i = 0;
             i < shared && v + i < from->steps && same_edge(from, v + i, entry + i) &&
             from->path[v + i].state == from->path[entry + i].state;
             i++)
            to->path[v + i].state = (uint16_t)(states + 1 + i);
    ppl_reading_vote(to);
    editor->work += ppl_reading_score(to);
    return true;
}

/* Clears kept around a state, most often the one in trouble, for up to 40% of the graph. */
static void leave_out_region(ppl_graph_editor *editor, const ppl_reading *reading, uint32_t *kept)
{
    const ppl_graph *const graph = reading->graph;
    const double size = pow(0.4 * graph->states, ppl_draw_uniform(&editor->random));
    uint32_t *const region = kept + graph->states + 1, count = 1;
    region[0] = reading->troubled && ppl_draw_below(&editor->random, 2)
                    ? reading->troubled
                    : 1 + ppl_draw_below(&editor->random, graph->states);
    kept[region[0]] = false;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t letter = 0; letter < 2 * graph->shape->actions && count < size; letter++) {
            const uint32_t state = ppl_graph_follow(graph, region[i], letter);
            if (kept[state]) {
                kept[state] = false;
                region[count++] = state;
            }
        }
}

void ppl_graph_suggest(ppl_graph_editor *editor, const ppl_reading *reading, bool partly,
                       ppl_graph *graph)
{
    const ppl_graph *const old = reading->graph;
    const bool by_use = partly && ppl_draw_below(&editor->random, 2);
    const uint32_t least_uses = by_use ? 1 + ppl_draw_below(&editor->random, 3) : 0;
    const double least_visits =
        by_use ? 0.7 * ppl_draw_uniform(&editor->random) * reading->steps / old->states : 0;

    uint32_t *const kept = editor->scratch; /* whether each state is, and then its new number */
    for (uint32_t state = 0; state <= old->states; state++)
        kept[state] = old->nodes[state].visits > least_visits;
    if (partly && !by_use)
        leave_out_region(editor, reading, kept);
    for (uint32_t state = 1; state <= old->states; state++)
        if (kept[state]) {
            kept[state] = ppl_graph_add(graph, reading->majority->nodes[state].look);
            graph->nodes[kept[state]].visits = old->nodes[state].visits > 2 ? 2 : 1;
        }
    for (uint32_t state = 1; state <= old->states; state++)
        for (uint32_t a = 0; kept[state] && a < old->shape->actions; a++) {
            const uint32_t next = kept[ppl_graph_next(reading->majority, state, a)];
            const uint32_t uses = ppl_graph_arc_at(old, state, a)->uses;
            if (next && uses >= least_uses) {
                ppl_graph_link(graph, kept[state], a, next);
                ppl_graph_arc_at(graph, kept[state], a)->uses = uses > FIRM_USES;
            }
        }
    editor->work += old->edges;
}
