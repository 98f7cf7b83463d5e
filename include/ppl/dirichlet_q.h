/**
 * ppl/dirichlet_q.h - the light seeker of Verheijden (2017)
 *
 * For each pose the agent keeps a Dirichlet over the light readings and a value for each move. It
 * draws a move by softmax, the more greedily the surer that Dirichlet is. A surprising reading
 * softens the Dirichlet, so the agent explores again where the world has changed. It needs a grid
 * robot with a light sensor, on a map of any size. It runs the same code as ppl/dirichlet.h,
 * ppl/softmax.h and ppl/q_table.h, so an agent built from those can make the very same moves.
 *
 * Its settings, with their defaults: gain (100) and variance-scale (100) set how greedy it is;
 * light-weight (0.2), future-weight (0.75), epistemic-weight (0.7) and goal-value (1) make up the
 * update rule, and initial-value (0.5) is where values start; threshold (log2(4K/3) bits for K
 * categories) and error-discount (0) say which prediction errors are high; divisor (2) and
 * redistribute (0) say what follows one.
 *
 * Its trace holds q, the value just stored, and its parts q_light, q_future and q_epistemic (NaN
 * at the goal, where the rule has no parts); sigma_t, p_forward, p_left and p_right in the pose
 * that was left; alpha_1 to alpha_K, after the reading, and surprise_bits in the pose that was
 * reached; and situation, which is always NaN.
 */
#ifndef PPL_DIRICHLET_Q_H
#define PPL_DIRICHLET_Q_H

#include <ppl/agent.h>

/** Returns the agent's type, a constant, for ppl_agent_new. Cost: O(1). */
PPL_API const ppl_agent_type *ppl_dirichlet_q_type(void);

#endif
