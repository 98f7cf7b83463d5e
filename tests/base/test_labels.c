#include "support/faults.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

static const char *word(uint32_t number)
{
    static char text[16];
    snprintf(text, sizeof text, "w%u", number);
    return text;
}

static ppl_status add_words(void *count)
{
    ppl_labels *labels = NULL;
    ppl_status status = ppl_labels_new(&labels, &why);
    uint32_t added = 0;
    for (uint32_t number; status == PPL_OK && added < *(uint32_t *)count; added += status == PPL_OK)
        status = ppl_labels_add(labels, word(added), &number, &why);
    for (uint32_t i = 0; i < added; i++) {
        assert_int_equal(ppl_labels_find(labels, word(i)), i);
        assert_string_equal(ppl_labels_text(labels, i), word(i));
    }
    if (labels) {
        assert_int_equal(ppl_labels_count(labels), added);
        assert_int_equal(ppl_labels_find(labels, word(added)), PPL_NONE);
        assert_null(ppl_labels_text(labels, added));
    }
    ppl_labels_free(labels);
    return status;
}

TEST(labels_are_numbered_in_order_and_survive_a_failed_allocation)
{
    assert_ok(add_words(&(uint32_t){20000}));
    sweep_faults(FAULT_ALLOCATION, add_words, &(uint32_t){100});
}

TEST(reserved_room_needs_no_allocation_and_long_labels_are_refused)
{
    ppl_labels *labels = NULL;
    uint32_t number = 0;
    assert_ok(ppl_labels_new(&labels, &why));
    assert_ok(ppl_labels_reserve(labels, 500, 3000, &why));
    const uint64_t before = calls_made(FAULT_ALLOCATION);
    for (uint32_t i = 0; i < 1000; i++)
        assert_ok(ppl_labels_add(labels, word(i % 500), &number, &why));
    assert_int_equal(calls_made(FAULT_ALLOCATION), before);
    assert_int_equal(number, 499);

    char longest[PPL_MAX_LABEL + 2] = "";
    memset(longest, 'x', PPL_MAX_LABEL + 1);
    assert_refused(ppl_labels_add(labels, longest, &number, &why), PPL_E_LIMIT, "255 bytes");
    assert_ok(ppl_labels_add(labels, longest + 1, &number, &why));
    ppl_labels_free(labels);
}

static ppl_status load(size_t size, const char *bytes)
{
    ppl_archive *archive = NULL;
    ppl_labels *labels = NULL;
    assert_ok(ppl_archive_new_reader(size, bytes, &archive, &why));
    assert_ok(ppl_labels_new(&labels, &why));
    ppl_labels_transfer(labels, archive);
    const ppl_status status = ppl_archive_status(archive, &why);
    assert_true(status != PPL_OK || ppl_labels_find(labels, "b") == 1);
    ppl_labels_free(labels);
    ppl_archive_free(archive);
    return status;
}

TEST(a_saved_table_cannot_repeat_a_label)
{
    assert_ok(load(7, "\2\2a\0\2b"));
    assert_refused(load(7, "\2\2a\0\2a"), PPL_E_FORMAT, "twice");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_are_numbered_in_order_and_survive_a_failed_allocation),
        cmocka_unit_test(reserved_room_needs_no_allocation_and_long_labels_are_refused),
        cmocka_unit_test(a_saved_table_cannot_repeat_a_label),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
