#include "ev3/rig.h"

#include "ev3/devices.h"
#include "ev3/wait.h"

#include <stdio.h>
#include <string.h>

/* For about 20 ms after a change of mode, a sensor repeats an old value. */
#define SETTLE_SECONDS 0.1
/* Long enough for a sensor with a loose plug to start up again. */
#define PATIENCE_SECONDS 2.0
/* Degrees a second for each percent of speed. Both stay within ev3dev's max_speed at 100%. */
#define LARGE_MOTOR_PACE 10.0
#define MEDIUM_MOTOR_PACE 15.5

enum { SAMPLES = 5 };

static const struct {
    const char *name;
    const char *key;
    const char *needs;
    size_t first_port;
    uint8_t types[2];
    uint8_t mode;
} roles[EV3_ROLES] = {
    {"left wheel", "left-motor", "motor", EV3_SENSORS, {EV3_LARGE_MOTOR, EV3_MEDIUM_MOTOR}, 0},
    {"right wheel", "right-motor", "motor", EV3_SENSORS, {EV3_LARGE_MOTOR, EV3_MEDIUM_MOTOR}, 0},
    {"distance",
     "distance-sensor",
     "ultrasonic sensor",
     0,
     {EV3_ULTRASONIC, EV3_NXT_ULTRASONIC},
     EV3_MODE_CM},
    {"light", "light-sensor", "colour sensor", 0, {EV3_COLOUR, EV3_COLOUR}, EV3_MODE_AMBIENT},
};

static size_t port_of(const ppl_ev3_rig *rig, int role)
{
    return roles[role].first_port + rig->config.ports[role] - 1;
}

static bool suits(int role, uint8_t type)
{
    return type == roles[role].types[0] || type == roles[role].types[1];
}

/* Chooses a port only where there is no doubt. Of two motors, the lower letter is the left. */
static ppl_status find_port(ppl_ev3_rig *rig, int role, const ppl_ev3_survey *survey,
                            ppl_error *error)
{
    uint32_t *ports = rig->config.ports;
    const bool is_wheel = role <= EV3_ROLE_RIGHT;
    const uint32_t taken = is_wheel ? ports[role ^ 1] : 0;
    const int wanted = is_wheel && !taken ? 2 : 1;
    const uint8_t *types = survey->types + roles[role].first_port;

    /* A medium motor often works an arm, so it counts only if the large ones are too few. */
    int found = 0;
    for (int kinds = 1; kinds <= 2 && found < wanted; kinds++) {
        found = 0;
        for (uint32_t port = 4; port > 0; port--)
            if (port != taken && (types[port - 1] == roles[role].types[0] ||
                                  (kinds == 2 && suits(role, types[port - 1])))) {
                ports[role] = port;
                found++;
            }
    }
    if (found < wanted)
        return PPL_FAIL(error, PPL_E_DISCONNECTED, "the EV3 needs %s %s%s, and has %d",
                        wanted == 2 ? "two" : "one", roles[role].needs, wanted == 2 ? "s" : "",
                        found);
    if (found > wanted)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "the EV3 has %d %ss: set %s in the config", found,
                        roles[role].needs, roles[role].key);
    return PPL_OK;
}

static ppl_status wire(ppl_ev3_rig *rig, ppl_error *error)
{
    ppl_ev3_survey survey;
    PPL_TRY(rig->brick.type->survey(rig->brick.self, &survey, error));
    const uint32_t *ports = rig->config.ports;
    for (int role = 0; role < EV3_ROLES; role++)
        if (ports[role] == 0)
            PPL_TRY(find_port(rig, role, &survey, error));
    if (ports[EV3_ROLE_LEFT] == ports[EV3_ROLE_RIGHT])
        return PPL_FAIL(error, PPL_E_ARGUMENT, "left-motor and right-motor name the same port");
    rig->wiring = (ppl_ev3_wiring){
        .wheels = {{(uint8_t)(ports[EV3_ROLE_LEFT] - 1)}, {(uint8_t)(ports[EV3_ROLE_RIGHT] - 1)}},
        .distance = (uint8_t)(ports[EV3_ROLE_DISTANCE] - 1),
        .light = (uint8_t)(ports[EV3_ROLE_LIGHT] - 1),
    };
    return PPL_OK;
}

/* The brick would read any sensor as if it were the right one, so the types are checked here. */
static bool all_plugged_in(const ppl_ev3_rig *rig, const ppl_ev3_survey *survey, ppl_error *lack)
{
    for (int role = 0; role < EV3_ROLES; role++) {
        const size_t port = port_of(rig, role);
        const char *device = ppl_ev3_device_name(survey->types[port]);
        if (!suits(role, survey->types[port])) {
            ppl_fail(lack, PPL_E_DISCONNECTED, "the EV3's %s is missing from port %s (found: %s)",
                     roles[role].needs, ppl_ev3_port_name(port), device ? device : "nothing");
            return false;
        }
    }
    return true;
}

static ppl_status set_modes(ppl_ev3_rig *rig, const ppl_ev3_survey *survey, ppl_error *error)
{
    double settle = 0;
    for (int role = EV3_ROLE_DISTANCE; role < EV3_ROLES; role++) {
        const size_t port = port_of(rig, role);
        if (survey->modes[port] == roles[role].mode)
            continue;
        PPL_TRY(rig->brick.type->set_mode(rig->brick.self, (uint8_t)port, roles[role].mode, error));
        settle = SETTLE_SECONDS;
    }
    return ppl_ev3_pause(&rig->host, settle, error);
}

ppl_status ppl_ev3_rig_sample(ppl_ev3_rig *rig, ppl_ev3_sample *sample, ppl_error *error)
{
    PPL_TRY(rig->brick.type->sample(rig->brick.self, &rig->wiring, sample, error));
    if (sample->distance_cm == EV3_NO_ECHO_CM)
        sample->distance_cm = INFINITY;
    else if (!(sample->distance_cm >= 0 && sample->distance_cm < EV3_NO_ECHO_CM))
        sample->distance_cm = NAN;
    if (!(sample->light_percent >= 0 && sample->light_percent <= 100))
        sample->light_percent = NAN;
    return PPL_OK;
}

static bool usable(const ppl_ev3_rig *rig, const ppl_ev3_sample *sample, ppl_error *lack)
{
    if (isnan(sample->distance_cm) || isnan(sample->light_percent)) {
        const int role = isnan(sample->distance_cm) ? EV3_ROLE_DISTANCE : EV3_ROLE_LIGHT;
        ppl_fail(lack, PPL_E_DISCONNECTED, "the EV3's %s on port %s gives no reading",
                 roles[role].needs, ppl_ev3_port_name(port_of(rig, role)));
        return false;
    }
    if (sample->moving)
        ppl_fail(lack, PPL_E_DISCONNECTED, "the EV3's wheels do not come to rest");
    return !sample->moving;
}

/* A large motor beside a medium one is more likely a wheel and an arm than two wheels. */
static ppl_status set_pace(ppl_ev3_rig *rig, const ppl_ev3_survey *survey, ppl_error *error)
{
    const size_t left = port_of(rig, EV3_ROLE_LEFT);
    const size_t right = port_of(rig, EV3_ROLE_RIGHT);
    if (survey->types[left] != survey->types[right])
        return PPL_FAIL(error, PPL_E_DISCONNECTED,
                        "the EV3's wheels need two motors of one size, and those on ports %s and "
                        "%s differ",
                        ppl_ev3_port_name(left), ppl_ev3_port_name(right));
    rig->pace = survey->types[left] == EV3_LARGE_MOTOR ? LARGE_MOTOR_PACE : MEDIUM_MOTOR_PACE;
    return PPL_OK;
}

/* Adds an echo to the count that are in rising order. */
static void insert_echo(double *echoes, int count, double mm)
{
    for (; count > 0 && echoes[count - 1] > mm; count--)
        echoes[count] = echoes[count - 1];
    echoes[count] = mm;
}

/* Returns the first port with a gyro, or EV3_SENSORS. */
static uint8_t gyro_port(const ppl_ev3_survey *survey)
{
    uint8_t port = 0;
    while (port < EV3_SENSORS && survey->types[port] != EV3_GYRO)
        port++;
    return port;
}

/* Leaves a message in lack if the reading is not complete. */
static ppl_status try_reading(ppl_ev3_rig *rig, ppl_ev3_reading *reading, ppl_error *lack,
                              ppl_error *error)
{
    /* A sensor that was plugged in again has gone back to its first mode. */
    ppl_ev3_survey survey;
    PPL_TRY(rig->brick.type->survey(rig->brick.self, &survey, error));
    if (!all_plugged_in(rig, &survey, lack))
        return PPL_OK;
    PPL_TRY(set_pace(rig, &survey, error));
    PPL_TRY(set_modes(rig, &survey, error));

    *reading = (ppl_ev3_reading){.gyro_degrees = NAN};
    double echoes[SAMPLES];
    int heard = 0;
    for (int i = 0; i < SAMPLES; i++) {
        ppl_ev3_sample sample;
        PPL_TRY(ppl_ev3_pause(&rig->host, i ? rig->tempo * rig->config.sample_gap_ms / 1000.0 : 0,
                              error));
        PPL_TRY(ppl_ev3_rig_sample(rig, &sample, error));
        if (!usable(rig, &sample, lack))
            return PPL_OK;
        if (isfinite(sample.distance_cm))
            insert_echo(echoes, heard++, 10 * sample.distance_cm);
        reading->light_percent += sample.light_percent;
        memcpy(reading->odometers, sample.odometers, sizeof sample.odometers);
    }
    reading->distance_mm = heard < 2 ? INFINITY : echoes[(heard - 1) / 2];
    reading->light_percent /= SAMPLES;
    const uint8_t gyro = gyro_port(&survey);
    return gyro == EV3_SENSORS
               ? PPL_OK
               : rig->brick.type->gyro(rig->brick.self, gyro, &reading->gyro_degrees, error);
}

ppl_status ppl_ev3_rig_read(ppl_ev3_rig *rig, ppl_ev3_reading *reading, ppl_error *error)
{
    const double begun = ppl_clock_seconds();
    for (;;) {
        ppl_error lack;
        lack.message[0] = '\0';
        PPL_TRY(try_reading(rig, reading, &lack, error));
        if (!lack.message[0])
            return PPL_OK;
        if (ppl_clock_seconds() > begun + PATIENCE_SECONDS)
            return PPL_FAIL(error, PPL_E_DISCONNECTED, "%s", lack.message);
        PPL_TRY(ppl_ev3_back_off(&rig->host, begun, error));
    }
}

ppl_status ppl_ev3_rig_stop(ppl_ev3_rig *rig, ppl_error *error)
{
    return rig->brick.type->stop(rig->brick.self, true, error);
}

ppl_status ppl_ev3_rig_open(ppl_ev3_rig *rig, ppl_error *error)
{
    rig->tempo = 1;
    /* A program that was killed may have left them running. */
    PPL_TRY(rig->brick.type->stop(rig->brick.self, false, error));
    PPL_TRY(wire(rig, error));
    ppl_ev3_reading reading;
    return ppl_ev3_rig_read(rig, &reading, error);
}

void ppl_ev3_rig_close(ppl_ev3_rig *rig)
{
    if (!rig->brick.type)
        return;
    rig->brick.type->stop(rig->brick.self, false, NULL);
    rig->brick.type->close(rig->brick.self);
}

ppl_status ppl_ev3_rig_report(ppl_ev3_rig *rig, ppl_ev3_report *report, ppl_error *error)
{
    ppl_ev3_survey survey;
    ppl_ev3_reading reading;
    PPL_TRY(ppl_ev3_rig_read(rig, &reading, error));
    PPL_TRY(rig->brick.type->survey(rig->brick.self, &survey, error));
    PPL_TRY(rig->brick.type->battery(rig->brick.self, &report->battery_volts, error));
    for (size_t port = 0; port < PPL_EV3_PORTS; port++)
        report->ports[port] =
            (ppl_ev3_port){ppl_ev3_port_name(port), ppl_ev3_device_name(survey.types[port]), NULL};
    for (int role = 0; role < EV3_ROLES; role++)
        report->ports[port_of(rig, role)].role = roles[role].name;
    if (gyro_port(&survey) < EV3_SENSORS)
        report->ports[gyro_port(&survey)].role = "heading";
    report->distance_cm = reading.distance_mm / 10;
    report->light_percent = reading.light_percent;
    return PPL_OK;
}
