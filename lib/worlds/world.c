#include "worlds/world.h"

#include "body/handle.h"

#include "base/grow.h"
#include "formats/pair.h"

#include <stdio.h>

const ppl_setting_info ppl_no_settings[] = {{0}};

void *ppl_world_new(size_t size, ppl_seed seed)
{
    ppl_world *const world = calloc(1, size);
    if (world)
        world->noise = ppl_random_start(seed, PPL_RANDOM_BODY);
    return world;
}

ppl_status ppl_world_finish(ppl_status status, const ppl_body_type *type, ppl_body_info info,
                            void *self, ppl_body **body, ppl_error *error)
{
    if (status != PPL_OK) {
        type->destroy(self);
        return status;
    }
    info.size = sizeof info;
    PPL_TRY(ppl_body_new(type, &info, self, body, error));
    (*body)->fingerprint = ((const ppl_world *)self)->fingerprint;
    return PPL_OK;
}

void ppl_world_destroy(void *self)
{
    ppl_world *const world = self;
    free(world->shapes);
    free(world);
}

ppl_status ppl_world_reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    ppl_world *const world = self;
    seen->state = world->state = world->start;
    return PPL_OK;
}

void ppl_world_jump(void *self, uint32_t state, ppl_observation *seen)
{
    ppl_world *const world = self;
    seen->state = world->state = state;
}

void ppl_world_transfer(void *self, ppl_archive *archive)
{
    ppl_world *const world = self;
    uint64_t fingerprint = world->fingerprint;
    ppl_archive_u64(archive, &fingerprint);
    if (fingerprint != world->fingerprint)
        ppl_archive_fail(archive, PPL_E_FORMAT,
                         "saved in a different world: the body, its file and its settings must be "
                         "the same, and for a generated world the seed and run too");
    ppl_archive_index(archive, &world->state, world->states);
    ppl_random_transfer(&world->noise, archive);
}

const char *ppl_heading_name(void *self, uint32_t heading)
{
    (void)self;
    static const char *const names[PPL_HEADINGS] = {"north", "east", "south", "west"};
    return names[heading];
}

const char *ppl_world_name_cell(ppl_world *world, ppl_cell cell, uint32_t heading)
{
    if (heading == PPL_NONE)
        snprintf(world->name, sizeof world->name, "%u,%u", cell.x, cell.y);
    else
        snprintf(world->name, sizeof world->name, "%u,%u,%s", cell.x, cell.y,
                 ppl_heading_name(world, heading));
    return world->name;
}

ppl_status ppl_parse_sizes(const char *usage, const char *argument, uint32_t *first,
                           uint32_t *second, ppl_error *error)
{
    if (argument && !(ppl_parse_pair(argument, "xX", first, second) && *first > 0 && *second > 0))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s: '%s' is not two whole numbers above 0, such as 8x4", usage, argument);
    return PPL_OK;
}

ppl_outcomes ppl_few_outcomes_add(ppl_few_outcomes *few, uint32_t state, double probability)
{
    uint32_t i = 0;
    while (i < few->count && few->states[i] != state)
        i++;
    if (i < few->count) {
        few->probabilities[i] += probability;
    } else if (probability > 0) {
        few->states[few->count] = state;
        few->probabilities[few->count++] = probability;
    }
    return (ppl_outcomes){few->count, few->states, few->probabilities};
}
