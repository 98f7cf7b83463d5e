/* The suite passes a sound body, and catches the same body with any one flaw. */
#include "bodies.h"

#include "base/generator.h"

#include <ppl/conformance.h>

enum flaw {
    SOUND,
    OUT_OF_RANGE,
    UNDECLARED_REWARD,
    BAD_START,
    WRONG_TURN,
    LEAP,
    SAME_NAMES,
    BAD_NAME,
    BAD_SUM,
    REPEATED_OUTCOME,
    MISSING_OUTCOME,
    BIASED,
    BAD_JUMP,
    LOST,
    OFF_SCENE,
    BAD_SHAPE,
    OVERSTATED,
    FORGETFUL,
    LOPSIDED,
    FAILS_TO_STOP,
    FAILS_TO_ACT
};

/* A grid robot whose state is the toss of a coin, and whose episodes last 20 steps. */
struct robot {
    enum flaw flaw;
    ppl_random coin;
    uint32_t steps, heading;
    bool moving;
    int resets, collisions;
};

static ppl_status robot_reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct robot *const robot = self;
    robot->resets++;
    robot->steps = 0;
    seen->pose.heading = robot->heading = robot->flaw == BAD_START;
    return PPL_OK;
}

static ppl_status robot_act(void *self, uint32_t move, ppl_observation *seen, ppl_error *error)
{
    struct robot *const robot = self;
    const uint32_t turns[] = {0, robot->flaw == WRONG_TURN ? 1 : 3, 1};
    robot->moving = true;
    if (robot->flaw == FAILS_TO_ACT)
        return ppl_fail(error, PPL_E_TIMEOUT, "no reply");
    robot->collisions += move == PPL_FORWARD && robot->heading == PPL_EAST;
    seen->pose.heading = robot->heading = (robot->heading + turns[move]) % 4;
    seen->pose.x = robot->flaw == LEAP && move == PPL_FORWARD ? 2 : 0;
    seen->blocked = robot->heading == PPL_EAST;
    seen->state = ppl_draw_uniform(&robot->coin) < (robot->flaw == BIASED ? 0.7 : 0.5);
    seen->state += robot->flaw == OUT_OF_RANGE;
    seen->reward = robot->flaw == UNDECLARED_REWARD;
    seen->episode_end = ++robot->steps == 20;
    return PPL_OK;
}

static enum flaw flaw_of(const void *self)
{
    return ((const struct robot *)self)->flaw;
}

static ppl_status robot_stop(void *self, ppl_error *error)
{
    ((struct robot *)self)->moving = false;
    return flaw_of(self) == FAILS_TO_STOP ? ppl_fail(error, PPL_E_SYSTEM, "no brake") : PPL_OK;
}

static const char *robot_name(void *self, uint32_t state)
{
    if (state == 0 || flaw_of(self) == SAME_NAMES)
        return "heads";
    return flaw_of(self) == BAD_NAME ? "tails\n" : "tails";
}

static void robot_transfer(void *self, ppl_archive *archive)
{
    struct robot *const robot = self;
    ppl_archive_u32(archive, &robot->steps);
    ppl_archive_index(archive, &robot->heading, 4);
    if (robot->flaw != FORGETFUL)
        ppl_random_transfer(&robot->coin, archive);
    if (robot->flaw == LOPSIDED && !ppl_archive_is_reading(archive))
        ppl_random_transfer(&robot->coin, archive);
}

static void robot_outcomes(void *self, uint32_t state, uint32_t action, ppl_outcomes *outcomes)
{
    (void)state, (void)action;
    static const uint32_t states[] = {1, 0, 0};
    static const double probabilities[] = {0.5, 0.5, 1};
    *outcomes = (ppl_outcomes){2, states + (flaw_of(self) == REPEATED_OUTCOME),
                               probabilities + (flaw_of(self) == BAD_SUM)};
    if (flaw_of(self) == MISSING_OUTCOME)
        *outcomes = (ppl_outcomes){1, states, probabilities + 2};
}

static void robot_jump(void *self, uint32_t state, ppl_observation *seen)
{
    seen->state = flaw_of(self) == BAD_JUMP ? 0 : state;
}

static void robot_locate(void *self, ppl_place *place)
{
    place->x = flaw_of(self) == LOST ? NAN : flaw_of(self) == OFF_SCENE ? 3.0 : 0.0;
}

static uint32_t robot_fewest(void *self)
{
    return 20 + (flaw_of(self) == OVERSTATED);
}

static ppl_status robot_scene(void *self, ppl_scene *scene, ppl_error *error)
{
    (void)error;
    static const ppl_shape walls[] = {{PPL_SHAPE_WALL, 0, 0, 1, 1}, {PPL_SHAPE_WALL, 0, 0, 1, 9}};
    *scene = (ppl_scene){2, 2, true, 1 + (flaw_of(self) == BAD_SHAPE), walls};
    return PPL_OK;
}

static ppl_status check(struct robot *robot, uint32_t traits, uint64_t steps)
{
    const ppl_body_type type = {
        .size = sizeof type,
        .reset = robot_reset,
        .act = robot_act,
        .stop = robot_stop,
        .state_name = robot_name,
        .transfer = robot_transfer,
        .outcomes = robot_outcomes,
        .jump = robot_jump,
        .locate = robot_locate,
        .fewest_steps = robot_fewest,
        .scene = robot_scene,
    };
    const ppl_body_info info = {sizeof info, 2, 3, 0,
                                .traits =
                                    PPL_BODY_POSE | PPL_BODY_OBSTACLE | PPL_BODY_EPISODES | traits};
    ppl_body *body = NULL;
    robot->coin = ppl_random_start((ppl_seed){0}, PPL_RANDOM_BODY);
    assert_ok(ppl_body_new(&type, &info, robot, &body, &why));
    const ppl_status status = ppl_body_check(body, steps, (ppl_seed){0}, &why);
    assert_false(robot->moving);
    ppl_body_free(body);
    return status;
}

TEST(a_sound_body_passes)
{
    struct robot robot = {SOUND};
    assert_ok(check(&robot, 0, 100000));
    assert_true(robot.resets >= 5000 && robot.collisions > 0);
    assert_ok(check(&robot, 0, 0));
    assert_refused(ppl_body_check(NULL, 1, (ppl_seed){0}, &why), PPL_E_ARGUMENT, "no body");
}

TEST(a_real_robot_is_not_driven_into_an_obstacle)
{
    struct robot robot = {SOUND};
    assert_ok(check(&robot, PPL_BODY_PHYSICAL, 1000));
    assert_int_equal(robot.collisions, 0);
}

TEST(each_flaw_is_caught_and_named)
{
    static const char *const causes[] = {
        [OUT_OF_RANGE] = "reported state 2",
        [UNDECLARED_REWARD] = "a reward, which its traits do not declare",
        [BAD_START] = "after a reset",
        [WRONG_TURN] = "move 1 cannot",
        [LEAP] = "move 0 cannot",
        [SAME_NAMES] = "named 'heads'",
        [BAD_NAME] = "printable",
        [BAD_SUM] = "do not sum to 1",
        [REPEATED_OUTCOME] = "not distinct",
        [MISSING_OUTCOME] = "not a true outcome",
        [BIASED] = "as often as",
        [BAD_JUMP] = "arrived in 0",
        [LOST] = "not finite",
        [OFF_SCENE] = "outside its scene",
        [BAD_SHAPE] = "shape 1",
        [OVERSTATED] = "below its fewest",
        [FORGETFUL] = "transfer leaves out",
        [LOPSIDED] = "cannot load what it saved",
    };
    for (enum flaw flaw = OUT_OF_RANGE; flaw <= LOPSIDED; flaw++)
        assert_refused(check(&(struct robot){.flaw = flaw}, 0, 1000), PPL_E_PROTOCOL, causes[flaw]);
    assert_refused(check(&(struct robot){.flaw = FAILS_TO_STOP}, 0, 9), PPL_E_SYSTEM, "no brake");
    assert_refused(check(&(struct robot){.flaw = FAILS_TO_ACT}, 0, 9), PPL_E_TIMEOUT, "no reply");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_body_passes),
        cmocka_unit_test(a_real_robot_is_not_driven_into_an_obstacle),
        cmocka_unit_test(each_flaw_is_caught_and_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
