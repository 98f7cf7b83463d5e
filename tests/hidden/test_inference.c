/* The vector loops of the hidden Markov model, against sums over every path. */
#include "hidden/world.h"
#include "models/hidden/outlook.h"
#include "models/hidden/quads.h"

enum { STATES = 5, ACTIONS = 2, SYMBOLS = 3, STEPS = 5, PATHS = 15625, FLOATS = 512 };

static float counts[FLOATS], probabilities[FLOATS];
static struct ppl_hmm hmm = {ACTIONS, STATES, SYMBOLS, counts, probabilities};
static struct ppl_window window = {STEPS, {ACTIONS, 0, 1, 1, 0}, {2, 0, 1, 1, 2}};
static struct ppl_trellis trellis = {.window = &window};

static int draw_model(void **state)
{
    (void)state;
    ppl_random random = ppl_random_start((ppl_seed){1, 0}, PPL_RANDOM_WORLD);
    for (size_t k = 0; k < ppl_hmm_size(&hmm); k++)
        counts[k] =
            k % ppl_hmm_stride(&hmm) < STATES ? 1 + 9 * (float)ppl_draw_uniform(&random) : 0;
    ppl_hmm_estimate(&hmm);
    return 0;
}

static size_t transition_at(uint32_t t, uint32_t from, uint32_t to)
{
    return ppl_hmm_transitions(&hmm, from, window.action[t]) + to;
}

static size_t emission_at(uint32_t t, uint32_t state)
{
    return ppl_hmm_emissions(&hmm, window.symbol[t]) + state;
}

/* A path is a number whose digits are its states. Adds weight times its probability to tally. */
static double walk(uint32_t path, double weight, double *tally)
{
    double p = 1.0 / STATES;
    for (uint32_t t = 0, rest = path; t < STEPS; t++, rest /= STATES)
        p *= probabilities[transition_at(t, rest % STATES, rest / STATES % STATES)] *
             probabilities[emission_at(t, rest / STATES % STATES)];
    for (uint32_t t = 0, rest = path; t < STEPS; t++, rest /= STATES) {
        tally[transition_at(t, rest % STATES, rest / STATES % STATES)] += weight * p;
        tally[emission_at(t, rest / STATES % STATES)] += weight * p;
    }
    return p;
}

TEST(the_loss_and_the_counts_are_those_of_all_paths)
{
    double expected[FLOATS] = {0};
    double likelihood = 0;
    for (uint32_t path = 0; path < PATHS; path++)
        likelihood += walk(path, 2, expected);

    float tally[FLOATS] = {0};
    assert_close(ppl_trellis_forward(&trellis, &hmm, 0, STEPS), -log(likelihood), 1e-5);
    ppl_trellis_count(&trellis, 2, tally);
    for (size_t k = 0; k < FLOATS; k++)
        assert_between(tally[k] - expected[k] / likelihood, -1e-5, 1e-5);
}

/* The likelihood if, on arriving at step when, i and j were one state. */
static double merged_likelihood(uint32_t when, uint32_t i, uint32_t j, double share_of_i)
{
    double belief[STATES] = {1};
    double total = 0;
    for (uint32_t t = 0; t < STEPS; t++) {
        double next[STATES] = {0};
        for (uint32_t k = 0; k < STATES * STATES; k++)
            next[k % STATES] +=
                belief[k / STATES] * probabilities[transition_at(t, k / STATES, k % STATES)];
        if (t == when) {
            const double both = next[i] + next[j];
            next[i] = both * share_of_i;
            next[j] = both - next[i];
        }
        total = 0;
        for (uint32_t k = 0; k < STATES; k++)
            total += belief[k] = next[k] * probabilities[emission_at(t, k)];
    }
    return total;
}

TEST(the_loss_of_a_merge_is_that_of_merging_at_each_step_alone)
{
    float losses[FLOATS] = {0};
    float visits[PPL_HMM_STATES];
    const size_t stride = ppl_hmm_stride(&hmm);
    const double loss = ppl_trellis_forward(&trellis, &hmm, 0, STEPS);
    ppl_trellis_merge_losses(&trellis, losses);
    ppl_hmm_visits(&hmm, visits);
    for (uint32_t i = 0; i < STATES; i++) {
        for (uint32_t j = 0; j < i; j++) {
            const double share = (visits[i] + 0.5) / (visits[i] + visits[j] + 1);
            double expected = 0;
            for (uint32_t t = 0; t < STEPS; t++)
                expected -= log(merged_likelihood(t, i, j, share)) + loss;
            assert_between(losses[i * stride + j] + losses[j * stride + i] - expected, -1e-3, 1e-3);
        }
    }
}

TEST(the_gain_about_the_place_is_the_mutual_information)
{
    static ppl_row rows[STATES * ACTIONS];
    static float symbols[FLOATS], entropy[FLOATS];
    double bits[ACTIONS];
    double value_bits[ACTIONS];
    struct ppl_outlook outlook = {rows, .symbols = symbols, .entropy = entropy, .bits = bits,
                                  .value_bits = value_bits};
    const struct ppl_state_belief belief = {2, {1, 3}, {0.25F, 0.75F}};
    /* Action 0 all but keeps its state, so that the next symbol tells of it. */
    for (uint32_t i = 0; i < STATES; i++) {
        counts[ppl_hmm_transitions(&hmm, i, 0) + i] = 200;
        counts[ppl_hmm_emissions(&hmm, i % SYMBOLS) + i] = 100;
    }
    ppl_hmm_estimate(&hmm);
    ppl_outlook_survey(&outlook, &hmm);
    ppl_outlook_locate(&outlook, &hmm, &belief);

    double information = 0;
    for (uint32_t symbol = 0; symbol < SYMBOLS; symbol++) {
        double given[2] = {0};
        for (uint32_t k = 0; k < 2; k++)
            for (uint32_t j = 0; j < STATES; j++)
                given[k] += probabilities[ppl_hmm_transitions(&hmm, belief.state[k], 0) + j] *
                            probabilities[ppl_hmm_emissions(&hmm, symbol) + j];
        for (uint32_t k = 0; k < 2; k++)
            information += belief.probability[k] * given[k] *
                           log2(given[k] / (0.25 * given[0] + 0.75 * given[1]));
    }
    assert_between(information, 0.3, 1);
    assert_close(value_bits[0] / bits[0] - 1, information, 0.03);
    assert_true(bits[1] > bits[0]);
}

TEST(the_vector_logarithm_is_as_close_as_it_says)
{
    for (int k = -2000; k <= 2000; k++) {
        const float x = expf((float)k * 0.02F);
        const float close_to_1 = 1 + (float)k * 1e-5F;
        const ppl_quad logs = ppl_quad_log((ppl_quad){x, -x, close_to_1, 1});
        assert_between(logs[0] - logf(x), -0.004, 0.004);
        assert_true(logs[1] == logs[0] && logs[3] == 0);
        assert_between(logs[2] - logf(close_to_1), -1e-6, 1e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_loss_and_the_counts_are_those_of_all_paths, draw_model),
        cmocka_unit_test_setup(the_loss_of_a_merge_is_that_of_merging_at_each_step_alone,
                               draw_model),
        cmocka_unit_test_setup(the_gain_about_the_place_is_the_mutual_information, draw_model),
        cmocka_unit_test(the_vector_logarithm_is_as_close_as_it_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
