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
    double sorted[PPL_MOST_STEPS];
    struct ppl_terms_room terms;
};

void ppl_tree_fit(struct ppl_model_tree *tree, const struct ppl_steps *steps,
                  struct ppl_tree_room *room);

#endif
