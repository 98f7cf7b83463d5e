/* Building the list of valid choices that ends a refusal. */
#ifndef PPL_BASE_CHOICES_H
#define PPL_BASE_CHOICES_H

#include <ppl/status.h>

#include <string.h>

/* Appends " name" to a message that ends in a colon, or ", name" to one that has a choice. */
static inline void ppl_add_choice(ppl_error *error, const char *name)
{
    if (!error)
        return;
    const bool first = error->message[strlen(error->message) - 1] == ':';
    ppl_fail(error, PPL_OK, "%s%s %s", error->message, first ? "" : ",", name);
}

#endif
