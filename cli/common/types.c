#include "common/types.h"

#include "common/program.h"

#include <dlfcn.h>
#include <ppl/ev3.h>
#include <ppl/link.h>
#include <string.h>

const ppl_setting_info plugin_options[] = {
    {"plugin", "FILE.so ...", NULL, "add your own priors, strategies, models, agents and bodies", 0,
     PPL_SETTING_TEXT, 0, 0},
    {0}};

static const ppl_registry *plugins;

enum list { PRIORS, STRATEGIES, MODELS, AGENTS, BODIES, LISTS };

/* Every table starts with its size and its name. */
struct named_table {
    size_t size;
    const char *name;
};

static const struct named_table *table_at(enum list list, uint32_t index)
{
    switch (list) {
    case PRIORS:
        return (const void *)ppl_registry_prior_at(plugins, index);
    case STRATEGIES:
        return (const void *)ppl_registry_strategy_at(plugins, index);
    case MODELS:
        return (const void *)ppl_registry_model_at(plugins, index);
    case AGENTS:
        return (const void *)ppl_registry_agent_at(plugins, index);
    default:
        return (const void *)every_kind()[index];
    }
}

/* A type that hid another would make the same command, or checkpoint, mean something else. */
static void check_names(const char *path)
{
    for (enum list list = 0; list < LISTS; list++)
        for (uint32_t i = 0; table_at(list, i); i++) {
            const struct named_table *const table = table_at(list, i);
            if (!table->size || !table->name)
                refuse("--plugin: a type in %s lacks its size or its name", path);
            for (uint32_t earlier = 0; earlier < i; earlier++)
                if (strcmp(table_at(list, earlier)->name, table->name) == 0)
                    refuse("--plugin: %s brings a second type called \"%s\"", path, table->name);
        }
}

static void load_plugin(const char *path)
{
    /* Without a slash, the loader would search the system's folders for it. */
    void *const handle = dlopen(strchr(path, '/') ? path : lasting_text("./%s", path), RTLD_NOW);
    if (!handle)
        refuse("--plugin: %s", dlerror());
    const ppl_registry *const types = dlsym(handle, "ppl_plugin");
    if (!types || types->size <= offsetof(ppl_registry, next))
        refuse("--plugin: %s does not define ppl_plugin, a ppl_registry with its size", path);
    for (const ppl_registry *part = types; part; part = part->next) {
        ppl_registry *const link = lasting(1, sizeof *link);
        memcpy(link, part, part->size < sizeof *link ? part->size : sizeof *link);
        link->size = sizeof *link;
        link->next = plugins;
        plugins = link;
    }
    check_names(path);
}

void load_plugins(int argc, char **argv)
{
    static const char joined[] = "--plugin=";
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strncmp(argv[i], joined, strlen(joined)) == 0)
            load_plugin(argv[i] + strlen(joined));
        else if (strcmp(argv[i], "--plugin") == 0 && i + 1 < argc)
            load_plugin(argv[++i]);
}

const ppl_registry *plugin_types(void)
{
    return plugins;
}

static const ppl_body_kind *const *join(const ppl_body_kind *const *first,
                                        const ppl_body_kind *const *second)
{
    size_t count = 0;
    size_t more = 0;
    while (first[count])
        count++;
    while (second && second[more])
        more++;
    const ppl_body_kind **const both = lasting(count + more + 1, sizeof(const ppl_body_kind *));
    for (size_t i = 0; i < count + more; i++)
        both[i] = i < count ? first[i] : second[i - count];
    return both;
}

const ppl_body_kind *const *driver_kinds(void)
{
    return join(ppl_link_kinds(), ppl_ev3_kinds());
}

const ppl_body_kind *const *every_kind(void)
{
    const ppl_body_kind *const *kinds = join(ppl_body_kinds(), driver_kinds());
    for (const ppl_registry *part = plugins; part; part = part->next)
        kinds = join(kinds, part->bodies);
    return kinds;
}
