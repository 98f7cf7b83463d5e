/* What a checkpoint holds: notes, the body's origin and state, and then the agent. */
#include <ppl/checkpoint.h>

#include "agents/origin.h"
#include "base/check.h"
#include "body/values.h"
#include "io/envelope.h"
#include "io/names.h"

#include <limits.h>
#include <ppl/catalog.h>
#include <ppl/file.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct body_record {
    const char *spec; /* "" if it was not opened by one */
    ppl_seed seed;
    struct ppl_bytes state; /* empty unless it is a simulation */
    struct ppl_bytes names; /* empty unless the agent has a model, and in format 1 */
};

struct ppl_checkpoint {
    size_t size;
    uint8_t *sealed; /* the file's bytes, into which the rest points */
    ppl_setting *notes;
    ppl_setting *body_settings;
    struct body_record body;
    struct ppl_bytes agent;
};

static void transfer_record(struct body_record *record, uint32_t version, ppl_archive *archive)
{
    ppl_archive_text(archive, &record->spec);
    ppl_archive_u64(archive, &record->seed.study);
    ppl_archive_u64(archive, &record->seed.run);
    ppl_archive_block(archive, &record->state.size, &record->state.data);
    if (version >= 2)
        ppl_archive_block(archive, &record->names.size, &record->names.data);
}

static ppl_status write_body(ppl_body *body, const ppl_model *model, ppl_archive *archive,
                             ppl_error *error)
{
    struct body_record record = {0};
    const ppl_setting *settings = NULL;
    const char *const spec = body ? ppl_body_origin(body, &settings, &record.seed) : NULL;
    char public_spec[PATH_MAX + 64];
    record.spec = ppl_body_public_spec(spec ? spec : "", sizeof public_spec, public_spec);

    ppl_archive *state = NULL;
    PPL_TRY(ppl_archive_new_writer(&state, error));
    if (body && ppl_body_can_transfer(body))
        ppl_body_transfer(body, state);
    ppl_archive_bytes(state, &record.state.size);
    if (body && model)
        ppl_names_save(body, model, state);
    const char *const both = record.state.data = ppl_archive_bytes(state, &record.names.size);
    record.names.size -= record.state.size;
    record.names.data = both ? both + record.state.size : NULL;
    ppl_settings_save(settings, archive);
    transfer_record(&record, PPL_ARCHIVE_VERSION, archive);
    const ppl_status status = ppl_archive_status(state, error);
    ppl_archive_free(state);
    return status;
}

static ppl_status find_parts(ppl_checkpoint *checkpoint, ppl_archive *archive, ppl_error *error)
{
    PPL_TRY(ppl_settings_load(archive, &checkpoint->notes, error));
    PPL_TRY(ppl_settings_load(archive, &checkpoint->body_settings, error));
    transfer_record(&checkpoint->body, ppl_envelope_version(checkpoint->sealed), archive);
    checkpoint->agent.data = ppl_archive_bytes(archive, &checkpoint->agent.size);
    return ppl_archive_status(archive, error);
}

/* Makes a checkpoint that owns sealed; on failure, sealed has been freed. */
static ppl_status adopt(size_t size, uint8_t *sealed, ppl_checkpoint **checkpoint, ppl_error *error)
{
    ppl_checkpoint *const made = malloc(sizeof *made);
    if (!made) {
        free(sealed);
        return PPL_OUT_OF_MEMORY(error);
    }
    *made = (ppl_checkpoint){.size = size, .sealed = sealed};

    struct ppl_bytes contents = {0};
    ppl_archive *archive = NULL;
    ppl_status status = ppl_envelope_open(size, sealed, &contents, error);
    if (status == PPL_OK)
        status = ppl_archive_new_reader(contents.size, contents.data, &archive, error);
    if (status == PPL_OK)
        status = find_parts(made, archive, error);
    ppl_archive_free(archive);
    if (status == PPL_OK)
        *checkpoint = made;
    else
        ppl_checkpoint_free(made);
    return status;
}

static ppl_status seal_run(const ppl_agent *agent, ppl_body *body, const ppl_setting *notes,
                           size_t *size, uint8_t **sealed, ppl_error *error)
{
    ppl_archive *archive = NULL;
    PPL_TRY(ppl_archive_new_writer(&archive, error));
    ppl_settings_save(notes, archive);
    ppl_status status = write_body(body, ppl_agent_model(agent), archive, error);
    if (status == PPL_OK)
        status = ppl_agent_save(agent, archive, error);
    struct ppl_bytes contents = {0};
    contents.data = ppl_archive_bytes(archive, &contents.size);
    if (status == PPL_OK)
        status = ppl_envelope_seal(contents, PPL_ARCHIVE_VERSION, size, sealed, error);
    ppl_archive_free(archive);
    return status;
}

ppl_status ppl_checkpoint_new(const ppl_agent *agent, ppl_body *body, const ppl_setting *notes,
                              ppl_checkpoint **checkpoint, ppl_error *error)
{
    size_t size = 0;
    uint8_t *sealed = NULL;
    PPL_TRY(seal_run(agent, body, notes, &size, &sealed, error));
    return adopt(size, sealed, checkpoint, error);
}

ppl_status ppl_checkpoint_save(const char *path, const ppl_agent *agent, ppl_body *body,
                               const ppl_setting *notes, ppl_error *error)
{
    size_t size = 0;
    uint8_t *sealed = NULL;
    PPL_TRY(seal_run(agent, body, notes, &size, &sealed, error));
    const ppl_status status = ppl_file_replace(path, size, sealed, error);
    free(sealed);
    return status;
}

ppl_status ppl_checkpoint_load(size_t size, const void *bytes, ppl_checkpoint **checkpoint,
                               ppl_error *error)
{
    uint8_t *const copy = malloc(size + 1);
    if (!copy)
        return PPL_OUT_OF_MEMORY(error);
    if (size > 0)
        memcpy(copy, bytes, size);
    return adopt(size, copy, checkpoint, error);
}

ppl_status ppl_checkpoint_read(const char *path, ppl_checkpoint **checkpoint, ppl_error *error)
{
    size_t size = 0;
    uint8_t *sealed = NULL;
    ppl_status status = ppl_envelope_read(path, &size, &sealed, error);
    if (status == PPL_OK)
        status = adopt(size, sealed, checkpoint, error);
    if (status != PPL_OK && error)
        ppl_fail(error, status, "%s: %s", path, error->message);
    return status;
}

void ppl_checkpoint_free(ppl_checkpoint *checkpoint)
{
    if (!checkpoint)
        return;
    ppl_settings_free(checkpoint->notes);
    ppl_settings_free(checkpoint->body_settings);
    free(checkpoint->sealed);
    free(checkpoint);
}

const void *ppl_checkpoint_bytes(const ppl_checkpoint *checkpoint, size_t *size)
{
    *size = checkpoint->size;
    return checkpoint->sealed;
}

const ppl_setting *ppl_checkpoint_notes(const ppl_checkpoint *checkpoint)
{
    return checkpoint->notes;
}

const char *ppl_checkpoint_origin(const ppl_checkpoint *checkpoint, const ppl_setting **settings,
                                  ppl_seed *seed)
{
    *settings = checkpoint->body_settings;
    *seed = checkpoint->body.seed;
    return checkpoint->body.spec[0] ? checkpoint->body.spec : NULL;
}

ppl_status ppl_checkpoint_describe(const ppl_checkpoint *checkpoint, ppl_body_info *info,
                                   ppl_seed *seed, ppl_error *error)
{
    ppl_archive *archive = NULL;
    PPL_TRY(
        ppl_archive_new_reader(checkpoint->agent.size, checkpoint->agent.data, &archive, error));
    struct ppl_agent_origin origin = {.type_name = "", .info.size = PPL_SENSORLESS_SIZE};
    ppl_agent_origin_transfer(&origin, archive);
    memcpy(info, &origin.info, PPL_SENSORLESS_SIZE);
    *seed = origin.seed;
    const ppl_status status = ppl_archive_status(archive, error);
    ppl_archive_free(archive);
    return status;
}

ppl_status ppl_checkpoint_load_agent(const ppl_checkpoint *checkpoint,
                                     const ppl_agent_type *const *own, ppl_agent **agent,
                                     ppl_error *error)
{
    const ppl_registry registry = {.size = sizeof registry, .agents = own};
    return ppl_checkpoint_load_agent_with(checkpoint, &registry, agent, error);
}

ppl_status ppl_checkpoint_load_agent_with(const ppl_checkpoint *checkpoint,
                                          const ppl_registry *registry, ppl_agent **agent,
                                          ppl_error *error)
{
    ppl_archive *archive = NULL;
    PPL_TRY(
        ppl_archive_new_reader(checkpoint->agent.size, checkpoint->agent.data, &archive, error));
    const ppl_status status = ppl_agent_load_with(registry, archive, agent, error);
    ppl_archive_free(archive);
    return status;
}

ppl_status ppl_checkpoint_restore_body(const ppl_checkpoint *checkpoint, ppl_body *body,
                                       ppl_error *error)
{
    const struct ppl_bytes state = checkpoint->body.state;
    if (state.size == 0)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "the checkpoint holds no simulation's state");
    ppl_archive *archive = NULL;
    PPL_TRY(ppl_archive_new_reader(state.size, state.data, &archive, error));
    ppl_body_transfer(body, archive);
    const ppl_status status = ppl_archive_status(archive, error);
    ppl_archive_free(archive);
    return status;
}

/* No driver is offered, and a simulation touches nothing but a path in its spec. */
static bool names_a_special_file(const char *spec)
{
    const char *const colon = strchr(spec, ':');
    struct stat file;
    return (!ppl_body_kind_of(spec, NULL)->name[0] && stat(spec, &file) == 0 &&
            !S_ISREG(file.st_mode)) ||
           (colon && stat(colon + 1, &file) == 0 && !S_ISREG(file.st_mode) &&
            !S_ISDIR(file.st_mode));
}

ppl_status ppl_checkpoint_open_body(const ppl_checkpoint *checkpoint, ppl_body **body,
                                    ppl_error *error)
{
    return ppl_checkpoint_open_body_with(checkpoint, NULL, body, error);
}

ppl_status ppl_checkpoint_open_body_with(const ppl_checkpoint *checkpoint,
                                         const ppl_registry *registry, ppl_body **body,
                                         ppl_error *error)
{
    const ppl_host host = {.size = sizeof host, .registry = registry};
    const struct body_record *const record = &checkpoint->body;
    if (!record->spec[0])
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "the checkpoint names no body");
    char spec[200];
    if (record->state.size == 0 || names_a_special_file(record->spec))
        return PPL_FAIL(error, PPL_E_UNSUPPORTED,
                        "the checkpoint's body, \"%s\", is not one that a file may open",
                        ppl_body_public_spec(record->spec, sizeof spec, spec));

    ppl_body *opened = NULL;
    PPL_TRY(ppl_body_open(record->spec, checkpoint->body_settings, record->seed, &host, &opened,
                          error));
    const ppl_status status = ppl_checkpoint_restore_body(checkpoint, opened, error);
    if (status == PPL_OK)
        *body = opened;
    else
        ppl_body_free(opened);
    return status;
}

ppl_status ppl_checkpoint_open_names(const ppl_checkpoint *checkpoint, const ppl_agent *agent,
                                     ppl_body **body, ppl_error *error)
{
    const struct ppl_bytes names = checkpoint->body.names;
    if (names.size == 0 && ppl_checkpoint_open_body(checkpoint, body, NULL) == PPL_OK)
        return PPL_OK;
    return ppl_names_open(names.size, names.data, ppl_agent_body_info(agent), body, error);
}
