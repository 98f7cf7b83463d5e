/* The numbers that explain a step. They are worked out on request, so a step does not pay. */
#include "agents/dirichlet_q/seeker.h"
#include "agents/light_trace.h"
#include "math/choice.h"

#include <string.h>

void ppl_seeker_trace(const void *self, double *values)
{
    const ppl_seeker *const seeker = self;
    const ppl_seeker_step *const step = &seeker->last;
    const size_t surprise = PPL_TRACE_ALPHA + seeker->categories;
    for (size_t i = 0; i <= surprise + 1; i++)
        values[i] = NAN;
    if (!step->taken)
        return;

    values[PPL_TRACE_Q] = step->q;
    if (!step->at_goal) {
        values[PPL_TRACE_Q_LIGHT] = step->parts.utility;
        values[PPL_TRACE_Q_FUTURE] = step->parts.future;
        values[PPL_TRACE_Q_EPISTEMIC] = step->parts.epistemic;
    }
    values[PPL_TRACE_SIGMA] = step->sigma;
    ppl_softmax_chances(PPL_SEEKER_MOVES, step->q_before, PPL_SEEKER_VALID(step->blocked),
                        step->sigma * seeker->per_gain, values + PPL_TRACE_CHANCES);
    memcpy(values + PPL_TRACE_ALPHA, ppl_seeker_pose_at(seeker, seeker->here)->alpha,
           seeker->categories * sizeof *values);
    values[surprise] = log2(step->odds);
}
