#include "walkers.h"

#include "base/check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { NODES = 127, SIDE = 8, WAYS = 4 };

const char *const MOTIVES[GAITS] = {
    [NOVELTY] = "novelty", [GREEDY] = "pig", [PLAN] = "planned_pig"};
const double WEIGHTS[GAITS] = {[NOVELTY] = 1, [GREEDY] = 4, [PLAN] = 4};

struct walker {
    struct walk walk;
    ppl_random *random;
    ppl_agent *mind;    /* that it learns with */
    ppl_agent *witness; /* that the record teaches; the same, if the actions are shown */
    uint32_t ways, place, previous, visits[NODES];
    double tastes[NODES][WAYS], values[NODES];
};

/* A way that is blocked leads nowhere else. */
static uint32_t place_after(enum ground ground, uint32_t place, uint32_t way)
{
    if (ground == TREE)
        return way == 0            ? (place ? (place - 1) / 2 : 0)
               : place < NODES / 2 ? 2 * place + way
                                   : place;
    const uint32_t x = place % SIDE + (way == 0) - (way == 2);
    const uint32_t y = place / SIDE + (way == 1) - (way == 3);
    return x < SIDE && y < SIDE ? y * SIDE + x : place;
}

static double planned_bits(const struct walker *walker, const ppl_view *view, double mean,
                           uint32_t slot, uint32_t way)
{
    const ppl_row *const row = ppl_view_row(view, slot, way);
    double future = mean;
    for (uint32_t i = 0; i < row->seen; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        future += next.probability * (walker->values[next.slot] - mean);
    }
    return row->pig_bits + 0.92 * future;
}

/* Returns the mean value. */
static double iterate_values(struct walker *walker, const ppl_view *view)
{
    for (double change = INFINITY;;) {
        double mean = 0;
        for (uint32_t slot = 0; slot < view->slots; slot++)
            mean += walker->values[slot] / view->slots;
        if (change <= 1e-3 * mean)
            return mean;
        change = 0;
        for (uint32_t slot = 0; slot < view->slots; slot++) {
            double best = 0;
            for (uint32_t way = 0; way < walker->ways; way++) {
                const double bits = planned_bits(walker, view, mean, slot, way);
                best = bits > best ? bits : best;
            }
            change = fmax(change, fabs(best - walker->values[slot]));
            walker->values[slot] = best;
        }
    }
}

/* Those that learn what the ways do must find the blocked ones by trying. The others see them. */
static uint32_t choose_way(struct walker *walker)
{
    const enum gait gait = walker->walk.gait;
    ppl_view view = {.size = sizeof view};
    ppl_model_view(ppl_agent_model(walker->mind), &view);
    const double mean = gait == PLAN ? iterate_values(walker, &view) : 0;
    uint32_t chosen = 0;
    double highest = -INFINITY;
    for (uint32_t way = 0; way < walker->ways; way++) {
        const uint32_t next = place_after(walker->walk.ground, walker->place, way);
        const double scores[GAITS] = {[ONWARD] = next == walker->previous ? -3 : 0,
                                      [TASTES] = walker->tastes[walker->place][way],
                                      [NOVELTY] = -WEIGHTS[NOVELTY] * log(1 + walker->visits[next]),
                                      [GREEDY] = WEIGHTS[GREEDY] * ppl_view_gain_bits(&view, way),
                                      [PLAN] = WEIGHTS[PLAN] *
                                               planned_bits(walker, &view, mean, view.here, way)};
        /* Gumbel noise makes the highest a draw from the softmax. */
        const double score = scores[gait] - log(-log(ppl_random_uniform(walker->random)));
        if ((gait >= GREEDY || next != walker->place) && score > highest) {
            highest = score;
            chosen = way;
        }
    }
    return chosen;
}

static ppl_status take_steps(struct walker *walker, ppl_choices *choices, ppl_error *error)
{
    const struct walk walk = walker->walk;
    PPL_TRY(ppl_agent_begin(walker->mind, &(ppl_observation){0}, error));
    if (!walk.shows_actions)
        PPL_TRY(ppl_agent_begin(walker->witness, &(ppl_observation){0}, error));
    for (uint32_t i = 0; i < walk.steps; i++) {
        walker->visits[walker->place]++;
        const uint32_t way = choose_way(walker);
        const bool slips = walk.ground == SLIPPERY && ppl_random_below(walker->random, 3) == 0;
        const ppl_observation after = {
            .state = place_after(walk.ground, walker->place,
                                 slips ? ppl_random_below(walker->random, WAYS) : way)};
        char names[2][16];
        snprintf(names[0], sizeof *names, "%u", (unsigned)walker->place);
        snprintf(names[1], sizeof *names, "%u", (unsigned)after.state);
        const ppl_recorded_step step = {names[0], names[1], walk.shows_actions ? way : 0, &after};
        PPL_TRY(ppl_choices_observe(choices, walker->witness, &step, error));
        if (!walk.shows_actions)
            PPL_TRY(ppl_agent_observe(walker->mind, way, &after, error));
        walker->previous = walker->place;
        walker->place = after.state;
    }
    return PPL_OK;
}

static ppl_status live(struct walker *walker, uint32_t subject, const ppl_labels *by_number,
                       ppl_choices *choices, ppl_error *error)
{
    const struct walk walk = walker->walk;
    const ppl_seed seed = {walk.seed, subject};
    ppl_body_info info = {.size = sizeof info,
                          .states = walk.ground == TREE ? NODES : SIDE * SIDE,
                          .actions = walker->ways};
    PPL_TRY(ppl_random_new(seed, PPL_RANDOM_USER, &walker->random, error));
    PPL_TRY(ppl_agent_new(ppl_explorer_type(), &info, NULL, seed, &walker->mind, error));
    walker->witness = walker->mind;
    info.actions = 1;
    if (!walk.shows_actions)
        PPL_TRY(ppl_agent_new(ppl_explorer_type(), &info, NULL, seed, &walker->witness, error));
    for (uint32_t place = 0; place < NODES; place++)
        for (uint32_t way = 0; way < WAYS; way++)
            walker->tastes[place][way] = 2 * ppl_random_uniform(walker->random);
    char name[16];
    snprintf(name, sizeof name, "%u", (unsigned)subject);
    PPL_TRY(ppl_choices_begin(choices, name, walker->witness, walk.shows_actions ? by_number : NULL,
                              walk.steps, error));
    return take_steps(walker, choices, error);
}

ppl_status record_walk(struct walk walk, ppl_choices *choices, ppl_error *error)
{
    ppl_labels *by_number = NULL;
    ppl_status status = ppl_labels_new(&by_number, error);
    for (uint32_t subject = 0; subject < walk.subjects && status == PPL_OK; subject++) {
        struct walker walker = {walk, .ways = walk.ground == TREE ? 3 : WAYS, .previous = PPL_NONE};
        status = live(&walker, subject, by_number, choices, error);
        if (walker.witness != walker.mind)
            ppl_agent_free(walker.witness);
        ppl_agent_free(walker.mind);
        ppl_random_free(walker.random);
    }
    ppl_labels_free(by_number);
    return status;
}

static void judge(const ppl_choice_fit *fit, enum gait gait, struct score *score)
{
    bool is_right = true;
    for (const ppl_term_fit *term = fit->terms; term < fit->terms + fit->term_count; term++) {
        const bool is_true = MOTIVES[gait] && strcmp(term->name, MOTIVES[gait]) == 0;
        is_right &= term->is_sought == is_true;
        score->named += is_true && term->is_sought;
        score->covered +=
            is_true && term->weight.low <= WEIGHTS[gait] && WEIGHTS[gait] <= term->weight.high;
    }
    score->right += is_right;
}

ppl_status score_walks(struct walk walk, uint32_t count, struct score *score, ppl_error *error)
{
    ppl_status status = PPL_OK;
    for (; count > 0 && status == PPL_OK; count--, walk.seed++) {
        ppl_choices *choices = NULL;
        const ppl_choice_fit *fit = NULL;
        PPL_TRY(ppl_choices_new(NULL, &choices, error));
        if ((status = record_walk(walk, choices, error)) == PPL_OK &&
            (status = ppl_choices_fit(choices, &fit, error)) == PPL_OK)
            judge(fit, walk.gait, score);
        ppl_choices_free(choices);
    }
    return status;
}
