#include "ev3/attribute.h"

#include "base/check.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *ppl_ev3_call_led(ppl_ev3_call call)
{
    static const char *const leds[] = {[EV3_CALL_BEGIN] = "leds/led0:green:brick-status",
                                       [EV3_CALL_SWITCH] = "leds/led1:red:brick-status",
                                       [EV3_CALL_CARRY] = "leds/led0:red:brick-status"};
    return leds[call];
}

/* Reads or writes in one call, as the kernel wants. Returns the count, or -1 with errno set. */
static ssize_t transfer(const char *folder, const char *name, int flags, char *text, size_t size)
{
    char path[2 * EV3_PATH_ROOM];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    const int file = open(path, flags | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return -1;
    const ssize_t count = flags == O_RDONLY ? read(file, text, size) : write(file, text, size);
    const int cause = errno;
    close(file);
    errno = cause;
    return count;
}

static ppl_status explain(const char *verb, const char *folder, const char *name, ppl_error *error)
{
    const int cause = errno;
    const bool gone = cause == ENOENT || cause == ENODEV || cause == ENXIO;
    return ppl_fail(error, gone ? PPL_E_DISCONNECTED : PPL_E_SYSTEM, "cannot %s %s/%s: %s%s", verb,
                    folder, name, strerror(cause),
                    cause == EACCES ? " (udev gives this file to the group ev3dev)" : "");
}

ppl_status ppl_ev3_get(const char *folder, const char *name, char text[EV3_TEXT_ROOM],
                       ppl_error *error)
{
    memset(text, 0, EV3_TEXT_ROOM);
    if (transfer(folder, name, O_RDONLY, text, EV3_TEXT_ROOM - 1) < 0)
        return explain("read", folder, name, error);
    text[strcspn(text, "\n")] = '\0';
    return PPL_OK;
}

ppl_status ppl_ev3_get_number(const char *folder, const char *name, int32_t *value,
                              ppl_error *error)
{
    char text[EV3_TEXT_ROOM];
    PPL_TRY(ppl_ev3_get(folder, name, text, error));
    char *end = NULL;
    const long long number = strtoll(text, &end, 10);
    if (end == text || *end || number < INT32_MIN || number > INT32_MAX)
        return PPL_FAIL(error, PPL_E_PROTOCOL, "%s/%s holds '%s', not a number", folder, name,
                        text);
    *value = (int32_t)number;
    return PPL_OK;
}

ppl_status ppl_ev3_put(const char *folder, const char *name, const char *text, ppl_error *error)
{
    char line[EV3_TEXT_ROOM];
    snprintf(line, sizeof line, "%s\n", text);
    if (transfer(folder, name, O_WRONLY | O_TRUNC, line, strlen(line)) < 0)
        return explain("write", folder, name, error);
    return PPL_OK;
}

ppl_status ppl_ev3_put_number(const char *folder, const char *name, int32_t value, ppl_error *error)
{
    char text[16];
    snprintf(text, sizeof text, "%ld", (long)value);
    return ppl_ev3_put(folder, name, text, error);
}
