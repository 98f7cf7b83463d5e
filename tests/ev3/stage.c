#include "stage.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct stage stage;

static bool interrupted(void *user)
{
    (void)user;
    return (stage.interrupt_once_moved && stage.moved) ||
           (stage.interrupt_at > 0 && ppl_clock_seconds() >= stage.interrupt_at);
}

static ppl_status prompt(void *user, const char *request, ppl_error *error)
{
    (void)user;
    snprintf(stage.prompts[stage.prompt_count++ % 64], sizeof stage.prompts[0], "%s", request);
    return stage.answer == PPL_OK ? PPL_OK : ppl_fail(error, stage.answer, "no one came");
}

void build_stage(const ppl_setting *settings)
{
    stage.host = (ppl_host){sizeof stage.host, ppl_ev3_kinds(), .prompt = prompt,
                            .interrupted = interrupted};
    assert_ok(ppl_ev3_emulator_new(settings, &stage.emulator, &why));
}

static void *serve(void *unused)
{
    ppl_error error;
    do {
        if (ppl_ev3_emulator_serve(stage.emulator, 0.005, &error) != PPL_OK) {
            fprintf(stderr, "%s\n", error.message);
            abort();
        }
        stage.moved = stage.emulator->machine.truth.moves > 0;
    } while (stage.serving);
    return unused;
}

void serve_stage(void)
{
    stage.serving = true;
    assert_int_equal(pthread_create(&stage.thread, NULL, serve, NULL), 0);
}

void hold_stage(void)
{
    if (atomic_exchange(&stage.serving, false)) {
        pthread_join(stage.thread, NULL);
        assert_ok(ppl_ev3_emulator_serve(stage.emulator, 0, &why));
    }
}

int strike_stage(void **state)
{
    (void)state;
    close_robot();
    hold_stage();
    ppl_ev3_emulator_free(stage.emulator);
    memset(&stage, 0, sizeof stage);
    return 0;
}

ppl_status open_robot(const char *spec, const ppl_setting *settings)
{
    return ppl_body_open(spec ? spec : ppl_ev3_emulator_spec(stage.emulator), settings,
                         (ppl_seed){0}, &stage.host, &stage.body, &why);
}

ppl_status open_reckoning_robot(const char *spec)
{
    return open_robot(spec,
                      SETTINGS({"config", scratch_file("reckoning.conf", "keep-to-walls = no\n")}));
}

void close_robot(void)
{
    ppl_body_free(stage.body);
    stage.body = NULL;
}

void raise_stage(const ppl_setting *settings)
{
    build_stage(settings);
    serve_stage();
    assert_ok(open_reckoning_robot(NULL));
    assert_ok(reset());
}

ppl_status reset(void)
{
    return ppl_body_reset(stage.body, &stage.seen, &why);
}

ppl_status act(ppl_move move)
{
    return ppl_body_act(stage.body, move, &stage.seen, &why);
}

void drive(const char *moves)
{
    for (; *moves; moves++)
        assert_ok(act(*moves == 'f' ? PPL_FORWARD : *moves == 'l' ? PPL_LEFT : PPL_RIGHT));
}

ppl_ev3_truth truth(void)
{
    const bool served = stage.serving;
    ppl_ev3_truth found = {.size = sizeof found};
    hold_stage();
    ppl_ev3_emulator_truth(stage.emulator, &found);
    if (served)
        serve_stage();
    return found;
}

void set_fault(const char *name, bool on)
{
    const bool served = stage.serving;
    hold_stage();
    assert_ok(ppl_ev3_emulator_set_fault(stage.emulator, name, on, &why));
    if (served) {
        assert_ok(ppl_ev3_emulator_serve(stage.emulator, 0, &why));
        serve_stage();
    }
}

void assert_place(double x, double y, double heading_degrees)
{
    const ppl_place place = truth().place;
    assert_between(place.x, x - 0.05, x + 0.05);
    assert_between(place.y, y - 0.05, y + 0.05);
    assert_between(remainder(place.heading_degrees - heading_degrees, 360), -5, 5);
}

size_t from_hex(const char *text, uint8_t *bytes)
{
    size_t count = 0;
    for (char *end = NULL; *text; text = end)
        bytes[count++] = strtoul(text, &end, 16);
    return count;
}

void command(const char *hex)
{
    uint8_t frame[EV3_MAX_FRAME] = {0, 0, 1, 0, EV3_REPLY_WANTED};
    const size_t size = EV3_MEMORY_AT + from_hex(hex, frame + EV3_MEMORY_AT);
    ppl_ev3_store(frame, 2, size - 2);
    ppl_ev3_firmware_feed(&stage.emulator->server.firmware, size, frame);
    ppl_ev3_firmware_work(&stage.emulator->server.firmware, &stage.emulator->machine);
}

void pass_ms(int ms)
{
    while (ms-- > 0) {
        ppl_ev3_machine_advance(&stage.emulator->machine, 1);
        ppl_ev3_firmware_work(&stage.emulator->server.firmware, &stage.emulator->machine);
    }
}

void assert_sent(const char *hex)
{
    uint8_t expected[EV3_MAX_FRAME];
    uint8_t sent[EV3_MAX_FRAME];
    const size_t count = from_hex(hex, expected);
    assert_int_equal(ppl_ev3_firmware_take(&stage.emulator->server.firmware,
                                           &stage.emulator->machine, sizeof sent, sent),
                     count);
    assert_memory_equal(sent, expected, count);
}
