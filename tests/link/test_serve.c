/* The body's end: against requests written out by hand, then against the host's end. */
#include "link/peers.h"
#include "support/faults.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* A body that reports every field there is, as a function of the number of moves made. */
struct counter {
    uint32_t states, moves, stops;
    char text[PPL_MAX_LABEL + 1];
};

static const char *counter_name(void *self, uint32_t number)
{
    struct counter *const counter = self;
    snprintf(counter->text, sizeof counter->text, "no. %u,\t100%%20 *é", (unsigned)number);
    return number == 1 ? NULL : counter->text;
}

static ppl_status counter_reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    struct counter *const counter = self;
    const uint32_t n = counter->moves;
    *seen = (ppl_observation){.state = counter->states ? n % counter->states : 0,
                              .label = counter->states ? NULL : counter_name(self, n + 2),
                              .light = n % 5,
                              .reward = n * -0.1,
                              .pose = {(int32_t)n - 20, 30000 - (int32_t)n, n % 4},
                              .blocked = n % 2};
    return PPL_OK;
}

static ppl_status counter_act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    struct counter *const counter = self;
    if (action == 2)
        return ppl_fail(error, PPL_E_TIMEOUT, "a wheel\nis stuck");
    counter->moves++;
    counter_reset(self, seen, error);
    seen->episode_end = counter->moves % 7 == 0;
    seen->is_truncated = counter->moves % 11 == 0;
    return PPL_OK;
}

static ppl_status counter_stop(void *self, ppl_error *error)
{
    (void)error;
    ((struct counter *)self)->stops++;
    return PPL_OK;
}

static ppl_body *counter_body(struct counter *counter)
{
    const ppl_body_type type = {.size = sizeof type,
                                .reset = counter_reset,
                                .act = counter_act,
                                .stop = counter_stop,
                                .state_name = counter_name,
                                .action_name = counter_name};
    const ppl_body_info info = {sizeof info, counter->states, 3, 5,
                                .traits = PPL_BODY_POSE | PPL_BODY_OBSTACLE | PPL_BODY_REWARD |
                                          PPL_BODY_EPISODES | PPL_BODY_HIDDEN_STATE};
    ppl_body *body = NULL;
    assert_ok(ppl_body_new(&type, &info, counter, &body, &why));
    return body;
}

static const char *replies_to(const char *requests, ppl_framing framing, struct counter *counter)
{
    int far_end = -1;
    ppl_body *const body = counter_body(counter);
    ppl_stream *const stream = scripted_stream(requests, NULL, &far_end);
    shutdown(far_end, SHUT_WR);
    const uint64_t allocations = calls_made(FAULT_ALLOCATION);
    assert_refused(ppl_serve(body, stream, framing, &why), PPL_E_DISCONNECTED, "closed");
    assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
    assert_true(counter->stops > 0);
    const char *const replies = heard_by(far_end);
    ppl_stream_free(stream);
    ppl_body_free(body);
    close(far_end);
    return replies;
}

#define START "ok state=0 light=0 x=-20 y=30000 heading=0 blocked=0"

TEST(mistakes_are_answered_and_serving_goes_on)
{
    struct counter counter = {.states = 2};
    assert_string_equal(
        replies_to("1 hello\r\n\n# note\n2 reset\n3 act 9\n4 dance\n5 act\n6 act 1 2\nhelp\n"
                   "7 state-names 2\n8 act 2\n9 stop\n10 act 1",
                   PPL_FRAMING_PLAIN, &counter),
        "1 ok ppl-body 1 states=2 actions=3 categories=5 "
        "traits=pose,obstacle,reward,episodes,hidden-state,simulated state-names=1 action-names=1\n"
        "2 " START "\n3 error no such action\n4 error no such request\n5 error no such request\n"
        "6 error no such request\n# a request is a number, then hello, reset, act N or stop\n"
        "7 error no such name\n8 error a wheel?is stuck\n9 ok\n");
    assert_int_equal(counter.moves, 0);
}

TEST(checked_requests_move_the_body_once_and_only_after_a_hello)
{
    struct counter counter = {.states = 2};
    const char *const replies =
        replies_to("7 act 0 *C1F1\n7 hello *476D\n8 reset *F9E0\n9 act 1\n9 act 1 *0000\n"
                   "9 act 0 *F379\n9 act 0 *F379\n",
                   PPL_FRAMING_CHECKED, &counter);
    assert_int_equal(counter.moves, 1);
    assert_ptr_equal(strstr(replies, "7 error restarted *CB67\n7 ok ppl-body"), replies);
    const char *const first = strstr(replies, "\n9 ok state=1") + 1;
    const char *const second = strchr(first, '\n') + 1;
    assert_int_equal(strlen(second), second - first);
    assert_memory_equal(first, second, strlen(second));
}

struct service {
    ppl_body *body;
    ppl_stream *stream;
    ppl_framing framing;
};

static void *serve(void *argument)
{
    const struct service *const service = argument;
    ppl_serve(service->body, service->stream, service->framing, NULL);
    return NULL;
}

static void assert_same_text(const char *a, const char *b)
{
    assert_string_equal(a ? a : "(none)", b ? b : "(none)");
}

static void assert_same_behaviour(ppl_body *remote, ppl_body *local)
{
    const ppl_body_info *const info = ppl_body_describe(local);
    assert_memory_equal(ppl_body_describe(remote), info, sizeof *info);
    for (uint32_t state = 0; state < info->states; state++)
        assert_same_text(ppl_body_state_name(remote, state), ppl_body_state_name(local, state));
    for (uint32_t action = 0; action < info->actions; action++)
        assert_same_text(ppl_body_action_name(remote, action), ppl_body_action_name(local, action));

    const uint64_t allocations = calls_made(FAULT_ALLOCATION);
    for (int step = 0; step < 50; step++) {
        ppl_observation a;
        ppl_observation b;
        const bool due = !ppl_body_latest(local);
        assert_ok(due ? ppl_body_reset(remote, &a, &why) : ppl_body_act(remote, 1, &a, &why));
        assert_ok(due ? ppl_body_reset(local, &b, &why) : ppl_body_act(local, 1, &b, &why));
        assert_same_text(a.label, b.label);
        assert_memory_equal(&a.pose, &b.pose, sizeof a.pose);
        assert_true(a.state == b.state && a.light == b.light && a.reward == b.reward);
        assert_true(a.blocked == b.blocked && a.episode_end == b.episode_end);
        assert_true(a.is_truncated == b.is_truncated);
    }
    assert_int_equal(calls_made(FAULT_ALLOCATION), allocations);
}

TEST(a_served_body_behaves_as_it_does_at_hand)
{
    for (int variant = 0; variant < 4; variant++) {
        struct counter served = {.states = variant & 1 ? 1000 : 0};
        struct counter twin = served;
        struct service service = {counter_body(&served), NULL,
                                  variant & 2 ? PPL_FRAMING_CHECKED : PPL_FRAMING_PLAIN};
        int far_end = -1;
        ppl_stream *const stream = scripted_stream("", NULL, &far_end);
        assert_ok(ppl_stream_adopt(far_end, far_end, "the host", NULL, &service.stream, &why));
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, serve, &service), 0);

        ppl_body *remote = NULL;
        ppl_body *const local = counter_body(&twin);
        assert_ok(ppl_link_open(stream, service.framing, NULL, &remote, &why));
        assert_same_behaviour(remote, local);
        ppl_body_free(remote);
        pthread_join(thread, NULL);
        assert_int_equal(served.moves, twin.moves);
        ppl_body_free(local);
        ppl_body_free(service.body);
        ppl_stream_free(service.stream);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_answered_and_serving_goes_on),
        cmocka_unit_test(checked_requests_move_the_body_once_and_only_after_a_hello),
        cmocka_unit_test(a_served_body_behaves_as_it_does_at_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
