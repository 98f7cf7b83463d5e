/*
 * A pseudo-count on each state that some action truly leads to: the maze prior of Little and
 * Sommer (2013). It is a control, since it is told the layout. Until it is told, every state is a
 * neighbour. The others keep a trace of weight, in case the world changes.
 */
#include "base/grow.h"
#include "models/counts/inside.h"

static const double STRAY = 1e-9;

struct layout {
    uint32_t *end;       /* [states] where each state's neighbours end; NULL until told */
    uint32_t *neighbour; /* in rising order for each state */
    size_t capacity;
    bool strayed; /* some row has an outcome that is no neighbour */
};

static void free_layout(struct layout *layout)
{
    free(layout->end);
    free(layout->neighbour);
}

static void release(struct ppl_counts *model)
{
    free_layout(model->self);
}

static uint32_t count_strays(const struct ppl_counts *model, const struct ppl_forecast *forecast)
{
    uint32_t strays = 0;
    for (uint32_t i = 0; i < forecast->row->seen; i++) {
        const uint32_t slot = ppl_row_slot(&model->rows, forecast->row, i);
        strays += !ppl_forecast_supports(forecast, model->slot[slot].state);
    }
    return strays;
}

static void forecast(const struct ppl_counts *model, struct ppl_forecast *forecast)
{
    const struct layout *const layout = model->self;
    const uint32_t state = forecast->state;
    const uint32_t seen = forecast->row->seen;
    forecast->offset = forecast->unseen = model->parameter;
    if (layout->end && state != PPL_NONE) {
        const uint32_t first = state ? layout->end[state - 1] : 0;
        forecast->support = layout->neighbour + first;
        forecast->supported = layout->end[state] - first;
        forecast->awaited =
            forecast->supported + (layout->strayed ? count_strays(model, forecast) : 0) - seen;
        forecast->unseen *= STRAY / forecast->outcomes;
    }
    forecast->unseen_u = ppl_gain_u(forecast->unseen);
    forecast->steady = true;
    const uint32_t listed = seen + forecast->awaited;
    forecast->total = forecast->row->tries + listed * forecast->offset +
                      (forecast->outcomes - listed) * forecast->unseen;
}

static void learn(struct ppl_counts *model, const struct ppl_latest *latest)
{
    struct layout *const layout = model->self;
    if (layout->end && latest->count == 0)
        layout->strayed |= !ppl_forecast_supports(&latest->before, model->slot[latest->next].state);
}

/* Finds whether the rows hold outcomes that a new layout lacks. */
static void look_for_strays(struct ppl_counts *model)
{
    struct layout *const layout = model->self;
    layout->strayed = false;
    for (uint32_t slot = 0; layout->end && slot < model->rows.slots; slot++)
        for (uint32_t action = 0; action < model->rows.actions; action++) {
            struct ppl_forecast forecast;
            ppl_forecast_state(model, model->slot[slot].state, action, &forecast);
            layout->strayed |= count_strays(model, &forecast) > 0;
        }
}

static int compare_states(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static ppl_status grow_layout(struct layout *layout, uint64_t needed, ppl_error *error)
{
    if (needed > UINT32_MAX)
        return PPL_FAIL(error, PPL_E_LIMIT, "the layout has too many neighbours");
    return PPL_GROW(layout->neighbour, layout->capacity, (size_t)needed, error);
}

static ppl_status survey_state(struct layout *layout, ppl_body *body, uint32_t state,
                               ppl_error *error)
{
    const uint32_t first = state ? layout->end[state - 1] : 0;
    uint32_t end = first;
    for (uint32_t action = 0; action < ppl_body_describe(body)->actions; action++) {
        ppl_outcomes outcomes;
        PPL_TRY(ppl_body_outcomes(body, state, action, &outcomes, error));
        PPL_TRY(grow_layout(layout, (uint64_t)end + outcomes.count + 1, error));
        for (uint32_t i = 0; i < outcomes.count; i++)
            layout->neighbour[end++] = outcomes.states[i];
    }
    uint32_t kept = first;
    if (end > first)
        qsort(layout->neighbour + first, end - first, sizeof(uint32_t), compare_states);
    for (uint32_t i = first; i < end; i++)
        if (kept == first || layout->neighbour[i] != layout->neighbour[kept - 1])
            layout->neighbour[kept++] = layout->neighbour[i];
    layout->end[state] = kept;
    return PPL_OK;
}

static ppl_status reveal(struct ppl_counts *model, ppl_body *body, ppl_error *error)
{
    struct layout layout = {.end = malloc(model->states * sizeof *layout.end)};
    ppl_status status = layout.end ? PPL_OK : PPL_OUT_OF_MEMORY(error);
    for (uint32_t state = 0; status == PPL_OK && state < model->states; state++)
        status = survey_state(&layout, body, state, error);
    if (status != PPL_OK) {
        free_layout(&layout);
        return status;
    }
    release(model);
    *(struct layout *)model->self = layout;
    look_for_strays(model);
    return PPL_OK;
}

static void transfer_state(struct layout *layout, uint32_t states, uint32_t state, bool reading,
                           ppl_archive *archive)
{
    const uint32_t first = state ? layout->end[state - 1] : 0;
    uint32_t count = reading ? 0 : layout->end[state] - first;
    ppl_archive_count(archive, &count, states);
    if (reading) {
        const ppl_status status = grow_layout(layout, (uint64_t)first + count + 1, NULL);
        ppl_archive_fail(archive, status, ppl_status_message(status));
        if (status != PPL_OK)
            return;
        layout->end[state] = first + count;
        memset(layout->neighbour + first, 0, count * sizeof(uint32_t));
    }
    for (uint32_t i = first; i < first + count; i++) {
        ppl_archive_index(archive, &layout->neighbour[i], states);
        if (i > first && layout->neighbour[i] <= layout->neighbour[i - 1])
            ppl_archive_fail(archive, PPL_E_FORMAT, "a state's neighbours are out of order");
    }
}

static void transfer(struct ppl_counts *model, ppl_archive *archive)
{
    struct layout *const layout = model->self;
    const bool reading = ppl_archive_is_reading(archive);
    bool told = layout->end != NULL;
    ppl_archive_bool(archive, &told);
    if (reading) {
        free_layout(layout);
        *layout = (struct layout){.end = told ? calloc(model->states, sizeof(uint32_t)) : NULL};
        if (told && !layout->end)
            ppl_archive_fail(archive, PPL_E_MEMORY, "out of memory");
    }
    for (uint32_t state = 0; layout->end && state < model->states; state++) {
        transfer_state(layout, model->states, state, reading, archive);
        if (ppl_archive_status(archive, NULL) != PPL_OK)
            return;
    }
    if (reading)
        look_for_strays(model);
}

static void start(struct ppl_counts *model)
{
    ppl_u_table_fill(&model->count_u, model->parameter);
}

const struct ppl_prior ppl_prior_neighbours = {
    .info = {"neighbours", "neighbours[:ALPHA]",
             "ALPHA (0.25) on each true neighbour: a control, for simulations only", true},
    .fallback = 0.25,
    .needs_bound = true,
    .size = sizeof(struct layout),
    .forecast = forecast,
    .pig_nats = ppl_dirichlet_forecast_nats,
    .start = start,
    .release = release,
    .learn = learn,
    .reveal = reveal,
    .transfer = transfer,
};
