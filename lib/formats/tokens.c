#include "formats/tokens.h"

#include "formats/pair.h"

#include <stdlib.h>

static const char *const keywords[PPL_TOKEN_NAME] = {
    "states", "actions", "observations", "discount", "values", "start", "T",       "O",
    "R",      "uniform", "identity",     "reset",    "reward", "cost",  "include", "exclude",
};

const char *ppl_keyword(ppl_token_kind kind)
{
    return keywords[kind];
}

static bool is_letter(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

static bool is_in_name(char character)
{
    return is_letter(character) || ppl_is_digit(character) || character == '-' || character == '_';
}

static void scan_word(ppl_token *token)
{
    while (is_in_name(token->start[token->length]))
        token->length++;
    for (token->kind = 0; token->kind < PPL_TOKEN_NAME; token->kind++) {
        const char *const word = keywords[token->kind];
        if (word[0] == token->start[0] && strncmp(word, token->start, token->length) == 0 &&
            word[token->length] == '\0')
            return;
    }
}

static void scan_other(ppl_token *token)
{
    token->kind = PPL_TOKEN_OTHER;
    token->length = strcspn(token->start, " \t\n");
}

static void scan_number(ppl_token *token)
{
    const char *end = token->start;
    token->kind = PPL_TOKEN_INTEGER;
    for (; ppl_is_digit(*end); end++)
        token->number = token->number * 10 + (*end - '0');
    if (*end == '.' || *end == 'e' || *end == 'E') {
        char *stop = NULL;
        token->kind = PPL_TOKEN_REAL;
        token->number = strtod(token->start, &stop);
        end = stop;
    }
    token->length = (size_t)(end - token->start);
    if (is_letter(*end) || *end == '.' || *end == ',' || *end == '_')
        scan_other(token);
}

ppl_token ppl_token_after(const ppl_token *token)
{
    const char *at = token->start + token->length;
    uint32_t line = token->line;
    for (;; at++) {
        if (*at == '#')
            at += strcspn(at, "\n");
        if (*at != ' ' && *at != '\t' && *at != '\n')
            break;
        line += *at == '\n';
    }

    static const char marks[] = ":*+-";
    ppl_token next = {.line = line, .start = at, .length = 1};
    if (*at == '\0')
        next = (ppl_token){PPL_TOKEN_END, token->line, at, 0, 0};
    else if (ppl_is_digit(*at) || *at == '.')
        scan_number(&next);
    else if (is_letter(*at))
        scan_word(&next);
    else if (strchr(marks, *at))
        next.kind = (ppl_token_kind)(PPL_TOKEN_COLON + (strchr(marks, *at) - marks));
    else
        scan_other(&next);
    return next;
}

ppl_token ppl_token_first(const ppl_text *text)
{
    return ppl_token_after(&(ppl_token){.line = 1, .start = text->bytes});
}
