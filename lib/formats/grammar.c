/* The smallest pieces of the Cassandra grammar: colons, numbers, names and items. */
#include "formats/grammar.h"

#include <math.h>
#include <string.h>

bool ppl_parser_accept(ppl_parser *parser, ppl_token_kind kind)
{
    if (parser->token.kind != kind)
        return false;
    parser->line = parser->token.line;
    parser->token = ppl_token_after(&parser->token);
    return true;
}

ppl_status ppl_parser_refuse(ppl_parser *parser, const char *wanted)
{
    const ppl_token *const token = &parser->token;
    parser->line = token->line;
    if (token->kind == PPL_TOKEN_END)
        return PPL_FAIL(parser->error, PPL_E_FORMAT, "expected %s, but the file ends", wanted);
    for (size_t i = 0; i < token->length; i++)
        if ((unsigned char)token->start[i] < ' ' || (unsigned char)token->start[i] > '~')
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "expected %s, not %s", wanted,
                            ppl_show_character(token->start[i]).text);
    return PPL_FAIL(parser->error, PPL_E_FORMAT, "expected %s, not '%.*s'", wanted,
                    ppl_quoted_length(token->length), token->start);
}

ppl_status ppl_parser_colon(ppl_parser *parser)
{
    return ppl_parser_accept(parser, PPL_TOKEN_COLON) ? PPL_OK : ppl_parser_refuse(parser, "':'");
}

ppl_status ppl_parser_signed(ppl_parser *parser, double *value)
{
    const bool negative = ppl_parser_accept(parser, PPL_TOKEN_MINUS);
    if (!negative)
        ppl_parser_accept(parser, PPL_TOKEN_PLUS);
    *value = negative ? 0 - parser->token.number : parser->token.number;
    if (!ppl_token_is_number(&parser->token) || !isfinite(*value))
        return ppl_parser_refuse(parser, "a finite number");
    ppl_parser_accept(parser, parser->token.kind);
    return PPL_OK;
}

ppl_status ppl_parser_name(ppl_parser *parser, char *name)
{
    const ppl_token token = parser->token;
    ppl_parser_accept(parser, PPL_TOKEN_NAME);
    if (token.length > PPL_MAX_LABEL)
        return PPL_FAIL(parser->error, PPL_E_LIMIT, "a name is over the limit of %d characters",
                        PPL_MAX_LABEL);
    memcpy(name, token.start, token.length);
    name[token.length] = '\0';
    return PPL_OK;
}

ppl_status ppl_parser_item(ppl_parser *parser, ppl_axis axis, uint32_t *item)
{
    static const char *const wanted[PPL_AXES] = {"a state", "an action", "an observation"};
    const char *const plural = ppl_keyword((ppl_token_kind)axis);
    const ppl_token token = parser->token;
    *item = PPL_ANY;
    if (ppl_parser_accept(parser, PPL_TOKEN_STAR))
        return PPL_OK;
    if (ppl_parser_accept(parser, PPL_TOKEN_INTEGER)) {
        if (token.number >= parser->sizes[axis])
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "%.*s is out of range: the %s are 0 to %u",
                            ppl_quoted_length(token.length), token.start, plural,
                            parser->sizes[axis] - 1);
        *item = (uint32_t)token.number;
        return PPL_OK;
    }
    if (token.kind != PPL_TOKEN_NAME)
        return ppl_parser_refuse(parser, wanted[axis]);

    char name[PPL_MAX_LABEL + 1];
    PPL_TRY(ppl_parser_name(parser, name));
    if (parser->model->names[axis])
        *item = ppl_labels_find(parser->model->names[axis], name);
    if (*item == PPL_NONE)
        return PPL_FAIL(parser->error, PPL_E_FORMAT, "'%s' is not one of the %s", name, plural);
    return PPL_OK;
}
