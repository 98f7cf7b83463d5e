/* Saving an agent with all that is needed to make it again. */
#include "agents/handle.h"
#include "agents/origin.h"
#include "body/values.h"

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
    struct ppl_agent_origin origin = {agent->type.name, agent->info, agent->seed};
    ppl_progress progress = agent->progress;
    ppl_sensor sensors[PPL_MAX_SENSORS];
    ppl_agent_origin_transfer(&origin, archive);
    ppl_sensors_transfer(&origin.info, sensors, archive);
    ppl_settings_save(agent->settings, archive);
    return transfer_learning(agent, &progress, archive, error);
}

static ppl_status remake(const ppl_registry *registry, ppl_archive *archive, ppl_agent **agent,
                         ppl_error *error)
{
    struct ppl_agent_origin origin = {.type_name = "", .info.size = sizeof origin.info};
    ppl_sensor sensors[PPL_MAX_SENSORS];
    ppl_agent_origin_transfer(&origin, archive);
    ppl_sensors_transfer(&origin.info, sensors, archive);
    PPL_TRY(ppl_archive_status(archive, error));
    const ppl_agent_type *type = NULL;
    if (ppl_registry_agent(registry, origin.type_name, &type, NULL) != PPL_OK)
        return PPL_FAIL(
            error, PPL_E_FORMAT,
            "the saved agent is a \"%.64s\", which is unknown here; is its plug-in missing?",
            origin.type_name);

    ppl_setting *settings = NULL;
    PPL_TRY(ppl_settings_load(archive, &settings, error));
    const ppl_status status =
        ppl_agent_new_with(registry, type, &origin.info, settings, origin.seed, agent, error);
    ppl_settings_free(settings);
    return status == PPL_OK || status == PPL_E_MEMORY ? status : PPL_E_FORMAT;
}

ppl_status ppl_agent_load(ppl_archive *archive, const ppl_agent_type *const *own, ppl_agent **agent,
                          ppl_error *error)
{
    const ppl_registry registry = {.size = sizeof registry, .agents = own};
    return ppl_agent_load_with(&registry, archive, agent, error);
}

ppl_status ppl_agent_load_with(const ppl_registry *registry, ppl_archive *archive,
                               ppl_agent **agent, ppl_error *error)
{
    if (!ppl_archive_is_reading(archive))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "an agent is loaded from a reader, not a writer");
    ppl_agent *loaded = NULL;
    PPL_TRY(remake(registry, archive, &loaded, error));
    const ppl_status status = transfer_learning(loaded, &loaded->progress, archive, error);
    if (status == PPL_OK)
        *agent = loaded;
    else
        ppl_agent_free(loaded);
    return status;
}
