#include "base/choices.h"
#include "base/sized.h"
#include "body/handle.h"
#include "worlds/world.h"

#include <errno.h>
#include <unistd.h>

static const ppl_body_kind *const core_kinds[] = {
    &ppl_corridors_kind, &ppl_maze_kind,  &ppl_dense_kind, &ppl_123_kind,
    &ppl_chain_kind,     &ppl_arena_kind, &ppl_file_kind,  NULL,
};

const ppl_body_kind *const *ppl_body_kinds(void)
{
    return core_kinds;
}

static const ppl_body_kind *find_kind(const ppl_body_kind *const *kinds, const char *spec)
{
    const size_t length = strcspn(spec, ":");
    for (; kinds && *kinds && length > 0; kinds++)
        if (strlen((*kinds)->name) == length && strncmp((*kinds)->name, spec, length) == 0)
            return *kinds;
    return NULL;
}

const ppl_body_kind *ppl_body_kind_of(const char *spec, const ppl_host *host)
{
    ppl_host whole;
    ppl_copy_sized(&whole, sizeof whole, host);
    const ppl_body_kind *kind = find_kind(whole.kinds, spec);
    if (!kind)
        kind = find_kind(core_kinds, spec);
    return kind ? kind : &ppl_file_kind;
}

static void list_kinds(const ppl_body_kind *const *kinds, ppl_error *error)
{
    for (; kinds && *kinds; kinds++)
        ppl_add_choice(error, (*kinds)->usage ? (*kinds)->usage : (*kinds)->name);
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
        ppl_fail(error, PPL_OK, "%s: no such file or kind of body; the choices are:", spec);
        list_kinds(core_kinds, error);
        list_kinds(whole.kinds, error);
        return PPL_E_ARGUMENT;
    }
    PPL_TRY(kind->open(argument, settings, seed, &whole, body, error));
    return ppl_body_keep_origin(body, spec, settings, seed, error);
}
