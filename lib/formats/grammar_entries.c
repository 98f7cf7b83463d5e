/* The start, T, O and R entries of a Cassandra file. */
#include "formats/grammar.h"

#include <inttypes.h>
#include <math.h>

/* How far outside 0 to 1 the arithmetic of a file's writer may leave a probability. */
#define ROUNDING 1e-9

/* The indices that an entry gives, and how far its values have been read. */
struct entry {
    uint32_t index[PPL_REWARD_INDICES]; /* the action, then a state, then the rest */
    uint32_t given;
    uint64_t values, wanted;
};

static ppl_status read_indices(ppl_parser *parser, uint32_t count, const ppl_axis *axes,
                               struct entry *entry)
{
    *entry = (struct entry){{PPL_ANY, PPL_ANY, PPL_ANY, PPL_ANY}, .wanted = 1};
    PPL_TRY(ppl_parser_colon(parser));
    /* POMDPFiles.jl puts a colon after the last index too. */
    do {
        PPL_TRY(ppl_parser_item(parser, axes[entry->given], &entry->index[entry->given]));
        entry->given++;
    } while (ppl_parser_accept(parser, ":") && entry->given < count);
    if (count - entry->given > 2)
        return ppl_parser_refuse(parser, "':' and a state");
    for (uint32_t i = entry->given; i < count; i++)
        entry->wanted *= parser->sizes[axes[i]];
    return PPL_OK;
}

/* Counts one more value, unless the next entry or the end of the file comes instead. */
static ppl_status count_value(ppl_parser *parser, struct entry *entry)
{
    const ppl_word *const word = &parser->word;
    if (isnan(word->number) && (word->length == 0 || ppl_word_section(word) != PPL_NONE))
        return PPL_FAIL(parser->error, PPL_E_FORMAT, "too few values: %" PRIu64 " of %" PRIu64,
                        entry->values, entry->wanted);
    entry->values++;
    return PPL_OK;
}

static ppl_status end_values(ppl_parser *parser, const struct entry *entry)
{
    if (isnan(parser->word.number))
        return PPL_OK;
    parser->line = parser->word.line;
    return PPL_FAIL(parser->error, PPL_E_FORMAT, "too many values: the entry takes %" PRIu64,
                    entry->wanted);
}

static ppl_status read_probability(ppl_parser *parser, struct entry *entry, double *value)
{
    PPL_TRY(count_value(parser, entry));
    *value = parser->word.number;
    if (!(*value >= -ROUNDING && *value <= 1 + ROUNDING))
        return ppl_parser_refuse(parser, "a probability from 0 to 1");
    *value = *value > 0 ? *value : 0;
    ppl_parser_take(parser);
    return PPL_OK;
}

/* The probabilities take the place of the text that they were read from. */
static ppl_status make_room(ppl_parser *parser)
{
    enum { MOST_MEGABYTES = 960 };
    ppl_text *const text = parser->text;
    ppl_text_spend(text, parser->word.start);
    const size_t count = parser->transitions.count + parser->observations.count;
    if (text->size - text->spent + count * sizeof(ppl_patch) <= (size_t)MOST_MEGABYTES * 1000000)
        return PPL_OK;
    return PPL_FAIL(parser->error, PPL_E_LIMIT,
                    "reading it takes over the limit of %d MB of memory", MOST_MEGABYTES);
}

static ppl_status set(ppl_parser *parser, ppl_patches *patches, const struct entry *entry,
                      uint32_t column, double value)
{
    PPL_TRY(make_room(parser));
    const ppl_patch patch = {.column = column, .line = parser->line, .value = value};
    return ppl_patches_add(patches, entry->index[1], entry->index[0], patch, parser->error);
}

static ppl_status read_row(ppl_parser *parser, ppl_patches *patches, struct entry *entry)
{
    for (uint32_t column = 0; column < patches->width; column++) {
        double value = 0;
        PPL_TRY(read_probability(parser, entry, &value));
        if (column == 0)
            PPL_TRY(set(parser, patches, entry, PPL_ANY, 0));
        if (value > 0)
            PPL_TRY(set(parser, patches, entry, column, value));
    }
    return PPL_OK;
}

/* Reads a T or an O entry, whose columns lie along that axis. */
static ppl_status read_probabilities(ppl_parser *parser, ppl_patches *patches, ppl_axis columns)
{
    enum { MATRIX = 1, ROW, CELL };
    struct entry entry;
    PPL_TRY(read_indices(parser, CELL, (ppl_axis[]){PPL_ACTIONS, PPL_STATES, columns}, &entry));
    if (entry.given == CELL) {
        double value = 0;
        PPL_TRY(read_probability(parser, &entry, &value));
        PPL_TRY(set(parser, patches, &entry, entry.index[2], value));
        return end_values(parser, &entry);
    }
    if (ppl_parser_accept(parser, "uniform"))
        return set(parser, patches, &entry, PPL_ANY, 1.0 / patches->width);
    if (columns == PPL_STATES && entry.given == ROW && ppl_parser_accept(parser, "reset"))
        return parser->has_start || parser->sizes[PPL_OBSERVATIONS] > 0
                   ? set(parser, patches, &entry, PPL_RESET, 0)
                   : PPL_FAIL(parser->error, PPL_E_FORMAT, "reset in an MDP needs a 'start:' line");
    if (columns == PPL_STATES && entry.given == MATRIX && ppl_parser_accept(parser, "identity"))
        return set(parser, patches, &entry, PPL_IDENTITY, 0);

    if (entry.given == ROW)
        PPL_TRY(read_row(parser, patches, &entry));
    else
        for (entry.index[1] = 0; entry.index[1] < patches->states; entry.index[1]++)
            PPL_TRY(read_row(parser, patches, &entry));
    return end_values(parser, &entry);
}

static ppl_status read_rewards(ppl_parser *parser)
{
    static const ppl_axis axes[] = {PPL_ACTIONS, PPL_STATES, PPL_STATES, PPL_OBSERVATIONS};
    const uint32_t count = PPL_REWARD_INDICES - (parser->sizes[PPL_OBSERVATIONS] == 0);
    struct entry entry;
    PPL_TRY(read_indices(parser, count, axes, &entry));
    /* AI-Toolbox gives an MDP's rewards an observation too, which is a star. */
    if (entry.given == count && count < PPL_REWARD_INDICES)
        ppl_parser_accept(parser, "*");
    while (entry.values < entry.wanted) {
        /* The indices left out are the digits of the value's position. */
        ppl_reward_key key = {{entry.index[0], entry.index[1], entry.index[2], entry.index[3]}};
        uint64_t position = entry.values;
        for (uint32_t i = count; i-- > entry.given; position /= parser->sizes[axes[i]])
            key.index[i] = (uint32_t)(position % parser->sizes[axes[i]]);
        double value = 0;
        PPL_TRY(count_value(parser, &entry));
        PPL_TRY(ppl_parser_signed(parser, &value));
        PPL_TRY(ppl_rewards_set(&parser->model->rewards, key, parser->is_cost ? 0 - value : value,
                                parser->error));
    }
    return end_values(parser, &entry);
}

ppl_status ppl_parser_entry(ppl_parser *parser)
{
    if (ppl_parser_accept(parser, "T"))
        return read_probabilities(parser, &parser->transitions, PPL_STATES);
    if (ppl_parser_accept(parser, "R"))
        return read_rewards(parser);
    if (!ppl_parser_accept(parser, "O"))
        return ppl_parser_refuse(parser, "an entry, T:, O: or R:");
    if (parser->sizes[PPL_OBSERVATIONS] == 0)
        return PPL_FAIL(parser->error, PPL_E_FORMAT,
                        "an O entry, but no 'observations:' line, which makes this an MDP");
    return read_probabilities(parser, &parser->observations, PPL_OBSERVATIONS);
}

static ppl_status read_start_states(ppl_parser *parser, const struct entry *entry, bool exclude)
{
    PPL_TRY(set(parser, &parser->start, entry, PPL_ANY, exclude));
    do {
        uint32_t state = 0;
        PPL_TRY(ppl_parser_item(parser, PPL_STATES, &state));
        PPL_TRY(set(parser, &parser->start, entry, state, !exclude));
    } while (!ppl_parser_at_section(parser));
    return PPL_OK;
}

/* A lone number is a state, unless it is the 1 that makes up the vector of a lone state. */
static bool is_start_vector(const ppl_parser *parser)
{
    const ppl_word after = ppl_word_after(&parser->word);
    return !isnan(parser->word.number) &&
           (!isnan(after.number) || (parser->sizes[PPL_STATES] == 1 && parser->word.number == 1));
}

ppl_status ppl_parser_start(ppl_parser *parser)
{
    struct entry entry = {.wanted = parser->sizes[PPL_STATES]};
    parser->has_start = ppl_parser_accept(parser, "start");
    if (!parser->has_start)
        return set(parser, &parser->start, &entry, PPL_ANY, 1);

    const bool exclude = ppl_parser_accept(parser, "exclude");
    const bool listed = exclude || ppl_parser_accept(parser, "include");
    PPL_TRY(ppl_parser_colon(parser));
    if (!listed && ppl_parser_accept(parser, "uniform"))
        return set(parser, &parser->start, &entry, PPL_ANY, 1);
    if (listed || !is_start_vector(parser))
        return read_start_states(parser, &entry, exclude);
    parser->is_start_vector = true;
    PPL_TRY(read_row(parser, &parser->start, &entry));
    return end_values(parser, &entry);
}
