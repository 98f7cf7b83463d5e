/* A shell command in a process group of its own, from its start to its end. */
#ifndef PPL_LINK_CHILD_H
#define PPL_LINK_CHILD_H

#include <ppl/status.h>
#include <sys/types.h>

/* Starts a command between two descriptors. Returns 0, or the number of an error. */
int ppl_child_start(const char *command, int input, int output, pid_t *child);

/* Says how a child that has closed its stream ended. It is left for ppl_child_end to collect. */
ppl_status ppl_child_explain(pid_t child, const char *name, ppl_error *error);

/* Sees a child and its process group to their end. */
void ppl_child_end(pid_t child, bool hangs);

#endif
