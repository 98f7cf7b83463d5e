/*
 * Lines, checksums and requests of the line protocol. The firmware and the host's library both
 * include this file, so it is plain C99 that suits an 8-bit processor.
 */
#ifndef ROMADS_WIRE_H
#define ROMADS_WIRE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* How a body that has not been greeted since it started begins its refusals. */
#define WIRE_RESTARTED "restarted"

/* The most that wire_finish adds to a line: " *XXXX", a newline and a terminator. */
#define WIRE_ENDING 8

/* A line being gathered into a buffer. It starts as zeros. */
struct wire_line {
    size_t length;
    bool complete;
    bool spoilt; /* it outgrew the buffer, or held a NUL */
};

enum wire_verb {
    WIRE_HELLO,
    WIRE_RESET,
    WIRE_STOP,
    WIRE_ACT, /* this and the verbs after it take a number */
    WIRE_STATE_NAMES,
    WIRE_ACTION_NAMES,
    WIRE_UNKNOWN
};

struct wire_request {
    uint32_t number;
    enum wire_verb verb;
    uint32_t argument;
};

static inline const char *wire_verb_name(enum wire_verb verb)
{
    static const char *const names[] = {"hello",       "reset",        "stop", "act",
                                        "state-names", "action-names", ""};
    return names[verb];
}

static inline bool wire_is_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

/* Adds a byte. Returns true once text holds a whole line, terminated, with no space round it. */
static inline bool wire_gather(struct wire_line *line, size_t capacity, char *text, char byte)
{
    if (line->complete)
        memset(line, 0, sizeof *line);
    if (byte == '\n') {
        while (line->length && wire_is_space(text[line->length - 1]))
            line->length--;
        text[line->length] = '\0';
        line->complete = true;
    } else if (byte == '\0' || line->length + 1 == capacity) {
        line->spoilt = true;
    } else if (line->length || !wire_is_space(byte)) {
        text[line->length++] = byte;
    }
    return line->complete;
}

/* CRC-16/CCITT-FALSE: the polynomial 0x1021, from 0xFFFF. "123456789" gives 0x29B1. */
static inline uint16_t wire_checksum(size_t length, const char *text)
{
    uint16_t sum = 0xFFFF;
    for (size_t i = 0; i < length; i++) {
        sum ^= (uint16_t)((unsigned)(uint8_t)text[i] << 8);
        for (int bit = 0; bit < 8; bit++)
            sum = (uint16_t)((unsigned)sum << 1 ^ (sum & 0x8000U ? 0x1021U : 0));
    }
    return sum;
}

/* Ends the line in text, which has room for WIRE_ENDING more bytes. Returns the new length. */
static inline size_t wire_finish(size_t length, char *text, bool checksum)
{
    if (checksum) {
        const uint16_t sum = wire_checksum(length, text);
        text[length++] = ' ';
        text[length++] = '*';
        for (int shift = 12; shift >= 0; shift -= 4)
            text[length++] = "0123456789ABCDEF"[sum >> shift & 15];
    }
    text[length++] = '\n';
    text[length] = '\0';
    return length;
}

/* Returns the value of a hexadecimal digit, or -1. */
static inline int wire_hex_digit(char byte)
{
    if (byte >= '0' && byte <= '9')
        return byte - '0';
    const int lower = byte | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/* Tells whether a gathered line ends in the right checksum, and if so cuts that off. */
static inline bool wire_verify(const struct wire_line *line, char *text)
{
    if (line->spoilt || line->length < 6)
        return false;
    char *const ending = text + line->length - 6;
    uint16_t sum = 0;
    for (int i = 2; i < 6; i++) {
        const int digit = wire_hex_digit(ending[i]);
        if (digit < 0)
            return false;
        sum = (uint16_t)((unsigned)sum << 4 | (unsigned)digit);
    }
    if (ending[0] != ' ' || ending[1] != '*' || sum != wire_checksum(line->length - 6, text))
        return false;
    *ending = '\0';
    return true;
}

/* If a word ends at end, moves on to the next. */
static inline bool wire_end_word(const char **at, const char *end)
{
    if (*end && !wire_is_space(*end))
        return false;
    while (wire_is_space(*end))
        end++;
    *at = end;
    return true;
}

/* Moves past the next word if it is the one given. */
static inline bool wire_take_word(const char **at, const char *word)
{
    const size_t length = strlen(word);
    return !strncmp(*at, word, length) && wire_end_word(at, *at + length);
}

/* Moves past the next word if it is a decimal number of at most 32 bits. */
static inline bool wire_take_number(const char **at, uint32_t *number)
{
    const char *end = *at;
    for (*number = 0; *end >= '0' && *end <= '9'; end++) {
        const uint32_t digit = (uint32_t)(*end - '0');
        if (*number > UINT32_MAX / 10 || *number * 10 > UINT32_MAX - digit)
            return false;
        *number = *number * 10 + digit;
    }
    return end != *at && wire_end_word(at, end);
}

/* Writes a decimal number, of up to 10 bytes and unterminated. Returns its length. */
static inline size_t wire_put_number(char *text, uint32_t number)
{
    size_t length = 1;
    for (uint32_t rest = number; rest >= 10; rest /= 10)
        length++;
    for (size_t i = length; i--; number /= 10)
        text[i] = (char)('0' + number % 10);
    return length;
}

/* Returns false if the line has no number, and so cannot be answered. */
static inline bool wire_parse_request(const char *text, struct wire_request *request)
{
    if (!wire_take_number(&text, &request->number))
        return false;
    int verb = 0;
    while (verb < WIRE_UNKNOWN && !wire_take_word(&text, wire_verb_name((enum wire_verb)verb)))
        verb++;
    request->argument = 0;
    const bool whole = verb < WIRE_ACT || wire_take_number(&text, &request->argument);
    request->verb = whole && !*text ? (enum wire_verb)verb : WIRE_UNKNOWN;
    return true;
}

#endif
