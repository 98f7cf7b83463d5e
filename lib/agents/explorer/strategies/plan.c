/*
 * The aim of vi at a constant cost. The values are kept from step to step, and each step backs up
 * only the present state and a few others in rotation. Gains mostly fall as the model learns, so
 * a stale value is too high, and draws the explorer to where it has not been for long.
 */
#include "agents/explorer/strategies/scout.h"
#include "agents/explorer/strategies/strategy.h"

enum { ROTATED_PER_STEP = 2 };

#define DISCOUNT 0.9F
/* Added to every value, which would otherwise sink into the slow subnormal numbers. */
#define LEAST_BITS 1e-25F

struct plan {
    float *values;   /* [slots] */
    uint32_t cursor; /* the slot last backed up in rotation */
    struct ppl_scout scout;
};

static float expect_wide(const struct ppl_rows *rows, const struct ppl_row *row,
                         const float *values, float own)
{
    const uint32_t seen = row->seen < PPL_PLAN_OUTCOMES ? row->seen : PPL_PLAN_OUTCOMES;
    float expected = own;
    for (uint32_t i = 0; i < seen; i++)
        expected += ppl_row_probability(rows, row, i) * (values[ppl_row_slot(rows, row, i)] - own);
    return expected > 0 ? expected : 0;
}

/* An outcome that the row has not seen is taken to be worth as much as its own state. */
static inline float worth(const struct ppl_rows *rows, const struct ppl_row *row,
                          const float *values, float own)
{
    const float future = __builtin_expect(ppl_row_is_wide(row), 0)
                             ? expect_wide(rows, row, values, own)
                             : ppl_row_expect(rows, row, values) + row->rest * own;
    return row->pig_bits + DISCOUNT * future;
}

/* Also gives the worth of each action, unless scores is NULL. */
static inline void back_up(float *values, const struct ppl_rows *rows, uint32_t slot,
                           double *scores)
{
    const struct ppl_row *const row = ppl_rows_of(rows, slot);
    const float own = values[slot];
    float best = LEAST_BITS;
    for (uint32_t action = 0; action < rows->actions; action++) {
        const float value = worth(rows, &row[action], values, own);
        best = value > best ? value : best;
        if (scores)
            scores[action] = value;
    }
    values[slot] = best;
}

static inline void rotate(struct plan *plan, const struct ppl_situation *now)
{
    const uint32_t slot = (plan->cursor ? plan->cursor : now->rows->slots) - 1;
    if (now->is_end[slot])
        plan->values[slot] = plan->values[now->start];
    else
        back_up(plan->values, now->rows, slot, NULL);
    plan->cursor = slot;
}

static uint32_t choose(void *self, struct ppl_situation *now)
{
    struct plan *const plan = self;
    back_up(plan->values, now->rows, now->here, now->scores);
    if (now->memory)
        ppl_score_by_memory(now);
    uint32_t action = ppl_scout_advise(&plan->scout, now);
    if (action == PPL_NONE)
        action = ppl_pick_best(now);
    for (int i = 0; i < ROTATED_PER_STEP; i++)
        rotate(plan, now);
    return action;
}

static ppl_status grow(void *self, const struct ppl_situation *now, size_t slots, ppl_error *error)
{
    (void)now;
    struct plan *const plan = self;
    PPL_TRY(PPL_RESIZE(plan->values, slots, error));
    return ppl_scout_grow(&plan->scout, slots, error);
}

static void release(void *self)
{
    struct plan *const plan = self;
    free(plan->values);
    ppl_scout_release(&plan->scout);
}

/* A new state starts with the value of gaining its PIG at every step to come. */
static void meet(void *self, const struct ppl_situation *now, uint32_t slot)
{
    struct plan *const plan = self;
    plan->values[slot] = ppl_highest_pig_bits(now->rows, slot) / (1 - DISCOUNT);
    ppl_scout_meet(&plan->scout, now, slot);
}

static void learn(void *self, const struct ppl_situation *now, uint32_t from, uint32_t action)
{
    struct plan *const plan = self;
    if (ppl_rows_of(now->rows, from)[action].tries == 1)
        ppl_scout_review(&plan->scout, now, from);
    if (now->is_end[now->here])
        plan->values[now->here] = plan->values[now->start];
}

static void transfer(void *self, const struct ppl_situation *now, ppl_archive *archive)
{
    struct plan *const plan = self;
    ppl_transfer_values(plan->values, now->rows->slots, archive);
    ppl_archive_index(archive, &plan->cursor, now->rows->slots + 1);
    ppl_scout_transfer(&plan->scout, now->rows->slots, archive);
}

const struct ppl_strategy ppl_plan_strategy = {
    .info = {"plan", "the aim of vi, at a cost per step that does not grow with the world", false},
    .size = sizeof(struct plan),
    .choose = choose,
    .grow = grow,
    .release = release,
    .meet = meet,
    .learn = learn,
    .transfer = transfer,
};
