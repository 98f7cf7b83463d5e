#include "planning/venture.h"

#include <float.h>
#include <math.h>

/* The steps that an error remembers. Rewards may be rare. */
#define HORIZON 1024
/*
 * Gain is measured on the states found so far, and says nothing of those still to be told apart.
 * So step t explores with the probability (n / t)^2, where n grows with the rows to be learned.
 */
#define FIRST_STEPS 600.0
#define STEPS_A_ROW 25.0
/*
 * An end that seems to pay a little less than idling would never be tried again. So it is hoped to
 * pay this many standard errors more than it has. More would waste episodes on ends known to be
 * bad.
 */
#define HOPE 3

const ppl_model *ppl_venture_part(const ppl_model *model)
{
    const ppl_model *part = model;
    for (uint32_t i = 0; part && !part->type.reward; i++)
        part = model->type.part ? model->type.part(model->self, i) : NULL;
    return part;
}

/* Whether the values are still those of the part's states. */
static bool is_solved(const struct ppl_venture *venture, const ppl_view *view)
{
    return venture->pursuit.is_solved && !view->former && view->slots == venture->slots;
}

void ppl_venture_expect(struct ppl_venture *venture, uint32_t action)
{
    const ppl_model *const part = venture->part;
    ppl_view view;
    ppl_model_fill_view(part, &view);
    venture->pursuit.is_solved = is_solved(venture, &view);
    venture->expected = view.believed ? 0 : part->type.reward(part->self, view.here, action);
    for (uint32_t i = 0; i < view.believed; i++)
        venture->expected +=
            view.belief[i].probability * part->type.reward(part->self, view.belief[i].slot, action);
}

static void add_error(double *mean, double expected, double reward)
{
    const double error = (expected - reward) * (expected - reward);
    *mean += isfinite(error) ? (error - *mean) / HORIZON : 0;
}

void ppl_venture_learn(struct ppl_venture *venture, double usual, double leader_expected,
                       double reward)
{
    venture->stake = fmax(venture->stake, fabs(reward));
    add_error(&venture->variance, usual, reward);
    add_error(&venture->error, venture->expected, reward);
    add_error(&venture->leaders_error, leader_expected, reward);
}

/* A plan on observations cannot remember, so they win only where the part has failed. */
bool ppl_venture_is_better(const struct ppl_venture *venture, const ppl_decision *now)
{
    if (!venture->part || !ppl_knows_rewards(venture->part))
        return false;
    const ppl_model *const leader = now->view.owner;
    if (leader->type.emission)
        return leader == venture->part || venture->error < venture->leaders_error;
    return venture->error <= fmax(2 * venture->leaders_error, venture->variance / 2);
}

bool ppl_venture_serves(const struct ppl_venture *venture, const ppl_decision *now, bool for_reward)
{
    const ppl_model *const part = venture->part;
    return part && (part == now->view.owner || (for_reward ? ppl_venture_is_better(venture, now)
                                                           : ppl_sees_deeper(part, now->model)));
}

static double parts_reward(const void *context, const ppl_view *view, uint32_t slot,
                           uint32_t action)
{
    const struct ppl_venture *const venture = context;
    const ppl_model *const part = view->owner;
    const ppl_row *const row = ppl_view_row(view, slot, action);
    double ends = 0;
    for (uint32_t i = 0; part->type.ending && i < row->seen; i++) {
        const ppl_successor next = ppl_view_successor(view, row, i);
        ends += next.count * part->type.ending(part->self, next.slot, action);
    }
    const double tries = row->tries;
    const double hope = ends > 0 ? HOPE * ends / (tries * sqrt(tries)) * venture->stake : 0;
    return part->type.reward(part->self, slot, action) + hope;
}

static ppl_decision decision_of(const struct ppl_venture *venture, const ppl_decision *now)
{
    ppl_decision own = {.model = venture->part, .random = now->random, .scores = now->scores};
    ppl_model_fill_view(own.model, &own.view);
    return own;
}

ppl_status ppl_venture_score(struct ppl_venture *venture, struct ppl_aim aim,
                             const ppl_decision *now, ppl_error *error)
{
    ppl_decision own = decision_of(venture, now);
    venture->pursuit.is_solved = is_solved(venture, &own.view);
    venture->slots = own.view.slots;
    return ppl_pursuit_score(&venture->pursuit, aim, &own, error);
}

ppl_status ppl_venture_choose(struct ppl_venture *venture, const ppl_decision *now, uint64_t steps,
                              bool is_stalled, uint32_t *action, ppl_error *error)
{
    ppl_decision own = decision_of(venture, now);
    const double share =
        (FIRST_STEPS + STEPS_A_ROW * own.view.slots * own.view.actions) / (double)steps;
    *action = PPL_NONE;
    if (ppl_random_uniform(now->random) < share * share)
        return PPL_OK;

    const struct ppl_aim aim = {parts_reward, venture, PPL_NONE, is_stalled, NULL};
    PPL_TRY(ppl_venture_score(venture, aim, now, error));
    *action = ppl_pick_best(&own);
    return PPL_OK;
}

void ppl_venture_transfer(struct ppl_venture *venture, ppl_archive *archive)
{
    if (!venture->part || ppl_archive_version(archive) < 2)
        return;
    ppl_view view;
    ppl_model_fill_view(venture->part, &view);
    struct ppl_pursuit pursuit = venture->pursuit;
    pursuit.is_solved = is_solved(venture, &view);
    pursuit.cursor = pursuit.is_solved ? pursuit.cursor : 0;
    ppl_pursuit_transfer(&pursuit, view.slots, archive);
    if (ppl_archive_is_reading(archive)) {
        venture->pursuit = pursuit;
        venture->slots = view.slots;
    }
    ppl_archive_real(archive, &venture->stake, 0, DBL_MAX);
    ppl_archive_real(archive, &venture->variance, 0, DBL_MAX);
    ppl_archive_real(archive, &venture->error, 0, DBL_MAX);
    ppl_archive_real(archive, &venture->leaders_error, 0, DBL_MAX);
}
