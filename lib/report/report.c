/* The handle: its settings and its inputs. */
#include "report/series/series.h"

#include "base/grow.h"
#include "base/list.h"

#include <errno.h>
#include <math.h>
#include <sys/stat.h>

#define ROW(field, name, placeholder, fallback, type, min, max, help)                              \
    {                                                                                              \
        name, placeholder, fallback, help, offsetof(struct report_config, field),                  \
            PPL_SETTING_##type, min, max                                                           \
    }

const ppl_setting_info *ppl_report_settings(void)
{
    static const ppl_setting_info table[] = {
        ROW(title, "title", "TEXT", NULL, TEXT, 0, 0, "the page's heading"),
        ROW(run, "run", "K", NULL, U64, 0, 1e18,
            "the run that figures of one run show (the first)"),
        ROW(state_cut, "state-cut", "SHARE", NULL, REAL, 0, 1,
            "graphs drop states where the action had under this share of the most tries (0; for a "
            "RoMADS robot, 0.1)"),
        ROW(edge_cut, "edge-cut", "P", "0.1", REAL, 0, 1,
            "graphs drop edges less likely than this"),
        ROW(most_states, "most-states", "N", "100", U32, 1, 300,
            "graphs that are on no map keep at most this many states, the most tried"),
        ROW(apart, "apart", "N", "50", U32, 1, 1e5, "the actions between two models compared"),
        ROW(horizon, "horizon", "N", "10", U32, 1, 200, "the longest prediction that is scored"),
        ROW(prior, "prior", "NAME", NULL, TEXT, 0, 0,
            "the prior for learning again from a log that has no checkpoint (learned)"),
        ROW(axes, "axes", "SENSOR,SENSOR", NULL, TEXT, 0, 0,
            "the two sensors whose readings are drawn (the first real-valued ones)"),
        ROW(state, "state", "X,Y,HEADING", NULL, TEXT, 0, 0,
            "the seeker's pose to follow, such as 0,3,east (the start, and the first lamp)"),
        ROW(action, "action", "forward|left|right", NULL, CHOICE, 0, 0,
            "the move whose value is shown (the one most taken there)"),
        ROW(trials, "trials", "T,T...", NULL, TEXT, 0, 0,
            "up to 8 trials whose beliefs are shown (the first, around the first flip, the last)"),
        ROW(runs, "runs", "N", NULL, U64, 1, 1e7,
            "the runs of the whole study, so that missing last ones are found too"),
        ROW(first_run, "first-run", "K", NULL, U64, 0, 1e15, "the whole study's first run (0)"),
        {0}};
    return table;
}

static ppl_status read_pose(const char *list, ppl_place *pose, ppl_error *error)
{
    static const ppl_setting_info headings[] = {
        {"state", "north|east|south|west", NULL, "", 0, PPL_SETTING_CHOICE, 0, 0}, {0}};
    char item[64];
    PPL_TRY(ppl_parse_real("the X of state", ppl_take_item(&list, sizeof item, item), -1e9, 1e9,
                           &pose->x, error));
    PPL_TRY(ppl_parse_real("the Y of state", ppl_take_item(&list, sizeof item, item), -1e9, 1e9,
                           &pose->y, error));
    const ppl_setting given[] = {{"state", list ? list : "north"}, {NULL, NULL}};
    uint32_t heading = 0;
    PPL_TRY(ppl_settings_read(headings, given, &heading, error));
    pose->heading_degrees = 90.0 * heading;
    return PPL_OK;
}

static ppl_status read_config(const ppl_setting *settings, const ppl_registry *registry,
                              struct report_config *config, ppl_error *error)
{
    *config = (struct report_config){registry,     .state_cut = NAN,   .action = PPL_NONE,
                                     .run = UNSET, .first_run = UNSET, .pose = {NAN, NAN, NAN}};
    PPL_TRY(ppl_settings_read(ppl_report_settings(), settings, config, error));
    for (const char *list = config->trials; list;) {
        char item[64];
        list += strspn(list, " ");
        if (config->chosen_trial_count == MOST_CHOSEN_TRIALS)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "trials: at most %d", MOST_CHOSEN_TRIALS);
        PPL_TRY(ppl_parse_whole("trials", ppl_take_item(&list, sizeof item, item), 1, INT64_MAX,
                                &config->chosen_trials[config->chosen_trial_count++], error));
    }
    ppl_model *sample = NULL;
    if (config->prior)
        PPL_TRY(ppl_model_new_with(registry, 4, 1, config->prior, &sample, error));
    ppl_model_free(sample);
    return config->state ? read_pose(config->state, &config->pose, error) : PPL_OK;
}

ppl_status ppl_report_configure(ppl_report *report, const ppl_setting *settings, ppl_error *error)
{
    ppl_setting *copy = NULL;
    PPL_TRY(ppl_settings_copy(settings, &copy, error));
    struct report_config config;
    const ppl_status status = read_config(copy, report->config.registry, &config, error);
    ppl_settings_free(status == PPL_OK ? report->settings : copy);
    PPL_TRY(status);
    report->settings = copy;
    report->config = config;
    ppl_report_forget(report);
    return PPL_OK;
}

ppl_status ppl_report_new(ppl_report **report, ppl_error *error)
{
    *report = calloc(1, sizeof **report);
    return *report ? read_config(NULL, NULL, &(*report)->config, error) : PPL_OUT_OF_MEMORY(error);
}

void ppl_report_use_registry(ppl_report *report, const ppl_registry *registry)
{
    report->config.registry = registry;
}

void ppl_report_free(ppl_report *report)
{
    if (!report)
        return;
    ppl_report_forget(report);
    for (size_t i = 0; i < report->input_count; i++) {
        free(report->inputs[i].path);
        free(report->inputs[i].origin);
    }
    free(report->inputs);
    free(report->fits);
    ppl_settings_free(report->settings);
    free(report);
}

/* Cuts the extension off a path, and the run that the programs put before it, as in m.run3.ppl. */
static void cut_to_stem(char *path, bool has_run)
{
    char *const name = basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    dot = strrchr(name, '.');
    if (has_run && dot && dot > name && strncmp(dot, ".run", 4) == 0 && dot[4] &&
        !dot[4 + strspn(dot + 4, "0123456789")])
        *dot = '\0';
}

ppl_status ppl_report_add(ppl_report *report, const char *name, const char *path, ppl_error *error)
{
    struct stat about;
    if (stat(path, &about) != 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: %s", path, strerror(errno));
    if (!S_ISREG(about.st_mode))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s is not a regular file", path);
    ppl_report_forget(report);
    PPL_TRY(PPL_GROW(report->inputs, report->input_capacity, report->input_count + 1, error));
    const size_t size = strlen(path) + 1;
    struct input input = {.path = malloc(2 * size), .order = report->input_count};
    if (!input.path)
        return PPL_OUT_OF_MEMORY(error);
    input.stem = mempcpy(input.path, path, size);
    const ppl_status status = ppl_input_identify(&input, report->config.registry, error);
    if (status != PPL_OK) {
        free(input.path);
        return status;
    }
    cut_to_stem(memcpy(input.stem, path, size), !input.is_log);
    snprintf(input.name, sizeof input.name, "%s", name ? name : "");
    report->inputs[report->input_count++] = input;
    return PPL_OK;
}

ppl_status ppl_report_add_choices(ppl_report *report, const char *name, const char *files,
                                  const ppl_choice_fit *fit, ppl_error *error)
{
    PPL_TRY(PPL_GROW(report->fits, report->fit_capacity, report->fit_count + 1, error));
    report->fits[report->fit_count++] = (struct fitted_choices){name, files, fit};
    return PPL_OK;
}
