/* Nilles's study in the simulated arenas: PIG against random actions, after 1,400 of them. */
#include "trial.h"

#include <stdio.h>
#include <string.h>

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

static const struct setup hidden[] = {
    {"trap", "arena:trap", {{0}}, "learned", "auto", "plan"},
    {"rectangle", "arena:rectangle", {{0}}, "learned", "auto", "plan"},
    {"triangle", "arena:triangle", {{0}}, "learned", "auto", "plan"},
    {"circle", "arena:circle", {{0}}, "learned", "auto", "plan"},
    {0},
};

static const struct column hidden_columns[] = {
    {"Trap entries", TRAP_ENTRIES, 1},
    {"States met", STATES_MET, 1},
    {"Row bits", ROW_BITS, 2},
    {"Test bits", TEST_BITS, 3},
    {0},
};

static void print_row(const char *title, const char *strategy, const struct column *columns,
                      const ppl_tally *tallies)
{
    printf("| %s | %s |", title, strategy);
    for (const struct column *column = columns; column->title; column++)
        printf(" %.*f ± %.*f |", column->decimals, tallies[column->measure].mean, column->decimals,
               ppl_tally_margin(tallies + column->measure));
    printf("\n");
}

/* Runs of one number share their test walk, so the difference is known better than either. */
static void print_rows(const struct setup *setup, const struct column *columns, uint64_t runs)
{
    ppl_model *const reference = learn_reference(setup);
    ppl_tally tallies[3][MEASURES] = {0};
    for (uint64_t run = 0; run < runs; run++) {
        double curious[MEASURES];
        double random[MEASURES];
        run_trial(setup, setup->pig, reference, run, curious);
        run_trial(setup, "random", reference, run, random);
        for (int i = 0; i < MEASURES; i++) {
            ppl_tally_add(&tallies[0][i], curious[i]);
            ppl_tally_add(&tallies[1][i], random[i]);
            ppl_tally_add(&tallies[2][i], curious[i] - random[i]);
        }
    }
    ppl_model_free(reference);
    print_row(setup->title, setup->pig, columns, tallies[0]);
    print_row(setup->title, "random", columns, tallies[1]);
    if (columns == hidden_columns)
        print_row(setup->title, "difference", columns, tallies[2]);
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
    for (const struct setup *setup = setups; setup->title; setup++)
        print_rows(setup, columns, runs);
}

/* The arguments are the runs, and the names of the tables that are wanted, if not all. */
int main(int argc, char **argv)
{
    uint64_t runs = 0;
    must(ppl_parse_whole("runs", argc > 1 ? argv[1] : "", 10, 1000000, &runs, &why));
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("Means of %s runs, with 95%% confidence intervals.\n", argv[1]);
    const char *const wanted = argc > 2 && *argv[2] ? argv[2] : "paper trap hidden";
    if (strstr(wanted, "paper"))
        print_table("Arena", paper, paper_columns, runs);
    if (strstr(wanted, "trap"))
        print_table("Robot", trap, trap_columns, runs);
    if (strstr(wanted, "hidden"))
        print_table("Arena", hidden, hidden_columns, runs);
    return 0;
}
