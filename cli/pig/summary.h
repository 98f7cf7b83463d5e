/* The results of ppl-pig, for a person. */
#ifndef CLI_PIG_SUMMARY_H
#define CLI_PIG_SUMMARY_H

#include <ppl/results.h>

void summarise_exploring(const ppl_results *results);
void summarise_replay(const ppl_results *results);

#endif
