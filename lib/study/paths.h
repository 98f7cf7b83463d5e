/* What a study's files are called. */
#ifndef PPL_STUDY_PATHS_H
#define PPL_STUDY_PATHS_H

#include "study/state.h"

#include <inttypes.h>

/*
 * Gives the file of a variant, or of one run of it unless that is PPL_NOT_GIVEN. Where there are
 * several, their names go before the extension, as in maze.vi.run3.ppl. No base gives "".
 */
static inline ppl_status ppl_study_path(const struct ppl_study_state *study,
                                        const struct ppl_study_variant *variant, uint64_t run,
                                        const char *base, char path[PATH_MAX], ppl_error *error)
{
    char infix[32];
    snprintf(infix, sizeof infix, "run%" PRIu64, run);
    if (snprintf(path, PATH_MAX, "%s", base ? base : "") >= PATH_MAX || (base && !base[0]))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a file's name is empty or too long");
    if (base && variant->name)
        PPL_TRY(ppl_file_add_infix(PATH_MAX, path, variant->name, error));
    return base && run != PPL_NOT_GIVEN && study->config.runs > 1
               ? ppl_file_add_infix(PATH_MAX, path, infix, error)
               : PPL_OK;
}

/* A report needs a checkpoint of the first run, even where none was asked for. */
static inline ppl_status ppl_study_save_path(const struct ppl_study_state *study,
                                             const struct ppl_study_variant *variant, uint64_t run,
                                             char path[PATH_MAX], ppl_error *error)
{
    const bool needs_one =
        study->own_save[0] && (study->is_on_robot || run == study->config.first_run);
    return ppl_study_path(study, variant, run, needs_one ? study->own_save : study->config.save,
                          path, error);
}

static inline ppl_status ppl_study_log_path(const struct ppl_study_state *study,
                                            const struct ppl_study_variant *variant,
                                            char path[PATH_MAX], ppl_error *error)
{
    return ppl_study_path(study, variant, PPL_NOT_GIVEN,
                          study->own_log[0] ? study->own_log : study->config.log, path, error);
}

#endif
