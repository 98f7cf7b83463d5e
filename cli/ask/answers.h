/* Answering each question, in words or as JSON. */
#ifndef CLI_ANSWERS_H
#define CLI_ANSWERS_H

#include <ppl/ppl.h>

struct question {
    const char *from, *to, *action_list;
    bool json;

    const char *origin; /* the saved body's spec, or NULL */
    ppl_agent *agent;
    ppl_knowledge known;
    size_t length;     /* of the action list */
    uint32_t *actions; /* [length] */
};

ppl_status describe(const struct question *asked, ppl_error *error);
ppl_status predict(const struct question *asked, ppl_error *error);
ppl_status route(const struct question *asked, ppl_error *error);
ppl_status policy(const struct question *asked, ppl_error *error);

/* These spell a name, or a line of a policy, as was asked. */
const char *action_name(const struct question *asked, uint32_t action);
void print_advice(const struct question *asked, const char *state, ppl_advice advice,
                  bool is_first);
ppl_status end_policy(const struct question *asked, uint32_t advised, ppl_error *error);

#endif
