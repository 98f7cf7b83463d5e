/*
 * What the parts of the Cassandra parser share. A file is a run of words: a colon, a star, or
 * anything else up to a blank, colon or comment. Its place says what a word means, so a name may
 * be spelt in any way, even as a number or a keyword.
 */
#ifndef PPL_FORMATS_GRAMMAR_H
#define PPL_FORMATS_GRAMMAR_H

#include "formats/cassandra_inside.h"
#include "formats/patches.h"

typedef struct ppl_word {
    const char *start;
    size_t length; /* 0 at the end of the file */
    uint32_t line;
    bool is_whole; /* digits alone */
    double number; /* NaN if it is none */
} ppl_word;

typedef struct ppl_parser {
    ppl_text *text;
    ppl_word word; /* the next one */
    uint32_t line; /* that a failure is laid at: the line of the last word taken or refused */
    ppl_error *error;
    ppl_cassandra *model;
    uint32_t sizes[PPL_AXES];
    bool named_by_numbers[PPL_AXES];
    bool is_cost;
    bool has_start, is_start_vector;
    ppl_patches start, transitions, observations;
} ppl_parser;

/* The words that open a section. The preamble's come first, led by those of ppl_axis. */
enum { PPL_DISCOUNT = PPL_AXES, PPL_VALUES, PPL_PREAMBLE_SECTIONS };
const char *ppl_section_name(uint32_t section);

/* The section that a word would open, or PPL_NONE. */
uint32_t ppl_word_section(const ppl_word *word);

/* Numbers are read in the thread's locale, which the caller sets to C. */
ppl_word ppl_word_after(const ppl_word *word);

/* Takes the next word, and returns true. */
bool ppl_parser_take(ppl_parser *parser);

static inline bool ppl_word_is(const ppl_word *word, const char *text)
{
    return word->length == strlen(text) && memcmp(word->start, text, word->length) == 0;
}

/* Takes the next word if it is this one. */
static inline bool ppl_parser_accept(ppl_parser *parser, const char *text)
{
    return ppl_word_is(&parser->word, text) && ppl_parser_take(parser);
}

/* Tells whether a list of names has ended. */
bool ppl_parser_at_section(const ppl_parser *parser);

/* Fails, saying what was wanted in place of the next word. */
ppl_status ppl_parser_refuse(ppl_parser *parser, const char *wanted);

ppl_status ppl_parser_colon(ppl_parser *parser);
ppl_status ppl_parser_signed(ppl_parser *parser, double *value);

/* Copies the next word into PPL_MAX_LABEL + 1 bytes, and takes it. */
ppl_status ppl_parser_name(ppl_parser *parser, char *name);

/* Takes a state, action or observation by name or number, or * as PPL_ANY. */
ppl_status ppl_parser_item(ppl_parser *parser, ppl_axis axis, uint32_t *item);

/* The sections after the preamble: the start if there is one, and one T, O or R entry. */
ppl_status ppl_parser_start(ppl_parser *parser);
ppl_status ppl_parser_entry(ppl_parser *parser);

#endif
