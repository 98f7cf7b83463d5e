#include "common/outputs.h"

#include "common/program.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <libgen.h>
#include <ppl/checkpoint.h>
#include <ppl/file.h>
#include <ppl/report.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool same_inode(const char *one, const char *other, mode_t kind)
{
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 &&
           (first.st_mode & S_IFMT) == kind && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool same_file(const char *one, const char *other)
{
    if (!one || !other)
        return false;
    if (access(one, F_OK) == 0)
        return same_inode(one, other, S_IFREG);
    /* Not made yet: the same name in the same folder. */
    return strcmp(basename(lasting_text("%s", one)), basename(lasting_text("%s", other))) == 0 &&
           same_inode(dirname(lasting_text("%s", one)), dirname(lasting_text("%s", other)),
                      S_IFDIR);
}

/* The file that an option names; a body's may follow its kind, as in arena:FILE. */
static const char *path_in(const struct command_line *line, const char *option)
{
    const char *const value = given_value(line, option);
    const bool has_kind =
        value && strcmp(option, "body") == 0 && strchr(value, ':') && access(value, F_OK) != 0;
    return has_kind ? strchr(value, ':') + 1 : value;
}

void refuse_clashing_paths(const struct command_line *line)
{
    /* The written ones first. Saving over the checkpoint that was resumed is the usual thing. */
    enum { WRITTEN = 4 };
    static const char *const options[] = {"save", "log",    "export", "report",
                                          "body", "replay", "config", "resume"};
    const size_t count = sizeof options / sizeof options[0];
    for (size_t written = 0; written < WRITTEN; written++)
        for (size_t other = written + 1; other < count - (written == 0); other++)
            if (same_file(path_in(line, options[written]), path_in(line, options[other])))
                refuse("--%s and --%s name the same file, %s", options[written], options[other],
                       path_in(line, options[written]));
}

static const char *with_infix(const char *path, const char *infix)
{
    const char *const slash = strrchr(path, '/');
    const char *const name = slash ? slash + 1 : path;
    const char *const dot = strrchr(name, '.');
    const size_t stem = dot && dot > name ? (size_t)(dot - path) : strlen(path);
    char *const joined = lasting_text("%.*s.%s%s", (int)stem, path, infix, path + stem);
    for (char *letter = joined + stem; letter <= joined + stem + strlen(infix); letter++)
        if (strchr(":/ ", *letter))
            *letter = '-';
    return joined;
}

const char *variant_path(const struct study *study, size_t variant, const char *path)
{
    return path && study->variant_count > 1 ? with_infix(path, study->variants[variant].name)
                                            : path;
}

const char *run_path(const struct study *study, size_t variant, uint64_t run, const char *path)
{
    path = variant_path(study, variant, path);
    return path && study->config.runs > 1 ? with_infix(path, lasting_text("run%" PRIu64, run))
                                          : path;
}

const char *checkpoint_path(const struct study *study, size_t variant, uint64_t run)
{
    const bool for_report = !study->config.save && study->scratch && run == study->config.first_run;
    return run_path(study, variant, run,
                    for_report ? lasting_text("%s/run.ppl", study->scratch) : study->config.save);
}

ppl_status prepare_outputs(struct study *study, ppl_error *error)
{
    if (!study->config.report)
        return PPL_OK;
    TRY(ppl_file_check(study->config.report, error));
    TRY(ppl_report_check_tools(error));
    struct stat log;
    if (study->config.log && stat(study->config.log, &log) == 0 && !S_ISREG(log.st_mode))
        return ppl_fail(error, PPL_E_ARGUMENT, "--report reads the log back, so it must be a file");
    const char *const temporary = getenv("TMPDIR");
    char *const folder = lasting_text("%s/ppl-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(folder))
        return ppl_fail(error, PPL_E_SYSTEM, "cannot make %s: %s", folder, strerror(errno));
    study->scratch = folder;
    if (!study->config.log)
        study->config.log = lasting_text("%s/run.csv", folder);
    return PPL_OK;
}

/* Claims a name that no earlier run has used, by creating its file. */
static ppl_status claim_name(const char *extension, const char **path, ppl_error *error)
{
    char date[32];
    const time_t now = time(NULL);
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime_r(&now, &(struct tm){0}));
    for (unsigned attempt = 1;; attempt++) {
        *path = lasting_text("%s-%s%s.%s", program_invocation_short_name, date,
                             attempt > 1 ? lasting_text("-%u", attempt) : "", extension);
        const int file = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0) {
            close(file);
            return PPL_OK;
        }
        if (errno != EEXIST)
            return ppl_fail(error, PPL_E_ARGUMENT,
                            "a run on a robot is always kept, but %s cannot be written: %s; "
                            "choose places with --save and --log",
                            *path, strerror(errno));
    }
}

ppl_status keep_robot_outputs(struct study *study, ppl_error *error)
{
    if (study->is_on_robot)
        return PPL_OK;
    study->is_on_robot = true;
    struct study_config *const config = &study->config;
    if (!config->save)
        TRY(claim_name("ppl", &config->save, error));
    if (!given_value(study->line, "log"))
        TRY(claim_name("csv", &config->log, error));
    say("keeping a checkpoint in %s and a log in %s", checkpoint_path(study, 0, config->first_run),
        variant_path(study, 0, config->log));
    return PPL_OK;
}

ppl_status set_aside(const char *path, ppl_error *error)
{
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode) || file.st_size == 0)
        return PPL_OK;
    const char *aside = path;
    for (unsigned number = 1; access(aside, F_OK) == 0; number++)
        aside = with_infix(path, lasting_text("old%u", number));
    if (rename(path, aside) != 0)
        return ppl_fail(error, PPL_E_ARGUMENT, "%s is from an earlier run, and cannot be moved: %s",
                        path, strerror(errno));
    say("the earlier %s is now %s", path, aside);
    return PPL_OK;
}

static ppl_status write_report(const struct study *study, ppl_report *report, ppl_error *error)
{
    for (size_t i = 0; i < study->variant_count; i++) {
        const char *const name = study->variants[i].name ? study->variants[i].name : "explorer";
        const char *const checkpoint = checkpoint_path(study, i, study->config.first_run);
        TRY(ppl_report_add(report, name, variant_path(study, i, study->config.log), error));
        if (ppl_checkpoint_is_at(checkpoint))
            TRY(ppl_report_add(report, name, checkpoint, error));
    }
    return ppl_report_write_page(report, study->config.report, error);
}

ppl_status finish_outputs(struct study *study, ppl_error *error)
{
    for (size_t i = 0; i < study->variant_count; i++)
        if (study->variants[i].log_is_open && close(study->variants[i].log_descriptor) != 0)
            return ppl_fail(error, PPL_E_SYSTEM, "cannot write the log: %s", strerror(errno));
    if (!study->config.report)
        return PPL_OK;
    ppl_report *report = NULL;
    TRY(ppl_report_new(&report, error));
    const ppl_status status = write_report(study, report, error);
    ppl_report_free(report);
    return status;
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk)
{
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static void remove_if_unused(const char *claimed)
{
    struct stat file;
    if (claimed && stat(claimed, &file) == 0 && file.st_size == 0)
        unlink(claimed);
}

void remove_scratch(const struct study *study)
{
    if (study->is_on_robot && !given_value(study->line, "save"))
        remove_if_unused(study->config.save);
    if (study->is_on_robot && !given_value(study->line, "log"))
        remove_if_unused(study->config.log);
    if (study->scratch)
        nftw(study->scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}
