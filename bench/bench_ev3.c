/* What the EV3 driver and its emulator cost, with the emulator's clock too fast to matter. */
#include "harness.h"

#include <ppl/ev3.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static atomic_bool serving;

static void *serve(void *emulator)
{
    ppl_error error;
    while (serving && ppl_ev3_emulator_serve(emulator, 0.01, &error) == PPL_OK)
        continue;
    return NULL;
}

static void *echo(void *socket)
{
    char bytes[32];
    for (ssize_t count; (count = read(*(int *)socket, bytes, sizeof bytes)) > 0;)
        if (write(*(int *)socket, bytes, (size_t)count) < 0)
            break;
    return NULL;
}

static void bounce(void *socket, uint64_t count)
{
    char bytes[32] = "";
    while (count-- > 0)
        if (write(*(int *)socket, bytes, sizeof bytes) < 0 ||
            read(*(int *)socket, bytes, sizeof bytes) < 0)
            exit(EXIT_FAILURE);
}

static double round_trip_ns(void)
{
    int ends[2];
    pthread_t thread;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) || pthread_create(&thread, NULL, echo, &ends[1]))
        exit(EXIT_FAILURE);
    const double ns = best_ns(bounce, &ends[0]);
    close(ends[0]);
    pthread_join(thread, NULL);
    close(ends[1]);
    return ns;
}

static void run_experiment(const char *link, ppl_setting setting, const char *learner,
                           double trip_ns)
{
    ppl_ev3_emulator *emulator = NULL;
    const ppl_setting settings[] = {{"speed", "1e6"}, setting, {NULL, NULL}};
    must(ppl_ev3_emulator_new(settings, &emulator, &why));
    pthread_t thread;
    serving = true;
    if (pthread_create(&thread, NULL, serve, emulator) != 0)
        exit(EXIT_FAILURE);

    const ppl_host host = {.size = sizeof host, .kinds = ppl_ev3_kinds()};
    const ppl_seed seed = {1, 0};
    ppl_body *body = NULL;
    ppl_agent *agent = NULL;
    must(ppl_body_open(ppl_ev3_emulator_spec(emulator), NULL, seed, &host, &body, &why));
    must(ppl_agent_new(ppl_agent_type_named(learner), ppl_body_describe(body), NULL, seed, &agent,
                       &why));
    const ppl_run_options options = {.size = sizeof options, .episodes = 45, .steps = 2000};
    const double begun = now_ns();
    must(ppl_run(agent, body, &options, &why));
    const double ns = now_ns() - begun;
    ppl_body_free(body);
    serving = false;
    pthread_join(thread, NULL);

    ppl_ev3_truth truth = {.size = sizeof truth};
    ppl_ev3_emulator_truth(emulator, &truth);
    const double steps = (double)ppl_agent_progress(agent)->steps;
    const double commands = (double)truth.commands / steps;
    row(named("%s, %s", link, learner), ns / steps, commands * trip_ns,
        "%.0f steps in %.2f s, %.1f commands a step, %d collisions", steps, ns / 1e9, commands,
        (int)truth.collisions);
    ppl_agent_free(agent);
    ppl_ev3_emulator_free(emulator);
}

int main(void)
{
    const double trip_ns = round_trip_ns();
    heading("A step of the 45-trial experiment on the emulated EV3",
            "a bare round trip over a socket pair for each command");
    run_experiment("TCP", (ppl_setting){"port", "0"}, "context", trip_ns);
    run_experiment("TCP", (ppl_setting){"port", "0"}, "dirichlet-q", trip_ns);
    run_experiment("pseudo-terminal", (ppl_setting){"pty", "yes"}, "context", trip_ns);
    run_experiment("ev3dev files", (ppl_setting){"ev3dev", scratch_path("sys")}, "context",
                   trip_ns);
    return 0;
}
