/*
 * The learned prior. A row is a Dirichlet distribution whose pseudo-counts come from the rest of
 * the model: where the state's other actions have led, what has led to the state, and where most
 * rows lead. A row's own counts have no say in its pseudo-counts, so an observation is an exact
 * Dirichlet update, and the closed form gives its PIG. learned_fit.c fits their sizes.
 */
#include "models/counts/inside.h"
#include "priors/learned_fit.h"

enum {
    NEAR = PPL_MAX_FAVOURITES - 3, /* leaves room for the state itself, the hub and novel states */
    NEAR_BEHIND = NEAR - 4,        /* so that a hub keeps room for where it leads */
    CAME_FROM = 0x80,              /* in a tag, above the number of takers */
    MOST_TAKERS = 3,               /* more make no difference */
    HELD_FROM = 32,                /* outcomes, from which a row is slow to take up a new fit */
    UNSETTLED_STEPS = 128,
    REFIT_PART = 8 /* the steps grow by this part from one fit to the next */
};

/* The first few states that a state has led to or come from. */
struct near {
    uint32_t slot[NEAR];
    uint8_t tag[NEAR];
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

static struct near *near_of(const struct ppl_counts *model, uint32_t slot)
{
    return (struct near *)model->per_slot + slot;
}

static void start(struct ppl_counts *model)
{
    struct learned *const self = model->self;
    self->hub = self->leader = PPL_NONE;
    ppl_fit_start(&self->fit, ppl_counts_outcome_count(model));
}

/* The number of binary digits in a count of tries. */
static uint32_t level_of(uint64_t tries)
{
    const uint32_t digits = 63 - (uint32_t)__builtin_clzll(2 * tries + 1);
    return digits < PPL_LEVELS ? digits : PPL_LEVELS - 1;
}

/* The favourites of a row as they are gathered. */
struct gathering {
    const struct ppl_rows *rows;
    const struct ppl_row *row;
    const struct ppl_level *level;
    struct ppl_favourite *next;
    double sum; /* of their pseudo-counts */
};

/* Adds an outcome that some of the state's actions have led to, unless it is merely far. */
static inline __attribute__((always_inline)) void consider(struct gathering *g, uint32_t key,
                                                           uint32_t place, uint32_t takers)
{
    struct ppl_favourite *const favourite = g->next;
    ppl_favourite_locate(favourite, key, g->rows, g->row);
    const uint32_t others = takers - ((takers > 0) & (favourite->count > 0));
    const uint32_t kind = place + PPL_PLACES * (others < 2 ? others : 2);
    favourite->kind = kind;
    favourite->pseudo_count = g->level->pseudo_count[kind];
    favourite->u = g->level->u[kind];
    g->sum += (kind != PPL_FAR) * favourite->pseudo_count;
    g->next += kind != PPL_FAR;
}

/* Returns the hub, unless it was among them. */
static inline uint32_t consider_near(struct gathering *g, const struct near *near, uint32_t slot,
                                     uint32_t hub)
{
    bool has_hub = hub == slot;
    consider(g, slot, PPL_STAY, near->stayers);
    for (uint32_t i = 0; i < near->count; i++) {
        const bool is_hub = near->slot[i] == hub;
        const uint32_t place = is_hub ? PPL_HUB : near->tag[i] / CAME_FROM * PPL_BACK;
        consider(g, near->slot[i], place, near->tag[i] & MOST_TAKERS);
        has_hub |= is_hub;
    }
    return has_hub ? PPL_NONE : hub;
}

static void forecast(const struct ppl_counts *model, struct ppl_forecast *forecast)
{
    const struct learned *const self = model->self;
    const struct ppl_row *const row = forecast->row;
    const uint32_t slot = forecast->slot;
    const uint32_t level = slot == PPL_NONE ? 0 : level_of(model->slot[slot].tries - row->tries);
    struct gathering g = {&model->rows, row, &self->fit.level[level], forecast->favourite, 0};
    uint32_t hub = self->hub;
    /* A state of which nothing else is known is treated as one that has not been met. */
    if (level > 0 || (slot != PPL_NONE && near_of(model, slot)->arrivals))
        hub = consider_near(&g, near_of(model, slot), slot, hub);
    if (hub != PPL_NONE)
        consider(&g, hub, PPL_HUB, 0);
    if (!model->states)
        consider(&g, PPL_NONE, PPL_NOVEL, 0);
    forecast->favourites = (uint32_t)(g.next - forecast->favourite);

    /* A new offset costs a pass over the row, so a long row takes one only when it is due. */
    const bool held = row->seen >= HELD_FROM && !ppl_row_is_due(row) && row->wide.offset > 0;
    const double far = held ? row->wide.offset : g.level->pseudo_count[PPL_FAR];
    forecast->offset = forecast->unseen = far;
    forecast->unseen_u = held ? ppl_gain_u(far) : g.level->u[PPL_FAR];
    forecast->total = row->tries + (g.sum + (forecast->outcomes - forecast->favourites) * far);
    forecast->steady = model->states > 0 && row->seen < HELD_FROM;
}

/* Finds the tag of slot, or makes it if fewer than room are taken, or returns NULL. */
static uint8_t *tag_of(struct near *near, uint32_t slot, uint32_t room)
{
    for (uint32_t i = 0; i < near->count; i++)
        if (near->slot[i] == slot)
            return &near->tag[i];
    if (near->count >= room)
        return NULL;
    near->slot[near->count] = slot;
    return &near->tag[near->count++];
}

/* Notes that one more of a state's actions has led to next. */
static void link_states(struct ppl_counts *model, uint32_t slot, uint32_t next)
{
    struct learned *const self = model->self;
    struct near *const from = near_of(model, slot);
    if (next == slot) {
        if (from->stayers < MOST_TAKERS)
            from->stayers++;
        return;
    }
    uint8_t *const onward = tag_of(from, next, NEAR);
    if (onward && (*onward & MOST_TAKERS) < MOST_TAKERS)
        ++*onward;

    struct near *const to = near_of(model, next);
    uint8_t *const back = tag_of(to, slot, NEAR_BEHIND);
    if (back)
        *back |= CAME_FROM;
    to->arrivals += to->arrivals < UINT32_MAX;
    if (self->leader == PPL_NONE || to->arrivals > near_of(model, self->leader)->arrivals)
        self->leader = next;
}

static void learn(struct ppl_counts *model, const struct ppl_latest *latest)
{
    struct learned *const self = model->self;
    const struct ppl_forecast *const before = &latest->before;
    const struct ppl_slot *const slot = &model->slot[before->slot];
    const struct ppl_row *const row = ppl_rows_of(&model->rows, before->slot) + before->action;
    const struct ppl_favourite *const favourite = ppl_forecast_favourite(before, latest->key);
    ppl_fit_observe(&self->fit, before, level_of(slot->tries - row->tries),
                    favourite ? favourite->kind : PPL_FAR, latest->count);

    if (latest->count == 0)
        link_states(model, before->slot, latest->next);
    if (model->steps >= self->next_fit) {
        ppl_fit_update(&self->fit, ppl_counts_outcome_count(model));
        self->hub = self->leader;
        model->latest.before.steady = false;
        self->next_fit = model->steps + model->steps / REFIT_PART + 1;
        /* Later fits move so little that planners need them only as the steps double. */
        if (model->steps < UNSETTLED_STEPS || (model->steps ^ self->next_fit) > model->steps)
            ppl_counts_next_epoch(model);
    }
}

static void transfer_byte(ppl_archive *archive, uint8_t *byte, uint32_t bound)
{
    uint32_t value = *byte;
    ppl_archive_index(archive, &value, bound);
    if (ppl_archive_is_reading(archive))
        *byte = (uint8_t)value;
}

static void transfer_near(struct ppl_counts *model, uint32_t slot, ppl_archive *archive)
{
    struct near *const near = near_of(model, slot);
    ppl_archive_u32(archive, &near->arrivals);
    transfer_byte(archive, &near->stayers, MOST_TAKERS + 1);
    transfer_byte(archive, &near->count, NEAR + 1);
    for (uint32_t i = 0; i < near->count; i++) {
        ppl_archive_index(archive, &near->slot[i], model->rows.slots);
        transfer_byte(archive, &near->tag[i], CAME_FROM + MOST_TAKERS + 1);
        bool repeated = near->slot[i] == slot;
        for (uint32_t j = 0; j < i; j++)
            repeated |= near->slot[j] == near->slot[i];
        if (repeated)
            ppl_archive_fail(archive, PPL_E_FORMAT, "the states near a state are damaged");
    }
}

/* Transfers a slot or PPL_NONE. */
static void transfer_slot(ppl_archive *archive, uint32_t *slot, uint32_t slots)
{
    uint32_t after = *slot + 1;
    ppl_archive_index(archive, &after, slots + 1);
    if (ppl_archive_is_reading(archive))
        *slot = after - 1;
}

static void transfer(struct ppl_counts *model, ppl_archive *archive)
{
    struct learned *const self = model->self;
    ppl_fit_transfer(&self->fit, archive);
    ppl_archive_u64(archive, &self->next_fit);
    transfer_slot(archive, &self->hub, model->rows.slots);
    transfer_slot(archive, &self->leader, model->rows.slots);
    for (uint32_t slot = 0; slot < model->rows.slots; slot++)
        transfer_near(model, slot, archive);
}

const struct ppl_prior ppl_prior_learned = {
    .info = {"learned", "learned", "fitted to the world as it is explored, with nothing to tune",
             false},
    .size = sizeof(struct learned),
    .slot_size = sizeof(struct near),
    .forecast = forecast,
    .pig_nats = ppl_dirichlet_forecast_nats,
    .start = start,
    .learn = learn,
    .transfer = transfer,
};
