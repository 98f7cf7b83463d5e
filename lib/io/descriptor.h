/* Whole writes to a file descriptor. */
#ifndef PPL_IO_DESCRIPTOR_H
#define PPL_IO_DESCRIPTOR_H

#include <errno.h>
#include <stdbool.h>
#include <unistd.h>

/* Returns false, with errno set, unless every byte was written. */
static inline bool ppl_write_all(int descriptor, size_t size, const void *bytes)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

#endif
