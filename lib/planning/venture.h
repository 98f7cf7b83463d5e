/*
 * Pursuit on a part of the model that need not lead. The part that best predicts observations may
 * have no states but those, or be blind to what pays, as to whether a cart is loaded. So a part
 * that learns rewards along with its states is planned on instead, unless the leader's states
 * foretell the rewards better.
 */
#ifndef PPL_PLANNING_VENTURE_H
#define PPL_PLANNING_VENTURE_H

#include "planning/pursuit.h"

struct ppl_venture {
    const ppl_model *part;      /* that has the callback reward, or NULL */
    struct ppl_pursuit pursuit; /* on its states */
    uint32_t slots;             /* that it had then */
    double expected;            /* by it, of the step under way */
    double error;               /* its mean squared error of late */
    double leaders_error;
    double stake;    /* the largest size of any reward */
    double variance; /* the error of expecting the usual reward */
};

/* Returns the first part of a model that learns rewards, or NULL. */
const ppl_model *ppl_venture_part(const ppl_model *model);

/* The two halves of a step: before the model has learned from it, and after. */
void ppl_venture_expect(struct ppl_venture *venture, uint32_t action);
void ppl_venture_learn(struct ppl_venture *venture, double usual, double leader_expected,
                       double reward);

/* Whether the part is to be planned on, and not the leader that now shows. */
bool ppl_venture_is_better(const struct ppl_venture *venture, const ppl_decision *now);

/* Whether its states are those planned on, for reward or else for a goal, be it the leader or not.
 */
bool ppl_venture_serves(const struct ppl_venture *venture, const ppl_decision *now,
                        bool for_reward);

/* Scores the actions for any aim, on the part's states. */
ppl_status ppl_venture_score(struct ppl_venture *venture, struct ppl_aim aim,
                             const ppl_decision *now, ppl_error *error);

/* Chooses for reward after so many steps in all, or gives PPL_NONE for a step of exploring. */
ppl_status ppl_venture_choose(struct ppl_venture *venture, const ppl_decision *now, uint64_t steps,
                              bool is_stalled, uint32_t *action, ppl_error *error);

void ppl_venture_transfer(struct ppl_venture *venture, ppl_archive *archive);

#endif
