#include "link/fields.h"

#include "base/check.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>

/* A body is taken to be physical unless it says otherwise, so that bit is sent inverted. */
static const struct {
    const char *name;
    uint32_t bit;
} traits[] = {{"pose", PPL_BODY_POSE},
              {"obstacle", PPL_BODY_OBSTACLE},
              {"reward", PPL_BODY_REWARD},
              {"episodes", PPL_BODY_EPISODES},
              {"hidden-state", PPL_BODY_HIDDEN_STATE},
              {"simulated", PPL_BODY_PHYSICAL}};

enum key { STATE, LIGHT, X, Y, HEADING, BLOCKED, REWARD, END, TRUNCATED, VALUES, KEYS };
static const char *const key_names[KEYS] = {"state",   "light",  "x",   "y",         "heading",
                                            "blocked", "reward", "end", "truncated", "values"};

static bool needs_escape(int byte)
{
    return byte <= ' ' || byte == '%' || byte == 0x7F;
}

/* Only what needs an escape is taken for one, so a word such as 50%off stands for itself. */
static void unescape(char *word)
{
    char *to = word;
    for (const char *from = word; *from; from++) {
        const bool hex =
            *from == '%' && wire_hex_digit(from[1]) >= 0 && wire_hex_digit(from[2]) >= 0;
        const int byte = hex ? 16 * wire_hex_digit(from[1]) + wire_hex_digit(from[2]) : 0;
        *to++ = *from;
        if (byte && needs_escape(byte)) {
            to[-1] = (char)byte;
            from += 2;
        }
    }
    *to = '\0';
}

bool ppl_take_field(char **at, const char **key, const char **value)
{
    for (char *word = NULL; (word = strsep(at, " \t\r"));) {
        char *const equals = strchr(word, '=');
        if (equals) {
            *equals = '\0';
            unescape(equals + 1);
            *key = word;
            *value = equals + 1;
            return true;
        }
    }
    return false;
}

bool ppl_put_word(struct outgoing *line, const char *key, const char *word)
{
    char escaped[3 * PPL_MAX_LABEL + 1];
    size_t length = 0;
    for (size_t i = 0; word[i] && i < PPL_MAX_LABEL; i++) {
        if (needs_escape((unsigned char)word[i]))
            length += (size_t)snprintf(escaped + length, 4, "%%%02X", (unsigned char)word[i]);
        else
            escaped[length++] = word[i];
    }
    escaped[length] = '\0';
    if (strlen(key) + 2 + length > ppl_outgoing_room(line))
        return false;
    ppl_outgoing_add(line, " %s=%s", key, escaped);
    return true;
}

static void put_whole(struct outgoing *line, const char *key, int64_t value)
{
    ppl_outgoing_add(line, " %s=%" PRId64, key, value);
}

static ppl_status take_whole(const char *key, const char *value, uint32_t min, uint32_t max,
                             uint32_t *whole, ppl_error *error)
{
    uint64_t wide = 0;
    PPL_TRY(ppl_parse_whole(key, value, min, max, &wide, error));
    *whole = (uint32_t)wide;
    return PPL_OK;
}

static ppl_status take_signed(const char *key, const char *value, int32_t *whole, ppl_error *error)
{
    const bool negative = *value == '-';
    uint32_t size = 0;
    PPL_TRY(take_whole(key, value + negative, 0, (uint32_t)INT32_MAX + negative, &size, error));
    *whole = (int32_t)(negative ? -(int64_t)size : (int64_t)size);
    return PPL_OK;
}

static ppl_status take_flag(const char *key, const char *value, bool *flag, ppl_error *error)
{
    uint32_t whole = 0;
    PPL_TRY(take_whole(key, value, 0, 1, &whole, error));
    *flag = whole;
    return PPL_OK;
}

static bool list_holds(const char *list, const char *word)
{
    for (size_t length = 0; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(word) && !strncmp(list, word, length))
            return true;
    }
    return false;
}

static ppl_status take_sensor(const char *value, struct greeting *greeting, ppl_error *error)
{
    const uint32_t index = greeting->info.sensor_count++;
    if (index == PPL_MAX_SENSORS)
        return PPL_FAIL(error, PPL_E_PROTOCOL, "a body has at most %d sensors", PPL_MAX_SENSORS);
    return ppl_sensor_parse(value, &greeting->sensors[index], greeting->names[index], error);
}

ppl_status ppl_put_greeting(struct outgoing *line, const struct greeting *greeting,
                            ppl_error *error)
{
    const ppl_body_info *const info = &greeting->info;
    ppl_outgoing_add(line, " ppl-body 1");
    if (info->states)
        put_whole(line, "states", info->states);
    put_whole(line, "actions", info->actions);
    if (info->categories)
        put_whole(line, "categories", info->categories);

    const char *before = " traits=";
    for (size_t i = 0; i < PPL_COUNT_OF(traits); i++) {
        if ((info->traits ^ PPL_BODY_PHYSICAL) & traits[i].bit) {
            ppl_outgoing_add(line, "%s%s", before, traits[i].name);
            before = ",";
        }
    }
    if (greeting->state_names)
        put_whole(line, "state-names", 1);
    if (greeting->action_names)
        put_whole(line, "action-names", 1);
    char text[PPL_SENSOR_TEXT];
    for (uint32_t i = 0; i < info->sensor_count; i++)
        if (!ppl_put_word(line, "sensor", ppl_sensor_format(&info->sensors[i], text)))
            return PPL_FAIL(error, PPL_E_LIMIT,
                            "the sensors do not fit a line; shorten their names");
    return PPL_OK;
}

static ppl_status take_greeting_field(const char *key, const char *value, struct greeting *greeting,
                                      ppl_error *error)
{
    ppl_body_info *const info = &greeting->info;
    if (!strcmp(key, "states"))
        return take_whole(key, value, 1, PPL_MAX_STATES, &info->states, error);
    if (!strcmp(key, "actions"))
        return take_whole(key, value, 1, PPL_MAX_ACTIONS, &info->actions, error);
    if (!strcmp(key, "categories"))
        return take_whole(key, value, 0, PPL_MAX_CATEGORIES, &info->categories, error);
    if (!strcmp(key, "sensor"))
        return take_sensor(value, greeting, error);
    if (!strcmp(key, "state-names"))
        return take_flag(key, value, &greeting->state_names, error);
    if (!strcmp(key, "action-names"))
        return take_flag(key, value, &greeting->action_names, error);
    for (size_t i = 0; !strcmp(key, "traits") && i < PPL_COUNT_OF(traits); i++)
        info->traits |= list_holds(value, traits[i].name) ? traits[i].bit : 0;
    return PPL_OK;
}

ppl_status ppl_take_greeting(char *text, struct greeting *greeting, ppl_error *error)
{
    const char *start = text;
    if (!wire_take_word(&start, "ppl-body"))
        return PPL_FAIL(error, PPL_E_PROTOCOL, "it should start 'ppl-body 1'");
    if (!wire_take_word(&start, "1"))
        return PPL_FAIL(error, PPL_E_PROTOCOL, "only version 1 of the protocol is known");

    *greeting = (struct greeting){.info = {sizeof greeting->info, .sensors = greeting->sensors}};
    const char *key = NULL;
    const char *value = NULL;
    while (ppl_take_field(&text, &key, &value))
        PPL_TRY(take_greeting_field(key, value, greeting, error));
    greeting->info.traits ^= PPL_BODY_PHYSICAL;
    if (!greeting->info.actions)
        return PPL_FAIL(error, PPL_E_PROTOCOL, "actions= is missing");
    return PPL_OK;
}

/* The keys that a body has promised, one bit each. A sensor's silence is never taken for zero. */
static unsigned required_keys(const ppl_body_info *info)
{
    return (info->states || !info->sensor_count ? 1U << STATE : 0) |
           (info->sensor_count ? 1U << VALUES : 0) | (info->categories ? 1U << LIGHT : 0) |
           (info->traits & PPL_BODY_POSE ? 1U << X | 1U << Y | 1U << HEADING : 0) |
           (info->traits & PPL_BODY_OBSTACLE ? 1U << BLOCKED : 0);
}

void ppl_put_observation(struct outgoing *line, const ppl_body_info *info,
                         const ppl_observation *seen)
{
    const int64_t values[] = {
        [STATE] = seen->state, [LIGHT] = seen->light,          [X] = seen->pose.x,
        [Y] = seen->pose.y,    [HEADING] = seen->pose.heading, [BLOCKED] = seen->blocked};
    if (!info->states && !(info->sensor_count && seen->is_stateless))
        ppl_put_word(line, key_names[STATE], seen->label);
    for (size_t key = info->states ? STATE : LIGHT; key < PPL_COUNT_OF(values); key++)
        if (required_keys(info) >> key & 1)
            put_whole(line, key_names[key], values[key]);
    char text[PPL_MAX_SENSORS * PPL_VALUE_TEXT + 1];
    if (info->sensor_count)
        ppl_outgoing_add(line, " %s=%s", key_names[VALUES],
                         ppl_values_format(info->sensor_count, seen->values, text));
    if (seen->reward != 0)
        ppl_outgoing_add(line, " %s=%.17g", key_names[REWARD], seen->reward);
    if (seen->episode_end)
        put_whole(line, key_names[END], 1);
    if (seen->is_truncated)
        put_whole(line, key_names[TRUNCATED], 1);
}

static ppl_status take_reading(enum key key, const char *value, const ppl_body_info *info,
                               ppl_observation *seen, double *values, ppl_error *error)
{
    const char *const name = key_names[key];
    switch (key) {
    case STATE:
        if (info->states)
            return take_whole(name, value, 0, info->states - 1, &seen->state, error);
        if (!*value || strlen(value) > PPL_MAX_LABEL)
            return PPL_FAIL(error, PPL_E_PROTOCOL, "a state has 1 to %d bytes", PPL_MAX_LABEL);
        seen->label = value;
        return PPL_OK;
    case LIGHT:
        return take_whole(name, value, 0, info->categories - 1, &seen->light, error);
    case X:
        return take_signed(name, value, &seen->pose.x, error);
    case Y:
        return take_signed(name, value, &seen->pose.y, error);
    case HEADING:
        return take_whole(name, value, PPL_NORTH, PPL_WEST, &seen->pose.heading, error);
    case BLOCKED:
        return take_flag(name, value, &seen->blocked, error);
    case REWARD:
        return ppl_parse_real(name, value, -DBL_MAX, DBL_MAX, &seen->reward, error);
    case TRUNCATED:
        return take_flag(name, value, &seen->is_truncated, error);
    case VALUES:
        seen->values = values;
        seen->value_count = info->sensor_count;
        return ppl_values_parse(info, value, values, error);
    default:
        return take_flag(name, value, &seen->episode_end, error);
    }
}

ppl_status ppl_parse_observation(char *text, const ppl_body_info *info, ppl_observation *seen,
                                 double *values, ppl_error *error)
{
    const unsigned required = required_keys(info);
    const unsigned known = required | 1U << STATE | 1U << REWARD | 1U << END | 1U << TRUNCATED;
    unsigned met = 0;
    const char *name = NULL;
    const char *value = NULL;
    while (ppl_take_field(&text, &name, &value)) {
        enum key key = STATE;
        while (key < KEYS && strcmp(name, key_names[key]) != 0)
            key++;
        if (!(known >> key & 1))
            continue;
        if (met >> key & 1)
            return PPL_FAIL(error, PPL_E_PROTOCOL, "%s= comes twice", name);
        met |= 1U << key;
        PPL_TRY(take_reading(key, value, info, seen, values, error));
    }
    if (required & ~met)
        return PPL_FAIL(error, PPL_E_PROTOCOL, "%s= is missing",
                        key_names[__builtin_ctz(required & ~met)]);
    return PPL_OK;
}
