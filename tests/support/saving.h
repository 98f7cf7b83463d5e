/* Saving agents and models to memory, loading them, and comparing them by what they save. */
#ifndef TESTS_SAVING_H
#define TESTS_SAVING_H

#include <ppl/agent.h>
#include <ppl/model.h>

/* The caller frees the archive. */
ppl_archive *saved(const ppl_agent *agent);
ppl_archive *saved_model(ppl_model *model);

ppl_status load_agent(size_t size, const void *bytes, ppl_agent **agent);
ppl_status load_model(ppl_model *model, size_t size, const void *bytes);

/* Replaces an agent by the one that loads from what it saves. */
void reload_agent(ppl_agent **agent);

void assert_same_agents(const ppl_agent *one, const ppl_agent *other);
void assert_same_models(ppl_model *one, ppl_model *other);

#endif
