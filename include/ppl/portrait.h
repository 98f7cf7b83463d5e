/**
 * ppl/portrait.h - a light seeker as text: the map, the robot and its belief
 *
 * This is part of the optional library ppl-report. It is what ppl-learn --watch shows. Tell it of
 * every step, and write a frame whenever one is wanted. A body that has no scene is drawn from the
 * walls that it has revealed.
 */
#ifndef PPL_PORTRAIT_H
#define PPL_PORTRAIT_H

#include <ppl/run.h>
#include <stdio.h>

typedef struct ppl_portrait ppl_portrait;

/**
 * Makes a portrait, which the caller frees. The agent and the body, which must be a grid robot,
 * must outlive its use. Cost: O(1).
 */
PPL_API ppl_status ppl_portrait_new(const ppl_agent *agent, ppl_body *body, ppl_portrait **portrait,
                                    ppl_error *error);

/** Frees a portrait. Cost: O(1). */
PPL_API void ppl_portrait_free(ppl_portrait *portrait);

/** Notes where a step has led. Cost: O(1), or O(walls revealed) without a scene. */
PPL_API ppl_status ppl_portrait_follow(ppl_portrait *portrait, const ppl_step *step,
                                       ppl_error *error);

/** Draws the frame of the step just followed, within these characters. Cost: O(size of the world).
 */
PPL_API ppl_status ppl_portrait_draw(ppl_portrait *portrait, const ppl_step *step, uint16_t columns,
                                     uint16_t rows, ppl_error *error);

/**
 * Writes that frame to file, with a terminal's colours if asked and line_end after each row, and
 * returns the number of rows. Cost: O(columns x rows).
 */
PPL_API int ppl_portrait_write(const ppl_portrait *portrait, bool coloured, const char *line_end,
                               FILE *file);

#endif
