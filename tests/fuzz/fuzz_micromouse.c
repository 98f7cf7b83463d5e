/* Micromouse mazes, in each variant. */
#include "worlds.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    open_bytes("", bytes, size, NULL);
    return 0;
}
