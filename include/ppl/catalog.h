/**
 * ppl/catalog.h - opening a body by its spec
 *
 * A spec is the name of a kind of body, with an argument after a colon if it takes one, or else
 * the path of a map, maze or Cassandra file. The core knows the simulated kinds. A driver
 * library lists its own, which a program passes in its ppl_host.
 */
#ifndef PPL_CATALOG_H
#define PPL_CATALOG_H

#include <ppl/body.h>
#include <ppl/random.h>
#include <ppl/registry.h>

/** What a program offers the bodies that it opens. All but size may be zero. */
typedef struct ppl_host {
    size_t size;                       /* sizeof(ppl_host), so that fields can be added */
    const ppl_body_kind *const *kinds; /* beside the core's; ends with NULL */
    void *user;                        /* passed to the callbacks; must outlive the body */

    /* Asks a person to do something, and returns once it is done. */
    ppl_status (*prompt)(void *user, const char *request, ppl_error *error);
    /* Polled during waits. Once it is true, the wait ends in PPL_E_INTERRUPTED. */
    bool (*interrupted)(void *user);

    const ppl_registry *registry; /* a user's types, whose kinds come before the core's */
} ppl_host;

/** One kind of body. */
struct ppl_body_kind {
    size_t size;       /* sizeof(ppl_body_kind), so that fields can be added */
    const char *name;  /* the spec up to its first colon; "" for the kind that opens paths */
    const char *usage; /* such as "maze[:WxH]" */
    const char *summary;
    const ppl_setting_info *settings;

    /*
     * The argument is the spec after its first colon, or NULL. The host is complete and never
     * NULL. Nothing passed here outlives the call: copy what is needed.
     */
    ppl_status (*open)(const char *argument, const ppl_setting *settings, ppl_seed seed,
                       const ppl_host *host, ppl_body **body, ppl_error *error);
};

/** Returns the core's kinds, a constant list that ends with NULL. Cost: O(1). */
PPL_API const ppl_body_kind *const *ppl_body_kinds(void);

/** Returns the kind that would open spec; host may be NULL. Cost: O(kinds). */
PPL_API const ppl_body_kind *ppl_body_kind_of(const char *spec, const ppl_host *host);

/**
 * Opens the body that spec names, which the caller frees. The seed draws a generated world and
 * a simulation's noise. Settings and host may be NULL. Cost: O(size of the world).
 */
PPL_API ppl_status ppl_body_open(const char *spec, const ppl_setting *settings, ppl_seed seed,
                                 const ppl_host *host, ppl_body **body, ppl_error *error);

/**
 * Returns the spec that a body was opened by, and gives its settings and seed, all borrowed for
 * its life. Returns NULL for a body made by ppl_body_new. Cost: O(1).
 */
PPL_API const char *ppl_body_origin(const ppl_body *body, const ppl_setting **settings,
                                    ppl_seed *seed);

/**
 * Copies what may be published of a spec into text, cut to size, and returns text. A command's
 * arguments and variables can hold secrets, so exec:COMMAND keeps only its program. Cost:
 * O(length).
 */
PPL_API const char *ppl_body_public_spec(const char *spec, size_t size, char *text);

/**
 * Returns a hash of all that stays fixed in one of the core's simulations, however its file was
 * spelt; 0 for any other body. Cost: O(1).
 */
PPL_API uint64_t ppl_body_fingerprint(const ppl_body *body);

#endif
