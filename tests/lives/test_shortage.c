/* Each allocation fails in turn, in the steps, the checkpoints and the questions of each model. */
#include "lives.h"

#include "support/faults.h"

#include <ppl/checkpoint.h>

/* Most memory is taken in the first steps, and each fault costs a whole life. */
enum { STEPS = 8 };

struct trial {
    const struct subject *subject;
    struct life whole; /* after STEPS steps without a fault */
    ppl_body *body;    /* as yet untouched */
    FILE *nowhere;
};

/* Takes again, with no faults, any call that fails. */
#define INSIST(call)                                                                               \
    do {                                                                                           \
        if ((call) != PPL_OK) {                                                                    \
            status = PPL_E_MEMORY;                                                                 \
            stop_faults();                                                                         \
            assert_ok(call);                                                                       \
        }                                                                                          \
    } while (0)

static ppl_status live_on(void *context)
{
    struct trial *const trial = context;
    struct life life = {trial->body, NULL};
    ppl_status status = PPL_OK;
    ppl_observation seen;
    INSIST(new_explorer(trial->subject, &life));
    assert_ok(ppl_body_reset(life.body, &seen, &why));
    INSIST(ppl_agent_begin(life.agent, &seen, &why));
    for (uint32_t step = 0, action = 0; step < STEPS; step++) {
        INSIST(ppl_agent_choose(life.agent, &action, &why));
        assert_ok(ppl_body_act(life.body, action, &seen, &why));
        INSIST(ppl_agent_observe(life.agent, action, &seen, &why));
    }
    stop_faults();
    assert_same_agents(life.agent, trial->whole.agent);
    end_life(life);
    trial->body = open_subject(trial->subject);
    return status;
}

static ppl_status save_and_load(void *context)
{
    const struct life *const life = &((const struct trial *)context)->whole;
    ppl_checkpoint *taken = NULL, *copy = NULL;
    struct life loaded = {0};
    ppl_status status = PPL_OK;
    size_t size = 0;
    INSIST(ppl_checkpoint_new(life->agent, life->body, NULL, &taken, &why));
    const void *const bytes = ppl_checkpoint_bytes(taken, &size);
    INSIST(ppl_checkpoint_load(size, bytes, &copy, &why));
    INSIST(ppl_checkpoint_load_agent(copy, NULL, &loaded.agent, &why));
    INSIST(ppl_checkpoint_open_names(copy, loaded.agent, &loaded.body, &why));
    stop_faults();
    assert_same_agents(loaded.agent, life->agent);
    end_life(loaded);
    ppl_checkpoint_free(taken);
    ppl_checkpoint_free(copy);
    return status;
}

static ppl_status ask(void *context)
{
    const struct trial *const trial = context;
    const ppl_model *const model = ppl_agent_model(trial->whole.agent);
    const ppl_model *const hidden = ppl_model_hidden_part(model);
    ppl_knowledge known = {.size = sizeof known};
    ppl_sensor_table *table = NULL;
    ppl_accuracy *accuracy = NULL;
    ppl_policy *policy = NULL;
    ppl_ledger *ledger = NULL;
    ppl_model *copy = NULL;
    ppl_status status = PPL_OK;
    INSIST(ppl_model_copy(model, &copy, &why));
    INSIST(ppl_agent_knowledge(trial->whole.agent, &known, &why));
    if (trial->subject->design.kind == TAXI) {
        INSIST(ppl_sensors_route(model, NULL, NULL, 1, &(uint32_t){0}, &(size_t){0}, &why));
        INSIST(ppl_sensors_tabulate(model, NULL, NULL, 1, &known, &table, &why));
    }
    if (hidden || table) {
        INSIST(ppl_knowledge_export_part(&known, hidden ? hidden : known.model, true,
                                         trial->nowhere, &why));
        const ppl_where goal = {ppl_model_state_at(known.model, 0), false};
        INSIST(ppl_policy_for_goal(&known, goal, &policy, &why));
        INSIST(ppl_accuracy_new(known.model, 2, 1, &accuracy, &why));
    }
    ppl_model_free(copy);
    ppl_accuracy_free(accuracy);
    ppl_policy_free(policy);
    INSIST(ppl_agent_plan_knowledge(trial->whole.agent, true, &known, &ledger, &why));
    ppl_ledger_free(ledger);
    ppl_sensor_table_free(table);
    return status;
}

static void sweep_subjects(ppl_status (*attempt)(void *context))
{
    for (const struct subject *subject = SUBJECTS; subject->model; subject++) {
        struct trial trial = {subject, lived(subject, STEPS), open_subject(subject),
                              fopen("/dev/null", "w")};
        sweep_faults(FAULT_ALLOCATION, attempt, &trial);
        fclose(trial.nowhere);
        ppl_body_free(trial.body);
        end_life(trial.whole);
    }
}

TEST(a_step_that_is_taken_again_ends_as_if_it_had_never_failed)
{
    sweep_subjects(live_on);
}

TEST(saving_and_loading_report_it_and_lose_nothing)
{
    sweep_subjects(save_and_load);
}

TEST(questions_report_it)
{
    sweep_subjects(ask);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_that_is_taken_again_ends_as_if_it_had_never_failed),
        cmocka_unit_test(saving_and_loading_report_it_and_lose_nothing),
        cmocka_unit_test(questions_report_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
