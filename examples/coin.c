/*
 * A coin shows heads 50 times, then tails 50 times, then heads again. One Dirichlet ends up
 * calling it fair. A memory of situations learns that there are two coins, and knows the first
 * one when it comes back.
 */
#include <math.h>
#include <ppl/dirichlet.h>
#include <ppl/situations.h>
#include <stdio.h>
#include <stdlib.h>

enum { HEADS, TAILS, SIDES };
enum { PHASES = 3, TOSSES = 50 };

static ppl_error error;

static void check(ppl_status status)
{
    if (status != PPL_OK) {
        fprintf(stderr, "coin: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    const ppl_situations_options options = {.size = sizeof options, .categories = SIDES};
    ppl_situations *memory = NULL;
    ppl_dirichlet *single = NULL;
    check(ppl_situations_new(&options, &memory, &error));
    check(ppl_dirichlet_new(SIDES, NULL, &single, &error));

    uint32_t believed[PHASES];
    double surprise_bits[PHASES] = {0};
    puts("          one Dirichlet          situations");
    puts("tosses    P(heads)  surprise     P(heads)  surprise    believed");
    for (int phase = 0; phase < PHASES; phase++) {
        const uint32_t side = phase == 1 ? TAILS : HEADS;
        double single_bits = 0;
        double p[SIDES];
        double single_p[SIDES];
        for (int toss = 0; toss < TOSSES; toss++) {
            check(ppl_situations_predict(memory, 0, p, &error));
            ppl_dirichlet_mean(single, single_p);
            surprise_bits[phase] -= log2(p[side]);
            single_bits -= log2(single_p[side]);
            check(ppl_situations_observe(memory, 0, side, &error));
            check(ppl_dirichlet_observe(single, side, &error));
        }
        believed[phase] = ppl_situations_believed(memory);
        printf("%d %s  %8.2f  %4.0f bits    %8.2f  %4.0f bits   %8u\n", TOSSES,
               side == HEADS ? "heads" : "tails", single_p[HEADS], single_bits, p[HEADS],
               surprise_bits[phase], (unsigned)believed[phase]);
    }

    const bool recognised = ppl_situations_count(memory) == 2 && believed[1] != believed[0] &&
                            believed[2] == believed[0] && surprise_bits[2] < surprise_bits[1];
    puts(recognised ? "The first coin was recognised." : "The first coin was NOT recognised.");
    ppl_dirichlet_free(single);
    ppl_situations_free(memory);
    return recognised ? EXIT_SUCCESS : EXIT_FAILURE;
}
