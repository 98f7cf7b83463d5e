/* The results of ppl-learn, for a person. */
#ifndef CLI_LEARN_SUMMARY_H
#define CLI_LEARN_SUMMARY_H

#include <ppl/results.h>

void summarise_trials(const ppl_results *results);

#endif
