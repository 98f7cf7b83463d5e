/* Prints the tables of docs/arena.md: PIG against random actions, after 1,400 of them. */
#include "trial.h"

#include <math.h>
#include <stdio.h>

struct column {
    const char *title;
    enum measure measure;
    int decimals;
};

static const struct setup paper[] = {
    {"rectangle", "arena:rectangle", {{0}}, "dirichlet:1", "0", "greedy"},
    {"triangle", "arena:triangle", {{0}}, "dirichlet:1", "0", "greedy"},
    {"circle", "arena:circle", {{0}}, "dirichlet:1", "0", "greedy"},
    {"rectangle, long moves",
     "arena:rectangle",
     {{"forward", "0.5"}},
     "dirichlet:1",
     "0",
     "greedy"},
    {"triangle, long moves", "arena:triangle", {{"forward", "0.5"}}, "dirichlet:1", "0", "greedy"},
    {"circle, long moves", "arena:circle", {{"forward", "0.5"}}, "dirichlet:1", "0", "greedy"},
    {0},
};

static const struct column paper_columns[] = {
    {"States, forward", FORWARD_STATES, 1},
    {"States, right", RIGHT_STATES, 1},
    {"Change at 700", CHANGE_AT_700, 2},
    {"Change at 1,400", CHANGE_AT_1400, 2},
    {"Predicted / actual", GAIN_RATIO, 2},
    {"Row bits", ROW_BITS, 2},
    {"Test bits", TEST_BITS, 3},
    {0},
};

static const struct setup trap[] = {
    {"the paper's", "arena:trap", {{0}}, "dirichlet:1", "0", "greedy"},
    {"learned prior", "arena:trap", {{0}}, "learned", "0", "plan"},
    {"+ memory", "arena:trap", {{0}}, "learned", "history", "plan"},
    {"+ hidden states", "arena:trap", {{0}}, "learned", "auto", "plan"},
    {"+ 8 sensors", "arena:trap", {{"sensors", "8"}}, "learned", "0", "plan"},
    {"+ 45° turns", "arena:trap", {{"extra-turn", "45"}}, "learned", "0", "plan"},
    {"+ position", "arena:trap", {{"position-grid", "5"}}, "learned", "0", "plan"},
    {"+ position, memory", "arena:trap", {{"position-grid", "5"}}, "learned", "history", "plan"},
    {0},
};

static const struct column trap_columns[] = {
    {"Trap entries", TRAP_ENTRIES, 1}, {"Steps in trap, %", TRAP_PERCENT, 1},
    {"States met", STATES_MET, 1},     {"Row bits", ROW_BITS, 2},
    {"Test bits", TEST_BITS, 3},       {0},
};

static void print_row(const struct setup *setup, const char *strategy, const ppl_model *reference,
                      const struct column *columns, uint64_t runs)
{
    double means[MEASURES] = {0};
    double squares[MEASURES] = {0};
    for (uint64_t run = 0; run < runs; run++) {
        double measures[MEASURES];
        run_trial(setup, strategy, reference, run, measures);
        for (int i = 0; i < MEASURES; i++) {
            const double surprise = measures[i] - means[i];
            means[i] += surprise / (double)(run + 1);
            squares[i] += surprise * (measures[i] - means[i]);
        }
    }
    printf("| %s | %s |", setup->title, strategy);
    for (const struct column *column = columns; column->title; column++)
        printf(" %.*f ± %.*f |", column->decimals, means[column->measure], column->decimals,
               1.96 * sqrt(squares[column->measure] / (double)(runs * (runs - 1))));
    printf("\n");
}

static void print_table(const char *subject, const struct setup *setups,
                        const struct column *columns, uint64_t runs)
{
    printf("\n| %s | Strategy |", subject);
    for (const struct column *column = columns; column->title; column++)
        printf(" %s |", column->title);
    printf("\n|---|---|");
    for (const struct column *column = columns; column->title; column++)
        printf("---|");
    printf("\n");
    for (const struct setup *setup = setups; setup->title; setup++) {
        ppl_model *const reference = learn_reference(setup);
        print_row(setup, setup->pig, reference, columns, runs);
        print_row(setup, "random", reference, columns, runs);
        ppl_model_free(reference);
    }
}

int main(int argc, char **argv)
{
    uint64_t runs = 0;
    must(ppl_parse_whole("runs", argc > 1 ? argv[1] : "", 10, 1000000, &runs, &why));
    printf("Means of %s runs, with 95%% confidence intervals.\n", argv[1]);
    print_table("Arena", paper, paper_columns, runs);
    print_table("Robot", trap, trap_columns, runs);
    return 0;
}
