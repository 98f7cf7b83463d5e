#include "common/program.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static atomic_int interrupted;

static void note_interrupt(int number)
{
    (void)number;
    interrupted = 1;
}

void catch_interrupts(void)
{
    const struct sigaction note = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &note, NULL);
    sigaction(SIGTERM, &note, NULL);
    /* Under nohup a hang-up stays ignored. */
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
        sigaction(SIGHUP, &note, NULL);
    /* A closed pipe or a full quota is then a failed write, not the end of the process. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool was_interrupted(void)
{
    return atomic_load_explicit(&interrupted, memory_order_relaxed);
}

/* Replaces the control codes: those of ASCII, and those that UTF-8 spells C2 80 to C2 9F. */
static char *disarm(char *text)
{
    for (unsigned char *at = (unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 0x7F)
            *at = '?';
        else if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] <= 0x9F)
            at[0] = at[1] = '?';
    return text;
}

const char *as_text(const char *text)
{
    return disarm(lasting_text("%s", text));
}

static PPL_PRINTF(1, 0) void say_list(const char *format, va_list arguments)
{
    char text[4096];
    vsnprintf(text, sizeof text, format, arguments);
    /* On a terminal, first wipe any progress bar. */
    fprintf(stderr, "%s%s: %s\n", isatty(STDERR_FILENO) ? "\r\033[K" : "",
            program_invocation_short_name, disarm(text));
}

void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
}

void pass_on(void *user, const char *notice)
{
    (void)user;
    say("%s", notice);
}

void refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_list(format, arguments);
    va_end(arguments);
    exit(EXIT_USAGE);
}

int finish(ppl_status status, const ppl_error *error)
{
    if (status == PPL_OK) {
        if (fflush(stdout) == 0 && !ferror(stdout))
            return EXIT_SUCCESS;
        say("cannot write the results: %s", strerror(errno));
        return EXIT_FAILED;
    }
    say("%s", error && error->message[0] ? error->message : ppl_status_message(status));
    switch (status) {
    case PPL_E_ARGUMENT:
    case PPL_E_DOMAIN:
    case PPL_E_FORMAT:
    case PPL_E_LIMIT:
    case PPL_E_UNSUPPORTED:
        return EXIT_USAGE;
    case PPL_E_INTERRUPTED:
        return EXIT_INTERRUPTED;
    default:
        return EXIT_FAILED;
    }
}

void must(ppl_status status, const ppl_error *error)
{
    if (status != PPL_OK)
        exit(finish(status, error));
}

/* Lasting blocks are chained from here, so that a leak checker sees that they are still held. */
union block {
    union block *older;
    max_align_t alignment;
};
static union block *_Atomic newest_block;

void *lasting(size_t count, size_t size)
{
    union block *const block =
        count <= SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block)
        exit(finish(PPL_E_MEMORY, NULL));
    block->older = atomic_exchange(&newest_block, block);
    return block + 1;
}

char *lasting_text(const char *format, ...)
{
    va_list measuring;
    va_list writing;
    va_start(measuring, format);
    va_copy(writing, measuring);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, measuring) + 1;
    char *const text = lasting(size, 1);
    vsnprintf(text, size, format, writing);
    va_end(writing);
    va_end(measuring);
    return text;
}
