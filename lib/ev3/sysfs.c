/* A brick that runs ev3dev, driven through the files below /sys/class. */
#include "ev3/attribute.h"
#include "ev3/devices.h"
#include "ev3/wait.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define RESET_SECONDS 3.0

enum { OTHER_MODE = 255, MAX_ROOT = EV3_PATH_ROOM / 2 };

typedef struct sysfs {
    ppl_host host;
    char classes[MAX_ROOT + 16];
    char folders[PPL_EV3_PORTS][EV3_PATH_ROOM]; /* "" for an empty port */
} sysfs;

static const char *const mode_names[] = {
    [EV3_MODE_CM] = "US-DIST-CM", [EV3_MODE_AMBIENT] = "COL-AMBIENT"};

static const char *wheel_folder(const sysfs *brick, const ppl_ev3_wiring *wiring, int wheel)
{
    return brick->folders[EV3_SENSORS + wiring->wheels[wheel].index];
}

/* A device's number says nothing of its port. Older kernels leave out the address's prefix. */
static void identify(sysfs *brick, const char *folder, ppl_ev3_survey *found)
{
    char text[EV3_TEXT_ROOM];
    if (ppl_ev3_get(folder, "address", text, NULL) != PPL_OK)
        return;
    const char *address = text + (strncmp(text, "ev3-ports:", 10) == 0 ? 10 : 0);
    size_t port = 0;
    for (; port < PPL_EV3_PORTS; port++) {
        char name[8];
        snprintf(name, sizeof name, "%s%s", port < EV3_SENSORS ? "in" : "out",
                 ppl_ev3_port_name(port));
        if (strncmp(address, name, strlen(name)) == 0)
            break;
    }
    if (port == PPL_EV3_PORTS || ppl_ev3_get(folder, "driver_name", text, NULL) != PPL_OK)
        return;

    memcpy(brick->folders[port], folder, strlen(folder) + 1);
    found->types[port] = ppl_ev3_driver_type(text);
    if (port < EV3_SENSORS && ppl_ev3_get(folder, "mode", text, NULL) == PPL_OK)
        for (size_t mode = 0; mode < PPL_COUNT_OF(mode_names); mode++)
            if (strcmp(text, mode_names[mode]) == 0)
                found->modes[port] = (uint8_t)mode;
}

static void scan(sysfs *brick, const char *class, ppl_ev3_survey *found)
{
    char path[EV3_PATH_ROOM];
    snprintf(path, sizeof path, "%s/%s", brick->classes, class);
    DIR *listing = opendir(path);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        snprintf(path, sizeof path, "%s/%s/%s", brick->classes, class, entry->d_name);
        if (entry->d_name[0] != '.')
            identify(brick, path, found);
    }
    closedir(listing);
}

/* A survey that misses a motor keeps its old folder, so that stop can still try it. */
static ppl_status survey(void *self, ppl_ev3_survey *found, ppl_error *error)
{
    (void)error;
    memset(found->types, EV3_EMPTY, sizeof found->types);
    memset(found->modes, OTHER_MODE, sizeof found->modes);
    scan(self, "lego-sensor", found);
    scan(self, "tacho-motor", found);
    return PPL_OK;
}

static ppl_status set_mode(void *self, uint8_t sensor, uint8_t mode, ppl_error *error)
{
    return ppl_ev3_put(((sysfs *)self)->folders[sensor], "mode", mode_names[mode], error);
}

static double read_sensor(const char *folder)
{
    int32_t value = 0;
    int32_t decimals = 0;
    if (ppl_ev3_get_number(folder, "value0", &value, NULL) != PPL_OK ||
        ppl_ev3_get_number(folder, "decimals", &decimals, NULL) != PPL_OK)
        return NAN;
    return value / pow(10, decimals);
}

/* The motors come first, so that a sample which finds a move over was taken after its end. */
static ppl_status sample(void *self, const ppl_ev3_wiring *wiring, ppl_ev3_sample *taken,
                         ppl_error *error)
{
    const sysfs *brick = self;
    taken->moving = false;
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++) {
        const char *motor = wheel_folder(brick, wiring, wheel);
        char state[EV3_TEXT_ROOM];
        PPL_TRY(ppl_ev3_get(motor, "state", state, error));
        PPL_TRY(ppl_ev3_get_number(motor, "position", &taken->odometers[wheel], error));
        taken->moving |= strstr(state, "running") != NULL;
    }
    taken->distance_cm = read_sensor(brick->folders[wiring->distance]);
    taken->light_percent = read_sensor(brick->folders[wiring->light]);
    return PPL_OK;
}

/* A gyro that another program left in another mode gives no angle this time. */
static ppl_status gyro(void *self, uint8_t sensor, double *degrees, ppl_error *error)
{
    (void)error;
    const char *folder = ((sysfs *)self)->folders[sensor];
    char mode[EV3_TEXT_ROOM];
    *degrees = NAN;
    if (ppl_ev3_get(folder, "mode", mode, NULL) == PPL_OK && strcmp(mode, "GYRO-ANG") == 0)
        *degrees = read_sensor(folder);
    else
        ppl_ev3_put(folder, "mode", "GYRO-ANG", NULL);
    return PPL_OK;
}

static ppl_status aim(const char *motor, int32_t degrees_per_second, int32_t ms, ppl_error *error)
{
    PPL_TRY(ppl_ev3_put(motor, "stop_action", "hold", error));
    PPL_TRY(ppl_ev3_put_number(motor, "speed_sp", degrees_per_second, error));
    return ppl_ev3_put_number(motor, "time_sp", ms, error);
}

static ppl_status start(void *self, const ppl_ev3_wiring *wiring, const ppl_ev3_motion *motion,
                        ppl_error *error)
{
    /* There is no paired move, so all is set first and the commands go back to back. */
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++)
        PPL_TRY(aim(wheel_folder(self, wiring, wheel),
                    motion->degrees_per_second * (motion->spin && wheel == EV3_RIGHT ? -1 : 1),
                    motion->ms, error));
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++)
        PPL_TRY(ppl_ev3_put(wheel_folder(self, wiring, wheel), "command", "run-timed", error));
    return PPL_OK;
}

/* The commands go back to back, and one motor's failure does not keep the others running. */
static ppl_status stop(void *self, bool hold, ppl_error *error)
{
    const sysfs *brick = self;
    for (size_t port = EV3_SENSORS; port < PPL_EV3_PORTS; port++)
        if (*brick->folders[port])
            ppl_ev3_put(brick->folders[port], "stop_action", hold ? "hold" : "coast", NULL);
    ppl_status status = PPL_OK;
    for (size_t port = EV3_SENSORS; port < PPL_EV3_PORTS; port++) {
        const char *motor = brick->folders[port];
        if (!*motor || access(motor, F_OK) != 0)
            continue;
        const ppl_status stopped = ppl_ev3_put(motor, "command", "stop", error);
        status = stopped == PPL_OK ? status : stopped;
    }
    return status;
}

static ppl_status battery(void *self, double *volts, ppl_error *error)
{
    int32_t microvolts = 0;
    PPL_TRY(ppl_ev3_get_number(((sysfs *)self)->classes, EV3_BATTERY_FOLDER "/voltage_now",
                               &microvolts, error));
    *volts = microvolts / 1e6;
    return PPL_OK;
}

/* Undoes any polarity or ramp left by another program. The default stop action shows it is done. */
static ppl_status reset_motor(const sysfs *brick, const char *motor, ppl_error *error)
{
    PPL_TRY(ppl_ev3_put(motor, "stop_action", "brake", error));
    PPL_TRY(ppl_ev3_put(motor, "command", "reset", error));
    const double begun = ppl_clock_seconds();
    do {
        char action[EV3_TEXT_ROOM];
        PPL_TRY(ppl_ev3_get(motor, "stop_action", action, error));
        if (strcmp(action, "coast") == 0)
            return PPL_OK;
        PPL_TRY(ppl_ev3_back_off(&brick->host, begun, error));
    } while (ppl_clock_seconds() < begun + RESET_SECONDS);
    return PPL_FAIL(error, PPL_E_TIMEOUT, "%s does not obey a reset", motor);
}

/* The lights are a courtesy: a system that names them otherwise does without. */
static void shine(const sysfs *brick, ppl_ev3_call call, const char *brightness)
{
    char name[EV3_TEXT_ROOM];
    snprintf(name, sizeof name, "%s/brightness", ppl_ev3_call_led(call));
    ppl_ev3_put(brick->classes, name, brightness, NULL);
}

/* The green light's trigger keeps it on from the start, so that lighting it would show nothing. */
static void free_lights(const sysfs *brick)
{
    for (ppl_ev3_call call = 0; call < EV3_CALL_ANSWERED; call++) {
        char name[EV3_TEXT_ROOM];
        snprintf(name, sizeof name, "%s/trigger", ppl_ev3_call_led(call));
        ppl_ev3_put(brick->classes, name, "none", NULL);
        shine(brick, call, "0");
    }
}

static ppl_status call_person(void *self, const ppl_ev3_wiring *wiring, ppl_ev3_call call,
                              ppl_error *error)
{
    if (call != EV3_CALL_ANSWERED) {
        shine(self, call, "255");
        return PPL_OK;
    }
    for (ppl_ev3_call lit = 0; lit < EV3_CALL_ANSWERED; lit++)
        shine(self, lit, "0");
    for (int wheel = 0; wheel < EV3_WHEELS; wheel++)
        PPL_TRY(reset_motor(self, wheel_folder(self, wiring, wheel), error));
    return PPL_OK;
}

static const ppl_ev3_brick_type ev3dev = {survey, set_mode, sample,      gyro, start,
                                          stop,   battery,  call_person, free};

ppl_status ppl_ev3_open_sysfs(const char *root, const ppl_host *host, ppl_ev3_brick *brick,
                              ppl_error *error)
{
    root = root ? root : "/sys";
    if (!*root || strlen(root) > MAX_ROOT)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "ev3dev:ROOT takes a path of 1 to %d bytes",
                        MAX_ROOT);
    char motors[EV3_PATH_ROOM];
    snprintf(motors, sizeof motors, "%s/class/tacho-motor", root);
    if (access(motors, F_OK) != 0)
        return PPL_FAIL(error, PPL_E_DISCONNECTED,
                        "there is no %s: the body ev3dev needs a program that runs on the brick, "
                        "under ev3dev, with its motors plugged in",
                        motors);
    sysfs *self = calloc(1, sizeof *self);
    if (!self)
        return PPL_OUT_OF_MEMORY(error);
    self->host = *host;
    snprintf(self->classes, sizeof self->classes, "%s/class", root);
    *brick = (ppl_ev3_brick){&ev3dev, self, .confirms_moves = false};
    free_lights(self);
    ppl_ev3_survey found;
    return survey(self, &found, error);
}
