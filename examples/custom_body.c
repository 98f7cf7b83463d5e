/* A body of your own: a lift with five floors, whose doors sometimes stick. */
#include <ppl/conformance.h>
#include <ppl/explorer.h>
#include <ppl/ppl.h>
#include <stdio.h>

enum { FLOORS = 5 };
enum { UP, DOWN, ACTIONS };

struct lift {
    uint32_t floor;
    ppl_random *luck;
};

static ppl_status reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct lift *lift = self;
    seen->state = lift->floor = 0;
    return PPL_OK;
}

/* A real body would drive its motors here, wait for them, and read its sensors. */
static ppl_status act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct lift *lift = self;
    const bool stuck = ppl_random_uniform(lift->luck) < 0.1;
    if (!stuck && action == UP && lift->floor < FLOORS - 1)
        lift->floor++;
    if (!stuck && action == DOWN && lift->floor > 0)
        lift->floor--;
    seen->state = lift->floor;
    return PPL_OK;
}

static const ppl_body_type lift_type = {.size = sizeof lift_type, .reset = reset, .act = act};
static const ppl_body_info lift_info = {
    .size = sizeof lift_info, .states = FLOORS, .actions = ACTIONS};

static ppl_status count_visit(void *visits, const ppl_step *step, ppl_error *error)
{
    (void)error;
    ((unsigned *)visits)[step->after->state]++;
    return PPL_OK;
}

int main(void)
{
    const ppl_seed seed = {.study = 1};
    unsigned visits[FLOORS] = {0};
    const ppl_run_options options = {
        .size = sizeof options, .steps = 500, .on_step = count_visit, .user = visits};
    struct lift lift = {0};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    ppl_error error;

    const bool failed =
        ppl_random_new(seed, PPL_RANDOM_BODY, &lift.luck, &error) ||
        ppl_body_new(&lift_type, &lift_info, &lift, &body, &error) ||
        ppl_body_check(body, 1000, seed, &error) ||
        ppl_agent_new(ppl_explorer_type(), &lift_info, NULL, seed, &agent, &error) ||
        ppl_run(agent, body, &options, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    for (unsigned floor = 0; floor < FLOORS && !failed; floor++)
        printf("floor %u: %u visits\n", floor, visits[floor]);

    ppl_agent_free(agent);
    ppl_body_free(body);
    ppl_random_free(lift.luck);
    return failed;
}
