/*
 * The learned prior. A row is a Dirichlet distribution whose pseudo-counts come from the rest of
 * the model: where the state's other actions have led, what has led to the state, and where most
 * rows lead. A row's own counts have no say in its pseudo-counts, so an observation is an exact
 * Dirichlet update, and the closed form gives its PIG. learned_fit.c fits their sizes.
 */
#include "priors/learned_fit.h"
#include "priors/types.h"

enum {
    NEAR = 10,        /* states that a state remembers; more would slow a step */
    NEAR_BEHIND = 6,  /* after so many, only where it leads: else arrivals would fill a hub's */
    CAME_FROM = 0x80, /* in a link, above the number of the state's actions that have led there */
    MOST_ACTIONS = 3, /* more make no difference to a kind */
    LONG_ROW = 32,    /* outcomes, from which a row waits for a cheap moment to take up a new fit */
    REFIT_PART = 8,   /* the steps grow by this part between fits: more is fresher and slower */
    EARLY_STEPS = 128 /* up to which planners see every fit; later ones move too little */
};

/* The first few states that a state has led to or come from. */
struct near {
    uint32_t state[NEAR];
    uint8_t link[NEAR];
    uint8_t count;
    uint8_t stayers;   /* its actions that have stayed put */
    uint32_t arrivals; /* rows of other states that have led here */
};

struct learned {
    struct ppl_fit fit;
    uint64_t next_fit; /* in steps */
    uint32_t hub;      /* as of the last fit, or PPL_NONE */
    uint32_t leader;   /* the hub to be */
};

static struct near *near_at(const ppl_prior *prior, uint32_t index)
{
    return (struct near *)prior->state_data + index;
}

static struct near *near_of(const ppl_prior *prior, uint32_t state)
{
    return near_at(prior, prior->index_of(prior, state));
}

static uint32_t outcomes_of(const ppl_prior *prior)
{
    return prior->states ? prior->states : prior->met + 1;
}

static ppl_status start(ppl_prior *prior, ppl_error *error)
{
    (void)error;
    struct learned *const self = prior->data;
    self->hub = self->leader = PPL_NONE;
    ppl_fit_start(&self->fit, outcomes_of(prior));
    return PPL_OK;
}

/* The number of binary digits in the tries of the state's other actions. */
static uint32_t level_of(uint64_t state_tries, uint32_t tries)
{
    const uint32_t digits = 63 - (uint32_t)__builtin_clzll(2 * (state_tries - tries) + 1);
    return digits < PPL_FIT_LEVELS ? digits : PPL_FIT_LEVELS - 1;
}

static ppl_favourite favourite(uint32_t state, uint32_t place, uint32_t actions_led_there)
{
    return (ppl_favourite){.state = state, .tag = ppl_kind_tag(place, actions_led_there)};
}

static uint32_t favourites(const ppl_prior *prior, const ppl_prior_row *row, ppl_favourite *to)
{
    const uint32_t hub = ((const struct learned *)prior->data)->hub;
    const struct near *const near = row->index == PPL_NONE ? NULL : near_at(prior, row->index);
    bool lacks_hub = hub != PPL_NONE;
    uint32_t count = 0;
    /* A state of which nothing else is known is treated as one that has not been met. */
    if (near && (row->state_tries > row->tries || near->arrivals)) {
        to[count++] = favourite(row->state, PPL_STAY, near->stayers);
        lacks_hub &= row->state != hub;
        for (uint32_t i = 0; i < near->count; i++) {
            const bool is_hub = near->state[i] == hub;
            const uint32_t place = is_hub ? PPL_HUB : near->link[i] / CAME_FROM * PPL_BACK;
            to[count++] = favourite(near->state[i], place, near->link[i] & MOST_ACTIONS);
            lacks_hub &= !is_hub;
        }
    }
    if (lacks_hub)
        to[count++] = favourite(hub, PPL_HUB, 0);
    if (!prior->states)
        to[count++] = favourite(PPL_NONE, PPL_NOVEL, 0);
    return count;
}

static void pseudo_counts(const ppl_prior *prior, const ppl_prior_row *row, ppl_pseudo_counts *to)
{
    const struct learned *const self = prior->data;
    const struct ppl_fit_level *const level =
        &self->fit.level[level_of(row->state_tries, row->tries)];
    for (uint32_t i = 0; i < row->favourites; i++) {
        const uint32_t kind = ppl_kind_of(&row->favourite[i]);
        to->favourite[i] = level->pseudo_count[kind];
        to->favourite_u[i] = level->u[kind];
    }
    to->seen = to->unseen = level->pseudo_count[PPL_FAR];
    to->unseen_u = level->u[PPL_FAR];
    to->steady = prior->states > 0 && row->seen < LONG_ROW && prior->steps + 1 < self->next_fit;
    if (row->seen < LONG_ROW || row->summed_with == 0)
        return;
    to->seen = to->unseen = row->summed_with;
    to->unseen_u = 0;
    for (uint32_t i = 0; i < row->favourites; i++)
        if (ppl_kind_of(&row->favourite[i]) == PPL_FAR)
            to->favourite[i] = row->summed_with;
}

/* Finds the link to state, or makes it if fewer than room are taken, or returns NULL. */
static uint8_t *link_to(struct near *near, uint32_t state, uint32_t room)
{
    for (uint32_t i = 0; i < near->count; i++)
        if (near->state[i] == state)
            return &near->link[i];
    if (near->count >= room)
        return NULL;
    near->state[near->count] = state;
    return &near->link[near->count++];
}

/* Notes that one more of a state's actions has led to next. */
static void link_states(ppl_prior *prior, uint32_t state, uint32_t next)
{
    struct learned *const self = prior->data;
    struct near *const from = near_of(prior, state);
    uint8_t *const onward = next == state ? &from->stayers : link_to(from, next, NEAR);
    if (onward && (*onward & MOST_ACTIONS) < MOST_ACTIONS)
        ++*onward;
    if (next == state)
        return;

    struct near *const to = near_of(prior, next);
    uint8_t *const back = link_to(to, state, NEAR_BEHIND);
    if (back)
        *back |= CAME_FROM;
    to->arrivals += to->arrivals < UINT32_MAX;
    if (self->leader == PPL_NONE || to->arrivals > near_of(prior, self->leader)->arrivals)
        self->leader = next;
}

static bool learn(ppl_prior *prior, const ppl_prior_step *step)
{
    struct learned *const self = prior->data;
    const ppl_prior_row *const before = step->before;
    const uint32_t kind = step->favourite ? ppl_kind_of(step->favourite) : PPL_FAR;
    ppl_fit_observe(&self->fit, before, level_of(step->state_tries, step->tries), kind,
                    step->count);
    if (step->count == 0)
        link_states(prior, before->state, step->next);
    if (prior->steps < self->next_fit)
        return false;

    ppl_fit_update(&self->fit, outcomes_of(prior));
    self->hub = self->leader;
    self->next_fit = prior->steps + prior->steps / REFIT_PART + 1;
    const bool nears_power_of_two = (prior->steps ^ self->next_fit) > prior->steps;
    return prior->steps < EARLY_STEPS || nears_power_of_two;
}

static void transfer_byte(ppl_archive *archive, uint8_t *byte, uint32_t bound)
{
    uint32_t value = *byte;
    ppl_archive_index(archive, &value, bound);
    if (ppl_archive_is_reading(archive))
        *byte = (uint8_t)value;
}

/* A state is saved as its index, plus one if it may be PPL_NONE. */
static void transfer_state(ppl_prior *prior, ppl_archive *archive, uint32_t *state, bool optional)
{
    uint32_t index = prior->index_of(prior, *state) + optional;
    ppl_archive_index(archive, &index, prior->met + optional);
    if (ppl_archive_is_reading(archive))
        *state = prior->state_at(prior, index - optional);
}

static void transfer_near(ppl_prior *prior, uint32_t index, ppl_archive *archive)
{
    struct near *const near = near_at(prior, index);
    ppl_archive_u32(archive, &near->arrivals);
    transfer_byte(archive, &near->stayers, MOST_ACTIONS + 1);
    transfer_byte(archive, &near->count, NEAR + 1);
    for (uint32_t i = 0; i < near->count; i++) {
        transfer_state(prior, archive, &near->state[i], false);
        transfer_byte(archive, &near->link[i], CAME_FROM + MOST_ACTIONS + 1);
        bool repeated = near->state[i] == prior->state_at(prior, index);
        for (uint32_t j = 0; j < i; j++)
            repeated |= near->state[j] == near->state[i];
        if (repeated)
            ppl_archive_fail(archive, PPL_E_FORMAT, "the states near a state are damaged");
    }
}

static void transfer(ppl_prior *prior, ppl_archive *archive)
{
    struct learned *const self = prior->data;
    ppl_fit_transfer(&self->fit, archive);
    ppl_archive_u64(archive, &self->next_fit);
    transfer_state(prior, archive, &self->hub, true);
    transfer_state(prior, archive, &self->leader, true);
    for (uint32_t index = 0; index < prior->met; index++)
        transfer_near(prior, index, archive);
}

const ppl_prior_type ppl_prior_learned = {
    .size = sizeof(ppl_prior_type),
    .name = "learned",
    .usage = "learned",
    .summary = "fitted to the world as it is explored, with nothing to tune",
    .unmet_states_alike = true,
    .data_size = sizeof(struct learned),
    .state_size = sizeof(struct near),
    .favourites = favourites,
    .pseudo_counts = pseudo_counts,
    .start = start,
    .learn = learn,
    .transfer = transfer,
};
