/* Growing a tree. */
#ifndef PPL_SENSORS_TREE_FIT_H
#define PPL_SENSORS_TREE_FIT_H

#include "models/sensors/terms.h"
#include "models/sensors/tree.h"

/* Room for a fit, which keeps nothing in it. */
struct ppl_tree_room {
    const double *rows[PPL_MOST_STEPS]; /* each leaf's lie together */
    const double *kept[PPL_MOST_STEPS];
    double changes[PPL_MOST_STEPS];
    double errors[PPL_MOST_STEPS];
    bool is_stopped[PPL_MOST_STEPS];
    double sorted[PPL_MOST_STEPS];
    struct ppl_terms_room terms;
};

/* Fits the leaf of one row again, and grows it. */
void ppl_tree_fit_leaf(struct ppl_model_tree *tree, const struct ppl_steps *steps,
                       const double *row, struct ppl_tree_room *room);

/* Grows the whole tree anew. */
void ppl_tree_fit(struct ppl_model_tree *tree, const struct ppl_steps *steps,
                  struct ppl_tree_room *room);

#endif
