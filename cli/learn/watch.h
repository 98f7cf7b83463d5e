/*
 * --watch: the map, the robot and its belief, live on standard error. Each frame is drawn over the
 * last, and no terminal mode is changed, so however the program ends there is nothing to restore.
 * Where standard error is not a terminal, each trial's last frame is printed, with no waiting.
 */
#ifndef CLI_LEARN_WATCH_H
#define CLI_LEARN_WATCH_H

#include <ppl/run.h>

typedef struct watch watch;

/* The agent and the body must outlive the watch, which the caller closes. */
ppl_status watch_open(const ppl_agent *agent, ppl_body *body, watch **opened, ppl_error *error);

/* Shows a step that was just taken, and waits for a person to see it. */
ppl_status watch_step(watch *view, const ppl_step *step, ppl_error *error);

/* Accepts NULL. The last frame stays on the screen. */
void watch_close(watch *view);

#endif
