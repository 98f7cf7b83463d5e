#include "study.h"

struct outing set_out(const char *world, const ppl_setting *world_settings,
                      const ppl_setting *settings, uint64_t run)
{
    struct outing outing = {.body = open_body(world, world_settings, run)};
    assert_ok(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(outing.body), settings,
                            (ppl_seed){7, run}, &outing.agent, &why));
    assert_ok(ppl_explorer_reveal(outing.agent, outing.body, &why));
    return outing;
}

double missing_after(struct outing outing, uint64_t steps)
{
    const ppl_run_options options = {.size = sizeof options,
                                     .steps = steps - ppl_agent_progress(outing.agent)->steps};
    assert_ok(ppl_run(outing.agent, outing.body, &options, &why));
    double bits = 0;
    assert_ok(ppl_model_missing_bits(ppl_explorer_model(outing.agent), outing.body, &bits, &why));
    return bits;
}

void come_home(struct outing outing)
{
    ppl_agent_free(outing.agent);
    ppl_body_free(outing.body);
}
