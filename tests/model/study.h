/* Running the explorer on worlds and scoring what it has learned. */
#ifndef TESTS_STUDY_H
#define TESTS_STUDY_H

#include "models.h"

#include <ppl/explorer.h>

/* One explorer in one world. */
struct outing {
    ppl_body *body;
    ppl_agent *agent;
};

struct outing set_out(const char *world, const ppl_setting *world_settings,
                      const ppl_setting *settings, uint64_t run);

/* Goes on until steps have been taken in all, and returns the missing information. */
double missing_after(struct outing outing, uint64_t steps);

void come_home(struct outing outing);

#endif
