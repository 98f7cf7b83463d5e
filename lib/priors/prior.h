/* What a prior supplies. To add one, write its file and list it here and in priors.c. */
#ifndef PPL_PRIORS_PRIOR_H
#define PPL_PRIORS_PRIOR_H

#include "math/gain.h"
#include "models/counts/forecast.h"

struct ppl_latest;

struct ppl_prior {
    ppl_prior_info info;
    double fallback; /* its parameter if the spec gives none; 0 if it takes none */
    bool needs_bound;
    bool tells_actions_apart; /* even before they are tried */
    size_t size;              /* of its data, at model->self, which starts as zeros */
    size_t slot_size;         /* of its data for each state met, at model->per_slot, likewise */

    void (*forecast)(const struct ppl_counts *model, struct ppl_forecast *forecast);
    /* The mean over outcomes of the KL divergence of the next forecast from this one. */
    double (*pig_nats)(const struct ppl_counts *model, const struct ppl_forecast *forecast);

    /* The rest may be NULL. */
    void (*start)(struct ppl_counts *model);
    void (*release)(struct ppl_counts *model);
    /* Follows the counting of each observation. */
    void (*learn)(struct ppl_counts *model, const struct ppl_latest *latest);
    ppl_status (*reveal)(struct ppl_counts *model, ppl_body *body, ppl_error *error);
    /* Comes after the rows have been transferred. */
    void (*transfer)(struct ppl_counts *model, ppl_archive *archive);
};

extern const struct ppl_prior ppl_prior_learned;
extern const struct ppl_prior ppl_prior_dirichlet;
extern const struct ppl_prior ppl_prior_crp;
extern const struct ppl_prior ppl_prior_eb_crp;
extern const struct ppl_prior ppl_prior_123;
extern const struct ppl_prior ppl_prior_neighbours;

/* Reads a spec such as "crp:0.25"; NULL is the default. */
ppl_status ppl_prior_parse(const char *spec, const struct ppl_prior **prior, double *parameter,
                           ppl_error *error);

#endif
