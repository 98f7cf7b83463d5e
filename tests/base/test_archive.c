#include "support/faults.h"
#include "support/testing.h"

#include <float.h>
#include <math.h>
#include <string.h>

struct sample {
    bool flag;
    uint32_t small, index, count;
    uint64_t large;
    int32_t below_zero;
    double real;
    const char *text;
};

static const struct sample written = {true, 300, 4, 1, UINT64_MAX, INT32_MIN, -0.1, "h\xC3\xA9"};

static void transfer(struct sample *sample, ppl_archive *archive)
{
    ppl_archive_bool(archive, &sample->flag);
    ppl_archive_u32(archive, &sample->small);
    ppl_archive_index(archive, &sample->index, 5);
    ppl_archive_count(archive, &sample->count, 9);
    ppl_archive_u64(archive, &sample->large);
    ppl_archive_i32(archive, &sample->below_zero, INT32_MIN, 0);
    ppl_archive_real(archive, &sample->real, -1, 1);
    ppl_archive_text(archive, &sample->text);
    ppl_archive_match(archive, "rooms", 7);
}

/* Worked out from the format's description, so that it holds on every machine. */
static const uint8_t encoded[] = {1,    0xAC, 2,    4,    1,    0xFF, 0xFF, 0xFF, 0xFF,
                                  0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 1,    0xFF, 0xFF, 0xFF,
                                  0xFF, 0x0F, 0x9A, 0x99, 0x99, 0x99, 0x99, 0x99, 0xB9,
                                  0xBF, 4,    'h',  0xC3, 0xA9, 0,    7};

static ppl_status read_sample(size_t size, const uint8_t *bytes, struct sample *sample)
{
    ppl_archive *archive = NULL;
    assert_ok(ppl_archive_new_reader(size, bytes, &archive, &why));
    transfer(sample, archive);
    const ppl_status status = ppl_archive_status(archive, &why);
    ppl_archive_free(archive);
    return status;
}

static ppl_status write_sample(void *unused)
{
    (void)unused;
    ppl_archive *archive = NULL;
    if (ppl_archive_new_writer(&archive, &why) != PPL_OK)
        return PPL_E_MEMORY;
    struct sample sample = written;
    transfer(&sample, archive);
    size_t size = 0;
    const void *bytes = ppl_archive_bytes(archive, &size);
    const ppl_status status = ppl_archive_status(archive, &why);
    if (status == PPL_OK) {
        assert_int_equal(size, sizeof encoded);
        assert_memory_equal(bytes, encoded, size);
    }
    ppl_archive_free(archive);
    return status;
}

TEST(writes_the_specified_bytes_or_reports_no_memory)
{
    sweep_faults(FAULT_ALLOCATION, write_sample, NULL);
}

TEST(reads_them_back)
{
    struct sample read = {0};
    assert_ok(read_sample(sizeof encoded, encoded, &read));
    assert_true(read.flag && read.small == 300 && read.index == 4 && read.count == 1);
    assert_true(read.large == UINT64_MAX && read.below_zero == INT32_MIN);
    assert_close(read.real, written.real, 0);
    assert_string_equal(read.text, written.text);
}

TEST(every_shorter_input_is_refused)
{
    for (size_t size = 0; size < sizeof encoded; size++)
        assert_refused(read_sample(size, encoded, &(struct sample){0}), PPL_E_FORMAT, "too soon");
}

TEST(values_out_of_range_are_refused_and_not_stored)
{
    const struct {
        size_t at;
        uint8_t byte;
        const char *cause;
    } changes[] = {{0, 2, "range"},     {3, 5, "range"},     {4, 10, "range"},
                   {14, 0x81, "range"}, {15, 0xFE, "range"}, {27, 0x7F, "range"},
                   {30, 0, "text"},     {32, 'x', "text"},   {33, 8, "rooms: 8 when saved, but 7"}};
    for (size_t i = 0; i < sizeof changes / sizeof changes[0]; i++) {
        uint8_t damaged[sizeof encoded];
        memcpy(damaged, encoded, sizeof damaged);
        damaged[changes[i].at] = changes[i].byte;
        struct sample read = {0};
        assert_refused(read_sample(sizeof damaged, damaged, &read), PPL_E_FORMAT, changes[i].cause);
        assert_true(read.index < 5 && read.count <= 9 && fabs(read.real) <= 1);
    }
}

TEST(a_count_cannot_exceed_the_bytes_left)
{
    ppl_archive *archive = NULL;
    uint32_t count = 0;
    assert_ok(ppl_archive_new_reader(3, "\x03xy", &archive, &why));
    ppl_archive_count(archive, &count, UINT32_MAX);
    assert_refused(ppl_archive_status(archive, &why), PPL_E_FORMAT, "too soon");
    assert_int_equal(count, 0);
    ppl_archive_free(archive);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_the_specified_bytes_or_reports_no_memory),
        cmocka_unit_test(reads_them_back),
        cmocka_unit_test(every_shorter_input_is_refused),
        cmocka_unit_test(values_out_of_range_are_refused_and_not_stored),
        cmocka_unit_test(a_count_cannot_exceed_the_bytes_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
