/* ppl-body check: what a body is, and whether it keeps the rules. */
#include "body/commands.h"
#include "body/subject.h"
#include "common/host.h"
#include "common/program.h"

#include <math.h>
#include <ppl/conformance.h>
#include <ppl/ev3.h>
#include <stdio.h>
#include <unistd.h>

enum { SIMULATED_STEPS = 1000, PHYSICAL_STEPS = 12, ACTIONS_SHOWN = 16 };
#define STEPS_NOT_GIVEN UINT64_MAX

static const ppl_setting_info check_options[] = {
    {"steps", "N", NULL, "random actions to try; 0 moves nothing (1000, or 12 on a robot)", 0,
     PPL_SETTING_U64, 0, 1e12},
    {0}};

static void describe_sensor(const ppl_sensor *sensor)
{
    printf("Sensor       %s: ", as_text(sensor->name));
    if (sensor->levels)
        printf("0 to %u\n", sensor->levels - 1);
    else if (sensor->low < sensor->high)
        printf("real, usually %g to %g\n", sensor->low, sensor->high);
    else
        puts("real");
}

static void describe(ppl_body *body)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    printf("Body         %s%s\n",
           info->traits & PPL_BODY_PHYSICAL ? "may be physical" : "simulated",
           info->traits & PPL_BODY_HIDDEN_STATE ? ", with hidden state" : "");
    if (info->states || !info->sensor_count)
        printf("States       %s\n", info->states ? lasting_text("%u", info->states) : "unbounded");
    for (uint32_t i = 0; i < info->sensor_count; i++)
        describe_sensor(&info->sensors[i]);
    printf("Actions      %u", info->actions);
    const bool named = ppl_body_action_name(body, 0) && info->actions <= ACTIONS_SHOWN;
    for (uint32_t action = 0; named && action < info->actions; action++) {
        fputs(action ? ", " : ": ", stdout);
        print_action(body, action);
    }
    printf("\nReports      %s%s%s%s%s", info->sensor_count ? "sensors" : "state",
           info->traits & PPL_BODY_POSE ? ", pose" : "",
           info->traits & PPL_BODY_OBSTACLE ? ", obstacles" : "",
           info->traits & PPL_BODY_REWARD ? ", rewards" : "",
           info->traits & PPL_BODY_EPISODES ? ", ends of episodes" : "");
    if (info->categories)
        printf(", %u levels of light", info->categories);
    putchar('\n');
}

static ppl_status describe_brick(ppl_body *body, ppl_error *error)
{
    ppl_ev3_report report = {.size = sizeof report};
    const ppl_status status = ppl_ev3_inspect(body, &report, error);
    if (status != PPL_OK)
        return status == PPL_E_UNSUPPORTED ? PPL_OK : status;

    for (const ppl_ev3_port *port = report.ports; port < report.ports + PPL_EV3_PORTS; port++)
        printf("Port %-8s%s%s\n", port->name, port->device ? port->device : "empty",
               port->role ? lasting_text(" (%s)", port->role) : "");
    printf("Distance     %s\n",
           isinf(report.distance_cm) ? "no echo" : lasting_text("%.1f cm", report.distance_cm));
    printf("Light        %.0f%%\n", report.light_percent);
    printf("Battery      %.2f V\n", report.battery_volts);
    return PPL_OK;
}

static ppl_status check(ppl_body *body, const struct subject *subject, uint64_t steps,
                        ppl_error *error)
{
    const ppl_host *const host = subject->host;
    const bool physical = ppl_body_describe(body)->traits & PPL_BODY_PHYSICAL;
    if (steps == STEPS_NOT_GIVEN)
        steps = physical ? PHYSICAL_STEPS : SIMULATED_STEPS;
    describe(body);
    TRY(describe_brick(body, error));
    fflush(stdout);
    if (!steps)
        return PPL_OK;

    if (physical && host->prompt && isatty(STDIN_FILENO))
        TRY(host->prompt(host->user, "The body is about to move at random. Give it room.", error));
    ppl_observation seen;
    TRY(ppl_body_reset(body, &seen, error));
    fputs("At the start ", stdout);
    print_observation(body, &seen);
    TRY(ppl_body_check(body, steps, subject->seed, error));
    printf("Conformance  passed, over %llu random actions\n", (unsigned long long)steps);
    return PPL_OK;
}

int check_command(int argc, char **argv)
{
    static const struct option_group groups[] = {{"Checking", .table = check_options},
                                                 {"World", .table = subject_options},
                                                 {"Robots", .table = host_options},
                                                 {0}};
    static const struct command command = {
        .usage = "ppl-body check SPEC [OPTION]...",
        .about = "Describe a body, with an EV3's ports, sensors and battery, then move it at\n"
                 "random to test that it keeps the rules that learners rely on.",
        .examples = "  ppl-body check ev3:usb --steps 0\n  ppl-body check 'exec:python3 body.py'",
        .groups = groups,
        .opens_bodies = true,
        .least_operands = 1,
        .most_operands = 1};
    const struct command_line line = parse_command_line(&command, argc, argv);
    uint64_t steps = STEPS_NOT_GIVEN;
    read_options(&line, check_options, &steps);

    const struct subject *const subject = read_subject(&line);
    ppl_error error = {""};
    ppl_body *body = NULL;
    ppl_status status = open_subject(subject, &body, &error);
    if (status == PPL_OK)
        status = check(body, subject, steps, &error);
    ppl_body_free(body);
    return finish(status, &error);
}
