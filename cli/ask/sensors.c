#include "ask/sensors.h"

#include "ask/json.h"
#include "common/program.h"

#include <inttypes.h>
#include <math.h>
#include <ppl/sensors.h>
#include <string.h>

/* A policy over real numbers has no end, so it is shown at a few readings that were met. */
enum { LONGEST_ROUTE = 1024, POLICY_STATES = 24 };

static const ppl_body_info *info_of(const struct question *asked)
{
    return ppl_agent_body_info(asked->agent);
}

/* Gives NULL for no text. */
static ppl_status read_values(const struct question *asked, const char *option, const char *text,
                              const double **values, ppl_error *error)
{
    const ppl_body_info *const info = info_of(asked);
    double *const read = lasting(info->sensor_count, sizeof *read);
    *values = text ? read : NULL;
    if (!text || ppl_values_parse(info, text, read, error) == PPL_OK)
        return PPL_OK;
    const char *names = info->sensors->name;
    for (uint32_t i = 1; i < info->sensor_count; i++)
        names = lasting_text("%s,%s", names, info->sensors[i].name);
    return ppl_fail(error, PPL_E_ARGUMENT, "--%s: %s; a state is %s", option, error->message,
                    names);
}

static const char *state_of(const struct question *asked, const double *values)
{
    const uint32_t count = info_of(asked)->sensor_count;
    if (asked->json)
        return text_json(ppl_values_format(count, values, lasting(count + 1, PPL_VALUE_TEXT)));
    const char *text = lasting_text("%.5g", values[0]);
    for (uint32_t i = 1; i < count; i++)
        text = lasting_text("%s,%.5g", text, values[i]);
    return text;
}

ppl_status predict_readings(const struct question *asked, ppl_error *error)
{
    const ppl_body_info *const info = info_of(asked);
    const double *from = NULL;
    ppl_sensor_forecast after[PPL_MAX_SENSORS];
    TRY(read_values(asked, "from", asked->from, &from, error));
    TRY(ppl_sensors_forecast(asked->known.model, from, asked->length, asked->actions, after,
                             error));
    if (asked->json) {
        for (uint32_t i = 0; i < info->sensor_count; i++)
            printf("%s%s", i ? ", " : "{\"mean\": [", number_json(after[i].value));
        for (uint32_t i = 0; i < info->sensor_count; i++)
            printf("%s%s", i ? ", " : "], \"sd\": [", number_json(after[i].sd));
        for (uint32_t i = 0; i < info->sensor_count; i++)
            printf("%s%s", i ? ", " : "], \"sensors\": [", text_json(info->sensors[i].name));
        puts("]}");
        return PPL_OK;
    }
    for (uint32_t i = 0; i < info->sensor_count; i++)
        printf("%-20s %12.6g  %s\n", as_text(info->sensors[i].name), after[i].value,
               info->sensors[i].levels ? lasting_text("with probability %.3f", after[i].probability)
                                       : lasting_text("+/- %.2g", after[i].sd));
    return PPL_OK;
}

struct way {
    size_t length;
    uint32_t actions[LONGEST_ROUTE];
    ppl_sensor_prospect prospect;
};

static ppl_status find_way(const struct question *asked, const double *from, struct way *way,
                           ppl_error *error)
{
    const ppl_model *const model = asked->known.model;
    const double *to = NULL;
    TRY(read_values(asked, "to", asked->to, &to, error));
    const ppl_status status =
        ppl_sensors_route(model, from, to, LONGEST_ROUTE, way->actions, &way->length, error);
    TRY(status == PPL_E_UNSUPPORTED ? PPL_E_DOMAIN : status);
    TRY(ppl_sensors_follow(model, from, to, way->length, way->actions, &way->prospect, error));
    if (isnan(way->prospect.expected_steps))
        way->prospect.expected_steps = (double)way->length;
    return PPL_OK;
}

ppl_status route_by_readings(const struct question *asked, ppl_error *error)
{
    const double *from = NULL;
    struct way way;
    TRY(read_values(asked, "from", asked->from, &from, error));
    TRY(find_way(asked, from, &way, error));
    if (asked->json) {
        printf("{\"actions\": [");
        for (size_t i = 0; i < way.length; i++)
            printf("%s%" PRIu32, i ? ", " : "", way.actions[i]);
        printf("], \"expected_steps\": %s, \"probability\": %s}\n",
               number_json(way.prospect.expected_steps), number_json(way.prospect.probability));
        return PPL_OK;
    }
    printf("From %s: %.4g steps expected, arriving with probability %.2g if followed blindly\n",
           as_text(asked->from), way.prospect.expected_steps, way.prospect.probability);
    for (size_t i = 0, first = 0; i < way.length; i++) {
        if (i + 1 < way.length && way.actions[i + 1] == way.actions[i])
            continue;
        printf("%6zu x %s\n", i + 1 - first, action_name(asked, way.actions[i]));
        first = i + 1;
    }
    return PPL_OK;
}

ppl_status policy_by_readings(const struct question *asked, ppl_error *error)
{
    const uint32_t recalled = ppl_sensors_recall(asked->known.model, 0, NULL);
    const uint32_t shown = recalled < POLICY_STATES ? recalled : POLICY_STATES;
    uint32_t advised = 0;
    for (uint32_t i = 0; i < shown; i++) {
        double from[PPL_MAX_SENSORS];
        struct way way = {0};
        ppl_sensors_recall(asked->known.model, i * recalled / shown, from);
        const ppl_status status = find_way(asked, from, &way, error);
        if (status != PPL_E_DOMAIN)
            TRY(status);
        if (status != PPL_OK || way.length == 0)
            continue;
        const ppl_sensor_prospect *const prospect = &way.prospect;
        const ppl_advice advice = {way.actions[0],
                                   asked->to ? -prospect->expected_steps : prospect->reward,
                                   prospect->probability};
        print_advice(asked, state_of(asked, from), advice, advised++ == 0);
    }
    return end_policy(asked, advised, error);
}

static ppl_status answer_from_table(struct question asked, answer_fn *by_states, ppl_error *error)
{
    const uint32_t count = info_of(&asked)->sensor_count;
    const double *from = NULL;
    const double *to = NULL;
    ppl_sensor_table *table = NULL;
    TRY(read_values(&asked, "from", asked.from, &from, error));
    TRY(read_values(&asked, "to", asked.to, &to, error));
    TRY(ppl_sensors_tabulate(asked.known.model, from, to, asked.length ? asked.length : SIZE_MAX,
                             &asked.known, &table, error));
    asked.from = ppl_labels_text(ppl_model_labels(asked.known.model), 0);
    asked.to = to ? ppl_values_format(count, to, lasting(count + 1, PPL_VALUE_TEXT)) : NULL;
    const ppl_status status = by_states(&asked, error);
    ppl_sensor_table_free(table);
    return status;
}

/* Where a body has states as well, they can still be asked about by name. */
static bool is_about_sensors(const struct question *asked)
{
    const ppl_body_info *const info = info_of(asked);
    const char *const state = asked->from ? asked->from : asked->to;
    double values[PPL_MAX_SENSORS];
    return asked->known.model && ppl_model_part(asked->known.model, "sensors") &&
           (info->states == 0 || (state && ppl_values_parse(info, state, values, NULL) == PPL_OK));
}

ppl_status answer(const struct question *asked, answer_fn *by_states, answer_fn *by_readings,
                  ppl_error *error)
{
    if (!by_readings || !is_about_sensors(asked))
        return by_states(asked, error);
    for (uint32_t i = 0; i < info_of(asked)->sensor_count; i++)
        if (info_of(asked)->sensors[i].levels == 0)
            return by_readings(asked, error);
    return answer_from_table(*asked, by_states, error);
}
