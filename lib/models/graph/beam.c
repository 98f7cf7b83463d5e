/* Beam search: every graph branches on a step, and the likeliest branches are kept. */
#include "models/graph/beam.h"

#include "base/grow.h"
#include "base/hash.h"

enum { TWINS = 1024 /* a power of two, over twice the width */, SWEEP_GAP = 1 << 13 };
enum { MOST_ARCS = 1 << 20 /* in all its graphs */ };

uint32_t ppl_beam_room(const ppl_graph_shape *shape)
{
    const uint32_t fitting = MOST_ARCS / (shape->capacity * shape->actions);
    return fitting < PPL_GRAPH_WIDTH ? fitting : PPL_GRAPH_WIDTH;
}

static uint32_t most_kept_links(uint32_t steps)
{
    return 2 * steps + 2 * SWEEP_GAP;
}

uint32_t ppl_beam_most_links(uint32_t steps)
{
    return 2 * most_kept_links(steps) + SWEEP_GAP + PPL_GRAPH_WIDTH;
}

ppl_status ppl_beam_reserve(ppl_beam *beam, const ppl_graph_shape *shape, uint32_t steps,
                            ppl_error *error)
{
    const uint32_t links = ppl_beam_most_links(steps);
    PPL_TRY(PPL_RESIZE(beam->trail, links, error));
    PPL_TRY(PPL_RESIZE(beam->renumbered, links, error));
    return PPL_RESIZE(beam->moves, 2 * (size_t)PPL_GRAPH_WIDTH + ppl_graph_most_moves(shape),
                      error);
}

size_t ppl_beam_bytes(const ppl_graph_shape *shape)
{
    return (ppl_beam_room(shape) + 1) * ppl_graph_bytes(shape);
}

ppl_graph *ppl_beam_move(ppl_beam *beam, const ppl_graph_shape *shape, ppl_graph *block)
{
    ppl_graph *const old = beam->block;
    const uint32_t room = ppl_beam_room(shape);
    ppl_graphs_lay_out(block, shape, room + 1);
    beam->count = beam->count < room ? beam->count : room;
    beam->width = beam->width < room ? beam->width : room;
    for (uint32_t i = 0; i < room; i++) {
        if (i < beam->count)
            ppl_graph_copy(&block[i], beam->graphs[i]);
        beam->graphs[i] = &block[i];
    }
    /* The last graph only holds the lent tally. */
    if (old)
        ppl_graph_copy_tally(shape, block[room].tally, beam->prior.lent);
    beam->prior.lent = block[room].tally;
    beam->block = block;
    return old;
}

void ppl_beam_release(ppl_beam *beam)
{
    free(beam->block);
    free(beam->moves);
    free(beam->trail);
    free(beam->renumbered);
}

ppl_graph *ppl_beam_restart(ppl_beam *beam)
{
    beam->steps = 0;
    beam->count = beam->links = 1;
    beam->sweep_at = SWEEP_GAP;
    beam->steady = false;
    ppl_graph_clear(beam->graphs[0], beam->prior.rules.inverse);
    return beam->graphs[0];
}

/* Drops the links that no graph's path uses. */
static void sweep(ppl_beam *beam)
{
    uint32_t *const renumbered = beam->renumbered;
    memset(renumbered, 0, beam->links * sizeof *renumbered);
    for (uint32_t i = 0; i < beam->count; i++)
        for (uint32_t link = beam->graphs[i]->trail; link && !renumbered[link];
             link = beam->trail[link].earlier)
            renumbered[link] = 1;
    uint32_t kept = 1;
    for (uint32_t link = 1; link < beam->links; link++) {
        if (!renumbered[link])
            continue;
        beam->trail[kept] = beam->trail[link];
        beam->trail[kept].earlier = renumbered[beam->trail[link].earlier];
        renumbered[link] = kept++;
    }
    beam->links = kept;
    for (uint32_t i = 0; i < beam->count; i++)
        beam->graphs[i]->trail = renumbered[beam->graphs[i]->trail];
}

/* Where the paths have differed for so long that they fill the trail, the worse half must go. */
static void make_room(ppl_beam *beam)
{
    if (beam->links < beam->sweep_at)
        return;
    for (sweep(beam); beam->links > most_kept_links(beam->steps); sweep(beam))
        beam->count = (beam->count + 1) / 2;
    beam->sweep_at = 2 * beam->links + SWEEP_GAP;
}

static void extend_trail(ppl_beam *beam, ppl_graph *graph, ppl_graph_move move)
{
    if (beam->steps == PPL_GRAPH_HISTORY)
        return;
    beam->trail[beam->links] = (ppl_graph_link_back){graph->trail, {move.state, move.slips}};
    graph->trail = beam->links++;
}

void ppl_beam_force(ppl_beam *beam, ppl_graph_step step, ppl_graph_move move)
{
    ppl_graph_advance(beam->graphs[0], &beam->prior, step, move);
    extend_trail(beam, beam->graphs[0], move);
    beam->steps++;
}

/*
 * Sorts the likeliest moves to the front, and drops the rest: a quicksort that skips what lies
 * past keep. Unlike qsort it takes no memory, and orders ties alike on every machine.
 */
static void sort_front(ppl_graph_move *list, int count, int keep, bool in_order)
{
    struct range {
        int low, high;
    } pending[32] = {{0, count - 1}};
    for (int depth = 1; depth > 0;) {
        const struct range range = pending[--depth];
        if (range.low >= range.high || range.low >= keep || (!in_order && range.high < keep))
            continue;
        const double pivot = list[(range.low + range.high) / 2].weight;
        int i = range.low, j = range.high;
        while (i <= j) {
            while (list[i].weight > pivot)
                i++;
            while (list[j].weight < pivot)
                j--;
            if (i <= j) {
                const ppl_graph_move held = list[i];
                list[i++] = list[j];
                list[j--] = held;
            }
        }
        /* The shorter side is done first, which bounds the depth. */
        const struct range left = {range.low, j}, right = {i, range.high};
        const bool left_first = j - range.low < range.high - i;
        pending[depth++] = left_first ? right : left;
        pending[depth++] = left_first ? left : right;
    }
}

static ppl_graph_moves choose_moves(const ppl_beam *beam, ppl_graph_step step)
{
    ppl_graph_moves moves = {.list = beam->moves, .span = beam->span};
    for (uint32_t i = 0; i < beam->count; i++) {
        ppl_graph_branch(beam->graphs[i], i, &beam->prior, step, &moves);
        if (moves.count > 2 * beam->width) {
            sort_front(moves.list, (int)moves.count, (int)beam->width, false);
            if (moves.list[beam->width].weight > moves.cutoff)
                moves.cutoff = moves.list[beam->width].weight;
            moves.count = beam->width;
        }
    }
    /* Only an episode that starts on a new look, in graphs with no room left, has no move. */
    if (moves.count == 0)
        moves.list[moves.count++] = (ppl_graph_move){.weight = moves.best = 1, .state = 1};
    sort_front(moves.list, (int)moves.count, (int)beam->width, true);
    moves.count = moves.count < beam->width ? moves.count : beam->width;
    while (moves.list[moves.count - 1].weight < moves.best * moves.span)
        moves.count--;
    return moves;
}

/* Finds a graph with the same edges and place as this one, or else enters it. */
static ppl_graph *twin_of(ppl_graph **twins, ppl_graph *graph)
{
    size_t slot = (size_t)(ppl_hash_add(graph->here, graph->hash) % TWINS);
    for (; twins[slot]; slot = (slot + 1) % TWINS)
        if (twins[slot]->hash == graph->hash && twins[slot]->here == graph->here)
            return twins[slot];
    twins[slot] = graph;
    return NULL;
}

double ppl_beam_read(ppl_beam *beam, ppl_graph_step step)
{
    make_room(beam);
    const ppl_graph_moves moves = choose_moves(beam, step);
    double work = beam->count;

    /* A graph's last child takes it over, and its other children are copies. */
    uint16_t children[PPL_GRAPH_WIDTH] = {0};
    ppl_graph *parents[PPL_GRAPH_WIDTH], *twins[TWINS];
    for (uint32_t i = 0; i < moves.count; i++)
        children[moves.list[i].parent]++;
    const uint32_t touched = beam->count > moves.count ? beam->count : moves.count;
    ppl_graph **const spare = beam->spare;
    uint32_t spares = 0;
    for (uint32_t i = touched; i-- > 0;) {
        parents[i] = beam->graphs[i];
        if (!children[i])
            spare[spares++] = beam->graphs[i];
    }
    if (moves.count > 1)
        memset(twins, 0, sizeof twins);

    beam->count = 0;
    for (uint32_t i = 0; i < moves.count; i++) {
        const ppl_graph_move move = moves.list[i];
        ppl_graph *graph = parents[move.parent];
        if (--children[move.parent]) {
            ppl_graph_copy(spare[--spares], graph);
            graph = spare[spares];
            work += 1 + graph->states / 50.0;
        }
        ppl_graph_advance(graph, &beam->prior, step, move);
        graph->weight = move.weight / moves.best;
        ppl_graph *const twin = moves.count > 1 ? twin_of(twins, graph) : NULL;
        if (twin) {
            twin->weight += graph->weight;
            spare[spares++] = graph;
        } else {
            extend_trail(beam, graph, move);
            beam->graphs[beam->count++] = graph;
        }
    }
    for (uint32_t i = beam->count; i < touched; i++)
        beam->graphs[i] = spare[--spares];
    beam->steady = moves.list[0].parent == 0;
    beam->steps += beam->steps < PPL_GRAPH_HISTORY;
    return work + moves.count;
}

void ppl_beam_trace(const ppl_beam *beam, ppl_graph_visit *path)
{
    uint32_t link = beam->graphs[0]->trail;
    for (uint32_t t = beam->steps; t-- > 0; link = beam->trail[link].earlier)
        path[t] = beam->trail[link].visit;
}
