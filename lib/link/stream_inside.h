/* What the kinds of stream have in common. */
#ifndef PPL_LINK_STREAM_INSIDE_H
#define PPL_LINK_STREAM_INSIDE_H

#include <ppl/stream.h>

#include <sys/types.h>

struct ppl_stream {
    int input, output;
    int far_end;      /* of a pseudo-terminal, held open so that it outlasts its users; else -1 */
    pid_t child;      /* 0 if there is none */
    bool child_hangs; /* so it will not notice the end of its input */
    bool interruptible;
    ppl_host host;
    char name[128];
};

/* Waits until a descriptor, the stream's own or not, has one of poll's events. */
ppl_status ppl_stream_await(const ppl_stream *stream, int descriptor, short events,
                            double deadline_seconds, ppl_error *error);

/* Fails with errno in words: "cannot VERB NAME: CAUSE". */
ppl_status ppl_stream_fail(ppl_error *error, const char *verb, const char *name);

/* Closes the stream and fails as above, when the last steps of opening it have gone wrong. */
ppl_status ppl_stream_abandon(ppl_stream *stream, ppl_error *error, const char *verb);

#endif
