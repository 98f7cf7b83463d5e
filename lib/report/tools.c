#include "report/tools.h"

#include "base/check.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3 };

/* Returns 0, or the errno that kept the program from starting. */
static int run(char *const *arguments, FILE *const streams[STREAMS], int *outcome)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    for (int i = 0; i < STREAMS && !failure; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    pid_t child = 0;
    if (!failure)
        failure = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    while (!failure && waitpid(child, outcome, 0) < 0 && errno == EINTR)
        continue;
    return failure;
}

static ppl_status read_whole(FILE *file, struct bytes *bytes, ppl_error *error)
{
    const off_t size = lseek(fileno(file), 0, SEEK_END);
    if (size >= 0 && !(bytes->start = calloc((size_t)size + 1, 1)))
        return PPL_OUT_OF_MEMORY(error);
    if (size < 0 || pread(fileno(file), bytes->start, (size_t)size, 0) != size)
        return PPL_FAIL(error, PPL_E_SYSTEM, "cannot read a temporary file: %s", strerror(errno));
    bytes->size = (size_t)size;
    return PPL_OK;
}

/* The last line of what a tool said holds the cause. */
static ppl_status complain(const char *program, FILE *said, ppl_error *error)
{
    struct bytes words = {0};
    ppl_status status = read_whole(said, &words, error);
    if (status == PPL_OK) {
        while (words.size > 0 && words.start[words.size - 1] == '\n')
            words.start[--words.size] = '\0';
        const char *const line = strrchr(words.start, '\n');
        const char *const cause = line ? line + 1 : words.start;
        status =
            PPL_FAIL(error, PPL_E_SYSTEM, "%s failed: %s", program, cause + strspn(cause, " "));
    }
    free(words.start);
    return status;
}

static ppl_status draw(enum tool tool, ppl_report_format format, FILE *const streams[STREAMS],
                       struct bytes *picture, ppl_error *error)
{
    /* With -d, gnuplot reads none of the user's own settings. */
    char programs[][8] = {"gnuplot", "dot"};
    char options[][8] = {"-Tsvg", "-Tpng", "-Tpdf", "-d"};
    char *const arguments[] = {programs[tool], options[tool == PLOTTER ? 3 : format], NULL};
    int outcome = 0;
    const int failure = run(arguments, streams, &outcome);
    if (failure)
        return PPL_FAIL(error, failure == ENOENT ? PPL_E_UNSUPPORTED : PPL_E_SYSTEM,
                        "figures need the program %s (%s): install the package %s", arguments[0],
                        strerror(failure), tool == PLOTTER ? "gnuplot-nox" : "graphviz");
    return outcome ? complain(arguments[0], streams[2], error)
                   : read_whole(streams[1], picture, error);
}

ppl_status ppl_tool_run(enum tool tool, ppl_report_format format, struct bytes script,
                        struct bytes *picture, ppl_error *error)
{
    /* Files, unlike pipes, never leave both sides waiting for each other. */
    FILE *const streams[STREAMS] = {tmpfile(), tmpfile(), tmpfile()};
    *picture = (struct bytes){0};
    const bool ready = streams[0] && streams[1] && streams[2] &&
                       fwrite(script.start, 1, script.size, streams[0]) == script.size &&
                       fseek(streams[0], 0, SEEK_SET) == 0;
    const ppl_status status =
        ready ? draw(tool, format, streams, picture, error)
              : PPL_FAIL(error, PPL_E_SYSTEM, "cannot write a temporary file: %s", strerror(errno));
    for (int i = 0; i < STREAMS; i++)
        if (streams[i])
            fclose(streams[i]);
    return status;
}

ppl_status ppl_report_check_tools(ppl_error *error)
{
    char scripts[][20] = {"set terminal svg\n", "digraph {}\n"};
    for (enum tool tool = PLOTTER; tool <= GRAPHER; tool++) {
        const struct bytes script = {scripts[tool], strlen(scripts[tool])};
        struct bytes picture;
        const ppl_status status = ppl_tool_run(tool, PPL_REPORT_SVG, script, &picture, error);
        free(picture.start);
        PPL_TRY(status);
    }
    return PPL_OK;
}
