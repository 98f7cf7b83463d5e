/* The dirichlet-q agent's settings, and its making and freeing. */
#include "agents/light/dirichlet_q/seeker.h"
#include "agents/light/trace.h"
#include "base/check.h"
#include "math/gain.h"

#include <math.h>
#include <ppl/dirichlet_q.h>
#include <stdlib.h>

/* Whole counts often meet the threshold exactly. That is not high, however libm rounds. */
#define THRESHOLD_MARGIN_BITS 1e-12

#define REAL(field, min, max) offsetof(ppl_seeker_config, field), PPL_SETTING_REAL, min, max

static const ppl_setting_info settings_table[] = {
    {"gain", "G", "100", "how greedy the softmax is; the paper's equation as printed is 1",
     REAL(gain, 0, 1e300)},
    {"variance-scale", "S", "100", "how much a pose's variance makes the choice there random",
     REAL(variance_scale, 0, 1e12)},
    {"light-weight", "W", "0.2", "weight of the light expected in the pose reached",
     REAL(weights.utility, 0, 1e6)},
    {"future-weight", "W", "0.75", "weight of the best value in the pose reached",
     REAL(weights.future, 0, 1)},
    {"epistemic-weight", "W", "0.7", "weight of the information gained, in nats",
     REAL(weights.epistemic, 0, 1e6)},
    {"goal-value", "Q", "1", "value of a move that reaches the lamp", REAL(goal_value, 0, 1e6)},
    {"initial-value", "Q", NULL, "value of an untried move; 0.5, or more if the weights need it",
     REAL(initial_value, 0, 1e6)},
    {"threshold", "BITS", NULL,
     "a prediction error above this is high; by default log2(4K/3) for K categories",
     REAL(threshold_bits, 0, 1000)},
    {"error-discount", "D", "0", "weight of a pose's earlier prediction errors beside the latest",
     REAL(error_discount, 0, 1)},
    {"divisor", "D", "2", "a high error divides the pose's counts by this, rounding up",
     REAL(divisor, 1, 1e300)},
    {"redistribute", "SHARE", "0", "and then moves this share of the other counts to the reading",
     REAL(redistribute, 0, 1)},
    {0},
};

/* An untried move needs a higher Q-value than turning in the dark, or the agent turns for ever. */
static double default_initial_value(const ppl_q_parts *weights, uint32_t categories)
{
    const double in_the_dark = weights->utility / categories / fmax(1 - weights->future, 1e-6);
    return fmax(0.5, 1.5 * in_the_dark);
}

static ppl_status read_config(const ppl_setting *settings, uint32_t categories,
                              ppl_seeker_config *config, ppl_error *error)
{
    *config =
        (ppl_seeker_config){.threshold_bits = log2(4.0 * categories / 3), .initial_value = -1};
    PPL_TRY(ppl_settings_read(settings_table, settings, config, error));
    if (config->initial_value < 0)
        config->initial_value = default_initial_value(&config->weights, categories);
    config->threshold_bits += THRESHOLD_MARGIN_BITS;
    /* The weighted probability is at most 1 / K, and the setting is the reward for that. */
    config->weights.utility *= categories;
    /* A gain of -0 would make the temperature negative. */
    config->gain = fabs(config->gain);
    return PPL_OK;
}

static void destroy(void *self)
{
    ppl_seeker *const seeker = self;
    ppl_index_release(&seeker->index);
    free(seeker->cells);
    free(seeker->poses);
    free(seeker->trace_names);
    free(seeker);
}

static ppl_status create(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error)
{
    if (!(info->traits & PPL_BODY_POSE) || info->actions != PPL_SEEKER_MOVES || !info->categories)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED,
                        "dirichlet-q needs a grid robot with a light sensor");
    ppl_seeker_config config;
    PPL_TRY(read_config(settings, info->categories, &config, error));

    ppl_seeker *const seeker = malloc(sizeof *seeker);
    if (!seeker)
        return PPL_OUT_OF_MEMORY(error);
    *seeker = (ppl_seeker){
        .config = config,
        .categories = info->categories,
        .pose_size = sizeof(ppl_seeker_pose) + info->categories * sizeof(double),
        .threshold_odds = exp2(config.threshold_bits),
        .random = ppl_random_start(seed, PPL_RANDOM_AGENT),
        .here = PPL_NONE,
        .trace_names = ppl_light_trace_names(info->categories, (const char *const[]){NULL}),
    };
    if (!seeker->trace_names) {
        destroy(seeker);
        return PPL_OUT_OF_MEMORY(error);
    }
    for (int x = 0; x < PPL_SEEKER_TABLED; x++)
        seeker->gain_terms[x] = ppl_reverse_gain_term(x);
    *self = seeker;
    return PPL_OK;
}

static const char *const *trace_names(const void *self)
{
    const ppl_seeker *const seeker = self;
    return seeker->trace_names;
}

const ppl_agent_type *ppl_dirichlet_q_type(void)
{
    static const ppl_agent_type type = {
        .size = sizeof type,
        .name = "dirichlet-q",
        .summary = "Verheijden's light seeker: Q-values, chosen by the variance of a Dirichlet",
        .settings = settings_table,
        .create = create,
        .destroy = destroy,
        .begin = ppl_seeker_begin,
        .choose = ppl_seeker_choose,
        .observe = ppl_seeker_observe,
        .reserve = ppl_seeker_reserve,
        .transfer = ppl_seeker_transfer,
        .trace_names = trace_names,
        .trace = ppl_seeker_trace,
    };
    return &type;
}
