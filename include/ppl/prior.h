/**
 * ppl/prior.h - what an action is expected to do before it is tried
 *
 * A model of counts predicts each outcome of a row in proportion to its count plus a pseudo-count,
 * and a prior supplies the pseudo-counts. This is all of Laplace's rule:
 *
 *     static void add_one(const ppl_prior *prior, const ppl_prior_row *row, ppl_pseudo_counts *to)
 *     {
 *         to->seen = to->unseen = 1;
 *     }
 *
 *     const ppl_prior_type laplace = {
 *         .size = sizeof laplace, .name = "laplace", .pseudo_counts = add_one};
 *
 * List it in a ppl_registry, and its name works wherever the library's priors do. States are
 * numbered as in ppl/model.h, and PPL_NONE stands for all that an unbounded model has yet to meet.
 */
#ifndef PPL_PRIOR_H
#define PPL_PRIOR_H

#include <ppl/body.h>
#include <ppl/registry.h>

enum { PPL_MAX_FAVOURITES = 16 };

typedef struct ppl_prior ppl_prior;

/** The prior of one model. The model keeps it up to date; a callback changes only the data. */
struct ppl_prior {
    void *data;       /* data_size bytes, zero at first */
    void *state_data; /* state_size bytes for each state met, by index, likewise; they move */
    double parameter; /* from the spec, such as the 0.25 of "crp:0.25" */
    uint64_t steps;   /* observed so far */
    uint32_t states;  /* their bound, or 0 if there is none */
    uint32_t actions;
    uint32_t met; /* states; the index of each is how many were met before it */

    /* These read the model in O(1), and give PPL_NONE where there is no answer. */
    uint32_t (*state_at)(const ppl_prior *prior, uint32_t index);
    uint32_t (*index_of)(const ppl_prior *prior, uint32_t state);
    /* The outcome that a row saw after position others, and its count unless that is NULL. */
    uint32_t (*outcome_at)(const ppl_prior *prior, uint32_t index, uint32_t action,
                           uint32_t position, uint32_t *count);
};

/** An outcome with a pseudo-count of its own. */
typedef struct ppl_favourite {
    uint32_t state;
    uint32_t tag;   /* for the prior's own use */
    uint32_t count; /* in the row; the model fills it in */
} ppl_favourite;

/** What a prior sees of a row. */
typedef struct ppl_prior_row {
    uint32_t state; /* or PPL_NONE, for any that has not been met */
    uint32_t index; /* of the state, or PPL_NONE if it has not been met */
    uint32_t action;
    uint32_t outcomes;    /* how many are possible */
    uint32_t seen;        /* how many have come */
    uint32_t tries;       /* the sum of their counts */
    uint64_t state_tries; /* the same over all of the state's actions */
    /* Unless 0, a pseudo-count for the outcomes seen that spares the model a pass over them. */
    double summed_with;
    uint32_t favourites;
    ppl_favourite favourite[PPL_MAX_FAVOURITES];
} ppl_prior_row;

/** A prior's answer for a row. Every count plus its pseudo-count must be above 0. */
typedef struct ppl_pseudo_counts {
    double seen;   /* for each outcome that the row has seen, or that is in the support */
    double unseen; /* for each of the others */
    double favourite[PPL_MAX_FAVOURITES]; /* in place of those: one for each of the favourites */

    /*
     * The rest may be left at zero. Steady makes a step faster by promising that, should the next
     * outcome be a repeat, the pseudo-counts will stay and the PIG will move as a Dirichlet's.
     */
    bool steady;
    const uint32_t *support; /* [supported] states in rising order; never beside favourites */
    uint32_t supported;
    uint32_t awaited; /* how many of them the row has not seen */
    /* From a prior that keeps u of its pseudo-counts (see pig_nats), to spare logarithms. */
    double unseen_u;
    double favourite_u[PPL_MAX_FAVOURITES]; /* read only if unseen_u is above 0 */
} ppl_pseudo_counts;

/** An observation that has just been counted. */
typedef struct ppl_prior_step {
    const ppl_prior_row *before;    /* its row, as that was */
    const ppl_favourite *favourite; /* which of that row's favourites came, or NULL */
    uint32_t next;                  /* the state that it led to */
    uint32_t count;                 /* of that outcome, as it was */
    uint32_t tries;                 /* of the row now, when a model that adapts may have cut them */
    uint64_t state_tries;           /* likewise */
} ppl_prior_step;

/** A kind of prior. All but size, name and pseudo_counts may be left at zero. */
struct ppl_prior_type {
    size_t size; /* sizeof(ppl_prior_type), so that callbacks can be added */
    const char *name;
    const char *usage; /* such as "crp[:THETA]" */
    const char *summary;
    bool told_layout;         /* a control, which needs reveal */
    bool needs_bound;         /* on the number of states */
    bool tells_actions_apart; /* even before they are tried */
    bool unmet_states_alike;  /* each predicts as PPL_NONE does, which keeps an export short */
    double parameter;         /* if the spec gives none, from 1e-9 to 1e9; 0 if it takes none */
    size_t data_size;
    size_t state_size;

    /* Gives the state and tag of up to PPL_MAX_FAVOURITES distinct outcomes, and their number. */
    uint32_t (*favourites)(const ppl_prior *prior, const ppl_prior_row *row, ppl_favourite *to);
    void (*pseudo_counts)(const ppl_prior *prior, const ppl_prior_row *row, ppl_pseudo_counts *to);
    /*
     * The PIG of a row, now or as it was a step ago. Without this it is a Dirichlet's, which is
     * exact if a row's own counts have no say in its pseudo-counts. Seen_u is the sum of
     * u(x) = x (x + 1) ln(1 + 1/x) - x over the outcomes seen, at x = count + pseudo-count.
     */
    double (*pig_nats)(const ppl_prior *prior, const ppl_prior_row *row,
                       const ppl_pseudo_counts *pseudo, double seen_u);

    ppl_status (*start)(ppl_prior *prior, ppl_error *error);
    /* Frees what the data points to, even after start has failed. */
    void (*release)(ppl_prior *prior);
    /* Returns whether other rows have changed enough that planners should see them afresh. */
    bool (*learn)(ppl_prior *prior, const ppl_prior_step *step);
    /* Shows a control the true world. The body is not kept. */
    ppl_status (*reveal)(ppl_prior *prior, ppl_body *body, ppl_error *error);
    /* Saves the data, or loads it after start, when the model's counts are already in place. */
    void (*transfer)(ppl_prior *prior, ppl_archive *archive);
};

/**
 * Returns the prior at index among those of registry, which may be NULL, and then the library's;
 * NULL past the last. Cost: O(index).
 */
PPL_API const ppl_prior_type *ppl_registry_prior_at(const ppl_registry *registry, uint32_t index);

#endif
