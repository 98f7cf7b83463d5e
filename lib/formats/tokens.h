/* The tokens of a Cassandra file. Lines mean nothing in it, except to end a comment. */
#ifndef PPL_FORMATS_TOKENS_H
#define PPL_FORMATS_TOKENS_H

#include "formats/text.h"

typedef enum ppl_token_kind {
    /* The preamble's words come first, and the first three in the order of ppl_axis. */
    PPL_WORD_STATES,
    PPL_WORD_ACTIONS,
    PPL_WORD_OBSERVATIONS,
    PPL_WORD_DISCOUNT,
    PPL_WORD_VALUES,
    PPL_WORD_START,
    PPL_WORD_T,
    PPL_WORD_O,
    PPL_WORD_R,
    PPL_WORD_UNIFORM,
    PPL_WORD_IDENTITY,
    PPL_WORD_RESET,
    PPL_WORD_REWARD,
    PPL_WORD_COST,
    PPL_WORD_INCLUDE,
    PPL_WORD_EXCLUDE,
    PPL_TOKEN_NAME,
    PPL_TOKEN_INTEGER,
    PPL_TOKEN_REAL,
    PPL_TOKEN_COLON,
    PPL_TOKEN_STAR,
    PPL_TOKEN_PLUS,
    PPL_TOKEN_MINUS,
    PPL_TOKEN_END,
    PPL_TOKEN_OTHER
} ppl_token_kind;

typedef struct ppl_token {
    ppl_token_kind kind;
    uint32_t line;
    const char *start;
    size_t length;
    double number;
} ppl_token;

/* Numbers are read in the thread's locale, which the caller sets to C. */
ppl_token ppl_token_first(const ppl_text *text);
ppl_token ppl_token_after(const ppl_token *token);

const char *ppl_keyword(ppl_token_kind kind);

static inline bool ppl_token_is_number(const ppl_token *token)
{
    return token->kind == PPL_TOKEN_INTEGER || token->kind == PPL_TOKEN_REAL;
}

#endif
