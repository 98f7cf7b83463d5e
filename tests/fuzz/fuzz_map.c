/* Moving AI maps and text grids, under each robot. */
#include "worlds.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    open_bytes("", bytes, size, (const ppl_setting[]){{"slip", "0.2"}, {NULL, NULL}});
    open_bytes("", bytes, size,
               (const ppl_setting[]){{"robot", "light"}, {"flip", "2"}, {NULL, NULL}});
    open_bytes("", bytes, size, (const ppl_setting[]){{"robot", "walls"}, {NULL, NULL}});
    return 0;
}
