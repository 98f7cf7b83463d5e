#include "common/study.h"

#include "common/host.h"
#include "common/program.h"
#include "common/types.h"

#include <math.h>
#include <ppl/replay.h>
#include <string.h>
#include <unistd.h>

enum { MOST_AGENTS = 64, MOST_GROUPS = 16, BAR_WIDTH = 40, TICKS_BEFORE_BAR = 3 };

const ppl_setting_info result_options[] = {
    {"agent", "NAME", NULL, "an agent that --help lists (the first); list several to compare them",
     0, PPL_SETTING_TEXT, 0, 0},
    {"json", NULL, NULL, "print the results as one JSON object", 0, PPL_SETTING_FLAG, 0, 0},
    {0}};

const ppl_agent_type *const *offered_agents(const char *library_names)
{
    const ppl_agent_type **const agents = lasting(MOST_AGENTS + 1, sizeof(const ppl_agent_type *));
    size_t count = 0;
    for (; library_names; count++)
        agents[count] = ppl_agent_type_named(take_item(&library_names));
    const ppl_agent_type *type = NULL;
    for (uint32_t i = 0; count < MOST_AGENTS && (type = ppl_registry_agent_at(plugin_types(), i));
         i++)
        if (!ppl_agent_type_named(type->name))
            agents[count++] = type;
    return agents;
}

const struct option_group *with_agents(const struct option_group *groups,
                                       const ppl_agent_type *const *agents)
{
    struct option_group *const all = lasting(MOST_GROUPS + MOST_AGENTS + 1, sizeof *all);
    struct option_group *next = all;
    while (groups->title)
        *next++ = *groups++;
    for (; *agents; agents++)
        *next++ = (struct option_group){
            lasting_text("Agent %s", (*agents)->name), (*agents)->settings, (*agents)->name,
            .summary = lasting_text("agent: %s",
                                    (*agents)->summary ? (*agents)->summary : "from a plug-in")};
    return all;
}

static const ppl_agent_type *agent_named(const ppl_agent_type *const *agents, const char *name)
{
    const char *choices = "";
    for (; *agents; agents++) {
        if (strcmp((*agents)->name, name) == 0)
            return *agents;
        choices = lasting_text("%s%s%s", choices, choices[0] ? ", " : "", (*agents)->name);
    }
    refuse("--agent: there is no \"%s\"; the agents are %s", name, choices);
}

/* Each agent that is named takes its own options. One that none of them takes is refused. */
static void add_variants(const struct command_line *line, const ppl_agent_type *const *agents,
                         ppl_study *study)
{
    const char *list = given_value(line, "agent");
    const bool is_saved_one = !list && given_value(line, "resume");
    ppl_variant *const variants = lasting(list ? strlen(list) + 1 : 1, sizeof *variants);
    study->variants = variants;
    do {
        const ppl_agent_type *const type = list ? agent_named(agents, take_item(&list)) : agents[0];
        variants[study->variant_count++] =
            (ppl_variant){is_saved_one ? NULL : type->name, given_for(line, type->settings)};
    } while (list);

    for (; *agents; agents++)
        for (const ppl_setting *given = given_for(line, (*agents)->settings); given->name;
             given++) {
            size_t taker = 0;
            while (taker < study->variant_count &&
                   !ppl_settings_value(variants[taker].settings, given->name))
                taker++;
            if (is_saved_one)
                variants->settings =
                    overlay(variants->settings, (const ppl_setting[]){*given, {NULL, NULL}});
            else if (taker == study->variant_count)
                refuse("--%s is an option of --agent %s", given->name, (*agents)->name);
        }
}

static void draw_bar(void *user, double share)
{
    (void)user;
    static int ticks;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)(fmin(share, 1) * BAR_WIDTH));
    if (++ticks > TICKS_BEFORE_BAR)
        fprintf(stderr, share < 1 ? "\r[%-*s] %3d%%" : "\r\033[K", BAR_WIDTH, bar,
                (int)(100 * share));
}

/* The plug-ins, and the files that results and messages go to, must not be written over either. */
static const char *const *spared_files(const struct command_line *line)
{
    const char **const paths = lasting(line->given_count + 3, sizeof(const char *));
    size_t count = 0;
    for (const ppl_setting *given = line->given; given->name; given++)
        if (strcmp(given->name, "plugin") == 0)
            paths[count++] = given->value;
    paths[count++] = "/dev/stdout";
    paths[count] = "/dev/stderr";
    return paths;
}

int conduct(const struct command_line *line, const ppl_agent_type *const *agents, ppl_study study,
            void (*summarise)(const ppl_results *results))
{
    study.size = sizeof study;
    study.settings = given_for(line, ppl_study_settings(study.in_trials));
    study.body_settings = overlay(given_for_body(line),
                                  study.in_trials ? NULL : given_for(line, ppl_replay_settings()));
    study.host = make_host(line, given_value(line, "body"));
    study.registry = plugin_types();
    study.spared = spared_files(line);
    study.notice = pass_on;
    study.progress = isatty(STDERR_FILENO) && !study.on_step ? draw_bar : NULL;
    add_variants(line, agents, &study);
    const bool as_json = given_flag(line, "json");

    ppl_error error = {""};
    ppl_results *results = NULL;
    ppl_status status = ppl_study_run(&study, &results, &error);
    if (status == PPL_OK && as_json)
        status = ppl_results_write_json(results, stdout, &error);
    else if (status == PPL_OK)
        summarise(results);
    ppl_results_free(results);
    return finish(status, &error);
}

const char *mean_text(const ppl_results *results, size_t variant, const char *name, size_t position)
{
    const ppl_tally tally = ppl_results_tally(results, variant, name, position);
    const double margin = ppl_tally_margin(&tally);
    if (isnan(tally.mean))
        return "unknown";
    if (!(margin > 0))
        return lasting_text(fabs(tally.mean) >= 1000 ? "%.0f" : "%.4g", tally.mean);
    const int decimals = (int)fmin(fmax(1 - floor(log10(margin)), 0), 9);
    return lasting_text("%.*f +/- %.*f", decimals, tally.mean, decimals, margin);
}

void print_runs(const ppl_results *results, int indent)
{
    if (ppl_results_runs(results) > 1)
        printf("%-*s%llu; means with 95%% confidence intervals\n", indent,
               "Runs:", (unsigned long long)ppl_results_runs(results));
}
