/* Reading and writing numbers the same way whatever locale the host program has set. */
#ifndef PPL_BASE_C_LOCALE_H
#define PPL_BASE_C_LOCALE_H

#include <locale.h>

/* Switches this thread to the C locale. Pass the result to ppl_leave_c_locale. */
static inline locale_t ppl_enter_c_locale(void)
{
    /* glibc and musl hand out a static object for "C", so this cannot run out of memory. */
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void ppl_leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

#endif
