#include "agents/explorer/strategies/scout.h"

/* Every step earns one credit, so the search's cost per step is bounded on average too. */
enum {
    SEARCH_PER_STEP = 16, /* states, at most */
    CREDIT_TO_SEARCH = 8, /* one state */
    CREDIT_FOR_NEW_STATE = 10 * CREDIT_TO_SEARCH,
    MOST_CREDIT = 1 << 24
};

/* The values are left to decide until a new state offers this many times the gain here. */
#define SPENT 40.0F
/* An untried action often leads to more, so a journey may cost this many times its gain. */
#define STAKE 4.0F
/* Less likely outcomes are accidents, and no way to travel. */
#define PASSABLE 0.1F

ppl_status ppl_scout_grow(struct ppl_scout *scout, size_t slots, ppl_error *error)
{
    PPL_TRY(PPL_RESIZE(scout->is_open, slots, error));
    PPL_TRY(PPL_RESIZE(scout->posts, slots, error));
    return PPL_RESIZE(scout->queue, slots, error);
}

void ppl_scout_release(struct ppl_scout *scout)
{
    free(scout->is_open);
    free(scout->posts);
    free(scout->queue);
}

static void earn(struct ppl_scout *scout, uint32_t credit)
{
    scout->credit += scout->credit < MOST_CREDIT ? credit : 0;
}

void ppl_scout_meet(struct ppl_scout *scout, const struct ppl_situation *now, uint32_t slot)
{
    scout->posts[slot] = (struct ppl_signpost){.route = scout->route - 1};
    scout->fresh_bits = ppl_highest_pig_bits(now->rows, slot);
    earn(scout, CREDIT_FOR_NEW_STATE);
    scout->is_open[slot] = false;
    ppl_scout_review(scout, now, slot);
}

void ppl_scout_review(struct ppl_scout *scout, const struct ppl_situation *now, uint32_t slot)
{
    const struct ppl_row *const row = ppl_rows_of(now->rows, slot);
    bool is_open = false;
    for (uint32_t action = 0; action < now->rows->actions; action++)
        is_open |= row[action].tries == 0;
    is_open &= !now->is_end[slot];
    scout->open_states += (uint32_t)is_open - (uint32_t)scout->is_open[slot];
    scout->is_open[slot] = is_open;
}

static bool is_on_route(const struct ppl_scout *scout, uint32_t slot)
{
    return scout->patience > 0 && scout->posts[slot].route == scout->route;
}

static void enqueue(struct ppl_scout *scout, struct ppl_sighting sighting)
{
    const uint32_t place = scout->posts[sighting.slot].place;
    if (place < scout->tail && scout->queue[place].slot == sighting.slot)
        return;
    scout->posts[sighting.slot].place = scout->tail;
    scout->queue[scout->tail++] = sighting;
}

static void expand(struct ppl_scout *scout, const struct ppl_situation *now, uint32_t place)
{
    const uint32_t slot = scout->queue[place].slot;
    const uint32_t depth = scout->queue[place].depth + 1;
    if (now->is_end[slot]) {
        enqueue(scout, (struct ppl_sighting){now->start, place, depth});
        return;
    }
    const struct ppl_row *row = ppl_rows_of(now->rows, slot);
    for (uint32_t action = 0; action < now->rows->actions; action++, row++) {
        const uint32_t seen = ppl_outcomes_read(row);
        for (uint32_t i = 0; i < seen; i++) {
            if ((float)ppl_row_count(now->rows, row, i) >= PASSABLE * (float)row->tries)
                enqueue(scout,
                        (struct ppl_sighting){ppl_row_slot(now->rows, row, i), place, depth});
        }
    }
}

/* Signposts the way to a sighting: a new route, or a way back onto the present one. */
static void mark_way(struct ppl_scout *scout, uint32_t place)
{
    const struct ppl_sighting *sighting = &scout->queue[place];
    if (!is_on_route(scout, sighting->slot)) {
        scout->route++;
        scout->patience = 4 * sighting->depth + 8;
    }
    while (sighting != scout->queue) {
        const uint32_t next = sighting->slot;
        sighting = &scout->queue[sighting->parent];
        scout->posts[sighting->slot].route = scout->route;
        scout->posts[sighting->slot].next = next;
    }
}

/* Starts a search or carries it on, as far as a journey could pay. */
static void search(struct ppl_scout *scout, const struct ppl_situation *now)
{
    const float bits_here = ppl_highest_pig_bits(now->rows, now->here);
    if (scout->tail == 0) {
        if (bits_here * SPENT >= scout->fresh_bits || scout->credit < CREDIT_TO_SEARCH)
            return;
        scout->head = 0;
        enqueue(scout, (struct ppl_sighting){.slot = now->here});
    }

    for (int work = 0; work < SEARCH_PER_STEP && scout->credit >= CREDIT_TO_SEARCH; work++) {
        scout->credit -= CREDIT_TO_SEARCH;
        const struct ppl_sighting *const sighting = &scout->queue[scout->head];
        if (scout->head == scout->tail ||
            bits_here * (float)sighting->depth > STAKE * scout->fresh_bits) {
            scout->tail = 0;
            return;
        }
        if (scout->is_open[sighting->slot] || is_on_route(scout, sighting->slot)) {
            mark_way(scout, scout->head);
            scout->tail = 0;
            return;
        }
        expand(scout, now, scout->head++);
    }
}

/* The action that has most often led from here to next, or PPL_NONE. */
static uint32_t action_towards(const struct ppl_situation *now, uint32_t next)
{
    uint32_t best = PPL_NONE;
    float highest = 0;
    const struct ppl_row *row = ppl_rows_of(now->rows, now->here);
    for (uint32_t action = 0; action < now->rows->actions; action++, row++) {
        const uint32_t seen = ppl_outcomes_read(row);
        for (uint32_t i = 0; i < seen; i++) {
            const float probability = ppl_row_probability(now->rows, row, i);
            if (ppl_row_slot(now->rows, row, i) == next && probability > highest) {
                highest = probability;
                best = action;
            }
        }
    }
    return best;
}

/* The best of the actions not yet tried here. */
static uint32_t untried_action(struct ppl_situation *now)
{
    const struct ppl_row *const row = ppl_rows_of(now->rows, now->here);
    for (uint32_t action = 0; action < now->rows->actions; action++)
        now->scores[action] = row[action].tries == 0 ? row[action].pig_bits : -1;
    return ppl_pick_best(now);
}

uint32_t ppl_scout_advise(struct ppl_scout *scout, struct ppl_situation *now)
{
    earn(scout, 1);
    if (scout->is_open[now->here]) {
        scout->patience = 0;
        scout->tail = 0;
        return untried_action(now);
    }

    scout->patience -= scout->patience > 0;
    if (!is_on_route(scout, now->here))
        search(scout, now);
    if (!is_on_route(scout, now->here))
        return PPL_NONE;
    scout->tail = 0;
    return action_towards(now, scout->posts[now->here].next);
}

static void transfer_search(struct ppl_scout *scout, uint32_t slots, ppl_archive *archive)
{
    const bool is_reading = ppl_archive_is_reading(archive);
    uint32_t length = scout->tail;
    ppl_archive_count(archive, &length, slots);
    for (uint32_t place = 0; place < length; place++) {
        struct ppl_sighting sighting = is_reading ? (struct ppl_sighting){0} : scout->queue[place];
        ppl_archive_index(archive, &sighting.slot, slots);
        ppl_archive_index(archive, &sighting.parent, place ? place : 1);
        ppl_archive_index(archive, &sighting.depth, slots);
        if (is_reading)
            enqueue(scout, sighting);
        if (is_reading && scout->tail != place + 1) {
            ppl_archive_fail(archive, PPL_E_FORMAT, "a search holds one state twice");
            return;
        }
    }
    if (length > 0)
        ppl_archive_index(archive, &scout->head, length + 1);
}

void ppl_scout_transfer(struct ppl_scout *scout, uint32_t slots, ppl_archive *archive)
{
    ppl_transfer_values(&scout->fresh_bits, 1, archive);
    ppl_archive_u32(archive, &scout->open_states);
    ppl_archive_u32(archive, &scout->route);
    ppl_archive_u32(archive, &scout->patience);
    ppl_archive_u32(archive, &scout->credit);
    for (uint32_t slot = 0; slot < slots; slot++) {
        ppl_archive_bool(archive, &scout->is_open[slot]);
        ppl_archive_u32(archive, &scout->posts[slot].route);
        ppl_archive_index(archive, &scout->posts[slot].next, slots);
    }
    transfer_search(scout, slots, archive);
}
