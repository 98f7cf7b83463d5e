#include "filter.h"

#include <math.h>
#include <ppl/model_type.h>
#include <stdlib.h>

enum { MOST_OBSERVATIONS = 64 };

/* States less likely than this are dropped. */
#define FAINT 1e-6
/* Mass that is spread over all states is followed only where it explains this share of a step. */
#define NOTICED 1e-3
/* The least that is spread, so that a filter that is lost finds its place again. */
#define LEAST_SPREAD 1e-9

struct row {
    uint32_t count;
    ppl_model_outcome *outcomes;
    double other; /* of every state, listed or not */
};

struct filter {
    uint32_t states, actions, observations;
    struct row *rows; /* [states][actions] */
    double *emission; /* [states][observations] */
    double mean_emission[MOST_OBSERVATIONS];
    uint32_t believed, *support; /* the states whose belief is above 0 */
    double *belief;              /* [believed] */
    double *moved;               /* [states] zeros between steps */
};

void *take(size_t count, size_t size)
{
    void *const room = calloc(count + 1, size);
    if (!room)
        abort();
    return room;
}

static struct filter *filter_of(uint32_t states, uint32_t actions, uint32_t observations)
{
    if (observations > MOST_OBSERVATIONS)
        must(ppl_fail(&why, PPL_E_LIMIT, "too many observations"));
    struct filter *const filter = take(1, sizeof *filter);
    *filter = (struct filter){.states = states, .actions = actions, .observations = observations};
    filter->rows = take((size_t)states * actions, sizeof *filter->rows);
    filter->emission = take((size_t)states * observations, sizeof *filter->emission);
    filter->support = take(states, sizeof *filter->support);
    filter->belief = take(states, sizeof *filter->belief);
    filter->moved = take(states, sizeof *filter->moved);
    return filter;
}

static void set_emission(struct filter *filter, uint32_t state, uint32_t seen, double probability)
{
    filter->emission[state * filter->observations + seen] = probability;
    filter->mean_emission[seen] += probability / filter->states;
}

struct filter *filter_of_model(const ppl_model *model)
{
    const uint32_t observations = ppl_model_states(model);
    const uint32_t states =
        ppl_model_is_hidden(model) ? ppl_model_states_seen(model) : observations;
    struct filter *const filter = filter_of(states, ppl_model_actions(model), observations);
    struct row *row = filter->rows;
    for (uint32_t state = 0; state < states; state++) {
        for (uint32_t action = 0; action < filter->actions; action++, row++) {
            ppl_model_row brief;
            must(ppl_model_describe(model, state, action, &brief, &why));
            *row =
                (struct row){brief.listed, take(brief.listed, sizeof *row->outcomes), brief.other};
            must(ppl_model_outcomes(model, state, action, row->count, row->outcomes, &why));
            for (uint32_t i = 0; i < row->count; i++)
                row->outcomes[i].probability -= row->other;
        }
        for (uint32_t seen = 0; seen < observations; seen++)
            set_emission(filter, state, seen, ppl_model_emission(model, state, seen));
    }
    return filter;
}

/* In the files of this study, what is observed does not depend on the action. */
struct filter *filter_of_file(const char *path)
{
    ppl_cassandra *file = NULL;
    must(ppl_cassandra_read(path, &file, &why));
    const ppl_cassandra_info *const info = ppl_cassandra_describe(file);
    struct filter *const filter = filter_of(info->states, info->actions, info->observations);
    struct row *row = filter->rows;
    for (uint32_t state = 0; state < info->states; state++) {
        for (uint32_t action = 0; action < info->actions; action++, row++) {
            const ppl_outcomes next = ppl_cassandra_transitions(file, state, action);
            row->count = next.count;
            row->outcomes = take(next.count, sizeof *row->outcomes);
            for (uint32_t i = 0; i < next.count; i++)
                row->outcomes[i] = (ppl_model_outcome){next.states[i], 0, next.probabilities[i]};
        }
        const ppl_outcomes shown = ppl_cassandra_observations(file, state, 0);
        for (uint32_t i = 0; i < shown.count; i++)
            set_emission(filter, state, shown.states[i], shown.probabilities[i]);
    }
    ppl_cassandra_free(file);
    return filter;
}

/* Moves the belief into moved, lists the states reached, and returns the mass that is spread. */
static double move(struct filter *filter, uint32_t action, uint32_t *reached, uint32_t *count)
{
    double spread = filter->believed ? LEAST_SPREAD : 1;
    for (uint32_t k = 0; k < filter->believed; k++) {
        const struct row *const row = &filter->rows[filter->support[k] * filter->actions + action];
        spread += filter->belief[k] * row->other * filter->states;
        for (const ppl_model_outcome *to = row->outcomes; to < row->outcomes + row->count; to++) {
            if (to->probability <= 0)
                continue;
            if (filter->moved[to->state] == 0)
                reached[(*count)++] = to->state;
            filter->moved[to->state] += filter->belief[k] * to->probability;
        }
    }
    return spread;
}

/* Gives the chance of each observation, and then takes in the one that was seen. */
static void step(struct filter *filter, uint32_t action, uint32_t seen, uint32_t *reached,
                 double *chances)
{
    uint32_t count = 0;
    const double spread = move(filter, action, reached, &count);
    for (uint32_t o = 0; o < filter->observations; o++) {
        chances[o] = spread * filter->mean_emission[o];
        for (uint32_t k = 0; k < count; k++)
            chances[o] +=
                filter->moved[reached[k]] * filter->emission[reached[k] * filter->observations + o];
    }
    const bool is_wide = spread * filter->mean_emission[seen] > NOTICED * chances[seen];
    double total = 0;
    filter->believed = 0;
    for (uint32_t k = 0; k < (is_wide ? filter->states : count); k++) {
        const uint32_t state = is_wide ? k : reached[k];
        const double joint = (filter->moved[state] + spread / filter->states) *
                             filter->emission[state * filter->observations + seen];
        filter->moved[state] = 0;
        if (joint > FAINT * chances[seen]) {
            filter->support[filter->believed] = state;
            total += filter->belief[filter->believed++] = joint;
        }
    }
    for (uint32_t k = 0; k < filter->believed; k++)
        filter->belief[k] /= total;
}

static void release(struct filter *filter)
{
    for (uint32_t i = 0; i < filter->states * filter->actions; i++)
        free(filter->rows[i].outcomes);
    free(filter->rows);
    free(filter->emission);
    free(filter->support);
    free(filter->belief);
    free(filter->moved);
    free(filter);
}

struct score follow_once(struct filter *filter, const struct walk *walk, uint32_t first,
                         double least_right)
{
    uint32_t *const reached = take(filter->states, sizeof *reached);
    const double scored = walk->steps - first;
    double wrong = 0;
    double bits = 0;
    for (uint32_t t = 0; t < walk->steps && 1 - wrong / scored >= least_right; t++) {
        double chances[MOST_OBSERVATIONS] = {0};
        const uint32_t seen = walk->seen[t];
        step(filter, walk->actions[t], seen, reached, chances);
        bool is_right = true;
        for (uint32_t o = 0; o < filter->observations; o++)
            is_right &= o == seen || chances[o] < chances[seen];
        wrong += t >= first && !is_right;
        bits -= t >= first ? log2(chances[seen]) : 0;
    }
    free(reached);
    release(filter);
    const double right = 1 - wrong / scored;
    return (struct score){right >= least_right ? right : 0, bits / scored};
}
