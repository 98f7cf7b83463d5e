/* The logs of shards as one log: each run's bytes, copied in the order of the runs. */
#include "common/outputs.h"
#include "common/program.h"
#include "report/shards.h"

#include <errno.h>
#include <inttypes.h>
#include <ppl/file.h>
#include <ppl/report.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Consecutive rows of one run. A study that was resumed has several pieces of each. */
struct piece {
    uint64_t run, first_step, last_step;
    const char *path;
    off_t start, end;
};

struct index {
    const char *header, *header_path;
    struct piece *pieces;
    size_t count, capacity;
};

static FILE *open_shard(const char *path)
{
    struct stat about;
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        refuse("%s is not a regular file", path);
    FILE *const file = fopen(path, "rbe");
    if (!file)
        refuse("%s: %s", path, strerror(errno));
    return file;
}

static void add_piece(struct index *index, struct piece piece)
{
    if (index->count == index->capacity) {
        struct piece *const larger = lasting(index->capacity = 2 * index->count + 64, sizeof piece);
        for (size_t i = 0; i < index->count; i++)
            larger[i] = index->pieces[i];
        index->pieces = larger;
    }
    index->pieces[index->count++] = piece;
}

static void check_header(struct index *index, const char *path, const char *header)
{
    if (strncmp(header, "run,step,", strlen("run,step,")) != 0 || strchr(header, '\r'))
        refuse("%s is not a log as --log wrote it, so its bytes cannot be merged", path);
    if (!index->header) {
        index->header = lasting_text("%s", header);
        index->header_path = path;
    }
    if (strcmp(header, index->header) != 0)
        refuse("%s and %s have different columns, so they are not of one study", index->header_path,
               path);
}

static bool has_odd_quotes(const char *line)
{
    bool is_odd = false;
    for (; (line = strchr(line, '"')); line++)
        is_odd = !is_odd;
    return is_odd;
}

static void index_shard(struct index *index, const char *path)
{
    FILE *const file = open_shard(path);
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getline(&line, &capacity, file);
    check_header(index, path, length > 0 ? line : "");
    const size_t first = index->count;
    bool is_quoted = false;
    off_t at = length;
    for (uint64_t number = 2; (length = getline(&line, &capacity, file)) > 0; number++) {
        if (line[length - 1] != '\n')
            refuse("%s ends in the middle of a row: run that shard again", path);
        if (!is_quoted) {
            char *comma = NULL;
            const uint64_t run = strtoull(line, &comma, 10);
            if (line[0] < '0' || line[0] > '9' || *comma != ',')
                refuse("%s: line %" PRIu64 " does not start with a run's number", path, number);
            const uint64_t step = strtoull(comma + 1, NULL, 10);
            if (index->count == first || run != index->pieces[index->count - 1].run || step == 1)
                add_piece(index, (struct piece){run, step, step, path, at, at});
            index->pieces[index->count - 1].last_step = step;
        }
        is_quoted ^= has_odd_quotes(line);
        index->pieces[index->count - 1].end = at += length;
    }
    if (!feof(file))
        refuse("%s: %s", path, strerror(errno));
    free(line);
    fclose(file);
}

static int by_run_and_step(const void *one, const void *other)
{
    const struct piece *const a = one;
    const struct piece *const b = other;
    if (a->run != b->run)
        return a->run > b->run ? 1 : -1;
    return (a->first_step > b->first_step) - (a->first_step < b->first_step);
}

/* Whether a piece goes on with the run of the one before it, and so is no second copy of it. */
static bool goes_on(const struct piece *before, const struct piece *piece)
{
    if (piece->run != before->run || piece->first_step == before->first_step)
        return false;
    if (piece->first_step != before->last_step + 1)
        refuse("run %" PRIu64 " stops at step %" PRIu64 " in %s, but goes on at step %" PRIu64
               " in %s",
               piece->run, before->last_step, before->path, piece->first_step, piece->path);
    return true;
}

static bool copy_piece(const struct piece *piece, FILE *output)
{
    char block[1 << 16];
    FILE *const file = fopen(piece->path, "rbe");
    bool sound = file && fseeko(file, piece->start, SEEK_SET) == 0;
    for (off_t left = piece->end - piece->start; sound && left > 0; left -= (off_t)sizeof block) {
        const size_t size = left < (off_t)sizeof block ? (size_t)left : sizeof block;
        sound = fread(block, 1, size, file) == size && fwrite(block, 1, size, output) == size;
    }
    if (file)
        fclose(file);
    return sound;
}

/* A log may be too large for memory, so it is written beside its place and then moved there. */
static ppl_status write_log(const struct index *index, const char *path, ppl_error *error)
{
    struct stat about;
    const bool is_direct = lstat(path, &about) == 0 && !S_ISREG(about.st_mode);
    const char *const draft = is_direct ? path : lasting_text("%s.%d.part", path, (int)getpid());
    FILE *const file = fopen(draft, is_direct ? "wbe" : "wbex");
    bool sound = file && fputs(index->header, file) >= 0;
    for (size_t i = 0; sound && i < index->count; i++)
        sound = copy_piece(&index->pieces[i], file);
    sound = file && fclose(file) == 0 && sound;
    if (sound && (is_direct || rename(draft, path) == 0))
        return PPL_OK;
    ppl_fail(error, PPL_E_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    if (file && !is_direct)
        unlink(draft);
    return PPL_E_SYSTEM;
}

void merge_logs(const struct command_line *line, struct whole_study study, const char *output)
{
    ppl_error error = {""};
    struct index index = {0};
    for (int i = 0; i < line->operand_count; i++)
        if (same_file(output, line->operands[i]))
            refuse("%s is an input, and is not written over", output);
    must(ppl_file_check(output, &error), &error);
    for (int i = 0; i < line->operand_count; i++)
        index_shard(&index, line->operands[i]);

    if (index.count > 0)
        qsort(index.pieces, index.count, sizeof *index.pieces, by_run_and_step);
    uint64_t *const runs = lasting(index.count + 1, sizeof *runs);
    size_t run_count = 0;
    for (size_t i = 0; i < index.count; i++)
        if (i == 0 || !goes_on(&index.pieces[i - 1], &index.pieces[i]))
            runs[run_count++] = index.pieces[i].run;
    must(ppl_report_check_runs(run_count, runs, study.first_run, study.runs, &error), &error);
    must(write_log(&index, output, &error), &error);
}
