/* Saving and loading the hidden Markov model. Probabilities and rows follow from the counts. */
#include "base/transfer.h"
#include "models/hidden/hidden.h"

#include <float.h>
#include <string.h>

/* Far above where a count in single precision stops growing. */
#define MOST_COUNT 1e12
#define MOST_NATS 1e30
#define MOST_STEPS (UINT64_MAX / 2)

static void require(ppl_archive *archive, bool holds)
{
    if (!holds)
        ppl_archive_fail(archive, PPL_E_FORMAT, "the hidden states do not fit together");
}

/* From 1 to most. */
static void transfer_size(ppl_archive *archive, uint32_t *size, uint32_t most)
{
    uint32_t last = *size - 1;
    ppl_archive_index(archive, &last, most);
    if (ppl_archive_is_reading(archive))
        *size = last + 1;
}

/* Rows with a column for each state. */
static void transfer_rows(ppl_archive *archive, const struct ppl_hmm *hmm, float *table,
                          size_t size, double min, double max)
{
    if (ppl_archive_is_reading(archive))
        memset(table, 0, size * sizeof *table);
    for (size_t row = 0; row < size; row += ppl_hmm_stride(hmm))
        for (uint32_t j = 0; j < hmm->states; j++)
            ppl_transfer_float(archive, table + row + j, min, max);
}

static void transfer_hmm(ppl_archive *archive, struct ppl_hmm *hmm, uint32_t most_states)
{
    transfer_size(archive, &hmm->states, most_states);
    transfer_rows(archive, hmm, hmm->counts, ppl_hmm_size(hmm), 0, MOST_COUNT);
    if (ppl_archive_is_reading(archive))
        ppl_hmm_estimate(hmm);
}

static void transfer_alphabet(ppl_archive *archive, struct ppl_alphabet *alphabet,
                              uint32_t *symbols)
{
    transfer_size(archive, symbols, alphabet->most_symbols);
    ppl_archive_u64(archive, &alphabet->overflows);
    if (alphabet->labels)
        ppl_labels_transfer(alphabet->labels, archive);
    const uint32_t observations =
        alphabet->labels ? ppl_labels_count(alphabet->labels) : alphabet->observations;
    require(archive, !alphabet->labels || observations < *symbols);
    ppl_archive_index(archive, &alphabet->levels, alphabet->most_levels + 1);
    for (uint32_t level = 0; level < alphabet->levels; level++)
        ppl_archive_real(archive, alphabet->level_reward + level, -DBL_MAX, DBL_MAX);
    for (uint32_t k = 0; k < *symbols; k++) {
        ppl_archive_real(archive, &alphabet->reward[k].value, -DBL_MAX, DBL_MAX);
        ppl_archive_u64(archive, &alphabet->reward[k].count);
    }
    for (uint32_t k = 0; k + 1 < *symbols; k++) {
        ppl_archive_index(archive, alphabet->observation + k, observations);
        ppl_archive_index(archive, alphabet->level + k, alphabet->levels);
        for (uint32_t earlier = 0; earlier < k; earlier++)
            require(archive, alphabet->observation[earlier] != alphabet->observation[k] ||
                                 alphabet->level[earlier] != alphabet->level[k]);
    }
}

static void transfer_window(ppl_archive *archive, struct ppl_window *window,
                            const struct ppl_hmm *hmm)
{
    const bool is_reading = ppl_archive_is_reading(archive);
    ppl_archive_u64(archive, &window->steps);
    require(archive, window->steps < MOST_STEPS);
    for (uint64_t t = ppl_window_oldest(window); t < window->steps; t++) {
        const size_t at = t % PPL_WINDOW_STEPS;
        uint32_t step = is_reading ? 0 : window->action[at] * hmm->symbols + window->symbol[at];
        ppl_archive_index(archive, &step, (hmm->actions + 1) * hmm->symbols);
        if (is_reading) {
            window->action[at] = (uint16_t)(step / hmm->symbols);
            window->symbol[at] = (uint8_t)(step % hmm->symbols);
        }
    }
}

static void transfer_search(ppl_archive *archive, struct ppl_search *search, uint64_t steps)
{
    transfer_hmm(archive, &search->champion, search->most_states);
    ppl_archive_u64(archive, &search->counted);
    ppl_archive_index(archive, &search->stage, PPL_JUDGING + 1);
    ppl_archive_index(archive, &search->idle_rounds, PPL_MOST_IDLE_ROUNDS + 1);
    ppl_archive_bool(archive, &search->is_gentle);
    ppl_archive_u64(archive, &search->next);
    ppl_archive_u64(archive, &search->debt);
    ppl_random_transfer(&search->random, archive);
    require(archive, search->counted <= steps && steps - search->counted < PPL_BATCH_STEPS &&
                         search->debt <= UINT32_MAX);
    if (search->stage == PPL_RESTING)
        return;

    struct ppl_hmm *const challenger = &search->challenger;
    if (ppl_archive_is_reading(archive))
        challenger->symbols = search->champion.symbols;
    require(archive, search->next < steps);
    transfer_hmm(archive, challenger, search->most_states);
    for (uint32_t i = 0; i < challenger->states; i++)
        ppl_archive_index(archive, search->parent + i, search->champion.states);
    transfer_rows(archive, challenger, search->tally, ppl_hmm_size(challenger), 0, MOST_COUNT);
    transfer_rows(archive, challenger, search->losses,
                  challenger->states * ppl_hmm_stride(challenger), -MOST_NATS, MOST_NATS);
    ppl_archive_u32(archive, &search->batches);
    ppl_archive_real(archive, &search->sampled, 0, MOST_COUNT);
    ppl_archive_real(archive, &search->lead, -MOST_NATS, MOST_NATS);
}

static void transfer_belief(ppl_archive *archive, struct ppl_state_belief *belief, uint32_t states)
{
    transfer_size(archive, &belief->count, states);
    double total = 0;
    for (uint32_t k = 0; k < belief->count; k++) {
        uint32_t state = belief->state[k];
        ppl_archive_index(archive, &state, states);
        if (ppl_archive_is_reading(archive))
            belief->state[k] = (uint8_t)state;
        ppl_transfer_float(archive, belief->probability + k, 0, 1);
        total += belief->probability[k];
    }
    require(archive, total > 0.5 && total < 1.001);
}

void ppl_hidden_transfer(void *self, ppl_archive *archive)
{
    struct ppl_hidden *const hidden = self;
    struct ppl_hmm *const champion = &hidden->search.champion;
    const bool is_reading = ppl_archive_is_reading(archive);
    transfer_alphabet(archive, &hidden->alphabet, &champion->symbols);
    ppl_archive_bool(archive, &hidden->has_been_paid);
    for (size_t k = 0; k < (size_t)champion->symbols * champion->actions; k++) {
        ppl_archive_real(archive, &hidden->wages[k].reward, -DBL_MAX, DBL_MAX);
        ppl_archive_bool(archive, &hidden->wages[k].is_met);
        ppl_archive_bool(archive, &hidden->wages[k].varies);
    }
    transfer_window(archive, hidden->window, champion);
    transfer_search(archive, &hidden->search, hidden->window->steps);
    transfer_belief(archive, &hidden->belief, champion->states);
    ppl_endings_transfer(&hidden->endings, champion, archive);
    if (!ppl_is_sound(archive))
        return;

    if (is_reading)
        ppl_outlook_survey(&hidden->outlook, champion);
    for (size_t k = 0; k < (size_t)champion->states * champion->actions; k++)
        ppl_transfer_float(archive, &hidden->outlook.rows[k].pig_bits, 0, 100);
    if (is_reading)
        ppl_outlook_locate(&hidden->outlook, champion, &hidden->belief);
}
