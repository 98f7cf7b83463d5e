/* Removing a folder of our own making, with all that is in it. */
#ifndef PPL_BASE_FOLDER_H
#define PPL_BASE_FOLDER_H

#include <ftw.h>
#include <stdbool.h>
#include <stdio.h>

static inline int ppl_remove_entry(const char *path, const struct stat *about, int kind,
                                   struct FTW *walk)
{
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static inline bool ppl_remove_folder(const char *path)
{
    return nftw(path, ppl_remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0;
}

#endif
