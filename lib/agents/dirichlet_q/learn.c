/* Algorithm 1 of Verheijden (2017): choosing, learning, and keeping what was learned. */
#include "agents/dirichlet_q/seeker.h"
#include "base/grow.h"
#include "base/pages.h"
#include "math/belief.h"
#include "math/draw.h"
#include "math/gain.h"
#include "math/q_rule.h"

/* Far above anything that the settings allow, and low enough that no sum overflows. */
#define MOST_SAVED 1e100

static ppl_status make_room(ppl_seeker *seeker, uint32_t cells, ppl_error *error)
{
    PPL_TRY(ppl_pose_index_reserve(&seeker->index, cells, error));
    return ppl_grow_array(&seeker->poses,
                          PPL_SEEKER_HEADINGS * seeker->pose_doubles * sizeof(double),
                          &seeker->capacity, cells, error);
}

static void clear_cell(ppl_seeker *seeker, uint32_t slot)
{
    const uint32_t categories = seeker->categories;
    for (uint32_t heading = 0; heading < PPL_SEEKER_HEADINGS; heading++) {
        ppl_seeker_pose *const pose =
            ppl_seeker_pose_at(seeker, slot * PPL_SEEKER_HEADINGS + heading);
        *pose = (ppl_seeker_pose){.error_bits = log2(categories)};
        for (size_t move = 0; move < PPL_SEEKER_MOVES; move++)
            pose->q[move] = seeker->config.initial_value;
        for (uint32_t i = 0; i < categories; i++)
            pose->alpha[i] = 1;
        pose->sigma =
            ppl_belief_sigma(categories, pose->alpha, categories, seeker->config.variance_scale);
    }
}

__attribute__((noinline)) static ppl_status add_cell(ppl_seeker *seeker, const ppl_pose *pose,
                                                     ppl_error *error)
{
    uint32_t slot = 0;
    PPL_TRY(make_room(seeker, seeker->index.count + 1, error));
    PPL_TRY(ppl_pose_index_add(&seeker->index, pose->x, pose->y, &slot, error));
    clear_cell(seeker, slot);
    return PPL_OK;
}

/* The obstacle sensor reports at every step, so the latest reading stands for a map of walls. */
static inline ppl_status move_to(ppl_seeker *seeker, const ppl_observation *seen, ppl_error *error)
{
    uint32_t slot = ppl_pose_index_find(&seeker->index, seen->pose.x, seen->pose.y);
    if (slot == PPL_NONE) {
        slot = seeker->index.count;
        PPL_TRY(add_cell(seeker, &seen->pose, error));
    }
    seeker->here = slot * PPL_SEEKER_HEADINGS + seen->pose.heading;
    seeker->blocked = seen->blocked;
    return PPL_OK;
}

/* Tries the pose that this move reached last time, so that the step need not wait for a search. */
static inline ppl_status follow(ppl_seeker *seeker, uint32_t action, const ppl_observation *seen,
                                ppl_error *error)
{
    const uint32_t from = seeker->here;
    const uint32_t guess = ppl_seeker_pose_at(seeker, from)->led_to[action];
    const ppl_pose_cell cell = seeker->index.cells[guess / PPL_SEEKER_HEADINGS];
    if (((uint32_t)(cell.x ^ seen->pose.x) | (uint32_t)(cell.y ^ seen->pose.y) |
         (guess % PPL_SEEKER_HEADINGS ^ seen->pose.heading)) == 0) {
        seeker->here = guess;
        seeker->blocked = seen->blocked;
        return PPL_OK;
    }
    PPL_TRY(move_to(seeker, seen, error));
    ppl_seeker_pose_at(seeker, from)->led_to[action] = seeker->here;
    return PPL_OK;
}

/* A body's states may be cells or poses, so there is room for as many cells. */
ppl_status ppl_seeker_reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    (void)transitions;
    ppl_seeker *const seeker = self;
    PPL_TRY(make_room(seeker, states, error));
    PPL_TOUCH(seeker->poses, seeker->capacity * PPL_SEEKER_HEADINGS * seeker->pose_doubles);
    PPL_TOUCH(seeker->index.cells, seeker->index.capacity);
    return PPL_OK;
}

ppl_status ppl_seeker_begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    ppl_seeker *const seeker = self;
    PPL_TRY(move_to(seeker, seen, error));
    seeker->last.taken = false;
    return PPL_OK;
}

ppl_status ppl_seeker_choose(void *self, uint32_t *action, ppl_error *error)
{
    ppl_seeker *const seeker = self;
    if (seeker->here == PPL_NONE)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun");
    const ppl_seeker_pose *const pose = ppl_seeker_pose_at(seeker, seeker->here);
    *action = (uint32_t)ppl_draw_softmax(&seeker->random, PPL_SEEKER_MOVES, pose->q,
                                         PPL_SEEKER_VALID(seeker->blocked),
                                         pose->sigma * seeker->per_gain);
    return PPL_OK;
}

/* Without a discount the error is this one surprise, which can be judged without a logarithm. */
static inline bool error_is_high(const ppl_seeker *seeker, ppl_seeker_pose *pose, double odds)
{
    const double discount = seeker->config.error_discount;
    if (discount == 0)
        return odds > seeker->threshold_odds;
    pose->error_bits = discount * pose->error_bits + (1 - discount) * log2(odds);
    return pose->error_bits > seeker->config.threshold_bits;
}

/* KL(before || after) in nats. Counts are whole unless redistributed, and mostly small. */
static inline double gain_of_reading(const ppl_seeker *seeker, double alpha, double total)
{
    if (total < PPL_SEEKER_TABLED && seeker->config.redistribute == 0)
        return (seeker->gain_terms[(int)total] - seeker->gain_terms[(int)alpha]) * (1 / total);
    return ppl_reverse_gain_nats(alpha, total - alpha);
}

/* Makes a belief less sure after a high prediction error. Returns its new total. */
__attribute__((noinline)) static double reopen(const ppl_seeker *seeker, double *alpha,
                                               uint32_t light)
{
    if (seeker->config.divisor > 1)
        ppl_belief_soften(seeker->categories, alpha, seeker->config.divisor);
    if (seeker->config.redistribute > 0)
        ppl_belief_redistribute(seeker->categories, alpha, light, seeker->config.redistribute);
    return ppl_sum_of(seeker->categories, alpha);
}

/* Learns from a reading in a pose, and returns the parts of the value of having moved there. */
__attribute__((always_inline)) static inline ppl_q_parts read_light(ppl_seeker *seeker,
                                                                    size_t categories,
                                                                    ppl_seeker_pose *pose,
                                                                    const ppl_observation *seen)
{
    const double alpha = pose->alpha[seen->light];
    double total = ppl_sum_of(categories, pose->alpha);
    const double gain_nats = gain_of_reading(seeker, alpha, total);
    seeker->last.odds = total / alpha;
    pose->alpha[seen->light] = alpha + 1;
    total = error_is_high(seeker, pose, seeker->last.odds)
                ? reopen(seeker, pose->alpha, seen->light)
                : total + 1;

    pose->sigma = ppl_belief_sigma(categories, pose->alpha, total, seeker->config.variance_scale);
    const double utility = ppl_belief_weighted_probability(categories, pose->alpha, total);
    const double future = ppl_top_of(PPL_SEEKER_MOVES, pose->q, PPL_SEEKER_VALID(seen->blocked));
    return ppl_q_weigh(&seeker->config.weights, utility, future, gain_nats);
}

ppl_status ppl_seeker_observe(void *self, uint32_t action, const ppl_observation *seen,
                              ppl_error *error)
{
    ppl_seeker *const seeker = self;
    const uint32_t from = seeker->here;
    const bool was_blocked = seeker->blocked;
    if (from == PPL_NONE)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no episode has begun");
    PPL_TRY(follow(seeker, action, seen, error));
    ppl_seeker_pose *const left = ppl_seeker_pose_at(seeker, from);
    ppl_seeker_pose *const reached = ppl_seeker_pose_at(seeker, seeker->here);

    ppl_seeker_step *const step = &seeker->last;
    memcpy(step->q_before, left->q, sizeof left->q);
    step->sigma = left->sigma;
    step->blocked = was_blocked;
    step->at_goal = seen->episode_end;
    step->taken = true;

    /* The usual number of categories gets a copy with its loops unrolled. */
    step->parts = seeker->categories == 3 ? read_light(seeker, 3, reached, seen)
                                          : read_light(seeker, seeker->categories, reached, seen);
    step->q = seen->episode_end ? seeker->config.goal_value : ppl_q_total(step->parts);
    left->q[action] = step->q;
    return PPL_OK;
}

static void transfer_reals(ppl_archive *archive, size_t n, double *values, double least)
{
    for (size_t i = 0; i < n; i++)
        ppl_archive_real(archive, &values[i], least, MOST_SAVED);
}

static void transfer_step(ppl_seeker_step *step, ppl_archive *archive)
{
    ppl_archive_bool(archive, &step->taken);
    if (!step->taken)
        return;
    transfer_reals(archive, PPL_SEEKER_MOVES, step->q_before, 0);
    transfer_reals(archive, 1, &step->sigma, 1);
    transfer_reals(archive, 1, &step->q, 0);
    transfer_reals(archive, 1, &step->parts.utility, 0);
    transfer_reals(archive, 1, &step->parts.future, 0);
    transfer_reals(archive, 1, &step->parts.epistemic, 0);
    transfer_reals(archive, 1, &step->odds, 1);
    ppl_archive_bool(archive, &step->blocked);
    ppl_archive_bool(archive, &step->at_goal);
}

/* Room is made cell by cell, so that a damaged count cannot ask for more than its bytes fill. */
static void transfer_cell(ppl_seeker *seeker, uint32_t slot, ppl_archive *archive)
{
    if (ppl_archive_is_reading(archive)) {
        ppl_error error;
        const ppl_status status = make_room(seeker, slot + 1, &error);
        if (status != PPL_OK) {
            ppl_archive_fail(archive, status, error.message);
            return;
        }
        clear_cell(seeker, slot);
    }
    for (uint32_t heading = 0; heading < PPL_SEEKER_HEADINGS; heading++) {
        ppl_seeker_pose *const pose =
            ppl_seeker_pose_at(seeker, slot * PPL_SEEKER_HEADINGS + heading);
        transfer_reals(archive, PPL_SEEKER_MOVES, pose->q, 0);
        transfer_reals(archive, 1, &pose->sigma, 1);
        transfer_reals(archive, 1, &pose->error_bits, 0);
        transfer_reals(archive, seeker->categories, pose->alpha, 1);
    }
}

void ppl_seeker_transfer(void *self, ppl_archive *archive)
{
    ppl_seeker *const seeker = self;
    ppl_random_transfer(&seeker->random, archive);
    ppl_pose_index_transfer(&seeker->index, archive);
    const uint32_t cells = seeker->index.count;
    for (uint32_t slot = 0; slot < cells && ppl_archive_status(archive, NULL) == PPL_OK; slot++)
        transfer_cell(seeker, slot, archive);
    if (cells == 0)
        return;
    ppl_archive_index(archive, &seeker->here, cells * PPL_SEEKER_HEADINGS);
    ppl_archive_bool(archive, &seeker->blocked);
    transfer_step(&seeker->last, archive);
}
