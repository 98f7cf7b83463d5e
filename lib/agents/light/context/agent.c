/* The context agent's callbacks and public calls. */
#include "agents/light/context/finder.h"

#include "base/check.h"

#include <stdlib.h>

static const ppl_setting_info SETTINGS[] = {
    {"situations", "N", "16", "the most lamps to remember; the stalest makes way for a new one",
     offsetof(ppl_finder, capacity), PPL_SETTING_U32, 1, PPL_MAX_SITUATIONS},
    {0}};

static void destroy(void *self)
{
    ppl_finder *finder = self;
    for (uint32_t i = 0; finder->lamps && i < finder->capacity; i++)
        free(finder->lamps[i].steps);
    free(finder->lamps);
    free(finder->likelihoods);
    free(finder->sensor.dark);
    free(finder->trace_names);
    free(finder->map.cells);
    free(finder->route.moves);
    free(finder->optimistic);
    ppl_bfs_release(&finder->search);
    ppl_situations_free(finder->situations);
    free(finder);
}

static ppl_status equip(ppl_finder *finder, const ppl_setting *settings, ppl_error *error)
{
    PPL_TRY(ppl_settings_read(SETTINGS, settings, finder, error));
    const ppl_situations_options options = {.size = sizeof options,
                                            .categories = finder->sensor.categories,
                                            .cues = PPL_VIEWS,
                                            .capacity = finder->capacity};
    PPL_TRY(ppl_situations_new(&options, &finder->situations, error));
    finder->lamps = calloc(finder->capacity, sizeof *finder->lamps);
    finder->likelihoods = calloc(finder->capacity, sizeof *finder->likelihoods);
    finder->sensor.dark = calloc(finder->sensor.categories + 1, sizeof *finder->sensor.dark);
    finder->trace_names = ppl_finder_trace_names(finder->sensor.categories);
    if (!finder->lamps || !finder->likelihoods || !finder->sensor.dark || !finder->trace_names)
        return PPL_OUT_OF_MEMORY(error);
    ppl_light_sensor_calibrate(&finder->sensor);
    return PPL_OK;
}

static ppl_status create(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error)
{
    const uint32_t needed = PPL_BODY_POSE | PPL_BODY_OBSTACLE | PPL_BODY_EPISODES;
    if ((info->traits & needed) != needed || info->actions != 3 || info->categories < 2)
        return PPL_FAIL(error, PPL_E_UNSUPPORTED,
                        "the context agent needs a grid robot with a light sensor, an obstacle "
                        "sensor and trials, such as corridors");
    ppl_finder *finder = malloc(sizeof *finder);
    if (!finder)
        return PPL_OUT_OF_MEMORY(error);
    *finder = (ppl_finder){.sensor.categories = info->categories,
                           .random = ppl_random_start(seed, PPL_RANDOM_AGENT),
                           .wall_threshold = 1,
                           .predicted = 1,
                           .sighting.ratio = 1,
                           .expected = PPL_NONE,
                           .target = PPL_NONE,
                           .choice.move = PPL_NONE,
                           .taken.move = PPL_NONE};
    const ppl_status status = equip(finder, settings, error);
    if (status == PPL_OK)
        *self = finder;
    else
        destroy(finder);
    return status;
}

static void sense(ppl_finder *finder, uint32_t move, const ppl_observation *seen, bool at_lit_lamp)
{
    ppl_finder_sense_walls(finder, move, seen);
    ppl_finder_sense_light(finder, seen->light, at_lit_lamp);
    if (at_lit_lamp)
        finder->unfinished = false;
    else if (finder->target == PPL_NONE)
        ppl_finder_note_darkness(finder, seen->light);
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    ppl_finder *finder = self;
    PPL_TRY(ppl_finder_prepare(finder, seen, error));

    /* After a trial that was cut short, the search goes on where it left off. */
    if (finder->unfinished)
        finder->carried = true;
    else
        ppl_finder_begin_sweep(finder);
    ppl_situations_begin(finder->situations);
    finder->start = seen->pose;
    finder->reading_count = 0;
    finder->sighting.ratio = 1;
    finder->target = finder->choice.move = PPL_NONE;
    finder->survey_threshold = 0;

    sense(finder, PPL_NONE, seen, false);
    finder->expected = ppl_situations_believed(finder->situations);
    return PPL_OK;
}

static ppl_status choose(void *self, uint32_t *action, ppl_error *error)
{
    ppl_finder *finder = self;
    if (finder->choice.move == PPL_NONE)
        PPL_TRY(ppl_finder_choose(finder, error));
    *action = finder->choice.move;
    return PPL_OK;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          ppl_error *error)
{
    ppl_finder *finder = self;
    PPL_TRY(ppl_finder_prepare(finder, seen, error));
    sense(finder, action, seen, seen->episode_end);
    finder->taken = finder->choice;
    if (action != finder->choice.move)
        finder->taken.move = PPL_NONE;
    finder->choice.move = PPL_NONE;
    return PPL_OK;
}

static const char *const *trace_names(const void *self)
{
    return ((const ppl_finder *)self)->trace_names;
}

static const char *const *measure_names(const void *self)
{
    (void)self;
    static const char *const names[] = {"situations", NULL};
    return names;
}

static void measure(const void *self, double *values)
{
    values[0] = ((const ppl_finder *)self)->lamp_count;
}

const ppl_agent_type *ppl_context_agent_type(void)
{
    static const ppl_agent_type type = {
        .size = sizeof type,
        .name = "context",
        .summary = "maps the walls, remembers each lamp, and plans where to look first",
        .settings = SETTINGS,
        .create = create,
        .destroy = destroy,
        .begin = begin,
        .choose = choose,
        .observe = observe,
        .reserve = ppl_finder_reserve,
        .transfer = ppl_finder_transfer,
        .trace_names = trace_names,
        .trace = ppl_finder_trace,
        .measure_names = measure_names,
        .measure = measure};
    return &type;
}

const ppl_situations *ppl_context_agent_situations(const ppl_agent *agent)
{
    const ppl_finder *finder = ppl_agent_self(agent, ppl_context_agent_type());
    return finder ? finder->situations : NULL;
}

bool ppl_context_agent_lamp(const ppl_agent *agent, uint32_t situation, int32_t *x, int32_t *y)
{
    const ppl_finder *finder = ppl_agent_self(agent, ppl_context_agent_type());
    if (!finder || situation >= finder->lamp_count)
        return false;
    *x = finder->lamps[situation].cell.x;
    *y = finder->lamps[situation].cell.y;
    return true;
}
