/* Saving and loading a memory of situations. Whatever can be worked out again is left out. */
#include "situations/store.h"

static void transfer_count(ppl_archive *archive, double *count)
{
    ppl_archive_real(archive, count, 0, 0x1p53);
}

static void transfer_situation(ppl_situations *memory, uint32_t number, ppl_archive *archive)
{
    const bool reading = ppl_archive_is_reading(archive);
    ppl_situation *situation = &memory->situations[number];
    if (reading) {
        situation->total = 0;
        memory->count++;
    }
    ppl_archive_u64(archive, &situation->held_at);
    ppl_archive_real(archive, &situation->belief, 0, 1);
    for (uint32_t next = 0; next < memory->slots; next++)
        transfer_count(archive, &ppl_situation_followers(memory, number)[next]);
    for (uint32_t cue = 0; cue < memory->options.cues; cue++) {
        for (uint32_t category = 0; category < memory->options.categories; category++) {
            uint64_t count = (uint64_t)ppl_situation_row(memory, number, cue)[category];
            ppl_archive_u64(archive, &count);
            if (reading && count > UINT64_C(1) << 53)
                ppl_archive_fail(archive, PPL_E_FORMAT, "a situation's count is too large");
            else if (reading)
                ppl_situations_add(memory, number, cue, category, (double)count);
        }
    }
}

static void transfer_window(ppl_situations *memory, ppl_archive *archive)
{
    uint32_t count = memory->recent_count;
    ppl_archive_index(archive, &memory->new_since, memory->options.window);
    ppl_archive_count(archive, &count, memory->current == PPL_NONE ? 0 : memory->options.window);
    for (uint32_t i = 0; i < count; i++) {
        ppl_recent seen = memory->recent[i];
        ppl_archive_index(archive, &seen.cue, memory->options.cues);
        ppl_archive_index(archive, &seen.category, memory->options.categories);
        if (ppl_archive_is_reading(archive))
            ppl_situations_remember(memory, seen.cue, seen.category);
    }
}

static void clear(ppl_situations *memory)
{
    for (uint32_t situation = 0; situation < memory->slots; situation++)
        if (memory->situations[situation].in_use)
            ppl_situations_forget(memory, situation);
    memory->recent_count = 0;
}

void ppl_situations_transfer(ppl_situations *memory, ppl_archive *archive)
{
    ppl_archive_match(archive, "categories", memory->options.categories);
    ppl_archive_match(archive, "cues", memory->options.cues);
    ppl_archive_match(archive, "capacity", memory->options.capacity);
    ppl_archive_match(archive, "window", memory->options.window);
    if (ppl_archive_is_reading(archive))
        clear(memory);

    ppl_archive_count(archive, &memory->slots, memory->options.capacity);
    for (uint32_t situation = 0; situation < memory->slots; situation++) {
        ppl_archive_bool(archive, &memory->situations[situation].in_use);
        if (memory->situations[situation].in_use)
            transfer_situation(memory, situation, archive);
    }
    if (memory->count > 0) {
        ppl_archive_index(archive, &memory->current, memory->slots);
        if (!ppl_situation_in_use(memory, memory->current))
            ppl_archive_fail(archive, PPL_E_FORMAT, "the current situation does not exist");
    }
    ppl_archive_u64(archive, &memory->clock);
    ppl_archive_real(archive, &memory->novelty, 0, 1);
    ppl_archive_index(archive, &memory->age, PPL_SITUATION_AGES);
    ppl_archive_real(archive, &memory->rhythm, 0, 1);
    for (int age = 0; age < PPL_SITUATION_AGES; age++) {
        transfer_count(archive, &memory->episodes[age]);
        ppl_archive_real(archive, &memory->changes[age], 0, memory->episodes[age]);
    }
    transfer_window(memory, archive);
}
