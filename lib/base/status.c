#include "base/c_locale.h"
#include "base/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *ppl_status_message(ppl_status status)
{
    static const char *const messages[] = {
        [PPL_OK] = "success",
        [PPL_E_ARGUMENT] = "an argument is missing or out of range",
        [PPL_E_DOMAIN] = "a number is negative, zero, NaN or infinite where it may not be",
        [PPL_E_FORMAT] = "the input is malformed",
        [PPL_E_LIMIT] = "the input is past a limit",
        [PPL_E_UNSUPPORTED] = "that is not supported here",
        [PPL_E_MEMORY] = "out of memory",
        [PPL_E_SYSTEM] = "the operating system refused",
        [PPL_E_TIMEOUT] = "timed out",
        [PPL_E_DISCONNECTED] = "the other end has gone",
        [PPL_E_PROTOCOL] = "the body's report makes no sense",
        [PPL_E_RESTARTED] = "the body restarted",
        [PPL_E_UNREACHABLE] = "the goal cannot be reached",
        [PPL_E_INTERRUPTED] = "interrupted",
    };
    return (size_t)status < PPL_COUNT_OF(messages) ? messages[status] : "unknown status";
}

ppl_status ppl_fail(ppl_error *error, ppl_status status, const char *format, ...)
{
    if (!error)
        return status;

    /* Formatted aside, since an argument may be the old message. */
    ppl_error cause;
    const locale_t host_locale = ppl_enter_c_locale();
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    ppl_leave_c_locale(host_locale);

    /* Causes quote users' input, which must not break the line or steer a terminal. */
    for (char *letter = cause.message; *letter; letter++)
        if ((unsigned char)*letter < ' ' || *letter == '\x7f')
            *letter = '?';
    memcpy(error->message, cause.message, strlen(cause.message) + 1);
    return status;
}

const char *ppl_library_version(void)
{
    return PPL_VERSION_STRING;
}
