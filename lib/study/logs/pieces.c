#include "study/logs/pieces.h"

#include "base/grow.h"
#include "io/provenance.h"

#include <errno.h>
#include <ppl/csv.h>
#include <ppl/file.h>
#include <sys/stat.h>

enum { RUN, STEP, NEXT = 4, BLOCK_SIZE = 1 << 16 };

/* Reads the header, and finds where the last whole row ends. */
static ppl_status read_ends(struct ppl_pieces *pieces, const char *path, FILE *file, off_t size,
                            ppl_error *error)
{
    char block[BLOCK_SIZE] = "";
    if (!fgets(block, sizeof block, file) || strstr(block, PPL_LOG_START) != block ||
        strchr(block, '\r') || !strchr(block, '\n'))
        return PPL_FAIL(error, PPL_E_FORMAT, "%s is not a log as --log wrote it", path);
    if (!pieces->header && !(pieces->header = strdup(block)))
        return PPL_OUT_OF_MEMORY(error);
    pieces->header_path = pieces->header_path ? pieces->header_path : path;
    if (strcmp(block, pieces->header) != 0)
        return PPL_FAIL(error, PPL_E_FORMAT,
                        "%s and %s have different columns, so they are not of one study",
                        pieces->header_path, path);

    const off_t tail = size > BLOCK_SIZE ? size - BLOCK_SIZE : 0;
    const size_t got = fseeko(file, tail, SEEK_SET) == 0 ? fread(block, 1, sizeof block, file) : 0;
    const char *const newline = memrchr(block, '\n', got);
    if (!newline)
        return PPL_FAIL(error, PPL_E_FORMAT, "%s ends in something that is no row", path);
    pieces->whole_size = (uint64_t)(tail + (newline - block) + 1);
    pieces->is_cut = pieces->whole_size < (uint64_t)size;
    return PPL_OK;
}

static ppl_status read_rows(struct ppl_pieces *pieces, const char *path, ppl_csv *csv,
                            ppl_error *error)
{
    uint32_t study_column = 0;
    const bool has_study = ppl_csv_find(csv, "study", &study_column, NULL) == PPL_OK;
    uint32_t length_column = STEP;
    if (!strstr(pieces->header, ",missing_bits"))
        ppl_csv_find(csv, "trial", &length_column, NULL);
    struct ppl_piece *last = NULL;
    for (uint64_t at = strlen(pieces->header); at < pieces->whole_size; at = last->end) {
        const char *const *fields = NULL;
        uint64_t run = 0;
        uint64_t step = 0;
        PPL_TRY(ppl_csv_next(csv, &fields, error));
        if (!fields)
            break;
        PPL_TRY(ppl_csv_whole(csv, RUN, UINT64_MAX, &run, error));
        PPL_TRY(ppl_csv_whole(csv, STEP, UINT64_MAX, &step, error));
        const char *const study = has_study ? fields[study_column] : "";
        if (!last || run != last->run || step != last->last_step + 1 ||
            strcmp(study, last->study) != 0) {
            PPL_TRY(PPL_GROW(pieces->piece, pieces->capacity, pieces->count + 1, error));
            last = &pieces->piece[pieces->count++];
            *last = (struct ppl_piece){.run = run, .first_step = step, .path = path, .start = at};
            snprintf(last->study, sizeof last->study, "%s", study);
        }
        last->last_step = step;
        PPL_TRY(ppl_csv_whole(csv, length_column, UINT64_MAX, &last->length, error));
        last->end = ppl_csv_offset(csv);
        if (step == pieces->sought_step && run == pieces->sought_run &&
            ppl_csv_whole(csv, NEXT, UINT32_MAX, &pieces->state_found, NULL) == PPL_OK)
            pieces->state_found++;
    }
    return PPL_OK;
}

ppl_status ppl_pieces_read(struct ppl_pieces *pieces, const char *path, ppl_error *error)
{
    struct stat about = {0};
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s is not a regular file", path);
    FILE *const file = fopen(path, "rbe");
    if (!file)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: %s", path, strerror(errno));
    ppl_status status = read_ends(pieces, path, file, about.st_size, error);
    fclose(file);
    PPL_TRY(status);

    ppl_csv *csv = NULL;
    const ppl_csv_options options = {.size = sizeof options, .header = PPL_CSV_HEADER_YES};
    PPL_TRY(ppl_csv_open(path, &options, &csv, error));
    status = read_rows(pieces, path, csv, error);
    ppl_csv_free(csv);
    return status;
}

static int compare(uint64_t one, uint64_t other)
{
    return (one > other) - (one < other);
}

static int by_run_and_step(const void *one, const void *other)
{
    const struct ppl_piece *const a = one;
    const struct ppl_piece *const b = other;
    return a->run != b->run                 ? compare(a->run, b->run)
           : a->first_step != b->first_step ? compare(a->first_step, b->first_step)
                                            : compare(a->start, b->start);
}

bool ppl_pieces_sort(struct ppl_pieces *pieces)
{
    for (size_t i = 1; i < pieces->count; i++)
        if (by_run_and_step(&pieces->piece[i - 1], &pieces->piece[i]) > 0) {
            qsort(pieces->piece, pieces->count, sizeof *pieces->piece, by_run_and_step);
            return true;
        }
    return false;
}

static bool copy_piece(const struct ppl_piece *piece, FILE *output)
{
    char block[BLOCK_SIZE];
    FILE *const file = fopen(piece->path, "rbe");
    bool is_sound = file && fseeko(file, (off_t)piece->start, SEEK_SET) == 0;
    for (uint64_t at = piece->start; is_sound && at < piece->end; at += sizeof block) {
        const size_t size =
            piece->end - at < sizeof block ? (size_t)(piece->end - at) : sizeof block;
        is_sound = fread(block, 1, size, file) == size && fwrite(block, 1, size, output) == size;
    }
    if (file)
        fclose(file);
    return is_sound;
}

static ppl_status copy_pieces(void *user, FILE *output, ppl_error *error)
{
    const struct ppl_pieces *const pieces = user;
    fputs(pieces->header, output);
    for (size_t i = 0; i < pieces->count; i++)
        if (!copy_piece(&pieces->piece[i], output))
            return PPL_FAIL(error, PPL_E_SYSTEM, "cannot copy %s: %s", pieces->piece[i].path,
                            strerror(errno));
    return PPL_OK;
}

ppl_status ppl_pieces_write(struct ppl_pieces *pieces, const char *path, ppl_error *error)
{
    return ppl_file_write(path, copy_pieces, pieces, error);
}

void ppl_pieces_release(struct ppl_pieces *pieces)
{
    free(pieces->piece);
    free(pieces->header);
}
