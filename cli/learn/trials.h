/* The trials that a run has ended, which its checkpoint keeps as a note. */
#ifndef CLI_LEARN_TRIALS_H
#define CLI_LEARN_TRIALS_H

#include <ppl/ppl.h>

struct trials {
    size_t count;
    double *steps, *optimal; /* [count]; the optimum is NaN where unknown */
    double given_up, total_steps;
    uint64_t next_trial; /* as the body counts */
    char next_trial_text[24];
    char *text; /* room for the note */
    ppl_setting notes[3];
};

/* Reads the trials in notes, which may be NULL, and makes room for more. */
ppl_status trials_open(struct trials *trials, const ppl_setting *notes, size_t more,
                       ppl_error *error);

void trials_add(struct trials *trials, double steps, double optimal, bool given_up);

/* The notes to save, borrowed from trials. */
const ppl_setting *trials_notes(struct trials *trials);

void trials_close(struct trials *trials);

#endif
