/* The logs of shards as one log: each run's bytes, copied in the order of the runs. */
#include "base/check.h"
#include "io/provenance.h"
#include "study/logs/pieces.h"
#include "study/results/extent.h"

#include <inttypes.h>
#include <ppl/report.h>
#include <ppl/study.h>
#include <stdlib.h>
#include <sys/stat.h>

struct merger {
    struct ppl_pieces pieces;
    struct ppl_pieces replaced; /* of the log that has the output's name */
    ppl_outputs *outputs;
    uint64_t *runs;
    void (*notice)(void *user, const char *text);
    void *user;
};

static ppl_status check_alike(const struct ppl_piece *one, const struct ppl_piece *other,
                              ppl_error *error)
{
    if (ppl_is_same_study(one->study, other->study))
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_FORMAT,
                    "%s and %s are not of one study: their seeds or settings differ (%s and %s)",
                    one->path, other->path, one->study, other->study);
}

/* A robot's steps past its checkpoint were real, so within its log their numbers may come again. */
static ppl_status check_seam(const struct ppl_piece *before, const struct ppl_piece *piece,
                             ppl_error *error)
{
    if (piece->path != before->path)
        PPL_TRY(check_alike(before, piece, error));
    const bool may_overlap = piece->path == before->path && ppl_is_robots(piece->study);
    if (piece->first_step == before->last_step + 1 ||
        (may_overlap && piece->first_step <= before->last_step))
        return PPL_OK;
    return PPL_FAIL(error, PPL_E_FORMAT,
                    "run %" PRIu64 " stops at step %" PRIu64 " in %s, but goes on at step %" PRIu64
                    " in %s",
                    piece->run, before->last_step, before->path, piece->first_step, piece->path);
}

/* A run's settings may have changed on resuming, but all runs must begin alike and end alike. */
static ppl_status check_runs(struct merger *merger, struct ppl_extent extent, ppl_error *error)
{
    const struct ppl_piece *const first = merger->pieces.piece;
    const struct ppl_piece *const end = first + merger->pieces.count;
    if (!(merger->runs = calloc(merger->pieces.count + 1, sizeof *merger->runs)))
        return PPL_OUT_OF_MEMORY(error);
    size_t count = 0;
    for (const struct ppl_piece *piece = first, *start = NULL; piece != end; piece++) {
        const bool is_doubled = count > 1 && merger->runs[count - 2] == piece->run;
        if (!start || piece->run != start->run || piece->first_step == start->first_step) {
            PPL_TRY(check_alike(first, start = piece, error));
            merger->runs[count++] = piece->run;
        } else if (!is_doubled) {
            PPL_TRY(check_seam(piece - 1, piece, error));
        }
        if (piece + 1 == end || piece[1].run != piece->run)
            PPL_TRY(check_alike(piece, end - 1, error));
    }
    return ppl_report_check_runs(count, merger->runs, extent.first_run, extent.runs, error);
}

/* A log does not say whether a run stopped by itself, so this cannot be refused. */
static void tell_of_unequal_runs(const struct merger *merger)
{
    const struct ppl_piece *const last = merger->pieces.piece + merger->pieces.count - 1;
    const struct ppl_piece *piece = merger->pieces.piece;
    while (piece != last && (piece[1].run == piece->run || piece->length == last->length))
        piece++;
    ppl_error told;
    ppl_fail(&told, PPL_OK,
             "run %" PRIu64 " in %s is of length %" PRIu64 ", but run %" PRIu64 " in %s of %" PRIu64
             ": unless runs stop by themselves, a shard was interrupted or given another length",
             piece->run, piece->path, piece->length, last->run, last->path, last->length);
    if (piece != last)
        merger->notice(merger->user, told.message);
}

/* A log of the same study is replaced only by one that holds it all, as on merging again. */
static ppl_status check_nothing_lost(struct merger *merger, const char *output, ppl_error *error)
{
    PPL_TRY(ppl_pieces_read(&merger->replaced, output, error));
    ppl_pieces_sort(&merger->replaced);
    const struct ppl_piece *kept = merger->pieces.piece;
    const struct ppl_piece *const end = kept + merger->pieces.count;
    for (size_t i = 0; i < merger->replaced.count; i++) {
        const struct ppl_piece *const old = &merger->replaced.piece[i];
        while (kept != end && (kept->run < old->run ||
                               (kept->run == old->run && kept->last_step < old->last_step)))
            kept++;
        if (kept == end || kept->run != old->run || strcmp(kept->study, old->study) != 0)
            return PPL_FAIL(error, PPL_E_ARGUMENT,
                            "--merge would write over %s, which is another shard: the inputs lack "
                            "its run %" PRIu64,
                            output, old->run);
    }
    return PPL_OK;
}

static ppl_status merge(struct merger *merger, size_t count, const char *const *paths,
                        struct ppl_extent extent, const char *output, ppl_error *error)
{
    PPL_TRY(ppl_outputs_new(&merger->outputs, error));
    for (size_t i = 0; i < count; i++) {
        PPL_TRY(ppl_outputs_spare(merger->outputs, "a shard", paths[i], error));
        PPL_TRY(ppl_pieces_read(&merger->pieces, paths[i], error));
        if (merger->pieces.is_cut)
            return PPL_FAIL(error, PPL_E_FORMAT,
                            "%s ends in the middle of a row: run that shard again", paths[i]);
    }
    ppl_pieces_sort(&merger->pieces);
    PPL_TRY(check_runs(merger, extent, error));

    ppl_provenance contents = {.kind = PPL_FILE_LOG, .run = extent.first_run, .is_shard = true};
    if (merger->pieces.count > 0)
        memcpy(contents.study, merger->pieces.piece->study, sizeof contents.study);
    struct stat about;
    ppl_provenance old = {0};
    if (stat(output, &about) == 0 && S_ISREG(about.st_mode))
        PPL_TRY(ppl_file_provenance(output, &old, error));
    contents.continues = old.kind == PPL_FILE_LOG && ppl_is_same_study(old.study, contents.study);
    PPL_TRY(ppl_outputs_claim(merger->outputs, "--merge", output, &contents, error));
    if (contents.continues)
        PPL_TRY(check_nothing_lost(merger, output, error));
    PPL_TRY(ppl_outputs_clear(merger->outputs, merger->notice, merger->user, error));
    if (merger->notice && merger->pieces.count > 0)
        tell_of_unequal_runs(merger);
    return ppl_pieces_write(&merger->pieces, output, error);
}

ppl_status ppl_study_merge_logs(size_t count, const char *const *paths, const ppl_setting *settings,
                                const char *output, void (*notice)(void *user, const char *text),
                                void *user, ppl_error *error)
{
    struct ppl_extent extent;
    PPL_TRY(ppl_extent_read(settings, &extent, error));
    if (count == 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no shard to merge");
    struct merger merger = {.notice = notice, .user = user};
    const ppl_status status = merge(&merger, count, paths, extent, output, error);
    ppl_pieces_release(&merger.pieces);
    ppl_pieces_release(&merger.replaced);
    ppl_outputs_free(merger.outputs);
    free(merger.runs);
    return status;
}
