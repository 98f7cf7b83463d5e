#include "ev3/emulator/firmware.h"

#include <string.h>

enum { MAX_GLOBALS = 1021 };

static void append(ppl_ev3_bytes *queue, size_t count, const uint8_t *bytes)
{
    if (count > sizeof queue->at - queue->count)
        return;
    memcpy(queue->at + queue->count, bytes, count);
    queue->count += count;
}

static void drop(ppl_ev3_bytes *queue, size_t count)
{
    queue->count -= count;
    memmove(queue->at, queue->at + count, queue->count);
}

void ppl_ev3_firmware_connect(ppl_ev3_firmware *firmware, const ppl_ev3_machine *machine)
{
    /* The answer to an earlier program's reading, under the counter 0: 12.0 as a float. */
    static const uint8_t leftover[] = {7, 0, 0, 0, EV3_SUCCESS, 0, 0, 0x40, 0x41};
    firmware->inbox.count = firmware->outbox.count = 0;
    firmware->hang_up = firmware->holding = false;
    if (machine->faults[EV3_FAULT_LEFTOVER])
        append(&firmware->outbox, sizeof leftover, leftover);
}

void ppl_ev3_firmware_feed(ppl_ev3_firmware *firmware, size_t count, const uint8_t *bytes)
{
    append(&firmware->inbox, count, bytes);
}

void ppl_ev3_firmware_feed_report(ppl_ev3_firmware *firmware, ppl_ev3_machine *machine,
                                  size_t count, const uint8_t *report)
{
    machine->truth.hazards += firmware->inbox.count > 0;
    firmware->inbox.count = 0;
    if (count >= 2 && 2 + ppl_ev3_load(report, 2) <= count)
        append(&firmware->inbox, 2 + ppl_ev3_load(report, 2), report);
}

/* Spoils the reply to a move, as the faults that are on would have it. */
static void spoil(ppl_ev3_firmware *firmware, ppl_ev3_machine *machine, ppl_ev3_bytes *reply)
{
    firmware->holding = ppl_ev3_machine_strike(machine, EV3_FAULT_LATE);
    firmware->hang_up = ppl_ev3_machine_strike(machine, EV3_FAULT_HANG_UP);
    if (ppl_ev3_machine_strike(machine, EV3_FAULT_CUT))
        reply->count = 3;
    if (ppl_ev3_machine_strike(machine, EV3_FAULT_GARBLE))
        reply->at[1] = 0xFF;
    if (ppl_ev3_machine_strike(machine, EV3_FAULT_REFUSE))
        reply->at[EV3_TYPE_AT] = EV3_FAILURE;
}

static void answer(ppl_ev3_firmware *firmware, ppl_ev3_machine *machine, uint8_t type)
{
    const ppl_ev3_program *program = &firmware->program;
    if (program->frame[EV3_TYPE_AT] != EV3_REPLY_WANTED || machine->faults[EV3_FAULT_SILENT])
        return;
    ppl_ev3_bytes *reply = &firmware->last_reply;
    if (machine->faults[EV3_FAULT_MERGE])
        append(&firmware->outbox, reply->count, reply->at);

    reply->count = EV3_REPLY_HEADER;
    ppl_ev3_store(reply->at, 2, (uint32_t)(EV3_REPLY_HEADER - 2 + program->global_count));
    memcpy(reply->at + EV3_COUNTER_AT, program->frame + EV3_COUNTER_AT, 2);
    reply->at[EV3_TYPE_AT] = type;
    append(reply, program->global_count, program->globals);
    firmware->holding = false;
    if (firmware->moved)
        spoil(firmware, machine, reply);
    append(&firmware->outbox, reply->count, reply->at);
}

static void begin(ppl_ev3_firmware *firmware, ppl_ev3_machine *machine, size_t size)
{
    const uint8_t *frame = firmware->inbox.at;
    machine->truth.commands++;
    firmware->moved = false;
    /* System commands, which move files, are not emulated. */
    if (size > EV3_TYPE_AT && frame[EV3_TYPE_AT] & ~EV3_NO_REPLY)
        return;
    /* The firmware's error path for these never turns reading back on. */
    firmware->deaf =
        size <= EV3_REQUEST_HEADER || ppl_ev3_load(frame + EV3_MEMORY_AT, 2) % 1024 > MAX_GLOBALS;
    firmware->running =
        !firmware->deaf && ppl_ev3_program_load(&firmware->program, size, frame, machine->now_ms);
    machine->truth.hazards += !firmware->running;
    if (!firmware->running && !firmware->deaf)
        answer(firmware, machine, EV3_FAILURE);
}

void ppl_ev3_firmware_work(ppl_ev3_firmware *firmware, ppl_ev3_machine *machine)
{
    ppl_ev3_bytes *inbox = &firmware->inbox;
    for (;;) {
        if (firmware->running) {
            const uint64_t moves = machine->truth.moves;
            firmware->running = !ppl_ev3_program_run(&firmware->program, machine);
            firmware->moved |= machine->truth.moves != moves;
            if (firmware->running)
                return;
            answer(firmware, machine, EV3_SUCCESS);
        }
        if (firmware->deaf || inbox->count < 2)
            return;
        const size_t size = 2 + ppl_ev3_load(inbox->at, 2);
        if (size > EV3_MAX_FRAME) {
            machine->truth.hazards++;
            inbox->count = 0;
        }
        if (inbox->count < size)
            return;
        begin(firmware, machine, size);
        drop(inbox, size);
    }
}

size_t ppl_ev3_firmware_take(ppl_ev3_firmware *firmware, const ppl_ev3_machine *machine,
                             size_t capacity, uint8_t *bytes)
{
    size_t count = firmware->holding ? 0 : firmware->outbox.count;
    if (machine->faults[EV3_FAULT_SPLIT])
        capacity = 1 + count % 3;
    count = count < capacity ? count : capacity;
    memcpy(bytes, firmware->outbox.at, count);
    drop(&firmware->outbox, count);
    return count;
}
