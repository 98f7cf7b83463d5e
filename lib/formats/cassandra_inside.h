/* The inside of a Cassandra model. */
#ifndef PPL_FORMATS_CASSANDRA_INSIDE_H
#define PPL_FORMATS_CASSANDRA_INSIDE_H

#include "formats/matrix.h"
#include "formats/rewards.h"
#include "formats/text.h"

#include <ppl/cassandra.h>

typedef enum ppl_axis { PPL_STATES, PPL_ACTIONS, PPL_OBSERVATIONS, PPL_AXES } ppl_axis;

struct ppl_cassandra {
    ppl_cassandra_info info;
    ppl_labels *names[PPL_AXES]; /* NULL where the file gives only a count */
    ppl_matrix start;            /* one row */
    ppl_matrix transitions;
    ppl_matrix observations; /* zero in an MDP */
    ppl_rewards rewards;     /* costs are negated */
};

/* Uses the text up: afterwards it can only be released. */
ppl_status ppl_cassandra_parse(ppl_text *text, ppl_cassandra **model, ppl_error *error);

/* The name that the file gives an item, or NULL. */
const char *ppl_cassandra_name(const ppl_cassandra *model, ppl_axis axis, uint32_t item);

#endif
