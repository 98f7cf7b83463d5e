#include <ppl/settings.h>

#include "base/c_locale.h"
#include "base/check.h"
#include "base/choices.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

ppl_status ppl_parse_whole(const char *what, const char *text, uint64_t min, uint64_t max,
                           uint64_t *value, ppl_error *error)
{
    /* Digits only: strtoull would take a sign, and wrap it. */
    const bool digits = text[0] && text[strspn(text, "0123456789")] == '\0';
    errno = 0;
    const uint64_t number = digits ? strtoull(text, NULL, 10) : 0;
    if (!digits || errno == ERANGE || number < min || number > max)
        return PPL_FAIL(error, PPL_E_ARGUMENT,
                        "%s: \"%.64s\" is not a whole number from %" PRIu64 " to %" PRIu64, what,
                        text, min, max);
    *value = number;
    return PPL_OK;
}

ppl_status ppl_parse_real(const char *what, const char *text, double min, double max, double *value,
                          ppl_error *error)
{
    char *end = NULL;
    const locale_t host_locale = ppl_enter_c_locale();
    const double number = strtod(text, &end);
    ppl_leave_c_locale(host_locale);
    if (end == text || *end || !isfinite(number) || number < min || number > max)
        return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: \"%.64s\" is not a number from %g to %g%s",
                        what, text, min, max, *end == ',' ? "; use a decimal point" : "");
    *value = number;
    return PPL_OK;
}

static ppl_status parse_choice(const char *what, const char *text, const char *choices,
                               uint32_t *position, ppl_error *error)
{
    const char *choice = choices;
    for (uint32_t index = 0; *choice; index++) {
        const size_t length = strcspn(choice, "|");
        if (strlen(text) == length && memcmp(text, choice, length) == 0) {
            *position = index;
            return PPL_OK;
        }
        choice += length + (choice[length] == '|');
    }
    return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: \"%.64s\" is not one of %s", what, text, choices);
}

static uint64_t whole_bound(double bound)
{
    return bound >= 0x1p64 ? UINT64_MAX : (uint64_t)bound;
}

static ppl_status store(const ppl_setting_info *info, const char *text, void *config,
                        ppl_error *error)
{
    void *const field = (char *)config + info->offset;
    uint64_t whole = 0;
    uint32_t position = 0;
    switch (info->type) {
    case PPL_SETTING_FLAG:
        PPL_TRY(parse_choice(info->name, text, "no|yes", &position, error));
        *(bool *)field = position == 1;
        return PPL_OK;
    case PPL_SETTING_U32:
        PPL_TRY(ppl_parse_whole(info->name, text, whole_bound(info->min),
                                whole_bound(fmin(info->max, UINT32_MAX)), &whole, error));
        *(uint32_t *)field = (uint32_t)whole;
        return PPL_OK;
    case PPL_SETTING_U64:
        return ppl_parse_whole(info->name, text, whole_bound(info->min), whole_bound(info->max),
                               field, error);
    case PPL_SETTING_REAL:
        return ppl_parse_real(info->name, text, info->min, info->max, field, error);
    case PPL_SETTING_CHOICE:
        return parse_choice(info->name, text, info->placeholder, field, error);
    case PPL_SETTING_TEXT:
        *(const char **)field = text;
        return PPL_OK;
    }
    return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: declared with an unknown type", info->name);
}

static ppl_status refuse_name(const ppl_setting_info *table, const char *name, ppl_error *error)
{
    ppl_fail(error, PPL_E_ARGUMENT, "the setting \"%.64s\" does not apply here; %s", name,
             table && table->name ? "those that do are:" : "none does");
    for (; table && table->name; table++)
        ppl_add_choice(error, table->name);
    return PPL_E_ARGUMENT;
}

const ppl_setting_info *ppl_settings_find(const ppl_setting_info *table, const char *name)
{
    for (; table && table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

ppl_status ppl_settings_read(const ppl_setting_info *table, const ppl_setting *settings,
                             void *config, ppl_error *error)
{
    for (const ppl_setting_info *info = table; info && info->name; info++)
        if (info->fallback)
            PPL_TRY(store(info, info->fallback, config, error));

    for (; settings && settings->name; settings++) {
        const ppl_setting_info *const info = ppl_settings_find(table, settings->name);
        if (!info)
            return refuse_name(table, settings->name, error);
        if (!settings->value)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: a value is needed", info->name);
        PPL_TRY(store(info, settings->value, config, error));
    }
    return PPL_OK;
}
