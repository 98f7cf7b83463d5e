/* Cells that the log has written before. Most recur, and copying them saves a third of a run's
 * time. */
#ifndef PPL_IO_MEMO_H
#define PPL_IO_MEMO_H

#include "base/hash.h"
#include "io/cells.h"

#include <ppl/body.h>
#include <string.h>

struct memo {
    uint64_t key;
    char cell[23];
    uint8_t length; /* 0 if there is none */
};

enum { MEMO_BITS = 9, MEMOS = 1 << MEMO_BITS };

static inline struct memo *memo_for(struct memo *memos, uint64_t key)
{
    return &memos[key * PPL_HASH_GOLDEN >> (64 - MEMO_BITS)];
}

static inline char *recall(const struct memo *memo, char *end)
{
    memcpy(end, memo->cell, sizeof memo->cell);
    return end + memo->length;
}

static inline char *remember(struct memo *memo, uint64_t key, const char *start, char *end)
{
    memo->key = key;
    memcpy(memo->cell, start, sizeof memo->cell);
    memo->length = (size_t)(end - start) <= sizeof memo->cell ? (uint8_t)(end - start) : 0;
    return end;
}

static inline char *put_real(struct memo *memos, char *end, double number)
{
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    struct memo *const memo = memo_for(memos, bits);
    if (memo->key == bits && memo->length)
        return recall(memo, end);
    return remember(memo, bits, end, ppl_put_real(end, number));
}

static inline char *put_name(ppl_body *body,
                             const char *(*name_of)(ppl_body *body, uint32_t number),
                             struct memo *memos, uint32_t number, char *end)
{
    struct memo *const memo = memo_for(memos, number);
    if (memo->key == number && memo->length)
        return recall(memo, end);
    return remember(memo, number, end, ppl_put_text(end, name_of(body, number)));
}

#endif
