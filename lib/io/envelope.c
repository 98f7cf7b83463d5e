/*
 * Offset  Bytes  Holds (little-endian)
 *      0      8  89 'P' 'P' 'L' 0D 0A 1A 0A, which text-mode copying cannot leave whole
 *      8      4  the format's version
 *     12      8  the length L of the contents
 *     20      L  the contents
 *   20+L      4  the CRC-32 of all that comes before
 */
#include "io/envelope.h"

#include "base/grow.h"

#include <errno.h>
#include <fcntl.h>
#include <ppl/checkpoint.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { VERSION_AT = 8, LENGTH_AT = 12, HEAD = 20, TAIL = 4 };

static const uint8_t magic[VERSION_AT] = {0x89, 'P', 'P', 'L', '\r', '\n', 0x1A, '\n'};

static void put(uint8_t *bytes, size_t width, uint64_t number)
{
    for (size_t i = 0; i < width; i++)
        bytes[i] = (uint8_t)(number >> 8 * i);
}

static uint64_t get(const uint8_t *bytes, size_t width)
{
    uint64_t number = 0;
    for (size_t i = 0; i < width; i++)
        number |= (uint64_t)bytes[i] << 8 * i;
    return number;
}

ppl_status ppl_envelope_seal(struct ppl_bytes contents, uint32_t version, size_t *size,
                             uint8_t **sealed, ppl_error *error)
{
    const size_t checked = HEAD + contents.size;
    uint8_t *const bytes = malloc(checked + TAIL);
    if (!bytes)
        return PPL_OUT_OF_MEMORY(error);
    memcpy(bytes, magic, sizeof magic);
    put(bytes + VERSION_AT, LENGTH_AT - VERSION_AT, version);
    put(bytes + LENGTH_AT, HEAD - LENGTH_AT, contents.size);
    memcpy(bytes + HEAD, contents.data, contents.size);
    put(bytes + checked, TAIL, crc32_z(0, bytes, checked));
    *size = checked + TAIL;
    *sealed = bytes;
    return PPL_OK;
}

static bool has_magic(size_t size, const uint8_t *bytes)
{
    return size >= sizeof magic && memcmp(bytes, magic, sizeof magic) == 0;
}

uint32_t ppl_envelope_version(const uint8_t *sealed)
{
    return (uint32_t)get(sealed + VERSION_AT, LENGTH_AT - VERSION_AT);
}

ppl_status ppl_envelope_open(size_t size, const uint8_t *sealed, struct ppl_bytes *contents,
                             ppl_error *error)
{
    if (!has_magic(size, sealed))
        return PPL_FAIL(error, PPL_E_FORMAT, "not a checkpoint%s", size ? "" : ": it is empty");
    if (size < HEAD + TAIL)
        return PPL_FAIL(error, PPL_E_FORMAT, "the checkpoint is damaged: it is cut short");

    const unsigned version = ppl_envelope_version(sealed);
    if (version < 1 || version > PPL_ARCHIVE_VERSION)
        return PPL_FAIL(error, PPL_E_FORMAT,
                        "the checkpoint has format version %u, but this libppl reads 1 to %d: "
                        "it is from a newer libppl, or damaged",
                        version, PPL_ARCHIVE_VERSION);

    const uint64_t length = get(sealed + LENGTH_AT, HEAD - LENGTH_AT);
    if (length != size - HEAD - TAIL)
        return PPL_FAIL(error, PPL_E_FORMAT, "the checkpoint is damaged: it %s",
                        length > size - HEAD - TAIL ? "is cut short" : "runs on past its end");
    if (get(sealed + size - TAIL, TAIL) != crc32_z(0, sealed, size - TAIL))
        return PPL_FAIL(error, PPL_E_FORMAT, "the checkpoint is damaged: its checksum is wrong");
    *contents = (struct ppl_bytes){(size_t)length, sealed + HEAD};
    return PPL_OK;
}

/* Whether more bytes could still make this a sound checkpoint, or show that it runs on. */
static bool worth_reading_on(size_t size, const uint8_t *bytes)
{
    return size < HEAD + TAIL || (has_magic(size, bytes) &&
                                  size - HEAD - TAIL <= get(bytes + LENGTH_AT, HEAD - LENGTH_AT));
}

static ppl_status read_sealed(int file, size_t *size, uint8_t **sealed, ppl_error *error)
{
    size_t capacity = 0;
    ssize_t got = 0;
    do {
        PPL_TRY(PPL_GROW(*sealed, capacity, *size + 65536, error));
        got = TEMP_FAILURE_RETRY(read(file, *sealed + *size, capacity - *size));
        if (got < 0)
            return PPL_FAIL(error, errno == EISDIR ? PPL_E_ARGUMENT : PPL_E_SYSTEM, "%s",
                            strerror(errno));
        *size += (size_t)got;
    } while (got > 0 && worth_reading_on(*size, *sealed));
    return PPL_OK;
}

ppl_status ppl_envelope_read(const char *path, size_t *size, uint8_t **sealed, ppl_error *error)
{
    *size = 0;
    *sealed = NULL;
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (file < 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s", strerror(errno));
    const ppl_status status = read_sealed(file, size, sealed, error);
    close(file);
    if (status != PPL_OK)
        free(*sealed);
    return status;
}

bool ppl_checkpoint_is_at(const char *path)
{
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return false;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    uint8_t start[sizeof magic];
    const bool whole = read(file, start, sizeof start) == (ssize_t)sizeof start;
    close(file);
    return whole && has_magic(sizeof start, start);
}
