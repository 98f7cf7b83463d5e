/* The RoMADS firmware, given the input as all that a host says: as it is, then with checksums. */
#include "firmware/romads/robot.c" // NOLINT(bugprone-suspicious-include): it is in no library

#include <stdlib.h>

enum { LONGEST_MOVE = 30 };

struct bench {
    struct romads robot;
    int waiting; /* the byte that has arrived, or -1 */
    uint32_t now, began;
    bool moving;
};

static int bench_receive(void *user)
{
    return ((struct bench *)user)->waiting;
}

static void bench_send(void *user, size_t count, const char *bytes)
{
    if (!count || count >= sizeof((struct bench *)user)->robot.reply || bytes[count - 1] != '\n')
        abort();
}

static uint32_t bench_milliseconds(void *user)
{
    return ((struct bench *)user)->now;
}

static uint8_t bench_sense(void *user)
{
    return (uint8_t)(((struct bench *)user)->now / 16);
}

static void bench_drive(void *user, int8_t left, int8_t right)
{
    struct bench *const bench = user;
    if (left || right) {
        if (bench->moving || !bench->robot.greeted)
            abort();
        bench->began = bench->now;
    }
    bench->moving = left || right;
}

static void tick(struct bench *bench, int byte)
{
    bench->waiting = byte;
    romads_poll(&bench->robot);
    if (bench->moving && bench->now - bench->began >= LONGEST_MOVE)
        abort();
    bench->now++;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    struct bench bench = {0};
    const struct romads_hardware hardware = {
        bench_receive, bench_send, bench_milliseconds,       bench_sense,
        bench_drive,   &bench,     {LONGEST_MOVE, 5, 5, 10}, 2};
    romads_start(&bench.robot, &hardware);
    for (size_t i = 0; i < count; i++)
        tick(&bench, bytes[i]);

    char line[64 + WIRE_ENDING];
    for (size_t i = 0, length = 0; i < count; i++) {
        if (bytes[i] != '\n' && length < 64) {
            line[length++] = (char)bytes[i];
            continue;
        }
        length = wire_finish(length, line, true);
        for (size_t sent = 0; sent < length; sent++)
            tick(&bench, (uint8_t)line[sent]);
        length = 0;
    }
    for (int i = 0; i <= LONGEST_MOVE; i++)
        tick(&bench, -1);
    return 0;
}
