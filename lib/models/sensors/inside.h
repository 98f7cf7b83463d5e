/* The model of sensors as a whole. */
#ifndef PPL_SENSORS_INSIDE_H
#define PPL_SENSORS_INSIDE_H

#include "models/sensors/rollouts.h"
#include "models/sensors/search.h"

/* The table is believed alone when it leads by this many nats over about 256 steps. */
#define PPL_TABLE_MARGIN 10

struct ppl_sensors {
    struct ppl_dynamics dynamics;
    double *bits; /* [actions] the gain of the next step */

    /* Where every sensor is discrete: the joint table, its weight, and by how many nats it leads.
     */
    ppl_model *table;
    double table_weight, table_lead;
    uint64_t step_count;
    double recent_bits; /* the mean gain of late, by the pools */
    bool has_hidden_state;

    struct ppl_search_room *search;
    struct ppl_precedents *precedents;
    struct ppl_plan plan;
    uint32_t plan_steps; /* left before the plan is looked at again */
    uint32_t plan_seeks;
    ppl_random random; /* the planner's own, so that planning changes nothing that is learned */
};

/* Whether states can be listed: every real sensor, if there is any, is noise. */
static inline bool ppl_sensors_are_discrete(const struct ppl_dynamics *dynamics)
{
    return dynamics->discrete && (ppl_telling(dynamics) & ~dynamics->discrete) == 0;
}

static inline bool ppl_sensors_table_leads(const struct ppl_sensors *model)
{
    return model->table && model->table_lead > PPL_TABLE_MARGIN;
}

#endif
