/*
 * Stands in for libFuzzer in `make check`: feeds a fuzz target its seeds and a fixed series of
 * small changes to them. The program mutate_NAME takes its seeds from tests/fuzz/seeds/NAME.
 */
#include <glob.h>
#include <ppl/ppl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MUTATIONS = 1500, MOST_BYTES = 1 << 19 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static size_t mutate(uint8_t *bytes, size_t size, ppl_random *random)
{
    const size_t at = ppl_random_below(random, (uint32_t)size);
    const size_t from = ppl_random_below(random, (uint32_t)size);
    switch (ppl_random_below(random, 5)) {
    case 0:
        bytes[at] = (uint8_t)ppl_random_below(random, 256);
        return size;
    case 1:
        bytes[at] = bytes[from];
        return size;
    case 2:
        memmove(bytes + at, bytes + at + 1, size - at - 1);
        return size - 1;
    case 3:
        memmove(bytes + at + 1, bytes + at, size - at);
        bytes[at] = bytes[from];
        return size + 1;
    default:
        return at;
    }
}

/* In a block of just its size, so that a sanitizer sees any read past the end. */
static void feed(const uint8_t *bytes, size_t size)
{
    uint8_t *exact = malloc(size ? size : 1);
    memcpy(exact, bytes, size);
    LLVMFuzzerTestOneInput(exact, size);
    free(exact);
}

static bool try_seed(const char *path, size_t mutations, ppl_random *random)
{
    static uint8_t seed[MOST_BYTES], changed[MOST_BYTES + 4];
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    const size_t seed_size = fread(seed, 1, sizeof seed, file);
    fclose(file);

    feed(seed, seed_size);
    while (mutations-- > 0) {
        size_t size = seed_size;
        memcpy(changed, seed, size);
        for (uint32_t changes = 1 + ppl_random_below(random, 3); changes > 0 && size > 0; changes--)
            size = mutate(changed, size, random);
        feed(changed, size);
    }
    return true;
}

int main(int argc, char **argv)
{
    (void)argc;
    const char *name = strchr(basename(argv[0]), '_') + 1;
    char pattern[256];
    snprintf(pattern, sizeof pattern, "tests/fuzz/seeds/%s/{*,*/*.ppl}", name);

    glob_t seeds;
    ppl_random *random = NULL;
    bool passed = glob(pattern, GLOB_BRACE, NULL, &seeds) == 0 &&
                  ppl_random_new((ppl_seed){1, 0}, PPL_RANDOM_USER, &random, NULL) == PPL_OK;
    for (size_t i = 0; passed && i < seeds.gl_pathc; i++)
        passed = try_seed(seeds.gl_pathv[i], MUTATIONS / seeds.gl_pathc, random);
    ppl_random_free(random);
    globfree(&seeds);
    printf(passed ? "[       OK ] mutations_of_%s\n" : "[  FAILED  ] seeds_of_%s\n", name);
    return !passed;
}
