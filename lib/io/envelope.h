/* The frame round a checkpoint's contents: magic, version, length and checksum. */
#ifndef PPL_IO_ENVELOPE_H
#define PPL_IO_ENVELOPE_H

#include <ppl/status.h>

struct ppl_bytes {
    size_t size;
    const void *data;
};

/* Frames contents in a new block, which the caller frees. */
ppl_status ppl_envelope_seal(struct ppl_bytes contents, uint32_t version, size_t *size,
                             uint8_t **sealed, ppl_error *error);

/* Checks a frame, and gives the contents inside it. */
ppl_status ppl_envelope_open(size_t size, const uint8_t *sealed, struct ppl_bytes *contents,
                             ppl_error *error);

/* The format of a frame that has been opened. */
uint32_t ppl_envelope_version(const uint8_t *sealed);

/* Reads a file into a new block, which the caller frees. A wrong file is refused at its start. */
ppl_status ppl_envelope_read(const char *path, size_t *size, uint8_t **sealed, ppl_error *error);

#endif
