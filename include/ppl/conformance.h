/**
 * ppl/conformance.h - checking that a body keeps its side of the contract
 *
 * One suite serves every body: the library's own, yours, and a robot on the end of a line. It
 * takes random actions, so a real robot moves. It checks whatever the body offers:
 *
 * Observations are in range, and hold only what the body's traits declare. A pose starts at 0,0
 * facing north and follows the moves. The body can be stopped, twice, and then go on. Names are
 * printable and distinct. True outcomes sum to 1, include what happens, and agree with how often
 * it happens. A jump arrives, the true place lies within the scene, and no episode is shorter than
 * its fewest steps. A saved state, once loaded, repeats its future exactly.
 */
#ifndef PPL_CONFORMANCE_H
#define PPL_CONFORMANCE_H

#include <ppl/body.h>
#include <ppl/random.h>

/**
 * Resets body and checks it over that many actions, and up to 400 more if it can be saved. A
 * breach gives PPL_E_PROTOCOL and says which rule was broken; the body's own failures are passed
 * on. The body is left stopped. A sound body fails by chance less than once in a million checks.
 * Cost: O(steps) calls of the body.
 */
PPL_API ppl_status ppl_body_check(ppl_body *body, uint64_t steps, ppl_seed seed, ppl_error *error);

#endif
