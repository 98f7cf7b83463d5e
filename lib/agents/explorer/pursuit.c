#include "agents/explorer/pursuit.h"

#include <float.h>
#include <math.h>

enum { MOST_SWEEPS = 1000, ROTATED_PER_STEP = 8 };

/* A value has settled when a sweep changes it by less than this share. */
#define TOLERANCE 1e-4

double ppl_expected_value(const struct ppl_situation *now, const double *values, uint32_t slot,
                          uint32_t action)
{
    const struct ppl_row *const row = &ppl_rows_of(now->rows, slot)[action];
    double sum = 0;
    for (uint32_t i = 0; i < row->seen; i++)
        sum += ppl_row_count(now->rows, row, i) * values[ppl_row_slot(now->rows, row, i)];
    return row->tries ? sum / row->tries : values[slot];
}

static ppl_status back_up(struct ppl_pursuit *pursuit, const struct ppl_aim *aim,
                          struct ppl_situation *now, uint32_t slot, ppl_error *error)
{
    if (now->is_end[slot]) {
        pursuit->values[slot] = aim->spans_episodes ? pursuit->values[now->start] : 0;
        return PPL_OK;
    }
    double best = -DBL_MAX;
    for (uint32_t action = 0; action < now->rows->actions; action++) {
        const double value = aim->value(aim->context, now, pursuit->values, slot, action);
        if (!isfinite(value))
            return PPL_FAIL(error, PPL_E_DOMAIN, "the worth of action %u in state %u is not finite",
                            action, ppl_model_state_at(now->model, slot));
        now->scores[action] = value;
        best = value > best ? value : best;
    }
    pursuit->values[slot] = best;
    return PPL_OK;
}

/* Sweeps in alternate directions, which carries a value far along a path in each. */
static ppl_status solve(struct ppl_pursuit *pursuit, const struct ppl_aim *aim,
                        struct ppl_situation *now, ppl_error *error)
{
    const uint32_t slots = now->rows->slots;
    for (uint32_t slot = 0; slot < slots; slot++)
        pursuit->values[slot] = 0;

    bool is_moving = true;
    for (int sweep = 0; is_moving && sweep < MOST_SWEEPS; sweep++) {
        is_moving = false;
        for (uint32_t i = 0; i < slots; i++) {
            const uint32_t slot = sweep % 2 ? i : slots - 1 - i;
            const double before = pursuit->values[slot];
            PPL_TRY(back_up(pursuit, aim, now, slot, error));
            is_moving |= fabs(pursuit->values[slot] - before) > TOLERANCE * fabs(before);
        }
    }
    pursuit->is_solved = true;
    return PPL_OK;
}

ppl_status ppl_pursuit_score(struct ppl_pursuit *pursuit, const struct ppl_aim *aim,
                             struct ppl_situation *now, ppl_error *error)
{
    if (!pursuit->is_solved)
        PPL_TRY(solve(pursuit, aim, now, error));
    for (int i = 0; i < ROTATED_PER_STEP; i++) {
        pursuit->cursor = (pursuit->cursor ? pursuit->cursor : now->rows->slots) - 1;
        PPL_TRY(back_up(pursuit, aim, now, pursuit->cursor, error));
    }
    return back_up(pursuit, aim, now, now->here, error);
}

void ppl_pursuit_transfer(struct ppl_pursuit *pursuit, uint32_t slots, ppl_archive *archive)
{
    ppl_archive_bool(archive, &pursuit->is_solved);
    ppl_archive_index(archive, &pursuit->cursor, slots + 1);
    for (uint32_t slot = 0; pursuit->is_solved && slot < slots; slot++)
        ppl_archive_real(archive, &pursuit->values[slot], -DBL_MAX, DBL_MAX);
}
