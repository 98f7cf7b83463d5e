/*
 * Saved explorers with hidden states, which are too large to keep as seeds. The first byte of the
 * input picks one. Each four after it are a place in its bytes, in 2^24 parts, and a new value.
 */
#include <ppl/ppl.h>
#include <stdlib.h>
#include <string.h>

enum { WORLDS = 2, LEARNING_STEPS = 300, FURTHER_STEPS = 4 };

static ppl_body *open_room(size_t world)
{
    const ppl_setting settings[] = {{"noise", world ? "0.1" : "0"}, {NULL, NULL}};
    ppl_body *body = NULL;
    if (ppl_body_open("room:3x2", settings, (ppl_seed){1, 0}, NULL, &body, NULL) != PPL_OK)
        abort();
    return body;
}

static ppl_status run(ppl_agent *agent, ppl_body *body, uint64_t steps)
{
    return ppl_run(agent, body, &(ppl_run_options){sizeof(ppl_run_options), .steps = steps}, NULL);
}

static ppl_archive *learn(size_t world)
{
    ppl_body *const body = open_room(world);
    ppl_agent *agent = NULL;
    ppl_archive *saved = NULL;
    if (ppl_agent_new(ppl_explorer_type(), ppl_body_describe(body), NULL, (ppl_seed){1, 0}, &agent,
                      NULL) != PPL_OK ||
        run(agent, body, LEARNING_STEPS) != PPL_OK ||
        ppl_archive_new_writer(&saved, NULL) != PPL_OK ||
        ppl_agent_save(agent, saved, NULL) != PPL_OK)
        abort();
    ppl_agent_free(agent);
    ppl_body_free(body);
    return saved;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const size_t world = size ? bytes[0] % WORLDS : 0;
    static ppl_archive *saved[WORLDS];
    if (!saved[world])
        saved[world] = learn(world);
    size_t length = 0;
    const void *const whole = ppl_archive_bytes(saved[world], &length);
    uint8_t *const damaged = malloc(length);
    if (!damaged)
        abort();
    memcpy(damaged, whole, length);
    for (size_t i = 1; i + 4 <= size; i += 4) {
        const uint64_t place = (uint64_t)bytes[i] << 16 | bytes[i + 1] << 8 | bytes[i + 2];
        damaged[place * length >> 24] = bytes[i + 3];
    }

    ppl_body *const body = open_room(world);
    ppl_archive *reader = NULL;
    ppl_agent *agent = NULL;
    if (ppl_archive_new_reader(length, damaged, &reader, NULL) == PPL_OK &&
        ppl_agent_load(reader, NULL, &agent, NULL) == PPL_OK)
        run(agent, body, FURTHER_STEPS);
    ppl_body_free(body);
    ppl_agent_free(agent);
    ppl_archive_free(reader);
    free(damaged);
    return 0;
}
