#include "common/help.h"

#include "common/program.h"
#include "common/types.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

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

static void print_options(const ppl_setting_info *table)
{
    for (; table && table->name; table++)
        print_option(table);
}

static void print_group(const struct option_group *group)
{
    printf("\n%s:\n", group->title);
    print_options(group->table);
    if (group->list)
        group->list();
}

static const char *usage_of(const ppl_body_kind *kind)
{
    return kind->usage ? kind->usage : kind->name;
}

/* The kind that opens paths has no name. */
static const char *topic_of(const ppl_body_kind *kind)
{
    return kind->name[0] ? kind->name : usage_of(kind);
}

void list_bodies(void)
{
    for (const ppl_body_kind *const *kind = every_kind(); *kind; kind++)
        print_entry(usage_of(*kind), (*kind)->summary);
}

/* Whether asked is topic, or all. A whole spec, such as maze:8x8, asks for its kind. */
static bool asks_for(const char *asked, const char *topic)
{
    return strcmp(asked, "all") == 0 ||
           strcasecmp(lasting_text("%.*s", (int)strcspn(asked, ":"), asked), topic) == 0;
}

/* Returns whether there was anything to print. */
static bool print_topic(const struct command *command, const char *asked)
{
    bool found = false;
    for (const struct option_group *group = command->groups; group && group->title; group++)
        if (group->topic && asks_for(asked, group->topic)) {
            print_group(group);
            found = true;
        }
    if (!command->opens_bodies)
        return found;
    if (asks_for(asked, "bodies")) {
        print_group(&(struct option_group){"Bodies", .list = list_bodies});
        found = true;
    }
    for (const ppl_body_kind *const *kind = every_kind(); *kind; kind++)
        if (asks_for(asked, topic_of(*kind))) {
            printf("\nBody %s:\n", topic_of(*kind));
            print_entry(usage_of(*kind), (*kind)->summary);
            print_options((*kind)->settings);
            found = true;
        }
    return found;
}

static void list_topics(const struct command *command)
{
    puts("\nTopics, for --help TOPIC:");
    for (const struct option_group *group = command->groups; group && group->title; group++)
        if (group->summary)
            print_entry(group->topic, group->summary);
    if (command->opens_bodies) {
        const char *names = "the options of one of them:";
        for (const ppl_body_kind *const *kind = every_kind(); *kind; kind++)
            names = lasting_text("%s %s%s", names, topic_of(*kind), kind[1] ? "," : "");
        print_entry("bodies", "the kinds of body");
        print_entry("BODY", names);
    }
    print_entry("all", "every option");
}

static void print_common_option(const struct command *command, const char *name)
{
    const ppl_setting_info *option = NULL;
    for (const struct option_group *group = command->groups; !option && group->title; group++)
        option = ppl_settings_find(group->table, name);
    for (const ppl_body_kind *const *kind = every_kind(); !option && *kind; kind++)
        option = ppl_settings_find((*kind)->settings, name);
    if (option)
        print_option(option);
}

void print_help(const struct command *command, const char *topic)
{
    const bool has_topics = command->common || command->opens_bodies;
    const bool shows_all = !has_topics || (topic && strcmp(topic, "all") == 0);
    if (topic && !shows_all) {
        if (!print_topic(command, topic))
            refuse("there is no help on \"%s\"; --help alone lists the topics", topic);
        return;
    }

    printf("Usage: %s\n%s\n", command->usage, command->about);
    if (command->common && !shows_all) {
        puts("\nCommon options:");
        for (const char *const *name = command->common; *name; name++)
            print_common_option(command, *name);
    }
    for (const struct option_group *group = command->groups; group && group->title; group++)
        if (!group->topic)
            print_group(group);
    putchar('\n');
    print_options(plugin_options);
    print_entry(has_topics ? "--help [TOPIC]" : "--help", "show this text");
    print_entry("--version", "show the version");
    if (shows_all)
        print_topic(command, "all");
    else
        list_topics(command);
    if (command->examples)
        printf("\nExamples:\n%s\n", command->examples);
}
