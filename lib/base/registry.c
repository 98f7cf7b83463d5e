#include "base/registry.h"

#include "base/choices.h"

static const void *search_chain(const ppl_registry *registry, size_t offset, uint32_t *index)
{
    for (; registry; registry = registry->next) {
        const char *list = NULL;
        if (offset < registry->size)
            memcpy(&list, (const char *)registry + offset, sizeof list);
        for (const void *table = list; table; list += sizeof table) {
            memcpy(&table, list, sizeof table);
            if (table && (*index)-- == 0)
                return table;
        }
    }
    return NULL;
}

const void *ppl_type_at(struct ppl_type_list list, uint32_t index)
{
    const void *const table = search_chain(list.user, list.offset, &index);
    return table ? table : search_chain(list.library, list.offset, &index);
}

static const char *name_of(const void *table)
{
    const char *name = NULL;
    memcpy(&name, (const char *)table + sizeof(size_t), sizeof name);
    return name ? name : "";
}

const void *ppl_type_named(struct ppl_type_list list, const char *spec, ppl_error *error)
{
    const size_t length = strcspn(spec, ":");
    const void *table = NULL;
    for (uint32_t i = 0; (table = ppl_type_at(list, i)); i++)
        if (strlen(name_of(table)) == length && strncmp(name_of(table), spec, length) == 0)
            return table;
    ppl_fail(error, PPL_E_ARGUMENT, "%s: there is no \"%.64s\"; the choices are:", list.noun, spec);
    for (uint32_t i = 0; (table = ppl_type_at(list, i)); i++)
        ppl_add_choice(error, name_of(table));
    return NULL;
}
