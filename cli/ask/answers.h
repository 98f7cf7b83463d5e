/* Answering each question, in words or as JSON. */
#ifndef CLI_ANSWERS_H
#define CLI_ANSWERS_H

#include <ppl/ppl.h>

struct question {
    const char *from, *to, *actions;
    bool json;

    const char *origin; /* the saved body's spec, or NULL */
    ppl_agent *agent;
    ppl_knowledge known;
};

ppl_status describe(const struct question *asked, ppl_error *error);
ppl_status predict(const struct question *asked, ppl_error *error);
ppl_status route(const struct question *asked, ppl_error *error);
ppl_status policy(const struct question *asked, ppl_error *error);

#endif
