/* ppl-body calibrate: writing an EV3's config file. */
#include "body/commands.h"
#include "common/host.h"
#include "common/program.h"

#include <ppl/ev3.h>
#include <ppl/file.h>
#include <ppl/outputs.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static const ppl_setting_info calibrate_options[] = {
    {"config", "FILE", "ev3.conf", "the file to write; if it exists, its ports and sizes are kept",
     .type = PPL_SETTING_TEXT},
    {0}};

static ppl_status calibrate(const struct command_line *line, const char *path, ppl_outputs *outputs,
                            ppl_error *error)
{
    TRY(ppl_outputs_claim(outputs, "--config", path, NULL, error));
    /* An old file is read first, so one that is no config is refused and left alone. */
    struct stat old;
    const bool exists = stat(path, &old) == 0 && S_ISREG(old.st_mode);
    char text[PPL_EV3_CONFIG_BYTES];
    TRY(ppl_ev3_calibrate(line->operands[0], exists ? path : NULL,
                          given_for(line, ppl_ev3_config_keys()),
                          make_host(line, line->operands[0]), text, error));
    return ppl_file_replace(path, strlen(text), text, error);
}

int calibrate_command(int argc, char **argv)
{
    const struct option_group groups[] = {{"Options", .table = calibrate_options},
                                          {"Prompts", .table = host_options},
                                          {"The robot", ppl_ev3_config_keys(), .topic = "robot",
                                           .summary = "every key of the config file"},
                                          {0}};
    static const char *const common[] = {"wheel-mm", "track-mm", "cell-mm", "lamps", NULL};
    const struct command command = {
        .usage = "ppl-body calibrate SPEC [OPTION]...",
        .about = "Write an EV3's config file. The robot finds its ports, turns to each lamp\n"
                 "and drives to it, measuring the light and its own sizes. It starts from 56 mm\n"
                 "wheels, a 120 mm track and 300 mm cells, unless the file or an option gives\n"
                 "others.",
        .examples = "  ppl-body calibrate ev3:usb --wheel-mm 43.2 --track-mm 140\n"
                    "  ppl-learn --body ev3:usb --config ev3.conf",
        .groups = groups,
        .least_operands = 1,
        .most_operands = 1,
        .common = common};
    const struct command_line line = parse_command_line(&command, argc, argv);
    const char *path = NULL;
    read_options(&line, calibrate_options, &path);

    ppl_error error;
    ppl_outputs *outputs = NULL;
    must(ppl_outputs_new(&outputs, &error), &error);
    const ppl_status status = calibrate(&line, path, outputs, &error);
    ppl_outputs_free(outputs);
    if (status == PPL_OK)
        printf("Wrote %s; name it with --config.\n", as_text(path));
    return finish(status, &error);
}
