/**
 * ppl/log.h - a CSV row for every step
 *
 * This is part of the optional library ppl-io. A log works with any agent and body. Its columns
 * are run, step, state, action and next; the agent's trace; the episode; what else the body
 * reports; the study that it belongs to; and each sensor's exact values, before and after the step.
 * Other real numbers have 12 significant digits, and a value that is NaN is left empty.
 *
 *     ppl_log_open("run.csv", agent, body, &log, &error);
 *     options.on_step = ppl_log_step;
 *     options.user = log;
 *     ppl_run(agent, body, &options, &error);
 *     ppl_log_flush(log, &error);
 *     ppl_log_free(log);
 *
 * Rows are gathered and written in blocks, but those of a physical body are written at once.
 * A label that a spreadsheet would take for a formula, or would change, starts with an apostrophe.
 */
#ifndef PPL_LOG_H
#define PPL_LOG_H

#include <ppl/run.h>

typedef struct ppl_log ppl_log;

/**
 * Claims the file at path by the rules of ppl_outputs, and makes a log with its header there. The
 * caller frees it. Agent and body, which may be NULL, must outlive it. Cost: O(columns).
 */
PPL_API ppl_status ppl_log_open(const char *path, const ppl_agent *agent, ppl_body *body,
                                ppl_log **log, ppl_error *error);

/**
 * As ppl_log_open, but claims nothing, writes no header, names no study, and leaves the descriptor
 * open when freed. Extra names further columns, in a list that ends with NULL or is NULL. Cost:
 * O(columns).
 */
PPL_API ppl_status ppl_log_new(int descriptor, const ppl_agent *agent, ppl_body *body,
                               const char *const *extra, ppl_log **log, ppl_error *error);

/** As ppl_log_new, for rows that name a study, as ppl_study_id gives it. Cost: O(columns). */
PPL_API ppl_status ppl_log_new_in(const char *study, int descriptor, const ppl_agent *agent,
                                  ppl_body *body, const char *const *extra, ppl_log **log,
                                  ppl_error *error);

/** Writes what it can of the gathered rows, and frees a log. Cost: O(1). */
PPL_API void ppl_log_free(ppl_log *log);

/** Returns the header line with its newline, borrowed for the log's life. Cost: O(1). */
PPL_API const char *ppl_log_header(const ppl_log *log);

/**
 * Adds the row of the step just made, with a value for each extra column, or NULL to leave them
 * empty. It allocates nothing. Cost: O(columns).
 */
PPL_API ppl_status ppl_log_write(ppl_log *log, const ppl_step *step, const double *extra,
                                 ppl_error *error);

/** As ppl_log_write, in the form of a run's on_step. Cost: O(columns). */
PPL_API ppl_status ppl_log_step(void *log, const ppl_step *step, ppl_error *error);

/** Writes the gathered rows. Call it last, to learn whether all were written. Cost: O(1). */
PPL_API ppl_status ppl_log_flush(ppl_log *log, ppl_error *error);

#endif
