/*
 * Curiosity on plain arrays: always roll the die that is predicted to teach the most. One die is
 * loaded and soon known, so most rolls go to the fair one.
 */
#include <ppl/information.h>
#include <ppl/random.h>
#include <stdio.h>
#include <stdlib.h>

enum { DICE = 2, FACES = 6, ROLLS = 600 };

static const char *const names[DICE] = {"fair", "loaded"};
static const double truth[DICE][FACES] = {{1, 1, 1, 1, 1, 1}, {0, 0, 0, 0, 0, 1}};

static void check(ppl_status status)
{
    if (status != PPL_OK) {
        fprintf(stderr, "%s\n", ppl_status_message(status));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    ppl_random *random = NULL;
    check(ppl_random_new((ppl_seed){1, 0}, PPL_RANDOM_USER, &random, NULL));
    double alpha[DICE][FACES];
    for (int i = 0; i < DICE * FACES; i++)
        alpha[i / FACES][i % FACES] = 0.05;

    int rolls[DICE] = {0};
    for (int i = 0; i < ROLLS; i++) {
        double pig_bits[DICE];
        check(ppl_pig_bits(FACES, alpha[0], &pig_bits[0]));
        check(ppl_pig_bits(FACES, alpha[1], &pig_bits[1]));
        const int die = pig_bits[1] > pig_bits[0];
        alpha[die][die == 0 ? ppl_random_below(random, FACES) : FACES - 1] += 1;
        rolls[die]++;
    }
    ppl_random_free(random);

    bool learned = rolls[0] > 2 * rolls[1];
    for (int die = 0; die < DICE; die++) {
        double missing_bits = 0;
        check(ppl_kl_bits(FACES, truth[die], alpha[die], &missing_bits));
        printf("%s die: %d rolls, %.4f bits missing\n", names[die], rolls[die], missing_bits);
        learned = learned && missing_bits < 0.03;
    }
    return learned ? EXIT_SUCCESS : EXIT_FAILURE;
}
