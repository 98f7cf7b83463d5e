/*
 * The context agent's state. Observing is walls.c and then light.c. Choosing is plan.c, which heads
 * for a known lamp or hands over to survey.c or frontier.c; all three find their ways by paths.c.
 * Lamp i is situation i of the agent's ppl_situations.
 */
#ifndef PPL_AGENTS_LIGHT_CONTEXT_FINDER_H
#define PPL_AGENTS_LIGHT_CONTEXT_FINDER_H

#include "agents/light/context/occupancy.h"
#include "agents/light/context/sensor.h"
#include "base/bfs.h"
#include "base/generator.h"

#include <ppl/context_agent.h>

enum {
    /* A situation's cues are the views of its lamp: by heading, and by distance up to this. */
    PPL_VIEW_DISTANCES = 8,
    PPL_VIEWS = 4 * PPL_VIEW_DISTANCES,
    /* The last readings of a trial, which are learned from once its lamp is known. */
    PPL_READINGS_KEPT = 32,
    /* The most readings that a wall can need before it is taken as certain. */
    PPL_TOP_WALL_THRESHOLD = 3
};

/* Keeps a long run of readings from ruling out every known lamp. */
#define PPL_TOP_SIGHTING_RATIO 1e6

/* How closely the search looks. Each pass starts when the one before has nothing left to try. */
enum { PPL_PASS_LOOK, PPL_PASS_ENTER, PPL_PASS_BUMP, PPL_PASSES };

/* Where a situation's lamp is, and how to get there. */
typedef struct ppl_known_lamp {
    ppl_pose cell;   /* facing north */
    uint32_t leg;    /* to survey next: 0 from the start, or 1 + another lamp; PPL_NONE if done */
    bool linked;     /* the legs to the other lamps are done */
    uint32_t *steps; /* [poses] over open edges; a cache, good while version is the map's */
    size_t capacity;
    uint64_t version;
    uint32_t view, view_from; /* likewise: where it comes into view on the way from that pose */
} ppl_known_lamp;

typedef struct ppl_light_reading {
    ppl_pose pose;
    uint32_t light;
} ppl_light_reading;

/* Light that no known lamp explains. */
typedef struct ppl_sighting {
    ppl_pose pose; /* where it was last seen */
    double ratio;  /* the likelihood ratio of a lamp ahead of there to none; 1 for no sighting */
} ppl_sighting;

typedef struct ppl_pose_route {
    uint8_t *moves; /* [poses], the next one last */
    size_t capacity;
    uint32_t length;
    ppl_pose goal;
} ppl_pose_route;

/* What the latest choice was, and why; for the trace. */
typedef struct ppl_finder_choice {
    uint32_t move;        /* PPL_NONE if there was no choice */
    uint32_t aim;         /* a ppl_context_aim */
    uint32_t to_lamp;     /* steps until the lamp aimed for is reached; 0 if there is none */
    uint32_t to_look;     /* steps until the next look that counts */
    double lit, at_stake; /* the belief in that lamp, and that at stake in the look */
} ppl_finder_choice;

typedef struct ppl_finder {
    uint32_t capacity; /* for situations */
    const char **trace_names;
    ppl_random random;

    /* The map: walls.c */
    ppl_occupancy map;
    ppl_pose start, previous, pose;
    uint32_t here;     /* the number of pose */
    bool blocked;      /* the latest reading */
    uint64_t forwards; /* each of which tests the obstacle sensor */
    uint64_t false_obstacle_readings;
    int32_t wall_threshold; /* the evidence at which a wall is no longer doubted */

    /* The light: light.c */
    ppl_light_sensor sensor;
    ppl_situations *situations;
    ppl_known_lamp *lamps; /* [capacity], by situation */
    uint32_t lamp_count;   /* as many as there are situations */
    double *likelihoods;   /* [capacity], scratch */
    ppl_light_reading readings[PPL_READINGS_KEPT];
    uint64_t reading_count; /* in this trial; the latest ones are kept in a ring */
    double predicted;       /* the probability that was given to the latest reading */
    ppl_sighting sighting;

    /* The plan: plan.c */
    uint32_t expected; /* the situation believed when the trial began */
    uint32_t target;   /* the lamp to go to, or PPL_NONE to search */
    uint32_t in_view;  /* the target's steps from where it first comes into view */
    bool undecided;    /* the target must be picked again */
    ppl_pose_route route;
    ppl_bfs search;
    ppl_finder_choice choice, taken;

    /* The search for a new lamp: frontier.c */
    uint32_t pass;
    bool unfinished; /* the sweep has not found a lamp yet */
    bool carried;    /* it began in an earlier trial, so its marks may be out of date */

    /* The survey for short cuts: survey.c */
    uint32_t *optimistic; /* [poses], scratch: steps to a leg's end if doubtful edges are open */
    size_t optimistic_capacity;
    int32_t survey_threshold; /* the evidence that settles a wanted edge; 0 if none is marked */
    uint32_t walls_since;     /* found since they were marked */
} ppl_finder;

/* reserve.c: takes memory for a map of this area, and for the ways to this many lamps. */
ppl_status ppl_finder_make_room(ppl_finder *finder, size_t area, uint32_t lamps, ppl_error *error);
ppl_status ppl_finder_reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error);
/* Makes sure that taking in seen needs no memory. */
ppl_status ppl_finder_prepare(ppl_finder *finder, const ppl_observation *seen, ppl_error *error);

/* walls.c: takes in where a move, or PPL_NONE for a reset, has led, and what lies ahead. */
void ppl_finder_sense_walls(ppl_finder *finder, uint32_t move, const ppl_observation *seen);

/* light.c: takes in a reading at the present pose. */
void ppl_finder_sense_light(ppl_finder *finder, uint32_t light, bool at_lit_lamp);
/* Gives the Dirichlet over the readings at pose if this lamp is lit, or for PPL_NONE a new one. */
void ppl_finder_dirichlet(const ppl_finder *finder, uint32_t lamp, ppl_pose pose, double *alpha);
/* The odds that a new lamp, if there is one, lies along the sighting. */
double ppl_finder_sighting_odds(const ppl_finder *finder);

/* plan.c */
ppl_status ppl_finder_choose(ppl_finder *finder, ppl_error *error);

/* frontier.c: the first chooses a move, unless there is nowhere left to look. */
bool ppl_finder_search(ppl_finder *finder);
void ppl_finder_begin_sweep(ppl_finder *finder);
/* Marks the cells ahead as looked at, if the reading says that they are dark. */
void ppl_finder_note_darkness(ppl_finder *finder, uint32_t light);

/* survey.c: chooses a move, unless the ways to the target are known well enough. */
bool ppl_finder_survey(ppl_finder *finder);

/* trace.c: the names are one block, which the caller frees. */
const char **ppl_finder_trace_names(uint32_t categories);
void ppl_finder_trace(const void *self, double *values);

/* transfer.c */
void ppl_finder_transfer(void *self, ppl_archive *archive);

/* The cells from pose straight ahead to cell, walls aside; PPL_NONE if it is not in line. */
static inline uint32_t ppl_cells_ahead(ppl_pose pose, ppl_pose cell)
{
    const bool north_south = pose.heading % 2 == 0;
    const int32_t aside = north_south ? cell.x - pose.x : cell.y - pose.y;
    const int32_t along = north_south ? cell.y - pose.y : cell.x - pose.x;
    const int32_t ahead = pose.heading == PPL_NORTH || pose.heading == PPL_WEST ? -along : along;
    return aside == 0 && ahead >= 0 ? (uint32_t)ahead : PPL_NONE;
}

#endif
