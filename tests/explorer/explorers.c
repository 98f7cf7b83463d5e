#include "explorers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ring {
    uint32_t room;
    char label[24];
};

static ppl_status report(struct ring *ring, ppl_observation *seen)
{
    snprintf(ring->label, sizeof ring->label, "room %u", ring->room);
    seen->label = ring->label;
    return PPL_OK;
}

static ppl_status reset_ring(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    ((struct ring *)self)->room = 0;
    return report(self, seen);
}

static ppl_status act_in_ring(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct ring *const ring = self;
    ring->room = (ring->room + (action ? 1 : RING_ROOMS - 1)) % RING_ROOMS;
    seen->reward = ring->room == RING_ROOMS - 1;
    return report(ring, seen);
}

static void transfer_ring(void *self, ppl_archive *archive)
{
    ppl_archive_index(archive, &((struct ring *)self)->room, RING_ROOMS);
}

struct ledge {
    uint32_t state;
    uint32_t outcome;
};

static uint32_t along_ledge(uint32_t state, uint32_t action)
{
    if (state >= LEDGE_GOAL)
        return state;
    return action == 2 ? LEDGE_PIT : action == 1 ? state + 1 : state - (state > 0);
}

static ppl_status reset_ledge(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    seen->state = ((struct ledge *)self)->state = 0;
    return PPL_OK;
}

static ppl_status act_on_ledge(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct ledge *const ledge = self;
    seen->state = ledge->state = along_ledge(ledge->state, action);
    seen->reward = ledge->state == LEDGE_GOAL;
    seen->episode_end = ledge->state >= LEDGE_GOAL;
    return PPL_OK;
}

static void ledge_outcomes(void *self, uint32_t state, uint32_t action, ppl_outcomes *outcomes)
{
    static const double certain = 1;
    struct ledge *const ledge = self;
    ledge->outcome = along_ledge(state, action);
    *outcomes = (ppl_outcomes){1, &ledge->outcome, &certain};
}

struct ladder {
    uint32_t rung;
    uint32_t steps;
};

static ppl_status reset_ladder(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    *(struct ladder *)self = (struct ladder){0};
    seen->state = 0;
    return PPL_OK;
}

static ppl_status climb(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct ladder *const ladder = self;
    seen->state = ladder->rung = action ? ladder->rung + action : ladder->rung - (ladder->rung > 0);
    seen->episode_end = action == 2;
    seen->is_truncated = ++ladder->steps == LADDER_STEPS && action != 2;
    return PPL_OK;
}

ppl_body *open_world(const char *spec, const ppl_setting *settings, uint64_t run)
{
    static const ppl_body_type ring = {sizeof ring, reset_ring, act_in_ring, .destroy = free,
                                       .transfer = transfer_ring};
    static const ppl_body_info info = {sizeof info, .actions = 2, .traits = PPL_BODY_REWARD};
    static const ppl_body_type ledge = {sizeof ledge, reset_ledge, act_on_ledge, .destroy = free,
                                        .outcomes = ledge_outcomes};
    static const ppl_body_info ledge_info = {sizeof info, LEDGE_STATES, 3,
                                             .traits = PPL_BODY_REWARD | PPL_BODY_EPISODES};
    static const ppl_body_type ladder = {sizeof ladder, reset_ladder, climb, .destroy = free};
    static const ppl_body_info ladder_info = {sizeof info, 2 * LADDER_STEPS, 3,
                                              .traits = PPL_BODY_REWARD | PPL_BODY_EPISODES};
    ppl_body *body = NULL;
    if (strcmp(spec, "ring") == 0)
        assert_ok(ppl_body_new(&ring, &info, calloc(1, sizeof(struct ring)), &body, &why));
    else if (strcmp(spec, "ledge") == 0)
        assert_ok(ppl_body_new(&ledge, &ledge_info, calloc(1, sizeof(struct ledge)), &body, &why));
    else if (strcmp(spec, "ladder") == 0)
        assert_ok(
            ppl_body_new(&ladder, &ladder_info, calloc(1, sizeof(struct ladder)), &body, &why));
    else
        assert_ok(ppl_body_open(spec, settings, (ppl_seed){1, run}, NULL, &body, &why));
    return body;
}

struct trip set_out_in(ppl_body *body, const ppl_setting *settings, uint64_t run)
{
    struct trip trip = {.body = body};
    assert_ok(ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), settings,
                            (ppl_seed){1, run}, &trip.agent, &why));
    assert_ok(ppl_explorer_reveal(trip.agent, body, &why));
    return trip;
}

struct trip set_out(const char *spec, const ppl_setting *settings, uint64_t run)
{
    return set_out_in(open_world(spec, NULL, run), settings, run);
}

void end_trip(struct trip trip)
{
    ppl_agent_free(trip.agent);
    ppl_body_free(trip.body);
}

void travel(struct trip trip, uint64_t steps)
{
    const ppl_run_options options = {.size = sizeof options, .steps = steps};
    assert_ok(ppl_run(trip.agent, trip.body, &options, &why));
}

uint64_t steps_taken(struct trip trip)
{
    return ppl_agent_progress(trip.agent)->steps;
}

uint32_t states_seen(struct trip trip)
{
    return ppl_model_states_seen(ppl_explorer_model(trip.agent));
}

double missing_bits(struct trip trip)
{
    double bits = 0;
    assert_ok(ppl_model_missing_bits(ppl_explorer_model(trip.agent), trip.body, &bits, &why));
    return bits;
}

ppl_tally study(const char *spec, const char *prior, const char *strategy, uint64_t steps,
                uint64_t runs)
{
    ppl_tally tally = {0};
    for (uint64_t run = 0; run < runs; run++) {
        const struct trip trip =
            set_out(spec, SETTINGS({"prior", prior}, {"strategy", strategy}), run);
        travel(trip, steps);
        ppl_tally_add(&tally, missing_bits(trip));
        end_trip(trip);
    }
    return tally;
}
