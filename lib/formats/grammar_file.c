/* A Cassandra file as a whole: its preamble, the order of its sections, and its sums. */
#include "base/c_locale.h"
#include "formats/grammar.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The format's own, with room for the rounding of a sum that is just on it. */
#define TOLERANCE (1e-5 + 1e-12)

bool ppl_is_cassandra(const ppl_text *text)
{
    const ppl_token first = ppl_token_first(text);
    return first.kind <= PPL_WORD_START || ppl_token_after(&first).kind == PPL_TOKEN_COLON;
}

static ppl_status read_names(ppl_parser *parser, ppl_axis axis, uint32_t most)
{
    ppl_labels **const names = &parser->model->names[axis];
    PPL_TRY(ppl_labels_new(names, parser->error));
    while (parser->token.kind == PPL_TOKEN_NAME && parser->sizes[axis] <= most) {
        char name[PPL_MAX_LABEL + 1];
        uint32_t number = 0;
        PPL_TRY(ppl_parser_name(parser, name));
        if (parser->token.kind == PPL_TOKEN_COLON)
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "'%s:' is not part of the format", name);
        PPL_TRY(ppl_labels_add(*names, name, &number, parser->error));
        if (number < parser->sizes[axis]++)
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "'%s' is listed twice", name);
    }
    return PPL_OK;
}

static ppl_status read_axis(ppl_parser *parser, ppl_axis axis)
{
    const uint32_t most = axis == PPL_ACTIONS ? PPL_MAX_ACTIONS : PPL_MAX_STATES;
    const double count = parser->token.number;
    if (parser->token.kind == PPL_TOKEN_NAME)
        PPL_TRY(read_names(parser, axis, most));
    else if (count > 0 && ppl_parser_accept(parser, PPL_TOKEN_INTEGER))
        parser->sizes[axis] = count > most ? most + 1 : (uint32_t)count;
    else
        return ppl_parser_refuse(parser, "a count above 0 or a list of names");

    if (parser->sizes[axis] > most)
        return PPL_FAIL(parser->error, PPL_E_LIMIT, "over the limit of %u %s", most,
                        ppl_keyword((ppl_token_kind)axis));
    if ((uint64_t)parser->sizes[PPL_STATES] * parser->sizes[PPL_ACTIONS] > PPL_MAX_ENTRIES)
        return PPL_FAIL(parser->error, PPL_E_LIMIT, "states times actions is over the limit of %d",
                        PPL_MAX_ENTRIES);
    return PPL_OK;
}

static ppl_status read_declaration(ppl_parser *parser, ppl_token_kind word)
{
    PPL_TRY(ppl_parser_colon(parser));
    if (word == PPL_WORD_DISCOUNT) {
        double *const discount = &parser->model->info.discount;
        PPL_TRY(ppl_parser_signed(parser, discount));
        if (*discount < 0 || *discount > 1)
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "the discount must be from 0 to 1");
        return PPL_OK;
    }
    if (word != PPL_WORD_VALUES)
        return read_axis(parser, (ppl_axis)word);
    parser->is_cost = ppl_parser_accept(parser, PPL_WORD_COST);
    if (!parser->is_cost && !ppl_parser_accept(parser, PPL_WORD_REWARD))
        return ppl_parser_refuse(parser, "reward or cost");
    return PPL_OK;
}

static ppl_status read_preamble(ppl_parser *parser)
{
    bool declared[PPL_WORD_START] = {false};
    while (parser->token.kind < PPL_WORD_START) {
        const ppl_token_kind word = parser->token.kind;
        ppl_parser_accept(parser, word);
        if (declared[word])
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "a second '%s:'", ppl_keyword(word));
        declared[word] = true;
        PPL_TRY(read_declaration(parser, word));
    }
    for (ppl_token_kind word = 0; word < PPL_WORD_START; word++) {
        char wanted[32];
        if (declared[word] || word == PPL_WORD_OBSERVATIONS)
            continue;
        snprintf(wanted, sizeof wanted, "'%s:'", ppl_keyword(word));
        return ppl_parser_refuse(parser, wanted);
    }
    ppl_cassandra_info *const info = &parser->model->info;
    info->states = parser->sizes[PPL_STATES];
    info->actions = parser->sizes[PPL_ACTIONS];
    info->observations = parser->sizes[PPL_OBSERVATIONS];
    return PPL_OK;
}

static ppl_status read_start(ppl_parser *parser)
{
    bool is_vector = false;
    ppl_bad_row bad = {0};
    PPL_TRY(ppl_patches_start(&parser->start, 1, 1, parser->sizes[PPL_STATES], parser->error));
    PPL_TRY(ppl_parser_start(parser, &is_vector));
    const ppl_status status =
        ppl_patches_resolve(&parser->start, NULL, is_vector ? TOLERANCE : INFINITY,
                            &parser->model->start, &bad, parser->error);
    if (status != PPL_E_FORMAT)
        return status;
    if (!is_vector)
        return PPL_FAIL(parser->error, status, "every state is excluded from the start");
    return PPL_FAIL(parser->error, status, "the start sums to %.9g, not 1", bad.sum);
}

static ppl_status resolve(ppl_parser *parser, const char *letter, ppl_patches *patches,
                          ppl_matrix *matrix)
{
    ppl_bad_row bad = {0};
    const ppl_status status =
        ppl_patches_resolve(patches, &parser->model->start, TOLERANCE, matrix, &bad, parser->error);
    if (status != PPL_OK && bad.line > 0)
        parser->line = bad.line;
    if (status != PPL_E_FORMAT)
        return status;

    char numbers[2][16];
    snprintf(numbers[0], sizeof numbers[0], "%u", bad.action);
    snprintf(numbers[1], sizeof numbers[1], "%u", bad.state);
    const char *const action = ppl_cassandra_name(parser->model, PPL_ACTIONS, bad.action);
    const char *const state = ppl_cassandra_name(parser->model, PPL_STATES, bad.state);
    return PPL_FAIL(parser->error, status, "the row %s: %s : %s %ssums to %.9g, not 1", letter,
                    action ? action : numbers[0], state ? state : numbers[1],
                    bad.line > 0 ? "" : "is never set, so it ", bad.sum);
}

static ppl_status read_file(ppl_parser *parser)
{
    ppl_cassandra *const model = parser->model;
    const ppl_cassandra_info *const info = &model->info;
    PPL_TRY(read_preamble(parser));
    PPL_TRY(read_start(parser));
    PPL_TRY(ppl_patches_start(&parser->transitions, info->states, info->actions, info->states,
                              parser->error));
    if (info->observations > 0)
        PPL_TRY(ppl_patches_start(&parser->observations, info->states, info->actions,
                                  info->observations, parser->error));
    while (parser->token.kind != PPL_TOKEN_END)
        PPL_TRY(ppl_parser_entry(parser));
    PPL_TRY(resolve(parser, "T", &parser->transitions, &model->transitions));
    if (info->observations > 0)
        PPL_TRY(resolve(parser, "O", &parser->observations, &model->observations));
    return PPL_OK;
}

ppl_status ppl_cassandra_parse(ppl_text *text, ppl_cassandra **model, ppl_error *error)
{
    ppl_parser parser = {
        .text = text, .line = 1, .error = error, .model = calloc(1, sizeof *parser.model)};
    if (!parser.model)
        return PPL_OUT_OF_MEMORY(error);
    const locale_t locale = ppl_enter_c_locale();
    parser.token = ppl_token_first(text);
    const ppl_status status = read_file(&parser);
    ppl_leave_c_locale(locale);

    ppl_patches_release(&parser.start);
    ppl_patches_release(&parser.transitions);
    ppl_patches_release(&parser.observations);
    if (status == PPL_OK)
        *model = parser.model;
    else
        ppl_cassandra_free(parser.model);
    return ppl_text_locate(text, parser.line, status, error);
}
