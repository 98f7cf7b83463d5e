#include <ppl/file.h>

#include "base/check.h"
#include "io/descriptor.h"
#include "io/links.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A file being written beside the one that it will replace. */
struct draft {
    char target[PATH_MAX];
    char path[PATH_MAX + 32];
    int descriptor;
    int cause; /* the errno of the first write that failed */
};

static ppl_status cannot_write(const char *path, ppl_status status, ppl_error *error)
{
    return PPL_FAIL(error, status, "cannot write %s: %s", path, strerror(errno));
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
    if (exists && access(path, W_OK) != 0)
        return false;
    ppl_follow_links(path, draft->target);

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

static ssize_t write_through(void *cookie, const char *bytes, size_t size)
{
    struct draft *const draft = cookie;
    if (!draft->cause && !ppl_write_all(draft->descriptor, size, bytes))
        draft->cause = errno;
    return draft->cause ? 0 : (ssize_t)size;
}

/* The stream is our own, so that the first failure of a write is kept whatever fill checks. */
static ppl_status fill_draft(struct draft *draft, const char *path,
                             ppl_status (*fill)(void *user, FILE *file, ppl_error *error),
                             void *user, ppl_error *error)
{
    char buffer[1 << 16];
    FILE *const file = fopencookie(draft, "w", (cookie_io_functions_t){.write = write_through});
    if (!file)
        return PPL_OUT_OF_MEMORY(error);
    setvbuf(file, buffer, _IOFBF, sizeof buffer);
    const ppl_status status = fill(user, file, error);
    const bool failed = ferror(file);
    if ((fclose(file) != 0 || failed) && (draft->cause || status == PPL_OK)) {
        errno = draft->cause ? draft->cause : errno;
        return cannot_write(path, PPL_E_SYSTEM, error);
    }
    return status;
}

ppl_status ppl_file_write(const char *path,
                          ppl_status (*fill)(void *user, FILE *file, ppl_error *error), void *user,
                          ppl_error *error)
{
    struct draft draft = {.descriptor = -1};
    const bool is_direct = ppl_is_stream(path);
    if (is_direct)
        draft.descriptor = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (is_direct ? draft.descriptor < 0 : !open_draft(&draft, path))
        return cannot_write(path, PPL_E_SYSTEM, error);

    ppl_status status = fill_draft(&draft, path, fill, user, error);
    const bool is_whole = status == PPL_OK && (is_direct || fsync(draft.descriptor) == 0);
    const bool is_kept = close_after(is_whole, draft.descriptor) &&
                         (is_direct || rename(draft.path, draft.target) == 0);
    if (!is_kept && status == PPL_OK)
        status = cannot_write(path, PPL_E_SYSTEM, error);
    if (!is_direct && is_kept)
        sync_folder_of(draft.target);
    else if (!is_direct)
        unlink(draft.path);
    return status;
}

struct block {
    size_t size;
    const void *bytes;
};

static ppl_status fill_from_block(void *user, FILE *file, ppl_error *error)
{
    (void)error;
    const struct block *const block = user;
    if (block->size > 0)
        fwrite(block->bytes, 1, block->size, file);
    return PPL_OK;
}

ppl_status ppl_file_replace(const char *path, size_t size, const void *bytes, ppl_error *error)
{
    return ppl_file_write(path, fill_from_block, &(struct block){size, bytes}, error);
}

ppl_status ppl_file_check(const char *path, ppl_error *error)
{
    if (ppl_is_stream(path))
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
