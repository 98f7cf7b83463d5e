/* The robot as a body: trials, the lamps' schedule, and what an agent is told. */
#include "base/sized.h"
#include "ev3/lamp.h"
#include "formats/flips.h"

#include <math.h>
#include <stdio.h>

/* At one trial. A host that answers every prompt unread must not keep the robot going for ever. */
enum { MOST_ATTEMPTS = 3 };

struct ev3_options {
    const char *config, *flip, *beacon;
    uint32_t categories, first_trial, trial_steps;
    bool raw_readings;
};

typedef struct ev3_body {
    ppl_ev3_robot robot;
    ppl_ev3_lamp lamp;
    uint32_t categories;
    uint32_t steps, most_steps; /* in a trial */
    uint32_t attempts;          /* at this trial, that were broken off */
    uint64_t trials;            /* begun, with those before the first trial */
    ppl_flips flips;
    size_t flips_done;
    bool begun; /* the first lamp has been asked for */
    bool has_sensors;
    char label[32];
    double values[2];
} ev3_body;

/* With no echo the distance is the top of its range: that the way is clear is no missing reading.
 */
static const ppl_sensor sensors[] = {{"distance", 0, 0, EV3_NO_ECHO_CM}, {"light", 0, 0, 100}};

/* The rule of the simulated light world, with the lamp's distance judged by its brightness. */
static void describe(ev3_body *self, ppl_observation *seen)
{
    static const char *const headings[] = {"north", "east", "south", "west"};
    ppl_ev3_robot *robot = &self->robot;
    const uint32_t cells = self->lamp.cells;
    if (cells != PPL_NONE)
        seen->light = (self->categories - 1 + cells) / (1 + cells);
    seen->pose = robot->pose;
    seen->blocked = ppl_ev3_robot_blocked(robot);
    snprintf(self->label, sizeof self->label, "%ld,%ld,%s", (long)seen->pose.x, (long)seen->pose.y,
             headings[seen->pose.heading]);
    seen->label = self->label;
    self->values[0] = fmin(robot->reading.distance_mm / 10, EV3_NO_ECHO_CM);
    self->values[1] = robot->reading.light_percent;
    seen->values = self->values;
    seen->value_count = PPL_COUNT_OF(sensors);
}

/* Each flip before the first trial has its call, but there is one request for them all. */
static ppl_status begin(ev3_body *self, ppl_error *error)
{
    const size_t passed = ppl_flips_passed(&self->flips, self->trials);
    char lamp[96] = "the first lamp";
    if (passed > 0)
        snprintf(lamp, sizeof lamp, "lamp %zu (after the last lamp, count on from the first)",
                 passed + 1);
    char request[320];
    snprintf(request, sizeof request,
             "%sTrial %llu: light %s, and put the robot at the start, facing north.",
             self->robot.rig.config.calibrated
                 ? ""
                 : "No config gives this robot's light thresholds: a real one needs them from "
                   "ppl-body calibrate. ",
             (unsigned long long)self->trials + 1, lamp);
    for (size_t call = 0; call <= passed; call++)
        PPL_TRY(ppl_ev3_robot_request(&self->robot, call ? EV3_CALL_SWITCH : EV3_CALL_BEGIN,
                                      call == passed ? request : NULL, error));
    self->flips_done = passed;
    self->begun = true;
    return PPL_OK;
}

/* A request that was met is not made again if a later one fails. */
static ppl_status set_stage(ev3_body *self, ppl_error *error)
{
    const unsigned long long trial = self->trials + 1;
    char request[256];
    if (self->begun) {
        snprintf(request, sizeof request,
                 "Trial %llu: carry the robot back to the start, facing north.", trial);
        PPL_TRY(ppl_ev3_robot_request(&self->robot, EV3_CALL_CARRY, request, error));
    } else {
        PPL_TRY(begin(self, error));
    }
    if (self->flips_done < self->flips.count && self->flips.trials[self->flips_done] == trial) {
        snprintf(request, sizeof request,
                 "Trial %llu: switch the lit lamp off, and the next lamp on.", trial);
        PPL_TRY(ppl_ev3_robot_request(&self->robot, EV3_CALL_SWITCH, request, error));
        self->flips_done++;
    }
    return PPL_OK;
}

static ppl_status reset(void *body, ppl_observation *seen, ppl_error *error)
{
    ev3_body *self = body;
    PPL_TRY(set_stage(self, error));
    PPL_TRY(ppl_ev3_robot_home(&self->robot, error));
    PPL_TRY(ppl_ev3_lamp_judge(&self->lamp, &self->robot, false, error));
    if (self->lamp.cells == 0)
        return PPL_FAIL(error, PPL_E_PROTOCOL,
                        "the light at the start, %d%%, is that of a lamp in the same cell: carry "
                        "the robot back",
                        (int)self->lamp.percent);
    describe(self, seen);
    self->trials++;
    self->steps = 0;
    return PPL_OK;
}

static ppl_status step(ev3_body *self, ppl_move move, ppl_error *error)
{
    if (self->steps++ == self->most_steps)
        return PPL_FAIL(error, PPL_E_UNREACHABLE,
                        "the EV3 has not found the lamp in %lu steps: check that it is lit and "
                        "can be reached, or raise trial-steps",
                        (unsigned long)self->most_steps);
    const ppl_pose from = self->robot.pose;
    PPL_TRY(ppl_ev3_robot_move(&self->robot, move, error));
    const bool advanced = self->robot.pose.x != from.x || self->robot.pose.y != from.y;
    return ppl_ev3_lamp_judge(&self->lamp, &self->robot, advanced, error);
}

/* Tells a person why the trial cannot go on. Once that is put right, the same trial begins again.
 */
static ppl_status break_off(void *body, const char *cause, ppl_error *error)
{
    ev3_body *self = body;
    if (!self->robot.rig.host.prompt || ++self->attempts >= MOST_ATTEMPTS)
        return PPL_FAIL(error, PPL_E_UNREACHABLE, "%s", cause);
    char request[sizeof error->message + 96];
    snprintf(request, sizeof request, "Trial %llu is broken off, because %s. It will begin again.",
             (unsigned long long)self->trials--, cause);
    PPL_TRY(ppl_ev3_robot_request(&self->robot, EV3_CALL_CARRY, request, error));
    return PPL_FAIL(error, PPL_E_RESTARTED, "%s", cause);
}

static ppl_status act(void *body, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    ev3_body *self = body;
    ppl_error cause;
    const ppl_status status = step(self, (ppl_move)action, &cause);
    if (status == PPL_E_UNREACHABLE)
        return break_off(self, cause.message, error);
    if (status != PPL_OK)
        return PPL_FAIL(error, status, "%s", cause.message);
    describe(self, seen);
    seen->episode_end = self->lamp.cells == 0;
    if (seen->episode_end)
        self->attempts = 0;
    return PPL_OK;
}

static ppl_status stop(void *body, ppl_error *error)
{
    return ppl_ev3_rig_stop(&((ev3_body *)body)->robot.rig, error);
}

static void destroy(void *body)
{
    ev3_body *self = body;
    ppl_ev3_rig_close(&self->robot.rig);
    free(self->flips.trials);
    free(self);
}

static const char *action_name(void *body, uint32_t action)
{
    (void)body;
    return action == PPL_FORWARD ? "forward" : action == PPL_LEFT ? "left" : "right";
}

static const ppl_body_type ev3_type = {.size = sizeof ev3_type,
                                       .reset = reset,
                                       .act = act,
                                       .stop = stop,
                                       .destroy = destroy,
                                       .action_name = action_name,
                                       .ask_for_help = break_off};

/* ev3dev has all the rows but the first. */
static const ppl_setting_info rows[] = {
    {"beacon", "ADDRESS:PORT", EV3_BEACON, "Where ev3:wifi listens for a brick",
     offsetof(struct ev3_options, beacon), PPL_SETTING_TEXT, 0, 0},
    {"config", "FILE", NULL, "The robot's ports, sizes and light, from ppl-body calibrate",
     offsetof(struct ev3_options, config), PPL_SETTING_TEXT, 0, 0},
    {"flip", "T,T...", "15,32", "Light the next lamp instead before each of these trials, or none",
     offsetof(struct ev3_options, flip), PPL_SETTING_TEXT, 0, 0},
    {"first-trial", "N", "1", "The number of the first trial, as when a run is resumed",
     offsetof(struct ev3_options, first_trial), PPL_SETTING_U32, 1, UINT32_MAX},
    {"trial-steps", "N", "1000",
     "Break off a trial that has not reached the lamp in this many steps",
     offsetof(struct ev3_options, trial_steps), PPL_SETTING_U32, 1, UINT32_MAX},
    {"categories", "K", "3", "Levels that the light sensor tells apart",
     offsetof(struct ev3_options, categories), PPL_SETTING_U32, 2, PPL_MAX_CATEGORIES},
    {"raw-readings", NULL, NULL, "Also report distance (cm) and light (%) as real-valued sensors",
     offsetof(struct ev3_options, raw_readings), PPL_SETTING_FLAG, 0, 0},
    {0},
};

static ppl_status connect_body(ev3_body *self, bool ev3dev, const char *argument,
                               const ppl_setting *settings, const ppl_host *host, ppl_error *error)
{
    struct ev3_options chosen = {0};
    PPL_TRY(ppl_settings_read(rows + ev3dev, settings, &chosen, error));
    self->categories = chosen.categories;
    self->has_sensors = chosen.raw_readings;
    self->most_steps = chosen.trial_steps;
    self->trials = chosen.first_trial - 1;
    PPL_TRY(ppl_flips_read(&self->flips, chosen.flip, error));
    self->robot.rig.config = ppl_ev3_default_config();
    if (chosen.config)
        PPL_TRY(ppl_ev3_config_read(&self->robot.rig.config, chosen.config, error));
    return ppl_ev3_robot_open(&self->robot, ev3dev, argument, chosen.beacon, host, error);
}

static ppl_status open_body(bool ev3dev, const char *argument, const ppl_setting *settings,
                            const ppl_host *host, ppl_body **body, ppl_error *error)
{
    ev3_body *self = calloc(1, sizeof *self);
    if (!self)
        return PPL_OUT_OF_MEMORY(error);
    const ppl_status status = connect_body(self, ev3dev, argument, settings, host, error);
    if (status != PPL_OK) {
        destroy(self);
        return status;
    }
    const ppl_body_info info = {
        .size = sizeof info,
        .actions = PPL_RIGHT + 1,
        .categories = self->categories,
        .traits = PPL_BODY_POSE | PPL_BODY_OBSTACLE | PPL_BODY_EPISODES | PPL_BODY_PHYSICAL,
        .sensor_count = self->has_sensors ? PPL_COUNT_OF(sensors) : 0,
        .sensors = sensors,
    };
    return ppl_body_new(&ev3_type, &info, self, body, error);
}

static ppl_status open_ev3(const char *argument, const ppl_setting *settings, ppl_seed seed,
                           const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)seed;
    return open_body(false, argument, settings, host, body, error);
}

static ppl_status open_ev3dev(const char *argument, const ppl_setting *settings, ppl_seed seed,
                              const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)seed;
    return open_body(true, argument, settings, host, body, error);
}

const ppl_body_kind *const *ppl_ev3_kinds(void)
{
    static const ppl_body_kind ev3 = {
        .size = sizeof ev3,
        .name = "ev3",
        .usage = "ev3:usb|wifi|bt:ADDRESS|serial:DEVICE|tcp:HOST[:PORT]",
        .summary = "A LEGO EV3 that runs LEGO's firmware",
        .settings = rows,
        .open = open_ev3,
    };
    static const ppl_body_kind ev3dev = {
        .size = sizeof ev3dev,
        .name = "ev3dev",
        .usage = "ev3dev[:ROOT]",
        .summary = "The LEGO EV3 on which this program runs, under ev3dev",
        .settings = rows + 1,
        .open = open_ev3dev,
    };
    static const ppl_body_kind *const kinds[] = {&ev3, &ev3dev, NULL};
    return kinds;
}

ppl_status ppl_ev3_inspect(ppl_body *body, ppl_ev3_report *report, ppl_error *error)
{
    if (!body || !report || report->size < sizeof report->size)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "give a body, and a report with its size set");
    ev3_body *self = ppl_body_self(body, &ev3_type);
    if (!self)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "this body is not an EV3");
    ppl_ev3_report ours = {.size = sizeof ours};
    PPL_TRY(ppl_ev3_rig_report(&self->robot.rig, &ours, error));
    ppl_copy_sized(report, report->size, &ours);
    return PPL_OK;
}
