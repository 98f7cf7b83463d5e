/* Which series were in the same world, so that they can be compared run by run. */
#include "io/provenance.h"
#include "report/series/series.h"

/* Whether two studies are of one kind and seed. Their hashes differ with the agent. */
static bool have_one_seed(const char *one, const char *other)
{
    const char *const hash = strrchr(one, '-');
    return hash && strncmp(one, other, (size_t)(hash - one) + 1) == 0;
}

static bool name_states_alike(const struct exploration *one, const struct exploration *other)
{
    for (uint32_t state = 0; state < ppl_labels_count(one->labels); state++) {
        const uint32_t same = ppl_labels_find(other->labels, ppl_labels_text(one->labels, state));
        if (same == PPL_NONE)
            continue;
        const char *const name = ppl_labels_text(one->names, one->name_of[state]);
        const char *const its_name = ppl_labels_text(other->names, other->name_of[same]);
        if (strcmp(name ? name : "", its_name ? its_name : "") != 0)
            return false;
    }
    return true;
}

/* Whether each could follow the other's walk. */
static bool have_one_form(const struct exploration *one, const struct exploration *other)
{
    if (!one || !other)
        return one == other;
    return one->sizes.actions == other->sizes.actions &&
           !one->sizes.states == !other->sizes.states && name_states_alike(one, other);
}

/* Checkpoints name their worlds. Logs show only their seeds, actions and states. */
static bool share_a_world(const struct series *one, const struct series *other)
{
    const struct input *const a = one->first;
    const struct input *const b = other->first;
    if (a->has_light != b->has_light || a->first_run != b->first_run ||
        !have_one_form(one->exploration, other->exploration))
        return false;
    if (one->saved && other->saved && one->saved->origin[0])
        return strcmp(one->saved->origin, other->saved->origin) == 0 &&
               strcmp(one->saved->setting, other->saved->setting) == 0;
    const bool is_replay = strncmp(a->study, PPL_BODILESS_STUDY, strlen(PPL_BODILESS_STUDY)) == 0;
    return have_one_seed(a->study, b->study) && (!is_replay || one->steps == other->steps);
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
