/* Finding a model's states, and naming them. */
#include "models/knowledge.h"

#include "base/check.h"
#include "base/sized.h"

#include <math.h>

ppl_status ppl_knowledge_open(const ppl_knowledge *given, ppl_knowledge *known, ppl_view *view,
                              ppl_error *error)
{
    ppl_copy_sized(known, sizeof *known, given);
    if (!known->model)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "knowledge needs its size and a model");
    PPL_TRY(ppl_model_check_view(known->model, error));
    ppl_model_fill_view(known->model, view);
    known->model = view->owner;
    return PPL_OK;
}

double ppl_where_matches(ppl_where where, const ppl_view *view, uint32_t slot)
{
    const ppl_model *const model = view->owner;
    if (where.is_observation && model->type.emission)
        return ppl_model_emission(model, slot, where.number);
    return where.number == (model->type.state_at ? model->type.state_at(model->self, slot) : slot);
}

double ppl_knowledge_least_reward(const ppl_knowledge *known, const ppl_view *view)
{
    double least = INFINITY;
    for (size_t row = 0; known->rewards && row < (size_t)view->slots * view->actions; row++)
        if (known->rewards[row].count > 0)
            least = fmin(least, known->rewards[row].value);
    return least;
}

const char *ppl_knowledge_name(const ppl_knowledge *known, ppl_where where,
                               char text[PPL_NAME_SIZE])
{
    const ppl_model *const model = known->model;
    const bool is_hidden = ppl_model_is_hidden(model) && !where.is_observation;
    const uint32_t seen = is_hidden ? ppl_model_shows(model, where.number) : where.number;

    const ppl_labels *const labels = ppl_model_labels(model);
    const char *const name = labels         ? ppl_labels_text(labels, seen)
                             : known->names ? ppl_body_state_name(known->names, seen)
                                            : NULL;
    const int length = name ? snprintf(text, PPL_NAME_SIZE, "%.*s", PPL_MAX_LABEL, name)
                            : snprintf(text, PPL_NAME_SIZE, "%u", seen);
    if (is_hidden)
        snprintf(text + length, PPL_NAME_SIZE - (size_t)length, "#%u", where.number);
    return text;
}

static ppl_status never_met(const char *text, ppl_error *error)
{
    return PPL_FAIL(error, PPL_E_ARGUMENT, "the learner has never met the state %.200s", text);
}

/* Its number alone finds a hidden state. A name before that must be right, as it may be stale. */
static ppl_status find_hidden(const ppl_knowledge *known, const char *text, const char *number,
                              ppl_where *where, ppl_error *error)
{
    const uint32_t states = ppl_model_states_seen(known->model);
    uint64_t state = 0;
    if (ppl_parse_whole("state", number + 1, 0, UINT32_MAX, &state, NULL) != PPL_OK ||
        state >= states)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no hidden state %.200s: the learner has %u", text,
                        states);
    *where = (ppl_where){(uint32_t)state, false};
    char name[PPL_NAME_SIZE];
    if (number == text || strcmp(ppl_knowledge_name(known, *where, name), text) == 0)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_ARGUMENT, "no hidden state %.100s: that number is %.100s", text,
                    name);
}

ppl_status ppl_knowledge_find(const ppl_knowledge *known, const char *text, ppl_where *where,
                              ppl_error *error)
{
    const ppl_model *const model = known->model;
    const ppl_labels *const labels = ppl_model_labels(model);
    PPL_TRY(ppl_model_check_view(model, error));
    *where = (ppl_where){labels ? ppl_labels_find(labels, text) : PPL_NONE, true};
    if (where->number == PPL_NONE && ppl_model_is_hidden(model) && strchr(text, '#'))
        return find_hidden(known, text, strrchr(text, '#'), where, error);

    if (!labels && known->names) {
        PPL_TRY(ppl_body_find_state(known->names, text, &where->number, error));
    } else if (!labels) {
        uint64_t state = 0;
        PPL_TRY(ppl_parse_whole("state", text, 0, model->info.states - 1, &state, error));
        where->number = (uint32_t)state;
    }
    ppl_view view;
    ppl_model_fill_view(model, &view);
    for (uint32_t slot = 0; slot < view.slots; slot++)
        if (ppl_where_matches(*where, &view, slot) > 0)
            return PPL_OK;
    return never_met(text, error);
}

ppl_status ppl_knowledge_believe(const ppl_knowledge *known, ppl_where where, double *probabilities,
                                 ppl_error *error)
{
    ppl_view view;
    ppl_model_fill_view(known->model, &view);
    double total = 0;
    for (uint32_t slot = 0; slot < view.slots; slot++) {
        const double match = ppl_where_matches(where, &view, slot);
        double visits = 1;
        for (uint32_t action = 0; match > 0 && action < view.actions; action++)
            visits += ppl_view_row(&view, slot, action)->tries;
        total += probabilities[slot] = match * visits;
    }
    if (!(total > 0))
        return never_met(ppl_knowledge_name(known, where, (char[PPL_NAME_SIZE]){""}), error);
    for (uint32_t slot = 0; slot < view.slots; slot++)
        probabilities[slot] /= total;
    return PPL_OK;
}
