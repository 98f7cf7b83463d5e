#include "base/sized.h"
#include "worlds/world.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const ppl_body_kind *const core_kinds[] = {
    &ppl_corridors_kind, &ppl_maze_kind, &ppl_dense_kind, &ppl_123_kind, &ppl_chain_kind,
    &ppl_file_kind,      NULL,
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

static void list_kinds(const ppl_body_kind *const *kinds, size_t size, char *list)
{
    for (; kinds && *kinds; kinds++) {
        const size_t used = strlen(list);
        if (*kinds != &ppl_file_kind)
            snprintf(list + used, size - used, "%s, ",
                     (*kinds)->usage ? (*kinds)->usage : (*kinds)->name);
    }
}

static ppl_status refuse_spec(const char *spec, const ppl_host *host, ppl_error *error)
{
    char choices[sizeof(ppl_error)] = "";
    list_kinds(core_kinds, sizeof choices, choices);
    list_kinds(host->kinds, sizeof choices, choices);
    return PPL_FAIL(error, PPL_E_ARGUMENT,
                    "%s: no such file or kind of body; choose %sor the path of a map or model",
                    spec, choices);
}

ppl_status ppl_body_open(const char *spec, const ppl_setting *settings, ppl_seed seed,
                         const ppl_host *host, ppl_body **body, ppl_error *error)
{
    if (!spec || !body)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a spec and a place for the body are needed");
    ppl_host whole;
    ppl_copy_sized(&whole, sizeof whole, host);

    const ppl_body_kind *const kind = ppl_body_kind_of(spec, &whole);
    if (kind != &ppl_file_kind) {
        const char *const colon = strchr(spec, ':');
        return kind->open(colon ? colon + 1 : NULL, settings, seed, &whole, body, error);
    }
    if (access(spec, F_OK) != 0 && errno == ENOENT)
        return refuse_spec(spec, &whole, error);
    return kind->open(spec, settings, seed, &whole, body, error);
}
