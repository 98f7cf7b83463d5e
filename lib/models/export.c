/*
 * Writing a model in Cassandra's format: an MDP, or a POMDP if its states are hidden. A later entry
 * replaces an earlier one, so each row is a wildcard for its unlisted outcomes and a line for each
 * listed one, and the rows of all the states not met are written once.
 */
#include "base/c_locale.h"
#include "base/check.h"
#include "models/counts/type.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct writer {
    const ppl_model *model;
    ppl_body *body; /* or NULL */
    FILE *file;
    int failure;      /* the errno of the first write that failed */
    bool every_state; /* is written, since the wildcards cannot stand for those not met */
    struct ppl_listing list;
};

/* Each write is checked, since a stream in memory that cannot grow does not set its error flag. */
PPL_PRINTF(2, 3) static void put(struct writer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    errno = EIO;
    if (!out->failure && vfprintf(out->file, format, arguments) < 0)
        out->failure = errno;
    va_end(arguments);
}

static const char *name_of(const struct writer *out, bool is_action, uint32_t number)
{
    const ppl_labels *const labels = ppl_model_labels(out->model);
    if (labels && !is_action)
        return ppl_labels_text(labels, number);
    if (!out->body)
        return NULL;
    return (is_action ? ppl_body_action_name : ppl_body_state_name)(out->body, number);
}

/* Whether every solver takes this for a name. */
static bool is_identifier(const char *name)
{
    static const char *const KEYWORDS[] = {
        "states", "actions", "observations", "discount", "values", "start", "T",       "O",
        "R",      "uniform", "identity",     "reset",    "reward", "cost",  "include", "exclude"};
    if (!name || strspn(name, LETTERS) == 0 || name[strspn(name, LETTERS "0123456789-_")])
        return false;
    for (size_t i = 0; i < PPL_COUNT_OF(KEYWORDS); i++)
        if (strcmp(name, KEYWORDS[i]) == 0)
            return false;
    return strlen(name) <= PPL_MAX_LABEL;
}

/* A control character could end the comment. */
static void write_comment(struct writer *out, const char *noun, uint32_t number, const char *name)
{
    put(out, "# %s %u: ", noun, number);
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++)
        put(out, *byte < ' ' || *byte == '\\' || *byte == 0x7f ? "\\x%02x" : "%c", *byte);
    put(out, "\n");
}

/* Declares the states, actions or observations: by name if all have fit and distinct names. */
static ppl_status declare(struct writer *out, const char *noun, uint32_t count, ppl_error *error)
{
    const bool is_action = strcmp(noun, "action") == 0;
    ppl_labels *names = NULL;
    ppl_status status = ppl_labels_new(&names, error);
    uint32_t fit = 0;
    for (uint32_t number = 0; status == PPL_OK && fit < count; fit++) {
        const char *const name = name_of(out, is_action, fit);
        if (!is_identifier(name) || ppl_labels_find(names, name) != PPL_NONE)
            break;
        status = ppl_labels_add(names, name, &number, error);
    }
    const bool is_named = status == PPL_OK && fit == count;

    /* Of a large world's states, only those met are worth a comment. */
    const bool is_by_slot = strcmp(noun, "state") == 0;
    const bool has_comments = !is_named || (!is_action && ppl_model_labels(out->model));
    const uint32_t comments = is_by_slot ? ppl_model_states_seen(out->model) : count;
    for (uint32_t i = 0; has_comments && i < comments; i++) {
        const uint32_t number = is_by_slot ? ppl_model_state_at(out->model, i) : i;
        const char *const name = name_of(out, is_action, number);
        if (name)
            write_comment(out, noun, number, name);
    }
    put(out, is_named ? "%ss:" : "%ss: %u", noun, count);
    for (uint32_t i = 0; is_named && i < count; i++)
        put(out, " %s", ppl_labels_text(names, i));
    put(out, "\n");
    ppl_labels_free(names);
    return status;
}

static ppl_status write_preamble(struct writer *out, uint32_t states, ppl_error *error)
{
    const ppl_model *const model = out->model;
    const ppl_prior_info *const prior = ppl_model_prior(model);
    put(out, "# Transition probabilities learned by libppl ");
    if (prior)
        put(out, "under the prior %s\n", model->setup.prior ? model->setup.prior : prior->name);
    else
        put(out, "with the model %s\n", model->type.name);
    put(out, "discount: 0.95\nvalues: reward\n");
    PPL_TRY(declare(out, "action", model->info.actions, error));
    if (ppl_model_is_hidden(model)) {
        PPL_TRY(declare(out, "observation", ppl_model_observations(model), error));
        put(out, "states: %u\nstart: uniform\n\n", states);
    } else {
        PPL_TRY(declare(out, "state", states, error));
        put(out, "start: %u\n\n", ppl_model_states_seen(model) ? ppl_model_state_at(model, 0) : 0);
    }
    return PPL_OK;
}

/* Writes the listed row, given that its outcome is among the states that the file has. */
static void write_row(struct writer *out, const char *start, uint32_t states)
{
    const ppl_model_outcome *const outcomes = out->list.outcomes;
    const ppl_model_row row = out->list.row;
    double mass = 0;
    for (uint32_t i = 0; i < row.listed; i++)
        if (outcomes[i].state != PPL_NONE) {
            mass += outcomes[i].probability;
            states--;
        }
    mass += states * row.other;
    put(out, "%s * %.12g\n", start, fmin(row.other / mass, 1));
    for (uint32_t i = 0; i < row.listed; i++)
        if (outcomes[i].state != PPL_NONE)
            put(out, "%s %u %.12g\n", start, outcomes[i].state, outcomes[i].probability / mass);
}

static ppl_status write_state(struct writer *out, uint32_t state, uint32_t states, ppl_error *error)
{
    for (uint32_t action = 0; action < out->model->info.actions; action++) {
        char start[32];
        snprintf(start, sizeof start, state == PPL_NONE ? "T: %u : * :" : "T: %u : %u :", action,
                 state);
        PPL_TRY(ppl_model_list(out->model, state, action, &out->list, error));
        /* With nothing listed a row is uniform, as the wildcards have made it. */
        if (state == PPL_NONE || out->every_state || out->list.row.listed > 0)
            write_row(out, start, states);
    }
    return PPL_OK;
}

/* Likewise given that the observation is one of those met. */
static void write_emissions(struct writer *out, uint32_t state)
{
    const uint32_t observations = ppl_model_observations(out->model);
    double mass = 0;
    for (uint32_t i = 0; i < observations; i++)
        mass += ppl_model_emission(out->model, state, i);
    for (uint32_t i = 0; i < observations; i++) {
        const double p =
            mass > 0 ? ppl_model_emission(out->model, state, i) / mass : 1.0 / observations;
        if (p > 0)
            put(out, "O: * : %u : %u %.12g\n", state, i, p);
    }
}

static ppl_status write_model(struct writer *out, ppl_error *error)
{
    const ppl_model *const model = out->model;
    const uint32_t states = ppl_model_row_states(model);
    if (states == 0 || ppl_model_observations(model) == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the model has met no state, so it has no MDP");
    PPL_TRY(write_preamble(out, states, error));
    PPL_TRY(write_state(out, PPL_NONE, states, error));

    const ppl_prior_type *const prior = ppl_counts_prior(model);
    const bool every_state = out->every_state = prior && !prior->unmet_states_alike;
    const uint32_t count = every_state ? states : ppl_model_states_seen(model);
    for (uint32_t i = 0; i < count && !out->failure; i++) {
        PPL_TRY(write_state(out, every_state ? i : ppl_model_state_at(model, i), states, error));
        if (ppl_model_is_hidden(model))
            write_emissions(out, i);
    }
    errno = EIO;
    if (!out->failure && (fflush(out->file) != 0 || ferror(out->file)))
        out->failure = errno;
    if (out->failure)
        return PPL_FAIL(error, out->failure == ENOMEM ? PPL_E_MEMORY : PPL_E_SYSTEM,
                        "cannot write the model: %s", strerror(out->failure));
    return PPL_OK;
}

ppl_status ppl_model_export_named(const ppl_model *model, ppl_body *body, FILE *file,
                                  ppl_error *error)
{
    PPL_TRY(ppl_model_check_view(model, error));
    struct writer out = {.model = ppl_model_owner(model), .body = body, .file = file};
    const locale_t host = ppl_enter_c_locale();
    const ppl_status status = write_model(&out, error);
    ppl_leave_c_locale(host);
    free(out.list.outcomes);
    return status;
}

ppl_status ppl_model_export(const ppl_model *model, FILE *file, ppl_error *error)
{
    return ppl_model_export_named(model, NULL, file, error);
}
