/* The note "trials" holds the number given up, then each trial's steps and optimum. */
#include "learn/trials.h"

#include "common/options.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 26 };

static bool read_number(const char **text, double *number)
{
    char *end = NULL;
    *number = strtod(*text, &end);
    const bool found = end != *text;
    *text = end;
    return found;
}

ppl_status trials_open(struct trials *trials, const ppl_setting *notes, size_t more,
                       ppl_error *error)
{
    const char *const note = setting_value(notes, "trials");
    const char *text = note ? note : "0";
    const size_t capacity = strlen(text) / 2 + more;
    *trials = (struct trials){.next_trial = 1,
                              .steps = malloc(capacity * sizeof(double)),
                              .optimal = malloc(capacity * sizeof(double)),
                              .text = malloc((2 * capacity + 1) * LONGEST_NUMBER)};
    if (!trials->steps || !trials->optimal || !trials->text)
        return ppl_fail(error, PPL_E_MEMORY, "out of memory");

    bool sound = read_number(&text, &trials->given_up);
    while (sound && *text) {
        double steps = 0;
        double optimal = 0;
        sound = read_number(&text, &steps) && read_number(&text, &optimal);
        trials_add(trials, steps, optimal, false);
    }
    return sound ? PPL_OK : ppl_fail(error, PPL_E_FORMAT, "the checkpoint's trials are damaged");
}

void trials_add(struct trials *trials, double steps, double optimal, bool given_up)
{
    trials->steps[trials->count] = steps;
    trials->optimal[trials->count++] = optimal;
    trials->given_up += given_up;
    trials->total_steps += steps;
    trials->next_trial++;
}

const ppl_setting *trials_notes(struct trials *trials)
{
    char *end = trials->text + sprintf(trials->text, "%.17g", trials->given_up);
    for (size_t i = 0; i < trials->count; i++)
        end += sprintf(end, " %.17g %.17g", trials->steps[i], trials->optimal[i]);
    trials->notes[0] = (ppl_setting){"trials", trials->text};
    /* A robot cannot be saved, so it is told where the lamps' schedule goes on. */
    snprintf(trials->next_trial_text, sizeof trials->next_trial_text, "%" PRIu64,
             trials->next_trial);
    trials->notes[1] = (ppl_setting){"first-trial", trials->next_trial_text};
    return trials->notes;
}

void trials_close(struct trials *trials)
{
    free(trials->steps);
    free(trials->optimal);
    free(trials->text);
}
