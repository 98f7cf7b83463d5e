/* The corners of an arena. */
#include "worlds.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    open_bytes("arena:", bytes, size, NULL);
    return 0;
}
