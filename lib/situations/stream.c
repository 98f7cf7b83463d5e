/*
 * Finding the changes in a stream. The current situation may have given way to any other, or to a
 * new one, just before any observation in the short-term memory. Each of these accounts is weighed
 * against there having been no change. A Dirichlet gives observations the same joint probability in
 * any order, so one walk back from the newest weighs every moment for one situation.
 */
#include "situations/store.h"

#include "base/check.h"

#include <string.h>

/* A change is accepted when the belief in no change falls below this. */
#define CHANGE_THRESHOLD 0.001

/* The probability of a category that was seen same times among the all seen under its cue. */
static double probability_given(const ppl_situations *memory, double same, double all)
{
    const double categories = memory->options.categories;
    const double total = all + PPL_SITUATION_PRIOR * categories;
    return ((1 - PPL_SITUATION_FALSE_SHARE) * (same + PPL_SITUATION_PRIOR) +
            memory->false_probability * total) /
           total;
}

/* The probability of an observation in situation, given also that many others from the window. */
static inline double probability_in(const ppl_situations *memory, uint32_t situation,
                                    const ppl_recent *seen, uint32_t same, uint32_t all)
{
    if (situation == PPL_NONE)
        return probability_given(memory, same, all);
    const double *row = ppl_situation_row(memory, situation, seen->cue);
    return probability_given(memory, row[seen->category] + same,
                             row[memory->options.categories] + all);
}

/* How much better a change to situation explains the window, summed over the moments of change. */
static double evidence_for(const ppl_situations *memory, uint32_t situation, uint32_t *best_moment)
{
    double ratio = 1;
    double sum = 0;
    double best = 0;
    /* The bounds keep clear of overflow, and end the walk where nothing more can be added. */
    for (uint32_t i = memory->recent_count; i-- > 0 && ratio > 1e-30 && ratio < 1e100;) {
        const ppl_recent *seen = &memory->recent[i];
        ratio *=
            probability_in(memory, situation, seen, seen->same_after, seen->cue_after) * seen->odds;
        sum += ratio;
        if (ratio > best) {
            best = ratio;
            *best_moment = i;
        }
    }
    return sum;
}

static void revise_belief(ppl_situations *memory)
{
    for (uint32_t i = 0; i < memory->recent_count; i++) {
        ppl_recent *seen = &memory->recent[i];
        seen->odds =
            1 / probability_in(memory, memory->current, seen, seen->same_before, seen->cue_before);
    }
    uint32_t moment = 0;
    ppl_situations_expect_change(memory, memory->options.change);
    for (uint32_t other = 0; other < memory->slots; other++)
        if (other != memory->current && memory->situations[other].in_use)
            memory->situations[other].belief *= evidence_for(memory, other, &moment);
    memory->novelty *= evidence_for(memory, PPL_NONE, &memory->new_since);
    ppl_situations_normalise(memory);
}

/* Leaves what came before the change to the old situation, and the rest to the next. */
static void change_to(ppl_situations *memory, uint32_t next)
{
    uint32_t moment = 0;
    evidence_for(memory, next, &moment);
    ppl_situations_consolidate(memory, moment);
    if (memory->situations[memory->current].total == 0)
        ppl_situations_forget(memory, memory->current);
    ppl_situations_enter(memory, next);
}

/* Makes room in a full window, and now and then looks for a situation to merge with. */
static void age_window(ppl_situations *memory)
{
    const uint32_t batch = memory->options.window / 4;
    const uint64_t before = (uint64_t)memory->situations[memory->current].total;
    ppl_situations_consolidate(memory, batch);
    const uint64_t period = ppl_situation_width(memory);
    if (before / period != (before + batch) / period)
        ppl_situations_merge_current(memory);
}

ppl_status ppl_situations_observe(ppl_situations *memory, uint32_t cue, uint32_t category,
                                  ppl_error *error)
{
    PPL_TRY(ppl_situations_check(memory, cue, category, error));
    if (memory->current == PPL_NONE)
        ppl_situations_enter(memory, PPL_NONE);
    if (memory->recent_count == memory->options.window)
        age_window(memory);
    ppl_situations_remember(memory, cue, category);
    revise_belief(memory);

    /* A known situation may win on the odds; a new one must be well ahead of them all. */
    const uint32_t believed = ppl_situations_believed(memory);
    const bool ended = memory->situations[memory->current].belief < CHANGE_THRESHOLD;
    if (ended && ppl_situations_belief(memory, believed) > (believed == PPL_NONE ? 0.9 : 0.5))
        change_to(memory, believed);
    return PPL_OK;
}

/* Adds to p the prediction of a situation that is also credited with the window from first on. */
static void add_prediction(const ppl_situations *memory, uint32_t situation, uint32_t cue,
                           uint32_t first, double *p)
{
    const uint32_t categories = memory->options.categories;
    const double belief = ppl_situations_belief(memory, situation);
    const double *row = situation == PPL_NONE ? NULL : ppl_situation_row(memory, situation, cue);
    double all = row ? row[categories] : 0;
    for (uint32_t i = first; i < memory->recent_count; i++)
        all += memory->recent[i].cue == cue;

    for (uint32_t category = 0; category < categories; category++)
        p[category] += belief * probability_given(memory, row ? row[category] : 0, all);
    const double each =
        belief * (probability_given(memory, 1, all) - probability_given(memory, 0, all));
    for (uint32_t i = first; i < memory->recent_count; i++)
        p[memory->recent[i].category] += memory->recent[i].cue == cue ? each : 0;
}

ppl_status ppl_situations_predict(const ppl_situations *memory, uint32_t cue, double *p,
                                  ppl_error *error)
{
    PPL_TRY(ppl_situations_check(memory, cue, 0, error));
    memset(p, 0, memory->options.categories * sizeof *p);
    add_prediction(memory, PPL_NONE, cue, memory->new_since, p);
    for (uint32_t situation = 0; situation < memory->slots; situation++)
        add_prediction(memory, situation, cue,
                       situation == memory->current ? 0 : memory->recent_count, p);
    return PPL_OK;
}
