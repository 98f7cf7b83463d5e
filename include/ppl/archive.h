/**
 * ppl/archive.h - saving to memory and loading from it, by one piece of code
 *
 * An archive either writes or reads. A transfer function passes each of its fields to the archive
 * by address, so the same lines save and load, and the two cannot drift apart.
 *
 *     static void transfer(void *self, ppl_archive *archive)
 *     {
 *         struct robot *robot = self;
 *         ppl_archive_index(archive, &robot->room, ROOMS);
 *         ppl_random_transfer(robot->noise, archive);
 *     }
 *
 * The first failure sticks: later calls do nothing, and leave their fields as they were. Bytes
 * being read may be damaged, so every call takes the range in which its value must lie. The
 * encoding is the same on all machines.
 */
#ifndef PPL_ARCHIVE_H
#define PPL_ARCHIVE_H

#include <ppl/status.h>

/** The format that is written. Every earlier one can be read. */
#define PPL_ARCHIVE_VERSION 2

typedef struct ppl_archive ppl_archive;

/** Makes an empty archive to write to, which the caller frees. Cost: O(1). */
PPL_API ppl_status ppl_archive_new_writer(ppl_archive **archive, ppl_error *error);

/** Makes an archive that reads bytes, which must outlive it. The caller frees it. Cost: O(1). */
PPL_API ppl_status ppl_archive_new_reader(size_t size, const void *bytes, ppl_archive **archive,
                                          ppl_error *error);

/** Frees an archive, with the bytes that it wrote. Cost: O(1). */
PPL_API void ppl_archive_free(ppl_archive *archive);

/** Tells a reader from a writer. Cost: O(1). */
PPL_API bool ppl_archive_is_reading(const ppl_archive *archive);

/**
 * Returns the format of the agent or body that is being read, so that a transfer function can pass
 * over what it lacks. Outside one, and for a writer, this is PPL_ARCHIVE_VERSION. Cost: O(1).
 */
PPL_API uint32_t ppl_archive_version(const ppl_archive *archive);

/**
 * Transfers the format's version, as agents and bodies do first. It follows the bytes 1 and 0,
 * which start neither in format 1, so a reader takes anything else for that. Cost: O(1).
 */
PPL_API void ppl_archive_mark_version(ppl_archive *archive);

/** Returns PPL_OK, or the first failure, with its cause in error. Cost: O(1). */
PPL_API ppl_status ppl_archive_status(const ppl_archive *archive, ppl_error *error);

/** Fails the archive with a cause, unless it has failed or status is PPL_OK. Cost: O(1). */
PPL_API void ppl_archive_fail(ppl_archive *archive, ppl_status status, const char *cause);

/**
 * Returns the bytes that a writer holds, or that a reader has left, and their number in size.
 * They are borrowed until the archive's next call. Cost: O(1).
 */
PPL_API const void *ppl_archive_bytes(const ppl_archive *archive, size_t *size);

/** Transfers a truth value. Cost: O(1). */
PPL_API void ppl_archive_bool(ppl_archive *archive, bool *value);

/** Transfers any 32-bit number. Cost: O(1). */
PPL_API void ppl_archive_u32(ppl_archive *archive, uint32_t *value);

/** Transfers any 64-bit number. Cost: O(1). */
PPL_API void ppl_archive_u64(ppl_archive *archive, uint64_t *value);

/** Transfers a signed number from min to max. Cost: O(1). */
PPL_API void ppl_archive_i32(ppl_archive *archive, int32_t *value, int32_t min, int32_t max);

/** Transfers a number below bound. Cost: O(1). */
PPL_API void ppl_archive_index(ppl_archive *archive, uint32_t *value, uint32_t bound);

/**
 * Transfers the number of items that follow, at most max. Each item must take a byte or more: a
 * reader refuses a count above the bytes left, so it is safe to allocate for. Cost: O(1).
 */
PPL_API void ppl_archive_count(ppl_archive *archive, uint32_t *count, uint32_t max);

/** Transfers a real number from min to max, bit for bit; NaN is refused. Cost: O(1). */
PPL_API void ppl_archive_real(ppl_archive *archive, double *value, double min, double max);

/** Transfers a string. When read, it is borrowed from the reader's bytes. Cost: O(length). */
PPL_API void ppl_archive_text(ppl_archive *archive, const char **text);

/** Transfers size bytes. When read, they are borrowed from the reader's bytes. Cost: O(size). */
PPL_API void ppl_archive_block(ppl_archive *archive, size_t *size, const void **bytes);

/**
 * Writes value, or checks that the one read is the same; if not, the cause names what and both
 * values. Cost: O(1).
 */
PPL_API void ppl_archive_match(ppl_archive *archive, const char *what, uint64_t value);

#endif
