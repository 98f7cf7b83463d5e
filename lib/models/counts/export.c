/*
 * Writing a model as a Cassandra MDP. A later entry replaces an earlier one, so each row is a
 * wildcard for its unlisted outcomes and a line for each listed one, and the rows of all the
 * states not met are written once.
 */
#include "base/c_locale.h"
#include "base/check.h"
#include "models/counts/inside.h"

#include <errno.h>
#include <string.h>

/* A label goes in a comment, which a control character could end. */
static void write_label(FILE *file, uint32_t state, const char *label)
{
    fprintf(file, "# state %u: ", state);
    for (const unsigned char *byte = (const unsigned char *)label; *byte; byte++)
        if (*byte < ' ' || *byte == '\\' || *byte == 0x7f)
            fprintf(file, "\\x%02x", *byte);
        else
            fputc(*byte, file);
    fputc('\n', file);
}

static void write_preamble(const struct ppl_counts *model, uint32_t states, FILE *file)
{
    fprintf(file, "# Transition probabilities learned by libppl under the prior %s",
            model->prior->info.name);
    if (model->parameter > 0)
        fprintf(file, ":%g", model->parameter);
    fputc('\n', file);
    for (uint32_t state = 0; model->labels && state < states; state++)
        write_label(file, state, ppl_labels_text(model->labels, state));
    fprintf(file, "discount: 0.95\nvalues: reward\nstates: %u\nactions: %u\nstart: %u\n\n", states,
            model->rows.actions, model->rows.slots ? model->slot[0].state : 0);
}

/* The probability of the states that the file has: all, unless the model is unbounded. */
static double mass_of_states(const struct ppl_counts *model, const struct ppl_forecast *forecast)
{
    if (model->states)
        return 1;
    double mass = 0;
    uint32_t others = model->rows.slots;
    ppl_model_outcome outcome;
    for (uint32_t cursor = 0; ppl_forecast_next(model, forecast, &cursor, &outcome);)
        if (outcome.state != PPL_NONE) {
            mass += outcome.probability;
            others--;
        }
    return mass + others * forecast->unseen / forecast->total;
}

static void write_row(const struct ppl_counts *model, const struct ppl_forecast *forecast,
                      FILE *file)
{
    char row[32];
    if (forecast->state == PPL_NONE)
        snprintf(row, sizeof row, "T: %u : * :", forecast->action);
    else
        snprintf(row, sizeof row, "T: %u : %u :", forecast->action, forecast->state);
    const double mass = mass_of_states(model, forecast);
    fprintf(file, "%s * %.12g\n", row, fmin(forecast->unseen / forecast->total / mass, 1));
    ppl_model_outcome outcome;
    for (uint32_t cursor = 0; ppl_forecast_next(model, forecast, &cursor, &outcome);)
        if (outcome.state != PPL_NONE)
            fprintf(file, "%s %u %.12g\n", row, outcome.state, outcome.probability / mass);
}

static void write_state(const struct ppl_counts *model, uint32_t state, FILE *file)
{
    for (uint32_t action = 0; action < model->rows.actions; action++) {
        struct ppl_forecast forecast;
        ppl_forecast_state(model, state, action, &forecast);
        /* With nothing listed a row is uniform, as the wildcards have made it. */
        if (state == PPL_NONE || ppl_forecast_listed(&forecast) > 0)
            write_row(model, &forecast, file);
    }
}

ppl_status ppl_counts_export(const struct ppl_counts *model, FILE *file, ppl_error *error)
{
    const uint32_t states = model->states ? model->states : model->rows.slots;
    if (states == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the model has met no state, so it has no MDP");

    const locale_t host = ppl_enter_c_locale();
    write_preamble(model, states, file);
    write_state(model, PPL_NONE, file);
    const bool every_state = model->prior->info.told_layout;
    for (uint32_t i = 0; i < (every_state ? states : model->rows.slots) && !ferror(file); i++)
        write_state(model, every_state ? i : model->slot[i].state, file);
    const bool failed = fflush(file) != 0 || ferror(file);
    const int cause = errno;
    ppl_leave_c_locale(host);
    if (failed)
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot write the MDP: %s", strerror(cause));
    return PPL_OK;
}
