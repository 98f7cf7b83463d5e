/*
 * Comparing accounts, by forward selection from habit. A motive holds up beside some terms if
 *
 *     its weight is positive, and it lowers their held-out bits;
 *     the likelihood ratio passes a one-sided test, shared among the motives (Bonferroni);
 *     in a group, its weight passes the same test by the jackknife over subjects.
 *
 * Of those that hold up, the one with the fewest bits is sought, and the rest are tried beside it.
 * Another is its rival if it held up too, and the winner does not hold up beside it.
 */
#include "choices/inside.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdio.h>

/* Well under 5%, since no habit is modelled exactly. Less would miss more weak motives. */
#define FALSE_ALARMS 0.002
/*
 * In early choices, terms that look to where an option leads pick up a little of later ones.
 * On aimless walkers that raised z by up to this much times the root of their number.
 */
#define BIAS_OF_EARLY 0.03
/* A term whose spread is under this share of its size differs only by rounding. */
#define ROUNDING 1e-6
enum {
    FEWEST_CHOICES = 100,
    FEWEST_IN_GROUP = 5, /* subjects; fewer say too little of how subjects vary */
    /* A lone subject's choices are dealt to its folds in turn, since most of what it has to
     * learn, and so all the evidence for PIG, may lie in its first tenth. */
    LONE_FOLDS = 10
};

struct comparison {
    ppl_choices *choices;
    ppl_term_set habit, motives, sought;
    uint32_t subjects; /* that have choices */
    double early;      /* choices */
    uint32_t rival_of[PPL_MOST_TERMS];
    struct ppl_account **accounts; /* all that have been fitted, habit first */
    size_t count, capacity;
};

static ppl_term_set only(uint32_t term)
{
    return (ppl_term_set)1 << term;
}

static void assign_folds(struct comparison *c)
{
    ppl_choices *const choices = c->choices;
    for (size_t i = 0; i < choices->count; i++) {
        c->subjects += i == 0 || choices->kept[i].subject != choices->kept[i - 1].subject;
        c->early += choices->kept[i].is_early;
        choices->kept[i].fold = (c->subjects - 1) % PPL_MOST_FOLDS;
    }
    choices->folds = c->subjects < PPL_MOST_FOLDS ? c->subjects : PPL_MOST_FOLDS;
    if (c->subjects > 1)
        return;
    choices->folds = LONE_FOLDS;
    for (size_t i = 0; i < choices->count; i++)
        choices->kept[i].fold = (uint32_t)(i % LONE_FOLDS);
}

static double spread_of(const ppl_choices *choices, uint32_t term)
{
    double squares = 0;
    double size = 0;
    for (size_t i = 0; i < choices->count; i++) {
        const struct ppl_kept_option *const options = choices->options + choices->kept[i].first;
        const uint32_t count = choices->kept[i].count;
        double sum = 0;
        for (uint32_t j = 0; j < count; j++)
            sum += options[j].terms[term];
        for (uint32_t j = 0; j < count; j++)
            squares += pow(options[j].terms[term] - sum / count, 2) / count;
        size += pow(sum / count, 2);
    }
    return squares > ROUNDING * ROUNDING * size ? sqrt(squares / (double)choices->count) : 0;
}

/* Lends the account of habit with some motives. It is fitted once, from the best that it extends.
 */
static ppl_status account_of(struct comparison *c, ppl_term_set motives,
                             const struct ppl_account **account, ppl_error *error)
{
    const ppl_term_set terms = c->habit | motives;
    const struct ppl_account *start = NULL;
    for (size_t i = 0; i < c->count; i++) {
        *account = c->accounts[i];
        if ((*account)->terms == terms)
            return PPL_OK;
        if (!((*account)->terms & ~terms) && (!start || (*account)->nats < start->nats))
            start = *account;
    }
    PPL_TRY(ppl_grow_array(&c->accounts, sizeof(void *), &c->capacity, c->count + 1, error));
    struct ppl_account *const made = calloc(1, sizeof *made);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    *account = c->accounts[c->count++] = made;
    made->terms = terms;
    if (start)
        memcpy(made->weights, start->weights, sizeof made->weights);
    return ppl_logit_fit(c->choices, made, error);
}

/* How far the group's weight may be from the truth, on one side, but for a probability. */
static double margin_of(const struct comparison *c, const struct ppl_account *account,
                        uint32_t term, double probability)
{
    const double within = account->errors[term] * gsl_cdf_ugaussian_Qinv(probability);
    if (c->subjects < FEWEST_IN_GROUP)
        return within;
    const double folds = c->choices->folds;
    double squares = 0;
    for (uint32_t fold = 0; fold < c->choices->folds; fold++)
        squares += pow(account->held_out[fold][term] - account->weights[term], 2);
    return fmax(within,
                sqrt(squares * (folds - 1) / folds) * gsl_cdf_tdist_Qinv(probability, folds - 1));
}

/* Gives the bits of a motive beside some others, or infinity if it does not hold up there. */
static ppl_status try_beside(struct comparison *c, uint32_t motive, ppl_term_set others,
                             double *bits, ppl_error *error)
{
    const struct ppl_account *without = NULL;
    const struct ppl_account *with = NULL;
    PPL_TRY(account_of(c, others, &without, error));
    PPL_TRY(account_of(c, others | only(motive), &with, error));
    const double level = FALSE_ALARMS / __builtin_popcountll(c->motives);
    const double least = c->subjects < FEWEST_IN_GROUP ? 0 : margin_of(c, with, motive, level);
    const bool looks_ahead =
        motive == PPL_TERM_NOVELTY || motive == PPL_TERM_RECENCY || motive == PPL_TERM_PLANNED_PIG;
    const double z = gsl_cdf_ugaussian_Qinv(level) + looks_ahead * BIAS_OF_EARLY * sqrt(c->early);
    const bool holds_up = with->weights[motive] > least && with->bits < without->bits &&
                          2 * (without->nats - with->nats) > z * z;
    *bits = holds_up ? with->bits : INFINITY;
    return PPL_OK;
}

/* Adds one motive to those sought, if any holds up. */
static ppl_status select_next(struct comparison *c, ppl_error *error)
{
    double bits[PPL_MOST_TERMS];
    uint32_t best = 0;
    for (uint32_t term = 0; term < PPL_MOST_TERMS; term++) {
        bits[term] = INFINITY;
        if (c->motives & ~c->sought & only(term))
            PPL_TRY(try_beside(c, term, c->sought, &bits[term], error));
        best = bits[term] < bits[best] ? term : best;
    }
    for (uint32_t term = 0; term < PPL_MOST_TERMS; term++) {
        double beside = 0;
        if (term != best && isfinite(bits[term]))
            PPL_TRY(try_beside(c, best, c->sought | only(term), &beside, error));
        c->rival_of[term] = isinf(beside) ? best : c->rival_of[term];
    }
    c->sought |= isfinite(bits[best]) ? only(best) : 0;
    return PPL_OK;
}

static ppl_weight weight_of(double value, double margin)
{
    return (ppl_weight){value, value - margin, value + margin};
}

/* Refits an account to each subject, for the weights of some of its terms. */
static void weigh_subjects(const struct comparison *c, const struct ppl_account *account,
                           ppl_term_set terms)
{
    const ppl_choices *const choices = c->choices;
    const struct ppl_kept_choice *const kept = choices->kept;
    for (size_t first = 0, end = 0; first < choices->count; first = end) {
        while (end < choices->count && kept[end].subject == kept[first].subject)
            end++;
        struct ppl_account own = *account;
        if (c->subjects > 1)
            ppl_logit_refit(choices, first, end, &own);
        for (uint32_t term = 0; term < choices->term_count; term++)
            if (terms & only(term))
                choices->weights[(size_t)term * choices->fit.subject_count + kept[first].subject] =
                    weight_of(own.weights[term], own.errors[term] * gsl_cdf_ugaussian_Qinv(0.025));
    }
}

static ppl_status report_term(struct comparison *c, uint32_t term, const struct ppl_account *best,
                              ppl_error *error)
{
    ppl_choices *const choices = c->choices;
    const struct ppl_account *alone = NULL;
    const struct ppl_account *beside = NULL;
    PPL_TRY(account_of(c, only(term), &alone, error));
    PPL_TRY(account_of(c, c->sought | only(term), &beside, error));
    if (c->motives & ~c->sought & only(term))
        weigh_subjects(c, beside, only(term));
    const bool is_sought = c->sought & only(term);
    choices->terms[choices->fit.term_count++] = (ppl_term_fit){
        .name = ppl_term_name(choices, term),
        .is_habit = c->habit & only(term),
        .is_sought = is_sought,
        .is_in_best = best->terms & only(term),
        .rival_of =
            c->rival_of[term] && !is_sought ? ppl_term_name(choices, c->rival_of[term]) : NULL,
        .bits = alone->bits,
        .weight = weight_of(beside->weights[term], margin_of(c, beside, term, 0.025)),
        .by_subject = choices->weights + (size_t)term * choices->fit.subject_count};
    return PPL_OK;
}

static ppl_status compare(struct comparison *c, ppl_error *error)
{
    ppl_choices *const choices = c->choices;
    assign_folds(c);
    for (uint32_t term = 0; term < choices->term_count; term++)
        if ((choices->scales[term] = spread_of(choices, term)) > 0)
            *(ppl_term_is_habit(choices, term) ? &c->habit : &c->motives) |= only(term);
    const struct ppl_account *account = NULL;
    PPL_TRY(account_of(c, 0, &account, error));
    choices->fit.habit_bits = account->bits;
    for (uint32_t term = 0; term < choices->term_count; term++)
        PPL_TRY(account_of(c, c->motives & only(term), &account, error));
    for (ppl_term_set before = ~c->sought; !choices->fit.has_too_little && before != c->sought;) {
        before = c->sought;
        PPL_TRY(select_next(c, error));
    }
    PPL_TRY(account_of(c, c->sought, &account, error));
    weigh_subjects(c, account, account->terms);

    PPL_TRY(account_of(c, c->motives, &account, error));
    for (size_t i = 0; i < c->count; i++)
        account = c->accounts[i]->bits < account->bits ? c->accounts[i] : account;
    choices->fit.choice_bits = account->bits;
    memcpy(choices->held_out, account->held_out, sizeof choices->held_out);
    for (uint32_t term = 0; term < choices->term_count; term++)
        if (choices->scales[term] > 0)
            PPL_TRY(report_term(c, term, account, error));
    return PPL_OK;
}

#define SAY(choices, ...)                                                                          \
    snprintf(strchr((choices)->verdict, '\0'),                                                     \
             sizeof(choices)->verdict - strlen((choices)->verdict), __VA_ARGS__)

static void give_verdict(ppl_choices *choices)
{
    const ppl_term_fit *const end = choices->terms + choices->fit.term_count;
    for (const ppl_term_fit *term = choices->terms; term < end; term++)
        if (term->is_sought)
            SAY(choices, "%s%s", *choices->verdict ? " and " : "seeks ", term->name);
    for (const ppl_term_fit *term = choices->terms; term < end; term++)
        if (term->rival_of)
            SAY(choices, "; %s cannot be told apart from %s", term->rival_of, term->name);
    if (choices->fit.has_too_little)
        SAY(choices, "too little data: a verdict needs %d choices", FEWEST_CHOICES);
    else if (!*choices->verdict)
        SAY(choices, "nothing is shown to be sought beyond habit");
}

ppl_status ppl_accounts_compare(ppl_choices *choices, ppl_error *error)
{
    ppl_choice_fit *const fit = &choices->fit;
    *fit = (ppl_choice_fit){.choices = choices->count,
                            .options = choices->option_count,
                            .steps_left_out = fit->steps_left_out,
                            .subject_count = ppl_labels_count(choices->subjects),
                            .subjects = choices->subjects,
                            .terms = choices->terms,
                            .even_bits = choices->count ? 0 : NAN,
                            .habit_bits = NAN,
                            .choice_bits = NAN,
                            .has_too_little = choices->count < FEWEST_CHOICES};
    for (size_t i = 0; i < choices->count; i++)
        fit->even_bits += log2(choices->kept[i].count) / (double)choices->count;
    const size_t weights = (size_t)choices->term_count * fit->subject_count;
    PPL_TRY(PPL_RESIZE(choices->weights, weights, error));
    for (size_t i = 0; i < weights; i++)
        choices->weights[i] = weight_of(NAN, NAN);

    struct comparison c = {.choices = choices};
    const ppl_status status = choices->count ? compare(&c, error) : PPL_OK;
    for (size_t i = 0; i < c.count; i++)
        free(c.accounts[i]);
    free((void *)c.accounts);
    PPL_TRY(status);
    give_verdict(choices);
    fit->verdict = choices->verdict;
    return PPL_OK;
}
