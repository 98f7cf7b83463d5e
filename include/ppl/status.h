/**
 * ppl/status.h - results, error messages and the library's version
 *
 * A call that can fail returns a ppl_status. Where the cause needs words, the call takes a
 * ppl_error last, which may be NULL. After a failure the call's results are unset, and its
 * handles are whole and can be used again.
 */
#ifndef PPL_STATUS_H
#define PPL_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PPL_VERSION_STRING "0.2.0"

#ifdef __cplusplus
#define PPL_LINKAGE extern "C"
#else
#define PPL_LINKAGE extern
#endif

#ifdef __GNUC__
#define PPL_API PPL_LINKAGE __attribute__((visibility("default")))
#define PPL_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define PPL_API PPL_LINKAGE
#define PPL_PRINTF(pattern, first)
#endif

/** Stands for no state, no action or no index. */
#define PPL_NONE UINT32_MAX

/** How a call ended. */
typedef enum ppl_status {
    PPL_OK = 0,
    PPL_E_ARGUMENT,     /* a null pointer, an index out of range or a bad setting */
    PPL_E_DOMAIN,       /* a number that is negative, NaN or infinite where none may be */
    PPL_E_FORMAT,       /* a file that is malformed, damaged or made for something else */
    PPL_E_LIMIT,        /* input past a stated limit */
    PPL_E_UNSUPPORTED,  /* this body, agent or build cannot do that */
    PPL_E_MEMORY,       /* an allocation failed */
    PPL_E_SYSTEM,       /* the operating system refused */
    PPL_E_TIMEOUT,      /* a deadline passed */
    PPL_E_DISCONNECTED, /* the other end has gone */
    PPL_E_PROTOCOL,     /* a body reported something that makes no sense */
    PPL_E_RESTARTED,    /* a body lost the step under way, but can go on after a reset */
    PPL_E_UNREACHABLE,  /* the goal cannot be reached */
    PPL_E_INTERRUPTED   /* the caller asked to stop */
} ppl_status;

/** The cause of a failure, as one line of text. It is written only when a call fails. */
typedef struct ppl_error {
    char message[512];
} ppl_error;

/** Returns a constant phrase that describes status. Cost: O(1). */
PPL_API const char *ppl_status_message(ppl_status status);

/**
 * Formats a cause into error, unless that is NULL, and returns status, so that a callback can
 * end with: return ppl_fail(error, PPL_E_TIMEOUT, "no reply"). An argument may be the message
 * that error already holds. Cost: O(length).
 */
PPL_API ppl_status ppl_fail(ppl_error *error, ppl_status status, const char *format, ...)
    PPL_PRINTF(3, 4);

/** Returns the version of the library in use, as a constant such as "0.2.0". Cost: O(1). */
PPL_API const char *ppl_library_version(void);

#endif
