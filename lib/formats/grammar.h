/* What the parts of the Cassandra parser share. */
#ifndef PPL_FORMATS_GRAMMAR_H
#define PPL_FORMATS_GRAMMAR_H

#include "formats/cassandra_inside.h"
#include "formats/patches.h"
#include "formats/tokens.h"

typedef struct ppl_parser {
    ppl_text *text;
    ppl_token token; /* the next one */
    uint32_t line;   /* that a failure is laid at: the line of the last token taken or refused */
    ppl_error *error;
    ppl_cassandra *model;
    uint32_t sizes[PPL_AXES];
    bool is_cost;
    bool has_start;
    ppl_patches start, transitions, observations;
} ppl_parser;

/* Takes the next token if it is of this kind. */
bool ppl_parser_accept(ppl_parser *parser, ppl_token_kind kind);

/* Fails, saying what was wanted in place of the next token. */
ppl_status ppl_parser_refuse(ppl_parser *parser, const char *wanted);

ppl_status ppl_parser_colon(ppl_parser *parser);
ppl_status ppl_parser_signed(ppl_parser *parser, double *value);

/* Copies the next token, a name, into PPL_MAX_LABEL + 1 bytes, and takes it. */
ppl_status ppl_parser_name(ppl_parser *parser, char *name);

/* Takes a state, action or observation by name or number, or * as PPL_ANY. */
ppl_status ppl_parser_item(ppl_parser *parser, ppl_axis axis, uint32_t *item);

/* The sections after the preamble: the start if there is one, and one T, O or R entry. */
ppl_status ppl_parser_start(ppl_parser *parser, bool *is_vector);
ppl_status ppl_parser_entry(ppl_parser *parser);

#endif
