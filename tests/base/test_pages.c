/* Mapping reserved memory ahead of its use. */
#include "support/testing.h"

#include "base/pages.h"

#include <sys/mman.h>
#include <unistd.h>

enum { PAGES = 8 };

TEST(touching_maps_every_page_and_changes_nothing)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    unsigned char *const bytes =
        mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(bytes, MAP_FAILED);
    bytes[page - 1] = 7;

    /* From the last byte of the first page to the first byte of the last. */
    ppl_touch_pages(bytes + page - 1, (PAGES - 2) * page + 2);
    ppl_touch_pages(NULL, 0);
    unsigned char mapped[PAGES];
    assert_int_equal(mincore(bytes, PAGES * page, mapped), 0);
    for (size_t i = 0; i < PAGES; i++)
        assert_true(mapped[i] & 1);
    assert_int_equal(bytes[page - 1], 7);
    munmap(bytes, PAGES * page);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(touching_maps_every_page_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
