#include "planning/frontier.h"

/* Every step earns one credit, so the search's cost per step is bounded on average too. */
enum {
    SEARCH_PER_STEP = 16, /* states, at most */
    CREDIT_TO_SEARCH = 8, /* one state */
    CREDIT_FOR_NEW_STATE = 10 * CREDIT_TO_SEARCH,
    MOST_CREDIT = 1 << 24
};

/* Four tries all slip once in 600 at a slip of 0.2. Fewer would call for a second tour. */
enum { FIRST_RETRIES = 3, MOST_RETRIES = 7 };

/* The values are left to decide until a new state offers this many times the gain in sight. */
#define SPENT 40.0F
/* An untried action often leads to more, so a journey may cost this many times its gain. */
#define STAKE 4.0F
/* Less likely outcomes are accidents, and no way to travel. */
#define PASSABLE 0.1F
/* And these are flukes, which may never come again. */
#define POSSIBLE 0.01F

static void earn(struct ppl_frontier *frontier, uint32_t credit)
{
    frontier->credit += frontier->credit < MOST_CREDIT ? credit : 0;
}

void ppl_frontier_meet(struct ppl_frontier *frontier, const ppl_decision *now, uint32_t slot)
{
    frontier->waypoints[slot].route = frontier->route - 1;
    frontier->fresh_bits = ppl_highest_pig_bits(&now->view, slot);
    earn(frontier, CREDIT_FOR_NEW_STATE);
    ppl_frontier_review(frontier, now, slot);
}

/* Whether another action has led from slot to a successor as often as this one has. */
static bool is_shared(const ppl_view *view, uint32_t slot, uint32_t action, ppl_successor next)
{
    const ppl_row *row = ppl_view_row(view, slot, 0);
    for (uint32_t other = 0; other < view->actions; other++, row++)
        for (uint32_t i = 0; other != action && i < row->seen && i < PPL_ROW_LANES; i++) {
            const ppl_successor rival = ppl_view_successor(view, row, i);
            if (rival.slot == next.slot && rival.count >= next.count)
                return true;
        }
    return false;
}

/* A slip ends where it began or where another action leads, and seldom twice in the same place. */
static inline bool is_open_action(const struct ppl_frontier *frontier, const ppl_view *view,
                                  uint32_t slot, uint32_t action)
{
    const ppl_row *const row = ppl_view_row(view, slot, action);
    if (row->tries > frontier->retries)
        return false;
    for (uint32_t i = 0; i < row->seen; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        if (next.slot != slot && next.count > 1 && !is_shared(view, slot, action, next))
            return false;
    }
    return true;
}

void ppl_frontier_review(struct ppl_frontier *frontier, const ppl_decision *now, uint32_t slot)
{
    bool is_open = false;
    for (uint32_t action = 0; action < now->view.actions; action++)
        is_open |= is_open_action(frontier, &now->view, slot, action);
    is_open &= !now->is_end[slot];
    frontier->open_states += (uint32_t)is_open - (uint32_t)frontier->is_open[slot];
    frontier->is_open[slot] = is_open;
}

void ppl_frontier_renumber(struct ppl_frontier *frontier, const ppl_decision *now)
{
    frontier->patience = frontier->open_states = 0;
    ppl_bfs_restart(&frontier->search);
    for (uint32_t slot = 0; slot < now->view.slots; slot++) {
        frontier->waypoints[slot].next = 0;
        frontier->is_open[slot] = false;
        ppl_frontier_review(frontier, now, slot);
    }
}

void ppl_frontier_set_retries(struct ppl_frontier *frontier, const ppl_decision *now)
{
    const uint32_t more = frontier->retries ? frontier->retries + 1 : FIRST_RETRIES;
    if (now->view.unmet && more > MOST_RETRIES)
        return;
    frontier->retries = now->view.unmet ? more : 0;
    ppl_frontier_renumber(frontier, now);
}

static bool is_on_route(const struct ppl_frontier *frontier, uint32_t slot)
{
    return frontier->patience > 0 && frontier->waypoints[slot].route == frontier->route;
}

/* Follows the outcomes that have had this share of their row's tries, among the first so many. */
static inline void expand(ppl_bfs *search, const ppl_decision *now, const ppl_visit *visit,
                          float share, uint32_t most_read)
{
    if (now->is_end[visit->node]) {
        ppl_bfs_reach(search, now->start, visit);
        return;
    }
    const ppl_row *row = ppl_view_row(&now->view, visit->node, 0);
    for (uint32_t action = 0; action < now->view.actions; action++, row++) {
        const float goes_on = ppl_goes_on(now, visit->node, action);
        if (1 - goes_on >= share)
            ppl_bfs_reach(search, now->start, visit);
        for (uint32_t i = 0; i < row->seen && i < most_read; i++) {
            const ppl_successor next = ppl_view_successor(&now->view, row, i);
            if ((float)next.count * goes_on >= share * (float)row->tries &&
                !(ppl_row_is_wide(row) && ppl_is_fleeting(&now->view, next)))
                ppl_bfs_reach(search, next.slot, visit);
        }
    }
}

bool ppl_can_reach_untried(ppl_bfs *search, const ppl_decision *now)
{
    ppl_bfs_restart(search);
    if (now->view.slots)
        ppl_bfs_reach(search, now->view.here, NULL);
    for (const ppl_visit *visit; (visit = ppl_bfs_next(search));) {
        for (uint32_t action = 0; !now->is_end[visit->node] && action < now->view.actions; action++)
            if (ppl_view_row(&now->view, visit->node, action)->tries == 0)
                return true;
        expand(search, now, visit, POSSIBLE, UINT32_MAX);
    }
    return false;
}

/* Marks the way to a visit: a new route, or a way back onto the present one. */
static void mark_way(struct ppl_frontier *frontier, const ppl_visit *visit)
{
    if (!is_on_route(frontier, visit->node)) {
        frontier->route++;
        frontier->patience = 4 * visit->depth + 8;
    }
    while (visit != frontier->search.visits) {
        const uint32_t next = visit->node;
        visit = &frontier->search.visits[visit->parent];
        frontier->waypoints[visit->node] = (struct ppl_waypoint){frontier->route, next};
    }
}

static bool is_destination(const struct ppl_frontier *frontier, const ppl_decision *now,
                           uint32_t slot)
{
    return !now->is_end[slot] && (frontier->is_open[slot] || is_on_route(frontier, slot));
}

/* Starts a search or carries it on, as far as a journey could pay. */
static void seek(struct ppl_frontier *frontier, const ppl_decision *now, float value_bits)
{
    ppl_bfs *const search = &frontier->search;
    const float bits_here = ppl_highest_pig_bits(&now->view, now->view.here);
    if (search->count == 0) {
        const float in_sight = now->view.slots <= PPL_SMALL_WORLD ? value_bits / 2 : bits_here;
        /* While every action has had one outcome, trying one again is no match for a new one. */
        const bool is_spent = frontier->retries || !frontier->is_stochastic ||
                              in_sight * SPENT < frontier->fresh_bits;
        if (!is_spent || frontier->credit < CREDIT_TO_SEARCH)
            return;
        ppl_bfs_reach(search, now->view.here, NULL);
    }

    for (int work = 0; work < SEARCH_PER_STEP && frontier->credit >= CREDIT_TO_SEARCH; work++) {
        frontier->credit -= CREDIT_TO_SEARCH;
        const ppl_visit *const visit = ppl_bfs_next(search);
        const bool pays = visit && bits_here * (float)visit->depth <= STAKE * frontier->fresh_bits;
        if (!pays || is_destination(frontier, now, visit->node)) {
            if (pays)
                mark_way(frontier, visit);
            ppl_bfs_restart(search);
            return;
        }
        expand(search, now, visit, PASSABLE, PPL_MOST_SUCCESSORS_READ);
    }
}

/* The action that is likeliest to lead from here to slot, or PPL_NONE. */
static uint32_t action_towards(const ppl_decision *now, uint32_t slot)
{
    const ppl_view *const view = &now->view;
    uint32_t best = PPL_NONE;
    float highest = 0;
    const ppl_row *row = ppl_view_row(view, view->here, 0);
    for (uint32_t action = 0; action < view->actions; action++, row++) {
        const float goes_on = ppl_goes_on(now, view->here, action);
        float probability = slot == now->start ? 1 - goes_on : 0;
        for (uint32_t i = 0; i < row->seen && i < PPL_MOST_SUCCESSORS_READ; i++) {
            const ppl_successor next = ppl_view_successor(view, row, i);
            probability += next.slot == slot ? next.probability * goes_on : 0;
        }
        if (probability > highest) {
            highest = probability;
            best = action;
        }
    }
    return best;
}

uint32_t ppl_frontier_advise(struct ppl_frontier *frontier, ppl_decision *now, float value_bits)
{
    const uint32_t here = now->view.here;
    earn(frontier, 1);
    if (frontier->is_open[here]) {
        frontier->patience = 0;
        ppl_bfs_restart(&frontier->search);
        const ppl_row *const row = ppl_view_row(&now->view, here, 0);
        for (uint32_t action = 0; action < now->view.actions; action++)
            now->scores[action] =
                is_open_action(frontier, &now->view, here, action) ? row[action].pig_bits : -1;
        return ppl_pick_best(now);
    }

    frontier->patience -= frontier->patience > 0;
    if (!is_on_route(frontier, here))
        seek(frontier, now, value_bits);
    if (!is_on_route(frontier, here))
        return PPL_NONE;
    ppl_bfs_restart(&frontier->search);
    return action_towards(now, frontier->waypoints[here].next);
}

static void transfer_search(ppl_bfs *search, uint32_t slots, ppl_archive *archive)
{
    const bool is_reading = ppl_archive_is_reading(archive);
    uint32_t count = search->count;
    ppl_archive_count(archive, &count, slots);
    for (uint32_t place = 0; place < count; place++) {
        ppl_visit visit = is_reading ? (ppl_visit){0} : search->visits[place];
        ppl_archive_index(archive, &visit.node, slots);
        ppl_archive_index(archive, &visit.parent, place ? place : 1);
        ppl_archive_index(archive, &visit.depth, slots);
        if (is_reading &&
            !ppl_bfs_reach(search, visit.node, place ? &search->visits[visit.parent] : NULL)) {
            ppl_archive_fail(archive, PPL_E_FORMAT, "a search holds one state twice");
            return;
        }
    }
    if (count > 0)
        ppl_archive_index(archive, &search->done, count + 1);
}

void ppl_frontier_transfer(struct ppl_frontier *frontier, uint32_t slots, ppl_archive *archive)
{
    ppl_transfer_values(&frontier->fresh_bits, 1, archive);
    ppl_archive_index(archive, &frontier->open_states, slots + 1);
    ppl_archive_u32(archive, &frontier->route);
    ppl_archive_u32(archive, &frontier->patience);
    ppl_archive_u32(archive, &frontier->credit);
    for (uint32_t slot = 0; slot < slots; slot++) {
        ppl_archive_bool(archive, &frontier->is_open[slot]);
        ppl_archive_u32(archive, &frontier->waypoints[slot].route);
        ppl_archive_index(archive, &frontier->waypoints[slot].next, slots);
    }
    transfer_search(&frontier->search, slots, archive);
    if (ppl_archive_version(archive) >= 2) {
        ppl_archive_index(archive, &frontier->retries, MOST_RETRIES + 1);
        ppl_archive_bool(archive, &frontier->is_stochastic);
    }
}
