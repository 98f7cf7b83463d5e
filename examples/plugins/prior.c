/*
 * A plug-in with one prior: a sticky Dirichlet, for worlds in which actions often fail. Every state
 * has a small pseudo-count, and staying put has KAPPA more. The library works out the PIG.
 *
 *     cc -shared -fPIC prior.c -o prior.so
 *     ppl-pig --plugin ./prior.so --prior sticky:2,dirichlet:0.1 --runs 100
 */
#include <ppl/prior.h>

static const double ALPHA = 0.1; /* on every state; less expects fewer outcomes of an action */

/* The outcomes that have a pseudo-count of their own: here, the state itself. */
static uint32_t favourites(const ppl_prior *prior, const ppl_prior_row *row, ppl_favourite *to)
{
    (void)prior;
    to[0].state = row->state;
    return row->state == PPL_NONE ? 0 : 1;
}

static void pseudo_counts(const ppl_prior *prior, const ppl_prior_row *row, ppl_pseudo_counts *to)
{
    (void)row;
    to->seen = to->unseen = ALPHA;
    to->favourite[0] = ALPHA + prior->parameter;
}

static const ppl_prior_type sticky = {
    .size = sizeof sticky,
    .name = "sticky",
    .usage = "sticky[:KAPPA]",
    .summary = "a pseudo-count of 0.1 on every state, and KAPPA (1) more on staying put",
    .parameter = 1,
    .favourites = favourites,
    .pseudo_counts = pseudo_counts,
};

static const ppl_prior_type *const priors[] = {&sticky, NULL};

const ppl_registry ppl_plugin = {.size = sizeof ppl_plugin, .priors = priors};
