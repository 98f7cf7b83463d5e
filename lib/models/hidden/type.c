/* The hidden Markov model behind the table of all models. */
#include "models/hidden/type.h"

#include "base/check.h"
#include "models/hidden/hidden.h"

#include <stdlib.h>

/* The floats in a table, which with many actions or symbols leaves room for fewer states. */
#define MOST_FLOATS 400000
#define FEWEST_STATES 4
/* The first steps are too few to tell states apart. */
#define FIRST_SEARCH 64
/* The model's own belief drops far less than a pass over the window can afford to. */
#define LEAST_BELIEF 1e-5F

static void destroy(void *self)
{
    struct ppl_hidden *const hidden = self;
    ppl_labels_free(hidden->alphabet.labels);
    free(hidden->tables);
    free(hidden->outlook.rows);
    free(hidden->outlook.bits);
    free(hidden->window);
    free(hidden->trellis);
    free(hidden);
}

static ppl_status allocate(struct ppl_hidden *hidden, uint32_t actions, ppl_error *error)
{
    struct ppl_search *const search = &hidden->search;
    struct ppl_outlook *const outlook = &hidden->outlook;
    const size_t symbols = hidden->alphabet.most_symbols + 3;
    struct ppl_hmm most = {actions, PPL_HMM_STATES, hidden->alphabet.most_symbols, NULL, NULL};
    while (most.states > FEWEST_STATES &&
           (ppl_hmm_size(&most) > MOST_FLOATS || most.states * symbols * actions > MOST_FLOATS))
        most.states -= 4;
    search->most_states = most.states;

    const size_t table = ppl_hmm_size(&most);
    const size_t rows = (size_t)most.states * actions;
    const size_t pairs = (size_t)most.states * most.states;
    hidden->tables = malloc((5 * table + pairs + rows + rows * symbols) * sizeof(float));
    outlook->rows = malloc(rows * sizeof *outlook->rows);
    outlook->bits = calloc(2 * (size_t)actions, sizeof *outlook->bits);
    hidden->window = malloc(sizeof *hidden->window);
    hidden->trellis = malloc(sizeof *hidden->trellis);
    if (!hidden->tables || !outlook->rows || !outlook->bits || !hidden->window || !hidden->trellis)
        return PPL_OUT_OF_MEMORY(error);

    float *const tables = hidden->tables;
    search->champion = (struct ppl_hmm){actions, 1, 0, tables, tables + table};
    search->challenger = (struct ppl_hmm){actions, 1, 0, tables + 2 * table, tables + 3 * table};
    search->tally = tables + 4 * table;
    search->losses = tables + 5 * table;
    outlook->entropy = search->losses + pairs;
    outlook->symbols = outlook->entropy + rows;
    outlook->value_bits = outlook->bits + actions;
    if (hidden->alphabet.observations)
        return PPL_OK;
    PPL_TRY(ppl_labels_new(&hidden->alphabet.labels, error));
    return ppl_labels_reserve(hidden->alphabet.labels, PPL_HMM_SYMBOLS,
                              (size_t)PPL_HMM_SYMBOLS * (PPL_MAX_LABEL + 1), error);
}

static ppl_status create(const ppl_model_setup *setup, const char *argument, void **self,
                         ppl_error *error)
{
    if (argument)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the model hidden takes no argument");
    struct ppl_hidden *const hidden = calloc(1, sizeof *hidden);
    if (!hidden)
        return PPL_OUT_OF_MEMORY(error);
    const uint32_t bound = hidden->alphabet.observations = setup->info->states;
    hidden->alphabet.most_symbols = bound && bound < PPL_HMM_SYMBOLS ? bound : PPL_HMM_SYMBOLS;
    const ppl_status status = allocate(hidden, setup->info->actions, error);
    if (status != PPL_OK) {
        destroy(hidden);
        return status;
    }

    struct ppl_search *const search = &hidden->search;
    hidden->window->steps = 0;
    hidden->trellis->window = hidden->window;
    hidden->trellis->work = 0;
    hidden->belief = (struct ppl_state_belief){.count = 1, .probability = {1}};
    hidden->predicted_bits = hidden->actual_bits = NAN;
    search->next = FIRST_SEARCH;
    search->random = ppl_random_start(setup->seed, PPL_RANDOM_USER - 1);
    for (size_t k = 0; k < ppl_hmm_size(&search->champion); k++)
        search->champion.counts[k] = 0;
    ppl_search_add_symbol(search);
    ppl_outlook_survey(&hidden->outlook, &search->champion);
    ppl_outlook_locate(&hidden->outlook, &search->champion, &hidden->belief);
    *self = hidden;
    return PPL_OK;
}

static uint32_t number_of(const struct ppl_alphabet *alphabet, const ppl_observation *seen)
{
    return alphabet->labels ? ppl_labels_find(alphabet->labels, seen->label) : seen->state;
}

/* Gives an observation's symbol, and returns its share of that symbol's probability. */
static double find_symbol(const struct ppl_hidden *hidden, uint32_t observation, uint32_t *symbol)
{
    const struct ppl_alphabet *const alphabet = &hidden->alphabet;
    const uint32_t last = hidden->search.champion.symbols - 1;
    for (*symbol = 0; *symbol < last; ++*symbol)
        if (alphabet->observation[*symbol] == observation)
            return 1;
    /* Each overflow may have been another label, and there is always a new one. */
    return alphabet->labels ? 1 / ((double)alphabet->overflows + 1)
                            : 1.0 / (alphabet->observations - last);
}

/* An observation that is met for the first time takes the last symbol, if another can follow. */
static ppl_status meet(struct ppl_hidden *hidden, const ppl_observation *seen, uint32_t symbol,
                       ppl_error *error)
{
    struct ppl_alphabet *const alphabet = &hidden->alphabet;
    const uint32_t symbols = hidden->search.champion.symbols;
    if (symbol + 1 < symbols)
        return PPL_OK;
    if (symbols == alphabet->most_symbols) {
        alphabet->overflows++;
        return PPL_OK;
    }
    alphabet->observation[symbol] = seen->state;
    if (alphabet->labels)
        PPL_TRY(
            ppl_labels_add(alphabet->labels, seen->label, alphabet->observation + symbol, error));
    ppl_search_add_symbol(&hidden->search);
    return PPL_OK;
}

/* Returns the probability of seen, and gives its symbol and the belief after it. */
static double filter(const struct ppl_hidden *hidden, uint32_t action, const ppl_observation *seen,
                     uint32_t *symbol, struct ppl_state_belief *after)
{
    float predicted[PPL_HMM_STATES];
    const double share = find_symbol(hidden, number_of(&hidden->alphabet, seen), symbol);
    ppl_hmm_predict(&hidden->search.champion, &hidden->belief, action, predicted);
    return share *
           ppl_hmm_condition(&hidden->search.champion, predicted, *symbol, LEAST_BELIEF, after);
}

static double predict(const void *self, uint32_t action, const ppl_observation *seen)
{
    uint32_t symbol = 0;
    struct ppl_state_belief after;
    return filter(self, action, seen, &symbol, &after);
}

/* Counts the latest steps, and searches on. Returns whether the champion has changed at all. */
static bool learn(struct ppl_hidden *hidden)
{
    struct ppl_search *const search = &hidden->search;
    const uint64_t steps = hidden->window->steps;
    /* Counting renews every row, so it waits for a hundredth more steps than it has. */
    const uint64_t waiting = steps - search->counted;
    const bool is_due =
        waiting == PPL_BATCH_STEPS || waiting > 4 + search->champion.actions + steps / 100;
    if (is_due)
        ppl_search_count(search, hidden->trellis);

    hidden->is_renumbered = ppl_search_advance(search, hidden->trellis);
    if (hidden->is_renumbered) {
        const uint64_t first = steps > PPL_BATCH_STEPS ? steps - PPL_BATCH_STEPS : 0;
        ppl_trellis_forward(hidden->trellis, &search->champion, first, steps);
        hidden->belief = hidden->trellis->belief[steps - first];
    }
    return is_due || hidden->is_renumbered;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          double *probability, ppl_error *error)
{
    struct ppl_hidden *const hidden = self;
    const struct ppl_hmm *const champion = &hidden->search.champion;
    const uint32_t symbols = champion->symbols;
    uint32_t symbol = 0;
    struct ppl_state_belief after;
    const double predicted = filter(hidden, action, seen, &symbol, &after);
    PPL_TRY(meet(hidden, seen, symbol, error));
    *probability = predicted;
    if (action < champion->actions) {
        hidden->predicted_bits = hidden->outlook.bits[action];
        hidden->actual_bits = ppl_outlook_try(&hidden->outlook, champion, action, symbol, &after);
    }
    hidden->belief = after;

    const size_t at = hidden->window->steps++ % PPL_WINDOW_STEPS;
    hidden->window->action[at] = (uint16_t)action;
    hidden->window->symbol[at] = (uint8_t)symbol;
    if (learn(hidden) || champion->symbols != symbols)
        ppl_outlook_survey(&hidden->outlook, champion);
    ppl_outlook_locate(&hidden->outlook, champion, &hidden->belief);
    return PPL_OK;
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    const uint32_t start = ((const struct ppl_hidden *)self)->search.champion.actions;
    return observe(self, start, seen, &(double){0}, error);
}

static void gain(const void *self, ppl_gains *gains)
{
    const struct ppl_outlook *const outlook = &((const struct ppl_hidden *)self)->outlook;
    gains->bits = outlook->bits;
    gains->value_bits = outlook->value_bits;
}

static void view(const void *self, ppl_view *view)
{
    const struct ppl_hidden *const hidden = self;
    const struct ppl_outlook *const outlook = &hidden->outlook;
    view->growth = hidden->search.most_states;
    view->here = PPL_NONE;
    if (hidden->window->steps == 0)
        return;
    view->rows = outlook->rows;
    view->slots = hidden->search.champion.states;
    view->transitions = outlook->transitions;
    view->here = outlook->here;
    view->believed = outlook->believed;
    view->belief = outlook->belief;
    view->growth -= view->slots;
    view->former = hidden->is_renumbered ? hidden->search.parent : NULL;
}

static double emission(const void *self, uint32_t slot, uint32_t observation)
{
    const struct ppl_hmm *const hmm = &((const struct ppl_hidden *)self)->search.champion;
    uint32_t symbol = 0;
    const double share = find_symbol(self, observation, &symbol);
    return share * hmm->probabilities[ppl_hmm_emissions(hmm, symbol) + slot];
}

static const ppl_labels *labels(const void *self)
{
    return ((const struct ppl_hidden *)self)->alphabet.labels;
}

static ppl_model_outcome find(const void *self, uint32_t state, uint32_t action, uint32_t next)
{
    const struct ppl_hmm *const hmm = &((const struct ppl_hidden *)self)->search.champion;
    if (state >= hmm->states || next >= hmm->states)
        return (ppl_model_outcome){next, 0, next < hmm->states ? 1.0 / hmm->states : 0};
    const size_t at = ppl_hmm_transitions(hmm, state, action) + next;
    return (ppl_model_outcome){next, ppl_whole_count(hmm->counts[at]), hmm->probabilities[at]};
}

/* Lists the successors that have been counted, or would be noticed; the rest share alike. */
static void describe(const void *self, uint32_t state, uint32_t action, ppl_model_row *row,
                     size_t capacity, ppl_model_outcome *outcomes)
{
    const struct ppl_hidden *const hidden = self;
    const struct ppl_hmm *const hmm = &hidden->search.champion;
    *row = (ppl_model_row){0};
    double unlisted = 0;
    for (uint32_t next = 0; next < hmm->states; next++) {
        const ppl_model_outcome outcome = find(self, state, action, next);
        row->tries += outcome.count;
        row->seen += outcome.count > 0;
        if (outcome.count == 0 && outcome.probability < 0.001)
            unlisted += outcome.probability;
        else if (row->listed++ < capacity)
            outcomes[row->listed - 1] = outcome;
    }
    row->other = row->listed < hmm->states ? unlisted / (hmm->states - row->listed) : 0;
    if (state < hmm->states)
        row->pig_bits = hidden->outlook.rows[(size_t)state * hmm->actions + action].pig_bits;
}

static void latest_gain(const void *self, double *predicted_bits, double *actual_bits)
{
    *predicted_bits = ((const struct ppl_hidden *)self)->predicted_bits;
    *actual_bits = ((const struct ppl_hidden *)self)->actual_bits;
}

const ppl_model_type ppl_hidden_type = {
    .size = sizeof ppl_hidden_type,
    .name = "hidden",
    .summary = "a hidden Markov model that splits and merges its states, for noisy worlds",
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .observe = observe,
    .predict = predict,
    .gain = gain,
    .view = view,
    .emission = emission,
    .labels = labels,
    .describe = describe,
    .find = find,
    .latest_gain = latest_gain,
    .transfer = ppl_hidden_transfer,
};
