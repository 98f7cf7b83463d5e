#include "worlds/world.h"

#include "body/handle.h"

#include <string.h>

const ppl_setting_info ppl_no_settings[] = {{0}};

void *ppl_world_new(size_t size, ppl_map *map, ppl_seed seed)
{
    ppl_world *const world = calloc(1, size);
    if (world)
        *world = (ppl_world){.noise = ppl_random_start(seed, PPL_RANDOM_BODY), .map = map};
    else
        ppl_map_free(map);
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
    ppl_map_free(world->map);
    free(world->tiles);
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

void ppl_world_rewind(void *self, ppl_seed seed)
{
    ppl_world *const world = self;
    world->noise = ppl_random_start(seed, PPL_RANDOM_BODY);
    world->state = 0;
}

const char *ppl_heading_name(void *self, uint32_t heading)
{
    (void)self;
    return ppl_heading_word(heading);
}

const char *ppl_move_name(void *self, uint32_t move)
{
    (void)self;
    static const char *const names[PPL_MOVES] = {"forward", "left", "right"};
    return names[move];
}

static ppl_cell cell_of(const ppl_world *world, uint32_t state)
{
    const uint32_t place = world->turns ? state / PPL_HEADINGS : state;
    return world->tiles ? (ppl_cell){world->tiles[place].x, world->tiles[place].y}
                        : ppl_map_cell(world->map, place);
}

/* With a comma after it. A checkpoint names every cell, and printf would add a third to its cost.
 */
static char *put_coordinate(char *end, uint32_t number)
{
    uint32_t power = 1;
    while (power <= number / 10)
        power *= 10;
    for (; power > 0; power /= 10)
        *end++ = (char)('0' + number / power % 10);
    *end = ',';
    return end + 1;
}

const char *ppl_world_state_name(void *self, uint32_t state)
{
    ppl_world *const world = self;
    const ppl_cell cell = cell_of(world, state);
    char *end = put_coordinate(put_coordinate(world->name, cell.x), cell.y);
    if (world->turns)
        end = stpcpy(end, ppl_heading_word(state % PPL_HEADINGS)) + 1;
    end[-1] = '\0';
    return world->name;
}

void ppl_world_locate(void *self, ppl_place *place)
{
    const ppl_world *const world = self;
    const ppl_cell cell = cell_of(world, world->state);
    *place = (ppl_place){cell.x, cell.y, world->turns ? 90.0 * (world->state % PPL_HEADINGS) : 0};
}

ppl_status ppl_parse_sizes(const char *usage, const char *argument, uint32_t *first,
                           uint32_t *second, ppl_error *error)
{
    if (argument && !(ppl_parse_pair(argument, "xX", first, second) && *first > 0 && *second > 0))
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s: '%s' is not two whole numbers above 0, such as 8x4", usage, argument);
    return PPL_OK;
}

void ppl_world_add_outcome(ppl_world *world, ppl_outcomes *found, uint32_t state,
                           double probability)
{
    uint32_t count = found->count;
    uint32_t i = 0;
    while (i < count && world->few_states[i] != state)
        i++;
    if (i < count) {
        world->few_probabilities[i] += probability;
    } else if (probability > 0) {
        world->few_states[count] = state;
        world->few_probabilities[count++] = probability;
    }
    *found = (ppl_outcomes){count, world->few_states, world->few_probabilities};
}
