/* Merging situations whose observations are better explained by one set of Dirichlets than two. */
#include "situations/store.h"

#include <math.h>

/* The Bayes factor that counts as proof. It grows only as the root of the observations. */
#define MERGE_THRESHOLD 4.0

/* ln of Gamma(a + b + prior) Gamma(prior) / (Gamma(a + prior) Gamma(b + prior)). */
static double log_pooling(double a, double b, double prior)
{
    int sign = 0; /* plain lgamma would write it to a global */
    if (a == 0 || b == 0)
        return 0;
    return lgamma_r(a + b + prior, &sign) + lgamma_r(prior, &sign) - lgamma_r(a + prior, &sign) -
           lgamma_r(b + prior, &sign);
}

static double log_odds_of_same(const ppl_situations *memory, uint32_t first, uint32_t second)
{
    const uint32_t categories = memory->options.categories;
    double sum = 0;
    for (uint32_t cue = 0; cue < memory->options.cues; cue++) {
        const double *a = ppl_situation_row(memory, first, cue);
        const double *b = ppl_situation_row(memory, second, cue);
        for (uint32_t category = 0; category < categories; category++)
            sum += log_pooling(a[category], b[category], PPL_SITUATION_PRIOR);
        sum -= log_pooling(a[categories], b[categories], PPL_SITUATION_PRIOR * categories);
    }
    return sum;
}

static void merge(ppl_situations *memory, uint32_t kept, uint32_t gone)
{
    for (uint32_t cue = 0; cue < memory->options.cues; cue++)
        for (uint32_t category = 0; category < memory->options.categories; category++)
            ppl_situations_add(memory, kept, cue, category,
                               ppl_situation_row(memory, gone, cue)[category]);
    for (uint32_t other = 0; other < memory->slots; other++) {
        if (other == kept || other == gone)
            continue;
        double *from_other = ppl_situation_followers(memory, other);
        from_other[kept] += from_other[gone];
        ppl_situation_followers(memory, kept)[other] +=
            ppl_situation_followers(memory, gone)[other];
    }
    ppl_situations_forget(memory, gone);
    ppl_situations_enter(memory, kept);
}

void ppl_situations_merge_current(ppl_situations *memory)
{
    const uint32_t current = memory->current;
    for (uint32_t other = 0; other < memory->slots; other++) {
        if (other == current || log_odds_of_same(memory, current, other) < log(MERGE_THRESHOLD))
            continue;
        /* The one with more experience keeps its number. */
        const bool older = memory->situations[other].total >= memory->situations[current].total;
        merge(memory, older ? other : current, older ? current : other);
        return;
    }
}
