#include "common/help.h"

#include "common/program.h"
#include "common/types.h"

#include <stdio.h>
#include <string.h>

enum { MEANING_COLUMN = 26, LINE_WIDTH = 80 };

void print_entry(const char *term, const char *meaning)
{
    int column = printf("  %s", term);
    for (const char *word = meaning; word && *word; word += strspn(word, " ")) {
        const int length = (int)strcspn(word, " ");
        if (column + 1 + length > LINE_WIDTH || (word == meaning && column >= MEANING_COLUMN)) {
            putchar('\n');
            column = 0;
        }
        const int padding = column < MEANING_COLUMN ? MEANING_COLUMN - column : 0;
        column += printf("%*s %.*s", padding, "", length, word);
        word += length;
    }
    putchar('\n');
}

static void print_option(const ppl_setting_info *option)
{
    const bool has_value = option->type != PPL_SETTING_FLAG;
    print_entry(has_value ? lasting_text("--%s %s", option->name, option->placeholder)
                          : lasting_text("--%s", option->name),
                has_value && option->fallback
                    ? lasting_text("%s (%s)", option->help, option->fallback)
                    : option->help);
}

/* Whether one of the first count kinds has this very option, so that it has been explained. */
static bool shown_before(const ppl_body_kind *const *kinds, size_t count,
                         const ppl_setting_info *option)
{
    for (size_t i = 0; i < count; i++) {
        const ppl_setting_info *const earlier = ppl_settings_find(kinds[i]->settings, option->name);
        if (earlier && strcmp(earlier->help, option->help) == 0)
            return true;
    }
    return false;
}

static void print_bodies(void)
{
    const ppl_body_kind *const *const kinds = every_kind();
    puts("\nBodies:");
    for (size_t i = 0; kinds[i]; i++)
        print_entry(kinds[i]->usage ? kinds[i]->usage : kinds[i]->name, kinds[i]->summary);

    for (size_t i = 0; kinds[i]; i++) {
        bool titled = false;
        for (const ppl_setting_info *option = kinds[i]->settings; option && option->name;
             option++) {
            if (shown_before(kinds, i, option))
                continue;
            if (!titled)
                printf("\nOptions of %s, and of bodies like it:\n",
                       kinds[i]->usage ? kinds[i]->usage : kinds[i]->name);
            titled = true;
            print_option(option);
        }
    }
}

void print_help(const struct command *command)
{
    printf("Usage: %s\n%s\n", command->usage, command->about);
    for (const struct option_group *group = command->groups; group && group->title; group++) {
        printf("\n%s:\n", group->title);
        for (const ppl_setting_info *option = group->table; option && option->name; option++)
            print_option(option);
    }
    putchar('\n');
    print_option(plugin_options);
    print_entry("--help", "show this text");
    print_entry("--version", "show the version");
    if (command->more_help)
        command->more_help();
    if (command->opens_bodies)
        print_bodies();
    if (command->examples)
        printf("\nExamples:\n%s\n", command->examples);
}
