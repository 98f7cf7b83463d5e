#include "agents/explorer/loss.h"

#include <math.h>

struct ppl_mark ppl_mark_before(uint64_t step)
{
    struct ppl_mark mark = {.stride = 1};
    for (; step >= 1000; step /= 10) {
        mark.stride *= 10;
        mark.ordinal += 900;
    }
    mark.step = step * mark.stride;
    mark.ordinal += (uint32_t)step;
    return mark;
}

void ppl_loss_start(struct ppl_loss *loss)
{
    *loss = (struct ppl_loss){.product = {1, 0}, .next_mark = 1, .marks = {{1, 0}}};
}

void ppl_loss_add_slowly(struct ppl_loss *loss, double probability)
{
    loss->steps++;
    if (probability > 0) {
        int old_exponent = 0;
        int new_exponent = 0;
        loss->product.fraction =
            frexp(loss->product.fraction, &old_exponent) * frexp(probability, &new_exponent);
        loss->product.halvings -= (uint64_t)(old_exponent + new_exponent);
    } else {
        loss->last_impossible = loss->steps;
    }

    if (loss->steps == loss->next_mark) {
        const struct ppl_mark mark = ppl_mark_before(loss->steps);
        loss->marks[mark.ordinal % PPL_LOSS_MARKS] = loss->product;
        loss->next_mark += mark.stride;
    }
}

double ppl_loss_second_half_bits(const struct ppl_loss *loss)
{
    const struct ppl_mark half = ppl_mark_before(loss->steps / 2);
    if (loss->steps == 0)
        return NAN;
    if (loss->last_impossible > half.step)
        return INFINITY;

    const struct ppl_product *const then = &loss->marks[half.ordinal % PPL_LOSS_MARKS];
    const double bits = (double)(int64_t)(loss->product.halvings - then->halvings) +
                        (log2(then->fraction) - log2(loss->product.fraction));
    return bits > 0 || bits < -1e-6 ? bits / (double)(loss->steps - half.step) : 0;
}

static void transfer_product(struct ppl_product *product, ppl_archive *archive)
{
    ppl_archive_real(archive, &product->fraction, 1e-300, 2);
    ppl_archive_u64(archive, &product->halvings);
}

void ppl_loss_transfer(struct ppl_loss *loss, ppl_archive *archive)
{
    ppl_archive_u64(archive, &loss->steps);
    ppl_archive_u64(archive, &loss->last_impossible);
    transfer_product(&loss->product, archive);

    const struct ppl_mark last = ppl_mark_before(loss->steps);
    for (uint32_t i = ppl_mark_before(loss->steps / 2).ordinal; i <= last.ordinal; i++)
        transfer_product(&loss->marks[i % PPL_LOSS_MARKS], archive);
    if (ppl_archive_is_reading(archive))
        loss->next_mark = last.step + last.stride;
}
