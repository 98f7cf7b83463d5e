/*
 * The 45 trials on an emulated EV3 that is calibrated once for each seed, judged by the emulator's
 * truth. A room is the emulator's settings, and after a slash those that change after calibration.
 *
 *     ev3-study [SEEDS [FIRST [AGENT [ROOM]...]]]      ev3-study 20 1 context room=real/gyro=yes
 *
 * AGENT may be "both". Two more words serve in a room: link=MS, a round trip, and config=none.
 * Each run that is not valid is told on standard error.
 */
#include "harness.h"
#include "wire.h"

#include <math.h>
#include <ppl/stream.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS = 45, MOST_SETTINGS = 32, USB_MS = 10 };

static const char *const usual_rooms[] = {
    "room=real",        "room=real,gyro=yes", "room=real,link=60",
    "track-mm=123.6",   "/track-mm=123.6",    "/dark-percent=25",
    "/lamp-percent=54", "/lamp-percent=144",  NULL};

struct tally {
    unsigned valid, stopped, collided, misjudged;
    double steps, most_steps, seconds, bare_seconds; /* in the valid runs */
};

struct run {
    double move_seconds[2]; /* a bare turn, and a bare move forward */
    double bare_seconds;
};

static double link_ms;
static bool is_calibrated;

/* Before calibration, only what comes before the slash counts. */
static ppl_ev3_emulator *furnish(const char *room, unsigned seed, bool changed)
{
    char text[512];
    snprintf(text, sizeof text, "seed=%u,%.*s", seed, (int)strcspn(room, changed ? "" : "/"), room);
    ppl_setting settings[MOST_SETTINGS + 1] = {{0}};
    link_ms = USB_MS;
    is_calibrated = true;
    size_t count = 0;
    for (char *rest = text; rest && count < MOST_SETTINGS;) {
        char *value = strsep(&rest, ",/");
        const char *name = strsep(&value, "=");
        if (value && strcmp(name, "link") == 0)
            must(ppl_parse_real(name, value, 0.1, 1000, &link_ms, &why));
        else if (strcmp(name, "config") == 0)
            is_calibrated = false;
        else if (*name)
            settings[count++] = (ppl_setting){name, value};
    }
    ppl_ev3_emulator *emulator = NULL;
    must(ppl_ev3_emulator_new(settings, &emulator, &why));
    plug_in(emulator, link_ms);
    return emulator;
}

static ppl_body *open_robot(const char *config_text)
{
    const ppl_host host = {.size = sizeof host, .kinds = ppl_ev3_kinds()};
    const ppl_setting settings[] = {{"config", scratch_path("ev3.conf")}, {NULL, NULL}};
    FILE *file = fopen(settings[0].value, "w");
    if (!file || fputs(config_text, file) < 0 || fclose(file) != 0)
        exit(EXIT_FAILURE);
    ppl_body *body = NULL;
    must(ppl_body_open("ev3:usb", settings, (ppl_seed){0}, &host, &body, &why));
    return body;
}

/* What moves take with nothing to correct: exact motors, dead reckoning, and the same link. */
static struct run time_bare_moves(void)
{
    ppl_ev3_emulator *emulator = NULL;
    must(ppl_ev3_emulator_new(NULL, &emulator, &why));
    plug_in(emulator, link_ms);
    ppl_body *body = open_robot("keep-to-walls = no\n");
    ppl_observation seen;
    must(ppl_body_reset(body, &seen, &why));
    struct run run = {0};
    for (int forward = 0; forward < 2; forward++) {
        const double begun = ppl_clock_seconds();
        must(ppl_body_act(body, forward ? PPL_FORWARD : PPL_RIGHT, &seen, &why));
        run.move_seconds[forward] = ppl_clock_seconds() - begun;
    }
    ppl_body_free(body);
    ppl_ev3_emulator_free(emulator);
    return run;
}

static ppl_status count_move(void *user, const ppl_step *step, ppl_error *error)
{
    (void)error;
    struct run *run = user;
    if (step->action != PPL_FORWARD || !step->before->blocked)
        run->bare_seconds += run->move_seconds[step->action == PPL_FORWARD];
    return PPL_OK;
}

/* Frees the emulator. Tells whether it saw no collision, and its first trials end at the lamp. */
static bool judge(ppl_ev3_emulator *emulator, uint64_t trials, const char *what, ppl_status status,
                  struct tally *tally)
{
    ppl_ev3_truth truth = {.size = sizeof truth};
    ppl_ev3_emulator_truth(emulator, &truth);
    unsigned wrong = 0;
    for (uint64_t trial = 0; trial < trials; trial++) {
        ppl_ev3_ending end;
        wrong += !ppl_ev3_emulator_ending(emulator, trial, &end) || !end.at_lamp;
    }
    ppl_ev3_emulator_free(emulator);
    const bool harmed = truth.collisions > 0 || truth.hazards > 0 || truth.running;
    if (harmed)
        tally->collided++;
    else if (wrong > 0)
        tally->misjudged++;
    else if (status != PPL_OK)
        tally->stopped++;
    else
        return true;
    fprintf(stderr, "%s: %u collisions, %u of %u trials ended in the wrong cell; %s\n", what,
            (unsigned)truth.collisions, wrong, (unsigned)trials,
            status == PPL_OK ? "no error" : why.message);
    return false;
}

static bool calibrate(const char *room, unsigned seed, char *text, struct tally *tally)
{
    const ppl_host host = {.size = sizeof host};
    ppl_ev3_emulator *emulator = furnish(room, seed, false);
    *text = '\0';
    const ppl_status status =
        is_calibrated ? ppl_ev3_calibrate("ev3:usb", NULL, NULL, &host, text, &why) : PPL_OK;
    return judge(emulator, status == PPL_OK && is_calibrated ? 2 : 0,
                 named("%s, seed %u, calibration", room, seed), status, tally);
}

static void experiment(const char *room, unsigned seed, const char *learner, struct tally *tally)
{
    char config[PPL_EV3_CONFIG_BYTES];
    if (!calibrate(room, seed, config, tally))
        return;
    struct run run = time_bare_moves();
    ppl_ev3_emulator *emulator = furnish(room, seed, true);
    ppl_body *body = open_robot(config);
    ppl_agent *agent = NULL;
    must(ppl_agent_new(ppl_agent_type_named(learner), ppl_body_describe(body), NULL,
                       (ppl_seed){seed, 0}, &agent, &why));
    const ppl_run_options options = {
        .size = sizeof options, .episodes = TRIALS, .on_step = count_move, .user = &run};
    const double begun = ppl_clock_seconds();
    const ppl_status status = ppl_run(agent, body, &options, &why);
    const double seconds = ppl_clock_seconds() - begun;
    const ppl_progress progress = *ppl_agent_progress(agent);
    ppl_agent_free(agent);
    ppl_body_free(body);

    /* An episode counts from its beginning, so the last of a run that stopped has not ended. */
    const uint64_t ended = progress.episodes - (status != PPL_OK && progress.episodes > 0);
    if (!judge(emulator, ended, named("%s, seed %u, %s", room, seed, learner), status, tally))
        return;
    tally->valid++;
    tally->steps += (double)progress.steps;
    tally->most_steps = fmax(tally->most_steps, (double)progress.steps);
    tally->seconds += seconds;
    tally->bare_seconds += run.bare_seconds;
}

static void study(const char *room, const char *learner, uint64_t first, uint64_t seeds)
{
    struct tally tally = {0};
    for (uint64_t seed = first; seed < first + seeds; seed++)
        experiment(room, (unsigned)seed, learner, &tally);
    printf("| `%s` | `%s` | %u | %u | %u | %u | %.0f (%.0f) | %.2f |\n", room, learner, tally.valid,
           tally.stopped, tally.collided, tally.misjudged, tally.steps / tally.valid,
           tally.most_steps, tally.seconds / tally.bare_seconds - 1);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    uint64_t seeds = 0;
    uint64_t first = 0;
    must(ppl_parse_whole("seeds", argc > 1 ? argv[1] : "100", 1, 1000000, &seeds, &why));
    must(ppl_parse_whole("first", argc > 2 ? argv[2] : "1", 0, 1000000, &first, &why));
    const bool both = argc <= 3 || strcmp(argv[3], "both") == 0;
    puts("| Room | Agent | Valid | Stopped safely | Collided | Wrong cell | Steps (most) | "
         "Corrections |\n"
         "|---|---|--:|--:|--:|--:|--:|--:|");
    for (const char *const *room = argc > 4 ? (const char *const *)argv + 4 : usual_rooms; *room;
         room++) {
        study(*room, both ? "context" : argv[3], first, seeds);
        if (both)
            study(*room, "dirichlet-q", first, seeds);
    }
    return 0;
}
