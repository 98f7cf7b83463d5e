/* What ppl-pig and ppl-learn share: from their options to a study, and from it to their output. */
#ifndef CLI_STUDY_H
#define CLI_STUDY_H

#include "common/options.h"

#include <ppl/study.h>

/* The option --json, for a command's groups. */
extern const ppl_setting_info result_options[];

/*
 * The agents that a program offers, in a list that ends with NULL: those of the library that it
 * names, and the plug-ins'.
 */
const ppl_agent_type *const *offered_agents(const char *library_names);

/* Puts a group of options for each of the agents after those in groups, in a new list. */
const struct option_group *with_agents(const struct option_group *groups,
                                       const ppl_agent_type *const *agents);

/*
 * Completes a study from the options, runs it, prints its results as JSON or by summarise, and
 * returns the exit status. The first of the agents is the one used unless --agent names others.
 */
int conduct(const struct command_line *line, const ppl_agent_type *const *agents, ppl_study study,
            void (*summarise)(const ppl_results *results));

/* One position of a measure, for a person, with its interval if it has one: "38.2 +/- 0.4". */
const char *mean_text(const ppl_results *results, size_t variant, const char *name,
                      size_t position);

/* Prints the line that says how many runs the means are of, if there are several. */
void print_runs(const ppl_results *results, int indent);

#endif
