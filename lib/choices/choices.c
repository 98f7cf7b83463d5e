/* The handle: a group's record, from its first subject to its fit. */
#include "base/sized.h"
#include "choices/inside.h"

#include <inttypes.h>
#include <ppl/explorer.h>
#include <stdio.h>

enum { MOST_STEPS = 10000000, LONGEST_TERM_NAME = 32 }; /* options are counted in 32 bits */

static ppl_status add_term(ppl_choices *choices, const ppl_choice_term *given, ppl_error *error)
{
    if (choices->term_count == PPL_MOST_TERMS)
        return PPL_FAIL(error, PPL_E_LIMIT, "at most %d terms can be added", PPL_MAX_USER_TERMS);
    ppl_choice_term *const term = choices->user_terms + (choices->term_count - PPL_TERM_USER);
    ppl_copy_sized(term, sizeof *term, given);
    if (!term->name || !*term->name || strlen(term->name) > LONGEST_TERM_NAME || !term->value)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "a term needs its size, its value, and a name of 1 to %d bytes",
                        LONGEST_TERM_NAME);
    for (uint32_t other = 0; other < choices->term_count; other++)
        if (strcmp(ppl_term_name(choices, other), term->name) == 0)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "there is a term %s already", term->name);
    choices->term_count++;
    return PPL_OK;
}

static ppl_status set_up(ppl_choices *choices, ppl_error *error)
{
    ppl_registry known;
    for (const ppl_registry *registry = choices->registry; registry; registry = known.next) {
        ppl_copy_sized(&known, sizeof known, registry);
        for (const ppl_choice_term *const *term = known.terms; term && *term; term++)
            PPL_TRY(add_term(choices, *term, error));
    }
    PPL_TRY(ppl_labels_new(&choices->subjects, error));
    PPL_TRY(ppl_labels_new(&choices->states, error));
    return ppl_labels_new(&choices->actions, error);
}

ppl_status ppl_choices_new(const ppl_registry *registry, ppl_choices **choices, ppl_error *error)
{
    ppl_choices *const made = calloc(1, sizeof *made);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    made->registry = registry;
    made->term_count = PPL_TERM_USER;
    const ppl_status status = set_up(made, error);
    if (status == PPL_OK)
        *choices = made;
    else
        ppl_choices_free(made);
    return status;
}

void ppl_choices_free(ppl_choices *choices)
{
    if (!choices)
        return;
    ppl_subject_release(&choices->subject);
    ppl_labels_free(choices->subjects);
    ppl_labels_free(choices->states);
    ppl_labels_free(choices->actions);
    ppl_settings_free(choices->settings);
    free(choices->steps);
    free(choices->kept);
    free(choices->options);
    free(choices->weights);
    free(choices);
}

static ppl_status name_actions(ppl_choices *choices, uint32_t count, const ppl_labels *names,
                               ppl_error *error)
{
    for (uint32_t action = 0; action < count; action++) {
        char number[16];
        snprintf(number, sizeof number, "%" PRIu32, action);
        const char *const name = ppl_labels_text(names, action);
        PPL_TRY(ppl_labels_add(choices->actions, name ? name : number,
                               choices->action_names + action, error));
    }
    return PPL_OK;
}

ppl_status ppl_choices_begin(ppl_choices *choices, const char *subject, const ppl_agent *agent,
                             const ppl_labels *actions, uint64_t most_steps, ppl_error *error)
{
    uint32_t number = ppl_labels_count(choices->subjects);
    if (choices->is_closed || !ppl_explorer_model(agent))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "a subject needs an explorer and an unfitted record");
    if (number > 0 && choices->has_moves != !actions)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "either all subjects have actions, or none has");
    if (ppl_labels_find(choices->subjects, subject) != PPL_NONE)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the subject %.200s is given twice", subject);
    if (most_steps > MOST_STEPS || choices->step_count > MOST_STEPS)
        return PPL_FAIL(error, PPL_E_LIMIT, "at most %d steps can be fitted", MOST_STEPS);

    ppl_subject_release(&choices->subject);
    const uint32_t count = ppl_agent_body_info(agent)->actions;
    choices->has_moves = !actions;
    if (actions)
        PPL_TRY(name_actions(choices, count, actions, error));
    else if (!choices->settings)
        PPL_TRY(ppl_settings_copy(ppl_agent_settings(agent), &choices->settings, error));
    PPL_TRY(ppl_labels_add(choices->subjects, subject, &number, error));
    return ppl_subject_start(choices, number, count, most_steps, error);
}

ppl_status ppl_choices_observe(ppl_choices *choices, ppl_agent *agent,
                               const ppl_recorded_step *step, ppl_error *error)
{
    struct ppl_subject *const subject = &choices->subject;
    const ppl_progress *const progress = ppl_agent_progress(agent);
    if (!ppl_explorer_model(agent) || ppl_agent_body_info(agent)->actions != subject->actions ||
        !progress->in_episode)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "a step needs a subject, whose explorer has begun an episode");
    if (subject->steps >= subject->most_steps) {
        PPL_TRY(ppl_agent_observe(agent, step->action, step->after, error));
        choices->fit.steps_left_out++;
        return PPL_OK;
    }

    PPL_TRY(PPL_GROW(choices->steps, choices->step_capacity, choices->step_count + 1, error));
    struct ppl_kept_step *const kept = choices->steps + choices->step_count;
    *kept = (struct ppl_kept_step){.subject = subject->number,
                                   .choice = PPL_NONE,
                                   .begins = subject->steps == 0 || progress->episode_steps == 0,
                                   .reward = step->after->reward};
    PPL_TRY(ppl_labels_add(choices->states, step->state, &kept->from, error));
    PPL_TRY(ppl_labels_add(choices->states, step->next, &kept->to, error));
    const struct ppl_offer offer = {kept, subject->actions, step->action, choices->action_names,
                                    step->after};
    PPL_TRY(choices->has_moves ? ppl_agent_observe(agent, step->action, step->after, error)
                               : ppl_subject_step(choices, agent, &offer, error));
    kept->option = choices->has_moves ? kept->to : choices->action_names[step->action];
    subject->steps += choices->has_moves;
    choices->step_count++;
    return PPL_OK;
}

ppl_status ppl_choices_fit(ppl_choices *choices, const ppl_choice_fit **fit, ppl_error *error)
{
    if (!choices->is_closed) {
        choices->is_closed = true;
        const ppl_status status = choices->has_moves ? ppl_moves_offer(choices, error) : PPL_OK;
        ppl_subject_release(&choices->subject);
        PPL_TRY(status);
        PPL_TRY(ppl_places_describe(choices, error));
        PPL_TRY(ppl_habit_count(choices, error));
        PPL_TRY(ppl_accounts_compare(choices, error));
    }
    if (!choices->fit.verdict)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "an earlier fit of these choices failed");
    *fit = &choices->fit;
    return PPL_OK;
}

void ppl_choices_visit(const ppl_choices *choices,
                       void (*visit)(void *user, const ppl_fitted_option *option), void *user)
{
    const ppl_labels *const names = choices->has_moves ? choices->states : choices->actions;
    for (size_t at = 0; choices->fit.verdict && at < choices->count; at++) {
        const struct ppl_kept_choice *const choice = choices->kept + at;
        double probabilities[PPL_MAX_ACTIONS];
        ppl_logit_predict(choices, choice, choices->held_out[choice->fold], probabilities);
        for (uint32_t i = 0; i < choice->count; i++) {
            const struct ppl_kept_option *const kept = choices->options + choice->first + i;
            double terms[PPL_MOST_TERMS];
            for (uint32_t term = 0, count = 0; term < choices->term_count; term++)
                if (choices->scales[term] > 0)
                    terms[count++] = kept->terms[term];
            const ppl_option option = {ppl_labels_text(choices->subjects, choice->subject),
                                       choice->step,
                                       ppl_labels_text(choices->states, choice->state),
                                       ppl_labels_text(names, kept->name),
                                       NULL,
                                       i};
            visit(user, &(ppl_fitted_option){option, i == choice->chosen, probabilities[i], terms});
        }
    }
}
