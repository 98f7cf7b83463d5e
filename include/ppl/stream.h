/**
 * ppl/stream.h - bytes to and from a socket, a serial line or a child process
 *
 * This module is in the library ppl-link, and is what drivers talk through. Every wait ends at a
 * deadline, which is a time on ppl_clock_seconds: 0 does not wait, and INFINITY waits for ever. A
 * wait ends in PPL_E_TIMEOUT at its deadline, in PPL_E_DISCONNECTED if the other end has gone, and
 * in PPL_E_INTERRUPTED within 50 ms of the host's asking. The host may be NULL, and is copied.
 *
 * No call raises SIGPIPE, and no descriptor that a call opens passes to a child process.
 */
#ifndef PPL_STREAM_H
#define PPL_STREAM_H

#include <ppl/catalog.h>

typedef struct ppl_stream ppl_stream;
typedef struct ppl_listener ppl_listener;

/** Returns the time on a clock that never goes back. Cost: O(1). */
PPL_API double ppl_clock_seconds(void);

/**
 * Makes a stream, which the caller frees, of open descriptors, which may be one and the same. It
 * owns them from this call on, even if the call fails. Messages call it name. Cost: O(1).
 */
PPL_API ppl_status ppl_stream_adopt(int input, int output, const char *name, const ppl_host *host,
                                    ppl_stream **stream, ppl_error *error);

/**
 * As ppl_stream_adopt, for a new socket of any family, which is first connected to the struct
 * sockaddr at address. Cost: waits until the deadline at most.
 */
PPL_API ppl_status ppl_stream_open_socket(int socket, size_t address_size, const void *address,
                                          const char *name, double deadline_seconds,
                                          const ppl_host *host, ppl_stream **stream,
                                          ppl_error *error);

/**
 * Connects to HOST:PORT or [IPV6]:PORT; the caller frees the stream. Unless default_port is 0, the
 * port may be left out. Cost: the system's look-up of the name, then until the deadline at most.
 */
PPL_API ppl_status ppl_stream_open_tcp(const char *address, uint16_t default_port,
                                       double deadline_seconds, const ppl_host *host,
                                       ppl_stream **stream, ppl_error *error);

/**
 * Opens and locks a serial device, raw, with 8 bits, no parity and no flow control, and drops what
 * it had received. The caller frees the stream. Cost: O(1).
 */
PPL_API ppl_status ppl_stream_open_serial(const char *path, uint32_t baud, const ppl_host *host,
                                          ppl_stream **stream, ppl_error *error);

/**
 * Makes a pseudo-terminal, which the caller frees. The stream's name is the path of its far end,
 * which others may open as a serial device and close again, any number of times. Cost: O(1).
 */
PPL_API ppl_status ppl_stream_open_pty(const ppl_host *host, ppl_stream **stream, ppl_error *error);

/**
 * Runs a shell command, with a stream, which the caller frees, on its standard input and output.
 * It has a session of its own, so Ctrl-C at the terminal does not reach it. Cost: that of a spawn.
 */
PPL_API ppl_status ppl_stream_open_command(const char *command, const ppl_host *host,
                                           ppl_stream **stream, ppl_error *error);

/**
 * Closes a stream. A command has a second to end by itself, then it and all that it started get
 * SIGTERM, and a second later SIGKILL. Cost: O(1), or those waits.
 */
PPL_API void ppl_stream_free(ppl_stream *stream);

/** Returns the stream's path, address or command, borrowed for its life. Cost: O(1). */
PPL_API const char *ppl_stream_name(const ppl_stream *stream);

/** Reads from 1 to capacity bytes, as soon as there are any. Cost: until the deadline at most. */
PPL_API ppl_status ppl_stream_read(ppl_stream *stream, size_t capacity, void *bytes,
                                   double deadline_seconds, size_t *count, ppl_error *error);

/** Writes all the bytes; after a failure some may have gone. Cost: until the deadline at most. */
PPL_API ppl_status ppl_stream_write(ppl_stream *stream, size_t count, const void *bytes,
                                    double deadline_seconds, ppl_error *error);

/**
 * Says whether the host can interrupt this stream, as it can at first. A driver turns that off
 * while it stops its motors. Cost: O(1).
 */
PPL_API void ppl_stream_set_interruptible(ppl_stream *stream, bool interruptible);

/**
 * Listens on PORT of 127.0.0.1, or on HOST:PORT or [IPV6]:PORT. Port 0 takes any that is free. The
 * caller frees the listener. Cost: the system's look-up of the name.
 */
PPL_API ppl_status ppl_listener_open(const char *address, const ppl_host *host,
                                     ppl_listener **listener, ppl_error *error);

/** Closes a listener; the streams that it gave stay open. Cost: O(1). */
PPL_API void ppl_listener_free(ppl_listener *listener);

/** Returns the HOST:PORT in use, in numbers, borrowed for the listener's life. Cost: O(1). */
PPL_API const char *ppl_listener_address(const ppl_listener *listener);

/** Gives a stream, which the caller frees, to the next client. Cost: until the deadline at most. */
PPL_API ppl_status ppl_listener_accept(ppl_listener *listener, double deadline_seconds,
                                       ppl_stream **stream, ppl_error *error);

#endif
