/* The kernels on plain libm, for every processor. */
#define LANES 1
#define TARGET
#include "math/kernel_loops.h"

const ppl_kernels *ppl_kernels_scalar(void)
{
    return &kernels;
}
