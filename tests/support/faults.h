/* Counting the library's allocations, reads and writes, and making them fail. */
#ifndef TESTS_FAULTS_H
#define TESTS_FAULTS_H

#include <ppl/status.h>

enum fault { FAULT_ALLOCATION, FAULT_READ, FAULT_WRITE, FAULT_KINDS };

/* How many calls of a kind this thread has made. */
uint64_t calls_made(enum fault kind);

/*
 * Runs attempt with its first call of a kind failing, then its second, and so on, until it meets
 * no fault; first with single faults, then with lasting ones. The attempt must return a failure
 * whenever it met a fault, and PPL_OK otherwise. LeakSanitizer finds what it leaks.
 */
void sweep_faults(enum fault kind, ppl_status (*attempt)(void *context), void *context);

/* Gives other threads this one's counts and faults. Only one thread at a time may then work. */
void share_faults(bool are_shared);

/* Ends the faults of this attempt early, so that it can check what a failure left behind. */
void stop_faults(void);

#endif
