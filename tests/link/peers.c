#include "link/peers.h"

#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>

ppl_stream *scripted_stream(const char *text, const ppl_host *host, int *far_end)
{
    int ends[2];
    ppl_stream *stream = NULL;
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    assert_int_equal(send(ends[1], text, strlen(text), MSG_DONTWAIT), strlen(text));
    assert_ok(ppl_stream_adopt(ends[0], ends[0], "the script", host, &stream, &why));
    *far_end = ends[1];
    return stream;
}

const char *heard_by(int far_end)
{
    static char text[1 << 16];
    const ssize_t length = recv(far_end, text, sizeof text - 1, MSG_DONTWAIT);
    text[length < 0 ? 0 : length] = '\0';
    return text;
}

static bool read_flag(void *flag)
{
    return *(_Atomic bool *)flag;
}

ppl_host host_watching(_Atomic bool *flag)
{
    return (ppl_host){.size = sizeof(ppl_host), .user = flag, .interrupted = read_flag};
}

int count_open_descriptors(void)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++)
        count += fcntl(descriptor, F_GETFD) >= 0;
    return count;
}
