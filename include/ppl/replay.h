/**
 * ppl/replay.h - learning from a recorded log
 *
 * This is part of the optional library ppl-io. A row of the CSV file holds a state and the action
 * taken in it; the next row of the same episode holds the outcome. An episode is a run of
 * consecutive rows, unless the setting interleaved is given. The file is surveyed when it is
 * opened, for its types, labels and ranges, and then streamed through an explorer.
 *
 *     const ppl_setting settings[] = {{"state", "node"}, {"episode", "bout"}, {NULL, NULL}};
 *     ppl_replay_open("mouse.csv", settings, NULL, NULL, &replay, &error);
 *     ppl_agent_new(ppl_explorer_type(), ppl_replay_describe(replay), NULL, seed, &agent, &error);
 *     ppl_replay_run(replay, agent, NULL, &error);
 *     ppl_replay_summarise(replay, &summary);
 *
 * A file that ppl_log wrote needs no settings: its next, episode and run columns are honoured.
 * Without an action column the explorer has one action, and the move made counts as the choice.
 */
#ifndef PPL_REPLAY_H
#define PPL_REPLAY_H

#include <ppl/choices.h>
#include <ppl/run.h>

/** The file, and the present run of it as far as it has been replayed. */
typedef struct ppl_replay_summary {
    uint64_t rows;    /* in the file */
    uint64_t runs;    /* in the file: 1 unless it has several runs or subjects */
    uint64_t run;     /* the present one's number */
    uint64_t skipped; /* rows that lacked a state or an action, or were not the table's */

    /* Retired: 0 and NaN. Choices are judged by ppl/choices.h. */
    uint64_t choices;
    double agreement, chance, z_score, chosen_bits, random_bits, best_bits;
} ppl_replay_summary;

typedef struct ppl_replay ppl_replay;

/** Returns the table of a replay's settings, a constant. Cost: O(1). */
PPL_API const ppl_setting_info *ppl_replay_settings(void);

/**
 * Surveys a file or pipe, and makes a replay of it that the caller frees. To teach an agent that
 * has learned before, give its sizes, and the notes of its earlier replay if it had one; else both
 * are NULL. Settings left out then come from the notes, and one that would change what states or
 * actions mean is refused. A pipe is kept in a temporary file. Cost: O(file) time, O(model) memory.
 */
PPL_API ppl_status ppl_replay_open(const char *path, const ppl_setting *settings,
                                   const ppl_body_info *sizes, const ppl_setting *notes,
                                   ppl_replay **replay, ppl_error *error);

/**
 * The same for a new learner and another subject's file. The states and actions of the earlier one
 * are added to its own and keep their numbers, so that one log can hold both.
 * Cost: O(file) time, O(model) memory.
 */
PPL_API ppl_status ppl_replay_open_after(const ppl_replay *earlier, const char *path,
                                         const ppl_setting *settings, ppl_replay **replay,
                                         ppl_error *error);

/**
 * Replaces an earlier replay that has yet to run, even a pipe's, if it lacks some states or actions
 * of the last. Cost: O(file) time, O(model) memory.
 */
PPL_API ppl_status ppl_replay_match(const ppl_replay *last, const ppl_setting *settings,
                                    ppl_replay **replay, ppl_error *error);

/** Closes the file and frees a replay. Cost: O(1). */
PPL_API void ppl_replay_free(ppl_replay *replay);

/** Returns the sizes to make the explorer with, borrowed for the replay's life. Cost: O(1). */
PPL_API const ppl_body_info *ppl_replay_describe(const ppl_replay *replay);

/** Returns a hash of the file's states and actions, however they are spelt. Cost: O(1). */
PPL_API uint64_t ppl_replay_fingerprint(const ppl_replay *replay);

/** Returns an action's name in the file, borrowed, or NULL if it goes by number. Cost: O(1). */
PPL_API const char *ppl_replay_action_name(const ppl_replay *replay, uint32_t action);

/**
 * Returns the name of one of the columns that bins has cut, or NULL past the last, and lends its
 * rising cuts. A value's level is how many of them it reaches. Cost: O(columns).
 */
PPL_API const char *ppl_replay_cuts(const ppl_replay *replay, uint32_t index, uint32_t *count,
                                    const double **cuts);

/**
 * Makes a body, which the caller frees before the replay, that cannot act but gives the file's
 * names. States have them in a log of our own, and where they count from 1. Cost: O(1).
 */
PPL_API ppl_status ppl_replay_open_names(ppl_replay *replay, ppl_body **body, ppl_error *error);

/**
 * Returns the settings, columns, labels and cuts between levels, borrowed, as notes for a
 * checkpoint, so that a later file can be read alike. Cost: O(1).
 */
PPL_API const ppl_setting *ppl_replay_notes(const ppl_replay *replay);

/**
 * Returns a line that the user should be told about how the file was read, such as which rows are
 * skipped; NULL past the last. All are known once the replay is open, and are borrowed for its
 * life. Cost: O(1).
 */
PPL_API const char *ppl_replay_notice(const ppl_replay *replay, uint32_t index);

/** Returns the present run's cell in the subject column, borrowed, or NULL. Cost: O(1). */
PPL_API const char *ppl_replay_subject(const ppl_replay *replay);

/**
 * Begins a subject in choices, as ppl_choices_begin does, and has the present run's steps noted
 * there. The record must outlive that run. Cost: O(actions).
 */
PPL_API ppl_status ppl_replay_note_choices(ppl_replay *replay, ppl_choices *choices,
                                           const char *subject, const ppl_agent *agent,
                                           uint64_t most_steps, ppl_error *error);

/**
 * Fits a record if need be, and writes a CSV file with a row for each option of each choice: its
 * terms, its probability, and whether it was chosen. Cost: O(options x terms), after the fit.
 */
PPL_API ppl_status ppl_replay_write_options(ppl_choices *choices, const char *path,
                                            ppl_error *error);

/**
 * Teaches an explorer the rest of the present run, or as many steps as options allows. Of the
 * options, which may be NULL, only steps, on_step and user apply. After a failure of the agent or
 * of on_step, another call goes on with no step lost. Cost: O(rows x actions).
 */
PPL_API ppl_status ppl_replay_run(ppl_replay *replay, ppl_agent *agent,
                                  const ppl_run_options *options, ppl_error *error);

/**
 * Goes on to the next run, which is for a fresh explorer, or gives PPL_E_ARGUMENT after the last.
 * Cost: O(rows passed over).
 */
PPL_API ppl_status ppl_replay_next_run(ppl_replay *replay, ppl_error *error);

/** Gives the counts of rows and runs. Cost: O(1). */
PPL_API void ppl_replay_summarise(const ppl_replay *replay, ppl_replay_summary *summary);

#endif
