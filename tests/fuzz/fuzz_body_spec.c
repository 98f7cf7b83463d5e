/* A spec, then settings: a name and a value in turn, one to a line. */
#include "worlds.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { MOST = 8 };
    char text[256] = "";
    if (size >= sizeof text || has_long_number(bytes, size, 2) || memchr(bytes, '/', size))
        return 0; /* with no slash, a path cannot name a device */
    memcpy(text, bytes, size);

    char *rest = text;
    const char *const spec = strsep(&rest, "\n");
    ppl_setting settings[MOST + 1] = {{NULL, NULL}};
    for (int i = 0; i < MOST && rest && strchr(rest, '\n'); i++) {
        settings[i].name = strsep(&rest, "\n");
        settings[i].value = strsep(&rest, "\n");
    }
    open_and_check(spec, settings);
    return 0;
}
