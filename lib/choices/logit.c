/*
 * A conditional logit, fitted by Newton's method. With x an option's terms,
 *
 *     p(option) = exp(w.x) / sum over the step's options of exp(w.x)
 *     g = sum over choices of (mean x - chosen x),   H = sum over choices of the covariance of x
 *
 * A fold is held out by one Newton step from the whole fit, on the other folds' g and H.
 *
 * Terms are scaled to a spread of 1, and a weak Gaussian prior is added to H. That keeps it
 * positive definite by far more than rounding, so GSL's error handler is never reached.
 */
#include "choices/inside.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

/* Precisions of the prior on a scaled weight. The weak one only keeps perfect fits finite. */
#define WEAK 0.01
#define TOWARDS_GROUP 4.0
#define CONVERGED_NATS 1e-3
enum { MOST_STEPS = 60, N = PPL_MOST_TERMS, WIDTH = (N + 3) / 4 * 4 };

struct problem {
    const ppl_choices *choices;
    size_t first, end;
    uint32_t count, terms[N];
    double centres[N], precisions[N]; /* of the prior */
};

/* By position among the problem's terms, in their scaled units. Only the lower half is filled. */
struct sums {
    double nats, gradient[N], hessian[N][WIDTH];
};

double ppl_logit_predict(const ppl_choices *choices, const struct ppl_kept_choice *choice,
                         const double *weights, double *probabilities)
{
    const struct ppl_kept_option *const options = choices->options + choice->first;
    double highest = -INFINITY;
    for (uint32_t i = 0; i < choice->count; i++) {
        double score = 0;
        for (uint32_t term = 0; term < choices->term_count; term++)
            score += weights[term] * options[i].terms[term];
        probabilities[i] = score;
        highest = score > highest ? score : highest;
    }
    const double shortfall = highest - probabilities[choice->chosen];
    double sum = 0;
    for (uint32_t i = 0; i < choice->count; i++)
        sum += probabilities[i] = exp(probabilities[i] - highest);
    for (uint32_t i = 0; i < choice->count; i++)
        probabilities[i] /= sum;
    return shortfall + log(sum);
}

static void add_choice(const struct problem *problem, const struct ppl_kept_choice *choice,
                       const double *weights, const double *per_unit, struct sums *sums)
{
    const struct ppl_kept_option *const options = problem->choices->options + choice->first;
    double probabilities[PPL_MAX_ACTIONS];
    sums->nats += ppl_logit_predict(problem->choices, choice, weights, probabilities);
    double mean[N] = {0};
    for (uint32_t i = 0; i < choice->count; i++)
        for (uint32_t j = 0; j < problem->count; j++)
            mean[j] += probabilities[i] * options[i].terms[problem->terms[j]];
    double x[WIDTH] = {0};
    for (uint32_t i = 0; i < choice->count; i++) {
        for (uint32_t j = 0; j < problem->count; j++)
            x[j] = (options[i].terms[problem->terms[j]] - mean[j]) * per_unit[j];
        for (uint32_t j = 0; j < problem->count; j++) {
            sums->gradient[j] -= i == choice->chosen ? x[j] : 0;
            /* Four at a time, which compilers vectorise; the excess lands in the upper half. */
            const double share = probabilities[i] * x[j];
            for (uint32_t k = 0; k <= j; k += 4)
                for (uint32_t lane = 0; lane < 4; lane++)
                    sums->hessian[j][(size_t)k + lane] += share * x[(size_t)k + lane];
        }
    }
}

static void add_sums(uint32_t count, struct sums *sums, double times, const struct sums *more)
{
    sums->nats += times * more->nats;
    for (uint32_t j = 0; j < count; j++) {
        sums->gradient[j] += times * more->gradient[j];
        for (uint32_t k = 0; k <= j; k++)
            sums->hessian[j][k] += times * more->hessian[j][k];
    }
}

/* Gives the sums with the prior's share, and those of each fold unless folds is NULL. */
static void evaluate(const struct problem *problem, const double *weights, struct sums *whole,
                     struct sums *folds)
{
    const ppl_choices *const choices = problem->choices;
    double per_unit[N];
    *whole = (struct sums){0};
    for (uint32_t j = 0; j < problem->count; j++) {
        const uint32_t term = problem->terms[j];
        const double offset = (weights[term] - problem->centres[j]) * choices->scales[term];
        per_unit[j] = 1 / choices->scales[term];
        whole->nats += problem->precisions[j] * offset * offset / 2;
        whole->gradient[j] = problem->precisions[j] * offset;
        whole->hessian[j][j] = problem->precisions[j];
    }
    if (folds)
        memset(folds, 0, choices->folds * sizeof *folds);
    for (size_t i = problem->first; i < problem->end; i++)
        add_choice(problem, choices->kept + i, weights, per_unit,
                   folds ? folds + choices->kept[i].fold : whole);
    for (uint32_t fold = 0; folds && fold < choices->folds; fold++)
        add_sums(problem->count, whole, 1, folds + fold);
}

/* Gives Newton's step by term, and the standard errors if asked. Returns the nats it promises. */
static double solve(const struct problem *problem, struct sums sums, double *step, double *errors)
{
    const uint32_t count = problem->count;
    memset(step, 0, N * sizeof *step);
    if (count == 0)
        return 0;
    double solution[N];
    memcpy(solution, sums.gradient, sizeof solution);
    gsl_matrix_view factor = gsl_matrix_view_array_with_tda(*sums.hessian, count, count, WIDTH);
    gsl_vector_view vector = gsl_vector_view_array(solution, count);
    gsl_linalg_cholesky_decomp1(&factor.matrix);
    gsl_linalg_cholesky_svx(&factor.matrix, &vector.vector);
    if (errors)
        gsl_linalg_cholesky_invert(&factor.matrix);
    double nats = 0;
    for (uint32_t j = 0; j < count; j++) {
        const uint32_t term = problem->terms[j];
        nats += solution[j] * sums.gradient[j] / 2;
        step[term] = -solution[j] / problem->choices->scales[term];
        if (errors)
            errors[term] = sqrt(sums.hessian[j][j]) / problem->choices->scales[term];
    }
    return nats;
}

/* Leaves the sums at the weights found. A step that makes matters worse is halved. */
static void descend(const struct problem *problem, struct ppl_account *account, struct sums *whole,
                    struct sums *folds)
{
    double step[N] = {0};
    account->nats = INFINITY;
    for (int steps = 1;; steps++) {
        evaluate(problem, account->weights, whole, folds);
        const bool is_worse = whole->nats > account->nats && steps < MOST_STEPS;
        if (!is_worse) {
            account->nats = whole->nats;
            if (solve(problem, *whole, step, account->errors) < CONVERGED_NATS ||
                steps == MOST_STEPS)
                return;
        }
        for (uint32_t term = 0; term < N; term++) {
            step[term] /= is_worse ? 2 : 1;
            account->weights[term] += is_worse ? -step[term] : step[term];
        }
    }
}

static struct problem pose(const ppl_choices *choices, size_t first, size_t end, ppl_term_set terms)
{
    struct problem problem = {.choices = choices, .first = first, .end = end};
    for (uint32_t term = 0; term < choices->term_count; term++)
        if (terms >> term & 1) {
            problem.precisions[problem.count] = WEAK;
            problem.terms[problem.count++] = term;
        }
    return problem;
}

ppl_status ppl_logit_fit(const ppl_choices *choices, struct ppl_account *account, ppl_error *error)
{
    struct sums *const folds = malloc(choices->folds * sizeof *folds);
    if (!folds)
        return PPL_OUT_OF_MEMORY(error);
    const struct problem problem = pose(choices, 0, choices->count, account->terms);
    struct sums whole;
    descend(&problem, account, &whole, folds);
    for (uint32_t fold = 0; fold < choices->folds; fold++) {
        struct sums rest = whole;
        add_sums(problem.count, &rest, -1, folds + fold);
        solve(&problem, rest, account->held_out[fold], NULL);
        for (uint32_t term = 0; term < N; term++)
            account->held_out[fold][term] += account->weights[term];
    }
    free(folds);

    double nats = 0;
    double probabilities[PPL_MAX_ACTIONS];
    for (size_t i = 0; i < choices->count; i++)
        nats += ppl_logit_predict(choices, choices->kept + i,
                                  account->held_out[choices->kept[i].fold], probabilities);
    account->bits = nats / M_LN2 / (double)choices->count;
    return PPL_OK;
}

void ppl_logit_refit(const ppl_choices *choices, size_t first, size_t end,
                     struct ppl_account *account)
{
    struct problem problem = pose(choices, first, end, account->terms);
    for (uint32_t j = 0; j < problem.count; j++)
        if (ppl_term_is_habit(choices, problem.terms[j])) {
            problem.centres[j] = account->weights[problem.terms[j]];
            problem.precisions[j] = TOWARDS_GROUP;
        }
    struct sums whole;
    descend(&problem, account, &whole, NULL);
}
