/**
 * ppl/checkpoint.h - saving a run, and taking it up again exactly
 *
 * This is part of the optional library ppl-io. A checkpoint holds an agent, the state of a
 * simulated body, and any notes of the caller's. It is versioned and checksummed, and opens on
 * any machine.
 *
 *     ppl_checkpoint_save("run.ppl", agent, body, NULL, &error);
 *
 *     ppl_checkpoint_read("run.ppl", &checkpoint, &error);
 *     ppl_checkpoint_load_agent(checkpoint, NULL, &agent, &error);
 *     ppl_checkpoint_open_body(checkpoint, &body, &error);
 *     ppl_checkpoint_free(checkpoint);
 *
 * No call here runs a command, connects to a host or opens a device that a checkpoint names. To
 * resume on a robot, open it yourself: ppl_run resets it, and the agent goes on learning.
 */
#ifndef PPL_CHECKPOINT_H
#define PPL_CHECKPOINT_H

#include <ppl/agent.h>

typedef struct ppl_checkpoint ppl_checkpoint;

/**
 * Takes a checkpoint in memory, which the caller frees. Body and notes may be NULL. Neither the
 * agent nor the body is changed. Cost: O(what was learned).
 */
PPL_API ppl_status ppl_checkpoint_new(const ppl_agent *agent, ppl_body *body,
                                      const ppl_setting *notes, ppl_checkpoint **checkpoint,
                                      ppl_error *error);

/** Takes a checkpoint and writes it to path by ppl_file_replace. Cost: O(what was learned). */
PPL_API ppl_status ppl_checkpoint_save(const char *path, const ppl_agent *agent, ppl_body *body,
                                       const ppl_setting *notes, ppl_error *error);

/** Returns the bytes of a checkpoint's file, borrowed, and their number. Cost: O(1). */
PPL_API const void *ppl_checkpoint_bytes(const ppl_checkpoint *checkpoint, size_t *size);

/**
 * Makes a checkpoint, which the caller frees, from a copy of bytes. Damage, or a version newer
 * than this library's, gives PPL_E_FORMAT. Cost: O(size).
 */
PPL_API ppl_status ppl_checkpoint_load(size_t size, const void *bytes, ppl_checkpoint **checkpoint,
                                       ppl_error *error);

/** As ppl_checkpoint_load, from a file. Cost: O(its size). */
PPL_API ppl_status ppl_checkpoint_read(const char *path, ppl_checkpoint **checkpoint,
                                       ppl_error *error);

/** Tells whether path is a regular file that starts as a checkpoint does. Cost: O(1). */
PPL_API bool ppl_checkpoint_is_at(const char *path);

/** Frees a checkpoint. What was loaded or opened from it lives on. Cost: O(1). */
PPL_API void ppl_checkpoint_free(ppl_checkpoint *checkpoint);

/** Returns the notes, borrowed for the checkpoint's life. Cost: O(1). */
PPL_API const ppl_setting *ppl_checkpoint_notes(const ppl_checkpoint *checkpoint);

/** As ppl_body_origin, for the body that was saved; NULL if there is none. Cost: O(1). */
PPL_API const char *ppl_checkpoint_origin(const ppl_checkpoint *checkpoint,
                                          const ppl_setting **settings, ppl_seed *seed);

/**
 * Gives the sizes and the seed of the saved agent, without making it. It fills info as far as
 * traits, and sets its size to match; for the sensors, load the agent. Cost: O(1).
 */
PPL_API ppl_status ppl_checkpoint_describe(const ppl_checkpoint *checkpoint, ppl_body_info *info,
                                           ppl_seed *seed, ppl_error *error);

/** Makes the saved agent, which the caller frees, as ppl_agent_load does. Cost: as that. */
PPL_API ppl_status ppl_checkpoint_load_agent(const ppl_checkpoint *checkpoint,
                                             const ppl_agent_type *const *own, ppl_agent **agent,
                                             ppl_error *error);

/**
 * As ppl_checkpoint_load_agent, with the types in registry. A checkpoint names its types, and
 * never loads a plug-in. Cost: as that.
 */
PPL_API ppl_status ppl_checkpoint_load_agent_with(const ppl_checkpoint *checkpoint,
                                                  const ppl_registry *registry, ppl_agent **agent,
                                                  ppl_error *error);

/**
 * Opens the saved body again, in its saved state; the caller frees it. Only the core's
 * simulations are opened, from regular files alone; anything else gives PPL_E_UNSUPPORTED.
 * Cost: O(size of the world).
 */
PPL_API ppl_status ppl_checkpoint_open_body(const ppl_checkpoint *checkpoint, ppl_body **body,
                                            ppl_error *error);

/** As ppl_checkpoint_open_body, with the simulations in registry too. Cost: as that. */
PPL_API ppl_status ppl_checkpoint_open_body_with(const ppl_checkpoint *checkpoint,
                                                 const ppl_registry *registry, ppl_body **body,
                                                 ppl_error *error);

/**
 * Makes a body, which the caller frees, to give the names of the loaded agent's states and actions.
 * Format 1 holds none, so its simulation is opened if it can be. Cost: O(the names' size).
 */
PPL_API ppl_status ppl_checkpoint_open_names(const ppl_checkpoint *checkpoint,
                                             const ppl_agent *agent, ppl_body **body,
                                             ppl_error *error);

/**
 * Puts a simulation that the caller opened into the saved state. It gives PPL_E_UNSUPPORTED,
 * changing nothing, if no state was saved or the body cannot take one. After any other failure,
 * such as its being another world, the body must be freed. Cost: the body's.
 */
PPL_API ppl_status ppl_checkpoint_restore_body(const ppl_checkpoint *checkpoint, ppl_body *body,
                                               ppl_error *error);

#endif
