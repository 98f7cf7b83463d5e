/* ppl-learn: find a light, trial after trial, while the lit lamp changes. */
#include "common/host.h"
#include "learn/learn.h"

#include <string.h>

#define ROW(...) OPTION(struct learn_config, __VA_ARGS__)
static const ppl_setting_info learn_options[] = {
    ROW(agent, "agent", "NAME", "context", TEXT, 0, 0,
        "one of the agents below; list several to compare them"),
    ROW(trials, "trials", "N", "45", U32, 1, 1e7, "times to seek the light"),
    ROW(max_steps, "max-steps", "N", NULL, U64, 1, 1e15,
        "give a trial up after so many actions (100 for each pose and at least 10000)"),
    ROW(watch, "watch", NULL, NULL, FLAG, 0, 0, "show the map, the robot and its belief, live"),
    {0}};

enum { MOST_GROUPS = 32 };

static const ppl_agent_type *seeker_at(uint32_t index)
{
    const ppl_agent_type *type = NULL;
    for (uint32_t i = 0; (type = ppl_agent_type_at(i)); i++)
        if (type != ppl_explorer_type() && index-- == 0)
            break;
    return type;
}

static const ppl_agent_type *seeker_named(const char *name)
{
    const char *choices = "";
    for (uint32_t i = 0; seeker_at(i); i++) {
        if (strcmp(seeker_at(i)->name, name) == 0)
            return seeker_at(i);
        choices = lasting_text("%s%s%s", choices, i ? ", " : "", seeker_at(i)->name);
    }
    refuse("--agent: there is no \"%s\"; the agents are %s", name, choices);
}

const ppl_setting *given_for_seekers(const struct command_line *line)
{
    const ppl_setting *all = NULL;
    for (uint32_t i = 0; seeker_at(i); i++)
        for (const ppl_setting *given = given_for(line, seeker_at(i)->settings); given->name;
             given++)
            all = with_setting(all, given->name, given->value);
    return all;
}

/* Refuses an option that belongs to none of the agents chosen, rather than ignore it. */
static void refuse_stray_options(const struct study *study)
{
    for (uint32_t i = 0; seeker_at(i); i++)
        for (const ppl_setting *given = given_for(study->line, seeker_at(i)->settings); given->name;
             given++) {
            bool taken = false;
            for (size_t variant = 0; variant < study->variant_count; variant++)
                taken |= setting_value(study->variants[variant].settings, given->name) != NULL;
            if (!taken)
                refuse("--%s is an option of --agent %s", given->name, seeker_at(i)->name);
        }
}

static void make_variants(struct study *study, const char *agents)
{
    for (size_t i = 0; i < study->variant_count; i++) {
        const ppl_agent_type *const type = seeker_named(list_item(agents, i));
        study->variants[i] = (struct variant){
            .name = type->name, .type = type, .settings = given_for(study->line, type->settings)};
    }
    if (!study->config.resume)
        refuse_stray_options(study);
}

int main(int argc, char **argv)
{
    struct option_group groups[MOST_GROUPS + 1] = {
        {"Running", study_options}, {"Seeking", learn_options}, {"Robots", host_options}};
    for (uint32_t i = 0, next = 3; seeker_at(i) && next < MOST_GROUPS; i++)
        groups[next++] = (struct option_group){
            lasting_text("Agent %s, %s", seeker_at(i)->name, seeker_at(i)->summary),
            seeker_at(i)->settings};
    const struct command command = {
        .usage = "ppl-learn [OPTION]...",
        .about = "Find a light, trial after trial, while the lit lamp changes.\n"
                 "With no options, run the two-corridor experiment.",
        .examples = "  ppl-learn --watch\n"
                    "  ppl-learn --agent context,dirichlet-q --noise 0.1 --runs 1000\n"
                    "  ppl-learn --body maze.txt --lamp 7,7 --lamp 15,0 --report maze.html\n"
                    "  ppl-learn --body ev3:usb --config robot.conf",
        .groups = groups,
        .opens_bodies = true};
    const struct command_line line = parse_command_line(&command, argc, argv);

    struct learn_config config = {0};
    read_options(&line, learn_options, &config);
    struct study study;
    study_read(&study, &line, "corridors", list_length(config.agent));
    make_variants(&study, config.agent);
    if (config.trials > MOST_VALUES / study.config.runs)
        refuse("--trials times --runs is over the limit of %d; split the study with --first-run",
               MOST_VALUES);
    /* On a map, the body is the robot with a light sensor. */
    if (ppl_settings_find(ppl_body_kind_of(study.body_spec, study.host)->settings, "robot") &&
        !given_value(&line, "robot"))
        study.body_settings = with_setting(study.body_settings, "robot", "light");
    study.run_job = seek;
    study.own = &config;
    study.owns_terminal = config.watch;

    ppl_error error = {""};
    const ppl_status status = study_run(&study, &error);
    if (status == PPL_OK && !study_print_json(&study))
        summarise(&study);
    return study_finish(&study, status, &error);
}
