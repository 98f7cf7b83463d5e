/* The hidden Markov model behind the table of all models. */
#include "models/hidden/type.h"

#include "base/check.h"
#include "models/hidden/hidden.h"

#include <stdlib.h>
#include <string.h>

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
    free(hidden->wages);
    free(hidden->endings.arrivals);
    free(hidden->endings.shares);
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
    hidden->wages = calloc(symbols * actions, sizeof *hidden->wages);
    struct ppl_endings *const endings = &hidden->endings;
    endings->arrivals = calloc(symbols * (actions + 1), sizeof *endings->arrivals);
    endings->shares = calloc(rows + most.states, sizeof *endings->shares);
    hidden->window = malloc(sizeof *hidden->window);
    hidden->trellis = malloc(sizeof *hidden->trellis);
    if (!hidden->wages || !hidden->tables || !outlook->rows || !outlook->bits || !hidden->window ||
        !hidden->trellis || !endings->arrivals || !endings->shares)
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
    const bool has_rewards = setup->info->traits & PPL_BODY_REWARD;
    hidden->alphabet.most_levels = has_rewards ? PPL_REWARD_LEVELS : 1;
    const uint64_t symbols = has_rewards ? (uint64_t)bound * PPL_REWARD_LEVELS + 1 : bound;
    hidden->alphabet.most_symbols =
        bound && symbols < PPL_HMM_SYMBOLS ? (uint32_t)symbols : PPL_HMM_SYMBOLS;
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

/* A reward's level, which is alphabet->levels if it is to have a new one. */
static uint32_t level_of(const struct ppl_alphabet *alphabet, double reward)
{
    const double *const known = alphabet->level_reward;
    uint32_t nearest = 0;
    for (uint32_t level = 1; level < alphabet->levels; level++)
        nearest = fabs(known[level] - reward) < fabs(known[nearest] - reward) ? level : nearest;
    const bool is_new = alphabet->levels < alphabet->most_levels && known[nearest] != reward;
    return is_new ? alphabet->levels : nearest;
}

static uint32_t symbol_of(const struct ppl_hidden *hidden, const ppl_observation *seen, double news)
{
    const struct ppl_alphabet *const alphabet = &hidden->alphabet;
    const uint32_t observation = number_of(alphabet, seen);
    const uint32_t level = level_of(alphabet, news);
    uint32_t symbol = 0;
    while (symbol + 1 < hidden->search.champion.symbols &&
           (alphabet->observation[symbol] != observation || alphabet->level[symbol] != level))
        symbol++;
    return symbol;
}

static double expect(const float *values, uint32_t count, const float *weights)
{
    float sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += weights[i] * values[i];
    return sum;
}

/* The probability of an observation, whatever the reward, on arriving in count states from first.
 */
static double emit(const struct ppl_hidden *hidden, uint32_t observation, uint32_t first,
                   uint32_t count, const float *weights)
{
    const struct ppl_alphabet *const alphabet = &hidden->alphabet;
    const struct ppl_hmm *const hmm = &hidden->search.champion;
    const float *const column = hmm->probabilities + first;
    const uint32_t last = hmm->symbols - 1;
    double sum = 0;
    for (uint32_t symbol = 0; symbol < last; symbol++)
        if (alphabet->observation[symbol] == observation)
            sum += expect(column + ppl_hmm_emissions(hmm, symbol), count, weights);

    /* Any observation may come with a new reward. Each overflow may have been another label. */
    const double other = expect(column + ppl_hmm_emissions(hmm, last), count, weights);
    if (alphabet->labels)
        return sum > 0 ? sum : other / ((double)alphabet->overflows + 1);
    if (alphabet->most_levels > 1)
        return sum + other / alphabet->observations;
    return sum > 0 ? sum : other / (alphabet->observations - last);
}

static double emission(const void *self, uint32_t slot, uint32_t observation)
{
    return emit(self, observation, slot, 1, &(float){1});
}

/* What is met for the first time takes the last symbol, if another can follow. */
static ppl_status meet(struct ppl_hidden *hidden, const ppl_observation *seen, double news,
                       uint32_t symbol, ppl_error *error)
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
    alphabet->level[symbol] = level_of(alphabet, news);
    if (alphabet->level[symbol] == alphabet->levels)
        alphabet->level_reward[alphabet->levels++] = news;
    ppl_search_add_symbol(&hidden->search);
    return PPL_OK;
}

/* Returns the probability of what was observed, and gives that of each state beforehand. */
static double filter(const struct ppl_hidden *hidden, uint32_t action, const ppl_observation *seen,
                     float *predicted)
{
    const struct ppl_hmm *const hmm = &hidden->search.champion;
    ppl_hmm_predict(hmm, &hidden->belief, action, predicted);
    return emit(hidden, number_of(&hidden->alphabet, seen), 0, hmm->states, predicted);
}

static double predict(const void *self, uint32_t action, const ppl_observation *seen)
{
    float predicted[PPL_HMM_STATES];
    return filter(self, action, seen, predicted);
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

    /* A reward that varies may hang on something long past, such as whether a cart was loaded. */
    const bool rewards_vary = hidden->alphabet.levels > 1;
    hidden->is_renumbered = ppl_search_advance(search, hidden->trellis, rewards_vary);
    if (hidden->is_renumbered) {
        const uint64_t first = steps > PPL_BATCH_STEPS ? steps - PPL_BATCH_STEPS : 0;
        ppl_trellis_forward(hidden->trellis, &search->champion, first, steps);
        hidden->belief = hidden->trellis->belief[steps - first];
    }
    return is_due || hidden->is_renumbered;
}

/* That of an action from here, or NULL for the start of an episode. */
static struct ppl_wage *wage_of(const struct ppl_hidden *hidden, uint32_t action)
{
    const uint32_t actions = hidden->search.champion.actions;
    const uint64_t steps = hidden->window->steps;
    if (action == actions || steps == 0)
        return NULL;
    return hidden->wages +
           (size_t)hidden->window->symbol[(steps - 1) % PPL_WINDOW_STEPS] * actions + action;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          double *probability, ppl_error *error)
{
    struct ppl_hidden *const hidden = self;
    const struct ppl_hmm *const champion = &hidden->search.champion;
    const uint32_t symbols = champion->symbols;
    struct ppl_wage *const wage = wage_of(hidden, action);
    const bool is_usual = !wage || !wage->is_met || (!wage->varies && wage->reward == seen->reward);
    const double news = is_usual ? 0 : seen->reward;
    const uint32_t symbol = symbol_of(hidden, seen, news);
    float predicted[PPL_HMM_STATES];
    struct ppl_state_belief after;
    *probability = filter(hidden, action, seen, predicted);
    ppl_hmm_condition(champion, predicted, symbol, LEAST_BELIEF, &after);
    PPL_TRY(meet(hidden, seen, news, symbol, error));
    if (wage)
        *wage = (struct ppl_wage){is_usual ? seen->reward : 0, true, !is_usual};
    hidden->has_been_paid |= seen->reward != 0;
    struct ppl_mean *const mean = &hidden->alphabet.reward[symbol];
    const double count = (double)++mean->count;
    mean->value += news / count - mean->value / count;
    if (action < champion->actions) {
        hidden->predicted_bits = hidden->outlook.bits[action];
        hidden->actual_bits = ppl_outlook_try(&hidden->outlook, champion, action, symbol, &after);
    }
    hidden->belief = after;
    ppl_endings_count(&hidden->endings, champion, action, symbol, seen->episode_end);

    const size_t at = hidden->window->steps++ % PPL_WINDOW_STEPS;
    hidden->window->action[at] = (uint16_t)action;
    hidden->window->symbol[at] = (uint8_t)symbol;
    if (learn(hidden) || champion->symbols != symbols) {
        ppl_outlook_survey(&hidden->outlook, champion);
        ppl_endings_survey(&hidden->endings, champion);
    }
    ppl_outlook_locate(&hidden->outlook, champion, &hidden->belief);
    return PPL_OK;
}

void ppl_hidden_propose(void *self, const ppl_model *map)
{
    struct ppl_hidden *const hidden = self;
    struct ppl_hmm *const hmm = &hidden->search.challenger;
    ppl_view view = {.size = sizeof view};
    ppl_model_view(map, &view);
    if (view.slots > hidden->search.most_states)
        return;
    hmm->states = view.slots;
    hmm->symbols = hidden->search.champion.symbols;
    memset(hmm->counts, 0, ppl_hmm_size(hmm) * sizeof *hmm->counts);
    for (uint32_t state = 0; state < view.slots; state++) {
        double visits = 1;
        for (uint32_t action = 0; action < view.actions; action++) {
            const ppl_row *const row = ppl_view_row(&view, state, action);
            visits += row->tries;
            for (uint32_t i = 0; i < row->seen; i++) {
                const ppl_successor to = ppl_view_successor(&view, row, i);
                hmm->counts[ppl_hmm_transitions(hmm, state, action) + to.slot] = (float)to.count;
            }
        }
        for (uint32_t symbol = 0; symbol + 1 < hmm->symbols; symbol++)
            hmm->counts[ppl_hmm_emissions(hmm, symbol) + state] =
                (float)(visits *
                        ppl_model_emission(map, state, hidden->alphabet.observation[symbol]));
    }
    ppl_search_adopt(&hidden->search);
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

static double reward(const void *self, uint32_t slot, uint32_t action)
{
    const struct ppl_hidden *const hidden = self;
    const struct ppl_hmm *const hmm = &hidden->search.champion;
    if (!hidden->has_been_paid)
        return NAN;
    const float *const p = ppl_outlook_symbols(&hidden->outlook, hmm, slot, action);
    double sum = 0;
    for (uint32_t symbol = 0; symbol < hmm->symbols; symbol++)
        sum += p[symbol] * hidden->alphabet.reward[symbol].value +
               hmm->probabilities[ppl_hmm_emissions(hmm, symbol) + slot] *
                   hidden->wages[(size_t)symbol * hmm->actions + action].reward;
    return sum;
}

static double ending(const void *self, uint32_t slot, uint32_t action)
{
    const struct ppl_hidden *const hidden = self;
    const uint32_t actions = hidden->search.champion.actions;
    return hidden->endings
        .shares[(size_t)slot * (actions + 1) + (action < actions ? action : actions)];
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
    if (actual_bits)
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
    .reward = reward,
    .ending = ending,
    .latest_gain = latest_gain,
    .transfer = ppl_hidden_transfer,
};
