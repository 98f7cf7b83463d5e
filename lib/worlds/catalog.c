#include "base/choices.h"
#include "base/registry.h"
#include "base/sized.h"
#include "body/handle.h"
#include "worlds/world.h"

#include <errno.h>
#include <unistd.h>

static const ppl_body_kind *const core_kinds[] = {
    &ppl_corridors_kind, &ppl_maze_kind,  &ppl_dense_kind, &ppl_123_kind, &ppl_chain_kind,
    &ppl_room_kind,      &ppl_arena_kind, &ppl_file_kind,  NULL,
};

const ppl_body_kind *const *ppl_body_kinds(void)
{
    return core_kinds;
}

/* The kind that spec names; else NULL, with the choices in error. */
static const ppl_body_kind *find_kind(const char *spec, const ppl_host *host, ppl_error *error)
{
    const ppl_registry core = {.size = sizeof core, .bodies = core_kinds};
    const ppl_registry offered = {
        .size = sizeof offered, .next = host->registry, .bodies = host->kinds};
    const struct ppl_type_list list = PPL_TYPE_LIST(&offered, &core, bodies, "body");
    const ppl_body_kind *const named = ppl_type_named(list, spec, NULL);
    ppl_fail(error, PPL_OK, "%s: no such file or kind of body; the choices are:", spec);
    const ppl_body_kind *kind = NULL;
    for (uint32_t i = 0; error && (kind = ppl_type_at(list, i)); i++)
        ppl_add_choice(error, kind->usage ? kind->usage : kind->name);
    return named;
}

const ppl_body_kind *ppl_body_kind_of(const char *spec, const ppl_host *host)
{
    ppl_host whole;
    ppl_copy_sized(&whole, sizeof whole, host);
    const ppl_body_kind *const kind = find_kind(spec, &whole, NULL);
    return kind ? kind : &ppl_file_kind;
}

ppl_status ppl_body_open(const char *spec, const ppl_setting *settings, ppl_seed seed,
                         const ppl_host *host, ppl_body **body, ppl_error *error)
{
    if (!spec || !body)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a spec and a place for the body are needed");
    ppl_host whole;
    ppl_copy_sized(&whole, sizeof whole, host);

    const ppl_body_kind *const kind = ppl_body_kind_of(spec, &whole);
    const char *argument = spec;
    if (kind != &ppl_file_kind) {
        const char *const colon = strchr(spec, ':');
        argument = colon ? colon + 1 : NULL;
    } else if (access(spec, F_OK) != 0 && errno == ENOENT) {
        find_kind(spec, &whole, error);
        return PPL_E_ARGUMENT;
    }
    PPL_TRY(kind->open(argument, settings, seed, &whole, body, error));
    return ppl_body_keep_origin(body, spec, settings, seed, error);
}
