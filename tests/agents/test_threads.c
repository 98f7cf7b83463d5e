/* Separate handles on separate threads. `make check-threads` runs this under ThreadSanitizer. */
#include "support/saving.h"
#include "support/testing.h"

#include <pthread.h>

struct task {
    const char *spec, *agent;
    ppl_agent *learner;
    ppl_status status;
};

static void *learn(void *own)
{
    struct task *task = own;
    const ppl_seed seed = {3, 0};
    const ppl_run_options options = {.size = sizeof options, .steps = 1500};
    ppl_body *body = NULL;
    ppl_error error;
    task->status = ppl_body_open(task->spec, NULL, seed, NULL, &body, &error) ||
                   ppl_agent_new(ppl_agent_type_named(task->agent), ppl_body_describe(body), NULL,
                                 seed, &task->learner, &error) ||
                   ppl_run(task->learner, body, &options, &error);
    ppl_body_free(body);
    return NULL;
}

TEST(twins_on_their_own_threads_learn_alike)
{
    const struct task kinds[] = {{.spec = "maze", .agent = "explorer"},
                                 {.spec = "arena:trap", .agent = "explorer"},
                                 {.spec = "corridors", .agent = "context"},
                                 {.spec = "corridors", .agent = "dirichlet-q"}};
    enum { TASKS = 2 * sizeof kinds / sizeof kinds[0] };
    struct task tasks[TASKS];
    pthread_t threads[TASKS];
    for (size_t i = 0; i < TASKS; i++) {
        tasks[i] = kinds[i / 2];
        assert_int_equal(pthread_create(&threads[i], NULL, learn, &tasks[i]), 0);
    }
    for (size_t i = 0; i < TASKS; i++) {
        pthread_join(threads[i], NULL);
        assert_ok(tasks[i].status);
    }
    for (size_t i = 0; i < TASKS; i += 2) {
        assert_same_agents(tasks[i].learner, tasks[i + 1].learner);
        ppl_agent_free(tasks[i].learner);
        ppl_agent_free(tasks[i + 1].learner);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twins_on_their_own_threads_learn_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
