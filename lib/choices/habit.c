/*
 * Habit as frequencies. In each context an option's rate is drawn towards a coarser one:
 *
 *     rate = (times taken + STRENGTH x coarser rate) / (times offered + STRENGTH)
 *
 * The others' rates leave the subject out. Its own count only its earlier steps, and are drawn to
 * the others'. So no term knows the choice that it predicts. A term is the log of its rate over
 * the coarser one.
 */
#include "base/hash.h"
#include "base/index.h"
#include "choices/inside.h"

#include <math.h>

/* In offers. More is steadier on a short log, and slower to see a strong taste. */
#define STRENGTH 6.0
/* Tastes of any strength lie between two rates. With one, PIG would make up the difference. */
#define SLOW_STRENGTH 30.0

struct rate {
    uint32_t taken, offered;
};

/* An option in a context. */
struct cell {
    uint64_t key;
    struct rate others, own;
};

struct table {
    ppl_choices *choices;
    ppl_index index;
    struct cell *cells;
    size_t count, capacity;
    uint32_t (*cells_of)[PPL_HABIT_CONTEXTS]; /* [options] */
};

static ppl_status find_cell(struct table *table, uint64_t key, uint32_t *cell, ppl_error *error)
{
    const uint32_t hash = ppl_hash_key(key);
    for (ppl_probe probe = ppl_index_probe(&table->index, hash); ppl_probe_next(&probe);)
        if (table->cells[probe.item].key == key) {
            *cell = probe.item;
            return PPL_OK;
        }
    PPL_TRY(PPL_GROW(table->cells, table->capacity, table->count + 1, error));
    PPL_TRY(ppl_index_reserve(&table->index, (uint32_t)table->count + 1, error));
    *cell = (uint32_t)table->count++;
    table->cells[*cell] = (struct cell){.key = key};
    ppl_index_add(&table->index, hash, *cell);
    return PPL_OK;
}

static ppl_status find_cells(struct table *table, const struct ppl_kept_choice *choice,
                             ppl_error *error)
{
    for (uint32_t i = choice->first; i < choice->first + choice->count; i++) {
        const struct ppl_kept_option *const option = table->choices->options + i;
        for (uint32_t context = 0; context < PPL_HABIT_CONTEXTS; context++) {
            const bool is_of_turns = context == PPL_AFTER_TURN || context == PPL_AFTER_TURNS;
            const uint64_t key = ppl_hash_add(ppl_hash_add(context, choice->contexts[context]),
                                              is_of_turns ? option->turn : option->name);
            PPL_TRY(find_cell(table, key, &table->cells_of[i][context], error));
        }
    }
    return PPL_OK;
}

/* Adds a choice to the others' counts and to the subject's own, so many times each. */
static void tally(const struct table *table, const struct ppl_kept_choice *choice, int others,
                  int own)
{
    for (uint32_t i = 0; i < choice->count; i++)
        for (uint32_t context = 0; context < PPL_HABIT_CONTEXTS; context++) {
            struct cell *const cell = table->cells + table->cells_of[choice->first + i][context];
            cell->others.offered += (uint32_t)others;
            cell->own.offered += (uint32_t)own;
            cell->others.taken += i == choice->chosen ? (uint32_t)others : 0;
            cell->own.taken += i == choice->chosen ? (uint32_t)own : 0;
        }
}

static double drawn_to(struct rate rate, double coarser, double strength)
{
    return (rate.taken + strength * coarser) / (rate.offered + strength);
}

static void fill_terms(const struct table *table, const struct ppl_kept_choice *choice,
                       uint32_t option)
{
    const uint32_t *const cells = table->cells_of[option];
    const bool has_moves = table->choices->has_moves;
    float *const terms = table->choices->options[option].terms;
    double coarser = 0;
    /* A move's last action is its state, which has a context of its own. */
    for (uint32_t context = has_moves; context < PPL_HABIT_CONTEXTS; context++) {
        const struct cell *const cell = table->cells + cells[context];
        if (context <= PPL_AFTER_TURN || context == PPL_AFTER_STATE)
            coarser = 1.0 / choice->count;
        const double others = drawn_to(cell->others, coarser, STRENGTH);
        terms[PPL_TERM_OTHERS + context] = (float)log(others / coarser);
        if (context < PPL_OWN_CONTEXTS)
            terms[PPL_TERM_OWN + context] =
                (float)log(drawn_to(cell->own, others, STRENGTH) / others);
        if (context == PPL_AFTER_STATE)
            terms[PPL_TERM_OWN_SLOW] =
                (float)log(drawn_to(cell->own, others, SLOW_STRENGTH) / others);
        coarser = others;
    }
    /* A move that nobody has yet made is an option only because this subject is going to make it.
     * In a state seldom met that would pass for a love of the new, so it has a term to itself. */
    const struct cell *const move = table->cells + cells[PPL_AFTER_STATE];
    terms[PPL_TERM_UNPROVEN] =
        (float)(has_moves && !choice->is_well_known && move->others.taken + move->own.taken == 0);
}

static ppl_status count(struct table *table, ppl_error *error)
{
    const struct ppl_kept_choice *const kept = table->choices->kept;
    const size_t choices = table->choices->count;
    for (size_t i = 0; i < choices; i++) {
        PPL_TRY(find_cells(table, kept + i, error));
        tally(table, kept + i, 1, 0);
    }
    for (size_t first = 0, end = 0; first < choices; first = end) {
        for (; end < choices && kept[end].subject == kept[first].subject; end++)
            tally(table, kept + end, -1, 0);
        for (size_t i = first; i < end; i++) {
            for (uint32_t option = 0; option < kept[i].count; option++)
                fill_terms(table, kept + i, kept[i].first + option);
            tally(table, kept + i, 0, 1);
        }
        for (size_t i = first; i < end; i++)
            tally(table, kept + i, 1, -1);
    }
    return PPL_OK;
}

ppl_status ppl_habit_count(ppl_choices *choices, ppl_error *error)
{
    struct table table = {.choices = choices,
                          .cells = calloc(1, sizeof *table.cells),
                          .capacity = 1,
                          .cells_of = calloc(choices->option_count + 1, sizeof *table.cells_of)};
    const ppl_status status =
        table.cells && table.cells_of ? count(&table, error) : PPL_OUT_OF_MEMORY(error);
    ppl_index_release(&table.index);
    free(table.cells);
    free(table.cells_of);
    return status;
}
