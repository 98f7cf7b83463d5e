#include "hidden/world.h"

#include <math.h>

struct room room_of(uint64_t seed, double noise)
{
    struct room room = {ppl_random_start((ppl_seed){seed, 0}, PPL_RANDOM_WORLD), .noise = noise};
    for (uint32_t cell = 0; cell < CELLS; cell++)
        room.colour[cell] = ppl_draw_below(&room.random, COLOURS);
    room.belief[0] = 1;
    return room;
}

static uint32_t moved(uint32_t cell, uint32_t action)
{
    const uint32_t x = cell % WIDTH + (action == 1) - (action == 3);
    const uint32_t y = cell / WIDTH + (action == 2) - (action == 0);
    return x < WIDTH && y < HEIGHT ? y * WIDTH + x : cell;
}

static void filter(struct room *room, uint32_t action, uint32_t colour)
{
    double joint[CELLS] = {0};
    double probability = 0;
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        joint[moved(cell, action)] += room->belief[cell] * (1 - room->noise);
        joint[cell] += room->belief[cell] * room->noise;
    }
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        joint[cell] *= (room->colour[cell] == colour) * (1 - room->noise) + room->noise / COLOURS;
        probability += joint[cell];
    }
    for (uint32_t cell = 0; cell < CELLS; cell++)
        room->belief[cell] = joint[cell] / probability;
    room->true_bits -= log2(probability);
}

uint32_t room_step(struct room *room, ppl_observation *seen)
{
    static const char *const NAMES[COLOURS] = {"red", "green", "blue"};
    const uint32_t action = ppl_draw_below(&room->random, MOVES);
    if (ppl_draw_uniform(&room->random) >= room->noise)
        room->cell = moved(room->cell, action);
    const uint32_t colour = ppl_draw_uniform(&room->random) >= room->noise
                                ? room->colour[room->cell]
                                : ppl_draw_below(&room->random, COLOURS);
    filter(room, action, colour);
    *seen = (ppl_observation){.state = colour, .label = NAMES[colour]};
    return action;
}

ppl_model *model_of(const char *spec, uint32_t observations, uint32_t actions)
{
    const ppl_body_info info = {sizeof info, observations, .actions = actions};
    const ppl_model_setup setup = {.size = sizeof setup, .info = &info, .spec = spec};
    ppl_model *model = NULL;
    assert_ok(ppl_model_open(&setup, &model, &why));
    return model;
}

ppl_model *room_model(const char *spec, uint32_t observations)
{
    ppl_model *const model = model_of(spec, observations, MOVES);
    assert_ok(ppl_model_begin(model, &(ppl_observation){.label = "red"}, &why));
    return model;
}

double follow(ppl_model *model, struct room *room, uint32_t steps)
{
    double bits = 0;
    room->true_bits = 0;
    for (uint32_t t = 0; t < steps; t++) {
        ppl_observation seen;
        double probability = 0;
        const uint32_t action = room_step(room, &seen);
        assert_ok(ppl_model_learn(model, action, &seen, &probability, &why));
        bits -= log2(probability);
    }
    room->true_bits /= steps;
    return bits / steps;
}
