#include "lives.h"

/* Without memory the room costs 0.77 bits a step. */
const struct subject SUBJECTS[] = {
    {"graph:40", "room:3x2", .steps = 120, .most_bits = 0.6},
    {"hidden", "room:3x2", .steps = 400, .most_bits = 0.4},
    {"mixture", "room:3x2", .steps = 120, .most_bits = 0.6},
    {"sensors", .design = {TAXI}, .steps = 120, .most_bits = 1.5},
    {"sensors", .design = {CAR, .noisy = 1, .noise_levels = 3, .missing = 0.05, .glitches = 0.05},
     .steps = 60, .most_bits = -2},
    {0}};

static const ppl_seed SEED = {4, 0};

ppl_body *open_subject(const struct subject *subject)
{
    ppl_body *body = NULL;
    if (!subject->spec)
        return open_world(subject->design, SEED, &(struct world *){NULL});
    assert_ok(ppl_body_open(subject->spec, NULL, SEED, NULL, &body, &why));
    return body;
}

ppl_status new_explorer(const struct subject *subject, struct life *life)
{
    const ppl_setting settings[] = {{"model", subject->model}, {NULL, NULL}};
    return ppl_agent_new(ppl_explorer_type(), ppl_body_describe(life->body), settings, SEED,
                         &life->agent, &why);
}

struct life lived(const struct subject *subject, uint32_t steps)
{
    struct life life = {open_subject(subject), NULL};
    assert_ok(new_explorer(subject, &life));
    if (steps > 0)
        live(life, steps);
    return life;
}

void live(struct life life, uint32_t steps)
{
    const ppl_run_options options = {.size = sizeof options, .steps = steps};
    assert_ok(ppl_run(life.agent, life.body, &options, &why));
}

void end_life(struct life life)
{
    ppl_agent_free(life.agent);
    ppl_body_free(life.body);
}
