/* The host's side of one request and its reply. */
#ifndef PPL_LINK_EXCHANGE_H
#define PPL_LINK_EXCHANGE_H

#include "link/lines.h"

struct exchange {
    struct lines lines;
    double retry_seconds; /* on checked lines */

    uint32_t number;               /* of the latest request */
    char request[32];              /* its verb and argument */
    char reply[PPL_MAX_LINK_LINE]; /* what followed "ok", for the caller to cut up */
};

/* Sends a request under a new number, and waits for an "ok". */
ppl_status ppl_exchange(struct exchange *exchange, enum wire_verb verb, uint32_t argument,
                        double timeout_seconds, ppl_error *error);

/* Blames the latest line for the cause already in error, and returns PPL_E_PROTOCOL. */
ppl_status ppl_exchange_blame(const struct exchange *exchange, ppl_error *error);

#endif
