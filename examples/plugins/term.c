/*
 * A term of the choice model as a plug-in: does the subject go back to where it has often been at
 * the start of its walk? That would be a liking for a home base.
 *
 *     ppl-pig --plugin term.so --replay mice.csv --state node --subject mouse
 */
#include <ppl/choices.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_PLACES = 8 };

struct home {
    char places[FIRST_PLACES][PPL_MAX_LABEL + 1];
};

/* In a log without actions, an option is named after the state that it leads to. */
static double value(const void *self, const ppl_option *option)
{
    const struct home *const home = self;
    double times = 0;
    for (size_t i = 0; i < FIRST_PLACES; i++)
        times += strcmp(home->places[i], option->name) == 0;
    return times;
}

static void learn(void *self, const ppl_option *taken, const char *next)
{
    struct home *const home = self;
    if (taken->step <= FIRST_PLACES)
        snprintf(home->places[taken->step - 1], sizeof *home->places, "%s", next);
}

static const ppl_choice_term home = {.size = sizeof home,
                                     .name = "home",
                                     .self_size = sizeof(struct home),
                                     .value = value,
                                     .learn = learn};
static const ppl_choice_term *const terms[] = {&home, NULL};
const ppl_registry ppl_plugin = {.size = sizeof ppl_plugin, .terms = terms};
