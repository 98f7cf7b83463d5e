/* ppl-body emulate: a brick for those who have none. */
#include "body/commands.h"
#include "common/options.h"
#include "common/program.h"

#include <inttypes.h>
#include <ppl/ev3.h>
#include <stdio.h>
#include <string.h>

#define SECONDS_BETWEEN_CHECKS 0.05

/* Tells where each trial ended, from the first that is untold, and at last the one under way. */
static void tell_endings(const ppl_ev3_emulator *emulator, uint64_t *told, bool at_last)
{
    ppl_ev3_truth truth = {.size = sizeof truth};
    ppl_ev3_emulator_truth(emulator, &truth);
    for (ppl_ev3_ending end; *told < truth.trials + at_last; ++*told)
        if (ppl_ev3_emulator_ending(emulator, *told, &end))
            say("trial %" PRIu64 " ended in %" PRIu32 ",%" PRIu32 ", %s the lit lamp", *told + 1,
                end.x, end.y, end.at_lamp ? "at" : "away from");
}

static void sum_up(const ppl_ev3_emulator *emulator)
{
    ppl_ev3_truth truth = {.size = sizeof truth};
    ppl_ev3_emulator_truth(emulator, &truth);
    say("%" PRIu64 " commands, %" PRIu64 " moves, %" PRIu64 " collisions, %" PRIu64
        " hazards; the motors are %s",
        truth.commands, truth.moves, truth.collisions, truth.hazards,
        truth.running ? "running" : "stopped");
}

int emulate_command(int argc, char **argv)
{
    const struct option_group groups[] = {
        {"Options", ppl_ev3_emulator_settings(), .topic = "emulator",
         .summary = "links, sizes, lamps and each flaw of a real room"},
        {0}};
    static const char *const common[] = {"port", "pty",  "speed", "world",
                                         "room", "seed", "fault", NULL};
    const struct command command = {
        .usage = "ppl-body emulate ev3 [OPTION]...",
        .about = "Be an EV3 brick, with wheels and sensors in a simulated world, until\n"
                 "interrupted. The one line of output is the spec that opens it.\n\n"
                 "Faults that last: jam, overshoot, sluggish, uneven, no-distance, no-light,\n"
                 "dropouts, no-echo, ghosts, silent, leftover, split, merge. Faults that strike\n"
                 "one move: obstacle, late, cut, garble, refuse, hang-up.",
        .examples = "  ppl-body emulate ev3 --port 5555 &\n"
                    "  ppl-learn --body ev3:tcp:127.0.0.1:5555 --unattended\n"
                    "  ppl-body emulate ev3 --room real --seed 7\n"
                    "  ppl-body emulate ev3 --pty --fault split --fault jam@20",
        .groups = groups,
        .least_operands = 1,
        .most_operands = 1,
        .common = common};
    const struct command_line line = parse_command_line(&command, argc, argv);
    if (strcmp(line.operands[0], "ev3") != 0)
        refuse("cannot emulate \"%s\"; the one choice is ev3", line.operands[0]);

    catch_interrupts();
    ppl_error error;
    ppl_ev3_emulator *emulator = NULL;
    must(ppl_ev3_emulator_new(given_for(&line, ppl_ev3_emulator_settings()), &emulator, &error),
         &error);
    puts(ppl_ev3_emulator_spec(emulator));
    fflush(stdout);

    ppl_status status = PPL_OK;
    uint64_t told = 0;
    while (status == PPL_OK && !was_interrupted()) {
        status = ppl_ev3_emulator_serve(emulator, SECONDS_BETWEEN_CHECKS, &error);
        tell_endings(emulator, &told, false);
    }
    tell_endings(emulator, &told, true);
    sum_up(emulator);
    ppl_ev3_emulator_free(emulator);
    if (status == PPL_OK)
        status = ppl_fail(&error, PPL_E_INTERRUPTED, "interrupted");
    return finish(status, &error);
}
