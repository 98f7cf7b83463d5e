#include "base/grow.h"
#include "math/draw.h"
#include "math/q_rule.h"

#define MOST_VALUES (UINT32_C(1) << 27)

struct ppl_q_table {
    double *values; /* [states][actions] */
    size_t capacity;
    uint32_t states;
    uint32_t actions;
    double initial;
};

static double *row_of(const ppl_q_table *table, uint32_t state)
{
    return table->values + (size_t)state * table->actions;
}

/* Cold and apart, so that a call that succeeds does not pay for preparing a message. */
__attribute__((cold, noinline)) static ppl_status refuse_index(const char *what, uint32_t index,
                                                               uint32_t count, ppl_error *error)
{
    return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no %s %u; the table has %u", what, index,
                    count);
}

static inline ppl_status check_step(const ppl_q_table *table, uint32_t state, uint32_t action,
                                    uint32_t next, ppl_error *error)
{
    if (state >= table->states)
        return refuse_index("state", state, table->states, error);
    if (action >= table->actions)
        return refuse_index("action", action, table->actions, error);
    if (next >= table->states && next != PPL_NONE)
        return refuse_index("state", next, table->states, error);
    return PPL_OK;
}

static inline ppl_status check_valid(const ppl_q_table *table, const bool *valid, ppl_error *error)
{
    if (!ppl_any_valid(table->actions, valid))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no action is valid");
    return PPL_OK;
}

static inline ppl_status store(double *place, double value, ppl_error *error)
{
    if (!isfinite(value))
        return PPL_FAIL(error, PPL_E_DOMAIN, "the new value would be NaN or infinite");
    *place = value;
    return PPL_OK;
}

static inline double future_of(const ppl_q_table *table, uint32_t next, const bool *valid)
{
    return next == PPL_NONE ? 0 : ppl_top_of(table->actions, row_of(table, next), valid);
}

ppl_status ppl_q_table_new(uint32_t states, uint32_t actions, double initial, ppl_q_table **table,
                           ppl_error *error)
{
    if (actions == 0 || actions > PPL_MAX_ACTIONS)
        return PPL_FAIL(error, actions ? PPL_E_LIMIT : PPL_E_ARGUMENT,
                        "a table has 1 to %d actions, not %u", PPL_MAX_ACTIONS, actions);
    if (!isfinite(initial))
        return PPL_FAIL(error, PPL_E_DOMAIN, "the initial value must be finite");
    ppl_q_table *const made = malloc(sizeof *made);
    if (!made)
        return PPL_OUT_OF_MEMORY(error);
    *made = (ppl_q_table){.actions = actions, .initial = initial};
    const ppl_status status = ppl_q_table_grow(made, states, error);
    if (status == PPL_OK)
        *table = made;
    else
        ppl_q_table_free(made);
    return status;
}

void ppl_q_table_free(ppl_q_table *table)
{
    if (table)
        free(table->values);
    free(table);
}

ppl_status ppl_q_table_grow(ppl_q_table *table, uint32_t states, ppl_error *error)
{
    if (states <= table->states)
        return PPL_OK;
    if (states > PPL_MAX_STATES || states > MOST_VALUES / table->actions)
        return PPL_FAIL(error, PPL_E_LIMIT, "a table has at most %d states and %u values",
                        PPL_MAX_STATES, MOST_VALUES);
    const size_t count = (size_t)states * table->actions;
    PPL_TRY(PPL_GROW(table->values, table->capacity, count, error));
    for (size_t i = (size_t)table->states * table->actions; i < count; i++)
        table->values[i] = table->initial;
    table->states = states;
    return PPL_OK;
}

const double *ppl_q_table_values(const ppl_q_table *table, uint32_t state)
{
    return state < table->states ? row_of(table, state) : NULL;
}

ppl_status ppl_q_table_set(ppl_q_table *table, uint32_t state, uint32_t action, double value,
                           ppl_error *error)
{
    PPL_TRY(check_step(table, state, action, PPL_NONE, error));
    return store(row_of(table, state) + action, value, error);
}

ppl_status ppl_q_table_learn(ppl_q_table *table, uint32_t state, uint32_t action, double reward,
                             uint32_t next, double rate, double discount, ppl_error *error)
{
    PPL_TRY(check_step(table, state, action, next, error));
    if (!ppl_is_within(rate, 0, 1) || !ppl_is_within(discount, 0, 1))
        return PPL_FAIL(error, PPL_E_DOMAIN, "the rate and the discount must be from 0 to 1");
    double *const value = row_of(table, state) + action;
    const double target = reward + discount * future_of(table, next, NULL);
    return store(value, *value + rate * (target - *value), error);
}

ppl_status ppl_q_table_update(ppl_q_table *table, uint32_t state, uint32_t action, uint32_t next,
                              const bool *valid, double utility, double gain_nats,
                              const ppl_q_parts *weights, ppl_q_parts *parts, ppl_error *error)
{
    PPL_TRY(check_step(table, state, action, next, error));
    PPL_TRY(check_valid(table, valid, error));
    if (weights->utility < 0 || weights->future < 0 || weights->epistemic < 0 || gain_nats < 0)
        return PPL_FAIL(error, PPL_E_DOMAIN, "the weights and the gain must not be negative");
    const ppl_q_parts terms =
        ppl_q_weigh(weights, utility, future_of(table, next, valid), gain_nats);
    PPL_TRY(store(row_of(table, state) + action, ppl_q_total(terms), error));
    if (parts)
        *parts = terms;
    return PPL_OK;
}

ppl_status ppl_q_table_draw(const ppl_q_table *table, ppl_random *random, uint32_t state,
                            const bool *valid, double temperature, uint32_t *action,
                            ppl_error *error)
{
    if (state >= table->states)
        return refuse_index("state", state, table->states, error);
    PPL_TRY(check_valid(table, valid, error));
    if (!ppl_is_temperature(temperature))
        return PPL_FAIL(error, PPL_E_DOMAIN, "the temperature must be finite and above 0");
    *action = (uint32_t)ppl_draw_softmax(random, table->actions, row_of(table, state), valid,
                                         temperature);
    return PPL_OK;
}

void ppl_q_table_transfer(ppl_q_table *table, ppl_archive *archive)
{
    ppl_archive_match(archive, "the number of actions", table->actions);
    ppl_archive_real(archive, &table->initial, -DBL_MAX, DBL_MAX);
    uint32_t count = table->states * table->actions;
    ppl_archive_count(archive, &count, MOST_VALUES);
    if (count % table->actions != 0)
        ppl_archive_fail(archive, PPL_E_FORMAT, "a row of the Q-table is incomplete");
    if (ppl_archive_status(archive, NULL) != PPL_OK)
        return;

    ppl_error error;
    const ppl_status status = ppl_q_table_grow(table, count / table->actions, &error);
    if (status != PPL_OK) {
        ppl_archive_fail(archive, status, error.message);
        return;
    }
    for (size_t i = 0; i < count; i++)
        ppl_archive_real(archive, &table->values[i], -DBL_MAX, DBL_MAX);
    for (size_t i = count; i < (size_t)table->states * table->actions; i++)
        table->values[i] = table->initial;
}
