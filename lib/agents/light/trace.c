#include "agents/light/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char **ppl_light_trace_names(uint32_t categories, const char *const *own)
{
    const char *const first[PPL_TRACE_ALPHA] = {"q",       "q_light",   "q_future", "q_epistemic",
                                                "sigma_t", "p_forward", "p_left",   "p_right"};
    size_t own_count = 1;
    while (own[own_count - 1])
        own_count++;
    const size_t name_size = sizeof "alpha_4294967295";
    const size_t list_size = (PPL_TRACE_ALPHA + categories + 2 + own_count) * sizeof(char *);
    const char **names = malloc(list_size + categories * name_size);
    if (!names)
        return NULL;

    memcpy(names, first, sizeof first);
    const char **next = names + PPL_TRACE_ALPHA;
    for (uint32_t i = 0; i < categories; i++) {
        char *name = (char *)names + list_size + i * name_size;
        snprintf(name, name_size, "alpha_%u", i + 1);
        *next++ = name;
    }
    *next++ = "surprise_bits";
    *next++ = "situation";
    memcpy(next, own, own_count * sizeof *own);
    return names;
}
