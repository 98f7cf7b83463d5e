/* What every program does alike: starting, speaking on standard error, and ending. */
#ifndef CLI_PROGRAM_H
#define CLI_PROGRAM_H

#include <ppl/ppl.h>

enum { EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_INTERRUPTED = 130 };

/* Returns from the calling function if call fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const ppl_status tried = (call);                                                           \
        if (tried != PPL_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* From now SIGINT, SIGTERM and SIGHUP only set a flag, so that robots stop and work is saved. */
void catch_interrupts(void);

bool was_interrupted(void);

/* A name from a file or a person, such that it cannot command a terminal. */
const char *as_text(const char *text);

/* Prints one line of such text on standard error, after the program's name. */
void say(const char *format, ...) PPL_PRINTF(1, 2);

/* Says a notice of the library's. */
void pass_on(void *user, const char *notice);

/* Says what is wrong with the command, and exits with status 2. */
_Noreturn void refuse(const char *format, ...) PPL_PRINTF(1, 2);

/*
 * Says the cause of a failure, if status is one, and returns the exit status: 2 for bad input,
 * 130 for an interruption, else 1. It also fails if standard output could not be written.
 */
int finish(ppl_status status, const ppl_error *error);

/* Exits as finish would if status is a failure. Not for use while a body is open. */
void must(ppl_status status, const ppl_error *error);

/* Zeroed memory, and formatted text, that last as long as the program. They exit on failure. */
void *lasting(size_t count, size_t size);
char *lasting_text(const char *format, ...) PPL_PRINTF(1, 2);

#endif
