/* ppl-body serve: the far end of exec:, tcp: and serial:. */
#include "body/clients.h"
#include "body/commands.h"
#include "common/host.h"
#include "common/program.h"

#include <fcntl.h>
#include <ppl/link.h>
#include <stdio.h>
#include <unistd.h>

struct serve_config {
    const char *listen;
    const char *device;
    uint32_t device_baud;
    bool pty;
    bool once;
};

static const ppl_setting_info serve_options[] = {
    OPTION(struct serve_config, listen, "listen", "[HOST:]PORT", NULL, TEXT, 0, 0,
           "serve over TCP, on 127.0.0.1 unless HOST is given; port 0 takes any that is free"),
    OPTION(struct serve_config, once, "once", NULL, NULL, FLAG, 0, 0,
           "with --listen, end when the first client leaves"),
    OPTION(struct serve_config, device, "device", "DEVICE", NULL, TEXT, 0, 0,
           "serve on a serial device"),
    OPTION(struct serve_config, device_baud, "device-baud", "RATE", "115200", U32, 9600, 1e6,
           "that device's speed"),
    OPTION(struct serve_config, pty, "pty", NULL, NULL, FLAG, 0, 0,
           "serve on a new pseudo-terminal"),
    {0}};

/* Prints the spec that reaches this server, for a person or a script to pass to --body. */
static void announce(const char *kind, const char *place)
{
    printf("%s:%s\n", kind, place);
    fflush(stdout);
}

static ppl_status serve_tcp(ppl_body *body, const struct subject *subject,
                            const struct serve_config *config, ppl_error *error)
{
    ppl_listener *listener = NULL;
    TRY(ppl_listener_open(config->listen, subject->host, &listener, error));
    announce("tcp", ppl_listener_address(listener));
    ppl_status status = PPL_OK;
    if (config->once)
        status = serve_next_client(listener, body, error);
    else if (ppl_body_can_transfer(body))
        status = serve_copies(listener, subject, error);
    while (status == PPL_OK && !config->once)
        status = serve_next_client(listener, body, error);
    ppl_listener_free(listener);
    return status;
}

static ppl_status serve_serial(ppl_body *body, const struct serve_config *config,
                               const ppl_host *host, ppl_error *error)
{
    ppl_stream *line = NULL;
    if (config->pty) {
        TRY(ppl_stream_open_pty(host, &line, error));
        announce("serial", ppl_stream_name(line));
    } else {
        TRY(ppl_stream_open_serial(config->device, config->device_baud, host, &line, error));
    }
    const ppl_status status = ppl_serve(body, line, PPL_FRAMING_CHECKED, error);
    ppl_stream_free(line);
    return status;
}

static ppl_status take_standard_streams(const ppl_host *host, ppl_stream **stream, ppl_error *error)
{
    TRY(ppl_stream_adopt(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3),
                         fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "the client", host, stream,
                         error));

    /* A prompt reads standard input, and must not take a request for a person's answer. */
    close(STDIN_FILENO);
    if (open("/dev/tty", O_RDONLY) != STDIN_FILENO && open("/dev/null", O_RDONLY) != STDIN_FILENO)
        return ppl_fail(error, PPL_E_SYSTEM, "cannot open /dev/null");
    return PPL_OK;
}

int serve_command(int argc, char **argv)
{
    static const struct option_group groups[] = {{"Where to serve", .table = serve_options},
                                                 {"World", .table = subject_options},
                                                 {"Robots", .table = host_options},
                                                 {0}};
    static const struct command command = {
        .usage = "ppl-body serve SPEC [OPTION]...",
        .about = "Offer a body by the line protocol, on standard input and output unless told\n"
                 "otherwise. The body is stopped whenever a client leaves.",
        .examples = "  ppl-pig --body 'exec:ppl-body serve maze'\n"
                    "  ppl-body serve corridors --listen 7700",
        .groups = groups,
        .opens_bodies = true,
        .least_operands = 1,
        .most_operands = 1};
    const struct command_line line = parse_command_line(&command, argc, argv);
    struct serve_config config = {0};
    read_options(&line, serve_options, &config);
    const int places = (config.listen != NULL) + (config.device != NULL) + config.pty;
    if (places > 1)
        refuse("choose one of --listen, --device and --pty");
    if (config.once && !config.listen)
        refuse("--once needs --listen");
    if (given_value(&line, "device-baud") && !config.device)
        refuse("--device-baud needs --device");

    const struct subject *const subject = read_subject(&line);
    ppl_error error = {""};
    ppl_stream *client = NULL;
    ppl_body *body = NULL;
    ppl_status status = places ? PPL_OK : take_standard_streams(subject->host, &client, &error);
    if (status == PPL_OK)
        status = open_subject(subject, &body, &error);
    if (status == PPL_OK && client) {
        status = ppl_serve(body, client, PPL_FRAMING_PLAIN, &error);
        if (status == PPL_E_DISCONNECTED)
            status = PPL_OK;
    } else if (status == PPL_OK) {
        status = config.listen ? serve_tcp(body, subject, &config, &error)
                               : serve_serial(body, &config, subject->host, &error);
    }
    ppl_body_free(body);
    ppl_stream_free(client);
    return finish(status, &error);
}
