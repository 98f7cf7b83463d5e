/*
 * A Cassandra file as a whole: its preamble, the order of its sections, and its sums. The grammar
 * is that of pomdp-solve, widened to what POMDPFiles.jl, AI-Toolbox and pomdp-py write.
 */
#include "base/c_locale.h"
#include "formats/grammar.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The format's own, with room for the rounding of a sum that is just on it. */
#define TOLERANCE (1e-5 + 1e-12)

static ppl_status read_names(ppl_parser *parser, ppl_axis axis, uint32_t most)
{
    ppl_labels **const names = &parser->model->names[axis];
    PPL_TRY(ppl_labels_new(names, parser->error));
    while (!ppl_parser_at_section(parser) && parser->sizes[axis] <= most) {
        char name[PPL_MAX_LABEL + 1];
        uint32_t number = 0;
        parser->named_by_numbers[axis] |= parser->word.is_whole;
        PPL_TRY(ppl_parser_name(parser, name));
        PPL_TRY(ppl_labels_add(*names, name, &number, parser->error));
        if (number < parser->sizes[axis]++)
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "'%s' is listed twice", name);
        const char *const comma = strrchr(name, ',');
        if (comma && (!comma[1] || (number == 0 && ppl_parser_at_section(parser))))
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "'%s': part names by spaces, not commas",
                            name);
    }
    return PPL_OK;
}

/* A number alone on its line is a count. Before other numbers, it is a name as they are. */
static ppl_status read_axis(ppl_parser *parser, ppl_axis axis)
{
    const uint32_t most = axis == PPL_ACTIONS ? PPL_MAX_ACTIONS : PPL_MAX_STATES;
    const ppl_word first = parser->word;
    ppl_parser rest = *parser;
    ppl_parser_take(&rest);
    const bool is_alone = ppl_parser_at_section(&rest) || rest.word.line > first.line;
    const bool is_count = first.is_whole && first.number > 0;
    if (is_count && !is_alone && isnan(rest.word.number))
        return PPL_FAIL(parser->error, PPL_E_FORMAT, "give a count or a list of names, not both");
    if (is_count && is_alone && ppl_parser_take(parser))
        parser->sizes[axis] = (uint32_t)fmin(first.number, most + 1);
    else if ((ppl_parser_at_section(parser) && ppl_word_section(&first) != PPL_NONE) ||
             (is_alone && strchr("+-.0123456789", *first.start)))
        return ppl_parser_refuse(parser, "a count above 0 or a list of names");
    else
        PPL_TRY(read_names(parser, axis, most));

    if (parser->sizes[axis] > most)
        return PPL_FAIL(parser->error, PPL_E_LIMIT, "over the limit of %u %s", most,
                        ppl_section_name(axis));
    if ((uint64_t)parser->sizes[PPL_STATES] * parser->sizes[PPL_ACTIONS] > PPL_MAX_ENTRIES)
        return PPL_FAIL(parser->error, PPL_E_LIMIT, "states times actions is over the limit of %d",
                        PPL_MAX_ENTRIES);
    return PPL_OK;
}

static ppl_status read_declaration(ppl_parser *parser, uint32_t section)
{
    PPL_TRY(ppl_parser_colon(parser));
    if (section < PPL_AXES)
        return read_axis(parser, (ppl_axis)section);
    if (section == PPL_DISCOUNT) {
        double *const discount = &parser->model->info.discount;
        PPL_TRY(ppl_parser_signed(parser, discount));
        if (*discount < 0 || *discount > 1)
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "the discount must be from 0 to 1");
        return PPL_OK;
    }
    parser->is_cost = ppl_parser_accept(parser, "cost") || ppl_parser_accept(parser, "costs");
    if (parser->is_cost || ppl_parser_accept(parser, "reward") ||
        ppl_parser_accept(parser, "rewards"))
        return PPL_OK;
    return ppl_parser_refuse(parser, "reward or cost");
}

static ppl_status read_preamble(ppl_parser *parser)
{
    bool declared[PPL_PREAMBLE_SECTIONS] = {false};
    parser->model->info.discount = 1;
    uint32_t section = 0;
    while ((section = ppl_word_section(&parser->word)) < PPL_PREAMBLE_SECTIONS) {
        ppl_parser_take(parser);
        if (declared[section])
            return PPL_FAIL(parser->error, PPL_E_FORMAT, "a second '%s:'",
                            ppl_section_name(section));
        declared[section] = true;
        PPL_TRY(read_declaration(parser, section));
    }
    if (section == PPL_NONE && parser->word.length > 0)
        return ppl_parser_refuse(parser,
                                 "a keyword such as 'start:' or 'T:' (no name holds a colon)");
    if (!declared[PPL_STATES] || !declared[PPL_ACTIONS])
        return ppl_parser_refuse(parser, declared[PPL_STATES] ? "'actions:'" : "'states:'");
    ppl_cassandra_info *const info = &parser->model->info;
    info->states = parser->sizes[PPL_STATES];
    info->actions = parser->sizes[PPL_ACTIONS];
    info->observations = parser->sizes[PPL_OBSERVATIONS];
    return PPL_OK;
}

static ppl_status read_start(ppl_parser *parser)
{
    ppl_bad_row bad = {0};
    PPL_TRY(ppl_patches_start(&parser->start, 1, 1, parser->sizes[PPL_STATES], parser->error));
    PPL_TRY(ppl_parser_start(parser));
    const bool is_vector = parser->is_start_vector;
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
    while (parser->word.length > 0)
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
    parser.word = ppl_word_after(&(ppl_word){.start = text->bytes, .line = 1});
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

ppl_status ppl_cassandra_read(const char *path, ppl_cassandra **model, ppl_error *error)
{
    ppl_text text;
    ppl_status status = ppl_text_read(path, &text, error);
    if (status == PPL_OK)
        status = ppl_cassandra_parse(&text, model, error);
    ppl_text_release(&text);
    return status;
}

void ppl_cassandra_free(ppl_cassandra *model)
{
    if (!model)
        return;
    for (int axis = 0; axis < PPL_AXES; axis++)
        ppl_labels_free(model->names[axis]);
    ppl_matrix_release(&model->start);
    ppl_matrix_release(&model->transitions);
    ppl_matrix_release(&model->observations);
    ppl_rewards_release(&model->rewards);
    free(model);
}

const ppl_cassandra_info *ppl_cassandra_describe(const ppl_cassandra *model)
{
    return &model->info;
}

const char *ppl_cassandra_name(const ppl_cassandra *model, ppl_axis axis, uint32_t item)
{
    return model->names[axis] ? ppl_labels_text(model->names[axis], item) : NULL;
}

ppl_outcomes ppl_cassandra_start(ppl_cassandra *model)
{
    return ppl_matrix_outcomes(&model->start, 0, 0);
}

ppl_outcomes ppl_cassandra_transitions(ppl_cassandra *model, uint32_t state, uint32_t action)
{
    return ppl_matrix_outcomes(&model->transitions, state, action);
}

ppl_outcomes ppl_cassandra_observations(ppl_cassandra *model, uint32_t reached, uint32_t action)
{
    return ppl_matrix_outcomes(&model->observations, reached, action);
}
