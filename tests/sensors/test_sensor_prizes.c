/* With real sensors, a reward that was won while exploring is won again on purpose. */
#include "support/testing.h"

#include <math.h>

/* A 5x5 yard. A pit lies between the start and the prize, and 100 steps truncate an episode. */
static struct yard {
    ppl_random *random;
    double place[2];
    uint32_t steps, wins, falls;
} yard;

static ppl_status enter(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)error;
    yard.place[0] = yard.place[1] = 0.5;
    yard.steps = 0;
    seen->values = yard.place;
    seen->value_count = 2;
    return PPL_OK;
}

static ppl_status move(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)error;
    double *const place = yard.place;
    for (uint32_t axis = 0; axis < 2; axis++) {
        const double stride = action % 2 != axis ? 0 : action < 2 ? 0.3 : -0.3;
        const double stray = 0.14 * (ppl_random_uniform(yard.random) - 0.5);
        place[axis] = fmin(fmax(place[axis] + stride + stray, 0), 5);
    }
    const bool falls = place[0] > 1.5 && place[0] < 3.5 && place[1] < 2;
    const bool wins = place[0] > 4.3 && place[1] < 1;
    yard.falls += falls;
    yard.wins += wins;
    seen->values = place;
    seen->value_count = 2;
    seen->reward = falls ? -10 : wins ? 10 : -0.05;
    seen->episode_end = falls || wins;
    seen->is_truncated = ++yard.steps == 100 && !seen->episode_end;
    return PPL_OK;
}

TEST(a_prize_behind_a_pit_is_won_again_and_again)
{
    static const ppl_sensor SENSORS[] = {{"x", 0, 0, 5}, {"y", 0, 0, 5}};
    static const ppl_body_type TYPE = {sizeof TYPE, .reset = enter, .act = move};
    const ppl_body_info info = {sizeof info, .actions = 4,
                                .traits = PPL_BODY_REWARD | PPL_BODY_EPISODES, .sensor_count = 2,
                                .sensors = SENSORS};
    uint32_t found = 0;
    for (uint64_t run = 0; run < 4; run++) {
        const ppl_seed seed = {5, run};
        ppl_body *body = NULL;
        ppl_agent *agent = NULL;
        yard = (struct yard){0};
        assert_ok(ppl_random_new(seed, PPL_RANDOM_USER, &yard.random, &why));
        assert_ok(ppl_body_new(&TYPE, &info, NULL, &body, &why));
        assert_ok(ppl_agent_new(ppl_explorer_type(), &info, NULL, seed, &agent, &why));
        assert_ok(
            ppl_run(agent, body, &(ppl_run_options){sizeof(ppl_run_options), .steps = 2500}, &why));
        if (yard.wins > 0) {
            found++;
            yard.wins = yard.falls = 0;
            assert_ok(ppl_explorer_redirect(agent, (ppl_setting[]){{"then", "reward"}, {0}}, &why));
            assert_ok(ppl_run(agent, body,
                              &(ppl_run_options){sizeof(ppl_run_options), .steps = 500}, &why));
            assert_in_range(yard.wins, 10, 25);
            assert_in_range(yard.falls, 0, 4);
        }
        ppl_agent_free(agent);
        ppl_body_free(body);
        ppl_random_free(yard.random);
    }
    assert_in_range(found, 2, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prize_behind_a_pit_is_won_again_and_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
