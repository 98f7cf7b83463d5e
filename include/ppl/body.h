/**
 * ppl/body.h - whatever an agent acts through: a simulation, a robot or another program
 *
 * A body is a table of callbacks, of which only reset and act are required, and a description.
 * The ppl_body handle around them checks each action going in and each observation coming out,
 * and stops the body after any failure, so neither bodies nor agents need to.
 */
#ifndef PPL_BODY_H
#define PPL_BODY_H

#include <ppl/labels.h>
#include <ppl/random.h>
#include <ppl/settings.h>

/** The most states, actions and light categories that a body may have. */
#define PPL_MAX_STATES 16777216
#define PPL_MAX_ACTIONS 1024
#define PPL_MAX_CATEGORIES 256

/** The most sensors that a body may have, levels of a discrete one, and bytes in one's name. */
#define PPL_MAX_SENSORS 64
#define PPL_MAX_LEVELS 65536
#define PPL_MAX_SENSOR_NAME 63

/** The bytes that ppl_values_format needs for each value, and that ppl_sensor_format needs. */
#define PPL_VALUE_TEXT 25
#define PPL_SENSOR_TEXT 128

/** What a body reports or is, as bits of ppl_body_info.traits. */
enum {
    PPL_BODY_POSE = 1,          /* a grid robot: its actions are ppl_move, and it reports a pose */
    PPL_BODY_OBSTACLE = 2,      /* reports whether the way ahead is blocked */
    PPL_BODY_REWARD = 4,        /* reports a reward */
    PPL_BODY_EPISODES = 8,      /* reports the end of an episode, or trial */
    PPL_BODY_HIDDEN_STATE = 16, /* what it reports is not all that matters */
    PPL_BODY_PHYSICAL = 32      /* may be a real robot, whose time is precious */
};

/** The actions of a grid robot. */
typedef enum ppl_move { PPL_FORWARD, PPL_LEFT, PPL_RIGHT } ppl_move;

/** The ways that a grid robot can face, clockwise. */
typedef enum ppl_heading { PPL_NORTH, PPL_EAST, PPL_SOUTH, PPL_WEST } ppl_heading;

/** One of the things that a body measures. */
typedef struct ppl_sensor {
    const char *name; /* unlike the body's others */
    uint32_t levels;  /* it reads 0 to levels - 1; 0 if it is real-valued */
    double low, high; /* a real value's usual range, which it may leave; equal if none is known */
} ppl_sensor;

/**
 * All that an agent is told of a body in advance. A body with sensors need have no state of its
 * own: states is then 0, and it reports no label. It is given one, which is its values joined by
 * commas, with * for each real one, so agents that know only states can learn the discrete part.
 */
typedef struct ppl_body_info {
    size_t size;         /* sizeof(ppl_body_info), so that fields can be added */
    uint32_t states;     /* 0 if there is no bound, and states are known by label */
    uint32_t actions;    /* at least 1 */
    uint32_t categories; /* levels of light; 0 without a light sensor */
    uint32_t traits;
    uint32_t sensor_count;
    const ppl_sensor *sensors; /* [sensor_count]; bodies, agents and models keep copies */
} ppl_body_info;

/** Where a grid robot's own moves have taken it, from 0,0 facing north at the last reset. */
typedef struct ppl_pose {
    int32_t x;        /* cells east */
    int32_t y;        /* cells south */
    uint32_t heading; /* a ppl_heading */
} ppl_pose;

/**
 * What a body reports after a reset or an action. Fields that it lacks are zero. With a state or a
 * label, values may be left out, and all its readings are then missing.
 */
typedef struct ppl_observation {
    uint32_t state;    /* below states, where they have a bound */
    uint32_t light;    /* below categories; 0 is darkness */
    const char *label; /* the state, where there is no bound */
    double reward;
    ppl_pose pose;
    bool blocked;
    bool episode_end; /* the body must be reset before it acts again */
    __extension__ union {
        struct {
            const double *values; /* [value_count], in the sensors' order; NaN if one is missing */
            uint32_t value_count; /* the body's sensor_count */
            bool is_stateless;    /* set by the library, where it made the label from the values */
            bool is_truncated;    /* the episode was only cut off, as by a time limit */
        };
        uint32_t reserved[6];
    };
} ppl_observation;

/** The true outcomes of one state and action: distinct states, each with a chance above 0. */
typedef struct ppl_outcomes {
    uint32_t count;
    const uint32_t *states;      /* [count] */
    const double *probabilities; /* [count] */
} ppl_outcomes;

/** Where a body truly is, for logs and pictures: cells on a map, metres in an arena. */
typedef struct ppl_place {
    double x;               /* east; a cell's centre is its column */
    double y;               /* south; a cell's centre is its row */
    double heading_degrees; /* clockwise from north */
} ppl_place;

/** What a shape in a scene stands for. */
typedef enum ppl_shape_kind {
    PPL_SHAPE_WALL,  /* a line from x1,y1 to x2,y2 */
    PPL_SHAPE_BLOCK, /* a solid rectangle with those corners */
    PPL_SHAPE_START, /* this and the rest are the point x1,y1 */
    PPL_SHAPE_LAMP,
    PPL_SHAPE_LIT_LAMP
} ppl_shape_kind;

/** One thing to draw, in the units of ppl_place. */
typedef struct ppl_shape {
    ppl_shape_kind kind;
    float x1, y1, x2, y2;
} ppl_shape;

/** A body's surroundings, for pictures. On a map, cell X,Y spans X - 0.5 to X + 0.5. */
typedef struct ppl_scene {
    double width, height;
    bool is_map; /* in cells; the name of a state that is not hidden then starts with X,Y */
    size_t count;
    const ppl_shape *shapes; /* [count] */
} ppl_scene;

/**
 * The callbacks of a body. All but size, reset and act may be left zero. The observation that a
 * callback fills starts as zeros. Strings and arrays that a callback hands out need last only
 * until the body's next call. Only reset, act, stop and destroy may block, and never for ever.
 */
typedef struct ppl_body_type {
    size_t size; /* sizeof(ppl_body_type), so that callbacks can be added */

    /* Begins an episode. */
    ppl_status (*reset)(void *self, ppl_observation *seen, ppl_error *error);
    /* Performs a valid action, and returns once it is complete. */
    ppl_status (*act)(void *self, uint32_t action, ppl_observation *seen, ppl_error *error);
    /* Halts all motion. It may come at any time, and more than once. */
    ppl_status (*stop)(void *self, ppl_error *error);
    void (*destroy)(void *self);

    /* Names for people; NULL stands for the number. */
    const char *(*state_name)(void *self, uint32_t state);
    const char *(*action_name)(void *self, uint32_t action);

    /* A simulation saves and loads all that changes as it runs. */
    void (*transfer)(void *self, ppl_archive *archive);

    /* The truth, for scores, pictures and experimental controls: no learner is shown it. */
    void (*outcomes)(void *self, uint32_t state, uint32_t action, ppl_outcomes *outcomes);
    void (*jump)(void *self, uint32_t state, ppl_observation *seen);
    void (*locate)(void *self, ppl_place *place);
    uint32_t (*fewest_steps)(void *self); /* for this episode; PPL_NONE if there is no way */
    ppl_status (*scene)(void *self, ppl_scene *scene, ppl_error *error);
    /* Beside outcomes, for rows that give most states one small chance. Returns that chance. */
    double (*brief_outcomes)(void *self, uint32_t state, uint32_t action, ppl_outcomes *outcomes);

    /*
     * The agent can find no way to the goal, for this cause. A robot may block to ask a person, and
     * then gives PPL_E_RESTARTED, to begin the episode again. Any other status ends the run.
     */
    ppl_status (*ask_for_help)(void *self, const char *cause, ppl_error *error);

    /* Makes a simulation what opening it with this seed would give, where that saves time. */
    void (*rewind)(void *self, ppl_seed seed);
} ppl_body_type;

typedef struct ppl_body ppl_body;

/** Returns the index of the sensor with this name, or PPL_NONE. Cost: O(sensors). */
PPL_API uint32_t ppl_sensor_find(const ppl_body_info *info, const char *name);

/**
 * Reads a sensor's description: NAME:LEVELS, NAME:LOW..HIGH or NAME:real. Its name is put in
 * name[PPL_MAX_SENSOR_NAME + 1]. Cost: O(length).
 */
PPL_API ppl_status ppl_sensor_parse(const char *text, ppl_sensor *sensor, char *name,
                                    ppl_error *error);

/** Writes what ppl_sensor_parse reads into text[PPL_SENSOR_TEXT], and returns it. Cost: O(1). */
PPL_API const char *ppl_sensor_format(const ppl_sensor *sensor, char *text);

/** Refuses an infinite value, or a level that the sensor lacks. Cost: O(1). */
PPL_API ppl_status ppl_sensor_check(const ppl_sensor *sensor, double value, ppl_error *error);

/**
 * Reads one value for each of info's sensors from text such as "1,-0.52,", where an empty value is
 * a missing reading. Refuses what the sensors could not read. Cost: O(length).
 */
PPL_API ppl_status ppl_values_parse(const ppl_body_info *info, const char *text, double *values,
                                    ppl_error *error);

/**
 * Writes values so that ppl_values_parse reads them back exactly, and returns text, which needs
 * room for count * PPL_VALUE_TEXT + 1 bytes. Cost: O(count).
 */
PPL_API const char *ppl_values_format(uint32_t count, const double *values, char *text);

/**
 * Makes a body, which the caller frees, from copies of type and info. The body owns self from
 * this call on: if the call fails, destroy has been called. Cost: O(sensors^2).
 */
PPL_API ppl_status ppl_body_new(const ppl_body_type *type, const ppl_body_info *info, void *self,
                                ppl_body **body, ppl_error *error);

/** Stops a body and frees it. Cost: that of the callbacks. */
PPL_API void ppl_body_free(ppl_body *body);

/** Returns the body's sizes and traits, borrowed for its life. Cost: O(1). */
PPL_API const ppl_body_info *ppl_body_describe(const ppl_body *body);

/** Returns the body's self, borrowed, if its act is that of type; else NULL. Cost: O(1). */
PPL_API void *ppl_body_self(const ppl_body *body, const ppl_body_type *type);

/** Begins an episode. What seen points to lasts for two more observations. Cost: the body's. */
PPL_API ppl_status ppl_body_reset(ppl_body *body, ppl_observation *seen, ppl_error *error);

/**
 * Performs an action and reports what followed. After a failure the body has been told to stop,
 * and must be reset. Cost: the body's.
 */
PPL_API ppl_status ppl_body_act(ppl_body *body, uint32_t action, ppl_observation *seen,
                                ppl_error *error);

/** Halts all motion. The episode can go on afterwards. Cost: the body's. */
PPL_API ppl_status ppl_body_stop(ppl_body *body, ppl_error *error);

/**
 * Makes a simulation what opening it with seed would give, without reading its file again. Returns
 * false, and changes nothing, if it cannot, as when the seed draws the world. Cost: the body's.
 */
PPL_API bool ppl_body_rewind(ppl_body *body, ppl_seed seed);

/** Returns the latest observation, borrowed, or NULL if a reset is due. Cost: O(1). */
PPL_API const ppl_observation *ppl_body_latest(const ppl_body *body);

/** Returns a state's name, borrowed until the body's next call, or NULL. Cost: O(1). */
PPL_API const char *ppl_body_state_name(ppl_body *body, uint32_t state);

/** Returns an action's name, borrowed until the body's next call, or NULL. Cost: O(1). */
PPL_API const char *ppl_body_action_name(ppl_body *body, uint32_t action);

/** Gives the state that has text as its name, or else as its number. Cost: O(states). */
PPL_API ppl_status ppl_body_find_state(ppl_body *body, const char *text, uint32_t *state,
                                       ppl_error *error);

/** Gives the action that has text as its name, or else as its number. Cost: O(actions). */
PPL_API ppl_status ppl_body_find_action(ppl_body *body, const char *text, uint32_t *action,
                                        ppl_error *error);

/** Tells whether ppl_body_transfer can save the body. Cost: O(1). */
PPL_API bool ppl_body_can_transfer(const ppl_body *body);

/**
 * Writes a simulation's state to archive, or reads it into a body that was opened alike. A body
 * that failed to load must be freed. Cost: the body's.
 */
PPL_API void ppl_body_transfer(ppl_body *body, ppl_archive *archive);

/**
 * Gives the true outcomes of an action, borrowed until the body's next call, or
 * PPL_E_UNSUPPORTED. Cost: O(outcomes).
 */
PPL_API ppl_status ppl_body_outcomes(ppl_body *body, uint32_t state, uint32_t action,
                                     ppl_outcomes *outcomes, ppl_error *error);

/**
 * As ppl_body_outcomes, but states that share one chance may be left out, and other gives it. An
 * outcome that is listed may then have no chance. Cost: O(outcomes listed).
 */
PPL_API ppl_status ppl_body_brief_outcomes(ppl_body *body, uint32_t state, uint32_t action,
                                           ppl_outcomes *outcomes, double *other, ppl_error *error);

/** Puts a simulation into a state, or gives PPL_E_UNSUPPORTED. Cost: O(1). */
PPL_API ppl_status ppl_body_jump(ppl_body *body, uint32_t state, ppl_observation *seen,
                                 ppl_error *error);

/** Gives the body's true place; returns false if it has none. Cost: O(1). */
PPL_API bool ppl_body_locate(ppl_body *body, ppl_place *place);

/**
 * Gives the fewest actions that end the present episode from its start, or PPL_NONE if none do;
 * returns false if the body cannot tell. Cost: at most O(states).
 */
PPL_API bool ppl_body_fewest_steps(ppl_body *body, uint32_t *steps);

/**
 * Gives the surroundings as they are now, borrowed until the body's next call, or
 * PPL_E_UNSUPPORTED. Cost: O(size of the world).
 */
PPL_API ppl_status ppl_body_scene(ppl_body *body, ppl_scene *scene, ppl_error *error);

#endif
