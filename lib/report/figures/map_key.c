#include "report/figures/map_key.h"

#include <inttypes.h>

enum { KEYS_ACROSS = 4, MOST_NAMED_ACTIONS = 6, LONGEST_NAME = 10 };

#define ROW "<tr><td align='left'>"
#define END_ROW "</td></tr>"
#define GAP "<tr><td height='26'></td></tr>"
#define CELLS "<table border='0' cellspacing='0' cellpadding='1'><tr>"
#define FAINT(text) "<font point-size='11' color='#59636E'>" text "</font>"

/* Okabe and Ito's, and then paler ones, all light enough for black text. Grey is last. */
static const char *const COLOURS[MOST_LOOKS_COLOURED + 1] = {
    "#F0A830", "#6DBDEB", "#45BF9A", "#F3E766", "#D78FB7", "#EC8550", "#6A9FD8", "#9FA86A",
    "#F7D9A0", "#C5E5F7", "#B0E3D3", "#E9C7DA", "#B39DDB", "#BCBD52", "#C49C94", "#E4E4E4"};

const char *ppl_observation_colour(const struct learned_map *map, uint32_t observation)
{
    for (uint32_t i = 0; i < map->look_count; i++)
        if (map->looks[i].observation == observation)
            return COLOURS[i];
    return COLOURS[MOST_LOOKS_COLOURED];
}

const char *ppl_action_colour(uint32_t action)
{
    static const char *const colours[MOST_NAMED_ACTIONS] = {"#0072B2", "#D55E00", "#009E73",
                                                            "#CC79A7", "#E69F00", "#555555"};
    return colours[action % MOST_NAMED_ACTIONS];
}

/* A long name is cut between characters, so that the key stays clear of the map. */
static void say_name(struct figure *figure, const char *name)
{
    int length = (int)strnlen(name, LONGEST_NAME);
    while (length > 0 && (name[length] & 0xC0) == 0x80)
        length--;
    char shown[NAME_SIZE];
    snprintf(shown, sizeof shown, "%.*s%s", length, name, name[length] ? "…" : " ");
    ppl_figure_text(figure, shown);
}

/* The number is PPL_NONE for a blank tile. */
static void say_tile(struct figure *figure, const char *colour, uint32_t number)
{
    ppl_figure_say(figure,
                   "<td><table border='0' style='rounded' bgcolor='%s' cellspacing='0' "
                   "cellpadding='0'><tr><td width='30' height='30' fixedsize='true'>",
                   colour);
    if (number != PPL_NONE)
        ppl_figure_say(figure, "<font point-size='11'>%" PRIu32 "</font>", number);
    ppl_figure_say(figure, "</td></tr></table></td>");
}

/* The tiles along the trail, with the actions between them. */
static void say_trail(struct figure *figure, const struct learned_map *map, bool has_states)
{
    ppl_figure_say(figure, ROW CELLS);
    for (size_t i = 0; i < TRAIL_NODES; i++) {
        const uint32_t node = i ? map->trail[i - 1]->to : map->trail[0]->from;
        say_tile(figure, ppl_observation_colour(map, map->nodes[node].shows),
                 has_states ? node : PPL_NONE);
        if (i + 1 == TRAIL_NODES)
            break;
        char room[NAME_SIZE];
        ppl_figure_say(figure, "<td width='32'><font color='#59636E'>→<br/></font><font "
                               "point-size='8' color='#59636E'>");
        say_name(figure, ppl_series_action(figure->series, map->trail[i]->action, room));
        ppl_figure_say(figure, "</font></td>");
    }
    ppl_figure_say(figure, "</tr></table>" END_ROW GAP);
}

static void say_look_alikes(struct figure *figure, const struct learned_map *map)
{
    ppl_figure_say(figure, ROW "<b>%s that look alike</b>" END_ROW ROW CELLS,
                   map->is_grid && !map->has_headings ? "Places" : "States");
    for (uint32_t i = 0; i < map->look_count; i++) {
        char room[NAME_SIZE];
        ppl_figure_say(figure, "%s", i && i % KEYS_ACROSS == 0 ? "</tr><tr>" : "");
        say_tile(figure, COLOURS[i], PPL_NONE);
        ppl_figure_say(figure,
                       "<td width='%d' align='left' balign='left'>&#160;× %" PRIu32
                       "<br/><font point-size='8' color='#59636E'>&#160;reads ",
                       map->has_trail ? 71 : 60, map->looks[i].nodes);
        say_name(figure, ppl_series_observation(figure->series, map->looks[i].observation, room));
        ppl_figure_say(figure, "</font></td>");
    }
    ppl_figure_say(figure, "%s</tr></table>" END_ROW, map->look_count ? "" : "<td></td>");
    if (map->has_other_looks)
        ppl_figure_note(figure, "Grey states show other observations. ");
}

static void say_actions(struct figure *figure)
{
    const uint32_t actions = ppl_model_actions(ppl_series_model(figure->series));
    ppl_figure_say(figure, ROW);
    for (uint32_t action = 0; action < actions && action < MOST_NAMED_ACTIONS; action++) {
        char room[NAME_SIZE];
        ppl_figure_say(figure, "<font point-size='11' color='%s'>→ ", ppl_action_colour(action));
        say_name(figure, ppl_series_action(figure->series, action, room));
        ppl_figure_say(figure, "&#160;&#160;</font>");
    }
    ppl_figure_say(figure, END_ROW);
}

void ppl_map_key_say(struct figure *figure, const struct learned_map *map)
{
    ppl_figure_say(figure, "<table border='0' cellspacing='0' cellpadding='2'>");
    if (figure->drawing.title[0]) {
        ppl_figure_say(figure, ROW);
        ppl_figure_text(figure, figure->drawing.title);
        ppl_figure_say(figure, END_ROW GAP);
    }
    if (map->has_trail) {
        ppl_figure_say(figure, ROW "<b>What the explorer senses</b>" END_ROW ROW FAINT(
                                   "Only how each place looks, and never where it is") END_ROW);
        say_trail(figure, map, false);
        ppl_figure_say(figure, ROW "<b>What it works out</b>" END_ROW ROW FAINT(
                                   "The same steps, placed on the map that it learned") END_ROW);
        say_trail(figure, map, true);
    }
    say_look_alikes(figure, map);
    if (!map->is_grid)
        say_actions(figure);
    ppl_figure_say(figure, "</table>");
}
