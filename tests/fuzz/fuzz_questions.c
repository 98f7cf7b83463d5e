/* What a person asks a learner: a state to start from, a goal and an action, one to a line. */
#include <ppl/ppl.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OUTCOMES = 64 };

struct learner {
    const char *spec;
    ppl_setting settings[2];
    ppl_agent *agent;
    ppl_knowledge known;
};

static void teach(struct learner *learner)
{
    const ppl_run_options options = {.size = sizeof options, .steps = 100};
    ppl_body *body = NULL;
    learner->known.size = sizeof learner->known;
    if (ppl_body_open(learner->spec, NULL, (ppl_seed){0}, NULL, &body, NULL) ||
        ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), learner->settings,
                      (ppl_seed){0}, &learner->agent, NULL) ||
        ppl_run(learner->agent, body, &options, NULL) ||
        ppl_agent_knowledge(learner->agent, &learner->known, NULL) ||
        ppl_knowledge_outcomes(&learner->known) > MOST_OUTCOMES)
        abort();
    learner->known.names = body;
}

static void ask_by_states(const ppl_knowledge *known, const char *start, const char *goal,
                          uint32_t action)
{
    ppl_model_outcome outcomes[MOST_OUTCOMES];
    ppl_policy *policy = NULL;
    ppl_where from, to, again;
    char name[PPL_NAME_SIZE];
    if (ppl_knowledge_find(known, start, &from, NULL) != PPL_OK)
        return;
    /* The name that it is given finds it too. */
    if (ppl_knowledge_find(known, ppl_knowledge_name(known, from, name), &again, NULL) != PPL_OK ||
        again.number != from.number ||
        ppl_knowledge_predict(known, from, 1, &action, outcomes, &(uint32_t){0}, NULL) != PPL_OK)
        abort();
    if (ppl_knowledge_find(known, goal, &to, NULL) == PPL_OK &&
        ppl_policy_for_goal(known, to, &policy, NULL) == PPL_OK)
        ppl_policy_route(policy, from, &(ppl_route){0}, NULL);
    ppl_policy_free(policy);
}

static void ask_by_readings(const ppl_agent *agent, const char *start, const char *goal,
                            uint32_t action)
{
    const ppl_body_info *const info = ppl_agent_body_info(agent);
    double from[PPL_MAX_SENSORS], to[PPL_MAX_SENSORS];
    if (info->sensor_count == 0 || ppl_values_parse(info, start, from, NULL) != PPL_OK)
        return;
    if (ppl_sensors_expect(ppl_agent_model(agent), from, action, to, NULL) != PPL_OK)
        abort();
    if (ppl_values_parse(info, goal, to, NULL) == PPL_OK)
        ppl_sensors_route(ppl_agent_model(agent), from, to, 1, &action, &(size_t){0}, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct learner learners[] = {{.spec = "maze:3x2"},
                                        {"room:3x2", .settings = {{"model", "graph:20"}}},
                                        {"arena:trap", .settings = {{"model", "sensors"}}}};
    char text[1024] = "";
    memcpy(text, bytes, size < sizeof text ? size : sizeof text - 1);
    char *rest = text;
    const char *const start = strsep(&rest, "\n");
    const char *const goal = rest ? strsep(&rest, "\n") : "";
    const char *const name = rest ? strsep(&rest, "\n") : "";
    for (size_t i = 0; i < sizeof learners / sizeof *learners; i++) {
        uint32_t action = 0;
        if (!learners[i].agent)
            teach(learners + i);
        if (ppl_body_find_action(learners[i].known.names, name, &action, NULL) != PPL_OK)
            continue;
        ask_by_states(&learners[i].known, start, goal, action);
        ask_by_readings(learners[i].agent, start, goal, action);
    }
    return 0;
}
