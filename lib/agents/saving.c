/* Saving an agent with all that is needed to make it again. */
#include "agents/handle.h"

#include <string.h>

/* The arguments that an agent was made with, but for its settings. */
struct origin {
    const char *type_name;
    ppl_body_info info;
    ppl_seed seed;
};

static void transfer_origin(struct origin *origin, ppl_archive *archive)
{
    ppl_archive_text(archive, &origin->type_name);
    ppl_archive_u32(archive, &origin->info.states);
    ppl_archive_u32(archive, &origin->info.actions);
    ppl_archive_u32(archive, &origin->info.categories);
    ppl_archive_u32(archive, &origin->info.traits);
    ppl_archive_u64(archive, &origin->seed.study);
    ppl_archive_u64(archive, &origin->seed.run);
}

static ppl_status transfer_learning(const ppl_agent *agent, ppl_progress *progress,
                                    ppl_archive *archive, ppl_error *error)
{
    if (!agent->type.transfer)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "the agent \"%s\" cannot be saved or loaded",
                        agent->type.name);
    ppl_archive_u64(archive, &progress->steps);
    ppl_archive_u64(archive, &progress->episodes);
    ppl_archive_u64(archive, &progress->episode_steps);
    ppl_archive_bool(archive, &progress->in_episode);
    agent->type.transfer(agent->self, archive);
    return ppl_archive_status(archive, error);
}

ppl_status ppl_agent_save(const ppl_agent *agent, ppl_archive *archive, ppl_error *error)
{
    if (ppl_archive_is_reading(archive))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "an agent is saved to a writer, not a reader");
    struct origin origin = {agent->type.name, agent->info, agent->seed};
    ppl_progress progress = agent->progress;
    transfer_origin(&origin, archive);
    ppl_settings_save(agent->settings, archive);
    return transfer_learning(agent, &progress, archive, error);
}

static const ppl_agent_type *find_type(const ppl_agent_type *const *own, const char *name)
{
    for (; own && *own; own++)
        if (strcmp((*own)->name, name) == 0)
            return *own;
    return ppl_agent_type_named(name);
}

static ppl_status remake(ppl_archive *archive, const ppl_agent_type *const *own, ppl_agent **agent,
                         ppl_error *error)
{
    struct origin origin = {.type_name = "", .info.size = sizeof origin.info};
    transfer_origin(&origin, archive);
    PPL_TRY(ppl_archive_status(archive, error));
    const ppl_agent_type *const type = find_type(own, origin.type_name);
    if (!type)
        return PPL_FAIL(error, PPL_E_FORMAT,
                        "the saved agent is a \"%.64s\", which is unknown here", origin.type_name);

    ppl_setting *settings = NULL;
    PPL_TRY(ppl_settings_load(archive, &settings, error));
    const ppl_status status =
        ppl_agent_new(type, &origin.info, settings, origin.seed, agent, error);
    ppl_settings_free(settings);
    return status == PPL_OK || status == PPL_E_MEMORY ? status : PPL_E_FORMAT;
}

ppl_status ppl_agent_load(ppl_archive *archive, const ppl_agent_type *const *own, ppl_agent **agent,
                          ppl_error *error)
{
    if (!ppl_archive_is_reading(archive))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "an agent is loaded from a reader, not a writer");
    ppl_agent *loaded = NULL;
    PPL_TRY(remake(archive, own, &loaded, error));
    const ppl_status status = transfer_learning(loaded, &loaded->progress, archive, error);
    if (status == PPL_OK)
        *agent = loaded;
    else
        ppl_agent_free(loaded);
    return status;
}
