/*
 * The aim of vi at a constant cost. The values are kept from step to step, and each step backs up
 * only the present state and one other in rotation. Gains mostly fall as the model learns, so a
 * stale value is too high, and draws the explorer to where it has not been for long. Untried
 * actions are left to the scout.
 */
#include "agents/explorer/strategies/scout.h"
#include "agents/explorer/strategies/strategy.h"

#define DISCOUNT 0.92F
/* Added to every value, which would otherwise sink into the slow subnormal numbers. */
#define LEAST_BITS 1e-25F

struct plan {
    float *values;   /* [slots] */
    float mean;      /* of the values, over about one rotation */
    uint32_t cursor; /* the slot last backed up in rotation */
    struct ppl_scout scout;
};

/* The outcomes that are not read count as unseen. */
__attribute__((cold, noinline)) static float
expect_wide(const struct plan *plan, const struct ppl_rows *rows, const struct ppl_row *row)
{
    const uint32_t seen = ppl_outcomes_read(row);
    float expected = 0;
    float rest = 1;
    for (uint32_t i = 0; i < seen; i++) {
        const float probability = ppl_row_probability(rows, row, i);
        expected += probability * plan->values[ppl_row_slot(rows, row, i)];
        rest -= probability;
    }
    return rest > 0 ? expected + rest * plan->mean : expected;
}

/* As in vi, an outcome that a row has not seen is worth the mean. */
static inline float worth(const struct plan *plan, const struct ppl_rows *rows,
                          const struct ppl_row *row)
{
    const float future = __builtin_expect(ppl_row_is_wide(row), 0)
                             ? expect_wide(plan, rows, row)
                             : ppl_row_expect(rows, row, plan->values) + row->rest * plan->mean;
    return row->pig_bits + DISCOUNT * future;
}

static inline void back_up(struct plan *plan, const struct ppl_rows *rows, uint32_t slot)
{
    const struct ppl_row *const first = ppl_rows_of(rows, slot);
    float best = LEAST_BITS;
    for (const struct ppl_row *row = first; row < first + rows->actions; row++) {
        const float value = worth(plan, rows, row);
        best = best > value ? best : value;
    }
    plan->values[slot] = best;
}

/* Backs up the present state and scores its actions. Returns the best, or PPL_NONE for a tie. */
static inline uint32_t back_up_here(struct plan *plan, struct ppl_situation *now)
{
    const struct ppl_row *const row = ppl_rows_of(now->rows, now->here);
    float best = LEAST_BITS;
    float second = LEAST_BITS;
    uint32_t best_action = 0;
    for (uint32_t action = 0; action < now->rows->actions; action++) {
        const float value = worth(plan, now->rows, &row[action]);
        now->scores[action] = value;
        best_action += (action - best_action) & -(uint32_t)(value > best); /* with no branch */
        const float loser = best < value ? best : value;
        second = second > loser ? second : loser;
        best = best > value ? best : value;
    }
    plan->values[now->here] = best;
    return best > second ? best_action : PPL_NONE;
}

static inline void rotate(struct plan *plan, const struct ppl_situation *now)
{
    const uint32_t slots = now->rows->slots;
    const uint32_t slot = (plan->cursor ? plan->cursor : slots) - 1;
    if (now->is_end[slot])
        plan->values[slot] = plan->values[now->start];
    else
        back_up(plan, now->rows, slot);
    plan->mean += (plan->values[slot] - plan->mean) * (2 / (float)(slots + 1));
    plan->cursor = slot;
}

static uint32_t choose(void *self, struct ppl_situation *now)
{
    struct plan *const plan = self;
    const uint32_t best = back_up_here(plan, now);
    rotate(plan, now);

    const uint32_t advice =
        plan->scout.open_states ? ppl_scout_advise(&plan->scout, now) : PPL_NONE;
    if (advice != PPL_NONE)
        return advice;
    if (best != PPL_NONE && !now->memory)
        return best;
    if (now->memory)
        ppl_score_by_memory(now);
    return ppl_pick_best(now);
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

static void meet(void *self, const struct ppl_situation *now, uint32_t slot)
{
    struct plan *const plan = self;
    plan->values[slot] = ppl_highest_pig_bits(now->rows, slot);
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
    ppl_transfer_values(&plan->mean, 1, archive);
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
