/* Connecting and listening. */
#include "link/stream_inside.h"

#include "base/check.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#define SOCKET_FLAGS (SOCK_NONBLOCK | SOCK_CLOEXEC)

struct ppl_listener {
    ppl_stream *socket; /* waited on, never read */
};

struct endpoint {
    char host[256];
    char port[8];
};

/* Takes HOST, HOST:PORT, [IPV6] or [IPV6]:PORT apart. The port is NULL where there is none. */
static ppl_status split_address(const char *address, struct endpoint *end, const char **port,
                                ppl_error *error)
{
    const bool bracketed = address[0] == '[';
    const char *const host = address + bracketed;
    const size_t length = strcspn(host, bracketed ? "]" : ":");
    const bool closed = bracketed && host[length] == ']';
    const char *const rest = host + length + closed;
    if (!length || length >= sizeof end->host || bracketed != closed || (*rest && *rest != ':'))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "'%.80s' is not HOST:PORT or [IPV6]:PORT", address);
    snprintf(end->host, sizeof end->host, "%.*s", (int)length, host);
    *port = *rest ? rest + 1 : NULL;
    return PPL_OK;
}

/* Looks up the host; the caller frees what is found. */
static ppl_status resolve(struct endpoint *end, uint64_t port, struct addrinfo **found,
                          ppl_error *error)
{
    snprintf(end->port, sizeof end->port, "%u", (unsigned)(uint16_t)port);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    const int cause = getaddrinfo(end->host, end->port, &hints, found);
    if (cause)
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot find %s: %s", end->host, gai_strerror(cause));
    return PPL_OK;
}

static void name_address(const struct sockaddr_storage *address, socklen_t size, ppl_stream *stream)
{
    char host[64];
    char port[8];
    if (!getnameinfo((const struct sockaddr *)address, size, host, sizeof host, port, sizeof port,
                     NI_NUMERICHOST | NI_NUMERICSERV))
        snprintf(stream->name, sizeof stream->name, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host,
                 port);
}

static void set_option(int socket, int level, int option, int value)
{
    setsockopt(socket, level, option, &value, sizeof value);
}

/* Short requests go at once, and a peer that vanishes without a word is noticed in about 10 s. */
static void tune_tcp(int socket)
{
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 5);
    set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, 5);
}

static ppl_status connect_by(ppl_stream *stream, size_t address_size, const void *address,
                             double deadline_seconds, ppl_error *error)
{
    const int socket = stream->output;
    if (fcntl(socket, F_SETFL, O_NONBLOCK) ||
        (connect(socket, (const struct sockaddr *)address, (socklen_t)address_size) &&
         errno != EINPROGRESS))
        return ppl_stream_fail(error, "connect to", stream->name);
    PPL_TRY(ppl_stream_await(stream, socket, POLLOUT, deadline_seconds, error));

    int cause = 0;
    socklen_t size = sizeof cause;
    if (!getsockopt(socket, SOL_SOCKET, SO_ERROR, &cause, &size))
        errno = cause;
    return errno ? ppl_stream_fail(error, "connect to", stream->name) : PPL_OK;
}

ppl_status ppl_stream_open_socket(int socket, size_t address_size, const void *address,
                                  const char *name, double deadline_seconds, const ppl_host *host,
                                  ppl_stream **stream, ppl_error *error)
{
    ppl_stream *made = NULL;
    PPL_TRY(ppl_stream_adopt(socket, socket, name, host, &made, error));
    const ppl_status status =
        address && stream ? connect_by(made, address_size, address, deadline_seconds, error)
                          : ppl_fail(error, PPL_E_ARGUMENT, "there is no address to connect to");
    if (status == PPL_OK)
        *stream = made;
    else
        ppl_stream_free(made);
    return status;
}

ppl_status ppl_stream_open_tcp(const char *address, uint16_t default_port, double deadline_seconds,
                               const ppl_host *host, ppl_stream **stream, ppl_error *error)
{
    if (!address || !stream)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no address to connect to");
    struct endpoint end;
    const char *given_port = NULL;
    uint64_t port = default_port;
    PPL_TRY(split_address(address, &end, &given_port, error));
    if (given_port)
        PPL_TRY(ppl_parse_whole("the port", given_port, 1, UINT16_MAX, &port, error));
    if (!port)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "'%s' lacks a port: write HOST:PORT", address);
    struct addrinfo *found = NULL;
    PPL_TRY(resolve(&end, port, &found, error));

    /* A name may stand for several addresses, of which only one is listened on. */
    ppl_status status = PPL_E_SYSTEM;
    for (const struct addrinfo *at = found; at && status == PPL_E_SYSTEM; at = at->ai_next) {
        const int made = socket(at->ai_family, SOCK_STREAM | SOCKET_FLAGS, 0);
        status = made < 0 ? ppl_stream_fail(error, "connect to", address)
                          : ppl_stream_open_socket(made, at->ai_addrlen, at->ai_addr, address,
                                                   deadline_seconds, host, stream, error);
    }
    freeaddrinfo(found);
    if (status == PPL_OK)
        tune_tcp((*stream)->output);
    return status;
}

static ppl_status listen_at(const struct addrinfo *at, const char *name, const ppl_host *host,
                            ppl_stream **stream, ppl_error *error)
{
    const int made = socket(at->ai_family, SOCK_STREAM | SOCKET_FLAGS, 0);
    if (made < 0)
        return ppl_stream_fail(error, "listen on", name);
    PPL_TRY(ppl_stream_adopt(made, made, name, host, stream, error));
    set_option(made, SOL_SOCKET, SO_REUSEADDR, 1);
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    if (bind(made, at->ai_addr, at->ai_addrlen) || listen(made, SOMAXCONN) ||
        getsockname(made, (struct sockaddr *)&bound, &size))
        return ppl_stream_abandon(*stream, error, "listen on");
    name_address(&bound, size, *stream);
    return PPL_OK;
}

ppl_status ppl_listener_open(const char *address, const ppl_host *host, ppl_listener **listener,
                             ppl_error *error)
{
    if (!address || !listener)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no address to listen on");
    struct endpoint end = {.host = "127.0.0.1"};
    const char *given_port = address;
    uint64_t port = 0;
    if (strchr(address, ':'))
        PPL_TRY(split_address(address, &end, &given_port, error));
    PPL_TRY(ppl_parse_whole("the port", given_port ? given_port : "", 0, UINT16_MAX, &port, error));
    struct addrinfo *found = NULL;
    PPL_TRY(resolve(&end, port, &found, error));

    ppl_listener *const made = malloc(sizeof *made);
    const ppl_status status = made ? listen_at(found, address, host, &made->socket, error)
                                   : (ppl_status)PPL_OUT_OF_MEMORY(error);
    freeaddrinfo(found);
    if (status == PPL_OK)
        *listener = made;
    else
        free(made);
    return status;
}

void ppl_listener_free(ppl_listener *listener)
{
    if (listener)
        ppl_stream_free(listener->socket);
    free(listener);
}

const char *ppl_listener_address(const ppl_listener *listener)
{
    return listener->socket->name;
}

ppl_status ppl_listener_accept(ppl_listener *listener, double deadline_seconds, ppl_stream **stream,
                               ppl_error *error)
{
    if (!listener || !stream)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no listener");
    const ppl_stream *const socket = listener->socket;
    struct sockaddr_storage peer;
    socklen_t size = sizeof peer;
    int client = -1;
    while (client < 0) {
        PPL_TRY(ppl_stream_await(socket, socket->input, POLLIN, deadline_seconds, error));
        client = accept4(socket->input, (struct sockaddr *)&peer, &size, SOCKET_FLAGS);
        /* A client may have left again between the wait and this call. */
        if (client < 0 && errno != EAGAIN && errno != ECONNABORTED && errno != EINTR)
            return ppl_stream_fail(error, "accept a client on", socket->name);
    }
    tune_tcp(client);
    PPL_TRY(ppl_stream_adopt(client, client, "the client", &socket->host, stream, error));
    name_address(&peer, size, *stream);
    return PPL_OK;
}
