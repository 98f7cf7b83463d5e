#include "learn/watch.h"

#include "common/program.h"
#include "learn/watch_panel.h"

#include <inttypes.h>
#include <math.h>
#include <ppl/context_agent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

/* A trial starts slowly and gathers pace, so that even a long search is over in half a minute. */
#define FIRST_STEP_SECONDS 0.2
#define STEPS_TO_DOUBLE_PACE 20.0
#define FRAME_SECONDS 0.04

enum { TRAIL = 256, HEADER_ROWS = 2 };

typedef struct watch {
    const ppl_agent *agent;
    ppl_body *body;
    double *trace;
    bool live, coloured;

    map_revealed revealed; /* stands in for a scene */
    ppl_pose trail[TRAIL]; /* a ring of this trial's latest poses */
    uint64_t trail_length;

    canvas frame;
    map_view map;
    struct winsize window; /* when the last frame was drawn */
    int rows_drawn;        /* which the next frame draws over */
    double seconds_owed;
} watch;

static ppl_status begin_run(void *user, const ppl_agent *agent, ppl_body *body, ppl_error *error)
{
    if (!(ppl_body_describe(body)->traits & PPL_BODY_POSE))
        return ppl_fail(error, PPL_E_UNSUPPORTED, "--watch needs a grid robot");
    size_t names = 0;
    while (ppl_agent_trace_names(agent)[names])
        names++;
    watch *const view = user;
    free(view->revealed.walls);
    free(view->trace);
    *view = (watch){.agent = agent, .body = body, .trace = calloc(names + 1, sizeof(double))};

    const char *terminal = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    view->live = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    view->coloured = view->live && !(no_colour && *no_colour);
    return view->trace ? PPL_OK : ppl_fail(error, PPL_E_MEMORY, "out of memory");
}

static map_cell cell_of(map_cell start, ppl_pose pose)
{
    return (map_cell){start.x + pose.x, start.y + pose.y};
}

static void draw_border(const map_view *map, const ppl_scene *scene)
{
    const float east = (float)scene->width - 0.5F;
    const float south = (float)scene->height - 0.5F;
    map_draw(map, (ppl_shape){PPL_SHAPE_WALL, -0.5F, -0.5F, east, -0.5F});
    map_draw(map, (ppl_shape){PPL_SHAPE_WALL, -0.5F, south, east, south});
    map_draw(map, (ppl_shape){PPL_SHAPE_WALL, -0.5F, -0.5F, -0.5F, south});
    map_draw(map, (ppl_shape){PPL_SHAPE_WALL, east, -0.5F, east, south});
}

static void draw_marks(const watch *view, const ppl_scene *scene, map_cell start, ppl_pose robot)
{
    const map_view *map = &view->map;
    for (uint64_t i = 0; i < view->trail_length && i < TRAIL; i++)
        map_mark(map, cell_of(start, view->trail[i]), 0, INK_ROBOT, '.');
    map_mark(map, start, 0, INK_PLAIN, 's');
    ppl_pose lamp = {0};
    for (uint32_t i = 0; ppl_context_agent_lamp(view->agent, i, &lamp.x, &lamp.y); i++)
        map_mark(map, cell_of(start, lamp), 1, INK_BELIEF, panel_letter(i));
    for (size_t i = 0; i < scene->count; i++) {
        const ppl_shape *shape = &scene->shapes[i];
        const map_cell cell = {(int)lroundf(shape->x1), (int)lroundf(shape->y1)};
        if (shape->kind == PPL_SHAPE_LAMP)
            map_mark(map, cell, 0, INK_PLAIN, 'o');
        if (shape->kind == PPL_SHAPE_LIT_LAMP)
            map_mark(map, cell, 0, INK_LIGHT, '*');
    }
    map_mark(map, cell_of(start, robot), 0, INK_ROBOT, "^>v<"[robot.heading]);
}

/* Draws the true map if the body has one, and else what the robot has revealed. */
static ppl_status draw_map(watch *view, ppl_pose robot, map_cell *start, ppl_error *error)
{
    ppl_place place;
    ppl_scene scene = {0};
    ppl_status status = PPL_E_UNSUPPORTED;
    if (ppl_body_locate(view->body, &place))
        status = ppl_body_scene(view->body, &scene, error);
    if (status != PPL_OK && status != PPL_E_UNSUPPORTED)
        return status;

    map_box whole = view->revealed.box;
    *start = (map_cell){0, 0};
    if (status == PPL_OK && scene.is_map) {
        whole = (map_box){{0, 0}, {(int)scene.width - 1, (int)scene.height - 1}};
        *start = (map_cell){(int)lround(place.x) - robot.x, (int)lround(place.y) - robot.y};
    } else {
        scene = (ppl_scene){.count = view->revealed.count, .shapes = view->revealed.walls};
    }

    const int columns = view->frame.columns;
    const int beside_panel = columns - PANEL_COLUMNS - 2;
    map_lay_out(&view->map, &view->frame, HEADER_ROWS,
                beside_panel > columns / 3 ? beside_panel : columns / 3, whole,
                cell_of(*start, robot));
    if (scene.is_map)
        draw_border(&view->map, &scene);
    for (size_t i = 0; i < scene.count; i++)
        map_draw(&view->map, scene.shapes[i]);
    draw_marks(view, &scene, *start, robot);
    return PPL_OK;
}

static ppl_status draw(watch *view, const ppl_step *step, ppl_error *error)
{
    static const char *const MOVES[] = {"forward", "left", "right"};
    const ppl_observation *seen = step->after;
    map_cell start;
    TRY(draw_map(view, seen->pose, &start, error));

    const map_cell robot = cell_of(start, seen->pose);
    canvas_print(&view->frame, 0, 0, INK_PLAIN,
                 "Trial %" PRIu64 ", step %" PRIu64 ": %-7s at %d,%d  light %" PRIu32 "%s",
                 step->progress->episodes, step->progress->episode_steps, MOVES[step->action % 3],
                 robot.x, robot.y, seen->light,
                 seen->episode_end ? "  found the lamp"
                 : seen->blocked   ? "  blocked"
                                   : "");
    canvas_print(&view->frame, 0, 1, INK_FAINT, "^>v< robot  s start  * lit lamp  o dark lamp");
    ppl_agent_trace(view->agent, view->trace);
    panel_draw(&view->frame, map_columns(&view->map) + 2, HEADER_ROWS + 1, view->agent, view->trace,
               start);
    return PPL_OK;
}

/* Sends the frame in one write, so that it neither flickers nor is left half drawn. */
static ppl_status present(watch *view, bool resized, ppl_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return ppl_fail(error, PPL_E_MEMORY, "out of memory");
    if (view->live && view->rows_drawn > 0) {
        /* A resized window has wrapped the last frame's lines in its own way. */
        if (resized)
            fputs("\033[H", out);
        else
            fprintf(out, "\r\033[%dA", view->rows_drawn);
    }
    view->rows_drawn =
        canvas_write(&view->frame, view->coloured, view->live ? "\033[K\n" : "\n", out);
    fputs(view->live ? "\033[J" : "\n", out);

    const bool whole = fclose(out) == 0;
    if (whole)
        fwrite(text, 1, size, stderr);
    free(text);
    return whole ? PPL_OK : ppl_fail(error, PPL_E_MEMORY, "out of memory");
}

static ppl_status show(watch *view, const ppl_step *step, ppl_error *error)
{
    struct winsize window = {0};
    if (!view->live || ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0 ||
        window.ws_row == 0)
        window = (struct winsize){.ws_col = 80, .ws_row = view->live ? 24 : 40};
    const bool resized =
        window.ws_col != view->window.ws_col || window.ws_row != view->window.ws_row;
    view->window = window;

    /* The last column and row stay empty, so that nothing wraps or scrolls. */
    canvas_clear(&view->frame, window.ws_col - 1, window.ws_row - 1);
    TRY(draw(view, step, error));
    return present(view, resized, error);
}

static ppl_status remember(watch *view, const ppl_step *step, ppl_error *error)
{
    ppl_place place;
    const bool first = step->progress->episode_steps == 1;
    if (first)
        view->trail_length = 0;
    view->trail[view->trail_length++ % TRAIL] = step->after->pose;
    if (ppl_body_locate(view->body, &place))
        return PPL_OK;
    if (first)
        TRY(map_reveal(&view->revealed, step->before, error));
    return map_reveal(&view->revealed, step->after, error);
}

static ppl_status show_step(void *user, const ppl_step *step, ppl_error *error)
{
    watch *const view = user;
    TRY(remember(view, step, error));
    const bool last = step->after->episode_end || step->cut_short;
    if (!view->live)
        return last ? show(view, step, error) : PPL_OK;

    /* A real robot sets its own pace, and may ask for help between trials: keep that on show. */
    if (ppl_body_describe(view->body)->traits & PPL_BODY_PHYSICAL) {
        if (step->progress->episode_steps == 1)
            view->rows_drawn = 0;
        return show(view, step, error);
    }

    const double steps = last ? 0 : (double)step->progress->episode_steps;
    view->seconds_owed += FIRST_STEP_SECONDS / (1 + steps / STEPS_TO_DOUBLE_PACE);
    if (view->seconds_owed < FRAME_SECONDS)
        return PPL_OK;
    const ppl_status status = show(view, step, error);
    nanosleep(&(struct timespec){.tv_nsec = (long)(view->seconds_owed * 1e9)}, NULL);
    view->seconds_owed = 0;
    return status;
}

void watch_study(ppl_study *study)
{
    study->user = lasting(1, sizeof(watch));
    study->on_run = begin_run;
    study->on_step = show_step;
}
