/* The setting flip, which simulated and real robots share. */
#ifndef PPL_FORMATS_FLIPS_H
#define PPL_FORMATS_FLIPS_H

#include "base/grow.h"
#include "formats/numbers.h"

/* The trials before which the next lamp is lit. It starts as zeros; free trials after. */
typedef struct ppl_flips {
    uint32_t *trials; /* [count] rising, from 1 */
    size_t count, capacity;
} ppl_flips;

static inline ppl_status ppl_flips_read(ppl_flips *flips, const char *text, ppl_error *error)
{
    if (strcmp(text, "none") == 0)
        return PPL_OK;
    uint32_t previous = 0;
    for (const char *rest = text;; rest++) {
        uint32_t trial = 0;
        rest = ppl_scan_whole(rest, &trial);
        if (!rest || (*rest && *rest != ',') || trial <= previous || trial == UINT32_MAX)
            return PPL_FAIL(error, PPL_E_ARGUMENT,
                            "flip: '%s' is not none or rising trials from 1, such as 15,32", text);
        PPL_TRY(PPL_GROW(flips->trials, flips->capacity, flips->count + 1, error));
        flips->trials[flips->count++] = previous = trial;
        if (!*rest)
            return PPL_OK;
    }
}

/* How many come no later than a trial. */
static inline size_t ppl_flips_passed(const ppl_flips *flips, uint64_t trial)
{
    size_t passed = 0;
    for (size_t ahead = flips->count; passed < ahead;) {
        const size_t middle = passed + (ahead - passed) / 2;
        if (flips->trials[middle] <= trial)
            passed = middle + 1;
        else
            ahead = middle;
    }
    return passed;
}

#endif
