/* The rewards, starts and ends of a part of a model, which need not be the part that leads. */
#ifndef PPL_MODELS_LEDGER_H
#define PPL_MODELS_LEDGER_H

#include "models/knowledge.h"

struct ppl_ledger {
    const ppl_model *model;
    bool *is_end;
    double *starts;
    ppl_mean *rewards;
};

/* Makes known the knowledge of part. It may point into dealt, which is closed even on failure. */
ppl_status ppl_ledger_open(const ppl_knowledge *given, const ppl_model *part,
                           struct ppl_ledger *dealt, ppl_knowledge *known, ppl_error *error);

void ppl_ledger_close(struct ppl_ledger *ledger);

#endif
