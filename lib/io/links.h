/* Symbolic links, followed as open follows them: to a name that need not exist yet. */
#ifndef PPL_IO_LINKS_H
#define PPL_IO_LINKS_H

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Gives the path of the file itself, and returns its name within that. */
static inline char *ppl_follow_links(const char *path, char target[PATH_MAX])
{
    enum { MOST_LINKS = 40 };
    snprintf(target, PATH_MAX, "%s", path);
    for (int links = 0;; links++) {
        char *const slash = strrchr(target, '/');
        char *const name = slash ? slash + 1 : target;
        char link[PATH_MAX];
        const ssize_t length = readlink(target, link, sizeof link);
        if (length <= 0 || links == MOST_LINKS)
            return name;
        char *const start = link[0] == '/' ? target : name;
        snprintf(start, (size_t)(target + PATH_MAX - start), "%.*s", (int)length, link);
    }
}

#endif
