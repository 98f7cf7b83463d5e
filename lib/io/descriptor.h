/* Files that are written in place, through a descriptor. */
#ifndef PPL_IO_DESCRIPTOR_H
#define PPL_IO_DESCRIPTOR_H

#include "base/check.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Whether path, which may be NULL, is a device or a pipe: read once, and never replaced. */
static inline bool ppl_is_stream(const char *path)
{
    struct stat file;
    return path && stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

/* Returns false, with errno set, unless every byte was written. */
static inline bool ppl_write_all(int descriptor, size_t size, const void *bytes)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/*
 * Opens and locks a file, to add to it after its first kept bytes, or after header if none is
 * kept. The caller closes the descriptor, even after a failure, unless it is negative.
 */
static inline ppl_status ppl_open_in_place(const char *path, uint64_t kept, const char *header,
                                           int *descriptor, ppl_error *error)
{
    struct stat about;
    *descriptor = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
    bool is_ready = *descriptor >= 0 && fstat(*descriptor, &about) == 0;
    if (is_ready && S_ISREG(about.st_mode)) {
        /* Claims are what keep other runs out. This only shows them the file's other names. */
        flock(*descriptor, LOCK_EX | LOCK_NB);
        is_ready = ftruncate(*descriptor, (off_t)kept) == 0;
    }
    if (is_ready && (kept > 0 || ppl_write_all(*descriptor, strlen(header), header)))
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_SYSTEM, "cannot write %s: %s", path, strerror(errno));
}

#endif
