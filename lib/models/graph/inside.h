/* The graph model as a whole. */
#ifndef PPL_GRAPH_INSIDE_H
#define PPL_GRAPH_INSIDE_H

#include "models/graph/advice.h"
#include "models/graph/pushes.h"
#include "models/graph/search.h"

#include <ppl/model_type.h>

/* What a step shows to others. All of it is worked out from the live beam, and none is saved. */
typedef struct ppl_graph_outlook {
    double looks[PPL_GRAPH_ACTIONS][PPL_GRAPH_LOOKS]; /* the probability of each, next */
    double bits[PPL_GRAPH_ACTIONS], values[PPL_GRAPH_ACTIONS];
    uint32_t advice;

    ppl_row *rows;        /* [capacity][actions] of the best graph; slot 0 is its state 1 */
    uint16_t *slot_looks; /* [slots] */
    uint32_t *former;     /* [slots] */
    uint32_t slots;
    bool renumbered;
    ppl_successor belief[PPL_GRAPH_WIDTH];
    uint32_t believed;

    ppl_graph_adviser adviser;
} ppl_graph_outlook;

typedef struct ppl_graph_model {
    ppl_graph_search search;
    ppl_model *counts; /* predicts what the graphs cannot, and numbers the labels */
    uint32_t room_states, room_transitions; /* up to which the counts take a step without memory */
    uint32_t latest;                        /* observation */

    uint32_t named;                        /* the looks that stand for one observation each */
    uint32_t observation[PPL_GRAPH_LOOKS]; /* [named] */

    uint64_t steps;
    double trust;                   /* the graphs' share in a prediction */
    double graph_loss, counts_loss; /* bits a step, of late */
    uint32_t idle;                  /* steps since the best graph changed in size */
    uint32_t quiet;                 /* steps since anything was learned that promises more */
    uint32_t age;                   /* steps since the start, or since a settled map failed */
    ppl_graph_pushes pushes;

    ppl_graph_outlook outlook;
} ppl_graph_model;

/* Whether the best graph has so many edges that few can have been tested. */
bool ppl_graph_sprawls(const ppl_graph_model *model);

/* Whether the graphs beat the counts, or may yet. */
bool ppl_graph_is_promising(const ppl_graph_model *model);

/* Works out the outlook. Left is the state that the latest step began in, or 0 to do all rows. */
void ppl_graph_look_ahead(ppl_graph_model *model, uint32_t left);

void ppl_graph_transfer(void *self, ppl_archive *archive);

#endif
