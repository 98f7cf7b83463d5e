/* A plug-in with a body and an agent. It leaves a file behind, to show that it was loaded. */
#include <ppl/ppl.h>
#include <stdlib.h>

__attribute__((constructor)) static void leave_a_mark(void)
{
    fclose(fopen("loaded", "we"));
}

static ppl_status reset(void *self, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    seen->state = *(uint32_t *)self = 0;
    return PPL_OK;
}

static ppl_status act(void *self, uint32_t action, ppl_observation *seen, ppl_error *error)
{
    (void)error;
    seen->state = *(uint32_t *)self = (*(uint32_t *)self + action + 1) % 5;
    return PPL_OK;
}

static void transfer(void *self, ppl_archive *archive)
{
    ppl_archive_u32(archive, self);
}

static ppl_status open_dial(const char *argument, const ppl_setting *settings, ppl_seed seed,
                            const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)argument, (void)settings, (void)seed, (void)host;
    const ppl_body_type type = {sizeof type, reset, act, .destroy = free, .transfer = transfer};
    const ppl_body_info info = {.size = sizeof info, .states = 5, .actions = 2};
    return ppl_body_new(&type, &info, calloc(1, sizeof(uint32_t)), body, error);
}

static const ppl_setting_info favourite[] = {
    {"favourite", "A", "0", "the action to take", 0, PPL_SETTING_U32, 0, 1}, {0}};

static ppl_status create(const ppl_body_info *info, const ppl_setting *settings, ppl_seed seed,
                         void **self, ppl_error *error)
{
    (void)info, (void)seed;
    return ppl_settings_read(favourite, settings, *self = calloc(1, sizeof(uint32_t)), error);
}

static ppl_status begin(void *self, const ppl_observation *seen, ppl_error *error)
{
    (void)self, (void)seen, (void)error;
    return PPL_OK;
}

static ppl_status choose(void *self, uint32_t *action, ppl_error *error)
{
    (void)error;
    *action = *(uint32_t *)self;
    return PPL_OK;
}

static ppl_status observe(void *self, uint32_t action, const ppl_observation *seen,
                          ppl_error *error)
{
    (void)action;
    return begin(self, seen, error);
}

static const ppl_body_kind dial = {.size = sizeof dial, .name = "dial", .open = open_dial};
static const ppl_agent_type stubborn = {
    sizeof stubborn, "stubborn", NULL,    favourite,           create, free,
    begin,           choose,     observe, .transfer = transfer};
static const ppl_body_kind *const bodies[] = {&dial, NULL};
static const ppl_agent_type *const agents[] = {&stubborn, NULL};

const ppl_registry ppl_plugin = {.size = sizeof ppl_plugin, .agents = agents, .bodies = bodies};
