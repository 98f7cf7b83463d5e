/* The start of a saved agent. */
#ifndef PPL_AGENTS_ORIGIN_H
#define PPL_AGENTS_ORIGIN_H

#include <ppl/agent.h>

/* The arguments that an agent was made with, but for its settings. */
struct ppl_agent_origin {
    const char *type_name;
    ppl_body_info info;
    ppl_seed seed;
};

static inline void ppl_agent_origin_transfer(struct ppl_agent_origin *origin, ppl_archive *archive)
{
    ppl_archive_mark_version(archive);
    ppl_archive_text(archive, &origin->type_name);
    ppl_archive_u32(archive, &origin->info.states);
    ppl_archive_u32(archive, &origin->info.actions);
    ppl_archive_u32(archive, &origin->info.categories);
    ppl_archive_u32(archive, &origin->info.traits);
    ppl_archive_u64(archive, &origin->seed.study);
    ppl_archive_u64(archive, &origin->seed.run);
}

#endif
