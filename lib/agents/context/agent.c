/* The context agent's callbacks and public calls. */
#include "agents/context/scout.h"

#include "base/check.h"

#include <stdlib.h>

static const ppl_setting_info SETTINGS[] = {
    {"situations", "N", "16", "the most lamps to remember; the stalest makes way for a new one",
     offsetof(ppl_scout, capacity), PPL_SETTING_U32, 1, PPL_MAX_SITUATIONS},
    {0}};

static void destroy(void *self)
{
    ppl_scout *scout = self;
    for (uint32_t i = 0; scout->lamps && i < scout->capacity; i++)
        free(scout->lamps[i].steps);
    free(scout->lamps);
    free(scout->likelihoods);
    free(scout->dark);
    free(scout->trace_names);
    free(scout->sketch.cells);
    free(scout->route.moves);
    free(scout->route.queue);
    free(scout->route.came);
    free(scout->hope_from);
    free(scout->hope_to);
    ppl_situations_free(scout->memory);
    free(scout);
}

static ppl_status equip(ppl_scout *scout, const ppl_setting *settings, ppl_error *error)
{
    PPL_TRY(ppl_settings_read(SETTINGS, settings, scout, error));
    const ppl_situations_options options = {.size = sizeof options,
                                            .categories = scout->categories,
                                            .cues = PPL_VIEWS,
                                            .capacity = scout->capacity};
    PPL_TRY(ppl_situations_new(&options, &scout->memory, error));
    scout->lamps = calloc(scout->capacity, sizeof *scout->lamps);
    scout->likelihoods = calloc(scout->capacity, sizeof *scout->likelihoods);
    scout->dark = calloc(scout->categories + 1, sizeof *scout->dark);
    scout->trace_names = ppl_scout_trace_names(scout->categories);
    if (!scout->lamps || !scout->likelihoods || !scout->dark || !scout->trace_names)
        return PPL_OUT_OF_MEMORY(error);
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
    ppl_scout *scout = malloc(sizeof *scout);
    if (!scout)
        return PPL_OUT_OF_MEMORY(error);
    *scout = (ppl_scout){.categories = info->categories,
                         .random = ppl_random_start(seed, PPL_RANDOM_AGENT),
                         .sure = 1,
                         .chance = 1,
                         .lead_ratio = 1,
                         .expected = PPL_NONE,
                         .target = PPL_NONE,
                         .choice.move = PPL_NONE,
                         .taken.move = PPL_NONE};
    const ppl_status status = equip(scout, settings, error);
    if (status == PPL_OK)
        *self = scout;
    else
        destroy(scout);
    return status;
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    ppl_scout *scout = self;
    PPL_TRY(ppl_scout_prepare(scout, seen, error));

    /* After a trial that was cut short, the search goes on where it left off. */
    if (scout->unfinished)
        scout->carried = true;
    else
        ppl_scout_begin_sweep(scout);
    ppl_situations_begin(scout->memory);
    scout->start = seen->pose;
    scout->reading_count = 0;
    scout->lead_ratio = 1;
    scout->target = scout->choice.move = PPL_NONE;
    scout->marked = false;

    ppl_scout_sense_walls(scout, PPL_NONE, seen);
    ppl_scout_sense_light(scout, seen->light, false);
    scout->expected = ppl_situations_believed(scout->memory);
    return PPL_OK;
}

static ppl_status choose(void *self, uint32_t *action, ppl_error *error)
{
    ppl_scout *scout = self;
    if (scout->choice.move == PPL_NONE)
        PPL_TRY(ppl_scout_choose(scout, error));
    *action = scout->choice.move;
    return PPL_OK;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          ppl_error *error)
{
    ppl_scout *scout = self;
    PPL_TRY(ppl_scout_prepare(scout, seen, error));
    ppl_scout_sense_walls(scout, action, seen);
    ppl_scout_sense_light(scout, seen->light, seen->episode_end);
    scout->taken = scout->choice;
    if (action != scout->choice.move)
        scout->taken.move = PPL_NONE;
    scout->choice.move = PPL_NONE;
    return PPL_OK;
}

static ppl_status reserve(void *self, uint32_t states, uint32_t transitions, ppl_error *error)
{
    (void)transitions;
    /* The margins of a small map take more room than the map. */
    const uint64_t area = 2 * (uint64_t)states + 256;
    return ppl_scout_make_room(self, area < PPL_CONTEXT_MAX_CELLS ? area : PPL_CONTEXT_MAX_CELLS,
                               PPL_MAX_SITUATIONS, error);
}

static const char *const *trace_names(const void *self)
{
    return ((const ppl_scout *)self)->trace_names;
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
        .reserve = reserve,
        .transfer = ppl_scout_transfer,
        .trace_names = trace_names,
        .trace = ppl_scout_trace};
    return &type;
}

const ppl_situations *ppl_context_agent_situations(const ppl_agent *agent)
{
    const ppl_scout *scout = ppl_agent_self(agent, ppl_context_agent_type());
    return scout ? scout->memory : NULL;
}

bool ppl_context_agent_lamp(const ppl_agent *agent, uint32_t situation, int32_t *x, int32_t *y)
{
    const ppl_scout *scout = ppl_agent_self(agent, ppl_context_agent_type());
    if (!scout || situation >= scout->lamp_count)
        return false;
    *x = scout->lamps[situation].cell.x;
    *y = scout->lamps[situation].cell.y;
    return true;
}
