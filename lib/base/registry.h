/* Finding a type in a registry. Every table that one lists starts with its size and its name. */
#ifndef PPL_BASE_REGISTRY_H
#define PPL_BASE_REGISTRY_H

#include <ppl/registry.h>

/* One list of a user's registry, which may be NULL, followed by the same list of the library's. */
struct ppl_type_list {
    const ppl_registry *user, *library;
    size_t offset;
    const char *noun; /* such as "prior", for messages */
};

#define PPL_TYPE_LIST(user, library, list, noun)                                                   \
    ((struct ppl_type_list){user, library, offsetof(ppl_registry, list), noun})

/* Returns the table at index, or NULL past the last. */
const void *ppl_type_at(struct ppl_type_list list, uint32_t index);

/* Returns the table that spec names before any colon. Else it gives the choices in error. */
const void *ppl_type_named(struct ppl_type_list list, const char *spec, ppl_error *error);

#endif
