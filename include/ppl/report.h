/**
 * ppl/report.h - figures and one HTML page, from logs and checkpoints
 *
 * This is the optional library ppl-report. It runs the programs gnuplot and dot, found on the
 * PATH, without a shell. Text from the inputs stays text in everything that it writes.
 *
 *     ppl_report_new(&report, &error);
 *     ppl_report_add(report, NULL, "run.csv", &error);
 *     ppl_report_add(report, NULL, "run.ppl", &error);
 *     ppl_report_write_page(report, "run.html", &error);
 *     ppl_report_free(report);
 *
 * Inputs are gathered into series, which are compared side by side. Inputs of one name make one
 * series, and so do the shards of a study, and a log with its checkpoint. Files of different
 * studies never do. Logs are read when the first result is written, in memory that does not grow
 * with their length. Their columns, and whether an agent lends a model, decide the figures.
 */
#ifndef PPL_REPORT_H
#define PPL_REPORT_H

#include <ppl/choices.h>
#include <ppl/registry.h>
#include <ppl/settings.h>

/** The kind of file that a figure is written as. */
typedef enum ppl_report_format { PPL_REPORT_SVG, PPL_REPORT_PNG, PPL_REPORT_PDF } ppl_report_format;

typedef struct ppl_report ppl_report;

/**
 * Finds out now whether gnuplot and dot can be run. If not, it gives PPL_E_UNSUPPORTED and names
 * the package to install. Cost: starting both.
 */
PPL_API ppl_status ppl_report_check_tools(ppl_error *error);

/**
 * Finds out now whether a page may replace what is at path, which may be NULL. A file whose name
 * and contents are both unlike a page's gives PPL_E_ARGUMENT. Cost: O(1).
 */
PPL_API ppl_status ppl_report_check_page(const char *path, ppl_error *error);

/** Returns the settings that ppl_report_configure takes, a constant. Cost: O(1). */
PPL_API const ppl_setting_info *ppl_report_settings(void);

/** Makes an empty report, which the caller frees. Cost: O(1). */
PPL_API ppl_status ppl_report_new(ppl_report **report, ppl_error *error);

/** Frees a report. Cost: O(1). */
PPL_API void ppl_report_free(ppl_report *report);

/** Replaces the report's settings by a copy of these, which may be NULL. Cost: O(settings). */
PPL_API ppl_status ppl_report_configure(ppl_report *report, const ppl_setting *settings,
                                        ppl_error *error);

/** Lets later settings and inputs name registry's types. It must outlive the report. Cost: O(1). */
PPL_API void ppl_report_use_registry(ppl_report *report, const ppl_registry *registry);

/**
 * Adds a log or a checkpoint, told apart by content, to the series called name. With NULL the
 * file's stem names it. The file must be a regular one, and last until the report is written.
 * Cost: O(1) for a log, O(size) for a checkpoint.
 */
PPL_API ppl_status ppl_report_add(ppl_report *report, const char *name, const char *path,
                                  ppl_error *error);

/**
 * Adds a comparison of accounts to the page, under the names of its series and of the files that
 * were fitted. All three must outlive the report. Cost: O(1).
 */
PPL_API ppl_status ppl_report_add_choices(ppl_report *report, const char *name, const char *files,
                                          const ppl_choice_fit *fit, ppl_error *error);

/**
 * Writes one self-contained page, and each figure with its data as CSV into folder, which is made
 * if need be. Either may be NULL. Every file is claimed as in ppl/outputs.h, and every figure
 * drawn, before the first is written, and each is replaced whole or not at all. No input, world of
 * a checkpoint, log or checkpoint is written over, and a page replaces only a page. Files of
 * different studies in one series give PPL_E_FORMAT, as do runs that are doubled, or missing among
 * shards. Cost: O(size of the inputs), and a program run for each figure.
 */
PPL_API ppl_status ppl_report_write(ppl_report *report, const char *page, const char *folder,
                                    ppl_report_format format, ppl_error *error);

/** As ppl_report_write, for a page alone. Cost: as that. */
PPL_API ppl_status ppl_report_write_page(ppl_report *report, const char *path, ppl_error *error);

/** As ppl_report_write, for figures alone. Cost: as that. */
PPL_API ppl_status ppl_report_write_figures(ppl_report *report, const char *folder,
                                            ppl_report_format format, ppl_error *error);

/**
 * Sorts the numbers of the runs found in shards, and checks that they are first_run and the next
 * ones, each once: expected in all, or any number if that is 0. Otherwise it gives PPL_E_FORMAT
 * and names the runs that are missing, doubled or outside. Cost: O(count log count).
 */
PPL_API ppl_status ppl_report_check_runs(size_t count, uint64_t *runs, uint64_t first_run,
                                         uint64_t expected, ppl_error *error);

#endif
