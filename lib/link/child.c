#include "link/child.h"

#include "base/check.h"
#include "base/clock.h"

#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_SECONDS 1.0

/* Returns 0, or the number of an error. */
static int spawn_shell(const char *command, const posix_spawn_file_actions_t *actions, pid_t *child)
{
    posix_spawnattr_t attributes;
    int cause = posix_spawnattr_init(&attributes);
    if (cause)
        return cause;

    /* The command must not inherit the signals that the host program blocks or ignores. */
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    /* posix_spawn changes no argument, though for history's sake it does not declare them const. */
    const union {
        const char *given[4];
        char *taken[4];
    } arguments = {{"sh", "-c", command, NULL}};
    cause = posix_spawn(child, "/bin/sh", actions, &attributes, arguments.taken, environ);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

int ppl_child_start(const char *command, int input, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause)
        return cause;
    cause = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (!cause)
        cause = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!cause)
        cause = spawn_shell(command, &actions, child);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* Sleeps a moment, unless the deadline has passed. */
static bool nap_before(double deadline_seconds)
{
    if (ppl_monotonic_seconds() >= deadline_seconds)
        return false;
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    return true;
}

ppl_status ppl_child_explain(pid_t child, const char *name, ppl_error *error)
{
    const double deadline = ppl_monotonic_seconds() + GRACE_SECONDS;
    siginfo_t end = {0};
    while (!waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT) && !end.si_pid &&
           nap_before(deadline))
        continue;

    if (!end.si_pid)
        return PPL_FAIL(error, PPL_E_DISCONNECTED, "'%s' has closed its input or output", name);
    if (end.si_code == CLD_EXITED)
        return PPL_FAIL(error, PPL_E_DISCONNECTED, "'%s' exited with status %d", name,
                        end.si_status);
    return PPL_FAIL(error, PPL_E_DISCONNECTED, "'%s' was killed by signal %d (%s)", name,
                    end.si_status, strsignal(end.si_status));
}

/* Tells whether the child and the rest of its group end within the grace. */
static bool group_ends(pid_t child)
{
    const double deadline = ppl_monotonic_seconds() + GRACE_SECONDS;
    do {
        if (waitpid(child, NULL, WNOHANG) != 0 && kill(-child, 0) != 0)
            return true;
    } while (nap_before(deadline));
    return false;
}

void ppl_child_end(pid_t child, bool hangs)
{
    if (!hangs && group_ends(child))
        return;
    kill(-child, SIGTERM);
    if (group_ends(child))
        return;
    kill(-child, SIGKILL);
    const double deadline = ppl_monotonic_seconds() + GRACE_SECONDS;
    while (waitpid(child, NULL, WNOHANG) == 0 && nap_before(deadline))
        continue;
}
