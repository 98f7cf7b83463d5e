/* The numbers that explain a step. They are worked out on request, so a step does not pay. */
#include "agents/dirichlet_q/seeker.h"
#include "math/choice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The columns before the parameters. After those come the surprise and the situation. */
enum { Q, Q_LIGHT, Q_FUTURE, Q_EPISTEMIC, SIGMA, CHANCES, ALPHA = CHANCES + PPL_SEEKER_MOVES };

const char **ppl_seeker_new_trace_names(uint32_t categories)
{
    const char *const first[ALPHA] = {"q",       "q_light",   "q_future", "q_epistemic",
                                      "sigma_t", "p_forward", "p_left",   "p_right"};
    const char *const last[] = {"surprise_bits", "situation", NULL};
    const size_t name_size = sizeof "alpha_4294967295";
    const size_t list_size = sizeof first + categories * sizeof(char *) + sizeof last;
    const char **const names = malloc(list_size + categories * name_size);
    if (!names)
        return NULL;

    memcpy(names, first, sizeof first);
    for (uint32_t i = 0; i < categories; i++) {
        char *const name = (char *)names + list_size + i * name_size;
        snprintf(name, name_size, "alpha_%u", i + 1);
        names[ALPHA + i] = name;
    }
    memcpy(names + ALPHA + categories, last, sizeof last);
    return names;
}

void ppl_seeker_trace(const void *self, double *values)
{
    const ppl_seeker *const seeker = self;
    const ppl_seeker_step *const step = &seeker->last;
    const size_t surprise = ALPHA + seeker->categories;
    for (size_t i = 0; i <= surprise + 1; i++)
        values[i] = NAN;
    if (!step->taken)
        return;

    values[Q] = step->q;
    if (!step->at_goal) {
        values[Q_LIGHT] = step->parts.utility;
        values[Q_FUTURE] = step->parts.future;
        values[Q_EPISTEMIC] = step->parts.epistemic;
    }
    values[SIGMA] = step->sigma;
    ppl_softmax_chances(PPL_SEEKER_MOVES, step->q_before, PPL_SEEKER_VALID(step->blocked),
                        step->sigma / seeker->config.gain, values + CHANCES);
    memcpy(values + ALPHA, ppl_seeker_pose_at(seeker, seeker->here)->alpha,
           seeker->categories * sizeof *values);
    values[surprise] = log2(step->odds);
}
