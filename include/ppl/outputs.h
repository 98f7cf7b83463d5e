/**
 * ppl/outputs.h - claiming the files that a job will write, so that none destroys another
 *
 * This is part of the optional library ppl-io. Name every input, claim every output, and only
 * then write. A refusal is PPL_E_ARGUMENT, and has changed no file.
 *
 *     ppl_outputs_new(&outputs, &error);
 *     ppl_outputs_spare(outputs, "the world", "maze.txt", &error);
 *     ppl_outputs_claim(outputs, "the export", "maze.mdp", NULL, &error);
 *     ppl_outputs_clear(outputs, NULL, NULL, &error);
 *     ppl_file_write("maze.mdp", print_model, model, &error);
 *     ppl_outputs_free(outputs);
 *
 * A claim is refused if the file is an input or another output, under any name or link; if
 * another job holds a claim on it; or if what it holds must be kept. Only a log replaces a log,
 * and only a checkpoint a checkpoint. Neither replaces a robot's recording or another shard.
 * What a robot's files would replace is moved aside. So is a file of unknown origin in the place
 * of a log, checkpoint or export, and another study's in the place of a shard. Devices and pipes
 * are simply written to.
 */
#ifndef PPL_OUTPUTS_H
#define PPL_OUTPUTS_H

#include <ppl/agent.h>

/** The room for a study's identifier, such as data-1-5d41402a, with its terminator. */
#define PPL_STUDY_ID_SIZE 48

/** What a file holds. */
typedef enum ppl_file_kind {
    PPL_FILE_OTHER, /* such as a page or a figure */
    PPL_FILE_LOG,
    PPL_FILE_CHECKPOINT,
    PPL_FILE_EXPORT
} ppl_file_kind;

/** Whose results a file holds, or is to hold. */
typedef struct ppl_provenance {
    ppl_file_kind kind;
    char study[PPL_STUDY_ID_SIZE]; /* as ppl_study_id gives it; empty if unknown */
    uint64_t run;                  /* the first in the file; UINT64_MAX if it does not matter */
    bool is_shard;                 /* may replace only its own study's results */
    bool continues;                /* goes on from what the file holds, as the caller has checked */
} ppl_provenance;

typedef struct ppl_outputs ppl_outputs;

/**
 * Writes into id, and returns, what tells one study from another: sim, robot or (with no body)
 * data; the seed; a hash of a simulated body and its settings; and one of the agent, its settings
 * and more. Body and more may be NULL. The runs and shards of a study share it, but a robot's ends
 * in a dot and a part that is new at each call, since no recording can be repeated.
 * Cost: O(settings squared).
 */
PPL_API const char *ppl_study_id(const ppl_agent *agent, const ppl_body *body,
                                 const ppl_setting *more, char id[PPL_STUDY_ID_SIZE]);

/** Makes an empty set of claims, which the caller frees. Cost: O(1). */
PPL_API ppl_status ppl_outputs_new(ppl_outputs **outputs, ppl_error *error);

/** Gives up the claims, as the end of the process does too. Cost: O(folders). */
PPL_API void ppl_outputs_free(ppl_outputs *outputs);

/**
 * Names a file that must not be written. Role, which must outlive the claims, says in messages
 * what it is. A NULL path is passed over. Cost: O(1).
 */
PPL_API ppl_status ppl_outputs_spare(ppl_outputs *outputs, const char *role, const char *path,
                                     ppl_error *error);

/**
 * Claims a file, and finds out that it can be written. Contents is NULL for a page, a figure or
 * the like. A NULL path is passed over. Cost: O(1), or O(size) if a checkpoint is there.
 */
PPL_API ppl_status ppl_outputs_claim(ppl_outputs *outputs, const char *role, const char *path,
                                     const ppl_provenance *contents, ppl_error *error);

/**
 * Moves aside what the claims must not replace, to names such as run.old1.csv, and tells notice
 * of each unless that is NULL. Call it once nothing else can be refused. Cost: O(files moved).
 */
PPL_API ppl_status ppl_outputs_clear(ppl_outputs *outputs,
                                     void (*notice)(void *user, const char *text), void *user,
                                     ppl_error *error);

/** Tells whether two paths lead to one regular file, which need not exist yet. Cost: O(1). */
PPL_API bool ppl_file_is_same(const char *one, const char *other);

/** Reads whose results a file holds. Cost: O(1), or O(size) for a checkpoint. */
PPL_API ppl_status ppl_file_provenance(const char *path, ppl_provenance *found, ppl_error *error);

/**
 * Puts infix before the extension of the path in an array of size bytes, as in maze.run3.ppl.
 * Cost: O(length).
 */
PPL_API ppl_status ppl_file_add_infix(size_t size, char *path, const char *infix, ppl_error *error);

#endif
