/*
 * Writing a model in Cassandra's format: an MDP, or a POMDP if its states are hidden. A later entry
 * replaces an earlier one, so each row is a wildcard for its unlisted outcomes and a line for each
 * listed one, and the rows of all the states not met are written once.
 *
 * It keeps to the grammar of pomdp-solve, whose numbers have no exponents and whose integers are
 * ints. The one exception is an MDP with several starts, which that grammar cannot say.
 */
#include "base/c_locale.h"
#include "base/check.h"
#include "models/counts/type.h"
#include "models/ledger.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

struct writer {
    ppl_knowledge known;
    ppl_view view;
    bool is_pomdp;
    FILE *file;
    int failure;      /* the errno of the first write that failed */
    bool every_state; /* is written, since the wildcards cannot stand for those not met */
    bool has_sink;    /* one more state, after the model's, in which episodes end */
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

/* Writes a space and twelve significant digits. */
static void put_number(struct writer *out, double number)
{
    enum { MOST_DECIMALS = 60 };
    const double wanted = number == 0 ? 1 : 11 - floor(log10(fabs(number)));
    char text[DBL_MAX_10_EXP + MOST_DECIMALS];
    int end =
        snprintf(text, sizeof text, "%.*f", (int)fmin(fmax(wanted, 1), MOST_DECIMALS), number);
    while (text[end - 1] == '0')
        end--;
    if (text[end - 1] == '.')
        end += fabs(number) < 1e9 ? -1 : 1;
    put(out, " %.*s", end, text);
}

/* Ends an entry with its value. */
static void put_value(struct writer *out, double number)
{
    put_number(out, number);
    put(out, "\n");
}

static const char *name_of(const struct writer *out, bool is_action, uint32_t number)
{
    const ppl_labels *const labels = ppl_model_labels(out->known.model);
    if (labels && !is_action)
        return ppl_labels_text(labels, number);
    if (!out->known.names)
        return NULL;
    return (is_action ? ppl_body_action_name : ppl_body_state_name)(out->known.names, number);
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
    const bool is_by_slot = !is_action && !ppl_model_is_hidden(out->known.model);
    const bool has_comments = !is_named || (!is_action && ppl_model_labels(out->known.model));
    const uint32_t comments = is_by_slot ? ppl_model_states_seen(out->known.model) : count;
    for (uint32_t i = 0; has_comments && i < comments; i++) {
        const uint32_t number = is_by_slot ? ppl_model_state_at(out->known.model, i) : i;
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

static void write_start(struct writer *out, uint32_t states)
{
    const ppl_model *const model = out->known.model;
    const double *const starts = out->view.slots ? out->known.starts : NULL;
    double total = 0;
    uint32_t commonest = 0;
    for (uint32_t slot = 0; starts && slot < out->view.slots; slot++) {
        total += starts[slot];
        commonest = starts[slot] > starts[commonest] ? slot : commonest;
    }
    put(out, "start:");
    if (!out->is_pomdp && (!starts || starts[commonest] == total))
        put(out, " %u", out->view.slots ? ppl_model_state_at(model, commonest) : 0);
    else if (!starts || total == 0 || states == 1)
        put(out, " uniform");
    else
        for (uint32_t state = 0; state < states; state++) {
            const bool is_sink = out->has_sink && state + 1 == states;
            const uint32_t slot = is_sink ? PPL_NONE : ppl_view_slot(&out->view, state);
            put_number(out, slot == PPL_NONE ? 0 : starts[slot] / total);
        }
    put(out, "\n\n");
}

/* A POMDP's solver is far slower the further it looks. */
static double discount_of(const struct writer *out)
{
    return out->is_pomdp ? 0.95 : 0.99;
}

static ppl_status write_preamble(struct writer *out, uint32_t states, ppl_error *error)
{
    const ppl_model *const model = out->known.model;
    const ppl_prior_info *const prior = ppl_model_prior(model);
    put(out, "# Transition probabilities learned by libppl ");
    if (prior)
        put(out, "under the prior %s\n", model->setup.prior ? model->setup.prior : prior->name);
    else
        put(out, "with the model %s\n", model->type.name);
    put(out, "discount: %g\nvalues: reward\n", discount_of(out));
    PPL_TRY(declare(out, "action", model->info.actions, error));
    if (out->is_pomdp)
        PPL_TRY(declare(out, "observation", ppl_model_observations(model), error));
    if (ppl_model_is_hidden(model))
        put(out, "states: %u\n", states);
    else
        PPL_TRY(declare(out, "state", states, error));
    write_start(out, states);
    return PPL_OK;
}

/* Of what leads to a state that is no end, the share ends goes to the sink instead. */
static void write_row(struct writer *out, const char *start, uint32_t sink, double ends)
{
    const ppl_model_row row = out->list.row;
    double cut = ends * row.other * (sink - row.listed);
    put(out, "%s *", start);
    put_value(out, row.other * (1 - ends));
    for (const ppl_model_outcome *to = out->list.outcomes; to < out->list.outcomes + row.listed;
         to++) {
        const bool is_cut =
            ends > 0 && !ppl_knowledge_ends(&out->known, ppl_view_slot(&out->view, to->state));
        cut += is_cut ? ends * to->probability : 0;
        put(out, "%s %u", start, to->state);
        put_value(out, is_cut ? to->probability * (1 - ends) : to->probability);
    }
    if (out->has_sink) {
        put(out, "%s %u", start, sink);
        put_value(out, fmin(cut, 1));
    }
}

static ppl_status write_state(struct writer *out, uint32_t state, uint32_t states, ppl_error *error)
{
    const uint32_t slot = ppl_model_slot(out->known.model, state);
    if (ppl_knowledge_ends(&out->known, slot)) {
        put(out, "T: * : %u : * 0\nT: * : %u : %u 1\n", state, state, state);
        return PPL_OK;
    }
    for (uint32_t action = 0; action < out->known.model->info.actions; action++) {
        char start[32];
        snprintf(start, sizeof start, state == PPL_NONE ? "T: %u : * :" : "T: %u : %u :", action,
                 state);
        PPL_TRY(ppl_model_list(out->known.model, state, action, &out->list, error));
        ppl_listing_close_world(&out->list, states);
        /* With nothing listed a row is uniform, as the wildcards have made it. */
        if (state == PPL_NONE || out->every_state || out->list.row.listed > 0)
            write_row(out, start, states, ppl_knowledge_cuts_short(&out->known, slot, action));
    }
    return PPL_OK;
}

static void write_sink(struct writer *out, uint32_t sink)
{
    put(out, "\n# State %u is where the actions that end an episode lead.\n", sink);
    put(out, "T: * : %u : * 0\nT: * : %u : %u 1\n", sink, sink, sink);
    if (out->is_pomdp)
        put(out, "O: * : %u : 0 1\n", sink);
    put(out, "R: * : %u : %s 0\n", sink, out->is_pomdp ? "* : *" : "*");
}

/* Each is given that the observation is one of those met. */
static void write_emissions(struct writer *out, uint32_t state)
{
    const uint32_t observations = ppl_model_observations(out->known.model);
    double mass = 0;
    for (uint32_t i = 0; i < observations; i++)
        mass += ppl_model_emission(out->known.model, state, i);
    for (uint32_t i = 0; i < observations; i++) {
        const double p =
            mass > 0 ? ppl_model_emission(out->known.model, state, i) / mass : 1.0 / observations;
        if (p > 0) {
            put(out, "O: * : %u : %u", state, i);
            put_value(out, p);
        }
    }
}

/* A price that outweighs wherever the prior may say that an untried action leads. */
static double deterrent(const struct writer *out, double least)
{
    double most = 0;
    for (size_t row = 0; row < (size_t)out->view.slots * out->view.actions; row++)
        most = fmax(most, out->known.rewards[row].value);
    return fmax(least - (most - fmin(least, 0)) / (1 - discount_of(out)), -DBL_MAX);
}

static bool has_tried_any(const ppl_mean *means, uint32_t actions)
{
    for (uint32_t action = 0; action < actions; action++)
        if (means[action].count > 0)
            return true;
    return false;
}

/*
 * An untried action is priced to tempt no solver. Where all are untried they pay the least that
 * anything has, since that state's value reaches others through the prior.
 */
static void write_rewards(struct writer *out)
{
    const double least = ppl_knowledge_least_reward(&out->known, &out->view);
    const char *const outcome = out->is_pomdp ? "* : *" : "*";
    if (isinf(least))
        return;
    put(out, "\nR: * : * : %s", outcome);
    put_value(out, least);
    const double price = deterrent(out, least);
    const ppl_mean *mean = out->known.rewards;
    for (uint32_t slot = 0; slot < out->view.slots; slot++, mean += out->view.actions) {
        const uint32_t state = ppl_model_state_at(out->known.model, slot);
        const bool is_end = ppl_knowledge_ends(&out->known, slot);
        if (is_end && least != 0)
            put(out, "R: * : %u : %s 0\n", state, outcome);
        if (is_end || !has_tried_any(mean, out->view.actions))
            continue;
        for (uint32_t action = 0; action < out->view.actions; action++) {
            const double value = mean[action].count > 0 ? mean[action].value : price;
            if (value != least) {
                put(out, "R: %u : %u : %s", action, state, outcome);
                put_value(out, value);
            }
        }
    }
}

static ppl_status write_model(struct writer *out, ppl_error *error)
{
    const ppl_model *const model = out->known.model;
    const uint32_t states = ppl_model_row_states(model);
    if (states == 0 || ppl_model_observations(model) == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the model has met no state, so it has no MDP");
    for (uint32_t slot = 0; slot < out->view.slots; slot++)
        for (uint32_t action = 0; action < out->view.actions; action++)
            out->has_sink |= ppl_knowledge_cuts_short(&out->known, slot, action) > 0;
    PPL_TRY(write_preamble(out, states + out->has_sink, error));
    PPL_TRY(write_state(out, PPL_NONE, states, error));

    const ppl_prior_type *const prior = ppl_counts_prior(model);
    const bool every_state = out->every_state = prior && !prior->unmet_states_alike;
    const uint32_t count = every_state ? states : ppl_model_states_seen(model);
    for (uint32_t i = 0; i < count && !out->failure; i++) {
        PPL_TRY(write_state(out, every_state ? i : ppl_model_state_at(model, i), states, error));
        if (ppl_model_is_hidden(model))
            write_emissions(out, i);
    }
    for (uint32_t i = 0; out->is_pomdp && !ppl_model_is_hidden(model) && i < states; i++)
        put(out, "O: * : %u : %u 1\n", i, i);
    write_rewards(out);
    if (out->has_sink)
        write_sink(out, states);
    errno = EIO;
    if (!out->failure && (fflush(out->file) != 0 || ferror(out->file)))
        out->failure = errno;
    if (out->failure)
        return PPL_FAIL(error, out->failure == ENOMEM ? PPL_E_MEMORY : PPL_E_SYSTEM,
                        "cannot write the model: %s", strerror(out->failure));
    return PPL_OK;
}

ppl_status ppl_knowledge_export(const ppl_knowledge *known, bool as_pomdp, FILE *file,
                                ppl_error *error)
{
    struct writer out = {.file = file};
    PPL_TRY(ppl_knowledge_open(known, &out.known, &out.view, error));
    out.is_pomdp = as_pomdp || ppl_model_is_hidden(out.known.model);
    const locale_t host = ppl_enter_c_locale();
    const ppl_status status = write_model(&out, error);
    ppl_leave_c_locale(host);
    free(out.list.outcomes);
    return status;
}

ppl_status ppl_knowledge_export_part(const ppl_knowledge *known, const ppl_model *part,
                                     bool as_pomdp, FILE *file, ppl_error *error)
{
    struct ppl_ledger ledger;
    ppl_knowledge own;
    ppl_status status = ppl_ledger_open(known, part, &ledger, &own, error);
    if (status == PPL_OK)
        status = ppl_knowledge_export(&own, as_pomdp, file, error);
    ppl_ledger_close(&ledger);
    return status;
}

ppl_status ppl_model_export(const ppl_model *model, FILE *file, ppl_error *error)
{
    const ppl_knowledge known = {.size = sizeof known, .model = model};
    return ppl_knowledge_export(&known, false, file, error);
}
