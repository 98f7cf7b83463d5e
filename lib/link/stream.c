/* Reading and writing descriptors, with deadlines. */
#include "link/stream_inside.h"

#include "base/check.h"
#include "base/clock.h"
#include "base/sized.h"
#include "link/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* The longest that a wait goes without asking the host whether to give up. */
#define SLICE_MILLISECONDS 50

double ppl_clock_seconds(void)
{
    return ppl_monotonic_seconds();
}

ppl_status ppl_stream_fail(ppl_error *error, const char *verb, const char *name)
{
    const ppl_status status = errno == ENOMEM ? PPL_E_MEMORY : PPL_E_SYSTEM;
    return PPL_FAIL(error, status, "cannot %s %s: %s", verb, name, strerror(errno));
}

ppl_status ppl_stream_abandon(ppl_stream *stream, ppl_error *error, const char *verb)
{
    const ppl_status status = ppl_stream_fail(error, verb, stream->name);
    ppl_stream_free(stream);
    return status;
}

static void close_both(int input, int output)
{
    if (output >= 0)
        close(output);
    if (input >= 0 && input != output)
        close(input);
}

ppl_status ppl_stream_adopt(int input, int output, const char *name, const ppl_host *host,
                            ppl_stream **stream, ppl_error *error)
{
    if (input < 0 || output < 0 || !name || !stream) {
        close_both(input, output);
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a stream needs open descriptors and a name");
    }
    ppl_stream *const made = malloc(sizeof *made);
    if (!made) {
        close_both(input, output);
        return PPL_OUT_OF_MEMORY(error);
    }
    *made = (ppl_stream){.input = input, .output = output, .far_end = -1, .interruptible = true};
    ppl_copy_sized(&made->host, sizeof made->host, host);
    snprintf(made->name, sizeof made->name, "%s", name);
    *stream = made;
    return PPL_OK;
}

void ppl_stream_free(ppl_stream *stream)
{
    if (!stream)
        return;
    close_both(stream->input, stream->output);
    if (stream->far_end >= 0)
        close(stream->far_end);
    if (stream->child)
        ppl_child_end(stream->child, stream->child_hangs);
    free(stream);
}

ppl_status ppl_stream_open_command(const char *command, const ppl_host *host, ppl_stream **stream,
                                   ppl_error *error)
{
    if (!command || !*command || !stream)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no command to run");
    int down[2];
    int up[2];
    if (pipe2(down, O_CLOEXEC))
        return ppl_stream_fail(error, "run", command);
    if (pipe2(up, O_CLOEXEC)) {
        const ppl_status status = ppl_stream_fail(error, "run", command);
        close_both(down[0], down[1]);
        return status;
    }

    ppl_stream *made = NULL;
    ppl_status status = ppl_stream_adopt(up[0], down[1], command, host, &made, error);
    if (status == PPL_OK) {
        errno = ppl_child_start(command, down[0], up[1], &made->child);
        if (errno)
            status = ppl_stream_abandon(made, error, "run");
        else
            *stream = made;
    }
    close_both(down[0], up[1]);
    return status;
}

const char *ppl_stream_name(const ppl_stream *stream)
{
    return stream->name;
}

void ppl_stream_set_interruptible(ppl_stream *stream, bool interruptible)
{
    stream->interruptible = interruptible;
}

ppl_status ppl_stream_await(const ppl_stream *stream, int descriptor, short events,
                            double deadline_seconds, ppl_error *error)
{
    const ppl_host *const host = &stream->host;
    for (;;) {
        if (stream->interruptible && host->interrupted && host->interrupted(host->user))
            return PPL_FAIL(error, PPL_E_INTERRUPTED, "interrupted");

        const double left = fmax(0, ceil(1000 * (deadline_seconds - ppl_clock_seconds())));
        struct pollfd watched = {.fd = descriptor, .events = events};
        const int ready = poll(&watched, 1, (int)fmin(left, SLICE_MILLISECONDS));
        if (ready > 0)
            return PPL_OK;
        if (ready < 0 && errno != EINTR)
            return ppl_stream_fail(error, "wait for", stream->name);
        if (left == 0)
            return PPL_FAIL(error, PPL_E_TIMEOUT, "timed out waiting for %s", stream->name);
    }
}

static ppl_status fail_closed(const ppl_stream *stream, ppl_error *error)
{
    if (stream->child)
        return ppl_child_explain(stream->child, stream->name, error);
    return PPL_FAIL(error, PPL_E_DISCONNECTED, "%s has closed the connection", stream->name);
}

/* Judges errno after a failed read or write. PPL_OK means that it is worth another try. */
static ppl_status judge_failure(const ppl_stream *stream, const char *verb, ppl_error *error)
{
    switch (errno) {
    case EINTR:
    case EAGAIN:
        return PPL_OK;
    case EPIPE:
    case ECONNRESET:
        return fail_closed(stream, error);
    case EIO: /* from a terminal that was unplugged */
    case ENXIO:
    case ENODEV:
    case ENOTCONN:
    case ECONNABORTED:
    case ETIMEDOUT:
    case EHOSTDOWN:
    case EHOSTUNREACH:
        ppl_stream_fail(error, verb, stream->name);
        return PPL_E_DISCONNECTED;
    default:
        return ppl_stream_fail(error, verb, stream->name);
    }
}

ppl_status ppl_stream_read(ppl_stream *stream, size_t capacity, void *bytes,
                           double deadline_seconds, size_t *count, ppl_error *error)
{
    if (!stream || !capacity || !bytes || !count)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a read needs a stream and room for a byte");
    for (;;) {
        PPL_TRY(ppl_stream_await(stream, stream->input, POLLIN, deadline_seconds, error));
        const ssize_t got = read(stream->input, bytes, capacity);
        if (got > 0) {
            *count = (size_t)got;
            return PPL_OK;
        }
        if (got == 0)
            return fail_closed(stream, error);
        PPL_TRY(judge_failure(stream, "read from", error));
    }
}

/* The handling of SIGPIPE is the host program's, so it is held back here and then swallowed. */
static ssize_t write_without_signal(int descriptor, const void *bytes, size_t count)
{
    sigset_t broken_pipe;
    sigset_t before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);
    const ssize_t sent = write(descriptor, bytes, count);
    const int cause = errno;
    if (sent < 0 && cause == EPIPE)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return sent;
}

ppl_status ppl_stream_write(ppl_stream *stream, size_t count, const void *bytes,
                            double deadline_seconds, ppl_error *error)
{
    if (!stream || (count && !bytes))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "a write needs a stream and bytes");
    for (size_t done = 0; done < count;) {
        PPL_TRY(ppl_stream_await(stream, stream->output, POLLOUT, deadline_seconds, error));
        /* An adopted descriptor may be a blocking one, and poll promises only this much room. */
        const size_t part = count - done < PIPE_BUF ? count - done : PIPE_BUF;
        const ssize_t sent = write_without_signal(stream->output, (const char *)bytes + done, part);
        if (sent < 0)
            PPL_TRY(judge_failure(stream, "write to", error));
        else
            done += (size_t)sent;
    }
    return PPL_OK;
}
