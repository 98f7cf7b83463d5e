/*
 * --watch: the map, the robot and its belief, live on standard error. Each frame is drawn over the
 * last, and no terminal mode is changed, so however the program ends there is nothing to restore.
 * Where standard error is not a terminal, each trial's last frame is printed, with no waiting.
 */
#ifndef CLI_LEARN_WATCH_H
#define CLI_LEARN_WATCH_H

#include <ppl/study.h>

/* Has a study show each step, and wait for a person to see it. */
void watch_study(ppl_study *study);

#endif
