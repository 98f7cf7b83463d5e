#include "glue.h"

#include <math.h>
#include <stdlib.h>

static ppl_status out_of_memory(ppl_error *error)
{
    return ppl_fail(error, PPL_E_MEMORY, "out of memory");
}

ppl_status py_stop_if_moving(void *user, ppl_error *error)
{
    const py_user *const body = user;
    return body->stop ? body->stop(user, error) : PPL_OK;
}

const char *py_state_name(void *user, uint32_t state)
{
    char *const *const names = ((const py_user *)user)->state_names;
    return names ? names[state] : NULL;
}

const char *py_action_name(void *user, uint32_t action)
{
    char *const *const names = ((const py_user *)user)->action_names;
    return names ? names[action] : NULL;
}

static double state_number(const ppl_agent *agent, const ppl_observation *seen)
{
    if (!seen->label)
        return seen->state;
    const ppl_model *const model = ppl_agent_model(agent);
    const ppl_labels *const labels =
        model ? ppl_model_labels(ppl_model_observed_part(model)) : NULL;
    const uint32_t number = labels ? ppl_labels_find(labels, seen->label) : PPL_NONE;
    return number == PPL_NONE ? -1 : (double)number;
}

ppl_status py_record_step(void *user, const ppl_step *step, ppl_error *error)
{
    py_user *const record = user;
    if (record->rows == record->capacity) {
        const size_t capacity = 2 * record->capacity + 1024;
        double *const cells = reallocarray(record->cells, capacity, record->width * sizeof *cells);
        if (!cells)
            return out_of_memory(error);
        record->cells = cells;
        record->capacity = capacity;
    }
    double *const row = record->cells + record->rows++ * record->width;
    row[PY_STEP] = (double)step->progress->steps;
    row[PY_EPISODE] = (double)step->progress->episodes;
    row[PY_STATE] = state_number(record->agent, step->before);
    row[PY_ACTION] = step->action;
    row[PY_NEXT] = state_number(record->agent, step->after);
    row[PY_REWARD] = step->after->reward;
    row[PY_END] = !step->progress->in_episode && !step->cut_short;
    row[PY_TRUNCATED] = step->cut_short;
    ppl_agent_trace(record->agent, row + PY_COLUMNS);
    const uint32_t sensors = ppl_agent_body_info(record->agent)->sensor_count;
    for (uint32_t i = 0; i < sensors; i++)
        row[record->width - sensors + i] = step->after->values ? step->after->values[i] : NAN;
    return PPL_OK;
}

ppl_status py_measure_rows(ppl_status (*measure)(size_t, const double *, double *), size_t rows,
                           size_t n, const double *values, double *bits)
{
    ppl_status status = PPL_OK;
    for (size_t row = 0; row < rows && status == PPL_OK; row++)
        status = measure(n, values + row * n, bits + row);
    return status;
}

ppl_status py_kl_rows(size_t rows, size_t n, const double *p, const double *q, double *bits)
{
    ppl_status status = PPL_OK;
    for (size_t row = 0; row < rows && status == PPL_OK; row++)
        status = ppl_kl_bits(n, p + row * n, q + row * n, bits + row);
    return status;
}

ppl_status py_softmax_rows(size_t rows, size_t n, const double *values, const bool *valid,
                           double temperature, double *p)
{
    ppl_status status = PPL_OK;
    for (size_t at = 0, row = 0; row < rows && status == PPL_OK; row++, at += n)
        status = valid ? ppl_softmax_among(n, values + at, valid + at, temperature, p + at)
                       : ppl_softmax(n, values + at, temperature, p + at);
    return status;
}

void py_advise_all(const ppl_policy *policy, uint32_t states, ppl_advice *advice)
{
    for (uint32_t state = 0; state < states; state++)
        advice[state] = ppl_policy_advise(policy, state);
}

ppl_status py_results_json(const ppl_results *results, char **text, size_t *size, ppl_error *error)
{
    FILE *const file = open_memstream(text, size);
    if (!file)
        return out_of_memory(error);
    const ppl_status status = ppl_results_write_json(results, file, error);
    return fclose(file) == 0 ? status : out_of_memory(error);
}

ppl_status py_name_all(const ppl_knowledge *known, size_t count, const uint32_t *numbers,
                       bool are_observations, char **text, size_t *size, ppl_error *error)
{
    FILE *const file = open_memstream(text, size);
    if (!file)
        return out_of_memory(error);
    bool is_written = true;
    for (size_t i = 0; i < count && is_written; i++) {
        char name[PPL_NAME_SIZE];
        ppl_knowledge_name(known, (ppl_where){numbers[i], are_observations}, name);
        is_written = fputs(name, file) != EOF && fputc('\0', file) != EOF;
    }
    return fclose(file) == 0 && is_written ? PPL_OK : out_of_memory(error);
}

void py_free(void *memory)
{
    free(memory);
}
