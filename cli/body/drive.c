/* ppl-body drive: a person in the agent's place. */
#include "body/commands.h"
#include "body/subject.h"
#include "common/host.h"
#include "common/program.h"

#include <fcntl.h>
#include <math.h>
#include <ppl/stream.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { CONTROL_D = 4, ESCAPE = 27, DIRECTIONS = 4, NAMES_PER_DIRECTION = 4 };

/* In the order of the arrow keys' codes, A to D. Each goes to the action with one of the names. */
static const struct {
    char key;
    const char *arrow;
    const char *names[NAMES_PER_DIRECTION];
} directions[DIRECTIONS] = {{'w', "up", {"forward", "north", "up", "n"}},
                            {'s', "down", {"about-face", "south", "down", "s"}},
                            {'d', "right", {"right", "east", "e"}},
                            {'a', "left", {"left", "west", "w"}}};

struct driver {
    ppl_body *body;
    ppl_stream *keys;
    uint32_t actions;
    uint32_t action_towards[DIRECTIONS]; /* PPL_NONE where there is none */
    uint32_t typed;                      /* the digits so far; PPL_NONE before the first */
    bool drops_waiting_keys;
    bool done;
};

static bool is_towards(const char *name, size_t direction)
{
    const char *const *const names = directions[direction].names;
    for (size_t i = 0; name && i < NAMES_PER_DIRECTION && names[i]; i++)
        if (strcasecmp(name, names[i]) == 0)
            return true;
    return false;
}

static void assign_keys(struct driver *driver)
{
    for (size_t direction = 0; direction < DIRECTIONS; direction++)
        driver->action_towards[direction] = PPL_NONE;
    for (uint32_t action = 0; action < driver->actions; action++) {
        if (!ppl_body_action_name(driver->body, action))
            continue;
        printf("%4u  ", action);
        print_action(driver->body, action);
        for (size_t direction = 0; direction < DIRECTIONS; direction++) {
            if (is_towards(ppl_body_action_name(driver->body, action), direction)) {
                driver->action_towards[direction] = action;
                printf(" (%c or the %s arrow)", directions[direction].key,
                       directions[direction].arrow);
            }
        }
        putchar('\n');
    }
    printf("Type 0 to %u%s to act, r to reset or q to quit.\n", driver->actions - 1,
           driver->actions > 10 ? " and Enter" : "");
}

/* The end of the input reads as q. */
static ppl_status read_byte(struct driver *driver, double deadline, char *byte, ppl_error *error)
{
    size_t count = 0;
    const ppl_status status = ppl_stream_read(driver->keys, 1, byte, deadline, &count, error);
    if (status == PPL_E_DISCONNECTED || (status == PPL_OK && *byte == CONTROL_D))
        *byte = 'q';
    return status == PPL_E_DISCONNECTED ? PPL_OK : status;
}

/* An arrow reads as its letter. Other escape sequences hold digits, and are swallowed whole. */
static ppl_status read_key(struct driver *driver, char *key, ppl_error *error)
{
    TRY(read_byte(driver, INFINITY, key, error));
    if (*key != ESCAPE)
        return PPL_OK;
    while (*key == ESCAPE)
        TRY(read_byte(driver, INFINITY, key, error));
    if (*key != '[' && *key != 'O')
        return PPL_OK;
    do
        TRY(read_byte(driver, INFINITY, key, error));
    while (*key >= ' ' && *key < '@');
    if (*key >= 'A' && *key < 'A' + DIRECTIONS)
        *key = directions[*key - 'A'].key;
    else
        *key = '\0';
    return PPL_OK;
}

/* A key held down must not queue up moves that a robot goes on making after it is let go. */
static void drop_waiting_keys(struct driver *driver)
{
    char byte = 0;
    while (driver->drops_waiting_keys && !driver->done && !read_byte(driver, 0, &byte, NULL))
        driver->done = byte == 'q';
}

static ppl_status reset(struct driver *driver, ppl_error *error)
{
    ppl_observation seen;
    fflush(stdout);
    TRY(ppl_body_reset(driver->body, &seen, error));
    fputs("reset: ", stdout);
    print_observation(driver->body, &seen);
    return PPL_OK;
}

static ppl_status act(struct driver *driver, uint32_t action, ppl_error *error)
{
    if (action >= driver->actions) {
        say("there is no such action");
        return PPL_OK;
    }
    ppl_observation seen;
    const ppl_status status = ppl_body_act(driver->body, action, &seen, error);
    drop_waiting_keys(driver);
    if (status == PPL_E_RESTARTED) {
        say("%s", error->message);
        return reset(driver, error);
    }
    TRY(status);
    print_action(driver->body, action);
    fputs(": ", stdout);
    print_observation(driver->body, &seen);
    return seen.episode_end && !driver->done ? reset(driver, error) : PPL_OK;
}

static ppl_status obey(struct driver *driver, char key, ppl_error *error)
{
    const uint32_t typed = driver->typed;
    driver->typed = PPL_NONE;
    if (key >= '0' && key <= '9') {
        const uint32_t digit = (uint32_t)(key - '0');
        if (driver->actions <= 10)
            return act(driver, digit, error);
        const uint32_t before = typed == PPL_NONE ? 0 : typed;
        driver->typed = before < driver->actions ? 10 * before + digit : before;
    }
    if ((key == '\n' || key == '\r') && typed != PPL_NONE)
        return act(driver, typed, error);
    for (size_t direction = 0; direction < DIRECTIONS; direction++)
        if (key == directions[direction].key)
            return act(driver, driver->action_towards[direction], error);
    driver->done = key == 'q';
    return key == 'r' ? reset(driver, error) : PPL_OK;
}

static ppl_status follow_keys(struct driver *driver, ppl_error *error)
{
    assign_keys(driver);
    TRY(reset(driver, error));
    while (!driver->done) {
        char key = 0;
        TRY(read_key(driver, &key, error));
        TRY(obey(driver, key, error));
    }
    return ppl_body_stop(driver->body, error);
}

static ppl_status drive(ppl_body *body, const ppl_host *host, ppl_error *error)
{
    const ppl_body_info *const info = ppl_body_describe(body);
    struct driver driver = {.body = body, .actions = info->actions, .typed = PPL_NONE};
    const int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
    TRY(ppl_stream_adopt(input, input, "the keyboard", host, &driver.keys, error));

    /* Ctrl-C still works. Ctrl-Z and Ctrl-\ do not, as they would leave the terminal like this. */
    struct termios before;
    const bool is_terminal = tcgetattr(STDIN_FILENO, &before) == 0;
    if (is_terminal) {
        struct termios keywise = before;
        keywise.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        keywise.c_cc[VMIN] = 1;
        keywise.c_cc[VTIME] = 0;
        keywise.c_cc[VSUSP] = keywise.c_cc[VQUIT] = _POSIX_VDISABLE;
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &keywise);
        driver.drops_waiting_keys = info->traits & PPL_BODY_PHYSICAL;
    }
    const ppl_status status = follow_keys(&driver, error);
    if (is_terminal)
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &before);
    ppl_stream_free(driver.keys);
    return status;
}

int drive_command(int argc, char **argv)
{
    static const struct option_group groups[] = {
        {"World", .table = subject_options}, {"Robots", .table = host_options}, {0}};
    static const struct command command = {
        .usage = "ppl-body drive SPEC [OPTION]...",
        .about = "Drive a body with the arrow keys, w a s d, or the numbers of its actions.\n"
                 "r resets it and q quits.",
        .examples = "  ppl-body drive corridors\n  echo wwdw | ppl-body drive arena:rectangle",
        .groups = groups,
        .opens_bodies = true,
        .least_operands = 1,
        .most_operands = 1};
    const struct command_line line = parse_command_line(&command, argc, argv);
    const struct subject *const subject = read_subject(&line);
    ppl_error error = {""};
    ppl_body *body = NULL;
    ppl_status status = open_subject(subject, &body, &error);
    if (status == PPL_OK)
        status = drive(body, subject->host, &error);
    ppl_body_free(body);
    return finish(status, &error);
}
