/* The kinds that open a map or model: any file, and the two corridors. */
#include "formats/cassandra_inside.h"
#include "worlds/floor.h"

#include <string.h>

#define FIELD(name) offsetof(ppl_map_config, name)

/* The corridors take the rows from START on. From LAMP on, all but noise need the light robot. */
enum { ROBOT, SLIP, START, LAMP };
static const ppl_setting_info map_settings[] = {
    [ROBOT] = {"robot", "moves|light|walls", "moves",
               "On a map: four moves, or a robot that turns and seeks a lamp or senses walls",
               FIELD(robot), PPL_SETTING_CHOICE, 0, 0},
    [SLIP] = {"slip", "P", "0",
              "The probability that a move goes sideways, or for walls that it fails", FIELD(slip),
              PPL_SETTING_REAL, 0, 1},
    [START] = {"start", "X,Y", NULL, "The start cell: column and row from the top left, from 0",
               FIELD(start), PPL_SETTING_TEXT, 0, 0},
    [LAMP] = {"lamp", "X,Y ...", NULL,
              "A lamp's cell; repeat it for more, the first being lit first", FIELD(lamp),
              PPL_SETTING_TEXT, 0, 0},
    {"flip", "T,T...", "15,32", "Light the next lamp instead before each of these trials, or none",
     FIELD(flip), PPL_SETTING_TEXT, 0, 0},
    {"categories", "K", "3", "Levels that the light sensor tells apart", FIELD(categories),
     PPL_SETTING_U32, 2, PPL_MAX_CATEGORIES},
    {"noise", "P", "0", "The probability of a false reading of light, or of each wall",
     FIELD(noise), PPL_SETTING_REAL, 0, 1},
    {"obstacle-noise", "P", "0", "The probability of a false obstacle reading",
     FIELD(obstacle_noise), PPL_SETTING_REAL, 0, 1},
    {"wall", "X,Y@TRIAL", NULL, "Turn a cell into a wall before that trial", FIELD(wall),
     PPL_SETTING_TEXT, 0, 0},
    {0},
};

/* A setting that would be ignored is refused, lest a result be taken for what it is not. */
static ppl_status check_robot(const ppl_map_config *config, ppl_error *error)
{
    if (config->robot == PPL_ROBOT_LIGHT && config->slip > 0)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "slip: the light-seeking robot does not slip");
    for (const ppl_setting *given = config->all; given && given->name; given++) {
        const bool is_noise = strcmp(given->name, "noise") == 0;
        if (config->robot == PPL_ROBOT_LIGHT || (is_noise && config->robot == PPL_ROBOT_WALLS))
            continue;
        if (ppl_settings_find(&map_settings[LAMP], given->name))
            return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: this needs robot set to light%s",
                            given->name, is_noise ? " or walls" : "");
    }
    return PPL_OK;
}

static ppl_status open_text(ppl_text *text, const ppl_map_config *config, ppl_seed seed,
                            ppl_body **body, ppl_error *error)
{
    if (ppl_is_cassandra(text)) {
        if (config->all && config->all->name)
            return PPL_FAIL(error, PPL_E_ARGUMENT,
                            "%s: this is for maps, and %s is a Cassandra file", config->all->name,
                            text->name);
        return ppl_open_process(text, seed, body, error);
    }
    ppl_map *map = NULL;
    PPL_TRY(check_robot(config, error));
    PPL_TRY(ppl_map_parse(text, &map, error));
    if (config->robot == PPL_ROBOT_LIGHT)
        return ppl_open_light_world(map, config, NULL, seed, body, error);
    if (config->robot == PPL_ROBOT_WALLS)
        return ppl_open_wall_robot(map, config, seed, body, error);
    return ppl_open_walker(map, config, seed, body, error);
}

static ppl_status open_file(const char *path, const ppl_setting *settings, ppl_seed seed,
                            const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)host;
    ppl_map_config config = {.all = settings};
    PPL_TRY(ppl_settings_read(map_settings, settings, &config, error));
    ppl_text text;
    ppl_status status = ppl_text_read(path, &text, error);
    if (status == PPL_OK)
        status = open_text(&text, &config, seed, body, error);
    ppl_text_release(&text);
    return status;
}

static ppl_status open_corridors(const char *argument, const ppl_setting *settings, ppl_seed seed,
                                 const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)host;
    static const ppl_setting lamps[] = {{"lamp", "2,3"}, {"lamp", "0,0"}, {NULL, NULL}};
    if (argument)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "corridors takes nothing after a colon");
    ppl_map_config config = {.all = settings};
    ppl_map *map = NULL;
    PPL_TRY(ppl_settings_read(&map_settings[START], settings, &config, error));
    PPL_TRY(ppl_map_new_corridors(&map, error));
    return ppl_open_light_world(map, &config, lamps, seed, body, error);
}

const ppl_body_kind ppl_file_kind = {
    .size = sizeof ppl_file_kind,
    .name = "",
    .usage = "FILE",
    .summary = "A Moving AI map, micromouse maze, text grid, or Cassandra MDP or POMDP",
    .settings = map_settings,
    .open = open_file,
};

const ppl_body_kind ppl_corridors_kind = {
    .size = sizeof ppl_corridors_kind,
    .name = "corridors",
    .usage = "corridors",
    .summary = "Two corridors with a lamp at the end of each",
    .settings = &map_settings[START],
    .open = open_corridors,
};
