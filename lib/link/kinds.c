/* The specs that lead to the line protocol. */
#include "link/remote.h"

#include "base/check.h"

#define FIELD(name) offsetof(struct remote_config, name)

/* Each kind takes this table from some row on. */
enum { SERIAL_SETTINGS, STREAM_SETTINGS, PLAIN_SETTINGS };
static const ppl_setting_info settings_table[] = {
    {"baud", "RATE", "115200", "The serial line's speed", FIELD(baud), PPL_SETTING_U32, 9600, 1e6},
    {"retry-interval", "SECONDS", "0.25", "Ask again after this long without a good reply",
     FIELD(retry_seconds), PPL_SETTING_REAL, 0.001, 86400},
    {"timeout", "SECONDS", "10", "Give up on a body that takes this long to reply",
     FIELD(timeout_seconds), PPL_SETTING_REAL, 0.001, 86400},
    {0}};

ppl_status ppl_link_open(ppl_stream *stream, ppl_framing framing, const ppl_setting *settings,
                         ppl_body **body, ppl_error *error)
{
    struct remote_config config = {.checked = framing == PPL_FRAMING_CHECKED};
    const ppl_status status =
        stream && body
            ? ppl_settings_read(settings_table + STREAM_SETTINGS, settings, &config, error)
            : ppl_fail(error, PPL_E_ARGUMENT, "a link needs a stream and a place for the body");
    if (status == PPL_OK)
        return ppl_remote_open(stream, &config, body, error);
    ppl_stream_free(stream);
    return status;
}

static ppl_status open_exec(const char *command, const ppl_setting *settings, ppl_seed seed,
                            const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)seed;
    struct remote_config config = {0};
    ppl_stream *stream = NULL;
    PPL_TRY(ppl_settings_read(settings_table + PLAIN_SETTINGS, settings, &config, error));
    PPL_TRY(ppl_stream_open_command(command, host, &stream, error));
    return ppl_remote_open(stream, &config, body, error);
}

static ppl_status open_tcp(const char *address, const ppl_setting *settings, ppl_seed seed,
                           const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)seed;
    struct remote_config config = {0};
    ppl_stream *stream = NULL;
    PPL_TRY(ppl_settings_read(settings_table + PLAIN_SETTINGS, settings, &config, error));
    const double deadline = ppl_clock_seconds() + config.timeout_seconds;
    PPL_TRY(ppl_stream_open_tcp(address, 0, deadline, host, &stream, error));
    return ppl_remote_open(stream, &config, body, error);
}

static ppl_status open_device(const char *path, const ppl_setting *settings,
                              struct remote_config config, const ppl_host *host, ppl_body **body,
                              ppl_error *error)
{
    ppl_stream *stream = NULL;
    config.checked = config.physical = true;
    PPL_TRY(ppl_settings_read(settings_table + SERIAL_SETTINGS, settings, &config, error));
    PPL_TRY(ppl_stream_open_serial(path, config.baud, host, &stream, error));
    return ppl_remote_open(stream, &config, body, error);
}

static ppl_status open_serial(const char *path, const ppl_setting *settings, ppl_seed seed,
                              const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)seed;
    return open_device(path, settings, (struct remote_config){0}, host, body, error);
}

static ppl_status open_romads(const char *path, const ppl_setting *settings, ppl_seed seed,
                              const ppl_host *host, ppl_body **body, ppl_error *error)
{
    (void)seed;
    static const char *const states[] = {"0000", "0001", "0010", "0011", "0100", "0101",
                                         "0110", "0111", "1000", "1001", "1010", "1011",
                                         "1100", "1101", "1110", "1111"};
    static const char *const actions[] = {"forward", "right", "left", "about-face"};
    static const ppl_body_info robot = {.size = sizeof robot,
                                        .states = PPL_COUNT_OF(states),
                                        .actions = PPL_COUNT_OF(actions),
                                        .traits = PPL_BODY_HIDDEN_STATE};
    const struct remote_config config = {
        .expected = &robot, .state_names = states, .action_names = actions};
    return open_device(path, settings, config, host, body, error);
}

const ppl_body_kind *const *ppl_link_kinds(void)
{
    static const ppl_body_kind kinds[] = {
        {sizeof *kinds, "exec", "exec:COMMAND", "A program that speaks the line protocol",
         settings_table + PLAIN_SETTINGS, open_exec},
        {sizeof *kinds, "tcp", "tcp:HOST:PORT", "A server that speaks the line protocol",
         settings_table + PLAIN_SETTINGS, open_tcp},
        {sizeof *kinds, "serial", "serial:DEVICE", "A device that speaks the line protocol",
         settings_table + SERIAL_SETTINGS, open_serial},
        {sizeof *kinds, "romads", "romads:DEVICE", "A RoMADS robot on a serial line",
         settings_table + SERIAL_SETTINGS, open_romads}};
    static const ppl_body_kind *const list[] = {kinds, kinds + 1, kinds + 2, kinds + 3, NULL};
    return list;
}
