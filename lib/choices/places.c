/*
 * The terms that depend on where an option leads. With t that state, and means over outcomes:
 *
 *     novelty = -log(1 + visits to t)       recency = log(1 + steps since t was visited)
 *
 * Visits are the subject's own so far. Where an action leads is taken from the whole group, as a
 * subject can often see it. But that an outcome is on record at all betrays a later choice, so in
 * a state that is seldom met an action counts as average until the subject has tried it.
 */
#include "base/hash.h"
#include "base/index.h"
#include "choices/inside.h"

#include <math.h>

/* A state is well known once even choices would miss an option with less than this probability.
 * More lets later choices leak into the terms; less wastes the evidence of short logs. */
#define MISSED 0.02
enum { MOST_OUTCOMES = 6 }; /* of an action, the first that it shows */

struct place {
    uint32_t choices; /* of the whole group */
    uint32_t subject; /* whose the rest are */
    uint32_t visits, last_visit;
    uint32_t distance; /* from the start, by the steps taken so far */
};

/* An option of a state. */
struct way {
    uint64_t key;
    uint32_t tried_by; /* the latest subject so far, plus 1 */
    uint32_t total, count;
    uint32_t to[MOST_OUTCOMES], times[MOST_OUTCOMES];
};

struct layout {
    ppl_choices *choices;
    struct place *places; /* [states] */
    ppl_index index;
    struct way *ways;
    size_t count, capacity;

    /* Of the step in hand. */
    const struct ppl_kept_step *step;
    uint32_t clock, previous, trail[PPL_HABIT_CONTEXTS - PPL_AFTER_STATE - 1];
    uint32_t turns, last_option; /* the former has a digit for each */
};

static struct way *find_way(const struct layout *layout, uint32_t state, uint32_t option)
{
    const uint64_t key = (uint64_t)state << 32 | option;
    for (ppl_probe probe = ppl_index_probe(&layout->index, ppl_hash_key(key));
         ppl_probe_next(&probe);)
        if (layout->ways[probe.item].key == key)
            return layout->ways + probe.item;
    return NULL;
}

static ppl_status map_step(struct layout *layout, const struct ppl_kept_step *step,
                           ppl_error *error)
{
    struct way *way = find_way(layout, step->from, step->option);
    if (!way) {
        PPL_TRY(PPL_GROW(layout->ways, layout->capacity, layout->count + 1, error));
        PPL_TRY(ppl_index_reserve(&layout->index, (uint32_t)layout->count + 1, error));
        way = layout->ways + layout->count;
        *way = (struct way){.key = (uint64_t)step->from << 32 | step->option};
        ppl_index_add(&layout->index, ppl_hash_key(way->key), (uint32_t)layout->count++);
    }
    layout->places[step->from].choices++;
    uint32_t i = 0;
    while (i < way->count && way->to[i] != step->to)
        i++;
    if (i < MOST_OUTCOMES) {
        way->count += i == way->count;
        way->to[i] = step->to;
        way->times[i]++;
        way->total++;
    }
    return PPL_OK;
}

/* A place as the present subject knows it. */
static struct place *place_of(const struct layout *layout, uint32_t state)
{
    struct place *const place = layout->places + state;
    if (place->subject != layout->step->subject)
        *place = (struct place){.choices = place->choices, .subject = layout->step->subject};
    return place;
}

static void visit(const struct layout *layout, uint32_t state, uint32_t distance)
{
    struct place *const place = place_of(layout, state);
    place->distance = place->visits == 0 || distance < place->distance ? distance : place->distance;
    place->visits++;
    place->last_visit = layout->clock;
}

static bool is_inward(const struct layout *layout, uint32_t state)
{
    const struct place *const place = place_of(layout, state);
    return place->visits > 0 && place->distance < place_of(layout, layout->step->from)->distance;
}

static enum ppl_turn turn_to(const struct layout *layout, uint32_t state)
{
    const uint32_t here = layout->step->from;
    if (state == here || state == layout->previous)
        return state == here ? PPL_TURN_STAY : PPL_TURN_BACK;
    return is_inward(layout, state) ? PPL_TURN_INWARD : PPL_TURN_OUTWARD;
}

static void follow(const struct layout *layout, const struct way *way,
                   struct ppl_kept_option *option)
{
    for (uint32_t i = 0; i < way->count; i++) {
        const struct place *const place = place_of(layout, way->to[i]);
        const enum ppl_turn turn = turn_to(layout, way->to[i]);
        const float share = (float)way->times[i] / (float)way->total;
        option->turn = share > 0.5F ? turn : option->turn;
        option->terms[PPL_TERM_BACK] += turn == PPL_TURN_BACK ? share : 0;
        option->terms[PPL_TERM_STAY] += turn == PPL_TURN_STAY ? share : 0;
        option->terms[PPL_TERM_SELDOM_INWARD] += is_inward(layout, way->to[i]) ? share : 0;
        option->terms[PPL_TERM_NOVELTY] -= share * logf(1 + (float)place->visits);
        option->terms[PPL_TERM_RECENCY] +=
            share * logf(1 + (float)(layout->clock - place->last_visit));
    }
}

static bool is_enough(const struct ppl_kept_choice *choice, uint32_t times)
{
    return pow(1 - 1.0 / choice->count, times) < MISSED;
}

/*
 * A state becomes well known partly because its visitors stayed near, and stays seldom met because
 * they left. And there a way back may be the only way, with nothing to show that others are closed.
 */
static void make_up_for_record(const struct layout *layout, const struct ppl_kept_choice *choice,
                               float *terms)
{
    if (choice->is_well_known && choice->is_early)
        terms[PPL_TERM_EARLY_INWARD] = terms[PPL_TERM_SELDOM_INWARD];
    if (choice->is_well_known)
        terms[PPL_TERM_SELDOM_INWARD] = 0;
    else if (!layout->choices->has_moves)
        terms[PPL_TERM_SELDOM_BACK] = terms[PPL_TERM_BACK];
}

static void describe(const struct layout *layout, struct ppl_kept_choice *choice)
{
    const struct place *const here = place_of(layout, choice->state);
    struct ppl_kept_option *const options = layout->choices->options + choice->first;
    const bool has_moves = layout->choices->has_moves;
    choice->is_well_known = is_enough(choice, here->choices);
    const uint32_t by_others =
        here->choices - here->choices / ppl_labels_count(layout->choices->subjects);
    choice->is_early = !is_enough(choice, by_others + here->visits);
    bool is_followed[PPL_MAX_ACTIONS] = {false};
    double followed = 0;
    double novelty = 0;
    double recency = 0;
    for (uint32_t i = 0; i < choice->count; i++) {
        const struct way *const way = find_way(layout, choice->state, options[i].name);
        options[i].terms[PPL_TERM_REPEAT] =
            (float)(!has_moves && options[i].name == layout->last_option);
        options[i].terms[PPL_TERM_CLOSED] = (float)(!way && choice->is_well_known);
        is_followed[i] =
            way && (has_moves || choice->is_well_known || way->tried_by == choice->subject + 1);
        if (is_followed[i])
            follow(layout, way, options + i);
        make_up_for_record(layout, choice, options[i].terms);
        followed += is_followed[i];
        novelty += options[i].terms[PPL_TERM_NOVELTY];
        recency += options[i].terms[PPL_TERM_RECENCY];
    }
    for (uint32_t i = 0; i < choice->count && followed > 0; i++)
        if (!is_followed[i]) {
            options[i].terms[PPL_TERM_NOVELTY] = (float)(novelty / followed);
            options[i].terms[PPL_TERM_RECENCY] = (float)(recency / followed);
        }

    uint64_t *const contexts = choice->contexts;
    contexts[PPL_AFTER_ACTION] = layout->last_option;
    contexts[PPL_AFTER_TURN] = layout->turns % PPL_TURN_KINDS;
    contexts[PPL_AFTER_TURNS] = ppl_hash_add(
        here->distance, layout->turns % (PPL_TURN_KINDS * PPL_TURN_KINDS * PPL_TURN_KINDS));
    contexts[PPL_AFTER_STATE] = choice->state;
    for (size_t i = 0; i < PPL_COUNT_OF(layout->trail); i++)
        contexts[PPL_AFTER_STATE + i + 1] =
            ppl_hash_add(contexts[PPL_AFTER_STATE + i], layout->trail[i]);
}

static void retrace(struct layout *layout, const struct ppl_kept_step *step)
{
    layout->clock = layout->step && layout->step->subject == step->subject ? layout->clock : 0;
    layout->step = step;
    if (step->begins) {
        layout->previous = layout->last_option = PPL_NONE;
        layout->turns = 0;
        memset(layout->trail, 0xFF, sizeof layout->trail);
        visit(layout, step->from, 0);
    }
    if (step->choice != PPL_NONE)
        describe(layout, layout->choices->kept + step->choice);

    find_way(layout, step->from, step->option)->tried_by = step->subject + 1;
    layout->clock++;
    layout->last_option = step->option;
    layout->turns = layout->turns * PPL_TURN_KINDS + turn_to(layout, step->to);
    layout->previous = step->to == step->from ? layout->previous : step->from;
    memmove(layout->trail + 1, layout->trail, sizeof layout->trail - sizeof *layout->trail);
    layout->trail[0] = step->from;
    visit(layout, step->to, place_of(layout, step->from)->distance + 1);
}

ppl_status ppl_places_describe(ppl_choices *choices, ppl_error *error)
{
    struct layout layout = {
        .choices = choices,
        .places = calloc((size_t)ppl_labels_count(choices->states) + 1, sizeof *layout.places)};
    if (!layout.places)
        return PPL_OUT_OF_MEMORY(error);
    ppl_status status = PPL_OK;
    for (size_t i = 0; i < choices->step_count && status == PPL_OK; i++)
        status = map_step(&layout, choices->steps + i, error);
    for (size_t i = 0; i < choices->step_count && status == PPL_OK; i++)
        retrace(&layout, choices->steps + i);
    ppl_index_release(&layout.index);
    free(layout.ways);
    free(layout.places);
    return status;
}
