/* The kernels on plain libm, for every processor. */
#define KERNELS ppl_kernels_scalar
#define LANES 1
#define TARGET
#include "math/kernel_loops.h"
