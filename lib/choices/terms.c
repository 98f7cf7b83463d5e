/*
 * The terms that come from the subject's explorer, as it stood before each step: PIG, what planning
 * adds to it, reward, a user's own, and surprise. That is the mean of -log2 p(outcome) over an
 * action's tries, counting 0 for the first and wherever the likeliest outcome came. Without those
 * zeros it would only tell how often the action was tried.
 */
#include "agents/explorer/inside.h"
#include "choices/inside.h"

#include <math.h>

#define LARGEST_TERM 1e30 /* they are kept in single precision */
enum { MOST_OUTCOMES_READ = 64 };

const char *ppl_term_name(const ppl_choices *choices, uint32_t term)
{
    static const char *const names[PPL_TERM_USER] = {
        "back",        "stay",         "repeat",        "again",        "closed",
        "unproven",    "seldom_back",  "seldom_inward", "early_inward", "others_action",
        "others_turn", "others_turns", "others_1",      "others_2",     "others_3",
        "others_4",    "own_action",   "own_turn",      "own_turns",    "own_1",
        "own_2",       "own_1_slow",   "novelty",       "recency",      "surprise",
        "pig",         "planned_pig",  "reward"};
    return term < PPL_TERM_USER ? names[term] : choices->user_terms[term - PPL_TERM_USER].name;
}

bool ppl_term_is_habit(const ppl_choices *choices, uint32_t term)
{
    return term < PPL_TERM_USER ? term < PPL_TERM_NOVELTY
                                : choices->user_terms[term - PPL_TERM_USER].is_habit;
}

void ppl_subject_release(struct ppl_subject *subject)
{
    free(subject->haunts);
    free(subject->attempts);
    for (size_t i = 0; i < PPL_MAX_USER_TERMS; i++)
        free(subject->selves[i]);
    *subject = (struct ppl_subject){0};
}

ppl_status ppl_subject_start(ppl_choices *choices, uint32_t number, uint32_t actions,
                             uint64_t most_steps, ppl_error *error)
{
    struct ppl_subject *const subject = &choices->subject;
    ppl_subject_release(subject);
    for (uint32_t i = 0; PPL_TERM_USER + i < choices->term_count; i++)
        if (!(subject->selves[i] = calloc(1, choices->user_terms[i].self_size + 1)))
            return PPL_OUT_OF_MEMORY(error);
    subject->number = number;
    subject->actions = actions;
    subject->most_steps = most_steps;
    return PPL_OK;
}

static ppl_status make_room(ppl_choices *choices, const ppl_view *view, uint32_t options,
                            ppl_error *error)
{
    struct ppl_subject *const subject = &choices->subject;
    PPL_TRY(PPL_GROW(choices->kept, choices->capacity, choices->count + 1, error));
    PPL_TRY(PPL_GROW(choices->options, choices->option_capacity, choices->option_count + options,
                     error));
    const size_t had = subject->slots;
    if ((size_t)view->slots + view->growth < had)
        return PPL_OK;
    const size_t slots = 2 * ((size_t)view->slots + view->growth + 1);
    const size_t row_size = subject->actions * sizeof *subject->attempts;
    PPL_TRY(PPL_RESIZE(subject->haunts, slots, error));
    PPL_TRY(ppl_resize_array(&subject->attempts, row_size, slots, error));
    memset(subject->haunts + had, 0, (slots - had) * sizeof *subject->haunts);
    memset(subject->attempts + had * subject->actions, 0, (slots - had) * row_size);
    subject->slots = slots;
    return PPL_OK;
}

static void describe_row(const struct ppl_subject *subject, const ppl_view *view, uint32_t action,
                         struct ppl_kept_option *option)
{
    const uint32_t here = view->here;
    const struct ppl_attempts *const past =
        &subject->attempts[(size_t)here * view->actions + action];
    float *const terms = option->terms;
    terms[PPL_TERM_AGAIN] = (float)(subject->haunts[here].last_action == action + 1);
    terms[PPL_TERM_SURPRISE] = (float)past->mean_surprise_bits;
    terms[PPL_TERM_PLANNED_PIG] =
        terms[PPL_TERM_PIG] +
        (float)ppl_prospect_after(subject, view, here, action, PPL_PROSPECT_GAIN);
    terms[PPL_TERM_REWARD] =
        (float)(past->mean_reward +
                ppl_prospect_after(subject, view, here, action, PPL_PROSPECT_REWARD));
}

static ppl_option option_of(const ppl_choices *choices, const ppl_agent *agent,
                            const struct ppl_offer *offer, uint32_t action)
{
    return (ppl_option){.subject = ppl_labels_text(choices->subjects, choices->subject.number),
                        .step = choices->subject.steps + 1,
                        .state = ppl_labels_text(choices->states, offer->step->from),
                        .name =
                            ppl_labels_text(choices->has_moves ? choices->states : choices->actions,
                                            offer->names[action]),
                        .model = ppl_agent_model(agent),
                        .action = action};
}

/* Fills the options past the last that is kept. */
static ppl_status describe(ppl_choices *choices, const ppl_agent *agent, const ppl_view *view,
                           const struct ppl_offer *offer, ppl_error *error)
{
    const struct ppl_explorer *const explorer = ppl_agent_self(agent, ppl_explorer_type());
    const struct ppl_subject *const subject = &choices->subject;
    for (uint32_t action = 0; action < offer->count; action++) {
        struct ppl_kept_option *const option = choices->options + choices->option_count + action;
        *option = (struct ppl_kept_option){.name = offer->names[action]};
        option->terms[PPL_TERM_PIG] = (float)ppl_view_gain_bits(&explorer->now.view, action);
        if (view->here < view->slots)
            describe_row(subject, view, action, option);
        const ppl_option shown = option_of(choices, agent, offer, action);
        for (uint32_t term = PPL_TERM_SURPRISE; term < choices->term_count; term++) {
            const uint32_t own = term - PPL_TERM_USER;
            const double value = term < PPL_TERM_USER
                                     ? option->terms[term]
                                     : choices->user_terms[own].value(subject->selves[own], &shown);
            if (!(fabs(value) <= LARGEST_TERM))
                return PPL_FAIL(error, PPL_E_ARGUMENT, "the term %.40s is %g at step %u of %.40s",
                                ppl_term_name(choices, term), value, (unsigned)shown.step,
                                shown.subject);
            option->terms[term] = (float)value;
        }
    }
    return PPL_OK;
}

static void keep(ppl_choices *choices, const struct ppl_offer *offer)
{
    offer->step->choice = (uint32_t)choices->count;
    choices->kept[choices->count++] =
        (struct ppl_kept_choice){.subject = choices->subject.number,
                                 .step = (uint32_t)choices->subject.steps + 1,
                                 .state = offer->step->from,
                                 .first = (uint32_t)choices->option_count,
                                 .count = offer->count,
                                 .chosen = offer->chosen};
    choices->option_count += offer->count;
}

/* The slot that an action has most often led to from here, or PPL_NONE. */
static uint32_t likeliest_after(const ppl_view *view, uint32_t action)
{
    const ppl_row *const row = ppl_view_row(view, view->here, action);
    ppl_successor likeliest = {.slot = PPL_NONE};
    for (uint32_t i = 0; i < row->seen && i < MOST_OUTCOMES_READ; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        likeliest = next.count > likeliest.count ? next : likeliest;
    }
    return likeliest.slot;
}

static void learn_row(struct ppl_subject *subject, uint32_t from, const struct ppl_offer *offer,
                      double surprise_bits)
{
    struct ppl_attempts *const past =
        &subject->attempts[(size_t)from * subject->actions + offer->chosen];
    past->count++;
    past->mean_surprise_bits += (surprise_bits - past->mean_surprise_bits) / past->count;
    past->mean_reward += (offer->after->reward - past->mean_reward) / past->count;
    subject->is_rewarded |= offer->after->reward != 0;
    subject->haunts[from].last_action = offer->chosen + 1;
}

ppl_status ppl_subject_step(ppl_choices *choices, ppl_agent *agent, const struct ppl_offer *offer,
                            ppl_error *error)
{
    struct ppl_subject *const subject = &choices->subject;
    const struct ppl_explorer *const explorer = ppl_agent_self(agent, ppl_explorer_type());
    ppl_view view = {.size = sizeof view};
    ppl_model_view(ppl_explorer_model(agent), &view);
    PPL_TRY(make_room(choices, &view, offer->count, error));
    const uint32_t from = view.here < view.slots ? view.here : PPL_NONE;
    uint32_t expected = PPL_NONE;
    if (from != PPL_NONE) {
        subject->start = offer->step->begins ? from : subject->start;
        subject->haunts[from].closed = subject->actions - offer->count;
        ppl_prospects_update(subject, &view);
        expected = offer->chosen < view.actions ? likeliest_after(&view, offer->chosen) : PPL_NONE;
    }
    if (offer->count > 1)
        PPL_TRY(describe(choices, agent, &view, offer, error));
    PPL_TRY(ppl_agent_observe(agent, offer->chosen, offer->after, error));

    if (offer->count > 1)
        keep(choices, offer);
    const ppl_option taken = option_of(choices, agent, offer, offer->chosen);
    for (uint32_t i = 0; PPL_TERM_USER + i < choices->term_count; i++)
        if (choices->user_terms[i].learn)
            choices->user_terms[i].learn(subject->selves[i], &taken,
                                         ppl_labels_text(choices->states, offer->step->to));
    subject->steps++;
    ppl_model_view(ppl_explorer_model(agent), &view);
    const bool is_surprise =
        expected != PPL_NONE && expected != view.here && explorer->probability > 0;
    if (from != PPL_NONE)
        learn_row(subject, from, offer, is_surprise ? -log2(explorer->probability) : 0);
    return PPL_OK;
}
