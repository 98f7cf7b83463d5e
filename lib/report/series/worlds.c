/* Which series were in the same world, so that they can be compared run by run. */
#include "io/provenance.h"
#include "report/series/series.h"

/* Whether two numbers among the names, or PPL_NONE, stand for the same. */
static bool are_alike(const struct exploration *one, uint32_t name, const struct exploration *other,
                      uint32_t its_name)
{
    const char *const text = ppl_labels_text(one->names, name);
    const char *const its_text = ppl_labels_text(other->names, its_name);
    return strcmp(text ? text : "", its_text ? its_text : "") == 0;
}

/* Of the states and actions that both have met. */
static bool have_one_naming(const struct exploration *one, const struct exploration *other)
{
    for (uint32_t state = 0; state < ppl_labels_count(one->labels); state++) {
        const uint32_t same = ppl_labels_find(other->labels, ppl_labels_text(one->labels, state));
        if (same != PPL_NONE && !are_alike(one, one->name_of[state], other, other->name_of[same]))
            return false;
    }
    for (uint32_t action = 0; action < one->actions; action++)
        if (one->action_name[action] && other->action_name[action] &&
            !are_alike(one, one->action_name[action] - 1, other, other->action_name[action] - 1))
            return false;
    return true;
}

/* Whether each could follow the other's walk. */
static bool have_one_form(const struct exploration *one, const struct exploration *other)
{
    if (!one || !other)
        return one == other;
    return one->sizes.actions == other->sizes.actions &&
           !one->sizes.states == !other->sizes.states && have_one_naming(one, other);
}

/* Whether a series' study says what its world was. A robot's does not, and 0.1.0 named no study. */
static bool names_its_world(const struct input *input)
{
    return input->study[0] && !ppl_is_robots(input->study);
}

static bool share_a_world(const struct series *one, const struct series *other)
{
    const struct input *const a = one->first;
    const struct input *const b = other->first;
    if (a->has_light != b->has_light || a->first_run != b->first_run ||
        !have_one_form(one->exploration, other->exploration))
        return false;
    if (names_its_world(a) && names_its_world(b))
        return ppl_is_same_world(a->study, b->study);
    return one->saved && other->saved && one->saved->origin[0] &&
           strcmp(one->saved->origin, other->saved->origin) == 0 &&
           strcmp(one->saved->setting, other->saved->setting) == 0;
}

void ppl_report_match_worlds(ppl_report *report)
{
    for (size_t i = 0; i < report->series_count; i++) {
        struct series *const series = &report->series[i];
        const struct series *first = report->series;
        while (first < series && !(first->world == first && share_a_world(first, series)))
            first++;
        series->world = first;
    }
}
