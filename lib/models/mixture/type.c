/*
 * Models weighed by evidence. The prediction is sum_k w_k p_k, and after step t
 *
 *     w_k <- (1 - r) w_k p_k / (sum_k w_k p_k) + r / parts,    r = 1 / (t + 1),
 *
 * which is fixed share (Herbster and Warmuth 1998) at a falling rate. It loses O(log t) bits for
 * each change of the best part, so one that starts badly and learns late still takes over.
 *
 * Those weights swing with every run of luck. So states and gains come from a steadier leader: the
 * part with the highest discounted log likelihood, once it is clearly ahead.
 *
 * A graph predicts well only after its own experiments. So plan takes its advice from the start,
 * and for as long as it shows promise, whichever part leads.
 */
#include "models/mixture/type.h"

#include "base/check.h"
#include "models/graph/type.h"
#include "models/handle/handle.h"
#include "models/hidden/type.h"
#include "models/history/type.h"

#include <math.h>
#include <stdlib.h>

/* Only the trees may fail in a step, so that a failure changes none. They also keep the labels. */
enum { TREES, HIDDEN, GRAPH, PARTS };
static const ppl_model_type *const TYPES[PARTS] = {&ppl_history_type, &ppl_hidden_type,
                                                   &ppl_graph_type};

/* The steps that a score remembers, and the nats by which it must be ahead to take the lead. */
#define HORIZON 256
#define MARGIN 5
/* The graph starts this many nats behind: a few lucky steps must not hand a planner its guesses. */
#define GRAPH_HANDICAP 25
/* After this many steps that the leader all but knew, only it and the first part go on learning. */
#define CALM_STEPS 2048
#define CERTAIN 0.98
/* So too in a long reign, except in its stints 0, 1, 2, 4, 8 and so on, of this many steps each. */
#define STINT_STEPS 32768
#define GRAPH_STINT_STEPS 2048 /* its steps are dearer, and it wins early or not at all */
/* A reign ages this much faster while the trees find the past of no use: nothing seems hidden. */
#define HASTE 16
/* Early in its reign, and this often, the graph is offered to hidden, which can learn its noise. */
#define PROPOSING_STEPS 4096
#define PROPOSAL_STEPS 256
/* The graph's rows cannot say where a slip leads, so as a leader it is worse than it predicts. */
#define SLIP_NATS 1.5
/* So that one step that a part called impossible does not bar it for ever. */
#define LEAST_PROBABILITY 1e-30

struct mixture {
    ppl_model *part[PARTS];
    double weight[PARTS];
    double score[PARTS];
    uint32_t parts; /* in use: fewer if the graph cannot take the body, or in format 1 */
    uint64_t steps;
    uint32_t leader;
    uint64_t reign;     /* steps since the lead changed */
    uint32_t calm;      /* steps since the leader was in doubt, up to CALM_STEPS */
    uint32_t teacher;   /* the leader when the latest step was taken */
    bool graph_is_busy; /* and so stays awake: a long corridor is calm until its end */
};

static void destroy(void *self)
{
    struct mixture *const mixture = self;
    for (uint32_t k = 0; k < PARTS; k++)
        ppl_model_free(mixture->part[k]);
    free(mixture);
}

static ppl_status create(const ppl_model_setup *setup, const char *argument, void **self,
                         ppl_error *error)
{
    if (argument)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the model mixture takes no argument");
    struct mixture *const mixture = calloc(1, sizeof *mixture);
    if (!mixture)
        return PPL_OUT_OF_MEMORY(error);
    const uint32_t parts = mixture->parts = ppl_graph_takes(setup->info) ? PARTS : GRAPH;
    mixture->score[GRAPH] = -GRAPH_HANDICAP;
    ppl_status status = PPL_OK;
    for (uint32_t k = 0; k < parts && status == PPL_OK; k++) {
        ppl_model_setup of_part = *setup;
        of_part.spec = TYPES[k]->name;
        mixture->weight[k] = 1.0 / mixture->parts;
        status = ppl_model_create(TYPES[k], &of_part, mixture->part + k, error);
    }
    if (status == PPL_OK)
        *self = mixture;
    else
        destroy(mixture);
    return status;
}

static bool is_awake(const struct mixture *mixture, uint32_t k)
{
    const uint64_t stint = mixture->reign / (k == GRAPH ? GRAPH_STINT_STEPS : STINT_STEPS);
    const bool may_challenge = mixture->calm < CALM_STEPS && (stint & (stint - 1)) == 0;
    if (may_challenge || k == 0 || k == mixture->leader || (k == GRAPH && mixture->graph_is_busy))
        return true;
    /* Objectives plan on such a part, whichever leads. One spare state is often only the start. */
    const ppl_model *const part = mixture->part[k];
    const ppl_model *const leader = mixture->part[mixture->leader];
    return part->type.reward && (ppl_knows_rewards(part) ||
                                 (ppl_sees_deeper(part, leader) &&
                                  ppl_model_states_seen(part) > ppl_model_states_seen(leader) + 1));
}

static ppl_status make_room(const struct mixture *mixture, ppl_error *error)
{
    return mixture->parts > GRAPH ? ppl_graph_make_room(mixture->part[GRAPH]->self, error) : PPL_OK;
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    const struct mixture *const mixture = self;
    PPL_TRY(make_room(mixture, error));
    for (uint32_t k = 0; k < mixture->parts; k++)
        if (is_awake(mixture, k))
            PPL_TRY(mixture->part[k]->type.begin(mixture->part[k]->self, seen, error));
    return PPL_OK;
}

/* A part that sleeps is taken to agree with the leader. */
static double mix(const struct mixture *mixture, double *p)
{
    double sum = 0;
    for (uint32_t k = 0; k < mixture->parts; k++) {
        p[k] = is_awake(mixture, k) ? p[k] : p[mixture->leader];
        sum += mixture->weight[k] * p[k];
    }
    return sum;
}

static double predict(const void *self, uint32_t action, const ppl_observation *seen)
{
    const struct mixture *const mixture = self;
    double p[PARTS] = {0};
    for (uint32_t k = 0; k < mixture->parts; k++)
        if (is_awake(mixture, k))
            p[k] = mixture->part[k]->type.predict(mixture->part[k]->self, action, seen);
    return mix(mixture, p);
}

static double next_score(const struct mixture *mixture, uint32_t k, double p)
{
    const double slip = k == GRAPH ? ppl_graph_slip(mixture->part[k]->self) : 0;
    return mixture->score[k] * (1 - 1.0 / HORIZON) + log(fmax(p, LEAST_PROBABILITY)) -
           SLIP_NATS * slip;
}

/* Returns the best part. One that sleeps stays as far behind as it was, and so passes no other. */
static uint32_t score(struct mixture *mixture, const double *p)
{
    const uint32_t leader = mixture->leader;
    const double drift = next_score(mixture, leader, p[leader]) - mixture->score[leader];
    uint32_t best = 0;
    for (uint32_t k = 0; k < mixture->parts; k++) {
        mixture->score[k] = is_awake(mixture, k) ? next_score(mixture, k, p[k])
                                                 : fmin(mixture->score[k] + drift, 0);
        best = mixture->score[k] > mixture->score[best] ? k : best;
    }
    return best;
}

/*
 * In a corridor, a part that miscounts is seldom wrong, yet every route that it gives is. But the
 * graph is blind to states that show only in rewards, so where there are any it must earn the lead.
 */
static bool graph_must_lead(const struct mixture *mixture)
{
    return mixture->parts > GRAPH && ppl_graph_reckons(mixture->part[GRAPH]->self) &&
           ppl_sees_deeper(mixture->part[GRAPH], mixture->part[TREES]) &&
           !(mixture->part[GRAPH]->info.traits & PPL_BODY_REWARD);
}

static void weigh(struct mixture *mixture, const double *p)
{
    if (mixture->parts == 1)
        return;
    const double rate = 1 / ((double)++mixture->steps + 1);
    const uint32_t best = score(mixture, p);
    double total = 0;
    for (uint32_t k = 0; k < mixture->parts; k++)
        total += mixture->weight[k] *= fmax(p[k], LEAST_PROBABILITY);
    for (uint32_t k = 0; k < mixture->parts; k++)
        mixture->weight[k] = (1 - rate) * mixture->weight[k] / total + rate / mixture->parts;
    mixture->teacher = mixture->leader;
    mixture->graph_is_busy =
        mixture->parts > GRAPH && ppl_graph_is_busy(mixture->part[GRAPH]->self);
    mixture->calm = p[mixture->leader] < CERTAIN ? 0 : mixture->calm + (mixture->calm < CALM_STEPS);
    const bool is_plain =
        mixture->leader == TREES && ppl_history_is_idle(mixture->part[TREES]->self);
    mixture->reign += is_plain ? HASTE : 1;
    const bool is_ahead = mixture->score[best] > mixture->score[mixture->leader] + MARGIN;
    const uint32_t leader = graph_must_lead(mixture) ? GRAPH : is_ahead ? best : mixture->leader;
    if (leader != mixture->leader) {
        mixture->leader = leader;
        mixture->reign = 0;
    }
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          double *probability, ppl_error *error)
{
    struct mixture *const mixture = self;
    double p[PARTS] = {0};
    PPL_TRY(make_room(mixture, error));
    for (uint32_t k = 0; k < mixture->parts; k++) {
        if (!is_awake(mixture, k))
            continue;
        if (k == HIDDEN && mixture->leader == GRAPH && mixture->reign <= PROPOSING_STEPS &&
            mixture->reign % PROPOSAL_STEPS == 0)
            ppl_hidden_propose(mixture->part[HIDDEN]->self, mixture->part[GRAPH]);
        PPL_TRY(mixture->part[k]->type.observe(mixture->part[k]->self, action, seen, p + k, error));
    }
    *probability = mix(mixture, p);

    const struct mixture before = *mixture;
    weigh(mixture, p);

    /* A part that wakes has missed steps, and so begins again. */
    for (uint32_t k = 0; k < mixture->parts; k++)
        if (is_awake(mixture, k) && !is_awake(&before, k))
            PPL_TRY(mixture->part[k]->type.begin(mixture->part[k]->self, seen, error));
    return PPL_OK;
}

static void gain(const void *self, ppl_gains *gains)
{
    const struct mixture *const mixture = self;
    mixture->part[mixture->leader]->type.gain(mixture->part[mixture->leader]->self, gains);
    if (mixture->parts > GRAPH && mixture->leader != GRAPH && is_awake(mixture, GRAPH))
        gains->advice = ppl_graph_advice(mixture->part[GRAPH]->self);
}

/* The leader, and then the others by their scores. */
static const ppl_model *part(const void *self, uint32_t index)
{
    const struct mixture *const mixture = self;
    if (index >= mixture->parts)
        return NULL;
    if (index == 0)
        return mixture->part[mixture->leader];
    uint32_t others[] = {mixture->leader == TREES ? HIDDEN : TREES,
                         mixture->leader == GRAPH ? HIDDEN : GRAPH};
    const bool is_reversed =
        mixture->parts == PARTS && mixture->score[others[1]] > mixture->score[others[0]];
    return mixture->part[others[(index - 1) ^ is_reversed]];
}

static const ppl_labels *labels(const void *self)
{
    return ppl_model_labels(((const struct mixture *)self)->part[0]);
}

static void latest_gain(const void *self, double *predicted_bits, double *actual_bits)
{
    const struct mixture *const mixture = self;
    ppl_model_latest_gain(mixture->part[mixture->teacher], predicted_bits, actual_bits);
}

static ppl_status reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    const struct mixture *const mixture = self;
    for (uint32_t k = 0; k < mixture->parts; k++)
        PPL_TRY(ppl_model_reserve(mixture->part[k], states, transitions, error));
    return PPL_OK;
}

static ppl_status reveal(void *self, ppl_body *body, ppl_error *error)
{
    const struct mixture *const mixture = self;
    for (uint32_t k = 0; k < mixture->parts; k++)
        PPL_TRY(ppl_model_reveal(mixture->part[k], body, error));
    return PPL_OK;
}

static void transfer(void *self, ppl_archive *archive)
{
    struct mixture *const mixture = self;
    /* In format 1, memory auto was the trees alone. */
    uint32_t others = ppl_archive_version(archive) > 1 ? mixture->parts - 1 : 0;
    if (ppl_archive_version(archive) > 1)
        ppl_archive_index(archive, &others, mixture->parts);
    if (ppl_archive_is_reading(archive)) {
        mixture->parts = others + 1;
        mixture->weight[0] = 1;
    }
    for (uint32_t k = 0; k < mixture->parts && ppl_archive_status(archive, NULL) == PPL_OK; k++)
        ppl_model_transfer(mixture->part[k], archive);
    if (mixture->parts == 1)
        return;

    double total = 0;
    ppl_archive_u64(archive, &mixture->steps);
    ppl_archive_index(archive, &mixture->leader, mixture->parts);
    ppl_archive_u64(archive, &mixture->reign);
    ppl_archive_index(archive, &mixture->calm, CALM_STEPS + 1);
    ppl_archive_bool(archive, &mixture->graph_is_busy);
    for (uint32_t k = 0; k < mixture->parts; k++) {
        ppl_archive_real(archive, mixture->weight + k, 1e-30, 1);
        ppl_archive_real(archive, mixture->score + k, 2 * HORIZON * log(LEAST_PROBABILITY), 1);
        total += mixture->weight[k];
    }
    if (fabs(total - 1) > 1e-9 || mixture->steps > UINT64_MAX / 2)
        ppl_archive_fail(archive, PPL_E_FORMAT, "the weights of the mixture do not fit together");
}

const ppl_model_type ppl_mixture_type = {
    .size = sizeof ppl_mixture_type,
    .name = "mixture",
    .summary = "history, hidden and graph, weighed by how well each has predicted of late",
    .create = create,
    .destroy = destroy,
    .begin = begin,
    .observe = observe,
    .predict = predict,
    .gain = gain,
    .part = part,
    .labels = labels,
    .latest_gain = latest_gain,
    .reserve = reserve,
    .reveal = reveal,
    .transfer = transfer,
};
