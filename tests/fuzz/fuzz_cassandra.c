/* Cassandra MDPs and POMDPs. */
#include "worlds.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!has_long_number(bytes, size, 3))
        open_bytes("", bytes, size, NULL);
    return 0;
}
