/*
 * The steps that the model remembers, one row of numbers each. Every predictor is fitted to them.
 *
 * The outputs of a step are the sensors, then whether it ended the episode, then its reward. Those
 * two start each step at 0, so their change is their value.
 */
#ifndef PPL_SENSORS_STEPS_H
#define PPL_SENSORS_STEPS_H

#include <ppl/archive.h>
#include <ppl/body.h>

/* Readings are clipped to this, so that sums of their squares are finite. */
#define PPL_LARGEST_READING 1e100

enum { PPL_MOST_STEPS = 4096, PPL_MOST_OUTPUTS = PPL_MAX_SENSORS + 2, PPL_FLAGGED_ACTIONS = 16 };

/* A row starts with these columns. There is a flag, 1 or 0, for each of the first actions. */
enum { PPL_ACTION, PPL_LAST_ACTION, PPL_ACTION_FLAGS };

/* Then come these, for each output. A discrete one's change is modulo its levels. */
enum ppl_field {
    PPL_VALUE,
    PPL_CHANGE,
    PPL_NEXT,
    PPL_LAST_CHANGE,
    PPL_IS_KNOWN, /* 0, 1, PPL_LEAP or PPL_GLITCH */
    PPL_STOP,     /* -1 or 1 if it arrives at its lower or upper stop, else 0 */
    PPL_FIELDS
};

enum {
    PPL_LEAP =
        2,     /* a change far beyond its prediction; it may be a glitch, so it widens no range */
    PPL_GLITCH /* no change is known, since the reading was a glitch */
};

enum {
    PPL_FIRST_FIELD = PPL_ACTION_FLAGS + PPL_FLAGGED_ACTIONS,
    PPL_MOST_COLUMNS = PPL_FIRST_FIELD + PPL_FIELDS * PPL_MOST_OUTPUTS
};

/* A real sensor has a stop if it has come to exactly its extreme by two different changes. */
struct ppl_extreme {
    double change; /* the first, or 0 */
    bool is_stop;
};

struct ppl_steps {
    uint32_t sensors, outputs, actions, width;
    bool recalls;                      /* predictions may go by the step before */
    uint32_t levels[PPL_MOST_OUTPUTS]; /* 0 for a real one */
    double *rows;                      /* [count][width], the oldest first */
    uint32_t count;
    size_t capacity;
    double low[PPL_MOST_COLUMNS], high[PPL_MOST_COLUMNS]; /* of each column, over those rows */
    struct ppl_extreme lowest[PPL_MOST_OUTPUTS], highest[PPL_MOST_OUTPUTS];
};

/* The columns that an output may be predicted from. */
struct ppl_inputs {
    uint32_t count;
    uint32_t smooth; /* the first of them, which terms may use; the rest are only for cuts */
    uint16_t columns[PPL_MOST_COLUMNS];
};

static inline uint32_t ppl_field_of(uint32_t output, enum ppl_field field)
{
    return PPL_FIRST_FIELD + PPL_FIELDS * output + field;
}

/* The output that a column tells of, or PPL_NONE if it tells of an action. */
static inline uint32_t ppl_column_output(uint32_t column)
{
    return column < PPL_FIRST_FIELD ? PPL_NONE : (column - PPL_FIRST_FIELD) / PPL_FIELDS;
}

static inline double *ppl_steps_row(const struct ppl_steps *steps, uint32_t index)
{
    return steps->rows + (size_t)index * steps->width;
}

static inline double ppl_steps_range(const struct ppl_steps *steps, uint32_t column)
{
    return steps->high[column] - steps->low[column];
}

static inline bool ppl_row_knows(const double *row, uint32_t output)
{
    const double known = row[ppl_field_of(output, PPL_IS_KNOWN)];
    return known != 0 && known != PPL_GLITCH;
}

/* NaN becomes low. */
static inline double ppl_clip(double value, double low, double high)
{
    return value > high ? high : value >= low ? value : low;
}

/* Clips a next value to an output's stops, and gives the field PPL_STOP for it. */
static inline double ppl_steps_stop(const struct ppl_steps *steps, uint32_t output, double *next)
{
    const uint32_t column = ppl_field_of(output, PPL_NEXT);
    const int side = (steps->highest[output].is_stop && *next >= steps->high[column]) -
                     (steps->lowest[output].is_stop && *next <= steps->low[column]);
    if (side)
        *next = side > 0 ? steps->high[column] : steps->low[column];
    return side;
}

void ppl_steps_start(struct ppl_steps *steps, const ppl_body_info *info, bool recalls);

void ppl_steps_inputs(const struct ppl_steps *steps, uint32_t output, struct ppl_inputs *inputs);

/* Lists the rows that know an output's change under an action, or any if that is PPL_NONE. */
uint32_t ppl_steps_select(const struct ppl_steps *steps, uint32_t output, uint32_t action,
                          const double **rows);

/* These fill a row in turn: where an episode starts, the action, and each output's outcome. */
void ppl_row_begin(const struct ppl_steps *steps, const double *values, double *row);
void ppl_row_act(const struct ppl_steps *steps, uint32_t action, double *row);
void ppl_row_arrive(const struct ppl_steps *steps, uint32_t output, double next, double *row);

/* The same as ppl_row_arrive, for a discrete output's change. */
static inline void ppl_row_change(const struct ppl_steps *steps, uint32_t output, double change,
                                  double *row)
{
    const double next = row[ppl_field_of(output, PPL_VALUE)] + change;
    ppl_row_arrive(steps, output,
                   next < steps->levels[output] ? next : next - steps->levels[output], row);
}

/* A hash of the readings that a row starts from, over the sensors in a mask. */
uint64_t ppl_row_key(uint64_t mask, const double *row);

/* Sets the stops of a full row from its next values. */
void ppl_row_mark_stops(const struct ppl_steps *steps, double *row);

/* Makes a full row the start of the step after it. */
void ppl_row_move_on(const struct ppl_steps *steps, double *row);

ppl_status ppl_steps_reserve(struct ppl_steps *steps, uint32_t count, ppl_error *error);
void ppl_steps_add(struct ppl_steps *steps, const double *row);

/* Finds the ranges and stops anew, after rows were changed. */
void ppl_steps_measure(struct ppl_steps *steps);

/* Over one field of the sensors in a mask. Each adds its gap as a part of its range, up to 1. */
double ppl_rows_distance(const struct ppl_steps *steps, uint64_t mask, enum ppl_field field,
                         const double *one, const double *other);

/* Puts a sensor's first reading in the rows from before it had any. */
void ppl_steps_backfill(struct ppl_steps *steps, uint32_t sensor, double value);

/* A coarse grid over the sensors in a mask. Its places are hashed to numbers below PPL_PLACES. */
struct ppl_grid {
    uint64_t mask;
    double parts; /* of each real range */
};

enum { PPL_PLACES = 16384 };

struct ppl_grid ppl_steps_grid(const struct ppl_steps *steps, uint64_t mask);
uint32_t ppl_steps_place(const struct ppl_steps *steps, struct ppl_grid grid, const double *row);

/* Forgets a quarter of the rows: the oldest of the most crowded places, or with no mask of all. */
void ppl_steps_thin(struct ppl_steps *steps, uint64_t mask);

void ppl_row_transfer(const struct ppl_steps *steps, double *row, ppl_archive *archive);
void ppl_steps_transfer(struct ppl_steps *steps, ppl_archive *archive);

#endif
