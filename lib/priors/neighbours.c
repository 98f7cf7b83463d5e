/*
 * A pseudo-count on each state that some action truly leads to: the maze prior of Little and
 * Sommer (2013). It is a control, since it is told the layout. Until it is told, every state is a
 * neighbour. The others keep a trace of weight, in case the world changes.
 */
#include "base/grow.h"
#include "priors/support.h"
#include "priors/types.h"

static const double STRAY = 1e-9; /* that trace: too little to show, yet a finite loss */

struct layout {
    uint32_t *first;     /* [states + 1] where each state's neighbours start; NULL until told */
    uint32_t *neighbour; /* in rising order for each state */
    size_t capacity;
    bool strayed; /* some row may have an outcome that is no neighbour */
};

static void release(ppl_prior *prior)
{
    const struct layout *const layout = prior->data;
    free(layout->first);
    free(layout->neighbour);
}

static void find_support(const struct layout *layout, uint32_t state, ppl_pseudo_counts *to)
{
    to->support = layout->neighbour + layout->first[state];
    to->supported = layout->first[state + 1] - layout->first[state];
}

static uint32_t count_strays(const ppl_prior *prior, uint32_t index, uint32_t action,
                             const ppl_pseudo_counts *pseudo)
{
    uint32_t strays = 0;
    for (uint32_t position = 0;; position++) {
        const uint32_t next = prior->outcome_at(prior, index, action, position, NULL);
        if (next == PPL_NONE)
            return strays;
        strays += !ppl_supports(pseudo, next);
    }
}

static void pseudo_counts(const ppl_prior *prior, const ppl_prior_row *row, ppl_pseudo_counts *to)
{
    const struct layout *const layout = prior->data;
    to->seen = to->unseen = prior->parameter;
    to->steady = true;
    if (!layout->first || row->state == PPL_NONE)
        return;
    find_support(layout, row->state, to);
    const uint32_t strays = layout->strayed ? count_strays(prior, row->index, row->action, to) : 0;
    to->awaited = to->supported + strays - row->seen;
    to->unseen *= STRAY / row->outcomes;
}

static bool learn(ppl_prior *prior, const ppl_prior_step *step)
{
    struct layout *const layout = prior->data;
    if (layout->first && step->count == 0) {
        ppl_pseudo_counts pseudo;
        find_support(layout, step->before->state, &pseudo);
        layout->strayed |= !ppl_supports(&pseudo, step->next);
    }
    return false;
}

/* Takes up a layout, whole or not at all, and finds whether the rows stray from it. */
static ppl_status adopt(ppl_prior *prior, struct layout *layout, ppl_status status)
{
    release(status == PPL_OK ? prior : &(ppl_prior){.data = layout});
    if (status != PPL_OK)
        return status;
    for (uint32_t index = 0; layout->first && index < prior->met; index++) {
        ppl_pseudo_counts pseudo;
        find_support(layout, prior->state_at(prior, index), &pseudo);
        for (uint32_t action = 0; action < prior->actions; action++)
            layout->strayed |= count_strays(prior, index, action, &pseudo) > 0;
    }
    *(struct layout *)prior->data = *layout;
    return PPL_OK;
}

static ppl_status grow_layout(struct layout *layout, uint64_t needed, ppl_error *error)
{
    if (needed >= UINT32_MAX)
        return PPL_FAIL(error, PPL_E_LIMIT, "the layout has too many neighbours");
    return PPL_GROW(layout->neighbour, layout->capacity, (size_t)needed + 1, error);
}

static ppl_status survey_state(struct layout *layout, ppl_body *body, uint32_t state,
                               ppl_error *error)
{
    const uint32_t first = layout->first[state];
    uint32_t end = first;
    for (uint32_t action = 0; action < ppl_body_describe(body)->actions; action++) {
        ppl_outcomes outcomes;
        PPL_TRY(ppl_body_outcomes(body, state, action, &outcomes, error));
        PPL_TRY(grow_layout(layout, (uint64_t)end + outcomes.count, error));
        for (uint32_t i = 0; i < outcomes.count; i++)
            layout->neighbour[end++] = outcomes.states[i];
    }
    if (end > first)
        qsort(layout->neighbour + first, end - first, sizeof(uint32_t), ppl_compare_states);
    uint32_t kept = first;
    for (uint32_t i = first; i < end; i++)
        if (kept == first || layout->neighbour[i] != layout->neighbour[kept - 1])
            layout->neighbour[kept++] = layout->neighbour[i];
    layout->first[state + 1] = kept;
    return PPL_OK;
}

static ppl_status reveal(ppl_prior *prior, ppl_body *body, ppl_error *error)
{
    struct layout layout = {.first = calloc(prior->states + 1, sizeof *layout.first)};
    ppl_status status = layout.first ? PPL_OK : PPL_OUT_OF_MEMORY(error);
    for (uint32_t state = 0; status == PPL_OK && state < prior->states; state++)
        status = survey_state(&layout, body, state, error);
    return adopt(prior, &layout, status);
}

static ppl_status transfer_state(struct layout *layout, uint32_t states, uint32_t state,
                                 bool reading, ppl_archive *archive)
{
    const uint32_t first = layout->first[state];
    uint32_t count = reading ? 0 : layout->first[state + 1] - first;
    ppl_archive_count(archive, &count, states);
    if (reading) {
        PPL_TRY(grow_layout(layout, (uint64_t)first + count, NULL));
        layout->first[state + 1] = first + count;
        memset(layout->neighbour + first, 0, count * sizeof(uint32_t));
    }
    for (uint32_t i = first; i < first + count; i++) {
        ppl_archive_index(archive, &layout->neighbour[i], states);
        if (i > first && layout->neighbour[i] <= layout->neighbour[i - 1])
            ppl_archive_fail(archive, PPL_E_FORMAT, "a state's neighbours are out of order");
    }
    return ppl_archive_status(archive, NULL);
}

static void transfer(ppl_prior *prior, ppl_archive *archive)
{
    const bool reading = ppl_archive_is_reading(archive);
    struct layout layout = *(struct layout *)prior->data;
    bool told = !reading && layout.first;
    ppl_archive_bool(archive, &told);
    if (reading)
        layout =
            (struct layout){.first = told ? calloc(prior->states + 1, sizeof(uint32_t)) : NULL};
    ppl_status status = told && !layout.first ? PPL_E_MEMORY : PPL_OK;
    for (uint32_t state = 0; told && status == PPL_OK && state < prior->states; state++)
        status = transfer_state(&layout, prior->states, state, reading, archive);
    ppl_archive_fail(archive, status, ppl_status_message(status));
    if (reading)
        adopt(prior, &layout, status);
}

const ppl_prior_type ppl_prior_neighbours = {
    .size = sizeof(ppl_prior_type),
    .name = "neighbours",
    .usage = "neighbours[:ALPHA]",
    .summary = "ALPHA (0.25) on each true neighbour: a control, for simulations only",
    .told_layout = true,
    .needs_bound = true,
    .parameter = 0.25,
    .data_size = sizeof(struct layout),
    .pseudo_counts = pseudo_counts,
    .release = release,
    .learn = learn,
    .reveal = reveal,
    .transfer = transfer,
};
