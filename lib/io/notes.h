/* Notes of a checkpoint that hold numbers, which studies write and reports draw. */
#ifndef PPL_IO_NOTES_H
#define PPL_IO_NOTES_H

#include "base/c_locale.h"

#include <stdbool.h>
#include <stdlib.h>

/* The number of trials given up, then each trial's steps and optimum. */
#define PPL_TRIALS_NOTE "trials"

/* The steps after which a trial is given up, if they were chosen; else they are at least these. */
#define PPL_MAX_STEPS_NOTE "max-steps"
enum { PPL_SHORTEST_TRIAL_LIMIT = 10000 };

/* Steps and the missing information after them, in pairs. */
#define PPL_CURVE_NOTE "curve"

/* Takes the next number off a note, which may be NULL. Returns false if there is none. */
static inline bool ppl_note_take_number(const char **note, double *number)
{
    if (!*note)
        return false;
    char *end = NULL;
    const locale_t host_locale = ppl_enter_c_locale();
    *number = strtod(*note, &end);
    ppl_leave_c_locale(host_locale);
    const bool is_found = end != *note;
    *note = end;
    return is_found;
}

#endif
