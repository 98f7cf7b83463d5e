/* Serial devices and pseudo-terminals. */
#include "link/stream_inside.h"

#include "base/check.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

#define OPEN_FLAGS (O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)

static ppl_status find_speed(uint32_t baud, speed_t *speed, ppl_error *error)
{
    static const struct {
        uint32_t baud;
        speed_t speed;
    } rates[] = {{9600, B9600},     {19200, B19200},   {38400, B38400},
                 {57600, B57600},   {115200, B115200}, {230400, B230400},
                 {460800, B460800}, {921600, B921600}, {1000000, B1000000}};
    for (size_t i = 0; i < PPL_COUNT_OF(rates); i++) {
        if (rates[i].baud == baud) {
            *speed = rates[i].speed;
            return PPL_OK;
        }
    }
    return PPL_FAIL(error, PPL_E_ARGUMENT,
                    "baud: %u is not one of 9600, 19200, 38400, 57600, 115200, 230400, 460800, "
                    "921600, 1000000",
                    (unsigned)baud);
}

static bool make_raw(int terminal, speed_t speed)
{
    struct termios modes;
    if (tcgetattr(terminal, &modes))
        return false;
    cfmakeraw(&modes);
    modes.c_iflag &= ~(tcflag_t)(IXOFF | IXANY);
    modes.c_cflag &= ~(tcflag_t)(CSTOPB | CRTSCTS);
    modes.c_cflag |= CLOCAL | CREAD;
    return !cfsetspeed(&modes, speed) && !tcsetattr(terminal, TCSANOW, &modes) &&
           !tcflush(terminal, TCIFLUSH);
}

ppl_status ppl_stream_open_serial(const char *path, uint32_t baud, const ppl_host *host,
                                  ppl_stream **stream, ppl_error *error)
{
    if (!path || !*path || !stream)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no serial device to open");
    speed_t speed = B0;
    PPL_TRY(find_speed(baud, &speed, error));
    const int device = open(path, OPEN_FLAGS);
    if (device < 0)
        return ppl_stream_fail(error, "open", path);
    if (!isatty(device)) {
        close(device);
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s is not a serial device", path);
    }

    /* Two hosts on one line would take each other's replies. */
    if (flock(device, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
        close(device);
        return PPL_FAIL(error, PPL_E_SYSTEM, "%s is already in use", path);
    }
    ppl_stream *made = NULL;
    PPL_TRY(ppl_stream_adopt(device, device, path, host, &made, error));
    if (!make_raw(device, speed))
        return ppl_stream_abandon(made, error, "set up");
    *stream = made;
    return PPL_OK;
}

ppl_status ppl_stream_open_pty(const ppl_host *host, ppl_stream **stream, ppl_error *error)
{
    if (!stream)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "there is no place for the stream");
    const int near_end = posix_openpt(OPEN_FLAGS);
    if (near_end < 0)
        return ppl_stream_fail(error, "open", "a pseudo-terminal");
    ppl_stream *made = NULL;
    PPL_TRY(ppl_stream_adopt(near_end, near_end, "a pseudo-terminal", host, &made, error));
    if (grantpt(near_end) || unlockpt(near_end) ||
        ptsname_r(near_end, made->name, sizeof made->name))
        return ppl_stream_abandon(made, error, "set up");
    made->far_end = open(made->name, OPEN_FLAGS);
    if (made->far_end < 0 || !make_raw(made->far_end, B115200))
        return ppl_stream_abandon(made, error, "set up");
    *stream = made;
    return PPL_OK;
}
