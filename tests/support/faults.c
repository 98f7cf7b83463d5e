#include "support/faults.h"

#include "support/testing.h"

#include <errno.h>
#include <unistd.h>

struct plan {
    uint64_t made[FAULT_KINDS];
    enum fault kind;
    uint64_t first, last; /* the calls that fail, counted from 1 */
    bool met;
};

static _Thread_local struct plan own;
static struct plan *shared;

void share_faults(bool are_shared)
{
    shared = are_shared ? &own : NULL;
}

static bool fails(enum fault kind)
{
    struct plan *const plan = shared ? shared : &own;
    const uint64_t call = ++plan->made[kind];
    if (kind != plan->kind || call < plan->first || call > plan->last)
        return false;
    plan->met = true;
    errno = kind == FAULT_ALLOCATION ? ENOMEM : EIO;
    return true;
}

uint64_t calls_made(enum fault kind)
{
    return own.made[kind];
}

void stop_faults(void)
{
    own.last = 0;
}

void sweep_faults(enum fault kind, ppl_status (*attempt)(void *context), void *context)
{
    for (int lasting = 0; lasting < 2; lasting++) {
        uint64_t call = 0;
        do {
            own.kind = kind;
            own.first = own.made[kind] + ++call;
            own.last = lasting ? UINT64_MAX : own.first;
            own.met = false;
            const ppl_status status = attempt(context);
            stop_faults();
            if (own.met == (status == PPL_OK))
                fail_msg("with call %d set to fail: %s (%s)", (int)call, ppl_status_message(status),
                         why.message);
        } while (own.met);
        assert_true(call > 1);
    }
}

/* The linker's --wrap option dictates these names. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
#define WRAP(kind, type, failure, name, parameters, arguments)                                     \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters                                                                  \
    {                                                                                              \
        return fails(kind) ? failure : __real_##name arguments;                                    \
    }

WRAP(FAULT_ALLOCATION, void *, NULL, malloc, (size_t size), (size))
WRAP(FAULT_ALLOCATION, void *, NULL, calloc, (size_t count, size_t size), (count, size))
WRAP(FAULT_ALLOCATION, void *, NULL, realloc, (void *old, size_t size), (old, size))
WRAP(FAULT_ALLOCATION, void *, NULL, aligned_alloc, (size_t to, size_t size), (to, size))
WRAP(FAULT_ALLOCATION, char *, NULL, strdup, (const char *text), (text))
WRAP(FAULT_ALLOCATION, char *, NULL, strndup, (const char *text, size_t size), (text, size))
WRAP(FAULT_READ, ssize_t, -1, read, (int fd, void *to, size_t size), (fd, to, size))
WRAP(FAULT_WRITE, ssize_t, -1, write, (int fd, const void *from, size_t size), (fd, from, size))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
