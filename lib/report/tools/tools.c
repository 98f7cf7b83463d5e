#include "report/tools/tools.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STREAMS = 3, LONGEST_ENDING = 16 };

/* The terminals measure fonts and points differently; these look alike. */
static const struct {
    const char *terminal, *ending;
} formats[] = {
    {"dot = 1; terminal = \"svg size width, height font 'sans-serif,13'\"\n", "</svg>"},
    {"dot = 2.6; terminal = \"pngcairo size 2 * width, 2 * height font 'sans,18' lw 2\"\n", "IEND"},
    {"dot = 0.9; terminal = \"pdfcairo size width / 96. in, height / 96. in font 'sans,12'\"\n",
     "%%EOF"}};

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
static ppl_status complain(const char *program, FILE *said, int outcome, ppl_error *error)
{
    ppl_fail(error, PPL_E_SYSTEM, "%s failed: %s", program,
             WIFSIGNALED(outcome) ? strsignal(WTERMSIG(outcome)) : "it gave no whole picture");
    rewind(said);
    for (char line[256]; !WIFSIGNALED(outcome) && fscanf(said, " %255[^\n]", line) == 1;)
        ppl_fail(error, PPL_E_SYSTEM, "%s failed: %s", program, line);
    return PPL_E_SYSTEM;
}

static ppl_status draw(enum tool tool, ppl_report_format format, FILE *const streams[STREAMS],
                       struct bytes *picture, ppl_error *error)
{
    char programs[][8] = {"gnuplot", "dot"};
    char options[][8] = {"-Tsvg", "-Tpng", "-Tpdf", "-d"}; /* -d: none of the user's settings */
    char resolutions[][12] = {"-Gdpi=72", "-Gdpi=144", "-Gdpi=72"};
    char *const arguments[][4] = {{programs[PLOTTER], options[3]},
                                  {programs[GRAPHER], options[format], resolutions[format]}};
    int outcome = 0;
    const int failure = run(arguments[tool], streams, &outcome);
    if (failure)
        return PPL_FAIL(error, failure == ENOENT ? PPL_E_UNSUPPORTED : PPL_E_SYSTEM,
                        "figures need the program %s (%s): install the package %s", programs[tool],
                        strerror(failure), tool == PLOTTER ? "gnuplot-nox" : "graphviz");
    PPL_TRY(read_whole(streams[1], picture, error));

    /* Success proves little: a full disk leaves it unchanged, and a host may reap children. */
    const char *const ending = formats[format].ending;
    const size_t tail = picture->size < LONGEST_ENDING ? picture->size : LONGEST_ENDING;
    if (outcome || !memmem(picture->start + picture->size - tail, tail, ending, strlen(ending)))
        return complain(programs[tool], streams[2], outcome, error);
    return PPL_OK;
}

ppl_status ppl_tool_run(enum tool tool, ppl_report_format format, struct bytes script,
                        struct bytes *picture, ppl_error *error)
{
    /* Files, unlike pipes, never leave both sides waiting for each other. */
    FILE *const streams[STREAMS] = {tmpfile(), tmpfile(), tmpfile()};
    *picture = (struct bytes){0};
    const bool ready = streams[0] && streams[1] && streams[2] &&
                       (tool == GRAPHER || fputs(formats[format].terminal, streams[0]) >= 0) &&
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
    char scripts[][32] = {"set terminal svg; plot x\n", "digraph {}\n"};
    for (enum tool tool = PLOTTER; tool <= GRAPHER; tool++) {
        const struct bytes script = {scripts[tool], strlen(scripts[tool]), 0};
        struct bytes picture;
        const ppl_status status = ppl_tool_run(tool, PPL_REPORT_SVG, script, &picture, error);
        free(picture.start);
        PPL_TRY(status);
    }
    return PPL_OK;
}
