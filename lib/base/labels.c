#include <ppl/labels.h>

#include "base/grow.h"
#include "base/hash.h"
#include "base/index.h"
#include "base/pages.h"

/* Twice the most states. */
#define MOST_LABELS 33554432U

struct ppl_labels {
    char *text; /* every label, each with its terminator */
    size_t text_size, text_capacity;
    size_t *starts; /* [count] offsets into text */
    size_t starts_capacity;
    uint32_t count;
    ppl_index index;
};

static uint32_t hash_of(const char *label)
{
    return (uint32_t)ppl_hash_text(0, label);
}

static ppl_status make_room(ppl_labels *labels, uint32_t count, size_t text_size, ppl_error *error)
{
    if (count > MOST_LABELS)
        return PPL_FAIL(error, PPL_E_LIMIT, "more than %u distinct labels", MOST_LABELS);
    PPL_TRY(PPL_GROW(labels->text, labels->text_capacity, text_size, error));
    PPL_TRY(PPL_GROW(labels->starts, labels->starts_capacity, count, error));
    return ppl_index_reserve(&labels->index, count, error);
}

ppl_status ppl_labels_reserve(ppl_labels *labels, uint32_t count, size_t text_size,
                              ppl_error *error)
{
    PPL_TRY(make_room(labels, count, text_size, error));
    PPL_TOUCH(labels->text, labels->text_capacity);
    PPL_TOUCH(labels->starts, labels->starts_capacity);
    return PPL_OK;
}

ppl_status ppl_labels_new(ppl_labels **labels, ppl_error *error)
{
    *labels = calloc(1, sizeof **labels);
    return *labels ? PPL_OK : PPL_OUT_OF_MEMORY(error);
}

void ppl_labels_free(ppl_labels *labels)
{
    if (!labels)
        return;
    free(labels->text);
    free(labels->starts);
    ppl_index_release(&labels->index);
    free(labels);
}

uint32_t ppl_labels_find(const ppl_labels *labels, const char *label)
{
    for (ppl_probe probe = ppl_index_probe(&labels->index, hash_of(label)); ppl_probe_next(&probe);)
        if (strcmp(labels->text + labels->starts[probe.item], label) == 0)
            return probe.item;
    return PPL_NONE;
}

ppl_status ppl_labels_add(ppl_labels *labels, const char *label, uint32_t *number, ppl_error *error)
{
    *number = ppl_labels_find(labels, label);
    if (*number != PPL_NONE)
        return PPL_OK;

    const size_t size = strlen(label) + 1;
    if (size > PPL_MAX_LABEL + 1)
        return PPL_FAIL(error, PPL_E_LIMIT, "the label \"%.32s...\" is longer than %d bytes", label,
                        PPL_MAX_LABEL);
    PPL_TRY(make_room(labels, labels->count + 1, labels->text_size + size, error));

    ppl_index_add(&labels->index, hash_of(label), labels->count);
    memcpy(labels->text + labels->text_size, label, size);
    labels->starts[labels->count] = labels->text_size;
    labels->text_size += size;
    *number = labels->count++;
    return PPL_OK;
}

const char *ppl_labels_text(const ppl_labels *labels, uint32_t number)
{
    return number < labels->count ? labels->text + labels->starts[number] : NULL;
}

uint32_t ppl_labels_count(const ppl_labels *labels)
{
    return labels->count;
}

void ppl_labels_transfer(ppl_labels *labels, ppl_archive *archive)
{
    uint32_t count = labels->count;
    ppl_archive_count(archive, &count, MOST_LABELS);
    for (uint32_t i = 0; i < count; i++) {
        const char *label = ppl_labels_text(labels, i);
        ppl_archive_text(archive, &label);
        if (ppl_archive_status(archive, NULL) != PPL_OK)
            return;

        ppl_error error = {""};
        uint32_t number = i;
        if (ppl_archive_is_reading(archive))
            ppl_archive_fail(archive, ppl_labels_add(labels, label, &number, &error),
                             error.message);
        if (number != i)
            ppl_archive_fail(archive, PPL_E_FORMAT, "a label is saved twice");
    }
}
