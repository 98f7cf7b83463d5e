/* The course of a light experiment: where the lamps are, when they switch, when a wall appears. */
#ifndef PPL_WORLDS_SCHEDULE_H
#define PPL_WORLDS_SCHEDULE_H

#include "formats/flips.h"
#include "worlds/floor.h"

/* Trials count from 1. */
typedef struct ppl_schedule {
    ppl_cell *lamps; /* [lamp_count] lit in rotation */
    uint32_t lamp_count;
    size_t lamp_capacity;
    ppl_flips flips;
    ppl_cell wall;
    uint32_t wall_trial; /* 0 if no wall appears */
} ppl_schedule;

/* Fills a zeroed schedule, which is released even after a failure. Default lamps may be NULL. */
ppl_status ppl_schedule_read(ppl_schedule *schedule, const ppl_map *map,
                             const ppl_map_config *config, const ppl_setting *default_lamps,
                             ppl_error *error);
void ppl_schedule_release(ppl_schedule *schedule);

/* The lamp that is lit during a trial. */
uint32_t ppl_schedule_lamp(const ppl_schedule *schedule, uint64_t trial);

uint64_t ppl_schedule_hash(const ppl_schedule *schedule, uint64_t hash);

#endif
