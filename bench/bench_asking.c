/* Routes and policies on a large map, beside loading the learner that has explored it. */
#include "harness.h"

#include <ppl/checkpoint.h>
#include <unistd.h>

#define CITY "../shared/data/movingai/Berlin_0_256.map"

struct asking {
    struct trip trip;
    ppl_checkpoint *saved;
    ppl_knowledge known;
    ppl_route route;
};

static void save(void *context, uint64_t count)
{
    struct asking *const asking = context;
    while (count-- > 0) {
        ppl_checkpoint_free(asking->saved);
        must(ppl_checkpoint_new(asking->trip.agent, asking->trip.body, NULL, &asking->saved, &why));
    }
}

static void load(void *context, uint64_t count)
{
    struct asking *const asking = context;
    while (count-- > 0) {
        ppl_agent_free(asking->trip.agent);
        ppl_body_free(asking->known.names);
        must(ppl_checkpoint_load_agent(asking->saved, NULL, &asking->trip.agent, &why));
        must(ppl_checkpoint_open_names(asking->saved, asking->trip.agent, &asking->known.names,
                                       &why));
        must(ppl_agent_knowledge(asking->trip.agent, &asking->known, &why));
    }
}

static void route(void *context, uint64_t count)
{
    struct asking *const asking = context;
    while (count-- > 0) {
        ppl_where from, to;
        ppl_policy *policy = NULL;
        must(ppl_knowledge_find(&asking->known, "0,0", &from, &why));
        must(ppl_knowledge_find(&asking->known, "250,250", &to, &why));
        must(ppl_policy_for_goal(&asking->known, to, &policy, &why));
        must(ppl_policy_route(policy, from, &asking->route, &why));
        ppl_policy_free(policy);
    }
}

static void time_route(const char *slip, uint64_t steps)
{
    const ppl_setting settings[] = {{"slip", slip}, {NULL, NULL}};
    const ppl_run_options options = {.size = sizeof options, .steps = steps};
    struct asking asking = {start_trip(CITY, settings, NULL, (ppl_seed){1, 0}),
                            .known.size = sizeof asking.known};
    must(ppl_run(asking.trip.agent, asking.trip.body, &options, &why));

    const double saving = best_ns(save, &asking);
    const double loading = best_ns(load, &asking);
    const double routing = best_ns(route, &asking);
    row(named("%u cells, slip %s", ppl_model_states_seen(asking.known.model), slip), routing,
        loading, "%.0f steps expected; loading takes %.1f ms", asking.route.expected_steps,
        loading / 1e6);
    ppl_body_free(asking.trip.body);
    asking.trip.body = NULL;
    row("  save it, with the cells' names", saving, 0, "%.1f ms without its body",
        best_ns(save, &asking) / 1e6);
    ppl_checkpoint_free(asking.saved);
    ppl_body_free(asking.known.names);
    end_trip(asking.trip);
}

int main(void)
{
    if (access(CITY, R_OK) != 0)
        return 0;
    heading("A route across an explored city", "loading the learner");
    time_route("0", 400000);
    time_route("0.2", 4000000);
    return 0;
}
