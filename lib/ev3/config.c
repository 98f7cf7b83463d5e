#include "ev3/config.h"

#include "base/c_locale.h"
#include "base/check.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AT(field) offsetof(ppl_ev3_config, field)
#define BLANKS " \t"
#define BANNER "An EV3 robot for libppl. Use it with --config."

/* No row has a default, so that reading one key leaves the others as they are. */
static const ppl_setting_info keys[] = {
    {"left-motor", "auto|A|B|C|D", NULL, "The left wheel's port", AT(ports[EV3_ROLE_LEFT]),
     PPL_SETTING_CHOICE, 0, 0},
    {"right-motor", "auto|A|B|C|D", NULL, "The right wheel's port", AT(ports[EV3_ROLE_RIGHT]),
     PPL_SETTING_CHOICE, 0, 0},
    {"distance-sensor", "auto|1|2|3|4", NULL, "The ultrasonic sensor's port",
     AT(ports[EV3_ROLE_DISTANCE]), PPL_SETTING_CHOICE, 0, 0},
    {"light-sensor", "auto|1|2|3|4", NULL, "The colour sensor's port", AT(ports[EV3_ROLE_LIGHT]),
     PPL_SETTING_CHOICE, 0, 0},
    {"reversed", NULL, NULL, "The motors run backwards to drive forwards", AT(reversed),
     PPL_SETTING_FLAG, 0, 0},
    {"wheel-mm", "MM", NULL, "The diameter of a wheel", AT(wheel_mm), PPL_SETTING_REAL, 20, 200},
    {"track-mm", "MM", NULL, "From the middle of one tyre to that of the other", AT(track_mm),
     PPL_SETTING_REAL, 50, 500},
    {"cell-mm", "MM", NULL, "The side of a cell", AT(cell_mm), PPL_SETTING_REAL, 100, 1000},
    {"clearance-mm", "MM", NULL, "The least room to leave before the ultrasonic sensor",
     AT(clearance_mm), PPL_SETTING_REAL, 35, 500},
    {"sensor-mm", "MM", NULL,
     "From the axle to the ultrasonic sensor, plus half a wall's thickness", AT(sensor_mm),
     PPL_SETTING_REAL, -200, 500},
    {"veer-degrees", "DEGREES", NULL,
     "How far it bears right in a metre when both wheels turn alike", AT(veer_degrees),
     PPL_SETTING_REAL, -90, 90},
    {"sizes-measured", NULL, NULL, "The sizes come from calibration, so they need less checking",
     AT(measured), PPL_SETTING_FLAG, 0, 0},
    {"keep-to-walls", NULL, NULL, "Correct the course by the walls, which stand between cells",
     AT(keeps_to_walls), PPL_SETTING_FLAG, 0, 0},
    {"placing-mm", "MM", NULL, "How far from the middle of the start it is usually put",
     AT(placing_mm), PPL_SETTING_REAL, 0, 100},
    {"placing-degrees", "DEGREES", NULL, "How far from north it is usually put",
     AT(placing_degrees), PPL_SETTING_REAL, 0, 10},
    {"speed-percent", "N", NULL, "How fast the wheels turn", AT(speed_percent), PPL_SETTING_U32, 5,
     100},
    {"sample-gap-ms", "N", NULL, "A pause between the five samples of a reading", AT(sample_gap_ms),
     PPL_SETTING_U32, 0, 200},
    {"lamps", "N", NULL, "How many lamps to calibrate", AT(lamps), PPL_SETTING_U32, 1, 64},
    {"lamps-at-walls", NULL, NULL, "Every lamp has a wall behind it, so no trial ends without one",
     AT(lamps_at_walls), PPL_SETTING_FLAG, 0, 0},
    {"room-percent", "P", NULL, "The room's light when the thresholds were found; 0 is unknown",
     AT(room_percent), PPL_SETTING_REAL, 0, 100},
    {"light-thresholds", "\"N N...\"", NULL,
     "The least light, in percent, at 0, 1, 2... cells from the lamp", AT(threshold_text),
     PPL_SETTING_TEXT, 0, 0},
    {0},
};

const ppl_setting_info *ppl_ev3_config_keys(void)
{
    return keys;
}

ppl_ev3_config ppl_ev3_default_config(void)
{
    return (ppl_ev3_config){.wheel_mm = 56,
                            .track_mm = 120,
                            .cell_mm = 300,
                            .clearance_mm = 40,
                            .sensor_mm = 70,
                            .keeps_to_walls = true,
                            .placing_mm = 10,
                            .placing_degrees = 3,
                            .lamps = 2,
                            .speed_percent = 30,
                            .sample_gap_ms = 20,
                            .thresholds = {70, 40, 28, 22, 18.5, 16, 14, 2.5},
                            .threshold_count = 8};
}

static ppl_status read_thresholds(ppl_ev3_config *config, const char *text, ppl_error *error)
{
    uint32_t count = 0;
    for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS), count++) {
        char word[64];
        const size_t length = strcspn(text, BLANKS);
        if (count == EV3_MAX_THRESHOLDS || length >= sizeof word)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "light-thresholds: give at most %d numbers",
                            EV3_MAX_THRESHOLDS);
        /* A comma may follow a number. One within it could be a decimal comma, and is refused. */
        snprintf(word, sizeof word, "%.*s", (int)length - (text[length - 1] == ','), text);
        text += length;
        double *threshold = &config->thresholds[count];
        PPL_TRY(ppl_parse_real("light-thresholds", word, 0.1, 100, threshold, error));
        if (count > 0 && *threshold >= threshold[-1])
            return PPL_FAIL(error, PPL_E_ARGUMENT,
                            "light-thresholds: %s is not below the number before it", word);
    }
    if (count < 2)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "light-thresholds: give at least two numbers, with spaces between");
    config->threshold_count = count;
    config->calibrated = true;
    return PPL_OK;
}

ppl_status ppl_ev3_config_set(ppl_ev3_config *config, const char *key, const char *value,
                              ppl_error *error)
{
    const ppl_setting setting[] = {{key, value}, {NULL, NULL}};
    PPL_TRY(ppl_settings_read(keys, setting, config, error));
    const char *thresholds = config->threshold_text;
    config->threshold_text = NULL;
    return thresholds ? read_thresholds(config, thresholds, error) : PPL_OK;
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && strchr(BLANKS, text[length - 1]))
        text[--length] = '\0';
    return text;
}

static const char *unquote(char *value)
{
    const size_t length = strlen(value);
    if (length < 2 || !strchr("\"'", value[0]) || value[length - 1] != value[0])
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

/* Keeps a comment that is the user's own, with the line that it ends. */
static void keep_comment(ppl_ev3_config *config, const char *line, const char *comment)
{
    bool is_ours = strcmp(comment, BANNER) == 0;
    for (const ppl_setting_info *key = keys; key->name; key++)
        is_ours |= strcmp(comment, key->help) == 0;
    const size_t used = strlen(config->comments);
    if (!is_ours)
        snprintf(config->comments + used, sizeof config->comments - used, "# %s%s%s\n", line,
                 *line ? ": " : "", comment);
}

static ppl_status parse_line(ppl_ev3_config *config, char *line, uint32_t *keys_met,
                             ppl_error *error)
{
    /* No-break spaces, as text pasted from a page has. */
    for (char *space = line; (space = strstr(space, "\xC2\xA0"));)
        space[0] = space[1] = ' ';
    char *value = trim(strsep(&line, "#"));
    if (line)
        keep_comment(config, value, trim(line));
    if (!*value)
        return PPL_OK;
    if (!strchr(value, '='))
        return PPL_FAIL(error, PPL_E_FORMAT, "expected 'key = value', not '%.60s'", value);
    const char *key = trim(strsep(&value, "="));
    PPL_TRY(ppl_ev3_config_set(config, key, unquote(trim(value)), error));

    const uint32_t bit = 1U << (ppl_settings_find(keys, key) - keys);
    if (*keys_met & bit)
        return PPL_FAIL(error, PPL_E_FORMAT, "%s is set twice", key);
    *keys_met |= bit;
    return PPL_OK;
}

ppl_status ppl_ev3_config_parse(ppl_ev3_config *config, const char *name, size_t size, char *text,
                                ppl_error *error)
{
    if (strlen(text) != size)
        return PPL_FAIL(error, PPL_E_FORMAT, "%s: this is not plain text; save it as UTF-8", name);
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0)
        text += 3;

    uint32_t keys_met = 0;
    for (int number = 1; *text; number++) {
        char *line = text;
        char *end = line + strcspn(line, "\r\n");
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
        *end = '\0';
        ppl_error cause;
        if (parse_line(config, line, &keys_met, &cause) != PPL_OK)
            return PPL_FAIL(error, PPL_E_FORMAT, "%s:%d: %s", name, number, cause.message);
    }
    return PPL_OK;
}

static ppl_status read_open_file(ppl_ev3_config *config, const char *path, FILE *file, char *text,
                                 ppl_error *error)
{
    const size_t size = fread(text, 1, EV3_MAX_CONFIG_BYTES + 1, file);
    if (ferror(file))
        return PPL_FAIL(error, PPL_E_ARGUMENT, "cannot read %s: %s", path, strerror(errno));
    if (size > EV3_MAX_CONFIG_BYTES)
        return PPL_FAIL(error, PPL_E_LIMIT, "%s: a config file has at most %d bytes", path,
                        EV3_MAX_CONFIG_BYTES);
    text[size] = '\0';
    return ppl_ev3_config_parse(config, path, size, text, error);
}

ppl_status ppl_ev3_config_read(ppl_ev3_config *config, const char *path, ppl_error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "cannot open %s: %s", path, strerror(errno));
    char *text = malloc(EV3_MAX_CONFIG_BYTES + 1);
    const ppl_status status =
        text ? read_open_file(config, path, file, text, error) : PPL_OUT_OF_MEMORY(error);
    free(text);
    fclose(file);
    return status;
}

static void print_value(FILE *file, const ppl_ev3_config *config, const ppl_setting_info *key)
{
    const void *field = (const char *)config + key->offset;
    if (key->type == PPL_SETTING_CHOICE) {
        const char *choice = key->placeholder;
        for (uint32_t i = 0; i < *(const uint32_t *)field; i++)
            choice += strcspn(choice, "|") + 1;
        fprintf(file, " %.*s", (int)strcspn(choice, "|"), choice);
    } else if (key->type == PPL_SETTING_FLAG) {
        fputs(*(const bool *)field ? " yes" : " no", file);
    } else if (key->type == PPL_SETTING_REAL) {
        fprintf(file, " %.15g", *(const double *)field);
    } else if (key->type == PPL_SETTING_U32) {
        fprintf(file, " %u", (unsigned)*(const uint32_t *)field);
    } else {
        for (uint32_t i = 0; i < config->threshold_count; i++)
            fprintf(file, " %.15g", config->thresholds[i]);
    }
}

ppl_status ppl_ev3_config_print(const ppl_ev3_config *config, char text[PPL_EV3_CONFIG_BYTES],
                                ppl_error *error)
{
    FILE *file = fmemopen(text, PPL_EV3_CONFIG_BYTES, "w");
    if (!file)
        return PPL_OUT_OF_MEMORY(error);
    const locale_t previous = ppl_enter_c_locale();
    fprintf(file, "# " BANNER "\n%s", config->comments);
    for (const ppl_setting_info *key = keys; key->name; key++) {
        fprintf(file, "\n# %s\n%s =", key->help, key->name);
        print_value(file, config, key);
        fputc('\n', file);
    }
    ppl_leave_c_locale(previous);
    if (fclose(file) != 0)
        return PPL_OUT_OF_MEMORY(error);
    return PPL_OK;
}
