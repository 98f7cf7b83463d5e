/* Whole numbers are LEB128, signed ones zigzagged first; reals are IEEE 754, little-endian. */
#include <ppl/archive.h>

#include "base/grow.h"

#include <endian.h>
#include <inttypes.h>

enum { LONGEST_NUMBER = 10 };

struct ppl_archive {
    bool reading;
    uint32_t version;
    const uint8_t *next, *end; /* what a reader has left */
    uint8_t *written;
    size_t size, capacity;
    ppl_status status;
    ppl_error cause;
};

ppl_status ppl_archive_new_writer(ppl_archive **archive, ppl_error *error)
{
    *archive = calloc(1, sizeof **archive);
    if (!*archive)
        return PPL_OUT_OF_MEMORY(error);
    (*archive)->version = PPL_ARCHIVE_VERSION;
    return PPL_OK;
}

ppl_status ppl_archive_new_reader(size_t size, const void *bytes, ppl_archive **archive,
                                  ppl_error *error)
{
    PPL_TRY(ppl_archive_new_writer(archive, error));
    (*archive)->reading = true;
    (*archive)->next = bytes;
    (*archive)->end = size ? (const uint8_t *)bytes + size : bytes;
    return PPL_OK;
}

void ppl_archive_free(ppl_archive *archive)
{
    if (archive)
        free(archive->written);
    free(archive);
}

bool ppl_archive_is_reading(const ppl_archive *archive)
{
    return archive->reading;
}

uint32_t ppl_archive_version(const ppl_archive *archive)
{
    return archive->version;
}

ppl_status ppl_archive_status(const ppl_archive *archive, ppl_error *error)
{
    return archive->status ? ppl_fail(error, archive->status, "%s", archive->cause.message)
                           : PPL_OK;
}

void ppl_archive_fail(ppl_archive *archive, ppl_status status, const char *cause)
{
    if (status != PPL_OK && archive->status == PPL_OK)
        archive->status = ppl_fail(&archive->cause, status, "%s", cause);
}

static size_t bytes_left(const ppl_archive *archive)
{
    return (size_t)(archive->end - archive->next);
}

const void *ppl_archive_bytes(const ppl_archive *archive, size_t *size)
{
    *size = archive->reading ? bytes_left(archive) : archive->size;
    return archive->reading ? archive->next : archive->written;
}

/* Returns whether the archive is still sound, after failing it unless holds. */
static bool require(ppl_archive *archive, bool holds, const char *cause)
{
    if (!holds)
        ppl_archive_fail(archive, PPL_E_FORMAT, cause);
    return archive->status == PPL_OK;
}

static bool in_range(ppl_archive *archive, bool holds)
{
    return require(archive, holds, "a saved value is out of range");
}

static bool has_left(ppl_archive *archive, uint64_t size)
{
    return require(archive, size <= bytes_left(archive), "the saved data ends too soon");
}

static bool make_room(ppl_archive *archive, size_t more)
{
    if (archive->status == PPL_OK)
        archive->status =
            PPL_GROW(archive->written, archive->capacity, archive->size + more, &archive->cause);
    return archive->status == PPL_OK;
}

static void put_bytes(ppl_archive *archive, size_t size, const void *bytes)
{
    if (size > 0 && make_room(archive, size)) {
        memcpy(archive->written + archive->size, bytes, size);
        archive->size += size;
    }
}

static void put_number(ppl_archive *archive, uint64_t number)
{
    if (!make_room(archive, LONGEST_NUMBER))
        return;
    uint8_t *next = archive->written + archive->size;
    for (; number >= 0x80; number >>= 7)
        *next++ = (uint8_t)(number | 0x80);
    *next++ = (uint8_t)number;
    archive->size = (size_t)(next - archive->written);
}

static uint64_t take_number(ppl_archive *archive)
{
    uint64_t number = 0;
    for (unsigned shift = 0; in_range(archive, shift < 64) && has_left(archive, 1); shift += 7) {
        const uint8_t byte = *archive->next++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return number;
}

/*
 * Writes number, or reads into it; returns true only if one below or at max was read. A writer
 * checks no range: whatever a learner holds is worth more saved than refused.
 */
static bool transfer_number(ppl_archive *archive, uint64_t *number, uint64_t max)
{
    if (!archive->reading) {
        put_number(archive, *number);
        return false;
    }
    *number = take_number(archive);
    return in_range(archive, *number <= max);
}

static bool transfer_u32(ppl_archive *archive, uint32_t *value, uint64_t max, uint64_t bytes_each)
{
    uint64_t number = archive->reading ? 0 : *value;
    if (!transfer_number(archive, &number, max) || !has_left(archive, number * bytes_each))
        return false;
    *value = (uint32_t)number;
    return true;
}

void ppl_archive_bool(ppl_archive *archive, bool *value)
{
    uint64_t number = !archive->reading && *value;
    if (transfer_number(archive, &number, 1))
        *value = number == 1;
}

void ppl_archive_u32(ppl_archive *archive, uint32_t *value)
{
    transfer_u32(archive, value, UINT32_MAX, 0);
}

void ppl_archive_u64(ppl_archive *archive, uint64_t *value)
{
    uint64_t number = archive->reading ? 0 : *value;
    if (transfer_number(archive, &number, UINT64_MAX))
        *value = number;
}

void ppl_archive_i32(ppl_archive *archive, int32_t *value, int32_t min, int32_t max)
{
    int64_t wide = archive->reading ? 0 : *value;
    uint64_t number = (uint64_t)(wide < 0 ? -2 * wide - 1 : 2 * wide);
    if (!transfer_number(archive, &number, UINT32_MAX))
        return;
    wide = number % 2 ? -(int64_t)(number / 2) - 1 : (int64_t)(number / 2);
    if (in_range(archive, wide >= min && wide <= max))
        *value = (int32_t)wide;
}

void ppl_archive_index(ppl_archive *archive, uint32_t *value, uint32_t bound)
{
    if (in_range(archive, bound > 0 || !archive->reading))
        transfer_u32(archive, value, bound - 1, 0);
}

void ppl_archive_count(ppl_archive *archive, uint32_t *count, uint32_t max)
{
    transfer_u32(archive, count, max, 1);
}

void ppl_archive_real(ppl_archive *archive, double *value, double min, double max)
{
    uint64_t bits = 0;
    if (!archive->reading) {
        memcpy(&bits, value, sizeof bits);
        bits = htole64(bits);
        put_bytes(archive, sizeof bits, &bits);
    } else if (has_left(archive, sizeof bits)) {
        memcpy(&bits, archive->next, sizeof bits);
        archive->next += sizeof bits;
        bits = le64toh(bits);
        double number = 0;
        memcpy(&number, &bits, sizeof number);
        if (in_range(archive, number >= min && number <= max))
            *value = number;
    }
}

void ppl_archive_block(ppl_archive *archive, size_t *size, const void **bytes)
{
    uint64_t length = archive->reading ? 0 : *size;
    if (transfer_number(archive, &length, UINT64_MAX) && has_left(archive, length)) {
        *size = (size_t)length;
        *bytes = archive->next;
        archive->next += length;
    } else if (!archive->reading) {
        put_bytes(archive, *size, *bytes);
    }
}

void ppl_archive_text(ppl_archive *archive, const char **text)
{
    /* The terminator is stored, so that a reader can lend out its own bytes. */
    const void *bytes = archive->reading ? "" : *text;
    size_t size = strlen(bytes) + 1;
    ppl_archive_block(archive, &size, &bytes);
    if (archive->reading && require(archive, strnlen(bytes, size) + 1 == size, "a text is damaged"))
        *text = bytes;
}

void ppl_archive_match(ppl_archive *archive, const char *what, uint64_t value)
{
    uint64_t saved = value;
    if (transfer_number(archive, &saved, UINT64_MAX) && saved != value)
        archive->status =
            ppl_fail(&archive->cause, PPL_E_FORMAT,
                     "%s: %" PRIu64 " when saved, but %" PRIu64 " now", what, saved, value);
}

void ppl_archive_mark_version(ppl_archive *archive)
{
    if (archive->reading && (bytes_left(archive) < 2 || memcmp(archive->next, "\1", 2) != 0)) {
        archive->version = 1;
        return;
    }
    ppl_archive_text(archive, &(const char *){""});
    ppl_archive_u32(archive, &archive->version);
    require(archive, archive->version >= 2 && archive->version <= PPL_ARCHIVE_VERSION,
            "the saved data is from a newer libppl, or damaged");
}
