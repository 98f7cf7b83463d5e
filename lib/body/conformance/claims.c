/* Checks of what a body says about itself, which take no action. */
#include "body/conformance/checks.h"

#include <gsl/gsl_sort_uint.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef const char *name_fn(ppl_body *body, uint32_t number);

static bool is_printable(const char *name)
{
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ')
            return false;
    return name[0] && strlen(name) <= PPL_MAX_LABEL;
}

static ppl_status check_distinct(ppl_body *body, const char *what, uint32_t count, name_fn *name_of,
                                 ppl_error *error)
{
    enum { MOST = 4096 };
    ppl_labels *met = NULL;
    ppl_status status = ppl_labels_new(&met, error);
    for (uint32_t i = 0, number = 0; i < count && i < MOST && status == PPL_OK; i++) {
        const char *const name = name_of(body, i);
        if (name && !is_printable(name))
            status = PPL_BREACH(error, "the name of %s %u is not 1 to %d printable bytes", what, i,
                                PPL_MAX_LABEL);
        else if (name && ppl_labels_find(met, name) != PPL_NONE)
            status = PPL_BREACH(error, "more than one %s is named '%s'", what, name);
        else if (name)
            status = ppl_labels_add(met, name, &number, error);
    }
    ppl_labels_free(met);
    return status;
}

ppl_status ppl_check_names(ppl_body *body, ppl_error *error)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    PPL_TRY(check_distinct(body, "action", info->actions, ppl_body_action_name, error));
    return check_distinct(body, "state", info->states, ppl_body_state_name, error);
}

static bool is_within(const ppl_scene *scene, double x, double y)
{
    const double origin = scene->is_map ? -0.5 : 0;
    const double slack = 1e-6 * (scene->width + scene->height); /* shapes are floats */
    return x >= origin - slack && x <= origin + scene->width + slack && y >= origin - slack &&
           y <= origin + scene->height + slack;
}

ppl_status ppl_check_scene(ppl_body *body, ppl_error *error)
{
    ppl_place place;
    const bool has_place = ppl_body_locate(body, &place);
    if (has_place && !isfinite(place.x + place.y + place.heading_degrees))
        return PPL_BREACH(error, "the body's true place is not finite");

    ppl_scene scene;
    ppl_error cause = {""};
    const ppl_status status = ppl_body_scene(body, &scene, &cause);
    if (status != PPL_OK)
        return status == PPL_E_UNSUPPORTED ? PPL_OK : PPL_FAIL(error, status, "%s", cause.message);
    for (size_t i = 0; i < scene.count; i++) {
        const ppl_shape *const shape = &scene.shapes[i];
        const bool is_point = shape->kind >= PPL_SHAPE_START;
        if (!is_within(&scene, shape->x1, shape->y1) ||
            !(is_point || is_within(&scene, shape->x2, shape->y2)))
            return PPL_BREACH(error, "shape %zu lies outside the scene", i);
    }
    if (has_place && !is_within(&scene, place.x, place.y))
        return PPL_BREACH(error, "the body's true place lies outside its scene");
    return PPL_OK;
}

static ppl_status find_repeat(ppl_outcomes outcomes, bool *repeats, ppl_error *error)
{
    unsigned *const sorted = malloc(outcomes.count * sizeof *sorted);
    if (!sorted)
        return PPL_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < outcomes.count; i++)
        sorted[i] = outcomes.states[i];
    gsl_sort_uint(sorted, 1, outcomes.count);
    for (uint32_t i = 1; i < outcomes.count; i++)
        *repeats |= sorted[i] == sorted[i - 1];
    free(sorted);
    return PPL_OK;
}

ppl_status ppl_check_outcomes(const ppl_body *body, uint32_t state, uint32_t action,
                              ppl_outcomes outcomes, ppl_error *error)
{
    double sum = 0;
    bool valid = true;
    bool rising = true;
    for (uint32_t i = 0; i < outcomes.count; i++) {
        sum += outcomes.probabilities[i];
        valid &= outcomes.states[i] < ppl_body_describe(body)->states;
        valid &= outcomes.probabilities[i] > 0;
        rising &= i == 0 || outcomes.states[i] > outcomes.states[i - 1];
    }
    bool repeats = false;
    if (!rising)
        PPL_TRY(find_repeat(outcomes, &repeats, error));
    if (!valid || repeats)
        return PPL_BREACH(error,
                          "the true outcomes of state %u, action %u are not distinct states in "
                          "range, each with a probability above 0",
                          state, action);
    if (fabs(sum - 1) > 1e-6)
        return PPL_BREACH(error, "the true outcomes of state %u, action %u do not sum to 1", state,
                          action);
    return PPL_OK;
}
