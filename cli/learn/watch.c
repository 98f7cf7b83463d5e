#include "learn/watch.h"

#include "common/program.h"

#include <ppl/portrait.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

/* A trial starts slowly and gathers pace, so that even a long search is over in half a minute. */
#define FIRST_STEP_SECONDS 0.2
#define STEPS_TO_DOUBLE_PACE 20.0
#define FRAME_SECONDS 0.04

typedef struct watch {
    ppl_portrait *portrait;
    bool is_robot, live, coloured;
    struct winsize window; /* when the last frame was drawn */
    int rows_drawn;        /* which the next frame draws over */
    double seconds_owed;
} watch;

static ppl_status begin_run(void *user, const ppl_agent *agent, ppl_body *body, ppl_error *error)
{
    watch *const view = user;
    ppl_portrait_free(view->portrait);
    *view = (watch){.is_robot = ppl_body_describe(body)->traits & PPL_BODY_PHYSICAL};

    const char *terminal = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    view->live = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    view->coloured = view->live && !(no_colour && *no_colour);
    return ppl_portrait_new(agent, body, &view->portrait, error);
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
        ppl_portrait_write(view->portrait, view->coloured, view->live ? "\033[K\n" : "\n", out);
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
    TRY(ppl_portrait_draw(view->portrait, step, (uint16_t)(window.ws_col - 1),
                          (uint16_t)(window.ws_row - 1), error));
    return present(view, resized, error);
}

static ppl_status show_step(void *user, const ppl_step *step, ppl_error *error)
{
    watch *const view = user;
    TRY(ppl_portrait_follow(view->portrait, step, error));
    const bool last = step->after->episode_end || step->cut_short;
    if (!view->live)
        return last ? show(view, step, error) : PPL_OK;

    /* A real robot sets its own pace, and may ask for help between trials: keep that on show. */
    if (view->is_robot) {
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
