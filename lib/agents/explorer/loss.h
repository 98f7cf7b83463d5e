/*
 * The mean loss over the second half of a run whose length is not known in advance.
 *
 * The probabilities are multiplied up, so a step needs no logarithm, and the product is marked
 * at every step whose number has three significant digits or fewer. No more than 501 of those
 * lie in the second half of any run, so the marks fit in a ring.
 */
#ifndef PPL_EXPLORER_LOSS_H
#define PPL_EXPLORER_LOSS_H

#include <ppl/archive.h>

enum { PPL_LOSS_MARKS = 512 };

struct ppl_mark {
    uint64_t step;
    uint64_t stride; /* to the next */
    uint32_t ordinal;
};

/* The latest marked step that is not after a given one. */
struct ppl_mark ppl_mark_before(uint64_t step);

/* The number fraction x 2^-halvings. Densities can exceed 1, and halvings then wraps below 0. */
struct ppl_product {
    double fraction;
    uint64_t halvings;
};

struct ppl_loss {
    struct ppl_product product;
    uint64_t steps;
    uint64_t next_mark;
    uint64_t last_impossible; /* the latest step whose outcome had no chance at all, or 0 */
    struct ppl_product marks[PPL_LOSS_MARKS];
};

void ppl_loss_start(struct ppl_loss *loss);

/* The general case of ppl_loss_add. */
void ppl_loss_add_slowly(struct ppl_loss *loss, double probability);

static inline void ppl_loss_add(struct ppl_loss *loss, double probability)
{
    const double fraction = loss->product.fraction * probability;
    if (fraction > 1e-300 && fraction <= 2 && loss->steps + 1 < loss->next_mark) {
        loss->product.fraction = fraction;
        loss->steps++;
    } else {
        ppl_loss_add_slowly(loss, probability);
    }
}

double ppl_loss_second_half_bits(const struct ppl_loss *loss);

void ppl_loss_transfer(struct ppl_loss *loss, ppl_archive *archive);

#endif
