/* The smallest pieces of the Cassandra grammar: words, numbers, names and items. */
#include "formats/grammar.h"

#include <math.h>

static const char *const sections[] = {
    "states", "actions", "observations", "discount", "values", "start", "T", "O", "R",
};

const char *ppl_section_name(uint32_t section)
{
    return sections[section];
}

uint32_t ppl_word_section(const ppl_word *word)
{
    for (uint32_t section = 0; section < PPL_COUNT_OF(sections); section++)
        if (ppl_word_is(word, sections[section]))
            return section;
    return PPL_NONE;
}

static bool is_blank(char character)
{
    return character != '\0' && (unsigned char)character <= ' ';
}

static void scan_word(ppl_word *word)
{
    const char *end = word->start;
    double whole = 0;
    for (; ppl_is_digit(*end); end++)
        whole = whole * 10 + (*end - '0');
    const char *const digits_end = end;
    while ((unsigned char)*end > ' ' && *end != ':' && *end != '#')
        end++;
    word->length = (size_t)(end - word->start);
    word->is_whole = end == digits_end;
    if (word->is_whole)
        word->number = whole;
    else if (ppl_scan_real(word->start, &word->number) != end)
        word->number = NAN;
}

ppl_word ppl_word_after(const ppl_word *word)
{
    ppl_word next = {word->start + word->length, 1, word->line, false, NAN};
    while (is_blank(*next.start) || *next.start == '#') {
        next.line += *next.start == '\n';
        next.start += *next.start == '#' ? strcspn(next.start, "\n") : 1;
    }
    if (*next.start == '\0')
        return (ppl_word){next.start, 0, word->line, false, NAN};
    if (*next.start != ':' && *next.start != '*')
        scan_word(&next);
    return next;
}

bool ppl_parser_take(ppl_parser *parser)
{
    parser->line = parser->word.line;
    parser->word = ppl_word_after(&parser->word);
    return true;
}

bool ppl_parser_at_section(const ppl_parser *parser)
{
    const ppl_word *const word = &parser->word;
    const ppl_word after = ppl_word_after(word);
    const ppl_word third = ppl_word_after(&after);
    if (word->length == 0 || ppl_word_is(&after, ":"))
        return true;
    if (ppl_word_is(&after, "include") || ppl_word_is(&after, "exclude"))
        return ppl_word_is(word, "start") && ppl_word_is(&third, ":");
    /* At the head of a line, a keyword has lost its colon, and must not pass for a name. */
    return word->line > parser->line && word->length > 1 && ppl_word_section(word) != PPL_NONE;
}

ppl_status ppl_parser_refuse(ppl_parser *parser, const char *wanted)
{
    const ppl_word *const word = &parser->word;
    parser->line = word->line;
    if (word->length == 0)
        return PPL_FAIL(parser->error, PPL_E_FORMAT, "expected %s, but the file ends", wanted);
    for (size_t i = 0; i < word->length; i++)
        if ((unsigned char)word->start[i] > '~')
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "expected %s, not %s", wanted,
                            ppl_show_character(word->start[i]).text);
    return PPL_FAIL(parser->error, PPL_E_FORMAT, "expected %s, not '%.*s'", wanted,
                    ppl_quoted_length(word->length), word->start);
}

ppl_status ppl_parser_colon(ppl_parser *parser)
{
    return ppl_parser_accept(parser, ":") ? PPL_OK : ppl_parser_refuse(parser, "':'");
}

ppl_status ppl_parser_signed(ppl_parser *parser, double *value)
{
    const bool negative = ppl_parser_accept(parser, "-");
    if (!negative)
        ppl_parser_accept(parser, "+");
    /* From 0, so that -0 is 0, in a fingerprint too. */
    *value = negative ? 0 - parser->word.number : 0 + parser->word.number;
    if (!isfinite(*value))
        return ppl_parser_refuse(parser, "a finite number");
    ppl_parser_take(parser);
    return PPL_OK;
}

ppl_status ppl_parser_name(ppl_parser *parser, char *name)
{
    const ppl_word word = parser->word;
    if (word.length == 0 || *word.start == ':' || *word.start == '*')
        return ppl_parser_refuse(parser, "a name or a number");
    ppl_parser_take(parser);
    if (word.length > PPL_MAX_LABEL)
        return PPL_FAIL(parser->error, PPL_E_LIMIT, "a name is over the limit of %d characters",
                        PPL_MAX_LABEL);
    memcpy(name, word.start, word.length);
    name[word.length] = '\0';
    return PPL_OK;
}

ppl_status ppl_parser_item(ppl_parser *parser, ppl_axis axis, uint32_t *item)
{
    const ppl_word word = parser->word;
    *item = PPL_ANY;
    if (ppl_parser_accept(parser, "*"))
        return PPL_OK;
    if (word.is_whole && !parser->named_by_numbers[axis]) {
        ppl_parser_take(parser);
        if (word.number >= parser->sizes[axis])
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "%.*s is out of range: the %s are 0 to %u",
                            ppl_quoted_length(word.length), word.start, sections[axis],
                            parser->sizes[axis] - 1);
        *item = (uint32_t)word.number;
        return PPL_OK;
    }
    char name[PPL_MAX_LABEL + 1];
    PPL_TRY(ppl_parser_name(parser, name));
    if (parser->model->names[axis])
        *item = ppl_labels_find(parser->model->names[axis], name);
    if (*item == PPL_NONE)
        return PPL_FAIL(parser->error, PPL_E_FORMAT, "'%s' is not one of the %s%s", name,
                        sections[axis], word.is_whole ? ", whose names are numbers" : "");
    return PPL_OK;
}
