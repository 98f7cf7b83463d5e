#include "formats/text.h"

#include "base/grow.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static ppl_status too_large(const ppl_text *text, ppl_error *error)
{
    return PPL_FAIL(error, PPL_E_LIMIT, "%s: the file is over the limit of %zu MiB", text->name,
                    PPL_MAX_FILE_BYTES >> 20);
}

static uint32_t count_lines(const char *bytes)
{
    uint32_t lines = 1;
    for (; *bytes; bytes++)
        lines += *bytes == '\n';
    return lines;
}

/* Brings size bytes, with room for one more, into the form that ppl_text promises. */
static ppl_status tidy(ppl_text *text, size_t size, ppl_error *error)
{
    char *const bytes = text->bytes;
    bytes[size] = '\0';
    text->size = size;
    if (strlen(bytes) != size)
        return PPL_BAD_LINE(text, count_lines(bytes), error,
                            "a zero byte, so this is not plain text; save it as UTF-8, not UTF-16");

    const char *from = strncmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? bytes + 3 : bytes;
    char *to = bytes;
    for (; *from; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = (char)(*from == '\r' ? '\n' : *from);
    *to = '\0';
    return PPL_OK;
}

static ppl_status read_all(int file, ppl_text *text, ppl_error *error)
{
    enum { CHUNK = 16384 };
    struct stat facts = {0};
    if (fstat(file, &facts) == 0 && S_ISDIR(facts.st_mode))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: this is a folder, not a file", text->name);
    if ((uint64_t)facts.st_size > PPL_MAX_FILE_BYTES)
        return too_large(text, error);

    size_t size = 0;
    size_t capacity = 0;
    PPL_TRY(PPL_GROW(text->bytes, capacity, (size_t)facts.st_size + CHUNK + 1, error));
    while (size <= PPL_MAX_FILE_BYTES) {
        PPL_TRY(PPL_GROW(text->bytes, capacity, size + CHUNK + 1, error));
        const ssize_t got = read(file, text->bytes + size, CHUNK);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0)
            return PPL_FAIL(error, PPL_E_SYSTEM, "%s: %s", text->name, strerror(errno));
        const bool binary = memchr(text->bytes + size, '\0', (size_t)got) != NULL;
        size += (size_t)got;
        if (got == 0 || binary)
            return tidy(text, size, error);
    }
    return too_large(text, error);
}

ppl_status ppl_text_read(const char *path, ppl_text *text, ppl_error *error)
{
    *text = (ppl_text){.name = path};
    if (!path)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "no path was given");
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (file < 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: %s", path, strerror(errno));
    const ppl_status status = read_all(file, text, error);
    close(file);
    return status;
}

void ppl_text_release(ppl_text *text)
{
    free(text->bytes);
    text->bytes = NULL;
}

void ppl_text_spend(ppl_text *text, const char *rest)
{
    enum { BLOCK = 1 << 20 }; /* a whole number of pages */
    char *const unspent = text->bytes + text->spent;
    const size_t misalignment = -(uintptr_t)unspent % BLOCK;
    if ((size_t)(rest - unspent) < misalignment + BLOCK)
        return;
    const size_t size = ((size_t)(rest - unspent) - misalignment) / BLOCK * BLOCK;
    madvise(unspent + misalignment, size, MADV_DONTNEED);
    text->spent += misalignment + size;
}

bool ppl_line_next(ppl_line *line)
{
    uint32_t number = line->number;
    for (const char *start = line->rest; *start;) {
        start += strspn(start, " \t");
        size_t length = strcspn(start, "\n");
        const char *const rest = start + length + (start[length] == '\n');
        number++;
        while (length > 0 && (start[length - 1] == ' ' || start[length - 1] == '\t'))
            length--;
        if (length > 0) {
            *line = (ppl_line){start, length, number, rest};
            return true;
        }
        start = rest;
    }
    return false;
}

bool ppl_line_starts_with(const ppl_line *line, const char *word)
{
    const size_t length = strlen(word);
    if (strcspn(line->start, " \t\n:") != length)
        return false;
    /* Not strncasecmp, whose answer depends on the locale. */
    for (size_t i = 0; i < length; i++)
        if ((line->start[i] | ('a' - 'A')) != word[i])
            return false;
    return true;
}

ppl_shown ppl_show_character(char character)
{
    ppl_shown shown = {"a space"};
    const unsigned char byte = (unsigned char)character;
    if (byte != ' ')
        snprintf(shown.text, sizeof shown.text, byte > ' ' && byte < 127 ? "'%c'" : "byte 0x%02X",
                 byte);
    return shown;
}
