#include <ppl/portrait.h>

#include "base/check.h"
#include "report/portrait/panel.h"

#include <inttypes.h>
#include <math.h>
#include <ppl/context_agent.h>
#include <stdlib.h>

enum { TRAIL = 256, HEADER_ROWS = 2 };

struct ppl_portrait {
    const ppl_agent *agent;
    ppl_body *body;
    map_revealed revealed; /* stands in for a scene */
    ppl_pose trail[TRAIL]; /* a ring of this trial's latest poses */
    uint64_t trail_length;
    canvas frame;
    map_view map;
    double trace[];
};

ppl_status ppl_portrait_new(const ppl_agent *agent, ppl_body *body, ppl_portrait **portrait,
                            ppl_error *error)
{
    if (!(ppl_body_describe(body)->traits & PPL_BODY_POSE))
        return PPL_FAIL(error, PPL_E_UNSUPPORTED, "--watch needs a grid robot");
    size_t names = 0;
    while (ppl_agent_trace_names(agent)[names])
        names++;
    if (!(*portrait = calloc(1, sizeof **portrait + names * sizeof(double))))
        return PPL_OUT_OF_MEMORY(error);
    (*portrait)->agent = agent;
    (*portrait)->body = body;
    return PPL_OK;
}

void ppl_portrait_free(ppl_portrait *portrait)
{
    if (portrait)
        free(portrait->revealed.walls);
    free(portrait);
}

static map_cell cell_of(map_cell start, ppl_pose pose)
{
    return (map_cell){start.x + pose.x, start.y + pose.y};
}

static void draw_border(const map_view *map, const ppl_scene *scene)
{
    const float east = (float)scene->width - 0.5F;
    const float south = (float)scene->height - 0.5F;
    ppl_floor_plan_draw(map, (ppl_shape){PPL_SHAPE_WALL, -0.5F, -0.5F, east, -0.5F});
    ppl_floor_plan_draw(map, (ppl_shape){PPL_SHAPE_WALL, -0.5F, south, east, south});
    ppl_floor_plan_draw(map, (ppl_shape){PPL_SHAPE_WALL, -0.5F, -0.5F, -0.5F, south});
    ppl_floor_plan_draw(map, (ppl_shape){PPL_SHAPE_WALL, east, -0.5F, east, south});
}

static void draw_marks(const ppl_portrait *portrait, const ppl_scene *scene, map_cell start,
                       ppl_pose robot)
{
    const map_view *map = &portrait->map;
    for (uint64_t i = 0; i < portrait->trail_length && i < TRAIL; i++)
        ppl_floor_plan_mark(map, cell_of(start, portrait->trail[i]), 0, INK_ROBOT, '.');
    ppl_floor_plan_mark(map, start, 0, INK_PLAIN, 's');
    ppl_pose lamp = {0};
    for (uint32_t i = 0; ppl_context_agent_lamp(portrait->agent, i, &lamp.x, &lamp.y); i++)
        ppl_floor_plan_mark(map, cell_of(start, lamp), 1, INK_BELIEF, ppl_panel_letter(i));
    for (size_t i = 0; i < scene->count; i++) {
        const ppl_shape *shape = &scene->shapes[i];
        const map_cell cell = {(int)lroundf(shape->x1), (int)lroundf(shape->y1)};
        if (shape->kind == PPL_SHAPE_LAMP)
            ppl_floor_plan_mark(map, cell, 0, INK_PLAIN, 'o');
        if (shape->kind == PPL_SHAPE_LIT_LAMP)
            ppl_floor_plan_mark(map, cell, 0, INK_LIGHT, '*');
    }
    ppl_floor_plan_mark(map, cell_of(start, robot), 0, INK_ROBOT, "^>v<"[robot.heading]);
}

/* Draws the true map if the body has one, and else what the robot has revealed. */
static ppl_status draw_map(ppl_portrait *portrait, ppl_pose robot, map_cell *start,
                           ppl_error *error)
{
    ppl_place place;
    ppl_scene scene = {0};
    ppl_status status = PPL_E_UNSUPPORTED;
    if (ppl_body_locate(portrait->body, &place))
        status = ppl_body_scene(portrait->body, &scene, error);
    if (status != PPL_OK && status != PPL_E_UNSUPPORTED)
        return status;

    map_box whole = portrait->revealed.box;
    *start = (map_cell){0, 0};
    if (status == PPL_OK && scene.is_map) {
        whole = (map_box){{0, 0}, {(int)scene.width - 1, (int)scene.height - 1}};
        *start = (map_cell){(int)lround(place.x) - robot.x, (int)lround(place.y) - robot.y};
    } else {
        scene = (ppl_scene){.count = portrait->revealed.count, .shapes = portrait->revealed.walls};
    }

    const int columns = portrait->frame.columns;
    const int beside_panel = columns - PANEL_COLUMNS - 2;
    ppl_floor_plan_lay_out(&portrait->map, &portrait->frame, HEADER_ROWS,
                           beside_panel > columns / 3 ? beside_panel : columns / 3, whole,
                           cell_of(*start, robot));
    if (scene.is_map)
        draw_border(&portrait->map, &scene);
    for (size_t i = 0; i < scene.count; i++)
        ppl_floor_plan_draw(&portrait->map, scene.shapes[i]);
    draw_marks(portrait, &scene, *start, robot);
    return PPL_OK;
}

ppl_status ppl_portrait_draw(ppl_portrait *portrait, const ppl_step *step, uint16_t columns,
                             uint16_t rows, ppl_error *error)
{
    static const char *const MOVES[] = {"forward", "left", "right"};
    const ppl_observation *seen = step->after;
    map_cell start;
    ppl_canvas_clear(&portrait->frame, columns, rows);
    PPL_TRY(draw_map(portrait, seen->pose, &start, error));

    const map_cell robot = cell_of(start, seen->pose);
    ppl_canvas_print(&portrait->frame, 0, 0, INK_PLAIN,
                     "Trial %" PRIu64 ", step %" PRIu64 ": %-7s at %d,%d  light %" PRIu32 "%s",
                     step->progress->episodes, step->progress->episode_steps,
                     MOVES[step->action % 3], robot.x, robot.y, seen->light,
                     seen->episode_end && !step->cut_short ? "  found the lamp"
                     : seen->blocked                       ? "  blocked"
                                                           : "");
    ppl_canvas_print(&portrait->frame, 0, 1, INK_FAINT,
                     "^>v< robot  s start  * lit lamp  o dark lamp");
    ppl_agent_trace(portrait->agent, portrait->trace);
    ppl_panel_draw(&portrait->frame, ppl_floor_plan_columns(&portrait->map) + 2, HEADER_ROWS + 1,
                   portrait->agent, portrait->trace, start);
    return PPL_OK;
}

ppl_status ppl_portrait_follow(ppl_portrait *portrait, const ppl_step *step, ppl_error *error)
{
    ppl_place place;
    const bool first = step->progress->episode_steps == 1;
    if (first)
        portrait->trail_length = 0;
    portrait->trail[portrait->trail_length++ % TRAIL] = step->after->pose;
    if (ppl_body_locate(portrait->body, &place))
        return PPL_OK;
    if (first)
        PPL_TRY(ppl_floor_plan_reveal(&portrait->revealed, step->before, error));
    return ppl_floor_plan_reveal(&portrait->revealed, step->after, error);
}

int ppl_portrait_write(const ppl_portrait *portrait, bool coloured, const char *line_end,
                       FILE *file)
{
    return ppl_canvas_write(&portrait->frame, coloured, line_end, file);
}
