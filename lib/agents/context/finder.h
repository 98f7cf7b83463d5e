/* The context agent's state, and the parts that share it. */
#ifndef PPL_AGENTS_CONTEXT_FINDER_H
#define PPL_AGENTS_CONTEXT_FINDER_H

#include "agents/context/paths.h"
#include "base/generator.h"

#include <ppl/context_agent.h>

enum {
    /* A situation's cues are the views of its lamp: by heading, and by distance up to this. */
    PPL_VIEW_DISTANCES = 8,
    PPL_VIEWS = 4 * PPL_VIEW_DISTANCES,
    /* The last readings of a trial, which are learned from once its lamp is known. */
    PPL_READINGS_KEPT = 32,
    /* The agent needs this much evidence at most to trust a wall. */
    PPL_MOST_SURE = 3
};

/* How closely the search looks. Each pass starts when the one before has nothing left to try. */
enum { PPL_PASS_LOOK, PPL_PASS_ENTER, PPL_PASS_BUMP, PPL_PASSES };

/* Where a situation's lamp is, and how to get there. */
typedef struct ppl_lamp {
    ppl_pose cell;   /* facing north */
    uint32_t leg;    /* to survey next: 0 from the start, or 1 + another lamp; PPL_NONE if done */
    bool linked;     /* the legs to the other lamps are done */
    uint32_t *steps; /* [poses] over open edges; a cache, good while version is the sketch's */
    size_t capacity;
    uint64_t version;
} ppl_lamp;

typedef struct ppl_reading {
    ppl_pose pose;
    uint32_t light;
} ppl_reading;

/* What the latest choice was, and why; for the trace. */
typedef struct ppl_choice {
    uint32_t move;       /* PPL_NONE if there was no choice */
    uint32_t aim;        /* a ppl_context_aim */
    uint32_t to_lamp;    /* steps until the lamp aimed for is reached; 0 if there is none */
    uint32_t to_look;    /* steps until the next look that counts */
    double lit, in_play; /* the belief in that lamp, and that at stake in the look */
} ppl_choice;

typedef struct ppl_finder {
    uint32_t categories;
    uint32_t capacity; /* for situations */
    const char **trace_names;
    ppl_random random;

    /* The map: walls.c */
    ppl_sketch sketch;
    ppl_pose start, previous, pose;
    uint32_t here;     /* the number of pose */
    bool blocked;      /* the latest reading */
    uint64_t forwards; /* each of which tests the obstacle sensor */
    uint64_t lies;
    int32_t sure; /* the evidence at which a wall is no longer doubted */

    /* The light: light.c */
    ppl_situations *memory;
    ppl_lamp *lamps;       /* [capacity], by situation */
    uint32_t lamp_count;   /* as many as there are situations */
    double *likelihoods;   /* [capacity], scratch */
    double *dark;          /* [categories + 1]: readings with no lamp in view, then their sum */
    double checked;        /* readings that could be told true or false */
    double false_readings; /* among them, for each wrong category */
    double false_chance;   /* that noise gives any one wrong reading; follows from those */
    double dark_share;     /* 1 over the sum of the Dirichlet for darkness; likewise */
    ppl_reading readings[PPL_READINGS_KEPT];
    uint64_t reading_count; /* in this trial; the latest ones are kept in a ring */
    double chance;          /* that was given to the latest reading */
    ppl_pose lead;          /* where light was last seen */
    double lead_ratio;      /* how much better a new lamp there explains it; 1 for no lead */

    /* The plan: plan.c */
    uint32_t expected; /* the situation believed when the trial began */
    uint32_t target;   /* the lamp to go to, or PPL_NONE to search */
    uint32_t in_view;  /* the target's steps from where it first comes into view */
    bool undecided;    /* the target must be picked again */
    ppl_route route;
    size_t room; /* poses that the route and the hopes have room for */
    ppl_choice choice, taken;

    /* The search for a new lamp: search.c */
    uint32_t pass;
    bool unfinished; /* the sweep has not found a lamp yet */
    bool carried;    /* it began in an earlier trial, so its marks may be out of date */

    /* The survey for short cuts: survey.c */
    uint32_t *hope_from, *hope_to; /* [poses], scratch */
    int32_t marked;       /* the evidence that settles a wanted edge; 0 if none is marked */
    uint32_t walls_since; /* found since they were marked */
} ppl_finder;

/* room.c: takes memory for a sketch of this area, and for the ways to this many lamps. */
ppl_status ppl_finder_make_room(ppl_finder *finder, size_t area, uint32_t lamps, ppl_error *error);
ppl_status ppl_finder_reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error);
/* Makes sure that taking in seen needs no memory. */
ppl_status ppl_finder_prepare(ppl_finder *finder, const ppl_observation *seen, ppl_error *error);

/* walls.c: takes in where a move, or PPL_NONE for a reset, has led, and what lies ahead. */
void ppl_finder_sense_walls(ppl_finder *finder, uint32_t move, const ppl_observation *seen);

/* light.c: the first works out what follows from the counts of readings. */
void ppl_finder_calibrate(ppl_finder *finder);
void ppl_finder_sense_light(ppl_finder *finder, uint32_t light, bool at_lit_lamp);
/* Gives the Dirichlet over the readings at pose in a situation, or PPL_NONE for a new one. */
void ppl_finder_dirichlet(const ppl_finder *finder, uint32_t situation, ppl_pose pose,
                          double *alpha);
/* The chance of a false reading of light in the dark. */
double ppl_finder_light_noise(const ppl_finder *finder);
/* The odds that a new lamp, if there is one, lies along the lead. */
double ppl_finder_lead_odds(const ppl_finder *finder);

/* plan.c */
ppl_status ppl_finder_choose(ppl_finder *finder, ppl_error *error);
const uint32_t *ppl_finder_steps_to(ppl_finder *finder, uint32_t lamp);
/* Chooses a move that leads to a pose that passes test, and forward from there, if there is one. */
bool ppl_finder_steer(ppl_finder *finder, ppl_pose_test *test, uint32_t shunned);

/* search.c: the first chooses a move, unless there is nowhere left to look. */
bool ppl_finder_search(ppl_finder *finder);
void ppl_finder_begin_sweep(ppl_finder *finder);
void ppl_finder_note_darkness(ppl_finder *finder);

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
