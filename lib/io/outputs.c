#include <ppl/outputs.h>

#include "base/grow.h"
#include "base/hash.h"
#include "io/links.h"
#include "io/provenance.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <ppl/file.h>
#include <ppl/labels.h>
#include <sys/file.h>
#include <sys/stat.h>

struct named_file {
    const char *role;
    bool is_output;
    char *to_move; /* its path, if what is there must go aside */
};

struct folder {
    dev_t device;
    ino_t inode;
    int descriptor; /* holds the locks on its names */
};

struct ppl_outputs {
    ppl_labels *keys;
    struct named_file *files; /* [keys] */
    struct folder *folders;   /* [folder_count] */
    size_t file_capacity, folder_count, folder_capacity;
};

/* Where a path leads. */
struct place {
    char key[64]; /* the same for every path that leads there */
    char path[PATH_MAX], folder_path[PATH_MAX];
    const char *name;
    struct stat file, folder;
};

/* Returns false for a device or a pipe, and where no file could be made. */
static bool locate(const char *path, struct place *place)
{

    const bool exists = stat(path, &place->file) == 0;
    place->name = ppl_follow_links(path, place->path);
    snprintf(place->folder_path, PATH_MAX, "%.*s.", (int)(place->name - place->path), place->path);
    if ((exists && !S_ISREG(place->file.st_mode)) || stat(place->folder_path, &place->folder) != 0)
        return false;
    const struct stat *const known = exists ? &place->file : &place->folder;
    snprintf(place->key, sizeof place->key, "%jx %jx %" PRIx64, (uintmax_t)known->st_dev,
             (uintmax_t)known->st_ino, exists ? 0 : ppl_hash_text(0, place->name));
    return true;
}

bool ppl_file_is_same(const char *one, const char *other)
{
    struct place first;
    struct place second;
    return one && other && locate(one, &first) && locate(other, &second) &&
           strcmp(first.key, second.key) == 0;
}

ppl_status ppl_file_add_infix(size_t size, char *path, const char *infix, ppl_error *error)
{
    const size_t length = strlen(path);
    if (length + strlen(infix) + 2 > size)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the path %.64s... is too long", path);
    char *const name = basename(path);
    char *const dot = strrchr(name, '.');
    char *at = dot && dot > name ? dot : path + length;
    memmove(at + strlen(infix) + 1, at, strlen(at) + 1);
    for (*at++ = '.'; *infix; infix++)
        *at++ = (char)(strchr(":/ ", *infix) ? '-' : *infix);
    return PPL_OK;
}

ppl_status ppl_outputs_new(ppl_outputs **outputs, ppl_error *error)
{
    ppl_outputs *const made = calloc(1, sizeof *made);
    if (!made || ppl_labels_new(&made->keys, error) != PPL_OK) {
        free(made);
        return PPL_OUT_OF_MEMORY(error);
    }
    *outputs = made;
    return PPL_OK;
}

void ppl_outputs_free(ppl_outputs *outputs)
{
    if (!outputs)
        return;
    for (uint32_t i = 0; i < ppl_labels_count(outputs->keys); i++)
        free(outputs->files[i].to_move);
    for (size_t i = 0; i < outputs->folder_count; i++)
        close(outputs->folders[i].descriptor);
    ppl_labels_free(outputs->keys);
    free(outputs->files);
    free(outputs->folders);
    free(outputs);
}

/* Enters a file, unless that would make an output the same as anything else. */
static ppl_status enter(ppl_outputs *outputs, const struct place *place, const char *path,
                        struct named_file file, ppl_error *error)
{
    const uint32_t count = ppl_labels_count(outputs->keys);
    uint32_t number = 0;
    PPL_TRY(PPL_GROW(outputs->files, outputs->file_capacity, (size_t)count + 1, error));
    PPL_TRY(ppl_labels_add(outputs->keys, place->key, &number, error));
    if (number == count)
        outputs->files[number] = file;
    else if (file.is_output || outputs->files[number].is_output)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s and %s name the same file, %s%s", file.role,
                        outputs->files[number].role, path,
                        file.is_output && outputs->files[number].is_output ? ""
                                                                           : ", which is an input");
    return PPL_OK;
}

ppl_status ppl_outputs_spare(ppl_outputs *outputs, const char *role, const char *path,
                             ppl_error *error)
{
    struct place place;
    return path && locate(path, &place)
               ? enter(outputs, &place, path, (struct named_file){.role = role}, error)
               : PPL_OK;
}

/* The byte of a folder that stands for a name. Runs lie side by side, so their locks join up. */
static off_t byte_for(const char *name)
{
    const char *const infix = strstr(name, ".run");
    const bool has_run = infix && strspn(infix + 4, "123456789") > 0;
    char *rest = NULL;
    const uint64_t run = has_run ? strtoull(infix + 4, &rest, 10) : 0;
    char stem[NAME_MAX + 1];
    snprintf(stem, sizeof stem, "%.*s/%s", has_run ? (int)(infix - name) : NAME_MAX - 1, name,
             has_run ? rest : "");
    return (off_t)((ppl_hash_text(0, stem) + run) % (UINT64_C(1) << 62));
}

static ppl_status open_folder(ppl_outputs *outputs, const struct place *place, int *descriptor,
                              ppl_error *error)
{
    const struct stat *const about = &place->folder;
    for (size_t i = 0; i < outputs->folder_count; i++)
        if (outputs->folders[i].device == about->st_dev &&
            outputs->folders[i].inode == about->st_ino) {
            *descriptor = outputs->folders[i].descriptor;
            return PPL_OK;
        }
    PPL_TRY(PPL_GROW(outputs->folders, outputs->folder_capacity, outputs->folder_count + 1, error));
    if ((*descriptor = open(place->folder_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) >= 0)
        outputs->folders[outputs->folder_count++] =
            (struct folder){about->st_dev, about->st_ino, *descriptor};
    return PPL_OK;
}

/*
 * A draft takes a file's place, so the lock is on its name, as a byte of its folder; that leaves
 * nothing behind after a crash. A folder takes only shared locks, so each job marks the byte and
 * then looks for other marks. Two that meet both step back, for different times.
 */
static bool lock_name(int folder, const char *name)
{
    enum { ATTEMPTS = 4, LONGEST_PAUSE_US = 5000 };
    const struct flock mark = {.l_type = F_RDLCK, .l_start = byte_for(name), .l_len = 1};
    for (uint64_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        struct flock other = mark;
        other.l_type = F_WRLCK;
        if (fcntl(folder, F_OFD_SETLK, &mark) != 0 || fcntl(folder, F_OFD_GETLK, &other) != 0 ||
            other.l_type == F_UNLCK)
            return true;
        other = mark;
        other.l_type = F_UNLCK;
        fcntl(folder, F_OFD_SETLK, &other);
        usleep((useconds_t)(ppl_scramble((uint64_t)gettid() << 8 | attempt) % LONGEST_PAUSE_US));
    }
    return false;
}

/* A log is written in place, so its writer also locks the file, whatever other names it has. */
static bool is_written_in_place(const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const bool is_locked = file >= 0 && flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (file >= 0)
        close(file);
    return is_locked;
}

static bool is_record(ppl_file_kind kind)
{
    return kind == PPL_FILE_LOG || kind == PPL_FILE_CHECKPOINT;
}

/* Decides between replacing what a file holds, moving it aside, and refusing. */
static ppl_status judge(const char *role, const char *path, const ppl_provenance *new,
                        bool *moves_aside, ppl_error *error)
{
    ppl_provenance old;
    PPL_TRY(ppl_file_provenance(path, &old, error));
    if (is_record(old.kind) && old.kind != new->kind)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s would write over %s, which is %s; a log or a checkpoint is replaced "
                        "only by another",
                        role, path, old.kind == PPL_FILE_LOG ? "a log" : "a checkpoint");
    if (ppl_is_robots(old.study) && !ppl_is_robots(new->study) && is_record(new->kind))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s would write over %s, which is a robot's recording; choose another name",
                        role, path);
    if (new->continues)
        return PPL_OK;
    const bool are_numbered = old.run != UINT64_MAX && new->run != UINT64_MAX;
    if (are_numbered && old.run != new->run && !ppl_is_robots(new->study))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s would write over %s, which is another shard, from run %" PRIu64
                        "; give each shard a name of its own",
                        role, path, old.run);

    *moves_aside = (new->kind != PPL_FILE_OTHER &&old.kind != new->kind) ||
                   (is_record(new->kind) && (ppl_is_robots(new->study) || !old.study[0])) ||
                   (are_numbered && new->is_shard && !ppl_is_same_study(old.study, new->study));
    return PPL_OK;
}

ppl_status ppl_outputs_claim(ppl_outputs *outputs, const char *role, const char *path,
                             const ppl_provenance *contents, ppl_error *error)
{
    struct place place;
    if (!path || !locate(path, &place))
        return path ? ppl_file_check(path, error) : PPL_OK;
    PPL_TRY(enter(outputs, &place, path, (struct named_file){role, true, NULL}, error));
    int folder = -1;
    PPL_TRY(open_folder(outputs, &place, &folder, error));
    if (!lock_name(folder, place.name) || is_written_in_place(path))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: %s is locked: another run is writing it", role,
                        path);
    /* A log needs no draft, so its folder need not be writable. */
    if (!contents || contents->kind != PPL_FILE_LOG || access(path, W_OK) != 0)
        PPL_TRY(ppl_file_check(path, error));

    bool moves_aside = false;
    if (stat(path, &place.file) == 0 && place.file.st_size > 0) /* now that it cannot change */
        PPL_TRY(judge(role, path, contents ? contents : &(ppl_provenance){.run = UINT64_MAX},
                      &moves_aside, error));
    char **const to_move = &outputs->files[ppl_labels_count(outputs->keys) - 1].to_move;
    return moves_aside && !(*to_move = strdup(place.path)) ? PPL_OUT_OF_MEMORY(error) : PPL_OK;
}

static bool is_taken(const ppl_outputs *outputs, const char *path)
{
    struct place place;
    return lstat(path, &place.file) == 0 ||
           (locate(path, &place) && ppl_labels_find(outputs->keys, place.key) != PPL_NONE);
}

static ppl_status move_aside(const ppl_outputs *outputs, const char *path, char aside[PATH_MAX],
                             ppl_error *error)
{
    unsigned number = 1;
    do {
        char infix[16];
        snprintf(infix, sizeof infix, "old%u", number++);
        snprintf(aside, PATH_MAX, "%s", path);
        PPL_TRY(ppl_file_add_infix(PATH_MAX, aside, infix, error));
    } while (is_taken(outputs, aside));
    if (rename(path, aside) == 0)
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_ARGUMENT, "%s is from an earlier run, and cannot be moved: %s",
                    path, strerror(errno));
}

ppl_status ppl_outputs_clear(ppl_outputs *outputs, void (*notice)(void *user, const char *text),
                             void *user, ppl_error *error)
{
    for (uint32_t i = 0; i < ppl_labels_count(outputs->keys); i++) {
        char **const path = &outputs->files[i].to_move;
        if (!*path)
            continue;
        char aside[PATH_MAX];
        PPL_TRY(move_aside(outputs, *path, aside, error));
        ppl_error told;
        ppl_fail(&told, PPL_OK, "the earlier %s is now %s", *path, aside);
        if (notice)
            notice(user, told.message);
        free(*path);
        *path = NULL;
    }
    return PPL_OK;
}
