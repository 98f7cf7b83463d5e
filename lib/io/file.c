#include <ppl/file.h>

#include "base/check.h"
#include "io/descriptor.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A file being written beside the one that it will replace. */
struct draft {
    char target[PATH_MAX];
    char path[PATH_MAX + 32];
    int descriptor;
};

static ppl_status cannot_write(const char *path, ppl_status status, ppl_error *error)
{
    return PPL_FAIL(error, status, "cannot write %s: %s", path, strerror(errno));
}

/* A device or a pipe must be written to, never replaced. */
static bool is_special(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

static bool open_draft(struct draft *draft, const char *path)
{
    struct stat old = {.st_mode = 0666};
    const bool exists = stat(path, &old) == 0;
    if (!exists && (errno != ENOENT || !path[0]))
        return false;
    if (exists && S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (!exists)
        snprintf(draft->target, sizeof draft->target, "%s", path);
    else if (access(path, W_OK) != 0 || !realpath(path, draft->target))
        return false;

    /* Not mkstemp, whose files ignore the umask. */
    unsigned attempt = 0;
    do {
        snprintf(draft->path, sizeof draft->path, "%s.part%u", draft->target, attempt++);
        draft->descriptor =
            open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old.st_mode & 0777);
    } while (draft->descriptor < 0 && errno == EEXIST);
    if (draft->descriptor >= 0 && exists)
        fchmod(draft->descriptor, old.st_mode & 0777);
    return draft->descriptor >= 0;
}

/* Closes descriptor; returns whether that and all before it went well, with the first errno. */
static bool close_after(bool went_well, int descriptor)
{
    const int cause = errno;
    const bool closed = close(descriptor) == 0;
    if (!went_well)
        errno = cause;
    return went_well && closed;
}

/* The new name is only safe from a power cut once its folder is on the disk. */
static void sync_folder_of(char *path)
{
    const int folder = open(dirname(path), O_RDONLY | O_CLOEXEC);
    if (folder >= 0)
        close_after(fsync(folder) == 0, folder);
}

ppl_status ppl_file_replace(const char *path, size_t size, const void *bytes, ppl_error *error)
{
    if (is_special(path)) {
        const int device = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
        if (device < 0 || !close_after(ppl_write_all(device, size, bytes), device))
            return cannot_write(path, PPL_E_SYSTEM, error);
        return PPL_OK;
    }

    struct draft draft;
    if (!open_draft(&draft, path))
        return cannot_write(path, PPL_E_SYSTEM, error);
    const bool written =
        ppl_write_all(draft.descriptor, size, bytes) && fsync(draft.descriptor) == 0;
    if (!close_after(written, draft.descriptor) || rename(draft.path, draft.target) != 0) {
        const ppl_status status = cannot_write(path, PPL_E_SYSTEM, error);
        unlink(draft.path);
        return status;
    }
    sync_folder_of(draft.target);
    return PPL_OK;
}

ppl_status ppl_file_check(const char *path, ppl_error *error)
{
    if (is_special(path))
        return access(path, W_OK) == 0 ? PPL_OK : cannot_write(path, PPL_E_ARGUMENT, error);

    struct draft draft;
    if (!open_draft(&draft, path))
        return cannot_write(path, PPL_E_ARGUMENT, error);
    /* One byte, to find a disk that is already full. */
    const bool written = close_after(ppl_write_all(draft.descriptor, 1, ""), draft.descriptor);
    const ppl_status status = written ? PPL_OK : cannot_write(path, PPL_E_ARGUMENT, error);
    unlink(draft.path);
    return status;
}
