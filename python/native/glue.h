/* All that the Python package sees: the public headers, and loops that would be slow in Python. */
#ifndef PY_GLUE_H
#define PY_GLUE_H

#include <ppl/ev3.h>
#include <ppl/file.h>
#include <ppl/link.h>
#include <ppl/ppl.h>
#include <ppl/replay.h>
#include <ppl/report.h>
#include <ppl/study.h>

/* What every callback is passed. While a run is recorded it has a row of cells for each step. */
typedef struct py_user {
    void *host;                                       /* the Python object */
    char **state_names, **action_names;               /* of a body that is written in Python */
    ppl_status (*stop)(void *user, ppl_error *error); /* that body's, while it may be moving */
    const ppl_agent *agent;
    size_t rows, width, capacity;
    double *cells;
} py_user;

/* That body's callbacks. They are in C, as neither naming nor freeing can pass on a Ctrl-C. */
ppl_status py_stop_if_moving(void *user, ppl_error *error);
const char *py_state_name(void *user, uint32_t state);
const char *py_action_name(void *user, uint32_t action);

/* The first cells of a row. The agent's trace follows, and then the sensors' values. */
enum {
    PY_STEP,
    PY_EPISODE,
    PY_STATE,
    PY_ACTION,
    PY_NEXT,
    PY_REWARD,
    PY_END,
    PY_TRUNCATED,
    PY_COLUMNS
};

/* A study's on_step. The caller frees the cells. */
ppl_status py_record_step(void *user, const ppl_step *step, ppl_error *error);

/* These do for each of so many rows of n numbers what the library's calls do for one. */
ppl_status py_measure_rows(ppl_status (*measure)(size_t, const double *, double *), size_t rows,
                           size_t n, const double *values, double *bits);
ppl_status py_kl_rows(size_t rows, size_t n, const double *p, const double *q, double *bits);
ppl_status py_softmax_rows(size_t rows, size_t n, const double *values, const bool *valid,
                           double temperature, double *p);

void py_advise_all(const ppl_policy *policy, uint32_t states, ppl_advice *advice);

/* Each of these gives text that the caller frees: the JSON, or the names with a NUL after each. */
ppl_status py_results_json(const ppl_results *results, char **text, size_t *size, ppl_error *error);
ppl_status py_name_all(const ppl_knowledge *known, size_t count, const uint32_t *numbers,
                       bool are_observations, char **text, size_t *size, ppl_error *error);

void py_free(void *memory);

#endif
