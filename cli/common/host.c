#include "common/host.h"

#include "common/program.h"
#include "common/types.h"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

const ppl_setting_info host_options[] = {
    {"unattended", .help = "do not wait for a person between trials, as with an emulated robot",
     .type = PPL_SETTING_FLAG},
    {0}};

static bool interrupted(void *user)
{
    (void)user;
    return was_interrupted();
}

static ppl_status prompt(void *user, const char *request, ppl_error *error)
{
    (void)user;
    /* A key pressed earlier must not start a robot that is still in someone's hands. */
    tcflush(STDIN_FILENO, TCIFLUSH);
    say("%s [Enter]", request);
    for (char key = 0; key != '\n';) {
        if (was_interrupted())
            return ppl_fail(error, PPL_E_INTERRUPTED, "interrupted");
        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        if (poll(&input, 1, 100) > 0 && read(STDIN_FILENO, &key, 1) <= 0)
            return ppl_fail(error, PPL_E_DISCONNECTED,
                            "standard input has ended, so nobody can answer; for an emulated "
                            "robot, pass --unattended");
    }
    return PPL_OK;
}

const ppl_host *make_host(const struct command_line *line, const char *spec)
{
    const bool unattended = given_flag(line, "unattended");
    catch_interrupts();

    ppl_host *const host = lasting(1, sizeof *host);
    *host = (ppl_host){sizeof *host, driver_kinds(), NULL, unattended ? NULL : prompt,
                       interrupted,  plugin_types()};
    if (unattended && (!spec || ppl_body_kind_of(spec, host) == ppl_body_kind_of(spec, NULL)))
        refuse("--unattended is for robots; a simulation never waits for a person");
    return host;
}
