#include "base/grow.h"
#include "base/list.h"
#include "study/stages.h"

/* The settings that take a list. The first two are named by their value alone. */
static const char *const compared[] = {"strategy", "prior", "memory", "model"};
enum { NAMED_BY_VALUE = 2, ITEM_SIZE = 256 };

static size_t list_length(const char *list)
{
    size_t count = 1;
    for (; list && *list; list++)
        count += *list == ',';
    return count;
}

/* Puts one item of each list in the list's place. The first list's items change fastest. */
static ppl_status choose_items(const ppl_setting *settings, size_t index, ppl_setting **chosen,
                               ppl_error *error)
{
    char items[PPL_COUNT_OF(compared)][ITEM_SIZE];
    ppl_setting over[PPL_COUNT_OF(compared) + 1] = {{0}};
    for (size_t i = 0, count = 0; i < PPL_COUNT_OF(compared); i++) {
        const char *list = ppl_settings_value(settings, compared[i]);
        const size_t length = list_length(list);
        if (length == 1)
            continue;
        for (size_t taken = 0; taken <= index % length; taken++)
            ppl_take_item(&list, ITEM_SIZE, items[i]);
        index /= length;
        over[count++] = (ppl_setting){compared[i], items[i] + strspn(items[i], " ")};
    }
    return ppl_settings_overlay(settings, over, chosen, error);
}

static ppl_status expand(struct ppl_study_state *study, const ppl_variant *given, ppl_error *error)
{
    struct ppl_study_variant variant = {.study = study,
                                        .type_is_given = given->agent,
                                        .saved_run = PPL_NOT_GIVEN,
                                        .log.descriptor = -1};
    PPL_TRY(ppl_registry_agent(study->host.registry,
                               given->agent ? given->agent : study->task->default_agent,
                               &variant.type, error));
    size_t count = 1;
    for (size_t i = 0; i < PPL_COUNT_OF(compared); i++)
        if ((count *= list_length(ppl_settings_value(given->settings, compared[i]))) >
            PPL_MAX_VARIANTS - study->variant_count)
            return PPL_FAIL(error, PPL_E_LIMIT, "at most %d combinations can be compared at once",
                            PPL_MAX_VARIANTS);
    PPL_TRY(
        PPL_GROW(study->variants, study->variant_capacity, study->variant_count + count, error));
    for (size_t index = 0; index < count; index++) {
        PPL_TRY(choose_items(given->settings, index, &variant.settings, error));
        study->variants[study->variant_count++] = variant;
    }
    return PPL_OK;
}

static const char *value_in(const struct ppl_study_variant *variant, const ppl_setting_info *info)
{
    const char *const given = ppl_settings_value(variant->settings, info->name);
    return given ? given : info->fallback ? info->fallback : "default";
}

/* As "vi crp:0.5 memory:2": the agent and the settings in which some other variant differs. */
static ppl_status name_variant(const struct ppl_study_state *study,
                               struct ppl_study_variant *variant, ppl_error *error)
{
    const struct ppl_study_variant *const end = study->variants + study->variant_count;
    const struct ppl_study_variant *other = study->variants;
    while (other < end && other->type == variant->type)
        other++;
    ppl_error name;
    ppl_fail(&name, PPL_OK, "%s", other < end ? variant->type->name : "");
    for (const ppl_setting_info *info = variant->type->settings; info && info->name; info++) {
        for (other = study->variants; other < end; other++)
            if (other->type == variant->type &&
                strcmp(value_in(other, info), value_in(variant, info)) != 0)
                break;
        bool is_bare = false;
        for (size_t i = 0; i < NAMED_BY_VALUE; i++)
            is_bare |= strcmp(info->name, compared[i]) == 0;
        if (other < end)
            ppl_fail(&name, PPL_OK, "%s%s%s%s%s", name.message, name.message[0] ? " " : "",
                     is_bare ? "" : info->name, is_bare ? "" : ":", value_in(variant, info));
    }
    if (!(variant->name = strdup(name.message[0] ? name.message : variant->type->name)))
        return PPL_OUT_OF_MEMORY(error);
    for (other = study->variants; other < variant; other++)
        if (strcmp(other->name, variant->name) == 0)
            return PPL_FAIL(error, PPL_E_ARGUMENT, "the same variant, \"%s\", is listed twice",
                            variant->name);
    return PPL_OK;
}

ppl_status ppl_study_make_variants(struct ppl_study_state *study, ppl_error *error)
{
    if (study->plan.variant_count == 0)
        return expand(study, &(ppl_variant){0}, error);
    for (size_t i = 0; i < study->plan.variant_count; i++)
        PPL_TRY(expand(study, &study->plan.variants[i], error));
    for (size_t i = 0; study->variant_count > 1 && i < study->variant_count; i++)
        PPL_TRY(name_variant(study, &study->variants[i], error));
    return PPL_OK;
}
