/* Copying an object through an archive. */
#ifndef TESTS_MATH_COPYING_H
#define TESTS_MATH_COPYING_H

#include <ppl/archive.h>

/* Saves from and loads it into to. Returns the first failure, with its cause in why. */
ppl_status copy_through_archive(void (*transfer)(void *self, ppl_archive *archive), void *from,
                                void *to);

#endif
