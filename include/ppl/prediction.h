/**
 * ppl/prediction.h - predicting several actions ahead, and how well that works
 *
 * A prediction takes a start state and a sequence of actions, and gives a distribution over the
 * state at the end. A ppl_accuracy scores such predictions against what then happens, for each
 * length. It keeps a copy of the model, so the steps that it is fed are never learned from, even
 * while the original goes on learning.
 *
 *     ppl_accuracy_new(model, 10, 1, &accuracy, &error);
 *     ppl_accuracy_begin(accuracy, &seen, &error);
 *     ppl_accuracy_observe(accuracy, action, &seen, &error);
 *     ppl_accuracy_at(accuracy, 3, &score, &error);
 *
 * An unbounded model has one outcome after those that it has met, which stands for all others.
 * From there, every outcome is taken to be equally likely.
 *
 * Where a model's states are hidden, a prediction ranges over those, and a ppl_accuracy follows
 * them all and scores the observation that they predict.
 */
#ifndef PPL_PREDICTION_H
#define PPL_PREDICTION_H

#include <ppl/model.h>
#include <ppl/run.h>

/** The longest prediction that a ppl_accuracy scores. */
#define PPL_MAX_PREDICTION_LENGTH 1024

/** How the predictions of one length fared. The means are NaN until there has been one. */
typedef struct ppl_accuracy_score {
    uint64_t predictions;
    double accuracy;    /* the share whose likeliest state came true; a tie is shared out */
    double probability; /* the mean that was given to the state that came true */
    double loss_bits;   /* the mean of -log2 of that */
} ppl_accuracy_score;

typedef struct ppl_accuracy ppl_accuracy;

/** Returns the number of outcomes that a model's predictions range over now. Cost: O(1). */
PPL_API uint32_t ppl_prediction_outcomes(const ppl_model *model);

/**
 * Gives the probability of each outcome after a sequence of actions from state. Outcomes, the
 * length of probabilities, must be ppl_prediction_outcomes. Cost: O(length x (outcomes +
 * transitions seen)).
 */
PPL_API ppl_status ppl_prediction_after(const ppl_model *model, uint32_t state, size_t length,
                                        const uint32_t *actions, size_t outcomes,
                                        double *probabilities, ppl_error *error);

/**
 * Makes a scorer, which the caller frees, for a copy of model and lengths from 1 to max_length.
 * A prediction starts at every spacing-th step: 1 scores all, and more is that much faster. It is
 * exact up to 256 outcomes. With more, states below a probability of 1/256 are not followed, and
 * their share is spread evenly. So is a thousandth of each prediction from hidden states, since a
 * map may rule out what happens. Cost: O(what the model has seen + outcomes + max_length).
 */
PPL_API ppl_status ppl_accuracy_new(const ppl_model *model, uint32_t max_length, uint64_t spacing,
                                    ppl_accuracy **accuracy, ppl_error *error);

/** Frees a scorer. Cost: O(1). */
PPL_API void ppl_accuracy_free(ppl_accuracy *accuracy);

/** Starts an episode. No prediction reaches across from the one before. Cost: O(max_length). */
PPL_API ppl_status ppl_accuracy_begin(ppl_accuracy *accuracy, const ppl_observation *seen,
                                      ppl_error *error);

/**
 * Carries each open prediction through an action, and scores it against what was seen. It
 * allocates nothing. Cost: O(max_length / spacing x the outcomes listed in up to 256 rows), where
 * a row of more than 256 counts only for its likely ones.
 */
PPL_API ppl_status ppl_accuracy_observe(ppl_accuracy *accuracy, uint32_t action,
                                        const ppl_observation *seen, ppl_error *error);

/**
 * As ppl_accuracy_observe, for a step of a run. It begins an episode itself at the first step,
 * after a reset, and after a jump. Cost: as that.
 */
PPL_API ppl_status ppl_accuracy_step(ppl_accuracy *accuracy, const ppl_step *step,
                                     ppl_error *error);

/** Gives the score of the predictions of one length, from 1 to max_length. Cost: O(1). */
PPL_API ppl_status ppl_accuracy_at(const ppl_accuracy *accuracy, uint32_t length,
                                   ppl_accuracy_score *score, ppl_error *error);

#endif
