/* Lists of settings that own their text: copied, saved and loaded. */
#include <ppl/settings.h>

#include "base/check.h"

#include <stdlib.h>
#include <string.h>

const char *ppl_settings_value(const ppl_setting *settings, const char *name)
{
    const char *value = NULL;
    for (; settings && settings->name; settings++)
        if (strcmp(settings->name, name) == 0)
            value = settings->value;
    return value;
}

static const char *keep_text(char **room, const char *text)
{
    const char *const kept = *room;
    *room = stpcpy(*room, text) + 1;
    return kept;
}

ppl_status ppl_settings_overlay(const ppl_setting *base, const ppl_setting *over,
                                ppl_setting **copy, ppl_error *error)
{
    const ppl_setting *const lists[] = {base, over};
    size_t count = 0;
    size_t text_size = 0;
    for (size_t i = 0; i < PPL_COUNT_OF(lists); i++)
        for (const ppl_setting *setting = lists[i]; setting && setting->name; setting++, count++) {
            if (!setting->value)
                return PPL_FAIL(error, PPL_E_ARGUMENT, "%s: a value is needed", setting->name);
            text_size += strlen(setting->name) + strlen(setting->value) + 2;
        }

    /* One block: the list, then its text. */
    ppl_setting *const list = calloc(1, (count + 1) * sizeof *list + text_size);
    if (!list)
        return PPL_OUT_OF_MEMORY(error);
    char *room = (char *)(list + count + 1);
    ppl_setting *next = list;
    for (size_t i = 0; i < PPL_COUNT_OF(lists); i++)
        for (const ppl_setting *setting = lists[i]; setting && setting->name; setting++)
            if (i > 0 || !ppl_settings_value(over, setting->name)) {
                next->name = keep_text(&room, setting->name);
                next++->value = keep_text(&room, setting->value);
            }
    *copy = list;
    return PPL_OK;
}

ppl_status ppl_settings_copy(const ppl_setting *settings, ppl_setting **copy, ppl_error *error)
{
    return ppl_settings_overlay(NULL, settings, copy, error);
}

void ppl_settings_free(ppl_setting *settings)
{
    free(settings);
}

void ppl_settings_save(const ppl_setting *settings, ppl_archive *archive)
{
    uint32_t count = 0;
    while (settings && settings[count].name)
        count++;
    ppl_archive_count(archive, &count, UINT32_MAX);
    for (; settings && settings->name; settings++) {
        ppl_setting setting = *settings;
        ppl_archive_text(archive, &setting.name);
        ppl_archive_text(archive, &setting.value);
    }
}

ppl_status ppl_settings_load(ppl_archive *archive, ppl_setting **settings, ppl_error *error)
{
    uint32_t count = 0;
    ppl_archive_count(archive, &count, UINT32_MAX);
    ppl_setting *const borrowed = calloc((size_t)count + 1, sizeof *borrowed);
    if (!borrowed)
        return PPL_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < count; i++) {
        ppl_archive_text(archive, &borrowed[i].name);
        ppl_archive_text(archive, &borrowed[i].value);
    }
    ppl_status status = ppl_archive_status(archive, error);
    if (status == PPL_OK)
        status = ppl_settings_copy(borrowed, settings, error);
    free(borrowed);
    return status;
}
