#include "models.h"

#include "base/check.h"
#include "base/generator.h"
#include "examples/plugins/prior.c" /* NOLINT(bugprone-suspicious-include) */

#include <math.h>

const struct subject SUBJECTS[] = {
    {"learned", 12, 12, false},
    {"learned", 100, 90, false},
    {"learned", 0, 12, false},
    {"learned", 0, 90, true},
    {"learned", 1, 1, false},
    {"learned", 12, 12, true},
    {"dirichlet", 12, 12, false},
    {"dirichlet:0.01", 100, 90, true},
    {"dirichlet:0.5", 0, 40, false},
    {"crp", 5, 5, false},
    {"crp:2", 100, 90, false},
    {"crp:0.25", 12, 12, true},
    {"crp:0.25", 0, 40, false},
    {"eb-crp", 5, 5, false},
    {"eb-crp", 100, 90, false},
    {"eb-crp", 0, 40, false},
    {"123", 12, 12, false},
    {"123", 2, 2, false},
    {"123", 3, 3, false},
    {"neighbours", 12, 12, false},
    {"sticky", 12, 12, false},
    {"sticky:3", 100, 90, true},
    {"sticky", 0, 40, false},
    {NULL, 0, 0, false},
};

static const char *label_of(uint32_t place, char label[16])
{
    snprintf(label, 16, "at %u", place);
    return label;
}

ppl_status walk_start(struct walk *walk, const struct subject *subject)
{
    *walk = (struct walk){.subject = subject, .place = subject->span - 1};
    walk->state = walk->place;
    PPL_TRY(ppl_model_new_with(&ppl_plugin, subject->states, WALK_ACTIONS, subject->prior,
                               &walk->model, &why));
    if (subject->adaptive)
        PPL_TRY(ppl_model_adapt(walk->model, &why));
    char label[16];
    if (subject->states == 0)
        PPL_TRY(ppl_model_meet(walk->model, label_of(walk->place, label), &walk->state, &why));
    return PPL_OK;
}

ppl_status walk_step(struct walk *walk)
{
    const uint64_t bits = ppl_scramble(walk->steps + 1);
    const uint32_t span = walk->subject->span;
    const uint32_t draw = (uint32_t)(bits >> 32);
    uint32_t place = walk->place + 1 + walk->steps / 400 + (draw % 50 == 0);
    if (walk->action > 0)
        place = walk->action == 1 ? (draw % 2 ? 1 : walk->place + draw / 2 % 2) : draw;
    place %= span;

    uint32_t next = place;
    char label[16];
    PPL_TRY(walk->subject->states
                ? ppl_model_observe(walk->model, walk->state, walk->action, next,
                                    &walk->probability, &why)
                : ppl_model_observe_label(walk->model, walk->state, walk->action,
                                          label_of(place, label), &next, &walk->probability, &why));
    walk->steps++;
    walk->place = place;
    walk->state = next;
    walk->action = (uint32_t)bits % WALK_ACTIONS;
    return PPL_OK;
}

struct walk walked(const struct subject *subject, uint32_t steps)
{
    struct walk walk;
    assert_ok(walk_start(&walk, subject));
    while (walk.steps < steps)
        assert_ok(walk_step(&walk));
    return walk;
}

uint32_t full_row(const ppl_model *model, uint32_t state, uint32_t action, double *p)
{
    const bool bounded = ppl_model_states(model) > 0;
    const uint32_t named = bounded ? ppl_model_states(model) : ppl_model_states_seen(model);
    assert_true(named < MOST_OUTCOMES);
    for (uint32_t next = 0; next < named + !bounded; next++)
        assert_ok(ppl_model_probability(model, state, action, next < named ? next : PPL_NONE,
                                        &p[next], &why));
    return named + !bounded;
}

double kl_bits(uint32_t n, const double *p, const double *q)
{
    double bits = 0;
    for (uint32_t i = 0; i < n; i++)
        bits += p[i] > 0 ? p[i] * log2(p[i] / q[i]) : 0;
    return bits;
}

ppl_body *open_body(const char *spec, const ppl_setting *settings, uint64_t run)
{
    ppl_body *body = NULL;
    assert_ok(ppl_body_open(spec, settings, (ppl_seed){7, run}, NULL, &body, &why));
    return body;
}

ppl_model *taught(ppl_body *body, const char *prior, uint32_t steps)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    ppl_model *model = NULL;
    assert_ok(ppl_model_new_with(&ppl_plugin, info->states, info->actions, prior, &model, &why));
    assert_ok(ppl_model_reveal(model, body, &why));
    ppl_observation seen;
    assert_ok(ppl_body_reset(body, &seen, &why));
    for (uint32_t step = 0; step < steps; step++) {
        const uint32_t from = seen.state;
        const uint32_t action = (uint32_t)(ppl_scramble(step + 1) % info->actions);
        assert_ok(ppl_body_act(body, action, &seen, &why));
        assert_ok(ppl_model_observe(model, from, action, seen.state, NULL, &why));
    }
    return model;
}
