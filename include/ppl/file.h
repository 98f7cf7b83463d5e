/**
 * ppl/file.h - writing a file so that a crash or a full disk loses nothing
 *
 * This is part of the optional library ppl-io. The new contents go to a file beside the old one,
 * reach the disk, and only then take its name. Whatever happens, the path holds all of the old
 * contents or all of the new.
 */
#ifndef PPL_FILE_H
#define PPL_FILE_H

#include <ppl/status.h>
#include <stdio.h>

/**
 * Makes bytes the contents of path, keeping an existing file's permissions and following a link
 * to it. A device or pipe is simply written to. Cost: O(size), and a wait for the disk.
 */
PPL_API ppl_status ppl_file_replace(const char *path, size_t size, const void *bytes,
                                    ppl_error *error);

/**
 * As ppl_file_replace, with contents that fill prints to a stream. The path keeps its old contents
 * if fill fails, or if any write to the stream did: fill need not check them. Cost: that of fill.
 */
PPL_API ppl_status ppl_file_write(const char *path,
                                  ppl_status (*fill)(void *user, FILE *file, ppl_error *error),
                                  void *user, ppl_error *error);

/**
 * Finds out now, changing nothing, whether ppl_file_replace could write path. It gives
 * PPL_E_ARGUMENT if not. Cost: O(1).
 */
PPL_API ppl_status ppl_file_check(const char *path, ppl_error *error);

#endif
