/**
 * ppl/context_agent.h - a light seeker that remembers
 *
 * The agent maps the walls with its obstacle sensor, and keeps a memory of situations with one for
 * each lamp that it has found. It heads for the lamp that it is cheapest to check first, searches
 * when no known lamp is likely, and looks once for short cuts to each. It learns how often each
 * sensor lies and how the lamps take turns. It needs a grid robot with a light sensor, an obstacle
 * sensor and trials. Its one setting is situations (16), the most lamps that it remembers.
 *
 * When it has been to every cell that it can reach, and tried every wall around them again,
 * ppl_agent_choose gives PPL_E_UNREACHABLE. The map is a rectangle around the cells met, of at most
 * PPL_MAX_CONTEXT_CELLS; ppl_agent_reserve takes room for one of twice as many cells as states.
 *
 * Its trace holds q, the value of the move chosen, and its parts q_light (the belief that the move
 * ends the trial), q_future (that the lamp aimed for is lit) and q_epistemic (the belief at stake
 * in the next look), each discounted by 0.95 for every step until then; p_forward, p_left and
 * p_right; sigma_t of the pose that was left; alpha_1 to alpha_K and surprise_bits of the pose that
 * was reached; situation, the believed one, from 0 or NaN for a new one; belief, its probability;
 * situations, how many are known; aim, a ppl_context_aim; and light_noise, the estimated share of
 * false readings. The values and probabilities of moves are NaN if the agent did not choose the
 * move. Its one measure is situations, how many are known at the end.
 */
#ifndef PPL_CONTEXT_AGENT_H
#define PPL_CONTEXT_AGENT_H

#include <ppl/agent.h>
#include <ppl/situations.h>

/** The most cells in the rectangle that the map covers, its margin included. */
#define PPL_MAX_CONTEXT_CELLS 8388608

/** What a move was for. */
typedef enum ppl_context_aim {
    PPL_CONTEXT_APPROACH, /* going to a known lamp */
    PPL_CONTEXT_SURVEY,   /* looking for a shorter way to it */
    PPL_CONTEXT_SEARCH,   /* looking for a new lamp */
    PPL_CONTEXT_RECHECK   /* trying the walls again, before giving up */
} ppl_context_aim;

/** Returns the agent's type, a constant, for ppl_agent_new. Cost: O(1). */
PPL_API const ppl_agent_type *ppl_context_agent_type(void);

/** Returns the agent's memory, borrowed for its life; NULL for another type. Cost: O(1). */
PPL_API const ppl_situations *ppl_context_agent_situations(const ppl_agent *agent);

/**
 * Gives the cell of a situation's lamp, counted from the start as in a ppl_pose. Returns false if
 * there is no such situation, or the agent is of another type. Cost: O(1).
 */
PPL_API bool ppl_context_agent_lamp(const ppl_agent *agent, uint32_t situation, int32_t *x,
                                    int32_t *y);

#endif
