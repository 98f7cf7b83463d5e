/* What the line protocol adds to a bare round trip, on each kind of stream. */
#include "harness.h"

#include <math.h>
#include <ppl/link.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>

enum road { SOCKET_PAIR, TCP, PTY, ROADS };
enum { COMPARED_STEPS = 2000 };

struct link {
    ppl_stream *near, *far;
    ppl_framing framing;
    ppl_body *served; /* NULL for a bare echo */
    pthread_t thread;
};

static void *run_far_end(void *context)
{
    const struct link *const link = context;
    if (link->served) {
        ppl_serve(link->served, link->far, link->framing, NULL);
        return NULL;
    }
    char bytes[64];
    size_t count = 0;
    while (!ppl_stream_read(link->far, sizeof bytes, bytes, INFINITY, &count, NULL))
        ppl_stream_write(link->far, count, bytes, INFINITY, NULL);
    return NULL;
}

static void lay(struct link *link, enum road road)
{
    int ends[2] = {-1, -1};
    ppl_listener *listener = NULL;
    link->framing = road == PTY ? PPL_FRAMING_CHECKED : PPL_FRAMING_PLAIN;
    if (road == SOCKET_PAIR) {
        socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
        must(ppl_stream_adopt(ends[0], ends[0], "near", NULL, &link->near, &why));
        must(ppl_stream_adopt(ends[1], ends[1], "far", NULL, &link->far, &why));
    } else if (road == TCP) {
        must(ppl_listener_open("0", NULL, &listener, &why));
        must(ppl_stream_open_tcp(ppl_listener_address(listener), 0, INFINITY, NULL, &link->near,
                                 &why));
        must(ppl_listener_accept(listener, INFINITY, &link->far, &why));
        ppl_listener_free(listener);
    } else {
        must(ppl_stream_open_pty(NULL, &link->near, &why));
        must(ppl_stream_open_serial(ppl_stream_name(link->near), 115200, NULL, &link->far, &why));
    }
    if (pthread_create(&link->thread, NULL, run_far_end, link))
        must(ppl_fail(&why, PPL_E_SYSTEM, "cannot start a thread"));
}

/* The near end has been closed. */
static void take_up(struct link *link)
{
    pthread_join(link->thread, NULL);
    ppl_stream_free(link->far);
    ppl_body_free(link->served);
}

static void echo(void *stream, uint64_t count)
{
    for (char bytes[12] = ""; count; count--) {
        must(ppl_stream_write(stream, sizeof bytes, bytes, INFINITY, &why));
        for (size_t done = 0, got = 0; done < sizeof bytes; done += got)
            must(ppl_stream_read(stream, sizeof bytes - done, bytes, INFINITY, &got, &why));
    }
}

static uint32_t step(ppl_body *body, uint64_t number)
{
    ppl_observation seen;
    const uint32_t action =
        (uint32_t)(number * 2654435761U >> 16) % ppl_body_describe(body)->actions;
    must(ppl_body_latest(body) ? ppl_body_act(body, action, &seen, &why)
                               : ppl_body_reset(body, &seen, &why));
    return seen.state;
}

static void steps(void *body, uint64_t count)
{
    for (; count; count--)
        keep(step(body, count));
}

static ppl_body *open_world(const char *spec)
{
    ppl_body *body = NULL;
    must(ppl_body_open(spec, NULL, (ppl_seed){1, 0}, NULL, &body, &why));
    return body;
}

static void time_world(const char *spec, enum road road, double echo_ns)
{
    static const char *const names[ROADS] = {"socket pair", "TCP", "pty, checked"};
    struct link link = {.served = open_world(spec)};
    ppl_body *const twin = open_world(spec);
    ppl_body *remote = NULL;
    lay(&link, road);
    const double began = now_ns();
    must(ppl_link_open(link.near, link.framing, NULL, &remote, &why));
    const double opening_ms = (now_ns() - began) / 1e6;

    unsigned alike = 0;
    for (uint64_t number = 0; number < COMPARED_STEPS; number++)
        alike += step(remote, number) == step(twin, number);
    row(named("%s, %s", spec, names[road]), best_ns(steps, remote), echo_ns,
        "%u of %d states as at hand; opened in %.1f ms", alike, COMPARED_STEPS, opening_ms);
    ppl_body_free(remote);
    ppl_body_free(twin);
    take_up(&link);
}

int main(void)
{
    heading("A step through the line protocol", "echoing 12 bytes over the same stream");
    for (enum road road = 0; road < ROADS; road++) {
        struct link bare = {0};
        lay(&bare, road);
        const double echo_ns = best_ns(echo, bare.near);
        ppl_stream_free(bare.near);
        take_up(&bare);

        time_world("maze", road, echo_ns);
        time_world("maze:250x250", road, echo_ns);
        time_world("corridors", road, echo_ns);
    }
    return EXIT_SUCCESS;
}
