#include "models/hidden/search.h"

#include <math.h>
#include <string.h>

/* Vector operations for each step of the body. More finds states in fewer steps, at more cost. */
#define ALLOWANCE UINT64_C(80000)
/* However dear its batches, a pass moves twice as fast as the body, and so comes to an end. */
#define MOST_DEBT (ALLOWANCE * PPL_BATCH_STEPS / 2)
/* The share of the counts that a batch replaces while shaking, and for how long. */
#define SHAKE_STRIDE 0.25
#define SHAKE_BATCHES 120
#define SHAKE_PASSES 10.0
/* Every other round is gentler and longer, once there are the steps for it. Large models need it.
 */
#define GENTLE_FROM 3000.0
#define GENTLEST 2.5
/* Copies that mix evenly forget in one step which they were, so EM finds no long memory in them. */
#define EVEN_CROSSING 0.5F
#define RARE_CROSSING 0.025F
/* Settling replaces the counts this many times over in its one pass. */
#define SETTLE_TURNOVER 3
/* About this many steps of a pass are read for the losses of merging, which are dear. */
#define MERGE_SAMPLE 2500
/* The share of a state's optimism that a merge is taken to save. More gives fewer states. */
#define MERGE_SAVING 0.55
/* Pruning ends with a pass that merges no more than this share of the states. */
#define FEW_MERGES 0.15
/* A round is in vain unless it gains this many nats a step. */
#define WORTHWHILE 0.003
/* A rest doubles from this share of the window, up to half the run so far or this many steps. */
#define SHORTEST_REST (1.0 / 256)
#define LONGEST_REST (4.0 * PPL_WINDOW_STEPS)

static double window_length(const struct ppl_window *window)
{
    return (double)(window->steps - ppl_window_oldest(window));
}

void ppl_search_add_symbol(struct ppl_search *search)
{
    ppl_hmm_add_symbol(&search->champion);
    if (search->stage == PPL_RESTING)
        return;
    struct ppl_hmm *const challenger = &search->challenger;
    memset(search->tally + ppl_hmm_size(challenger), 0, ppl_hmm_stride(challenger) * sizeof(float));
    ppl_hmm_add_symbol(challenger);
}

void ppl_search_count(struct ppl_search *search, struct ppl_trellis *trellis)
{
    ppl_trellis_forward(trellis, &search->champion, search->counted, trellis->window->steps);
    ppl_trellis_count(trellis, 1, search->champion.counts);
    ppl_hmm_estimate(&search->champion);
    search->counted = trellis->window->steps;
}

static void enter(struct ppl_search *search, enum ppl_search_stage stage)
{
    const struct ppl_hmm *const challenger = &search->challenger;
    search->stage = stage;
    search->batches = 0;
    search->next = 0;
    search->sampled = search->lead = 0;
    memset(search->tally, 0, ppl_hmm_size(challenger) * sizeof(float));
    memset(search->losses, 0, challenger->states * ppl_hmm_stride(challenger) * sizeof(float));
}

/* Near the cap, the states to split are drawn by lot. */
static void split(struct ppl_search *search, const struct ppl_window *window, float crossing)
{
    const uint32_t old = search->champion.states;
    uint32_t states = old;
    for (uint32_t i = 0; i < old; i++) {
        search->parent[i] = i;
        if (ppl_draw_below(&search->random, old - i) < search->most_states - states)
            search->parent[states++] = i;
    }
    float visits[PPL_HMM_STATES];
    const double scale = window_length(window) / (ppl_hmm_visits(&search->champion, visits) + 1);
    ppl_hmm_split(&search->challenger, &search->champion, states, search->parent, (float)scale,
                  crossing, &search->random);
    enter(search, PPL_SHAKING);
}

void ppl_search_adopt(struct ppl_search *search)
{
    memset(search->parent, 0, sizeof search->parent);
    ppl_hmm_estimate(&search->challenger);
    enter(search, PPL_PRUNING);
}

/* counts <- (1 - stride) counts + stride (the batch's counts, scaled up to the window). */
static void step_em(struct ppl_hmm *hmm, struct ppl_trellis *trellis, double stride)
{
    const size_t size = ppl_hmm_size(hmm);
    float *const counts = hmm->counts;
    const float kept = (float)(1 - stride);
#pragma omp simd
    for (size_t k = 0; k < size; k++)
        counts[k] *= kept;
    ppl_trellis_count(trellis, (float)(stride * window_length(trellis->window) / trellis->length),
                      counts);
    ppl_hmm_estimate(hmm);
    trellis->work += 2 * size;
}

static void shake(struct ppl_search *search, struct ppl_trellis *trellis)
{
    const uint32_t length = (uint32_t)window_length(trellis->window);
    const uint32_t batch = length / 2 < PPL_BATCH_STEPS ? (length + 1) / 2 : PPL_BATCH_STEPS;
    const uint64_t first =
        ppl_window_oldest(trellis->window) + ppl_draw_below(&search->random, length - batch + 1);
    ppl_trellis_forward(trellis, &search->challenger, first, first + batch);
    const double patience = search->is_gentle ? fmin(fmax(length / GENTLE_FROM, 1), GENTLEST) : 1;
    step_em(&search->challenger, trellis, SHAKE_STRIDE / patience);
    if (++search->batches >= patience * fmin(SHAKE_BATCHES, SHAKE_PASSES * length / batch))
        enter(search, PPL_SETTLING);
}

/* Filters the next batch of a pass, and returns its loss. A pass ends at the latest step. */
static double read_on(struct ppl_search *search, struct ppl_trellis *trellis)
{
    const uint64_t oldest = ppl_window_oldest(trellis->window);
    const uint64_t end = trellis->window->steps;
    const uint64_t first = search->next > oldest ? search->next : oldest;
    search->next = end - first > PPL_BATCH_STEPS ? first + PPL_BATCH_STEPS : end;
    search->batches++;
    return ppl_trellis_forward(trellis, &search->challenger, first, search->next);
}

static void settle(struct ppl_search *search, struct ppl_trellis *trellis)
{
    read_on(search, trellis);
    const double per_step =
        fmin(SHAKE_STRIDE / PPL_BATCH_STEPS, SETTLE_TURNOVER / window_length(trellis->window));
    step_em(&search->challenger, trellis, per_step * trellis->length);
    if (search->next == trellis->window->steps)
        enter(search, PPL_PRUNING);
}

/* Pairs states off, best first. Gives each one's partner if that is lower, or else itself. */
static void choose_merges(const struct ppl_search *search, double steps, uint32_t *partner)
{
    const uint32_t states = search->challenger.states;
    const size_t stride = ppl_hmm_stride(&search->challenger);
    const double scale = steps / fmax(search->sampled, 1);
    struct ppl_hmm tallied = search->challenger;
    tallied.counts = search->tally;
    float optimism[PPL_HMM_STATES];
    float visits[PPL_HMM_STATES];
    ppl_hmm_optimism(&tallied, optimism);
    ppl_hmm_visits(&tallied, visits);

    bool is_taken[PPL_HMM_STATES];
    for (uint32_t i = 0; i < states; i++) {
        is_taken[i] = visits[i] < 1; /* too little to matter where it goes */
        partner[i] = is_taken[i] ? 0 : i;
    }
    for (;;) {
        double best = 0;
        uint32_t high = 0;
        uint32_t low = 0;
        for (uint32_t i = 1; i < states; i++) {
            for (uint32_t j = 0; j < i && !is_taken[i]; j++) {
                const double saving = optimism[i] < optimism[j] ? optimism[i] : optimism[j];
                const double loss = search->losses[i * stride + j] + search->losses[j * stride + i];
                if (!is_taken[j] && MERGE_SAVING * saving - scale * loss > best) {
                    best = MERGE_SAVING * saving - scale * loss;
                    high = i;
                    low = j;
                }
            }
        }
        if (high == 0)
            return;
        is_taken[high] = is_taken[low] = true;
        partner[high] = low;
    }
}

static void prune(struct ppl_search *search, struct ppl_trellis *trellis)
{
    const double length = window_length(trellis->window);
    read_on(search, trellis);
    ppl_trellis_count(trellis, 1, search->tally);
    if (search->sampled <=
        (search->batches - 1) * (double)PPL_BATCH_STEPS * MERGE_SAMPLE / length) {
        ppl_trellis_merge_losses(trellis, search->losses);
        search->sampled += trellis->length;
    }
    if (search->next < trellis->window->steps)
        return;

    const uint32_t old = search->challenger.states;
    uint32_t into[PPL_HMM_STATES];
    uint32_t states = 0;
    choose_merges(search, length, into);
    for (uint32_t i = 0; i < old; i++) {
        const bool stays = into[i] == i;
        if (stays)
            search->parent[states] = search->parent[i];
        into[i] = stays ? states++ : into[into[i]];
    }
    ppl_hmm_merge(&search->challenger, search->tally, states, into);
    enter(search, old - states > FEW_MERGES * states ? PPL_PRUNING : PPL_JUDGING);
}

/* Only the share of a model's counts that came from the window flatters it there. */
static double optimism_over(const struct ppl_hmm *hmm, double length)
{
    float of_state[PPL_HMM_STATES];
    const double share = length / fmax(length, ppl_hmm_visits(hmm, of_state));
    return share * ppl_hmm_optimism(hmm, of_state);
}

static bool judge(struct ppl_search *search, struct ppl_trellis *trellis)
{
    search->lead -= read_on(search, trellis);
    ppl_trellis_count(trellis, 1, search->tally);
    search->lead += ppl_trellis_forward(trellis, &search->champion, trellis->first, search->next);
    if (search->next < trellis->window->steps)
        return false;

    struct ppl_hmm challenger = search->challenger;
    memcpy(challenger.counts, search->tally, ppl_hmm_size(&challenger) * sizeof(float));
    const double length = window_length(trellis->window);
    const double gain = search->lead - optimism_over(&challenger, length) +
                        optimism_over(&search->champion, length);
    if (gain > 0) {
        ppl_hmm_estimate(&challenger);
        search->challenger = search->champion;
        search->champion = challenger;
        search->counted = search->next;
    }

    if (gain > WORTHWHILE * length)
        search->idle_rounds = 0;
    else if (search->idle_rounds < PPL_MOST_IDLE_ROUNDS)
        search->idle_rounds++;
    const double rest = SHORTEST_REST * length * (double)(1U << search->idle_rounds);
    search->next += 1 + (uint64_t)fmin(rest, fmin((double)search->next / 2, LONGEST_REST));
    search->stage = PPL_RESTING;
    search->is_gentle = !search->is_gentle;
    return gain > 0;
}

bool ppl_search_advance(struct ppl_search *search, struct ppl_trellis *trellis, bool seeks_memory)
{
    bool has_won = false;
    trellis->work = search->debt;
    while (trellis->work < ALLOWANCE) {
        if (search->stage == PPL_SHAKING)
            shake(search, trellis);
        else if (search->stage == PPL_SETTLING)
            settle(search, trellis);
        else if (search->stage == PPL_PRUNING)
            prune(search, trellis);
        else if (search->stage == PPL_JUDGING)
            has_won = judge(search, trellis);
        else if (trellis->window->steps >= search->next)
            split(search, trellis->window, seeks_memory ? RARE_CROSSING : EVEN_CROSSING);
        else
            break;
    }
    const uint64_t debt = trellis->work > ALLOWANCE ? trellis->work - ALLOWANCE : 0;
    search->debt = debt < MOST_DEBT ? debt : MOST_DEBT - 1;
    return has_won;
}
